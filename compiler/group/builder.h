// What the files that build a group's function share.
//
// The kernel is copied at two levels, in the same way. Control flow that all work-items follow
// together is *shared*: it is copied once. Between shared branches lie *stretches*, with one entry
// and one exit. A stretch's *spine* is the blocks that run exactly once each time it does.
//
// At the group's level the shared flow is that around barriers, and each stretch becomes loops over
// the work-items (group.c, loops.c). Within such a loop several work-items run at a time: the
// shared flow is whatever they agree on, inner loops too, and each stretch is copied once for each
// of them (jam.c). Nothing is interleaved yet; the accesses' tags let the scheduler do that.
//
// A value that outlives its loop is computed before the loop if it is uniform, derived again if it
// follows cheaply from the ids, and otherwise kept in a *slot* on the stack.
#pragma once

#include "compiler/group/group.h"
#include "compiler/group/uniformity.h"

enum { MAX_COPIES = 32 };

typedef struct {
    IrBlocks blocks; // each after its dominators; the head first, whose phis are not part of it
    bool *is_member, *is_spine; // by block
    IrBlock *last;              // of the spine
    IrBlock *exit; // the head that it leads to; NULL if `last` ends in a barrier or a shared way
} Stretch;

// The work-items from `low` up to `high` in each dimension.
typedef struct {
    IrValue *low[3], *high[3];
    bool is_single[3];
} Box;

// A stretch at the group's level.
typedef struct {
    Stretch stretch;
    uint16_t loop;
    bool *is_hoisted, *is_steady; // by value
    IrValues inputs;              // varying values from before it
    IrValues saved;               // its own values that go to slots
} Segment;

typedef struct {
    const GroupOptions *options;
    Arena *arena;
    IrFunction *kernel;
    Uniformity uniformity;
    IrCursor at;        // in the new function
    IrValue **uniforms; // by the kernel's value: its copy at the group's level
    uint32_t *slots;    // by the kernel's value: its object's number plus 1
    uint16_t loop_count;
    uint32_t most_copies;
    double time; // loops_estimate_time
} Builder;

static inline const Variation *variation_of(const Builder *builder, const IrValue *value) {
    return &builder->uniformity.values[value->id];
}

static inline bool varies_inside(const Builder *builder, const IrValue *value) {
    return variation_of(builder, value)->varies >> builder->uniformity.inner & 1;
}

// Deriving it again costs less than a store and a load.
static inline bool is_cheap(const Builder *builder, const IrValue *value) {
    return variation_of(builder, value)->cost <= 3;
}

// stretch.c
typedef struct {
    // Sees the stretch so far, which ends in the branch.
    bool (*shares_branch)(const Builder *builder, const Stretch *stretch);
    bool (*shares_loop)(const Builder *builder, const IrLoop *loop);
    const IrBlock *stop; // a block not to enter, or NULL
    const IrBlock *last; // a block to end with, or NULL
} Sharing;
Stretch stretch_from(const Builder *builder, Arena *arena, IrBlock *head, const Sharing *sharing);
bool stretch_defines(const Stretch *stretch, const IrValue *value);
// The argument that `phi`, of the exit, gets on every way from the stretch; NULL if they differ.
IrValue *stretch_argument(const Stretch *stretch, const IrValue *phi);

// segment.c
Segment segment_plan(Builder *builder, Arena *arena, Stretch stretch);
// A constant, the frame or a uniform value, in the new function.
IrValue *segment_uniform(Builder *builder, const IrValue *value);
// Loads or, given `data`, stores the slot of `value`. `item` is NULL for a uniform one.
IrValue *segment_access_slot(Builder *builder, const IrValue *value, IrValue *item, IrValue *data);

// bounds.c
// Whether the work-items for which `condition` is `wanted` form a box.
bool bounds_exist(const Builder *builder, const IrValue *condition, bool wanted);
// Narrows `box` to them, and returns whether any are left.
IrValue *bounds_narrow(Builder *builder, Box *box, const IrValue *condition, bool wanted);

// loops.c
// The operations that one work-item runs, by the estimated frequencies.
double loops_estimate_time(const Builder *builder);
void loops_build(Builder *builder, const Segment *segment, const Box *box);

// jam.c
bool jam_shares_loop(const Builder *builder, const IrLoop *loop);
// Runs the segment for `copies` work-items, from `ids` on along the inner dimension.
void jam_build(Builder *builder, const Segment *segment, IrValue *const ids[3], uint32_t copies);
