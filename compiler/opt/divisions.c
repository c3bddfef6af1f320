// The machine has no divide. A constant divisor becomes a multiply (Granlund and Montgomery,
// "Division by Invariant Integers using Multiplication"); one that is steady in a loop becomes a
// multiply by its reciprocal, which is divided out once.
#include "compiler/ir/edit.h"
#include "compiler/ir/flow.h"
#include "compiler/opt/algebra.h"
#include "compiler/opt/passes.h"

static IrValue *by_constant(IrCursor *at, IrValue *dividend, uint32_t divisor) {
    if (divisor == 0 || divisor > INT32_MAX)
        return ir_with_number(at, LE1_CMPGEU, dividend, divisor);
    uint64_t largest = algebra_maximum(dividend);
    unsigned log = 32 - __builtin_clz(divisor - 1);
    // The least shift whose rounded-up reciprocal errs by under one quotient step.
    for (unsigned shift = 0; shift < 32 + log; shift++) {
        uint64_t scale = (uint64_t)1 << shift, factor = scale / divisor + 1;
        if ((factor * divisor - scale) * largest >= scale)
            continue;
        if (shift < 32 && factor * largest <= UINT32_MAX)
            return ir_with_number(at, LE1_SHRU, ir_with_number(at, IR_MUL, dividend, factor),
                                  shift);
        if (shift >= 32)
            return ir_with_number(at, LE1_SHRU, ir_with_number(at, IR_MULHU, dividend, factor),
                                  shift - 32);
    }
    // The factor has 33 bits: add its top bit's share without overflow.
    uint32_t factor = ((((uint64_t)1 << log) - divisor) << 32) / divisor + 1;
    IrValue *high = ir_with_number(at, IR_MULHU, dividend, factor);
    IrValue *half = ir_with_number(at, LE1_SHRU, ir_binary(at, LE1_SUB, dividend, high), 1);
    return ir_with_number(at, LE1_SHRU, ir_binary(at, LE1_ADD, half, high), log - 1);
}

static IrValue *by_call(IrCursor *at, IrValue *dividend, IrValue *divisor) {
    IrValue *results[IR_MAX_RESULTS];
    ir_call(at, at->block->function->unit->divide, (IrValue *[]){dividend, divisor}, results);
    return results[0];
}

// The estimate is at most one short.
static IrValue *by_reciprocal(IrCursor *at, IrValue *dividend, IrValue *divisor) {
    IrValue *reciprocal = by_call(at, ir_constant(at->block->function, UINT32_MAX), divisor);
    IrValue *estimate = ir_binary(at, IR_MULHU, dividend, reciprocal);
    IrValue *rest = ir_binary(at, LE1_SUB, dividend, ir_binary(at, IR_MUL, estimate, divisor));
    return ir_binary(at, LE1_ADD, estimate, ir_binary(at, LE1_CMPGEU, rest, divisor));
}

void opt_expand_divisions(IrFunction *function) {
    flow_analyse(function);
    g_autofree uint32_t *divisions = g_new0(uint32_t, function->value_count);
    IR_EACH_BLOCK (block, function)
        IR_EACH_VALUE (value, block)
            if (value->op == IR_DIVU)
                divisions[value->args[1]->id]++;
    IR_EACH_BLOCK (block, function)
        IR_EACH_VALUE (value, block) {
            if (value->op != IR_DIVU)
                continue;
            IrCursor at = ir_before(value);
            IrValue *dividend = value->args[0], *divisor = value->args[1];
            bool reused =
                divisions[divisor->id] > 2 || flow_depth(divisor->block) < flow_depth(block);
            ir_replace(value, ir_is_constant(divisor) ? by_constant(&at, dividend, divisor->number)
                              : reused                ? by_reciprocal(&at, dividend, divisor)
                                                      : by_call(&at, dividend, divisor));
        }
    ir_tidy(function);
}
