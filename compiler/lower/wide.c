// 64-bit products, sums of them and their saturation to a word, in the operations of `mac`.
//
// They are found here and not in compiler/dsp/, since they no longer show once they are words. An
// instruction that is joined to its user has been lowered already; its words then go unread.
#include "compiler/lower/lowering.h"

#include <string.h>

// One lane of a 64-bit product.
typedef struct {
    Scalar a, b;
    bool is_signed; // both factors are signed words
} Product;

typedef struct {
    int64_t least, most;
} Bounds;

static const Bounds int_bounds = {INT32_MIN, INT32_MAX}, uint_bounds = {0, UINT32_MAX};

static bool is_instruction(LLVMValueRef value, LLVMOpcode opcode) {
    return LLVMIsAInstruction(value) && LLVMGetInstructionOpcode(value) == opcode;
}

static bool calls(LLVMValueRef value, const char *intrinsic) {
    return LLVMIsAIntrinsicInst(value) &&
           is_intrinsic(llvm_name(llvm_callee(value)) + strlen("llvm."), intrinsic);
}

static bool is_unsigned_word(Scalar a) {
    return ir_is_number(a.words[1], 0);
}

// Whether the high word is plainly the sign of the low one.
static bool is_signed_word(Scalar a) {
    const IrValue *low = a.words[0], *high = a.words[1];
    if (ir_is_constant(low))
        return ir_is_number(high, (int32_t)low->number >> 31);
    if (is_unsigned_word(a))
        return low->op == LE1_ZXTB || low->op == LE1_ZXTH || low->zeros >> 31;
    return high->op == LE1_SHR && ir_is_number(high->args[1], 31) &&
           (high->args[0] == low || (low->op == LE1_SHR && high->args[0] == low->args[0]));
}

// The values that an int operand may have, by the type that it was extended from.
static Bounds bounds_of(Lowering *lowering, LLVMValueRef user, unsigned index, uint32_t lane) {
    LLVMValueRef value = LLVMGetOperand(user, index);
    const IrValue *word = lower_lane(lowering, user, index, lane).words[0];
    if (ir_is_constant(word))
        return (Bounds){(int32_t)word->number, (int32_t)word->number};
    bool is_signed = is_instruction(value, LLVMSExt);
    if (!is_signed && !is_instruction(value, LLVMZExt))
        return int_bounds;
    int64_t span = INT64_C(1) << type_lane_bits(LLVMTypeOf(LLVMGetOperand(value, 0)));
    return is_signed ? (Bounds){-span / 2, span / 2 - 1} : (Bounds){0, span - 1};
}

// Whether extending a product of ints gives their exact product. A promise of no overflow does not
// count: a kernel that breaks it must give the same results on every machine.
static bool extends_exactly(Lowering *lowering, LLVMValueRef product, bool is_signed,
                            uint32_t lane) {
    Bounds a = bounds_of(lowering, product, 0, lane), b = bounds_of(lowering, product, 1, lane);
    Bounds room = is_signed ? int_bounds : uint_bounds;
    const int64_t corners[] = {a.least * b.least, a.least * b.most, a.most * b.least,
                               a.most * b.most};
    for (size_t i = 0; i < G_N_ELEMENTS(corners); i++)
        if (corners[i] < room.least || corners[i] > room.most)
            return false;
    return true;
}

static bool find_product(Lowering *lowering, LLVMValueRef value, uint32_t lane, Product *product) {
    bool is_signed = is_instruction(value, LLVMSExt);
    bool extends = is_signed || is_instruction(value, LLVMZExt);
    value = extends ? LLVMGetOperand(value, 0) : value;
    if (!is_instruction(value, LLVMMul))
        return false;
    if (extends && (type_lane_bits(LLVMTypeOf(value)) != 32 ||
                    !extends_exactly(lowering, value, is_signed, lane)))
        return false;
    Scalar a = int_resize(lowering, lower_lane(lowering, value, 0, lane), 64, true);
    Scalar b = int_resize(lowering, lower_lane(lowering, value, 1, lane), 64, true);
    *product = (Product){a, b, extends || (is_signed_word(a) && is_signed_word(b))};
    return true;
}

