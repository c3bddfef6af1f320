#include "dse/analysis/conditions.h"

#include <math.h>

static Le1Table *keep(const Le1Table *table, sqlite3 *db, const char *condition, GError **error) {
    g_autoptr(sqlite3_stmt) select = le1_sql_prepare_query(
        db, error, "SELECT rowid - 1 FROM totals WHERE %s ORDER BY rowid", condition);
    if (!select)
        return NULL;
    Le1Table *kept = le1_table_like(table);
    g_autoptr(GError) failure = NULL;
    while (le1_sql_next(select, &failure))
        le1_table_append(kept, le1_table_row(table, sqlite3_column_int(select, 0)));
    if (!le1_sql_finished(&failure, error))
        g_clear_pointer(&kept, le1_table_free);
    return kept;
}

static bool is_condition(sqlite3 *db, const char *text) {
    g_autoptr(sqlite3_stmt) select =
        le1_sql_prepare_query(db, NULL, "SELECT 1 FROM totals WHERE %s\n", text);
    return select != NULL;
}

// Where `word` first joins two whole conditions, or -1. SQLite judges that, so one inside brackets,
// a string or a BETWEEN does not count.
static int find_joint(sqlite3 *db, const char *text, const char *word) {
    g_autofree char *pattern = g_strdup_printf("\\b%s\\b", word);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        int start, end;
        g_match_info_fetch_pos(match, 0, &start, &end);
        g_autofree char *before = g_strndup(text, start);
        if (is_condition(db, before) && is_condition(db, text + end))
            return start;
    }
    return -1;
}

static void add_terms(sqlite3 *db, const char *text, GPtrArray *terms) {
    int joint;
    if (find_joint(db, text, "or") < 0)
        for (; (joint = find_joint(db, text, "and")) >= 0; text += joint + strlen("and"))
            g_ptr_array_add(terms, g_strstrip(g_strndup(text, joint)));
    g_ptr_array_add(terms, g_strstrip(g_strdup(text)));
}

// Says what the columns that the term names do reach.
static char *explain(const Le1Table *left, const char *term) {
    GString *why = g_string_new(NULL);
    g_string_printf(why, "\"%s\" removed the last %u machine%s", term, left->count,
                    left->count == 1 ? "" : "s");
    for (char **column = left->columns; *column; column++) {
        g_autofree char *pattern = g_strdup_printf("\\b%s\\b", *column);
        if (!g_regex_match_simple(pattern, term, G_REGEX_CASELESS | G_REGEX_RAW, 0))
            continue;
        double least = INFINITY, most = -INFINITY;
        for (unsigned row = 0; row < left->count; row++) {
            least = fmin(least, le1_table_number(left, row, *column));
            most = fmax(most, le1_table_number(left, row, *column));
        }
        if (least <= most)
            g_string_append_printf(why, "; their %s runs from %g to %g", *column, least, most);
    }
    return g_string_free(why, false);
}

// The line ends keep a comment in one term from hiding the rest.
static char *join_terms(char **terms, unsigned count) {
    GString *all = g_string_new("1");
    for (unsigned i = 0; i < count; i++)
        g_string_append_printf(all, " AND (%s\n)", terms[i]);
    return g_string_free(all, false);
}

// Adds one term after another until nothing is left.
static char *blame(const Le1Table *table, sqlite3 *db, const char *const *conditions) {
    g_autoptr(GPtrArray) terms = g_ptr_array_new_with_free_func(g_free);
    for (; *conditions; conditions++)
        add_terms(db, *conditions, terms);
    g_autoptr(Le1Table) left = NULL;
    unsigned count = 1;
    for (; count < terms->len; count++) {
        g_autofree char *condition = join_terms((char **)terms->pdata, count);
        g_autoptr(Le1Table) fewer = keep(table, db, condition, NULL);
        if (!fewer || fewer->count == 0)
            break;
        le1_table_free(left);
        left = g_steal_pointer(&fewer);
    }
    return explain(left ? left : table, terms->pdata[count - 1]);
}

Le1Table *le1_table_where(const Le1Table *table, const char *const *conditions, char **why_empty,
                          GError **error) {
    if (!*conditions) {
        Le1Table *all = le1_table_like(table);
        for (unsigned row = 0; row < table->count; row++)
            le1_table_append(all, le1_table_row(table, row));
        return all;
    }
    g_autoptr(sqlite3) db = le1_table_database(table, error);
    if (!db)
        return NULL;
    // Each by itself first, so that a mistake is shown in the user's own words.
    for (const char *const *condition = conditions; *condition; condition++) {
        g_autoptr(sqlite3_stmt) trial =
            le1_sql_prepare_query(db, error, "SELECT 1 FROM totals WHERE %s", *condition);
        if (!trial) {
            g_prefix_error(error, "in the condition \"%s\": ", *condition);
            return NULL;
        }
    }
    g_autofree char *all = join_terms((char **)conditions, g_strv_length((char **)conditions));
    Le1Table *kept = keep(table, db, all, error);
    if (kept && kept->count == 0 && table->count > 0 && why_empty)
        *why_empty = blame(table, db, conditions);
    return kept;
}
