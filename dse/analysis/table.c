#include "dse/analysis/table.h"

#include <math.h>

static Le1Table *table_new(GStrv columns) {
    Le1Table *table = g_new(Le1Table, 1);
    *table = (Le1Table){.columns = columns,
                        .width = g_strv_length(columns),
                        .cells = g_array_new(false, false, sizeof(Le1Cell)),
                        .positions = g_hash_table_new(g_str_hash, g_str_equal),
                        .texts = g_string_chunk_new(4096)};
    for (unsigned i = 0; i < table->width; i++)
        g_hash_table_insert(table->positions, columns[i], GUINT_TO_POINTER(i + 1));
    return table;
}

Le1Table *le1_table_like(const Le1Table *table) {
    return table_new(g_strdupv(table->columns));
}

void le1_table_free(Le1Table *table) {
    if (!table)
        return;
    g_hash_table_unref(table->positions);
    g_strfreev(table->columns);
    g_array_unref(table->cells);
    g_string_chunk_free(table->texts);
    g_free(table);
}

Le1Cell *le1_table_row(const Le1Table *table, unsigned row) {
    g_assert(row < table->count);
    return &g_array_index(table->cells, Le1Cell, (size_t)row * table->width);
}

void le1_table_append(Le1Table *table, const Le1Cell *cells) {
    g_array_append_vals(table->cells, cells, table->width);
    Le1Cell *row = le1_table_row(table, table->count++);
    for (unsigned i = 0; i < table->width; i++)
        if (row[i].type == LE1_CELL_TEXT)
            row[i].text = g_string_chunk_insert_const(table->texts, row[i].text);
}

static Le1Cell cell_of(sqlite3_stmt *statement, int column) {
    switch (sqlite3_column_type(statement, column)) {
    case SQLITE_NULL:
        return (Le1Cell){LE1_CELL_EMPTY};
    case SQLITE_INTEGER:
        return (Le1Cell){LE1_CELL_INTEGER, .integer = sqlite3_column_int64(statement, column)};
    case SQLITE_FLOAT:
        return le1_cell_real(sqlite3_column_double(statement, column));
    default:
        return le1_cell_text((const char *)sqlite3_column_text(statement, column));
    }
}

Le1Table *le1_table_read(sqlite3_stmt *statement, GError **error) {
    g_autoptr(sqlite3_stmt) owned = statement;
    if (!owned)
        return NULL;
    int width = sqlite3_column_count(statement);
    GStrv columns = g_new0(char *, width + 1);
    for (int i = 0; i < width; i++)
        columns[i] = g_strdup(sqlite3_column_name(statement, i));
    g_autoptr(Le1Table) table = table_new(columns);
    g_autofree Le1Cell *cells = g_new(Le1Cell, width);
    g_autoptr(GError) failure = NULL;
    while (le1_sql_next(statement, &failure)) {
        for (int i = 0; i < width; i++)
            cells[i] = cell_of(statement, i);
        le1_table_append(table, cells);
    }
    return le1_sql_finished(&failure, error) ? g_steal_pointer(&table) : NULL;
}

Le1Table *le1_table_pick(const Le1Table *table, const GArray *indexes) {
    Le1Table *picked = le1_table_like(table);
    for (unsigned i = 0; i < indexes->len; i++)
        le1_table_append(picked, le1_table_row(table, g_array_index(indexes, unsigned, i)));
    return picked;
}

Le1Cell *le1_table_cell(const Le1Table *table, unsigned row, const char *column) {
    unsigned position = GPOINTER_TO_UINT(g_hash_table_lookup(table->positions, column));
    g_assert(position > 0);
    return le1_table_row(table, row) + position - 1;
}

double le1_cell_number(Le1Cell cell) {
    return cell.type == LE1_CELL_INTEGER ? (double)cell.integer
           : cell.type == LE1_CELL_REAL  ? cell.real
                                         : NAN;
}

bool le1_cell_equal(Le1Cell a, Le1Cell b) {
    if (a.type != b.type)
        return false;
    if (a.type == LE1_CELL_TEXT)
        return g_str_equal(a.text, b.text);
    return a.type == LE1_CELL_EMPTY || le1_cell_number(a) == le1_cell_number(b);
}

double le1_table_number(const Le1Table *table, unsigned row, const char *column) {
    return le1_cell_number(*le1_table_cell(table, row, column));
}

const char *le1_table_text(const Le1Table *table, unsigned row, const char *column) {
    const Le1Cell *cell = le1_table_cell(table, row, column);
    return cell->type == LE1_CELL_TEXT ? cell->text : "";
}

const char **le1_table_numeric_columns(const Le1Table *table) {
    const char **names = g_new0(const char *, table->width + 1);
    for (unsigned i = 0, count = 0; i < table->width; i++)
        if (table->count == 0 || le1_table_row(table, 0)[i].type != LE1_CELL_TEXT)
            names[count++] = table->columns[i];
    return names;
}

static void bind_cell(sqlite3_stmt *statement, int position, Le1Cell cell) {
    if (cell.type == LE1_CELL_INTEGER)
        sqlite3_bind_int64(statement, position, cell.integer);
    else if (cell.type == LE1_CELL_REAL)
        sqlite3_bind_double(statement, position, cell.real);
    else if (cell.type == LE1_CELL_TEXT)
        sqlite3_bind_text(statement, position, cell.text, -1, SQLITE_STATIC);
    else
        sqlite3_bind_null(statement, position);
}

static bool insert_rows(sqlite3 *db, const Le1Table *table, GError **error) {
    g_autoptr(GString) marks = g_string_new("?");
    for (unsigned i = 1; i < table->width; i++)
        g_string_append(marks, ",?");
    g_autoptr(sqlite3_stmt) insert =
        le1_sql_prepare(db, error, "INSERT INTO totals VALUES (%s)", marks->str);
    for (unsigned row = 0; insert && row < table->count; row++) {
        for (unsigned i = 0; i < table->width; i++)
            bind_cell(insert, (int)i + 1, le1_table_row(table, row)[i]);
        if (!le1_sql_execute(insert, error))
            return false;
    }
    return insert != NULL;
}

sqlite3 *le1_table_database(const Le1Table *table, GError **error) {
    g_autoptr(sqlite3) db = le1_sql_scratch();
    g_autoptr(GString) columns = g_string_new(NULL);
    for (char **column = table->columns; *column; column++) // they compare as in the views
        g_string_append_printf(columns, "%s\"%s\"%s", columns->len ? ", " : "", *column,
                               g_str_equal(*column, "config") ? " COLLATE NOCASE" : "");
    if (!le1_sql_run(db, error, "CREATE TABLE totals (%s)", columns->str) ||
        !LE1_SQL_TRANSACTION(db, insert_rows(db, table, error), error))
        return NULL;
    return g_steal_pointer(&db);
}
