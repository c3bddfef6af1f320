// Replays against the plain engine, on the fast road and the slow one.
#include "support.h"

#define MACHINES                                                                                   \
    WORDS("1C-2W-2A-1M-1L-1B", "2C-2W-2A-1M-1L-2B", "8C-2W-2A-1M-1L-2B", "8C-2W-2A-2M-1L-2B",      \
          "3C-4W-4A-2M-2L-4B")

static void every_benchmark_equals_the_plain_engine(G_GNUC_UNUSED void **state) {
    static const char *const sizes[][2] = {
        {"binarysearch", "4096"},
        {"bitonic", "1024"},
        {"fastwalsh", "1024"},
        {"floydwarshall", "32"},
        {"transpose", "128"},
        {"nbody", "256"},
        {"reduction", "8192"},
        {"radixsort", "16384"},
        {"bfs", "1024"},
        {"gaussian", "8"},
        {"nw", "48"},
        {"nn", "1000"},
        {"aes", "128"},
        {"fir", "256"},
        {"dct", "32"},
        {"sad", "32"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        g_autofree char *program = g_build_filename(LE1_BUILD_DIR, "benchmarks", sizes[i][0], NULL);
        Le1HostCommand command = {WORDS(program, "--size", sizes[i][1]), VENDOR_FILE, true};
        g_autoptr(GError) error = NULL;
        g_autoptr(Le1Workload) workload =
            le1_workload_record(&command, &(Le1RecordOptions){0}, &error);
        assert_no_error(error);
        assert_replays(workload, i % 2 ? WORDS("3C-4W-3A-2M-2L-4B") : WORDS("8C-2W-2A-1M-1L-2B"),
                       WORDS("self-check"));
    }
}

static void repeated_launches_count_as_if_they_ran(G_GNUC_UNUSED void **state) {
    g_autoptr(Le1Workload) workload = record(WORDS(HOST, "repeat", "6"));
    assert_replays(workload, MACHINES, WORDS("reference"));
}

static void atomics_with_one_result_are_verified_by_the_reference(G_GNUC_UNUSED void **state) {
    g_autoptr(Le1Workload) workload = record(WORDS(HOST, "total"));
    assert_replays(workload, MACHINES, WORDS("reference"));
}

static void a_race_that_the_host_overwrites_is_harmless(G_GNUC_UNUSED void **state) {
    g_autoptr(Le1Workload) workload = record(WORDS(HOST, "overwritten"));
    assert_replays(workload, MACHINES, WORDS("reference"));
}

static void results_that_depend_on_timing_are_judged_by_the_program(G_GNUC_UNUSED void **state) {
    g_autoptr(Le1Workload) workload = record(WORDS(HOST, "enqueue"));
    assert_replays(workload, MACHINES, WORDS("reference", "exit status"));

    g_autoptr(GBytes) bytes = le1_workload_to_bytes(workload);
    g_autoptr(Le1Workload) stored = le1_workload_from_bytes(bytes, NULL);
    assert_replays(stored, MACHINES, WORDS("reference", "none"));

    g_autoptr(Le1Workload) strict = record(WORDS(HOST, "enqueue", "1"));
    Le1Outcome outcome = replay_on(strict, "4C-1W-1A-1M-1L-1B", 0);
    assert_false(outcome.verified);
    assert_fails(&outcome.error, LE1_ERROR_FAILED, "exit status 1");
}

static void a_recording_serves_only_machines_that_agree(G_GNUC_UNUSED void **state) {
    const Le1Machine two = machine_named("2C-1W-1A-1M-1L-1B");
    const Le1RecordOptions options = {.machines = &two, .machine_count = 1};
    for (const char *const *habit = WORDS("units_decide", "units_printed"); *habit; habit++) {
        g_autoptr(Le1Workload) workload = le1_workload_record(
            &(Le1HostCommand){WORDS(HOST, *habit), VENDOR_FILE}, &options, NULL);
        assert_replays(workload,
                       WORDS("1C-2W-2A-1M-1L-1B", "2C-2W-2A-1M-1L-2B", "4C-1W-1A-1M-1L-1B"),
                       WORDS("reference", "reference", "exit status"));
        g_autoptr(GBytes) bytes = le1_workload_to_bytes(workload);
        g_autoptr(Le1Workload) stored = le1_workload_from_bytes(bytes, NULL);
        Le1Outcome outcome = replay_on(stored, "2C-2W-2A-1M-1L-2B", 0);
        assert_int_equal(outcome.launch_count, g_str_equal(*habit, "units_decide") ? 2 : 1);
        le1_outcome_clear(&outcome);
        outcome = replay_on(stored, "4C-1W-1A-1M-1L-1B", 0);
        assert_fails(&outcome.error, LE1_ERROR_FAILED, "compute units");
    }
}

static void the_limit_on_cycles_fails_only_the_machines_past_it(G_GNUC_UNUSED void **state) {
    g_autoptr(Le1Workload) workload = record(WORDS(HOST, "spin", "50"));
    const Le1Machine machines[] = {machine_named("8C-2W-2A-1M-1L-8B"),
                                   machine_named("1C-2W-2A-1M-1L-1B")};
    Le1Outcome unlimited = replay_on(workload, "8C-2W-2A-1M-1L-8B", 0), outcomes[2];
    uint64_t cycles = unlimited.launches[0].counters.cycles;
    le1_workload_replay(workload, machines, 2, &(Le1ReplayOptions){LE1_PRESET_FULL, cycles},
                        outcomes);
    assert_true(outcomes[0].verified);
    assert_int_equal(outcomes[0].launches[0].counters.cycles, cycles);
    assert_false(outcomes[1].verified);
    assert_fails(&outcomes[1].error, LE1_ERROR_FAULT, "limit on cycles");
    le1_outcome_clear(&outcomes[0]);
    le1_outcome_clear(&unlimited);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(repeated_launches_count_as_if_they_ran),
        cmocka_unit_test(atomics_with_one_result_are_verified_by_the_reference),
        cmocka_unit_test(a_race_that_the_host_overwrites_is_harmless),
        cmocka_unit_test(results_that_depend_on_timing_are_judged_by_the_program),
        cmocka_unit_test(a_recording_serves_only_machines_that_agree),
        cmocka_unit_test(the_limit_on_cycles_fails_only_the_machines_past_it),
        cmocka_unit_test(every_benchmark_equals_the_plain_engine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
