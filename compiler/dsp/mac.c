// Uses the multiply-accumulate extension. Each operation takes the place of the last of those that
// it stands for, so there are never more of them.
#include "compiler/dsp/dsp.h"
#include "compiler/dsp/idioms.h"
#include "compiler/ir/edit.h"
#include "compiler/ir/flow.h"
#include "compiler/opt/algebra.h"

// `op` does `inner` and then clamps. A shift by zero stands in for any other operation.
static const struct {
    int32_t low, high;
    Le1Op inner, op;
} clamps[] = {
    {INT16_MIN, INT16_MAX, LE1_ADD, LE1_ADDSH}, {INT16_MIN, INT16_MAX, LE1_SUB, LE1_SUBSH},
    {INT16_MIN, INT16_MAX, LE1_SHL, LE1_SHLSH}, {INT16_MIN, INT16_MAX, LE1_SHR, LE1_SHRSH},
    {0, UINT16_MAX, LE1_SHR, LE1_SHRSHU},       {INT8_MIN, INT8_MAX, LE1_SHR, LE1_SHRSB},
    {0, UINT8_MAX, LE1_SHR, LE1_SHRSBU},
};

// Keeps the value's identity, so that what is known of it stays valid.
static void become(IrValue *value, Le1Op op, uint32_t count, IrValue *const *args) {
    value->op = op;
    value->count = 0;
    for (uint32_t i = 0; i < count; i++)
        ir_append_arg(value, args[i]);
}

static void accumulate(IrValue *sum, Le1Op op, const IrValue *product, IrValue *addend) {
    become(sum, op, 3, (IrValue *[]){product->args[0], product->args[1], addend});
}

// What `value` clamps to the range, or NULL.
static IrValue *clamped(const IrValue *value, int32_t low, int32_t high) {
    uint32_t least, most;
    bool caps =
        algebra_match(value, LE1_MIN, &most) || (low == 0 && algebra_match(value, LE1_MINU, &most));
    bool found = caps ? algebra_match(value->args[0], LE1_MAX, &least)
                      : algebra_match(value, LE1_MAX, &least) &&
                            algebra_match(value->args[0], LE1_MIN, &most);
    return found && (int32_t)least == low && (int32_t)most == high ? value->args[0]->args[0] : NULL;
}

// A product of Q15 fractions is scaled on its way into a saturating sum.
static void absorb_scaling(IrValue *sum) {
    uint32_t count;
    for (unsigned side = sum->op == LE1_SUBSH; side < 2; side++)
        if (algebra_match(sum->args[side], LE1_SHR, &count) && count == 15) {
            become(sum, sum->op == LE1_ADDSH ? LE1_ADDSQ : LE1_SUBSQ, 2,
                   (IrValue *[]){sum->args[!side], sum->args[side]->args[0]});
            return;
        }
}

static bool replace_clamp(IrValue *value) {
    for (size_t i = 0; i < G_N_ELEMENTS(clamps); i++) {
        IrValue *inner = clamped(value, clamps[i].low, clamps[i].high);
        if (inner && inner->op == clamps[i].inner)
            become(value, clamps[i].op, 2, inner->args);
        else if (inner && clamps[i].inner == LE1_SHR)
            become(value, clamps[i].op, 2,
                   (IrValue *[]){inner, ir_constant(value->block->function, 0)});
        else
            continue;
        if (value->op == LE1_ADDSH || value->op == LE1_SUBSH)
            absorb_scaling(value);
        return true;
    }
    return false;
}

// A signed saturating sum of narrow numbers is a clamp of their exact sum.
static void saturate_narrow(IrValue *value, Le1Op op, uint32_t bits, IrValue *const *operands) {
    IrCursor at = ir_before(value);
    Le1Op extend = bits == 8 ? LE1_SXTB : LE1_SXTH;
    IrValue *a = ir_unary(&at, extend, operands[0]), *b = ir_unary(&at, extend, operands[1]);
    IrValue *sum = ir_binary(&at, op == LE1_ADDS ? LE1_ADD : LE1_SUB, a, b);
    IrValue *raised = ir_with_number(&at, LE1_MAX, sum, ~low_mask(bits - 1));
    IrValue *result = ir_with_number(&at, LE1_MIN, raised, low_mask(bits - 1));
    replace_clamp(result);
    ir_replace(value, result);
}

