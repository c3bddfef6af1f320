#include "compiler/front/module.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Linker.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <string.h>

// Without a handler LLVM prints its diagnostics, and exits after an error.
static void keep_error(LLVMDiagnosticInfoRef diagnostic, void *errors) {
    if (LLVMGetDiagInfoSeverity(diagnostic) != LLVMDSError)
        return;
    char *text = LLVMGetDiagInfoDescription(diagnostic);
    g_string_append(errors, text);
    LLVMDisposeMessage(text);
}

Llvm *llvm_new(void) {
    Llvm *llvm = g_new(Llvm, 1);
    llvm->context = LLVMContextCreate();
    llvm->builder = LLVMCreateBuilderInContext(llvm->context);
    llvm->word = LLVMInt32TypeInContext(llvm->context);
    llvm->errors = g_string_new(NULL);
    LLVMContextSetDiagnosticHandler(llvm->context, keep_error, llvm->errors);
    LLVMContextSetDiscardValueNames(llvm->context, true);
    return llvm;
}

void llvm_free(Llvm *llvm) {
    LLVMDisposeBuilder(llvm->builder);
    LLVMContextDispose(llvm->context);
    g_string_free(llvm->errors, true);
    g_free(llvm);
}

static LLVMMemoryBufferRef view_of(GBytes *bytes) {
    return LLVMCreateMemoryBufferWithMemoryRange(g_bytes_get_data(bytes, NULL),
                                                 g_bytes_get_size(bytes), "", false);
}

static LLVMModuleRef unreadable(const Llvm *llvm, GError **error) {
    le1_fail(error, LE1_ERROR_INPUT, "cannot read LLVM bitcode: %s", llvm->errors->str);
    return NULL;
}

LLVMModuleRef llvm_read(Llvm *llvm, GBytes *bitcode, GError **error) {
    LLVMMemoryBufferRef buffer = view_of(bitcode);
    LLVMModuleRef module;
    bool failed = LLVMParseBitcodeInContext2(llvm->context, buffer, &module);
    LLVMDisposeMemoryBuffer(buffer);
    return failed ? unreadable(llvm, error) : module;
}

LLVMModuleRef llvm_read_lazily(Llvm *llvm, GBytes *bitcode, GError **error) {
    LLVMMemoryBufferRef buffer = view_of(bitcode);
    LLVMModuleRef module;
    if (!LLVMGetBitcodeModuleInContext2(llvm->context, buffer, &module))
        return module;
    LLVMDisposeMemoryBuffer(buffer);
    return unreadable(llvm, error);
}

