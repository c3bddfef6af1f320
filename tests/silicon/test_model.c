#include "machine/axes.h"
#include "machine/silicon/custom.h"
#include "machine/silicon/silicon.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static Le1Machine named(const char *name) {
    Le1Machine machine;
    assert_true(le1_machine_parse(name, &machine, NULL));
    return machine;
}

static Le1Silicon estimate(const Le1Technology *technology, const char *name, Le1Needs needs) {
    Le1Machine machine = named(name);
    return le1_silicon_estimate(technology, &machine, needs);
}

static Le1Machine random_machine(GRand *random) {
    const char *const sets[] = {"none", "fpu", "mac+simd", "loop+op:f"};
    Le1Machine machine = le1_machine_scalar();
    do {
        for (Le1Axis axis = 0; axis < LE1_AXIS_EXT; axis++)
            le1_axis_set(&machine, axis,
                         g_rand_int_range(random, le1_axes[axis].least, le1_axes[axis].most + 1));
        machine.banks = 1u << g_rand_int_range(random, 0, 7);
    } while (!le1_machine_check(&machine, NULL));
    assert_true(le1_axis_parse(&machine, LE1_AXIS_EXT, sets[g_rand_int_range(random, 0, 4)], NULL));
    return machine;
}

static void measured_chips_are_exact(void **state) {
    const double table[][3] = {{1, 413.1, 35.571698}, {2, 357, 51.893081},
                               {4, 384.9, 85.317717}, {6, 278.8, 121},
                               {8, 377.6, 146.05315}, {10, 317.1, 210.468449}};
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++) {
        Le1Machine machine = le1_silicon_reference();
        machine.contexts = (uint32_t)table[i][0];
        machine.refill = i % 4;
        Le1Silicon chip = le1_silicon_estimate(*state, &machine, (Le1Needs){16 << 10, 256 << 10});
        assert_true(chip.measured && chip.fmax_mhz == table[i][1] && chip.power_mw == table[i][2]);
        assert_true(chip.fmax_low_mhz == chip.fmax_mhz && chip.fmax_high_mhz == chip.fmax_mhz);
        assert_true(i == 0 ? chip.area_rel == 1 : chip.area_rel > 1);
    }
}

static void memories_grow_by_powers_of_two(void **state) {
    const char *name = "2C-2W-2A-1M-1L-4B";
    Le1Silicon fits = estimate(*state, name, (Le1Needs){0});
    Le1Silicon over = estimate(*state, name, (Le1Needs){0, (256 << 10) + 1});
    Le1Silicon full = estimate(*state, name, (Le1Needs){0, 512 << 10});
    Le1Silicon code = estimate(*state, name, (Le1Needs){(16 << 10) + 1, 0});
    assert_false(over.measured || code.measured);
    assert_true(over.area_rel > fits.area_rel && over.fmax_mhz < fits.fmax_mhz);
    assert_true(over.area_rel == full.area_rel && code.area_rel > fits.area_rel);
}

static void assert_costs_more(const Le1Technology *technology, const Le1Machine *small,
                              const Le1Machine *large, Le1Needs needs) {
    if (!le1_machine_check(large, NULL))
        return;
    Le1Silicon before = le1_silicon_estimate(technology, small, needs);
    Le1Silicon after = le1_silicon_estimate(technology, large, needs);
    assert_true(after.area_rel > before.area_rel);
    assert_true(after.fmax_mhz <= before.fmax_mhz);
}

static void assert_growth_costs(const Le1Technology *technology, Le1Machine machine,
                                Le1Needs needs) {
    const Le1Axis axes[] = {LE1_AXIS_WIDTH, LE1_AXIS_ALUS,  LE1_AXIS_MULS,
                            LE1_AXIS_LSUS,  LE1_AXIS_BANKS, LE1_AXIS_REGS};
    for (size_t i = 0; i < G_N_ELEMENTS(axes); i++) {
        Le1Machine larger = machine;
        uint32_t value = le1_axis_get(&machine, axes[i]);
        le1_axis_set(&larger, axes[i], value + (axes[i] == LE1_AXIS_BANKS ? value : 1));
        assert_costs_more(technology, &machine, &larger, needs);
    }
}

static void growth_never_saves_area_or_raises_fmax(void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 5000; i++) {
        Le1Needs needs = {g_rand_int_range(random, 0, 1 << 15),
                          g_rand_int_range(random, 0, 1 << 20)};
        assert_growth_costs(*state, random_machine(random), needs);
    }
    // Into and out of each measured chip.
    const char *const cores[] = {"1C-2W-1A-1M-1L-4B", "1C-2W-2A-1M-1L-2B", "1C-2W-2A-1M-1L-4B"};
    for (size_t i = 0; i < G_N_ELEMENTS(cores); i++)
        for (Le1Machine machine = named(cores[i]); machine.contexts <= 12; machine.contexts++)
            assert_growth_costs(*state, machine, (Le1Needs){0});
}

