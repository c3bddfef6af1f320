// Writes rows as an aligned table, CSV or JSON. Text stays text in each, spreadsheets included.
#pragma once

#include "dse/cli/options.h"

#include <sqlite3.h>
#include <stdio.h>

typedef enum { LE1_FORMAT_TABLE, LE1_FORMAT_CSV, LE1_FORMAT_JSON, LE1_FORMAT_NAME } Le1Format;

// Reads --format. `name` is a choice only if `allows_name`, and the command then prints it itself.
bool le1_option_format(const Le1Options *options, bool allows_name, Le1Format *format,
                       GError **error);

typedef struct Le1Rows Le1Rows;

// `columns` ends with NULL. Add the cells in reading order, then call le1_rows_end, which frees.
Le1Rows *le1_rows_begin(FILE *out, Le1Format format, const char *const *columns);
void le1_rows_text(Le1Rows *rows, const char *text); // NULL for no value
void le1_rows_integer(Le1Rows *rows, int64_t value);
void le1_rows_real(Le1Rows *rows, double value); // NaN for no value
void le1_rows_value(Le1Rows *rows, sqlite3_value *value);
void le1_rows_end(Le1Rows *rows);

// Ends a table after a blank line and a title. One without rows is left out.
void le1_rows_end_under(Le1Rows *rows, const char *title);

// Writes all the rows of a query.
bool le1_rows_of_statement(FILE *out, Le1Format format, sqlite3_stmt *statement, GError **error);
