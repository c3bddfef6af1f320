// The inside of a technology. Only machine/silicon/ includes this.
#pragma once

#include "machine/silicon/custom.h"
#include "machine/silicon/silicon.h"
#include "machine/silicon/synthesised.h"

// X(section, key, default, what it means). A technology file may set any of them.
// clang-format off
#define LE1_COEFFICIENTS(X)                                                                       \
    X(process, gate_um2, 2.0, "area of a placed NAND2 gate")                                      \
    X(process, delay_scale, 0.361, "this process's delays over those in [delay]")                 \
    X(process, gate_fj, 1.5, "energy of each gate of a part that is in use, in a cycle")          \
    X(process, clock_fj, 0.4, "energy of each gate of a running context, in a cycle")             \
    X(process, idle_share, 0.1, "the share of that which a halted context still spends")          \
    X(process, leakage_mw_mm2, 3.1, "leakage of logic and memory")                                \
    X(memory, iram_kib, 16, "each context's smallest IRAM, and that of the measured chips")       \
    X(memory, dram_kib, 256, "the smallest DRAM, and that of the measured chips")                 \
    X(memory, kib_um2, 6700, "area of a KiB")                                                     \
    X(memory, bank_um2, 10000, "area that each bank adds")                                        \
    X(memory, access_pj, 9.9, "energy to read a word of 16 KiB")                                  \
    X(memory, access_pj_power, 0.41, "which grows as this power of the size")                     \
    X(memory, access_ns, 1.05, "time to read a word of 16 KiB")                                   \
    X(memory, access_ns_power, 0.34, "which grows as this power of the size")                     \
    X(gates, alu, SYNTHESISED_ALU_GATES, "each ALU")                                              \
    X(gates, multiplier, SYNTHESISED_MULTIPLIER_GATES, "each multiplier")                         \
    X(gates, load_store, SYNTHESISED_LOAD_STORE_GATES, "each load/store unit")                    \
    X(gates, control, SYNTHESISED_CONTROL_GATES, "each context")                                  \
    X(gates, fetch_word, SYNTHESISED_FETCH_WORD_GATES, "times the width")                         \
    X(gates, fetch_shift, SYNTHESISED_FETCH_SHIFT_GATES, "times width x log2(width)")             \
    X(gates, register_word, SYNTHESISED_REGISTER_GATES, "each register")                          \
    X(gates, read_port, SYNTHESISED_READ_PORT_GATES, "each read port of each register")           \
    X(gates, write_port, SYNTHESISED_WRITE_PORT_GATES, "each write port of each register")        \
    X(gates, operand, SYNTHESISED_OPERAND_GATES, "each of a slot's two operands")                 \
    X(gates, bypass, SYNTHESISED_BYPASS_GATES, "each result in flight, for each operand")         \
    X(gates, route, SYNTHESISED_ROUTE_GATES, "each pair of a slot and a unit")                    \
    X(gates, crosspoint, SYNTHESISED_CROSSPOINT_GATES, "each pair of a load/store unit and a bank") \
    X(gates, fpu, SYNTHESISED_FPU_GATES, "the extension, for each multiplier")                    \
    X(gates, mac, SYNTHESISED_MAC_GATES, "the extension, for each multiplier")                    \
    X(gates, mac_alu, SYNTHESISED_SATURATION_GATES, "the same, for each ALU")                     \
    X(gates, simd, SYNTHESISED_SIMD_GATES, "the extension, for each ALU")                         \
    X(gates, loop, SYNTHESISED_LOOP_GATES, "the extension, for each context")                     \
    X(delay, fetch, SYNTHESISED_FETCH_NS, "in ns, as are all these; at width 1")                  \
    X(delay, fetch_width, SYNTHESISED_FETCH_WIDTH_NS, "each doubling of the width")               \
    X(delay, registers, SYNTHESISED_REGISTERS_NS, "16 registers")                                 \
    X(delay, registers_count, SYNTHESISED_REGISTERS_COUNT_NS, "each doubling of the registers")   \
    X(delay, registers_ports, SYNTHESISED_REGISTERS_PORTS_NS, "each doubling of their ports")     \
    X(delay, bypass, SYNTHESISED_BYPASS_NS, "one result in flight")                               \
    X(delay, bypass_sources, SYNTHESISED_BYPASS_SOURCES_NS, "each doubling of those")             \
    X(delay, routing, SYNTHESISED_ROUTING_NS, "from slots to units")                              \
    X(delay, load_store, SYNTHESISED_LOAD_STORE_NS, "a load/store unit")                          \
    X(delay, multiplier, SYNTHESISED_MULTIPLIER_NS, "the most logic that fits two cycles")        \
    X(delay, crossbar, SYNTHESISED_CROSSBAR_NS, "one load/store unit and one bank")               \
    X(delay, crossbar_ports, SYNTHESISED_CROSSBAR_PORTS_NS, "each doubling of the units")         \
    X(delay, crossbar_banks, SYNTHESISED_CROSSBAR_BANKS_NS, "each doubling of the banks")         \
    X(primitives, add_gates, SYNTHESISED_CUSTOM_ADD_GATES, "a sum or difference of words")        \
    X(primitives, add_ns, SYNTHESISED_CUSTOM_ADD_NS, NULL)                                        \
    X(primitives, logic_gates, SYNTHESISED_CUSTOM_LOGIC_GATES, "and, or, xor")                    \
    X(primitives, logic_ns, SYNTHESISED_CUSTOM_LOGIC_NS, NULL)                                    \
    X(primitives, shift_gates, SYNTHESISED_CUSTOM_SHIFT_GATES, "a shift by a variable")           \
    X(primitives, shift_ns, SYNTHESISED_CUSTOM_SHIFT_NS, NULL)                                    \
    X(primitives, compare_gates, SYNTHESISED_CUSTOM_COMPARE_GATES, "a comparison")                \
    X(primitives, compare_ns, SYNTHESISED_CUSTOM_COMPARE_NS, NULL)                                \
    X(primitives, select_gates, SYNTHESISED_CUSTOM_SELECT_GATES, "a choice of two words")         \
    X(primitives, select_ns, SYNTHESISED_CUSTOM_SELECT_NS, NULL)                                  \
    X(primitives, multiply_gates, SYNTHESISED_CUSTOM_MULTIPLY_GATES, "a product's low word")      \
    X(primitives, multiply_ns, SYNTHESISED_CUSTOM_MULTIPLY_NS, NULL)                              \
    X(primitives, table_gates, SYNTHESISED_CUSTOM_TABLE_GATES, "a constant table of 256 bytes")   \
    X(primitives, table_ns, SYNTHESISED_CUSTOM_TABLE_NS, NULL)                                    \
    X(uncertainty, least, 0.1, "Fmax's least error, as a natural logarithm")                      \
    X(uncertainty, doubling, 0.03, "more for each doubling away from what was measured")
