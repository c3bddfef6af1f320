#include "compiler/ir/edit.h"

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

IrCursor ir_after_phis(IrBlock *block) {
    IrValue *value = block->first;
    while (value && value->op == IR_PHI)
        value = value->next;
    return (IrCursor){block, value, value ? value->place : 0};
}
