// A task file says what one Slurm task is to run: versions that its database has recordings of, and
// their machines. The task therefore needs none of the sweep's own options or input files.
#pragma once

#include "dse/sweep/subject.h"

// Writes the subjects that want any machine, and puts their versions in the task's `shard`.
bool le1_task_write(const char *path, const GPtrArray *subjects, Le1Store *from, Le1Store *shard,
                    GError **error);

// Appends them to `subjects`.
bool le1_task_read(const char *path, Le1Store *shard, GPtrArray *subjects, GError **error);
