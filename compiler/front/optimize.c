// LLVM's standard passes, less those that would hide from the later analyses which branches the
// whole group takes together (jump threading, unswitching, partial redundancy elimination), and
// those that suit other machines (vectorisers, loop idioms, lookup tables).
#include "compiler/front/steps.h"

#include "machine/abi.h"

#include <string.h>

#define COMBINE "instcombine<no-verify-fixpoint>,"
// Merges blocks, but runs nothing ahead of its condition.
#define TIDY "simplifycfg<no-speculate-blocks>,"
#define HOIST "loop-mssa(loop-rotate,licm<no-allowspeculation>),"

static const char first_passes[] =
    "function(lower-constant-intrinsics,sroa,early-cse<memssa>," TIDY COMBINE
    "simplifycfg<no-speculate-blocks>)";

// Unrolling small loops fully is what turns private arrays into registers.
static const char loop_passes[] =
    "function(" HOIST TIDY "loop(indvars,loop-deletion),"
    "loop-unroll<O3;full-unroll-max=32;no-partial;no-runtime;no-peeling;no-upperbound>,"
    "sroa,scalarizer,gvn<no-pre;no-load-pre>," COMBINE "simplifycfg<no-speculate-blocks>)";

static const char last_passes[] =
    "function(simplifycfg," COMBINE "simplifycfg<hoist-common-insts;sink-common-insts>," HOIST
    "early-cse<memssa>,dse,infer-alignment," COMBINE "adce,simplifycfg),globaldce";

static void attach(Llvm *llvm, LLVMValueRef instruction, const char *name, LLVMMetadataRef *items,
                   size_t count) {
    LLVMMetadataRef node = LLVMMDNodeInContext2(llvm->context, items, count);
    LLVMSetMetadata(instruction, llvm_metadata_kind(llvm, name),
                    LLVMMetadataAsValue(llvm->context, node));
}

static void bound(Llvm *llvm, LLVMValueRef id, uint32_t count) {
    LLVMMetadataRef range[] = {LLVMValueAsMetadata(llvm_word(llvm, 0)),
                               LLVMValueAsMetadata(llvm_word(llvm, count))};
    attach(llvm, id, "range", range, 2);
}

// Asks for each id once, at the start, and tells LLVM its range.
static void gather_ids(Llvm *llvm, LLVMValueRef kernel, const Le1Shape *shape) {
    LLVMModuleRef module = LLVMGetGlobalParent(kernel);
    g_autoptr(GPtrArray) id_calls = llvm_calls_of(module, LOCAL_ID_PRIMITIVE);
    g_autoptr(GPtrArray) group_calls = llvm_calls_of(module, GROUP_PRIMITIVE);
    LLVMValueRef ids[3], zero = llvm_word(llvm, 0);
    llvm_build_at_entry(llvm, kernel);
    for (unsigned d = 0; d < 3; d++) {
        ids[d] = zero;
        if (shape->local[d] == 1 || !id_calls->len)
            continue;
        LLVMValueRef dimension = llvm_word(llvm, d);
        ids[d] = llvm_build_call(llvm, LOCAL_ID_PRIMITIVE, llvm->word, 1, &dimension);
        bound(llvm, ids[d], shape->local[d]);
    }
    LLVMValueRef group =
        group_calls->len ? llvm_build_call(llvm, GROUP_PRIMITIVE, llvm->word, 0, NULL) : NULL;
    if (group)
        bound(llvm, group,
              LE1_MAX_LAUNCH_ITEMS / shape->local[0] / shape->local[1] / shape->local[2]);
    for (unsigned i = 0; i < group_calls->len; i++)
        llvm_replace(group_calls->pdata[i], group);
    for (unsigned i = 0; i < id_calls->len; i++) {
        LLVMValueRef call = id_calls->pdata[i];
        llvm_replace(call, ids[LLVMConstIntGetZExtValue(LLVMGetOperand(call, 0))]);
    }
}

