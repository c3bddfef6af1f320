// A task file says what one Slurm task is to run: versions that its database has recordings of, and
// their machines. The task therefore needs none of the sweep's own options or input files.
#pragma once

#include "dse/sweep/assignment.h"

// Writes the assignments that want any machine, and puts their versions in the task's `shard`.
bool le1_task_write(const char *path, const GPtrArray *assignments, Le1Store *from, Le1Store *shard,
                    GError **error);

// Appends them to `assignments`.
bool le1_task_read(const char *path, Le1Store *shard, GPtrArray *assignments, GError **error);
