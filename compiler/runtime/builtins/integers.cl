// The integer functions that libclc lacks, gets wrong or makes longer than they need be.
#include "compiler/runtime/builtins/vectors.h"

#define MAD_HI(N, T)                                                                               \
    BUILTIN T##N mad_hi(T##N a, T##N b, T##N c) {                                                  \
        return mul_hi(a, b) + c;                                                                   \
    }
#define AT_ALL_WIDTHS(T, X) X(, T) EACH_WIDTH(X, T)
EACH_INTEGER(AT_ALL_WIDTHS, MAD_HI)

// Operands beyond 24 bits may give any result, and cutting them would only cost operations.
#define MULTIPLY_24(N, T)                                                                          \
    BUILTIN T##N mul24(T##N a, T##N b) {                                                           \
        return as_##T##N(as_uint##N(a) * as_uint##N(b));                                           \
    }                                                                                              \
    BUILTIN T##N mad24(T##N a, T##N b, T##N c) {                                                   \
        return as_##T##N(as_uint##N(a) * as_uint##N(b) + as_uint##N(c));                           \
    }
AT_ALL_WIDTHS(int, MULTIPLY_24)
AT_ALL_WIDTHS(uint, MULTIPLY_24)

// libclc saturates 0 minus the least number in the wrong direction.
#define SUB_SAT(N, T)                                                                              \
    BUILTIN T##N sub_sat(T##N a, T##N b) {                                                         \
        return __builtin_elementwise_sub_sat(a, b);                                                \
    }
AT_ALL_WIDTHS(int, SUB_SAT)
AT_ALL_WIDTHS(long, SUB_SAT)

// libclc tests for a count of zero, which shifts on this machine have no need of.
BUILTIN uint rotate(uint a, uint count) {
    return __builtin_rotateleft32(a, count);
}

BUILTIN int rotate(int a, int count) {
    return __builtin_rotateleft32(a, count);
}

// The bounds are in order, so no compare is needed beside the machine's min and max.
#define CLAMP(N, T)                                                                                \
    BUILTIN T##N clamp(T##N a, T##N least, T##N most) {                                            \
        return __builtin_elementwise_min(__builtin_elementwise_max(a, least), most);               \
    }
CLAMP(, int)
CLAMP(, uint)

// libclc's saturates some sums that fit.
BUILTIN long mad_sat(long a, long b, long c) {
    ulong low = (ulong)a * b + c;
    long high = mul_hi(a, b) + (c >> 63) + (low < (ulong)c);
    return high == (long)low >> 63 ? (long)low : LONG_MAX ^ high >> 63;
}
#define MAD_SAT(N, T)                                                                              \
    BUILTIN T##N mad_sat(T##N a, T##N b, T##N c) LANES(N, T, mad_sat(a[i], b[i], c[i]))
EACH_WIDTH(MAD_SAT, long)

// libclc lets the optimiser assume that a product of ints fits an int. `mac` has these forms whole.
BUILTIN int mad_sat(int a, int b, int c) {
    return __builtin_elementwise_min(__builtin_elementwise_max((long)a * b + c, (long)INT_MIN),
                                     (long)INT_MAX);
}
BUILTIN uint mad_sat(uint a, uint b, uint c) {
    return __builtin_elementwise_min((ulong)a * b + c, (ulong)UINT_MAX);
}
EACH_WIDTH(MAD_SAT, int)
EACH_WIDTH(MAD_SAT, uint)

// libclc lets the optimiser assume that the least number never occurs.
#define ABS(N, T)                                                                                  \
    BUILTIN u##T##N abs(T##N a) {                                                                  \
        T##N negated = as_##T##N((u##T##N) - as_u##T##N(a));                                       \
        return as_u##T##N(__builtin_elementwise_max(a, negated));                                  \
    }
AT_ALL_WIDTHS(int, ABS)
AT_ALL_WIDTHS(long, ABS)
