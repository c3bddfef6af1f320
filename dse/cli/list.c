// le1-dse list: benchmarks, machines or stored workloads.
#include "dse/cli/command.h"
#include "dse/cli/resolve.h"
#include "dse/cli/rows.h"
#include "machine/text.h"

// An option that a list has no use for would otherwise seem to have narrowed it.
static bool refuse(const Le1Options *options, const char *name, GError **error) {
    return !le1_option_given(options, name) ||
           le1_fail(error, LE1_ERROR_INPUT, "--%s does not apply to this list", name);
}

static bool refuse_machines(const Le1Options *options, GError **error) {
    for (Le1Axis axis = 0; axis < LE1_AXIS_COUNT; axis++)
        if (!refuse(options, le1_axes[axis].name, error))
            return false;
    return refuse(options, "config", error);
}

static bool list_benchmarks(const Le1Options *options, Le1Format format, GError **error) {
    if (!refuse_machines(options, error) || !refuse(options, "where", error))
        return false;
    Le1Rows *rows =
        le1_rows_begin(stdout, format,
                       (const char *[]){"bench", "size", "size_is", "thesis", "description", NULL});
    for (const Le1Benchmark *benchmark = le1_benchmarks; benchmark->name; benchmark++) {
        le1_rows_text(rows, benchmark->name);
        le1_rows_integer(rows, benchmark->size);
        le1_rows_text(rows, benchmark->counts);
        le1_rows_integer(rows, benchmark->in_thesis);
        le1_rows_text(rows, benchmark->description);
    }
    le1_rows_end(rows);
    return true;
}

static void list_machine(Le1Rows *rows, const Le1Machine *machine,
                         const Le1Technology *technology) {
    g_autofree char *name = le1_machine_name(machine);
    le1_rows_text(rows, name);
    for (Le1Axis axis = 0; axis < LE1_AXIS_COUNT; axis++) {
        if (le1_axes[axis].kind == LE1_KIND_TEXT) {
            g_autofree char *text = le1_axis_text(machine, axis);
            le1_rows_text(rows, text);
        } else {
            le1_rows_integer(rows, le1_axis_get(machine, axis));
        }
    }
    Le1Silicon chip = le1_silicon_estimate(technology, machine, (Le1Needs){0});
    le1_rows_real(rows, chip.fmax_mhz);
    le1_rows_real(rows, chip.power_mw);
    le1_rows_real(rows, chip.area_rel);
    le1_rows_text(rows, chip.measured ? "measured" : "estimated");
}

static bool list_configs(const Le1Options *options, Le1Format format, GError **error) {
#define X(NAME, field, ...) #field,
    static const char *const columns[] = {
        "config", LE1_AXES(X) "fmax_mhz", "power_mw", "area_rel", "silicon", NULL};
#undef X
    g_autoptr(Le1Store) store = le1_options_store(options, LE1_STORE_ANY, error);
    g_autoptr(GArray) machines = store ? le1_options_machines_where(options, store, error) : NULL;
    if (!machines)
        return false;
    Le1Rows *rows = le1_rows_begin(stdout, format, columns);
    for (unsigned i = 0; i < machines->len; i++)
        list_machine(rows, &g_array_index(machines, Le1Machine, i), le1_store_technology(store));
    le1_rows_end(rows);
    return true;
}

static bool list_workloads(const Le1Options *options, Le1Format format, GError **error) {
    g_autoptr(Le1Store) store = le1_options_store(options, LE1_STORE_ANY, error);
    if (!store || !refuse_machines(options, error))
        return false;
    const char *where = le1_option(options, "where");
    g_autoptr(sqlite3_stmt) query = le1_sql_prepare_query(
        le1_store_db(store), error,
        "SELECT bench, size, kind, version, tag, is_current, runs, date FROM versions"
        " WHERE (%s\n) ORDER BY bench, size, is_current DESC, date DESC",
        where ? where : "true");
    return query && le1_rows_of_statement(stdout, format, query, error);
}

static bool run(const Le1Options *options, GError **error) {
    static const char *const names[] = {"benchmarks", "configs", "workloads", NULL};
    static bool (*const lists[])(const Le1Options *, Le1Format,
                                 GError **) = {list_benchmarks, list_configs, list_workloads};
    Le1Format format;
    if (!le1_option_format(options, false, &format, error))
        return false;
    for (unsigned i = 0; names[i]; i++)
        if (g_ascii_strcasecmp(le1_operands(options)[0], names[i]) == 0)
            return lists[i](options, format, error);
    return le1_fail_unknown(error, "list", le1_operands(options)[0], names);
}

const Le1Command le1_command_list = {
    .name = "list",
    .summary = "List the built-in benchmarks, a space's machines, or the stored workloads",
    .operands = "benchmarks|configs|workloads",
    .least_operands = 1,
    .most_operands = 1,
    .examples = "list benchmarks\n"
                "list configs --contexts 1-4 --where \"power_mw < 100\"\n"
                "list workloads --format json",
    .shared = "db " LE1_MACHINE_OPTIONS " where tech format",
    .run = run,
};
