// Finds the best machines of a space that is too large to sweep.
#pragma once

#include "dse/search/goal.h"
#include "dse/sweep/sweep.h"
#include "machine/space.h"

typedef struct {
    const Le1Space *space; // with one refill
    Le1Preset preset;
    uint64_t budget; // of machines, the scalar baseline included
    uint32_t seed;
    bool at_random; // a yardstick for the method: it samples the machines that the condition admits
} Le1SearchRequest;

typedef struct {
    GArray *machines; // those of the space that were tried, in order; the caller frees it
    uint64_t spent;   // of the budget
    bool proven;      // no other machine of the space can be on the front
} Le1SearchResult;

// Stored results are not simulated again, but count against the budget as if they were, so that the
// answer depends only on the request. The sweep must keep its workloads.
bool le1_search(const Le1Sweep *sweep, GPtrArray *assignments, const Le1SearchRequest *request,
                Le1Goal *goal, Le1SearchResult *result, GError **error);
