// Integer arithmetic of any width, in words. It is written plainly: the simplifier later drops
// what zero words and unused carries make needless.
#include "compiler/lower/lowering.h"

#include <string.h>

static Scalar int_new(Lowering *lowering, uint32_t bits) {
    return (Scalar){bits, words_zero(lowering, words_for(bits))};
}

static uint32_t top_of(Scalar a) {
    return words_for(a.bits) - 1;
}

Scalar int_constant(Lowering *lowering, uint32_t bits, uint64_t value) {
    Scalar result = int_new(lowering, bits);
    for (uint32_t i = 0; i < MIN(words_for(bits), 2); i++)
        result.words[i] = number(lowering, value >> 32 * i);
    return result;
}

Scalar int_of_word(Lowering *lowering, uint32_t bits, IrValue *word) {
    Scalar result = int_new(lowering, bits);
    result.words[0] = word;
    return result;
}

// Makes a fresh i1 exactly 0 or 1.
static Scalar clean(Lowering *lowering, Scalar a) {
    if (a.bits == 1)
        a.words[0] = emit_number(lowering, LE1_AND, a.words[0], 1);
    return a;
}

// Fills a word from its low `bits`.
static IrValue *extend(Lowering *lowering, IrValue *word, uint32_t bits, bool is_signed) {
    uint32_t spare = 32 - bits, mask = UINT32_MAX >> spare;
    if (!spare || (word->zeros | mask >> is_signed) == UINT32_MAX)
        return word;
    if (ir_is_constant(word)) {
        uint32_t sign = is_signed ? 1U << (bits - 1) : 0;
        return number(lowering, ((word->number & mask) ^ sign) - sign);
    }
    if (is_signed && ((bits == 8 && word->op == LE1_LDB) || (bits == 16 && word->op == LE1_LDH)))
        return word;
    if (bits == 8)
        return ir_unary(&lowering->at, is_signed ? LE1_SXTB : LE1_ZXTB, word);
    if (bits == 16)
        return ir_unary(&lowering->at, is_signed ? LE1_SXTH : LE1_ZXTH, word);
    if (!is_signed)
        return emit_number(lowering, LE1_AND, word, mask);
    return emit_number(lowering, LE1_SHR, emit_number(lowering, LE1_SHL, word, spare), spare);
}

Scalar int_resize(Lowering *lowering, Scalar a, uint32_t bits, bool is_signed) {
    if (bits == a.bits)
        return a;
    Scalar result = int_new(lowering, bits);
    memcpy(result.words, a.words, words_for(MIN(bits, a.bits)) * sizeof *a.words);
    if (bits < a.bits)
        return clean(lowering, result);
    uint32_t top = top_of(a);
    if (a.bits > 1)
        result.words[top] = extend(lowering, a.words[top], a.bits - 32 * top, is_signed);
    else if (is_signed)
        result.words[0] = emit(lowering, LE1_SUB, number(lowering, 0), a.words[0]);
    if (is_signed && top_of(result) > top) {
        IrValue *sign = emit_number(lowering, LE1_SHR, result.words[top], 31);
        for (uint32_t i = top + 1; i <= top_of(result); i++)
            result.words[i] = sign;
    }
    return result;
}

// The same number with no spare bits.
static Scalar widen(Lowering *lowering, Scalar a, bool is_signed) {
    return int_resize(lowering, a, 32 * words_for(a.bits), is_signed);
}

Scalar int_bitwise(Lowering *lowering, IrOp op, Scalar a, Scalar b) {
    Scalar result = int_new(lowering, a.bits);
    for (uint32_t i = 0; i <= top_of(a); i++)
        result.words[i] = emit(lowering, op, a.words[i], b.words[i]);
    return result;
}

// `op` is LE1_ADD or LE1_SUB. Applies it to `word`, and returns the carry or the borrow.
static IrValue *step(Lowering *lowering, IrOp op, IrValue **word, IrValue *operand) {
    IrValue *before = *word;
    *word = emit(lowering, op, before, operand);
    return emit(lowering, LE1_CMPLTU, op == LE1_ADD ? *word : before, operand);
}

