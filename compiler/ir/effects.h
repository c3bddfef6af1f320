// What a value does besides giving a result, and which accesses must keep their order.
#pragma once

#include "compiler/ir/ir.h"

static inline bool ir_is_load(const IrValue *value) {
    return ir_has_form(value, LE1_FORM_LOAD);
}

static inline bool ir_is_store(const IrValue *value) {
    return ir_has_form(value, LE1_FORM_STORE);
}

// It must run even if nothing reads its result.
bool ir_has_effect(const IrValue *value);

// It may run anywhere that its arguments are known, any number of times.
bool ir_is_pure(const IrValue *value);

// The memory that one operation touches: `bytes` at the value `root` plus `offset`.
typedef struct {
    IrAccess access;
    bool writes;
    uint32_t bytes; // 0 if it touches none
    uint32_t root;  // a value's id plus 1, or 0 for none
    int32_t offset;
} IrTouch;

// Splits an address into a value, NULL if none, and a constant.
IrValue *ir_split_address(IrValue *address, int32_t *offset);

IrTouch ir_touch(const IrValue *value);
bool ir_touches_conflict(const IrTouch *a, const IrTouch *b);
