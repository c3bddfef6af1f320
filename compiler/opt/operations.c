// Chooses among the machine's operations: its 16-bit multiplies, shift-and-add, operations with an
// inverted operand and extending loads. Then decides which constants live in registers.
#include "compiler/ir/edit.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/flow.h"
#include "compiler/opt/algebra.h"
#include "compiler/opt/passes.h"
#include "machine/syllable.h"

#define MAKE(op, a, b) algebra_make(algebra, op, a, b)
#define WITH(op, a, b) algebra_with_number(algebra, op, a, b)

typedef enum { HALF_NONE, HALF_LOW, HALF_LOW_UNSIGNED, HALF_HIGH, HALF_HIGH_UNSIGNED } HalfKind;

// A factor that is one half of `word`, extended.
typedef struct {
    HalfKind kind;
    IrValue *word;
} Half;

static Half half_of(IrValue *value) {
    uint32_t number;
    if (algebra_match(value, LE1_AND, &number) && number == 0xffff)
        return (Half){HALF_LOW_UNSIGNED, value->args[0]};
    if (algebra_match(value, LE1_SHRU, &number) && number == 16)
        return (Half){HALF_HIGH_UNSIGNED, value->args[0]};
    if (algebra_match(value, LE1_SHR, &number) && number >= 16)
        return number == 16 ? (Half){HALF_HIGH, value->args[0]} : (Half){HALF_LOW, value};
    if (value->op == LE1_SXTH)
        return (Half){HALF_LOW, value->args[0]};
    if (algebra_maximum(value) <= 0xffff)
        return (Half){HALF_LOW_UNSIGNED, value};
    if (value->op == LE1_SXTB || value->op == LE1_LDB || value->op == LE1_LDH ||
        (ir_is_constant(value) && value->number >= 0xffff8000))
        return (Half){HALF_LOW, value};
    return (Half){HALF_NONE, value};
}

// By the kinds of A and B; LE1_NOP where the machine has none.
static const Le1Op multiplies[5][5] = {
    [HALF_NONE] = {LE1_NOP, LE1_MPYL, LE1_MPYLU, LE1_MPYH, LE1_MPYHU},
    [HALF_LOW] = {[HALF_LOW] = LE1_MPYLL, [HALF_HIGH] = LE1_MPYLH},
    [HALF_LOW_UNSIGNED] = {[HALF_LOW_UNSIGNED] = LE1_MPYLLU, [HALF_HIGH_UNSIGNED] = LE1_MPYLHU},
    [HALF_HIGH] = {[HALF_HIGH] = LE1_MPYHH},
    [HALF_HIGH_UNSIGNED] = {[HALF_HIGH_UNSIGNED] = LE1_MPYHHU},
};

static IrValue *multiply(Algebra *algebra, IrValue *a, IrValue *b) {
    for (unsigned shift = 1; shift <= 4; shift++)
        if (ir_is_number(b, (1U << shift) + 1))
            return MAKE(LE1_SH1ADD + shift - 1, a, a);
    Half x = half_of(a), y = half_of(b);
    if (multiplies[x.kind][y.kind])
        return MAKE(multiplies[x.kind][y.kind], x.word, y.word);
    if (multiplies[y.kind][x.kind])
        return MAKE(multiplies[y.kind][x.kind], y.word, x.word);
    if (y.kind != HALF_NONE)
        return MAKE(multiplies[HALF_NONE][y.kind], a, y.word);
    return MAKE(LE1_ADD, MAKE(LE1_MPYLU, a, b), MAKE(LE1_MPYHS, a, b));
}

static IrValue *multiply_high(Algebra *algebra, IrValue *a, IrValue *b) {
    IrValue *lowest = WITH(LE1_SHRU, MAKE(LE1_MPYLLU, a, b), 16);
    IrValue *first = MAKE(LE1_ADD, MAKE(LE1_MPYLHU, b, a), lowest);
    IrValue *second = MAKE(LE1_ADD, MAKE(LE1_MPYLHU, a, b), WITH(LE1_AND, first, 0xffff));
    IrValue *high = MAKE(LE1_ADD, MAKE(LE1_MPYHHU, a, b), WITH(LE1_SHRU, first, 16));
    return MAKE(LE1_ADD, high, WITH(LE1_SHRU, second, 16));
}

static void expand_products(IrFunction *function) {
    g_auto(Algebra) algebra = algebra_begin(function);
    IR_EACH_BLOCK (block, function)
        IR_EACH_VALUE (value, block) {
            algebra_visit(&algebra, value);
            if (value->op == IR_MUL)
                ir_replace(value, multiply(&algebra, value->args[0], value->args[1]));
            else if (value->op == IR_MULHU)
                ir_replace(value, multiply_high(&algebra, value->args[0], value->args[1]));
        }
}

