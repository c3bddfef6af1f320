// The rewrite rules. Canonical values have a constant on the right, masks as `and`, and an
// addition wherever bits cannot overlap. No rule makes more work than it removes, unless the extra
// depends only on what is usually steady in a loop.
#include "compiler/opt/algebra.h"

#include "machine/semantics.h"

#define MAKE(op, a, b) algebra_make(algebra, op, a, b)
#define WITH(op, a, b) algebra_with_number(algebra, op, a, b)
#define NUMBER(n) ir_constant(algebra->function, n)

static const struct {
    IrOp op, mirrored, inverted;
} compares[] = {
    {LE1_CMPEQ, LE1_CMPEQ, LE1_CMPNE},    {LE1_CMPNE, LE1_CMPNE, LE1_CMPEQ},
    {LE1_CMPLT, LE1_CMPGT, LE1_CMPGE},    {LE1_CMPGE, LE1_CMPLE, LE1_CMPLT},
    {LE1_CMPGT, LE1_CMPLT, LE1_CMPLE},    {LE1_CMPLE, LE1_CMPGE, LE1_CMPGT},
    {LE1_CMPLTU, LE1_CMPGTU, LE1_CMPGEU}, {LE1_CMPGEU, LE1_CMPLEU, LE1_CMPLTU},
    {LE1_CMPGTU, LE1_CMPLTU, LE1_CMPLEU}, {LE1_CMPLEU, LE1_CMPGEU, LE1_CMPGTU},
    {LE1_ANDL, LE1_ANDL, LE1_NANDL},      {LE1_NANDL, LE1_NANDL, LE1_ANDL},
    {LE1_ORL, LE1_ORL, LE1_NORL},         {LE1_NORL, LE1_NORL, LE1_ORL},
};

static uint32_t compare_row(IrOp op) {
    uint32_t row = 0;
    while (compares[row].op != op)
        row++;
    return row;
}

IrOp algebra_mirrored(IrOp compare) {
    return compares[compare_row(compare)].mirrored;
}

IrOp algebra_inverted(IrOp compare) {
    return compares[compare_row(compare)].inverted;
}

static bool is_compare(const IrValue *value) {
    return ir_has_form(value, LE1_FORM_COMPARE);
}

static bool is_boolean(const IrValue *value) {
    return algebra_maximum(value) <= 1;
}

static bool is_power_of_two(uint32_t number) {
    return number && !(number & (number - 1));
}

static IrValue *invert(Algebra *algebra, IrValue *compare) {
    return MAKE(algebra_inverted(compare->op), compare->args[0], compare->args[1]);
}

bool algebra_commutes(IrOp op) {
    switch (op) {
    case LE1_ADD:
    case LE1_AND:
    case LE1_OR:
    case LE1_XOR:
    case LE1_MIN:
    case LE1_MINU:
    case LE1_MAX:
    case LE1_MAXU:
    case LE1_MPYLL:
    case LE1_MPYLLU:
    case LE1_MPYHH:
    case LE1_MPYHHU:
    case IR_MUL:
    case IR_MULHU:
        return true;
    default:
        return false;
    }
}

static uint32_t evaluate(IrOp op, uint32_t a, uint32_t b) {
    switch (op) {
    case IR_MUL:
        return a * b;
    case IR_MULHU:
        return (uint32_t)((uint64_t)a * b >> 32);
    case IR_DIVU:
        return b ? a / b : UINT32_MAX;
    default:
        return le1_evaluate(op, a, b, 0);
    }
}

// Whether `sum` is x + `addend`, where x has no bits up to the highest of `mask`.
static bool is_aligned_sum(const IrValue *sum, uint32_t mask, uint32_t *addend) {
    return algebra_match(sum, LE1_ADD, addend) &&
           !(algebra_maximum(sum->args[0]) & algebra_smear(mask));
}

static IrValue *rewrite_mask(Algebra *algebra, IrValue *a, uint32_t mask) {
    uint32_t inner;
    if (!(algebra_maximum(a) & ~mask))
        return a;
    if (is_aligned_sum(a, mask, &inner))
        return NUMBER(inner & mask);
    if ((a->op == LE1_SXTB && mask <= 0xff) || (a->op == LE1_SXTH && mask <= 0xffff))
        return WITH(LE1_AND, a->args[0], mask);
    if (algebra_match(a, LE1_OR, &inner) && !(inner & mask))
        return WITH(LE1_AND, a->args[0], mask);
    return NULL;
}

