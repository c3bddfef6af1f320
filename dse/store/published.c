#include "dse/store/published.h"

#include "dse/store/internal.h"
#include "machine/text.h"

#include <csv.h>
#include <math.h>

enum { MAX_FILE_BYTES = 256 << 20, MAX_TITLE_LINES = 50 };

// The axes come first, in their own order.
typedef enum {
    KERNEL = LE1_AXIS_COUNT,
    COMPILER,
    CONFIG,
    CYCLES,
    FETCH_STALLS,
    NOPS,
    BANK_CONFLICTS,
    FIELD_COUNT
} Field;

// Headings in lower case, with nothing but their letters. An axis also goes by its own name.
static const struct {
    const char *heading;
    int field;
} headings[] = {
    {"issuewidth", LE1_AXIS_WIDTH},
    {"kernel", KERNEL},
    {"compiler", COMPILER},
    {"config", CONFIG},
    {"cycles", CYCLES},
    {"fetchstalls", FETCH_STALLS},
    {"ifstalls", FETCH_STALLS},
    {"decodestalls", FETCH_STALLS},
    {"nops", NOPS},
    {"bankconflicts", BANK_CONFLICTS},
    {"memoryops", BANK_CONFLICTS},
};

typedef struct {
    Le1PublishedSet *set;
    const char *path;
    char delimiter;
    GPtrArray *cells;         // of the row being read
    int columns[FIELD_COUNT]; // -1 if the file has none
    unsigned width;           // of the header; 0 until it is found
    unsigned row_count;
    GError *failure;
} Reader;

Le1PublishedSet *le1_published_new(void) {
    Le1PublishedSet *set = g_new0(Le1PublishedSet, 1);
    set->rows = g_array_new(false, false, sizeof(Le1Published));
    set->places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    set->strings = g_string_chunk_new(4096);
    return set;
}

void le1_published_free(Le1PublishedSet *set) {
    g_array_unref(set->rows);
    g_hash_table_unref(set->places);
    g_string_chunk_free(set->strings);
    g_free(set);
}

static int field_of(const char *cell) {
    g_autoptr(GString) letters = g_string_new(NULL);
    for (const char *c = cell; *c; c++)
        if (g_ascii_isalnum(*c))
            g_string_append_c(letters, g_ascii_tolower(*c));
    for (Le1Axis axis = 0; axis < LE1_AXIS_COUNT; axis++)
        if (g_str_equal(letters->str, le1_axes[axis].name))
            return axis;
    for (size_t i = 0; i < G_N_ELEMENTS(headings); i++)
        if (g_str_equal(letters->str, headings[i].heading))
            return headings[i].field;
    return -1;
}

// Rows before the header are titles.
static bool read_header(Reader *reader, GError **error) {
    const char *repeated = NULL;
    memset(reader->columns, -1, sizeof reader->columns);
    for (unsigned i = 0; i < reader->cells->len; i++) {
        int field = field_of(reader->cells->pdata[i]);
        if (field >= 0 && reader->columns[field] >= 0)
            repeated = reader->cells->pdata[i];
        if (field >= 0)
            reader->columns[field] = i;
    }
    const int *columns = reader->columns;
    if (columns[CYCLES] < 0 || (columns[CONFIG] < 0 && columns[LE1_AXIS_CONTEXTS] < 0))
        return true;
    reader->width = reader->cells->len;
    for (Le1Axis axis = 0; columns[CONFIG] < 0 && axis <= LE1_AXIS_BANKS; axis++)
        if (columns[axis] < 0)
            return le1_fail(error, LE1_ERROR_INPUT, "no column has the %s", le1_axes[axis].name);
    return !repeated || le1_fail(error, LE1_ERROR_INPUT, "two columns mean \"%s\"", repeated);
}

static const char *cell_of(const Reader *reader, int field) {
    int column = reader->columns[field];
    return column >= 0 && (unsigned)column < reader->cells->len ? reader->cells->pdata[column] : "";
}

// A spreadsheet's 3.33E+09 has lost digits, but its 1.41969E+05 has not.
static bool is_whole_in_exponent_form(const char *cell) {
    if (!g_regex_match_simple("^\\d(\\.\\d+)?E\\+?\\d{1,2}$", cell, G_REGEX_CASELESS, 0))
        return false;
    size_t mantissa = strcspn(cell, "Ee"), decimals = mantissa > 1 ? mantissa - 2 : 0;
    return decimals >= g_ascii_strtoull(cell + mantissa + 1, NULL, 10);
}

