// Work-item loops: their bounds, private memory, and the flow around barriers.
#include "tests/back/support.h"

#define WIDE "1C-4W-4A-2M-2L-2B"
#define SMALL "1C-2W-2A-1M-1L-1B-16R"

// clang-format off
#define TEST_BY(op, id, limit)                                                                     \
    if (id op limit) out[i] = out[i] * 3 + 1;                                                      \
    wait_for_group();                                                                              \
    if ((int)(id) op (int)(limit)) out[i] = out[i] * 5 + 2;                                        \
    wait_for_group();
#define EVERY_COMPARE(id, limit)                                                                   \
    TEST_BY(<, id, limit) TEST_BY(<=, id, limit) TEST_BY(>, id, limit) TEST_BY(>=, id, limit)      \
    TEST_BY(==, id, limit)

BODY(local_bounds, EVERY_COMPARE(x, a) EVERY_COMPARE(x + (b & ~15U), a));
BODY(global_bounds, EVERY_COMPARE(g, a) EVERY_COMPARE(x + b, a));
BODY(boxes,
    if (x >= a && x < b && y <= a) out[i] += in[i];
    wait_for_group();
    if (y == a) { if ((int)x > (int)b) out[i] ^= 5; else out[i] -= in[x]; }
    wait_for_group();
    if (x != b || y > a) return;
    out[i] *= 7;
);
// clang-format on

#define LIMITS                                                                                     \
    PAIRS({0, 0}, {1, 0}, {2, 5}, {6, 1}, {12, 13}, {13, 2}, {14, 0}, {20, 16}, {-1U, 0},          \
          {-1U, -16U}, {-10U, -16U}, {2, -3U}, {-2U, -3U}, {INT32_MAX, INT32_MAX - 4},             \
          {INT32_MAX - 9, INT32_MAX - 15}, {0x80000000, 0}, {0x80000003, 0x80000000},              \
          {0x80000001, INT32_MAX - 2})

TEST(tests_of_ids_become_the_right_bounds) {
    assert_equals_host(&local_bounds, (Cases){{13, 1}, MACHINES(WIDE), LIMITS});
    assert_equals_host(&local_bounds, (Cases){{3, 2}, MACHINES(WIDE "+loop"), LIMITS});
    assert_equals_host(&global_bounds, (Cases){{16, 1}, MACHINES(WIDE), LIMITS});
    assert_equals_host(&global_bounds, (Cases){{7, 1, INT32_MAX - 9}, MACHINES(WIDE), LIMITS});
    assert_equals_host(&boxes, (Cases){{13, 7}, MACHINES(WIDE, SMALL "+loop"), LIMITS});
}

// Inside the test, x << 4 is (a - b) << 4 and small. After it, the latter is not.
BODY(
    guarded_id, for (uint k = 0; k < (in[0] & 3) + 2; k++) {
        if (x + b == a)
            out[i] += x << 4;
        wait_for_group();
    } out[i] += ((a - b) << 4) / 1000;);

TEST(what_holds_for_an_id_does_not_hold_for_its_limit) {
    assert_equals_host(&guarded_id, (Cases){{8, 1}, MACHINES(WIDE), PAIRS({5, 2}, {70000, 3})});
}

// clang-format off
BODY(private_array,
    uint own[9];
    for (uint k = 0; k < 9; k++) own[k] = in[i + k];
    if (x < a) own[in[x] % 9] += b;
    if (b > 3) own[b % 9] ^= x;
    out[i] = own[in[i] % 9];
    if (x >= b) return;
    out[i] += own[a % 9];
);
BODY(private_array_and_barrier,
    unsigned char own[7];
    for (uint k = 0; k < 7; k++) own[k] = in[i + k];
    if (x < a) { own[in[x] % 7] += b; if (y == b) own[a % 7]++; }
    wait_for_group();
    out[i] = own[in[i] % 7] + 256 * own[a % 7];
);
BODY(large_private_array,
    uint own[600000];
    own[in[i] % 600000] = x;
    own[a] = b;
    out[i] = own[in[i] % 600000];
);
// clang-format on

TEST(each_work_item_keeps_its_private_memory) {
    Cases cases = {{11, 3}, MACHINES(WIDE, SMALL), PAIRS({0, 0}, {5, 2}, {11, 9}, {-1U, 20})};
    assert_equals_host(&private_array, cases);
    assert_equals_host(&private_array_and_barrier, cases);
}

