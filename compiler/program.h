// An OpenCL C program after Clang: the part of compilation that knows no launch and no machine.
#pragma once

#include "machine/machine.h"

#include <stdint.h>

// What kernels may use, as the device reports it.
#define LE1_LANGUAGE_EXTENSIONS                                                                    \
    "cl_khr_byte_addressable_store cl_khr_fp64 cl_khr_global_int32_base_atomics "                  \
    "cl_khr_global_int32_extended_atomics cl_khr_local_int32_base_atomics "                        \
    "cl_khr_local_int32_extended_atomics cl_khr_int64_base_atomics cl_khr_int64_extended_atomics"

// With a function's name, the macro that says that the machine has it as a custom operation.
#define LE1_MACRO_PREFIX "cl_le1_"

enum {
    LE1_MAX_SOURCE_BYTES = 16 << 20,     // of one source or header
    LE1_MAX_VARIABLE_BYTES = 64 << 20,   // of one variable, and of all constants together
    LE1_MAX_KERNEL_OPERATIONS = 1000000, // of one function, with its calls inlined
};

// Immutable once made, so any thread may use it.
typedef struct Le1Program Le1Program;

typedef enum {
    LE1_PARAMETER_VALUE,
    LE1_PARAMETER_GLOBAL,
    LE1_PARAMETER_CONSTANT,
    LE1_PARAMETER_LOCAL,
} Le1ParameterKind;

typedef struct {
    Le1ParameterKind kind;
    uint32_t offset, bytes; // in the argument block; a pointer takes 4 bytes
    char *name, *type;
    bool is_const, is_restrict, is_volatile;
    bool is_sampler; // a kernel may declare one, but no program can make one to give it
} Le1Parameter;

typedef struct {
    char *name;
    char *attributes;
    Le1Parameter *parameters;
    uint32_t parameter_count;
    uint32_t required_size[3];           // zeros without reqd_work_group_size
    uint32_t local_bytes, private_bytes; // of its own variables
} Le1KernelInfo;

typedef struct {
    const char *name, *text;
} Le1Header;

typedef struct {
    const char *name; // for messages and profiles; NULL for "kernel.cl"
    const char *text;
    const char *options; // clBuildProgram's; NULL for none
    const Le1Header *headers;
    uint32_t header_count;
    const Le1Machine *macros_of; // whose custom operations' macros are defined; may be NULL
} Le1SourceCode;

// These append diagnostics to `log`. Bad options are LE1_ERROR_INPUT, bad code LE1_ERROR_BUILD.
// Compiling makes an object; linking makes a library under -create-library, else an executable.
Le1Program *le1_program_compile(const Le1SourceCode *source, GString *log, GError **error);
Le1Program *le1_program_link(Le1Program *const *inputs, uint32_t count, const char *options,
                             GString *log, GError **error);
Le1Program *le1_program_build(const Le1SourceCode *source, GString *log, GError **error);

// The same program, but its kernels check each access against the bounds of its variable or
// argument. They are for the basic preset only, and need the sizes that machine/abi.h describes.
Le1Program *le1_program_checked(const Le1Program *program, GError **error);

Le1Program *le1_program_ref(Le1Program *program);
void le1_program_unref(Le1Program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Le1Program, le1_program_unref)

typedef enum { LE1_PROGRAM_OBJECT, LE1_PROGRAM_LIBRARY, LE1_PROGRAM_EXECUTABLE } Le1ProgramKind;
Le1ProgramKind le1_program_kind(const Le1Program *program);

const Le1KernelInfo *le1_program_kernels(const Le1Program *program, uint32_t *count);

// The kernel of this name, or NULL.
const Le1KernelInfo *le1_program_find_kernel(const Le1Program *program, const char *name);

// The text of a source or header that a Le1Place names, as it was compiled, or NULL.
const char *le1_program_file(const Le1Program *program, const char *name);

// Whether a source, header or option of it names the macro of this function.
bool le1_program_names_macro(const Le1Program *program, const char *function);

// A program binary stands alone: it holds the sources and headers too. The same sources and
// options give the same bytes, from any folder.
GBytes *le1_program_to_bytes(const Le1Program *program);
Le1Program *le1_program_from_bytes(GBytes *bytes, GError **error);

// Text that changes when the installed Clang, LLVM or libclc does. The caller frees it.
char *le1_program_toolchain(void);
