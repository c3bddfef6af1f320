// Turns a test of the local id against a uniform value into bounds for the work-item loops.
#include "compiler/group/builder.h"
#include "compiler/opt/algebra.h"

// Says: (id in `dimension` + base) `compare` limit.
typedef struct {
    IrOp compare;
    uint32_t dimension;
    const IrValue *base, *limit; // uniform; no base is NULL
} Test;

static bool is_uniform(const Builder *builder, const IrValue *value) {
    return !variation_of(builder, value)->varies;
}

static bool match_id(const Builder *builder, const IrValue *value, Test *test) {
    test->base = NULL;
    if (value->op == LE1_ADD) {
        unsigned side = is_uniform(builder, value->args[0]);
        test->base = value->args[!side];
        value = value->args[side];
    }
    test->dimension = value->number;
    return value->op == IR_LOCAL_ID && (!test->base || is_uniform(builder, test->base));
}

static bool cannot_wrap(const Builder *builder, const Test *test) {
    uint32_t last = builder->options->shape.local[test->dimension] - 1;
    uint32_t maximum = test->base ? algebra_maximum(test->base) : 0;
    return !(maximum & algebra_smear(last)) || maximum <= INT32_MAX - last;
}

static bool match_test(const Builder *builder, const IrValue *condition, bool wanted, Test *test) {
    if (!ir_has_form(condition, LE1_FORM_COMPARE) || condition->op >= LE1_NANDL)
        return false;
    unsigned side = is_uniform(builder, condition->args[0]);
    IrOp compare = side ? algebra_mirrored(condition->op) : condition->op;
    test->compare = wanted ? compare : algebra_inverted(compare);
    test->limit = condition->args[!side];
    return is_uniform(builder, test->limit) && match_id(builder, condition->args[side], test) &&
           test->compare != LE1_CMPNE && (test->compare == LE1_CMPEQ || cannot_wrap(builder, test));
}

// Whether `condition` is `wanted` just when both its arguments are.
static bool needs_both(const IrValue *condition, bool wanted) {
    return condition->op == (wanted ? LE1_AND : LE1_OR) &&
           algebra_maximum(condition->args[0]) <= 1 && algebra_maximum(condition->args[1]) <= 1;
}

bool bounds_exist(const Builder *builder, const IrValue *condition, bool wanted) {
    Test test;
    if (is_uniform(builder, condition))
        return true;
    if (variation_of(builder, condition)->cost == UNDERIVABLE)
        return false;
    if (needs_both(condition, wanted))
        return bounds_exist(builder, condition->args[0], wanted) &&
               bounds_exist(builder, condition->args[1], wanted);
    return match_test(builder, condition, wanted, &test);
}

// The first id for which base + id reaches `limit`, or passes it; at most `size`.
static IrValue *threshold(IrCursor *at, IrValue *base, IrValue *limit, bool is_signed, bool passes,
                          uint32_t size) {
    IrValue *reached = ir_binary(at, is_signed ? LE1_MAX : LE1_MAXU, limit, base);
    IrValue *distance = ir_binary(at, LE1_SUB, reached, base);
    if (!passes)
        return ir_with_number(at, LE1_MINU, distance, size);
    return ir_binary(at, LE1_ADD, ir_with_number(at, LE1_MINU, distance, size - 1),
                     ir_binary(at, is_signed ? LE1_CMPGE : LE1_CMPGEU, limit, base));
}

static IrValue *narrow_by(Builder *builder, Box *box, const Test *test) {
    IrCursor *at = &builder->at;
    IrValue **low = &box->low[test->dimension], **high = &box->high[test->dimension];
    IrValue *limit = segment_uniform(builder, test->limit);
    IrValue *base =
        test->base ? segment_uniform(builder, test->base) : ir_constant(at->block->function, 0);
    IrOp op = test->compare;
    if (op == LE1_CMPEQ) {
        IrValue *id = ir_binary(at, LE1_SUB, limit, base);
        IrValue *inside = ir_binary(at, LE1_AND, ir_binary(at, LE1_CMPGEU, id, *low),
                                    ir_binary(at, LE1_CMPLTU, id, *high));
        box->is_single[test->dimension] = true;
        *low = id;
        *high = ir_with_number(at, LE1_ADD, id, 1);
        return inside;
    }
    bool is_signed = op == LE1_CMPLT || op == LE1_CMPLE || op == LE1_CMPGT || op == LE1_CMPGE;
    bool passes = op == LE1_CMPLE || op == LE1_CMPLEU || op == LE1_CMPGT || op == LE1_CMPGTU;
    bool from_above = op == LE1_CMPLT || op == LE1_CMPLTU || op == LE1_CMPLE || op == LE1_CMPLEU;
    IrValue *edge = threshold(at, base, limit, is_signed, passes,
                              builder->options->shape.local[test->dimension]);
    if (from_above)
        *high = ir_binary(at, LE1_MINU, *high, edge);
    else
        *low = ir_binary(at, LE1_MAXU, *low, edge);
    return ir_binary(at, LE1_CMPLTU, *low, *high);
}

IrValue *bounds_narrow(Builder *builder, Box *box, const IrValue *condition, bool wanted) {
    Test test = {0};
    if (is_uniform(builder, condition))
        return ir_with_number(&builder->at, wanted ? LE1_CMPNE : LE1_CMPEQ,
                              segment_uniform(builder, condition), 0);
    if (match_test(builder, condition, wanted, &test))
        return narrow_by(builder, box, &test);
    IrValue *first = bounds_narrow(builder, box, condition->args[0], wanted);
    IrValue *second = bounds_narrow(builder, box, condition->args[1], wanted);
    return ir_binary(&builder->at, LE1_AND, first, second);
}