TEST(interleaving_does_not_outgrow_the_stack) {
    assert_equals_host(&large_private_array, (Cases){{32, 1}, MACHINES(WIDE), PAIRS({5, 2})});
}

// clang-format off
BODY(gotos,
    uint v = in[i], n = 0;
    if (a & 1) goto middle;
again:
    v = v * 3 + n;
    wait_for_group();
    if (n == b) goto tail;
middle:
    if (x < n) v ^= in[n];
    wait_for_group();
    if (++n < a) goto again;
    if (b & 1) goto done;
tail:
    out[i] += v;
    wait_for_group();
done:
    out[i] += v >> n;
);
BODY(shared_tails,
    uint v = in[i];
    for (uint k = 0; k < 3; k++) {
        if (x < a) {
            out[i] += 1;
            if (b & 1) goto shared;
            v += in[k];
        } else {
            out[i] *= 3;
            if (x == b) goto next;
        shared:
            out[i] ^= v + in[b & 7];
            v = v * 5 + k;
        }
    next:
        wait_for_group();
    }
    out[i] += v;
);
// clang-format on

TEST(gotos_may_cross_barriers_and_share_tails) {
    Cases cases = {{6, 2},
                   MACHINES(WIDE, SMALL "+loop"),
                   PAIRS({0, 0}, {1, 1}, {4, 2}, {5, 3}, {3, 4}, {7, 9}, {2, 5})};
    assert_equals_host(&gotos, cases);
    assert_equals_host(&shared_tails, cases);
}

// clang-format off
#define STEP out[i + 64] = out[i + 64] * 5 + 2 * x + 1;
#define LEAVE out[i] += 3; if (in[0] != b) break;
BODY(own_continue, for (;;) { STEP if (out[i + 64] & 4) continue; LEAVE });
BODY(own_continue_and_barrier, for (;;) { STEP if (out[i + 64] & 4) continue; wait_for_group(); LEAVE });
BODY(shared_continue_and_barrier, for (;;) { STEP if (out[200] == a) continue; wait_for_group(); LEAVE });
BODY(exit_from_inner_loop,
    for (;; out[i]++)
        do { STEP if (out[i + 64] > 1000 * a) return; out[i] *= 3; } while (out[i + 64] & 4);
);
// clang-format on

TEST(a_loop_may_start_again_before_its_only_exit) {
    Cases cases = {{8, 1}, MACHINES(WIDE), PAIRS({1, 100}, {5, 2})};
    assert_equals_host(&own_continue, cases);
    assert_equals_host(&own_continue_and_barrier, cases);
    assert_equals_host(&shared_continue_and_barrier, cases);
    assert_equals_host(&exit_from_inner_loop, cases);
}

// In each text, work-item 7 stores its number plus `a` in local memory, and reads that back.
TEST(a_work_item_reads_its_own_store_at_a_fixed_address) {
    static const char *const texts[] = {
        "words[x] = x + a; out[i] = x == 7 ? words[7] : 0;",
        "bytes[x] = x + a; out[i] = x == 7 ? bytes[7] : 0;",
        "uint v = in[x]; if (in[in[0] & 63] != 1) { v = in[v & 63]; if (x == 7) words[7] = 7 + a; }"
        "uint seen = words[7] * (b - 19); out[i + 64] = v; out[i] = x == 7 ? seen : 0;",
        "local uint *p = b & 1 ? more : b & 4 ? words : most;"
        "p[x] = x + a + (in[in[x] & 63] >> b >> b); out[i] = x == 7 ? p[7] : 0;"};
    Grid grid = {8, 1};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autofree char *text =
            g_strconcat("local uint words[8], more[8], most[8]; local uchar bytes[8];"
                        "words[x] = bytes[x] = 0; wait_for_group();",
                        texts[i], NULL);
        g_autoptr(Le1Kernel) kernel = prepare_body(text, grid);
        for (Le1Preset preset = 0; preset < LE1_PRESET_COUNT; preset++) {
            g_autoptr(Le1Image) image = generate(kernel, WIDE, preset);
            uint out[BUFFER_WORDS] = {0};
            assert_true(run_image(image, WIDE, grid, (Pair){10, 20}, out, NULL));
            assert_int_equal(out[7], 17);
        }
    }
}

