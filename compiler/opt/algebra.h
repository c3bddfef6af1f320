// Makes values in their simplest form, reusing an equal one where that dominates.
#pragma once

#include "compiler/ir/ir.h"

typedef struct {
    IrFunction *function;
    IrCursor at;
    Arena *arena;
    struct Known **buckets;
    uint32_t bucket_mask;
} Algebra;

// The function's flow must be analysed. Visit blocks in order, and each from its start.
Algebra algebra_begin(IrFunction *function);
void algebra_end(Algebra *algebra);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Algebra, algebra_end)

IrValue *algebra_make(Algebra *algebra, IrOp op, IrValue *a, IrValue *b);
IrValue *algebra_with_number(Algebra *algebra, IrOp op, IrValue *a, uint32_t b);
IrValue *algebra_select(Algebra *algebra, IrValue *condition, IrValue *a, IrValue *b);

// Moves the cursor before `value` and follows its arguments' replacements.
void algebra_visit(Algebra *algebra, IrValue *value);
// A simpler or earlier value that equals `value`; else `value`, which is then remembered.
IrValue *algebra_simplest(Algebra *algebra, IrValue *value);
// The latest remembered value like `value` that dominates it, or NULL.
IrValue *algebra_find(Algebra *algebra, const IrValue *value);
void algebra_remember(Algebra *algebra, IrValue *value);

// The rules, in identities.c. `args` has three entries, NULL where unused. NULL if none applies.
IrValue *algebra_rewrite(Algebra *algebra, IrOp op, IrValue *const *args);
bool algebra_commutes(IrOp op);
// The compare that gives the same result with its arguments exchanged, and the opposite result.
IrOp algebra_mirrored(IrOp compare);
IrOp algebra_inverted(IrOp compare);

// The bits of a result that must be zero, given those of its arguments; in bits.c.
uint32_t algebra_zeros(const IrValue *value);

// The mask of every bit up to the highest of `bits`.
static inline uint32_t algebra_smear(uint32_t bits) {
    return bits ? UINT32_MAX >> __builtin_clz(bits) : 0;
}

static inline uint32_t algebra_maximum(const IrValue *value) {
    return ~value->zeros;
}

// Whether `value` is `op` of something and a constant, which then goes to `number`.
static inline bool algebra_match(const IrValue *value, IrOp op, uint32_t *number) {
    if (value->op != op || !ir_is_constant(value->args[1]))
        return false;
    *number = value->args[1]->number;
    return true;
}
