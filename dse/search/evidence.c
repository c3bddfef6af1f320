// Machines with one core run the same image, so a trial on c contexts bounds those with c or more:
// they issue at least its bundles (each further context only adds a run of the launcher), lose at
// least its fetch and branch stalls, and make at least its requests, of which a bank serves one a
// cycle. Another core has other code, about which nothing is certain.
#include "dse/search/evidence.h"

#include "machine/axes.h"

#include <math.h>

struct Le1Evidence {
    Le1Store *store;
    const GPtrArray *assignments;
    Le1Preset preset;
    GPtrArray *trials;
    GHashTable *by_core; // core -> GPtrArray of its trials
    double *shares;      // [workload][contexts - 1]: the part of the work on the busiest context
    uint64_t least_dram_bytes;
    bool bounds_hold;
};

static uint32_t most_contexts(void) {
    return le1_axes[LE1_AXIS_CONTEXTS].most;
}

Le1Evidence *le1_evidence_new(Le1Store *store, const GPtrArray *assignments, Le1Preset preset) {
    Le1Evidence *evidence = g_new(Le1Evidence, 1);
    *evidence =
        (Le1Evidence){store,
                      assignments,
                      preset,
                      .trials = g_ptr_array_new_with_free_func(g_free),
                      .by_core = g_hash_table_new_full(le1_machine_hash, le1_machine_equal, g_free,
                                                       (GDestroyNotify)g_ptr_array_unref),
                      .shares = g_new0(double, assignments->len *most_contexts()),
                      .least_dram_bytes = G_MAXUINT64,
                      .bounds_hold = true};
    return evidence;
}

void le1_evidence_free(Le1Evidence *evidence) {
    g_ptr_array_unref(evidence->trials);
    g_hash_table_unref(evidence->by_core);
    g_free(evidence->shares);
    g_free(evidence);
}

static sqlite3_stmt *select_rows(const Le1Evidence *evidence, const char *columns_and_view,
                                 unsigned workload, const Le1Machine *machine, GError **error) {
    const Le1Version *version =
        &((Le1Assignment *)evidence->assignments->pdata[workload])->source->version;
    g_autofree char *config = le1_machine_name(machine);
    g_autofree char *name = le1_version_name(version);
    return le1_sql_prepare(le1_store_db(evidence->store), error,
                           "SELECT %s WHERE bench = %Q AND size = %u AND version = %Q"
                           " AND config = %Q AND refill = %u AND opt = %Q",
                           columns_and_view, version->bench, version->size, name, config,
                           machine->refill, le1_preset_name(evidence->preset));
}

static bool read_run(const Le1Evidence *evidence, unsigned workload, Le1Trial *trial, bool *found,
                     GError **error) {
#define X(name) ", " #name
    static const char columns[] =
        "verified AND checked_by <> 'exit status', iram_bytes,"
        " dram_bytes, launches, groups" LE1_COUNTERS(X) " FROM history_totals";
#undef X
    g_autoptr(sqlite3_stmt) row = select_rows(evidence, columns, workload, &trial->machine, error);
    if (!row)
        return false;
    g_autoptr(GError) failure = NULL;
    *found = le1_sql_next(row, &failure);
    if (*found) {
        Le1Needs *needs = &trial->needs;
        Le1Work *run = &trial->runs[workload];
        trial->repeatable &= sqlite3_column_int(row, 0);
        needs->iram_bytes = MAX(needs->iram_bytes, (uint64_t)sqlite3_column_int64(row, 1));
        needs->dram_bytes = MAX(needs->dram_bytes, (uint64_t)sqlite3_column_int64(row, 2));
        run->launches = sqlite3_column_int64(row, 3);
        run->groups = sqlite3_column_int64(row, 4);
        run->counters = le1_sql_counters(row, 5);
    }
    return le1_sql_finished(&failure, error);
}

static bool read_custom_area(const Le1Evidence *evidence, Le1Trial *trial, GError **error) {
    if (!le1_machine_runs(&trial->machine, LE1_CUSTOM0))
        return true;
    g_autoptr(GString) versions = g_string_new("false");
    for (unsigned i = 0; i < evidence->assignments->len; i++)
        g_string_append_printf(versions, " OR v.id = %" G_GINT64_FORMAT,
                               ((Le1Assignment *)evidence->assignments->pdata[i])->version);
    return le1_store_custom_area(evidence->store, &trial->machine, versions->str,
                                 &trial->needs.custom_area_um2, error);
}

// Groups go round the contexts, so the busiest has the count over the contexts, rounded up.
static bool read_shares(Le1Evidence *evidence, unsigned workload, const Le1Trial *scalar,
                        bool *found, GError **error) {
    g_autoptr(sqlite3_stmt) launches =
        select_rows(evidence, "groups, cycles FROM launches", workload, &scalar->machine, error);
    if (!launches)
        return false;
    double *shares = &evidence->shares[workload * most_contexts()];
    g_autoptr(GError) failure = NULL;
    while (le1_sql_next(launches, &failure)) {
        double groups = MAX(sqlite3_column_double(launches, 0), 1);
        double part = sqlite3_column_double(launches, 1) / scalar->runs[workload].counters.cycles;
        for (uint32_t contexts = 1; contexts <= most_contexts(); contexts++)
            shares[contexts - 1] += part * ceil(groups / contexts) / groups;
    }
    *found = shares[0] > 0; // `launches` loses a version when another is swept
    return le1_sql_finished(&failure, error);
}

