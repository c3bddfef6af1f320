#include "dse/analysis/steps.h"

#include "dse/sweep/assignment.h"
#include "machine/axes.h"

#include <math.h>

static int compare_on_axis(const void *left, const void *right, void *axis_pointer) {
    const Le1Machine *a = *(const Le1Machine *const *)left, *b = *(const Le1Machine *const *)right;
    Le1Axis axis = *(Le1Axis *)axis_pointer;
    return le1_axes[axis].kind == LE1_KIND_TEXT
               ? strcmp(a->ext, b->ext)
               : (int)le1_axis_get(a, axis) - (int)le1_axis_get(b, axis);
}

typedef struct {
    const Le1Table *kept;
    GHashTable *rows; // from a machine to its row plus one
    Le1Axis axis;
} Walk;

static double log_ratio(const Walk *walk, const char *column, unsigned over, unsigned under) {
    return log(le1_table_number(walk->kept, over, column) /
               le1_table_number(walk->kept, under, column));
}

// `machines` all have one value of the axis; each is paired with itself at the value of `origin`.
static void add_step(const Walk *walk, const Le1Machine *origin, Le1Machine **machines,
                     unsigned count, GArray *steps) {
    Le1Step step = {0};
    for (unsigned i = 0; i < count; i++) {
        Le1Machine before = *machines[i];
        if (le1_axes[walk->axis].kind == LE1_KIND_TEXT)
            memcpy(before.ext, origin->ext, sizeof before.ext);
        else
            le1_axis_set(&before, walk->axis, le1_axis_get(origin, walk->axis));
        unsigned from = GPOINTER_TO_UINT(g_hash_table_lookup(walk->rows, &before));
        unsigned to = GPOINTER_TO_UINT(g_hash_table_lookup(walk->rows, machines[i]));
        if (!from)
            continue;
        step.pairs++;
        step.cycles += log_ratio(walk, "cycles", from - 1, to - 1);
        step.time += log_ratio(walk, "time_us", from - 1, to - 1);
        step.area += log_ratio(walk, "area_rel", to - 1, from - 1);
        step.power += log_ratio(walk, "power_mw", to - 1, from - 1);
    }
    if (!step.pairs)
        return;
    double *means[] = {&step.cycles, &step.time, &step.area, &step.power};
    for (size_t i = 0; i < G_N_ELEMENTS(means); i++)
        *means[i] = exp(*means[i] / step.pairs);
    g_autofree char *from = le1_axis_text(origin, walk->axis);
    g_autofree char *to = le1_axis_text(machines[0], walk->axis);
    g_snprintf(step.label, sizeof step.label, "%s %s → %s", le1_axes[walk->axis].name, from, to);
    g_array_append_val(steps, step);
}

GArray *le1_study_steps(const Le1Study *study) {
    g_autoptr(GHashTable) rows = g_hash_table_new(le1_machine_hash, le1_machine_equal);
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    for (unsigned row = 0; row < study->kept->count; row++) {
        Le1Machine *machine = (Le1Machine *)le1_study_machine(study, study->kept, row);
        g_hash_table_insert(rows, machine, GUINT_TO_POINTER(row + 1));
        g_ptr_array_add(sorted, machine);
    }
    GArray *steps = g_array_new(false, false, sizeof(Le1Step));
    for (Walk walk = {study->kept, rows, 0}; walk.axis < LE1_AXIS_COUNT; walk.axis++) {
        g_ptr_array_sort_with_data(sorted, compare_on_axis, &walk.axis);
        Le1Machine **machines = (Le1Machine **)sorted->pdata;
        for (unsigned first = 0, end = 0; first < sorted->len; first = end) {
            while (end < sorted->len &&
                   compare_on_axis(&machines[first], &machines[end], &walk.axis) == 0)
                end++;
            if (first > 0)
                add_step(&walk, machines[le1_axes[walk.axis].kind == LE1_KIND_TEXT ? 0 : first - 1],
                         &machines[first], end - first, steps);
        }
    }
    return steps;
}
