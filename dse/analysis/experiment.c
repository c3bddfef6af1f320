#include "dse/analysis/experiment.h"

#include "dse/analysis/table.h"
#include "dse/store/digests.h"
#include "dse/sweep/bench_name.h"
#include "machine/axes.h"
#include "machine/text.h"

static void part_clear(void *data) {
    Le1Part *part = data;
    g_free(part->bench);
    g_free(part->kernel);
    g_free(part->version);
    g_free(part->label);
}

void le1_experiment_free(Le1Experiment *experiment) {
    if (!experiment)
        return;
    g_array_unref(experiment->parts);
    g_free(experiment->label);
    g_free(experiment->setting);
    g_free(experiment);
}

// The condition for a part's rows of any size, preset and refill.
static char *version_condition(const Le1Part *part) {
    GString *sql = g_string_new(NULL);
    le1_sql_append(sql, "bench = %Q", part->bench);
    if (part->version)
        le1_sql_append(sql,
                       " AND (size, version) IN (SELECT size, version FROM tags"
                       " WHERE bench = %Q AND tag = %Q UNION SELECT size, version FROM versions"
                       " WHERE bench = %Q AND substr(version, 1, max(4, length(%Q))) = lower(%Q)"
                       " AND %Q NOT IN (SELECT tag FROM tags WHERE bench = %Q))",
                       part->bench, part->version, part->bench, part->version, part->version,
                       part->version, part->bench);
    return g_string_free(sql, false);
}

char *le1_experiment_condition(const Le1Experiment *experiment, const Le1Part *part) {
    g_autofree char *version = version_condition(part);
    return g_strdup_printf("%s AND size = %u AND opt = '%s' AND refill = %u", version, part->size,
                           experiment->opt, experiment->refill);
}

static bool find_kernel(sqlite3 *db, Le1Part *part, const char *typed, GError **error) {
    g_autofree char *condition = version_condition(part);
    g_auto(GStrv) kernels = le1_sql_texts(db, error, "SELECT DISTINCT kernel FROM %s WHERE %s",
                                          part->version ? "history" : "results", condition);
    if (!kernels)
        return false;
    part->kernel = g_strdup(le1_leading_name(typed, kernels, ""));
    return part->kernel || le1_fail_unknown(error, "kernel", typed, (const char *const *)kernels);
}

// `bench` is the name's own, or one of its group.
static bool add_part(sqlite3 *db, GArray *parts, const char *bench, const Le1BenchName *name,
                     GError **error) {
    Le1Part part = {g_strdup(bench), .version = g_strdup(name->version), .weight = name->weight};
    if (name->kernel && !find_kernel(db, &part, name->kernel, error)) {
        part_clear(&part);
        return false;
    }
    part.label = g_strconcat(bench, part.version ? "@" : "", part.version ?: "",
                             part.kernel ? "/" : "", part.kernel, NULL);
    // Naming one again, as in thesis,nbody:2, sets its weight.
    for (unsigned i = 0; i < parts->len; i++)
        if (g_str_equal(g_array_index(parts, Le1Part, i).label, part.label))
            g_array_remove_index(parts, i);
    g_array_append_val(parts, part);
    return true;
}

// Adds the workloads that have results: those of the group, or all if it has no name.
static bool add_group(sqlite3 *db, GArray *parts, const Le1BenchName *group, GError **error) {
    g_auto(GStrv) swept = le1_sql_texts(
        db, error, "SELECT DISTINCT bench FROM versions WHERE is_current AND runs ORDER BY 1");
    bool added = swept;
    for (char **bench = swept; added && *bench; bench++)
        if (!group->bench || le1_bench_is_named(*bench, group->bench))
            added = add_part(db, parts, *bench, group, error);
    return added;
}

static bool add_named(Le1Store *store, GArray *parts, const char *typed, GError **error) {
    sqlite3 *db = le1_store_db(store);
    g_auto(Le1BenchName) name = {0};
    if (!le1_bench_name_parse(store, typed, &name, error))
        return false;
    if (le1_bench_is_group(name.bench))
        return add_group(db, parts, &name, error);
    sqlite3_int64 swept = 0;
    if (!le1_sql_integer(
            db, &swept, error,
            "SELECT %Q IN (SELECT bench FROM versions UNION SELECT bench FROM failures)",
            name.bench))
        return false;
    return swept ? add_part(db, parts, name.bench, &name, error)
                 : le1_fail(error, LE1_ERROR_INPUT, "%s has not been swept into this database",
                            name.bench);
}