static GPtrArray *trials_of_core(const Le1Evidence *evidence, const Le1Machine *machine) {
    Le1Machine core = le1_machine_core(machine);
    return g_hash_table_lookup(evidence->by_core, &core);
}

// A program whose work depends on timing, or on the count of contexts, may break the argument.
static bool breaks_bound(const Le1Trial *witness, const Le1Trial *trial, unsigned workloads) {
    for (unsigned i = 0; witness->machine.contexts <= trial->machine.contexts && i < workloads; i++)
        if (le1_least_cycles(witness, i, &trial->machine) > (double)trial->runs[i].counters.cycles)
            return true;
    return false;
}

static void keep(Le1Evidence *evidence, Le1Trial *trial) {
    GPtrArray *kin = trials_of_core(evidence, &trial->machine);
    if (!kin) {
        Le1Machine core = le1_machine_core(&trial->machine);
        kin = g_ptr_array_new();
        g_hash_table_insert(evidence->by_core, g_memdup2(&core, sizeof core), kin);
    }
    unsigned workloads = evidence->assignments->len;
    evidence->bounds_hold &= trial->repeatable;
    for (unsigned i = 0; i < kin->len; i++)
        evidence->bounds_hold &= !breaks_bound(kin->pdata[i], trial, workloads) &&
                                 !breaks_bound(trial, kin->pdata[i], workloads);
    evidence->least_dram_bytes = MIN(evidence->least_dram_bytes, trial->needs.dram_bytes);
    g_ptr_array_add(kin, trial);
    g_ptr_array_add(evidence->trials, trial);
}

bool le1_evidence_add(Le1Evidence *evidence, const Le1Machine *machine, const Le1Trial **trial,
                      GError **error) {
    unsigned workloads = evidence->assignments->len;
    g_autofree Le1Trial *read = g_malloc0(sizeof(Le1Trial) + workloads * sizeof(Le1Work));
    read->machine = *machine;
    read->repeatable = true;
    bool found = true;
    for (unsigned i = 0; found && i < workloads; i++)
        if (!read_run(evidence, i, read, &found, error) ||
            (found && evidence->trials->len == 0 && !read_shares(evidence, i, read, &found, error)))
            return false;
    if (found && !read_custom_area(evidence, read, error))
        return false;
    *trial = found ? read : NULL;
    if (found)
        keep(evidence, g_steal_pointer(&read));
    return true;
}

const Le1Trial *le1_evidence_scalar(const Le1Evidence *evidence) {
    return evidence->trials->pdata[0];
}

const Le1Trial *le1_evidence_nearest(const Le1Evidence *evidence, const Le1Machine *machine) {
    const GPtrArray *kin = trials_of_core(evidence, machine);
    return kin ? kin->pdata[0] : le1_evidence_scalar(evidence);
}

// Of those with no more contexts, one that is timed as the machine is, or else the one with most.
const Le1Trial *le1_evidence_witness(const Le1Evidence *evidence, const Le1Machine *machine) {
    const GPtrArray *kin = trials_of_core(evidence, machine);
    const Le1Trial *witness = NULL;
    for (unsigned i = 0; kin && i < kin->len; i++) {
        const Le1Trial *trial = kin->pdata[i];
        uint32_t contexts = trial->machine.contexts;
        if (contexts == machine->contexts && trial->machine.banks == machine->banks)
            return trial;
        if (contexts <= machine->contexts && (!witness || contexts > witness->machine.contexts))
            witness = trial;
    }
    return witness;
}

Le1Needs le1_evidence_needs(const Le1Evidence *evidence, const Le1Machine *machine) {
    const Le1Trial *witness = le1_evidence_witness(evidence, machine);
    return witness ? witness->needs : (Le1Needs){.dram_bytes = evidence->least_dram_bytes};
}

double le1_least_cycles(const Le1Trial *witness, unsigned workload, const Le1Machine *machine) {
    const Le1Work *run = &witness->runs[workload];
    const Le1Counters *counted = &run->counters;
    if (witness->machine.contexts == machine->contexts && witness->machine.banks == machine->banks)
        return (double)counted->cycles;
    uint32_t busy = MIN(machine->contexts, MAX(run->groups, witness->machine.contexts));
    // Requests that still wait when a launch ends are served for free.
    double unserved = (double)run->launches * machine->contexts * machine->lsus;
    return MAX((double)(counted->context_cycles - counted->memory_stalls) / busy,
               ((double)counted->memory_ops - unserved) / machine->banks);
}

Le1Guess le1_evidence_guess(const Le1Evidence *evidence, unsigned workload,
                            const Le1Machine *machine) {
    const double serial_part = 0.15; // of the scalar schedule, which no width shortens
    const Le1Counters *scalar = &le1_evidence_scalar(evidence)->runs[workload].counters;
    double requests = (double)scalar->memory_ops;
    double issue =
        fmax(fmax((double)scalar->ops / machine->width, (double)scalar->alu_ops / machine->alus),
             fmax((double)scalar->mul_ops / machine->muls,
                  requests / MIN(machine->lsus, machine->banks)));
    double alone = (1 - serial_part) * issue + serial_part * (double)scalar->bundles +
                   (double)scalar->branch_stalls;
    double busiest = alone * evidence->shares[workload * most_contexts() + machine->contexts - 1];
    double queued = requests / machine->banks;
    return (Le1Guess){.cycles = machine->contexts == 1 ? busiest : hypot(busiest, queued),
                      .alone = alone / (double)scalar->cycles,
                      .bank_load = (queued + 1) / busiest};
}

bool le1_evidence_bounds_hold(const Le1Evidence *evidence) {
    return evidence->bounds_hold;
}
