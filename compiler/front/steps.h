// The steps that take a program's module to one optimised kernel, in their order.
#pragma once

#include "compiler/compiler.h"
#include "compiler/front/module.h"

#define RESERVED_PREFIX "__le1_"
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
// In a checked kernel. Followed by an address space, this comes before an access until it becomes
// a check, which takes a condition and then the words of its record: see machine/abi.h.
#define ACCESS_MARK "__le1_access."
#define CHECK_PRIMITIVE "__le1_check"
// A constant array that stands for LE1_SIZES_ADDRESS.
#define SIZES_SYMBOL "__le1_sizes"

// Adds the built-ins that a program's kernels need, and drops what they do not. Afterwards only the
// kernels have external linkage.
bool front_link_builtins(Llvm *llvm, LLVMModuleRef module, GError **error);

// Puts what LLVM's passes must know into the code, and takes out what they must not rely on.
void front_specialize(Llvm *llvm, LLVMValueRef kernel, const Le1KernelInfo *info,
                      const Le1Shape *shape);

// Afterwards only the kernel has ids, barriers and local variables, and each other function
// takes its arguments in registers. In a checked kernel no call of a pointer built-in remains.
bool front_inline(Llvm *llvm, LLVMValueRef kernel, bool is_checked, GError **error);

// Whether it is a struct or an array that is better kept in memory than in registers.
bool front_is_large_aggregate(LLVMTypeRef type);
// Part of inlining: turns the returns of those into copies in memory.
void front_copy_returns(Llvm *llvm, LLVMModuleRef module);

// These make a checked kernel: the first before inlining, and the second after it.
void front_mark_accesses(Llvm *llvm, LLVMModuleRef module);
void front_check_accesses(Llvm *llvm, LLVMValueRef kernel, const Le1KernelInfo *info);
// Whether it is a built-in that takes a pointer.
bool front_is_pointer_builtin(LLVMValueRef function);

void front_optimize(Llvm *llvm, LLVMValueRef kernel, const Le1Shape *shape);

// See FRONT_BARRIERS_AS_STATES.
void front_barriers_to_states(Llvm *llvm, LLVMValueRef kernel);