static GArray *parts_of(Le1Store *store, const char *const *benches, GError **error) {
    g_autoptr(GArray) parts = g_array_new(false, false, sizeof(Le1Part));
    g_array_set_clear_func(parts, part_clear);
    bool added =
        *benches || add_group(le1_store_db(store), parts, &(Le1BenchName){.weight = 1}, error);
    for (; added && *benches; benches++)
        added = add_named(store, parts, *benches, error);
    if (added && parts->len == 0)
        added = le1_fail(error, LE1_ERROR_INPUT, "%s holds no such results; run a sweep first",
                         le1_store_path(store));
    return added ? g_steal_pointer(&parts) : NULL;
}

GStrv le1_experiment_labels(Le1Store *store, const char *const *benches, GError **error) {
    g_autoptr(GArray) parts = parts_of(store, benches, error);
    if (!parts)
        return NULL;
    GStrv labels = g_new0(char *, parts->len + 1);
    for (unsigned i = 0; i < parts->len; i++)
        labels[i] = g_strdup(g_array_index(parts, Le1Part, i).label);
    return labels;
}

// The experiments that are stored for each part, less those that earlier choices ruled out.
typedef struct {
    Le1Experiment *experiment;
    GPtrArray *stored; // a Le1Table for each part, whose columns are named as the options
} Choices;

// A choice holds for all parts, or if `bench` is not NULL, for its parts.
static bool applies(const Choices *choices, unsigned part, const char *bench) {
    return !bench || g_str_equal(le1_experiment_part(choices->experiment, part)->bench, bench);
}

static GPtrArray *values_of(const Le1Table *stored, const char *option) {
    GPtrArray *values = g_ptr_array_new_null_terminated(0, NULL, true);
    for (unsigned row = 0; row < stored->count; row++) {
        const char *value = le1_table_text(stored, row, option);
        if (!g_ptr_array_find_with_equal_func(values, value, g_str_equal, NULL))
            g_ptr_array_add(values, (char *)value);
    }
    return values;
}

static bool narrow(Choices *choices, const char *bench, const char *option, const char *value,
                   GError **error) {
    g_autofree char *wanted = g_strdup(value); // it may lie in a table that is about to go
    for (unsigned i = 0; wanted && i < choices->stored->len; i++) {
        Le1Table *stored = choices->stored->pdata[i];
        if (!applies(choices, i, bench))
            continue;
        g_autoptr(Le1Table) left = le1_table_like(stored);
        for (unsigned row = 0; row < stored->count; row++)
            if (g_str_equal(le1_table_text(stored, row, option), wanted))
                le1_table_append(left, le1_table_row(stored, row));
        if (left->count == 0) {
            g_autoptr(GPtrArray) values = values_of(stored, option);
            g_autofree char *list = g_strjoinv(", ", (char **)values->pdata);
            return le1_fail(error, LE1_ERROR_INPUT, "%s has no results with --%s %s, only with %s",
                            le1_experiment_part(choices->experiment, i)->label, option, wanted,
                            list);
        }
        le1_table_free(stored);
        choices->stored->pdata[i] = g_steal_pointer(&left);
    }
    return true;
}

