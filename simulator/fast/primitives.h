// The operation table's primitives as LLVM instructions. The macros build at `e`, an Le1Ir.
#pragma once

#include "machine/operations.h"

#include <llvm-c/Core.h>
#include <string.h>

// Where instructions go.
typedef struct {
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    LLVMTypeRef word, pointer;
} Le1Ir;

static inline LLVMValueRef host_pointer(const Le1Ir *e, const void *address) {
    LLVMTypeRef number = LLVMInt64TypeInContext(e->context);
    return LLVMConstIntToPtr(LLVMConstInt(number, (uintptr_t)address, false), e->pointer);
}

static inline LLVMValueRef constant(const Le1Ir *e, uint32_t value) {
    return LLVMConstInt(e->word, value, false);
}

// Values are words, or single bits for as long as that will do.
static inline bool is_bit(const Le1Ir *e, LLVMValueRef value) {
    return LLVMTypeOf(value) != e->word;
}

static inline LLVMValueRef as_word(const Le1Ir *e, LLVMValueRef value) {
    return is_bit(e, value) ? LLVMBuildZExt(e->builder, value, e->word, "") : value;
}

static inline LLVMValueRef compare(const Le1Ir *e, LLVMIntPredicate test, LLVMValueRef x,
                                   LLVMValueRef y) {
    if (test == LLVMIntEQ && LLVMIsNull(y) && LLVMIsAICmpInst(x)) {
        static const LLVMIntPredicate opposites[] = {
            [LLVMIntEQ] = LLVMIntNE,   [LLVMIntNE] = LLVMIntEQ,   [LLVMIntSLT] = LLVMIntSGE,
            [LLVMIntSGE] = LLVMIntSLT, [LLVMIntULT] = LLVMIntUGE, [LLVMIntUGE] = LLVMIntULT};
        return LLVMBuildICmp(e->builder, opposites[LLVMGetICmpPredicate(x)], LLVMGetOperand(x, 0),
                             LLVMGetOperand(x, 1), "");
    }
    return LLVMBuildICmp(e->builder, test, as_word(e, x), as_word(e, y), "");
}

static inline LLVMValueRef as_bit(const Le1Ir *e, LLVMValueRef value) {
    return is_bit(e, value) ? value : compare(e, LLVMIntNE, value, constant(e, 0));
}

static inline LLVMValueRef binary(const Le1Ir *e, LLVMOpcode opcode, LLVMValueRef x,
                                  LLVMValueRef y) {
    bool zero_is_neutral = opcode != LLVMAnd && opcode != LLVMMul;
    if (zero_is_neutral && LLVMIsNull(y))
        return x;
    return LLVMBuildBinOp(e->builder, opcode, as_word(e, x), as_word(e, y), "");
}

static inline LLVMValueRef choose(const Le1Ir *e, LLVMValueRef condition, LLVMValueRef x,
                                  LLVMValueRef y) {
    x = as_word(e, x);
    y = as_word(e, y);
    return LLVMBuildSelect(e->builder, as_bit(e, condition), x, y, "");
}

// The high word of a product; `extend` is LLVMSExt or LLVMZExt.
static inline LLVMValueRef times_high(const Le1Ir *e, LLVMOpcode extend, LLVMValueRef x,
                                      LLVMValueRef y) {
    LLVMTypeRef wide = LLVMInt64TypeInContext(e->context);
    x = LLVMBuildCast(e->builder, extend, as_word(e, x), wide, "");
    y = LLVMBuildCast(e->builder, extend, as_word(e, y), wide, "");
    LLVMValueRef high = LLVMBuildLShr(e->builder, LLVMBuildMul(e->builder, x, y, ""),
                                      LLVMConstInt(wide, 32, false), "");
    return LLVMBuildTrunc(e->builder, high, e->word, "");
}

// No operation on floats tells one NaN from another, so this looks through float_bits(). A chain of
// them then stays in the host's floating-point registers.
static inline LLVMValueRef as_float(const Le1Ir *e, LLVMValueRef value) {
    LLVMValueRef test = LLVMIsASelectInst(value) ? LLVMGetOperand(value, 0) : NULL;
    if (LLVMIsAFCmpInst(test) && LLVMGetFCmpPredicate(test) == LLVMRealUNO)
        return LLVMGetOperand(test, 0);
    return LLVMBuildBitCast(e->builder, as_word(e, value), LLVMFloatTypeInContext(e->context), "");
}

