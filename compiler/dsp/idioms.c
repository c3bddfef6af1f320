// The idioms are trees of operations, matched with either order of commuting operands. Besides what
// programmers write, they are the forms in which the built-in functions leave the front end.
#include "compiler/dsp/idioms.h"

#include "compiler/opt/algebra.h"

// A node is an IrOp over its children, or one of these.
enum {
    NODE_OPERAND = IR_OP_COUNT, // operand `number`, in its low bits
    NODE_COUNT,                 // operand 1, which is below the lane's size
    NODE_SIGNED,                // a value that extends its low bits, which are the child's
    NODE_UNSIGNED,
    NODE_LOW,    // any value whose low bits are the child's
    NODE_NUMBER, // a constant whose low bits are the Number `number`
};

typedef enum { ZERO, ONES, LEAST, MOST, TOP_BIT } Number;

typedef struct Pattern {
    IrOp node;
    const struct Pattern *children[3];
    uint32_t number;
} Pattern;

// clang-format off
#define NODE(node, ...) (&(const Pattern){node, {__VA_ARGS__}})
#define OP(name, ...) NODE(LE1_##name, __VA_ARGS__)
#define S(child) NODE(NODE_SIGNED, child)
#define U(child) NODE(NODE_UNSIGNED, child)
#define LOW(child) NODE(NODE_LOW, child)
#define N(name) (&(const Pattern){NODE_NUMBER, .number = (name)})
#define X (&(const Pattern){NODE_OPERAND, .number = 0})
#define Y (&(const Pattern){NODE_OPERAND, .number = 1})
#define BY NODE(NODE_COUNT, NULL)

#define LANES(name) LE1_V##name##B, LE1_V##name##H, LE1_NOP
#define ALL_SIZES(name) LE1_V##name##B, LE1_V##name##H, LE1_##name
#define BITWISE(name) LE1_##name, LE1_##name, LE1_NOP

#define CLAMPED(x) OP(MIN, OP(MAX, x, S(N(LEAST))), S(N(MOST)))
#define CLAMPED_TOP_FIRST(x) OP(MAX, OP(MIN, x, S(N(MOST))), S(N(LEAST)))
#define UNLESS_OVERFLOW(name, moved)                                                              \
    OP(SLCT, OP(XOR, OP(SHR, S(X), U(N(TOP_BIT))), N(MOST)), OP(name, X, Y),                      \
       OP(XOR, OP(moved, S(OP(name, X, Y)), S(X)), OP(CMPLT, S(Y), S(N(ZERO)))))
#define LARGER OP(MAXU, U(X), U(Y))
#define DIFFERENCE OP(SUB, U(X), U(Y))

const Idiom idioms[] = {
    {UNLESS_OVERFLOW(ADD, CMPLT),                          ALL_SIZES(ADDS), IDIOM_COMMUTES},
    {UNLESS_OVERFLOW(SUB, CMPGT),                          ALL_SIZES(SUBS)},
    {CLAMPED(OP(ADD, S(X), S(Y))),                         LANES(ADDS), IDIOM_COMMUTES},
    {CLAMPED(OP(SUB, S(X), S(Y))),                         LANES(SUBS)},
    {CLAMPED_TOP_FIRST(OP(ADD, S(X), S(Y))),               LANES(ADDS), IDIOM_COMMUTES},
    {CLAMPED_TOP_FIRST(OP(SUB, S(X), S(Y))),               LANES(SUBS)},
    {OP(ADD, OP(MINU, U(X), U(OP(XOR, Y, N(ONES)))), Y),   ALL_SIZES(ADDSU), IDIOM_COMMUTES},
    {OP(MINU, OP(ADD, U(X), U(Y)), U(N(ONES))),            LANES(ADDSU), IDIOM_COMMUTES},
    {OP(MIN, OP(ADD, U(X), U(Y)), U(N(ONES))),             LANES(ADDSU), IDIOM_COMMUTES},
    {OP(OR, LOW(OP(SUB, LARGER, X)), LOW(OP(SUB, LARGER, Y))), LANES(ABDU), IDIOM_COMMUTES},
    {OP(SUB, LARGER, OP(MINU, U(X), U(Y))),                LANES(ABDU), IDIOM_COMMUTES},
    {OP(MAX, DIFFERENCE, OP(SUB, S(N(ZERO)), DIFFERENCE)), LANES(ABDU), IDIOM_COMMUTES},
    {OP(SLCT, LOW(OP(SUB, X, Y)), LOW(OP(SUB, Y, X)), OP(CMPGTU, U(X), U(Y))),
                                                           LANES(ABDU), IDIOM_COMMUTES},
    {OP(SUB, LARGER, Y),                                   ALL_SIZES(SUBSU)},
    {OP(MAX, DIFFERENCE, S(N(ZERO))),                      LANES(SUBSU)},

    {OP(ADD, X, Y),           LANES(ADD),   IDIOM_COMMUTES},
    {OP(SUB, X, Y),           LANES(SUB)},
    {NODE(IR_MUL, X, Y),      LE1_NOP, LE1_VMULH, LE1_NOP, IDIOM_COMMUTES},
    {OP(AND, X, Y),           BITWISE(AND), IDIOM_COMMUTES},
    {OP(OR, X, Y),            BITWISE(OR),  IDIOM_COMMUTES},
    {OP(XOR, X, Y),           BITWISE(XOR), IDIOM_COMMUTES},
    {OP(MIN, S(X), S(Y)),     LANES(MIN),   IDIOM_COMMUTES},
    {OP(MAX, S(X), S(Y)),     LANES(MAX),   IDIOM_COMMUTES},
    {OP(MINU, U(X), U(Y)),    LANES(MINU),  IDIOM_COMMUTES},
    {OP(MAXU, U(X), U(Y)),    LANES(MAXU),  IDIOM_COMMUTES},
    {OP(MIN, U(X), U(Y)),     LANES(MINU),  IDIOM_COMMUTES},
    {OP(MAX, U(X), U(Y)),     LANES(MAXU),  IDIOM_COMMUTES},
    {OP(SHL, X, BY),          LANES(SHL),   IDIOM_SHIFTS},
    {OP(SHRU, U(X), BY),      LANES(SHRU),  IDIOM_SHIFTS},
    {OP(SHR, U(X), BY),       LANES(SHRU),  IDIOM_SHIFTS},
    {OP(SHR, S(X), BY),       LANES(SHR),   IDIOM_SHIFTS},
    // The zeros that this one brings in do not reach the lane.
    {OP(SHRU, S(X), BY),      LANES(SHR),   IDIOM_SHIFTS},

    {OP(CMPEQ, U(X), U(Y)),   LANES(CMPEQ),  IDIOM_TESTS},
    {OP(CMPEQ, S(X), S(Y)),   LANES(CMPEQ),  IDIOM_TESTS},
    {OP(CMPLT, S(X), S(Y)),   LANES(CMPLT),  IDIOM_TESTS},
    {OP(CMPLT, U(X), U(Y)),   LANES(CMPLTU), IDIOM_TESTS},
    {OP(CMPLTU, U(X), U(Y)),  LANES(CMPLTU), IDIOM_TESTS},
    {OP(CMPNE, U(X), U(Y)),   LANES(CMPEQ),  IDIOM_TESTS_INVERSE},
    {OP(CMPNE, S(X), S(Y)),   LANES(CMPEQ),  IDIOM_TESTS_INVERSE},
    {OP(CMPGE, S(X), S(Y)),   LANES(CMPLT),  IDIOM_TESTS_INVERSE},
    {OP(CMPGE, U(X), U(Y)),   LANES(CMPLTU), IDIOM_TESTS_INVERSE},
    {OP(CMPGEU, U(X), U(Y)),  LANES(CMPLTU), IDIOM_TESTS_INVERSE},
};
// clang-format on