// Without a target LLVM does not know that address spaces are disjoint. Alias scopes tell it.
static void separate_spaces(Llvm *llvm, LLVMModuleRef module) {
    static const char *const names[] = {"private", "global", "local", "constant"};
    static const unsigned spaces[] = {SPACE_PRIVATE, SPACE_GLOBAL, SPACE_LOCAL, SPACE_CONSTANT};
    enum { COUNT = G_N_ELEMENTS(spaces) };
    LLVMMetadataRef title = LLVMMDStringInContext2(llvm->context, "spaces", strlen("spaces"));
    LLVMMetadataRef domain = LLVMMDNodeInContext2(llvm->context, &title, 1);
    LLVMMetadataRef scopes[2 * COUNT]; // twice over, so that the others follow each one
    for (unsigned i = 0; i < COUNT; i++) {
        LLVMMetadataRef scope[] = {
            LLVMMDStringInContext2(llvm->context, names[i], strlen(names[i])), domain};
        scopes[i] = scopes[COUNT + i] = LLVMMDNodeInContext2(llvm->context, scope, 2);
    }
    EACH_FUNCTION (function, module) {
        EACH_INSTRUCTION (access, function) {
            if (!LLVMIsALoadInst(access) && !LLVMIsAStoreInst(access))
                continue;
            LLVMValueRef pointer = LLVMGetOperand(access, LLVMIsAStoreInst(access) ? 1 : 0);
            for (unsigned i = 0; i < COUNT; i++) {
                if (llvm_address_space(pointer) != spaces[i])
                    continue;
                attach(llvm, access, "alias.scope", &scopes[i], 1);
                attach(llvm, access, "noalias", &scopes[i + 1], COUNT - 1);
            }
        }
    }
}

// LLVM would move a load from a local variable above the test that guards it, where it races with
// the stores of other work-items. It leaves alone a variable that may not exist.
static void forbid_speculation(LLVMModuleRef module) {
    EACH_GLOBAL (variable, module)
        if (llvm_address_space(variable) == SPACE_LOCAL) {
            LLVMSetInitializer(variable, NULL);
            LLVMSetLinkage(variable, LLVMExternalWeakLinkage);
        }
}

static bool is_float(LLVMTypeRef type) {
    if (LLVMGetTypeKind(type) == LLVMVectorTypeKind)
        type = LLVMGetElementType(type);
    return LLVMGetTypeKind(type) == LLVMFloatTypeKind ||
           LLVMGetTypeKind(type) == LLVMDoubleTypeKind;
}

// Whether LLVM takes for one cheap instruction what is a whole routine here.
static bool is_costly(LLVMValueRef instruction) {
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMFAdd:
    case LLVMFSub:
    case LLVMFMul:
    case LLVMFDiv:
    case LLVMFRem:
    case LLVMFCmp:
    case LLVMFPExt:
    case LLVMFPTrunc:
    case LLVMSIToFP:
    case LLVMUIToFP:
        return true;
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMURem:
    case LLVMSRem:
        return LLVMGetTypeKind(LLVMTypeOf(instruction)) != LLVMIntegerTypeKind ||
               LLVMGetIntTypeWidth(LLVMTypeOf(instruction)) > 32;
    case LLVMCall:
        return LLVMIsAIntrinsicInst(instruction) && LLVMGetNumArgOperands(instruction) &&
               is_float(LLVMTypeOf(LLVMGetOperand(instruction, 0)));
    default:
        return false;
    }
}

// Each mark has a number of its own, or the marks of two arms would be merged.
static void mark_costly_blocks(Llvm *llvm, LLVMModuleRef module) {
    LLVMBasicBlockRef marked = NULL;
    LLVMValueRef mark = NULL;
    uint32_t count = 0;
    EACH_FUNCTION (function, module) {
        EACH_INSTRUCTION (instruction, function) {
            if (LLVMGetInstructionParent(instruction) == marked || !is_costly(instruction))
                continue;
            marked = LLVMGetInstructionParent(instruction);
            LLVMValueRef number = llvm_word(llvm, count++);
            llvm_build_before(llvm, instruction);
            mark = llvm_callee(llvm_build_call(llvm, COSTLY_MARK,
                                               LLVMVoidTypeInContext(llvm->context), 1, &number));
        }
    }
    if (!mark)
        return;
    llvm_hide_effects(mark);
    llvm_add_attribute(mark, LLVMAttributeFunctionIndex, "willreturn", 0);
}

void front_optimize(Llvm *llvm, LLVMValueRef kernel, const Le1Shape *shape) {
    LLVMModuleRef module = LLVMGetGlobalParent(kernel);
    gather_ids(llvm, kernel, shape);
    forbid_speculation(module);
    llvm_run_passes(module, first_passes);
    separate_spaces(llvm, module);
    llvm_run_passes(module, loop_passes);
    mark_costly_blocks(llvm, module);
    llvm_run_passes(module, last_passes);
}
