// Turns Clang's code for any launch into code for one shape, and settles what OpenCL C defines and
// LLVM leaves undefined, before any pass can take advantage of it.
#include "compiler/front/steps.h"

#include "machine/abi.h"

#include <string.h>

// As nvptx's, but only words are native, so that passes neither widen nor narrow arithmetic.
#define DATA_LAYOUT "e-p:32:32-i64:64-i128:128-v16:16-v32:32-n32"

// Calls with a dimension take that element of `values`, and the others the first.
static void substitute(Llvm *llvm, LLVMModuleRef module, const char *name, const uint32_t *values) {
    g_autoptr(GPtrArray) calls = llvm_calls_of(module, name);
    for (unsigned i = 0; i < calls->len; i++) {
        LLVMValueRef call = calls->pdata[i];
        unsigned dimension =
            LLVMGetNumArgOperands(call) ? LLVMConstIntGetZExtValue(LLVMGetOperand(call, 0)) : 0;
        llvm_replace(call, llvm_word(llvm, values[dimension]));
    }
}

static void raise_alignment(LLVMValueRef variable, unsigned least) {
    LLVMSetAlignment(variable, MAX(LLVMGetAlignment(variable), least));
}

// A kernel may write to a struct parameter, so it gets a copy. LLVM drops copies that are only
// read.
static void copy_struct(Llvm *llvm, LLVMValueRef kernel, unsigned index,
                        const Le1Parameter *parameter) {
    LLVMModuleRef module = LLVMGetGlobalParent(kernel);
    LLVMTypeRef byte = LLVMInt8TypeInContext(llvm->context);
    LLVMValueRef arguments = LLVMGetNamedGlobal(module, ARGUMENTS_SYMBOL);
    if (!arguments) {
        arguments = LLVMAddGlobalInAddressSpace(module, LLVMArrayType2(byte, LE1_ARGUMENTS_BYTES),
                                                ARGUMENTS_SYMBOL, SPACE_CONSTANT);
        LLVMSetGlobalConstant(arguments, true);
        LLVMSetAlignment(arguments, LE1_ARGUMENTS_ADDRESS & -LE1_ARGUMENTS_ADDRESS);
    }
    llvm_build_at_entry(llvm, kernel);
    LLVMValueRef copy = LLVMBuildAlloca(llvm->builder, llvm_by_value_type(kernel, index), "");
    raise_alignment(copy, llvm_stated_alignment(kernel, index));
    LLVMReplaceAllUsesWith(LLVMGetParam(kernel, index), copy);
    LLVMValueRef offset = llvm_word(llvm, parameter->offset);
    LLVMBuildMemCpy(llvm->builder, copy, 4, LLVMConstInBoundsGEP2(byte, arguments, &offset, 1), 4,
                    llvm_word(llvm, parameter->bytes));
}

static void specialize_parameters(Llvm *llvm, LLVMValueRef kernel, const Le1KernelInfo *info) {
    for (unsigned i = 0; i < info->parameter_count; i++) {
        const Le1Parameter *parameter = &info->parameters[i];
        if (llvm_by_value_type(kernel, i))
            copy_struct(llvm, kernel, i, parameter);
        else if (parameter->kind != LE1_PARAMETER_VALUE)
            llvm_add_attribute(kernel, i + 1, "align",
                               parameter->kind == LE1_PARAMETER_LOCAL ? LE1_LOCAL_ALIGNMENT
                                                                      : LE1_BUFFER_ALIGNMENT);
    }
}

static LLVMValueRef build_intrinsic(Llvm *llvm, LLVMValueRef before, const char *name,
                                    LLVMTypeRef *types, unsigned type_count, LLVMValueRef *args,
                                    unsigned count) {
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(before));
    LLVMValueRef intrinsic =
        LLVMGetIntrinsicDeclaration(LLVMGetGlobalParent(function),
                                    LLVMLookupIntrinsicID(name, strlen(name)), types, type_count);
    llvm_build_before(llvm, before);
    return llvm_build_call(llvm, llvm_name(intrinsic), types[0], count, args);
}

// Dividing by zero gives some value in OpenCL C, but LLVM would take it for code that never runs.
// So a divisor of zero becomes one.
static void guard_divisor(Llvm *llvm, LLVMValueRef division) {
    LLVMValueRef divisor = LLVMGetOperand(division, 1);
    if (LLVMIsAConstantInt(divisor) && !LLVMIsNull(divisor))
        return;
    LLVMTypeRef type = LLVMTypeOf(divisor);
    LLVMValueRef args[] = {divisor, LLVMConstNeg(LLVMConstAllOnes(type))};
    LLVMSetOperand(division, 1, build_intrinsic(llvm, division, "llvm.umax", &type, 1, args, 2));
}