// Spreadsheets group digits, and mark fractions with a point or a comma. One such mark before
// exactly three digits is clear only where commas part the cells, so that points mark fractions.
static bool read_number(const Reader *reader, int field, double *value, GError **error) {
    const char *cell = cell_of(reader, field);
    *value = NAN;
    if (!*cell && field != CYCLES)
        return true;
    bool plain_already = !cell[strspn(cell, G_CSET_DIGITS)] || is_whole_in_exponent_form(cell);
    const char *grouping = "";
    if (!plain_already) {
        if (reader->delimiter != ',' &&
            g_regex_match_simple("^[1-9]\\d{0,2}[.,]\\d{3}$", cell, 0, 0))
            return le1_fail(error, LE1_ERROR_INPUT,
                            "\"%s\" may be thousands or a fraction; save it without separators",
                            cell);
        if (g_regex_match_simple("^\\d{1,3}(,\\d{3})+(\\.\\d+)?$", cell, 0, 0))
            grouping = ",";
        else if (g_regex_match_simple("^\\d{1,3}(\\.\\d{3})+(\\.\\d{3}|,\\d+)$", cell, 0, 0))
            grouping = ".";
        else if (!g_regex_match_simple("^\\+?\\d+([ '’]\\d{3})*([.,]\\d+)?$", cell, 0, 0))
            return le1_fail(error, LE1_ERROR_INPUT, "\"%.80s\" is not a count in plain digits",
                            cell);
    }
    g_autoptr(GString) plain = g_string_new(NULL);
    for (const char *c = cell; *c; c++)
        if (g_ascii_isdigit(*c) || (strchr(".,", *c) && *c != *grouping))
            g_string_append_c(plain, *c == ',' ? '.' : *c);
    *value = g_ascii_strtod(plain_already ? cell : plain->str, NULL);
    return (isfinite(*value) && (field != CYCLES || *value > 0)) ||
           le1_fail(error, LE1_ERROR_INPUT, "\"%.80s\" is not a possible count of cycles", cell);
}

static bool read_machine(const Reader *reader, Le1Machine *machine, GError **error) {
    if (reader->columns[CONFIG] >= 0)
        return le1_machine_parse(cell_of(reader, CONFIG), machine, error);
    *machine = le1_machine_scalar();
    for (Le1Axis axis = 0; axis < LE1_AXIS_COUNT; axis++) {
        const char *text = cell_of(reader, axis);
        char whole[G_ASCII_DTOSTR_BUF_SIZE];
        double number; // such as 4.0
        if (*text && read_number(reader, axis, &number, NULL))
            text = g_ascii_dtostr(whole, sizeof whole, number);
        if (reader->columns[axis] >= 0 && !le1_axis_parse(machine, axis, text, error))
            return false;
    }
    return le1_machine_check(machine, error);
}

// The kernel or the compiler, from its column or else from the file's name.
static bool read_name(const Reader *reader, Field field, const char **name, GError **error) {
    const char *text = cell_of(reader, field), *what = field == KERNEL ? "kernel" : "compiler";
    g_autofree char *base = g_path_get_basename(reader->path);
    if (reader->columns[field] < 0) {
        char *underscore = strchr(base, '_'), *suffix = strrchr(base, '.');
        if (!underscore)
            return le1_fail(error, LE1_ERROR_INPUT,
                            "no column has the %s, so the file's name must be KERNEL_COMPILER.csv",
                            what);
        if (suffix && suffix > underscore)
            *suffix = '\0';
        *underscore = '\0';
        text = field == KERNEL ? base : underscore + 1;
    }
    *name = g_string_chunk_insert_const(reader->set->strings, text);
    return *text || le1_fail(error, LE1_ERROR_INPUT, "the %s is missing", what);
}

static void keep_fastest(Le1PublishedSet *set, const Le1Published *row) {
    g_autofree char *kernel = g_ascii_strdown(row->kernel, -1);
    char *key = g_strjoin("\n", kernel, row->compiler, row->config, NULL);
    unsigned place = GPOINTER_TO_UINT(g_hash_table_lookup(set->places, key)); // from 1
    if (place == 0) {
        g_array_append_vals(set->rows, row, 1);
        g_hash_table_insert(set->places, key, GUINT_TO_POINTER(set->rows->len));
        return;
    }
    g_free(key);
    set->repeats++;
    Le1Published *kept = &g_array_index(set->rows, Le1Published, place - 1);
    if (row->cycles < kept->cycles)
        *kept = *row;
}

