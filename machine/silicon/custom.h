// The latency and area of a custom operation, from its data flow.
#pragma once

#include "machine/silicon/technology.h"

// What a data flow is made of, each on 32 bits. Shifts by constants, and masks, are only wires.
typedef enum {
    LE1_PRIMITIVE_ADD,
    LE1_PRIMITIVE_LOGIC,
    LE1_PRIMITIVE_SHIFT,
    LE1_PRIMITIVE_COMPARE,
    LE1_PRIMITIVE_SELECT,
    LE1_PRIMITIVE_MULTIPLY,
    LE1_PRIMITIVE_TABLE, // of 256 bytes; the gates grow with the size
    LE1_PRIMITIVE_COUNT
} Le1Primitive;

// How many of each a unit has; one on fewer bits counts in proportion.
typedef struct {
    double amounts[LE1_PRIMITIVE_COUNT];
} Le1Parts;

typedef struct {
    double gates, delay_ns;
} Le1Logic;

Le1Logic le1_primitive_logic(const Le1Technology *technology, Le1Primitive primitive);

// The cycles that a path through logic takes: at least LE1_LATENCY.
unsigned le1_path_latency(const Le1Technology *technology, double delay_ns);

// The area of a unit, for Le1Needs. The technology's own figure for `function` comes first.
double le1_custom_area_um2(const Le1Technology *technology, const char *function,
                           const Le1Parts *parts);

// The technology's own latency for `function`, or 0 if it has none.
unsigned le1_custom_given_latency(const Le1Technology *technology, const char *function);
