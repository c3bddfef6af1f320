// SQL's NULL stands for a value that is not known yet, so its three-valued logic tells a condition
// that fails already from one that may still hold.
#include "dse/sweep/condition.h"

#include "machine/axes.h"

// clang-format off
#define AXIS_PARAMETER(NAME, field, ...) ", ? AS " #field
static const char known_columns[] =
    "? AS fmax_mhz, ? AS fmax_low_mhz, ? AS fmax_high_mhz, ? AS power_mw, ? AS area_rel,"
    " ? AS silicon, ? COLLATE NOCASE AS config" LE1_AXES(AXIS_PARAMETER);
// clang-format on

struct Le1Condition {
    sqlite3 *db;
    sqlite3_stmt *test;
};

Le1Condition *le1_condition_new(const char *where, const char *const *unknown, GError **error) {
    g_autoptr(Le1Condition) condition = g_new0(Le1Condition, 1);
    condition->db = le1_sql_scratch();
    g_autoptr(GString) columns = g_string_new(known_columns);
    for (const char *const *name = unknown; name && *name; name++) {
        g_autofree char *known = g_strdup_printf(" AS %s,", *name);
        g_autofree char *so_far = g_strconcat(columns->str, ",", NULL);
        if (!strstr(so_far, known))
            g_string_append_printf(columns, ", :%s AS %s", *name, *name);
    }
    // The table is there so that a mistyped column gets a suggestion.
    if (!le1_sql_run(condition->db, error, "CREATE TABLE machine AS SELECT %s", columns->str))
        return NULL;
    condition->test =
        le1_sql_prepare_query(condition->db, error, "SELECT 1 FROM (SELECT %s) WHERE (%s\n) IS %s",
                              columns->str, where, unknown ? "NOT FALSE" : "TRUE");
    return condition->test ? g_steal_pointer(&condition) : NULL;
}

void le1_condition_free(Le1Condition *condition) {
    sqlite3_finalize(condition->test);
    sqlite3_close_v2(condition->db);
    g_free(condition);
}

void le1_condition_suppose(Le1Condition *condition, const char *column, double value) {
    char parameter[64];
    g_snprintf(parameter, sizeof parameter, ":%s", column);
    sqlite3_bind_double(condition->test, sqlite3_bind_parameter_index(condition->test, parameter),
                        value);
}

bool le1_condition_test(Le1Condition *condition, const Le1Machine *machine, const Le1Silicon *chip,
                        bool *may_hold, GError **error) {
    sqlite3_stmt *test = condition->test;
    le1_sql_bind_machine(test, le1_sql_bind_chip(test, 1, chip), machine);
    g_autoptr(GError) failure = NULL;
    *may_hold = le1_sql_next(test, &failure);
    sqlite3_reset(test);
    return le1_sql_finished(&failure, error);
}

bool le1_keep_machines(GArray *machines, const char *where, const Le1Technology *technology,
                       GError **error) {
    g_autoptr(Le1Condition) condition = le1_condition_new(where, NULL, error);
    if (!condition)
        return false;
    unsigned kept = 0;
    for (unsigned i = 0; i < machines->len; i++) {
        Le1Machine machine = g_array_index(machines, Le1Machine, i);
        Le1Silicon chip = le1_silicon_estimate(technology, &machine, (Le1Needs){0});
        bool holds;
        if (!le1_condition_test(condition, &machine, &chip, &holds, error))
            return false;
        if (holds)
            g_array_index(machines, Le1Machine, kept++) = machine;
    }
    if (kept == 0)
        return le1_fail(error, LE1_ERROR_INPUT, "it holds for none of the %u machines",
                        machines->len);
    g_array_set_size(machines, kept);
    return true;
}
