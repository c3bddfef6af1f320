// Runs a host program's launches one at a time, on buffers in the host's memory: all that the
// OpenCL API needs from the compiler and the simulator. When the environment asks, it also records
// what it runs. Every function may be called from any thread.
#pragma once

#include "compiler/compiler.h"

// The environment that a runner reads. LE1_CONFIG and LE1_BUFFER_PADDING are the API's.
#define LE1_ENV_CONFIG "LE1_CONFIG"
#define LE1_ENV_PRESET "LE1_OPT"
#define LE1_ENV_REFILL "LE1_REFILL"
#define LE1_ENV_MAX_CYCLES "LE1_MAX_CYCLES"
#define LE1_ENV_PADDING "LE1_BUFFER_PADDING"
#define LE1_ENV_CHECK "LE1_CHECK_BOUNDS" // 1 for checked kernels, under the basic preset
#define LE1_ENV_RECORD "LE1_RECORD"      // a file to append the journal to

// The value of one of those, or NULL if it is empty or not set.
const char *le1_setting(const char *name);

// One serves all the machines of a process, and keeps the kernels and images that it has made.
typedef struct Le1Runner Le1Runner;

// Fails if the environment holds a bad value.
Le1Runner *le1_runner_new(GError **error);
void le1_runner_free(Le1Runner *runner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Le1Runner, le1_runner_free)

// While it records, the device must have a fixed name, so that programs cannot tell machines apart.
bool le1_runner_is_recording(const Le1Runner *runner);

// Call this when the program is told the count of compute units.
void le1_runner_note_compute_units(Le1Runner *runner);

// A whole buffer, never a sub-buffer. The caller owns `data`, which must outlive the buffer.
typedef struct Le1HostBuffer Le1HostBuffer;

Le1HostBuffer *le1_host_buffer_new(Le1Runner *runner, void *data, uint32_t bytes);
void le1_host_buffer_free(Le1HostBuffer *buffer);

// Call these for each command that reads or writes a buffer: read, write, copy, fill and map. They
// cost nothing unless recording. What is read is what a replay verifies. Writes are also found by
// comparing contents at each launch, so those through a host pointer need no call.
void le1_host_buffer_note_read(Le1HostBuffer *buffer, uint32_t offset, uint32_t bytes);
void le1_host_buffer_note_write(Le1HostBuffer *buffer, uint32_t offset, uint32_t bytes);

// Unused dimensions are ignored. A local size of zeros leaves the choice to the runner; any other
// must divide the global size.
typedef struct {
    uint32_t dimensions;
    uint32_t offset[3], global[3], local[3];
} Le1Range;

// The parameter's kind says which fields count. Arguments may share or overlap a buffer.
typedef struct {
    const void *value;     // a value: the parameter's bytes
    Le1HostBuffer *buffer; // a global or constant pointer; NULL for a null one
    uint32_t offset;       // of a sub-buffer: a multiple of LE1_BUFFER_ALIGNMENT
    uint32_t bytes;        // of the buffer or sub-buffer, or of a local argument
    bool read_only;        // a store to the buffer is a fault
} Le1HostArgument;

typedef struct {
    Le1Machine machine;
    Le1Program *program;
    const Le1KernelInfo *kernel; // one of the program's
    Le1Range range;
    const Le1HostArgument *arguments; // one for each parameter
} Le1HostLaunch;

// Runs the launch, updates its buffers and appends what it printed to `printed`. A kernel's fault
// is an LE1_ERROR_FAULT that names the kernel, the group, the source line and the buffer. After any
// error the buffers are as they were.
bool le1_runner_launch(Le1Runner *runner, const Le1HostLaunch *launch, uint64_t *cycles,
                       GString *printed, GError **error);

// Call this when a source fails to build, so that a sweep can say why its program failed.
void le1_runner_note_build_failure(Le1Runner *runner, const char *log);

// Fills in a local size of zeros: the kernel's required one, else one that suits every machine.
void le1_range_choose_local(Le1Range *range, const Le1KernelInfo *kernel);
