// LLVM's C API, made convenient: a context that never exits the process, and ways to walk code.
#pragma once

#include "machine/error.h"

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>

// The address spaces of the nvptx target.
enum { SPACE_PRIVATE = 0, SPACE_GLOBAL = 1, SPACE_LOCAL = 3, SPACE_CONSTANT = 4 };

// For one thread. It owns every module that is read into it.
typedef struct {
    LLVMContextRef context;
    LLVMBuilderRef builder;
    LLVMTypeRef word;
    GString *errors; // what LLVM has reported
} Llvm;

Llvm *llvm_new(void);
void llvm_free(Llvm *llvm);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Llvm, llvm_free)

LLVMModuleRef llvm_read(Llvm *llvm, GBytes *bitcode, GError **error);
// Reads function bodies only when they are linked. `bitcode` must outlive the module.
LLVMModuleRef llvm_read_lazily(Llvm *llvm, GBytes *bitcode, GError **error);
GBytes *llvm_write(LLVMModuleRef module);
// Consumes `source`.
bool llvm_link(Llvm *llvm, LLVMModuleRef module, LLVMModuleRef source, GError **error);
void llvm_run_passes(LLVMModuleRef module, const char *pipeline);

bool llvm_is_kernel(LLVMValueRef function);
// Whether it is defined in the user's program, and not in the libraries. It may be NULL.
bool llvm_is_users(LLVMValueRef function);
const char *llvm_name(LLVMValueRef value);
// The function that an instruction calls, or NULL if it is no call of a function.
LLVMValueRef llvm_callee(LLVMValueRef instruction);
bool llvm_calls(LLVMValueRef instruction, const char *name);
bool llvm_calls_any(LLVMValueRef instruction, const char *prefix);
// For an instruction or a constant expression.
bool llvm_is_gep(LLVMValueRef value);
unsigned llvm_address_space(LLVMValueRef pointer);
LLVMValueRef llvm_word(const Llvm *llvm, uint32_t number);
unsigned llvm_metadata_kind(const Llvm *llvm, const char *name);
// The text of a metadata string. The caller frees it.
char *llvm_node_text(LLVMValueRef string);

// `index` is a parameter's number from 1, or LLVMAttributeFunctionIndex. Reading and removing also
// work on a call.
LLVMAttributeRef llvm_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name);
bool llvm_has_attribute(LLVMValueRef function, const char *name);
void llvm_add_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name,
                        uint64_t value);
void llvm_remove_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name);
// What -cl-denorms-are-zero puts on a function, or NULL.
LLVMAttributeRef llvm_flushing_attribute(LLVMValueRef function);
// Says that the function has effects, but none on the program's memory.
void llvm_hide_effects(LLVMValueRef function);
// Of a pointer parameter or argument, from 0; 1 if it states none.
unsigned llvm_stated_alignment(LLVMValueRef function, unsigned parameter);
// The type of a struct that the parameter passes by value, or NULL.
LLVMTypeRef llvm_by_value_type(LLVMValueRef function, unsigned parameter);

// New instructions go before `instruction`, and take its source line.
void llvm_build_before(Llvm *llvm, LLVMValueRef instruction);
void llvm_build_at_entry(Llvm *llvm, LLVMValueRef function);
// Declares the function first if the module lacks it.
LLVMValueRef llvm_build_call(Llvm *llvm, const char *name, LLVMTypeRef result, unsigned count,
                             LLVMValueRef *args);
void llvm_replace(LLVMValueRef instruction, LLVMValueRef replacement);
// The calls of a function, which need not exist. The caller frees the array.
GPtrArray *llvm_calls_of(LLVMModuleRef module, const char *name);

// Appends the defined functions that `root` needs, callees first, ending with itself. Those in
// `order` already are passed over. Returns a function that calls itself, if it meets one.
LLVMValueRef llvm_order_callees(LLVMValueRef root, GPtrArray *order);
// Adds the variables in local memory that the function's own instructions name.
void llvm_find_local_variables(LLVMValueRef function, GHashTable *variables);

LLVMValueRef llvm_first_instruction(LLVMValueRef function);
LLVMValueRef llvm_next_instruction(LLVMValueRef instruction);

#define EACH_FUNCTION(function, module)                                                            \
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;                           \
         function = LLVMGetNextFunction(function))
#define EACH_GLOBAL(global, module)                                                                \
    for (LLVMValueRef global = LLVMGetFirstGlobal(module); global;                                 \
         global = LLVMGetNextGlobal(global))
// The body may erase the current instruction.
#define EACH_INSTRUCTION(each, function)                                                           \
    for (LLVMValueRef each = llvm_first_instruction(function), each##_next;                        \
         each && (each##_next = llvm_next_instruction(each), true); each = each##_next)
