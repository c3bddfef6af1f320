// The LLVM side of a custom operation. A unit takes and gives whole words, so narrower values and
// floats travel as their bits, zero-extended.
#include "compiler/custom/steps.h"
#include "compiler/front/steps.h"
#include "compiler/lower/lower.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

// No OpenCL C function can have these names.
#define WRAPPER "custom.wrapper"
#define CALLER "custom.caller"

static const char unrolling_passes[] =
    "function(loop-mssa(loop-rotate),loop(indvars),"
    "loop-unroll<O3;upperbound;no-partial;no-runtime;no-peeling>,"
    "sroa,instcombine<no-verify-fixpoint>,simplifycfg)";

// 0 for what is not a number or a vector of them.
static unsigned bits_of(LLVMTypeRef type) {
    switch (LLVMGetTypeKind(type)) {
    case LLVMIntegerTypeKind:
        return LLVMGetIntTypeWidth(type);
    case LLVMFloatTypeKind:
        return 32;
    case LLVMDoubleTypeKind:
        return 64;
    case LLVMVectorTypeKind:
        return LLVMGetVectorSize(type) * bits_of(LLVMGetElementType(type));
    default:
        return 0;
    }
}

static LLVMValueRef to_word(Llvm *llvm, LLVMValueRef value) {
    LLVMTypeRef bits = LLVMIntTypeInContext(llvm->context, bits_of(LLVMTypeOf(value)));
    return LLVMBuildZExtOrBitCast(llvm->builder, LLVMBuildBitCast(llvm->builder, value, bits, ""),
                                  llvm->word, "");
}

static LLVMValueRef from_word(Llvm *llvm, LLVMValueRef word, LLVMTypeRef type) {
    LLVMTypeRef bits = LLVMIntTypeInContext(llvm->context, bits_of(type));
    return LLVMBuildBitCast(llvm->builder, LLVMBuildTruncOrBitCast(llvm->builder, word, bits, ""),
                            type, "");
}

static LLVMTypeRef result_type(LLVMValueRef function) {
    return LLVMGetReturnType(LLVMGlobalGetValueType(function));
}

static bool check_signature(LLVMValueRef function, GError **error) {
    unsigned count = LLVMCountParams(function);
    if (llvm_is_kernel(function))
        return REFUSE(error, "it is a kernel");
    if (count > LE1_CUSTOM_INPUTS)
        return REFUSE(error, "it has %u inputs, and a unit takes at most %d", count,
                      LE1_CUSTOM_INPUTS);
    for (unsigned i = 0; i < count; i++) {
        unsigned bits = bits_of(LLVMTypeOf(LLVMGetParam(function, i)));
        if (bits == 0)
            return REFUSE(error, "its input %u is a pointer or a struct", i + 1);
        if (bits > 32)
            return REFUSE(error, "its input %u has %u bits, and a unit takes 32", i + 1, bits);
    }
    unsigned bits = bits_of(result_type(function));
    if (bits == 0)
        return REFUSE(error, "it does not return a number");
    return bits <= 32 || REFUSE(error, "its result has %u bits, and a unit gives 32", bits);
}

// What makes a call impure, or NULL. All of the runtime's primitives but its arithmetic do.
static const char *impurity(const char *callee) {
    if (!g_str_has_prefix(callee, "__le1_") || g_str_has_prefix(callee, "__le1_op_"))
        return NULL;
    if (g_str_equal(callee, PRINTF_FUNCTION))
        return "it prints";
    if (g_str_equal(callee, BARRIER_PRIMITIVE) || g_str_equal(callee, FENCE_PRIMITIVE))
        return "it has a barrier or a fence";
    return "it asks about its work-item or its launch";
}

static bool check_calls(const GPtrArray *functions, GError **error) {
    for (guint i = functions->len; i-- > 0;) {
        EACH_INSTRUCTION (instruction, (LLVMValueRef)functions->pdata[i]) {
            LLVMValueRef callee = llvm_callee(instruction);
            bool is_primitive =
                callee && (LLVMIsDeclaration(callee) || llvm_calls(instruction, PRINTF_FUNCTION));
            if (is_primitive && impurity(llvm_name(callee)))
                return REFUSE(error, "%s", impurity(llvm_name(callee)));
        }
    }
    return true;
}

static LLVMValueRef begin_function(Llvm *llvm, LLVMModuleRef module, const char *name,
                                   LLVMTypeRef type) {
    LLVMValueRef function = LLVMAddFunction(module, name, type);
    LLVMPositionBuilderAtEnd(llvm->builder,
                             LLVMAppendBasicBlockInContext(llvm->context, function, ""));
    LLVMSetCurrentDebugLocation2(llvm->builder, NULL);
    return function;
}

