// The plots that explain a choice: where the cycles go, what each axis buys, and the front.
#include "dse/analysis/answer.h"
#include "dse/analysis/steps.h"
#include "dse/report/charts.h"
#include "dse/report/plots.h"

#include <math.h>

enum { MOST_STACKS = 32 };

// All the kept rows if they are few. Otherwise the one with the fewest cycles for each count of
// contexts and width, thinned out evenly.
static GArray *stack_rows(const Le1Study *study) {
    const Le1Table *kept = study->kept;
    GArray *rows = g_array_new(false, false, sizeof(unsigned));
    for (unsigned row = 0; row < kept->count; row++) {
        unsigned *last = rows->len ? &g_array_index(rows, unsigned, rows->len - 1) : NULL;
        const Le1Machine *machine = le1_study_machine(study, kept, row);
        const Le1Machine *rival = last ? le1_study_machine(study, kept, *last) : NULL;
        if (kept->count <= MOST_STACKS || !rival || rival->contexts != machine->contexts ||
            rival->width != machine->width)
            g_array_append_val(rows, row);
        else if (le1_table_number(kept, row, "cycles") < le1_table_number(kept, *last, "cycles"))
            *last = row;
    }
    for (unsigned i = 0; rows->len > MOST_STACKS && i < MOST_STACKS; i++)
        g_array_index(rows, unsigned, i) =
            g_array_index(rows, unsigned, i *(rows->len - 1) / (MOST_STACKS - 1));
    return g_array_set_size(rows, MIN(rows->len, MOST_STACKS));
}

Le1Figure *le1_plot_stalls(Le1Subject *subject, GError **error) {
    const Le1Study *study = le1_subject_study(subject, error);
    if (!study)
        return NULL;
    g_autoptr(GArray) rows = stack_rows(study);
    g_autoptr(GArray) bars = g_array_new(false, false, sizeof(Le1Bar));
    for (unsigned i = 0; i < rows->len; i++) {
        unsigned row = g_array_index(rows, unsigned, i);
#define COUNT_OF(column) le1_table_number(study->kept, row, #column)
        Le1Bar bar = {le1_table_text(study->kept, row, "config"),
                      {COUNT_OF(bundles) - COUNT_OF(empty_bundles), COUNT_OF(empty_bundles),
                       COUNT_OF(fetch_stalls), COUNT_OF(branch_stalls), COUNT_OF(memory_stalls),
                       COUNT_OF(contexts) * COUNT_OF(cycles) - COUNT_OF(context_cycles)}};
#undef COUNT_OF
        g_array_append_val(bars, bar);
    }
    Le1Figure *figure = le1_plot_figure(
        study, "Where the cycles go",
        rows->len < study->kept->count ? "each shown is the fastest with its contexts and width"
                                       : "");
    le1_chart_bars(figure, bars,
                   (Le1Bars){"contexts × run length (cycles)",
                             {"useful bundles", "empty bundles", "fetch stalls", "branch stalls",
                              "memory stalls", "idle"},
                             .stacked = true});
    return figure;
}

static double percent_more(double ratio) {
    return round(1000 * (ratio - 1)) / 10 + 0.0; // the sum turns -0 into 0
}

Le1Figure *le1_plot_axes(Le1Subject *subject, GError **error) {
    const Le1Study *study = le1_subject_study(subject, error);
    g_autoptr(GArray) steps = study ? le1_study_steps(study) : NULL;
    if (steps && steps->len == 0)
        g_set_error(error, LE1_NOTHING_TO_PLOT, 0, "no two machines differ in just one axis");
    if (!steps || steps->len == 0)
        return NULL;
    g_autoptr(GArray) bars = g_array_new(false, false, sizeof(Le1Bar));
    for (unsigned i = 0; i < steps->len; i++) {
        const Le1Step *step = &g_array_index(steps, Le1Step, i);
        Le1Bar bar = {step->label, {percent_more(step->cycles), percent_more(step->area)}};
        g_array_append_val(bars, bar);
    }
    Le1Figure *figure = le1_plot_figure(study, "What each step buys", "other axes held");
    le1_chart_bars(figure, bars,
                   (Le1Bars){"change, in geometric mean over pairs of machines (%)",
                             {"speed, in cycles", "area, estimated"}});
    return figure;
}

// A column's name ends with its unit.
static const char *axis_label(Le1Figure *figure, const char *column) {
    static const char *const units[][2] = {{"_us", "µs"},       {"_uj", "µJ"},
                                           {"_mw", "mW"},       {"_mhz", "MHz"},
                                           {"_bytes", "bytes"}, {"_rel", "× 1C-2W-2A-1M-1L-4B"}};
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        if (g_str_has_suffix(column, units[i][0]))
            return le1_figure_text(figure, "%.*s (%s)", (int)(strlen(column) - strlen(units[i][0])),
                                   column, units[i][1]);
    return le1_figure_text(figure, "%s (%s)", column,
                           g_str_equal(column, "speedup") ? "×" : "count");
}

Le1Figure *le1_plot_pareto(Le1Subject *subject, GError **error) {
    g_autoptr(GArray) objectives = le1_subject_objectives(subject, error);
    if (!objectives)
        return NULL;
    const Le1Study *study = subject->study;
    g_autoptr(Le1Table) front = le1_answer_front(study->kept, objectives);
    if (objectives->len < 2 || front->count == 0) {
        g_set_error(error, LE1_NOTHING_TO_PLOT, 0, "a front needs two objectives that have values");
        return NULL;
    }
    g_autoptr(GHashTable) winners = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned row = 0; row < front->count; row++)
        g_hash_table_add(winners, (char *)le1_table_text(front, row, "config"));

    Le1Figure *figure = le1_plot_figure(study, "Pareto front", "estimated silicon");
    const char *y = g_array_index(objectives, Le1Objective, 0).column;
    for (unsigned i = 1; i < objectives->len; i++) {
        const char *x = g_array_index(objectives, Le1Objective, i).column;
        g_autoptr(GArray) dots = g_array_new(false, false, sizeof(Le1Dot));
        for (unsigned row = 0; row < study->kept->count; row++) {
            const char *config = le1_table_text(study->kept, row, "config");
            Le1Dot dot = {le1_table_number(study->kept, row, x),
                          le1_table_number(study->kept, row, y), config,
                          g_hash_table_contains(winners, config)};
            if (!isnan(dot.x + dot.y))
                g_array_append_val(dots, dot);
        }
        le1_chart_front(figure, dots, axis_label(figure, x), axis_label(figure, y));
    }
    return figure;
}