// Whether `sum` adds a product of its own block, and to what. Others are best left outside a loop.
static bool find_accumulation(Lowering *lowering, LLVMValueRef sum, uint32_t lane, Product *product,
                              Scalar *addend) {
    for (unsigned side = 0; side < 2 && is_instruction(sum, LLVMAdd); side++) {
        LLVMValueRef term = LLVMGetOperand(sum, side);
        if (find_product(lowering, term, lane, product) &&
            LLVMGetInstructionParent(term) == LLVMGetInstructionParent(sum)) {
            *addend = lower_lane(lowering, sum, !side, lane);
            return true;
        }
    }
    return false;
}

// `op` on the low words of the factors and on `word`.
static IrValue *multiply_add(Lowering *lowering, Le1Op op, Product product, IrValue *word) {
    return ir_add(&lowering->at, op, 3,
                  (IrValue *[]){product.a.words[0], product.b.words[0], word});
}

static Scalar accumulate(Lowering *lowering, Product product, Scalar addend) {
    IrValue *carried = multiply_add(lowering, product.is_signed ? LE1_MACHI : LE1_MACHIU, product,
                                    addend.words[0]);
    // These are zero for unsigned words, and then go.
    for (unsigned i = 0; i < 2 && !product.is_signed; i++)
        carried = emit(lowering, LE1_ADD, carried,
                       emit(lowering, IR_MUL, product.a.words[i], product.b.words[!i]));
    Scalar sum =
        int_of_word(lowering, 64, multiply_add(lowering, LE1_MACW, product, addend.words[0]));
    sum.words[1] = emit(lowering, LE1_ADD, addend.words[1], carried);
    return sum;
}

static Scalar signed_product(Lowering *lowering, Product product) {
    Scalar result =
        int_of_word(lowering, 64, emit(lowering, IR_MUL, product.a.words[0], product.b.words[0]));
    result.words[1] = multiply_add(lowering, LE1_MACHI, product, number(lowering, 0));
    return result;
}

// `op` on the first operand of `user`. It absorbs a `shift` to the right that makes that operand.
static IrValue *shift_pair(Lowering *lowering, Le1Op op, LLVMValueRef user, LLVMOpcode shift,
                           uint32_t lane) {
    LLVMValueRef value = LLVMGetOperand(user, 0);
    bool shifts = is_instruction(value, shift);
    Scalar pair = lower_lane(lowering, shifts ? value : user, 0, lane);
    IrValue *count = shifts ? lower_lane(lowering, value, 1, lane).words[0] : number(lowering, 0);
    return ir_add(&lowering->at, op, 3, (IrValue *[]){pair.words[0], count, pair.words[1]});
}

// The first operand of `user`, saturated to an int or, taken as unsigned, to a uint.
static IrValue *saturate(Lowering *lowering, LLVMValueRef user, bool is_signed, uint32_t lane) {
    bool (*is_word)(Scalar) = is_signed ? is_signed_word : is_unsigned_word;
    Product product;
    Scalar addend;
    if (find_accumulation(lowering, LLVMGetOperand(user, 0), lane, &product, &addend) &&
        is_word(product.a) && is_word(product.b) && is_word(addend))
        return multiply_add(lowering, is_signed ? LE1_MACS : LE1_MACSU, product, addend.words[0]);
    return is_signed ? shift_pair(lowering, LE1_SHRSW, user, LLVMAShr, lane)
                     : shift_pair(lowering, LE1_SHRSWU, user, LLVMLShr, lane);
}

// The same, taken as signed, to a uint. Both shifts agree on what is not negative.
static IrValue *saturate_signed_to_uint(Lowering *lowering, LLVMValueRef user, uint32_t lane) {
    IrValue *word = shift_pair(lowering, LE1_SHRSWU, user, LLVMAShr, lane);
    IrValue *sign = emit_number(lowering, LE1_SHR, word->args[2], 31);
    return emit(lowering, LE1_AND, word, emit_number(lowering, LE1_XOR, sign, UINT32_MAX));
}

