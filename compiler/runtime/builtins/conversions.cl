// Conversions to floats in a chosen direction. libclc misses that the nearest float can lie beyond
// an integer's type, and misrounds the smallest floats and halves.
#include "compiler/runtime/builtins/vectors.h"

// Whether an inexact result moves away from zero.
#define AWAY_rtz(negative) false
#define AWAY_rtp(negative) !(negative)
#define AWAY_rtn(negative) (negative)

// The bits that the float cannot hold are cut first, so that the cast is exact.
#define CONVERSION(To, Bits, DIGITS, From, Size, mode)                                             \
    BUILTIN To convert_##To##mode(From a) {                                                        \
        bool negative = a < 0;                                                                     \
        Size size = abs(a), ones = -1;                                                             \
        Size dropped = size & (ones >> DIGITS >> clz(size));                                       \
        Bits bits = as_##Bits((To)(size - dropped)) + (dropped && AWAY##mode(negative));           \
        return negative ? -as_##To(bits) : as_##To(bits);                                          \
    }                                                                                              \
    EACH_WIDTH(CONVERSION_AT, To, From, mode)

#define CONVERSION_AT(N, To, From, mode)                                                           \
    BUILTIN To##N convert_##To##N##mode(From##N a) LANES(N, To, convert_##To##mode(a[i]))

// What to add to the bits of `nearest`, which may lie on the wrong side of `exact`.
#define STEP(nearest, exact, away)                                                                 \
    ((away) ? fabs(nearest) < fabs(exact) : -(fabs(nearest) > fabs(exact)))

#define HALF_BITS(T)                                                                               \
    static BUILTIN CALLED PURE ushort half_bits(T a, bool away) {                                  \
        ushort bits;                                                                               \
        vstore_half(a, 0, (half *)&bits);                                                          \
        return bits + STEP(vload_half(0, (half *)&bits), a, away);                                 \
    }
HALF_BITS(float)
HALF_BITS(double)

#define STORE(name, N, stride, T, mode, space)                                                     \
    BUILTIN void name##N##mode(T##N a, size_t offset, space half *target) {                        \
        _Pragma("unroll") for (uint i = 0; i < N; i++)                                             \
            vstore_half##mode(a[i], offset *(stride) + i, target);                                 \
    }
#define STORES_AT(N, ...)                                                                          \
    STORE(vstore_half, N, N, __VA_ARGS__) STORE(vstorea_half, N, N == 3 ? 4 : N, __VA_ARGS__)

#define STORES(space, T, mode)                                                                     \
    BUILTIN void vstore_half##mode(T a, size_t offset, space half *target) {                       \
        ((space ushort *)target)[offset] = half_bits(a, AWAY##mode(signbit(a)));                   \
    }                                                                                              \
    EACH_WIDTH(STORES_AT, T, mode, space)

#define MODE(mode)                                                                                 \
    CONVERSION(float, uint, FLT_MANT_DIG, int, uint, mode)                                         \
    CONVERSION(float, uint, FLT_MANT_DIG, uint, uint, mode)                                        \
    CONVERSION(float, uint, FLT_MANT_DIG, long, ulong, mode)                                       \
    CONVERSION(float, uint, FLT_MANT_DIG, ulong, ulong, mode)                                      \
    CONVERSION(double, ulong, DBL_MANT_DIG, long, ulong, mode)                                     \
    CONVERSION(double, ulong, DBL_MANT_DIG, ulong, ulong, mode)                                    \
    BUILTIN float convert_float##mode(double a) {                                                  \
        return as_float(as_uint((float)a) + STEP((float)a, a, AWAY##mode(signbit(a))));            \
    }                                                                                              \
    EACH_WIDTH(CONVERSION_AT, float, double, mode)                                                 \
    EACH_SPACE(STORES, float, mode)                                                                \
    EACH_SPACE(STORES, double, mode)

MODE(_rtz)
MODE(_rtp)
MODE(_rtn)
