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
