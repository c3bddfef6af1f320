// LLVM's intrinsic functions, but for those on floats.
#include "compiler/lower/lowering.h"

#include <string.h>

bool is_intrinsic(const char *name, const char *stem) {
    size_t length = strlen(stem);
    return strncmp(name, stem, length) == 0 && (name[length] == '.' || !name[length]);
}

// The upper (for a left shift) or lower half of a:b after a shift by count modulo their width.
static Scalar funnel_shift(Lowering *lowering, bool is_left, Scalar a, Scalar b, Scalar count) {
    uint32_t bits = a.bits;
    IrValue *by = count.words[0];
    if (bits & (bits - 1))
        by = int_divide(lowering, count, int_constant(lowering, bits, bits), false, true).words[0];
    else if (ir_is_constant(by))
        by = number(lowering, by->number % bits);
    else if (bits != 32)
        by = emit_number(lowering, LE1_AND, by, bits - 1);
    if (bits & (bits - 1) && bits < 32)
        by = int_resize(lowering, int_of_word(lowering, bits, by), 32, false).words[0];
    IrOp forth = is_left ? LE1_SHL : LE1_SHRU, back = is_left ? LE1_SHRU : LE1_SHL;
    Scalar kept = is_left ? a : b, brought = is_left ? b : a;
    if (ir_is_number(by, 0))
        return kept;
    if (ir_is_constant(by))
        brought = int_shift_by(lowering, back, brought, bits - by->number);
    else
        brought = int_shift(lowering, back, int_shift_by(lowering, back, brought, 1),
                            emit(lowering, LE1_SUB, number(lowering, bits - 1), by));
    return int_bitwise(lowering, LE1_OR, int_shift(lowering, forth, kept, by), brought);
}

static IrValue *count_in_word(Lowering *lowering, const char *helper, IrValue *word) {
    Scalar argument = int_of_word(lowering, 32, word);
    IrValue *count = lower_call_helper(lowering, helper, 32, 1, &argument).words[0];
    count->zeros |= ~63U;
    return count;
}

static Scalar count_ones(Lowering *lowering, Scalar a) {
    uint32_t count = words_for(a.bits);
    Scalar whole = int_resize(lowering, a, 32 * count, false);
    IrValue *sum = number(lowering, 0);
    for (uint32_t i = 0; i < count; i++)
        sum = emit(lowering, LE1_ADD, count_in_word(lowering, "__le1_popcount32", whole.words[i]),
                   sum);
    return int_of_word(lowering, a.bits, sum);
}

// Finds the first word from that end that is not zero, and counts in it alone.
static Scalar count_zeros(Lowering *lowering, Scalar a, bool leading) {
    uint32_t count = words_for(a.bits), spare = 32 * count - a.bits;
    Scalar whole = int_resize(lowering, a, 32 * count, false);
    IrValue *word = NULL, *passed = NULL;
    for (uint32_t distance = count; distance--;) {
        IrValue *here = whole.words[leading ? count - 1 - distance : distance];
        IrValue *before = number(lowering, 32 * distance - (leading ? spare : 0));
        passed = word ? ir_select(&lowering->at, here, before, passed) : before;
        word = word ? ir_select(&lowering->at, here, here, word) : here;
    }
    IrValue *zeros =
        emit(lowering, LE1_ADD,
             count_in_word(lowering, leading ? "__le1_clz32" : "__le1_ctz32", word), passed);
    if (spare && !leading)
        zeros = emit_number(lowering, LE1_MINU, zeros, a.bits);
    return int_of_word(lowering, a.bits, zeros);
}

// Reverses the order of the fields of `field_bits`, by swapping ever smaller neighbours.
static Scalar reverse(Lowering *lowering, Scalar a, uint32_t field_bits) {
    uint32_t count = words_for(a.bits);
    Scalar result = int_constant(lowering, 32 * count, 0);
    for (uint32_t i = 0; i < count; i++) {
        IrValue *word = a.words[count - 1 - i];
        for (uint32_t half = 16; half >= field_bits; half /= 2) {
            uint32_t mask = UINT32_MAX / ((1U << half) + 1);
            IrValue *low = emit_number(lowering, LE1_AND, word, mask);
            IrValue *high = emit_number(lowering, LE1_SHRU, word, half);
            word = emit(lowering, LE1_OR, emit_number(lowering, LE1_SHL, low, half),
                        emit_number(lowering, LE1_AND, high, mask));
        }
        result.words[i] = word;
    }
    result = int_shift_by(lowering, LE1_SHRU, result, result.bits - a.bits);
    return int_resize(lowering, result, a.bits, false);
}

typedef struct {
    Scalar value; // wrapped
    IrValue *overflows;
} Checked;

// `name` starts as those of the overflow intrinsics do: with s or u, then add, sub or mul.
static Checked checked(Lowering *lowering, const char *name, Scalar a, Scalar b) {
    bool is_signed = name[0] == 's', is_sum = name[1] == 'a';
    if (name[1] == 'm') {
        Scalar first = int_resize(lowering, a, 2 * a.bits, is_signed);
        Scalar exact =
            int_multiply(lowering, first, int_resize(lowering, b, 2 * a.bits, is_signed));
        Scalar value = int_resize(lowering, exact, a.bits, false);
        return (Checked){value, int_compare(lowering, LLVMIntNE, exact,
                                            int_resize(lowering, value, exact.bits, is_signed))};
    }
    Scalar value = is_sum ? int_add(lowering, a, b) : int_subtract(lowering, a, b);
    if (!is_signed)
        return (Checked){value, int_compare(lowering, LLVMIntULT, is_sum ? value : a, b)};
    IrValue *moved = int_compare(lowering, is_sum ? LLVMIntSLT : LLVMIntSGT, value, a);
    IrValue *negative = int_compare(lowering, LLVMIntSLT, b, int_constant(lowering, b.bits, 0));
    return (Checked){value, emit(lowering, LE1_XOR, moved, negative)};
}

