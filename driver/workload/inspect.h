// A replay on one machine that shows each launch just before it runs, for dumps and profiles.
#pragma once

#include "driver/workload/executor.h"
#include "driver/workload/replay.h"

// Launches count from 0. Returning false ends the replay; without an error that is no failure.
typedef bool (*Le1LaunchVisitor)(uint32_t launch, const Le1Job *job, Le1Program *program,
                                 void *data, GError **error);

// The launches are those that le1_workload_replay() counts for this machine.
bool le1_workload_inspect(Le1Workload *workload, const Le1Machine *machine,
                          const Le1ReplayOptions *options, Le1LaunchVisitor visit, void *data,
                          GError **error);
