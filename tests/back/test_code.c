// The back end where it is short of registers or of reach, and its hardware loops.
#include "tests/back/support.h"

#include <math.h>

#define WIDE "1C-4W-4A-2M-2L-2B"
#define FEW_REGISTERS                                                                              \
    MACHINES("1C-1W-1A-1M-1L-1B-16R", WIDE "-16R", WIDE "-16R-2K", WIDE "-16R-2K+fpu+loop")
#define WITH_LOOPS                                                                                 \
    MACHINES("1C-1W-1A-1M-1L-1B+fpu+loop", WIDE "+fpu+loop", WIDE "-16R-2K+fpu+loop",              \
             "1C-8W-3A-1M-1L-1B+loop")

// clang-format off
BODY(doubles,
    double p = in[i], q = (int)in[i + 1] / 7.0, r = a;
    for (uint k = 0; k < b; k++) {
        r = fma(p, q, r) / (p + 1);
        out[i] += in[k];
        p = sqrt(p + k) * fma(r, r, 0.5);
    }
    union { double real; u64 bits; } sum = {p + r};
    out[i] ^= sum.bits ^ sum.bits >> 32;
);
BODY(floats,
    float p = in[i] >> 9, q = (int)in[i + 1], r = a;
    for (uint k = 0; k < b; k++) {
        r = fmaf(p, q, r) / (p + 1);
        p = q < r ? sqrtf(p) / 3 : p - 0.5F * p;
    }
    union { float real; uint bits; } sum = {p + r};
    out[i] = sum.bits + (uint)p;
);
BODY(long_divisions,
    u64 p = (u64)in[i] << 32 | in[i + 1], q = (u64)b << 20 | a | 1;
    out[i] = p / q;
    out[i + 64] = (i64)(p + 1) / (i64)(q + x);
    out[i + 128] = (p % q >> 8) + (((u64)in[i] << 32 | in[i + 1]) / q >> 32);
);
#define EACH_OF_12(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11)
#define DECIDE(n) int is_##n = in[i + n] > in[n + 100];
#define CHOOSE_UP(n) v = is_##n ? v * 3 : v ^ a;
#define CHOOSE_DOWN(n) v = is_##n ? v >> 1 : v + b;
BODY(predicates,
    uint v = x;
    EACH_OF_12(DECIDE) EACH_OF_12(CHOOSE_UP)
    v /= in[i] >> 28 | 1;
    EACH_OF_12(CHOOSE_DOWN)
    out[i] = v;
);
// clang-format on

TEST(calls_work_with_few_registers) {
    Cases cases = {{4, 1}, FEW_REGISTERS, PAIRS({3, 0}, {1000, 3})};
    assert_equals_host(&doubles, cases);
    assert_equals_host(&floats, cases);
    assert_equals_host(&long_divisions, cases);
}

TEST(predicates_spill) {
    assert_equals_host(&predicates, (Cases){{8, 1}, FEW_REGISTERS, PAIRS({77, 12345})});
}

// clang-format off
#define REPEAT(k, count) for (uint k = 0; k < (count); k++)
BODY(five_deep,
    uint v = in[i];
    REPEAT(p, a) { REPEAT(q, b) { REPEAT(r, a) { REPEAT(s, 2) { REPEAT(t, b + s)
        v = v * 3 + in[p + q + r + t]; } v ^= r; } } v += p; }
    out[i] = v;
);
BODY(counts,
    uint v = in[i];
    REPEAT(p, 63) v += in[p];
    REPEAT(p, 64) v ^= v >> 3;
    REPEAT(p, 65) v += v * v;
    REPEAT(p, a) out[64 + 64 * (p & 1) + i] = b;
    for (int p = -(int)a; p < (int)b; p++) v += v >> 5;
    for (uint p = a; p != 0; p--) v ^= in[p];
    uint p = b;
    do v += v >> 7; while (++p < a);
    out[i] = v;
);
BODY(slow_results,
    float v = in[i] >> 8, w = x + 1;
    REPEAT(p, a) v = v * 0.75F;
    REPEAT(p, b) { REPEAT(q, a) v = sqrtf(v); w = w / (v + 2); }
    union { float real; uint bits; } sum = {v + w};
    out[i] = sum.bits;
);
// The first loop's end lies behind an unlikely branch, and the second loop does not.
BODY(unlikely_latch,
    uint v = in[i], at = x;
    if (b) {
        REPEAT(p, a)
            for (;;) {
                if (in[++at & 255] & 1) {
                    out[i] += v;
                    if (in[++at & 255] & 2) break;
                }
                out[i + 64] += at;
            }
    }
    REPEAT(p, a) v += v >> 3;
    out[i] += v;
);
// clang-format on