// Whether `value` is that minimum or maximum of something and a constant, which goes to `limit`.
static bool find_limit(Lowering *lowering, LLVMValueRef value, const char *intrinsic, uint32_t lane,
                       int64_t *limit) {
    if (!calls(value, intrinsic))
        return false;
    Words words = lower_lane(lowering, value, 1, lane).words;
    if (!ir_is_constant(words[0]) || !ir_is_constant(words[1]))
        return false;
    *limit = (int64_t)((uint64_t)words[1]->number << 32 | words[0]->number);
    return true;
}

// Whether `call` and its first operand are a signed minimum and maximum with constants. LLVM makes
// the minimum unsigned where it follows a maximum that is not negative.
static bool find_clamp(Lowering *lowering, LLVMValueRef call, uint32_t lane, Bounds *bounds) {
    LLVMValueRef inner = LLVMGetOperand(call, 0);
    if (find_limit(lowering, call, "smax", lane, &bounds->least))
        return find_limit(lowering, inner, "smin", lane, &bounds->most);
    return find_limit(lowering, inner, "smax", lane, &bounds->least) &&
           (find_limit(lowering, call, "smin", lane, &bounds->most) ||
            (bounds->least >= 0 && find_limit(lowering, call, "umin", lane, &bounds->most)));
}

static bool lies_within(Bounds bounds, Bounds room) {
    return room.least <= bounds.least && bounds.least <= bounds.most && bounds.most <= room.most;
}

// Narrows a saturated word to the bounds, and extends it.
static Scalar bounded(Lowering *lowering, IrValue *word, Bounds bounds, bool is_signed) {
    Bounds room = is_signed ? int_bounds : uint_bounds;
    if (bounds.least > room.least)
        word = emit_number(lowering, is_signed ? LE1_MAX : LE1_MAXU, word, bounds.least);
    if (bounds.most < room.most)
        word = emit_number(lowering, is_signed ? LE1_MIN : LE1_MINU, word, bounds.most);
    return int_resize(lowering, int_of_word(lowering, 32, word), 64, is_signed);
}

// A clamp to the range of an int or a uint, or to less. No words if `call` is none.
static Scalar clamp(Lowering *lowering, LLVMValueRef call, uint32_t lane) {
    LLVMValueRef inner = LLVMGetOperand(call, 0);
    Bounds both = {0}, top = {0};
    bool has_both = find_clamp(lowering, call, lane, &both);
    if (has_both && lies_within(both, int_bounds))
        return bounded(lowering, saturate(lowering, inner, true, lane), both, true);
    if (has_both && lies_within(both, uint_bounds))
        return bounded(lowering, saturate_signed_to_uint(lowering, inner, lane), both, false);
    if (find_limit(lowering, call, "umin", lane, &top.most) && lies_within(top, uint_bounds))
        return bounded(lowering, saturate(lowering, call, false, lane), top, false);
    return (Scalar){0};
}

Scalar wide_operation(Lowering *lowering, LLVMValueRef operation, uint32_t lane) {
    bool is_sum = is_instruction(operation, LLVMAdd),
         is_product = is_instruction(operation, LLVMMul);
    bool is_limit =
        calls(operation, "smin") || calls(operation, "smax") || calls(operation, "umin");
    if (type_lane_bits(LLVMTypeOf(operation)) != 64 || !(is_sum || is_product || is_limit))
        return (Scalar){0};
    lowering->unit->has_wide_arithmetic = true;
    if (!lowering->has_mac)
        return (Scalar){0};
    if (is_limit)
        return clamp(lowering, operation, lane);
    Product product;
    Scalar addend;
    if (find_accumulation(lowering, operation, lane, &product, &addend))
        return accumulate(lowering, product, addend);
    if (find_product(lowering, operation, lane, &product) && product.is_signed)
        return signed_product(lowering, product);
    return (Scalar){0};
}
