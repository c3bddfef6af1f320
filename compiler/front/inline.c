// Which functions stay calls. Inlining is the rule, since a call ends a block and stops work-items
// from being interleaved. A function stays where copies of it would add much code.
#include "compiler/front/steps.h"

#include "compiler/ir/ir.h"
#include "compiler/lower/lower.h"

// In LLVM instructions, by lane.
enum { SMALL_FUNCTION = 60, MOST_GROWTH = 400 };

typedef struct {
    uint64_t size; // with all that is inlined into it
    bool needs_kernel;
    bool is_inlined;
} Summary;

// Clang keeps every variable in memory, which costs nothing once it has become a register.
static uint64_t size_of(LLVMValueRef instruction) {
    if (llvm_calls_any(instruction, "llvm.lifetime.") || llvm_calls_any(instruction, ACCESS_MARK))
        return 0;
    if (front_is_large_aggregate(LLVMTypeOf(instruction)))
        return 1;
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMAlloca:
    case LLVMBitCast:
    case LLVMPHI:
    case LLVMExtractElement:
    case LLVMInsertElement:
    case LLVMShuffleVector:
        return 0;
    case LLVMLoad:
        return !LLVMIsAAllocaInst(LLVMGetOperand(instruction, 0));
    case LLVMStore:
        return !LLVMIsAAllocaInst(LLVMGetOperand(instruction, 1));
    default:
        return MAX(1, lower_word_count(LLVMTypeOf(instruction)));
    }
}

static Summary summarize(LLVMValueRef function, GHashTable *summaries) {
    g_autoptr(GHashTable) locals = g_hash_table_new(NULL, NULL);
    llvm_find_local_variables(function, locals);
    Summary summary = {.needs_kernel = g_hash_table_size(locals) > 0};
    EACH_INSTRUCTION (instruction, function) {
        const Summary *inner = g_hash_table_lookup(summaries, llvm_callee(instruction));
        if (inner && inner->is_inlined) {
            summary.size = MIN(summary.size + inner->size, UINT32_MAX);
            summary.needs_kernel |= inner->needs_kernel;
        } else {
            summary.size += size_of(instruction);
            summary.needs_kernel |= llvm_calls(instruction, BARRIER_PRIMITIVE) ||
                                    llvm_calls(instruction, LOCAL_ID_PRIMITIVE) ||
                                    llvm_calls(instruction, GROUP_PRIMITIVE);
        }
    }
    return summary;
}

static LLVMTypeRef result_type(LLVMValueRef function) {
    return LLVMGetReturnType(LLVMGlobalGetValueType(function));
}

static bool fits_registers(LLVMValueRef function) {
    uint32_t words = 0;
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        if (llvm_by_value_type(function, i))
            return false;
        words += lower_word_count(LLVMTypeOf(LLVMGetParam(function, i)));
    }
    return words <= IR_MAX_PARAMETERS && lower_word_count(result_type(function)) <= IR_MAX_RESULTS;
}

static bool should_inline(LLVMValueRef function, const Summary *summary) {
    if (summary->needs_kernel || !fits_registers(function))
        return true;
    if (llvm_has_attribute(function, "noinline"))
        return false;
    uint64_t calls = 0;
    for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use))
        calls++;
    return summary->size <= SMALL_FUNCTION || summary->size * (calls - 1) <= MOST_GROWTH;
}

bool front_inline(Llvm *llvm, LLVMValueRef kernel, bool is_checked, GError **error) {
    g_autoptr(GPtrArray) functions = g_ptr_array_new();
    LLVMValueRef recursive = llvm_order_callees(kernel, functions);
    g_assert(!recursive);
    g_autofree Summary *all = g_new(Summary, functions->len);
    g_autoptr(GHashTable) summaries = g_hash_table_new(NULL, NULL);
    bool has_large_return = false;
    for (unsigned i = 0; i < functions->len; i++) {
        LLVMValueRef function = functions->pdata[i];
        all[i] = summarize(function, summaries);
        if (all[i].size > LE1_MAX_KERNEL_OPERATIONS)
            return le1_fail(error, LE1_ERROR_LIMIT,
                            "with its calls inlined, '%s' passes the limit of %d operations",
                            llvm_name(function), LE1_MAX_KERNEL_OPERATIONS);
        all[i].is_inlined =
            function != kernel && (should_inline(function, &all[i]) ||
                                   (is_checked && front_is_pointer_builtin(function)));
        has_large_return |= front_is_large_aggregate(result_type(function));
        g_hash_table_insert(summaries, function, &all[i]);
        llvm_remove_attribute(function, LLVMAttributeFunctionIndex, "optnone");
        llvm_remove_attribute(function, LLVMAttributeFunctionIndex, "noinline");
        llvm_remove_attribute(function, LLVMAttributeFunctionIndex, "alwaysinline");
        if (all[i].is_inlined)
            llvm_add_attribute(function, LLVMAttributeFunctionIndex, "alwaysinline", 0);
    }
    LLVMModuleRef module = LLVMGetGlobalParent(kernel);
    if (has_large_return) { // before SROA splits it
        llvm_run_passes(module, "always-inline,globaldce");
        front_copy_returns(llvm, module);
    }
    llvm_run_passes(module, "function(lower-expect,sroa),always-inline,globaldce");
    return true;
}
