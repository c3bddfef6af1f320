// What custom operations ask of a workload. It is recorded without any `cl_le1_NAME`, so a source
// that names that macro must be built and run again for machines that define it.
#pragma once

#include "driver/workload/replay.h"
#include "machine/custom.h"

// Whether a program of the workload has this function, or names its macro.
bool le1_workload_has_function(const Le1Workload *workload, const char *function);

// Refuses a custom operation of the machine that none of the workloads has.
bool le1_workloads_check_customs(Le1Workload *const *workloads, uint32_t count,
                                 const Le1Machine *machine, GError **error);

// Whether its programs were built as they would be for this machine.
bool le1_workload_agrees(const Le1Workload *workload, const Le1Machine *machine);

// For a workload without a command: its .sim file, read with the machine's macros.
Le1Workload *le1_workload_rebuild(const Le1Workload *workload, const Le1Machine *machine,
                                  const Le1ReplayOptions *options, GError **error);
