// Puts instructions into bundles in the order that they have, keeping the schedule rules.
#pragma once

#include "compiler/back/code.h"

typedef struct {
    Instruction instruction;
    Block *target; // of a transfer
    Block *owner;
} Packed;

typedef struct {
    uint32_t first, count; // among the packed instructions; with none it is one nop
    uint32_t words;
    bool is_rare, is_target;
    // Set when the bundles get their addresses, in words.
    uint32_t address, padding;
} Bundle;

typedef struct {
    LIST(Packed) instructions;
    LIST(Bundle) bundles;
} Packing;

// The launcher comes first. Sets each block's first bundle.
Packing pack_program(const Program *program, Arena *arena);

// The bundles that one call issues, by the estimated frequencies.
double pack_estimate_cycles(const Routine *routine);
