// Normalising, and the estimates that division and square roots refine. All of it is arithmetic:
// a table would be shorter, but its loads would compete for the banks that all contexts share.
#pragma once

#include "compiler/runtime/helpers.h"

// A word moved left until its top bit is set.
typedef struct {
    uint bits, shift;
} Normal;

INLINE Normal skip_zeros(Normal x, uint count) {
    uint shift = x.bits < 1u << (32 - count) ? count : 0;
    return (Normal){op_shl(x.bits, shift), x.shift + shift};
}

// Moves by at most 7 places.
INLINE Normal normalize_byte(Normal x) {
    x = skip_zeros(x, 4);
    // The constant holds two bits for each value of the top four: their leading zeros.
    uint shift = op_shru(0x55af, x.bits >> 27 & 30) & 3;
    return (Normal){op_shl(x.bits, shift), x.shift + shift};
}

// Zero moves by 31.
INLINE Normal normalize32(uint x) {
    return normalize_byte(skip_zeros(skip_zeros((Normal){x, 0}, 16), 8));
}

INLINE uint leading_zeros64(ulong x) {
    uint high = x >> 32;
    return normalize32(high ? high : (uint)x).shift + (high ? 0 : 32);
}

// Polynomials run over x / 2^32, with these as coefficients.
#define FIXED(value) ((uint)((value) * 0x1p28))

// 2^63 / x for x >= 2^31. Its high half is never too large, and too small by under 1.7 in 10,000.
INLINE uint reciprocal(uint x) {
    uint r = FIXED(5.818182) - op_mpyhhu(x, FIXED(2.585859));
    r = FIXED(4.242424) - op_mpyhhu(x, r);
    // One step of Newton's, lowered by as much as ignoring x's low half can raise it.
    uint correction = FIXED(2 - 0x1.1p-15) - op_mpyhhu(x, r);
    return op_mpyhu(correction >> 9, r);
}

// 2^47 / sqrt(x) for x >= 2^30. Its high half is at most 2 too large, or 1.2 in 10,000 too small.
INLINE uint reciprocal_root(uint x) {
    uint r = FIXED(6.229943) - op_mpyhhu(x, FIXED(2.438453));
    r = FIXED(5.910905) - op_mpyhhu(x, r);
    r = FIXED(3.112374) - op_mpyhhu(x, r);
    uint square = op_mpyhu(op_mpyhhu(x, r) >> 10, r);
    return op_mpyhu((FIXED(12 - 0x1p-14) - square) >> 12, r);
}

// The nearest integer to 2^8 * sqrt(x), for x >= 2^30.
INLINE uint nearest_root(uint x, uint inverse) {
    uint first = op_mpyhhu(x, inverse) << 1;
    uint rest = x - op_mpyhhu(first, first);
    uint high = op_mpyhu(256, first), low = op_mpyhu(rest >> 5, inverse) >> 19;
    uint root = op_add(high, low);
    int excess = (rest << 16) - op_mpylu(high + root, low);
    return root + (excess > (int)root);
}
