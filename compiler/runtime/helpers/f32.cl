// Single precision. Each arithmetic operation is one path without branches, which work-items can
// share bundles on, and then a test that sends rare operands to the general routine.
//
// Every operation counts here. op_ functions stand where LLVM would otherwise choose a longer form.
#define WIDTH 32
#include "compiler/runtime/helpers/arithmetic.h"
#include "compiler/runtime/helpers/conversions.h"

static COLD PURE uint add_rarely(uint a, uint b) {
    return add_any(a, b);
}

static COLD PURE uint multiply_rarely(uint a, uint b) {
    return multiply_any(a, b);
}

static COLD PURE uint divide_rarely(uint a, uint b) {
    return divide_any(a, b);
}

// Only the rare paths give subnormals, so -cl-denorms-are-zero costs the common ones nothing: the
// lowering then calls flushing_NAME in place of NAME.
INLINE uint flush(uint a) {
    return a & INFINITE ? a : a & SIGN;
}

#define FLUSHING(name)                                                                             \
    COLD PURE uint flushing_##name(uint a, uint b) {                                               \
        return flush(name(a, b));                                                                  \
    }
FLUSHING(add_rarely)
FLUSHING(multiply_rarely)
FLUSHING(divide_rarely)

// Its rare cases add or multiply, so it must flush in all cases to equal the instruction of `fpu`.
EXPANDS PURE uint flushing___le1_f32_fma(uint a, uint b, uint c) {
    return flush(__le1_f32_fma(a, b, c));
}

// Twice the magnitude, moved so that it wraps to zero at `exponent`: one compare tests a range.
INLINE uint above_exponent(uint a, uint exponent) {
    return op_sh1add(a, -(exponent << 24));
}

// The larger operand's exponent must be from 30 to 253. A zero or subnormal partner is then too
// small to matter, even with the leading one that it is given, and the result is normal.
INLINE bool is_rare_addend(uint large, uint valid) {
    return op_and(above_exponent(large, 254), valid) < 32u << 24;
}

INLINE uint lost_bits(uint a, uint distance) {
    return op_andc(op_shl(~0u, distance), a);
}

// Adds `increment` less its `count` guard bits, to nearest even. `lost` is what lay below them.
INLINE uint add_rounded(uint a, uint increment, uint count, uint lost) {
    increment += 1 << (count - 1);
    uint is_tie = op_norl(increment & ((1 << count) - 1), lost);
    return op_andc(is_tie, op_add(a, increment >> count));
}

// Covers +0 plus a zero, and the cancellation of up to six bits.
INLINE uint add(uint a, uint b, bool subtracts) {
    uint signed_b = subtracts ? b ^ SIGN : b;
    uint large = magnitude(a) >= magnitude(b) ? a : signed_b;
    uint small = op_minu(magnitude(a), magnitude(b));
    uint head = op_shru(large, 23); // the sign and the exponent
    uint distance = op_minu((head & 255) - (small >> 23), 31);

    // Seven guard bits. The shift rounds down, also in a subtraction, so what it loses is positive.
    int scale = ((int)(a ^ b) < 0) != subtracts ? -128 : 128;
    uint addend = op_mpyl((small & FRACTION) | IMPLICIT, scale);
    uint aligned = op_shr(addend, distance);
    uint lost = lost_bits(addend, distance);
    uint sum = op_sh4add(op_sh3add(large & FRACTION, IMPLICIT << 3), aligned);

    Normal x = normalize_byte((Normal){sum, 0});
    uint is_nonzero = op_orl(a, magnitude(b));
    uint result = op_mpyl((op_sub(head, x.shift) << 23) + round_off(x.bits, 8, lost), is_nonzero);
    if (RARELY(op_andl(is_rare_addend(large, (int)x.bits >> 31), is_nonzero)))
        result = add_rarely(a, signed_b);
    return result;
}

EXPANDS uint __le1_f32_add(uint a, uint b) {
    return add(a, b, false);
}

EXPANDS uint __le1_f32_sub(uint a, uint b) {
    return add(a, b, true);
}

// Adds to the larger operand's fraction, where each unit past the next power of two counts half.
EXPANDS uint __le1_f32_add_positive(uint a, uint b) {
    uint large = op_maxu(a, b), small = op_minu(a, b);
    uint distance = op_minu((large >> 23) - (small >> 23), 31);
    uint addend = op_sh4add(small & FRACTION, op_minu(large, IMPLICIT << 4));
    uint aligned = op_shru(addend, distance);
    uint room = op_sh4add(op_andc(large, FRACTION), 16);
    uint result =
        add_rounded(large, aligned + op_minu(aligned, room), 5, lost_bits(addend, distance));
    if (RARELY(op_andl(large - (30 << 23) >= (254 - 30) << 23, large)))
        result = add_rarely(a, b);
    return result;
}

