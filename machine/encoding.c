#include "machine/encoding.h"

// clang-format off
#define FORMAT(n) ((uint32_t)(n) << 26)
#define SUB(n) (FORMAT(1) | (n) << 6)
#define GROUP(format, n) (FORMAT(format) | (n) << 24)
#define FORMAT_MASK FORMAT(15)
#define SUB_MASK (FORMAT_MASK | 7 << 6)
#define GROUP_MASK (FORMAT_MASK | 3 << 24)
#define BIT(n) (UINT32_C(1) << (n))
#define HIGH_PREDICATES (7 << 18) // a predicate in the `d` field must be below 8

#define OP {21, 5}
#define TEST {21, 4}
#define KIND {21, 3}
#define D(shift) [LE1_OPERAND_D] = {shift, 6}
#define Q(shift) [LE1_OPERAND_Q] = {shift, 3}
#define A [LE1_OPERAND_A] = {0, 6}
#define B(shift) [LE1_OPERAND_B] = {shift, 6}
#define C [LE1_OPERAND_C] = {12, 6}
#define P(shift) [LE1_OPERAND_P] = {shift, 3}
#define I(shift, bits) [LE1_OPERAND_IMMEDIATE] = {shift, bits}
#define ROW(form, source, ...) {LE1_FORM_##form, LE1_SOURCE_##source, __VA_ARGS__}

const Le1Encoding le1_encodings[] = {
    ROW(NOP, REGISTER, "", "", FORMAT_MASK | 63 << 15, FORMAT(0), OP),
    ROW(ARITH, REGISTER, "_r", "$d = $a, $b", FORMAT_MASK, FORMAT(0), OP, {D(15), A, B(6)}),
    ROW(ARITH, SHORT, "_s", "$d = $a, $i", FORMAT_MASK, FORMAT(2), OP, {D(15), A, I(6, 9)}),
    ROW(ARITH, LONG, "_l", "$d = $a, $i", SUB_MASK, SUB(0), OP, {D(15), A}),
    ROW(SELECT, REGISTER, "_r", "$d = $p, $a, $b", FORMAT_MASK, FORMAT(0), OP,
        {D(15), A, B(6), P(12)}),
    ROW(SELECT, LONG, "_l", "$d = $p, $a, $i", SUB_MASK, SUB(0), OP, {D(15), A, P(12)}),

    ROW(LOAD, SHORT, "_s", "$d = $i[$a]", 3 << 24, 0, {26, 4}, {D(6), A, I(12, 12)},
        LE1_CODE_LOAD_FORMAT),
    ROW(LOAD, LONG, "_l", "$d = $i[$a]", SUB_MASK, SUB(2), OP, {D(15), A}),
    ROW(STORE, SHORT, "_s", "$i[$a] = $b", FORMAT_MASK, FORMAT(7), {24, 2}, {A, B(6), I(12, 12)}),
    ROW(STORE, LONG, "_l", "$i[$a] = $b", SUB_MASK, SUB(3), OP, {A, B(15)}),

    ROW(COMPARE, REGISTER, "_r", "$d = $a, $b", FORMAT_MASK | BIT(25), FORMAT(4), TEST,
        {D(15), A, B(6)}),
    ROW(COMPARE, SHORT, "_s", "$d = $a, $i", FORMAT_MASK | BIT(25), FORMAT(6), TEST,
        {D(15), A, I(6, 9)}),
    ROW(COMPARE, LONG, "_l", "$d = $a, $i", FORMAT_MASK | BIT(25), FORMAT(5), TEST, {D(15), A}),
    ROW(COMPARE, REGISTER, "_pr", "$q = $a, $b", FORMAT_MASK | BIT(25) | HIGH_PREDICATES,
        FORMAT(4) | BIT(25), TEST, {Q(15), A, B(6)}, .to_predicate = true),
    ROW(COMPARE, SHORT, "_ps", "$q = $a, $i", FORMAT_MASK | BIT(25) | HIGH_PREDICATES,
        FORMAT(6) | BIT(25), TEST, {Q(15), A, I(6, 9)}, .to_predicate = true),
    ROW(COMPARE, LONG, "_pl", "$q = $a, $i", FORMAT_MASK | BIT(25) | HIGH_PREDICATES,
        FORMAT(5) | BIT(25), TEST, {Q(15), A}, .to_predicate = true),
    ROW(TO_PREDICATE, REGISTER, "", "$q = $a", FORMAT_MASK | BIT(25) | HIGH_PREDICATES,
        FORMAT(4) | BIT(25), TEST, {Q(15), A}),

    ROW(BRANCH, SHORT, "", "$p, $i", GROUP_MASK, GROUP(3, 3), {20, 1}, {P(21), I(0, 16)}),
    ROW(JUMP, SHORT, "", "$i", GROUP_MASK | BIT(20), GROUP(3, 2), KIND, {I(0, 20)}),
    ROW(JUMP_LINK, REGISTER, "", "link", GROUP_MASK | BIT(20), GROUP(3, 2), KIND),
    ROW(RETURN, SHORT, "", "$i", FORMAT_MASK | BIT(20), FORMAT(2), OP, {I(0, 20)}),
    ROW(HALT, REGISTER, "", "", FORMAT_MASK | 63 << 15, FORMAT(2) | 33 << 15, OP),

    ROW(UNARY, REGISTER, "", "$d = $a", SUB_MASK, SUB(1), OP, {D(15), A}),
    ROW(FROM_LINK, REGISTER, "", "$d = link", SUB_MASK, SUB(1), OP, {D(15)}),
    ROW(TO_LINK, REGISTER, "", "link = $a", SUB_MASK, SUB(1), OP, {A}),
    ROW(CARRY, REGISTER, "", "$d, $q = $a, $b, $p", FORMAT_MASK, FORMAT(3), {24, 2},
        {D(15), Q(21), A, B(6), P(12)}),
    ROW(FROM_PREDICATE, REGISTER, "", "$d = $p", GROUP_MASK, GROUP(3, 2), KIND, {D(15), P(12)}),
    ROW(CONTEXT, REGISTER, "", "$d", GROUP_MASK, GROUP(3, 2), KIND, {D(15)}),
    ROW(LOAD_LINK, LONG, "", "link = $i[$a]", SUB_MASK, SUB(2), OP, {A}),
    ROW(STORE_LINK, LONG, "", "$i[$a] = link", SUB_MASK, SUB(3), OP, {A}),

    ROW(LOAD, SHORT, "_ds", "$d = $i[$a]", 3 << 24, 1 << 24, {26, 4}, {D(6), A, I(12, 12)},
        LE1_CODE_LOAD_FORMAT, .dismissible = true),
    ROW(LOAD, LONG, "_dl", "$d = $i[$a]", SUB_MASK, SUB(2), OP, {D(15), A},
        LE1_CODE_LONG_DISMISSIBLE, .dismissible = true),

    // The extensions share formats 8 and 9. Ternary codes start at 1, since 0 leads to the others;
    // those from 8 up are what loads, stores and custom operations leave of formats 10 to 15.
    ROW(SINGLE, REGISTER, "", "$d = $a", GROUP_MASK, FORMAT(8), {12, 6}, {D(18), A}),
    ROW(BINARY, REGISTER, "", "$d = $a, $b", GROUP_MASK, FORMAT(8), {12, 6}, {D(18), A, B(6)}),
    ROW(TERNARY, REGISTER, "", "$d = $a, $b, $c", BIT(29), BIT(29), {24, 5},
        {D(18), A, B(6), C}),
    ROW(LOOP, SHORT, "", "$a, $i", SUB_MASK, SUB(7), {23, 3}, {A, I(9, 14)}),
    ROW(SHORT_LOOP, SHORT, "", "$n, $i", SUB_MASK, SUB(7), {23, 3},
        {[LE1_OPERAND_N] = {0, 6}, I(9, 14)}),
    // The short loads' formats have room where bit 25 is set.
    ROW(CUSTOM, REGISTER, "", "$d = $a, $b, $c", 3 << 24, 2 << 24, {26, 4}, {D(18), A, B(6), C}),

    // Format 15 does nothing that the wider offsets above cannot, so it is only ever decoded.
    ROW(LOAD, SHORT, "_n", "$d = $i[$a]", FORMAT_MASK | BIT(25), FORMAT(15), {20, 5},
        {D(6), A, I(12, 8)}, LE1_CODE_NARROW_LOAD),
    ROW(STORE, SHORT, "_n", "$i[$a] = $b", FORMAT_MASK | BIT(25), FORMAT(15) | BIT(25), {20, 5},
        {A, B(6), I(12, 8)}),
};
// clang-format on

