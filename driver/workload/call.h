// A launch without its machine and without the contents of its buffers, checked and put in the
// form that a layout takes. Runners and recordings both make one from the same arguments.
#pragma once

#include "driver/workload/runner.h"
#include "machine/launch.h"

struct Le1HostBuffer {
    uint32_t bytes;
    uint64_t id; // in a journal; a recording's own buffers count from 0
    // A runner's only.
    uint8_t *data;
    struct Le1Recorder *recorder; // NULL unless it records
    struct Le1Shadow *shadow;     // what a replay would hold; NULL until a recorded launch uses it
};

// The part of a buffer that some arguments reach. Windows never overlap, and only they go to DRAM.
typedef struct {
    Le1HostBuffer *buffer;
    uint32_t offset, bytes;
    uint32_t parameter; // the first that reaches it, for messages
} Le1Window;

typedef struct {
    const Le1KernelInfo *kernel;
    Le1Range range; // with a local size, and sizes of 1 in unused dimensions
    Le1Shape shape;
    Le1LaunchRequest request; // its buffers are the windows
    Le1Window *windows;
    uint32_t window_count;
} Le1Call;

bool le1_call_init(Le1Call *call, const Le1KernelInfo *kernel, const Le1Range *range,
                   const Le1HostArgument *arguments, GError **error);
void le1_call_clear(Le1Call *call);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Le1Call, le1_call_clear)

uint32_t le1_call_groups(const Le1Call *call);

// Covers all but the program and which buffers the windows lie in.
uint64_t le1_call_hash(const Le1Call *call);

// Covers what the windows hold. `contents` points at the first byte of each.
uint64_t le1_call_hash_contents(const Le1Call *call, uint8_t *const *contents);
