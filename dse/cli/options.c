// Options' text as values.
#include "dse/cli/parse.h"

#include "machine/text.h"

#include <inttypes.h>
#include <math.h>

const char *le1_option(const Le1Options *options, const char *name) {
    const Le1OptionValue *value = g_hash_table_lookup(options->values, name);
    return value ? value->text : NULL;
}

bool le1_option_given(const Le1Options *options, const char *name) {
    return le1_option(options, name);
}

bool le1_option_blame(const Le1Options *options, const char *name, GError **error) {
    const Le1OptionValue *value = g_hash_table_lookup(options->values, name);
    if (value)
        g_prefix_error(error, "%s: ", value->origin);
    return false;
}

GStrv le1_option_list(const Le1Options *options, const char *name) {
    const char *text = le1_option(options, name);
    return le1_split_list(text ? text : "");
}

// NaN unless the whole text is one number.
static double parse_number(const char *text) {
    char *end;
    double number = g_ascii_strtod(text, &end);
    return end != text && end[strspn(end, " \t")] == '\0' ? number : NAN;
}

bool le1_option_integer(const Le1Options *options, const char *name, uint64_t least, uint64_t most,
                        uint64_t *value, GError **error) {
    const char *text = le1_option(options, name);
    guint64 exact;
    if (!text)
        return true;
    if (g_ascii_string_to_unsigned(text, 10, least, most, &exact, NULL)) {
        *value = exact;
        return true;
    }
    double number = parse_number(text); // such as 1e11
    if (number >= (double)least && number <= (double)most && number < 0x1p63 &&
        number == floor(number)) {
        *value = (uint64_t)number;
        return true;
    }
    le1_fail(error, LE1_ERROR_INPUT, "\"%s\" is not a whole number from %" PRIu64 " to %" PRIu64,
             text, least, most);
    return le1_option_blame(options, name, error);
}

bool le1_option_real(const Le1Options *options, const char *name, double *value, GError **error) {
    const char *text = le1_option(options, name);
    if (!text)
        return true;
    double number = parse_number(text);
    if (isfinite(number) && number >= 0) {
        *value = number;
        return true;
    }
    le1_fail(error, LE1_ERROR_INPUT, "\"%s\" is not a number such as 0, 200 or 12.5", text);
    return le1_option_blame(options, name, error);
}

bool le1_option_choice(const Le1Options *options, const char *name, const char *const *choices,
                       unsigned *index, GError **error) {
    const char *text = le1_option(options, name);
    if (!text)
        return true;
    for (unsigned i = 0; choices[i]; i++) {
        if (g_ascii_strcasecmp(text, choices[i]) == 0) {
            *index = i;
            return true;
        }
    }
    le1_fail_unknown(error, name, text, choices);
    return le1_option_blame(options, name, error);
}

const char *const *le1_operands(const Le1Options *options) {
    return (const char *const *)options->operands;
}

unsigned le1_operand_count(const Le1Options *options) {
    return g_strv_length(options->operands);
}

const char *const *le1_program_words(const Le1Options *options) {
    return (const char *const *)options->program;
}
