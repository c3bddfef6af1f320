// best, pareto and plan against brute force.
#include "dse/analysis/answer.h"
#include "dse/analysis/plan.h"
#include "tests/analysis/support.h"

#include <math.h>

#define DB "results/results.db"
#define FULL LE1_PRESET_FULL
#define SOME "contexts=1,2,4 width=1,2"

// The experiment that the defaults choose, among quicker and slower ones that they must not.
static void add_misleading_results(const char *bench, uint32_t size, bool coarse) {
    g_autofree char *digest = g_strconcat(bench, "now", NULL);
    add_results(DB, (Made){bench, size, "old", .preset = FULL, .launches = 1});
    add_results(DB, (Made){bench, size / 2, "small", .preset = FULL, SOME, .launches = 1});
    add_results(DB, (Made){bench, size, digest, .preset = LE1_PRESET_BASIC, SOME, .launches = 1});
    add_results(DB, (Made){bench, size, digest, .preset = FULL, SOME " refill=0", .launches = 1});
    add_results(DB, (Made){bench, size, digest, .preset = FULL, SOME, .coarse = coarse,
                           .fail_every = coarse ? 7 : 0});
}

static bool beats(const Le1Table *rows, unsigned a, unsigned b) {
    bool better = false;
    for (unsigned i = 1; i < rows->width; i++) {
        double x = le1_cell_number(le1_table_row(rows, a)[i]);
        double y = le1_cell_number(le1_table_row(rows, b)[i]);
        if (x > y)
            return false;
        better |= x < y;
    }
    return better;
}

// `rows` has each machine's name and then its objectives, all to be minimised.
static void check_against(const Le1Table *rows, const Le1Table *kept, const GArray *objectives) {
    assert_int_equal(kept->count, rows->count);
    g_autoptr(Le1Table) front = le1_answer_front(kept, objectives);
    g_autoptr(Le1Table) best = le1_answer_best(kept, objectives, 1);
    double least = INFINITY, winner = NAN;
    for (unsigned row = 0; row < rows->count; row++) {
        const char *config = le1_table_text(rows, row, "config");
        bool beaten = false;
        for (unsigned other = 0; other < rows->count; other++)
            beaten |= beats(rows, other, row);
        unsigned listed = 0;
        for (unsigned i = 0; i < front->count; i++)
            listed += g_str_equal(le1_table_text(front, i, "config"), config);
        assert_int_equal(listed, !beaten);
        double value = le1_cell_number(le1_table_row(rows, row)[1]);
        least = fmin(least, value);
        if (g_str_equal(le1_table_text(best, 0, "config"), config)) {
            winner = value;
            assert_false(beaten);
        }
    }
    assert_true(rows->count ? winner == least : best->count + front->count == 0);
}

