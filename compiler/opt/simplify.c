// Applies the algebra to a whole function, and what it cannot see: phis, branches and memory.
#include "compiler/ir/edit.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/flow.h"
#include "compiler/opt/algebra.h"
#include "compiler/opt/passes.h"

// How far back a load looks for an equal one; it bounds the time spent on huge blocks.
enum { LOAD_WINDOW = 512 };

static IrValue *only_argument(IrValue *phi) {
    IrValue *only = NULL;
    IR_EACH_ARG (i, phi) {
        if (phi->args[i] == phi || phi->args[i] == only)
            continue;
        if (only)
            return phi;
        only = phi->args[i];
    }
    return only ? only : phi;
}

// An earlier load of the same word, if nothing on the one path from it can have changed that.
static IrValue *earlier_load(Algebra *algebra, IrValue *load) {
    IrValue *earlier = algebra_find(algebra, load), *between = load;
    IrTouch touch = ir_touch(load);
    for (unsigned steps = 0; earlier && steps < LOAD_WINDOW; steps++) {
        const IrBlocks *before = &between->block->predecessors;
        if (!between->previous && before->count != 1)
            break;
        between = between->previous ? between->previous : before->items[0]->last;
        if (between == earlier)
            return earlier;
        if (ir_has_effect(between)) {
            IrTouch other = ir_touch(between);
            if (ir_touches_conflict(&touch, &other))
                break;
        }
    }
    algebra_remember(algebra, load);
    return load;
}

// A narrow store ignores the bits that a mask or an extension changes.
static void narrow_stored_data(IrValue *store) {
    uint32_t kept = UINT32_MAX >> (32 - 8 * le1_access_bytes(store->op)), mask;
    const IrValue *data = store->args[1];
    if ((algebra_match(data, LE1_AND, &mask) && (mask & kept) == kept) ||
        (data->op == LE1_SXTH && kept <= 0xffff) || (data->op == LE1_SXTB && kept <= 0xff))
        store->args[1] = data->args[0];
}

// Its call may have given way to an earlier one, whose results the calls between would overwrite.
static void move_to_call(IrValue *result) {
    IrValue *call = result->args[0], *previous = result->previous;
    if (previous == call || (previous && previous->op == IR_RESULT && previous->args[0] == call))
        return;
    ir_remove(result);
    ir_insert(result, call->block, call->next);
}

// Returns whether it changed the flow, or a phi that earlier values may have read.
static bool simplify_values(IrFunction *function) {
    bool changed = false;
    flow_analyse(function);
    g_auto(Algebra) algebra = algebra_begin(function);
    IR_EACH_BLOCK (block, function)
        IR_EACH_VALUE (value, block) {
            algebra_visit(&algebra, value);
            IrValue *simpler = algebra_simplest(&algebra, value);
            if (value->op == IR_PHI)
                changed |= (simpler = only_argument(value)) != value;
            else if (ir_is_store(value))
                narrow_stored_data(value);
            else if (ir_is_load(value) && !ir_is_pure(value) && !ir_has_effect(value))
                simpler = earlier_load(&algebra, value);
            if (simpler != value)
                ir_replace(value, simpler);
            else if (value->op == IR_RESULT)
                move_to_call(value);
        }
    return changed;
}

static bool fold_branches(IrFunction *function) {
    bool changed = false;
    IR_EACH_BLOCK (block, function)
        if (block->last->op == IR_BRANCH && ir_is_constant(block->last->args[0])) {
            ir_keep_successor(block, !block->last->args[0]->number);
            changed = true;
        }
    return changed;
}

void opt_simplify(IrFunction *function) {
    flow_merge_blocks(function);
    for (bool changed = true; changed;) {
        changed = simplify_values(function);
        changed |= fold_branches(function);
        changed |= flow_merge_blocks(function);
    }
}
