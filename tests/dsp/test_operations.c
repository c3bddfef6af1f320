// Each operation of mac and simd in both engines, against plain arithmetic on one lane at a time.
#include "tests/simulator/support.h"

#include <stdlib.h>

enum { CASES = 4096, CASE_WORDS = 4, DRAM_BYTES = 128 << 10 };

static int64_t lane(uint32_t word, uint32_t index, uint32_t bits, bool is_signed) {
    int64_t size = INT64_C(1) << bits, value = (word >> index * bits) % size;
    return is_signed && value >= size / 2 ? value - size : value;
}

static int64_t saturated(int64_t value, uint32_t bits, bool is_signed) {
    int64_t size = INT64_C(1) << bits, low = is_signed ? -size / 2 : 0;
    return CLAMP(value, low, low + size - 1);
}

// `op` is the operation for bytes.
static int64_t in_lane(Le1Op op, uint32_t a, uint32_t b, uint32_t index, uint32_t bits) {
    int64_t x = lane(a, index, bits, true), y = lane(b, index, bits, true);
    int64_t u = lane(a, index, bits, false), v = lane(b, index, bits, false);
    const int64_t results[LE1_OP_COUNT] = {
        [LE1_VADDB] = x + y,
        [LE1_VSUBB] = x - y,
        [LE1_VADDSB] = saturated(x + y, bits, true),
        [LE1_VSUBSB] = saturated(x - y, bits, true),
        [LE1_VADDSUB] = saturated(u + v, bits, false),
        [LE1_VSUBSUB] = saturated(u - v, bits, false),
        [LE1_VMINB] = MIN(x, y),
        [LE1_VMAXB] = MAX(x, y),
        [LE1_VMINUB] = MIN(u, v),
        [LE1_VMAXUB] = MAX(u, v),
        [LE1_VABDUB] = llabs(u - v),
        [LE1_VCMPEQB] = -(x == y),
        [LE1_VCMPLTB] = -(x < y),
        [LE1_VCMPLTUB] = -(u < v),
        [LE1_VSHLB] = u << b % bits,
        [LE1_VSHRB] = x >> b % bits,
        [LE1_VSHRUB] = u >> b % bits,
    };
    return results[op];
}

static uint32_t in_lanes(Le1Op op, uint32_t a, uint32_t b, uint32_t bits) {
    uint32_t word = 0;
    for (uint32_t i = 0; i < 32 / bits; i++)
        word |= lane(in_lane(op, a, b, i, bits), 0, bits, false) << i * bits;
    return word;
}

static uint32_t expected(Le1Op op, uint32_t a, uint32_t b, uint32_t c) {
    if (op >= LE1_VADDB && op <= LE1_VSHRUB)
        return in_lanes(op, a, b, 8);
    if (op >= LE1_VADDH && op <= LE1_VSHRUH)
        return in_lanes(op - LE1_VADDH + LE1_VADDB, a, b, 16);
    int64_t low = lane(a, 0, 16, true) * lane(b, 0, 16, true);
    int64_t high = lane(a, 1, 16, true) * lane(b, 1, 16, true);
    int64_t distance = 0, permuted = 0, shifted = (int32_t)a >> b % 32;
    uint32_t scaled = (int32_t)b >> 15;
    for (uint32_t i = 0; i < 4; i++) {
        distance += in_lane(LE1_VABDUB, a, b, i, 8);
        uint32_t pick = lane(c, i, 8, false) % 16;
        permuted |= pick < 8 ? lane(pick < 4 ? a : b, pick % 4, 8, false) << 8 * i : 0;
    }
    int64_t product = (int64_t)(int32_t)a * (int32_t)b;
    uint64_t unsigned_sum = (uint64_t)a * b + c, pair = (uint64_t)c << 32 | a;
    const int64_t results[LE1_OP_COUNT] = {
        [LE1_MACLL] = c + low,
        [LE1_MSUBLL] = c - low,
        [LE1_MACLU] = c + a * (b & 0xffff),
        [LE1_MACHS] = c + a * (b & 0xffff0000),
        [LE1_ADDS] = in_lanes(LE1_VADDSB, a, b, 32),
        [LE1_SUBS] = in_lanes(LE1_VSUBSB, a, b, 32),
        [LE1_ADDSU] = in_lanes(LE1_VADDSUB, a, b, 32),
        [LE1_SUBSU] = in_lanes(LE1_VSUBSUB, a, b, 32),
        [LE1_ADDSH] = saturated((int32_t)(a + b), 16, true),
        [LE1_SUBSH] = saturated((int32_t)(a - b), 16, true),
        [LE1_ADDSQ] = saturated((int32_t)(a + scaled), 16, true),
        [LE1_SUBSQ] = saturated((int32_t)(a - scaled), 16, true),
        [LE1_SHLSH] = saturated((int32_t)(a << b % 32), 16, true),
        [LE1_SHRSH] = saturated(shifted, 16, true),
        [LE1_SHRSHU] = saturated(shifted, 16, false),
        [LE1_SHRSB] = saturated(shifted, 8, true),
        [LE1_SHRSBU] = saturated(shifted, 8, false),
        [LE1_MACW] = product + c,
        [LE1_MACHI] = (product + c) >> 32,
        [LE1_MACHIU] = (uint32_t)(unsigned_sum >> 32),
        [LE1_MACS] = saturated(product + (int32_t)c, 32, true),
        [LE1_MACSU] = (uint32_t)MIN(unsigned_sum, UINT32_MAX),
        [LE1_SHRSW] = saturated((int64_t)pair >> b % 64, 32, true),
        [LE1_SHRSWU] = (uint32_t)MIN(pair >> b % 64, UINT32_MAX),
        [LE1_VMULH] = (low & 0xffff) + high * 0x10000,
        [LE1_VDOTH] = low + high,
        [LE1_VSADB] = distance,
        [LE1_VSEL] = (a & c) | (b & ~c),
        [LE1_VPERM] = permuted,
    };
    return results[op];
}

