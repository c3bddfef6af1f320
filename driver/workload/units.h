// The area of a workload's custom units, in a form that can be stored and priced again.
#pragma once

#include "driver/workload/workload.h"
#include "machine/custom.h"

// The logic of the units that the workload defines on this machine, as text for
// le1_units_area_um2, or NULL if there are none. The caller frees it.
char *le1_workload_units(const Le1Workload *workload, const Le1Machine *machine, Le1Preset preset);

// The area of the units in such texts, which end with NULL. A function has its largest unit.
double le1_units_area_um2(const char *const *texts, const Le1Technology *technology);
