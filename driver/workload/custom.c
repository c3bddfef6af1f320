#include "driver/workload/custom.h"

#include "compiler/custom/custom.h"
#include "driver/workload/recording.h"

// For each function, its Le1Parts.
#define UNITS_TYPE "a(sad)"

static bool any_program(const Le1Workload *workload,
                        bool (*holds)(const Le1Program *program, const char *function),
                        const char *function) {
    g_autoptr(GList) programs = g_hash_table_get_values(workload->programs);
    for (const GList *item = programs; item; item = item->next)
        if (holds(item->data, function))
            return true;
    return false;
}

bool le1_workload_has_function(const Le1Workload *workload, const char *function) {
    return any_program(workload, le1_program_names_macro, function) ||
           any_program(workload, le1_program_has_function, function);
}

bool le1_workloads_check_customs(Le1Workload *const *workloads, uint32_t count,
                                 const Le1Machine *machine, GError **error) {
    Le1CustomName names[LE1_CUSTOM_UNITS];
    for (uint32_t i = 0, units = le1_machine_customs(machine, names); i < units; i++) {
        uint32_t owner = 0;
        while (owner < count && !le1_workload_has_function(workloads[owner], names[i].function))
            owner++;
        if (owner == count)
            return le1_fail(error, LE1_ERROR_INPUT,
                            LE1_CUSTOM_PREFIX "%s: no kernel calls a function of that name; "
                                              "`le1-dse profile --by function` lists those that "
                                              "could become custom operations",
                            names[i].function);
    }
    return true;
}

bool le1_workload_agrees(const Le1Workload *workload, const Le1Machine *machine) {
    Le1CustomName names[LE1_CUSTOM_UNITS];
    uint32_t count = workload->is_rebuilt ? 0 : le1_machine_customs(machine, names);
    for (uint32_t i = 0; i < count; i++)
        if (any_program(workload, le1_program_names_macro, names[i].function))
            return false;
    return true;
}

Le1Workload *le1_workload_rebuild(const Le1Workload *workload, const Le1Machine *machine,
                                  const Le1ReplayOptions *options, GError **error) {
    if (!workload->sim_path) {
        le1_fail(error, LE1_ERROR_FAILED,
                 "the source tests a " LE1_MACRO_PREFIX "NAME macro of this machine, and was "
                 "recorded without it; sweep the program or .sim file itself on these machines");
        return NULL;
    }
    Le1RecordOptions how = {options->max_cycles, options->cancellable, machine, 1,
                            options->preset,     .macros_of = machine};
    Le1Workload *own = le1_workload_read_sim(workload->sim_path, &how, error);
    if (own)
        own->is_rebuilt = true;
    return own;
}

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
