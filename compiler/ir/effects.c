#include "compiler/ir/effects.h"

#include "machine/abi.h"

bool ir_has_effect(const IrValue *value) {
    if (value->op == IR_CALL)
        return !value->callee->is_pure;
    return value->op == IR_FENCE || value->op == IR_BARRIER || ir_is_store(value) ||
           value->access.is_volatile;
}

bool ir_is_pure(const IrValue *value) {
    switch (value->op) {
    case IR_PARAMETER:
    case IR_PHI:
    case IR_LOOP:
    case IR_JUMP:
    case IR_BRANCH:
    case IR_RETURN:
        return false;
    case IR_RESULT:
        return ir_is_pure(value->args[0]);
    default:
        // The launch block and the arguments can always be read, and never change.
        if (ir_is_load(value))
            return value->access.space == IR_SPACE_CONSTANT && !value->access.is_volatile &&
                   ir_is_constant(value->args[0]) &&
                   value->args[0]->number - LE1_LAUNCH_BLOCK <
                       LE1_ARGUMENTS_ADDRESS + LE1_ARGUMENTS_BYTES - LE1_LAUNCH_BLOCK;
        return !ir_has_effect(value);
    }
}

IrValue *ir_split_address(IrValue *address, int32_t *offset) {
    *offset = 0;
    if (ir_is_constant(address)) {
        *offset = (int32_t)address->number;
        return NULL;
    }
    if (address->op != LE1_ADD || !ir_is_constant(address->args[1]))
        return address;
    *offset = (int32_t)address->args[1]->number;
    return address->args[0];
}

IrTouch ir_touch(const IrValue *value) {
    IrTouch touch = {value->access, .writes = ir_has_effect(value)};
    if (ir_is_load(value) || ir_is_store(value)) {
        const IrValue *root = ir_split_address(value->args[0], &touch.offset);
        touch.root = root ? root->id + 1 : 0;
        touch.bytes = le1_access_bytes(value->op);
    } else if (touch.writes) {
        touch.access.space = IR_SPACE_ANY;
        touch.access.is_volatile = true;
        touch.bytes = 1;
    }
    return touch;
}

bool ir_touches_conflict(const IrTouch *a, const IrTouch *b) {
    const IrAccess *x = &a->access, *y = &b->access;
    if (!a->bytes || !b->bytes || !(a->writes || b->writes))
        return false;
    if (x->space == IR_SPACE_CONSTANT || y->space == IR_SPACE_CONSTANT)
        return false;
    // Between barriers, work-items share memory only through volatile accesses.
    if (x->loop == y->loop && x->item != y->item && !(x->is_volatile && y->is_volatile))
        return false;
    if (x->space == IR_SPACE_ANY || y->space == IR_SPACE_ANY)
        return x->space != IR_SPACE_SPILL && y->space != IR_SPACE_SPILL;
    if (x->space != y->space)
        return false;
    if (x->is_volatile || y->is_volatile)
        return true;
    if (x->base && y->base && x->base != y->base && (x->exclusive || y->exclusive))
        return false;
    uint32_t distance = (uint32_t)b->offset - (uint32_t)a->offset;
    return a->root != b->root || distance < a->bytes || -distance < b->bytes;
}
