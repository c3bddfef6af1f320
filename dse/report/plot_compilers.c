// The plots that compare compilers: our presets with each other, and ours with the published ones.
#include "dse/report/marks.h"

#include <math.h>

// A mark for the plots whose series are compilers.
static Le1Mark compiler_mark(Le1Figure *figure, const Le1Study *study, const char *config,
                             Le1Category series, double value) {
    const Le1Machine *machine =
        &g_array_index(study->machines, Le1Machine, le1_study_find(study, config));
    return (Le1Mark){.section = {0, ""},
                     .group = le1_counted(figure, machine->contexts, "context"),
                     .slot = le1_numbered(figure, machine->width),
                     .series = series,
                     .name = config,
                     .value = value};
}

static int compare_names(const void *left, const void *right) {
    return strcmp(((const Le1Mark *)left)->name, ((const Le1Mark *)right)->name);
}

static void draw_compilers(Le1Figure *figure, GArray *marks, const char *value_axis,
                           bool less_is_better) {
    if (marks->len <= LE1_MOST_NAMED && !*g_array_index(marks, Le1Mark, 0).section.label) {
        g_array_sort(marks, compare_names);
        le1_marks_as_bars(figure, marks, true, value_axis);
    } else {
        le1_chart_strips(figure, marks,
                         (Le1Strips){"width (a point for each machine; lines join the best)",
                                     value_axis, less_is_better});
    }
}

// A study for each stored preset. This plot alone needs no choice among them.
static GPtrArray *preset_studies(Le1Subject *subject, GError **error) {
    g_autoptr(GError) failure = NULL;
    g_autoptr(Le1Study) any = NULL;
    const Le1Study *model = le1_subject_study(subject, &failure);
    Le1Question question = subject->question;
    for (Le1Preset preset = 0; !model && !subject->question.wish.opt && preset < LE1_PRESET_COUNT;
         preset++) {
        question.wish.opt = le1_preset_name(preset);
        model = any = le1_study_new(subject->store, question, NULL);
    }
    if (!model) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return NULL;
    }
    GPtrArray *studies = g_ptr_array_new_with_free_func((GDestroyNotify)le1_study_free);
    for (Le1Preset preset = 0; preset < LE1_PRESET_COUNT; preset++) {
        g_autoptr(Le1Study) study = le1_study_under(model, le1_preset_name(preset), NULL);
        if (study && study->kept->count)
            g_ptr_array_add(studies, g_steal_pointer(&study));
    }
    return studies;
}

Le1Figure *le1_plot_presets(Le1Subject *subject, GError **error) {
    g_autoptr(GPtrArray) studies = preset_studies(subject, error);
    if (!studies)
        return NULL;
    if (studies->len < 2) {
        g_set_error(error, LE1_NOTHING_TO_PLOT, 0,
                    "fewer than two presets are stored; sweep with --opt basic,full");
        return NULL;
    }
    Le1Study *first = studies->pdata[0];
    Le1Baseline baseline;
    if (!le1_find_baseline(subject, first, le1_machine_scalar(), false, &baseline, error))
        return NULL;
    // The heading is for all presets, so it leaves out the first one's name.
    g_autofree char *setting = first->experiment->setting;
    first->experiment->setting = g_strdup(strstr(setting, "refill"));
    Le1Figure *figure = le1_plot_figure(first, "Compiler presets", baseline.label);
    g_free(baseline.label);

    g_autoptr(GArray) marks = g_array_new(false, false, sizeof(Le1Mark));
    for (unsigned i = 0; i < studies->len; i++) {
        const Le1Study *study = studies->pdata[i];
        for (unsigned row = 0; row < study->kept->count; row++) {
            Le1Mark mark =
                compiler_mark(figure, study, le1_table_text(study->kept, row, "config"),
                              (Le1Category){i, study->experiment->opt},
                              baseline.value / le1_table_number(study->kept, row, "cycles"));
            g_array_append_val(marks, mark);
        }
    }
    draw_compilers(figure, marks, "speedup in cycles (×)", false);
    return figure;
}

