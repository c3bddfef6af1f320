// Runs a recorded workload on machines, and checks what it reads back against the recording.
#pragma once

#include "driver/workload/workload.h"
#include "simulator/counters.h"

typedef struct {
    const char *kernel; // interned: it lives as long as the process
    uint32_t groups;
    uint32_t iram_bytes, dram_bytes;
    Le1Counters counters;
} Le1LaunchOutcome;

// What became of a workload on one machine.
typedef struct {
    GError *error; // why it failed, in words that are the same for all machines with this cause
    // In executed order. Where the program itself had to run, they may differ from the recording's.
    Le1LaunchOutcome *launches;
    uint32_t launch_count;
    bool verified;
    const char *checked_by; // "self-check", "reference", "exit status" or, unverified, "none"
    char *units;            // le1_workload_units()
} Le1Outcome;

void le1_outcome_clear(Le1Outcome *outcome);

typedef struct {
    Le1Preset preset;
    uint64_t max_cycles;       // of one launch; 0 for the default
    GCancellable *cancellable; // or NULL; machines left unfinished get G_IO_ERROR_CANCELLED
    // If not NULL, called on the replaying thread with each further share of this call that is
    // done. The shares add up to 1.
    void (*advance)(double share, void *data);
    void *data;
} Le1ReplayOptions;

// Makes all of the workload's images for this machine's core, unless they are made, and gives a
// digest of their code. Different cores often give the same code: replay such machines together.
bool le1_workload_compile(Le1Workload *workload, const Le1Machine *machine, Le1Preset preset,
                          uint64_t *code, GError **error);

// Fills one outcome for each of any machines, on the calling thread. Those with the same code are
// traced once, and those that differ in nothing that timing sees are timed once.
void le1_workload_replay(Le1Workload *workload, const Le1Machine *machines, uint32_t count,
                         const Le1ReplayOptions *options, Le1Outcome *outcomes);

// Roughly the seconds that replaying machines with one code takes: an estimate, for scheduling.
double le1_workload_cost(const Le1Workload *workload, const Le1Machine *machines, uint32_t count);
