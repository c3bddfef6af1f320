// Turns code without loops into a data flow. Every block's values are computed whatever the path,
// which is harmless since a unit's tables cannot fault; a phi becomes selects on the ways into it.
// Calls of the runtime, for floats and division, are flattened in their place.
#include "compiler/custom/steps.h"
#include "compiler/ir/edit.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/flow.h"
#include "compiler/opt/passes.h"

// Before simplifying, which removes much.
enum { MOST_VALUES = 16 * LE1_MAX_CUSTOM_VALUES };

// One call of a function.
typedef struct {
    IrCursor *at;
    IrValue *const *args;
    IrValue **values;                 // by the function's own
    IrValue **reached;                // by block: whether it runs, if the dominator in hand does
    IrValue *results[IR_MAX_RESULTS]; // of its latest call, and at the end its own
} Frame;

static bool flatten_call(IrCursor *at, IrFunction *function, IrValue *const *args,
                         IrValue **results, GError **error);

static IrValue *flat_value(const Frame *frame, const IrValue *value) {
    return ir_is_constant(value) ? ir_constant(frame->at->block->function, value->number)
                                 : frame->values[value->id];
}

// 1 if control goes from one block to the other, else 0.
static IrValue *edge_taken(const Frame *frame, const IrBlock *from, const IrBlock *to) {
    if (from->successor_count == 1)
        return frame->reached[from->id];
    IrValue *test = ir_with_number(frame->at, from->successors[0] == to ? LE1_CMPNE : LE1_CMPEQ,
                                   flat_value(frame, from->last->args[0]), 0);
    return ir_binary(frame->at, LE1_AND, frame->reached[from->id], test);
}

// Conditions start from the join's dominator, so that branches in a row do not form one chain.
static void flatten_phis(Frame *frame, const IrBlock *join) {
    const IrBlock *root = join->dominator;
    IrFunction *flat = frame->at->block->function;
    frame->reached[root->id] = ir_constant(flat, 1);
    for (uint32_t id = root->id + 1; id < join->id; id++) {
        const IrBlock *block = join->function->blocks.items[id];
        frame->reached[id] = ir_constant(flat, 0);
        if (flow_dominates(root, block))
            LIST_EACH (IrBlock *, from, block->predecessors)
                frame->reached[id] = ir_binary(frame->at, LE1_OR, frame->reached[id],
                                               edge_taken(frame, from, block));
    }
    IR_EACH_PHI (phi, join) {
        IrValue *value = flat_value(frame, phi->args[0]);
        for (uint32_t i = 1; i < phi->count; i++)
            value = ir_select(frame->at, edge_taken(frame, join->predecessors.items[i], join),
                              flat_value(frame, phi->args[i]), value);
        frame->values[phi->id] = value;
    }
}

static bool flatten_value(Frame *frame, const IrValue *value, GError **error) {
    if (value->op == IR_OBJECT)
        return REFUSE(error, "it keeps an array in memory, which only constant tables may be");
    if (ir_is_store(value) || value->op == IR_FENCE)
        return REFUSE(error, "it writes memory, or may not return");
    if (ir_is_load(value) && (value->access.space != IR_SPACE_CONSTANT || ir_has_effect(value)))
        return REFUSE(error, "it reads memory other than constant tables");
    if (value->op == IR_PHI || value->op == IR_JUMP || value->op == IR_BRANCH)
        return true;
    if (value->op == IR_PARAMETER || value->op == IR_RESULT) {
        frame->values[value->id] =
            value->op == IR_RESULT ? frame->results[value->number] : frame->args[value->number];
        return true;
    }
    IrValue *args[IR_MAX_PARAMETERS] = {0};
    IR_EACH_ARG (i, value)
        args[i] = flat_value(frame, value->args[i]);
    if (value->op == IR_CALL)
        return flatten_call(frame->at, value->callee, args, frame->results, error);
    if (value->op == IR_RETURN) {
        IR_EACH_ARG (i, value)
            frame->results[i] = args[i];
    } else if (value->op == IR_OPAQUE) {
        frame->values[value->id] = args[0];
    } else {
        frame->values[value->id] = ir_add(frame->at, value->op, value->count, args);
        frame->values[value->id]->access = value->access;
    }
    return true;
}

static bool flatten_call(IrCursor *at, IrFunction *function, IrValue *const *args,
                         IrValue **results, GError **error) {
    opt_simplify(function);
    opt_expand_divisions(function);
    flow_analyse(function);
    g_autofree IrValue **values = g_new0(IrValue *, function->value_count);
    g_autofree IrValue **reached = g_new0(IrValue *, function->blocks.count);
    Frame frame = {at, args, values, reached};
    bool is_runtime = function != custom_function_of(function->unit); // the rest is inlined
    IR_EACH_BLOCK (block, function)
        if (block->loop)
            return REFUSE(error,
                          is_runtime
                              ? "its arithmetic needs a loop, as all but the simplest divisions do"
                              : "it has a loop that does not run a small, fixed number of times");
    IR_EACH_BLOCK (block, function) {
        if (at->block->function->value_count > MOST_VALUES)
            return REFUSE(error, "it has more than %d operations", LE1_MAX_CUSTOM_VALUES);
        if (block->first->op == IR_PHI)
            flatten_phis(&frame, block);
        IR_EACH_VALUE (value, block)
            if (!flatten_value(&frame, value, error))
                return false;
    }
    for (uint32_t i = 0; i < function->result_count; i++)
        results[i] = frame.results[i];
    return true;
}

IrFunction *custom_flatten(IrFunction *function, GError **error) {
    IrFunction *flat = ir_function_new(function->unit, function->name);
    IrCursor at = {flat->blocks.items[0]};
    IrValue *inputs[LE1_CUSTOM_INPUTS], *result;
    for (uint32_t i = 0; i < LE1_CUSTOM_INPUTS; i++) {
        inputs[i] = ir_add(&at, IR_PARAMETER, 0, NULL);
        inputs[i]->number = i;
    }
    if (!flatten_call(&at, function, inputs, &result, error))
        return NULL;
    ir_add(&at, IR_RETURN, 1, &result);
    opt_simplify(flat);
    opt_choose_operations(flat);
    return flat;
}