// clang-format on

typedef struct {
#define X(section, key, ...) double section##_##key;
    LE1_COEFFICIENTS(X)
#undef X
} Le1Coefficients;

// What the coefficients alone say of a machine, before the measurements scale it.
typedef struct {
    double area_um2, path_ns, leakage_mw;
    double busy_pj; // the dynamic energy of a fully busy cycle
    double idle_pj, running_pj, bundle_pj, operation_pj[LE1_UNIT_COUNT];
    double iram_doublings, dram_doublings; // beyond the smallest memories
} Le1Structure;

Le1Structure le1_structure(const Le1Coefficients *k, const Le1Machine *machine, Le1Needs needs);

typedef struct {
    Le1Machine machine;
    double fmax_mhz, power_mw;
    // From le1_calibrate: natural logarithms of the measured figure over the structure's.
    double fmax_gap, power_gap;
} Le1Measurement;

// fmax_gap as a straight line in ln(contexts).
typedef struct {
    double level, slope;
} Le1Trend;

typedef struct {
    char *function;
    double latency, area_um2; // 0 where the estimate stands
} Le1Override;

struct Le1Technology {
    char *name;
    Le1Coefficients coefficients;
    GArray *measurements; // of Le1Measurement; never empty
    GArray *overrides;    // of Le1Override

    // From le1_calibrate.
    Le1Trend trend;
    double error; // of Fmax, as a natural logarithm
    double reference_um2;
};

// Fits the structural model to the measurements.
void le1_calibrate(Le1Technology *technology);

// Whether two machines are one chip. The refill changes only the cycle count.
bool le1_same_chip(const Le1Machine *a, const Le1Machine *b);
