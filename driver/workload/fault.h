// Says what a kernel did wrong, in the terms of its source.
#pragma once

#include "driver/workload/executor.h"

// "kernel K, group G, FILE:LINE: what happened". It names no address of the machine where it can
// help it, so that one cause reads the same on all machines. `plain` is the simulator's message,
// and `dram` what its run left.
char *le1_fault_explain(const Le1Job *job, const Le1Fault *fault, uint32_t contexts,
                        const uint32_t *dram, const char *plain);
