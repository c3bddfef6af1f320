// A kernel of a program, with the arguments that have been set so far.
#pragma once

#include "driver/api/buffer.h"
#include "driver/api/program.h"

typedef struct {
    bool is_set;
    void *value;   // of a value
    cl_mem buffer; // of a pointer, or null. Only watched: OpenCL forbids a kernel to keep it alive
    size_t local_bytes;
} Argument;

struct _cl_kernel {
    Object object;
    cl_program program;
    const Le1KernelInfo *info; // from the first executable; all have the same parameters
    Argument *arguments;
};

// The local memory of a group: the kernel's own, as `info` has it, and that of its arguments.
cl_ulong kernel_local_bytes(cl_kernel kernel, const Le1KernelInfo *info);
