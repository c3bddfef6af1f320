// What the commands say, and how they refuse.
#include "tests/analysis/support.h"

#define DB "results/results.db"
#define FULL LE1_PRESET_FULL
#define FEW "contexts=1,4 width=1,2"

static void one_experiment_is_chosen_or_asked_for(void **state) {
    (void)state;
    add_results(DB, (Made){"nw", 64, "a", .preset = LE1_PRESET_BASIC, FEW " refill=0"});
    expect(0, "le1-dse best", "*nw: preset basic, refill 0, size 64,*");
    add_results(DB, (Made){"nw", 128, "b", .preset = LE1_PRESET_BASIC, FEW " refill=0,1"});
    expect(2, "le1-dse best", "*--size*64, 128*");
    expect(2, "le1-dse pareto --size 128", "*--refill*0, 1*");
    expect(0, "le1-dse best --refill 1", "*refill 1, size 128,*");
    expect(0, "le1-dse best --size 128,nw=64", "*size 64,*");
    expect(2, "le1-dse best --size 64,128", "*one size*");
    expect(2, "le1-dse best --size 64 --opt full", "*no results with --opt full, only with basic*");
    add_results(DB, (Made){"nw", 256, "c", .preset = FULL, FEW " refill=0,3"});
    add_results(DB, (Made){"nw", 256, "c", .preset = LE1_PRESET_ALIGN, FEW});
    expect(0, "le1-dse best", "*preset full, refill 3, size 256,*");
    add_results(DB, (Made){"mine", 0, "d", .preset = LE1_PRESET_UNROLL, FEW});
    expect(2, "le1-dse best --bench nw,mine", "*no --opt in common*");
    expect(0, "le1-dse best --bench nw/first,nw/second", "*refill 3, default sizes,*");
    expect(0, "le1-dse best --bench nw/first,nw/second --size 64", "*refill 0, size nw=64,*");
    expect(0, "le1-dse best --bench thesis", "*nw: preset full*");
}

static void mistakes_are_named(void **state) {
    (void)state;
    expect(2, "le1-dse best", "*no database*");
    add_results(DB, (Made){"blur", 0, "a", .preset = FULL, FEW});
    expect(2, "le1-dse best --bench blurr", "*\"blurr\"*blur*");
    expect(2, "le1-dse best --bench nbody", "*nbody has not been swept*");
    expect(2, "le1-dse best --bench blur/frist", "*kernel*first*");
    expect(2, "le1-dse best --bench blur:0", "*weight*");
    expect(2, "le1-dse best --minimize time_ms", "*time_us*");
    expect(2, "le1-dse best --minimize config", "*numeric column*");
    expect(2, "le1-dse best --where 'powr_mw < 1'", "*powr_mw < 1*did you mean power_mw*");
    expect(2, "le1-dse best --where '1; drop table totals'", "*one SQL statement*");
    expect(2, "le1-dse best --where '1) union select 999 where (1'", "*in the condition*");
    expect(2, "le1-dse best --clock 0", "*more than 0*");
    expect(2, "le1-dse plan", "*--reconfig-us*");
    expect(2, "le1-dse plot speedups", "*\"speedups\"*speedup*");
    expect(2, "le1-dse plot speedup --baseline 8C-1W-1A-1M-1L-1B", "*baseline*no result*");
    expect(1, "le1-dse plot presets", "*--opt basic,full*");
    expect(1, "PATH=" LE1_BUILD_DIR " le1-dse plot", "*apt-get install gnuplot*");
    expect(2, "le1-dse report --out " DB, "*is a database*");
    expect(0, "le1-dse report --out /dev/fd/1 | grep -c '</html>'", "1\n*");
}

static void an_empty_answer_blames_a_condition(void **state) {
    (void)state;
    add_results(DB, (Made){"w", 0, "a", .preset = FULL, FEW});
    expect(1, "le1-dse best --where 'banks between 2 and 4 AND power_mw < 9 and area_rel < 9'",
           "*\"power_mw < 9\" removed the last * their power_mw runs from *");
    expect(1, "le1-dse pareto --contexts 4 --where 'contexts < 3' --format json",
           "[]\n*\"contexts < 3\" removed*from 4 to 4*");
    expect(1, "le1-dse best --where 'width > 8 and banks > 0 or alus > 8'",
           "*\"width > 8 and banks > 0 or alus > 8\" removed*");
    expect(1, "le1-dse best --alus 5-8", "*\"alus in (5, 6, 7, 8)\" removed*");
    expect(1, "le1-dse best --power-cap 0.5", "*--power-cap 0.5*leakage*");
}

static void answers_come_with_their_caveats(void **state) {
    (void)state;
    add_results(DB, (Made){"narrow", 0, "a", .preset = FULL, FEW, .groups = 2, .fail_every = 9});
    add_results(DB, (Made){"wide", 0, "b", .preset = FULL, "contexts=1,2,4 width=1,2"});
    expect(0, "le1-dse best --bench narrow,wide:3",
           "*Left out 4 machines that failed*Left out * that did not run every*"
           "narrow/first has at most 2 work-groups*narrow has a share of 25.0%*is an estimate*");
    // The chip with four contexts was measured at a faster clock than the one with two.
    expect(0,
           "le1-dse best --bench wide --config 4C-2W-2A-1M-1L-4B,2c-2w-2a-1m-1l-2b --maximize "
           "fmax_mhz",
           "*4C-2W-2A-1M-1L-4B*384.9*85.3177*measured*smooth trend*2C-2W-2A-1M-1L-2B*");
    expect(0, "sqlite3 " DB " 'update runs set verified = 0' && le1-dse pareto --bench wide",
           "*of the machines could not be verified*");
    // Far below every Fmax, the trend of Fmax decides nothing.
    expect(0,
           "for cap in 8 10 12 14 16; do le1-dse best --bench wide --clock 50 --maximize power_mw"
           " --where \"power_mw < $cap\"; done 2>&1 | grep -c 'smooth trend' || true",
           "0\n");
}

