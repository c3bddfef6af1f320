#include "tests/simulator/support.h"

#include "machine/axes.h"

#include <inttypes.h>

GArray *new_words(void) {
    return g_array_new(false, false, sizeof(uint32_t));
}

uint32_t assemble(GArray *words, Le1Syllable syllable) {
    uint32_t address = here(words), encoded[2];
    g_array_append_vals(words, encoded, le1_encode(&syllable, encoded));
    return address;
}

void aim(GArray *words, uint32_t address, uint32_t target) {
    uint32_t *word = &g_array_index(words, uint32_t, address / 4), encoded[2];
    Le1Syllable syllable;
    assert_int_equal(le1_decode(word, 1, &syllable), 1);
    syllable.immediate = (int32_t)(target - address);
    le1_encode(&syllable, encoded);
    *word = encoded[0];
}

uint32_t assemble_launcher(GArray *words) {
    enum { GROUP = LE1_GROUP_REGISTER, SAVED = FRAME_BYTES - 4 };
    BUNDLE(words, CPUID, .d = GROUP);
    BUNDLE(words, SUB, .d = 1, .a = 1, LONG(FRAME_BYTES));
    BUNDLE(words, SHRU, .d = GROUP, .a = GROUP, SHORT(8));
    uint32_t test = BUNDLE(words, LDW, .d = 3, SHORT(LE1_LAUNCH_GROUPS));
    BUNDLE(words, CMPLTU, .to_predicate = true, .a = GROUP, .b = 3);
    uint32_t leave = BUNDLE(words, BRF, SHORT(0));
    SYLLABLE(words, STW, .a = 1, .b = GROUP, SHORT(SAVED));
    uint32_t call = BUNDLE(words, CALL, SHORT(0));
    SYLLABLE(words, LDW, .d = GROUP, .a = 1, SHORT(SAVED));
    BUNDLE(words, LDW, .d = 3, SHORT(LE1_LAUNCH_CONTEXTS));
    SYLLABLE(words, ADD, .d = GROUP, .a = GROUP, .b = 3);
    aim(words, BUNDLE(words, GOTO, SHORT(0)), test);
    aim(words, leave, BUNDLE(words, HALT, .d = 0));
    aim(words, call, here(words));
    return here(words);
}

Le1Layout *new_layout(uint32_t groups, uint32_t input_bytes, uint32_t output_bytes) {
    g_autoptr(GBytes) constants = g_bytes_new(NULL, 0);
    Le1Image image = {.frame_bytes = FRAME_BYTES, .constants = constants};
    const uint32_t arguments[2] = {0};
    Le1LaunchRequest request = {
        .group_counts = {groups, 1, 1},
        .arguments = arguments,
        .argument_bytes = sizeof arguments,
        .buffers = (Le1LaunchBuffer[]){{input_bytes, true}, {output_bytes, false}},
        .buffer_count = 2,
        .pointers = (Le1LaunchPointer[]){{.offset = 0, .buffer = 0}, {.offset = 4, .buffer = 1}},
        .pointer_count = 2,
    };
    Le1Layout *layout = le1_layout_new(&image, &request, NULL);
    assert_non_null(layout);
    return layout;
}

Le1Machine random_machine(GRand *random, uint32_t width) {
    bool large = g_rand_int_range(random, 0, 5) == 0;
    Le1Machine machine = le1_machine_scalar();
    assert_true(
        le1_axis_parse(&machine, LE1_AXIS_EXT, "fpu+mac+simd+loop+op:a+op:b+op:c+op:d", NULL));
    machine.clusters = 2;
    machine.width = width;
    machine.contexts = g_rand_int_range(random, 1, large ? 65 : 9);
    machine.banks = 1 << g_rand_int_range(random, 0, large ? 7 : 4);
    machine.refill = large ? g_rand_int_range(random, 0, 65) : 3;
    return machine;
}

uint32_t random_case_count(uint32_t usual) {
    const char *asked = g_getenv("LE1_RANDOM_PROGRAMS");
    return asked ? g_ascii_strtoull(asked, NULL, 10) : usual;
}

void assert_counters_equal(const Le1Counters *actual, const Le1Counters *expected,
                           uint32_t number) {
#define X(name)                                                                                    \
    if (actual->name != expected->name)                                                            \
        fail_msg("case %u: " #name " is %" PRIu64 ", not %" PRIu64, number, actual->name,          \
                 expected->name);
    LE1_COUNTERS(X)
#undef X
}
