#include "machine/space.h"
#include "tests/machine/support.h"

#define LISTS(...)                                                                                 \
    (const char *[LE1_AXIS_COUNT]) {                                                               \
        __VA_ARGS__                                                                                \
    }

TEST(names_are_canonical) {
    static const char *const cases[][2] = {
        {"8c-4w-3a-2m-1l-8b", "8C-4W-3A-2M-1L-8B"},
        {" 1C - 1W-1A-1M-1L-1B-64R-1K+None ", "1C-1W-1A-1M-1L-1B"},
        {"2C-4W-4A-2M-2L-4B-2k-32r+OP: gMul+Loop+op:a+fpu+FPU",
         "2C-4W-4A-2M-2L-4B-32R-2K+fpu+loop+op:a+op:gMul"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Le1Machine typed = named(cases[i][0]), canonical = named(cases[i][1]);
        assert_named(&typed, cases[i][1]);
        assert_memory_equal(&typed, &canonical, sizeof typed);
        assert_int_equal(typed.refill, 3);
        assert_int_equal(le1_machine_has(&typed, "op:gMul"), i == 2);
        assert_false(le1_machine_has(&typed, "op:g"));
    }
}

TEST(bad_names_say_why) {
    static const char *const cases[][2] = {
        {"", "lacks its contexts"},
        {"1C-1W-1A-1M-1L", "lacks its banks"},
        {"1C-2W-3A-1M-1L-1B", "3 alus do not fit a width of 2"},
        {"1C-1W-1A-1M-1L-3B", "banks must be a power of two from 1 to 64"},
        {"65C-1W-1A-1M-1L-1B", "contexts must be a whole number from 1 to 64"},
        {"4294967297C-1W-1A-1M-1L-1B", "contexts must be"},
        {"1C-1C-1W-1A-1M-1L-1B", "contexts twice"},
        {"1C-1W-1A-1M-1L-1X", "\"1X\" is no part"},
        {"1C-1W-1A-1M-1L-1B-15R", "regs must be"},
        {"1C-3W-1A-1M-1L-1B-2K", "2 clusters do not fit a width of 3"},
        {"1C-1W-1A-1M-1L-1B+fup", "did you mean \"fpu\""},
        {"1C-1W-1A-1M-1L-1B+op:a/b", "must name one of the kernel's functions"},
        {"1C-1W-1A-1M-1L-1B+none+fpu", "cannot be joined"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        GError *error = NULL;
        assert_false(le1_machine_parse(cases[i][0], &(Le1Machine){0}, &error));
        assert_says(&error, cases[i][1]);
    }
}

TEST(the_thesis_has_240_machines_in_device_order_and_21_cores) {
    g_autoptr(Le1Space) space = le1_space_thesis();
    g_autoptr(GHashTable) cores = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Le1Machine m = le1_machine_scalar();
    uint64_t device = 0;
    for (m.contexts = 1; m.contexts <= 8; m.contexts *= 2)
        for (m.width = 1; m.width <= 4; m.width *= 2)
            for (m.alus = MAX(1, m.width / 2); m.alus <= m.width; m.alus++)
                for (m.muls = 1; m.muls <= MIN(2, m.width); m.muls++)
                    for (m.lsus = 1; m.lsus <= MIN(2, m.width); m.lsus++)
                        for (m.banks = 1; m.banks <= MIN(8, m.lsus * m.contexts); m.banks *= 2) {
                            Le1Machine actual = le1_space_machine(space, device++);
                            assert_memory_equal(&actual, &m, sizeof m);
                            Le1Machine core = le1_machine_core(&m);
                            g_hash_table_add(cores, le1_machine_name(&core));
                        }
    assert_int_equal(device, 240);
    assert_int_equal(le1_space_count(space), 240);
    assert_int_equal(g_hash_table_size(cores), 21);
}

TEST(pruning_spares_named_axes) {
    Le1Machine few_alus = named("1C-4W-1A-1M-1L-1B"), many_banks = named("1C-1W-1A-1M-1L-8B");
    g_autoptr(Le1Space) alus = le1_space_new(LISTS([LE1_AXIS_ALUS] = "1"), NULL);
    g_autoptr(Le1Space) banks = le1_space_new(LISTS([LE1_AXIS_BANKS] = " 8, 1 - 4,,2"), NULL);
    assert_true(le1_space_contains(alus, &few_alus));
    assert_false(le1_space_contains(alus, &many_banks));
    assert_true(le1_space_contains(banks, &many_banks));
    assert_false(le1_space_contains(banks, &few_alus));
    assert_int_equal(le1_space_count(banks), 4 * 21 * 4);
}

TEST(bad_lists_say_why) {
    const struct {
        const char **lists, *complaint;
    } cases[] = {
        {LISTS([LE1_AXIS_ALUS] = "2,8"), "no machine can have alus 8"},
        {LISTS([LE1_AXIS_WIDTH] = "2", [LE1_AXIS_LSUS] = "4"), "no machine can have lsus 4"},
        {LISTS([LE1_AXIS_WIDTH] = "1,4", [LE1_AXIS_MULS] = "2"), "no machine can have width 1"},
        {LISTS([LE1_AXIS_WIDTH] = "3,2", [LE1_AXIS_ALUS] = "1,3", [LE1_AXIS_CLUSTERS] = "2"),
         "no machine can have width 3"},
        {LISTS([LE1_AXIS_BANKS] = "3"), "power of two"},
        {LISTS([LE1_AXIS_CONTEXTS] = "4-2"), "runs backwards"},
        {LISTS([LE1_AXIS_CONTEXTS] = "1-999999999999"), "from 1 to 64"},
        {LISTS([LE1_AXIS_REFILL] = "-1"), "not \"-1\""},
        {LISTS([LE1_AXIS_WIDTH] = " , "), "the list of width is empty"},
        {LISTS([LE1_AXIS_EXT] = "none,smid"), "did you mean \"simd\""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        GError *error = NULL;
        assert_null(le1_space_new(cases[i].lists, &error));
        assert_says(&error, cases[i].complaint);
    }
}

// Tries every combination of the axes' values, in order, against the space's own numbering.
static void walk(const Le1Space *space, Le1Machine machine, Le1Axis axis, uint64_t *index) {
    if (axis < LE1_AXIS_COUNT) {
        for (uint32_t i = 0; i < le1_space_value_count(space, axis); i++) {
            le1_space_choose(space, axis, i, &machine);
            walk(space, machine, axis + 1, index);
        }
    } else if (le1_space_contains(space, &machine)) {
        Le1Machine indexed = le1_space_machine(space, (*index)++);
        assert_memory_equal(&indexed, &machine, sizeof machine);
        assert_true(le1_machine_check(&machine, NULL));
    }
}

TEST(indexing_equals_enumeration) {
    static const char *const choices[LE1_AXIS_COUNT][3] = {
        {NULL, "3", "1,16"}, {NULL, "2-3", "6"},
        {NULL, "1", "1-2"},  {NULL, "1", "2"},
        {NULL, "1-3", "2"},  {NULL, "64", "1-4"},
        {NULL, "0", "0,3"},  {NULL, "16", "32,64"},
        {NULL, "1,2", "2"},  {NULL, "mac", "none,fpu+mac"},
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int valid = 0;
    for (int round = 0; round < 100; round++) {
        const char *lists[LE1_AXIS_COUNT];
        for (Le1Axis axis = 0; axis < LE1_AXIS_COUNT; axis++)
            lists[axis] = choices[axis][g_rand_int_range(random, 0, 3)];
        g_autoptr(Le1Space) space = le1_space_new(lists, NULL);
        if (!space)
            continue;
        uint64_t index = 0;
        walk(space, le1_machine_scalar(), 0, &index);
        assert_int_equal(index, le1_space_count(space));
        valid++;
    }
    assert_true(valid > 50);
}

TEST(a_space_of_billions_is_never_built) {
    g_autoptr(Le1Space) space = le1_space_new(
        LISTS("1-64", "1-16", "1-16", "1-16", "1-16", "1-64", "0-3", "16-64", "1", "none,fpu"),
        NULL);
    const uint64_t cores = UINT64_C(136) * 136; // the sum of the cubes of the widths
    assert_int_equal(le1_space_count(space), 64 * cores * 7 * 4 * 49 * 2);
    Le1Machine last = le1_space_machine(space, le1_space_count(space) - 1);
    assert_named(&last, "64C-16W-16A-16M-16L-64B+fpu");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_are_canonical),
        cmocka_unit_test(bad_names_say_why),
        cmocka_unit_test(the_thesis_has_240_machines_in_device_order_and_21_cores),
        cmocka_unit_test(pruning_spares_named_axes),
        cmocka_unit_test(bad_lists_say_why),
        cmocka_unit_test(indexing_equals_enumeration),
        cmocka_unit_test(a_space_of_billions_is_never_built),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
