// The math functions, as LE1 code, against the host's long double ones. The bounds are those of the
// OpenCL specification, in units in the last place; zeros, infinities and NaNs must be exact.
#include "tests/runtime/device.h"

#include <float.h>

typedef long double Real;

static Real sin_pi(Real a) {
    Real turn = remainderl(a, 2), folded = fabsl(turn) > 0.5L ? copysignl(1, turn) - turn : turn;
    return folded == 0 ? copysignl(0, a) : sinl(M_PIl * folded);
}

static Real cos_pi(Real a) {
    return sin_pi(0.5L - fabsl(remainderl(a, 2)));
}

static Real power_of_positive(Real a, Real b) {
    bool is_undefined =
        isnan(a) || isnan(b) || a < 0 || (b == 0 && (a == 0 || isinf(a))) || (a == 1 && isinf(b));
    return is_undefined ? NAN : powl(fabsl(a), b);
}

static Real root(Real a, int n) {
    if (n == 0 || (a < 0 && n % 2 == 0))
        return NAN;
    Real size = expl(logl(fabsl(a)) / n);
    // One step of Newton's mends what the logarithm lost.
    if (isnormal(size))
        size *= 1 + (fabsl(a) / powl(size, n) - 1) / n;
    return n % 2 ? copysignl(size, a) : size;
}

static Real fraction(Real a, bool is_single) {
    if (a == 0 || !isfinite(a))
        return isnan(a) ? a : copysignl(0, a);
    return fminl(a - floorl(a), is_single ? nextafterf(1, 0) : nextafter(1, 0));
}

static Real low_quotient(Real a, Real b) {
    if (!isfinite(a) || isnan(b) || b == 0 || isinf(b))
        return 0;
    Real rest = fmodl(fabsl(a), 128 * fabsl(b));
    int quotient = (int)roundl((rest - remainderl(rest, b)) / fabsl(b)) & 127;
    return signbit(a) != signbit(b) ? -quotient : quotient;
}

static Real by_size(Real a, Real b, bool larger) {
    if (!islessgreater(fabsl(a), fabsl(b)))
        return (larger ? fmaximum_numl : fminimum_numl)(a, b);
    return (fabsl(a) > fabsl(b)) == larger ? a : b;
}

static Real gamma_sign(Real a) {
    return a <= 0 && a == floorl(a) ? 0 : a < 0 && fmodl(floorl(a), 2) != 0 ? -1 : 1;
}

