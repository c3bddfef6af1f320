#include "dse/store/sql.h"

#include "machine/axes.h"
#include "machine/text.h"

typedef char SqlText;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SqlText, sqlite3_free)

// Declares `sql`, from the enclosing function's `format` and arguments.
#define FORMAT_SQL(sql)                                                                            \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    g_autoptr(SqlText) sql = sqlite3_vmprintf(format, arguments);                                  \
    va_end(arguments)

sqlite3 *le1_sql_scratch(void) {
    sqlite3 *db;
    if (sqlite3_open(":memory:", &db) != SQLITE_OK)
        g_error("out of memory");
    return db;
}

bool le1_sql_fail(sqlite3 *db, GError **error) {
    int code = sqlite3_errcode(db) & 0xff;
    if (code == SQLITE_ERROR || code == SQLITE_TOOBIG)
        return le1_fail(error, LE1_ERROR_INPUT, "%s", sqlite3_errmsg(db));
    bool bad_file = code == SQLITE_NOTADB || code == SQLITE_CORRUPT || code == SQLITE_CANTOPEN;
    int cause = code == SQLITE_IOERR ? sqlite3_system_errno(db) : 0;
    return le1_fail(error, bad_file ? LE1_ERROR_INPUT : LE1_ERROR_FAILED, "%s: %s",
                    sqlite3_db_filename(db, "main"),
                    cause ? g_strerror(cause) : sqlite3_errmsg(db));
}

void le1_sql_append(GString *text, const char *format, ...) {
    FORMAT_SQL(sql);
    g_string_append(text, sql);
}

bool le1_sql_run(sqlite3 *db, GError **error, const char *format, ...) {
    FORMAT_SQL(sql);
    return sqlite3_exec(db, sql, NULL, NULL, NULL) == SQLITE_OK || le1_sql_fail(db, error);
}

static sqlite3_stmt *prepare(sqlite3 *db, const char *sql, GError **error) {
    sqlite3_stmt *statement = NULL;
    if (sqlite3_prepare_v2(db, sql, -1, &statement, NULL) != SQLITE_OK)
        le1_sql_fail(db, error);
    return statement;
}

sqlite3_stmt *le1_sql_prepare(sqlite3 *db, GError **error, const char *format, ...) {
    FORMAT_SQL(sql);
    return prepare(db, sql, error);
}

bool le1_sql_next(sqlite3_stmt *statement, GError **failure) {
    int status = sqlite3_step(statement);
    if (status != SQLITE_ROW && status != SQLITE_DONE)
        le1_sql_fail(sqlite3_db_handle(statement), failure);
    return status == SQLITE_ROW;
}

bool le1_sql_finished(GError **failure, GError **error) {
    if (!*failure)
        return true;
    g_propagate_error(error, g_steal_pointer(failure));
    return false;
}

bool le1_sql_execute(sqlite3_stmt *statement, GError **error) {
    bool done =
        sqlite3_step(statement) == SQLITE_DONE || le1_sql_fail(sqlite3_db_handle(statement), error);
    sqlite3_reset(statement);
    return done;
}

bool le1_sql_integer(sqlite3 *db, sqlite3_int64 *value, GError **error, const char *format, ...) {
    FORMAT_SQL(sql);
    g_autoptr(sqlite3_stmt) statement = prepare(db, sql, error);
    if (!statement)
        return false;
    g_autoptr(GError) failure = NULL;
    if (le1_sql_next(statement, &failure))
        *value = sqlite3_column_int64(statement, 0);
    return le1_sql_finished(&failure, error);
}

GStrv le1_sql_texts(sqlite3 *db, GError **error, const char *format, ...) {
    FORMAT_SQL(sql);
    g_autoptr(sqlite3_stmt) statement = prepare(db, sql, error);
    if (!statement)
        return NULL;
    g_autoptr(GStrvBuilder) texts = g_strv_builder_new();
    g_autoptr(GError) failure = NULL;
    while (le1_sql_next(statement, &failure))
        if (sqlite3_column_type(statement, 0) != SQLITE_NULL)
            g_strv_builder_add(texts, (const char *)sqlite3_column_text(statement, 0));
    return le1_sql_finished(&failure, error) ? g_strv_builder_end(texts) : NULL;
}

bool le1_sql_end(sqlite3 *db, bool worked, GError **error) {
    if (worked && le1_sql_run(db, error, "COMMIT"))
        return true;
    le1_sql_run(db, NULL, "ROLLBACK");
    return false;
}

