#include "compiler/printf.h"

#include "compiler/runtime/printf_record.h"
#include "machine/abi.h"

#include <locale.h>
#include <string.h>

// Bounds what one conversion can make the host allocate.
enum { LONGEST_FIELD = 4096, MOST_LANES = 16 };

typedef struct {
    const uint8_t *next, *end;
} Bytes;

// What follows a percent sign.
typedef struct {
    char flags[8];
    int width, precision; // a precision of -1 is none
    uint32_t lanes;       // 0 without a vector specifier
    uint32_t lane_bytes;  // 0 without a length modifier
    char conversion;
} Specifier;

static uint64_t little_endian(const uint8_t *bytes, uint32_t count) {
    uint64_t value = 0;
    memcpy(&value, bytes, count);
    return GUINT64_FROM_LE(value);
}

static uint32_t word_at(const uint8_t *words, uint32_t index) {
    return little_endian(words + 4 * index, 4);
}

const char *le1_constant_string(const Le1Image *image, uint32_t address) {
    gsize size = 0;
    const char *data = image->constants ? g_bytes_get_data(image->constants, &size) : NULL;
    uint32_t offset = address - LE1_CONSTANTS_ADDRESS;
    return offset < size && memchr(data + offset, 0, size - offset) ? data + offset : NULL;
}

static int read_number(const char **text) {
    int number = 0;
    for (; g_ascii_isdigit(**text); ++*text)
        number = MIN(10 * number + (**text - '0'), LONGEST_FIELD);
    return number;
}

static bool skip(const char **text, const char *prefix) {
    bool matches = g_str_has_prefix(*text, prefix);
    *text += matches ? strlen(prefix) : 0;
    return matches;
}

static Specifier read_specifier(const char **text) {
    Specifier specifier = {0};
    for (; **text && strchr("-+ #0", **text); ++*text)
        if (!strchr(specifier.flags, **text))
            specifier.flags[strlen(specifier.flags)] = **text;
    specifier.width = read_number(text);
    specifier.precision = skip(text, ".") ? read_number(text) : -1;
    specifier.lanes = skip(text, "v") ? read_number(text) : 0;
    // C's `ll` and `z` are not OpenCL's, but programs use them.
    specifier.lane_bytes = skip(text, "hh")                      ? 1
                           : skip(text, "hl") || skip(text, "z") ? 4
                           : skip(text, "h")                     ? 2
                           : skip(text, "ll") || skip(text, "l") ? 8
                                                                 : 0;
    specifier.conversion = **text;
    *text += **text != 0;
    return specifier;
}

static bool take_argument(Bytes *arguments, Bytes *argument) {
    if (arguments->next == arguments->end)
        return false;
    size_t bytes = word_at(arguments->next, 0);
    const uint8_t *start = arguments->next + 4;
    if (bytes > (size_t)(arguments->end - start))
        return false;
    *argument = (Bytes){start, start + bytes};
    arguments->next = start + (bytes + 3) / 4 * 4;
    return true;
}

static double float_value(uint64_t bits, uint32_t bytes) {
    union {
        uint32_t bits;
        float value;
    } single = {bits};
    union {
        uint64_t bits;
        double value;
    } wide = {bits};
    return bytes == 4 ? single.value : wide.value;
}

// Appends one scalar of `bytes` bytes, unless the conversion cannot take it.
static bool append_lane(GString *text, const Le1Image *image, const Specifier *specifier,
                        uint64_t bits, uint32_t bytes) {
    char conversion = specifier->conversion, format[24];
    bool is_integer = strchr("diouxX", conversion);
    int width = specifier->width, precision = specifier->precision;
    g_snprintf(format, sizeof format, "%%%s*.*%s%c", specifier->flags, is_integer ? "ll" : "",
               conversion);
    if (is_integer) {
        uint32_t unused = 64 - 8 * MIN(bytes, specifier->lane_bytes ? specifier->lane_bytes : 4);
        bits <<= unused;
        long long value =
            strchr("di", conversion) ? (int64_t)bits >> unused : (long long)(bits >> unused);
        g_string_append_printf(text, format, width, precision, value);
    } else if (strchr("fFeEgGaA", conversion) && bytes >= 4) {
        g_string_append_printf(text, format, width, precision, float_value(bits, bytes));
    } else if (conversion == 'c') {
        g_string_append_printf(text, format, width, -1, (int)(uint8_t)bits);
    } else if (conversion == 's' && le1_constant_string(image, bits)) {
        g_string_append_printf(text, format, width, precision, le1_constant_string(image, bits));
    } else if (conversion == 'p') {
        g_autofree char *address = g_strdup_printf("0x%x", (uint32_t)bits);
        g_string_append_printf(text, "%*s", strchr(specifier->flags, '-') ? -width : width,
                               address);
    } else {
        return false;
    }
    return true;
}

