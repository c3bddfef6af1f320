// If-conversion. An arm's loads and stores run on both paths afterwards, at an address that a
// select makes harmless, so that no access is invented and faults stay exact.
#include "compiler/ir/edit.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/flow.h"
#include "compiler/opt/passes.h"
#include "machine/abi.h"

// The operations that both arms together may cost: about what an unpredictable branch loses.
enum { CONVERSION_BUDGET = 20, NEVER = 1000 };

// The block that only the branch leads to, and that only jumps on; or NULL.
static IrBlock *arm_of(const IrBlock *block, uint32_t index) {
    IrBlock *arm = block->successors[index];
    return arm->predecessors.count == 1 && arm->successor_count == 1 ? arm : NULL;
}

static uint32_t cost_of(const IrBlock *arm, bool may_load, bool may_store) {
    uint32_t cost = 0;
    for (const IrValue *value = arm ? arm->first : NULL; value && value->next; value = value->next)
        if (value->op == IR_CALL || value->op == IR_DIVU || value->access.is_volatile)
            cost += NEVER;
        else if (ir_is_pure(value))
            cost += 1;
        else
            cost +=
                (may_load && ir_is_load(value)) || (may_store && ir_is_store(value)) ? 3 : NEVER;
    return cost;
}

static IrValue *harmless_address(IrCursor *at, const IrValue *access) {
    IrFunction *function = at->block->function;
    if (ir_is_load(access))
        return ir_constant(function, LE1_LAUNCH_GROUPS);
    return ir_with_number(at, LE1_ADD, function->frame, IR_FRAME_SCRATCH);
}

static void speculate(IrBlock *block, IrBlock *arm) {
    IrValue *condition = block->last->args[0];
    for (IrValue *value; arm && (value = arm->first) != arm->last;) {
        IrCursor at = {block, block->last, value->place};
        if (!ir_is_pure(value)) {
            IrValue *addresses[2] = {value->args[0], harmless_address(&at, value)};
            bool flipped = block->successors[1] == arm;
            value->args[0] = ir_select(&at, condition, addresses[flipped], addresses[!flipped]);
        }
        ir_move_to_end(value, block);
    }
}

static bool convert(IrBlock *block) {
    IrBlock *arms[2] = {arm_of(block, 0), arm_of(block, 1)};
    if (block->last->number == IR_ODDS_NEARLY_ALWAYS ||
        block->last->number == IR_ODDS_NEARLY_NEVER) {
        // With the common arm above the branch, the rare one is a detour from straight code.
        IrBlock *common = arms[block->last->number == IR_ODDS_NEARLY_NEVER];
        if (!common || common->first == common->last || cost_of(common, false, false) >= NEVER)
            return false;
        speculate(block, common);
        return true;
    }
    IrBlock *join = arms[0] ? arms[0]->successors[0] : block->successors[0];
    if (join != (arms[1] ? arms[1]->successors[0] : block->successors[1]))
        return false;
    // A store that only one path makes would load the banks on both.
    bool may_store =
        cost_of(arms[0], true, false) >= NEVER && cost_of(arms[1], true, false) >= NEVER;
    if (cost_of(arms[0], true, may_store) + cost_of(arms[1], true, may_store) > CONVERSION_BUDGET)
        return false;
    speculate(block, arms[0]);
    speculate(block, arms[1]);
    uint32_t if_true = ir_predecessor_index(join, arms[0] ? arms[0] : block);
    uint32_t if_false = ir_predecessor_index(join, arms[1] ? arms[1] : block);
    IrCursor at = ir_before(block->last);
    IR_EACH_PHI (phi, join)
        phi->args[if_true] =
            ir_select(&at, block->last->args[0], phi->args[if_true], phi->args[if_false]);
    ir_keep_successor(block, 0);
    return true;
}

void opt_convert_branches(IrFunction *function) {
    for (bool changed = true; changed;) {
        changed = false;
        while (flow_merge_blocks(function))
            continue;
        IR_EACH_BLOCK (block, function)
            if (block->successor_count == 2)
                changed |= convert(block);
    }
}