// The rows of `versus_published` for the study's kept machines, by kernel and compiler.
static Le1Table *read_published(const Le1Study *study, GError **error) {
    g_autoptr(GHashTable) kept = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned row = 0; row < study->kept->count; row++)
        g_hash_table_add(kept, (char *)le1_table_text(study->kept, row, "config"));
    g_autoptr(Le1Table) all = NULL;
    for (unsigned i = 0; i < study->parts->len; i++) {
        const Le1Part *part = le1_experiment_part(study->experiment, i);
        g_autofree char *condition = le1_experiment_condition(study->experiment, part);
        g_autoptr(Le1Table) rows = le1_table_read(
            le1_sql_prepare(le1_store_db(study->store), error,
                            "SELECT kernel, compiler, config, published_cycles, cycles_per_launch"
                            " FROM versus_published WHERE %s AND kernel = coalesce(%Q, kernel)"
                            " ORDER BY kernel, compiler, contexts, width, alus, muls, lsus, banks",
                            condition, part->kernel),
            error);
        if (!rows)
            return NULL;
        all = all ? all : le1_table_like(rows);
        for (unsigned row = 0; row < rows->count; row++)
            if (g_hash_table_contains(kept, le1_table_text(rows, row, "config")))
                le1_table_append(all, le1_table_row(rows, row));
    }
    return g_steal_pointer(&all);
}

static unsigned place_of(GPtrArray *seen, const char *text) {
    unsigned place = seen->len;
    if (!g_ptr_array_find_with_equal_func(seen, text, g_str_equal, &place))
        g_ptr_array_add(seen, (char *)text);
    return place;
}

static void draw_beside_published(Le1Figure *figure, const Le1Study *study, const Le1Table *rows) {
    g_autoptr(GArray) marks = g_array_new(false, false, sizeof(Le1Mark));
    g_autoptr(GPtrArray) kernels = g_ptr_array_new();
    g_autoptr(GPtrArray) compilers = g_ptr_array_new();
    g_autoptr(GHashTable) ours = g_hash_table_new(NULL, NULL);
    bool one_kernel = g_str_equal(le1_table_text(rows, 0, "kernel"),
                                  le1_table_text(rows, rows->count - 1, "kernel"));
    for (unsigned row = 0; row < rows->count; row++) {
        const char *kernel = le1_table_text(rows, row, "kernel");
        const char *compiler = le1_table_text(rows, row, "compiler");
        Le1Category series = {place_of(compilers, compiler),
                              le1_figure_text(figure, "published, %s", compiler)};
        Le1Mark mark = compiler_mark(figure, study, le1_table_text(rows, row, "config"), series,
                                     le1_table_number(rows, row, "published_cycles"));
        mark.section = (Le1Category){place_of(kernels, kernel), one_kernel ? "" : kernel};
        g_array_append_val(marks, mark);
        mark.series =
            (Le1Category){-1, le1_figure_text(figure, "ours, %s", study->experiment->opt)};
        mark.value = le1_table_number(rows, row, "cycles_per_launch");
        if (g_hash_table_add(ours, (char *)le1_figure_text(figure, "%s %s", mark.name, kernel)))
            g_array_append_val(marks, mark);
    }
    draw_compilers(figure, marks, "cycles a launch", true);
}

static void draw_published_ratios(Le1Figure *figure, const Le1Table *rows) {
    g_autoptr(GArray) bars = g_array_new(false, false, sizeof(Le1Bar));
    for (unsigned first = 0, end = 0; first < rows->count; first = end) {
        const char *kernel = le1_table_text(rows, first, "kernel");
        const char *compiler = le1_table_text(rows, first, "compiler");
        double sum = 0;
        for (; end < rows->count && g_str_equal(le1_table_text(rows, end, "kernel"), kernel) &&
               g_str_equal(le1_table_text(rows, end, "compiler"), compiler);
             end++)
            sum += log(le1_table_number(rows, end, "published_cycles") /
                       le1_table_number(rows, end, "cycles_per_launch"));
        Le1Bar bar = {le1_figure_text(figure, "%s, %s", kernel, compiler),
                      {exp(sum / (end - first))}};
        g_array_append_val(bars, bar);
    }
    le1_chart_bars(figure, bars,
                   (Le1Bars){"published cycles over ours, geometric mean over machines (×)"});
}

// The published figures are those of refill 0, whichever the other plots show.
Le1Figure *le1_plot_published(Le1Subject *subject, GError **error) {
    Le1Question question = subject->question;
    question.wish.refill = question.wish.refill ? question.wish.refill : "0";
    g_autoptr(GError) failure = NULL;
    g_autoptr(Le1Study) study = le1_study_new(subject->store, question, &failure);
    g_autoptr(Le1Table) rows = study ? read_published(study, error) : NULL;
    if (study && !rows)
        return NULL;
    if (!rows || rows->count == 0) {
        g_set_error(error, LE1_NOTHING_TO_PLOT, 0, "%s",
                    failure
                        ? failure->message
                        : "no imported figure matches a result of refill 0 at the thesis's size");
        return NULL;
    }
    Le1Figure *figure = le1_plot_figure(study, "Beside the published figures", "");
    if (study->parts->len > 1)
        draw_published_ratios(figure, rows);
    else
        draw_beside_published(figure, study, rows);
    return figure;
}
