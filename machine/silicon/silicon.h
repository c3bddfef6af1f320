// What a machine would cost as a chip: its clock, power, area and energy. An estimate takes about
// a microsecond.
#pragma once

#include "machine/machine.h"
#include "machine/silicon/technology.h"

// What a workload asks of a chip. Each memory is priced at the technology's smallest size, or at
// the next power of two that holds this much; so zeros give the smallest chip of a machine.
typedef struct {
    uint64_t iram_bytes, dram_bytes;
    double custom_area_um2; // of one unit for each of the machine's `op:` extensions, summed
} Le1Needs;

typedef struct {
    double fmax_mhz, fmax_low_mhz, fmax_high_mhz;
    double fmax_trend_mhz; // from a smooth trend through the measurements, without their scatter
    double power_mw;       // fully busy at fmax_mhz, leakage included
    double leakage_mw;
    double area_rel; // 1C-2W-2A-1M-1L-4B with the smallest memories is 1
    bool measured;   // fmax_mhz and power_mw are a built chip's; otherwise all is estimated

    // Dynamic energy in picojoules, for le1_silicon_energy_uj.
    uint32_t contexts;
    double idle_pj, running_pj, bundle_pj, operation_pj[LE1_UNIT_COUNT];
} Le1Silicon;

// What a run did. All but `cycles` are summed over contexts.
typedef struct {
    uint64_t cycles, context_cycles, bundles;
    uint64_t operations[LE1_UNIT_COUNT]; // those of LE1_UNIT_MEMORY are the memory requests
} Le1Activity;

// 1C-2W-2A-1M-1L-4B, the smallest of the chips that the thesis measured.
Le1Machine le1_silicon_reference(void);

Le1Silicon le1_silicon_estimate(const Le1Technology *technology, const Le1Machine *machine,
                                Le1Needs needs);

// The energy of a run at fmax_mhz, leakage included. It is linear in the activity.
double le1_silicon_energy_uj(const Le1Silicon *silicon, const Le1Activity *activity);