static bool read_row(Reader *reader, GError **error) {
    unsigned used = reader->cells->len;
    while (used > 0 && !*(char *)reader->cells->pdata[used - 1])
        used--;
    if (used == 0 || field_of(cell_of(reader, CYCLES)) == CYCLES) // blank, or the header again
        return true;
    if (used > reader->width)
        return le1_fail(error, LE1_ERROR_INPUT, "the row has %u cells, but the header has %u", used,
                        reader->width);
    Le1Published row;
    Le1Machine machine;
    if (!read_name(reader, KERNEL, &row.kernel, error) ||
        !read_name(reader, COMPILER, &row.compiler, error) ||
        !read_machine(reader, &machine, error) ||
        !read_number(reader, CYCLES, &row.cycles, error) ||
        !read_number(reader, FETCH_STALLS, &row.fetch_stalls, error) ||
        !read_number(reader, NOPS, &row.nops, error) ||
        !read_number(reader, BANK_CONFLICTS, &row.bank_conflicts, error))
        return false;
    g_autofree char *config = le1_machine_name(&machine);
    row.config = g_string_chunk_insert_const(reader->set->strings, config);
    keep_fastest(reader->set, &row);
    reader->row_count++;
    return true;
}

// Normalising turns a spreadsheet's no-break spaces into plain ones.
static void end_cell(void *text, size_t length, void *data) {
    g_autofree char *valid = g_utf8_make_valid(length ? text : "", length);
    g_ptr_array_add(((Reader *)data)->cells,
                    g_strstrip(g_utf8_normalize(valid, -1, G_NORMALIZE_NFKC)));
}

static void end_row(int terminator, void *data) {
    (void)terminator;
    Reader *reader = data;
    if (!reader->failure)
        (reader->width ? read_row : read_header)(reader, &reader->failure);
    g_ptr_array_set_size(reader->cells, 0);
}

// Feeds the parser a line at a time, so that a failure has its line's number.
static void read_rows(Reader *reader, const char *text) {
    struct csv_parser parser;
    csv_init(&parser, 0);
    csv_set_delim(&parser, reader->delimiter);
    unsigned line = 0;
    while (*text && !reader->failure && (reader->width || line < MAX_TITLE_LINES)) {
        size_t length = strcspn(text, "\n");
        length += text[length] == '\n';
        csv_parse(&parser, text, length, end_cell, end_row, reader);
        text += length;
        line++;
    }
    csv_fini(&parser, end_cell, end_row, reader);
    csv_free(&parser);
    g_prefix_error(&reader->failure, "%s:%u: ", reader->path, line);
}

bool le1_published_read(Le1PublishedSet *set, const char *path, GError **error) {
    g_autofree char *text = le1_read_text(path, MAX_FILE_BYTES, error);
    if (!text)
        return false;
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    // The delimiter is the one with which a header can be found.
    for (const char *delimiter = ",;\t|"; *delimiter; delimiter++) {
        Reader reader = {set, path, *delimiter, cells};
        read_rows(&reader, text);
        if (reader.width)
            return le1_sql_finished(&reader.failure, error) &&
                   (reader.row_count || le1_fail(error, LE1_ERROR_INPUT, "%s has no rows", path));
    }
    return le1_fail(error, LE1_ERROR_INPUT,
                    "%s has no header with the columns cycles and config, or cycles and the axes",
                    path);
}

static bool add_published(sqlite3 *db, const Le1Published *rows, size_t count, GError **error) {
    g_autoptr(sqlite3_stmt) insert =
        le1_sql_prepare(db, error, "REPLACE INTO published_rows VALUES(?, ?, ?, ?, ?, ?, ?)");
    bool added = insert;
    for (const Le1Published *row = rows; added && row < rows + count; row++) {
        sqlite3_bind_text(insert, 1, row->kernel, -1, SQLITE_STATIC);
        sqlite3_bind_text(insert, 2, row->compiler, -1, SQLITE_STATIC);
        sqlite3_bind_text(insert, 3, row->config, -1, SQLITE_STATIC);
        sqlite3_bind_double(insert, 4, row->cycles); // SQLite stores NaN as NULL
        sqlite3_bind_double(insert, 5, row->fetch_stalls);
        sqlite3_bind_double(insert, 6, row->nops);
        sqlite3_bind_double(insert, 7, row->bank_conflicts);
        added = le1_sql_execute(insert, error);
    }
    return added;
}

bool le1_store_add_published(Le1Store *store, const Le1Published *rows, size_t count,
                             GError **error) {
    return STORE_WRITE(store, add_published(store->db, rows, count, error), error);
}
