// The inside of a workload: the steps that its journal gave, ready to replay.
#pragma once

#include "driver/workload/executor.h"
#include "driver/workload/journal.h"
#include "driver/workload/replay.h"

typedef struct {
    uint32_t index;
    Le1Call call;
    Le1CachedKernel *kernel;
    uint64_t input;    // the hash of all windows before it
    uint64_t *outputs; // the hash of each after it
    Le1LaunchResult independence;
    Le1LaunchOutcome recorded;
    uint32_t first;       // the earliest launch that is equal and has equal input; often itself
    uint32_t last_repeat; // of a first one
} Le1RecordedLaunch;

typedef struct {
    Le1HostBuffer host;
    uint32_t last_step;
    const Le1RecordedLaunch *last_launch; // so far, while the journal is read
} Le1RecordedBuffer;

typedef struct {
    Le1RecordType type;              // WRITE, READ or LAUNCH
    Le1SpanRecord span;              // its buffer indexes the recording's
    const uint8_t *data;             // of a write
    const Le1RecordedLaunch *launch; // for a read, the last one that had the buffer
} Le1Step;

// One run of the program.
typedef struct {
    uint32_t contexts; // of the machine that it ran on; 0 for the first, which others may share
    bool asked_compute_units;
    bool reads; // without any, all of each launch's output is verified instead
    GArray *steps;
    GPtrArray *launches, *buffers;
    GPtrArray *kernels; // each once; the launches hold them
    GChecksum *digest;
    GHashTable *buffer_of_id, *first_of_hash; // while the journal is read
} Le1Recording;

struct Le1Workload {
    GPtrArray *records;    // GBytes, each with its header: the stored form
    GHashTable *blobs;     // hash to GBytes
    GHashTable *programs;  // hash to Le1Program
    GPtrArray *recordings; // the first is on one context, the rest are its variants
    Le1KernelCache *kernels;
    GPtrArray *announced;  // Le1CachedKernel
    char *trouble, *fault; // the last of each that the journal told of
    bool self_checking;
    GStrv argv; // NULL without a command
    char *vendor_file;
    char *sim_path;      // if it was just read from one
    bool is_rebuilt;     // with the macros of the one machine that it is for
    GMutex command_lock; // a user's program may write files, so its runs must not overlap
};

Le1Workload *le1_workload_new(void);

// Starts another run, to which the next records belong.
void le1_workload_add_recording(Le1Workload *workload, uint32_t contexts);

// Takes one whole record. Journals come from files and other processes, so it trusts nothing.
bool le1_workload_add_record(Le1Workload *workload, GBytes *record, GError **error);

// Adds the records from `*offset` that are complete in the file, and moves the offset past them.
bool le1_workload_read_journal(Le1Workload *workload, int fd, uint64_t *offset, GError **error);

// Ends the journal, and refuses a run that launches nothing.
bool le1_workload_finish(Le1Workload *workload, GError **error);

// Adds all of `variant`, a run of the same program on that many contexts.
bool le1_workload_add_variant(Le1Workload *workload, const Le1Workload *variant, uint32_t contexts,
                              GError **error);

// The recording that serves machines with this many contexts, or NULL.
const Le1Recording *le1_workload_recording(const Le1Workload *workload, uint32_t contexts);

// Runs the workload's command on one machine, and gives what that run did.
Le1Workload *le1_workload_run_itself(Le1Workload *workload, const Le1Machine *machine,
                                     const Le1ReplayOptions *options, GError **error);

// An empty journal in memory, which leaves nothing behind. -1 on failure.
int le1_journal_create(GError **error);

// The scalar machine with `fpu`. Floats then take one operation of the host and not dozens, and
// every replay's soft float is judged by the host's hardware.
Le1Machine le1_recording_machine(void);

// The recording's machine and preset are the slowest, so its limit on cycles is looser.
uint64_t le1_recording_max_cycles(const Le1RecordOptions *options);
