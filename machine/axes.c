#include "machine/axes.h"

#include "machine/custom.h"
#include "machine/text.h"

#include <stdlib.h>
#include <string.h>

const Le1AxisInfo le1_axes[LE1_AXIS_COUNT] = {
#define X(name, field, kind, ...)                                                                  \
    {#field, LE1_KIND_##kind, __VA_ARGS__, offsetof(Le1Machine, field)},
    LE1_AXES(X)
#undef X
};

static const char *const extension_names[] = {
#define X(name, text) text,
    LE1_EXTENSIONS(X)
#undef X
        "op:NAME",
    "none",
    NULL,
};

enum {
#define X(name, text) EXTENSION_##name,
    LE1_EXTENSIONS(X)
#undef X
        FIXED_EXTENSION_COUNT
};

uint32_t le1_axis_get(const Le1Machine *machine, Le1Axis axis) {
    g_assert(le1_axes[axis].kind != LE1_KIND_TEXT);
    return G_STRUCT_MEMBER(uint32_t, machine, le1_axes[axis].offset);
}

void le1_axis_set(Le1Machine *machine, Le1Axis axis, uint32_t value) {
    g_assert(le1_axes[axis].kind != LE1_KIND_TEXT);
    G_STRUCT_MEMBER(uint32_t, machine, le1_axes[axis].offset) = value;
}

char *le1_axis_text(const Le1Machine *machine, Le1Axis axis) {
    if (axis == LE1_AXIS_EXT)
        return g_strdup(*machine->ext ? machine->ext : "none");
    return g_strdup_printf("%u", le1_axis_get(machine, axis));
}

// An extension's place in the canonical order. Custom operations share the last.
static unsigned extension_rank(const char *name) {
    unsigned rank = 0;
    while (rank < FIXED_EXTENSION_COUNT && g_ascii_strcasecmp(name, extension_names[rank]) != 0)
        rank++;
    return rank;
}

static int compare_extensions(const void *left, const void *right) {
    const char *a = *(char *const *)left, *b = *(char *const *)right;
    int by_rank = (int)extension_rank(a) - (int)extension_rank(b);
    return by_rank ? by_rank : strcmp(a, b);
}

// Up to any "@".
static bool is_identifier(const char *text) {
    size_t length = strspn(text, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_");
    return length && !g_ascii_isdigit(*text) && length == strcspn(text, "@");
}

// Respells the "@CYCLES" that may end a custom operation's name.
static bool respell_latency(char *name, GError **error) {
    char *at = strchr(name, '@');
    if (!at)
        return true;
    guint64 latency;
    if (!g_ascii_string_to_unsigned(g_strchug(at + 1), 10, LE1_LATENCY, LE1_MAX_CUSTOM_LATENCY,
                                    &latency, NULL))
        return le1_fail(error, LE1_ERROR_INPUT, "the latency of \"%s\" must be from %d to %d", name,
                        LE1_LATENCY, LE1_MAX_CUSTOM_LATENCY);
    size_t room = strlen(name) + 1;
    *at = '\0';
    size_t length = strlen(g_strchomp(name));
    g_snprintf(name + length, room - length, "@%u", (unsigned)latency);
    return true;
}

static bool check_customs(const char *extensions, GError **error) {
    g_auto(GStrv) names = g_strsplit(extensions, "+", -1);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (char **name = names; *name; name++)
        if (g_str_has_prefix(*name, LE1_CUSTOM_PREFIX) &&
            !g_hash_table_add(seen, g_strdelimit(*name, "@", '\0')))
            return le1_fail(error, LE1_ERROR_INPUT, "%s is given with two latencies", *name);
    return g_hash_table_size(seen) <= LE1_CUSTOM_UNITS ||
           le1_fail(error, LE1_ERROR_LIMIT, "a machine has at most %d custom operations",
                    LE1_CUSTOM_UNITS);
}

// Respells one extension in place. A function's name keeps its case, as in OpenCL C.
static bool respell_extension(char *name, GError **error) {
    const size_t prefix = strlen(LE1_CUSTOM_PREFIX);
    g_strstrip(name);
    unsigned rank = extension_rank(name);
    if (rank < FIXED_EXTENSION_COUNT) {
        g_strlcpy(name, extension_names[rank], strlen(name) + 1);
        return true;
    }
    if (g_ascii_strcasecmp(name, "none") == 0)
        return le1_fail(error, LE1_ERROR_INPUT, "\"none\" cannot be joined to an extension");
    if (g_ascii_strncasecmp(name, LE1_CUSTOM_PREFIX, prefix) != 0)
        return le1_fail_unknown(error, "extension", name, extension_names);
    for (size_t i = 0; i < prefix; i++)
        name[i] = g_ascii_tolower(name[i]);
    if (!respell_latency(name, error))
        return false;
    if (!is_identifier(g_strchug(name + prefix)))
        return le1_fail(error, LE1_ERROR_INPUT,
                        "extension \"%s\" must name one of the kernel's functions, as in op:gmul",
                        name);
    return true;
}

static bool parse_extensions(Le1Machine *machine, const char *text, GError **error) {
    g_auto(GStrv) names = g_strsplit(g_ascii_strcasecmp(text, "none") ? text : "", "+", -1);
    unsigned count = g_strv_length(names);
    for (unsigned i = 0; i < count; i++)
        if (!respell_extension(names[i], error))
            return false;
    qsort(names, count, sizeof *names, compare_extensions);
    g_autoptr(GString) joined = g_string_new(NULL);
    for (unsigned i = 0; i < count; i++)
        if (i == 0 || strcmp(names[i], names[i - 1]) != 0)
            g_string_append_printf(joined, "%s%s", i ? "+" : "", names[i]);
    if (!check_customs(joined->str, error))
        return false;
    if (joined->len >= sizeof machine->ext)
        return le1_fail(error, LE1_ERROR_LIMIT,
                        "a machine's extensions take at most %zu characters, and these take %zu",
                        sizeof machine->ext - 1, joined->len);
    memset(machine->ext, 0, sizeof machine->ext);
    memcpy(machine->ext, joined->str, joined->len);
    return true;
}

static bool allows(const Le1AxisInfo *info, uint64_t value) {
    return value >= info->least && value <= info->most &&
           (info->kind != LE1_KIND_POWER_OF_TWO || (value & (value - 1)) == 0);
}

static bool fail_value(GError **error, const Le1AxisInfo *info, const char *text) {
    return le1_fail(error, LE1_ERROR_INPUT, "%s must be %s from %u to %u, not \"%s\"", info->name,
                    info->kind == LE1_KIND_POWER_OF_TWO ? "a power of two" : "a whole number",
                    info->least, info->most, text);
}

bool le1_axis_parse(Le1Machine *machine, Le1Axis axis, const char *text, GError **error) {
    g_autofree char *word = g_strstrip(g_strdup(text));
    if (axis == LE1_AXIS_EXT)
        return parse_extensions(machine, word, error);
    guint64 value = 0;
    if (!g_ascii_string_to_unsigned(word, 10, 0, UINT32_MAX, &value, NULL) ||
        !allows(&le1_axes[axis], value))
        return fail_value(error, &le1_axes[axis], word);
    le1_axis_set(machine, axis, value);
    return true;
}

bool le1_axis_fits(const Le1Machine *machine, Le1Axis axis) {
    switch (axis) {
    case LE1_AXIS_ALUS:
    case LE1_AXIS_MULS:
    case LE1_AXIS_LSUS:
        return le1_axis_get(machine, axis) <= machine->width;
    case LE1_AXIS_CLUSTERS:
        return machine->width % machine->clusters == 0;
    default:
        return true;
    }
}

bool le1_machine_check(const Le1Machine *machine, GError **error) {
    for (Le1Axis axis = 0; axis < LE1_AXIS_COUNT; axis++) {
        const Le1AxisInfo *info = &le1_axes[axis];
        if (info->kind == LE1_KIND_TEXT)
            continue;
        uint32_t value = le1_axis_get(machine, axis);
        if (!allows(info, value)) {
            g_autofree char *text = le1_axis_text(machine, axis);
            return fail_value(error, info, text);
        }
        if (!le1_axis_fits(machine, axis))
            return le1_fail(error, LE1_ERROR_INPUT, "%u %s do not fit a width of %u", value,
                            info->name, machine->width);
    }
    return true;
}

Le1Machine le1_machine_without(const Le1Machine *machine, const char *extension) {
    g_auto(GStrv) names = g_strsplit(machine->ext, "+", -1);
    Le1Machine rest = *machine;
    memset(rest.ext, 0, sizeof rest.ext);
    for (char **name = names; *name; name++) {
        if (strcmp(*name, extension) == 0)
            continue;
        g_strlcat(rest.ext, *rest.ext ? "+" : "", sizeof rest.ext);
        g_strlcat(rest.ext, *name, sizeof rest.ext);
    }
    return rest;
}

bool le1_machine_has(const Le1Machine *machine, const char *extension) {
    // The schedule check asks for each syllable, so this allocates nothing.
    size_t length = strlen(extension);
    for (const char *at = machine->ext; *at; at += *at == '+') {
        size_t span = strcspn(at, "+");
        if (span == length && memcmp(at, extension, length) == 0)
            return true;
        at += span;
    }
    return false;
}
