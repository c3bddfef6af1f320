// Reads and writes technology files.
#include "machine/custom.h"
#include "machine/ini.h"
#include "machine/silicon/coefficients.h"
#include "machine/text.h"

#include <string.h>

enum { MAX_FILE_BYTES = 1 << 20, MAX_MEASUREMENTS = 1000 };

// Far enough from zero and from overflow that every estimate is a finite number.
#define LEAST_VALUE 1e-9
#define MOST_VALUE 1e9

typedef struct {
    const char *section, *key;
    double standard;
    const char *meaning;
    size_t offset;
} Coefficient;

static const Coefficient coefficients[] = {
#define X(section, key, standard, meaning)                                                         \
    {#section, #key, standard, meaning, offsetof(Le1Coefficients, section##_##key)},
    LE1_COEFFICIENTS(X)
#undef X
};

static const struct {
    uint32_t contexts;
    double fmax_mhz, power_mw;
} thesis_chips[] = {{1, 413.1, 35.571698}, {2, 357, 51.893081},   {4, 384.9, 85.317717},
                    {6, 278.8, 121},       {8, 377.6, 146.05315}, {10, 317.1, 210.468449}};

static double *value_of(const Le1Technology *technology, const Coefficient *coefficient) {
    return G_STRUCT_MEMBER_P(&technology->coefficients, coefficient->offset);
}

static void clear_override(void *override) {
    g_free(((Le1Override *) override)->function);
}

static Le1Technology *uncalibrated_default(void) {
    Le1Technology *technology = g_new0(Le1Technology, 1);
    technology->name = g_strdup("umc65");
    for (size_t i = 0; i < G_N_ELEMENTS(coefficients); i++)
        *value_of(technology, &coefficients[i]) = coefficients[i].standard;
    technology->overrides = g_array_new(false, true, sizeof(Le1Override));
    g_array_set_clear_func(technology->overrides, clear_override);
    technology->measurements = g_array_new(false, true, sizeof(Le1Measurement));
    for (size_t i = 0; i < G_N_ELEMENTS(thesis_chips); i++) {
        Le1Measurement chip = {le1_silicon_reference(), thesis_chips[i].fmax_mhz,
                               thesis_chips[i].power_mw};
        chip.machine.contexts = thesis_chips[i].contexts;
        g_array_append_val(technology->measurements, chip);
    }
    return technology;
}

Le1Technology *le1_technology_default(void) {
    Le1Technology *technology = uncalibrated_default();
    le1_calibrate(technology);
    return technology;
}

void le1_technology_free(Le1Technology *technology) {
    if (!technology)
        return;
    g_free(technology->name);
    g_array_unref(technology->measurements);
    g_array_unref(technology->overrides);
    g_free(technology);
}

const char *le1_technology_name(const Le1Technology *technology) {
    return technology->name;
}

static bool read_number(const char *text, double least, double most, double *value,
                        GError **error) {
    char *end;
    *value = g_ascii_strtod(text, &end);
    if (end == text || *end)
        return le1_fail(error, LE1_ERROR_INPUT, "\"%s\" is not a number", text);
    if (!(*value >= least && *value <= most))
        return le1_fail(error, LE1_ERROR_INPUT, "%s is not between %g and %g", text, least, most);
    return true;
}

// Exponents and shares stop at 1. What the model divides by, or takes a logarithm of, is not 0.
static bool read_coefficient(Le1Technology *technology, const Coefficient *coefficient,
                             const char *text, GError **error) {
    const Le1Coefficients *k = &technology->coefficients;
    double *value = value_of(technology, coefficient);
    bool fraction = value == &k->memory_access_pj_power || value == &k->memory_access_ns_power ||
                    value == &k->process_idle_share || value == &k->uncertainty_least ||
                    value == &k->uncertainty_doubling;
    bool positive = value == &k->process_gate_um2 || value == &k->memory_iram_kib ||
                    value == &k->memory_dram_kib || value == &k->memory_kib_um2 ||
                    value == &k->memory_access_ns || value == &k->memory_access_pj ||
                    value == &k->delay_multiplier;
    return read_number(text, positive ? LEAST_VALUE : 0, fraction ? 1 : MOST_VALUE, value, error);
}

static bool read_measurement(Le1Technology *technology, const char *name, const char *text,
                             GError **error) {
    Le1Measurement chip = {0};
    g_auto(GStrv) figures = le1_split_list(text);
    if (!le1_machine_parse(name, &chip.machine, error))
        return false;
    if (g_strv_length(figures) != 2)
        return le1_fail(error, LE1_ERROR_INPUT, "expected `MACHINE = Fmax in MHz, power in mW`");
    if (!read_number(figures[0], LEAST_VALUE, MOST_VALUE, &chip.fmax_mhz, error) ||
        !read_number(figures[1], LEAST_VALUE, MOST_VALUE, &chip.power_mw, error))
        return false;
    GArray *chips = technology->measurements;
    if (chips->len == MAX_MEASUREMENTS)
        return le1_fail(error, LE1_ERROR_LIMIT, "more than %d measured chips", MAX_MEASUREMENTS);
    for (unsigned i = 0; i < chips->len; i++)
        if (le1_same_chip(&g_array_index(chips, Le1Measurement, i).machine, &chip.machine))
            return le1_fail(error, LE1_ERROR_INPUT, "this machine is given twice");
    g_array_append_val(chips, chip);
    return true;
}

static bool read_override(Le1Technology *technology, const char *key, const char *text,
                          GError **error) {
    Le1Override override = {0};
    const char *dot = strrchr(key, '.');
    if (dot && strcmp(dot, ".latency") == 0) {
        if (!read_number(text, 1, LE1_MAX_CUSTOM_LATENCY, &override.latency, error))
            return false;
        if (override.latency != (unsigned) override.latency)
            return le1_fail(error, LE1_ERROR_INPUT, "a latency is a whole number of cycles");
    } else if (dot && strcmp(dot, ".area_um2") == 0) {
        if (!read_number(text, LEAST_VALUE, MOST_VALUE, &override.area_um2, error))
            return false;
    } else {
        return le1_fail(error, LE1_ERROR_INPUT, "expected FUNCTION.latency or FUNCTION.area_um2");
    }
    override.function = g_strndup(key, dot - key);
    g_array_append_val(technology->overrides, override);
    return true;
}

typedef struct {
    Le1Technology *technology;
    bool has_measurements, has_values;
} Reading;

static bool read_heading(Reading *reading, const char *section, GError **error) {
    if (strcmp(section, "measured") == 0 && !reading->has_measurements) {
        // Chips of two processes must not calibrate one model, so the file's replace the thesis's.
        g_array_set_size(reading->technology->measurements, 0);
        reading->has_measurements = true;
    }
    const char *known[G_N_ELEMENTS(coefficients) + 3] = {"measured", "custom"};
    size_t count = 2;
    for (size_t i = 0; i < G_N_ELEMENTS(coefficients); i++)
        if (!g_strv_contains(known, coefficients[i].section))
            known[count++] = coefficients[i].section;
    return g_strv_contains(known, section) || le1_fail_unknown(error, "section", section, known);
}

// Databases hold a technology as text, so its name must be one that quotes can protect.
static void set_name(Le1Technology *technology, const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *name = g_string_new(g_strdelimit(valid, "\r\n", ' '));
    g_string_replace(name, "\u00a0", " ", 0);
    if (strchr(name->str, '\''))
        g_string_replace(name, "\"", "'", 0);
    g_free(technology->name);
    technology->name = g_string_free(name, false);
}

static bool read_entry(const char *section, const char *key, const char *value, unsigned line,
                       void *data, GError **error) {
    (void)line;
    Reading *reading = data;
    Le1Technology *technology = reading->technology;
    if (!key)
        return read_heading(reading, section, error);
    reading->has_values = true;
    g_autofree char *text = le1_ini_unquoted(value);
    if (strcmp(section, "measured") == 0)
        return read_measurement(technology, key, text, error);
    if (strcmp(section, "custom") == 0)
        return read_override(technology, key, text, error);
    if (!*section) {
        if (strcmp(key, "name") != 0)
            return le1_fail(error, LE1_ERROR_INPUT, "only `name` may stand before a [section]");
        set_name(technology, text);
        return *text || le1_fail(error, LE1_ERROR_INPUT, "the name is empty");
    }

    const char *known[G_N_ELEMENTS(coefficients) + 1] = {0};
    for (size_t i = 0, count = 0; i < G_N_ELEMENTS(coefficients); i++) {
        if (strcmp(coefficients[i].section, section) != 0)
            continue;
        if (strcmp(coefficients[i].key, key) == 0)
            return read_coefficient(technology, &coefficients[i], text, error);
        known[count++] = coefficients[i].key;
    }
    return le1_fail_unknown(error, "key", key, known);
}

Le1Technology *le1_technology_parse(const char *text, const char *origin, GError **error) {
    g_autoptr(Le1Technology) technology = uncalibrated_default();
    // Rows must not claim the default's name for other figures.
    g_autofree char *file = g_filename_display_basename(origin);
    set_name(technology, file);
    Reading reading = {technology};
    if (!le1_ini_parse(text, origin, read_entry, &reading, error))
        return NULL;
    if (technology->measurements->len == 0 || !reading.has_values) {
        le1_fail(error, LE1_ERROR_INPUT, "%s: %s", origin,
                 reading.has_measurements ? "[measured] lists no chip" : "the file sets nothing");
        return NULL;
    }
    le1_calibrate(technology);
    return g_steal_pointer(&technology);
}

Le1Technology *le1_technology_read(const char *path, GError **error) {
    g_autofree char *text = le1_read_text(path, MAX_FILE_BYTES, error);
    return text ? le1_technology_parse(text, path, error) : NULL;
}

// As people write it where that is exact, else with every digit.
static void append_number(GString *text, double value, const char *end) {
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    if (g_ascii_strtod(g_ascii_formatd(digits, sizeof digits, "%.15g", value), NULL) != value)
        g_ascii_dtostr(digits, sizeof digits, value);
    g_string_append_printf(text, "%s%s", digits, end);
}

char *le1_technology_text(const Le1Technology *technology) {
    GString *text = g_string_new(NULL);
    const char *word = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_.";
    const char *quote = !technology->name[strspn(technology->name, word)] ? ""
                        : strchr(technology->name, '"')                   ? "'"
                                                                          : "\"";
    g_string_printf(text, "name = %s%s%s\n\n[measured]\n# machine = Fmax in MHz, power in mW\n",
                    quote, technology->name, quote);
    for (unsigned i = 0; i < technology->measurements->len; i++) {
        const Le1Measurement *chip = &g_array_index(technology->measurements, Le1Measurement, i);
        g_autofree char *name = le1_machine_name(&chip->machine);
        g_string_append_printf(text, "%s = ", name);
        append_number(text, chip->fmax_mhz, ", ");
        append_number(text, chip->power_mw, "\n");
    }
    for (size_t i = 0; i < G_N_ELEMENTS(coefficients); i++) {
        const Coefficient *coefficient = &coefficients[i];
        if (i == 0 || strcmp(coefficient->section, coefficients[i - 1].section) != 0)
            g_string_append_printf(text, "\n[%s]\n", coefficient->section);
        if (coefficient->meaning)
            g_string_append_printf(text, "# %s\n", coefficient->meaning);
        g_string_append_printf(text, "%s = ", coefficient->key);
        append_number(text, *value_of(technology, coefficient), "\n");
    }
    g_string_append(text, "\n[custom]\n# FUNCTION.latency in cycles, and FUNCTION.area_um2\n");
    for (unsigned i = 0; i < technology->overrides->len; i++) {
        const Le1Override *override = &g_array_index(technology->overrides, Le1Override, i);
        bool latency = override->latency > 0;
        g_string_append_printf(text, "%s.%s = ", override->function,
                               latency ? "latency" : "area_um2");
        append_number(text, latency ? override->latency : override->area_um2, "\n");
    }
    return g_string_free(text, false);
}