// X(name, bound, OpenCL C over a and b of type T and the int c, the same on the host)
#define SAME(X, name, bound) X(name, bound, name(a), name##l(a))
#define SAME_OF_TWO(X, name, bound) X(name, bound, name(a, b), name##l(a, b))
// clang-format off
#define FUNCTIONS(X)                                                                              \
    SAME(X, acos, 4) SAME(X, acosh, 4) SAME(X, asin, 4) SAME(X, asinh, 4) SAME(X, atan, 5)        \
    SAME(X, atanh, 5) SAME(X, cbrt, 2) SAME(X, cos, 4) SAME(X, cosh, 4) SAME(X, erf, 16)          \
    SAME(X, erfc, 16) SAME(X, exp, 3) SAME(X, exp2, 3) SAME(X, exp10, 3) SAME(X, expm1, 3)        \
    SAME(X, log, 3) SAME(X, log2, 3) SAME(X, log10, 3) SAME(X, log1p, 2) SAME(X, logb, 0)         \
    SAME(X, sin, 4) SAME(X, sinh, 4) SAME(X, tan, 5) SAME(X, tanh, 5) SAME(X, tgamma, 16)         \
    SAME_OF_TWO(X, atan2, 6) SAME_OF_TWO(X, fdim, 0.501) SAME_OF_TWO(X, hypot, 4)                 \
    SAME_OF_TWO(X, remainder, 0) SAME_OF_TWO(X, fmod, 0)                                          \
    X(pow,       16,    pow(a, b),     isinf(a) ? pow(a, b) : powl(a, b))                         \
    X(acospi,    5,     acospi(a),     acosl(a) / M_PIl)                                          \
    X(asinpi,    5,     asinpi(a),     asinl(a) / M_PIl)                                          \
    X(atanpi,    5,     atanpi(a),     atanl(a) / M_PIl)                                          \
    X(atan2pi,   6,     atan2pi(a, b), atan2l(a, b) / M_PIl)                                      \
    X(cospi,     4,     cospi(a),      cos_pi(a))                                                 \
    X(sinpi,     4,     sinpi(a),      sin_pi(a))                                                 \
    X(tanpi,     6,     tanpi(a),      sin_pi(a) / cos_pi(a))                                     \
    X(sqrt,      0.501, sqrt(a),       sqrtl(a))                                                  \
    X(rsqrt,     2,     rsqrt(a),      1 / sqrtl(a))                                              \
    X(ldexp,     0.5,   ldexp(a, c),   ldexpl(a, c))                                              \
    X(pown,      16,    pown(a, c),    powl(a, c))                                                \
    X(powr,      16,    powr(a, b),    power_of_positive(a, b))                                   \
    X(rootn,     16,    rootn(a, c),   root(a, c))                                                \
    X(maxmag,    0,     maxmag(a, b),  by_size(a, b, true))                                       \
    X(minmag,    0,     minmag(a, b),  by_size(a, b, false))                                      \
    X(degrees,   2,     degrees(a),    a * 180 / M_PIl)                                           \
    X(radians,   2,     radians(a),    a * M_PIl / 180)                                           \
    X(sign,      0,     sign(a),       isnan(a) ? 0 : a == 0 ? a : copysignl(1, a))               \
    X(nextafter, 0,     nextafter(a, b), is_single ? nextafterf(a, b) : nextafter(a, b))          \
    X(ilogb,     0.5,   ilogb(a),      isnan(a) ? INT32_MAX : ilogbl(a))                          \
    X(sincos,    4,     (sincos(a, &b), b), cosl(a))                                              \
    X(fract,     0.501, fract(a, &b),  fraction(a, is_single))                                    \
    X(modf,      0,     modf(a, &b),   modfl(a, &b))                                              \
    X(frexp,     0,     frexp(a, &c),  frexpl(a, &c))                                             \
    X(exponent,  0,     (frexp(a, &c), c), (frexpl(a, &c), c))                                    \
    X(remquo,    0,     remquo(a, b, &c), remainderl(a, b))                                       \
    X(quotient,  0,     (remquo(a, b, &c), c % 128), low_quotient(a, b))                          \
    X(lgamma,    -16,   lgamma(a),     lgammal(a))                                                \
    X(gamma_sign, 0,    (lgamma_r(a, &c), isfinite(a) ? c : 0), isfinite(a) ? gamma_sign(a) : 0)  \
    X(length,    4,     length((T2)(a, b)), isunordered(a, b) ? NAN : hypotl(a, b))
// clang-format on

typedef struct {
    const char *name, *text;
    double bound; // negative where the specification has none: then results below 1 count as 1
    Real (*judge)(Real a, Real b, int c, bool is_single);
} Function;

#define X(name, bound, device, host)                                                               \
    static Real judge_##name(G_GNUC_UNUSED Real a, G_GNUC_UNUSED Real b, G_GNUC_UNUSED int c,      \
                             G_GNUC_UNUSED bool is_single) {                                       \
        return host;                                                                               \
    }
FUNCTIONS(X)
#undef X

static const Function functions[] = {
#define X(name, bound, device, host) {#name, #device, bound, judge_##name},
    FUNCTIONS(X)
#undef X
};

