#include "driver/workload/custom.h"

#include "compiler/custom/custom.h"
#include "driver/workload/recording.h"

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
