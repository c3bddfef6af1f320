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

Le1CustomCost le1_custom_cost(const Le1Technology *technology, const char *function,
                              Le1Logic flow) {
    const Le1Coefficients *k = &technology->coefficients;
    // The built multiplier shows how much logic fits the machine's latency.
    double cycles = ceil(LE1_LATENCY * flow.delay_ns / k->delay_multiplier);
    double area_um2 = flow.gates * k->process_gate_um2;
    for (unsigned i = 0; i < technology->overrides->len; i++) {
        const Le1Override *override = &g_array_index(technology->overrides, Le1Override, i);
        if (g_ascii_strcasecmp(override->function, function) == 0) {
            cycles = override->latency > 0 ? override->latency : cycles;
            area_um2 = override->area_um2 > 0 ? override->area_um2 : area_um2;
        }
    }
    return (Le1CustomCost){(unsigned)CLAMP(cycles, LE1_LATENCY, G_MAXUINT), area_um2};
}
