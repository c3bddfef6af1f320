// Types as runs of words, and the words of each value.
#include "compiler/lower/lowering.h"

#include <string.h>

uint32_t type_lanes(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetVectorSize(type) : 1;
}

uint32_t type_lane_bits(LLVMTypeRef type) {
    switch (LLVMGetTypeKind(type)) {
    case LLVMVectorTypeKind:
        return type_lane_bits(LLVMGetElementType(type));
    case LLVMIntegerTypeKind:
        return LLVMGetIntTypeWidth(type);
    case LLVMHalfTypeKind:
        return 16;
    case LLVMFloatTypeKind:
    case LLVMPointerTypeKind:
        return 32;
    case LLVMDoubleTypeKind:
        return 64;
    default:
        return 0;
    }
}

bool lower_require_type(Lowering *lowering, LLVMTypeRef type) {
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (type_lane_bits(type) || kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind)
        return true;
    lower_fail(lowering, LE1_ERROR_BUILD, "the LE1 has no such type as long double or __bf16");
    return false;
}

uint32_t type_element_count(LLVMTypeRef type) {
    switch (LLVMGetTypeKind(type)) {
    case LLVMVectorTypeKind:
        return LLVMGetVectorSize(type);
    case LLVMArrayTypeKind:
        return LLVMGetArrayLength2(type);
    case LLVMStructTypeKind:
        return LLVMCountStructElementTypes(type);
    default:
        return 0;
    }
}

LLVMTypeRef type_element(LLVMTypeRef type, uint32_t index) {
    return LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMStructGetTypeAtIndex(type, index)
                                                       : LLVMGetElementType(type);
}

uint32_t type_element_offset(const Lowering *lowering, LLVMTypeRef type, uint32_t index) {
    return LLVMGetTypeKind(type) == LLVMStructTypeKind
               ? LLVMOffsetOfElement(lowering->layout, type, index)
               : index * LLVMABISizeOfType(lowering->layout, LLVMGetElementType(type));
}

uint32_t lower_word_count(LLVMTypeRef type) {
    uint32_t count = 0;
    switch (LLVMGetTypeKind(type)) {
    case LLVMStructTypeKind:
        for (uint32_t i = 0; i < type_element_count(type); i++)
            count += lower_word_count(type_element(type, i));
        return count;
    case LLVMArrayTypeKind:
        return type_element_count(type) * lower_word_count(type_element(type, 0));
    default:
        return type_lanes(type) * words_for(type_lane_bits(type));
    }
}

Words words_zero(Lowering *lowering, uint32_t count) {
    Words words = ARENA_NEW(lowering->scratch, IrValue *, MAX(count, 1));
    IrValue *zero = number(lowering, 0);
    for (uint32_t i = 0; i < count; i++)
        words[i] = zero;
    return words;
}

// The API reads no more than 64 bits of a constant, but its builder folds shifts and casts.
static void read_number(Lowering *lowering, LLVMValueRef constant, Words words) {
    const Llvm *llvm = lowering->llvm;
    uint32_t bits = type_lane_bits(LLVMTypeOf(constant));
    LLVMTypeRef type = LLVMIntTypeInContext(llvm->context, bits);
    constant = LLVMConstBitCast(constant, type);
    for (uint32_t i = 0; i < words_for(bits); i++) {
        LLVMValueRef word = constant;
        if (bits > 32)
            word = LLVMConstTrunc(
                LLVMBuildLShr(llvm->builder, constant, LLVMConstInt(type, 32 * i, false), ""),
                llvm->word);
        // With its sign, a small negative number fits a short immediate.
        words[i] = number(lowering, bits == 1 ? !LLVMIsNull(word) : LLVMConstIntGetSExtValue(word));
    }
}

static Words lower_constant(Lowering *lowering, LLVMValueRef constant) {
    if (LLVMIsAConstantExpr(constant))
        return lower_operation(lowering, constant);
    LLVMTypeRef type = LLVMTypeOf(constant);
    Words words = words_zero(lowering, lower_word_count(type));
    if (LLVMIsUndef(constant) || LLVMIsNull(constant) || !lower_require_type(lowering, type))
        return words;
    if (LLVMIsAGlobalVariable(constant)) {
        words[0] = lower_variable(lowering, constant);
    } else if (LLVMIsAConstantInt(constant) || LLVMIsAConstantFP(constant)) {
        read_number(lowering, constant, words);
    } else if (type_element_count(type)) {
        for (uint32_t i = 0, filled = 0; i < type_element_count(type); i++) {
            uint32_t count = lower_word_count(type_element(type, i));
            memcpy(words + filled, lower_value(lowering, LLVMGetAggregateElement(constant, i)),
                   count * sizeof *words);
            filled += count;
        }
    } else {
        return lower_unsupported(lowering, constant);
    }
    return words;
}

Words lower_value(Lowering *lowering, LLVMValueRef value) {
    Words words = g_hash_table_lookup(lowering->values, value);
    if (words)
        return words;
    if (!LLVMIsAConstant(value))
        return lower_unsupported(lowering, value);
    // A constant's words serve the whole function, so any code for them goes to its entry.
    IrCursor resume = lowering->at;
    lowering->at = lowering->entry;
    words = lower_constant(lowering, value);
    lowering->at = resume;
    g_hash_table_insert(lowering->values, value, words);
    return words;
}

Words lower_operand(Lowering *lowering, LLVMValueRef user, unsigned index) {
    return lower_value(lowering, LLVMGetOperand(user, index));
}

Scalar lower_lane(Lowering *lowering, LLVMValueRef user, unsigned index, uint32_t lane) {
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(user, index));
    uint32_t bits = type_lane_bits(type);
    if (LLVMGetTypeKind(type) != LLVMVectorTypeKind)
        lane = 0;
    return (Scalar){bits, lower_operand(lowering, user, index) + lane * words_for(bits)};
}

Words lower_by_lanes(Lowering *lowering, LLVMValueRef value, LaneMaker *make_lane) {
    LLVMTypeRef type = LLVMTypeOf(value);
    Words result = words_zero(lowering, lower_word_count(type));
    uint32_t lane_words = words_for(type_lane_bits(type));
    for (uint32_t lane = 0; lane < type_lanes(type); lane++) {
        Scalar made = wide_operation(lowering, value, lane);
        if (!made.words)
            made = make_lane(lowering, value, lane);
        if (!made.words)
            return lower_unsupported(lowering, value);
        memcpy(result + lane * lane_words, made.words, lane_words * sizeof *result);
    }
    return result;
}
