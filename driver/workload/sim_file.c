// Words are parted by any white space, and "#" starts a comment. An argument is a header on one
// line, "<size=16 float fill=0>", and then its values, unless the header gives them.
#include "driver/workload/sim_file.h"

#include "machine/launch.h"
#include "machine/text.h"

#include <errno.h>
#include <math.h>

typedef struct {
    const char *name;
    uint32_t bytes;
    enum { SIGNED, UNSIGNED, REAL } kind;
} Type;

static const Type types[] = {
    {"char", 1, SIGNED}, {"uchar", 1, UNSIGNED}, {"short", 2, SIGNED}, {"ushort", 2, UNSIGNED},
    {"int", 4, SIGNED},  {"uint", 4, UNSIGNED},  {"long", 8, SIGNED},  {"ulong", 8, UNSIGNED},
    {"float", 4, REAL},  {"double", 8, REAL},
};

// Those that take a value come first.
enum { SIZE, FILL, RANGE, DUMP, HEX, NOINIT, IS_NULL, READ_ONLY, WRITE_ONLY, KEY_COUNT };
static const char *const keys[] = {"size",   "fill", "range", "dump", "hex",
                                   "noinit", "null", "ro",    "wo",   NULL};

typedef struct {
    const char *given[KEY_COUNT]; // its value, "" if it takes none, or NULL
    const Type *type;
} Header;

typedef union {
    uint64_t integer;
    double real;
} Number;

#define refuse(...) le1_fail(error, LE1_ERROR_INPUT, __VA_ARGS__)

// Moves to the next word, and says whether there is one.
static bool skip_space(Le1SimFile *file) {
    unsigned line = file->line;
    for (; g_ascii_isspace(*file->at) || *file->at == '#';) {
        line += *file->at == '\n';
        file->at += *file->at == '#' ? strcspn(file->at, "\n") : 1;
    }
    if (*file->at)
        file->line = line;
    return *file->at != '\0';
}

static char *take_until(Le1SimFile *file, const char *ends) {
    size_t length = strcspn(file->at, ends);
    file->at += length;
    return g_strndup(file->at - length, length);
}

static char *take_word(Le1SimFile *file, const char *what, GError **error) {
    if (skip_space(file) && *file->at != '<')
        return take_until(file, " \t\n\v\f#<");
    refuse("expected %s, but %s", what, *file->at ? "an argument starts" : "the file ends");
    return NULL;
}

static bool parse_count(const char *word, const char *what, uint32_t most, uint32_t *count,
                        GError **error) {
    guint64 value;
    if (!g_ascii_string_to_unsigned(word, 10, 1, most, &value, NULL))
        return refuse("%s must be a number from 1 to %u, not \"%s\"", what, most, word);
    *count = value;
    return true;
}

static bool take_sizes(Le1SimFile *file, const char *what, uint32_t sizes[3], GError **error) {
    for (int i = 0; i < 3; i++) {
        g_autofree char *word = take_word(file, what, error);
        if (!word || !parse_count(word, what, UINT32_MAX, &sizes[i], error))
            return false;
    }
    return true;
}

// Oclgrind takes one word. A name with spaces is taken too, if it ends in ".cl" or is in quotes.
static char *take_program(Le1SimFile *file, GError **error) {
    if (!skip_space(file))
        return take_word(file, "the kernel's file", error);
    if (*file->at == '"') {
        file->at++;
        char *name = take_until(file, "\"\n");
        file->at += *file->at == '"';
        return name;
    }
    const char *start = file->at;
    g_autofree char *line = g_strchomp(take_until(file, "#\n"));
    g_autofree char *lower = g_ascii_strdown(line, -1);
    if (g_str_has_suffix(lower, ".cl"))
        return g_steal_pointer(&line);
    file->at = start;
    return take_word(file, "the kernel's file", error);
}

static bool blame_line(const Le1SimFile *file, GError **error) {
    g_prefix_error(error, "%s:%u: ", file->name, file->line);
    return false;
}

bool le1_sim_file_start(Le1SimFile *file, const char *name, const char *text, GError **error) {
    *file = (Le1SimFile){.range.dimensions = 3, .name = name, .at = text, .line = 1};
    return ((file->program = take_program(file, error)) &&
            (file->kernel = take_word(file, "the kernel's name", error)) &&
            take_sizes(file, "a global size (of three)", file->range.global, error) &&
            take_sizes(file, "a local size (of three)", file->range.local, error)) ||
           blame_line(file, error);
}

