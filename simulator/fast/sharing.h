// Finds out whether *parties*, the groups of a launch or the contexts of a machine, communicate.
//
// They do if one reads a byte that another writes, or if two leave different values in a byte.
// While they do not, each one's run follows from the first contents of memory alone, and so they
// may run in any order.
#pragma once

#include "simulator/fast/trace.h"

typedef struct Le1Sharing Le1Sharing;

// Watches `dram`, and borrows its guard. From `private_from` upwards lies a stack that each party
// has to itself, one party after another; reading there what the party has not written counts as
// communicating.
Le1Sharing *le1_sharing_new(const uint32_t *dram, const Le1Guard *guard, uint32_t private_from);
void le1_sharing_free(Le1Sharing *sharing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Le1Sharing, le1_sharing_free)

// Notes the trace that `party` has just run. Returns false if the parties communicate.
bool le1_sharing_note(Le1Sharing *sharing, const Le1Code *code, const Le1Trace *trace,
                      uint32_t party);
