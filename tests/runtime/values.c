#include "tests/runtime/values.h"

const char *type_name(Type type) {
#define X(T) #T,
    return (const char *[]){TYPES(X)}[type];
#undef X
}

uint32_t type_bytes(Type type) {
#define X(T) sizeof(T),
    return (const uint32_t[]){TYPES(X)}[type];
#undef X
}

static uint64_t edge_value(Type type, uint32_t index) {
    uint32_t width = 8 * type_bytes(type), fraction = width == 32 ? 23 : 52;
    uint64_t sign = 1ull << (width - 1), unit = 1ull << fraction;
    uint64_t infinite = sign - unit, one = infinite / 2 & -unit;
    if (!is_floating(type)) {
        const uint32_t powers[] = {1, 8, 16, 24, 25, 31, width - 1, (53 + 1) % width};
        return ((1ull << powers[index / 5]) + index % 5 - 3) & (2 * sign - 1);
    }
    const uint64_t sizes[EDGE_COUNT / 2] = {0,
                                            1,
                                            unit / 2,
                                            unit - 1,
                                            unit,
                                            unit + 1,
                                            one - unit,
                                            one - 1,
                                            one,
                                            one + 1,
                                            one + unit / 2,
                                            one + unit,
                                            one + unit + unit / 4,
                                            one + 31 * unit,
                                            one + 63 * unit,
                                            infinite - unit,
                                            infinite - 1,
                                            infinite,
                                            infinite + 1,
                                            infinite + unit / 2};
    return sizes[index / 2] | (index % 2 ? sign : 0);
}

static uint64_t random_bits(GRand *random) {
    uint64_t bits = g_rand_int(random);
    bits = bits << 32 | g_rand_int(random);
    uint32_t choice = g_rand_int(random);
    uint64_t run = ~0ull >> (choice & 63) << (choice >> 6 & 63);
    const uint64_t shapes[] = {bits, bits, bits, bits & run, bits | run, bits & ~run, run, ~run};
    return shapes[choice >> 29];
}

static uint64_t random_float(Type type, GRand *random, uint64_t neighbour) {
    uint32_t width = 8 * type_bytes(type), fraction = width == 32 ? 23 : 52;
    uint32_t choice = g_rand_int(random), bias = width == 32 ? 127 : 1023;
    uint64_t bits = random_bits(random) & ((1ull << fraction) - 1);
    uint64_t sign = (uint64_t)(choice & 1) << (width - 1);
    int32_t step = (int32_t)(choice >> 8 & 255) - 128;
    const uint64_t exponents[] = {choice >> 8,
                                  bias + step / 32,
                                  bias + step / 2,
                                  bias + step * 2,
                                  step / 4,
                                  (neighbour >> fraction) + step / 2,
                                  (neighbour >> fraction) + step / 32};
    if (choice >> 29 == G_N_ELEMENTS(exponents))
        return (neighbour ^ sign ^ bits >> (choice >> 1) % fraction);
    return sign | (exponents[choice >> 29] & (2 * bias + 1)) << fraction | bits;
}

static uint64_t random_integer(Type type, GRand *random, uint64_t neighbour) {
    uint32_t width = 8 * type_bytes(type), choice = g_rand_int(random);
    uint64_t mask = ~0ull >> (64 - width);
    uint64_t bits = (random_bits(random) & mask) >> (choice & 1 ? (choice >> 8) % width : 0);
    if ((choice & 14) == 0 && bits)
        bits = neighbour / bits + (choice >> 4) % 3 - 1;
    return (choice >> 29 ? bits : -bits) & mask;
}

void make_values(Type type, uint32_t count, GRand *random, uint64_t index, uint64_t *values) {
    uint64_t rest = index;
    for (uint32_t i = 0; i < 3; i++) {
        values[i] = i < count ? edge_value(type, rest % EDGE_COUNT) : 0;
        rest /= i < count ? EDGE_COUNT : 1;
    }
    if (rest == 0)
        return;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t neighbour = i == 0 ? 0 : values[0];
        if (i == 2 && is_floating(type))
            neighbour = type == TYPE_float
                            ? bits_of_float(float_of(values[0]) * float_of(values[1]))
                            : bits_of_double(double_of(values[0]) * double_of(values[1]));
        values[i] = (is_floating(type) ? random_float : random_integer)(type, random, neighbour);
    }
}

uint64_t case_count(uint64_t quick) {
    const char *scale = g_getenv("LE1_TEST_SCALE");
    return quick * (scale ? MAX(g_ascii_strtoull(scale, NULL, 10), 1) : 1);
}

double half_value(uint32_t bits) {
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                                 : ldexp(fraction + (exponent ? 1024 : 0), MAX(exponent, 1) - 25);
    return bits & 0x8000 ? -size : size;
}

long double real_of(Type type, uint64_t bits) {
#define X(T) T##_of(bits),
    return (const long double[]){TYPES(X)}[type];
#undef X
}

uint64_t rounded_bits(Format format, long double value, long double (*to_whole)(long double)) {
    uint64_t unit = 1ull << (format.digits - 1), infinite = (2 * format.bias + 1) * unit;
    uint64_t sign = signbit(value) ? infinite + unit : 0;
    if (!isfinite(value))
        return isnan(value) ? infinite + unit / 2 : sign | infinite;
    // Every value beyond the format rounds as this one does.
    long double limit = ldexpl(2 - 0.25L / unit, format.bias);
    value = copysignl(fminl(fabsl(value), limit), value);
    int exponent = MAX(ilogbl(value), 1 - format.bias);
    uint64_t significand = fabsl(to_whole(ldexpl(value, format.digits - 1 - exponent)));
    return sign | ((exponent + format.bias - 1) * unit + significand);
}
