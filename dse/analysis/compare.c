#include "dse/analysis/compare.h"

#include "dse/analysis/front.h"

#include <math.h>

// clang-format off
#define SIDE "(SELECT kernel, config, cycles, ops, memory_stalls, time_us, energy_uj FROM %s"      \
             " WHERE %s AND kernel = coalesce(%Q, kernel))"
#define BOTH(column) ", b." column " AS " column "_before, a." column " AS " column "_after"

static const char comparison[] =
    "WITH b AS MATERIALIZED " SIDE ", a AS MATERIALIZED " SIDE
    " SELECT kernel, config" BOTH("cycles") ", 1.0 * b.cycles / a.cycles AS speedup"
    BOTH("ops") BOTH("memory_stalls") BOTH("time_us") BOTH("energy_uj")
    " FROM (SELECT kernel, config FROM b UNION SELECT kernel, config FROM a)"
    " LEFT JOIN b USING (kernel, config) LEFT JOIN a USING (kernel, config)";
// clang-format on

// The rows of the kept machines, by kernel and then in the study's order.
static Le1Table *in_order(const Le1Study *study, const Le1Table *rows) {
    g_autoptr(GHashTable) kept = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned row = 0; row < study->kept->count; row++)
        g_hash_table_insert(kept, (char *)le1_table_text(study->kept, row, "config"),
                            GUINT_TO_POINTER(row + 1));
    g_autoptr(GPtrArray) kernels = g_ptr_array_new();
    g_autofree double *keys = g_new(double, rows->count);
    unsigned count = 0;
    for (unsigned row = 0; row < rows->count; row++) {
        const char *kernel = le1_table_text(rows, row, "kernel");
        unsigned index = kernels->len;
        if (!g_ptr_array_find(kernels, kernel, &index))
            g_ptr_array_add(kernels, (char *)kernel);
        unsigned place =
            GPOINTER_TO_UINT(g_hash_table_lookup(kept, le1_table_text(rows, row, "config")));
        keys[row] = place ? (double)index * study->kept->count + place : INFINITY;
        count += place > 0;
    }
    g_autoptr(GArray) order = le1_rank(keys, rows->count, 1);
    return le1_table_pick(rows, g_array_set_size(order, count));
}

static void note_kernel(Le1Study *study, const Le1Table *rows, unsigned first, unsigned end) {
    const char *kernel = le1_table_text(rows, first, "kernel");
    double sum = 0, least = INFINITY, most = 0;
    for (unsigned row = first; row < end; row++) {
        double speedup = le1_table_number(rows, row, "speedup");
        sum += log(speedup);
        least = fmin(least, speedup);
        most = fmax(most, speedup);
    }
    if (isnan(sum))
        le1_study_note(study, "%s did not run in both versions.", kernel);
    else
        le1_study_note(study, "%s is %.3f times as fast, in geometric mean (%.3f to %.3f).", kernel,
                       exp(sum / (end - first)), least, most);
}

Le1Table *le1_compare(Le1Study *study, GError **error) {
    const Le1Part *before = le1_experiment_part(study->experiment, 0);
    const Le1Part *after = le1_experiment_part(study->experiment, 1);
    g_autofree char *earlier = le1_experiment_condition(study->experiment, before);
    g_autofree char *later = le1_experiment_condition(study->experiment, after);
    g_autoptr(Le1Table) all = le1_table_read(
        le1_sql_prepare(le1_store_db(study->store), error, comparison,
                        before->version ? "history" : "results", earlier, before->kernel,
                        after->version ? "history" : "results", later, after->kernel),
        error);
    if (!all)
        return NULL;
    g_free(study->notes->pdata[0]);
    study->notes->pdata[0] = g_strdup_printf("From %s to %s: %s.", before->label, after->label,
                                             study->experiment->setting);
    Le1Table *rows = in_order(study, all);
    for (unsigned first = 0, end = 0; first < rows->count; first = end) {
        while (end < rows->count &&
               le1_table_text(rows, end, "kernel") == le1_table_text(rows, first, "kernel"))
            end++;
        note_kernel(study, rows, first, end);
    }
    double speedups = 0;
    for (unsigned row = 0; row < study->kept->count; row++) {
        int index = le1_study_find(study, le1_table_text(study->kept, row, "config"));
        speedups += log(le1_table_number(study->parts->pdata[0], index, "cycles") /
                        le1_table_number(study->parts->pdata[1], index, "cycles"));
    }
    le1_study_note(study, "In all, %s is %.3f times as fast as %s over %u machine%s.", after->label,
                   exp(speedups / study->kept->count), before->label, study->kept->count,
                   study->kept->count == 1 ? "" : "s");
    return rows;
}
