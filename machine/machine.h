// One LE1 configuration.
#pragma once

#include "machine/error.h"
#include "machine/operations.h"

// Plain data with no padding or pointers: copy it, and compare or hash its bytes.
typedef struct {
    uint32_t contexts, width, alus, muls, lsus, banks, refill;
    uint32_t regs, clusters;
    char ext[92]; // the extensions in canonical order, as "fpu+op:gmul"; zero-filled
} Le1Machine;

// 1C-1W-1A-1M-1L-1B with every other axis at its default.
Le1Machine le1_machine_scalar(void);

// What an image depends on: one context, the default refill, and min(lsus, banks) load/store
// units with the fewest banks that serve them. Machines with equal cores share their images.
Le1Machine le1_machine_core(const Le1Machine *machine);

// How many syllables of `unit` a bundle may hold.
uint32_t le1_machine_units(const Le1Machine *machine, Le1Unit unit);

// The same for one cluster. Where the clusters cannot have equally many, they share the odd one.
// Nops and transfers belong to no cluster; LE1_UNIT_NONE gives the slots for all the others.
uint32_t le1_cluster_units(const Le1Machine *machine, Le1Unit unit);

// How many registers the first cluster has; a second has the rest.
static inline uint32_t le1_cluster_registers(const Le1Machine *machine) {
    return (machine->regs + machine->clusters - 1) / machine->clusters;
}

// The cluster of a register from r2 up. All can read r0 and r1, and use every predicate.
static inline uint32_t le1_register_cluster(const Le1Machine *machine, uint32_t reg) {
    return reg >= le1_cluster_registers(machine);
}

// Whether the machine has the extension that `op` belongs to, if any.
bool le1_machine_runs(const Le1Machine *machine, Le1Op op);

// The caller frees the name, such as "8C-4W-3A-2M-1L-8B".
char *le1_machine_name(const Le1Machine *machine);

// Reads a name in any letter case, and refuses an impossible machine.
bool le1_machine_parse(const char *name, Le1Machine *machine, GError **error);
