// The copies and prefetches of three-element vectors, which act as those of four.
#include "compiler/runtime/builtins/vectors.h"

#define COPIES(T, to, from)                                                                        \
    BUILTIN event_t async_work_group_copy(to T##3 * target, const from T##3 * source,              \
                                          size_t count, event_t event) {                           \
        return async_work_group_copy((to T##4 *)target, (const from T##4 *)source, count, event);  \
    }                                                                                              \
    BUILTIN event_t async_work_group_strided_copy(to T##3 * target, const from T##3 * source,      \
                                                  size_t count, size_t stride, event_t event) {    \
        return async_work_group_strided_copy((to T##4 *)target, (const from T##4 *)source, count,  \
                                             stride, event);                                       \
    }

#define TRIPLES(T, ...)                                                                            \
    COPIES(T, __local, __global)                                                                   \
    COPIES(T, __global, __local)                                                                   \
    BUILTIN void prefetch(const __global T##3 * source, size_t count) {                            \
        prefetch((const __global T##4 *)source, count);                                            \
    }
EACH_INTEGER(TRIPLES, )
TRIPLES(float, )
TRIPLES(double, )