// An integer may be written with either sign, as long as it fits the type's bits one way or other;
// a decimal one must keep to the range of a signed type.
static bool parse_number(const char *word, const Header *header, Number *number, GError **error) {
    const Type *type = header->type;
    char *end;
    bool fits;
    errno = 0;
    if (type->kind == REAL) {
        number->real = g_ascii_strtod(word, &end);
        bool overflows = errno == ERANGE && isinf(number->real);
        fits =
            !overflows && (type->bytes == 8 || isinf((float)number->real) == isinf(number->real));
    } else {
        bool negative = *word == '-', hex = header->given[HEX];
        const char *digits = word + (negative || *word == '+');
        uint64_t size = g_ascii_strtoull(digits, &end, hex ? 16 : 10);
        uint64_t half = UINT64_C(1) << (8 * type->bytes - 1);
        uint64_t most = negative ? half : half - 1 + (type->kind == UNSIGNED || hex ? half : 0);
        fits = errno == 0 && g_ascii_isxdigit(*digits) && size <= most;
        number->integer = negative ? -size : size;
    }
    return (fits && end != word && *end == '\0') ||
           refuse("\"%s\" is not a value of type %s", word, type->name);
}

static void put(uint8_t *place, const Type *type, Number number) {
    if (type->kind == REAL && type->bytes == sizeof(float))
        memcpy(place, &(float){number.real}, sizeof(float));
    else
        memcpy(place, &number, type->bytes);
}

static Number rounded(const Type *type, Number number) {
    if (type->kind == REAL && type->bytes == sizeof(float))
        number.real = (float)number.real;
    return number;
}

// Reals add up step by step in their own precision, as in Oclgrind, to give the same bytes.
static bool fill_range(Le1SimArgument *argument, const Header *header, GError **error) {
    const Type *type = header->type;
    g_auto(GStrv) words = g_strsplit(header->given[RANGE], ":", 0);
    if (g_strv_length(words) != 3)
        return refuse("expected range=START:STEP:END");
    Number numbers[3];
    for (int i = 0; i < 3; i++)
        if (!parse_number(words[i], header, &numbers[i], error))
            return false;
    Number value = rounded(type, numbers[0]), step = rounded(type, numbers[1]);
    double count = 1 + (type->kind == REAL ? (numbers[2].real - numbers[0].real) / numbers[1].real
                                           : (double)(int64_t)(numbers[2].integer - value.integer) /
                                                 (double)(int64_t)step.integer);
    uint32_t wanted = argument->bytes / type->bytes;
    if (!(fabs(count - wanted) <= (type->kind == REAL ? MIN(1e-6 * wanted, 0.25) : 0)))
        return refuse("the range does not have the %u values that the size needs", wanted);
    for (uint32_t at = 0; at < argument->bytes; at += type->bytes) {
        put(argument->data + at, type, value);
        if (type->kind == REAL)
            value = rounded(type, (Number){.real = value.real + step.real});
        else
            value.integer += step.integer;
    }
    return true;
}

static bool fill_data(Le1SimFile *file, Le1SimArgument *argument, const Header *header,
                      GError **error) {
    const char *fill = header->given[FILL];
    Number number;
    if (header->given[NOINIT])
        return true;
    if (header->given[RANGE])
        return fill_range(argument, header, error);
    if (fill && !parse_number(fill, header, &number, error))
        return false;
    for (uint32_t at = 0; at < argument->bytes; at += header->type->bytes) {
        g_autofree char *word = fill ? NULL : take_word(file, "another value", error);
        if (!fill && (!word || !parse_number(word, header, &number, error)))
            return false;
        put(argument->data + at, header->type, number);
    }
    return true;
}

static bool add_to_header(Header *header, char *word, GError **error) {
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        if (!g_str_equal(word, types[i].name))
            continue;
        if (header->type)
            return refuse("there are two types");
        header->type = &types[i];
        return true;
    }
    char *value = strchr(word, '=');
    if (value)
        *value++ = '\0';
    for (int key = 0; key < KEY_COUNT; key++) {
        if (!g_str_equal(word, keys[key]))
            continue;
        if ((key <= RANGE) != (value && *value))
            return refuse(key <= RANGE ? "expected %s=VALUE" : "%s takes no value", word);
        if (header->given[key] && value)
            return refuse("%s is given twice", word);
        header->given[key] = value ? value : "";
        return true;
    }
    const char *names[KEY_COUNT + G_N_ELEMENTS(types) + 1] = {0};
    memcpy(names, keys, KEY_COUNT * sizeof *keys);
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        names[KEY_COUNT + i] = types[i].name;
    return le1_fail_unknown(error, "word", word, names);
}

