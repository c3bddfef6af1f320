// Arithmetic on any operands, in the format of format.h.
#pragma once

#include "compiler/runtime/helpers/format.h"

typedef struct {
    Bits high, low;
} Wide;

INLINE ulong word_product(uint a, uint b) {
    return (ulong)a * b;
}

INLINE Wide wide_product(Bits a, Bits b) {
#if WIDTH == 32
    return (Wide){word_product(a, b) >> 32, word_product(a, b)};
#else
    ulong low = word_product(a, b);
    ulong middle = word_product(a >> 32, b) + (low >> 32);
    ulong crossed = word_product(a, b >> 32) + (uint)middle;
    return (Wide){word_product(a >> 32, b >> 32) + (middle >> 32) + (crossed >> 32),
                  crossed << 32 | (uint)low};
#endif
}

// A subnormal lacks the leading one and counts as exponent 1. This leaves a bit for the carry.
INLINE Unpacked unpack_addend(Bits size) {
    int exponent = op_max(exponent_of(size), 1);
    return (Unpacked){exponent, (size - (exponent - 1) * IMPLICIT) << (SPARE_BITS - 1)};
}

INLINE Bits add_any(Bits a, Bits b) {
    bool ordered = magnitude(a) >= magnitude(b);
    Bits large = ordered ? a : b, small = ordered ? b : a;
    if (RARELY(exponent_of(large) == TOP_EXPONENT))
        return is_nan(large) || (a ^ b) == SIGN ? NOT_A_NUMBER : large;
    if ((a ^ b) == SIGN || magnitude(large) == 0)
        return a & b & SIGN;
    Unpacked x = unpack_addend(magnitude(large)), y = unpack_addend(magnitude(small));
    Bits addend = shift_sticky(y.significand, x.exponent - y.exponent);
    Bits sum = x.significand + ((a ^ b) & SIGN ? -addend : addend);
    return (large & SIGN) | normalize_and_pack(x.exponent + 1, sum);
}

// A product with a special factor.
INLINE Bits special_product(Bits a, Bits b) {
    bool has_zero = magnitude(a) == 0 || magnitude(b) == 0;
    bool has_infinity = magnitude(a) == INFINITE || magnitude(b) == INFINITE;
    if (is_nan(a) || is_nan(b) || (has_zero && has_infinity))
        return NOT_A_NUMBER;
    return ((a ^ b) & SIGN) | (has_zero ? 0 : INFINITE);
}

// For a significand with at most one leading zero.
INLINE Bits adjust_and_pack(int exponent, Bits significand) {
    bool is_low = !(significand & SIGN);
    return pack(exponent - is_low, is_low ? significand << 1 : significand);
}

INLINE Bits multiply_any(Bits a, Bits b) {
    if (RARELY(is_special(a) | is_special(b)))
        return special_product(a, b);
    Unpacked x = unpack(a), y = unpack(b);
    Wide product = wide_product(x.significand, y.significand);
    return ((a ^ b) & SIGN) |
           adjust_and_pack(x.exponent + y.exponent - BIAS + 1, product.high | (product.low != 0));
}

// Long division, up to DIGIT_BITS a step. The divisor has one leading zero. A digit may be one too
// small, so the rest stays below twice the divisor.
#define DIGIT_BITS 11
typedef struct {
    Bits rest, divisor, quotient;
    uint inverse;
} Division;

INLINE Division begin_division(Unpacked x, Unpacked y) {
    return (Division){x.significand >> 1, y.significand >> 1, 0,
                      reciprocal(top_word(y.significand))};
}

INLINE Division next_digit(Division d, uint bits) {
    uint digit = op_mpyhhu(top_word(d.rest), d.inverse) >> (30 - bits);
    d.rest = (d.rest << bits) - d.divisor * digit;
    d.quotient = (d.quotient << bits) + digit;
    return d;
}

INLINE Division end_division(Division d) {
    bool fits = d.rest >= d.divisor;
    d.rest -= fits ? d.divisor : 0;
    d.quotient += fits;
    return d;
}