static LLVMValueRef add_wrapper(Llvm *llvm, LLVMValueRef function) {
    LLVMTypeRef words[LE1_CUSTOM_INPUTS] = {llvm->word, llvm->word, llvm->word};
    LLVMValueRef wrapper =
        begin_function(llvm, LLVMGetGlobalParent(function), WRAPPER,
                       LLVMFunctionType(llvm->word, words, LE1_CUSTOM_INPUTS, false));
    LLVMValueRef args[LE1_CUSTOM_INPUTS];
    unsigned count = LLVMCountParams(function);
    for (unsigned i = 0; i < count; i++)
        args[i] = from_word(llvm, LLVMGetParam(wrapper, i), LLVMTypeOf(LLVMGetParam(function, i)));
    LLVMValueRef call =
        LLVMBuildCall2(llvm->builder, LLVMGlobalGetValueType(function), function, args, count, "");
    LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(function));
    LLVMBuildRet(llvm->builder, to_word(llvm, call));
    return wrapper;
}

// Lowering starts from a kernel, and takes the treatment of subnormals from it.
static LLVMValueRef add_caller(Llvm *llvm, LLVMModuleRef module, LLVMAttributeRef flushing) {
    LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(llvm->context), NULL, 0, false);
    LLVMValueRef caller = begin_function(llvm, module, CALLER, type), zero = llvm_word(llvm, 0);
    llvm_build_call(llvm, WRAPPER, llvm->word, LE1_CUSTOM_INPUTS,
                    (LLVMValueRef[]){zero, zero, zero});
    LLVMBuildRetVoid(llvm->builder);
    if (flushing)
        LLVMAddAttributeAtIndex(caller, LLVMAttributeFunctionIndex, flushing);
    return caller;
}

// Does what `#pragma unroll` on each loop would.
static void unroll_fully(Llvm *llvm, LLVMValueRef function) {
    static const char kind[] = "llvm.loop", request[] = "llvm.loop.unroll.full";
    LLVMMetadataRef text = LLVMMDStringInContext2(llvm->context, request, strlen(request));
    LLVMMetadataRef items[] = {LLVMTemporaryMDNode(llvm->context, NULL, 0),
                               LLVMMDNodeInContext2(llvm->context, &text, 1)};
    LLVMMetadataRef loop = LLVMMDNodeInContext2(llvm->context, items, G_N_ELEMENTS(items));
    LLVMMetadataReplaceAllUsesWith(items[0], loop); // a loop's node names itself first
    EACH_INSTRUCTION (instruction, function)
        if (LLVMIsABranchInst(instruction))
            LLVMSetMetadata(instruction, llvm_metadata_kind(llvm, kind),
                            LLVMMetadataAsValue(llvm->context, loop));
    llvm_run_passes(LLVMGetGlobalParent(function), unrolling_passes);
}

IrUnit *custom_isolate(Llvm *llvm, LLVMValueRef function, GError **error) {
    const Le1KernelInfo no_parameters = {0};
    const Le1Shape shape = {1, {1, 1, 1}};
    LLVMModuleRef module = LLVMGetGlobalParent(function);
    g_autoptr(GPtrArray) functions = g_ptr_array_new();
    llvm_order_callees(function, functions);
    if (!check_signature(function, error) || !check_calls(functions, error))
        return NULL;
    LLVMAttributeRef flushing = llvm_flushing_attribute(function);

    EACH_FUNCTION (other, module)
        if (!LLVMIsDeclaration(other))
            LLVMSetLinkage(other, LLVMInternalLinkage);
    LLVMValueRef wrapper = add_wrapper(llvm, function);
    llvm_run_passes(module, "globaldce");
    front_specialize(llvm, wrapper, &no_parameters, &shape);
    if (!front_inline(llvm, wrapper, false, error))
        return NULL;
    EACH_FUNCTION (other, module)
        if (other != wrapper && !LLVMIsDeclaration(other))
            llvm_add_attribute(other, LLVMAttributeFunctionIndex, "alwaysinline", 0);
    llvm_run_passes(module, "always-inline,globaldce");
    front_optimize(llvm, wrapper, &shape);
    unroll_fully(llvm, wrapper);
    llvm_run_passes(module, LOWER_PREPARATION);
    return lower_kernel(llvm, add_caller(llvm, module, flushing), &no_parameters, &shape, false,
                        error);
}

void custom_replace_calls(Llvm *llvm, LLVMValueRef function, uint32_t unit, uint32_t latency) {
    static const char *const attributes[] = {"memory", "nounwind", "willreturn", "speculatable"};
    g_autofree char *name = g_strdup_printf(CUSTOM_PRIMITIVE "%u.%u", unit, latency);
    g_autoptr(GPtrArray) calls = llvm_calls_of(LLVMGetGlobalParent(function), llvm_name(function));
    for (guint i = 0; i < calls->len; i++) {
        LLVMValueRef call = calls->pdata[i], args[LE1_CUSTOM_INPUTS];
        llvm_build_before(llvm, call);
        for (unsigned input = 0; input < LE1_CUSTOM_INPUTS; input++)
            args[input] = input < LLVMGetNumArgOperands(call)
                              ? to_word(llvm, LLVMGetOperand(call, input))
                              : llvm_word(llvm, 0);
        LLVMValueRef result = llvm_build_call(llvm, name, llvm->word, LE1_CUSTOM_INPUTS, args);
        for (size_t j = 0; j < G_N_ELEMENTS(attributes); j++)
            llvm_add_attribute(llvm_callee(result), LLVMAttributeFunctionIndex, attributes[j], 0);
        llvm_replace(call, from_word(llvm, result, LLVMTypeOf(call)));
    }
}
