// Kernels and their images, each made once, by the first thread that needs it. Failures are kept
// too, so that a kernel that does not compile costs one try and not one for each machine.
#pragma once

#include "compiler/compiler.h"

typedef struct Le1KernelCache Le1KernelCache;

// One kernel of one program at one shape. It keeps its program alive.
typedef struct Le1CachedKernel Le1CachedKernel;

typedef struct {
    Le1Image *image;
    Le1Machine core;
    uint64_t code; // equal for images that run and time alike
} Le1Compiled;

// Past `limit` kernels, the cache forgets those that it has; their holders may go on using them.
// With `checks`, its kernels are those of le1_program_checked().
Le1KernelCache *le1_kernel_cache_new(unsigned limit, bool checks);
void le1_kernel_cache_free(Le1KernelCache *cache);

// Compiles nothing. The caller releases the result.
Le1CachedKernel *le1_kernel_cache_get(Le1KernelCache *cache, Le1Program *program,
                                      const Le1KernelInfo *kernel, const Le1Shape *shape);
void le1_cached_kernel_release(Le1CachedKernel *kernel);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Le1CachedKernel, le1_cached_kernel_release)

Le1Program *le1_cached_kernel_program(const Le1CachedKernel *kernel);

// The result lives as long as the kernel.
const Le1Compiled *le1_cached_kernel_compile(Le1CachedKernel *kernel, const Le1Machine *machine,
                                             Le1Preset preset, GError **error);
