// The math functions that libclc gets wrong in both precisions, mostly in the sign of a zero.
// Define WIDTH as for format.h.
#pragma once

#include "compiler/runtime/builtins/vectors.h"
#include "compiler/runtime/helpers/format.h"

#if WIDTH == 32
#define REAL float
#define MANGLED_REAL "f"
#else
#define REAL double
#define MANGLED_REAL "d"
#endif

// The label of libclc's own function; `length` is that of the name, as mangling has it.
#define LIBCLC(length, name, more) __asm__(LE1_LIBCLC_PREFIX "_Z" #length #name MANGLED_REAL more)

// Defines `name` as an expression over a and `given`, which is libclc's result.
#define MEND(length, name, mended)                                                                 \
    PURE REAL libclc_##name(REAL a) LIBCLC(length, name, );                                        \
    BUILTIN REAL name(REAL a) {                                                                    \
        REAL given = libclc_##name(a);                                                             \
        return mended;                                                                             \
    }                                                                                              \
    UNARY_VECTORS(name, REAL)

INLINE Bits bits_of(REAL a) {
    return __builtin_astype(a, Bits);
}

INLINE REAL real_of(Bits a) {
    return __builtin_astype(a, REAL);
}

INLINE bool is_zero(REAL a) {
    return magnitude(bits_of(a)) == 0;
}

INLINE REAL zero_like(REAL a) {
    return real_of(bits_of(a) & SIGN);
}

INLINE bool is_odd(REAL whole) {
    REAL halved = whole / 2;
    return halved != __builtin_elementwise_trunc(halved);
}

MEND(5, sinpi, is_zero(given) ? zero_like(a) : given)
MEND(5, cospi, is_zero(given) ? 0 : given)
MEND(5, tanpi, is_zero(given) ? zero_like(is_odd(a) ? -a : a) : given)

PURE REAL libclc_nextafter(REAL a, REAL b) LIBCLC(9, nextafter, MANGLED_REAL);
BUILTIN REAL nextafter(REAL a, REAL b) {
    REAL given = libclc_nextafter(a, b);
    return is_zero(given) && !is_zero(a) ? zero_like(a) : given;
}
BINARY_VECTORS(nextafter, REAL, REAL)

BUILTIN REAL fmod(REAL a, REAL b) {
#if WIDTH == 32
    return __builtin_fmodf(a, b);
#else
    return __builtin_fmod(a, b);
#endif
}
BINARY_VECTORS(fmod, REAL, REAL)

BUILTIN REAL ldexp(REAL a, int power) {
    Bits bits = bits_of(a);
    if (is_special(bits))
        return is_nan(bits) ? real_of(NOT_A_NUMBER) : a;
    Unpacked x = unpack(bits);
    int exponent = x.exponent + clamp(power, -2 * TOP_EXPONENT, 2 * TOP_EXPONENT);
    return real_of((bits & SIGN) | pack(exponent, x.significand));
}
BINARY_VECTORS(ldexp, REAL, int)
#define LDEXP_BY_SCALAR(N, T) BUILTIN T##N ldexp(T##N a, int power) LANES(N, T, ldexp(a[i], power))
EACH_WIDTH(LDEXP_BY_SCALAR, REAL)

INLINE REAL private_fract(REAL a, REAL *whole) {
    *whole = __builtin_elementwise_floor(a);
    if (is_special(bits_of(a)))
        return is_nan(bits_of(a)) ? *whole : zero_like(a);
    return real_of(__builtin_elementwise_min(bits_of(a - *whole), ONE - 1));
}
WITH_POINTER(fract, REAL, REAL)

MEND(6, lgamma, isinf(a) ? INFINITY : fabs(a) < 0x1p-60f ? -log(fabs(a)) : given)

INLINE REAL private_lgamma_r(REAL a, int *sign) {
    REAL whole = __builtin_elementwise_floor(a);
    *sign = !(a <= 0) ? 1 : a == whole ? 0 : is_odd(whole) ? -1 : 1;
    return lgamma(a);
}
WITH_POINTER(lgamma_r, REAL, int)

// The quotient's low seven bits come one at a time, by subtractions that are all exact.
INLINE REAL nearest_rest(REAL a, REAL b, int *quotient) {
    REAL size = fabs(b), rest = fmod(fabs(a), 128 * size);
    int count = 0;
    for (int bit = 64; bit && rest >= size; bit /= 2) {
        if (rest >= bit * size) {
            rest -= bit * size;
            count += bit;
        }
    }
    if (rest > size - rest || (rest == size - rest && count % 2)) {
        rest -= size;
        count = (count + 1) % 128;
    }
    *quotient = signbit(a) != signbit(b) ? -count : count;
    return isnan(rest) ? rest : real_of(bits_of(rest) ^ (bits_of(a) & SIGN));
}

BUILTIN REAL remainder(REAL a, REAL b) {
    int quotient;
    return nearest_rest(a, b, &quotient);
}
BINARY_VECTORS(remainder, REAL, REAL)

#define REMQUO_AT(N, T, space)                                                                     \
    BUILTIN T##N remquo(T##N a, T##N b, space int##N *quotients) {                                 \
        T##N result;                                                                               \
        int##N all;                                                                                \
        _Pragma("unroll") for (uint i = 0; i < N; i++) {                                           \
            int lane;                                                                              \
            result[i] = remquo(a[i], b[i], &lane);                                                 \
            all[i] = lane;                                                                         \
        }                                                                                          \
        *quotients = all;                                                                          \
        return result;                                                                             \
    }
#define REMQUO(space, ...)                                                                         \
    BUILTIN REAL remquo(REAL a, REAL b, space int *quotient) {                                     \
        int low_bits;                                                                              \
        REAL result = nearest_rest(a, b, &low_bits);                                               \
        *quotient = low_bits;                                                                      \
        return result;                                                                             \
    }                                                                                              \
    EACH_WIDTH(REMQUO_AT, REAL, space)
EACH_SPACE(REMQUO, )

// libclc's are right, but test for a negative operand, which the root itself deals with.
BUILTIN REAL sqrt(REAL a) {
    return __builtin_elementwise_sqrt(a);
}
UNARY_VECTORS(sqrt, REAL)

BUILTIN REAL rsqrt(REAL a) {
    return 1 / sqrt(a);
}
UNARY_VECTORS(rsqrt, REAL)