// clang-format off
#define FOUR(X, n) X(n) X(n + 1) X(n + 2) X(n + 3)
#define MANY(X) FOUR(X, 0) FOUR(X, 4) FOUR(X, 8) FOUR(X, 12) FOUR(X, 16) FOUR(X, 20) FOUR(X, 24)
#define MAY_RETURN(n) if (x < a + n) { out[i] += n + 1; if (b == n) return; }
#define MIX(n) p += q * 3 + a; q += p + b;
BODY(early_returns, MANY(MAY_RETURN));
BODY(mixed_ids, uint p = x, q = g; MANY(MIX) wait_for_group(); out[i] = p ^ q;);
// clang-format on

// Both have some 2^28 paths, through the flow or through the values.
TEST(compiling_does_not_follow_every_path) {
    Cases cases = {{16, 1}, MACHINES(WIDE), PAIRS({0, 5}, {3, 40})};
    assert_equals_host(&early_returns, cases);
    assert_equals_host(&mixed_ids, cases);
}

// Each ends if `a` is 0, but for the first two, and none ends if it is 1.
TEST(endless_loops_run_into_the_limit_on_cycles) {
    static const char *const texts[] = {
        "for (;;) {}",
        "for (;;) { out[i]++; wait_for_group(); }",
        "if (x < a) for (;;) out[i]++; out[i] = in[i];",
        "if (a) for (uint v = in[i];; v = in[v & 63]) while (v & 1) {} wait_for_group(); out[i]++;",
        "for (uint k = 0; k < b; k++) { wait_for_group(); while (x + 1 == a) {} out[i]++; }",
    };
    Grid grid = {5, 1};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(Le1Kernel) kernel = prepare_body(texts[i], grid);
        for (Le1Preset preset = 0; preset < LE1_PRESET_COUNT; preset += LE1_PRESET_FULL) {
            g_autoptr(Le1Image) image = generate(kernel, WIDE "+loop", preset);
            uint out[BUFFER_WORDS] = {0};
            GError *error = NULL;
            assert_true(i < 2 || run_image(image, WIDE "+loop", grid, (Pair){0, 2}, out, NULL));
            assert_false(run_image(image, WIDE "+loop", grid, (Pair){1, 2}, out, &error));
            assert_error(&error, LE1_ERROR_FAULT, "cycles");
        }
    }
}

// clang-format off
BODY(divisions,
    uint near = (0xffffffff / a - (x >> 2)) * a + (x & 3) - 2, any = y ? in[i] : near;
    int whole = y ? (int)(any | 1) : (int)(0x80000001 + x);
    out[i] = any / a + any % a * 3 + whole / (int)b * 5U + whole % (int)b * 7U;
    out[i + 64] = whole / 7 + whole % -10 * 3U + whole / -8 * 5U + whole / (-0x7fffffff - 1);
);
// clang-format on

TEST(division_by_a_uniform_divisor_is_exact) {
    assert_equals_host(
        &divisions, (Cases){{16, 2},
                            MACHINES(WIDE),
                            PAIRS({1, 1}, {2, -1U}, {3, -2U}, {7, 7}, {641, -641U},
                                  {0xffff, 0x10000}, {0x10001, INT32_MAX}, {INT32_MAX, 0x80000000},
                                  {0x80000000, 0x80000001}, {0x80000001, 3}, {-1U, 2})});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tests_of_ids_become_the_right_bounds),
        cmocka_unit_test(what_holds_for_an_id_does_not_hold_for_its_limit),
        cmocka_unit_test(each_work_item_keeps_its_private_memory),
        cmocka_unit_test(interleaving_does_not_outgrow_the_stack),
        cmocka_unit_test(gotos_may_cross_barriers_and_share_tails),
        cmocka_unit_test(a_loop_may_start_again_before_its_only_exit),
        cmocka_unit_test(a_work_item_reads_its_own_store_at_a_fixed_address),
        cmocka_unit_test(compiling_does_not_follow_every_path),
        cmocka_unit_test(endless_loops_run_into_the_limit_on_cycles),
        cmocka_unit_test(division_by_a_uniform_divisor_is_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