static void programs_get_the_columns_of_totals(void **state) {
    (void)state;
    add_results(DB, (Made){"w", 0, "a", .preset = FULL, FEW});
    const char *best = run(0, "le1-dse best --format json --minimize energy_uj");
    const char *row =
        run(0, "le1-dse query --format json 'select * from totals order by energy_uj limit 1'");
    assert_string_equal(best, row);
    const char *name = run(0, "le1-dse best --format name --minimize area_rel");
    assert_string_equal(name, "1C-1W-1A-1M-1L-1B");
    expect(0, "le1-dse plan --reconfig-us 5 --format json | jq -c '.[3] | [.launch, .kernel]'",
           "[3,\"second\"]\n*");
}

static void compare_sets_versions_side_by_side(void **state) {
    (void)state;
    add_results(DB, (Made){"blur", 0, "a", "before", FULL, .launches = 1});
    g_autoptr(Le1Table) before = query(DB, "SELECT cycles FROM results ORDER BY config");
    add_results(DB, (Made){"blur", 0, "b", .preset = FULL, FEW});
    g_autoptr(Le1Table) after = query(DB, "SELECT cycles FROM results ORDER BY config, kernel");
    g_autofree char *pattern = g_strdup_printf(
        "kernel,config,cycles_before,cycles_after,*\nfirst,1C-1W-1A-1M-1L-1B,%.0f,%.0f,*"
        "\nsecond,1C-1W-1A-1M-1L-1B,,*first is 0.5* times as fast*second did not run in both*",
        le1_table_number(before, 0, "cycles"), le1_table_number(after, 0, "cycles"));
    expect(0, "le1-dse compare blur@before blur --format csv", pattern);
    expect(0, "le1-dse compare blur@before blur --contexts 1 --width 1 2>/dev/null | wc -l", "3\n");
    expect(2, "le1-dse compare blur@never blur", "*blur@never has no results*");
    expect(2, "le1-dse compare blur blur", "*two versions*");
}

static void results_of_different_tools_are_not_mixed(void **state) {
    (void)state;
    add_results(DB, (Made){"old", 0, "a", "v1", FULL, FEW});
    expect(0, "sqlite3 " DB " \"update version_rows set tool = 'earlier'\"", "");
    add_results(DB, (Made){"new", 0, "b", .preset = FULL, FEW});
    expect(2, "le1-dse best", "*different compilers*sweep old again*");
    expect(2, "le1-dse pareto --bench old,new", "*different compilers*sweep old again*");
    expect(0, "le1-dse best --bench old", "*results of old come from*another compiler*");
    expect(0, "le1-dse compare old@v1 new", "*results of old@v1 come from*another compiler*");
    expect(0, "le1-dse best --bench new 2>&1 | grep -c 'another compiler' || true", "0\n");
}

static void a_failed_sweep_does_not_leave_old_results_as_the_answer(void **state) {
    (void)state;
    add_results(DB, (Made){"w", 0, "a", "good", FULL, FEW});
    expect(1, "le1-dse sweep --name w -- false", "*exit status 1*");
    expect(2, "le1-dse best", "*last sweep of w failed*w@*");
    expect(0, "le1-dse best --bench w@good", "*w@good: preset full*");
    add_results(DB, (Made){"w", 0, "a", .preset = FULL, FEW});
    expect(0, "le1-dse best --format name --where \"config = '4c-1w-1a-1m-1l-2b'\"",
           "4C-1W-1A-1M-1L-2B\n*");
}

static void a_technology_applies_once_or_for_good(void **state) {
    (void)state;
    add_results(DB, (Made){"w", 0, "a", .preset = FULL, FEW});
    run(0, "le1-dse reprice --show | sed 's/umc65/mine/; s/384.9/777/; s/$/\\r/' >é.ini");
#define ASK "le1-dse best --config 4C-2W-2A-1M-1L-4B"
    expect(0, ASK " --tech é.ini", "* 777 *technology mine*");
    expect(0, ASK, "* 384.9 *technology umc65*");
    expect(0, "le1-dse reprice --tech é.ini && " ASK, "* 777 *technology mine*");
    expect(0, "le1-dse query 'select max(fmax_mhz) from totals where silicon = \"measured\"'",
           "*777\n");
    expect(0, "le1-dse reprice --default && " ASK, "* 384.9 *");
    expect(2, "le1-dse reprice", "*--tech FILE*");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(one_experiment_is_chosen_or_asked_for),
        FOLDER_TEST(mistakes_are_named),
        FOLDER_TEST(an_empty_answer_blames_a_condition),
        FOLDER_TEST(answers_come_with_their_caveats),
        FOLDER_TEST(programs_get_the_columns_of_totals),
        FOLDER_TEST(compare_sets_versions_side_by_side),
        FOLDER_TEST(results_of_different_tools_are_not_mixed),
        FOLDER_TEST(a_failed_sweep_does_not_leave_old_results_as_the_answer),
        FOLDER_TEST(a_technology_applies_once_or_for_good),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
