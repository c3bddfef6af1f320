// Adds up a machine's parts. Every term grows with the width, the units and the banks, so adding
// one never lowers the area or shortens the path.
#include "machine/axes.h"
#include "machine/custom.h"
#include "machine/silicon/coefficients.h"

#include <math.h>

// The size for which the technology gives a memory's time and energy.
enum { ACCESS_KIB = 16 };

// The gates of one context.
typedef struct {
    double unit[LE1_UNIT_COUNT]; // one of each, with its extensions
    double fetch, storage;
    double slot; // one slot's register ports, bypasses and routes
    double all;
} Gates;

// One cluster's share of a context.
typedef struct {
    double slots, registers, read_ports, write_ports, sources;
} Cluster;

static Cluster cluster_of(const Le1Machine *machine) {
    double slots = (double)machine->width / machine->clusters;
    double writes = slots + machine->clusters - 1; // copies arrive through a port of their own
    return (Cluster){slots, (double)machine->regs / machine->clusters, 2 * slots, writes,
                     LE1_LATENCY * writes};
}

static double extension(const Le1Machine *machine, const char *name, double gates) {
    return le1_machine_has(machine, name) ? gates : 0;
}

static Gates gates_of(const Le1Coefficients *k, const Le1Machine *machine, Le1Needs needs) {
    Gates gates = {0};
    gates.unit[LE1_UNIT_ALU] = k->gates_alu + extension(machine, "simd", k->gates_simd) +
                               extension(machine, "mac", k->gates_mac_alu);
    gates.unit[LE1_UNIT_MUL] = k->gates_multiplier + extension(machine, "fpu", k->gates_fpu) +
                               extension(machine, "mac", k->gates_mac);
    gates.unit[LE1_UNIT_MEMORY] = k->gates_load_store;
    gates.unit[LE1_UNIT_CONTROL] = k->gates_control + extension(machine, "loop", k->gates_loop);

    Cluster cluster = cluster_of(machine);
    Le1CustomName customs[LE1_CUSTOM_UNITS];
    double units =
        machine->alus + machine->muls + machine->lsus + le1_machine_customs(machine, customs);
    double ports =
        k->gates_read_port * cluster.read_ports + k->gates_write_port * cluster.write_ports;
    gates.fetch =
        machine->width * (k->gates_fetch_word + k->gates_fetch_shift * log2(machine->width));
    gates.storage = machine->regs * k->gates_register_word;
    gates.slot = cluster.registers * ports / cluster.slots +
                 2 * (k->gates_operand + k->gates_bypass * cluster.sources) +
                 k->gates_route * units / machine->clusters;

    gates.all = gates.fetch + gates.storage + machine->width * gates.slot +
                needs.custom_area_um2 / k->process_gate_um2;
    for (Le1Unit unit = LE1_UNIT_ALU; unit < LE1_UNIT_COUNT; unit++)
        gates.all += le1_machine_units(machine, unit) * gates.unit[unit];
    return gates;
}

// A load's way from its fetch to its use, less the memory. The LE1 allows it a fixed number of
// cycles, so the clock period is in proportion to it.
static double logic_path_ns(const Le1Coefficients *k, const Le1Machine *machine) {
    Cluster cluster = cluster_of(machine);
    return k->process_delay_scale *
           (k->delay_fetch + k->delay_fetch_width * log2(machine->width) + k->delay_registers +
            k->delay_registers_count * log2(MAX(cluster.registers / 16, 1)) +
            k->delay_registers_ports * log2(cluster.read_ports + cluster.write_ports) +
            k->delay_bypass + k->delay_bypass_sources * log2(cluster.sources) + k->delay_routing +
            k->delay_load_store + k->delay_crossbar +
            k->delay_crossbar_ports * log2(machine->contexts * machine->lsus) +
            k->delay_crossbar_banks * log2(machine->banks));
}

static double memory_kib(double smallest_kib, uint64_t bytes) {
    double kib = bytes / 1024.0;
    return kib <= smallest_kib ? smallest_kib : exp2(ceil(log2(kib)));
}

static double access_pj(const Le1Coefficients *k, double kib) {
    return k->memory_access_pj * pow(kib / ACCESS_KIB, k->memory_access_pj_power);
}

// Fills the slots with the dearest operations that the units and the banks can keep up.
static double busiest_bundle_pj(const Le1Machine *machine, const double *operation_pj) {
    double room[LE1_UNIT_COUNT] = {0};
    for (Le1Unit unit = LE1_UNIT_ALU; unit < LE1_UNIT_COUNT; unit++)
        room[unit] = le1_machine_units(machine, unit);
    room[LE1_UNIT_MEMORY] = MIN(room[LE1_UNIT_MEMORY], (double)machine->banks / machine->contexts);

    double energy = 0, slots = machine->width;
    for (unsigned round = LE1_UNIT_ALU; round < LE1_UNIT_COUNT; round++) {
        Le1Unit dearest = LE1_UNIT_NONE;
        for (Le1Unit unit = LE1_UNIT_ALU; unit < LE1_UNIT_COUNT; unit++)
            if (room[unit] > 0 && operation_pj[unit] > operation_pj[dearest])
                dearest = unit;
        double count = MIN(room[dearest], slots);
        energy += count * operation_pj[dearest];
        slots -= count;
        room[dearest] = 0;
    }
    return energy;
}

Le1Structure le1_structure(const Le1Coefficients *k, const Le1Machine *machine, Le1Needs needs) {
    Gates gates = gates_of(k, machine, needs);
    double iram_kib = memory_kib(k->memory_iram_kib, needs.iram_bytes);
    double dram_kib = memory_kib(k->memory_dram_kib, needs.dram_bytes);
    double ports = machine->contexts * machine->lsus;
    double crossbar = k->gates_crosspoint * ports * machine->banks;

    Le1Structure made = {.iram_doublings = log2(iram_kib / k->memory_iram_kib),
                         .dram_doublings = log2(dram_kib / k->memory_dram_kib)};
    made.area_um2 = k->process_gate_um2 * (machine->contexts * gates.all + crossbar) +
                    k->memory_kib_um2 * (machine->contexts * iram_kib + dram_kib) +
                    k->memory_bank_um2 * machine->banks;
    made.leakage_mw = k->process_leakage_mw_mm2 * made.area_um2 / 1e6;
    // However the DRAM is banked, wires must cross the whole of it.
    made.path_ns =
        logic_path_ns(k, machine) +
        k->memory_access_ns * pow(MAX(iram_kib, dram_kib) / ACCESS_KIB, k->memory_access_ns_power);

    double gate_pj = k->process_gate_fj / 1000;
    made.running_pj = gates.all * k->process_clock_fj / 1000;
    made.idle_pj = made.running_pj * k->process_idle_share;
    made.bundle_pj = gate_pj * gates.fetch + machine->width * access_pj(k, iram_kib);
    for (Le1Unit unit = LE1_UNIT_ALU; unit < LE1_UNIT_COUNT; unit++)
        made.operation_pj[unit] = gate_pj * (gates.slot + gates.unit[unit]);
    // A request drives one row and one column of the crossbar.
    made.operation_pj[LE1_UNIT_MEMORY] +=
        gate_pj * k->gates_crosspoint * (ports + machine->banks) + access_pj(k, dram_kib);
    made.busy_pj = machine->contexts * (made.running_pj + made.bundle_pj +
                                        busiest_bundle_pj(machine, made.operation_pj));
    return made;
}
