// Corners of the language that the random kernels do not reach.
#include "tests/front/support.h"

#include <math.h>
#include <string.h>

#define ASSERT_WORDS(found, ...)                                                                   \
    assert_memory_equal(found, ((uint32_t[]){__VA_ARGS__}), sizeof((uint32_t[]){__VA_ARGS__}))

static void assert_faults(const char *text, Le1ErrorCode code, const char *words) {
    g_autoptr(Le1Program) program = build(text, NULL);
    uint32_t data[8] = {0};
    GError *error = NULL;
    assert_false(launch(program, 8, data, sizeof data, NULL, &error));
    assert_error(&error, code, words);
}

static void packed_members_keep_their_byte_order(void **state G_GNUC_UNUSED) {
    uint8_t bytes[32], expected[32];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = expected[i] = 0x81 + i;
    run("struct __attribute__((packed)) S { char c; int i; short h; long l; };\n"
        "kernel void k(global struct S *s) {\n"
        "  s[1].i = s->h; s[1].l = s->l + s->i; s[1].h = s->c; }",
        1, bytes, sizeof bytes);
    struct __attribute__((packed)) {
        int8_t c;
        int32_t i;
        int16_t h;
        int64_t l;
    } *s = (void *)expected;
    s[1].i = s->h;
    s[1].l = s->l + s->i;
    s[1].h = (int16_t)s->c;
    assert_memory_equal(bytes, expected, sizeof bytes);
}

static void constants_may_point_to_constants(void **state G_GNUC_UNUSED) {
    uint32_t data[] = {1, 0, 0};
    run("constant long numbers[] = {5, -1, 0x700000009};\n"
        "constant struct { char c; constant char *name; constant long *at; float3 f; } rows[] = {\n"
        "  {1, \"one\", numbers}, {2, \"two\", &numbers[2], (float3)(1, 2, 3)}};\n"
        "kernel void k(global uint *a) { uint i = a[0];\n"
        "  a[0] = rows[i].name[i]; a[1] = *rows[i].at >> 32; a[2] = as_uint(rows[i].f.z); }",
        1, data, sizeof data);
    ASSERT_WORDS(data, 'w', 7, 0x40400000);
}

static void each_item_has_its_own_struct_argument(void **state G_GNUC_UNUSED) {
    g_autoptr(Le1Program) program =
        build("typedef struct { short h[4]; } S;\n"
              "kernel void k(global uint *a, S s) { int i = get_local_id(0); s.h[i] += 10;\n"
              "  barrier(CLK_LOCAL_MEM_FENCE); a[i] = s.h[0] + s.h[i]; }",
              NULL);
    uint32_t data[4] = {0};
    assert_true(launch(program, 4, data, sizeof data, (int16_t[]){1, 2, 3, 4}, NULL));
    ASSERT_WORDS(data, 22, 13, 14, 15);
}

static void blocks_are_copied_and_filled(void **state G_GNUC_UNUSED) {
    uint8_t bytes[1024], expected[1024];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = expected[i] = i * 7 + i / 256;
    run("kernel void k(global uchar *b) {\n"
        "  __builtin_memcpy(b + 512, b + 4, 203); __builtin_memcpy(b + 801, b + 2, 7);\n"
        "  __builtin_memmove(b + 20, b + 8, 200); __builtin_memmove(b + 301, b + 304, b[9]);\n"
        "  __builtin_memset(b + 850, b[1], 150); __builtin_memset(b + 1, 9, b[0]); }",
        1, bytes, sizeof bytes);
    memcpy(expected + 512, expected + 4, 203);
    memcpy(expected + 801, expected + 2, 7);
    memmove(expected + 20, expected + 8, 200);
    memmove(expected + 301, expected + 304, expected[9]);
    memset(expected + 850, expected[1], 150);
    assert_memory_equal(bytes, expected, sizeof bytes);
}

