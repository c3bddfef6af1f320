// What the machines simulated so far say about the others.
#pragma once

#include "dse/sweep/assignment.h"

// One workload on one machine.
typedef struct {
    Le1Counters counters;
    uint32_t launches, groups;
} Le1Work;

// All the workloads on one machine. One chip runs them, so it has the largest of their needs.
typedef struct {
    Le1Machine machine;
    Le1Needs needs;
    bool repeatable; // its results were the recording's, so its work is any machine's with its core
    Le1Work runs[];
} Le1Trial;

typedef struct Le1Evidence Le1Evidence;

// It does not own the assignments.
Le1Evidence *le1_evidence_new(Le1Store *store, const GPtrArray *assignments, Le1Preset preset);
void le1_evidence_free(Le1Evidence *evidence);

// Reads a machine's stored results; `trial` is NULL if it failed on any workload. The first machine
// to be added must be the scalar one.
bool le1_evidence_add(Le1Evidence *evidence, const Le1Machine *machine, const Le1Trial **trial,
                      GError **error);

const Le1Trial *le1_evidence_scalar(const Le1Evidence *evidence);

// A trial of the machine's core, or else the scalar one.
const Le1Trial *le1_evidence_nearest(const Le1Evidence *evidence, const Le1Machine *machine);

// The least memory that the machine is likely to need.
Le1Needs le1_evidence_needs(const Le1Evidence *evidence, const Le1Machine *machine);

// A first guess at a workload's cycles, from the scalar machine's counts alone.
typedef struct {
    double cycles;
    double alone;     // on one context with no conflicts, over the scalar machine's
    double bank_load; // the share of cycles in which a bank would be busy
} Le1Guess;

Le1Guess le1_evidence_guess(const Le1Evidence *evidence, unsigned workload,
                            const Le1Machine *machine);

// The trial that bounds the machine's work from below, or NULL if there is none.
const Le1Trial *le1_evidence_witness(const Le1Evidence *evidence, const Le1Machine *machine);

// The fewest cycles that the machine can take, given its witness.
double le1_least_cycles(const Le1Trial *witness, unsigned workload, const Le1Machine *machine);

// False once a trial has beaten the bound that another gave it.
bool le1_evidence_bounds_hold(const Le1Evidence *evidence);