GBytes *llvm_write(LLVMModuleRef module) {
    LLVMMemoryBufferRef buffer = LLVMWriteBitcodeToMemoryBuffer(module);
    GBytes *bytes = g_bytes_new(LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
    LLVMDisposeMemoryBuffer(buffer);
    return bytes;
}

bool llvm_link(Llvm *llvm, LLVMModuleRef module, LLVMModuleRef source, GError **error) {
    return !LLVMLinkModules2(module, source) ||
           le1_fail(error, LE1_ERROR_BUILD, "%s", llvm->errors->str);
}

void llvm_run_passes(LLVMModuleRef module, const char *pipeline) {
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef misspelt = LLVMRunPasses(module, pipeline, NULL, options);
    g_assert(!misspelt);
    LLVMDisposePassBuilderOptions(options);
}

bool llvm_is_kernel(LLVMValueRef function) {
    return LLVMGetFunctionCallConv(function) == LLVMSPIRKERNELCallConv &&
           !LLVMIsDeclaration(function);
}

// The libraries have no line tables.
bool llvm_is_users(LLVMValueRef function) {
    return function && !LLVMIsDeclaration(function) && LLVMGetSubprogram(function);
}

const char *llvm_name(LLVMValueRef value) {
    size_t length;
    const char *name = LLVMGetValueName2(value, &length);
    return length ? name : "";
}

LLVMValueRef llvm_callee(LLVMValueRef instruction) {
    return LLVMIsACallInst(instruction) ? LLVMIsAFunction(LLVMGetCalledValue(instruction)) : NULL;
}

bool llvm_calls(LLVMValueRef instruction, const char *name) {
    LLVMValueRef callee = llvm_callee(instruction);
    return callee && g_str_equal(llvm_name(callee), name);
}

bool llvm_calls_any(LLVMValueRef instruction, const char *prefix) {
    LLVMValueRef callee = llvm_callee(instruction);
    return callee && g_str_has_prefix(llvm_name(callee), prefix);
}

bool llvm_is_gep(LLVMValueRef value) {
    return LLVMIsAGetElementPtrInst(value) ||
           (LLVMIsAConstantExpr(value) && LLVMGetConstOpcode(value) == LLVMGetElementPtr);
}

unsigned llvm_address_space(LLVMValueRef pointer) {
    return LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
}

LLVMValueRef llvm_word(const Llvm *llvm, uint32_t number) {
    return LLVMConstInt(llvm->word, number, false);
}

unsigned llvm_metadata_kind(const Llvm *llvm, const char *name) {
    return LLVMGetMDKindIDInContext(llvm->context, name, strlen(name));
}

char *llvm_node_text(LLVMValueRef string) {
    unsigned length = 0;
    const char *text = string ? LLVMGetMDString(string, &length) : NULL;
    return g_strndup(length ? text : "", length);
}

static unsigned attribute_kind(const char *name) {
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

LLVMAttributeRef llvm_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name) {
    if (LLVMIsACallInst(function))
        return LLVMGetCallSiteEnumAttribute(function, index, attribute_kind(name));
    return LLVMGetEnumAttributeAtIndex(function, index, attribute_kind(name));
}

bool llvm_has_attribute(LLVMValueRef function, const char *name) {
    return llvm_attribute(function, LLVMAttributeFunctionIndex, name) != NULL;
}

void llvm_add_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name,
                        uint64_t value) {
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
    LLVMAddAttributeAtIndex(function, index,
                            LLVMCreateEnumAttribute(context, attribute_kind(name), value));
}

void llvm_remove_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name) {
    if (LLVMIsACallInst(function))
        LLVMRemoveCallSiteEnumAttribute(function, index, attribute_kind(name));
    else
        LLVMRemoveEnumAttributeAtIndex(function, index, attribute_kind(name));
}

LLVMAttributeRef llvm_flushing_attribute(LLVMValueRef function) {
    static const char mode[] = "denormal-fp-math-f32";
    return LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, mode, strlen(mode));
}

void llvm_hide_effects(LLVMValueRef function) {
    enum { ONLY_INACCESSIBLE_MEMORY = 3 << 2 }; // as LLVM encodes the `memory` attribute
    llvm_add_attribute(function, LLVMAttributeFunctionIndex, "memory", ONLY_INACCESSIBLE_MEMORY);
    llvm_add_attribute(function, LLVMAttributeFunctionIndex, "nounwind", 0);
}

unsigned llvm_stated_alignment(LLVMValueRef function, unsigned parameter) {
    LLVMAttributeRef alignment = llvm_attribute(function, parameter + 1, "align");
    return alignment ? LLVMGetEnumAttributeValue(alignment) : 1;
}

LLVMTypeRef llvm_by_value_type(LLVMValueRef function, unsigned parameter) {
    LLVMAttributeRef by_value = llvm_attribute(function, parameter + 1, "byval");
    return by_value ? LLVMGetTypeAttributeValue(by_value) : NULL;
}

void llvm_build_before(Llvm *llvm, LLVMValueRef instruction) {
    LLVMPositionBuilderBefore(llvm->builder, instruction);
    LLVMSetCurrentDebugLocation2(llvm->builder, LLVMInstructionGetDebugLoc(instruction));
}

void llvm_build_at_entry(Llvm *llvm, LLVMValueRef function) {
    LLVMPositionBuilderBefore(llvm->builder, llvm_first_instruction(function));
    LLVMSetCurrentDebugLocation2(llvm->builder, NULL);
}

