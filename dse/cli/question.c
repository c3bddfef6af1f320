#include "dse/cli/question.h"

#include "dse/cli/parse.h"
#include "dse/cli/resolve.h"
#include "machine/model.h"

void le1_asked_clear(Le1Asked *asked) {
    g_clear_pointer(&asked->store, le1_store_close);
    g_clear_pointer(&asked->sizes, g_array_unref);
    g_strfreev(asked->benches);
    g_strfreev(asked->conditions);
    g_strfreev(asked->minimize);
    g_strfreev(asked->maximize);
    g_free(asked->refill);
}

// The values that an axis's option lists, as SQL. Names of extensions hold no quotes.
static char *axis_values(const Le1Options *options, Le1Axis axis, GError **error) {
    const char *lists[LE1_AXIS_COUNT] = {[LE1_AXIS_WIDTH] = "16"}; // which admits every value
    lists[axis] = le1_option(options, le1_axes[axis].name);
    g_autoptr(Le1Space) space = le1_space_new(lists, error);
    if (!space) {
        le1_option_blame(options, le1_axes[axis].name, error);
        return NULL;
    }
    GString *values = g_string_new(NULL);
    const char *quote = le1_axes[axis].kind == LE1_KIND_TEXT ? "'" : "";
    for (uint32_t i = 0; i < le1_space_value_count(space, axis); i++) {
        Le1Machine machine = le1_machine_scalar();
        le1_space_choose(space, axis, i, &machine);
        g_autofree char *value = le1_axis_text(&machine, axis);
        g_string_append_printf(values, "%s%s%s%s", i ? ", " : "", quote, value, quote);
    }
    return g_string_free(values, false);
}

static bool read_axes(const Le1Options *options, Le1Asked *asked, GStrvBuilder *conditions,
                      GError **error) {
    for (Le1Axis axis = 0; axis < LE1_AXIS_COUNT; axis++) {
        if (!le1_option_given(options, le1_axes[axis].name))
            continue;
        g_autofree char *values = axis_values(options, axis, error);
        if (!values)
            return false;
        if (axis == LE1_AXIS_REFILL && strchr(values, ','))
            return le1_fail(error, LE1_ERROR_INPUT, "--refill: name one refill");
        g_autofree char *condition = g_strdup_printf("%s in (%s)", le1_axes[axis].name, values);
        if (axis == LE1_AXIS_REFILL)
            asked->refill = g_steal_pointer(&values);
        else
            g_strv_builder_add(conditions, condition);
    }
    return true;
}

static bool read_configs(const Le1Options *options, GStrvBuilder *conditions, GError **error) {
    g_auto(GStrv) names = le1_option_list(options, "config");
    for (char **name = names; *name; name++) {
        Le1Machine machine;
        if (!le1_model_resolve(*name, &machine, error))
            return le1_option_blame(options, "config", error);
        g_free(*name);
        *name = le1_machine_name(&machine);
    }
    g_autofree char *list = g_strjoinv("', '", names);
    g_autofree char *condition = g_strdup_printf("config in ('%s')", list);
    if (*names)
        g_strv_builder_add(conditions, condition);
    return true;
}

static bool read_limit(const Le1Options *options, const char *name, double *limit, GError **error) {
    return le1_option_real(options, name, limit, error) &&
           (*limit >= 1e-6 || !le1_option_given(options, name) ||
            le1_fail(error, LE1_ERROR_INPUT, "--%s must be more than 0", name));
}

bool le1_options_mix_and_limits(const Le1Options *options, Le1Question *question, GError **error) {
    static const char *const mixes[] = {[LE1_MIX_GEOMEAN] = "geomean", [LE1_MIX_SUM] = "sum", NULL};
    unsigned index = LE1_MIX_GEOMEAN;
    bool known = le1_option_choice(options, "mix", mixes, &index, error);
    question->mix = index;
    return known && read_limit(options, "clock", &question->clock_mhz, error) &&
           read_limit(options, "power-cap", &question->power_cap_mw, error);
}

bool le1_options_question(const Le1Options *options, Le1Asked *asked, GError **error) {
    Le1Question *question = &asked->question;
    g_autoptr(GStrvBuilder) conditions = g_strv_builder_new();
    Le1Preset preset;
    asked->sizes = g_array_new(false, false, sizeof(Le1Size));
    if (!le1_options_sizes(options, asked->sizes, error))
        return le1_option_blame(options, "size", error);
    if (!le1_options_preset(options, &preset, error) ||
        !le1_options_mix_and_limits(options, question, error) ||
        !read_axes(options, asked, conditions, error) || !read_configs(options, conditions, error))
        return false;
    if (le1_option_given(options, "where"))
        g_strv_builder_add(conditions, le1_option(options, "where"));
    asked->conditions = g_strv_builder_end(conditions);
    asked->benches = le1_option_list(options, "bench");
    asked->minimize = le1_option_list(options, "minimize");
    asked->maximize = le1_option_list(options, "maximize");
    question->conditions = (const char *const *)asked->conditions;
    question->wish =
        (Le1Wish){(const char *const *)asked->benches, asked->sizes,
                  le1_option_given(options, "opt") ? le1_preset_name(preset) : NULL, asked->refill};
    asked->store = le1_options_store(options, LE1_STORE_SNAPSHOT, error);
    return asked->store != NULL;
}