// Half of the bytes are at an edge, and some words are short.
static uint32_t draw(GRand *random) {
    static const uint8_t edges[] = {0, 0, 1, 0x7f, 0x80, 0x81, 0xff, 0xff};
    uint32_t word = 0;
    for (int i = 0; i < 4; i++)
        word = word << 8 |
               (g_rand_boolean(random) ? edges[g_rand_int(random) % 8] : g_rand_int(random) % 256);
    return g_rand_int(random) % 4 ? word : (uint32_t)lane(word, 0, 16, true);
}

// Each case is three operands and then the result.
static GArray *program_for(Le1Op op) {
    GArray *words = new_words();
    BUNDLE(words, LDW, .d = 3, .a = 2, SHORT(0));
    BUNDLE(words, LDW, .d = 4, .a = 2, SHORT(4));
    BUNDLE(words, LDW, .d = 5, .a = 2, SHORT(8));
    BUNDLE(words, ADD, .d = 2, .a = 2, SHORT(4 * CASE_WORDS));
    uint8_t third = le1_operations[op].form == LE1_FORM_TERNARY ? 5 : 0;
    assemble(words, (Le1Syllable){op, .d = 6, .a = 3, .b = 4, .c = third, .last = true});
    BUNDLE(words, CMPLTU, .to_predicate = true, .a = 2, LONG(4 * CASE_WORDS * CASES));
    BUNDLE(words, STW, .a = 2, .b = 6, SHORT(-4));
    aim(words, BUNDLE(words, BR, SHORT(0)), 0);
    BUNDLE(words, HALT, .d = 0);
    return words;
}

static void check_operation(Le1Op op, const uint32_t *operands) {
    g_autoptr(GArray) program = program_for(op);
    const uint32_t *words = (const uint32_t *)program->data;
    Le1Run run = {le1_machine_scalar(), NULL, DRAM_BYTES, 1024,
                  .limits = {.max_cycles = LE1_DEFAULT_MAX_CYCLES}};
    g_strlcpy(run.machine.ext, le1_operations[op].extension, sizeof run.machine.ext);
    for (int engine = 0; engine < 3; engine++) {
        g_autofree uint32_t *dram = g_memdup2(operands, DRAM_BYTES);
        run.dram = dram;
        g_autoptr(Le1Code) code =
            le1_code_new(words, program->len, NULL, &run.machine,
                         engine == 2 ? LE1_TRANSLATE_ALWAYS : LE1_TRANSLATE_NEVER);
        Le1Counters counters;
        assert_true(engine ? le1_run_fast(code, &run, &counters, NULL)
                           : le1_run_plain(words, program->len, &run, &counters, NULL, NULL));
        for (const uint32_t *one = dram; one < dram + CASES * CASE_WORDS; one += CASE_WORDS)
            if (one[3] != expected(op, one[0], one[1], one[2]))
                fail_msg("%s of %#x, %#x, %#x gives %#x in engine %d", le1_operations[op].mnemonic,
                         one[0], one[1], one[2], one[3], engine);
    }
}

static void operations_equal_plain_arithmetic(G_GNUC_UNUSED void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autofree uint32_t *operands = g_malloc0(DRAM_BYTES);
    for (uint32_t i = 0; i < CASES * CASE_WORDS; i++)
        operands[i] = draw(random);
#define X(name, ...) LE1_##name,
    static const Le1Op all[] = {LE1_MAC_OPERATIONS(X) LE1_SIMD_OPERATIONS(X)};
#undef X
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        check_operation(all[i], operands);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(operations_equal_plain_arithmetic)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