static void extensions_cost_area_and_clusters_save_it(void **state) {
    double plain = estimate(*state, "1C-4W-4A-2M-2L-2B", (Le1Needs){0}).area_rel;
    const char *const extended[] = {"1C-4W-4A-2M-2L-2B+fpu", "1C-4W-4A-2M-2L-2B+mac",
                                    "1C-4W-4A-2M-2L-2B+simd", "1C-4W-4A-2M-2L-2B+loop"};
    for (size_t i = 0; i < G_N_ELEMENTS(extended); i++)
        assert_true(estimate(*state, extended[i], (Le1Needs){0}).area_rel > plain);
    assert_true(estimate(*state, "1C-4W-4A-2M-2L-2B-2K", (Le1Needs){0}).area_rel < plain);
    assert_true(estimate(*state, "1C-4W-4A-2M-2L-2B+op:f", (Le1Needs){0, 0, 5000}).area_rel >
                estimate(*state, "1C-4W-4A-2M-2L-2B+op:f", (Le1Needs){0}).area_rel);
}

static void bounds_widen_with_distance(void **state) {
    const char *const names[] = {"3C-2W-2A-1M-1L-4B", "3C-4W-2A-1M-1L-4B", "3C-8W-8A-2M-2L-8B",
                                 "64C-8W-8A-2M-2L-8B"};
    double previous = 1;
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        Le1Silicon chip = estimate(*state, names[i], (Le1Needs){0});
        assert_true(chip.fmax_high_mhz / chip.fmax_mhz > previous);
        assert_true(chip.fmax_low_mhz < chip.fmax_mhz / previous);
        previous = chip.fmax_high_mhz / chip.fmax_mhz;
    }
    Le1Silicon between = estimate(*state, names[0], (Le1Needs){0});
    assert_true(between.fmax_mhz > 357 && between.fmax_mhz < 384.9);
    assert_true(between.power_mw > 51.9 && between.power_mw < 85.3);
    // The worst leave-one-out error, which the docs give.
    assert_int_equal(lround(100 * (between.fmax_high_mhz / between.fmax_mhz - 1)), 37);
}

static double mean_power_mw(const Le1Silicon *chip, Le1Activity activity) {
    return 1000 * le1_silicon_energy_uj(chip, &activity) / (activity.cycles / chip->fmax_mhz);
}

static void a_busy_machine_draws_its_power(void **state) {
    Le1Silicon chip = estimate(*state, "4C-2W-2A-1M-1L-4B", (Le1Needs){0});
    Le1Activity busy = {1000, 4000, 4000, {[LE1_UNIT_MUL] = 4000, [LE1_UNIT_MEMORY] = 4000}};
    assert_true(fabs(mean_power_mw(&chip, busy) - chip.power_mw) < 1e-6);

    Le1Activity adding = {1000, 4000, 4000, {[LE1_UNIT_ALU] = 8000}};
    Le1Activity stalled = {1000, 4000, 0}, one_stalled = {1000, 1000, 0};
    assert_true(mean_power_mw(&chip, adding) < chip.power_mw);
    assert_true(mean_power_mw(&chip, stalled) < mean_power_mw(&chip, adding));
    assert_true(mean_power_mw(&chip, one_stalled) < mean_power_mw(&chip, stalled));
    assert_true(mean_power_mw(&chip, one_stalled) > chip.leakage_mw);
}

static void custom_operations_follow_their_data_flow(void **state) {
    double add_ns = le1_primitive_logic(*state, LE1_PRIMITIVE_ADD).delay_ns;
    const Le1Parts one = {{[LE1_PRIMITIVE_ADD] = 1}}, chain = {{[LE1_PRIMITIVE_ADD] = 8}};
    double area = le1_custom_area_um2(*state, "f", &one);
    assert_int_equal(le1_path_latency(*state, add_ns), LE1_LATENCY);
    assert_true(le1_path_latency(*state, 8 * add_ns) > LE1_LATENCY);
    assert_true(area > 0 && le1_custom_area_um2(*state, "f", &chain) == 8 * area);

    g_autoptr(Le1Technology) own =
        le1_technology_parse("[custom]\nSubWord.latency = 5\nf.area_um2 = 7", "own", NULL);
    assert_int_equal(le1_custom_given_latency(own, "SubWord"), 5);
    assert_true(le1_custom_area_um2(own, "SubWord", &one) == area);
    assert_true(le1_custom_area_um2(own, "f", &one) == 7);
}

