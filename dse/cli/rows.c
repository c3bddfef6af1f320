#include "dse/cli/rows.h"

#include "dse/store/sql.h"

#include <math.h>

typedef struct {
    double value;
    char text[G_ASCII_DTOSTR_BUF_SIZE];
} Real;

// CSV and JSON are written row by row. A table waits for its last row, which may widen a column.
struct Le1Rows {
    FILE *out;
    Le1Format format;
    unsigned column_count, column;
    uint64_t row_count;
    GString *pending; // CSV and JSON: this row. A table: every cell, each ending with a zero
    GStrv keys;       // JSON: each column's `"name": `
    size_t *widths;
    bool *numeric;
    Real *last_reals; // formatting is slow, and a machine's figures repeat down their columns
};

bool le1_option_format(const Le1Options *options, bool allows_name, Le1Format *format,
                       GError **error) {
    const char *choices[] = {"table", "csv", "json", allows_name ? "name" : NULL, NULL};
    unsigned index = LE1_FORMAT_TABLE;
    bool known = le1_option_choice(options, "format", choices, &index, error);
    *format = index;
    return known;
}

static void append_json(GString *out, const char *text) {
    g_string_append_c(out, '"');
    for (const char *c = text; *c; c++) {
        if (*c == '"' || *c == '\\')
            g_string_append_c(out, '\\');
        if ((unsigned char)*c < ' ')
            g_string_append_printf(out, "\\u%04x", *c);
        else
            g_string_append_c(out, *c);
    }
    g_string_append_c(out, '"');
}

// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
static void append_csv(GString *out, const char *text) {
    const char *first = text + strspn(text, " \t\r\n");
    bool formula = *first && strchr("=+-@", *first);
    bool quoted = strpbrk(text, "\",;\t\r\n");
    g_string_append(out, quoted ? "\"" : "");
    g_string_append(out, formula ? "'" : "");
    for (const char *c = text; *c; c++) {
        if (*c == '"')
            g_string_append_c(out, '"');
        g_string_append_c(out, *c);
    }
    g_string_append(out, quoted ? "\"" : "");
}

// A control character would break the table, or drive the terminal.
static void append_printable(GString *out, const char *text) {
    for (const char *c = text; *c; c++)
        g_string_append_c(out, g_ascii_iscntrl(*c) ? ' ' : *c);
}

static size_t screen_width(const char *text) {
    size_t width = 0;
    for (const char *c = text; *c; c = g_utf8_next_char(c)) {
        gunichar letter = g_utf8_get_char(c);
        width += letter < 128 ? 1 : g_unichar_iswide(letter) + !g_unichar_iszerowidth(letter);
    }
    return width;
}

static void end_row(Le1Rows *rows) {
    rows->column = 0;
    rows->row_count++;
    if (rows->format == LE1_FORMAT_TABLE)
        return;
    g_string_append_c(rows->pending, rows->format == LE1_FORMAT_JSON ? '}' : '\n');
    fwrite(rows->pending->str, 1, rows->pending->len, rows->out);
    g_string_truncate(rows->pending, 0);
}

static void add_cell(Le1Rows *rows, const char *text, bool number) {
    GString *out = rows->pending;
    if (rows->format == LE1_FORMAT_JSON) {
        g_string_append(out, rows->column ? ", " : rows->row_count ? ",\n {" : "{");
        g_string_append(out, rows->keys[rows->column]);
        if (number || !text)
            g_string_append(out, text ? text : "null");
        else
            append_json(out, text);
    } else if (rows->format == LE1_FORMAT_CSV) {
        if (rows->column)
            g_string_append_c(out, ',');
        if (number)
            g_string_append(out, text);
        else if (text)
            append_csv(out, text);
    } else {
        size_t start = out->len;
        append_printable(out, text ? text : "");
        size_t width = screen_width(out->str + start);
        rows->widths[rows->column] = MAX(rows->widths[rows->column], width);
        rows->numeric[rows->column] |= number;
        g_string_append_c(out, '\0');
    }
    if (++rows->column == rows->column_count)
        end_row(rows);
}

