// Floating point, as calls of the runtime's helpers. Only signs and classes are done in line.
#include "compiler/lower/lowering.h"

static Scalar call(Lowering *lowering, uint32_t float_bits, const char *operation,
                   uint32_t result_bits, uint32_t count, const Scalar *args) {
    g_autofree char *name = g_strdup_printf("__le1_f%u_%s", float_bits, operation);
    return lower_call_helper(lowering, name, result_bits, count, args);
}

static Scalar arithmetic(Lowering *lowering, LLVMValueRef user, const char *operation,
                         uint32_t count, uint32_t lane) {
    Scalar args[3];
    for (uint32_t i = 0; i < count; i++)
        args[i] = lower_lane(lowering, user, i, lane);
    return call(lowering, args[0].bits, operation, args[0].bits, count, args);
}

static Scalar sign_bit(Lowering *lowering, uint32_t bits) {
    return int_constant(lowering, bits, (uint64_t)1 << (bits - 1));
}

static Scalar without_sign(Lowering *lowering, Scalar a) {
    return int_bitwise(lowering, LE1_AND, a,
                       int_constant(lowering, a.bits, ((uint64_t)1 << (a.bits - 1)) - 1));
}

static bool is_square(LLVMValueRef product) {
    return LLVMGetOperand(product, 0) == LLVMGetOperand(product, 1);
}

// Whether the sign bit of a float is surely clear. The helpers' NaN has it clear.
static bool is_positive(Lowering *lowering, LLVMValueRef value, unsigned depth) {
    enum { DEEPEST = 8 };
    if (LLVMIsAConstantFP(value))
        return lower_value(lowering, value)[0]->number >> 31 == 0;
    if (!LLVMIsAInstruction(value) || depth == DEEPEST)
        return false;
    switch (LLVMGetInstructionOpcode(value)) {
    case LLVMUIToFP:
        return true;
    case LLVMFMul:
        if (is_square(value))
            return true;
        G_GNUC_FALLTHROUGH;
    case LLVMFAdd:
    case LLVMFDiv:
        return is_positive(lowering, LLVMGetOperand(value, 0), depth + 1) &&
               is_positive(lowering, LLVMGetOperand(value, 1), depth + 1);
    case LLVMCall:
        return llvm_calls(value, "llvm.fabs.f32");
    default:
        return false;
    }
}

// LLVM's predicates are sets of the outcomes equal, greater, less and unordered. One that holds for
// unordered operands is the opposite of one that does not.
static Scalar compare(Lowering *lowering, LLVMValueRef comparison, uint32_t lane) {
    static const struct {
        const char *name;
        bool swaps, inverts;
    } tests[] = {
        [LLVMRealOEQ] = {"eq"},
        [LLVMRealOGT] = {"lt", true},
        [LLVMRealOGE] = {"le", true},
        [LLVMRealOLT] = {"lt"},
        [LLVMRealOLE] = {"le"},
        [LLVMRealONE] = {"ne"},
        [LLVMRealORD] = {"unordered", false, true},
    };
    unsigned test = LLVMGetFCmpPredicate(comparison);
    bool inverts = test >= LLVMRealUNO;
    if (inverts)
        test = LLVMRealPredicateTrue - test;
    if (test == LLVMRealPredicateFalse)
        return int_constant(lowering, 1, inverts);
    Scalar args[] = {lower_lane(lowering, comparison, tests[test].swaps, lane),
                     lower_lane(lowering, comparison, !tests[test].swaps, lane)};
    Scalar result = call(lowering, args[0].bits, tests[test].name, 1, 2, args);
    if (inverts == tests[test].inverts)
        return result;
    return int_bitwise(lowering, LE1_XOR, result, int_constant(lowering, 1, 1));
}

static Scalar from_integer(Lowering *lowering, Scalar a, uint32_t bits, bool is_signed) {
    Scalar whole = int_resize(lowering, a, 32 * words_for(a.bits), is_signed);
    g_autofree char *operation = g_strdup_printf("from_%c%u", is_signed ? 'i' : 'u', whole.bits);
    return call(lowering, bits, operation, bits, 1, &whole);
}

static Scalar to_integer(Lowering *lowering, Scalar a, uint32_t bits, bool is_signed) {
    uint32_t whole = 32 * words_for(bits);
    g_autofree char *operation = g_strdup_printf("to_%c%u", is_signed ? 'i' : 'u', whole);
    Scalar result = call(lowering, a.bits, operation, whole, 1, &a);
    if (bits == whole || bits > 64)
        return result;
    uint64_t largest = ((uint64_t)1 << (bits - is_signed)) - 1;
    result = int_extreme(lowering, is_signed ? LE1_MIN : LE1_MINU, result,
                         int_constant(lowering, whole, largest));
    if (is_signed)
        result = int_extreme(lowering, LE1_MAX, result, int_constant(lowering, whole, ~largest));
    return int_resize(lowering, result, bits, false);
}

static Scalar to_float(Lowering *lowering, Scalar a, uint32_t bits) {
    if (a.bits == 16)
        return call(lowering, bits, "from_f16", bits, 1, &a);
    g_autofree char *operation = g_strdup_printf("to_f%u", bits);
    return call(lowering, a.bits, operation, bits, 1, &a);
}