// With fractions f and g, a product's bits are the sum of the factors' bits, less the bias, plus
// the lesser of fg and (1 - f)(1 - g) / 2. This gives that term with eight guard bits, from
// `sum`, which is f + g with seven, and `carried`, the high half of the product of the low halves.
INLINE uint product_term(uint f, uint g, uint sum, uint carried) {
    uint fg = op_mpyhu(f, g) + op_mpylhu(g, f) + carried;
    return fg + op_min(fg, (IMPLICIT << 7) - sum);
}

// Takes twice the magnitudes. Factors of 0, or from 2^-61 to 2^63, have a product of 0 or a normal.
INLINE bool is_rare_factor(uint small, uint large) {
    return op_maxu(-small, large) > 190u << 24;
}

EXPANDS uint __le1_f32_mul(uint a, uint b) {
    uint low = op_mpyllu(a, b), both = op_add(a, b);
    uint f = a & FRACTION, g = b & FRACTION;
    uint term = product_term(f, g, op_mpyl(f + g, 128), low >> 16);
    uint rounded = add_rounded(both - ONE, term, 8, low & 0xffff);
    uint small = op_minu(a << 1, b << 1);
    uint result = small ? rounded : both & SIGN;
    if (RARELY(is_rare_factor(small, op_maxu(a << 1, b << 1))))
        result = multiply_rarely(a, b);
    return result;
}

// An odd square ends in 001, so ties always round down.
EXPANDS uint __le1_f32_square(uint a) {
    uint f = a & FRACTION;
    uint term = product_term(f, f, op_mpyl(f, 256), (op_mpyllu(a, a) + 0xffff) >> 16);
    uint result = op_max(op_sh1add(a, -ONE), 0) + ((term + 0x7f) >> 8);
    if (RARELY(is_rare_factor(a << 1, a << 1)))
        result = multiply_rarely(a, a);
    return result;
}

// Two digits, of 15 and 9 bits, from one reciprocal; the exact rest then decides the rounding. No
// quotient lies halfway between two floats.
EXPANDS uint __le1_f32_div(uint a, uint b) {
    uint x = significand_of(a), y = significand_of(b);
    x = op_shru(x, x >= y);
    uint inverse = reciprocal(y), divisor = op_shru(y, 3);
    uint high = op_mpyhhu(x, inverse);
    uint rest = (x << 12) - op_mpyhu(divisor, high);
    uint low = (op_mpyhhu(rest, inverse) + (1 << 18)) >> 19;
    int excess = (rest << 9) - op_mpylu(divisor, low);

    // Subtracting the bits borrows from the exponent just when the dividend's fraction is less.
    uint head = ((a - b) & ~FRACTION) + (ONE - IMPLICIT);
    uint quotient = op_add(op_add(head, op_mpyhu(512, high)), low) + (excess > (int)(divisor >> 1));
    uint range = above_exponent(a, 65);
    bool is_zero = range == -(65u << 24);
    uint result = is_zero ? (a ^ b) & SIGN : quotient;
    if (RARELY(op_maxu(is_zero ? 0 : range, above_exponent(b, 65)) >= 125u << 24))
        result = divide_rarely(a, b);
    return result;
}

// Halving the bits halves the exponent; the root's leading one adds what is taken off here.
INLINE uint normal_root(uint a) {
    uint square = significand_of(a) >> (a >> 23 & 1);
    uint head = op_and(op_add(a, ONE - 2 * IMPLICIT) >> 1, INFINITE);
    return head + nearest_root(square, reciprocal_root(square));
}

static COLD PURE uint root_rarely(uint a) {
    if (a - 1 >= FRACTION)
        return special_root(a);
    // As an integer, a subnormal is 2^149 times its value.
    return normal_root(from_word(2 * a)) - 75 * IMPLICIT;
}

EXPANDS uint __le1_f32_sqrt(uint a) {
    uint normal = normal_root(a), result = a ? normal : 0;
    if (RARELY(op_andl(a - IMPLICIT >= INFINITE - IMPLICIT, a)))
        result = root_rarely(a);
    return result;
}