// LLVM makes these of idioms, so a kernel can need them without naming them.
static void bit_intrinsics_equal_the_hosts(void **state G_GNUC_UNUSED) {
    enum { ITEMS = 64, RESULTS = 8 };
    uint64_t data[ITEMS][RESULTS] = {{0}}, inputs[ITEMS][2];
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < ITEMS; i++)
        for (int k = 0; k < 2; k++) {
            uint64_t high = g_rand_int(random), any = high << 32 | g_rand_int(random) | 1ULL << 63;
            data[i][k] = inputs[i][k] =
                k ? any >> g_rand_int_range(random, 0, 64) : any << i | 1ULL << 63;
        }
    run("kernel void k(global ulong *r) { r += 8 * get_local_id(0); ulong a = r[0], b = r[1], p;\n"
        "  long s; int i;\n"
        "  r[0] = __builtin_bswap64(a) ^ __builtin_bswap16(b);\n"
        "  r[1] = __builtin_bitreverse64(a); r[2] = __builtin_ctzl(a) + 100 * __builtin_clzl(b);\n"
        "  r[3] = __builtin_mul_overflow(a >> 40, b, &p) + 2 * p;\n"
        "  r[4] = __builtin_mul_overflow((long)a >> 50, (long)b, &s) + 2 * (ulong)s;\n"
        "  r[5] = __builtin_add_overflow((long)a, (long)b, &s) + 2 * (ulong)s;\n"
        "  r[6] = __builtin_sub_overflow((int)a, (int)b, &i) + 2 * (ulong)i;\n"
        "  r[7] = __builtin_rotateright64(a, b); }",
        ITEMS, data, sizeof data);
    for (int item = 0; item < ITEMS; item++) {
        uint64_t a = inputs[item][0], b = inputs[item][1], *r = data[item], p, reversed = 0;
        int64_t s;
        int32_t i;
        for (int bit = 0; bit < 64; bit++)
            reversed |= (a >> bit & 1) << (63 - bit);
        assert_int_equal(r[0], __builtin_bswap64(a) ^ __builtin_bswap16(b));
        assert_int_equal(r[1], reversed);
        assert_int_equal(r[2], __builtin_ctzll(a) + 100 * __builtin_clzll(b));
        bool overflows = __builtin_mul_overflow(a >> 40, b, &p);
        assert_int_equal(r[3], overflows + 2 * p);
        overflows = __builtin_mul_overflow((int64_t)a >> 50, (int64_t)b, &s);
        assert_int_equal(r[4], overflows + 2 * (uint64_t)s);
        overflows = __builtin_add_overflow((int64_t)a, (int64_t)b, &s);
        assert_int_equal(r[5], overflows + 2 * (uint64_t)s);
        overflows = __builtin_sub_overflow((int32_t)a, (int32_t)b, &i);
        assert_int_equal(r[6], overflows + 2 * (uint64_t)i);
        assert_int_equal(r[7], a >> b % 64 | a << -b % 64);
    }
}

// LLVM replaces this loop by a formula in 33-bit and 65-bit integers.
static void sums_in_closed_form_are_exact(void **state G_GNUC_UNUSED) {
    uint64_t data[] = {100000, 0};
    run("kernel void k(global ulong *a) { uint n = a[0], s = 0; ulong m = a[0] << 16, t = 0;\n"
        "  for (uint i = 0; i < n; i++) s += i;\n"
        "  for (ulong i = 0; i < m; i++) t += i;\n"
        "  a[0] = s; a[1] = t; }",
        1, data, sizeof data);
    assert_int_equal(data[0], (uint32_t)(50000ULL * 99999));
    assert_int_equal(data[1], (50000ULL << 16) * ((100000ULL << 16) - 1));
}

static void floats_are_classified_and_compared(void **state G_GNUC_UNUSED) {
    const float values[] = {0, -0.0F, 1e-40F, -1e-40F, 1, -2, INFINITY, -INFINITY, NAN};
    enum { COUNT = G_N_ELEMENTS(values) };
    uint32_t data[COUNT];
    memcpy(data, values, sizeof data);
    run("kernel void k(global uint *a) { a += get_local_id(0); float x = as_float(*a);\n"
        "  *a = isnan(x) | isinf(x) << 1 | isnormal(x) << 2 | isfinite((double)x) << 3 |\n"
        "    __builtin_isfpclass(x, 0x94) << 4 | !(x < 1) << 5 | (x != 1) << 6 |\n"
        "    islessgreater(x, 0.0f) << 7 | (x >= -2) << 8; }",
        COUNT, data, sizeof data);
    for (int i = 0; i < COUNT; i++) {
        float x = values[i];
        bool chosen = x == -INFINITY || fpclassify(x) == FP_SUBNORMAL;
        const bool bits[] = {isnan(x), isinf(x), isnormal(x), isfinite(x),
                             chosen,   !(x < 1), x != 1,      islessgreater(x, 0.0F),
                             x >= -2};
        for (size_t bit = 0; bit < G_N_ELEMENTS(bits); bit++)
            assert_int_equal(data[i] >> bit & 1, bits[bit]);
    }
}

