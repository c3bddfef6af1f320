#include "compiler/opt/algebra.h"

#include "compiler/ir/edit.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/flow.h"

// Equal values in the arms of a large switch share a bucket, and none serves another.
enum { LONGEST_SEARCH = 256 };

typedef struct Known {
    IrValue *value;
    struct Known *next;
} Known;

Algebra algebra_begin(IrFunction *function) {
    Algebra algebra = {function, .arena = arena_new()};
    algebra.bucket_mask = algebra_smear(ir_size(function) + 64);
    algebra.buckets = ARENA_NEW(algebra.arena, Known *, algebra.bucket_mask + 1);
    return algebra;
}

void algebra_end(Algebra *algebra) {
    arena_free(algebra->arena);
    ir_tidy(algebra->function);
}

static Known **bucket_of(const Algebra *algebra, const IrValue *value) {
    uint32_t hash = value->op + 131 * value->number;
    IR_EACH_ARG (i, value)
        hash = (hash ^ value->args[i]->id) * 0x9e3779b1U;
    return &algebra->buckets[(hash ^ hash >> 15) & algebra->bucket_mask];
}

static bool alike(const IrValue *a, const IrValue *b) {
    if (a->op != b->op || a->number != b->number || a->callee != b->callee)
        return false;
    IR_EACH_ARG (i, a)
        if (a->args[i] != b->args[i])
            return false;
    return true;
}

IrValue *algebra_find(Algebra *algebra, const IrValue *value) {
    const Known *known = *bucket_of(algebra, value);
    for (uint32_t steps = 0; known && steps < LONGEST_SEARCH; known = known->next, steps++)
        if (alike(known->value, value) && flow_dominates(known->value->block, algebra->at.block))
            return known->value;
    return NULL;
}

void algebra_remember(Algebra *algebra, IrValue *value) {
    Known **bucket = bucket_of(algebra, value), *known = ARENA_NEW(algebra->arena, Known, 1);
    *known = (Known){value, *bucket};
    *bucket = known;
}

void algebra_visit(Algebra *algebra, IrValue *value) {
    algebra->at = ir_before(value);
    IR_EACH_ARG (i, value)
        value->args[i] = ir_resolve(value->args[i]);
}

// Also works on a value that lies in no block yet.
static IrValue *find_simpler(Algebra *algebra, IrValue *value) {
    value->zeros |= algebra_zeros(value);
    if (!ir_is_pure(value))
        return NULL;
    if (value->zeros == UINT32_MAX)
        return ir_constant(algebra->function, 0);
    IrValue *args[3] = {0};
    for (uint32_t i = 0; i < MIN(value->count, 3); i++)
        args[i] = value->args[i];
    IrValue *simpler = algebra_rewrite(algebra, value->op, args);
    return simpler ? simpler : algebra_find(algebra, value);
}

IrValue *algebra_simplest(Algebra *algebra, IrValue *value) {
    IrValue *simpler = find_simpler(algebra, value);
    if (!simpler && ir_is_pure(value))
        algebra_remember(algebra, value);
    return simpler ? simpler : value;
}

static IrValue *make(Algebra *algebra, IrOp op, uint32_t count, IrValue **args) {
    IrValue wanted = {op, .count = count, .args = args, .place = algebra->at.place};
    IrValue *value = find_simpler(algebra, &wanted);
    if (!value) {
        value = ir_copy(&algebra->at, &wanted);
        algebra_remember(algebra, value);
    }
    return value;
}

IrValue *algebra_make(Algebra *algebra, IrOp op, IrValue *a, IrValue *b) {
    return make(algebra, op, b ? 2 : 1, (IrValue *[]){a, b});
}

IrValue *algebra_with_number(Algebra *algebra, IrOp op, IrValue *a, uint32_t b) {
    return algebra_make(algebra, op, a, ir_constant(algebra->function, b));
}

IrValue *algebra_select(Algebra *algebra, IrValue *condition, IrValue *a, IrValue *b) {
    return make(algebra, LE1_SLCT, 3, (IrValue *[]){a, b, condition});
}
