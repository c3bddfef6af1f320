// An assignment is one workload and the machines that it is to run on.
#pragma once

#include "dse/sweep/source.h"

typedef struct {
    Le1Source *source;
    GArray *machines[LE1_PRESET_COUNT]; // of Le1Machine, for each preset

    // What sweeping it has found.
    Le1Workload *workload; // NULL until it is needed
    int64_t version;       // its id in the store; 0 until it is known
    GError *error;         // why it could not be recorded
    uint64_t reused, simulated, unverified, failed;
} Le1Assignment;

// It takes the source, and has no machines yet.
Le1Assignment *le1_assignment_new(Le1Source *source);
void le1_assignment_free(Le1Assignment *assignment);

// An array of assignments that owns them.
GPtrArray *le1_assignments_new(void);

// Adds the machines under `preset`, and for each of their refills the scalar machine that speedup
// is measured against, if it is not among them.
void le1_assignment_want(Le1Assignment *assignment, Le1Preset preset, const GArray *machines);

void le1_assignment_want_nothing(Le1Assignment *assignment);

// Hashes and compares pointers to Le1Machine, for a GHashTable.
guint le1_machine_hash(const void *machine);
gboolean le1_machine_equal(const void *a, const void *b);
