// Single-precision exponentials, logarithms, powers and circular functions, in fixed point. A step
// of a polynomial takes eight operations here, and ten times that in soft float. Qn has n fraction
// bits.
#define WIDTH 32
#include "compiler/runtime/builtins/vectors.h"
#include "compiler/runtime/helpers/format.h"

#define Q31(value) ((uint)((value) * 0x1p31 + 0.5))
#define Q55(value) ((long)((value) * 0x1p55))

// The high word of a product, up to 2 too small.
INLINE uint scaled(uint a, uint b) {
    return op_mpyhhu(a, b) + (op_mpylhu(a, b) >> 16) + (op_mpylhu(b, a) >> 16);
}

// 2 to the power of a product of two significands, whose biased exponent is given.
static CALLED PURE uint two_to_the(uint a, uint b, int exponent, bool is_negative) {
    if (exponent >= BIAS + 9)
        return is_negative ? 0 : INFINITE;
    ulong size = (ulong)a * b >> op_minu(BIAS + 30 - exponent, 63);
    long q32 = is_negative ? -size : size;

    // (2^f - 1) / f on [0, 1], interpolated at Chebyshev's points, like the polynomials below.
    uint f = q32, sum = Q31(0.0002081792);
    sum = Q31(0.0012692166) + scaled(f, sum);
    sum = Q31(0.0096521951) + scaled(f, sum);
    sum = Q31(0.0554960236) + scaled(f, sum);
    sum = Q31(0.2402272042) + scaled(f, sum);
    sum = Q31(0.6931471709) + scaled(f, sum);
    return pack(BIAS + (q32 >> 32), SIGN + scaled(f, sum));
}

// The base's binary logarithm is `factor`, in Q31, doubled `doublings` times.
INLINE uint power(uint a, uint factor, uint doublings) {
    uint result = two_to_the(significand_of(a), factor, exponent_of(a) + doublings, a & SIGN);
    return is_nan(a) ? NOT_A_NUMBER : result;
}

BUILTIN float exp2(float a) {
    return as_float(power(as_uint(a), Q31(1), 0));
}

BUILTIN float exp(float a) {
    return as_float(power(as_uint(a), Q31(M_LOG2E), 0));
}

BUILTIN float exp10(float a) {
    return as_float(power(as_uint(a), Q31(M_LN10 / M_LN2 / 2), 1));
}

// A positive number's logarithm in Q55, to the base whose logarithms of e and 2 are given.
static CALLED PURE long fixed_logarithm(uint a, uint of_e, long of_two) {
    // a is (1 + u) times a power of two, with u from -0.3 to 0.42 in Q31.
    Unpacked x = unpack(a);
    bool halves = x.significand > Q31(M_SQRT2);
    int u = (x.significand >> halves) - SIGN;

    // ln(1 + u) / u, in terms of u + 0.3.
    uint v = 2 * (u + Q31(0.3)), sum = Q31(0.0657400784);
    sum = Q31(0.3134488428) - scaled(v, sum);
    sum = Q31(0.6995282410) - scaled(v, sum);
    sum = Q31(1.0004965187) - scaled(v, sum);
    sum = Q31(1.0794314795) - scaled(v, sum);
    sum = Q31(0.9967413274) - scaled(v, sum);
    sum = Q31(0.8726492218) - scaled(v, sum);
    sum = Q31(0.7770874621) - scaled(v, sum);
    sum = Q31(0.7385007135) - scaled(v, sum);
    sum = Q31(0.7988492227) - scaled(v, sum);
    sum = Q31(1.1889164758) - scaled(v, sum);
    return (x.exponent - BIAS + halves) * of_two + (long)(u >> 6) * (int)scaled(sum, of_e);
}

INLINE uint logarithm(uint a, uint of_e, long of_two) {
    if (RARELY(a - 1 >= INFINITE - 1))
        return a == INFINITE ? a : magnitude(a) == 0 ? SIGN | INFINITE : NOT_A_NUMBER;
    long q55 = fixed_logarithm(a, of_e, of_two);
    return q55 ? as_uint((float)q55) - 55 * IMPLICIT : 0;
}

BUILTIN float log2(float a) {
    return as_float(logarithm(as_uint(a), Q31(M_LOG2E), Q55(1)));
}

BUILTIN float log(float a) {
    return as_float(logarithm(as_uint(a), Q31(1), Q55(M_LN2)));
}

BUILTIN float log10(float a) {
    return as_float(logarithm(as_uint(a), Q31(M_LOG10E), Q55(M_LN2 / M_LN10)));
}

// A magnitude to the power of a number that is not zero. Neither is a NaN.
static CALLED PURE uint raise(uint size, int exponent, uint significand, bool is_negative) {
    is_negative ^= size < ONE;
    if (size == ONE || is_special(size))
        return size == ONE ? ONE : is_negative ? 0 : INFINITE;
    ulong q55 = abs(fixed_logarithm(size, Q31(M_LOG2E), Q55(1)));
    uint zeros = leading_zeros64(q55);
    return two_to_the(significand, q55 << zeros >> 32, exponent + 8 - zeros, is_negative);
}