TEST(hardware_loops_run_as_often_as_written) {
    assert_equals_host(&five_deep, (Cases){{3, 1}, WITH_LOOPS, PAIRS({1, 1}, {3, 2}, {2, 0})});
    Cases cases = {{3, 1}, WITH_LOOPS, PAIRS({0, 0}, {1, 1}, {2, 5}, {63, 2}, {64, 1})};
    assert_equals_host(&counts, cases);
    assert_equals_host(&slow_results, cases);
    assert_equals_host(&unlikely_latch, cases);
}

TEST(four_of_five_nested_loops_get_counters) {
    g_autoptr(Le1Kernel) kernel = prepare_body(five_deep.text, (Grid){1, 1});
    g_autoptr(Le1Image) image = generate(kernel, WIDE "+loop", LE1_PRESET_BASIC);
    assert_int_equal(count_operations(image, LE1_LOOP0, LE1_LOOPI3), LE1_LOOP_COUNTERS);
}

// clang-format off
BODY(guarded_phases,
    if (g < a) out[i] += in[i];
    wait_for_group();
    if (g >= b) out[i] ^= x;
);
// clang-format on

TEST(hardware_loops_make_code_smaller) {
    Cases cases = {{64, 1}, WITH_LOOPS, PAIRS({0, 0}, {7, 1}, {8, 57}, {79, 113}, {128, 127})};
    assert_equals_host(&guarded_phases, cases);
    g_autoptr(Le1Kernel) kernel = prepare_body(guarded_phases.text, cases.grid);
    g_autoptr(Le1Image) without = generate(kernel, WIDE, LE1_PRESET_FULL);
    g_autoptr(Le1Image) with = generate(kernel, WIDE "+loop", LE1_PRESET_FULL);
    assert_true(with->word_count < without->word_count * 9 / 10);
}

// clang-format off
// The inner loop is too long for LLVM to rotate, so its tail comes after the outer loop's latch.
BODY(late_inner_tail,
    uint v = in[i], k = a;
    do {
        k = k * 3 + 1;
        for (;;) {
            v = in[v & 127] + (v >> 3); v ^= in[v >> 25]; v += in[v >> 26] * 3;
            v ^= in[v >> 7 & 63]; out[i + 64] ^= v; v += v >> 9;
            if (v > 0x90000000) break;
            out[i] += k;
        }
    } while (k < b);
    out[i] += v;
);
// clang-format on

TEST(an_inner_loop_reads_this_trip_of_the_outer_one) {
    assert_equals_host(&late_inner_tail, (Cases){{8, 1}, MACHINES(WIDE), PAIRS({1, 100}, {5, 2})});
}

// A loop around square roots that wait for each other: much code from few operations.
static Le1Kernel *prepare_chain(uint32_t length) {
    g_autoptr(GString) text = g_string_new("float v = a; for (uint k = 0; k < b; k++) {");
    for (uint32_t i = 0; i < length; i++)
        g_string_append(text, "v = sqrt(v);\n");
    g_string_append(text, "v += k; } out[i] = v;");
    return prepare_body(text->str, (Grid){1, 1});
}

TEST(branches_and_loops_reach_across_long_bodies) {
    g_autoptr(Le1Kernel) kernel = prepare_chain(2400);
    for (const char *const *machine = MACHINES(WIDE "+fpu", WIDE "+fpu+loop"); *machine;
         machine++) {
        g_autoptr(Le1Image) image = generate(kernel, *machine, LE1_PRESET_FULL);
        assert_true(4 * image->word_count > 128 << 10);
        for (uint trips = 0; trips < 4; trips++) {
            uint out[BUFFER_WORDS] = {0};
            assert_true(run_image(image, *machine, (Grid){1, 1}, (Pair){1, trips}, out, NULL));
            assert_int_equal(out[1], MAX(trips, 1));
        }
    }
}

TEST(code_past_the_reach_of_a_jump_is_refused) {
    g_autoptr(Le1Kernel) kernel = prepare_chain(9600);
    Le1Machine machine = named(WIDE "+fpu");
    GError *error = NULL;
    assert_null(le1_kernel_generate(kernel, &machine, LE1_PRESET_BASIC, NULL, &error));
    assert_error(&error, LE1_ERROR_LIMIT, "512 KiB");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(calls_work_with_few_registers),
        cmocka_unit_test(predicates_spill),
        cmocka_unit_test(hardware_loops_run_as_often_as_written),
        cmocka_unit_test(four_of_five_nested_loops_get_counters),
        cmocka_unit_test(hardware_loops_make_code_smaller),
        cmocka_unit_test(an_inner_loop_reads_this_trip_of_the_outer_one),
        cmocka_unit_test(branches_and_loops_reach_across_long_bodies),
        cmocka_unit_test(code_past_the_reach_of_a_jump_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
