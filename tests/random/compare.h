// Runs generated kernels on PoCL and on the LE1, and compares what they leave in memory.
#pragma once

#include <glib.h>

typedef struct Comparer Comparer;

Comparer *comparer_new(void);
void comparer_free(Comparer *comparer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparer, comparer_free)

// `kernels` is the text of any number of them, without the prelude. Each runs on machines and
// presets that follow from its seed. Prints a line for each that fails, and returns their count.
unsigned compare_kernels(Comparer *comparer, const char *kernels);

// The same for the kernels of `count` seeds.
unsigned compare_seeds(Comparer *comparer, unsigned first, unsigned count);

// How much of the comparing so far had custom operations.
typedef struct {
    unsigned runs;      // in which each of the machine's units had to run
    unsigned too_large; // functions that could not be units
} CustomRuns;

CustomRuns comparer_custom_runs(const Comparer *comparer);
