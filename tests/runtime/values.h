// Operands for testing arithmetic. A value of any type travels as its bits in a uint64_t.
#pragma once

#include <glib.h>
#include <inttypes.h>
#include <math.h>
#include <setjmp.h>
#include <stdbool.h>
#include <string.h>
#include <sys/types.h>

#include <cmocka.h>

#define TYPES(X) X(int) X(uint) X(long) X(ulong) X(float) X(double)

typedef enum {
#define X(T) TYPE_##T,
    TYPES(X)
#undef X
} Type;

// T_of and bits_of_T. Every NaN has the canonical one's bits.
#define X(T)                                                                                       \
    static inline T T##_of(uint64_t bits) {                                                        \
        T value;                                                                                   \
        memcpy(&value, &bits, sizeof value);                                                       \
        return value;                                                                              \
    }                                                                                              \
    static inline uint64_t bits_of_##T(T value) {                                                  \
        uint64_t bits = 0;                                                                         \
        memcpy(&bits, &value, sizeof value);                                                       \
        return !isnan((double)value) ? bits : sizeof value == 4 ? 0x7fc00000 : 0x7ff8ull << 48;    \
    }
TYPES(X)
#undef X

static inline bool is_floating(Type type) {
    return type >= TYPE_float;
}

const char *type_name(Type type);
uint32_t type_bytes(Type type);

enum { EDGE_COUNT = 40 };

// Fills three values, of which `count` matter. Low indexes give every combination of edge values.
// The rest are random, and favour what is hard: near neighbours, ties and long runs of one bit.
void make_values(Type type, uint32_t count, GRand *random, uint64_t index, uint64_t *values);

// The cases to run: `quick`, times the environment's LE1_TEST_SCALE.
uint64_t case_count(uint64_t quick);

double half_value(uint32_t bits);
long double real_of(Type type, uint64_t bits);

typedef struct {
    int digits, bias;
} Format;
#define HALF_FORMAT {11, 15}

// The bits of `value` in an IEEE format, rounded in the direction that `to_whole` rounds in.
uint64_t rounded_bits(Format format, long double value, long double (*to_whole)(long double));
