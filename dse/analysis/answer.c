#include "dse/analysis/answer.h"

#include <math.h>

GArray *le1_answer_objectives(const Le1Table *table, const char *const *minimize,
                              const char *const *maximize, const char *standard, GError **error) {
    g_autofree const char **columns = le1_table_numeric_columns(table);
    return le1_objectives_parse(minimize, maximize, standard, columns, error);
}

bool le1_study_has_machines(const Le1Study *study, GError **error) {
    return study->kept->count > 0 ||
           le1_fail(error, LE1_ERROR_FAILED, "no machine is left: %s", study->why_empty);
}

typedef GArray *Chooser(const double *points, unsigned count, unsigned dimensions);

static Le1Table *choose_rows(const Le1Table *table, const GArray *objectives, Chooser *chooser,
                             unsigned most) {
    g_autofree double *points = g_new(double, (size_t)table->count * objectives->len);
    g_autofree unsigned *rows = g_new(unsigned, table->count);
    unsigned count = 0;
    for (unsigned row = 0; row < table->count; row++) {
        bool whole = true;
        for (unsigned i = 0; i < objectives->len; i++) {
            const Le1Objective *objective = &g_array_index(objectives, Le1Objective, i);
            double value = objective->sign * le1_table_number(table, row, objective->column);
            points[(size_t)count * objectives->len + i] = value;
            whole &= !isnan(value);
        }
        if (whole)
            rows[count++] = row;
    }
    g_autoptr(GArray) chosen = chooser(points, count, objectives->len);
    g_array_set_size(chosen, MIN(chosen->len, most));
    for (unsigned i = 0; i < chosen->len; i++)
        g_array_index(chosen, unsigned, i) = rows[g_array_index(chosen, unsigned, i)];
    return le1_table_pick(table, chosen);
}

Le1Table *le1_answer_best(const Le1Table *table, const GArray *objectives, unsigned count) {
    static const Le1Objective tie_breaks[] = {{"area_rel", 1}, {"power_mw", 1}, {"time_us", 1}};
    g_autoptr(GArray) order = g_array_copy((GArray *)objectives);
    g_array_append_vals(order, tie_breaks, G_N_ELEMENTS(tie_breaks));
    return choose_rows(table, order, le1_rank, count);
}

Le1Table *le1_answer_front(const Le1Table *table, const GArray *objectives) {
    return choose_rows(table, objectives, le1_pareto_front, G_MAXUINT);
}

bool le1_note_idle_contexts(Le1Study *study, GError **error) {
    if (study->kept->count == 0)
        return true;
    unsigned last = study->kept->count - 1; // the rows are in order of contexts
    for (unsigned i = 0; i < study->parts->len; i++) {
        const Le1Part *part = le1_experiment_part(study->experiment, i);
        g_autofree char *condition = le1_experiment_condition(study->experiment, part);
        g_autoptr(Le1Table) narrow = le1_table_read(
            le1_sql_prepare(le1_store_db(study->store), error,
                            "SELECT kernel, groups, contexts FROM %s WHERE %s AND config = %Q"
                            " AND groups < contexts AND kernel = coalesce(%Q, kernel)",
                            part->version ? "history" : "results", condition,
                            le1_table_text(study->kept, last, "config"), part->kernel),
            error);
        if (!narrow)
            return false;
        for (unsigned row = 0; row < narrow->count; row++) {
            double groups = le1_table_number(narrow, row, "groups");
            le1_study_note(study,
                           "%s/%s has at most %.0f work-group%s in a launch, too few groups to "
                           "fill %.0f contexts: the rest stay idle.",
                           part->bench, le1_table_text(narrow, row, "kernel"), groups,
                           groups == 1 ? "" : "s", le1_table_number(narrow, row, "contexts"));
        }
    }
    return true;
}

// In a geometric mean a workload counts by its weight alone, and in a sum by its time too.
void le1_note_shares(Le1Study *study, const char *config) {
    if (study->parts->len == 1)
        return;
    if (study->memories_differ)
        le1_study_note(study, "The workloads need different memories, and each machine is priced "
                              "with the largest.");
    unsigned row = le1_study_find(study, config), count = study->parts->len;
    g_autofree double *shares = g_new(double, count);
    double whole = 0;
    for (unsigned i = 0; i < count; i++) {
        shares[i] = le1_experiment_part(study->experiment, i)->weight;
        if (study->question.mix == LE1_MIX_SUM)
            shares[i] *= le1_table_number(study->parts->pdata[i], row, "time_us");
        whole += shares[i];
    }
    for (unsigned i = 0; i < count; i++) {
        const Le1Table *part = study->parts->pdata[i];
        double time = le1_table_number(part, row, "time_us"), fastest = time;
        for (unsigned other = 0; other < study->kept->count; other++) {
            int rival = le1_study_find(study, le1_table_text(study->kept, other, "config"));
            fastest = fmin(fastest, le1_table_number(part, rival, "time_us"));
        }
        le1_study_note(study,
                       "%s has a share of %.1f%%, and takes %.7g us on %s: %.2f times its least.",
                       le1_experiment_part(study->experiment, i)->label, 100 * shares[i] / whole,
                       time, config, time / fastest);
    }
}

bool le1_note_winner(Le1Study *study, const Le1Table *best, const GArray *objectives,
                     GError **error) {
    if (best->count == 0)
        return true;
    const char *config = le1_table_text(best, 0, "config");
    le1_note_shares(study, config);
    double low = le1_table_number(best, 0, "fmax_low_mhz");
    double high = le1_table_number(best, 0, "fmax_high_mhz");
    if (low < high)
        le1_study_note(study, "The silicon of %s is an estimate: its Fmax may be %.0f to %.0f MHz.",
                       config, low, high);
    if (le1_table_number(best, 0, "verified") == 0)
        le1_study_note(study, "The outputs on %s could not be verified.", config);

    g_autoptr(Le1Table) smooth = le1_study_smoothed(study, error);
    if (!smooth)
        return false;
    g_autoptr(Le1Table) rival = le1_answer_best(smooth, objectives, 1);
    if (rival->count && !g_str_equal(le1_table_text(rival, 0, "config"), config))
        le1_study_note(study,
                       "The measured Fmax is erratic, and a smooth trend through it would pick %s.",
                       le1_table_text(rival, 0, "config"));
    return true;
}