Scalar float_operation(Lowering *lowering, LLVMValueRef operation, LLVMOpcode opcode,
                       uint32_t lane) {
    uint32_t bits = type_lane_bits(LLVMTypeOf(operation));
    switch (opcode) {
    case LLVMFNeg:
        return int_bitwise(lowering, LE1_XOR, lower_lane(lowering, operation, 0, lane),
                           sign_bit(lowering, bits));
    case LLVMFAdd:
        return arithmetic(
            lowering, operation,
            bits == 32 && is_positive(lowering, operation, 0) ? "add_positive" : "add", 2, lane);
    case LLVMFSub:
        return arithmetic(lowering, operation, "sub", 2, lane);
    case LLVMFMul:
        if (bits == 32 && is_square(operation))
            return arithmetic(lowering, operation, "square", 1, lane);
        return arithmetic(lowering, operation, "mul", 2, lane);
    case LLVMFDiv:
        return arithmetic(lowering, operation, "div", 2, lane);
    case LLVMFRem:
        return arithmetic(lowering, operation, "rem", 2, lane);
    case LLVMFCmp:
        return compare(lowering, operation, lane);
    case LLVMSIToFP:
    case LLVMUIToFP:
        return from_integer(lowering, lower_lane(lowering, operation, 0, lane), bits,
                            opcode == LLVMSIToFP);
    case LLVMFPToSI:
    case LLVMFPToUI:
        return to_integer(lowering, lower_lane(lowering, operation, 0, lane), bits,
                          opcode == LLVMFPToSI);
    case LLVMFPExt:
    case LLVMFPTrunc:
        return to_float(lowering, lower_lane(lowering, operation, 0, lane), bits);
    default:
        return (Scalar){0};
    }
}

// Each class of float, from zeros up to quiet NaNs, is a range of its bits as a number.
enum { CLASS_COUNT = 6 };

// Whether the bits of `a`, less `sign`, lie in a class that `wanted` has the bit of.
static IrValue *in_classes(Lowering *lowering, Scalar a, uint64_t sign, unsigned wanted) {
    uint64_t normal = (uint64_t)1 << (a.bits == 16 ? 10 : a.bits == 32 ? 23 : 52);
    uint64_t end = (uint64_t)1 << (a.bits - 1), infinity = end - normal;
    uint64_t starts[] = {0, 1, normal, infinity, infinity + 1, infinity + normal / 2, end};
    IrValue *result = number(lowering, 0);
    for (unsigned first = 0, last; first < CLASS_COUNT; first = last + 1) {
        for (last = first; wanted >> last & 1;)
            last++;
        if (last == first)
            continue;
        Scalar past =
            int_subtract(lowering, a, int_constant(lowering, a.bits, sign + starts[first]));
        Scalar size = int_constant(lowering, a.bits, starts[last] - starts[first]);
        result = emit(lowering, LE1_OR, int_compare(lowering, LLVMIntULT, past, size), result);
    }
    return result;
}

// From its lowest bit, LLVM's mask has the two kinds of NaN, then -infinity up to +infinity.
static Scalar classify(Lowering *lowering, Scalar a, unsigned mask) {
    unsigned nans = (mask & 3) << 4, positive = nans | (mask >> 6 & 15), negative = nans;
    for (unsigned i = 0; i < 4; i++)
        negative |= (mask >> (5 - i) & 1) << i;
    if (positive == negative)
        return int_of_word(lowering, 1,
                           in_classes(lowering, without_sign(lowering, a), 0, positive));
    IrValue *above = in_classes(lowering, a, 0, positive);
    IrValue *below = in_classes(lowering, a, (uint64_t)1 << (a.bits - 1), negative);
    return int_of_word(lowering, 1, emit(lowering, LE1_OR, above, below));
}

Scalar float_intrinsic(Lowering *lowering, LLVMValueRef intrinsic, const char *name,
                       uint32_t lane) {
    static const struct {
        const char *stem, *helper;
    } helpers[] = {
        {"sqrt", "sqrt"},      {"fma", "fma"},    {"floor", "floor"}, {"ceil", "ceil"},
        {"trunc", "trunc"},    {"rint", "rint"},  {"round", "round"}, {"nearbyint", "rint"},
        {"roundeven", "rint"}, {"minnum", "min"}, {"maxnum", "max"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(helpers); i++)
        if (is_intrinsic(name, helpers[i].stem))
            return arithmetic(lowering, intrinsic, helpers[i].helper,
                              LLVMGetNumArgOperands(intrinsic), lane);
    Scalar a = lower_lane(lowering, intrinsic, 0, lane);
    if (is_intrinsic(name, "fabs"))
        return without_sign(lowering, a);
    if (is_intrinsic(name, "copysign")) {
        Scalar sign = int_bitwise(lowering, LE1_AND, lower_lane(lowering, intrinsic, 1, lane),
                                  sign_bit(lowering, a.bits));
        return int_bitwise(lowering, LE1_OR, without_sign(lowering, a), sign);
    }
    if (is_intrinsic(name, "is.fpclass"))
        return classify(lowering, a, lower_operand(lowering, intrinsic, 1)[0]->number);
    if (is_intrinsic(name, "fptosi.sat") || is_intrinsic(name, "fptoui.sat"))
        return to_integer(lowering, a, type_lane_bits(LLVMTypeOf(intrinsic)), name[4] == 's');
    return (Scalar){0};
}
