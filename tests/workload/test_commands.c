// dump and profile, against what a sweep stored.
#include "support.h"

#include <glib/gstdio.h>
#include <unistd.h>

#define CONFIG "4C-2W-2A-1M-1L-2B"
#define BLUR LE1_BUILD_DIR "/tests/workload/example_blur"

static uint64_t number_after(const char *text, const char *label) {
    assert_contains(text, label);
    return g_ascii_strtoull(strstr(text, label) + strlen(label), NULL, 10);
}

static uint64_t stored(const char *column, const char *rows) {
    g_autofree char *query = g_strdup_printf(
        "query --format csv \"select %s from %s and config = '" CONFIG "'\"", column, rows);
    g_autofree char *out = run_tool(0, query);
    return number_after(out, "\n");
}

static uint64_t sum_of(const char *json, const char *key) {
    g_autofree char *label = g_strdup_printf("\"%s\":", key);
    uint64_t sum = 0;
    for (const char *at = json; (at = strstr(at, label)); at++)
        sum += number_after(at, label);
    return sum;
}

static int sweep(void **state) {
    if (enter_scratch(state) != 0)
        return -1;
    g_free(run_tool(0, "sweep --bench bitonic,nw --size bitonic=2048,nw=48 --config " CONFIG));
    g_free(
        run_tool(0, "sweep --config " CONFIG " --kernel '" LE1_SOURCE_DIR "/examples/scan.sim'"));
    assert_int_equal(symlink(BLUR, "blur"), 0);
    g_free(run_tool(0, "sweep --config " CONFIG " -- ./blur 32"));
    return g_unlink("blur");
}

static void dumped_launches_take_the_stored_cycles(G_GNUC_UNUSED void **state) {
    static const char *const cases[][3] = {
        {"bitonic", "0", "--size 2048"},
        {"bitonic", "65", "--size 2048"},
        {"nw", "3", "--size 48"},
        {"scan", "0", ""},
        {"blur", "0", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *dump =
            g_strdup_printf("dump --config " CONFIG " --out d --bench %s --launch %s %s",
                            cases[i][0], cases[i][1], cases[i][2]);
        g_free(run_tool(0, dump));
        g_autofree char *json = run_tool(0, "sim d/model.xml --engine plain --format json");
        g_autofree char *rows = g_strdup_printf("launches where bench = '%s' and launch = %s",
                                                cases[i][0], cases[i][1]);
        assert_int_equal(number_after(json, "\"cycles\":"), stored("cycles", rows));
        assert_int_equal(sum_of(json, "bank_conflicts"), stored("bank_conflicts", rows));
    }
    g_autofree char *passes = run_tool(0, "dump --config " CONFIG " --bench scan --passes");
    assert_true(strlen(passes) > 1000 && g_file_test("dump/kernel.s", G_FILE_TEST_EXISTS));
    g_autofree char *refusal = run_tool(2, "dump --config " CONFIG " --bench scan --launch 1");
    assert_contains(refusal, "launches 0 to 0");
}

static void profiles_add_up_to_the_stored_counters(G_GNUC_UNUSED void **state) {
    static const char *const cases[][2] = {
        {"nw/nw_kernel2 --size 48 --by line", "results where kernel = 'nw_kernel2'"},
        {"blur --by bundle", "totals where bench = 'blur'"},
    };
    const char *const *counters =
        WORDS("context_cycles", "bundles", "empty_bundles", "ops", "nops", "fetch_stalls",
              "branch_stalls", "memory_stalls", "bank_conflicts");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *profile =
            g_strconcat("profile --format json --config " CONFIG " --bench ", cases[i][0], NULL);
        g_autofree char *json = run_tool(0, profile);
        for (const char *const *counter = counters; *counter; counter++)
            assert_int_equal(sum_of(json, *counter), stored(*counter, cases[i][1]));
    }
    g_autofree char *causes =
        run_tool(0, "profile --format json --config " CONFIG " --bench scan --by cause");
    assert_int_equal(sum_of(causes, "cycles"), 4 * stored("cycles", "totals where bench = 'scan'"));
}

