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
    LLVMValueRef callee = llvm_callee(instruction);
    if (callee && (g_str_has_prefix(llvm_name(callee), "llvm.lifetime.") ||
                   g_str_has_prefix(llvm_name(callee), ACCESS_MARK)))
        return 0;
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

static bool fits_registers(LLVMValueRef function) {
    uint32_t words = 0;
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        if (llvm_by_value_type(function, i))
            return false;
        words += lower_word_count(LLVMTypeOf(LLVMGetParam(function, i)));
    }
    return words <= IR_MAX_PARAMETERS &&
           lower_word_count(LLVMGetReturnType(LLVMGlobalGetValueType(function))) <= IR_MAX_RESULTS;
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

bool front_inline(LLVMValueRef kernel, bool is_checked, GError **error) {
    g_autoptr(GPtrArray) functions = g_ptr_array_new();
    LLVMValueRef recursive = llvm_order_callees(kernel, functions);
    g_assert(!recursive);
    g_autofree Summary *all = g_new(Summary, functions->len);
    g_autoptr(GHashTable) summaries = g_hash_table_new(NULL, NULL);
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
        g_hash_table_insert(summaries, function, &all[i]);
        llvm_remove_attribute(function, LLVMAttributeFunctionIndex, "optnone");
        llvm_remove_attribute(function, LLVMAttributeFunctionIndex, "noinline");
        llvm_remove_attribute(function, LLVMAttributeFunctionIndex, "alwaysinline");
        if (all[i].is_inlined)
            llvm_add_attribute(function, LLVMAttributeFunctionIndex, "alwaysinline", 0);
    }
    llvm_run_passes(LLVMGetGlobalParent(kernel),
                    "function(lower-expect,sroa),always-inline,globaldce");
    return true;
}
