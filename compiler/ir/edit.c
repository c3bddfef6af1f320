#include "compiler/ir/edit.h"

#include "compiler/ir/effects.h"

#include <string.h>

void ir_insert(IrValue *value, IrBlock *block, IrValue *before) {
    value->block = block;
    value->next = before;
    value->previous = before ? before->previous : block->last;
    *(value->previous ? &value->previous->next : &block->first) = value;
    *(before ? &before->previous : &block->last) = value;
}

void ir_remove(IrValue *value) {
    *(value->previous ? &value->previous->next : &value->block->first) = value->next;
    *(value->next ? &value->next->previous : &value->block->last) = value->previous;
}

void ir_move_to_end(IrValue *value, IrBlock *block) {
    ir_remove(value);
    ir_insert(value, block, block->last);
}

IrCursor ir_after_phis(IrBlock *block) {
    IrValue *value = block->first;
    while (value && value->op == IR_PHI)
        value = value->next;
    return (IrCursor){block, value, value ? value->place : 0};
}

uint32_t ir_predecessor_index(const IrBlock *block, const IrBlock *predecessor) {
    uint32_t index = 0;
    while (block->predecessors.items[index] != predecessor)
        index++;
    g_assert(index < block->predecessors.count);
    return index;
}

void ir_drop_predecessor(IrBlock *block, IrBlock *predecessor) {
    uint32_t index = ir_predecessor_index(block, predecessor);
    block->predecessors.items[index] = block->predecessors.items[--block->predecessors.count];
    IR_EACH_PHI (phi, block)
        phi->args[index] = phi->args[--phi->count];
}

void ir_keep_successor(IrBlock *block, uint32_t kept) {
    ir_drop_predecessor(block->successors[!kept], block);
    block->successors[0] = block->successors[kept];
    block->successor_count = 1;
    block->last->op = IR_JUMP;
    block->last->count = block->last->number = 0;
}

void ir_redirect(IrBlock *block, IrBlock *old, IrBlock *target) {
    ir_drop_predecessor(old, block);
    block->successors[block->successors[0] != old] = target;
    LIST_ADD(block->function->unit->arena, target->predecessors, block);
}

IrBlock *ir_split_after(IrValue *value) {
    IrBlock *block = value->block, *rest = ir_block_new(block->function);
    rest->first = value->next;
    rest->last = block->last;
    rest->first->previous = value->next = NULL;
    rest->frequency = block->frequency;
    block->last = value;
    IR_EACH_VALUE (moved, rest)
        moved->block = rest;
    for (; rest->successor_count < block->successor_count; rest->successor_count++) {
        IrBlock *successor = block->successors[rest->successor_count];
        successor->predecessors.items[ir_predecessor_index(successor, block)] = rest;
        rest->successors[rest->successor_count] = successor;
    }
    block->successor_count = 0;
    return rest;
}

IrBlock *ir_gather(IrBlock *block, IrBlock *const *predecessors, uint32_t count) {
    IrCursor at = {ir_block_new(block->function), NULL, predecessors[0]->last->place};
    IR_EACH_PHI (phi, block) {
        IrValue *gathered = phi->args[ir_predecessor_index(block, predecessors[0])];
        if (count > 1) {
            gathered = ir_phi(at.block);
            for (uint32_t i = 0; i < count; i++)
                ir_append_arg(gathered, phi->args[ir_predecessor_index(block, predecessors[i])]);
        }
        ir_append_arg(phi, gathered);
    }
    ir_jump(&at, block);
    for (uint32_t i = 0; i < count; i++)
        ir_redirect(predecessors[i], block, at.block);
    return at.block;
}

IrValue *ir_copy(IrCursor *at, const IrValue *model) {
    IrValue *value = ir_add(at, model->op, model->count, model->args);
    value->number = model->number;
    value->zeros = model->zeros;
    value->place = model->place;
    value->access = model->access;
    value->callee = model->callee;
    return value;
}