static double error_of(Type type, Real result, Real exact, Real least) {
    bool is_single = type == TYPE_float;
    Real rounded = is_single ? (float)exact : (double)exact;
    if (isnan(exact) || isnan(result))
        return isnan(exact) && isnan(result) ? 0 : INFINITY;
    if (exact == 0 && least == 0)
        return result == 0 && !signbit(result) == !signbit(exact) ? 0 : INFINITY;
    if (isinf(rounded) && result == rounded)
        return 0;
    if (isinf(result))
        result = copysignl(ldexpl(1, is_single ? FLT_MAX_EXP : DBL_MAX_EXP), result);
    int exponent =
        MAX(ilogbl(fmaxl(fabsl(exact), least)), (is_single ? FLT_MIN_EXP : DBL_MIN_EXP) - 1);
    if (isinf(exact))
        return INFINITY;
    return ldexpl(fabsl(result - exact), (is_single ? FLT_MANT_DIG : DBL_MANT_DIG) - 1 - exponent);
}

static uint64_t bits_in(Type type, double value) {
    return type == TYPE_float ? bits_of_float(value) : bits_of_double(value);
}

// Half of the random operands are spread evenly over ranges in which functions change their method.
static void make_arguments(Type type, GRand *random, uint64_t index, uint64_t *triple) {
    static const double ranges[] = {1, 4, 12, 32, 50, 110, 200, 800, 1100};
    make_values(type, 2, random, index, triple);
    for (int i = 0; i < 2 && index >= EDGE_COUNT * EDGE_COUNT && index % 2; i++) {
        double range = ranges[g_rand_int_range(random, 0, G_N_ELEMENTS(ranges))];
        double value = g_rand_double_range(random, -range, range);
        value = g_rand_int(random) % 8 ? value : rint(2 * value) / 2;
        triple[i] = bits_in(type, value);
    }
    // Powers are hardest where the base is near 1 and the result is extreme.
    if (index >= EDGE_COUNT * EDGE_COUNT && index % 8 == 0) {
        double base = 1 + ldexp(g_rand_double_range(random, -0.3, 0.5), -(int)(index / 8 % 16));
        double power = g_rand_double_range(random, -128, 128) / log2(base);
        triple[0] = bits_in(type, base);
        triple[1] = bits_in(type, power);
    }
    int32_t any = g_rand_int(random);
    triple[2] = (uint32_t)(any >> (int[]){29, 29, 26, 23, 20, 0}[g_rand_int_range(random, 0, 6)]);
}

static bool keeps_bound(const Function *function, Type type) {
    size_t count = EDGE_COUNT * EDGE_COUNT + case_count(1600);
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    g_autofree uint64_t *triples = g_new(uint64_t, 3 * count);
    for (size_t i = 0; i < count; i++)
        make_arguments(type, random, i, triples + 3 * i);
    g_autofree char *text =
        g_strdup_printf("({typedef %s2 T2; %s;})", type_name(type), function->text);
    Expression expression = {text, type, {type, type, TYPE_int}};
    g_autofree uint64_t *results = evaluate(&expression, 1, triples, count);

    double worst = 0;
    size_t misses = 0;
    for (size_t i = 0; i < count; i++) {
        const uint64_t *triple = triples + 3 * i;
        Real a = real_of(type, triple[0]), b = real_of(type, triple[1]);
        Real exact = function->judge(a, b, int_of(triple[2]), type == TYPE_float);
        Real result = real_of(type, results[i]);
        double error = error_of(type, result, exact, function->bound < 0);
        if (error > fabs(function->bound) && (misses++ == 0 || error > 16 * worst))
            print_error("%s %s with %.17Lg, %.17Lg, %d is %.17Lg, not %.17Lg\n", type_name(type),
                        function->name, a, b, int_of(triple[2]), result, exact);
        worst = fmax(worst, error);
    }
    print_message("%s %s: worst %.2f, %zu of %zu out of bounds\n", type_name(type), function->name,
                  worst, misses, count);
    return misses == 0;
}

static void keeps_its_bound(void **state) {
    bool single = keeps_bound(*state, TYPE_float), wide = keeps_bound(*state, TYPE_double);
    assert_true(single && wide);
}

int main(void) {
    struct CMUnitTest tests[G_N_ELEMENTS(functions)];
    for (size_t i = 0; i < G_N_ELEMENTS(functions); i++)
        tests[i] = (struct CMUnitTest){functions[i].name, keeps_its_bound,
                                       .initial_state = (void *)&functions[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
