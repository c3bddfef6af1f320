// From the shared options to the things that they name.
#pragma once

#include "dse/cli/options.h"
#include "dse/sweep/source.h"
#include "machine/space.h"

#define LE1_DEFAULT_DB "results/results.db"

enum { LE1_MAX_SWEEP_MACHINES = 1000000 };

// --db. With --tech, the views show that technology.
Le1Store *le1_options_store(const Le1Options *options, Le1StoreMode mode, GError **error);

// --bench, --size, --kernel, --name, --tag and `-- PROGRAM`: at least one Le1Source, looked up.
GPtrArray *le1_options_sources(const Le1Options *options, Le1Store *store, GError **error);

// The one workload that those options name, from the store or else recorded now. It writes nothing.
// `name`, if not NULL, gets the workload's name, which the caller frees. Likewise `kernel`,
// which allows `--bench WORKLOAD/KERNEL`.
Le1Workload *le1_options_workload(const Le1Options *options, char **name, char **kernel,
                                  GError **error);

// Adds a Le1Size for each item of --size.
bool le1_options_sizes(const Le1Options *options, GArray *sizes, GError **error);

// The axes' lists.
Le1Space *le1_options_space(const Le1Options *options, GError **error);

// --config, with each value of --refill; or else the whole space. An array of Le1Machine.
GArray *le1_options_machines(const Le1Options *options, GError **error);

// Those of them that --where keeps, under the store's technology.
GArray *le1_options_machines_where(const Le1Options *options, const Le1Store *store,
                                   GError **error);

// The one machine of --config and --refill.
bool le1_options_machine(const Le1Options *options, Le1Machine *machine, GError **error);

// --opt, as a bit for each Le1Preset, and as one preset. The default is `full`.
bool le1_options_presets(const Le1Options *options, unsigned *presets, GError **error);
bool le1_options_preset(const Le1Options *options, Le1Preset *preset, GError **error);

// --max-cycles, or the default.
bool le1_options_max_cycles(const Le1Options *options, uint64_t *max_cycles, GError **error);