Le1Rows *le1_rows_begin(FILE *out, Le1Format format, const char *const *columns) {
    g_assert(format != LE1_FORMAT_NAME);
    unsigned count = g_strv_length((GStrv)columns);
    Le1Rows *rows = g_new(Le1Rows, 1);
    *rows = (Le1Rows){.out = out,
                      .format = format,
                      .column_count = count,
                      .pending = g_string_new(NULL),
                      .keys = g_new0(char *, count + 1),
                      .widths = g_new0(size_t, count),
                      .numeric = g_new0(bool, count),
                      .last_reals = g_new0(Real, count)};
    for (unsigned i = 0; i < count; i++) {
        if (format == LE1_FORMAT_JSON) {
            g_autofree char *name = g_utf8_make_valid(columns[i], -1);
            GString *key = g_string_new(NULL);
            append_json(key, name);
            rows->keys[i] = g_string_free(g_string_append(key, ": "), false);
        } else {
            le1_rows_text(rows, columns[i]);
        }
    }
    if (format == LE1_FORMAT_JSON)
        fputc('[', out);
    return rows;
}

void le1_rows_text(Le1Rows *rows, const char *text) {
    g_autofree char *mended = NULL;
    if (text && !g_utf8_validate(text, -1, NULL))
        text = mended = g_utf8_make_valid(text, -1);
    add_cell(rows, text, false);
}

void le1_rows_integer(Le1Rows *rows, int64_t value) {
    char text[24];
    add_cell(rows, sqlite3_snprintf(sizeof text, text, "%lld", (long long)value), true);
}

void le1_rows_real(Le1Rows *rows, double value) {
    // People get six digits, but all those before the point. Programs get them all.
    const char *format = rows->format != LE1_FORMAT_TABLE           ? "%.15g"
                         : fabs(value) >= 1e5 && fabs(value) < 1e18 ? "%.0f"
                                                                    : "%.6g";
    Real *last = &rows->last_reals[rows->column];
    if (!last->text[0] || last->value != value)
        g_ascii_formatd(last->text, sizeof last->text, format, value);
    last->value = value;
    add_cell(rows, isfinite(value) ? last->text : NULL, isfinite(value));
}

void le1_rows_value(Le1Rows *rows, sqlite3_value *value) {
    int type = sqlite3_value_type(value);
    if (type == SQLITE_INTEGER)
        le1_rows_integer(rows, sqlite3_value_int64(value));
    else if (type == SQLITE_FLOAT)
        le1_rows_real(rows, sqlite3_value_double(value));
    else
        le1_rows_text(rows, (const char *)sqlite3_value_text(value));
}

static void print_table(const Le1Rows *rows) {
    g_autoptr(GString) line = g_string_new(NULL);
    const char *cell = rows->pending->str;
    for (uint64_t row = 0; row < rows->row_count; row++) {
        g_string_truncate(line, 0);
        for (unsigned i = 0; i < rows->column_count; i++, cell += strlen(cell) + 1) {
            size_t start = line->len, padding = rows->widths[i] - screen_width(cell);
            g_string_set_size(line, start + padding + 2);
            memset(line->str + start, ' ', padding + 2);
            g_string_insert(line, start + (rows->numeric[i] ? padding : 0), cell);
        }
        fprintf(rows->out, "%s\n", g_strchomp(line->str));
    }
}

void le1_rows_end(Le1Rows *rows) {
    g_assert(rows->column == 0);
    if (rows->format == LE1_FORMAT_JSON)
        fputs("]\n", rows->out);
    else if (rows->format == LE1_FORMAT_TABLE)
        print_table(rows);
    g_string_free(rows->pending, true);
    g_strfreev(rows->keys);
    g_free(rows->widths);
    g_free(rows->numeric);
    g_free(rows->last_reals);
    g_free(rows);
}

void le1_rows_end_under(Le1Rows *rows, const char *title) {
    g_assert(rows->format == LE1_FORMAT_TABLE);
    if (rows->row_count > 1) // the headings count as one
        fprintf(rows->out, "\n%s\n", title);
    else
        rows->row_count = 0;
    le1_rows_end(rows);
}

bool le1_rows_of_statement(FILE *out, Le1Format format, sqlite3_stmt *statement, GError **error) {
    g_autoptr(GError) failure = NULL;
    bool has_row = le1_sql_next(statement, &failure);
    if (!failure) {
        int count = sqlite3_column_count(statement);
        g_autofree const char **columns = g_new0(const char *, count + 1);
        for (int i = 0; i < count; i++)
            columns[i] = sqlite3_column_name(statement, i);
        Le1Rows *rows = le1_rows_begin(out, format, columns);
        for (; has_row; has_row = le1_sql_next(statement, &failure))
            for (int i = 0; i < count; i++)
                le1_rows_value(rows, sqlite3_column_value(statement, i));
        le1_rows_end(rows);
    }
    return le1_sql_finished(&failure, error);
}