LLVMValueRef llvm_build_call(Llvm *llvm, const char *name, LLVMTypeRef result, unsigned count,
                             LLVMValueRef *args) {
    LLVMValueRef caller = LLVMGetBasicBlockParent(LLVMGetInsertBlock(llvm->builder));
    LLVMModuleRef module = LLVMGetGlobalParent(caller);
    g_autofree LLVMTypeRef *types = g_new(LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++)
        types[i] = LLVMTypeOf(args[i]);
    LLVMTypeRef type = LLVMFunctionType(result, types, count, false);
    LLVMValueRef callee = LLVMGetNamedFunction(module, name);
    if (!callee)
        callee = LLVMAddFunction(module, name, type);
    return LLVMBuildCall2(llvm->builder, type, callee, args, count, "");
}

void llvm_replace(LLVMValueRef instruction, LLVMValueRef replacement) {
    LLVMReplaceAllUsesWith(instruction, replacement);
    LLVMInstructionEraseFromParent(instruction);
}

GPtrArray *llvm_calls_of(LLVMModuleRef module, const char *name) {
    GPtrArray *calls = g_ptr_array_new();
    LLVMValueRef function = LLVMGetNamedFunction(module, name);
    for (LLVMUseRef use = function ? LLVMGetFirstUse(function) : NULL; use;
         use = LLVMGetNextUse(use))
        if (llvm_callee(LLVMGetUser(use)) == function)
            g_ptr_array_add(calls, LLVMGetUser(use));
    return calls;
}

LLVMValueRef llvm_order_callees(LLVMValueRef root, GPtrArray *order) {
    // A function maps to itself while the walk is inside it, and to NULL afterwards.
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) path = g_ptr_array_new(); // the next instruction of each open function
    for (unsigned i = 0; i < order->len; i++)
        g_hash_table_insert(seen, order->pdata[i], NULL);
    if (g_hash_table_contains(seen, root))
        return NULL;
    g_hash_table_insert(seen, root, root);
    g_ptr_array_add(path, llvm_first_instruction(root));
    while (path->len) {
        LLVMValueRef instruction = g_ptr_array_steal_index(path, path->len - 1);
        LLVMValueRef next = llvm_next_instruction(instruction);
        if (!next) {
            LLVMValueRef done = LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
            g_hash_table_insert(seen, done, NULL);
            g_ptr_array_add(order, done);
            continue;
        }
        g_ptr_array_add(path, next);
        LLVMValueRef callee = llvm_callee(instruction);
        if (!callee || LLVMIsDeclaration(callee))
            continue;
        if (g_hash_table_lookup(seen, callee))
            return callee;
        if (!g_hash_table_contains(seen, callee)) {
            g_hash_table_insert(seen, callee, callee);
            g_ptr_array_add(path, llvm_first_instruction(callee));
        }
    }
    return NULL;
}

static void find_in_operands(LLVMValueRef user, GHashTable *variables) {
    for (int i = 0; i < LLVMGetNumOperands(user); i++) {
        LLVMValueRef operand = LLVMGetOperand(user, i);
        if (LLVMIsAGlobalVariable(operand) && llvm_address_space(operand) == SPACE_LOCAL)
            g_hash_table_add(variables, operand);
        else if (LLVMIsAConstantExpr(operand))
            find_in_operands(operand, variables);
    }
}

void llvm_find_local_variables(LLVMValueRef function, GHashTable *variables) {
    EACH_INSTRUCTION (instruction, function)
        find_in_operands(instruction, variables);
}

LLVMValueRef llvm_first_instruction(LLVMValueRef function) {
    LLVMBasicBlockRef entry = LLVMGetFirstBasicBlock(function);
    return entry ? LLVMGetFirstInstruction(entry) : NULL;
}

LLVMValueRef llvm_next_instruction(LLVMValueRef instruction) {
    LLVMValueRef next = LLVMGetNextInstruction(instruction);
    if (next)
        return next;
    LLVMBasicBlockRef block = LLVMGetNextBasicBlock(LLVMGetInstructionParent(instruction));
    return block ? LLVMGetFirstInstruction(block) : NULL;
}
