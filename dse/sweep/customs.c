// A misspelt `op:NAME` would give a whole sweep of machines with an idle unit, so it is caught
// first.
#include "driver/workload/custom.h"
#include "dse/sweep/sweep.h"

// One machine for each set of extensions that has custom operations.
static GPtrArray *sample_machines(const GArray *machines) {
    GPtrArray *samples = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < machines->len; i++) {
        Le1Machine *machine = &g_array_index(machines, Le1Machine, i);
        if (le1_machine_runs(machine, LE1_CUSTOM0) && g_hash_table_add(seen, machine->ext))
            g_ptr_array_add(samples, machine);
    }
    return samples;
}

bool le1_sweep_check_customs(const Le1Sweep *sweep, GPtrArray *assignments, const GArray *machines,
                             GError **error) {
    g_autoptr(GPtrArray) samples = sample_machines(machines);
    if (samples->len == 0)
        return true;
    g_autoptr(GPtrArray) batches = le1_sweep_plan(sweep, assignments, false, error);
    if (!batches)
        return false;
    g_autoptr(GPtrArray) workloads = g_ptr_array_new();
    for (guint i = 0; i < assignments->len; i++) {
        Le1Assignment *assignment = assignments->pdata[i];
        assignment->reused = 0; // the sweep itself counts them
        if (assignment->workload)
            g_ptr_array_add(workloads, assignment->workload);
    }
    // One that is not loaded has failed, or has all of these results from a sweep that was checked.
    for (guint i = 0; workloads->len == assignments->len && i < samples->len; i++)
        if (!le1_workloads_check_customs((Le1Workload **)workloads->pdata, workloads->len,
                                         samples->pdata[i], error))
            return false;
    return true;
}