static bool choose(Choices *choices, const char *bench, const char *option, const char *standard,
                   GError **error) {
    g_autoptr(GPtrArray) shared = NULL;
    g_autoptr(GString) each = g_string_new(NULL);
    for (unsigned i = 0; i < choices->stored->len; i++) {
        if (!applies(choices, i, bench))
            continue;
        g_autoptr(GPtrArray) values = values_of(choices->stored->pdata[i], option);
        g_autofree char *list = g_strjoinv(", ", (char **)values->pdata);
        g_string_append_printf(each, "\n  %s: %s",
                               le1_experiment_part(choices->experiment, i)->label, list);
        if (!shared)
            shared = g_ptr_array_ref(values);
        for (unsigned j = shared->len; j-- > 0;)
            if (!g_ptr_array_find_with_equal_func(values, shared->pdata[j], g_str_equal, NULL))
                g_ptr_array_remove_index(shared, j);
    }
    if (g_ptr_array_find_with_equal_func(shared, standard, g_str_equal, NULL))
        return narrow(choices, bench, option, standard, error);
    if (shared->len == 1)
        return narrow(choices, bench, option, shared->pdata[0], error);
    return le1_fail(error, LE1_ERROR_INPUT,
                    shared->len ? "choose one of the stored results with --%s:%s"
                                : "the stored results have no --%s in common:%s",
                    option, each->str);
}

static bool load_choices(Le1Store *store, const Le1Part *part, GPtrArray *all, GError **error) {
    g_autofree char *condition = version_condition(part);
    Le1Table *stored = le1_table_read(
        le1_sql_prepare(le1_store_db(store), error,
                        "SELECT '' || size AS size, opt, '' || refill AS refill, version, tool"
                        " FROM (SELECT DISTINCT size, opt, refill, version, tool"
                        " FROM history_totals WHERE %s AND (is_current OR %d) ORDER BY 1, 2, 3)",
                        condition, part->version != NULL),
        error);
    if (!stored)
        return false;
    g_ptr_array_add(all, stored);
    if (stored->count == 0)
        return le1_fail(
            error, LE1_ERROR_INPUT, "%s has no results; see: le1-dse query \"%s\"", part->label,
            part->version ? "select bench, tag, version from versions" : "select * from failures");
    return true;
}

// A user's workload that failed on its last sweep may have been edited since its stored results.
static bool check_last_sweep(Le1Store *store, const Le1Part *part, GError **error) {
    if (part->version || le1_benchmark_find(part->bench))
        return true;
    g_auto(GStrv) earlier =
        le1_sql_texts(le1_store_db(store), error,
                      "SELECT v.version FROM versions v JOIN failures f USING(bench)"
                      " WHERE bench = %Q AND is_current AND f.version IS NULL",
                      part->bench);
    return earlier && (!earlier[0] ||
                       le1_fail(error, LE1_ERROR_INPUT,
                                "the last sweep of %s failed, so its results may be out of date;"
                                " sweep it again, or name the earlier version as %s@%s",
                                part->bench, part->bench, earlier[0]));
}

// Versions that the user named may come from any compiler. The others must come from one.
static bool check_tools(Choices *choices, GError **error) {
    const Le1Part *first = NULL;
    const char *first_tool = NULL;
    for (unsigned i = 0; i < choices->stored->len; i++) {
        Le1Part *part = le1_experiment_part(choices->experiment, i);
        const char *tool = le1_table_text(choices->stored->pdata[i], 0, "tool");
        part->other_tool = !g_str_equal(tool, le1_tool_digest().text);
        if (part->version)
            continue;
        if (first && !g_str_equal(tool, first_tool))
            return le1_fail(error, LE1_ERROR_INPUT,
                            "%s and %s were swept with different compilers or timing models;"
                            " sweep %s again",
                            first->bench, part->bench, (part->other_tool ? part : first)->bench);
        first = part;
        first_tool = tool;
    }
    return true;
}

// A size that names its benchmark comes before one that does not.
static bool narrow_to_size(Choices *choices, const Le1Part *part, const GArray *sizes,
                           GError **error) {
    const Le1Benchmark *benchmark = le1_benchmark_find(part->bench);
    const Le1Size *best = NULL;
    for (unsigned i = 0; benchmark && sizes && i < sizes->len; i++) {
        const Le1Size *size = &g_array_index(sizes, Le1Size, i);
        if (best && size->benchmark == best->benchmark && size->size != best->size)
            return le1_fail(error, LE1_ERROR_INPUT, "--size: name one size for %s", part->bench);
        if (size->benchmark == benchmark || (!size->benchmark && !best))
            best = size;
    }
    g_autofree char *value = best ? g_strdup_printf("%u", best->size) : NULL;
    return narrow(choices, part->bench, "size", value, error);
}