static void best_and_front_equal_brute_force(void **state) {
    (void)state;
    add_misleading_results("bitonic", 32768, true);
    add_misleading_results("nbody", 1024, false);
    const char *const columns[] = {"cycles",    "time_us", "area_rel", "power_mw",
                                   "energy_uj", "speedup", "banks",    "memory_stalls"};
    const char *const sources[][2] = {
        {"bitonic", "totals WHERE bench = 'bitonic' AND size = 32768"},
        {"NBody", "totals WHERE bench = 'nbody' AND size = 1024"},
        {"bitonic/second", "results WHERE bench = 'bitonic' AND "
                           "size = 32768 AND kernel = 'second'"}};
    g_autoptr(Le1Store) store = le1_store_open(DB, LE1_STORE_EXISTING, NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(6);
    for (unsigned round = 0; round < 120; round++) {
        g_autoptr(GArray) objectives = g_array_new(false, true, sizeof(Le1Objective));
        g_autoptr(GString) sql = g_string_new("SELECT config");
        for (unsigned i = 0; i <= round % 4; i++) {
            Le1Objective objective = {.sign = g_rand_int_range(random, 0, 4) ? 1 : -1};
            g_strlcpy(objective.column, columns[g_rand_int_range(random, 0, G_N_ELEMENTS(columns))],
                      sizeof objective.column);
            g_array_append_val(objectives, objective);
            g_string_append_printf(sql, ", %g * %s AS o%u", objective.sign, objective.column, i);
        }
        g_autofree char *where =
            g_strdup_printf("power_mw < %d", g_rand_int_range(random, 20, 120));
        g_string_append_printf(sql, " FROM %s AND opt = 'full' AND refill = 3 AND %s",
                               sources[round % 3][1], where);
        g_autoptr(Le1Table) rows = query(DB, sql->str);
        const char *benches[] = {sources[round % 3][0], NULL}, *conditions[] = {where, NULL};
        g_autoptr(Le1Study) study =
            le1_study_new(store, (Le1Question){{benches}, .conditions = conditions}, NULL);
        check_against(rows, study->kept, objectives);
    }
}

static void mixes_equal_brute_force(void **state) {
    (void)state;
    add_misleading_results("bitonic", 32768, true);
    add_misleading_results("nbody", 1024, false);
    g_autoptr(Le1Table) rows =
        query(DB, "SELECT config, a.time_us AS a, b.time_us AS b, a.area_rel,"
                  " a.cycles + 2 * b.cycles AS cycles FROM totals a"
                  " JOIN totals b USING (config, opt, refill) WHERE opt = 'full' AND refill = 3"
                  " AND a.size = 32768 AND b.size = 1024 ORDER BY config");
    g_autoptr(Le1Store) store = le1_store_open(DB, LE1_STORE_EXISTING, NULL);
    const char *benches[] = {"bitonic", "nbody : 2", NULL}, *none[] = {NULL};
    for (Le1Mix mix = LE1_MIX_GEOMEAN; mix <= LE1_MIX_SUM; mix++) {
        g_autoptr(Le1Study) study =
            le1_study_new(store, (Le1Question){{benches}, mix, .conditions = none}, NULL);
        assert_int_equal(study->kept->count, rows->count);
        for (unsigned row = 0; row < rows->count; row++) {
            int found = le1_study_find(study, le1_table_text(rows, row, "config"));
            double a = le1_table_number(rows, row, "a"), b = le1_table_number(rows, row, "b");
            assert_close(le1_table_number(study->all, found, "time_us"),
                         mix == LE1_MIX_SUM ? a + 2 * b : cbrt(a * b * b));
            assert_close(le1_table_number(study->all, found, "area_rel"),
                         le1_table_number(rows, row, "area_rel"));
            if (mix == LE1_MIX_SUM)
                assert_close(le1_table_number(study->all, found, "speedup"),
                             le1_table_number(rows, 0, "cycles") /
                                 le1_table_number(rows, row, "cycles"));
        }
    }
}

static Le1Study *study_of(Le1Store *store, double clock_mhz, double power_cap_mw) {
    static const char *const none[] = {NULL};
    return le1_study_new(store, (Le1Question){{none}, 0, clock_mhz, power_cap_mw, none}, NULL);
}

static void a_mix_runs_on_the_chip_with_the_largest_memory(void **state) {
    (void)state;
    add_results(DB, (Made){"small", 0, "a", .preset = FULL, SOME});
    add_results(DB, (Made){"large", 0, "b", .preset = FULL, SOME, .dram_kib = 900});
    g_autoptr(Le1Table) large = query(DB, "SELECT * FROM totals WHERE bench = 'large' LIMIT 1");
    g_autoptr(Le1Store) store = le1_store_open(DB, LE1_STORE_EXISTING, NULL);
    g_autoptr(Le1Study) study = study_of(store, 0, 0);
    int row = le1_study_find(study, le1_table_text(large, 0, "config"));
    assert_close(le1_table_number(study->all, row, "area_rel"),
                 le1_table_number(large, 0, "area_rel"));
    assert_close(le1_table_number(study->all, row, "time_us"),
                 le1_table_number(study->all, row, "cycles") /
                     le1_table_number(large, 0, "fmax_mhz"));
}

static void limits_only_slow_machines_down(void **state) {
    (void)state;
    add_results(DB, (Made){"w", 0, "a", .preset = FULL});
    g_autoptr(Le1Store) store = le1_store_open(DB, LE1_STORE_EXISTING, NULL);
    g_autoptr(Le1Study) free_running = study_of(store, 0, 0);
    g_autoptr(Le1Study) clocked = study_of(store, 380, 0);
    g_autoptr(Le1Study) capped = study_of(store, 0, 60);
    for (unsigned row = 0; row < free_running->all->count; row++) {
#define OF(study, column) le1_table_number((study)->all, row, #column)
        assert_close(OF(clocked, time_us), OF(clocked, cycles) / fmin(380, OF(clocked, fmax_mhz)));
        assert_close(OF(capped, power_mw), fmin(60, OF(free_running, power_mw)));
        assert_true((OF(capped, time_us) > OF(free_running, time_us)) ==
                    (OF(free_running, power_mw) > 60));
        // Leakage is the part of the power that stays, and the part of the energy that grows.
        double slowing = OF(capped, clock_mhz) / OF(capped, fmax_mhz);
        double leakage =
            (OF(capped, power_mw) - slowing * OF(free_running, power_mw)) / (1 - slowing);
        if (slowing < 0.99)
            assert_close(OF(capped, energy_uj) - OF(free_running, energy_uj),
                         leakage * (OF(capped, time_us) - OF(free_running, time_us)) / 1000);
#undef OF
    }
}

static double route_time(const double *times, const unsigned *route, unsigned launches,
                         unsigned machines, double price) {
    double total = 0;
    for (unsigned i = 0; i < launches; i++)
        total += times[i * machines + route[i]] + (i && route[i] != route[i - 1] ? price : 0);
    return total;
}

static void routes_equal_brute_force(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(8);
    const double prices[] = {0, 1, 3, 7, 1e300};
    for (unsigned round = 0; round < 2000; round++) {
        unsigned launches = g_rand_int_range(random, 1, 7),
                 machines = g_rand_int_range(random, 1, 5);
        double times[6 * 4], price = prices[round % G_N_ELEMENTS(prices)], least = INFINITY;
        for (unsigned i = 0; i < launches * machines; i++)
            times[i] = g_rand_int_range(random, 1, 10);
        for (unsigned code = 0; code < pow(machines, launches); code++) {
            unsigned route[6];
            for (unsigned i = 0, rest = code; i < launches; i++, rest /= machines)
                route[i] = rest % machines;
            least = fmin(least, route_time(times, route, launches, machines, price));
        }
        g_autofree unsigned *route = le1_cheapest_route(times, launches, machines, price);
        assert_true(route_time(times, route, launches, machines, price) == least);
    }
}

static void plans_span_from_each_launchs_best_to_one_machine(void **state) {
    (void)state;
    add_misleading_results("bitonic", 32768, false);
#define MINE "size = 32768 AND opt = 'full' AND refill = 3 AND banks = 1"
    g_autoptr(Le1Table) each = query(DB, "SELECT config, min(time_us) AS time_us FROM launches"
                                         " WHERE " MINE " GROUP BY launch ORDER BY launch");
    g_autoptr(Le1Table) single =
        query(DB, "SELECT config, min(time_us) AS time_us FROM totals WHERE " MINE);
    g_autoptr(Le1Store) store = le1_store_open(DB, LE1_STORE_EXISTING, NULL);
    const char *none[] = {NULL}, *conditions[] = {"banks = 1", NULL};
    g_autoptr(Le1Study) study =
        le1_study_new(store, (Le1Question){{none}, .conditions = conditions}, NULL);
    g_autoptr(Le1Plan) changing = le1_plan_new(study, 0, NULL);
    g_autoptr(Le1Plan) paying = le1_plan_new(study, 0.001, NULL);
    g_autoptr(Le1Plan) fixed = le1_plan_new(study, 1e18, NULL);
    assert_int_equal(changing->launches->count, each->count);
    for (unsigned i = 0; i < each->count; i++) {
        assert_close(le1_table_number(changing->launches, i, "time_us"),
                     le1_table_number(each, i, "time_us"));
        assert_string_equal(le1_table_text(fixed->launches, i, "config"),
                            le1_table_text(single, 0, "config"));
    }
    assert_true(changing->changes > 0);
    assert_close(paying->time_us, changing->time_us + 0.001 * changing->changes);
    assert_close(fixed->time_us, le1_table_number(single, 0, "time_us"));
    assert_close(changing->single_time_us, fixed->time_us);
}

static void a_plan_leaves_out_machines_with_other_launches(void **state) {
    (void)state;
    add_results(DB, (Made){"w", 0, "a", .preset = FULL, "contexts=8 width=1 banks=8"});
    add_results(DB, (Made){"w", 0, "a", .preset = FULL, "contexts=1 width=1", .launches = 3});
    add_results(DB, (Made){"w", 0, "a", .preset = FULL, "contexts=8 width=4", .launches = 40});
    expect(0, "le1-dse plan --reconfig-us 0",
           "*Left out 49 of the machines*with 0 reconfigurations*");
}

static void a_snapshot_keeps_its_version_while_a_sweep_stores_another(void **state) {
    (void)state;
    add_results(DB, (Made){"w", 0, "a", .preset = FULL, "contexts=1 width=1", .launches = 3});
    g_autoptr(Le1Store) store = le1_store_open(DB, LE1_STORE_SNAPSHOT, NULL);
    const char *none[] = {NULL};
    g_autoptr(Le1Study) study =
        le1_study_new(store, (Le1Question){{none}, .conditions = none}, NULL);
    add_results(DB, (Made){"w", 0, "b", .preset = FULL, "contexts=1 width=1", .launches = 5});
    g_autoptr(Le1Plan) plan = le1_plan_new(study, 0, NULL);
    assert_int_equal(plan->launches->count, 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(best_and_front_equal_brute_force),
        FOLDER_TEST(mixes_equal_brute_force),
        FOLDER_TEST(a_mix_runs_on_the_chip_with_the_largest_memory),
        FOLDER_TEST(limits_only_slow_machines_down),
        cmocka_unit_test(routes_equal_brute_force),
        FOLDER_TEST(plans_span_from_each_launchs_best_to_one_machine),
        FOLDER_TEST(a_plan_leaves_out_machines_with_other_launches),
        FOLDER_TEST(a_snapshot_keeps_its_version_while_a_sweep_stores_another),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
