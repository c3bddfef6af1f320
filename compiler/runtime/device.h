// OpenCL C: the primitives that the runtime is built on, which the front end resolves.
#pragma once

#include "compiler/runtime/primitives.h"
#include "machine/abi.h"

#define PURE __attribute__((const))
#define INLINE static inline __attribute__((always_inline))
#define CALLED __attribute__((noinline))
#define EXPANDS __attribute__((noinline, hot))
#define COLD __attribute__((noinline, cold))
#define BUILTIN __attribute__((overloadable))
#define RARELY(condition) __builtin_expect((condition), 0)

// A dimension is always a constant below 3.
PURE __attribute__((nomerge)) uint __le1_local_id(uint dimension);
PURE uint __le1_group(void); // the linear index
PURE uint __le1_context(void);
void __le1_barrier(void);
void __le1_fence(void);

// Constants of the image.
PURE __attribute__((nomerge)) uint __le1_local_size(uint dimension);
PURE uint __le1_dimensions(void);
PURE uint __le1_has_offset(void);

// __le1_op_MNEMONIC is that binary operation of machine/operations.h. LLVM cannot see through one,
// so it cannot trade it for something that is longer here.
#define OPERATION(NAME, mnemonic)                                                                  \
    PURE uint __le1_op_##mnemonic(uint a, uint b);                                                 \
    INLINE uint op_##mnemonic(uint a, uint b) {                                                    \
        return __le1_op_##mnemonic(a, b);                                                          \
    }
LE1_PRIMITIVES(OPERATION)
#undef OPERATION

INLINE uint launch_word(uint address) {
    return *(__constant uint *)(size_t)address;
}