static void a_profile_shows_the_source_from_the_database_alone(G_GNUC_UNUSED void **state) {
    g_autofree char *summary =
        run_tool(0, "profile --config " CONFIG " --bench blur --out callgrind");
    assert_contains(summary, "sum += in[clamp(");
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents("callgrind", &text, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
    uint64_t cycles = 0;
    for (char **line = lines; *line; line++)
        if (g_str_has_prefix(*line, "0x"))
            cycles += number_after(strchr(*line, ' ') + 1, " ");
    assert_int_equal(cycles, number_after(text, "summary:"));
    assert_int_equal(cycles, stored("context_cycles", "totals where bench = 'blur'"));
}

static void the_program_judges_what_was_left_unverified(G_GNUC_UNUSED void **state) {
#define VERDICT "query --db race.db --format csv 'select checked_by from totals where banks > 1'"
#define SWEEP_RACE "sweep --db race.db --config "
    for (int strict = 0; strict <= 1; strict++) { // a strict one rejects what several contexts give
        g_autofree char *program = g_strdup_printf(" --name race -- '%s' enqueue %d", HOST, strict);
        g_autofree char *record = g_strconcat(SWEEP_RACE "1C-1W-1A-1M-1L-1B", program, NULL);
        g_autofree char *judge = g_strconcat(SWEEP_RACE CONFIG, program, NULL);
        g_free(run_tool(0, record));
        g_free(run_tool(0, SWEEP_RACE CONFIG " --bench race"));
        g_autofree char *before = run_tool(0, VERDICT);
        assert_string_equal(before, "checked_by\nnone\n");
        g_free(run_tool(strict, judge));
        g_autofree char *after = run_tool(0, VERDICT);
        assert_string_equal(after, strict ? "checked_by\n" : "checked_by\nexit status\n");
        assert_int_equal(g_unlink("race.db"), 0);
    }
}

static void a_profile_is_of_the_stored_experiment(G_GNUC_UNUSED void **state) {
    g_free(run_tool(
        0, "sweep --db odd.db --bench nw --size 16 --opt basic --refill 0 --config " CONFIG));
    g_autofree char *summary = run_tool(0, "profile --db odd.db --bench nw --config " CONFIG);
    assert_contains(summary, "(preset basic, refill 0, size 16)");
    g_autofree char *json = run_tool(0, "profile --format json --bench nw --config " CONFIG);
    assert_int_equal(sum_of(json, "ops"), stored("ops", "totals where bench = 'nw'"));
}

static void no_output_replaces_a_database(G_GNUC_UNUSED void **state) {
    g_free(run_tool(0, "dump --config " CONFIG " --bench scan --out kept"));
    g_free(run_tool(2, "sim kept/model.xml --dram-out results/results.db"));
    g_free(run_tool(2, "profile --config " CONFIG " --bench scan --out results/results.db"));
    assert_int_equal(stored("count(*)", "totals where true"), 4);
}

static void the_bottleneck_follows_the_machine(G_GNUC_UNUSED void **state) {
    static const char *const cases[][2] = {
        {"bitonic --size 2048 --launch 0 --config 4C-4W-4A-2M-1L-1B", "Memory stalls take"},
        {"nw --size 48 --launch 0 --config 8C-1W-1A-1M-1L-8B", "as few as 1 group"},
        {"blur --config 1C-1W-1A-1M-1L-1B", "try a wider core"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *profile = g_strconcat("profile --bench ", cases[i][0], NULL);
        g_autofree char *summary = run_tool(0, profile);
        assert_contains(summary, cases[i][1]);
    }
    g_autofree char *refusal = run_tool(2, "profile --config " CONFIG " --bench scan/scann");
    assert_contains(refusal, "unknown kernel");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dumped_launches_take_the_stored_cycles),
        cmocka_unit_test(profiles_add_up_to_the_stored_counters),
        cmocka_unit_test(a_profile_shows_the_source_from_the_database_alone),
        cmocka_unit_test(the_program_judges_what_was_left_unverified),
        cmocka_unit_test(a_profile_is_of_the_stored_experiment),
        cmocka_unit_test(no_output_replaces_a_database),
        cmocka_unit_test(the_bottleneck_follows_the_machine),
    };
    return cmocka_run_group_tests(tests, sweep, leave_scratch);
}