static Scalar saturated(Lowering *lowering, const char *name, Scalar a, Scalar b) {
    Scalar one = int_constant(lowering, a.bits, 1);
    Scalar ones = int_subtract(lowering, int_constant(lowering, a.bits, 0), one);
    if (g_str_has_prefix(name, "usub"))
        return int_subtract(lowering, int_extreme(lowering, LE1_MAXU, a, b), b);
    if (g_str_has_prefix(name, "uadd")) {
        Scalar room = int_bitwise(lowering, LE1_XOR, b, ones);
        return int_add(lowering, int_extreme(lowering, LE1_MINU, a, room), b);
    }
    Checked result = checked(lowering, name, a, b);
    Scalar largest = int_shift_by(lowering, LE1_SHRU, ones, 1);
    Scalar sign = int_shift_by(lowering, LE1_SHR, a, a.bits - 1);
    return int_select(lowering, result.overflows, int_bitwise(lowering, LE1_XOR, sign, largest),
                      result.value);
}

static Scalar binary_lane(Lowering *lowering, LLVMValueRef call, const char *name, uint32_t lane) {
    static const struct {
        const char *name;
        Le1Op op;
    } extremes[] = {{"smin", LE1_MIN}, {"smax", LE1_MAX}, {"umin", LE1_MINU}, {"umax", LE1_MAXU}};
    Scalar a = lower_lane(lowering, call, 0, lane), b = lower_lane(lowering, call, 1, lane);
    for (size_t i = 0; i < G_N_ELEMENTS(extremes); i++)
        if (is_intrinsic(name, extremes[i].name))
            return int_extreme(lowering, extremes[i].op, a, b);
    if (is_intrinsic(name, "fshl") || is_intrinsic(name, "fshr"))
        return funnel_shift(lowering, name[3] == 'l', a, b, lower_lane(lowering, call, 2, lane));
    if (is_intrinsic(name, "sadd.sat") || is_intrinsic(name, "ssub.sat") ||
        is_intrinsic(name, "uadd.sat") || is_intrinsic(name, "usub.sat"))
        return saturated(lowering, name, a, b);
    if (is_intrinsic(name, "ptrmask"))
        return int_bitwise(lowering, LE1_AND, a, b);
    return float_intrinsic(lowering, call, name, lane);
}

static const char *name_of(LLVMValueRef call) {
    return llvm_name(llvm_callee(call)) + strlen("llvm.");
}

static Scalar intrinsic_lane(Lowering *lowering, LLVMValueRef call, uint32_t lane) {
    const char *name = name_of(call);
    Scalar a = lower_lane(lowering, call, 0, lane);
    if (is_intrinsic(name, "abs"))
        return int_absolute(lowering, a);
    if (is_intrinsic(name, "ctpop"))
        return count_ones(lowering, a);
    if (is_intrinsic(name, "ctlz") || is_intrinsic(name, "cttz"))
        return count_zeros(lowering, a, name[2] == 'l');
    if (is_intrinsic(name, "bswap"))
        return reverse(lowering, a, 8);
    if (is_intrinsic(name, "bitreverse"))
        return reverse(lowering, a, 1);
    if (LLVMGetNumArgOperands(call) > 1)
        return binary_lane(lowering, call, name, lane);
    return float_intrinsic(lowering, call, name, lane);
}

// The result is a struct of the wrapped lanes and then their flags.
static Words with_overflow(Lowering *lowering, LLVMValueRef call, const char *name) {
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(call, 0));
    uint32_t lanes = type_lanes(type), lane_words = words_for(type_lane_bits(type));
    Words result = words_zero(lowering, lanes * (lane_words + 1));
    for (uint32_t lane = 0; lane < lanes; lane++) {
        Scalar a = lower_lane(lowering, call, 0, lane);
        Checked outcome = checked(lowering, name, a, lower_lane(lowering, call, 1, lane));
        memcpy(result + lane * lane_words, outcome.value.words, lane_words * sizeof *result);
        result[lanes * lane_words + lane] = outcome.overflows;
    }
    return result;
}

Words lower_intrinsic(Lowering *lowering, LLVMValueRef call) {
    static const char *const hints[] = {"lifetime", "assume",    "experimental.noalias",
                                        "prefetch", "invariant", "dbg"};
    const char *name = name_of(call);
    LLVMTypeRef type = LLVMTypeOf(call);
    Words result = words_zero(lowering, lower_word_count(type));
    for (size_t i = 0; i < G_N_ELEMENTS(hints); i++)
        if (is_intrinsic(name, hints[i]))
            return result;
    if (LLVMIsAMemIntrinsic(call)) {
        lower_block_operation(lowering, call);
        return result;
    }
    if (is_intrinsic(name, "trap")) {
        lower_trap(lowering, LE1_TRAP_UNREACHABLE);
        return result;
    }
    if (strstr(name, ".with.overflow."))
        return with_overflow(lowering, call, name);
    if (!type_lane_bits(type) || !LLVMGetNumArgOperands(call))
        return lower_unsupported(lowering, call);
    return lower_by_lanes(lowering, call, intrinsic_lane);
}
