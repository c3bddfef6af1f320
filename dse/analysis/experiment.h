// Settles which stored results a question is about, so that analysis never mixes experiments.
//
// Of sizes, presets and refills it takes the one asked for, else the default if that is stored,
// else the only one stored; and otherwise it fails with the choices.
#pragma once

#include "compiler/compiler.h"
#include "dse/store/store.h"
#include "dse/sweep/benchmarks.h"

// One workload, or one of its kernels.
typedef struct {
    char *bench;
    char *kernel;  // or NULL for all
    char *version; // a tag or the start of a version, or NULL for the current one
    char *label;   // all three, as a user types them
    double weight;
    uint32_t size;   // 0 for users' workloads
    bool other_tool; // its results are not of this build's compiler and timing model
} Le1Part;

typedef struct {
    GArray *parts; // of Le1Part; never empty
    const char *opt;
    uint32_t refill;
    char *label;   // "bitonic,nbody:2"
    char *setting; // "preset full, refill 3, size 1024"
} Le1Experiment;

typedef struct {
    // Each is NAME[@VERSION][/KERNEL][:WEIGHT], or `thesis` or `all` for those of them that are
    // stored. None stands for every stored workload.
    const char *const *benches;
    const GArray *sizes; // of Le1Size; or NULL
    const char *opt;     // or NULL
    const char *refill;  // in decimal; or NULL
} Le1Wish;

Le1Experiment *le1_experiment_choose(Le1Store *store, Le1Wish wish, GError **error);
void le1_experiment_free(Le1Experiment *experiment);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Le1Experiment, le1_experiment_free)

static inline Le1Part *le1_experiment_part(const Le1Experiment *experiment, unsigned index) {
    return &g_array_index(experiment->parts, Le1Part, index);
}

// The labels of the parts that `benches` names, each of which can be a wish by itself.
GStrv le1_experiment_labels(Le1Store *store, const char *const *benches, GError **error);

// The SQL condition that picks a part's rows from any view, whatever their kernel. For a part with
// a version, that must be a view of the history. The caller frees it.
char *le1_experiment_condition(const Le1Experiment *experiment, const Le1Part *part);