INLINE Bits divide_any(Bits a, Bits b) {
    if (RARELY(is_special(a) | is_special(b))) {
        bool swaps = magnitude(b) == 0 || magnitude(b) == INFINITE;
        return special_product(a, swaps ? b ^ INFINITE : b);
    }
    enum { STEPS = WIDTH == 32 ? 3 : 5, BITS = WIDTH == 32 ? 9 : DIGIT_BITS };
    Unpacked x = unpack(a), y = unpack(b);
    Division d = begin_division(x, y);
    for (uint i = 0; i < STEPS; i++)
        d = next_digit(d, BITS);
    d = end_division(d);
    Bits quotient = d.quotient << (WIDTH - 1 - STEPS * BITS) | (d.rest != 0);
    return ((a ^ b) & SIGN) | adjust_and_pack(x.exponent - y.exponent + BIAS, quotient);
}

CALLED Bits HELPER(rem)(Bits a, Bits b) {
    if (exponent_of(a) == TOP_EXPONENT || is_nan(b) || magnitude(b) == 0)
        return NOT_A_NUMBER;
    if (magnitude(a) < magnitude(b))
        return a;
    Unpacked x = unpack(a), y = unpack(b);
    Division d = begin_division(x, y);
    for (int left = x.exponent - y.exponent; left > 0; left -= DIGIT_BITS)
        d = next_digit(d, op_min(left, DIGIT_BITS) & 15);
    Bits rest = end_division(d).rest;
    return (a & SIGN) | (rest ? normalize_and_pack(y.exponent + 1, rest) : 0);
}

// The root of a special or negative number.
INLINE Bits special_root(Bits a) {
    return a == INFINITE || magnitude(a) == 0 ? a : NOT_A_NUMBER;
}

INLINE Wide wide_shift_sticky(Wide a, uint count) {
    if (count >= WIDTH)
        return (Wide){0, shift_sticky(a.high, count - WIDTH) | (a.low != 0)};
    return (Wide){a.high >> count, a.high << 1 << (WIDTH - 1 - count) | shift_sticky(a.low, count)};
}

INLINE Wide wide_negate_if(Wide a, bool negates) {
    return negates ? (Wide){-a.high - (a.low != 0), -a.low} : a;
}

CALLED Bits HELPER(fma)(Bits a, Bits b, Bits c) {
    if (RARELY(is_special(a) | is_special(b)))
        return HELPER(add)(special_product(a, b), c);
    if (RARELY(is_special(c)))
        return magnitude(c) == 0 ? HELPER(mul)(a, b) : is_nan(c) ? NOT_A_NUMBER : c;

    // Both terms have their units two bits below the top, so that the sum fits.
    Unpacked x = unpack(a), y = unpack(b), z = unpack(c);
    Wide product = wide_product(x.significand, y.significand >> 1), term = {z.significand >> 2, 0};
    int lead = x.exponent + y.exponent - BIAS - z.exponent;
    Wide fixed = lead >= 0 ? product : term;
    Wide moved = wide_shift_sticky(lead >= 0 ? term : product, op_max(lead, -lead));
    Bits sign = (lead >= 0 ? a ^ b : c) & SIGN;
    int exponent = z.exponent + op_max(lead, 0) + 2;

    bool subtracts = (a ^ b ^ c) & SIGN;
    moved = wide_negate_if(moved, subtracts);
    Wide sum = {fixed.high + moved.high, fixed.low + moved.low};
    sum.high += sum.low < fixed.low;
    bool flips = subtracts && (sum.high & SIGN);
    sum = wide_negate_if(sum, flips);
    if (RARELY(sum.high == 0)) {
        if (sum.low == 0)
            return 0;
        sum = (Wide){sum.low, 0};
        exponent -= WIDTH;
    }
    uint shift = leading_zeros(sum.high);
    Bits significand = sum.high << shift | sum.low >> 1 >> (WIDTH - 1 - shift);
    return (flips ? sign ^ SIGN : sign) |
           pack(exponent - shift, significand | (sum.low << shift != 0));
}
