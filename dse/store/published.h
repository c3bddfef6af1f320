// Published figures, which come from CSV files in either of two layouts. One names the kernel,
// compiler and config in each row. The other, the thesis's own, has a column for each axis and
// takes the rest from its name, KERNEL_COMPILER.csv.
#pragma once

#include "dse/store/store.h"

// A row of the `published` view. A figure that its file lacks is NaN.
typedef struct {
    const char *kernel, *compiler, *config;
    double cycles, fetch_stalls, nops, bank_conflicts;
} Le1Published;

typedef struct {
    GArray *rows;     // of Le1Published: for each kernel, compiler and machine, the fastest
    uint64_t repeats; // the rows that were dropped for it
    GHashTable *places;
    GStringChunk *strings;
} Le1PublishedSet;

Le1PublishedSet *le1_published_new(void);
void le1_published_free(Le1PublishedSet *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Le1PublishedSet, le1_published_free)

bool le1_published_read(Le1PublishedSet *set, const char *path, GError **error);

// Replaces stored rows of the same kernel, compiler and machine.
bool le1_store_add_published(Le1Store *store, const Le1Published *rows, size_t count,
                             GError **error);