static IrValue *rewrite_shift(Algebra *algebra, IrOp op, IrValue *a, uint32_t count) {
    uint32_t inner;
    if (count == 0)
        return a;
    if (count > 31)
        return WITH(op, a, count & 31);
    if (algebra_match(a, op, &inner))
        return count + inner < 32 ? WITH(op, a->args[0], count + inner)
               : op == LE1_SHR    ? WITH(op, a->args[0], 31)
                                  : NUMBER(0);
    if (op == LE1_SHR && algebra_match(a, LE1_SHL, &inner) && inner == count &&
        (count == 16 || count == 24))
        return MAKE(count == 16 ? LE1_SXTH : LE1_SXTB, a->args[0], NULL);
    if (op != LE1_SHR && algebra_match(a, op == LE1_SHL ? LE1_SHRU : LE1_SHL, &inner) &&
        inner == count)
        return WITH(LE1_AND, a->args[0], evaluate(op, UINT32_MAX, count));
    // A mask that only clears bits which are shifted out.
    if (op != LE1_SHR && algebra_match(a, LE1_AND, &inner) && !evaluate(op, ~inner, count))
        return WITH(op, a->args[0], count);
    return NULL;
}

static IrValue *rewrite_compare(Algebra *algebra, IrOp op, IrValue *a, uint32_t number) {
    uint32_t maximum = algebra_maximum(a), inner;
    if (op == LE1_CMPEQ || op == LE1_CMPNE) {
        if (number & a->zeros)
            return NUMBER(op == LE1_CMPNE);
        if (is_boolean(a) && number == (op == LE1_CMPEQ))
            return a;
        if (is_compare(a))
            return invert(algebra, a);
        if (number == 0 && (a->op == LE1_XOR || a->op == LE1_SUB))
            return MAKE(op, a->args[0], a->args[1]);
        // Testing bit s needs no shift of the data: the mask is usually steady.
        if (number == 0 && algebra_match(a, LE1_AND, &inner) && inner == 1 &&
            a->args[0]->op == LE1_SHRU && !ir_is_constant(a->args[0]->args[1])) {
            IrValue *mask = MAKE(LE1_SHL, NUMBER(1), a->args[0]->args[1]);
            return WITH(op, MAKE(LE1_AND, a->args[0]->args[0], mask), 0);
        }
        return NULL;
    }
    // An order holds for all of 0..maximum if it holds at both ends.
    if (maximum <= INT32_MAX && evaluate(op, 0, number) == evaluate(op, maximum, number))
        return NUMBER(evaluate(op, 0, number));
    return NULL;
}

static IrValue *rewrite_with_number(Algebra *algebra, IrOp op, IrValue *a, uint32_t number) {
    uint32_t inner, maximum = algebra_maximum(a);
    bool associates = (op >= LE1_MAX && op <= LE1_MINU) || op == LE1_ADD || op == LE1_AND ||
                      op == LE1_OR || op == LE1_XOR || op == IR_MUL;
    if (associates && algebra_match(a, op, &inner))
        return WITH(op, a->args[0], evaluate(op, inner, number));
    switch (op) {
    case LE1_ADD:
        if (a->op == LE1_SUB && ir_is_constant(a->args[0]))
            return MAKE(LE1_SUB, NUMBER(a->args[0]->number + number), a->args[1]);
        return number ? NULL : a;
    case LE1_SUB:
        return WITH(LE1_ADD, a, -number);
    case LE1_AND:
        return rewrite_mask(algebra, a, number);
    case LE1_OR:
        return maximum & ~number ? NULL : NUMBER(number);
    case LE1_XOR:
        if (number == 1 && is_compare(a))
            return invert(algebra, a);
        return is_aligned_sum(a, number, &inner) ? WITH(LE1_ADD, a->args[0], inner ^ number) : NULL;
    case LE1_SHL:
    case LE1_SHR:
    case LE1_SHRU:
        return rewrite_shift(algebra, op, a, number);
    case IR_MUL:
        return is_power_of_two(number) ? WITH(LE1_SHL, a, __builtin_ctz(number)) : NULL;
    case IR_DIVU:
        return is_power_of_two(number) ? WITH(LE1_SHRU, a, __builtin_ctz(number)) : NULL;
    case LE1_MIN:
    case LE1_MINU:
    case LE1_MAX:
    case LE1_MAXU:
        if (maximum > INT32_MAX && (op == LE1_MIN || op == LE1_MAX))
            return NULL;
        if (evaluate(op, 0, number) == 0 && evaluate(op, maximum, number) == maximum)
            return a;
        if (evaluate(op, 0, number) == number && evaluate(op, maximum, number) == number)
            return NUMBER(number);
        return NULL;
    default:
        return op < LE1_OP_COUNT && le1_operations[op].form == LE1_FORM_COMPARE
                   ? rewrite_compare(algebra, op, a, number)
                   : NULL;
    }
}

