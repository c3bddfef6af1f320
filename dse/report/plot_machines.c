// The plots that give each machine one number: speedup, silicon and cycles.
#include "dse/report/marks.h"

// With more, machines that differ only in their variant share their slots.
enum { MOST_SLOTS = 200 };

// What follows the banks in a name: "32R-2K+fpu", or nothing.
static const char *variant_of(const char *config) {
    const char *rest = strchr(config, 'B') + 1;
    return rest + (*rest == '-');
}

static int compare_texts(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

// Gives each variant a section of its own, if there is room.
static void add_sections(GArray *marks) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) slots = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = 0; i < marks->len; i++) {
        const Le1Mark *mark = &g_array_index(marks, Le1Mark, i);
        g_hash_table_add(seen, (char *)variant_of(mark->name));
        g_hash_table_add(slots, g_strjoin(" ", variant_of(mark->name), mark->group.label,
                                          mark->slot.label, NULL));
    }
    unsigned count;
    g_autofree const char **variants = (const char **)g_hash_table_get_keys_as_array(seen, &count);
    qsort(variants, count, sizeof *variants, compare_texts);
    for (unsigned i = 0; i < marks->len; i++) {
        Le1Mark *mark = &g_array_index(marks, Le1Mark, i);
        const char *variant = variant_of(mark->name);
        const char **place = bsearch(&variant, variants, count, sizeof *variants, compare_texts);
        if (count > 1 && g_hash_table_size(slots) > MOST_SLOTS)
            mark->section = (Le1Category){0, "all variants"};
        else
            mark->section = (Le1Category){(double)(place - variants),
                                          *variant || count == 1 ? variant : "standard"};
    }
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

static Le1Figure *plot_speedup(Le1Subject *subject, Le1Machine usual, bool in_time,
                               const char *title, const char *value_axis, GError **error) {
    const Le1Study *study = le1_subject_study(subject, error);
    Le1Baseline baseline;
    if (!study || !le1_find_baseline(subject, study, usual, in_time, &baseline, error))
        return NULL;
    Le1Figure *figure = le1_plot_figure(study, title, baseline.label);
    g_free(baseline.label);
    draw_machines(figure, study, in_time ? "time_us" : "cycles", baseline.value, value_axis);
    return figure;
}

Le1Figure *le1_plot_speedup(Le1Subject *subject, GError **error) {
    return plot_speedup(subject, le1_machine_scalar(), false, "Speedup in cycles",
                        "speedup in cycles (×)", error);
}

Le1Figure *le1_plot_silicon(Le1Subject *subject, GError **error) {
    return plot_speedup(subject, le1_silicon_reference(), true,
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