static Scalar ripple(Lowering *lowering, IrOp op, Scalar a, Scalar b) {
    if (a.bits <= 32)
        return clean(lowering, int_bitwise(lowering, op, a, b));
    Scalar result = int_new(lowering, a.bits);
    IrValue *carry = NULL;
    for (uint32_t i = 0; i <= top_of(a); i++) {
        result.words[i] = a.words[i];
        IrValue *out = step(lowering, op, &result.words[i], b.words[i]);
        carry =
            carry ? emit(lowering, LE1_OR, out, step(lowering, op, &result.words[i], carry)) : out;
    }
    return result;
}

Scalar int_add(Lowering *lowering, Scalar a, Scalar b) {
    return ripple(lowering, LE1_ADD, a, b);
}

Scalar int_subtract(Lowering *lowering, Scalar a, Scalar b) {
    return ripple(lowering, LE1_SUB, a, b);
}

static bool is_sign_word(const IrValue *word) {
    return word->op == LE1_SHR && ir_is_number(word->args[1], 31);
}

// A word of sign bits is 0 or -1, so the product with one needs no multiplier.
static IrValue *low_product(Lowering *lowering, IrValue *a, IrValue *b) {
    if (is_sign_word(a) == is_sign_word(b))
        return emit(lowering, IR_MUL, a, b);
    return emit(lowering, LE1_SUB, number(lowering, 0), emit(lowering, LE1_AND, a, b));
}

static void accumulate(Lowering *lowering, Scalar sum, uint32_t position, IrValue *word) {
    for (uint32_t i = position; i <= top_of(sum); i++)
        word = step(lowering, LE1_ADD, &sum.words[i], word);
}

Scalar int_multiply(Lowering *lowering, Scalar a, Scalar b) {
    Scalar result = int_of_word(lowering, a.bits, low_product(lowering, a.words[0], b.words[0]));
    for (uint32_t i = 0; i <= top_of(a); i++) {
        for (uint32_t j = 0; i + j <= top_of(a); j++) {
            if (i + j > 0)
                accumulate(lowering, result, i + j, low_product(lowering, a.words[i], b.words[j]));
            if (i + j < top_of(a))
                accumulate(lowering, result, i + j + 1,
                           emit(lowering, IR_MULHU, a.words[i], b.words[j]));
        }
    }
    return clean(lowering, result);
}

static IrValue *magnitude(Lowering *lowering, IrValue *word) {
    if (ir_is_constant(word))
        return number(lowering, word->number >> 31 ? -word->number : word->number);
    return emit(lowering, LE1_MAX, word, emit(lowering, LE1_SUB, number(lowering, 0), word));
}

static IrValue *unsigned_quotient(Lowering *lowering, IrValue *a, IrValue *b) {
    if (!ir_is_constant(b))
        lowering->unit->divide = lower_helper(lowering, "__le1_udiv32");
    return emit(lowering, IR_DIVU, a, b);
}

static IrValue *signed_quotient(Lowering *lowering, IrValue *a, IrValue *b) {
    IrValue *sign = emit_number(lowering, LE1_SHR, emit(lowering, LE1_XOR, a, b), 31);
    IrValue *size = unsigned_quotient(lowering, magnitude(lowering, a), magnitude(lowering, b));
    return emit(lowering, LE1_SUB, emit(lowering, LE1_XOR, size, sign), sign);
}

// The k of a constant that is 2^k, or 0.
static uint32_t exponent_of(Scalar a) {
    uint32_t ones = 0, exponent = 0;
    for (uint32_t i = 0; i <= top_of(a); i++) {
        if (!ir_is_constant(a.words[i]))
            return 0;
        ones += __builtin_popcount(a.words[i]->number);
        if (a.words[i]->number)
            exponent = 32 * i + __builtin_ctz(a.words[i]->number);
    }
    return ones == 1 && exponent < a.bits - 1 ? exponent : 0;
}

