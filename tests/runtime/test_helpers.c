// The helpers' own source, compiled for the host, against the host's hardware.
#include "compiler/runtime/primitives.h"
#include "machine/semantics.h"
#include "tests/runtime/operations.h"

// NOLINTBEGIN(bugprone-reserved-identifier)
#define PRIMITIVE(NAME, mnemonic)                                                                  \
    uint __le1_op_##mnemonic(uint a, uint b);                                                      \
    uint __le1_op_##mnemonic(uint a, uint b) {                                                     \
        return le1_evaluate(LE1_##NAME, a, b, 0);                                                  \
    }
LE1_PRIMITIVES(PRIMITIVE)

// Both kinds of host pass words and long words alike, in the low bits of a register.
#define X(name, ...) uint64_t __le1_##name(uint64_t a, uint64_t b, uint64_t c);
OPERATIONS(X)
#undef X
// NOLINTEND(bugprone-reserved-identifier)

static uint64_t (*const helpers[])(uint64_t, uint64_t, uint64_t) = {
#define X(name, ...) __le1_##name,
    OPERATIONS(X)
#undef X
};

static void check(uint32_t index, const uint64_t *operands) {
    uint64_t mask = index == OPERATION_f32_add_positive ? INT32_MAX : UINT64_MAX;
    uint64_t result = helpers[index](operands[0] & mask, operands[1] & mask, operands[2]);
    const Operation *operation = &operations[index];
    check_result(operation, operands, type_bytes(operation->result) == 4 ? (uint)result : result);
}

static void edges_and_random_values(void **state) {
    const Operation *operation = *state;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (uint64_t i = 0, count = case_count(200000 * operation->arity); i < count; i++) {
        uint64_t operands[3];
        make_operands(operation, random, i, operands);
        check(operation - operations, operands);
    }
}

// These estimate from the significand, so the long form of this test tries every one.
static void every_significand(G_GNUC_UNUSED void **state) {
    uint64_t step = MAX(61 / case_count(1), 1);
    for (uint64_t bits = bits_of_float(1); bits < bits_of_float(4); bits += step) {
        check(OPERATION_f32_sqrt, (uint64_t[3]){bits});
        check(OPERATION_f32_square, (uint64_t[3]){bits});
        check(OPERATION_f32_div, (uint64_t[3]){bits - 1, bits});
        check(OPERATION_f32_div, (uint64_t[3]){bits_of_float(1), bits});
        check(OPERATION_f32_div, (uint64_t[3]){(bits - 0x100) | 0xff, bits});
        check(OPERATION_udiv32, (uint64_t[3]){UINT32_MAX, bits - bits_of_float(1) + 1});
        double wide = float_of(bits);
        check(OPERATION_f64_sqrt, (uint64_t[3]){bits_of_double(wide) - 1});
        check(OPERATION_f64_sqrt, (uint64_t[3]){bits_of_double(wide * wide)});
        check(OPERATION_f64_div, (uint64_t[3]){bits_of_double(1) - 1, bits_of_double(wide) - 1});
    }
}

int main(void) {
    struct CMUnitTest tests[OPERATION_COUNT + 1] = {cmocka_unit_test(every_significand)};
    for (uint32_t i = 0; i < OPERATION_COUNT; i++)
        tests[i + 1] = (struct CMUnitTest){operations[i].name, edges_and_random_values,
                                           .initial_state = (void *)&operations[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
