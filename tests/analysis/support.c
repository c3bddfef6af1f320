#include "tests/analysis/support.h"

#include "dse/sweep/benchmarks.h"
#include "machine/space.h"

#include <math.h>

static Le1Space *space_of(const char *axes) {
    g_auto(GStrv) words = g_strsplit_set(axes ? axes : "", " =", -1);
    const char *lists[LE1_AXIS_COUNT] = {0};
    for (char **word = words; *word; word += 2)
        for (Le1Axis axis = 0; axis < LE1_AXIS_COUNT; axis++)
            if (g_str_equal(le1_axes[axis].name, word[0]))
                lists[axis] = word[1];
    Le1Space *space = le1_space_new(lists, NULL);
    assert_non_null(space);
    return space;
}

// Roughly as a real kernel behaves, with the first one bound by the units and the second by memory.
static Le1LaunchOutcome made_up_launch(const Made *made, const Le1Machine *machine, unsigned index,
                                       GRand *random) {
    uint32_t groups = made->groups ? made->groups : 64, busy = MIN(groups, machine->contexts);
    double noise = g_rand_double_range(random, 1, 1.1) * (made->preset == LE1_PRESET_FULL ? 1 : 2);
    double issue = (1 + 0.6 * (machine->alus + machine->lsus - 2)) * (*machine->ext ? 1.3 : 1);
    Le1Counters counters = {.alu_ops = 40000, .mul_ops = 2000, .control_ops = 1000};
    counters.memory_ops = index % 2 ? 30000 : 5000;
    counters.ops = 43000 + counters.memory_ops;
    counters.empty_bundles = counters.nops = 2000;
    counters.bundles = (uint64_t)(noise * counters.ops / MIN(issue, machine->width)) + 2000;
    counters.fetch_stalls = 4000 / machine->width;
    counters.branch_stalls = 1000 * machine->refill;
    counters.memory_stalls = counters.memory_ops * (busy * machine->lsus - 1) / machine->banks / 2;
    counters.context_cycles =
        counters.bundles + counters.fetch_stalls + counters.branch_stalls + counters.memory_stalls;
    counters.cycles = counters.context_cycles / busy + 100;
    if (made->coarse)
        counters.cycles = 200000 * g_rand_int_range(random, 1, 3);
    return (Le1LaunchOutcome){index % 2 ? "second" : "first", groups, 4096,
                              1024 * (made->dram_kib ? made->dram_kib : 64), counters};
}

void add_results(const char *db, Made made) {
    g_autoptr(Le1Store) store = le1_store_open(db, LE1_STORE_ANY, NULL);
    const Le1Benchmark *benchmark = le1_benchmark_find(made.bench);
    Le1Version version = {made.bench,
                          made.size,
                          benchmark ? "benchmark" : "program",
                          benchmark && benchmark->size == made.size,
                          made.digest,
                          .tag = made.tag};
    g_autoptr(GBytes) recording = g_bytes_new_static("none", 4);
    int64_t id;
    assert_true(le1_store_select_version(store, &version, recording, &id, NULL));

    g_autoptr(Le1Space) space = space_of(made.axes);
    g_autoptr(GRand) random = g_rand_new_with_seed(g_str_hash(made.digest) + made.preset);
    size_t count = le1_space_count(space);
    g_autofree Le1Machine *machines = g_new(Le1Machine, count);
    g_autofree Le1Outcome *outcomes = g_new0(Le1Outcome, count);
    unsigned launches = made.launches ? made.launches : 4;
    for (size_t i = 0; i < count; i++) {
        machines[i] = le1_space_machine(space, i);
        outcomes[i] =
            (Le1Outcome){NULL, g_new(Le1LaunchOutcome, launches), launches, true, "reference"};
        for (unsigned launch = 0; launch < launches; launch++)
            outcomes[i].launches[launch] = made_up_launch(&made, &machines[i], launch, random);
        if (made.fail_every && (i + 1) % made.fail_every == 0)
            le1_fail(&outcomes[i].error, LE1_ERROR_FAULT, "made to fail");
    }
    assert_true(le1_store_add_outcomes(store, id, made.preset, machines, outcomes, count, NULL));
    for (size_t i = 0; i < count; i++)
        le1_outcome_clear(&outcomes[i]);
}

Le1Table *query(const char *db, const char *sql) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Le1Store) store = le1_store_open(db, LE1_STORE_EXISTING, NULL);
    Le1Table *rows =
        le1_table_read(le1_sql_prepare(le1_store_db(store), &error, "%s", sql), &error);
    if (!rows)
        fail_msg("%s", error->message);
    return rows;
}

void expect(int status, const char *command, const char *pattern) {
    const char *out = run(status, "set -e; %s", command);
    g_autofree char *both = g_strconcat(out, *out ? "\n" : "", messages(), NULL);
    if (!g_pattern_match_simple(pattern, both))
        fail_msg("%s\nprinted: %s\nnot: %s", command, both, pattern);
}

void assert_close(double a, double b) {
    if (!(fabs(a - b) <= 1e-9 * fabs(b)))
        fail_msg("%.17g is not %.17g", a, b);
}