// For operands with no spare bits.
static Scalar divide(Lowering *lowering, Scalar a, Scalar b, bool is_signed, bool wants_remainder) {
    Scalar quotient;
    uint32_t exponent = is_signed ? exponent_of(b) : 0;
    if (exponent) {
        Scalar sign = int_shift_by(lowering, LE1_SHR, a, a.bits - 1);
        Scalar bias = int_shift_by(lowering, LE1_SHRU, sign, a.bits - exponent);
        quotient = int_shift_by(lowering, LE1_SHR, int_add(lowering, a, bias), exponent);
    } else if (a.bits == 32) {
        IrValue *word = is_signed ? signed_quotient(lowering, a.words[0], b.words[0])
                                  : unsigned_quotient(lowering, a.words[0], b.words[0]);
        quotient = int_of_word(lowering, 32, word);
    } else if (a.bits == 64) {
        static const char *const names[2][2] = {{"__le1_udiv64", "__le1_urem64"},
                                                {"__le1_sdiv64", "__le1_srem64"}};
        return lower_call_helper(lowering, names[is_signed][wants_remainder], 64, 2,
                                 (Scalar[]){a, b});
    } else {
        lower_fail(lowering, LE1_ERROR_BUILD, "cannot divide integers of more than 64 bits");
        return a;
    }
    return wants_remainder ? int_subtract(lowering, a, int_multiply(lowering, quotient, b))
                           : quotient;
}

Scalar int_divide(Lowering *lowering, Scalar a, Scalar b, bool is_signed, bool wants_remainder) {
    Scalar dividend = widen(lowering, a, is_signed), divisor = widen(lowering, b, is_signed);
    Scalar result = divide(lowering, dividend, divisor, is_signed, wants_remainder);
    return int_resize(lowering, result, a.bits, false);
}

// Whole words of a number that is being shifted: those past its ends are `fill`.
typedef struct {
    Scalar number;
    IrValue *fill;
    int toward; // where each word's new bits come from: -1 for a left shift, else 1
} Shifted;

static Shifted start_shift(Lowering *lowering, IrOp op, Scalar a) {
    Shifted shifted = {a, number(lowering, 0), op == LE1_SHL ? -1 : 1};
    if (op != LE1_SHL)
        shifted.number = widen(lowering, a, op == LE1_SHR);
    if (op == LE1_SHR && a.bits > 32)
        shifted.fill = emit_number(lowering, LE1_SHR, shifted.number.words[top_of(a)], 31);
    return shifted;
}

static Scalar move_words(Lowering *lowering, const Shifted *shifted, uint32_t distance) {
    Scalar result = int_new(lowering, shifted->number.bits);
    for (uint32_t i = 0; i <= top_of(result); i++) {
        uint32_t from = i + shifted->toward * distance;
        result.words[i] = from <= top_of(result) ? shifted->number.words[from] : shifted->fill;
    }
    return result;
}

// Shifts by count modulo 32.
static Scalar move_bits(Lowering *lowering, IrOp op, const Shifted *shifted, IrValue *count) {
    Scalar a = shifted->number, result = int_new(lowering, a.bits);
    IrOp inner = op == LE1_SHL ? LE1_SHL : LE1_SHRU, back = op == LE1_SHL ? LE1_SHRU : LE1_SHL;
    for (uint32_t i = 0; i <= top_of(a); i++) {
        uint32_t from = i + shifted->toward;
        if (from > top_of(a)) {
            result.words[i] = emit(lowering, op, a.words[i], count);
            continue;
        }
        // In two steps, since a count of 0 must bring nothing over and 32 is no count.
        IrValue *brought = ir_is_constant(count)
                               ? emit_number(lowering, back, a.words[from], -count->number % 32)
                               : emit(lowering, back, emit_number(lowering, back, a.words[from], 1),
                                      emit_number(lowering, LE1_XOR, count, 31));
        result.words[i] = emit(lowering, LE1_OR, emit(lowering, inner, a.words[i], count), brought);
    }
    return result;
}

Scalar int_shift(Lowering *lowering, IrOp op, Scalar a, IrValue *count) {
    Shifted shifted = start_shift(lowering, op, a);
    if (ir_is_constant(count)) {
        if (count->number % 32)
            shifted.number =
                move_bits(lowering, op, &shifted, number(lowering, count->number % 32));
        shifted.number = move_words(lowering, &shifted, count->number / 32);
    } else {
        shifted.number = move_bits(lowering, op, &shifted, count);
        for (uint32_t distance = 1; distance <= top_of(a); distance *= 2)
            shifted.number =
                int_select(lowering, emit_number(lowering, LE1_AND, count, 32 * distance),
                           move_words(lowering, &shifted, distance), shifted.number);
    }
    return clean(lowering, (Scalar){a.bits, shifted.number.words});
}

