// Rows in memory, with named columns: what analysis reads from the store and works on.
#pragma once

#include "dse/store/sql.h"

#include <stdint.h>

typedef struct {
    enum { LE1_CELL_EMPTY, LE1_CELL_INTEGER, LE1_CELL_REAL, LE1_CELL_TEXT } type;
    union {
        int64_t integer;
        double real;
        const char *text; // the table owns it
    };
} Le1Cell;

typedef struct {
    GStrv columns;
    unsigned width, count; // of columns and of rows
    GArray *cells;
    GHashTable *positions;
    GStringChunk *texts;
} Le1Table;

// Every row of a query. It takes the statement, and passes on the failure of a NULL one.
Le1Table *le1_table_read(sqlite3_stmt *statement, GError **error);

// No rows, and the same columns.
Le1Table *le1_table_like(const Le1Table *table);

// The rows at `indexes`, an array of unsigned, in that order.
Le1Table *le1_table_pick(const Le1Table *table, const GArray *indexes);

void le1_table_free(Le1Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Le1Table, le1_table_free)

// Copies `cells`, with their texts, as a new last row. Pointers to earlier rows may go stale.
void le1_table_append(Le1Table *table, const Le1Cell *cells);

Le1Cell *le1_table_row(const Le1Table *table, unsigned row);

// The column must exist.
Le1Cell *le1_table_cell(const Le1Table *table, unsigned row, const char *column);
double le1_table_number(const Le1Table *table, unsigned row, const char *column);
const char *le1_table_text(const Le1Table *table, unsigned row, const char *column);

// The columns that hold no text. The caller frees the array, but not the names.
const char **le1_table_numeric_columns(const Le1Table *table);

// A database in memory that holds the rows as `totals`; a rowid is an index plus one.
sqlite3 *le1_table_database(const Le1Table *table, GError **error);

// NaN unless the cell holds a number.
double le1_cell_number(Le1Cell cell);
bool le1_cell_equal(Le1Cell a, Le1Cell b);

static inline Le1Cell le1_cell_real(double real) {
    return (Le1Cell){LE1_CELL_REAL, .real = real};
}

static inline Le1Cell le1_cell_text(const char *text) {
    return (Le1Cell){LE1_CELL_TEXT, .text = text};
}