static void folding_agrees_with_running(void **state G_GNUC_UNUSED) {
    float data[] = {1e20F, 1 + 0x1p-12F, 0, 0, 0, 0};
    run("void use(global int *r, float big, float x) {\n"
        "  r[0] = (int)big + (uchar)-big; r[1] = as_int(mad(x, x, -1 - 0x1p-11f)); }\n"
        "kernel void k(global float *a) { use((global int *)a + 2, a[0], a[1]);\n"
        "  use((global int *)a + 4, 1e20f, 1 + 0x1p-12f); }",
        1, data, sizeof data);
    ASSERT_WORDS(data + 2, INT32_MAX, 0, INT32_MAX, 0);
}

static void restrict_does_not_hold_across_barriers(void **state G_GNUC_UNUSED) {
    uint32_t data[8] = {0};
    run("kernel void k(global uint *restrict a) { uint i = get_local_id(0);\n"
        "  a[i] = i + 1; barrier(CLK_GLOBAL_MEM_FENCE);\n"
        "  uint seen = a[4 - 1 - i]; barrier(CLK_GLOBAL_MEM_FENCE);\n"
        "  a[i] = 0; a[4 + i] = seen; }",
        4, data, sizeof data);
    ASSERT_WORDS(data, 0, 0, 0, 0, 4, 3, 2, 1);
}

static void kernels_may_call_kernels(void **state G_GNUC_UNUSED) {
    uint32_t data[] = {5, 6};
    run("kernel void swap(global uint *a);\n"
        "kernel void k(global uint *a) { swap(a); a[get_local_id(0)] *= 2; }\n"
        "kernel void swap(global uint *a) { local uint t[2]; uint i = get_local_id(0);\n"
        "  t[i] = a[i]; barrier(CLK_LOCAL_MEM_FENCE); a[i] = t[1 - i]; }",
        2, data, sizeof data);
    ASSERT_WORDS(data, 12, 10);
}

static void names_do_not_clash_with_the_libraries(void **state G_GNUC_UNUSED) {
    float data[] = {8, 1};
    run("constant float LOG2_TBL[2] = {3, 4};\n"
        "kernel void k(global float *a) { a[0] = log2(a[0] * 1.5f); a[1] = LOG2_TBL[(int)a[1]]; }",
        1, data, sizeof data);
    assert_float_equal(data[0], 3.5849625, 1e-6);
    assert_float_equal(data[1], 4, 0);
}

static void dividing_by_zero_changes_nothing_else(void **state G_GNUC_UNUSED) {
    uint32_t data[] = {7, 0, 0, 0, 0, 0};
    run("kernel void k(global int *a) { int zero = 0, b = a[0] > 9 ? a[0] : 0;\n"
        "  if (a[0] / zero > 3) a[1] = 1; else a[1] = 1;\n"
        "  a[2] = b + 5; a[3] = a[0] % b; a[4] = a[0] / max((uint)a[5], 1u);\n"
        "  a[5] = ((int2)a[0] / (int2)(2, 0)).x; a[3] = a[3] < 99; }",
        1, data, sizeof data);
    ASSERT_WORDS(data, 7, 1, 5, 1, 7, 3);
}

