// An IEEE 754 format, taken apart and put together. Define WIDTH as 32 or 64 first.
//
// A significand has its leading one in the top bit. Its lowest bit is sticky: set if anything
// below was dropped. Exponents are biased, but may lie outside the format's range.
#pragma once

#include "compiler/runtime/helpers/estimates.h"

#if WIDTH == 32
typedef uint Bits;
typedef int SignedBits;
#define FRACTION_BITS 23
#define HELPER(name) __le1_f32_##name
#define SHORT_HELPER EXPANDS
#else
typedef ulong Bits;
typedef long SignedBits;
#define FRACTION_BITS 52
#define HELPER(name) __le1_f64_##name
#define SHORT_HELPER CALLED
#endif

#define SPARE_BITS (WIDTH - 1 - FRACTION_BITS)
#define TOP_EXPONENT ((1 << SPARE_BITS) - 1)
#define BIAS (TOP_EXPONENT / 2)
#define SIGN ((Bits)1 << (WIDTH - 1))
#define IMPLICIT ((Bits)1 << FRACTION_BITS)
#define FRACTION (IMPLICIT - 1)
#define ONE (BIAS * IMPLICIT)
#define INFINITE (TOP_EXPONENT * IMPLICIT)
#define NOT_A_NUMBER (INFINITE + IMPLICIT / 2)

typedef struct {
    int exponent;
    Bits significand;
} Unpacked;

INLINE Bits magnitude(Bits a) {
    return a & ~SIGN;
}

INLINE uint top_word(Bits a) {
    return a >> (WIDTH - 32);
}

INLINE int exponent_of(Bits a) {
    return top_word(a) >> (31 - SPARE_BITS) & TOP_EXPONENT;
}

// Of a normal number.
INLINE Bits significand_of(Bits a) {
    return a << SPARE_BITS | SIGN;
}

INLINE bool is_nan(Bits a) {
    return magnitude(a) > INFINITE;
}

// Zero, infinite or NaN.
INLINE bool is_special(Bits a) {
    return magnitude(a) - 1 >= INFINITE - 1;
}

INLINE uint leading_zeros(Bits a) {
    return WIDTH == 32 ? normalize32(a).shift : leading_zeros64(a);
}

static COLD PURE uint subnormal_shift(Bits a) {
    return leading_zeros(a << SPARE_BITS);
}

// Of a number that is not special.
INLINE Unpacked unpack(Bits a) {
    Unpacked x = {exponent_of(a), significand_of(a)};
    if (RARELY(x.exponent == 0)) {
        uint shift = subnormal_shift(a);
        x = (Unpacked){1 - shift, a << SPARE_BITS << shift};
    }
    return x;
}

INLINE Bits shift_sticky(Bits a, uint count) {
    count = op_minu(count, WIDTH - 1);
    Bits kept = a >> count;
    return kept | (kept << count != a);
}

// Drops `count` bits, to nearest even; `lost` is not zero if bits below them were dropped before.
INLINE Bits round_off(Bits a, uint count, uint lost) {
    uint odd_or_above_half = (uint)a & ((3u << (count - 1)) - 1);
    return ((a >> (count - 1)) + (__builtin_constant_p(lost) ? odd_or_above_half || lost
                                                             : op_orl(odd_or_above_half, lost))) >>
           1;
}

// The rounded significand's leading one, and any carry out of it, add to the exponent.
INLINE Bits pack_normal(int exponent, Bits significand) {
    return (Bits)(exponent - 1) * IMPLICIT + round_off(significand, SPARE_BITS, 0);
}

static COLD PURE Bits pack_extreme(int exponent, Bits significand) {
    return exponent > 0 ? INFINITE : pack_normal(1, shift_sticky(significand, 1 - exponent));
}

// The nearest magnitude.
INLINE Bits pack(int exponent, Bits significand) {
    Bits result = pack_normal(exponent, significand);
    if (RARELY((uint)exponent - 1 >= TOP_EXPONENT - 1))
        result = pack_extreme(exponent, significand);
    return result;
}

// Likewise for a significand that may have leading zeros, but is not zero.
INLINE Bits normalize_and_pack(int exponent, Bits significand) {
    uint shift = leading_zeros(significand);
    return pack(exponent - shift, significand << shift);
}
