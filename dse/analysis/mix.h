// The arithmetic of a study: one workload on a slowed chip, and several workloads as one.
#pragma once

#include "dse/analysis/experiment.h"
#include "dse/analysis/table.h"
#include "machine/silicon/silicon.h"

typedef enum { LE1_MIX_GEOMEAN, LE1_MIX_SUM } Le1Mix;

// The chip with its Fmax lowered as far as the two limits ask; a limit of 0 is none. Fmax is 0 if
// leakage alone breaks the cap. A chip that is slowed is no longer a measured one.
Le1Silicon le1_slow_down(const Le1Silicon *chip, double clock_mhz, double power_cap_mw);

// Rewrites a row's silicon columns for `chip`, which runs as `slowed`.
void le1_mix_price(Le1Table *table, unsigned row, const Le1Silicon *chip, const Le1Silicon *slowed);

// Joins row i of each of `parts`, the Le1Table of each of the experiment's, into row i.
Le1Table *le1_mix_join(const GPtrArray *parts, const Le1Experiment *experiment, Le1Mix mix);