static void adopt(Le1Options *options, const char *name, const char *value) {
    if (!le1_option_given(options, name))
        le1_options_set(options, le1_options_find(options, "option", "", name, NULL), value,
                        "the stored results");
}

void le1_options_adopt_experiment(Le1Options *options) {
    g_auto(Le1Asked) asked = {0};
    if (!le1_option_given(options, "bench") || !le1_options_question(options, &asked, NULL))
        return;
    g_autoptr(Le1Experiment) stored = le1_experiment_choose(asked.store, asked.question.wish, NULL);
    if (!stored)
        return;
    const Le1Part *part = le1_experiment_part(stored, 0);
    g_autofree char *size = g_strdup_printf("%u", part->size);
    g_autofree char *refill = g_strdup_printf("%u", stored->refill);
    if (part->size)
        adopt(options, "size", size);
    adopt(options, "opt", stored->opt);
    adopt(options, "refill", refill);
}

GArray *le1_asked_objectives(const Le1Asked *asked, const Le1Study *study, const char *standard,
                             GError **error) {
    return le1_answer_objectives(study->all, (const char *const *)asked->minimize,
                                 (const char *const *)asked->maximize, standard, error);
}

bool le1_options_subject(const Le1Options *options, Le1Asked *asked, Le1Subject *subject,
                         GError **error) {
    if (!le1_options_question(options, asked, error))
        return false;
    *subject = (Le1Subject){asked->store, asked->question,
                            .minimize = (const char *const *)asked->minimize,
                            .maximize = (const char *const *)asked->maximize};
    g_autofree char *config = g_strdup(le1_option(options, "baseline"));
    if (!config)
        return true;
    char *opt = strrchr(config, '@');
    if (opt)
        *opt++ = '\0';
    Le1Preset preset;
    if (!le1_model_resolve(config, &asked->baseline, error) ||
        (opt && !le1_preset_parse(opt, &preset, error)))
        return le1_option_blame(options, "baseline", error);
    subject->baseline = &asked->baseline;
    subject->baseline_opt = opt ? le1_preset_name(preset) : NULL;
    return true;
}

void le1_say_notes(const Le1Study *study) {
    for (unsigned i = 0; i < study->notes->len; i++)
        le1_say("%s", (const char *)study->notes->pdata[i]);
}

void le1_print_table(const Le1Table *table, const char *const *columns, Le1Format format) {
    Le1Rows *rows = le1_rows_begin(stdout, format, columns);
    for (unsigned row = 0; row < table->count; row++)
        for (const char *const *column = columns; *column; column++) {
            const Le1Cell *cell = le1_table_cell(table, row, *column);
            if (cell->type == LE1_CELL_INTEGER)
                le1_rows_integer(rows, cell->integer);
            else if (cell->type == LE1_CELL_TEXT)
                le1_rows_text(rows, cell->text);
            else
                le1_rows_real(rows, le1_cell_number(*cell));
        }
    le1_rows_end(rows);
}

static void add_column(GPtrArray *columns, const char *name, bool slowed) {
    if ((slowed || !g_str_equal(name, "clock_mhz")) &&
        !g_ptr_array_find_with_equal_func(columns, name, g_str_equal, NULL))
        g_ptr_array_add(columns, (char *)name);
}

bool le1_print_machines(const Le1Study *study, const Le1Table *machines, const GArray *objectives,
                        Le1Format format, GError **error) {
    static const char *const usual[] = {"time_us",   "cycles",   "speedup",  "fmax_mhz",
                                        "clock_mhz", "power_mw", "area_rel", "energy_uj",
                                        "silicon",   NULL};
    bool slowed = le1_study_slows(study);
    g_autoptr(GPtrArray) columns = g_ptr_array_new_null_terminated(0, NULL, true);
    const char *const *more = (const char *const *)machines->columns;
    if (format == LE1_FORMAT_TABLE) {
        add_column(columns, "config", true);
        for (unsigned i = 0; i < objectives->len; i++)
            add_column(columns, g_array_index(objectives, Le1Objective, i).column, true);
        more = usual;
    }
    for (; *more; more++)
        add_column(columns, *more, slowed);

    if (format == LE1_FORMAT_NAME && machines->count)
        puts(le1_table_text(machines, 0, "config"));
    else if (format != LE1_FORMAT_NAME && (machines->count || format != LE1_FORMAT_TABLE))
        le1_print_table(machines, (const char *const *)columns->pdata, format);
    le1_say_notes(study);
    return le1_study_has_machines(study, error) &&
           (machines->count > 0 ||
            le1_fail(error, LE1_ERROR_FAILED, "no machine has a value for every objective"));
}
