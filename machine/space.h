// A design space: every machine that a list of values for each axis allows. It is never built,
// so it may hold millions. Immutable once made.
#pragma once

#include "machine/axes.h"

typedef struct Le1Space Le1Space;

// `lists` has each axis's values as the user typed them ("1,2,4", "1-4,8", "none,fpu+mac"), or
// NULL for the thesis's. The thesis's pruning (alus >= width / 2, banks <= lsus x contexts) holds
// only for axes left NULL. A named value that no machine of the space has is an error.
Le1Space *le1_space_new(const char *const lists[LE1_AXIS_COUNT], GError **error);

// The thesis's machines; an index is a device number.
Le1Space *le1_space_thesis(void);

void le1_space_free(Le1Space *space);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Le1Space, le1_space_free)

uint64_t le1_space_count(const Le1Space *space);

// Machines come in the order of nested loops over the axes, each ascending.
Le1Machine le1_space_machine(const Le1Space *space, uint64_t index);

bool le1_space_contains(const Le1Space *space, const Le1Machine *machine);

// An axis's distinct values, for walking a space axis by axis: how many there are, and a way to
// give `machine` one of them. Not every combination is in the space.
uint32_t le1_space_value_count(const Le1Space *space, Le1Axis axis);
void le1_space_choose(const Le1Space *space, Le1Axis axis, uint32_t value_index,
                      Le1Machine *machine);
