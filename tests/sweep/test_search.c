// `search` against full sweeps of small spaces.
#include "tests/sweep/shell.h"

#define SPACE "--contexts 1-6,8,12,20 --width 1,2,4"
#define NAMES "--format json | jq -r '[.[].config] | sort | .[]'"

static void a_proven_answer_is_the_full_sweeps(void **state) {
    (void)state;
    write_kernel("k", "int x = 0; for (int j = 0; j < i % 16; j++) x += in[j] * i; out[i] = x;");
    run(0, "le1-dse sweep --bench fastwalsh --size 1024 --kernel k.sim " SPACE);
    static const struct {
        const char *command, *question;
    } cases[] = {
        {"pareto", "--bench k"},
        {"pareto", "--bench fastwalsh --minimize energy_uj,power_mw --maximize speedup"},
        {"pareto", "--bench k:3,fastwalsh --where 'banks > 1 and time_us < 100'"},
        {"pareto", "--bench k,fastwalsh:0.01 --mix sum --minimize cycles,area_rel"},
        {"best", "--bench k --minimize time_us --where 'power_mw < 120'"},
        {"best", "--bench k --minimize time_us --power-cap 40 --where 'clock_mhz > 150'"},
        {"pareto", "--bench k --minimize time_us,energy_uj,power_mw --clock 100 --power-cap 8"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *size = strstr(cases[i].question, "fastwalsh") ? "--size 1024" : "";
        const char *found = run(
            0, "set -o pipefail; le1-dse search %s %s --budget 1000 --seed %zu " SPACE " " NAMES,
            cases[i].question, size, i);
        assert_contains(messages(), "is proven");
        assert_contains(messages(), "Simulated 0 runs");
        assert_false(g_regex_match_simple("Tried (\\d+) of \\1 ", messages(), 0, 0));
        assert_string_equal(found,
                            run(0, "le1-dse %s %s " NAMES, cases[i].command, cases[i].question));
    }
}

// Each context's stack adds to the memory, so a machine is larger than its guess.
static void a_lower_limit_on_area_loses_no_machine(void **state) {
    (void)state;
    write_kernel("k", "volatile int t[60000]; t[i] = in[i]; out[i] = t[i];");
    run(0, "le1-dse sweep --kernel k.sim --contexts 1-6 --width 1");
    g_autofree char *limit = g_strchomp(
        g_strdup(run(0, "le1-dse query --format csv 'select min(area_rel) - 1e-6 from totals"
                        " where contexts = 6' | tail -n 1")));
    const char *found = run(0,
                            "le1-dse search --bench k --contexts 1-6 --width 1 --minimize area_rel"
                            " --where 'area_rel > %s' --format name",
                            limit);
    assert_contains(messages(), "is proven");
    assert_string_equal(found, "6C-1W-1A-1M-1L-1B");
}

static void the_answer_follows_from_the_seed_and_keeps_to_the_budget(void **state) {
    (void)state;
    write_kernel("k", "out[i] = in[i] * in[255 - i] + in[i / 2];");
    const char *search = "le1-dse search --kernel k.sim --contexts 1-64 --width 1-16 --muls 1-16"
                         " --lsus 1-16 --budget 24 --format csv";
    const char *first =
        run(0, "env time -o peak -f %%M %s -j1 && test $(<peak) -lt 1048576", search);
    assert_contains(messages(), "only the best found");
    assert_string_equal(ask("select count(*), min(verified) from totals"), "24,1");
    assert_string_not_equal(run(0, "%s --seed 2", search), first);
    run(0, "%s --bench fir --size 128", search);
    assert_null(strstr(messages(), "Left out"));
    assert_string_equal(run(0, "%s -j8", search), first);
    assert_contains(messages(), "Simulated 0 runs");
}

static void an_impossible_condition_is_said(void **state) {
    (void)state;
    write_kernel("k", "out[i] = in[i];");
    run(1, "le1-dse search --kernel k.sim --where 'power_mw < 1'");
    assert_contains(messages(), "no machine");
    assert_null(strstr(messages(), "is proven"));
    run(1, "le1-dse search --kernel k.sim --power-cap 0.5");
    assert_contains(messages(), "--power-cap");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(a_proven_answer_is_the_full_sweeps),
        FOLDER_TEST(the_answer_follows_from_the_seed_and_keeps_to_the_budget),
        FOLDER_TEST(a_lower_limit_on_area_loses_no_machine),
        FOLDER_TEST(an_impossible_condition_is_said),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
