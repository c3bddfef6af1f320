// Turns a kernel, written for one work-item, into a function that runs a whole group.
#pragma once

#include "compiler/compiler.h"
#include "compiler/ir/ir.h"

typedef struct {
    Le1Shape shape;
    Le1Machine core; // only its registers, clusters and extensions are set
    uint32_t room; // the operations that one loop's interleaved work-items may take; 0 for one item
    bool cuts;     // turn tests of ids into loop bounds, and take uniform tests out of the loops
    uint32_t counters; // of hardware loops
} GroupOptions;

// Whether every barrier lies in control flow that is provably the same for all work-items.
bool group_has_uniform_barriers(IrFunction *kernel, const Le1Shape *shape);

// Replaces the unit's kernel, whose barriers must be uniform.
void group_build_loops(IrUnit *unit, const GroupOptions *options);

// Gives each object its place below r1, and returns the bytes that they take.
uint64_t group_place_objects(IrUnit *unit);
