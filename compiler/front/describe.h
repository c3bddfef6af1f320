// What a program's module says about its kernels and files.
#pragma once

#include "compiler/front/module.h"
#include "compiler/program.h"

// Appends a Le1KernelInfo for each kernel. Refuses recursion, and parameters that we cannot pass.
bool describe_kernels(Llvm *llvm, LLVMModuleRef module, GArray *kernels, GError **error);
void describe_clear_kernel(void *kernel);

// Maps the name of each file in the line tables to its text; the table owns both.
void describe_files(LLVMModuleRef module, GHashTable *files);