static void a_quotient_that_overflows_changes_nothing_else(void **state G_GNUC_UNUSED) {
    uint32_t data[] = {7, 0, 0, 0, 0};
    run("kernel void k(global int *a) { int least = INT_MIN, minus = -1; long wide = LONG_MIN;\n"
        "  if (least / minus > 0) a[1] = 1; else { a[1] = 1; a[2] = a[2] * a[0]; }\n"
        "  a[3 + (least % minus & a[2])] = 3; a[4 + (((long2)wide / -1).y & a[2])] = 4; }",
        1, data, sizeof data);
    ASSERT_WORDS(data, 7, 1, 0, 3, 4);
}

static void constants_without_a_result_change_nothing_else(void **state G_GNUC_UNUSED) {
    uint32_t data[] = {7, 0, 0, 0, 0, 0};
    run("kernel void k(global int *a) { const int zero = 0;\n"
        "  if (a[0]) { a[1] = 1; a[2 + (a[0] & 9 % zero)] = 2; }\n"
        "  if (a[0] > ((int2)9 / (int2)(zero)).x) a[3] = 3;\n"
        "  a[4] = (int)1e20f; a[5] = (uchar)-5.0f + 4; }",
        1, data, sizeof data);
    ASSERT_WORDS(data, 7, 1, 2, 3, INT32_MAX, 4);
}

static void variables_get_any_alignment(void **state G_GNUC_UNUSED) {
    g_autoptr(Le1Program) program =
        build("#define AT(n) __attribute__((aligned(n)))\n"
              "typedef struct AT(512) { int i; } S; constant int c[3] AT(8192) = {1, 2, 3};\n"
              "#define OFF(x, n) (a[i] = (size_t)&(x), ((volatile global uint *)a)[i] % n)\n"
              "kernel void k(global uint *a, S s) { int i = get_local_id(0);\n"
              "  local int l[4] AT(4096); int p[3] AT(64), q[5] AT(2048); q[i] = l[i] = i;\n"
              "  barrier(CLK_LOCAL_MEM_FENCE);\n"
              "  uint off = OFF(c, 8192); off += OFF(l, 4096); off += OFF(p, 64);\n"
              "  off += OFF(q, 2048); off += OFF(s, 512); a[i] = 10 * off + q[i] + l[1]; }",
              NULL);
    uint32_t data[4] = {0};
    assert_true(launch(program, 4, data, sizeof data, (char[512]){0}, NULL));
    ASSERT_WORDS(data, 1, 2, 3, 4);
}

static void large_structs_are_returned_in_loops(void **state G_GNUC_UNUSED) {
    g_autoptr(Le1Program) program =
        build("typedef struct { char c; struct { short h[9999]; long l; } in; } S;\n"
              "S make(int n) { S s; s.c = s.in.l = n; if (n < 0) return s;\n"
              "  for (int i = 0; i < 9999; i++) s.in.h[i] = n + i; return s; }\n"
              "S bump(S s) { s.in.h[s.c]++; return s; } S both(int n) { return bump(make(n)); }\n"
              "kernel void k(global uint *a) { S s = make(a[0]), t = both(a[1]); s = bump(s);\n"
              "  a[0] = s.in.h[a[0]] + s.c; a[1] = t.in.h[a[1]] + t.in.l;\n"
              "  a[2] = make(5).in.h[9998]; }",
              NULL);
    uint32_t data[] = {10, 100, 0};
    assert_true(launch(program, 1, data, sizeof data, NULL, NULL));
    ASSERT_WORDS(data, 31, 301, 10003);
    g_autoptr(Le1Kernel) kernel =
        le1_kernel_prepare(program, "k", &(Le1Shape){1, {1, 1, 1}}, NULL, NULL);
    Le1Machine machine = le1_machine_scalar();
    g_autoptr(Le1Image) image = le1_kernel_generate(kernel, &machine, LE1_PRESET_BASIC, NULL, NULL);
    assert_in_range(image->word_count, 1, 1000);
}

