// How each of a kernel's values depends on the work-item.
//
// A value *varies* in the dimensions along which work-items can disagree on it, and is *uniform*
// if there are none. A load from a uniform address is uniform: were another work-item to write
// there before the next barrier, the program would have a race.
#pragma once

#include "compiler/compiler.h"
#include "compiler/ir/ir.h"

enum { VARIES_ALWAYS = 7, UNDERIVABLE = UINT8_MAX };

typedef struct {
    uint8_t varies; // a bit for each dimension
    uint8_t cost;   // the operations that derive it from ids and uniform values, or UNDERIVABLE
    uint8_t tree;   // the same, if no work-item and no two operations shared any of them
    bool strided;   // it grows by `stride` from one work-item to the next in the inner dimension
    bool reads_own_store; // a load from one address for all, which one of them may have written
    uint32_t stride;
    IrValues users;
} Variation;

typedef struct {
    uint32_t inner;         // the first dimension with more than one work-item
    Variation *values;      // by id
    bool *controls_barrier; // by block: a barrier lies between its branch and where that rejoins
    // By a loop's header: it holds a barrier, or a way out that meets one before it rejoins the
    // others; and neighbours in the inner dimension may leave it on different trips.
    bool *holds_barrier, *is_ragged;
    bool has_barrier, has_private_object;
} Uniformity;

// Also prepares the kernel: a barrier ends its block, loops are normal, no branch leads straight to
// a phi, and each block's post-dominator is where its ways meet on the same trip of every loop.
Uniformity uniformity_analyse(Arena *arena, IrFunction *kernel, const Le1Shape *shape);

static inline bool ends_in_barrier(const IrBlock *block) {
    return block->last->previous && block->last->previous->op == IR_BARRIER;
}
