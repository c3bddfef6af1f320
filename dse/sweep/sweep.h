// Runs assignments on a pool of threads, and commits each batch of results as it finishes.
#pragma once

#include "dse/sweep/batch.h"

typedef struct {
    uint64_t wanted;    // runs; a run is a workload on a machine under a preset
    unsigned preparing; // workloads that are being recorded or compiled
    double share_done;  // of the estimated work that is known so far
} Le1Progress;

typedef struct {
    Le1Store *store;
    unsigned jobs;
    uint64_t max_cycles;
    bool keeps_workloads; // the assignments will be run again

    // Called on the caller's thread, several times a second. Returning false stops the sweep, which
    // keeps what is finished and fails with G_IO_ERROR_CANCELLED.
    bool (*watch)(const Le1Progress *progress, void *data);
    void *data;
} Le1Sweep;

// Makes each assignment's version the current one, and runs the machines that the store lacks. A
// workload or machine that fails is noted in its assignment and in the store, and the others go on.
// Bad input and a store that cannot be written stop the sweep.
bool le1_sweep_run(const Le1Sweep *sweep, GPtrArray *assignments, GError **error);

// Does all that but simulate, and gives the batches in an order that depends only on the
// assignments. With `whole`, they have the machines that the store holds too.
GPtrArray *le1_sweep_plan(const Le1Sweep *sweep, GPtrArray *assignments, bool whole,
                          GError **error);

// Refuses a custom operation of the machines that none of the workloads has. It may load them.
bool le1_sweep_check_customs(const Le1Sweep *sweep, GPtrArray *assignments, const GArray *machines,
                             GError **error);
