// le1_run_launch() with its bounds on memory in the open, so that tests can reach them.
#pragma once

#include "simulator/simulator.h"

// Bytes of traces.
typedef struct {
    size_t window; // this many new ones are timed and freed before the launch goes on
    size_t plain;  // beyond this many, new ones are compressed
    size_t most;   // that a launch may hold at once
    size_t kept;   // for the launches that follow
} Le1TraceBounds;

Le1LaunchResult le1_run_launch_within(const Le1TraceBounds *bounds, Le1Code *code,
                                      const Le1Launch *launch, const Le1Machine *machines,
                                      uint32_t machine_count, Le1Counters *totals, GError **error);
