// Workloads' versions in the store, with their recordings and their results.
#pragma once

#include "driver/workload/replay.h"
#include "dse/store/store.h"

// A workload as it was recorded. With the tool that runs it, that is a version.
typedef struct {
    const char *bench;
    uint32_t size;       // 0 for users' workloads
    const char *kind;    // "benchmark", "program" or "kernel"
    bool standard_size;  // a benchmark at its default size
    const char *digest;  // le1_workload_digest; NULL if it could not be recorded
    const char *program; // for a benchmark, a digest of its executable
    const char *tag;     // or NULL
} Le1Version;

// Its `version` in the views. The caller frees it.
char *le1_version_name(const Le1Version *version);

// Makes this the version that the views show, and gives its id. `recording` may be NULL if stored.
bool le1_store_select_version(Le1Store *store, const Le1Version *version, GBytes *recording,
                              int64_t *id, GError **error);

// The id of the version, or 0 if this tool has not stored it.
bool le1_store_find_version(Le1Store *store, const Le1Version *version, int64_t *id,
                            GError **error);

// Finds a stored recording's digest: the one that this tool made from `version->program`, if that
// is given, or else the current version's. The caller frees it. It is NULL if there is none.
bool le1_store_find_digest(Le1Store *store, const Le1Version *version, char **digest,
                           GError **error);

GBytes *le1_store_recording(Le1Store *store, const char *digest, GError **error);

// Sets `stored[i]` if the version has a result for `machines[i]`.
bool le1_store_has_results(Le1Store *store, int64_t version, Le1Preset preset,
                           const Le1Machine *machines, size_t count, bool verified_only,
                           bool *stored, GError **error);

// Commits results and failures together. A result replaces its machine's earlier failure, and a
// verified result or a failure replaces an unverified result.
bool le1_store_add_outcomes(Le1Store *store, int64_t version, Le1Preset preset,
                            const Le1Machine *machines, const Le1Outcome *outcomes, size_t count,
                            GError **error);

// Notes that a workload could not be recorded, as a failure of the machine that records.
bool le1_store_add_recording_failure(Le1Store *store, const Le1Version *version, const char *cause,
                                     GError **error);
