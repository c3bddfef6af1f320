// Atomics. A group stays on one context, so a local one is a volatile load and store with no branch
// between them, which the back end keeps together. A global one is a call that holds the lock.
#include "compiler/runtime/builtins/lock.h"

// `update` is the new value, from `old` and the parameters.
#define ATOMIC(name, T, update, ...)                                                               \
    BUILTIN T name(volatile __local T *address, ##__VA_ARGS__) {                                   \
        T old = *address;                                                                          \
        *address = update;                                                                         \
        return old;                                                                                \
    }                                                                                              \
    BUILTIN CALLED T name(volatile __global T *address, ##__VA_ARGS__) {                           \
        lock();                                                                                    \
        T old = *address;                                                                          \
        *address = update;                                                                         \
        unlock();                                                                                  \
        return old;                                                                                \
    }

// Sums wrap, so they are made in U, the unsigned type.
#define ATOMICS(prefix, T, U)                                                                      \
    ATOMIC(prefix##_add, T, (U)old + value, T value)                                               \
    ATOMIC(prefix##_sub, T, (U)old - value, T value)                                               \
    ATOMIC(prefix##_inc, T, (U)old + 1)                                                            \
    ATOMIC(prefix##_dec, T, (U)old - 1)                                                            \
    ATOMIC(prefix##_xchg, T, value, T value)                                                       \
    ATOMIC(prefix##_cmpxchg, T, old == expected ? value : old, T expected, T value)                \
    ATOMIC(prefix##_min, T, value < old ? value : old, T value)                                    \
    ATOMIC(prefix##_max, T, value > old ? value : old, T value)                                    \
    ATOMIC(prefix##_and, T, (old & value), T value)                                                \
    ATOMIC(prefix##_or, T, old | value, T value)                                                   \
    ATOMIC(prefix##_xor, T, old ^ value, T value)

ATOMICS(atomic, int, uint)
ATOMICS(atomic, uint, uint)
ATOMICS(atom, int, uint)
ATOMICS(atom, uint, uint)
ATOMICS(atom, long, ulong)
ATOMICS(atom, ulong, ulong)
ATOMIC(atomic_xchg, float, value, float value)