static int allow_reading(void *refused, int action, const char *first, const char *second,
                         const char *database, const char *view) {
    (void)first, (void)database, (void)view;
    static const char *const dangerous[] = {"load_extension", "fts3_tokenizer", NULL};
    if (action == SQLITE_SELECT || action == SQLITE_READ || action == SQLITE_RECURSIVE ||
        (action == SQLITE_FUNCTION && !g_strv_contains(dangerous, second)))
        return SQLITE_OK;
    // SQLite asks this when it declares a table-valued function, and never lets a user do it.
    if (action == SQLITE_UPDATE && g_str_equal(first, "sqlite_master"))
        return SQLITE_OK;
    *(bool *)refused = true;
    return SQLITE_DENY;
}

// Adds the nearest name to SQLite's complaint about an unknown one.
static bool fail_with_suggestion(sqlite3 *db, GError **error) {
    static const struct {
        const char *complaint, *names;
    } kinds[] = {
        {"no such column: ", "SELECT DISTINCT c.name FROM pragma_table_list t, "
                             "pragma_table_info(t.name) c WHERE t.name NOT LIKE 'sqlite%'"},
        {"no such table: ", "SELECT name FROM sqlite_schema WHERE type = 'view'"},
    };
    g_autofree char *message = g_strdup(sqlite3_errmsg(db));
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (!g_str_has_prefix(message, kinds[i].complaint))
            continue;
        const char *typed = message + strlen(kinds[i].complaint);
        g_auto(GStrv) names = le1_sql_texts(db, NULL, "%s", kinds[i].names);
        const char *nearest = names ? le1_nearest(typed, (const char *const *)names) : NULL;
        if (nearest && !g_str_equal(nearest, typed))
            return le1_fail(error, LE1_ERROR_INPUT, "%s; did you mean %s?", message, nearest);
        return le1_fail(error, LE1_ERROR_INPUT, "%s", message);
    }
    return le1_sql_fail(db, error);
}

sqlite3_stmt *le1_sql_prepare_query(sqlite3 *db, GError **error, const char *format, ...) {
    FORMAT_SQL(sql);
    g_autoptr(sqlite3_stmt) statement = NULL;
    g_autoptr(sqlite3_stmt) second = NULL;
    const char *rest;
    bool refused = false;
    sqlite3_set_authorizer(db, allow_reading, &refused);
    int status = sqlite3_prepare_v2(db, sql, -1, &statement, &rest);
    bool has_second = status == SQLITE_OK &&
                      (sqlite3_prepare_v2(db, rest, -1, &second, NULL) != SQLITE_OK || second);
    sqlite3_set_authorizer(db, NULL, NULL);
    if (has_second)
        le1_fail(error, LE1_ERROR_INPUT, "only one SQL statement is allowed");
    else if (refused || (statement && !sqlite3_stmt_readonly(statement)))
        le1_fail(error, LE1_ERROR_INPUT,
                 "only SELECT is allowed: a query cannot write, attach files or load extensions");
    else if (status != SQLITE_OK)
        fail_with_suggestion(db, error);
    else if (!statement)
        le1_fail(error, LE1_ERROR_INPUT, "the query is empty");
    else
        return g_steal_pointer(&statement);
    return NULL;
}

void le1_sql_bind_machine(sqlite3_stmt *statement, int first, const Le1Machine *machine) {
    sqlite3_bind_text(statement, first++, le1_machine_name(machine), -1, g_free);
    for (Le1Axis axis = 0; axis < LE1_AXIS_COUNT; axis++) {
        if (le1_axes[axis].kind == LE1_KIND_TEXT)
            sqlite3_bind_text(statement, first++, le1_axis_text(machine, axis), -1, g_free);
        else
            sqlite3_bind_int64(statement, first++, le1_axis_get(machine, axis));
    }
}

int le1_sql_bind_chip(sqlite3_stmt *statement, int first, const Le1Silicon *chip) {
    const double figures[] = {chip->fmax_mhz, chip->fmax_low_mhz, chip->fmax_high_mhz,
                              chip->power_mw, chip->area_rel};
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
        sqlite3_bind_double(statement, first++, figures[i]);
    sqlite3_bind_text(statement, first, chip->measured ? "measured" : "estimated", -1,
                      SQLITE_STATIC);
    return first + 1;
}

Le1Counters le1_sql_counters(sqlite3_stmt *row, int first) {
    Le1Counters counters;
#define X(name) counters.name = sqlite3_column_int64(row, first++);
    LE1_COUNTERS(X)
#undef X
    return counters;
}
