// Uses the operations of the floating-point extension.
#include "compiler/ir/edit.h"
#include "compiler/opt/algebra.h"
#include "compiler/opt/passes.h"

#include <string.h>

// The runtime's functions that one operation equals, bit for bit.
static const struct {
    const char *name;
    Le1Op op;
} equals[] = {
    {"__le1_f32_add", LE1_FADD},      {"__le1_f32_add_positive", LE1_FADD},
    {"__le1_f32_sub", LE1_FSUB},      {"__le1_f32_mul", LE1_FMUL},
    {"__le1_f32_square", LE1_FMUL},   {"__le1_f32_fma", LE1_FMA},
    {"__le1_f32_div", LE1_FDIV},      {"__le1_f32_sqrt", LE1_FSQRT},
    {"__le1_f32_eq", LE1_FCMPEQ},     {"__le1_f32_le", LE1_FCMPLE},
    {"__le1_f32_lt", LE1_FCMPLT},     {"__le1_f32_from_i32", LE1_ITOF},
    {"__le1_f32_from_u32", LE1_UTOF}, {"__le1_f32_to_i32", LE1_FTOI},
    {"__le1_f32_to_u32", LE1_FTOU},
};

// A subnormal becomes the zero of its sign.
static IrValue *flush(IrCursor *at, IrValue *value) {
    IrValue *exponent = ir_with_number(at, LE1_AND, value, 0x7f800000);
    return ir_select(at, exponent, value, ir_with_number(at, LE1_AND, value, 1U << 31));
}

static void replace_call(IrValue *call, Le1Op op) {
    IrCursor at = ir_before(call);
    // A square names its one argument twice.
    IrValue *made = le1_operations[op].form == LE1_FORM_BINARY
                        ? ir_binary(&at, op, call->args[0], call->args[call->count - 1])
                        : ir_add(&at, op, call->count, call->args);
    if (op == LE1_FCMPEQ || op == LE1_FCMPLE || op == LE1_FCMPLT)
        made->zeros = ~1U;
    if (call->callee->unit->flushes &&
        (op == LE1_FADD || op == LE1_FSUB || op == LE1_FMUL || op == LE1_FDIV))
        made = flush(&at, made);
    if (call->next->op == IR_RESULT)
        ir_replace(call->next, made);
}

void opt_replace_helpers(IrFunction *function, const Le1Machine *core) {
    IR_EACH_BLOCK (block, function)
        for (IrValue *value = block->first; value; value = value->next)
            for (size_t i = 0; value->op == IR_CALL && i < G_N_ELEMENTS(equals); i++)
                if (!strcmp(value->callee->name, equals[i].name) &&
                    le1_machine_runs(core, equals[i].op))
                    replace_call(value, equals[i].op);
    ir_tidy(function);
}
