// le1-dse export: the views as CSV files.
#include "dse/cli/command.h"
#include "dse/cli/resolve.h"
#include "dse/cli/rows.h"
#include "dse/sweep/bench_name.h"
#include "machine/text.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <unistd.h>

// How --where, which speaks of the columns of `totals`, picks a view's rows.
typedef enum { BY_OWN_COLUMNS, BY_TOTALS, UNFILTERED } Filter;

static const struct {
    const char *name;
    Filter filter;
    bool has_bench;
} views[] = {
    {"results", BY_OWN_COLUMNS, true},     {"totals", BY_OWN_COLUMNS, true},
    {"launches", BY_TOTALS, true},         {"history", BY_OWN_COLUMNS, true},
    {"failures", UNFILTERED, true},        {"published", UNFILTERED, false},
    {"versus_published", BY_TOTALS, true},
};

// Appends a term for each of the `stored` workloads that a word of --bench names.
static bool add_bench(GString *condition, const char *typed, char **stored, GError **error) {
    const char *word = le1_leading_name(typed, stored, "") ?: typed;
    size_t length = condition->len;
    for (char **bench = stored; *bench; bench++)
        if (le1_bench_is_named(*bench, word))
            le1_sql_append(condition, " OR bench = %Q", *bench);
    return condition->len > length ||
           le1_fail_unknown(error, "workload", typed, (const char *const *)stored);
}

// The condition for --bench.
static char *bench_condition(const Le1Options *options, sqlite3 *db, GError **error) {
    g_auto(GStrv) names = le1_option_list(options, "bench");
    g_auto(GStrv) stored =
        le1_sql_texts(db, error, "SELECT bench FROM versions UNION SELECT bench FROM failures");
    g_autoptr(GString) condition = g_string_new(names[0] ? "false" : "true");
    bool known = stored;
    for (char **name = names; known && *name; name++)
        known = add_bench(condition, *name, stored, error);
    return known ? g_string_free(g_steal_pointer(&condition), false) : NULL;
}

static sqlite3_stmt *select_view(sqlite3 *db, unsigned view, const char *benches, const char *where,
                                 GError **error) {
    Filter filter = where ? views[view].filter : UNFILTERED;
    return le1_sql_prepare_query(
        db, error, "SELECT * FROM %s WHERE (%s) AND %s(%s%s\n)", views[view].name,
        views[view].has_bench ? benches : "true",
        filter == BY_TOTALS ? "(bench, size, config, refill, opt) IN " : "",
        filter == BY_TOTALS ? "SELECT bench, size, config, refill, opt FROM totals WHERE " : "",
        filter == UNFILTERED ? "true" : where);
}

static char draft[PATH_MAX]; // the file that is being written

static void abandon_draft(int number) {
    unlink(draft);
    raise(number);
}

// An earlier export stays until this one is whole.
static bool write_csv(sqlite3_stmt *rows, const char *path, GError **error) {
    g_snprintf(draft, sizeof draft, "%s.%d.part", path, getpid());
    FILE *out = fopen(draft, "w");
    if (!out)
        return le1_fail(error, LE1_ERROR_FAILED, "cannot write %s: %s", path, g_strerror(errno));
    bool read = le1_rows_of_statement(out, LE1_FORMAT_CSV, rows, error);
    bool written = !ferror(out);
    written &= fclose(out) == 0;
    if (read && written && g_rename(draft, path) == 0)
        return true;
    if (read)
        le1_fail(error, LE1_ERROR_FAILED, "cannot write %s: %s", path, g_strerror(errno));
    g_unlink(draft);
    return false;
}

static void finalize(void *statement) {
    sqlite3_finalize(statement);
}

static bool run(const Le1Options *options, GError **error) {
    g_autoptr(Le1Store) store = le1_options_store(options, LE1_STORE_SNAPSHOT, error);
    if (!store)
        return false;
    sqlite3 *db = le1_store_db(store);
    g_autofree char *benches = bench_condition(options, db, error);
    if (!benches)
        return false;
    g_autoptr(GPtrArray) selects = g_ptr_array_new_with_free_func(finalize);
    for (unsigned view = 0; view < G_N_ELEMENTS(views); view++) {
        g_ptr_array_add(selects,
                        select_view(db, view, benches, le1_option(options, "where"), error));
        if (!selects->pdata[view])
            return le1_option_blame(options, "where", error);
    }
    const char *out = le1_option(options, "out");
    g_autofree char *folder = out ? g_strdup(out) : le1_store_beside(store, "csv");
    if (!le1_make_folder(folder, error))
        return false;
    le1_catch_interruptions(abandon_draft);
    for (unsigned view = 0; view < G_N_ELEMENTS(views); view++) {
        g_autofree char *name = g_strconcat(views[view].name, ".csv", NULL);
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (!write_csv(selects->pdata[view], path, error))
            return false;
        puts(path);
    }
    return true;
}

const Le1Command le1_command_export = {
    .name = "export",
    .summary = "Write each of the database's views as a CSV file",
    .examples = "export --out csv\n"
                "export --bench bitonic --where \"contexts <= 4\" --out small",
    .shared = "db bench where tech",
    .own = (const Le1Option[]){{"out", "DIR", "Where to write (default: csv/ beside the database)",
                                LE1_OPTION_PATH},
                               {0}},
    .run = run,
};
