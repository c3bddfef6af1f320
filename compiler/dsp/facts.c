#include "compiler/dsp/facts.h"

#include "compiler/ir/effects.h"
#include "compiler/opt/algebra.h"

static const Range any_word = {INT32_MIN, INT32_MAX};

static Range range_of(const Facts *facts, const IrValue *value) {
    if (ir_is_constant(value))
        return (Range){(int32_t)value->number, (int32_t)value->number};
    return facts->ranges[value->id];
}

static Range either(Range a, Range b) {
    return (Range){MIN(a.low, b.low), MAX(a.high, b.high)};
}

static Range scaled(Range a, int64_t factor) {
    return either((Range){a.low * factor, a.low * factor},
                  (Range){a.high * factor, a.high * factor});
}

static bool is_negation(const IrValue *negated, const IrValue *value) {
    return negated->op == LE1_SUB && ir_is_number(negated->args[0], 0) && negated->args[1] == value;
}

// As if words did not wrap.
static Range exact_range(const Facts *facts, const IrValue *value) {
    IrValue **args = value->args;
    Range a = value->count > 0 ? range_of(facts, args[0]) : any_word;
    Range b = value->count > 1 ? range_of(facts, args[1]) : any_word;
    bool is_count = b.low >= 0 && b.high < 32;
    switch (value->op) {
    case LE1_LDB:
    case LE1_SXTB:
        return (Range){INT8_MIN, INT8_MAX};
    case LE1_LDH:
        return (Range){INT16_MIN, INT16_MAX};
    case LE1_SXTH:
        return facts_fit(facts, args[0], 16, true) ? a : (Range){INT16_MIN, INT16_MAX};
    case LE1_ADD:
        return (Range){a.low + b.low, a.high + b.high};
    case LE1_SUB:
        return (Range){a.low - b.high, a.high - b.low};
    case IR_MUL:
        return either(scaled(a, b.low), scaled(a, b.high));
    case LE1_SHL:
        return is_count ? either(scaled(a, INT64_C(1) << b.low), scaled(a, INT64_C(1) << b.high))
                        : any_word;
    case LE1_SHRU:
    case LE1_SHR:
        if (!is_count || (value->op == LE1_SHRU && a.low < 0))
            return any_word;
        return either((Range){a.low >> b.low, a.high >> b.low},
                      (Range){a.low >> b.high, a.high >> b.high});
    case LE1_MIN:
        return (Range){MIN(a.low, b.low), MIN(a.high, b.high)};
    case LE1_MAX:
        if ((is_negation(args[0], args[1]) || is_negation(args[1], args[0])) && a.low > INT32_MIN)
            a.low = 0;
        return (Range){MAX(a.low, b.low), MAX(a.high, b.high)};
    case LE1_MINU:
        return b.low >= 0 ? (Range){0, b.high} : either(a, b);
    case LE1_MAXU:
    case LE1_SLCT:
        return either(a, b);
    case IR_PHI:
        IR_EACH_ARG (i, value)
            a = either(a, range_of(facts, value->args[i]));
        return a;
    default:
        return any_word;
    }
}

static void find_ranges(Facts *facts, const IrFunction *function) {
    for (uint32_t id = 0; id < function->value_count; id++)
        facts->ranges[id] = any_word;
    // The second round sees what comes back along a loop.
    for (unsigned round = 0; round < 2; round++)
        IR_EACH_BLOCK (block, function)
            IR_EACH_VALUE (value, block) {
                Range range = exact_range(facts, value);
                if (range.low < INT32_MIN || range.high > INT32_MAX)
                    range = any_word;
                if (algebra_maximum(value) <= INT32_MAX)
                    range = (Range){MAX(range.low, 0), MIN(range.high, algebra_maximum(value))};
                facts->ranges[value->id] = range;
            }
}

// The low bits of argument `index` that decide the low `bits` of `value`.
static uint32_t bits_needed(const IrValue *value, uint32_t index, uint32_t bits) {
    uint32_t number;
    if (ir_is_store(value))
        return index ? 8 * le1_access_bytes(value->op) : 32;
    if (algebra_match(value, LE1_AND, &number))
        return MIN(bits, g_bit_storage(number));
    switch (value->op) {
    case LE1_ADD:
    case LE1_SUB:
    case IR_MUL:
    case LE1_AND:
    case LE1_OR:
    case LE1_XOR:
    case IR_PHI:
        return bits;
    case LE1_SHL:
        return index ? 32 : bits;
    case LE1_SLCT:
        return index == 2 ? 32 : bits;
    case LE1_SXTB:
        return MIN(bits, 8);
    case LE1_SXTH:
        return MIN(bits, 16);
    default:
        return 32;
    }
}

static void find_bits_read(Facts *facts, const IrFunction *function) {
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t id = function->blocks.count; id-- > 0;)
            for (IrValue *value = function->blocks.items[id]->last; value; value = value->previous)
                IR_EACH_ARG (i, value) {
                    uint32_t bits = bits_needed(value, i, facts->bits_read[value->id]);
                    uint8_t *known = &facts->bits_read[value->args[i]->id];
                    changed |= bits > *known;
                    *known = MAX(*known, bits);
                }
    }
}

Facts facts_find(Arena *arena, const IrFunction *function) {
    Facts facts = {ARENA_NEW(arena, Range, function->value_count),
                   ARENA_NEW(arena, uint8_t, function->value_count)};
    find_ranges(&facts, function);
    find_bits_read(&facts, function);
    return facts;
}

bool facts_within(const Facts *facts, const IrValue *value, int64_t low, int64_t high) {
    Range range = range_of(facts, value);
    return range.low >= low && range.high <= high;
}

bool facts_fit(const Facts *facts, const IrValue *value, uint32_t bits, bool is_signed) {
    int64_t low = is_signed ? -(INT64_C(1) << (bits - 1)) : 0;
    return bits == 32 || facts_within(facts, value, low, low + low_mask(bits));
}

IrValue *low_bits_of(IrValue *value, uint32_t bits) {
    uint32_t mask;
    while ((algebra_match(value, LE1_AND, &mask) && !(~mask & low_mask(bits))) ||
           (value->op == LE1_SXTB && bits <= 8) || (value->op == LE1_SXTH && bits <= 16))
        value = value->args[0];
    return value;
}
