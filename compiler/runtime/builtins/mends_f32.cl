// The single-precision math functions that libclc gets wrong, mostly by flushing subnormals.
#define WIDTH 32
#include "compiler/runtime/builtins/mends.h"

MEND(4, erfc, a > 2 && a < 11 ? (float)erfc((double)a) : given)

BUILTIN float tgamma(float a) {
    return tgamma((double)a);
}
UNARY_VECTORS(tgamma, float)

PURE float libclc_rootn(float a, int n) LIBCLC(5, rootn, "i");
BUILTIN float rootn(float a, int n) {
    return n == 1 ? a : n == -1 ? 1 / a : libclc_rootn(a, n);
}
BINARY_VECTORS(rootn, float, int)

// In double precision each step is exact, or too close to round the wrong way.
INLINE float nearest_rest(float a, float b, int *quotient) {
    double size = fabs(b), rest = __builtin_fmod(fabs(a), 128 * size);
    double count = rint(rest / size);
    int low_bits = (int)count & 127;
    *quotient = (bits_of(a) ^ bits_of(b)) & SIGN ? -low_bits : low_bits;
    float result = count == 0 ? rest : rest - count * size;
    return is_nan(bits_of(result)) ? result : real_of(bits_of(result) ^ (bits_of(a) & SIGN));
}

BUILTIN float remainder(float a, float b) {
    int quotient;
    return nearest_rest(a, b, &quotient);
}
BINARY_VECTORS(remainder, float, float)

#define REMQUO_AT(N, space)                                                                        \
    BUILTIN float##N remquo(float##N a, float##N b, space int##N *quotients) {                     \
        float##N result;                                                                           \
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
    BUILTIN float remquo(float a, float b, space int *quotient) {                                  \
        int low_bits;                                                                              \
        float result = nearest_rest(a, b, &low_bits);                                              \
        *quotient = low_bits;                                                                      \
        return result;                                                                             \
    }                                                                                              \
    EACH_WIDTH(REMQUO_AT, space)
EACH_SPACE(REMQUO, )
