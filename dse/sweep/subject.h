// The subject of a sweep: one workload, and the machines that it is to run on.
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
} Le1Subject;

// It takes the source, and has no machines yet.
Le1Subject *le1_subject_new(Le1Source *source);
void le1_subject_free(Le1Subject *subject);

// An array of subjects that owns them.
GPtrArray *le1_subjects_new(void);

// Adds the machines under `preset`, and for each of their refills the scalar machine that speedup
// is measured against, if it is not among them.
void le1_subject_want(Le1Subject *subject, Le1Preset preset, const GArray *machines);

void le1_subject_want_nothing(Le1Subject *subject);

// Hashes and compares pointers to Le1Machine, for a GHashTable.
guint le1_machine_hash(const void *machine);
gboolean le1_machine_equal(const void *a, const void *b);