static bool append_argument(GString *text, const Le1Image *image, const Specifier *specifier,
                            Bytes argument) {
    uint32_t lanes = MAX(specifier->lanes, 1);
    size_t bytes = (argument.end - argument.next) / (lanes == 3 ? 4 : lanes);
    if (lanes > MOST_LANES || bytes == 0 || bytes > 8)
        return false;
    for (uint32_t lane = 0; lane < lanes; lane++) {
        if (lane > 0)
            g_string_append_c(text, ',');
        uint64_t bits = little_endian(argument.next + lane * bytes, bytes);
        if (!append_lane(text, image, specifier, bits, bytes))
            return false;
    }
    return true;
}

// A specifier that is malformed, or has no argument to suit it, stands as it was written.
static void append_record(GString *text, const Le1Image *image, const uint8_t *record) {
    const char *format = le1_constant_string(image, word_at(record, LE1_RECORD_FORMAT));
    const uint8_t *words = record + 4 * LE1_RECORD_HEADER;
    Bytes arguments = {words, words + 4 * word_at(record, LE1_RECORD_COUNT)}, argument;
    while (format && *format) {
        const char *start = format++;
        if (*start != '%' || skip(&format, "%")) {
            g_string_append_c(text, *start);
            continue;
        }
        Specifier specifier = read_specifier(&format);
        if (!specifier.conversion || !take_argument(&arguments, &argument) ||
            !append_argument(text, image, &specifier, argument))
            g_string_append_len(text, start, format - start);
    }
}

static int by_group(const void *a, const void *b) {
    uint32_t first = word_at(*(const uint8_t *const *)a, LE1_RECORD_GROUP);
    uint32_t second = word_at(*(const uint8_t *const *)b, LE1_RECORD_GROUP);
    return (first > second) - (first < second);
}

// A kernel may have overwritten the buffer, so no length in it is trusted.
static uint32_t record_words(const uint8_t *buffer) {
    return MIN(word_at(buffer, LE1_PRINTF_USED), LE1_PRINTF_BYTES / 4 - LE1_PRINTF_HEADER);
}

uint32_t le1_printf_used_bytes(const uint8_t *buffer) {
    return 4 * (LE1_PRINTF_HEADER + record_words(buffer));
}

static GPtrArray *find_records(const uint8_t *buffer) {
    GPtrArray *records = g_ptr_array_new();
    uint32_t left = record_words(buffer);
    const uint8_t *record = buffer + 4 * LE1_PRINTF_HEADER;
    while (left >= LE1_RECORD_HEADER &&
           word_at(record, LE1_RECORD_COUNT) <= left - LE1_RECORD_HEADER) {
        g_ptr_array_add(records, (void *)record);
        uint32_t words = LE1_RECORD_HEADER + word_at(record, LE1_RECORD_COUNT);
        record += 4 * words;
        left -= words;
    }
    return records;
}

void le1_printf_format(GString *text, const Le1Image *image, const uint8_t *buffer) {
    // In the order of groups, so that the text does not depend on the count of contexts.
    g_autoptr(GPtrArray) records = find_records(buffer);
    g_ptr_array_sort(records, by_group);

    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL), previous = uselocale(plain);
    for (unsigned i = 0; i < records->len; i++)
        append_record(text, image, records->pdata[i]);
    uselocale(previous);
    freelocale(plain);

    uint32_t lost = word_at(buffer, LE1_PRINTF_LOST);
    if (lost)
        g_string_append_printf(text, "[the printf buffer was full; calls lost: %u]\n", lost);
}
