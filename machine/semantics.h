// The operation table's semantics as C. With a constant `op` each function folds to one row.
#pragma once

#include "machine/operations.h"

#define K(x) ((uint32_t)(x))
#define PLUS(x, y) ((x) + (y))
#define MINUS(x, y) ((x) - (y))
#define TIMES(x, y) ((x) * (y))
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
