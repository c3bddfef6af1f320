// Rewrites each address as a sum of terms, added from the steadiest to the most changeable, with
// the constant last. Hoisting then takes the steady part out of the loop, interleaved work-items
// share the rest, and the constant becomes the access's offset.
#include "compiler/ir/edit.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/flow.h"
#include "compiler/opt/algebra.h"
#include "compiler/opt/passes.h"

#include <stdlib.h>

// STEPS bounds the work on one address, and so its terms. OFFSET_SPAN is what an access can add.
enum { STEPS = 48, OFFSET_SPAN = 4096 };

typedef struct {
    IrValue *value;
    uint32_t factor, rank;
} Term;

typedef struct {
    Term terms[2 * STEPS + 2];
    uint32_t count, constant, steps;
} Sum;

// Higher for what changes more often. In one loop, its counters come first: all work-items
// share those.
static uint32_t rank_of(const IrValue *value, unsigned reach) {
    if (!value->block)
        return 0;
    if (value->op == IR_PHI && flow_is_header(value->block))
        return 2 * flow_depth(value->block) - 1;
    uint32_t rank = 2 * flow_depth(value->block), deepest = 0;
    if (!reach || !ir_is_pure(value))
        return rank;
    IR_EACH_ARG (i, value) {
        uint32_t of_arg = rank_of(value->args[i], reach - 1);
        deepest = MAX(deepest, of_arg + (of_arg & 1));
    }
    return MIN(rank, deepest);
}

static void add_term(Sum *sum, IrValue *value, uint32_t factor) {
    for (uint32_t i = 0; i < sum->count; i++)
        if (sum->terms[i].value == value) {
            sum->terms[i].factor += factor;
            return;
        }
    sum->terms[sum->count++] = (Term){value, factor, rank_of(value, 1)};
}

static void collect(Algebra *algebra, Sum *sum, IrValue *value, uint32_t factor);

// (x + c) * y is x * y + c * y, which pays if y is the steadier.
static bool collect_product(Algebra *algebra, Sum *sum, IrValue *a, IrValue *b, uint32_t factor) {
    uint32_t addend;
    if (!algebra_match(a, LE1_ADD, &addend) || rank_of(b, 0) >= rank_of(a, 0))
        return false;
    add_term(sum, algebra_make(algebra, IR_MUL, a->args[0], b), factor);
    collect(algebra, sum, b, factor * addend);
    return true;
}

// Whether `mask` is (1 << s) - 1, in either of the forms that LLVM gives it; returns s.
static IrValue *width_of_low_mask(const IrValue *mask) {
    uint32_t number;
    bool inverts = algebra_match(mask, LE1_XOR, &number);
    if ((!inverts && !algebra_match(mask, LE1_ADD, &number)) || number != UINT32_MAX)
        return NULL;
    const IrValue *shift = mask->args[0];
    return shift->op == LE1_SHL && ir_is_number(shift->args[0], inverts ? UINT32_MAX : 1)
               ? shift->args[1]
               : NULL;
}

// Where x's low and high bits are both terms, the low ones are x minus the high ones.
static void join_masks(Algebra *algebra, Sum *sum) {
    for (uint32_t i = 0; i < sum->count; i++) {
        Term low = sum->terms[i];
        for (uint32_t side = 0; low.value->op == LE1_AND && side < 2; side++) {
            IrValue *whole = low.value->args[side];
            IrValue *width = width_of_low_mask(low.value->args[!side]);
            if (!width)
                continue;
            IrValue *ones = ir_constant(algebra->function, UINT32_MAX);
            IrValue *high =
                algebra_make(algebra, LE1_AND, whole, algebra_make(algebra, LE1_SHL, ones, width));
            for (uint32_t k = 0; k < sum->count; k++)
                if (sum->terms[k].value == high) {
                    sum->terms[k].factor -= low.factor;
                    sum->terms[i] = sum->terms[--sum->count];
                    collect(algebra, sum, whole, low.factor);
                    return;
                }
        }
    }
}

static void collect(Algebra *algebra, Sum *sum, IrValue *value, uint32_t factor) {
    uint32_t number;
    IrValue **args = value->args;
    if (ir_is_constant(value)) {
        sum->constant += factor * value->number;
    } else if (sum->steps++ >= STEPS) {
        add_term(sum, value, factor);
    } else if (value->op == LE1_ADD || value->op == LE1_SUB) {
        collect(algebra, sum, args[0], factor);
        collect(algebra, sum, args[1], value->op == LE1_ADD ? factor : -factor);
    } else if (algebra_match(value, LE1_SHL, &number)) {
        collect(algebra, sum, args[0], factor << number);
    } else if (algebra_match(value, IR_MUL, &number)) {
        collect(algebra, sum, args[0], factor * number);
    } else if (value->op != IR_MUL || (!collect_product(algebra, sum, args[0], args[1], factor) &&
                                       !collect_product(algebra, sum, args[1], args[0], factor))) {
        add_term(sum, value, factor);
    }
}

static uint32_t magnitude(uint32_t factor) {
    return MIN(factor, -factor);
}

static int by_rank_and_factor(const void *left, const void *right) {
    const Term *a = left, *b = right;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    if (magnitude(a->factor) != magnitude(b->factor))
        return magnitude(a->factor) < magnitude(b->factor) ? -1 : 1;
    if (a->factor != b->factor)
        return a->factor < b->factor ? -1 : 1;
    return a->value->id < b->value->id ? -1 : 1;
}

static IrValue *rebuild(Algebra *algebra, Sum *sum) {
    qsort(sum->terms, sum->count, sizeof(Term), by_rank_and_factor);
    uint32_t far = (sum->constant + OFFSET_SPAN / 2) & -(uint32_t)OFFSET_SPAN;
    IrValue *total = ir_constant(algebra->function, far);
    if (far)
        total = algebra_make(algebra, IR_OPAQUE, total, NULL);
    for (uint32_t i = 0; i < sum->count;) {
        const Term *first = &sum->terms[i++];
        IrValue *group = first->value;
        for (; i < sum->count && sum->terms[i].rank == first->rank &&
               magnitude(sum->terms[i].factor) == magnitude(first->factor);
             i++)
            group = algebra_make(algebra, sum->terms[i].factor == first->factor ? LE1_ADD : LE1_SUB,
                                 group, sum->terms[i].value);
        uint32_t factor = magnitude(first->factor);
        total = algebra_make(algebra, factor == first->factor ? LE1_ADD : LE1_SUB, total,
                             algebra_with_number(algebra, IR_MUL, group, factor));
    }
    return algebra_with_number(algebra, LE1_ADD, total, sum->constant - far);
}

static IrValue *regroup(Algebra *algebra, IrValue *address) {
    uint32_t lane;
    // The byte order's exclusive-or stays outermost.
    if (algebra_match(address, LE1_XOR, &lane))
        return algebra_with_number(algebra, LE1_XOR, regroup(algebra, address->args[0]), lane);
    Sum sum;
    sum.count = sum.constant = sum.steps = 0;
    collect(algebra, &sum, address, 1);
    join_masks(algebra, &sum);
    return sum.count ? rebuild(algebra, &sum) : address;
}

void opt_regroup_addresses(IrFunction *function) {
    flow_analyse(function);
    g_auto(Algebra) algebra = algebra_begin(function);
    IR_EACH_BLOCK (block, function)
        IR_EACH_VALUE (value, block) {
            algebra_visit(&algebra, value);
            if (ir_is_pure(value))
                algebra_remember(&algebra, value);
            else if (ir_is_load(value) || ir_is_store(value))
                value->args[0] = regroup(&algebra, value->args[0]);
        }
}