static inline LLVMValueRef float_bits(const Le1Ir *e, LLVMValueRef number) {
    return choose(e, LLVMBuildFCmp(e->builder, LLVMRealUNO, number, number, ""),
                  constant(e, LE1_CANONICAL_NAN),
                  LLVMBuildBitCast(e->builder, number, e->word, ""));
}

static inline LLVMValueRef float_binary(const Le1Ir *e, LLVMOpcode opcode, LLVMValueRef x,
                                        LLVMValueRef y) {
    return float_bits(e, LLVMBuildBinOp(e->builder, opcode, as_float(e, x), as_float(e, y), ""));
}

// `types` are those on which the intrinsic is overloaded.
static inline LLVMValueRef call_intrinsic(const Le1Ir *e, const char *name, LLVMTypeRef *types,
                                          unsigned type_count, LLVMValueRef *args, unsigned count) {
    LLVMValueRef function = LLVMGetIntrinsicDeclaration(
        e->module, LLVMLookupIntrinsicID(name, strlen(name)), types, type_count);
    return LLVMBuildCall2(e->builder, LLVMGlobalGetValueType(function), function, args, count, "");
}

// Calls an intrinsic on the floats in `words`. It gives a word if it `converts`, else a float.
static inline LLVMValueRef float_intrinsic(const Le1Ir *e, const char *name, bool converts,
                                           unsigned count, LLVMValueRef *words) {
    LLVMTypeRef types[] = {e->word, LLVMFloatTypeInContext(e->context)};
    for (unsigned i = 0; i < count; i++)
        words[i] = as_float(e, words[i]);
    LLVMValueRef result = call_intrinsic(e, name, types + !converts, 1 + converts, words, count);
    return converts ? result : float_bits(e, result);
}

#define K(x) constant(e, x)
#define PLUS(x, y) binary(e, LLVMAdd, x, y)
#define MINUS(x, y) binary(e, LLVMSub, x, y)
#define TIMES(x, y) binary(e, LLVMMul, x, y)
#define TIMES_HIGH(x, y) times_high(e, LLVMSExt, x, y)
#define TIMES_HIGHU(x, y) times_high(e, LLVMZExt, x, y)
#define BIT_AND(x, y) binary(e, LLVMAnd, x, y)
#define BIT_OR(x, y) binary(e, LLVMOr, x, y)
#define BIT_XOR(x, y) binary(e, LLVMXor, x, y)
#define LEFT(x, y) binary(e, LLVMShl, x, y)
#define RIGHT(x, y) binary(e, LLVMAShr, x, y)
#define RIGHTU(x, y) binary(e, LLVMLShr, x, y)
#define EQUAL(x, y) compare(e, LLVMIntEQ, x, y)
#define LESS(x, y) compare(e, LLVMIntSLT, x, y)
#define BELOW(x, y) compare(e, LLVMIntULT, x, y)
#define CHOOSE(c, x, y) choose(e, c, x, y)
#define FLOAT_PLUS(x, y) float_binary(e, LLVMFAdd, x, y)
#define FLOAT_TIMES(x, y) float_binary(e, LLVMFMul, x, y)
#define FLOAT_OVER(x, y) float_binary(e, LLVMFDiv, x, y)
#define FLOAT_FUSED(x, y, z) float_intrinsic(e, "llvm.fma", false, 3, (LLVMValueRef[]){x, y, z})
#define FLOAT_ROOT(x) float_intrinsic(e, "llvm.sqrt", false, 1, (LLVMValueRef[]){x})
#define FLOAT_AT_MOST(x, y)                                                                        \
    as_word(e, LLVMBuildFCmp(e->builder, LLVMRealOLE, as_float(e, x), as_float(e, y), ""))
#define FLOAT_OF(x)                                                                                \
    float_bits(e,                                                                                  \
               LLVMBuildUIToFP(e->builder, as_word(e, x), LLVMFloatTypeInContext(e->context), ""))
#define FLOAT_TO_INT(x) float_intrinsic(e, "llvm.fptosi.sat", true, 1, (LLVMValueRef[]){x})
#define FLOAT_TO_UINT(x) float_intrinsic(e, "llvm.fptoui.sat", true, 1, (LLVMValueRef[]){x})
