#include "driver/workload/units.h"

#include "driver/workload/recording.h"

// For each function, its Le1Parts. Databases hold such texts, so a new primitive needs a migration.
#define UNITS_TYPE "a(sad)"
G_STATIC_ASSERT(LE1_PRIMITIVE_COUNT == 7);

// Programs that define a function differently get the first one's unit.
static const Le1Custom *find_unit(const Le1Workload *workload, const Le1Machine *machine,
                                  Le1Preset preset, Le1Op op) {
    const Le1Recording *recording = workload->recordings->pdata[0];
    for (guint i = 0; i < recording->kernels->len; i++) {
        const Le1Compiled *compiled =
            le1_cached_kernel_compile(recording->kernels->pdata[i], machine, preset, NULL);
        if (compiled && le1_customs_find(compiled->image->customs, op))
            return le1_customs_find(compiled->image->customs, op);
    }
    return NULL;
}

char *le1_workload_units(const Le1Workload *workload, const Le1Machine *machine, Le1Preset preset) {
    if (!le1_machine_runs(machine, LE1_CUSTOM0))
        return NULL;
    g_auto(GVariantBuilder) builder = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE(UNITS_TYPE));
    for (Le1Op op = LE1_CUSTOM0; le1_is_custom(op); op++) {
        const Le1Custom *custom = find_unit(workload, machine, preset, op);
        if (custom)
            g_variant_builder_add(&builder, "(s@ad)", custom->function,
                                  g_variant_new_fixed_array(G_VARIANT_TYPE_DOUBLE,
                                                            custom->parts.amounts,
                                                            LE1_PRIMITIVE_COUNT, sizeof(double)));
    }
    g_autoptr(GVariant) units = g_variant_ref_sink(g_variant_builder_end(&builder));
    return g_variant_n_children(units) ? g_variant_print(units, false) : NULL;
}

static void raise_areas(GHashTable *areas, const char *units, const Le1Technology *technology) {
    g_autoptr(GVariant) parsed =
        g_variant_parse(G_VARIANT_TYPE(UNITS_TYPE), units, NULL, NULL, NULL);
    for (size_t i = 0; parsed && i < g_variant_n_children(parsed); i++) {
        const char *function;
        g_autoptr(GVariant) amounts = NULL;
        g_variant_get_child(parsed, i, "(&s@ad)", &function, &amounts);
        size_t count;
        const Le1Parts *parts = g_variant_get_fixed_array(amounts, &count, sizeof(double));
        double area =
            count == LE1_PRIMITIVE_COUNT ? le1_custom_area_um2(technology, function, parts) : 0;
        const double *known = g_hash_table_lookup(areas, function);
        if (!known || area > *known)
            g_hash_table_insert(areas, g_strdup(function), g_memdup2(&area, sizeof area));
    }
}

double le1_units_area_um2(const char *const *texts, const Le1Technology *technology) {
    if (!*texts)
        return 0;
    g_autoptr(GHashTable) areas = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (; *texts; texts++)
        raise_areas(areas, *texts, technology);
    double sum = 0;
    g_autoptr(GList) each = g_hash_table_get_values(areas);
    for (const GList *item = each; item; item = item->next)
        sum += *(const double *)item->data;
    return sum;
}
