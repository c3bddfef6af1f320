// The double-precision math functions that libclc gets wrong.
#define WIDTH 64
#include "compiler/runtime/builtins/mends.h"

#define KEEP_ZERO(length, name) MEND(length, name, is_zero(a) ? a : given)
KEEP_ZERO(4, atan)
KEEP_ZERO(6, atanpi)
KEEP_ZERO(3, erf)
KEEP_ZERO(5, expm1)
KEEP_ZERO(3, sin)
KEEP_ZERO(3, tan)

INLINE double private_sincos(double a, double *cosine) {
    *cosine = cos(a);
    return sin(a);
}
WITH_POINTER(sincos, double, double)

#define STIRLING_FROM 10

static __constant double stirling_terms[] = {-3617.0 / 122400, 1.0 / 156,   -691.0 / 360360,
                                             1.0 / 1188,       -1.0 / 1680, 1.0 / 1260,
                                             -1.0 / 360,       1.0 / 12};

// Stirling's series. The gamma function is the result times the square of `root`, which is split
// off so that nothing overflows early.
static double stirling(double x, double *root) {
    double series = 0, step = 1 / (x * x);
    for (uint i = 0; i < sizeof stirling_terms / sizeof *stirling_terms; i++)
        series = series * step + stirling_terms[i];
    *root = pow(x, (x - 0.5) / 2);
    const double root_of_two_pi = 2.50662827463100050242;
    return root_of_two_pi * exp(series / x) * exp(-x);
}

BUILTIN double tgamma(double a) {
    if (is_zero(a))
        return 1 / a;
    if (isnan(a) || (a < 0 && a == floor(a)))
        return real_of(NOT_A_NUMBER);
    // Beyond 200 every result is infinite or zero.
    double root, size = fmin(fabs(a), 200);
    if (a <= -STIRLING_FROM) {
        double rest = stirling(size, &root);
        return M_PI / (size * sinpi(a) * rest) / root / root;
    }
    // Climb to where the series holds. Up to 23!, a whole number's product is exact.
    double product = 1, steps = 0;
    if (a <= 23 && a == floor(a)) {
        for (steps = 2; steps < a; steps++)
            product *= steps;
        return product;
    }
    for (; a + steps < STIRLING_FROM; steps++)
        product *= a + steps;
    double x = fmin(a + steps, 200), rest = stirling(x, &root);
    // The last sum was rounded; the logarithm's slope near 10 makes up for it.
    const double slope = 2.3;
    if (steps > 0)
        rest += rest * (slope * (a - (x - steps)));
    return root * rest * root / product;
}
UNARY_VECTORS(tgamma, double)
