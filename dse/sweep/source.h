// Where a workload comes from: a built-in benchmark, a user's program, a .sim file or the store.
#pragma once

#include "dse/store/versions.h"
#include "dse/sweep/benchmarks.h"

// A source is used in three steps. Looking it up and fetching it use the store; loading it does
// not, so any thread may.
typedef struct {
    Le1Version version; // its digest is known once it is loaded, or found in the store
    GStrv argv;         // a benchmark's or a program's
    char *sim_path;
    bool is_recorded; // the store's current version stands for it, and it is not run again
    double weight;    // in a mix of workloads
    char *vendor_file;
    GBytes *recording; // between fetching and loading
    GStringChunk *strings;
} Le1Source;

Le1Source *le1_source_benchmark(const Le1Benchmark *benchmark, uint32_t size);
Le1Source *le1_source_program(const char *name, const char *const *argv);
Le1Source *le1_source_kernel(const char *name, const char *sim_path);
Le1Source *le1_source_stored(const char *name, const char *kind);
void le1_source_free(Le1Source *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Le1Source, le1_source_free)

// Sets the digest if a stored recording is sure to be this source's. A user's program or kernel
// never is, since only running it reveals changed inputs. Refuses a size that a benchmark lacks.
bool le1_source_look_up(Le1Source *source, Le1Store *store, GError **error);

// Takes that recording from the store, if there is one.
bool le1_source_fetch(Le1Source *source, Le1Store *store, GError **error);

// Reads the fetched recording, or else makes one. `is_new` says which.
Le1Workload *le1_source_load(Le1Source *source, const Le1RecordOptions *options, bool *is_new,
                             GError **error);