static bool choose_size(Choices *choices, unsigned index, GError **error) {
    Le1Part *part = le1_experiment_part(choices->experiment, index);
    const Le1Benchmark *benchmark = le1_benchmark_find(part->bench);
    g_autofree char *standard = g_strdup_printf("%u", benchmark ? benchmark->size : 0);
    if (!choose(choices, part->bench, "size", standard, error))
        return false;
    const Le1Table *stored = choices->stored->pdata[index];
    part->size = g_ascii_strtoull(le1_table_text(stored, 0, "size"), NULL, 10);
    g_autoptr(GPtrArray) versions = values_of(stored, "version");
    return versions->len == 1 ||
           le1_fail(error, LE1_ERROR_INPUT, "%s fits several versions", part->label);
}

static bool settle(Le1Store *store, Le1Wish wish, Le1Experiment *experiment, GError **error) {
    g_autoptr(GPtrArray) stored = g_ptr_array_new_with_free_func((GDestroyNotify)le1_table_free);
    Choices choices = {experiment, stored};
    unsigned count = experiment->parts->len;
    bool going = true;
    for (unsigned i = 0; going && i < count; i++)
        going = load_choices(store, le1_experiment_part(experiment, i), stored, error) &&
                check_last_sweep(store, le1_experiment_part(experiment, i), error);
    for (unsigned i = 0; going && i < count; i++)
        going = narrow_to_size(&choices, le1_experiment_part(experiment, i), wish.sizes, error);
    going = going && narrow(&choices, NULL, "opt", wish.opt, error) &&
            narrow(&choices, NULL, "refill", wish.refill, error);
    for (unsigned i = 0; going && i < count; i++)
        going = choose_size(&choices, i, error);

    g_autofree char *refill = g_strdup_printf("%u", le1_axes[LE1_AXIS_REFILL].standard);
    Le1Preset preset;
    if (!going || !check_tools(&choices, error) ||
        !choose(&choices, NULL, "opt", le1_preset_name(LE1_PRESET_FULL), error) ||
        !choose(&choices, NULL, "refill", refill, error) ||
        !le1_preset_parse(le1_table_text(stored->pdata[0], 0, "opt"), &preset, error))
        return false;
    experiment->opt = le1_preset_name(preset);
    experiment->refill = g_ascii_strtoull(le1_table_text(stored->pdata[0], 0, "refill"), NULL, 10);
    return true;
}

// A mix lists only the sizes that are not the default.
static void describe(Le1Experiment *experiment) {
    GString *label = g_string_new(NULL), *setting = g_string_new(NULL);
    g_string_printf(setting, "preset %s, refill %u", experiment->opt, experiment->refill);
    bool has_default = false, has_other = false;
    for (unsigned i = 0; i < experiment->parts->len; i++) {
        const Le1Part *part = le1_experiment_part(experiment, i);
        const Le1Benchmark *benchmark = le1_benchmark_find(part->bench);
        g_string_append_printf(label, "%s%s", i ? "," : "", part->label);
        if (part->weight != 1)
            g_string_append_printf(label, ":%g", part->weight);
        if (!benchmark)
            continue;
        if (experiment->parts->len == 1) {
            g_string_append_printf(setting, ", size %u", part->size);
        } else if (part->size != benchmark->size) {
            g_string_append_printf(setting, ", size %s=%u", part->bench, part->size);
            has_other = true;
        } else {
            has_default = true;
        }
    }
    if (has_default)
        g_string_append(setting, has_other ? ", otherwise default sizes" : ", default sizes");
    experiment->label = g_string_free(label, false);
    experiment->setting = g_string_free(setting, false);
}

Le1Experiment *le1_experiment_choose(Le1Store *store, Le1Wish wish, GError **error) {
    GArray *parts = parts_of(store, wish.benches, error);
    if (!parts)
        return NULL;
    g_autoptr(Le1Experiment) experiment = g_new0(Le1Experiment, 1);
    experiment->parts = parts;
    if (!settle(store, wish, experiment, error))
        return NULL;
    describe(experiment);
    return g_steal_pointer(&experiment);
}
