// Double precision: the general routines, called rather than expanded.
#define WIDTH 64
#include "compiler/runtime/helpers/arithmetic.h"
#include "compiler/runtime/helpers/conversions.h"

CALLED ulong __le1_f64_add(ulong a, ulong b) {
    return add_any(a, b);
}

EXPANDS ulong __le1_f64_sub(ulong a, ulong b) {
    return __le1_f64_add(a, b ^ SIGN);
}

CALLED ulong __le1_f64_mul(ulong a, ulong b) {
    return multiply_any(a, b);
}

CALLED ulong __le1_f64_div(ulong a, ulong b) {
    return divide_any(a, b);
}

// What is left of the square when its root, to `bits` places, is `root`. High bits cancel.
INLINE ulong square_rest(ulong square, ulong root, uint bits) {
    return (bits < 32 ? square >> (64 - 2 * bits) : square << (2 * bits - 64)) - root * root;
}

// Extends a root that is a little too small by ten places. It is then less than 2 too small.
INLINE ulong extend_root(ulong square, ulong root, uint bits, uint inverse) {
    ulong rest = square_rest(square, root, bits);
    uint top = bits < 29 ? rest << (29 - bits) : rest >> (bits - 29);
    return (root << 10) + (op_mpyhhu(top, inverse) >> 19);
}

CALLED ulong __le1_f64_sqrt(ulong a) {
    if (RARELY(a - 1 >= INFINITE - 1))
        return special_root(a);
    Unpacked x = unpack(a);
    ulong square = x.significand >> (x.exponent & 1);
    uint inverse = reciprocal_root(top_word(square));
    ulong root = nearest_root(top_word(square), inverse) - 1;
    // Newton's step overshoots, unless its slope is too low.
    inverse -= 3 << 16;
    root = extend_root(square, root, 24, inverse);
    root = extend_root(square, root, 34, inverse);
    root = extend_root(square, root, 44, inverse);
    root += square_rest(square, root, 54) > 2 * root;
    // No root lies halfway between two doubles.
    return ((x.exponent + BIAS) / 2u - 1) * IMPLICIT + ((root + 1) >> 1);
}

CALLED ulong __le1_f32_to_f64(uint a) {
    return widen(a, 32, 23);
}

CALLED uint __le1_f64_to_f32(ulong a) {
    return narrow(a, 32, 23);
}
