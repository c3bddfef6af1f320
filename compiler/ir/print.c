// The text form of a function, for `dump`.
#include "compiler/ir/edit.h"

static const char *op_name(IrOp op) {
    static const char *const names[] = {
#define X(name, text) text,
        IR_OPERATIONS(X)
#undef X
    };
    return op < LE1_OP_COUNT ? le1_operations[op].mnemonic : names[op - LE1_OP_COUNT];
}

static void print_operand(GString *text, const IrValue *value) {
    if (ir_is_constant(value))
        g_string_append_printf(text, " %d", (int32_t)value->number);
    else if (value->op == IR_FRAME)
        g_string_append(text, " frame");
    else
        g_string_append_printf(text, " v%u", value->id);
}

void ir_print(GString *text, const IrFunction *function) {
    g_string_append_printf(text, "function %s\n", function->name);
    IR_EACH_BLOCK (block, function) {
        g_string_append_printf(text, "b%u:", block->id);
        LIST_EACH (IrBlock *, predecessor, block->predecessors)
            g_string_append_printf(text, " from b%u", predecessor->id);
        IR_EACH_VALUE (value, block) {
            g_string_append_printf(text, "\n    v%u = %s", value->id, op_name(value->op));
            if (value->callee)
                g_string_append_printf(text, " %s", value->callee->name);
            IR_EACH_ARG (i, value)
                print_operand(text, ir_resolve(value->args[i]));
            if (value->number)
                g_string_append_printf(text, " #%d", (int32_t)value->number);
        }
        for (uint32_t i = 0; i < block->successor_count; i++)
            g_string_append_printf(text, " b%u", block->successors[i]->id);
        g_string_append_c(text, '\n');
    }
}