BUILTIN float pow(float base, float exponent) {
    uint a = as_uint(base), b = as_uint(exponent);
    if (a == ONE || magnitude(b) == 0)
        return 1;
    Unpacked y = {exponent_of(b), significand_of(b)};
    // The units' bit of y, on top, and the fraction below it.
    uint units = y.exponent < BIAS        ? 1
                 : y.exponent < BIAS + 32 ? y.significand << (y.exponent - BIAS)
                                          : 0;
    if (is_nan(a) || is_nan(b) || ((a & SIGN) && !is_special(a) && magnitude(units)))
        return as_float(NOT_A_NUMBER);
    return as_float((units == SIGN ? a & SIGN : 0) |
                    raise(magnitude(a), y.exponent, y.significand, b & SIGN));
}

BUILTIN float powr(float base, float exponent) {
    uint a = as_uint(base), b = as_uint(exponent);
    bool is_undefined = a > SIGN || is_nan(a) || (is_special(a) && magnitude(b) == 0) ||
                        (a == ONE && exponent_of(b) == TOP_EXPONENT);
    return is_undefined ? as_float(NOT_A_NUMBER) : pow(fabs(base), exponent);
}

BUILTIN float pown(float base, int n) {
    uint a = as_uint(base);
    if (n == 0 || is_nan(a))
        return as_float(n == 0 ? ONE : NOT_A_NUMBER);
    Normal size = normalize32(abs(n));
    return as_float((n & 1 ? a & SIGN : 0) |
                    raise(magnitude(a), BIAS + 31 - size.shift, size.bits, n < 0));
}

static __constant uint two_over_pi[] = {0,          0,          0xa2f9836e, 0x4e441529, 0xfc2757d1,
                                        0xf534ddc0, 0xdb629599, 0x3c439041, 0xfe5163ab};

// The angle's magnitude, from 2^-12 up, as a Q64 part of a turn. Whole turns overflow away, so only
// 96 bits of 2 / pi matter, which the exponent chooses.
INLINE ulong part_of_turn(uint a) {
    uint start = exponent_of(a) - 88, shift = start % 32, window[3];
    __constant uint *words = two_over_pi + start / 32;
#pragma unroll
    for (uint i = 0; i < 3; i++)
        window[i] = words[i] << shift | words[i + 1] >> 1 >> (31 - shift);
    uint whole = (a & FRACTION) | IMPLICIT;
    return ((ulong)(whole * window[0]) << 32) + (ulong)whole * window[1] + scaled(whole, window[2]);
}

// The sine, or with `quarters` of 1 the cosine.
static CALLED PURE uint sine(uint a, uint quarters) {
    if (exponent_of(a) == TOP_EXPONENT)
        return NOT_A_NUMBER;
    if (exponent_of(a) < BIAS - 12)
        return quarters ? ONE : a;
    ulong turn = part_of_turn(a) + ((ulong)quarters << 62);
    uint sign = ((uint)(turn >> 32) ^ (quarters ? 0 : a)) & SIGN;
    // The distance from the nearest zero, as a Q64 part of a quarter turn.
    ulong distance = (turn >> 62 & 1 ? ~turn : turn) << 2;

    // sin(pi f / 2) / f, in terms of f squared.
    uint square = scaled(distance >> 32, distance >> 32), sum = Q31(0.0000034318);
    sum = Q31(0.0001602546) - scaled(square, sum);
    sum = Q31(0.0046816577) - scaled(square, sum);
    sum = Q31(0.0796926037) - scaled(square, sum);
    sum = Q31(0.6459640956) - scaled(square, sum);
    sum = Q31(1.5707963268) - scaled(square, sum);
    uint zeros = leading_zeros64(distance);
    uint product = scaled(distance << zeros >> 32, sum);
    bool is_low = product < SIGN;
    return sign | pack_normal(BIAS - zeros - is_low, product << is_low);
}

BUILTIN float sin(float a) {
    return as_float(sine(as_uint(a), 0));
}

BUILTIN float cos(float a) {
    return as_float(sine(as_uint(a), 1));
}

BUILTIN float tan(float a) {
    return sin(a) / cos(a);
}

INLINE float private_sincos(float a, float *cosine) {
    *cosine = cos(a);
    return sin(a);
}
WITH_POINTER(sincos, float, float)

UNARY_VECTORS(exp, float)
UNARY_VECTORS(exp2, float)
UNARY_VECTORS(exp10, float)
UNARY_VECTORS(log, float)
UNARY_VECTORS(log2, float)
UNARY_VECTORS(log10, float)
UNARY_VECTORS(sin, float)
UNARY_VECTORS(cos, float)
UNARY_VECTORS(tan, float)
BINARY_VECTORS(pow, float, float)
BINARY_VECTORS(powr, float, float)
BINARY_VECTORS(pown, float, int)
