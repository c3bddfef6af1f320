#include "tests/runtime/operations.h"

static long double saturated(long double value, long double least, long double most) {
    return isnan(value) ? 0 : value < least ? least : value > most ? most : truncl(value);
}

static uint64_t nearest_half(long double value) {
    return rounded_bits((Format)HALF_FORMAT, value, roundevenl);
}

#define X(name, Result, Operand, arity, device, host)                                              \
    static uint64_t judge_##name(const uint64_t *operands) {                                       \
        G_GNUC_UNUSED Operand a = Operand##_of(operands[0]), b = Operand##_of(operands[1]),        \
                              c = Operand##_of(operands[2]);                                       \
        return bits_of_##Result((Result)(host));                                                   \
    }
OPERATIONS(X)
#undef X

const Operation operations[OPERATION_COUNT] = {
#define X(name, Result, Operand, arity, device, host)                                              \
    {#name, #device, TYPE_##Result, TYPE_##Operand, arity, judge_##name},
    OPERATIONS(X)
#undef X
};

void make_operands(const Operation *operation, GRand *random, uint64_t index, uint64_t *operands) {
    make_values(operation->operand, operation->arity, random, index, operands);
    bool divides = !is_floating(operation->operand) && operation->arity == 2;
    bool overflows =
        operation->operand == TYPE_long && operands[1] == UINT64_MAX && operands[0] == 1ull << 63;
    if (divides && (operands[1] == 0 || overflows))
        operands[1] = 3;
}

void check_result(const Operation *operation, const uint64_t *operands, uint64_t result) {
    uint64_t expected = operation->judge(operands);
    if (result != expected)
        fail_msg("%s(%#" PRIx64 ", %#" PRIx64 ", %#" PRIx64 ") is %#" PRIx64 ", not %#" PRIx64,
                 operation->name, operands[0], operands[1], operands[2], result, expected);
}