// The header's words in lower case, without the spaces around "=" and ":".
static GStrv take_header(Le1SimFile *file, GError **error) {
    if (!skip_space(file) || *file->at != '<') {
        refuse("expected a header such as <size=4>, but %s",
               *file->at ? "found a value; has the argument before too many?" : "the file ends");
        return NULL;
    }
    file->at++;
    g_autofree char *text = take_until(file, ">#\n");
    if (*file->at != '>') {
        refuse("the header has no \">\"");
        return NULL;
    }
    file->at++;
    g_autoptr(GString) tight = g_string_new(NULL);
    bool gap = false;
    for (const char *c = text; *c; c++) {
        bool space = g_ascii_isspace(*c);
        if (!space && gap && tight->len && !strchr("=:", *c) &&
            !strchr("=:", tight->str[tight->len - 1]))
            g_string_append_c(tight, ' ');
        if (!space)
            g_string_append_c(tight, g_ascii_tolower(*c));
        gap = space;
    }
    return g_strsplit(tight->str, " ", 0);
}

// A vector or pointer has the type of its elements.
static const Type *default_type(const Le1Parameter *parameter) {
    const char *name = g_str_has_prefix(parameter->type, "void") ? "uchar" : parameter->type;
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        size_t length = strlen(types[i].name);
        if (strncmp(name, types[i].name, length) == 0 &&
            name[length + strspn(name + length, "0123456789* ")] == '\0')
            return &types[i];
    }
    return NULL;
}

static bool check_header(const Header *header, const Le1Parameter *parameter, GError **error) {
    const char *const *given = header->given;
    bool global = parameter->kind == LE1_PARAMETER_GLOBAL;
    for (int key = DUMP; key < KEY_COUNT; key++) {
        bool allowed = key == HEX || global ||
                       (parameter->kind == LE1_PARAMETER_CONSTANT && key != WRITE_ONLY);
        if (given[key] && !allowed)
            return refuse("%s is only for a global buffer", keys[key]);
    }
    if (given[READ_ONLY] && given[WRITE_ONLY])
        return refuse("ro and wo exclude each other");
    if (!!given[FILL] + !!given[RANGE] + !!given[NOINIT] > 1)
        return refuse("fill, range and noinit exclude each other");
    if (given[IS_NULL] &&
        (given[SIZE] || given[FILL] || given[RANGE] || given[NOINIT] || given[DUMP]))
        return refuse("a null pointer has no size or contents");
    return given[IS_NULL] || given[SIZE] || refuse("the header needs size=BYTES");
}

static bool read_argument(Le1SimFile *file, const Le1Parameter *parameter, Le1SimArgument *argument,
                          uint64_t *total, GError **error) {
    g_auto(GStrv) words = take_header(file, error);
    Header header = {0};
    for (char **word = words; word && *word; word++)
        if (!add_to_header(&header, *word, error))
            return false;
    if (!words || !check_header(&header, parameter, error))
        return false;
    if (header.given[IS_NULL])
        return true;
    if (!parse_count(header.given[SIZE], "the size", LE1_MAX_DATA_BYTES, &argument->bytes, error))
        return false;
    if (parameter->kind == LE1_PARAMETER_LOCAL)
        return true;
    if (parameter->kind == LE1_PARAMETER_VALUE && argument->bytes != parameter->bytes)
        return refuse("its type, %s, has size=%u", parameter->type, parameter->bytes);
    if (!header.type)
        header.type = default_type(parameter);
    if (!header.type)
        return refuse("its type is %s, so the header must name one for the values, such as int",
                      parameter->type);
    if (argument->bytes % header.type->bytes != 0)
        return refuse("the size is no multiple of that of %s", header.type->name);
    *total += argument->bytes;
    argument->data = *total <= LE1_MAX_DATA_BYTES ? g_try_malloc0(argument->bytes) : NULL;
    if (!argument->data)
        return le1_fail(error, LE1_ERROR_LIMIT, "the buffers exceed the memory, or %u MiB together",
                        LE1_MAX_DATA_BYTES >> 20);
    argument->dump = header.given[DUMP];
    argument->read_only = header.given[READ_ONLY];
    return fill_data(file, argument, &header, error);
}

bool le1_sim_file_read_arguments(Le1SimFile *file, const Le1KernelInfo *kernel, GError **error) {
    file->arguments = g_new0(Le1SimArgument, kernel->parameter_count);
    file->argument_count = kernel->parameter_count;
    uint64_t total = 0;
    for (uint32_t i = 0; i < kernel->parameter_count; i++) {
        if (!read_argument(file, &kernel->parameters[i], &file->arguments[i], &total, error)) {
            g_prefix_error(error, "argument '%s': ", kernel->parameters[i].name);
            return blame_line(file, error);
        }
    }
    if (!skip_space(file))
        return true;
    refuse("there is more than the %u arguments of kernel %s need", kernel->parameter_count,
           kernel->name);
    return blame_line(file, error);
}

void le1_sim_file_clear(Le1SimFile *file) {
    for (uint32_t i = 0; i < file->argument_count; i++)
        g_free(file->arguments[i].data);
    g_free(file->arguments);
    g_free(file->program);
    g_free(file->kernel);
}
