#include "machine/silicon/coefficients.h"

#include <math.h>

Le1Logic le1_primitive_logic(const Le1Technology *technology, Le1Primitive primitive) {
    const Le1Coefficients *k = &technology->coefficients;
    const Le1Logic logic[] = {
        [LE1_PRIMITIVE_ADD] = {k->primitives_add_gates, k->primitives_add_ns},
        [LE1_PRIMITIVE_LOGIC] = {k->primitives_logic_gates, k->primitives_logic_ns},
        [LE1_PRIMITIVE_SHIFT] = {k->primitives_shift_gates, k->primitives_shift_ns},
        [LE1_PRIMITIVE_COMPARE] = {k->primitives_compare_gates, k->primitives_compare_ns},
        [LE1_PRIMITIVE_SELECT] = {k->primitives_select_gates, k->primitives_select_ns},
        [LE1_PRIMITIVE_MULTIPLY] = {k->primitives_multiply_gates, k->primitives_multiply_ns},
        [LE1_PRIMITIVE_TABLE] = {k->primitives_table_gates, k->primitives_table_ns},
    };
    return logic[primitive];
}

// The last of each figure that the technology gives for `function`.
static Le1Override override_of(const Le1Technology *technology, const char *function) {
    Le1Override given = {0};
    for (unsigned i = 0; i < technology->overrides->len; i++) {
        const Le1Override *line = &g_array_index(technology->overrides, Le1Override, i);
        if (g_ascii_strcasecmp(line->function, function) == 0) {
            given.latency = line->latency > 0 ? line->latency : given.latency;
            given.area_um2 = line->area_um2 > 0 ? line->area_um2 : given.area_um2;
        }
    }
    return given;
}

// The built multiplier shows how much logic fits the machine's latency.
unsigned le1_path_latency(const Le1Technology *technology, double delay_ns) {
    double cycles = ceil(LE1_LATENCY * delay_ns / technology->coefficients.delay_multiplier);
    return (unsigned)CLAMP(cycles, LE1_LATENCY, G_MAXUINT);
}

double le1_custom_area_um2(const Le1Technology *technology, const char *function,
                           const Le1Parts *parts) {
    double gates = 0, given = override_of(technology, function).area_um2;
    for (Le1Primitive primitive = 0; primitive < LE1_PRIMITIVE_COUNT; primitive++)
        gates += parts->amounts[primitive] * le1_primitive_logic(technology, primitive).gates;
    return given > 0 ? given : gates * technology->coefficients.process_gate_um2;
}

unsigned le1_custom_given_latency(const Le1Technology *technology, const char *function) {
    double latency = override_of(technology, function).latency;
    return latency > 0 ? (unsigned)MAX(latency, LE1_LATENCY) : 0;
}