static void replace_saturated_sum(const Facts *facts, IrValue *value) {
    IrValue *operands[2];
    for (const Idiom *idiom = idioms; idiom < idioms + idiom_count; idiom++) {
        Le1Op op = idiom->for_words;
        if (idiom_matches(idiom, facts, value, 32, operands)) {
            become(value, op, 2, operands);
            return;
        }
        for (uint32_t bits = 8; bits <= 16 && (op == LE1_ADDS || op == LE1_SUBS); bits += 8)
            if (facts->bits_read[value->id] <= bits && !(value->zeros >> bits) &&
                idiom_matches(idiom, facts, value, bits, operands)) {
                saturate_narrow(value, op, bits, operands);
                return;
            }
    }
}

void opt_saturate(IrFunction *function) {
    flow_analyse(function);
    g_autoptr(Arena) arena = arena_new();
    Facts facts = facts_find(arena, function);
    IR_EACH_BLOCK (block, function)
        IR_EACH_VALUE (value, block)
            if (value->op == IR_MULHU)
                accumulate(value, LE1_MACHIU, value, ir_constant(function, 0));
            else if (!replace_clamp(value))
                replace_saturated_sum(&facts, value);
    ir_tidy(function);
}

typedef struct {
    Facts facts;
    const uint32_t *uses;
} Joiner;

// The operation that does `sum` on `product` as well as computing it, or LE1_NOP.
static Le1Op joined_op(const Joiner *joiner, const IrValue *sum, const IrValue *product) {
    // These operations take no immediates, and a register for each would be dear.
    if (product->block != sum->block || joiner->uses[product->id] != 1 || product->count < 2 ||
        ir_is_constant(product->args[1]))
        return LE1_NOP;
    const Facts *facts = &joiner->facts;
    IrOp op = product->op;
    if (op == LE1_MPYLL || (op == LE1_MPYL && facts_fit(facts, product->args[0], 16, true)))
        return sum->op == LE1_ADD ? LE1_MACLL : LE1_MSUBLL;
    if (sum->op != LE1_ADD)
        return LE1_NOP;
    if ((op == LE1_MACW && ir_is_number(product->args[2], 0)) ||
        (op == LE1_MPYL && facts_fit(facts, product->args[1], 16, true)))
        return LE1_MACW;
    if (op == LE1_MPYLU || (op == LE1_MPYLLU && facts_fit(facts, product->args[0], 16, false)))
        return LE1_MACLU;
    return op == LE1_MPYHS ? LE1_MACHS : LE1_NOP;
}

// Makes one operation of a sum that adds the two parts of a product of words.
static bool join_parts(const Joiner *joiner, IrValue *sum) {
    for (unsigned side = 0; side < 2; side++) {
        const IrValue *upper = sum->args[side], *lower = sum->args[!side];
        if (joined_op(joiner, sum, upper) == LE1_MACHS &&
            joined_op(joiner, sum, lower) == LE1_MACLU && upper->args[0] == lower->args[0] &&
            upper->args[1] == lower->args[1]) {
            accumulate(sum, LE1_MACW, upper, ir_constant(sum->block->function, 0));
            return true;
        }
    }
    return false;
}

static bool join_product(const Joiner *joiner, IrValue *sum, unsigned side) {
    IrValue *product = sum->args[side], *other = sum->args[!side];
    Le1Op op = ir_is_constant(other) ? LE1_NOP : joined_op(joiner, sum, product);
    if (op != LE1_NOP)
        accumulate(sum, op, product, other);
    return op != LE1_NOP;
}

static void join(const Joiner *joiner, IrValue *value) {
    if (value->op == LE1_SUB)
        join_product(joiner, value, 1);
    else if (value->op == LE1_ADD && !join_parts(joiner, value) && !join_product(joiner, value, 1))
        join_product(joiner, value, 0);
}

void opt_accumulate(IrFunction *function) {
    g_autoptr(Arena) arena = arena_new();
    g_autofree uint32_t *uses = ir_count_uses(function);
    Joiner joiner = {facts_find(arena, function), uses};
    IR_EACH_BLOCK (block, function)
        IR_EACH_VALUE (value, block)
            join(&joiner, value);
    ir_tidy(function);
}
