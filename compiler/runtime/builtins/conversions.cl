// Integers to floats in a chosen direction. libclc misses that the nearest float can lie beyond the
// integer's type. Here the bits that the float cannot hold are cut first, so the cast is exact.
#include "compiler/runtime/builtins/vectors.h"

// `away` says, from `negative`, whether an inexact result moves away from zero.
#define CONVERSION(To, Bits, DIGITS, From, Size, mode, away)                                       \
    BUILTIN To convert_##To##mode(From a) {                                                        \
        bool negative = a < 0;                                                                     \
        Size size = abs(a), ones = -1;                                                             \
        Size dropped = size & (ones >> DIGITS >> clz(size));                                       \
        Bits bits = as_##Bits((To)(size - dropped)) + (dropped && (away));                         \
        return negative ? -as_##To(bits) : as_##To(bits);                                          \
    }                                                                                              \
    EACH_WIDTH(CONVERSION_AT, To, From, mode)

#define CONVERSION_AT(N, To, From, mode)                                                           \
    BUILTIN To##N convert_##To##N##mode(From##N a) LANES(N, To, convert_##To##mode(a[i]))

#define CONVERSIONS(...)                                                                           \
    CONVERSION(__VA_ARGS__, _rtz, false)                                                           \
    CONVERSION(__VA_ARGS__, _rtp, !negative)                                                       \
    CONVERSION(__VA_ARGS__, _rtn, negative)

CONVERSIONS(float, uint, FLT_MANT_DIG, int, uint)
CONVERSIONS(float, uint, FLT_MANT_DIG, uint, uint)
CONVERSIONS(float, uint, FLT_MANT_DIG, long, ulong)
CONVERSIONS(float, uint, FLT_MANT_DIG, ulong, ulong)
CONVERSIONS(double, ulong, DBL_MANT_DIG, long, ulong)
CONVERSIONS(double, ulong, DBL_MANT_DIG, ulong, ulong)
