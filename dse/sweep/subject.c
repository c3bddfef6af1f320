#include "dse/sweep/subject.h"

Le1Subject *le1_subject_new(Le1Source *source) {
    Le1Subject *subject = g_new0(Le1Subject, 1);
    subject->source = source;
    for (Le1Preset preset = 0; preset < LE1_PRESET_COUNT; preset++)
        subject->machines[preset] = g_array_new(false, false, sizeof(Le1Machine));
    return subject;
}

void le1_subject_free(Le1Subject *subject) {
    le1_source_free(subject->source);
    for (Le1Preset preset = 0; preset < LE1_PRESET_COUNT; preset++)
        g_array_unref(subject->machines[preset]);
    g_clear_pointer(&subject->workload, le1_workload_free);
    g_clear_error(&subject->error);
    g_free(subject);
}

GPtrArray *le1_subjects_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)le1_subject_free);
}

static bool has_machine(const GArray *machines, const Le1Machine *machine) {
    for (unsigned i = 0; i < machines->len; i++)
        if (le1_machine_equal(&g_array_index(machines, Le1Machine, i), machine))
            return true;
    return false;
}

void le1_subject_want(Le1Subject *subject, Le1Preset preset, const GArray *machines) {
    GArray *wanted = g_array_append_vals(subject->machines[preset], machines->data, machines->len);
    g_autoptr(GHashTable) refills = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < machines->len; i++) {
        Le1Machine baseline = le1_machine_scalar();
        baseline.refill = g_array_index(machines, Le1Machine, i).refill;
        if (g_hash_table_add(refills, GUINT_TO_POINTER(baseline.refill)) &&
            !has_machine(wanted, &baseline))
            g_array_append_val(wanted, baseline);
    }
}

void le1_subject_want_nothing(Le1Subject *subject) {
    for (Le1Preset preset = 0; preset < LE1_PRESET_COUNT; preset++)
        g_array_set_size(subject->machines[preset], 0);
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