static void flushing_is_the_same_with_an_fpu(void **state G_GNUC_UNUSED) {
    g_autoptr(Le1Program) program =
        build("kernel void k(global float *a) { float x = a[0], z = a[1];\n"
              "  a[0] = x * -0.25f; a[1] = x / 3; a[2] = 1.5f * x - x; a[3] = fma(x, 0.25f, z);\n"
              "  a[4] = fma(x, 1.5f, -x); a[5] = x + x; }",
              "-cl-denorms-are-zero");
    const char *const machines[] = {"1C-1W-1A-1M-1L-1B", "1C-1W-1A-1M-1L-1B+fpu"};
    for (size_t i = 0; i < G_N_ELEMENTS(machines); i++) {
        float data[6] = {0x1p-126F};
        Le1Machine machine;
        assert_true(le1_machine_parse(machines[i], &machine, NULL));
        assert_true(launch_on(machine, program, 1, data, sizeof data, NULL, NULL));
        ASSERT_WORDS(data, 0x80000000, 0, 0, 0, 0, 0x01000000);
    }
}

static void a_barrier_for_some_is_a_fault(void **state G_GNUC_UNUSED) {
    assert_faults("kernel void k(global uint *a) {\n  if (get_local_id(0) < 3)\n"
                  "    barrier(CLK_LOCAL_MEM_FENCE);\n  a[0] = 1; }",
                  LE1_ERROR_FAULT,
                  "kernel.cl:3: only some of the group's work-items reach a barrier");
    assert_faults("kernel void k(global uint *a) {\n  for (int i = 0; i < get_local_id(0); i++)\n"
                  "    barrier(CLK_LOCAL_MEM_FENCE); }",
                  LE1_ERROR_FAULT, "kernel.cl:3: only some");
}

static void undefined_and_endless_code_stops(void **state G_GNUC_UNUSED) {
    assert_faults("kernel void k(global uint *a) { __builtin_unreachable(); }", LE1_ERROR_FAULT,
                  "undefined");
    assert_faults("__attribute__((noinline)) long f(int x) { for (;;); }\n"
                  "__attribute__((noinline, hot)) int g(int x) { if (x) return 1; for (;;); }\n"
                  "__attribute__((noinline, hot)) int h(int x) { for (;;); }\n"
                  "kernel void k(global uint *a) { a[0] = g(a[1] + 1) + h(a[3]) + f(a[2]); }",
                  LE1_ERROR_FAULT, "cycles");
    assert_faults("kernel void k(global uint *a) { for (;;); }", LE1_ERROR_FAULT, "cycles");
    assert_faults("kernel void k(global uint *a) { for (;;) barrier(CLK_LOCAL_MEM_FENCE); }",
                  LE1_ERROR_FAULT, "cycles");
    assert_faults(
        "kernel void k(global uint *a) {\n*(global uint *)((global char *)a + 1 + a[1]) = 1; }",
        LE1_ERROR_FAULT, "kernel.cl:2: a misaligned 4-byte store");
    assert_faults("kernel void k(global uint *a) {\n__asm__ volatile(\"exit;\"); }",
                  LE1_ERROR_BUILD, "kernel.cl:2: this is not OpenCL C");
    assert_faults("kernel void k(global long double *a) { *a = 1.5L; }", LE1_ERROR_BUILD,
                  "no such type");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(packed_members_keep_their_byte_order),
        cmocka_unit_test(constants_may_point_to_constants),
        cmocka_unit_test(each_item_has_its_own_struct_argument),
        cmocka_unit_test(blocks_are_copied_and_filled),
        cmocka_unit_test(bit_intrinsics_equal_the_hosts),
        cmocka_unit_test(sums_in_closed_form_are_exact),
        cmocka_unit_test(floats_are_classified_and_compared),
        cmocka_unit_test(folding_agrees_with_running),
        cmocka_unit_test(restrict_does_not_hold_across_barriers),
        cmocka_unit_test(kernels_may_call_kernels),
        cmocka_unit_test(names_do_not_clash_with_the_libraries),
        cmocka_unit_test(dividing_by_zero_changes_nothing_else),
        cmocka_unit_test(a_quotient_that_overflows_changes_nothing_else),
        cmocka_unit_test(constants_without_a_result_change_nothing_else),
        cmocka_unit_test(variables_get_any_alignment),
        cmocka_unit_test(large_structs_are_returned_in_loops),
        cmocka_unit_test(flushing_is_the_same_with_an_fpu),
        cmocka_unit_test(a_barrier_for_some_is_a_fault),
        cmocka_unit_test(undefined_and_endless_code_stops),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
