// The order of the steps from a program to a lowered kernel.
#include "compiler/front/front.h"

#include "compiler/front/steps.h"
#include "compiler/lower/lower.h"

static void dump(GString *passes, const char *title, LLVMModuleRef module) {
    if (!passes)
        return;
    g_string_append_printf(passes, "=== %s\n", title);
    EACH_FUNCTION (function, module) {
        if (LLVMIsDeclaration(function))
            continue;
        char *text = LLVMPrintValueToString(function);
        g_string_append(passes, text);
        LLVMDisposeMessage(text);
    }
}

// Reads only the kernel and what it needs: the linker takes nothing internal unless it is used.
static LLVMModuleRef extract_kernel(Llvm *llvm, const Le1Program *program, const char *kernel,
                                    GError **error) {
    GBytes *bitcode = front_linked_bitcode(program, error);
    LLVMModuleRef whole = bitcode ? llvm_read_lazily(llvm, bitcode, error) : NULL;
    if (!whole)
        return NULL;
    EACH_FUNCTION (function, whole)
        if (llvm_is_kernel(function) && !g_str_equal(llvm_name(function), kernel))
            LLVMSetLinkage(function, LLVMInternalLinkage);
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext(kernel, llvm->context);
    return llvm_link(llvm, module, whole, error) ? module : NULL;
}

IrUnit *front_translate(const Le1Program *program, const char *kernel, const Le1Shape *shape,
                        FrontBarriers barriers, bool has_mac, GString *passes, GError **error) {
    const Le1KernelInfo *info = le1_program_find_kernel(program, kernel);
    if (!info) {
        le1_fail(error, LE1_ERROR_INPUT, "the program has no kernel named '%s'", kernel);
        return NULL;
    }
    g_autoptr(Llvm) llvm = llvm_new();
    LLVMModuleRef module = extract_kernel(llvm, program, kernel, error);
    if (!module)
        return NULL;
    LLVMValueRef function = LLVMGetNamedFunction(module, kernel);
    bool prints = LLVMGetNamedFunction(module, PRINTF_FUNCTION) != NULL;
    dump(passes, "clang", module);
    front_specialize(llvm, function, info, shape);
    bool is_checked = front_is_checked(program);
    if (is_checked)
        front_mark_accesses(llvm, module);
    if (!front_inline(llvm, function, is_checked, error))
        return NULL;
    if (is_checked)
        front_check_accesses(llvm, function, info);
    front_optimize(llvm, function, shape);
    if (barriers == FRONT_BARRIERS_AS_STATES)
        front_barriers_to_states(llvm, function);
    llvm_run_passes(module, LOWER_PREPARATION);
    dump(passes, "llvm", module);
    IrUnit *unit = lower_kernel(llvm, function, info, shape, has_mac, error);
    if (unit)
        unit->prints = prints;
    return unit;
}
