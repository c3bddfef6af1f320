// The fast roads against the plain engine, on seeded random programs and machines.
#include "simulator/launch.h"
#include "tests/simulator/support.h"

enum { DRAM_BYTES = 80 * 1024, STACK_BYTES = 1024, TRANSLATE_EVERY = 32 };

static Recipe random_recipe(GRand *random) {
    uint32_t width = g_rand_int_range(random, 1, g_rand_boolean(random) ? 5 : 17);
    return (Recipe){random, width, .lsus = g_rand_int_range(random, 0, 4) ? 2 : width};
}

static Le1Code *load(const GArray *words, const Le1Customs *customs, const Le1Machine *machine,
                     uint32_t seed) {
    return le1_code_new((const uint32_t *)words->data, words->len, customs, machine,
                        seed % TRANSLATE_EVERY ? LE1_TRANSLATE_NEVER : LE1_TRANSLATE_ALWAYS);
}

static void fill(GRand *random, uint32_t *words, uint32_t bytes) {
    for (uint32_t i = 0; i < bytes / 4; i++)
        words[i] = g_rand_int(random) >> (g_rand_boolean(random) ? 0 : 28);
}

static GArray *whole_program(const Recipe *recipe) {
    GArray *words = new_words();
    BUNDLE(words, CPUID, .d = 4);
    BUNDLE(words, SHRU, .d = 4, .a = 4, SHORT(1));
    BUNDLE(words, ADD, .d = 4, .a = 4, SHORT(AREA_BYTES));
    assemble_random(words, recipe);
    // Requests of the halting bundle outlive their context.
    for (int left = g_rand_int_range(recipe->random, -12, 4); left > 0; left--)
        SYLLABLE(words, STW, .a = 4, .b = 1, SHORT(4 * left));
    if (g_rand_boolean(recipe->random))
        BUNDLE(words, HALT, .d = 0);
    else
        BUNDLE(words, RETURN, SHORT(0));
    return words;
}

// A profile's arrays, in one block of `*bytes` that starts at its words.
static Le1Profile new_profile(const GArray *words, size_t *bytes) {
    *bytes = words->len * sizeof(Le1Counters) + 2 * 64 * sizeof(uint64_t);
    Le1Counters *counters = g_malloc0(*bytes);
    uint64_t *banks = (uint64_t *)(counters + words->len);
    return (Le1Profile){counters, banks, banks + 64};
}

// Returns whether the program ran to its end.
static bool compare_whole_machines(uint32_t seed) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Recipe recipe = random_recipe(random);
    recipe.races = g_rand_int_range(random, 0, 3) == 0;
    recipe.wild = g_rand_int_range(random, 0, 4) == 0;
    g_autoptr(GArray) words = whole_program(&recipe);
    g_autofree uint32_t *plain_dram = g_malloc0(DRAM_BYTES);
    fill(random, plain_dram, 65 * 2 * AREA_BYTES);
    g_autofree uint32_t *fast_dram = g_memdup2(plain_dram, DRAM_BYTES);
    g_autofree uint32_t *ordered_dram = g_memdup2(plain_dram, DRAM_BYTES);
    size_t profile_bytes;
    Le1Profile plain_profile = new_profile(words, &profile_bytes);
    Le1Profile ordered_profile = new_profile(words, &profile_bytes);
    g_autofree void *plain_counts = plain_profile.words, *ordered_counts = ordered_profile.words;

    g_autoptr(Le1Customs) customs = random_customs(random);
    Le1Fault plain_fault = {0}, fast_fault = {0};
    Le1Run run = {random_machine(random, recipe.width),
                  plain_dram,
                  DRAM_BYTES,
                  STACK_BYTES,
                  .limits = {.max_cycles = LE1_DEFAULT_MAX_CYCLES, .fault = &plain_fault},
                  .customs = customs};
    Le1Counters plain[64], fast[64], ordered[64];
    bool done =
        le1_run_plain((uint32_t *)words->data, words->len, &run, plain, &plain_profile, NULL);
    g_autoptr(Le1Code) code = load(words, customs, &run.machine, seed);
    run.limits.fault = &fast_fault;
    run.dram = ordered_dram;
    assert_int_equal(le1_run_ordered(code, &run, ordered, &ordered_profile, NULL), done);
    run.dram = fast_dram;
    assert_int_equal(le1_run_fast(code, &run, fast, NULL), done);
    assert_true(done || recipe.wild);
    if (!done) {
        if (run.machine.contexts == 1 && plain_fault.kind != LE1_FAULT_ZERO_REGISTER)
            assert_int_equal(fast_fault.pc, plain_fault.pc);
        return false;
    }
    for (uint32_t i = 0; i < run.machine.contexts; i++) {
        assert_counters_equal(&fast[i], &plain[i], seed);
        assert_counters_equal(&ordered[i], &plain[i], seed);
    }
    if (memcmp(fast_dram, plain_dram, DRAM_BYTES) != 0 ||
        memcmp(ordered_dram, plain_dram, DRAM_BYTES) != 0)
        fail_msg("case %u: memory differs", seed);
    if (memcmp(ordered_counts, plain_counts, profile_bytes) != 0)
        fail_msg("case %u: profiles differ", seed);
    return true;
}

