// Compares, rounding to whole numbers and conversions, in the format of format.h.
#pragma once

#include "compiler/runtime/helpers/format.h"

// Orders like the number, with both zeros equal and NaNs beyond the infinities.
INLINE SignedBits rank(Bits a) {
    return (SignedBits)a < 0 ? SIGN - a : a;
}

// If a is at most b, this rules out NaNs. It folds to one test when either is a constant.
INLINE bool are_bounded(Bits a, Bits b) {
    return (rank(a) >= -(SignedBits)INFINITE) & (rank(b) <= (SignedBits)INFINITE);
}

EXPANDS uint HELPER(lt)(Bits a, Bits b) {
    return (rank(a) < rank(b)) & are_bounded(a, b);
}

EXPANDS uint HELPER(le)(Bits a, Bits b) {
    return (rank(a) <= rank(b)) & are_bounded(a, b);
}

EXPANDS uint HELPER(eq)(Bits a, Bits b) {
    return ((a == b) & !is_nan(b)) | (magnitude(a | b) == 0);
}

EXPANDS uint HELPER(ne)(Bits a, Bits b) {
    return (a != b) & (magnitude(a | b) != 0) & !is_nan(a) & !is_nan(b);
}

EXPANDS uint HELPER(unordered)(Bits a, Bits b) {
    return is_nan(a) | is_nan(b);
}

// Negative zero is the lesser zero.
INLINE Bits extreme(Bits a, Bits b, bool greater) {
    Bits x = is_nan(a) ? b : a, y = is_nan(b) ? x : b;
    bool is_less = ((SignedBits)x < (SignedBits)y) != ((SignedBits)(x & y) < 0);
    return is_nan(x) ? NOT_A_NUMBER : is_less != greater ? x : y;
}

SHORT_HELPER Bits HELPER(min)(Bits a, Bits b) {
    return extreme(a, b, false);
}

SHORT_HELPER Bits HELPER(max)(Bits a, Bits b) {
    return extreme(a, b, true);
}

// The bits of `a` that lie below its units, if it is at least 1.
INLINE Bits below_units(Bits a) {
    return FRACTION >> op_minu(exponent_of(a) - BIAS, FRACTION_BITS);
}

// Adds `increment` below the units and truncates. A number under 1 becomes 1 or 0, by `to_one`.
INLINE Bits to_whole(Bits a, Bits increment, bool to_one) {
    Bits large = (a + (increment & below_units(a))) & ~below_units(a);
    Bits small = (a & SIGN) | (to_one ? ONE : 0);
    return is_nan(a) ? NOT_A_NUMBER : exponent_of(a) < BIAS ? small : large;
}

SHORT_HELPER Bits HELPER(trunc)(Bits a) {
    return to_whole(a, 0, false);
}

SHORT_HELPER Bits HELPER(floor)(Bits a) {
    return to_whole(a, (SignedBits)a >> (WIDTH - 1), a > SIGN);
}

SHORT_HELPER Bits HELPER(ceil)(Bits a) {
    return to_whole(a, (SignedBits)~a >> (WIDTH - 1), (SignedBits)a > 0);
}

SHORT_HELPER Bits HELPER(round)(Bits a) {
    return to_whole(a, (below_units(a) >> 1) + 1, magnitude(a) >= ONE - IMPLICIT);
}

SHORT_HELPER Bits HELPER(rint)(Bits a) {
    bool is_odd = a & (below_units(a) + 1);
    return to_whole(a, (below_units(a) >> 1) + is_odd, magnitude(a) > ONE - IMPLICIT);
}

INLINE Bits from_word(uint a) {
    Normal x = normalize32(a);
    Bits result = pack_normal(BIAS + 31 - x.shift, (Bits)x.bits << (WIDTH - 32));
    return a ? result : 0;
}

EXPANDS Bits HELPER(from_u32)(uint a) {
    return from_word(a);
}

EXPANDS Bits HELPER(from_i32)(int a) {
    return ((Bits)a & SIGN) | from_word(op_max(a, -(uint)a));
}

CALLED Bits HELPER(from_u64)(ulong a) {
    uint shift = leading_zeros64(a);
    ulong bits = a << shift;
    Bits significand = WIDTH == 64 ? bits : bits >> 32 | ((uint)bits != 0);
    return a ? pack_normal(BIAS + 63 - shift, significand) : 0;
}

CALLED Bits HELPER(from_i64)(long a) {
    return (a < 0 ? SIGN : 0) | HELPER(from_u64)(a < 0 ? -(ulong)a : a);
}

// to_uBITS and to_iBITS, from the magnitude: truncated, saturated, and 0 for a NaN.
#define TO_INTEGER(BITS, Signed, Unsigned, KIND)                                                   \
    INLINE Unsigned truncate##BITS(Bits a) {                                                       \
        int shift = BIAS + BITS - 1 - exponent_of(a);                                              \
        Unsigned top = (ulong)significand_of(a) << (64 - WIDTH) >> (64 - BITS);                    \
        Unsigned size = (uint)shift < BITS ? top >> shift : (Signed)(shift >> 31);                 \
        return is_nan(a) ? 0 : size;                                                               \
    }                                                                                              \
    KIND Unsigned HELPER(to_u##BITS)(Bits a) {                                                     \
        return a & SIGN ? 0 : truncate##BITS(a);                                                   \
    }                                                                                              \
    KIND Signed HELPER(to_i##BITS)(Bits a) {                                                       \
        Unsigned negative = (Signed)((int)top_word(a) >> 31);                                      \
        Unsigned size = truncate##BITS(a), limit = ((Unsigned)~0ul >> 1) - negative;               \
        return ((size < limit ? size : limit) ^ negative) - negative;                              \
    }
TO_INTEGER(32, int, uint, EXPANDS)
TO_INTEGER(64, long, ulong, CALLED)

// From and to a narrower format of `width` bits, `fraction` of them the fraction's.
INLINE Bits widen(uint a, uint width, uint fraction) {
    uint sign = 1u << (width - 1), size = a & (sign - 1), implicit = 1u << fraction;
    int top = (sign - 1) >> fraction, offset = BIAS - top / 2;
    Bits result = ((Bits)size << (FRACTION_BITS - fraction)) + offset * IMPLICIT;
    if (size >= top * implicit)
        result = size == top * implicit ? INFINITE : NOT_A_NUMBER;
    if (size < implicit)
        result = size ? HELPER(from_u32)(size) + (offset + 1 - BIAS - (int)fraction) * IMPLICIT : 0;
    return result == NOT_A_NUMBER ? result : result | (a & sign ? SIGN : 0);
}

INLINE uint narrow(Bits a, uint width, uint fraction) {
    uint sign = 1u << (width - 1);
    int top = (sign - 1) >> fraction, exponent = exponent_of(a) - BIAS + top / 2;
    uint infinite = top << fraction;
    Bits significand = significand_of(a);
    uint word = top_word(significand) | (WIDTH == 64 && (uint)significand);
    word = shift_sticky(word, op_max(1 - exponent, 0));
    uint size = ((op_max(exponent, 1) - 1) << fraction) + (uint)round_off(word, 31 - fraction, 0);
    return is_nan(a) ? infinite | 1u << (fraction - 1)
                     : (exponent >= top ? infinite : size) | (a & SIGN ? sign : 0);
}

CALLED Bits HELPER(from_f16)(uint a) {
    return widen(a, 16, 10);
}

CALLED uint HELPER(to_f16)(Bits a) {
    return narrow(a, 16, 10);
}
