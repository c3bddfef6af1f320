// sweep --slurm.
#pragma once

#include "dse/cli/session.h"

// Deals what the store and earlier shards lack among `count` tasks, and submits them as a job array
// with a merge after it. `submitted` is false if nothing was lacking.
bool le1_slurm_submit(Le1Session *session, const Le1Options *options, unsigned count,
                      bool *submitted, GError **error);
