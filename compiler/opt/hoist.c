// Loop-invariant code motion. Loads stay, but for those that the work-item loops marked as steady.
#include "compiler/ir/edit.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/flow.h"
#include "compiler/opt/passes.h"

static bool is_invariant(const IrValue *value, const IrLoop *loop) {
    bool steady = value->access.steady && loop->header->item_loop == value->access.loop;
    if (!steady && !ir_is_pure(value))
        return false;
    IR_EACH_ARG (i, value)
        if (value->args[i]->block && flow_in_loop(value->args[i]->block, loop))
            return false;
    return true;
}

void opt_hoist(IrFunction *function) {
    flow_normalise_loops(function);
    IR_EACH_BLOCK (block, function)
        IR_EACH_VALUE (value, block) {
            IrBlock *best = block;
            for (IrLoop *loop = block->loop; loop && is_invariant(value, loop); loop = loop->parent)
                if (loop->header->dominator->frequency < best->frequency)
                    best = loop->header->dominator;
            // A result must stay beside its call, also if that is what moved.
            if (value->op == IR_RESULT)
                best = value->args[0]->block;
            if (best != block)
                ir_move_to_end(value, best);
        }
}
