// OpenCL C: the functions that lowering calls. A half or a float travels as its bits in a uint, a
// double in a ulong. Results are rounded to nearest even, and a NaN result is the canonical one.
#pragma once

#include "compiler/runtime/device.h"

// NAME is f32 or f64: __le1_f32_add, __le1_f64_to_u32 and so on. Compares give 0 or 1, and all
// but `unordered` are false for a NaN. Conversions to integers truncate and saturate; NaN gives 0.
#define FLOAT_HELPERS(NAME, Bits)                                                                  \
    PURE Bits __le1_##NAME##_add(Bits a, Bits b);                                                  \
    PURE Bits __le1_##NAME##_sub(Bits a, Bits b);                                                  \
    PURE Bits __le1_##NAME##_mul(Bits a, Bits b);                                                  \
    PURE Bits __le1_##NAME##_div(Bits a, Bits b);                                                  \
    PURE Bits __le1_##NAME##_rem(Bits a, Bits b); /* C's fmod */                                   \
    PURE Bits __le1_##NAME##_min(Bits a, Bits b); /* C's fmin */                                   \
    PURE Bits __le1_##NAME##_max(Bits a, Bits b);                                                  \
    PURE Bits __le1_##NAME##_fma(Bits a, Bits b, Bits c);                                          \
    PURE Bits __le1_##NAME##_sqrt(Bits a);                                                         \
    PURE Bits __le1_##NAME##_floor(Bits a);                                                        \
    PURE Bits __le1_##NAME##_ceil(Bits a);                                                         \
    PURE Bits __le1_##NAME##_trunc(Bits a);                                                        \
    PURE Bits __le1_##NAME##_rint(Bits a);                                                         \
    PURE Bits __le1_##NAME##_round(Bits a);                                                        \
    PURE uint __le1_##NAME##_eq(Bits a, Bits b);                                                   \
    PURE uint __le1_##NAME##_ne(Bits a, Bits b); /* less or greater */                             \
    PURE uint __le1_##NAME##_lt(Bits a, Bits b);                                                   \
    PURE uint __le1_##NAME##_le(Bits a, Bits b);                                                   \
    PURE uint __le1_##NAME##_unordered(Bits a, Bits b);                                            \
    PURE Bits __le1_##NAME##_from_i32(int a);                                                      \
    PURE Bits __le1_##NAME##_from_u32(uint a);                                                     \
    PURE Bits __le1_##NAME##_from_i64(long a);                                                     \
    PURE Bits __le1_##NAME##_from_u64(ulong a);                                                    \
    PURE Bits __le1_##NAME##_from_f16(uint a); /* reads the low 16 bits */                         \
    PURE int __le1_##NAME##_to_i32(Bits a);                                                        \
    PURE uint __le1_##NAME##_to_u32(Bits a);                                                       \
    PURE long __le1_##NAME##_to_i64(Bits a);                                                       \
    PURE ulong __le1_##NAME##_to_u64(Bits a);                                                      \
    PURE uint __le1_##NAME##_to_f16(Bits a);
FLOAT_HELPERS(f32, uint)
FLOAT_HELPERS(f64, ulong)
#undef FLOAT_HELPERS

PURE ulong __le1_f32_to_f64(uint a);
PURE uint __le1_f64_to_f32(ulong a);

// Shorter ways to the same results: a * a; and a + b where neither sign bit can be set, as in
// squares, constants from +0 up, absolute values, conversions from unsigned, and sums of those.
PURE uint __le1_f32_square(uint a);
PURE uint __le1_f32_add_positive(uint a, uint b);

// Zero has 32 leading and trailing zeros.
PURE uint __le1_clz32(uint a);
PURE uint __le1_ctz32(uint a);
PURE uint __le1_popcount32(uint a);

// A divisor of zero gives some result, and no fault.
PURE uint __le1_udiv32(uint a, uint b);
PURE ulong __le1_udiv64(ulong a, ulong b);
PURE ulong __le1_urem64(ulong a, ulong b);
PURE long __le1_sdiv64(long a, long b);
PURE long __le1_srem64(long a, long b);
