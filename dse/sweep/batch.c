#include "dse/sweep/batch.h"

// A batch's results wait in memory until it ends, and a kill loses them.
enum { MAX_BATCH_LAUNCHES = 250000, MAX_BATCH_MACHINES = 512 };

// Each half traces again. Halving pays if a half takes at most this share of the whole's time.
static const double worthwhile_half = 0.8;

static Le1Batch *batch_new(Le1Assignment *assignment, Le1Preset preset) {
    Le1Batch *batch = g_new(Le1Batch, 1);
    *batch = (Le1Batch){assignment, preset, g_array_new(false, false, sizeof(Le1Machine))};
    return batch;
}

void le1_batch_free(Le1Batch *batch) {
    g_array_unref(batch->machines);
    g_free(batch);
}

GPtrArray *le1_batches_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)le1_batch_free);
}

void le1_batches_by_core(Le1Assignment *assignment, Le1Preset preset, const GArray *machines,
                         GPtrArray *batches) {
    g_autoptr(GHashTable) by_core =
        g_hash_table_new_full(le1_machine_hash, le1_machine_equal, g_free, NULL);
    for (unsigned i = 0; i < machines->len; i++) {
        const Le1Machine *machine = &g_array_index(machines, Le1Machine, i);
        Le1Machine core = le1_machine_core(machine);
        Le1Batch *batch = g_hash_table_lookup(by_core, &core);
        if (!batch) {
            batch = batch_new(assignment, preset);
            g_hash_table_insert(by_core, g_memdup2(&core, sizeof core), batch);
            g_ptr_array_add(batches, batch);
        }
        g_array_append_vals(batch->machines, machine, 1);
    }
}

static double cost_of(const Le1Batch *batch, unsigned first, unsigned count) {
    return le1_workload_cost(batch->assignment->workload,
                             &g_array_index(batch->machines, Le1Machine, first), count);
}

// Machines that are timed together, or are timed only once, stay neighbours when a batch is halved.
static int by_timing(const void *left, const void *right) {
    const Le1Machine *a = left, *b = right;
    return a->refill != b->refill       ? (int)a->refill - (int)b->refill
           : a->contexts != b->contexts ? (int)a->contexts - (int)b->contexts
                                        : (int)a->banks - (int)b->banks;
}

void le1_batches_join(GPtrArray *batches) {
    gsize count;
    g_autofree Le1Batch **cores = (Le1Batch **)g_ptr_array_steal(batches, &count);
    for (Le1Preset preset = 0; preset < LE1_PRESET_COUNT; preset++) {
        g_autoptr(GHashTable) by_code = g_hash_table_new(g_int64_hash, g_int64_equal);
        for (gsize i = 0; i < count; i++) {
            if (!cores[i] || cores[i]->preset != preset)
                continue;
            Le1Batch *core = g_steal_pointer(&cores[i]);
            Le1Batch *same = core->compiled ? g_hash_table_lookup(by_code, &core->code) : NULL;
            if (same) {
                g_array_append_vals(same->machines, core->machines->data, core->machines->len);
                le1_batch_free(core);
                continue;
            }
            if (core->compiled)
                g_hash_table_insert(by_code, &core->code, core);
            g_ptr_array_add(batches, core);
        }
    }
    for (unsigned i = 0; i < batches->len; i++) {
        Le1Batch *batch = batches->pdata[i];
        g_array_sort(batch->machines, by_timing);
        batch->cost = cost_of(batch, 0, batch->machines->len);
    }
}

static bool should_halve(const Le1Batch *batch, double fair_share) {
    unsigned count = batch->machines->len, half = count / 2;
    uint64_t launches = (uint64_t)count * le1_workload_launch_count(batch->assignment->workload);
    if (count == 1)
        return false;
    if (count > MAX_BATCH_MACHINES || launches > MAX_BATCH_LAUNCHES)
        return true;
    return batch->cost > fair_share &&
           MAX(cost_of(batch, 0, half), cost_of(batch, half, count - half)) <
               worthwhile_half * batch->cost;
}

void le1_batches_split(GPtrArray *batches, unsigned jobs) {
    double total = 0;
    for (unsigned i = 0; i < batches->len; i++)
        total += ((Le1Batch *)batches->pdata[i])->cost;
    for (unsigned i = 0; i < batches->len; i++) {
        Le1Batch *batch = batches->pdata[i];
        while (should_halve(batch, total / jobs)) {
            unsigned count = batch->machines->len, half = count / 2;
            Le1Batch *rest = batch_new(batch->assignment, batch->preset);
            g_array_append_vals(rest->machines, &g_array_index(batch->machines, Le1Machine, half),
                                count - half);
            g_array_set_size(batch->machines, half);
            batch->cost = cost_of(batch, 0, half);
            rest->cost = cost_of(rest, 0, count - half);
            g_ptr_array_add(batches, rest);
        }
    }
}

static int by_falling_cost(const void *left, const void *right, void *data) {
    Le1Batch **batches = data;
    double a = batches[*(const unsigned *)left]->cost, b = batches[*(const unsigned *)right]->cost;
    return (a < b) - (a > b);
}

// The longest batch first, each to the shard that has least so far.
unsigned *le1_batches_deal(const GPtrArray *batches, unsigned count) {
    g_autofree unsigned *order = g_new(unsigned, batches->len + 1);
    for (unsigned i = 0; i < batches->len; i++)
        order[i] = i;
    g_qsort_with_data(order, batches->len, sizeof *order, by_falling_cost, batches->pdata);
    g_autofree double *loads = g_new0(double, count);
    unsigned *shards = g_new(unsigned, batches->len + 1);
    for (unsigned i = 0; i < batches->len; i++) {
        unsigned lightest = 0;
        for (unsigned shard = 1; shard < count; shard++)
            lightest = loads[shard] < loads[lightest] ? shard : lightest;
        loads[lightest] += ((Le1Batch *)batches->pdata[order[i]])->cost;
        shards[order[i]] = lightest;
    }
    return shards;
}

void le1_batches_keep_shard(const GPtrArray *batches, const unsigned *shards, unsigned shard,
                            GPtrArray *assignments) {
    for (unsigned i = 0; i < assignments->len; i++)
        le1_assignment_want_nothing(assignments->pdata[i]);
    for (unsigned i = 0; i < batches->len; i++) {
        const Le1Batch *batch = batches->pdata[i];
        if (shards[i] == shard)
            g_array_append_vals(batch->assignment->machines[batch->preset], batch->machines->data,
                                batch->machines->len);
    }
}
