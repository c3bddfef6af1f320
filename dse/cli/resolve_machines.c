// The options that name machines and presets.
#include "dse/cli/resolve.h"

#include "dse/sweep/condition.h"
#include "machine/custom.h"
#include "machine/model.h"

#include <inttypes.h>

// Points at the option that is wrong, if one is wrong by itself.
static void blame_axis(const Le1Options *options, const char *message, GError **error) {
    for (Le1Axis axis = 0; axis < LE1_AXIS_COUNT; axis++) {
        const char *lists[LE1_AXIS_COUNT] = {0};
        lists[axis] = le1_option(options, le1_axes[axis].name);
        g_autoptr(GError) alone = NULL;
        g_autoptr(Le1Space) space = lists[axis] ? le1_space_new(lists, &alone) : NULL;
        if (alone && g_str_equal(alone->message, message)) {
            le1_option_blame(options, le1_axes[axis].name, error);
            return;
        }
    }
}

// Gives custom operations the latencies of the technology in force.
static bool time_customs(const Le1Options *options, Le1Machine *machines, uint32_t count,
                         GError **error) {
    g_autoptr(Le1Store) store = NULL;
    for (Le1Machine *machine = machines; machine < machines + count; machine++) {
        if (!le1_machine_runs(machine, LE1_CUSTOM0))
            continue;
        store = store ? store : le1_options_store(options, LE1_STORE_ANY, error);
        if (!store || !le1_machine_time_customs(machine, le1_store_technology(store), error))
            return false;
    }
    return true;
}

// The same space, with those latencies in its extensions.
static Le1Space *time_space(const Le1Options *options, const Le1Space *space,
                            const char *lists[LE1_AXIS_COUNT], GError **error) {
    uint32_t count = le1_space_value_count(space, LE1_AXIS_EXT);
    g_autofree Le1Machine *machines = g_new0(Le1Machine, count);
    for (uint32_t i = 0; i < count; i++)
        le1_space_choose(space, LE1_AXIS_EXT, i, &machines[i]);
    if (!time_customs(options, machines, count, error))
        return NULL;
    g_auto(GStrv) values = g_new0(char *, count + 1);
    for (uint32_t i = 0; i < count; i++)
        values[i] = le1_axis_text(&machines[i], LE1_AXIS_EXT);
    g_autofree char *list = g_strjoinv(",", values);
    lists[LE1_AXIS_EXT] = list;
    return le1_space_new(lists, error);
}

Le1Space *le1_options_space(const Le1Options *options, GError **error) {
    const char *lists[LE1_AXIS_COUNT];
    for (Le1Axis axis = 0; axis < LE1_AXIS_COUNT; axis++)
        lists[axis] = le1_option(options, le1_axes[axis].name);
    GError *failure = NULL;
    g_autoptr(Le1Space) space = le1_space_new(lists, &failure);
    if (!space) {
        g_autofree char *message = g_strdup(failure->message);
        blame_axis(options, message, &failure);
        g_propagate_error(error, failure);
    }
    return space && lists[LE1_AXIS_EXT] ? time_space(options, space, lists, error)
                                        : g_steal_pointer(&space);
}

static bool check_count(uint64_t count, GError **error) {
    return count <= LE1_MAX_SWEEP_MACHINES ||
           le1_fail(error, LE1_ERROR_LIMIT,
                    "that is %" PRIu64 " machines, and the limit is %d; `le1-dse search` explores "
                    "larger spaces",
                    count, LE1_MAX_SWEEP_MACHINES);
}

// Names hold every axis but the refill, so that is the only one that can go with them.
static bool add_named(const Le1Options *options, const Le1Space *space, GArray *machines,
                      GError **error) {
    g_auto(GStrv) names = le1_option_list(options, "config");
    uint32_t refills = le1_space_value_count(space, LE1_AXIS_REFILL);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (!check_count((uint64_t)g_strv_length(names) * refills, error))
        return false;
    for (char **name = names; *name; name++) {
        Le1Machine machine;
        if (!le1_model_resolve(*name, &machine, error))
            return le1_option_blame(options, "config", error);
        if (!time_customs(options, &machine, 1, error))
            return false;
        if (!g_hash_table_add(seen, le1_machine_name(&machine)))
            continue;
        for (uint32_t i = 0; i < refills; i++) {
            le1_space_choose(space, LE1_AXIS_REFILL, i, &machine);
            g_array_append_val(machines, machine);
        }
    }
    return true;
}

GArray *le1_options_machines(const Le1Options *options, GError **error) {
    bool named = le1_option_given(options, "config");
    for (Le1Axis axis = 0; named && axis < LE1_AXIS_COUNT; axis++) {
        if (axis != LE1_AXIS_REFILL && le1_option_given(options, le1_axes[axis].name)) {
            le1_fail(error, LE1_ERROR_INPUT,
                     "--config names whole machines, so --%s cannot go with it",
                     le1_axes[axis].name);
            return NULL;
        }
    }
    g_autoptr(Le1Space) space = le1_options_space(options, error);
    if (!space || !check_count(le1_space_count(space), error))
        return NULL;
    g_autoptr(GArray) machines = g_array_new(false, false, sizeof(Le1Machine));
    if (named && !add_named(options, space, machines, error))
        return NULL;
    for (uint64_t i = 0; !named && i < le1_space_count(space); i++) {
        Le1Machine machine = le1_space_machine(space, i);
        g_array_append_val(machines, machine);
    }
    return g_steal_pointer(&machines);
}

GArray *le1_options_machines_where(const Le1Options *options, const Le1Store *store,
                                   GError **error) {
    g_autoptr(GArray) machines = le1_options_machines(options, error);
    const char *where = le1_option(options, "where");
    if (machines && where &&
        !le1_keep_machines(machines, where, le1_store_technology(store), error)) {
        le1_option_blame(options, "where", error);
        return NULL;
    }
    return g_steal_pointer(&machines);
}

bool le1_options_machine(const Le1Options *options, Le1Machine *machine, GError **error) {
    g_autoptr(GArray) machines = le1_options_machines(options, error);
    if (!machines)
        return false;
    if (machines->len != 1)
        return le1_fail(error, LE1_ERROR_INPUT,
                        "name one machine, as in --config 1C-4W-4A-2M-2L-2B");
    *machine = g_array_index(machines, Le1Machine, 0);
    return true;
}

bool le1_options_presets(const Le1Options *options, unsigned *presets, GError **error) {
    g_auto(GStrv) names = le1_option_list(options, "opt");
    *presets = names[0] ? 0 : 1u << LE1_PRESET_FULL;
    for (char **name = names; *name; name++) {
        Le1Preset preset;
        if (!le1_preset_parse(*name, &preset, error))
            return le1_option_blame(options, "opt", error);
        *presets |= 1u << preset;
    }
    return true;
}

bool le1_options_preset(const Le1Options *options, Le1Preset *preset, GError **error) {
    unsigned presets;
    if (!le1_options_presets(options, &presets, error))
        return false;
    *preset = g_bit_nth_lsf(presets, -1);
    return presets == 1u << *preset || le1_fail(error, LE1_ERROR_INPUT, "--opt: name one preset");
}