// Whether `value` is 1 << something, which is then returned.
static IrValue *exponent_of(const IrValue *value) {
    return value->op == LE1_SHL && ir_is_number(value->args[0], 1) ? value->args[1] : NULL;
}

static IrValue *rewrite_variable_shift(Algebra *algebra, IrOp op, IrValue *a, IrValue *b) {
    uint32_t number;
    if (algebra_match(b, LE1_AND, &number) && (number & 31) == 31)
        return MAKE(op, a, b->args[0]);
    if (op != LE1_SHL)
        return NULL;
    // Constant shifts go outermost, where they join an addition or an address.
    if (algebra_match(a, LE1_SHL, &number))
        return WITH(LE1_SHL, MAKE(LE1_SHL, a->args[0], b), number);
    if ((a->op == LE1_SHRU || a->op == LE1_SHR) && a->args[1] == b)
        return MAKE(LE1_AND, a->args[0], MAKE(LE1_SHL, NUMBER(UINT32_MAX), b));
    if (ir_is_constant(a) && a->number > 1 && is_power_of_two(a->number))
        return WITH(LE1_SHL, MAKE(LE1_SHL, NUMBER(1), b), __builtin_ctz(a->number));
    return NULL;
}

static IrValue *rewrite_product(Algebra *algebra, IrValue *a, IrValue *b) {
    uint32_t number;
    if (exponent_of(b))
        return MAKE(LE1_SHL, a, exponent_of(b));
    if (algebra_match(b, LE1_SHL, &number) && exponent_of(b->args[0]))
        return WITH(LE1_SHL, MAKE(IR_MUL, a, b->args[0]), number);
    return NULL;
}

static IrValue *rewrite_binary(Algebra *algebra, IrOp op, IrValue *a, IrValue *b) {
    IrValue *found;
    if ((op == LE1_OR || op == LE1_XOR) && !(algebra_maximum(a) & algebra_maximum(b)))
        return MAKE(LE1_ADD, a, b);
    if (op == LE1_SHR && algebra_maximum(a) <= INT32_MAX)
        return MAKE(LE1_SHRU, a, b);
    if (ir_is_constant(b))
        return rewrite_with_number(algebra, op, a, b->number);
    switch (op) {
    case LE1_ADD:
        if (b->op == LE1_SUB && ir_is_number(b->args[0], 0))
            return MAKE(LE1_SUB, a, b->args[1]);
        return a->op == LE1_SUB && ir_is_number(a->args[0], 0) ? MAKE(LE1_SUB, b, a->args[1])
                                                               : NULL;
    case LE1_SUB:
    case LE1_XOR:
        return a == b ? NUMBER(0) : NULL;
    case LE1_AND:
    case LE1_OR:
    case LE1_MIN:
    case LE1_MINU:
    case LE1_MAX:
    case LE1_MAXU:
        return a == b ? a : NULL;
    case LE1_SHL:
    case LE1_SHR:
    case LE1_SHRU:
        return rewrite_variable_shift(algebra, op, a, b);
    case IR_MUL:
        found = rewrite_product(algebra, a, b);
        return found ? found : rewrite_product(algebra, b, a);
    case IR_DIVU:
        return exponent_of(b) ? MAKE(LE1_SHRU, a, exponent_of(b)) : NULL;
    default:
        return NULL;
    }
}