IrValue *ir_copy_body(const IrFunction *source, IrBlock *entry, IrValue *const *arguments) {
    IrFunction *function = entry->function;
    g_autofree IrValue **values = g_new0(IrValue *, source->value_count);
    g_autofree IrBlock **blocks = g_new(IrBlock *, source->blocks.count);
    IrValue *end = NULL;
    values[source->frame->id] = function->frame;
    IR_EACH_BLOCK (block, source) {
        IrCursor at = {blocks[block->id] = block->id ? ir_block_new(function) : entry};
        at.block->trips = block->trips;
        at.block->item_loop = block->item_loop;
        IR_EACH_VALUE (value, block)
            values[value->id] = value->op == IR_PARAMETER && arguments ? arguments[value->number]
                                                                       : ir_copy(&at, value);
        if (block->last->op == IR_RETURN)
            end = at.block->last;
    }
    IR_EACH_BLOCK (block, source) {
        IrBlock *copy = blocks[block->id];
        LIST_EACH (IrBlock *, predecessor, block->predecessors)
            LIST_ADD(function->unit->arena, copy->predecessors, blocks[predecessor->id]);
        for (; copy->successor_count < block->successor_count; copy->successor_count++)
            copy->successors[copy->successor_count] =
                blocks[block->successors[copy->successor_count]->id];
        IR_EACH_VALUE (value, block)
            IR_EACH_ARG (i, value) {
                const IrValue *arg = value->args[i];
                values[value->id]->args[i] =
                    ir_is_constant(arg) ? ir_constant(function, arg->number) : values[arg->id];
            }
    }
    return end;
}

IrUnit *ir_unit_copy(const IrUnit *unit) {
    IrUnit *copy = ir_unit_new();
    g_autoptr(GHashTable) functions = g_hash_table_new(NULL, NULL);
    LIST_EACH (IrFunction *, function, unit->functions) {
        IrFunction *twin = ir_function_new(copy, function->name);
        twin->parameter_count = function->parameter_count;
        twin->result_count = function->result_count;
        twin->is_pure = function->is_pure;
        twin->is_cold = function->is_cold;
        twin->expands = function->expands;
        ir_copy_body(function, twin->blocks.items[0], NULL);
        g_hash_table_insert(functions, function, twin);
    }
    LIST_EACH (IrFunction *, function, copy->functions)
        IR_EACH_BLOCK (block, function)
            IR_EACH_VALUE (value, block)
                if (value->callee)
                    value->callee = g_hash_table_lookup(functions, value->callee);
    copy->divide = g_hash_table_lookup(functions, unit->divide);
    LIST_EACH (IrObject, object, unit->objects)
        LIST_ADD(copy->arena, copy->objects, object);
    copy->places.count = 0;
    LIST_EACH (Le1Place, place, unit->places)
        LIST_ADD(copy->arena, copy->places, place);
    copy->constants = unit->constants ? g_bytes_ref(unit->constants) : NULL;
    copy->prints = unit->prints;
    copy->flushes = unit->flushes;
    copy->synchronizes = unit->synchronizes;
    return copy;
}

void ir_tidy(IrFunction *function) {
    g_autofree bool *needed = g_new0(bool, function->value_count);
    g_autofree IrValue **pending = g_new(IrValue *, function->value_count);
    uint32_t count = 0;
    IR_EACH_BLOCK (block, function)
        IR_EACH_VALUE (value, block)
            if (ir_has_effect(value) || value == block->last)
                needed[(pending[count++] = value)->id] = true;
    while (count) {
        IrValue *value = pending[--count];
        IR_EACH_ARG (i, value) {
            IrValue *arg = value->args[i] = ir_resolve(value->args[i]);
            if (!needed[arg->id])
                needed[(pending[count++] = arg)->id] = true;
        }
    }
    IR_EACH_BLOCK (block, function)
        IR_EACH_VALUE (value, block)
            if (!needed[value->id])
                ir_remove(value);
}

uint32_t *ir_count_uses(const IrFunction *function) {
    uint32_t *uses = g_new0(uint32_t, function->value_count);
    IR_EACH_BLOCK (block, function)
        IR_EACH_VALUE (value, block)
            IR_EACH_ARG (i, value)
                uses[value->args[i]->id]++;
    return uses;
}

uint32_t ir_size(const IrFunction *function) {
    uint32_t size = 0;
    IR_EACH_BLOCK (block, function)
        IR_EACH_VALUE (value, block)
            size++;
    return size;
}
