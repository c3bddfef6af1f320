// Linking the built-in functions: our runtime's, and libclc's where the runtime has none.
#include "compiler/front/steps.h"
#include "compiler/runtime/primitives.h"
#include "compiler/runtime/runtime.h"

// The program's names become private, so that none can stand in for one of the libraries'.
static void keep_only_kernels(LLVMModuleRef module) {
    EACH_FUNCTION (function, module)
        if (!LLVMIsDeclaration(function))
            LLVMSetLinkage(function,
                           llvm_is_kernel(function) ? LLVMExternalLinkage : LLVMInternalLinkage);
    EACH_GLOBAL (global, module)
        if (LLVMGetLinkage(global) != LLVMAppendingLinkage && !LLVMIsDeclaration(global))
            LLVMSetLinkage(global, LLVMInternalLinkage);
    llvm_run_passes(module, "globaldce");
}

// Later steps trust what bears one of our names.
static bool check_name(LLVMValueRef global, GError **error) {
    return !g_str_has_prefix(llvm_name(global), RESERVED_PREFIX) ||
           le1_fail(error, LE1_ERROR_BUILD, "the name '%s' is reserved", llvm_name(global));
}

static bool check_names(LLVMModuleRef module, GError **error) {
    EACH_GLOBAL (global, module)
        if (!check_name(global, error))
            return false;
    EACH_FUNCTION (function, module)
        if (!check_name(function, error))
            return false;
    return true;
}

static void store_at_word(Llvm *llvm, LLVMValueRef value, LLVMValueRef words, uint32_t index) {
    LLVMValueRef offset = llvm_word(llvm, index);
    LLVMValueRef address = LLVMBuildGEP2(llvm->builder, llvm->word, words, &offset, 1, "");
    LLVMSetAlignment(LLVMBuildStore(llvm->builder, value, address), 4);
}

// Packs the arguments as compiler/runtime/printf_record.h describes.
static void rewrite_printf(Llvm *llvm, LLVMValueRef call, LLVMTargetDataRef layout) {
    unsigned count = LLVMGetNumArgOperands(call);
    g_autofree uint32_t *starts = g_new0(uint32_t, count + 1);
    for (unsigned i = 1; i < count; i++) {
        uint32_t bytes = LLVMABISizeOfType(layout, LLVMTypeOf(LLVMGetOperand(call, i)));
        starts[i + 1] = starts[i] + 1 + (bytes + 3) / 4;
    }
    LLVMTypeRef type = LLVMArrayType2(llvm->word, starts[count]);
    llvm_build_at_entry(llvm, LLVMGetBasicBlockParent(LLVMGetInstructionParent(call)));
    LLVMValueRef words = LLVMBuildAlloca(llvm->builder, type, "");
    llvm_build_before(llvm, call);
    for (unsigned i = 1; i < count; i++) {
        LLVMValueRef argument = LLVMGetOperand(call, i);
        uint32_t bytes = LLVMABISizeOfType(layout, LLVMTypeOf(argument));
        // The whole record is copied, so its padding must not be whatever the stack held.
        if (bytes % 4 || bytes != LLVMStoreSizeOfType(layout, LLVMTypeOf(argument)))
            for (uint32_t word = starts[i] + 1; word < starts[i + 1]; word++)
                store_at_word(llvm, llvm_word(llvm, 0), words, word);
        store_at_word(llvm, llvm_word(llvm, bytes), words, starts[i]);
        store_at_word(llvm, argument, words, starts[i] + 1);
    }
    LLVMValueRef args[] = {LLVMGetOperand(call, 0), words, llvm_word(llvm, starts[count])};
    llvm_replace(call, llvm_build_call(llvm, PRINTF_FUNCTION, llvm->word, 3, args));
}

static bool is_missing(LLVMValueRef function) {
    return LLVMIsDeclaration(function) && LLVMGetFirstUse(function) &&
           !LLVMGetIntrinsicID(function) && !g_str_has_prefix(llvm_name(function), RESERVED_PREFIX);
}

static LLVMValueRef first_missing(LLVMModuleRef module) {
    EACH_FUNCTION (function, module)
        if (is_missing(function))
            return function;
    return NULL;
}

// The linker takes a `linkonce` definition only where it is needed. libclc's are so already.
static bool link_runtime(Llvm *llvm, LLVMModuleRef module, GError **error) {
    g_autoptr(GBytes) bitcode = le1_runtime_builtins();
    LLVMModuleRef runtime = llvm_read_lazily(llvm, bitcode, error);
    if (!runtime)
        return false;
    EACH_FUNCTION (function, runtime)
        if (!LLVMIsDeclaration(function) && LLVMGetLinkage(function) == LLVMExternalLinkage)
            LLVMSetLinkage(function, LLVMLinkOnceODRLinkage);
    return llvm_link(llvm, module, runtime, error);
}

static bool link_libclc(Llvm *llvm, LLVMModuleRef module, GError **error) {
    g_autoptr(GError) cause = NULL;
    g_autoptr(GMappedFile) file = g_mapped_file_new(LE1_LIBCLC, false, &cause);
    if (!file)
        return le1_fail(error, LE1_ERROR_FAILED, "cannot read libclc: %s", cause->message);
    g_autoptr(GBytes) bitcode = g_mapped_file_get_bytes(file);
    LLVMModuleRef libclc = llvm_read_lazily(llvm, bitcode, error);
    if (!libclc)
        return false;
    // The runtime mends some functions around libclc's own, which it calls by a prefixed name.
    EACH_FUNCTION (function, module) {
        const char *name = llvm_name(function);
        if (!is_missing(function) || !g_str_has_prefix(name, LE1_LIBCLC_PREFIX))
            continue;
        LLVMValueRef original = LLVMGetNamedFunction(libclc, name + strlen(LE1_LIBCLC_PREFIX));
        if (original)
            LLVMSetValueName2(original, name, strlen(name));
    }
    return llvm_link(llvm, module, libclc, error);
}

bool front_link_builtins(Llvm *llvm, LLVMModuleRef module, GError **error) {
    keep_only_kernels(module);
    if (!check_names(module, error))
        return false;
    g_autoptr(GPtrArray) calls = llvm_calls_of(module, "printf");
    for (unsigned i = 0; i < calls->len; i++)
        rewrite_printf(llvm, calls->pdata[i], LLVMGetModuleDataLayout(module));

    // Each library calls the other. Many programs need nothing of libclc, which is slow to open.
    if (!link_runtime(llvm, module, error))
        return false;
    g_autofree char *last_missing = NULL;
    for (LLVMValueRef missing; (missing = first_missing(module));) {
        if (g_strcmp0(llvm_name(missing), last_missing) == 0)
            return le1_fail(error, LE1_ERROR_BUILD, "the function '%s' is not defined",
                            last_missing);
        g_free(last_missing);
        last_missing = g_strdup(llvm_name(missing));
        if (!link_libclc(llvm, module, error) ||
            (first_missing(module) && !link_runtime(llvm, module, error)))
            return false;
    }
    EACH_GLOBAL (global, module)
        if (LLVMIsDeclaration(global) && LLVMGetFirstUse(global))
            return le1_fail(error, LE1_ERROR_BUILD, "the variable '%s' is not defined",
                            llvm_name(global));
    keep_only_kernels(module);
    return true;
}