const size_t idiom_count = G_N_ELEMENTS(idioms);

typedef struct {
    const Facts *facts;
    uint32_t bits;
    IrValue **operands;
} Matcher;

// A list of what must still match.
typedef struct Goal {
    const Pattern *pattern;
    IrValue *value;
    const struct Goal *next;
} Goal;

static bool meet(const Matcher *matcher, const Goal *goal);

static bool bind(const Matcher *matcher, uint32_t operand, IrValue *value, const Goal *next) {
    IrValue *bound = matcher->operands[operand];
    if (bound && bound != value)
        return false;
    matcher->operands[operand] = value;
    if (meet(matcher, next))
        return true;
    matcher->operands[operand] = bound;
    return false;
}

static bool is_lane_number(const IrValue *value, Number number, uint32_t bits) {
    uint32_t ones = low_mask(bits);
    const uint32_t numbers[] = {
        [ONES] = ones, [LEAST] = ones / 2 + 1, [MOST] = ones / 2, [TOP_BIT] = bits - 1};
    return ir_is_constant(value) && (value->number & ones) == numbers[number];
}

static bool meet_arguments(const Matcher *matcher, const Goal *goal, bool exchanged) {
    const Pattern *const *children = goal->pattern->children;
    IrValue **args = goal->value->args;
    Goal third = {children[2], children[2] ? args[2] : NULL, goal->next};
    Goal second = {children[1], args[!exchanged], children[2] ? &third : goal->next};
    return meet(matcher, &(Goal){children[0], args[exchanged], &second});
}

static bool meet_operation(const Matcher *matcher, const Goal *goal) {
    IrOp wanted = goal->pattern->node, op = goal->value->op;
    if (op == wanted && meet_arguments(matcher, goal, false))
        return true;
    bool mirrors = ir_has_form(goal->value, LE1_FORM_COMPARE)
                       ? algebra_mirrored(op) == wanted
                       : op == wanted && algebra_commutes(op);
    return mirrors && meet_arguments(matcher, goal, true);
}

static bool meet(const Matcher *matcher, const Goal *goal) {
    if (!goal)
        return true;
    const Pattern *pattern = goal->pattern;
    IrValue *value = goal->value;
    uint32_t bits = matcher->bits;
    switch (pattern->node) {
    case NODE_OPERAND:
        return bind(matcher, pattern->number, low_bits_of(value, bits), goal->next);
    case NODE_COUNT:
        return facts_within(matcher->facts, value, 0, bits - 1) &&
               bind(matcher, 1, value, goal->next);
    case NODE_SIGNED:
    case NODE_UNSIGNED:
    case NODE_LOW:
        return (pattern->node == NODE_LOW ||
                facts_fit(matcher->facts, value, bits, pattern->node == NODE_SIGNED)) &&
               meet(matcher, &(Goal){pattern->children[0], low_bits_of(value, bits), goal->next});
    case NODE_NUMBER:
        return is_lane_number(value, pattern->number, bits) && meet(matcher, goal->next);
    default:
        // Bytes are often computed as halfwords, whose extension then changes nothing.
        if (value->op == LE1_SXTH && facts_fit(matcher->facts, value->args[0], 16, true))
            value = value->args[0];
        return meet_operation(matcher, &(Goal){pattern, value, goal->next});
    }
}

bool idiom_matches(const Idiom *idiom, const Facts *facts, IrValue *value, uint32_t bits,
                   IrValue *operands[2]) {
    operands[0] = operands[1] = NULL;
    return idiom_op(idiom, bits) != LE1_NOP &&
           meet(&(Matcher){facts, bits, operands}, &(Goal){idiom->pattern, value});
}