static void users_chips_are_exact_and_scale_their_neighbours(void **state) {
    (void)state;
    g_autoptr(Le1Technology) own = le1_technology_parse(
        "[measured]\n1c-1w-1a-1m-1l-1b = 900, 10\n4C-8W-8A-2M-2L-8B = 100, 50\n", "own.ini", NULL);
    Le1Silicon chip = estimate(own, "4C-8W-8A-2M-2L-8B", (Le1Needs){0});
    assert_true(chip.measured && chip.fmax_mhz == 100 && chip.power_mw == 50);
    assert_false(estimate(own, "1C-2W-2A-1M-1L-4B", (Le1Needs){0}).measured);
    assert_in_range(estimate(own, "4C-8W-8A-2M-2L-16B", (Le1Needs){0}).fmax_mhz, 90, 99);
    assert_in_range(estimate(own, "1C-2W-1A-1M-1L-1B", (Le1Needs){0}).fmax_mhz, 800, 899);
    assert_string_equal(le1_technology_name(own), "own.ini");
}

// A file without a `name` is named after itself, so a name can hold anything.
static void any_name_survives_being_stored(void **state) {
    (void)state;
    static const char *const pieces[] = {"a", "'", "\"",     " ",  "#",   ";",
                                         ",", "=", "\u00a0", "\n", "\xdc"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 300; i++) {
        g_autoptr(GString) file = g_string_new(NULL);
        for (int left = g_rand_int_range(random, 1, 8); left > 0; left--)
            g_string_append(file, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
        g_autoptr(Le1Technology) own =
            le1_technology_parse("[custom]\nf.latency=3", file->str, NULL);
        g_autofree char *text = le1_technology_text(own);
        g_autoptr(Le1Technology) again = le1_technology_parse(text, "other", NULL);
        assert_non_null(again);
        assert_string_equal(le1_technology_name(again), le1_technology_name(own));
    }
}

static void text_round_trips(void **state) {
    (void)state;
    g_autoptr(Le1Technology) own =
        le1_technology_parse(" NAME =\u00a0'né #28' ; ours\n\n[ Process ] # "
                             "logic\nGate_um2=0.1234567890123456789\n[custom]\nf.latency=3",
                             "x", NULL);
    g_autofree char *text = le1_technology_text(own);
    g_autoptr(Le1Technology) again = le1_technology_parse(text, "y", NULL);
    g_autofree char *text_again = le1_technology_text(again);
    assert_string_equal(text, text_again);
    assert_string_equal(le1_technology_name(again), "né #28");

    g_autoptr(Le1Technology) owned = le1_technology_parse("name = lab's # ours", "t", NULL);
    assert_string_equal(le1_technology_name(owned), "lab's");
    assert_true(estimate(own, "3C-4W-4A-1M-1L-2B", (Le1Needs){0}).area_rel ==
                estimate(again, "3C-4W-4A-1M-1L-2B", (Le1Needs){0}).area_rel);
}

static void mistakes_name_their_line(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"\n[gates]\nalus = 3", "t:3: unknown key*alu*"},
        {"[proces]", "t:1: unknown section*process*"},
        {"[gates]\nalu = 1,5", "t:2: *not a number"},
        {"[gates]\nalu = nan", "t:2: *not between*"},
        {"[process]\ngate_um2 = 0", "t:2: *not between*"},
        {"[gates]\nalu = 1\nALU = 2", "t:3: *twice"},
        {"[gates]\nalu", "t:2: expected*"},
        {"alu = 3", "t:1: only*"},
        {"# [gates]", "t: *sets nothing"},
        {"[measured]", "t: *no chip"},
        {"[measured]\n1C-1W-1A-1M-1L-1B = 5", "t:2: expected*"},
        {"[custom]\nf.latency = 2.5", "t:2: *whole*"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(le1_technology_parse(cases[i][0], "t", &error));
        if (!g_pattern_match_simple(cases[i][1], error->message))
            fail_msg("%s", error->message);
    }
}

static int make_default(void **state) {
    *state = le1_technology_default();
    return 0;
}

static int free_default(void **state) {
    le1_technology_free(*state);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(measured_chips_are_exact),
        cmocka_unit_test(memories_grow_by_powers_of_two),
        cmocka_unit_test(growth_never_saves_area_or_raises_fmax),
        cmocka_unit_test(extensions_cost_area_and_clusters_save_it),
        cmocka_unit_test(bounds_widen_with_distance),
        cmocka_unit_test(a_busy_machine_draws_its_power),
        cmocka_unit_test(custom_operations_follow_their_data_flow),
        cmocka_unit_test(users_chips_are_exact_and_scale_their_neighbours),
        cmocka_unit_test(any_name_survives_being_stored),
        cmocka_unit_test(text_round_trips),
        cmocka_unit_test(mistakes_name_their_line),
    };
    return cmocka_run_group_tests(tests, make_default, free_default);
}