const size_t le1_encoding_count = G_N_ELEMENTS(le1_encodings);

static uint32_t code_value(const Le1Encoding *encoding, Le1Op op) {
    uint32_t code = le1_operations[op].code;
    uint32_t load = code / 4; // ldb, ldbu, ldh, ldhu, ldw
    switch (encoding->code_rule) {
    case LE1_CODE_LOAD_FORMAT:
        return 10 + load;
    case LE1_CODE_LONG_DISMISSIBLE:
        return op == LE1_LDW ? code - 1 : code + 1;
    case LE1_CODE_NARROW_LOAD:
        return op == LE1_LDW ? load : load ^ 1;
    default:
        return code;
    }
}

uint32_t le1_opcode(const Le1Encoding *encoding, Le1Op op) {
    return encoding->bits | code_value(encoding, op) << encoding->code.shift;
}

void le1_implicit_registers(Le1Op op, Le1RegisterSet *reads, Le1RegisterSet *writes) {
    Le1Form form = le1_operations[op].form;
    uint64_t stack_pointer = form == LE1_FORM_RETURN ? 1 << LE1_STACK_POINTER : 0;
    *reads = (Le1RegisterSet){
        .registers = stack_pointer,
        .link = form == LE1_FORM_FROM_LINK || form == LE1_FORM_STORE_LINK ||
                form == LE1_FORM_JUMP_LINK || form == LE1_FORM_RETURN,
    };
    *writes = (Le1RegisterSet){
        .registers = stack_pointer,
        .link = form == LE1_FORM_TO_LINK || form == LE1_FORM_LOAD_LINK || op == LE1_CALL ||
                op == LE1_CALL_LINK,
    };
}
