// The operation table's semantics as C. With a constant `op` each function folds to one row.
#pragma once

#include "machine/operations.h"

#include <math.h>

static inline float le1_float(uint32_t bits) {
    return (union {
               uint32_t bits;
               float number;
           }){bits}
        .number;
}

// Hosts disagree on the bits of a NaN; the machine has one.
static inline uint32_t le1_float_bits(float number) {
    return isnan(number) ? LE1_CANONICAL_NAN
                         : (union {
                               float number;
                               uint32_t bits;
                           }){number}
                               .bits;
}

// Truncates, and saturates at `low` and `high`. A NaN gives 0.
static inline uint32_t le1_float_to_integer(uint32_t bits, double low, double high) {
    double number = le1_float(bits);
    return isnan(number) ? 0 : (uint32_t)(int64_t)fmin(fmax(number, low), high);
}

#define K(x) ((uint32_t)(x))
#define PLUS(x, y) ((x) + (y))
#define MINUS(x, y) ((x) - (y))
#define TIMES(x, y) ((x) * (y))
#define TIMES_HIGH(x, y) ((uint32_t)((int64_t)(int32_t)(x) * (int32_t)(y) >> 32))
#define TIMES_HIGHU(x, y) ((uint32_t)((uint64_t)(x) * (y) >> 32))
#define BIT_AND(x, y) ((x) & (y))
#define BIT_OR(x, y) ((x) | (y))
#define BIT_XOR(x, y) ((x) ^ (y))
#define LEFT(x, y) ((x) << (y))
#define RIGHT(x, y) ((uint32_t)((int32_t)(x) >> (y)))
#define RIGHTU(x, y) ((x) >> (y))
#define EQUAL(x, y) ((uint32_t)((x) == (y)))
#define LESS(x, y) ((uint32_t)((int32_t)(x) < (int32_t)(y)))
#define BELOW(x, y) ((uint32_t)((x) < (y)))
#define CHOOSE(c, x, y) ((c) ? (x) : (y))
#define FLOAT_PLUS(x, y) le1_float_bits(le1_float(x) + le1_float(y))
#define FLOAT_TIMES(x, y) le1_float_bits(le1_float(x) * le1_float(y))
#define FLOAT_OVER(x, y) le1_float_bits(le1_float(x) / le1_float(y))
#define FLOAT_FUSED(x, y, z) le1_float_bits(fmaf(le1_float(x), le1_float(y), le1_float(z)))
#define FLOAT_ROOT(x) le1_float_bits(sqrtf(le1_float(x)))
#define FLOAT_AT_MOST(x, y) ((uint32_t)(le1_float(x) <= le1_float(y)))
#define FLOAT_OF(x) le1_float_bits((float)(x))
#define FLOAT_TO_INT(x) le1_float_to_integer(x, INT32_MIN, INT32_MAX)
#define FLOAT_TO_UINT(x) le1_float_to_integer(x, 0, UINT32_MAX)

static inline uint32_t le1_evaluate(Le1Op op, uint32_t A, uint32_t B, uint32_t P) {
    switch (op) {
#define X(name, mnemonic, form, code, unit, semantics)                                             \
    case LE1_##name:                                                                               \
        return semantics;
        LE1_OPERATIONS(X)
#undef X
    default:
        return 0;
    }
}

static inline uint32_t le1_evaluate_carry(Le1Op op, uint32_t A, uint32_t B, uint32_t P) {
    switch (op) {
#define X(name, semantics)                                                                         \
    case LE1_##name:                                                                               \
        return semantics;
        LE1_CARRIES(X)
#undef X
    default:
        return 0;
    }
}

#undef K
#undef PLUS
#undef MINUS
#undef TIMES
#undef TIMES_HIGH
#undef TIMES_HIGHU
#undef BIT_AND
#undef BIT_OR
#undef BIT_XOR
#undef LEFT
#undef RIGHT
#undef RIGHTU
#undef EQUAL
#undef LESS
#undef BELOW
#undef CHOOSE
#undef FLOAT_PLUS
#undef FLOAT_TIMES
#undef FLOAT_OVER
#undef FLOAT_FUSED
#undef FLOAT_ROOT
#undef FLOAT_AT_MOST
#undef FLOAT_OF
#undef FLOAT_TO_INT
#undef FLOAT_TO_UINT
