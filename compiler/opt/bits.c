// Known bits: which bits of a result must be zero. They bound it from above and give its alignment.
#include "compiler/opt/algebra.h"

#include "machine/semantics.h"

static uint32_t low_zeros(uint32_t zeros) {
    return zeros & ~(zeros + 1);
}

static uint32_t high_zeros(uint64_t maximum) {
    return maximum > UINT32_MAX ? 0 : ~algebra_smear((uint32_t)maximum);
}

static uint32_t zeros_of_sum(uint32_t a, uint32_t b) {
    // A bit is zero if it is in both, and no carry can reach it even from the largest operands.
    return a & b & ~(~a + ~b);
}

static uint32_t zeros_of_product(uint32_t a, uint32_t b) {
    return ((low_zeros(a) + 1) * (low_zeros(b) + 1) - 1) | high_zeros((uint64_t)~a * ~b);
}

uint32_t algebra_zeros(const IrValue *value) {
    uint32_t a = value->count > 0 ? value->args[0]->zeros : 0;
    uint32_t b = value->count > 1 ? value->args[1]->zeros : 0;
    bool by_number = value->count > 1 && ir_is_constant(value->args[1]);
    if (ir_has_form(value, LE1_FORM_COMPARE))
        return ~1U;
    switch (value->op) {
    case LE1_LDBU:
    case LE1_LDHU:
        return ~le1_evaluate(value->op, UINT32_MAX, 0, 0);
    case LE1_AND:
        return a | b;
    case LE1_ANDC:
        return b;
    case LE1_OR:
    case LE1_XOR:
    case LE1_SLCT:
    case LE1_MAX:
    case LE1_MAXU:
        return a & b;
    case LE1_MIN:
        return (a & b) >> 31 ? (a & b) | high_zeros(MIN(~a, ~b)) : a & b;
    case LE1_MINU:
        return (a & b) | high_zeros(MIN(~a, ~b));
    case LE1_ADD:
        return zeros_of_sum(a, b);
    case LE1_SH1ADD:
    case LE1_SH2ADD:
    case LE1_SH3ADD:
    case LE1_SH4ADD:
        return zeros_of_sum(~le1_evaluate(value->op, ~a, 0, 0), b);
    case LE1_SUB:
        return low_zeros(a & b);
    case LE1_SHL:
        return by_number ? ~le1_evaluate(LE1_SHL, ~a, ~b, 0) : low_zeros(a);
    case LE1_SHR:
    case LE1_SHRU:
        return by_number ? ~le1_evaluate(value->op, ~a, ~b, 0) : high_zeros(~a);
    case IR_MUL:
        return zeros_of_product(a, b);
    case LE1_MPYLLU:
        return zeros_of_product(a | 0xffff0000, b | 0xffff0000);
    case LE1_MPYLHU:
        return zeros_of_product(a | 0xffff0000, ~(~b >> 16));
    case LE1_MPYHHU:
        return zeros_of_product(~(~a >> 16), ~(~b >> 16));
    case LE1_MPYLU:
        return zeros_of_product(a, b | 0xffff0000);
    case LE1_MPYHU:
        return zeros_of_product(a, ~(~b >> 16));
    case LE1_MPYHS:
        return ~(~zeros_of_product(a, ~(~b >> 16)) << 16);
    case IR_MULHU:
        return high_zeros((uint64_t)~a * ~b >> 32);
    case IR_DIVU:
        return by_number && ~b ? high_zeros(~a / ~b) : 0;
    case IR_OPAQUE:
        return low_zeros(a) & 0xff;
    case IR_PHI:
        IR_EACH_ARG (i, value)
            a &= value->args[i]->zeros;
        return a;
    default:
        return 0;
    }
}