static void whole_machines_agree(G_GNUC_UNUSED void **state) {
    uint32_t count = random_case_count(400), finished = 0;
    for (uint32_t seed = 0; seed < count; seed++)
        finished += compare_whole_machines(seed);
    assert_true(finished >= count * 3 / 4);
}

// Group g owns area g of the output; racing groups share the area after the last.
static uint32_t assemble_kernel(GArray *words, const Recipe *recipe, uint32_t groups) {
    uint32_t entry = assemble_launcher(words);
    BUNDLE(words, LDW, .d = 3, SHORT(LE1_ARGUMENTS_ADDRESS));
    BUNDLE(words, LDW, .d = 4, SHORT(LE1_ARGUMENTS_ADDRESS + 4));
    if (recipe->races)
        BUNDLE(words, ADD, .d = 3, .a = 4, LONG(groups * AREA_BYTES));
    BUNDLE(words, MPYLU, .d = 2, .a = LE1_GROUP_REGISTER, SHORT(AREA_BYTES));
    BUNDLE(words, ADD, .d = 4, .a = 4, .b = 2);
    assemble_random(words, recipe);
    BUNDLE(words, RETURN, SHORT(0));
    return entry;
}

static uint32_t *launch_memory(const Le1Layout *layout, uint32_t contexts, const uint32_t *data) {
    uint32_t *dram = g_malloc0(le1_layout_dram_bytes(layout, contexts));
    memcpy(dram, data, layout->data_bytes);
    le1_layout_write(layout, contexts, dram);
    return dram;
}

// Returns whether the launch's groups were independent.
static bool compare_launches(uint32_t seed) {
    enum { MACHINES = 12 };
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Recipe recipe = random_recipe(random);
    recipe.races = g_rand_int_range(random, 0, 5) == 0;
    uint32_t groups = g_rand_int_range(random, 1, 24);
    g_autoptr(GArray) words = new_words();
    uint32_t entry = assemble_kernel(words, &recipe, groups);
    g_autoptr(Le1Layout) layout = new_layout(groups, AREA_BYTES, (groups + 1) * AREA_BYTES);
    uint32_t output = layout->buffer_addresses[1] / 4, output_bytes = (groups + 1) * AREA_BYTES;
    g_autofree uint32_t *data = g_malloc0(layout->data_bytes);
    fill(random, data + layout->buffer_addresses[0] / 4, AREA_BYTES);
    fill(random, data + output, output_bytes);
    g_autoptr(Le1Customs) customs = random_customs(random);
    Le1Machine machines[MACHINES];
    for (uint32_t i = 0; i < MACHINES; i++)
        machines[i] = random_machine(random, recipe.width);

    // The second run finds half of its timings known, unless the window is so small that it slides.
    g_autoptr(Le1Code) code = load(words, customs, machines, seed);
    Le1TraceBounds bounds = {.window = seed % 3 ? SIZE_MAX / 2 : 100,
                             .plain = seed % 4 ? SIZE_MAX : 2000,
                             SIZE_MAX,
                             SIZE_MAX};
    Le1Limits limits = {.max_cycles = LE1_DEFAULT_MAX_CYCLES};
    g_autofree uint32_t *first = launch_memory(layout, 1, data);
    g_autofree uint32_t *second = launch_memory(layout, 1, data);
    Le1Counters totals[MACHINES];
    Le1LaunchResult result =
        le1_run_launch_within(&bounds, code, &(Le1Launch){layout, entry, first, false, limits},
                              machines, MACHINES / 2, totals, NULL);
    bool independent = result == LE1_LAUNCH_DONE;
    if (independent)
        assert_int_equal(le1_run_launch_within(&bounds, code,
                                               &(Le1Launch){layout, entry, second, true, limits},
                                               machines, MACHINES, totals, NULL),
                         LE1_LAUNCH_DONE);
    else
        assert_true(recipe.races && result == LE1_LAUNCH_COMMUNICATES);

    for (uint32_t i = 0; i < MACHINES; i++) {
        uint32_t count = machines[i].contexts;
        g_autofree uint32_t *dram = launch_memory(layout, count, data);
        Le1Run run = {machines[i],
                      dram,
                      le1_layout_dram_bytes(layout, count),
                      layout->stack_bytes,
                      limits,
                      layout,
                      entry,
                      .customs = customs};
        Le1Counters contexts[64];
        assert_true(le1_run_plain((uint32_t *)words->data, words->len, &run, contexts, NULL, NULL));
        Le1Counters expected = le1_counters_total(contexts, count);
        g_autofree uint32_t *own = independent ? NULL : launch_memory(layout, count, data);
        if (!independent) {
            run.dram = own;
            run.communicates = i % 2;
            assert_true(le1_run_fast(code, &run, contexts, NULL));
            totals[i] = le1_counters_total(contexts, count);
        }
        assert_counters_equal(&totals[i], &expected, seed);
        assert_memory_equal((independent ? second : own) + output, dram + output, output_bytes);
    }
    return independent;
}

static void launches_agree(G_GNUC_UNUSED void **state) {
    uint32_t count = random_case_count(400) / 5, independent = 0;
    for (uint32_t seed = 0; seed < count; seed++)
        independent += compare_launches(seed);
    assert_in_range(independent, count / 2, count - 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whole_machines_agree),
        cmocka_unit_test(launches_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
