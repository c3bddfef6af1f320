// Turns the blocks that a run in timing order takes into counts for each word of code.
#pragma once

#include "simulator/fast/code.h"

typedef struct Le1Profiler Le1Profiler;

// Every context starts by fetching the first bundle, which this counts.
Le1Profiler *le1_profiler_new(Le1Code *code, const Le1Machine *machine, Le1Profile *profile);

// Completes the profile, and frees the profiler.
void le1_profiler_finish(Le1Profiler *profiler);

// A block has left by `exit`, for `next` or NULL, and its access has waited for `waits`.
void le1_profiler_exit(Le1Profiler *profiler, const Le1Exit *exit, const Le1Block *next,
                       const Le1Waits *waits);

// The requests before `exit` went to these addresses, and met this many conflicts each.
void le1_profiler_requests(Le1Profiler *profiler, const Le1Exit *exit, const uint32_t *addresses,
                           const uint32_t *conflicts);
