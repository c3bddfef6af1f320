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