static IrValue *rewrite_extension(Algebra *algebra, IrOp op, IrValue *a) {
    uint32_t mask = op == LE1_SXTB || op == LE1_ZXTB ? 0xff : 0xffff, inner;
    if (op == LE1_ZXTB || op == LE1_ZXTH)
        return WITH(LE1_AND, a, mask);
    if (algebra_maximum(a) <= mask / 2 || a->op == op || a->op == LE1_SXTB)
        return a;
    if (algebra_match(a, LE1_AND, &inner) && (inner & mask) == mask)
        return MAKE(op, a->args[0], NULL);
    if (algebra_match(a, LE1_SHRU, &inner) && UINT32_MAX >> inner == mask)
        return WITH(LE1_SHR, a->args[0], inner);
    return NULL;
}

// The minimum or maximum that `compare` ? x : y gives for compare(x, y), or LE1_NOP.
static IrOp extreme_of(IrOp compare) {
    switch (compare) {
    case LE1_CMPLT:
    case LE1_CMPLE:
        return LE1_MIN;
    case LE1_CMPGT:
    case LE1_CMPGE:
        return LE1_MAX;
    case LE1_CMPLTU:
    case LE1_CMPLEU:
        return LE1_MINU;
    case LE1_CMPGTU:
    case LE1_CMPGEU:
        return LE1_MAXU;
    default:
        return LE1_NOP;
    }
}

static IrValue *rewrite_select(Algebra *algebra, IrValue *condition, IrValue *a, IrValue *b) {
    if (ir_is_constant(condition) || a == b)
        return condition->number ? a : b;
    if (a->op == LE1_SLCT && a->args[2] == condition)
        return algebra_select(algebra, condition, a->args[0], b);
    if (b->op == LE1_SLCT && b->args[2] == condition)
        return algebra_select(algebra, condition, a, b->args[1]);
    if (is_boolean(condition) && is_boolean(a) && is_boolean(b)) {
        if (ir_is_number(b, 0))
            return MAKE(LE1_AND, condition, a);
        if (ir_is_number(a, 1))
            return MAKE(LE1_OR, condition, b);
        if (ir_is_number(a, 0))
            return MAKE(LE1_AND, WITH(LE1_XOR, condition, 1), b);
        if (ir_is_number(b, 1))
            return MAKE(LE1_OR, WITH(LE1_XOR, condition, 1), a);
    }
    if (extreme_of(condition->op) == LE1_NOP)
        return NULL;
    if (condition->args[0] == a && condition->args[1] == b)
        return MAKE(extreme_of(condition->op), a, b);
    if (condition->args[0] == b && condition->args[1] == a)
        return MAKE(extreme_of(algebra_mirrored(condition->op)), a, b);
    return NULL;
}

// Constants go last, also those in registers: only there can a spill make them immediates.
static uint64_t order_of(const IrValue *value) {
    return (uint64_t)(ir_is_constant(value) ? 2 : value->op == IR_OPAQUE) << 32 | value->id;
}

IrValue *algebra_rewrite(Algebra *algebra, IrOp op, IrValue *const *args) {
    IrValue *a = args[0], *b = args[1];
    bool is_word_op = op == IR_MUL || op == IR_MULHU || op == IR_DIVU;
    Le1Form form = op < LE1_OP_COUNT ? le1_operations[op].form
                   : is_word_op      ? LE1_FORM_ARITH
                                     : LE1_FORM_NOP;
    if (form == LE1_FORM_SELECT)
        return rewrite_select(algebra, args[2], a, b);
    if (form == LE1_FORM_UNARY)
        return ir_is_constant(a) ? NUMBER(evaluate(op, a->number, 0))
                                 : rewrite_extension(algebra, op, a);
    if (form != LE1_FORM_ARITH && form != LE1_FORM_COMPARE)
        return NULL;
    if (ir_is_constant(a) && ir_is_constant(b))
        return NUMBER(evaluate(op, a->number, b->number));
    if (order_of(a) > order_of(b)) {
        if (algebra_commutes(op))
            return MAKE(op, b, a);
        if (form == LE1_FORM_COMPARE)
            return MAKE(algebra_mirrored(op), b, a);
    }
    return rewrite_binary(algebra, op, a, b);
}
