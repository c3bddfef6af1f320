#include "dse/sweep/assignment.h"

Le1Assignment *le1_assignment_new(Le1Source *source) {
    Le1Assignment *assignment = g_new0(Le1Assignment, 1);
    assignment->source = source;
    for (Le1Preset preset = 0; preset < LE1_PRESET_COUNT; preset++)
        assignment->machines[preset] = g_array_new(false, false, sizeof(Le1Machine));
    return assignment;
}

void le1_assignment_free(Le1Assignment *assignment) {
    le1_source_free(assignment->source);
    for (Le1Preset preset = 0; preset < LE1_PRESET_COUNT; preset++)
        g_array_unref(assignment->machines[preset]);
    g_clear_pointer(&assignment->workload, le1_workload_free);
    g_clear_error(&assignment->error);
    g_free(assignment);
}

GPtrArray *le1_assignments_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)le1_assignment_free);
}

static bool has_machine(const GArray *machines, const Le1Machine *machine) {
    for (unsigned i = 0; i < machines->len; i++)
        if (le1_machine_equal(&g_array_index(machines, Le1Machine, i), machine))
            return true;
    return false;
}

void le1_assignment_want(Le1Assignment *assignment, Le1Preset preset, const GArray *machines) {
    GArray *wanted =
        g_array_append_vals(assignment->machines[preset], machines->data, machines->len);
    g_autoptr(GHashTable) refills = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < machines->len; i++) {
        Le1Machine baseline = le1_machine_scalar();
        baseline.refill = g_array_index(machines, Le1Machine, i).refill;
        if (g_hash_table_add(refills, GUINT_TO_POINTER(baseline.refill)) &&
            !has_machine(wanted, &baseline))
            g_array_append_val(wanted, baseline);
    }
}

void le1_assignment_want_nothing(Le1Assignment *assignment) {
    for (Le1Preset preset = 0; preset < LE1_PRESET_COUNT; preset++)
        g_array_set_size(assignment->machines[preset], 0);
}

guint le1_machine_hash(const void *machine) {
    guint hash = 0;
    for (size_t i = 0; i < sizeof(Le1Machine) / sizeof(uint32_t); i++) {
        uint32_t word;
        memcpy(&word, (const char *)machine + i * sizeof word, sizeof word);
        hash = hash * 131 + word;
    }
    return hash;
}

gboolean le1_machine_equal(const void *a, const void *b) {
    return memcmp(a, b, sizeof(Le1Machine)) == 0;
}
