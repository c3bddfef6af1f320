// The plots that give each machine one number: speedup, silicon and cycles.
#include "dse/report/marks.h"

// With more, machines that differ only in their variant share their slots.
enum { MOST_SLOTS = 200 };

// What follows the banks in a name: "32R-2K+fpu", or nothing.
static const char *variant_of(const char *config) {
    const char *rest = strchr(config, 'B') + 1;
    return rest + (*rest == '-');
}

// Gives each variant a section of its own, if there is room.
static void add_sections(GArray *marks) {
    g_autoptr(GPtrArray) variants = g_ptr_array_new();
    g_autoptr(GHashTable) slots = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_ptr_array_add(variants, "");
    for (unsigned i = 0; i < marks->len && g_hash_table_size(slots) <= MOST_SLOTS; i++) {
        Le1Mark *mark = &g_array_index(marks, Le1Mark, i);
        const char *variant = variant_of(mark->name);
        unsigned order = variants->len;
        if (!g_ptr_array_find_with_equal_func(variants, variant, g_str_equal, &order))
            g_ptr_array_add(variants, (char *)variant);
        mark->section = (Le1Category){order, *variant ? variant : "standard"};
        g_hash_table_add(slots,
                         g_strdup_printf("%u %g %g", order, mark->group.order, mark->slot.order));
    }
    bool varies = variants->len > 1;
    for (unsigned i = 0; i < marks->len && !varies; i++)
        varies = *variant_of(g_array_index(marks, Le1Mark, i).name);
    if (!varies || g_hash_table_size(slots) > MOST_SLOTS)
        for (unsigned i = 0; i < marks->len; i++)
            g_array_index(marks, Le1Mark, i).section =
                (Le1Category){0, varies ? "all variants" : ""};
}

// Shows a column of the kept machines, or if `base` is not 0, `base` over it.
static void draw_machines(Le1Figure *figure, const Le1Study *study, const char *column, double base,
                          const char *value_axis) {
    g_autoptr(GArray) marks = g_array_new(false, false, sizeof(Le1Mark));
    for (unsigned row = 0; row < study->kept->count; row++) {
        const Le1Machine *machine = le1_study_machine(study, study->kept, row);
        double value = le1_table_number(study->kept, row, column);
        Le1Mark mark = {
            .group = le1_counted(figure, machine->contexts, "context"),
            .slot = le1_numbered(figure, machine->banks),
            .series = {machine->width, le1_figure_text(figure, "width %u", machine->width)},
            .name = le1_table_text(study->kept, row, "config"),
            .value = base ? base / value : value};
        g_array_append_val(marks, mark);
    }
    if (marks->len <= LE1_MOST_NAMED) {
        le1_marks_as_bars(figure, marks, false, value_axis);
        return;
    }
    add_sections(marks);
    le1_chart_strips(
        figure, marks,
        (Le1Strips){"DRAM banks (a point for each machine; lines join each width's best)",
                    value_axis, !base});
}

static Le1Figure *plot_speedup(Le1Subject *subject, Le1Machine usual, const char *column,
                               const char *title, const char *value_axis, GError **error) {
    const Le1Study *study = le1_subject_study(subject, error);
    Le1Baseline baseline;
    if (!study || !le1_find_baseline(subject, study, usual, column, &baseline, error))
        return NULL;
    Le1Figure *figure = le1_plot_figure(study, title, baseline.label);
    g_free(baseline.label);
    draw_machines(figure, study, column, baseline.value, value_axis);
    return figure;
}

Le1Figure *le1_plot_speedup(Le1Subject *subject, GError **error) {
    return plot_speedup(subject, le1_machine_scalar(), "cycles", "Speedup in cycles",
                        "speedup in cycles (×)", error);
}

Le1Figure *le1_plot_silicon(Le1Subject *subject, GError **error) {
    return plot_speedup(subject, le1_silicon_reference(), "time_us",
                        "Speedup in time, with estimated Fmax", "speedup in time (×)", error);
}

Le1Figure *le1_plot_cycles(Le1Subject *subject, GError **error) {
    const Le1Study *study = le1_subject_study(subject, error);
    if (!study)
        return NULL;
    Le1Figure *figure = le1_plot_figure(study, "Length of the run", "");
    draw_machines(figure, study, "cycles", 0, "run length (cycles)");
    return figure;
}
