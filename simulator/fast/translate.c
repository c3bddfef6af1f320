// LLVM's code generator and linker, without its optimiser: the steps are optimised code already.
#include "simulator/fast/translate.h"

#include <llvm-c/Core.h>
#include <llvm-c/LLJIT.h>
#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>

struct Le1Translator {
    LLVMOrcLLJITRef linker;
    LLVMTargetMachineRef generators[2]; // quick, optimising
    uint32_t named;                     // functions so far
};

static bool succeeded(LLVMErrorRef error) {
    if (error)
        LLVMConsumeError(error);
    return !error;
}

static void *initialize_llvm(G_GNUC_UNUSED void *unused) {
    return GINT_TO_POINTER(!LLVMInitializeNativeTarget() && !LLVMInitializeNativeAsmPrinter());
}

static void ignore_error(G_GNUC_UNUSED void *unused, LLVMErrorRef error) {
    LLVMConsumeError(error);
}

Le1Translator *le1_translator_new(void) {
    static GOnce once = G_ONCE_INIT; // LLVM's own registry of targets is global
    LLVMOrcLLJITRef linker;
    if (!g_once(&once, initialize_llvm, NULL) || !succeeded(LLVMOrcCreateLLJIT(&linker, NULL)))
        return NULL;
    LLVMOrcExecutionSessionSetErrorReporter(LLVMOrcLLJITGetExecutionSession(linker), ignore_error,
                                            NULL);
    Le1Translator *translator = g_new0(Le1Translator, 1);
    translator->linker = linker;
    return translator;
}

void le1_translator_free(Le1Translator *translator) {
    if (!translator)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(translator->generators); i++)
        if (translator->generators[i])
            LLVMDisposeTargetMachine(translator->generators[i]);
    succeeded(LLVMOrcDisposeLLJIT(translator->linker));
    g_free(translator);
}

static LLVMTargetMachineRef generator(Le1Translator *translator, bool optimize) {
    if (!translator->generators[optimize]) {
        const char *triple = LLVMOrcLLJITGetTripleString(translator->linker);
        LLVMTargetRef target;
        if (LLVMGetTargetFromTriple(triple, &target, NULL))
            g_assert_not_reached(); // the linker was made for it
        char *cpu = LLVMGetHostCPUName(), *features = LLVMGetHostCPUFeatures();
        translator->generators[optimize] = LLVMCreateTargetMachine(
            target, triple, cpu, features, optimize ? LLVMCodeGenLevelLess : LLVMCodeGenLevelNone,
            LLVMRelocPIC, LLVMCodeModelSmall);
        LLVMDisposeMessage(cpu);
        LLVMDisposeMessage(features);
    }
    return translator->generators[optimize];
}

static const char *function_name(char name[static 16], uint32_t number) {
    g_snprintf(name, 16, "le1_%u", number);
    return name;
}

// Returns the blocks' object file, or NULL.
static LLVMMemoryBufferRef compile(Le1Translator *translator, Le1Block *const *blocks,
                                   uint32_t count, bool optimize) {
    LLVMContextRef context = LLVMContextCreate();
    LLVMContextSetDiscardValueNames(context, true);
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext("blocks", context);
    LLVMSetTarget(module, LLVMOrcLLJITGetTripleString(translator->linker));
    LLVMSetDataLayout(module, LLVMOrcLLJITGetDataLayoutStr(translator->linker));
    char name[16];
    for (uint32_t i = 0; i < count; i++)
        le1_emit_block(module, function_name(name, translator->named + i), blocks[i]);
    char *message = NULL;
    LLVMMemoryBufferRef object = NULL;
    if (LLVMTargetMachineEmitToMemoryBuffer(generator(translator, optimize), module, LLVMObjectFile,
                                            &message, &object))
        g_clear_pointer(&object, LLVMDisposeMemoryBuffer);
    LLVMDisposeMessage(message);
    LLVMContextDispose(context);
    return object;
}

void le1_translate(Le1Translator *translator, Le1Block *const *blocks, uint32_t count,
                   bool optimize) {
    LLVMOrcLLJITRef linker = translator->linker;
    LLVMMemoryBufferRef object = compile(translator, blocks, count, optimize);
    if (!object ||
        !succeeded(LLVMOrcLLJITAddObjectFile(linker, LLVMOrcLLJITGetMainJITDylib(linker), object)))
        return;
    for (uint32_t i = 0; i < count; i++) {
        char name[16];
        LLVMOrcExecutorAddress address;
        if (succeeded(
                LLVMOrcLLJITLookup(linker, &address, function_name(name, translator->named++))))
            blocks[i]->run = (Le1BlockFunction *)address;
    }
}
