// Making units, functions, blocks and values.
#include "compiler/ir/ir.h"

#include "compiler/ir/edit.h"

#include <string.h>

IrUnit *ir_unit_new(void) {
    Arena *arena = arena_new();
    IrUnit *unit = ARENA_NEW(arena, IrUnit, 1);
    unit->arena = arena;
    LIST_ADD(arena, unit->places, {"", "", 0});
    return unit;
}

void ir_unit_free(IrUnit *unit) {
    LIST_EACH (IrFunction *, function, unit->functions)
        g_hash_table_unref(function->constants);
    g_bytes_unref(unit->constants);
    arena_free(unit->arena);
}

static IrValue *new_value(IrFunction *function, IrOp op) {
    IrValue *value = ARENA_NEW(function->unit->arena, IrValue, 1);
    value->op = op;
    value->id = function->value_count++;
    return value;
}

IrFunction *ir_function_new(IrUnit *unit, const char *name) {
    IrFunction *function = ARENA_NEW(unit->arena, IrFunction, 1);
    function->unit = unit;
    function->name = arena_string(unit->arena, name);
    function->constants = g_hash_table_new(NULL, NULL);
    function->frame = new_value(function, IR_FRAME);
    function->frame->zeros = 0xff;
    LIST_ADD(unit->arena, unit->functions, function);
    ir_block_new(function);
    return function;
}

IrBlock *ir_block_new(IrFunction *function) {
    IrBlock *block = ARENA_NEW(function->unit->arena, IrBlock, 1);
    block->id = function->blocks.count;
    block->function = function;
    LIST_ADD(function->unit->arena, function->blocks, block);
    return block;
}

IrValue *ir_constant(IrFunction *function, uint32_t number) {
    IrValue *value = g_hash_table_lookup(function->constants, GUINT_TO_POINTER(number));
    if (!value) {
        value = new_value(function, IR_CONSTANT);
        value->number = number;
        value->zeros = ~number;
        g_hash_table_insert(function->constants, GUINT_TO_POINTER(number), value);
    }
    return value;
}

IrValue *ir_add(IrCursor *at, IrOp op, uint32_t count, IrValue *const *args) {
    IrFunction *function = at->block->function;
    IrValue *value = new_value(function, op);
    value->place = at->place;
    value->count = value->capacity = count;
    if (count) {
        value->args = ARENA_NEW(function->unit->arena, IrValue *, count);
        memcpy(value->args, args, count * sizeof *args);
    }
    ir_insert(value, at->block, at->before);
    return value;
}

IrValue *ir_unary(IrCursor *at, IrOp op, IrValue *a) {
    return ir_add(at, op, 1, &a);
}

IrValue *ir_binary(IrCursor *at, IrOp op, IrValue *a, IrValue *b) {
    return ir_add(at, op, 2, (IrValue *[]){a, b});
}

IrValue *ir_with_number(IrCursor *at, IrOp op, IrValue *a, uint32_t b) {
    return ir_binary(at, op, a, ir_constant(at->block->function, b));
}

IrValue *ir_select(IrCursor *at, IrValue *condition, IrValue *if_true, IrValue *if_false) {
    return ir_add(at, LE1_SLCT, 3, (IrValue *[]){if_true, if_false, condition});
}

void ir_call(IrCursor *at, IrFunction *callee, IrValue *const *args, IrValue **results) {
    IrValue *call = ir_add(at, IR_CALL, callee->parameter_count, args);
    call->callee = callee;
    for (uint32_t i = 0; i < callee->result_count; i++) {
        results[i] = ir_unary(at, IR_RESULT, call);
        results[i]->number = i;
    }
}

IrValue *ir_phi(IrBlock *block) {
    IrCursor at = ir_after_phis(block);
    return ir_add(&at, IR_PHI, 0, NULL);
}

void ir_append_arg(IrValue *value, IrValue *arg) {
    if (value->count == value->capacity)
        value->args = arena_grow(value->block->function->unit->arena, value->args, &value->capacity,
                                 sizeof arg);
    value->args[value->count++] = arg;
}

static void link_blocks(IrBlock *from, IrBlock *to) {
    from->successors[from->successor_count++] = to;
    LIST_ADD(from->function->unit->arena, to->predecessors, from);
}

void ir_jump(IrCursor *at, IrBlock *target) {
    ir_add(at, IR_JUMP, 0, NULL);
    link_blocks(at->block, target);
}

IrValue *ir_branch(IrCursor *at, IrValue *condition, IrBlock *if_true, IrBlock *if_false) {
    g_assert(if_true != if_false);
    link_blocks(at->block, if_true);
    link_blocks(at->block, if_false);
    return ir_unary(at, IR_BRANCH, condition);
}

void ir_replace(IrValue *value, IrValue *replacement) {
    ir_remove(value);
    value->replacement = replacement;
}
