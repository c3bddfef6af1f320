// Each operation that a helper computes, with the host's hardware or C library as its judge.
#pragma once

#include "tests/runtime/values.h"

// X(helper, result type, operand type, operand count, OpenCL C over a, b and c, the same in C)
// clang-format off
#define FLOAT_OPERATIONS(X, N, T, F)                                                              \
    X(N##_add,       T,     T,     2, a + b,                 a + b)                               \
    X(N##_sub,       T,     T,     2, a - b,                 a - b)                               \
    X(N##_mul,       T,     T,     2, a * b,                 a * b)                               \
    X(N##_div,       T,     T,     2, a / b,                 a / b)                               \
    X(N##_rem,       T,     T,     2, fmod(a, b),            fmod##F(a, b))                       \
    X(N##_min,       T,     T,     2, fmin(a, b),            fminimum_num##F(a, b))               \
    X(N##_max,       T,     T,     2, fmax(a, b),            fmaximum_num##F(a, b))               \
    X(N##_fma,       T,     T,     3, fma(a, b, c),          fma##F(a, b, c))                     \
    X(N##_sqrt,      T,     T,     1, sqrt(a),               sqrt##F(a))                          \
    X(N##_floor,     T,     T,     1, floor(a),              floor##F(a))                         \
    X(N##_ceil,      T,     T,     1, ceil(a),               ceil##F(a))                          \
    X(N##_trunc,     T,     T,     1, trunc(a),              trunc##F(a))                         \
    X(N##_rint,      T,     T,     1, rint(a),               rint##F(a))                          \
    X(N##_round,     T,     T,     1, round(a),              round##F(a))                         \
    X(N##_eq,        uint,  T,     2, a == b,                a == b)                              \
    X(N##_ne,        uint,  T,     2, islessgreater(a, b),   islessgreater(a, b))                 \
    X(N##_lt,        uint,  T,     2, a < b,                 a < b)                               \
    X(N##_le,        uint,  T,     2, a <= b,                a <= b)                              \
    X(N##_unordered, uint,  T,     2, isunordered(a, b),     isunordered(a, b))                   \
    X(N##_from_i32,  T,     int,   1, a,                     a)                                   \
    X(N##_from_u32,  T,     uint,  1, a,                     a)                                   \
    X(N##_from_i64,  T,     long,  1, a,                     a)                                   \
    X(N##_from_u64,  T,     ulong, 1, a,                     a)                                   \
    X(N##_from_f16,  T,     uint,  1, load_half(a),          half_value(a))                       \
    X(N##_to_i32,    int,   T,     1, a,                     saturated(a, INT32_MIN, INT32_MAX))  \
    X(N##_to_u32,    uint,  T,     1, a,                     saturated(a, 0, UINT32_MAX))         \
    X(N##_to_i64,    long,  T,     1, a,                     saturated(a, INT64_MIN, INT64_MAX))  \
    X(N##_to_u64,    ulong, T,     1, a,                     saturated(a, 0, UINT64_MAX))         \
    X(N##_to_f16,    uint,  T,     1, STORE_HALF(a, ),       nearest_half(a))

#define OPERATIONS(X)                                                                             \
    FLOAT_OPERATIONS(X, f32, float, f)                                                            \
    FLOAT_OPERATIONS(X, f64, double, )                                                            \
    X(f32_to_f64,    double, float,  1, a,                   a)                                   \
    X(f64_to_f32,    float,  double, 1, a,                   a)                                   \
    X(f32_square,    float,  float,  1, a * a,               a * a)                               \
    X(f32_add_positive, float, float, 2, fabs(a) + fabs(b),  fabsf(a) + fabsf(b))                 \
    X(clz32,         uint,   uint,   1, clz(a),              a ? __builtin_clz(a) : 32)           \
    X(ctz32,         uint,   uint,   1, popcount(~a & (a - 1)), a ? __builtin_ctz(a) : 32)        \
    X(popcount32,    uint,   uint,   1, popcount(a),         __builtin_popcount(a))               \
    X(udiv32,        uint,   uint,   2, a / b,               a / b)                               \
    X(udiv64,        ulong,  ulong,  2, a / b,               a / b)                               \
    X(urem64,        ulong,  ulong,  2, a % b,               a % b)                               \
    X(sdiv64,        long,   long,   2, a / b,               a / b)                               \
    X(srem64,        long,   long,   2, a % b,               a % b)
// clang-format on

typedef struct {
    const char *name, *expression;
    Type result, operand;
    uint32_t arity;
    uint64_t (*judge)(const uint64_t *operands);
} Operation;

enum {
#define X(name, ...) OPERATION_##name,
    OPERATIONS(X)
#undef X
        OPERATION_COUNT
};
extern const Operation operations[OPERATION_COUNT];

// The operands of case `index`: all combinations of edge values, then random ones. Integer
// division gets only operands that C defines it for.
void make_operands(const Operation *operation, GRand *random, uint64_t index, uint64_t *operands);

// Fails the test unless `result` is the judge's, bit for bit.
void check_result(const Operation *operation, const uint64_t *operands, uint64_t result);