static void become(IrValue *value, IrOp op, IrValue *a, IrValue *b) {
    value->op = op;
    value->args[0] = a;
    value->args[1] = b;
}

// Folds argument `side` into `value`, where one operation does both.
static bool absorb(IrValue *value, unsigned side, const uint32_t *uses) {
    IrValue *inner = value->args[side], *other = value->args[!side];
    uint32_t number;
    if (flow_depth(inner->block) < flow_depth(value->block))
        return false;
    // A constant added to a shared shift is probably an access's offset, which is free.
    if (value->op == LE1_ADD && algebra_match(inner, LE1_SHL, &number) && number <= 4 &&
        (!ir_is_constant(other) || uses[inner->id] == 1))
        become(value, LE1_SH1ADD + number - 1, inner->args[0], other);
    else if ((value->op == LE1_AND || value->op == LE1_OR) &&
             algebra_match(inner, LE1_XOR, &number) && number == UINT32_MAX)
        become(value, value->op == LE1_AND ? LE1_ANDC : LE1_ORC, inner->args[0], other);
    else
        return false;
    return true;
}

// A condition that is tested against zero only to be combined needs no compare of its own.
static IrValue *tested(IrValue *condition) {
    return condition->op == LE1_CMPNE && ir_is_number(condition->args[1], 0) ? condition->args[0]
                                                                             : condition;
}

static void combine(IrValue *value, const uint32_t *uses) {
    IrValue **args = value->args;
    if ((value->op == LE1_AND || value->op == LE1_OR) && algebra_maximum(args[0]) <= 1 &&
        algebra_maximum(args[1]) <= 1) {
        become(value, value->op == LE1_AND ? LE1_ANDL : LE1_ORL, tested(args[0]), tested(args[1]));
    } else if (value->op == LE1_ADD || value->op == LE1_AND || value->op == LE1_OR) {
        // Prefer the argument that nothing else needs, since that one then goes.
        unsigned side = uses[args[1]->id] < uses[args[0]->id];
        if (!absorb(value, side, uses))
            absorb(value, !side, uses);
    } else if (((value->op == LE1_SXTB && args[0]->op == LE1_LDBU) ||
                (value->op == LE1_SXTH && args[0]->op == LE1_LDHU)) &&
               uses[args[0]->id] == 1) {
        args[0]->op = value->op == LE1_SXTB ? LE1_LDB : LE1_LDH;
        args[0]->zeros = 0;
        ir_replace(value, args[0]);
    }
}

void opt_choose_operations(IrFunction *function) {
    flow_analyse(function);
    expand_products(function);
    g_autofree uint32_t *uses = ir_count_uses(function);
    IR_EACH_BLOCK (block, function)
        IR_EACH_VALUE (value, block)
            combine(value, uses);
    ir_tidy(function);
}

// Whether a constant can be argument `index` of `value` at no cost, or is best left to its user.
static bool is_free_constant(const IrValue *value, uint32_t index) {
    uint32_t number = value->args[index]->number;
    if (number == 0 || value->op >= LE1_OP_COUNT)
        return true;
    if (value->op == LE1_SLCT || le1_operations[value->op].extension)
        return false;
    if (ir_is_load(value) || ir_is_store(value))
        return index == 0;
    if (index == 0 && value->op != LE1_SUB)
        return false;
    return !value->block->loop || le1_fits_short(value->op, (int32_t)number) ||
           (value->op == LE1_AND && (number == 0xff || number == 0xffff));
}

void opt_name_constants(IrFunction *function) {
    flow_analyse(function);
    g_autofree bool *is_operand = g_new0(bool, function->value_count);
    IR_EACH_BLOCK (block, function)
        IR_EACH_VALUE (value, block)
            IR_EACH_ARG (i, value)
                is_operand[value->args[i]->id] |=
                    i > 0 || !(ir_is_load(value) || ir_is_store(value));
    IR_EACH_BLOCK (block, function)
        IR_EACH_VALUE (value, block) {
            // The constant of a sum that is only an address is an offset.
            if (value->op == LE1_ADD && !is_operand[value->id])
                continue;
            IrCursor at = ir_before(value);
            IR_EACH_ARG (i, value)
                if (ir_is_constant(value->args[i]) && !is_free_constant(value, i))
                    value->args[i] = ir_unary(&at, IR_OPAQUE, value->args[i]);
        }
}
