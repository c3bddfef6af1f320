// A replay's buffers. Each exists only from its first step to its last. Windows that a launch ran
// on in place stay in the executor's DRAM for as long as later launches want them at the same
// address, so a small launch on large buffers copies nothing.
#pragma once

#include "driver/workload/recording.h"

typedef struct Le1Memory Le1Memory;

Le1Memory *le1_memory_new(const Le1Recording *recording, Le1Executor *executor);
void le1_memory_free(Le1Memory *memory);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Le1Memory, le1_memory_free)

// Where these bytes are until the next call.
uint8_t *le1_memory_locate(Le1Memory *memory, const Le1SpanRecord *span, GError **error);

// Sets the job's input. `in_place` puts it in DRAM, where one run on one context overwrites it.
bool le1_memory_bind(Le1Memory *memory, Le1Job *job, bool in_place, GError **error);

// Frees the buffers that no later step uses.
void le1_memory_end_step(Le1Memory *memory, uint32_t step);
