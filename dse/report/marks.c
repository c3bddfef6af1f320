#include "dse/report/marks.h"

#include <math.h>

Le1Category le1_counted(Le1Figure *figure, uint32_t count, const char *noun) {
    return (Le1Category){count,
                         le1_figure_text(figure, "%u %s%s", count, noun, count == 1 ? "" : "s")};
}

Le1Category le1_numbered(Le1Figure *figure, uint32_t number) {
    return (Le1Category){number, le1_figure_text(figure, "%u", number)};
}

void le1_marks_as_bars(Le1Figure *figure, const GArray *marks, bool names_series,
                       const char *value_axis) {
    g_autoptr(GArray) bars = g_array_new(false, false, sizeof(Le1Bar));
    for (unsigned i = 0; i < marks->len; i++) {
        const Le1Mark *mark = &g_array_index(marks, Le1Mark, i);
        Le1Bar bar = {names_series
                          ? le1_figure_text(figure, "%s, %s", mark->name, mark->series.label)
                          : mark->name,
                      {mark->value}};
        g_array_append_val(bars, bar);
    }
    le1_chart_bars(figure, bars, (Le1Bars){value_axis});
}

bool le1_find_baseline(const Le1Subject *subject, const Le1Study *study, Le1Machine usual,
                       const char *column, Le1Baseline *baseline, GError **error) {
    g_autoptr(Le1Study) other = NULL;
    if (subject->baseline_opt &&
        !(study = other = le1_study_under(study, subject->baseline_opt, error)))
        return false;
    g_autofree char *usual_name = le1_machine_name(&usual);
    int row = le1_study_find(study, subject->baseline ? subject->baseline : usual_name);
    if (study->all->count == 0 || (row < 0 && subject->baseline))
        return le1_fail(error, LE1_ERROR_INPUT,
                        "the baseline %s has no result for %s with %s; sweep it with --config",
                        subject->baseline, study->experiment->label, study->experiment->setting);
    row = MAX(row, 0); // the scalar machine comes first
    baseline->value = le1_table_number(study->all, row, column);
    if (!isfinite(baseline->value))
        return le1_fail(error, LE1_ERROR_INPUT, "the baseline %s cannot run within the power cap",
                        le1_table_text(study->all, row, "config"));
    baseline->label = g_strdup_printf("against %s@%s", le1_table_text(study->all, row, "config"),
                                      study->experiment->opt);
    return true;
}
