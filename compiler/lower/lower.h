// From LLVM's instructions to the compiler's own, over 32-bit words.
#pragma once

#include "compiler/compiler.h"
#include "compiler/front/module.h"
#include "compiler/ir/ir.h"

// The passes that a module must have been through last.
#define LOWER_PREPARATION "function(lower-switch,fix-irreducible)"

// Lowers the kernel and all that it calls. `has_mac` allows that extension's operations for 64-bit
// arithmetic. The caller owns the unit.
IrUnit *lower_kernel(Llvm *llvm, LLVMValueRef kernel, const Le1KernelInfo *info,
                     const Le1Shape *shape, bool has_mac, GError **error);

// The registers that a value of the type takes.
uint32_t lower_word_count(LLVMTypeRef type);
