// Runs launches on the simulator: copies their windows into DRAM, picks the engine, and explains
// faults. It keeps its DRAM and the code that it has loaded, so one thread at a time may use it.
#pragma once

#include "driver/workload/call.h"
#include "driver/workload/kernels.h"
#include "simulator/simulator.h"

typedef struct Le1Executor Le1Executor;

Le1Executor *le1_executor_new(void);
void le1_executor_free(Le1Executor *executor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Le1Executor, le1_executor_free)

// A call with an image and an input. Runs change the input only if it lies in DRAM itself.
typedef struct {
    const Le1Call *call;
    const Le1Compiled *compiled;
    Le1Layout *layout;
    uint8_t **input; // the first byte of each window
    uint64_t max_cycles;
    GCancellable *cancellable;
} Le1Job;

// Compiles the kernel and lays out its memory. The caller fills in the input and the limits.
bool le1_job_init(Le1Job *job, const Le1Call *call, Le1CachedKernel *kernel,
                  const Le1Machine *machine, Le1Preset preset, GError **error);
void le1_job_clear(Le1Job *job);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Le1Job, le1_job_clear)

// Writes the launch's memory into zeroed `dram`.
void le1_job_load(const Le1Job *job, uint32_t contexts, uint32_t *dram);

// What a plain or fast run of the job needs, on `dram`.
Le1Run le1_job_run(const Le1Job *job, const Le1Machine *machine, uint32_t *dram);

// One execution for all `machines`, as le1_run_launch(). An image that synchronizes communicates.
// `too_long` says whether a failure was for the limit on cycles, which some machines may keep.
Le1LaunchResult le1_execute_together(Le1Executor *executor, const Le1Job *job, bool trusted,
                                     const Le1Machine *machines, uint32_t count,
                                     Le1Counters *totals, bool *too_long, GError **error);

// One machine with its contexts in timing order.
bool le1_execute_alone(Le1Executor *executor, const Le1Job *job, const Le1Machine *machine,
                       bool communicates, Le1Counters *total, GError **error);

// Makes DRAM large enough for the job. It may move, with its contents.
bool le1_executor_reserve(Le1Executor *executor, const Le1Job *job, uint32_t contexts,
                          GError **error);

// What a chip's DRAM must hold for the job, which was the last to run.
uint32_t le1_executor_needed_bytes(const Le1Executor *executor, const Le1Job *job,
                                   uint32_t contexts);

// DRAM as the last run left it.
uint8_t *le1_executor_memory(const Le1Executor *executor);
const uint8_t *le1_executor_window(const Le1Executor *executor, const Le1Job *job, uint32_t window);
