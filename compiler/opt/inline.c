// Inlines the soft-float fast paths where they run most, so that they interleave.
#include "compiler/ir/edit.h"
#include "compiler/ir/flow.h"
#include "compiler/opt/passes.h"

static void inline_call(IrValue *call) {
    IrBlock *block = call->block, *rest = ir_split_after(call);
    IrBlock *entry = ir_block_new(block->function);
    uint32_t first_block = entry->id;
    IrValue *end = ir_copy_body(call->callee, entry, call->args);
    // The cycles belong to the line that asked for the operation.
    for (uint32_t id = first_block; id < block->function->blocks.count; id++)
        IR_EACH_VALUE (value, block->function->blocks.items[id])
            value->place = call->place;
    while (rest->first->op == IR_RESULT)
        ir_replace(rest->first, end->args[rest->first->number]);
    ir_remove(call);
    ir_remove(end);
    ir_jump(&(IrCursor){block, NULL, call->place}, entry);
    ir_jump(&(IrCursor){end->block, NULL, call->place}, rest);
}

static int by_frequency(const void *left, const void *right) {
    double a = (*(IrValue *const *)left)->block->frequency;
    double b = (*(IrValue *const *)right)->block->frequency;
    return (a < b) - (a > b);
}

void opt_inline(IrFunction *function, uint32_t budget) {
    flow_analyse(function);
    g_autoptr(GPtrArray) calls = g_ptr_array_new();
    double hottest = 0;
    IR_EACH_BLOCK (block, function) {
        hottest = MAX(hottest, block->frequency);
        IR_EACH_VALUE (value, block)
            if (value->op == IR_CALL && value->callee->expands)
                g_ptr_array_add(calls, value);
    }
    g_ptr_array_sort(calls, by_frequency);
    uint32_t size = ir_size(function);
    for (uint32_t i = 0; i < calls->len; i++) {
        IrValue *call = calls->pdata[i];
        size += ir_size(call->callee) - call->count - 3;
        if (size > budget || call->block->frequency < hottest / 100)
            break;
        inline_call(call);
    }
    ir_tidy(function);
}