// The least integer divided by -1 also gives some value, where LLVM's would be poison. Testing for
// it would make a uniform divisor vary, so the result is frozen instead.
static void freeze_overflow(Llvm *llvm, LLVMValueRef division) {
    LLVMValueRef divisor = LLVMGetOperand(division, 1);
    if (LLVMIsAConstantInt(divisor) && LLVMConstIntGetSExtValue(divisor) != -1)
        return;
    llvm_build_before(llvm, LLVMGetNextInstruction(division));
    LLVMValueRef frozen = LLVMBuildFreeze(llvm->builder, division, "");
    LLVMReplaceAllUsesWith(division, frozen);
    LLVMSetOperand(frozen, 0, division);
}

// Where both operands are constants, Clang has made the quotient poison already. It becomes zero.
// The vectors that Clang builds lane by lane start as poison too.
static void replace_poison(LLVMValueRef user) {
    if (LLVMIsAInsertElementInst(user) || LLVMIsAShuffleVectorInst(user))
        return;
    for (int i = 0; i < LLVMGetNumOperands(user); i++)
        if (LLVMIsPoison(LLVMGetOperand(user, i)))
            LLVMSetOperand(user, i, LLVMConstNull(LLVMTypeOf(LLVMGetOperand(user, i))));
}

// A plain conversion that is out of range would let LLVM do anything.
static void saturate(Llvm *llvm, LLVMValueRef conversion, const char *name) {
    LLVMValueRef operand = LLVMGetOperand(conversion, 0);
    LLVMTypeRef types[] = {LLVMTypeOf(conversion), LLVMTypeOf(operand)};
    llvm_replace(conversion, build_intrinsic(llvm, conversion, name, types, 2, &operand, 1));
}

// LLVM would fold this as fused where the operands are constants.
static void split_multiply_add(Llvm *llvm, LLVMValueRef call) {
    llvm_build_before(llvm, call);
    LLVMValueRef product =
        LLVMBuildFMul(llvm->builder, LLVMGetOperand(call, 0), LLVMGetOperand(call, 1), "");
    llvm_replace(call, LLVMBuildFAdd(llvm->builder, product, LLVMGetOperand(call, 2), ""));
}

static void specialize_call(Llvm *llvm, LLVMValueRef call) {
    LLVMValueRef callee = llvm_callee(call);
    if (llvm_calls_any(call, "llvm.fmuladd.")) {
        split_multiply_add(llvm, call);
    } else if (callee && !LLVMGetIntrinsicID(callee)) {
        llvm_remove_attribute(call, LLVMAttributeFunctionIndex, "convergent");
        llvm_remove_attribute(call, LLVMAttributeFunctionIndex, "noinline");
        llvm_remove_attribute(call, LLVMAttributeFunctionIndex, "alwaysinline");
    }
}

static void specialize_function(Llvm *llvm, LLVMValueRef function, bool keeps_restrict) {
    // Clang takes every function for one that may hold a barrier.
    if (g_str_equal(llvm_name(function), BARRIER_PRIMITIVE))
        llvm_add_attribute(function, LLVMAttributeFunctionIndex, "noduplicate", 0);
    else
        llvm_remove_attribute(function, LLVMAttributeFunctionIndex, "convergent");
    if (!keeps_restrict && !LLVMIsDeclaration(function))
        for (unsigned i = 0; i < LLVMCountParams(function); i++)
            llvm_remove_attribute(function, i + 1, "noalias");
    EACH_INSTRUCTION (instruction, function) {
        if (llvm_is_users(function))
            replace_poison(instruction);
        switch (LLVMGetInstructionOpcode(instruction)) {
        case LLVMAlloca:
            raise_alignment(instruction, 4);
            break;
        case LLVMSDiv:
        case LLVMSRem:
            if (llvm_is_users(function)) {
                freeze_overflow(llvm, instruction);
                guard_divisor(llvm, instruction);
            }
            break;
        case LLVMUDiv:
        case LLVMURem:
            if (llvm_is_users(function))
                guard_divisor(llvm, instruction);
            break;
        case LLVMFPToSI:
            saturate(llvm, instruction, "llvm.fptosi.sat");
            break;
        case LLVMFPToUI:
            saturate(llvm, instruction, "llvm.fptoui.sat");
            break;
        case LLVMCall:
            specialize_call(llvm, instruction);
            break;
        default:
            break;
        }
    }
}

void front_specialize(Llvm *llvm, LLVMValueRef kernel, const Le1KernelInfo *info,
                      const Le1Shape *shape) {
    LLVMModuleRef module = LLVMGetGlobalParent(kernel);
    LLVMSetDataLayout(module, DATA_LAYOUT);
    substitute(llvm, module, "__le1_local_size", shape->local);
    substitute(llvm, module, "__le1_dimensions", &shape->dimensions);
    substitute(llvm, module, "__le1_has_offset", &shape->has_offset);
    specialize_parameters(llvm, kernel, info);
    EACH_GLOBAL (global, module)
        raise_alignment(global, 4);
    // Through a barrier or a fence, other work-items reach what a restrict pointer points to.
    bool keeps_restrict = !LLVMGetNamedFunction(module, BARRIER_PRIMITIVE) &&
                          !LLVMGetNamedFunction(module, FENCE_PRIMITIVE);
    EACH_FUNCTION (function, module)
        specialize_function(llvm, function, keeps_restrict);
}