Scalar int_shift_by(Lowering *lowering, IrOp op, Scalar a, uint32_t count) {
    return int_shift(lowering, op, a, number(lowering, count));
}

// For each test: its operation, and that for the lower words of a wide number.
static const struct {
    Le1Op op, lower;
} tests[] = {
    [LLVMIntEQ] = {LE1_CMPEQ},
    [LLVMIntNE] = {LE1_CMPNE},
    [LLVMIntUGT] = {LE1_CMPGTU, LE1_CMPGTU},
    [LLVMIntUGE] = {LE1_CMPGEU, LE1_CMPGEU},
    [LLVMIntULT] = {LE1_CMPLTU, LE1_CMPLTU},
    [LLVMIntULE] = {LE1_CMPLEU, LE1_CMPLEU},
    [LLVMIntSGT] = {LE1_CMPGT, LE1_CMPGTU},
    [LLVMIntSGE] = {LE1_CMPGE, LE1_CMPGEU},
    [LLVMIntSLT] = {LE1_CMPLT, LE1_CMPLTU},
    [LLVMIntSLE] = {LE1_CMPLE, LE1_CMPLEU},
};

IrValue *int_compare(Lowering *lowering, LLVMIntPredicate test, Scalar a, Scalar b) {
    Le1Op op = tests[test].op, lower = tests[test].lower;
    bool is_equality = test == LLVMIntEQ || test == LLVMIntNE;
    bool is_signed =
        is_equality ? a.words[0]->op == LE1_LDB || a.words[0]->op == LE1_LDH : op != lower;
    a = widen(lowering, a, is_signed);
    b = widen(lowering, b, is_signed);
    uint32_t top = top_of(a);
    if (top == 0)
        return emit(lowering, op, a.words[0], b.words[0]);
    if (is_equality) {
        Scalar differences = int_bitwise(lowering, LE1_XOR, a, b);
        IrValue *any = differences.words[0];
        for (uint32_t i = 1; i <= top; i++)
            any = emit(lowering, LE1_OR, any, differences.words[i]);
        return emit_number(lowering, op, any, 0);
    }
    // A low word at the end of its range cannot change the answer.
    uint32_t idle = lower == LE1_CMPLTU || lower == LE1_CMPGEU ? 0 : UINT32_MAX, first = 0;
    while (first < top && ir_is_number(b.words[first], idle))
        first++;
    IrValue *result = NULL;
    for (uint32_t i = first; i <= top; i++) {
        IrValue *here = emit(lowering, i == top ? op : lower, a.words[i], b.words[i]);
        result = result ? ir_select(&lowering->at,
                                    emit(lowering, LE1_CMPEQ, a.words[i], b.words[i]), result, here)
                        : here;
    }
    return result;
}

Scalar int_select(Lowering *lowering, IrValue *condition, Scalar if_true, Scalar if_false) {
    Scalar result = int_new(lowering, if_true.bits);
    for (uint32_t i = 0; i <= top_of(result); i++)
        result.words[i] = ir_select(&lowering->at, condition, if_true.words[i], if_false.words[i]);
    return result;
}

Scalar int_extreme(Lowering *lowering, IrOp op, Scalar a, Scalar b) {
    bool is_signed = op == LE1_MIN || op == LE1_MAX, is_least = op == LE1_MIN || op == LE1_MINU;
    if (a.bits <= 32) {
        Scalar first = widen(lowering, a, is_signed), second = widen(lowering, b, is_signed);
        return int_resize(lowering, int_bitwise(lowering, op, first, second), a.bits, false);
    }
    IrValue *less = int_compare(lowering, is_signed ? LLVMIntSLT : LLVMIntULT, a, b);
    return is_least ? int_select(lowering, less, a, b) : int_select(lowering, less, b, a);
}

Scalar int_absolute(Lowering *lowering, Scalar a) {
    Scalar zero = int_new(lowering, a.bits), negated = int_subtract(lowering, zero, a);
    if (a.bits <= 32)
        return int_extreme(lowering, LE1_MAX, a, negated);
    return int_select(lowering, int_compare(lowering, LLVMIntSLT, a, zero), negated, a);
}
