#include "machine/custom.h"

#include "machine/abi.h"
#include "machine/axes.h"
#include "machine/semantics.h"

#include <string.h>

// For each unit its function, latency, nodes and tables. A unit without a definition has no nodes.
#define STORED_TYPE "a(sua(qqqqu)ay)"

uint32_t le1_machine_customs(const Le1Machine *machine, Le1CustomName names[LE1_CUSTOM_UNITS]) {
    uint32_t count = 0;
    for (const char *at = machine->ext;
         count < LE1_CUSTOM_UNITS && (at = strstr(at, LE1_CUSTOM_PREFIX));) {
        at += strlen(LE1_CUSTOM_PREFIX);
        size_t length = strcspn(at, "@+");
        Le1CustomName *name = &names[count++];
        g_strlcpy(name->function, at, length + 1);
        name->latency = at[length] == '@' ? g_ascii_strtoull(at + length + 1, NULL, 10) : 0;
    }
    return count;
}

bool le1_machine_time_customs(Le1Machine *machine, const Le1Technology *technology,
                              GError **error) {
    g_auto(GStrv) extensions = g_strsplit(machine->ext, "+", -1);
    for (char **name = extensions; *name; name++) {
        if (!g_str_has_prefix(*name, LE1_CUSTOM_PREFIX) || strchr(*name, '@'))
            continue;
        unsigned latency = le1_custom_given_latency(technology, *name + strlen(LE1_CUSTOM_PREFIX));
        g_autofree char *plain = *name;
        *name = latency ? g_strdup_printf("%s@%u", plain, latency) : g_strdup(plain);
    }
    g_autofree char *joined = g_strjoinv("+", extensions);
    return le1_axis_parse(machine, LE1_AXIS_EXT, joined, error);
}

void le1_custom_free(Le1Custom *custom) {
    g_free(custom->function);
    g_array_unref(custom->nodes);
    g_bytes_unref(custom->tables);
    g_free(custom);
}

static uint32_t look_up(GBytes *tables, Le1Op load, uint32_t address) {
    size_t size;
    const uint8_t *data = g_bytes_get_data(tables, &size);
    uint32_t bytes = le1_access_bytes(load), entry = 0;
    memcpy(&entry, data + MIN((address - LE1_CONSTANTS_ADDRESS) ^ (4 - bytes), size - bytes),
           bytes);
    return entry;
}

uint32_t le1_custom_evaluate(const Le1Custom *custom, uint32_t a, uint32_t b, uint32_t c) {
    uint32_t values[LE1_MAX_CUSTOM_VALUES], count = 0;
    values[count++] = a;
    values[count++] = b;
    values[count++] = c;
    for (guint i = 0; i < custom->nodes->len; i++) {
        Le1CustomNode node = g_array_index(custom->nodes, Le1CustomNode, i);
        uint32_t first = values[node.a];
        if (le1_operations[node.op].form == LE1_FORM_LOAD)
            first = look_up(custom->tables, node.op, first);
        values[count++] = node.op == LE1_NOP
                              ? node.number
                              : le1_evaluate(node.op, first, values[node.b], values[node.p]);
    }
    return values[count - 1];
}

Le1Customs *le1_customs_new(void) {
    return g_atomic_rc_box_new0(Le1Customs);
}

Le1Customs *le1_customs_ref(const Le1Customs *customs) {
    return customs ? g_atomic_rc_box_acquire((Le1Customs *)customs) : NULL;
}

static void clear_customs(void *data) {
    Le1Customs *customs = data;
    for (uint32_t i = 0; i < LE1_CUSTOM_UNITS; i++)
        g_clear_pointer(&customs->units[i], le1_custom_free);
}

void le1_customs_unref(Le1Customs *customs) {
    if (customs)
        g_atomic_rc_box_release_full(customs, clear_customs);
}

GBytes *le1_customs_to_bytes(const Le1Customs *customs) {
    g_auto(GVariantBuilder) units = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE(STORED_TYPE));
    for (uint32_t i = 0; i < LE1_CUSTOM_UNITS; i++) {
        const Le1Custom *unit = le1_customs_find(customs, LE1_CUSTOM0 + i);
        if (!unit) {
            g_variant_builder_add(&units, "(sua(qqqqu)ay)", "", 0, NULL, NULL);
            continue;
        }
        g_variant_builder_add(
            &units, "(su@a(qqqqu)@ay)", unit->function, unit->latency,
            g_variant_new_fixed_array(G_VARIANT_TYPE("(qqqqu)"), unit->nodes->data,
                                      unit->nodes->len, sizeof(Le1CustomNode)),
            g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, unit->tables, true));
    }
    g_autoptr(GVariant) stored = g_variant_ref_sink(g_variant_builder_end(&units));
    return g_variant_get_data_as_bytes(stored);
}

static bool is_sound_node(const Le1Custom *custom, uint32_t index) {
    Le1CustomNode node = g_array_index(custom->nodes, Le1CustomNode, index);
    if (node.op > LE1_HALT || MAX(node.a, MAX(node.b, node.p)) >= LE1_CUSTOM_INPUTS + index)
        return false;
    Le1Form form = le1_operations[node.op].form;
    return form == LE1_FORM_NOP || form == LE1_FORM_ARITH || form == LE1_FORM_SELECT ||
           form == LE1_FORM_UNARY || form == LE1_FORM_COMPARE ||
           (form == LE1_FORM_LOAD && g_bytes_get_size(custom->tables) >= 4);
}

static bool is_sound(const Le1Custom *custom) {
    bool sound = custom->nodes->len <= LE1_MAX_CUSTOM_VALUES - LE1_CUSTOM_INPUTS &&
                 g_bytes_get_size(custom->tables) <= LE1_MAX_CUSTOM_TABLE_BYTES &&
                 custom->latency >= LE1_LATENCY && custom->latency <= LE1_MAX_CUSTOM_LATENCY;
    for (guint i = 0; sound && i < custom->nodes->len; i++)
        sound = is_sound_node(custom, i);
    return sound;
}

// NULL if the unit has no definition.
static Le1Custom *read_unit(GVariant *stored, uint32_t index) {
    g_autoptr(GVariant) nodes = NULL, tables = NULL;
    const char *function;
    uint32_t latency;
    g_variant_get_child(stored, index, "(&su@a(qqqqu)@ay)", &function, &latency, &nodes, &tables);
    size_t count;
    const void *data = g_variant_get_fixed_array(nodes, &count, sizeof(Le1CustomNode));
    if (count == 0)
        return NULL;
    Le1Custom unit = {
        g_strdup(function), latency,
        g_array_append_vals(g_array_new(false, false, sizeof(Le1CustomNode)), data, count),
        g_variant_get_data_as_bytes(tables)};
    return g_memdup2(&unit, sizeof unit);
}

Le1Customs *le1_customs_from_bytes(GBytes *bytes, GError **error) {
    g_autoptr(GVariant) stored =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(STORED_TYPE), bytes, false));
    g_autoptr(Le1Customs) customs = le1_customs_new();
    bool sound =
        g_variant_is_normal_form(stored) && g_variant_n_children(stored) == LE1_CUSTOM_UNITS;
    for (uint32_t i = 0; sound && i < LE1_CUSTOM_UNITS; i++) {
        customs->units[i] = read_unit(stored, i);
        sound = !customs->units[i] || is_sound(customs->units[i]);
    }
    if (sound)
        return g_steal_pointer(&customs);
    le1_fail(error, LE1_ERROR_INPUT, "the definitions of the custom operations are damaged");
    return NULL;
}
