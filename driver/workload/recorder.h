// Writes a runner's journal. It keeps a shadow of each buffer, as a replay would hold it, and at a
// launch records whatever the host has changed since, by whichever road.
#pragma once

#include "driver/workload/executor.h"
#include "driver/workload/journal.h"

typedef struct Le1Recorder Le1Recorder;

// Takes `fd`, which must append.
Le1Recorder *le1_recorder_new(int fd);
void le1_recorder_free(Le1Recorder *recorder);

// Any thread may call these. A failure to write comes out of the next launch.
void le1_recorder_note(Le1Recorder *recorder, Le1RecordType type, const char *text);
void le1_recorder_note_read(Le1HostBuffer *buffer, uint32_t offset, uint32_t bytes);
void le1_recorder_note_write(Le1HostBuffer *buffer, uint32_t offset, uint32_t bytes);
void le1_shadow_free(struct Le1Shadow *shadow);

// Tells the reader of a kernel before it is compiled and run here, so that it can work meanwhile.
void le1_recorder_announce(Le1Recorder *recorder, const Le1HostLaunch *launch,
                           const Le1Shape *shape);

// Records a launch that has just run: `executor` holds its output, and the buffers its input.
bool le1_recorder_add_launch(Le1Recorder *recorder, const Le1HostLaunch *launch, const Le1Job *job,
                             const Le1Executor *executor, Le1LaunchResult independence,
                             const Le1Counters *counters, GError **error);

// A runner for a caller in this process, with settings that no environment decides. It takes the
// recorder, and checks bounds.
Le1Runner *le1_runner_new_recording(Le1Recorder *recorder, uint64_t max_cycles,
                                    GCancellable *cancellable);
