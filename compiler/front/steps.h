// The steps that take a program's module to one optimised kernel, in their order.
#pragma once

#include "compiler/compiler.h"
#include "compiler/front/module.h"

#define BARRIER_PRIMITIVE "__le1_barrier"
#define FENCE_PRIMITIVE "__le1_fence"
#define PRINTF_FUNCTION "__le1_printf"
#define GROUP_PRIMITIVE "__le1_group"
#define LOCAL_ID_PRIMITIVE "__le1_local_id"
// Followed by "UNIT.LATENCY".
#define CUSTOM_PRIMITIVE "__le1_custom."
// Does nothing, but keeps LLVM from running the block that calls it ahead of its condition.
#define COSTLY_MARK "__le1_costly"
// A constant array that stands for the launch's arguments.
#define ARGUMENTS_SYMBOL "__le1_arguments"

// Adds the built-ins that a program's kernels need, and drops what they do not. Afterwards only the
// kernels have external linkage.
bool front_link_builtins(Llvm *llvm, LLVMModuleRef module, GError **error);

// Puts what LLVM's passes must know into the code, and takes out what they must not rely on.
void front_specialize(Llvm *llvm, LLVMValueRef kernel, const Le1KernelInfo *info,
                      const Le1Shape *shape);

// Afterwards only the kernel has ids, barriers and local variables, and each other function
// takes its arguments in registers.
bool front_inline(LLVMValueRef kernel, GError **error);

void front_optimize(Llvm *llvm, LLVMValueRef kernel, const Le1Shape *shape);

// See FRONT_BARRIERS_AS_STATES.
void front_barriers_to_states(Llvm *llvm, LLVMValueRef kernel);
