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

// The row with this machine's cycles, or -1. A lone load/store unit never waits for a bank, so such
// a machine runs exactly as it would with one bank, which is all that the thesis's space gives it.
static int row_like(const Le1Study *study, Le1Machine machine) {
    g_autofree char *name = le1_machine_name(&machine);
    int row = le1_study_find(study, name);
    if (row >= 0 || machine.contexts * machine.lsus > 1 || machine.banks == 1)
        return row;
    machine.banks = 1;
    return row_like(study, machine);
}

bool le1_find_baseline(const Le1Subject *subject, const Le1Study *study, Le1Machine usual,
                       bool in_time, Le1Baseline *baseline, GError **error) {
    g_autoptr(Le1Study) other = NULL;
    if (subject->baseline_opt)
        study = other = le1_study_under(study, subject->baseline_opt, error);
    if (!study)
        return false;
    Le1Machine machine = subject->baseline ? *subject->baseline : usual;
    if (!subject->baseline && row_like(study, machine) < 0)
        machine = le1_machine_scalar();
    if (!subject->baseline && row_like(study, machine) < 0)
        machine = g_array_index(study->machines, Le1Machine, 0);
    g_autofree char *name = le1_machine_name(&machine);
    int row = row_like(study, machine);
    if (row < 0)
        return le1_fail(error, LE1_ERROR_INPUT,
                        "the baseline %s has no result for %s with %s; sweep it with --config",
                        name, study->experiment->label, study->experiment->setting);
    baseline->value = le1_table_number(study->all, row, "cycles");
    if (in_time) {
        Le1Silicon chip = le1_silicon_estimate(le1_store_technology(study->store), &machine,
                                               g_array_index(study->needs, Le1Needs, row));
        baseline->value /=
            le1_slow_down(&chip, study->question.clock_mhz, study->question.power_cap_mw).fmax_mhz;
    }
    if (!isfinite(baseline->value))
        return le1_fail(error, LE1_ERROR_INPUT, "the baseline %s cannot run within the power cap",
                        name);
    baseline->label = g_strdup_printf("against %s@%s", name, study->experiment->opt);
    return true;
}
