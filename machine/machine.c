#include "machine/machine.h"

#include "machine/axes.h"
#include "machine/custom.h"

#include <string.h>

// Names always have the thesis's axes, and the later ones only away from their defaults.
static bool always_named(Le1Axis axis) {
    return axis <= LE1_AXIS_BANKS;
}

Le1Machine le1_machine_scalar(void) {
    Le1Machine machine = {0};
    for (Le1Axis axis = 0; axis < LE1_AXIS_COUNT; axis++)
        if (le1_axes[axis].kind != LE1_KIND_TEXT)
            le1_axis_set(&machine, axis, le1_axes[axis].standard);
    return machine;
}

Le1Machine le1_machine_core(const Le1Machine *machine) {
    Le1Machine core = *machine;
    core.contexts = 1;
    core.refill = le1_axes[LE1_AXIS_REFILL].standard;
    core.lsus = MIN(machine->lsus, machine->banks);
    core.banks = 1;
    while (core.banks < core.lsus)
        core.banks *= 2;
    return core;
}

uint32_t le1_machine_units(const Le1Machine *machine, Le1Unit unit) {
    const uint32_t counts[LE1_UNIT_COUNT] = {
        [LE1_UNIT_NONE] = machine->width, [LE1_UNIT_ALU] = machine->alus,
        [LE1_UNIT_MUL] = machine->muls,   [LE1_UNIT_MEMORY] = machine->lsus,
        [LE1_UNIT_CONTROL] = 1,
    };
    return counts[unit];
}

uint32_t le1_cluster_units(const Le1Machine *machine, Le1Unit unit) {
    return (le1_machine_units(machine, unit) + machine->clusters - 1) / machine->clusters;
}

bool le1_machine_runs(const Le1Machine *machine, Le1Op op) {
    Le1CustomName names[LE1_CUSTOM_UNITS];
    if (le1_is_custom(op))
        return op - LE1_CUSTOM0 < le1_machine_customs(machine, names);
    const char *extension = le1_operations[op].extension;
    if (op == LE1_COPY)
        return machine->clusters > 1;
    return !extension || le1_machine_has(machine, extension);
}

char *le1_machine_name(const Le1Machine *machine) {
    GString *name = g_string_sized_new(32);
    for (Le1Axis axis = 0; axis < LE1_AXIS_COUNT; axis++) {
        const Le1AxisInfo *info = &le1_axes[axis];
        if (info->letter && (always_named(axis) || le1_axis_get(machine, axis) != info->standard))
            g_string_append_printf(name, "%s%u%c", name->len ? "-" : "",
                                   le1_axis_get(machine, axis), info->letter);
    }
    if (*machine->ext)
        g_string_append_printf(name, "+%s", machine->ext);
    return g_string_free(name, false);
}

// Reads a part such as "4W", and notes its axis in `seen`.
static bool parse_part(char *part, bool seen[LE1_AXIS_COUNT], Le1Machine *machine, GError **error) {
    char *letter = part + strspn(g_strstrip(part), G_CSET_DIGITS);
    for (Le1Axis axis = 0; letter > part && *letter && !letter[1] && axis < LE1_AXIS_COUNT;
         axis++) {
        if (le1_axes[axis].letter != g_ascii_toupper(*letter))
            continue;
        if (seen[axis])
            return le1_fail(error, LE1_ERROR_INPUT, "it gives %s twice", le1_axes[axis].name);
        seen[axis] = true;
        *letter = '\0';
        return le1_axis_parse(machine, axis, part, error);
    }
    return le1_fail(error, LE1_ERROR_INPUT, "\"%s\" is no part of a name like 2C-4W-3A-2M-1L-2B",
                    part);
}

static bool parse_name(const char *name, Le1Machine *machine, GError **error) {
    const char *plus = strchr(name, '+');
    g_autofree char *numbers = plus ? g_strndup(name, plus - name) : g_strdup(name);
    g_auto(GStrv) parts = g_strsplit(numbers, "-", -1);
    bool seen[LE1_AXIS_COUNT] = {0};
    for (char **part = parts; *part; part++)
        if (!parse_part(*part, seen, machine, error))
            return false;
    for (Le1Axis axis = 0; always_named(axis); axis++)
        if (!seen[axis])
            return le1_fail(error, LE1_ERROR_INPUT,
                            "it lacks its %s, the %c of a name like 2C-4W-3A-2M-1L-2B",
                            le1_axes[axis].name, le1_axes[axis].letter);
    return (!plus || le1_axis_parse(machine, LE1_AXIS_EXT, plus + 1, error)) &&
           le1_machine_check(machine, error);
}

bool le1_machine_parse(const char *name, Le1Machine *machine, GError **error) {
    Le1Machine parsed = le1_machine_scalar();
    if (!parse_name(name, &parsed, error)) {
        g_prefix_error(error, "machine \"%s\": ", name);
        return false;
    }
    *machine = parsed;
    return true;
}
