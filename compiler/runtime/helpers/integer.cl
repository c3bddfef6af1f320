// Bit counts and division.
#include "compiler/runtime/helpers/estimates.h"

EXPANDS uint __le1_clz32(uint a) {
    return normalize32(a).shift + (a == 0);
}

INLINE uint population(uint a) {
    a -= a >> 1 & 0x55555555;
    a = (a & 0x33333333) + (a >> 2 & 0x33333333);
    a = (a + (a >> 4)) & 0x0f0f0f0f;
    return op_mpylu(op_add(a, a << 16), 0x0101) >> 24;
}

EXPANDS uint __le1_popcount32(uint a) {
    return population(a);
}

EXPANDS uint __le1_ctz32(uint a) {
    return population(op_andc(a, a - 1));
}

// Each step takes twelve more bits of the quotient, never too much, out of what is left.
EXPANDS uint __le1_udiv32(uint a, uint b) {
    Normal divisor = normalize32(b);
    uint inverse = reciprocal(divisor.bits), quotient = 0;
#pragma unroll
    for (uint step = 0; step < 3; step++) {
        uint scaled = op_mpyhhu(a, inverse) + (op_mpylhu(a, inverse) >> 16);
        uint part = op_shru(scaled, 31 - divisor.shift);
        quotient += part;
        a -= step == 2 ? op_mpylu(b, part) : b * part;
    }
    return quotient + (a >= b);
}

CALLED ulong __le1_udiv64(ulong a, ulong b) {
    if ((a | b) >> 32 == 0 || b == 0)
        return __le1_udiv32(a, b);
    uint divisor_zeros = leading_zeros64(b);
    uint inverse = reciprocal(b << divisor_zeros >> 32);
    ulong quotient = 0;
    while (a >= b) {
        uint zeros = leading_zeros64(a);
        ulong ratio = (ulong)op_mpyhhu(a << zeros >> 32, inverse) << 32;
        ulong part = ratio >> (63 - divisor_zeros + zeros);
        part += part == 0;
        quotient += part;
        a -= part * b;
    }
    return quotient;
}

CALLED ulong __le1_urem64(ulong a, ulong b) {
    return a - __le1_udiv64(a, b) * b;
}

CALLED long __le1_sdiv64(long a, long b) {
    ulong quotient = __le1_udiv64(a < 0 ? -(ulong)a : a, b < 0 ? -(ulong)b : b);
    return (a ^ b) < 0 ? -quotient : quotient;
}

CALLED long __le1_srem64(long a, long b) {
    return a - (ulong)__le1_sdiv64(a, b) * b;
}
