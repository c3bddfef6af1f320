// le1-dse query: a user's SQL on the views.
#include "dse/cli/command.h"
#include "dse/cli/resolve.h"
#include "dse/cli/rows.h"

static bool run(const Le1Options *options, GError **error) {
    Le1Format format;
    if (!le1_option_format(options, false, &format, error))
        return false;
    g_autoptr(Le1Store) store = le1_options_store(options, LE1_STORE_SNAPSHOT, error);
    if (!store)
        return false;
    g_autoptr(sqlite3_stmt) query =
        le1_sql_prepare_query(le1_store_db(store), error, "%s", le1_operands(options)[0]);
    return query && le1_rows_of_statement(stdout, format, query, error);
}

const Le1Command le1_command_query = {
    .name = "query",
    .summary = "Read the database's views with SQL",
    .operands = "SQL",
    .least_operands = 1,
    .most_operands = 1,
    .examples = "query \"select config, cycles from results order by 2 limit 5\"\n"
                "query --format csv \"select * from totals where bench = 'bitonic'\"\n"
                "query \"select name from sqlite_schema where type = 'view'\"",
    .shared = "db tech format",
    .run = run,
};
