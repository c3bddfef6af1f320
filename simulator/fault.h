// How a run that cannot go on tells its caller.
#pragma once

#include "simulator/simulator.h"

// Hands `fault` to the caller as data and as an error, and returns false.
bool le1_report_fault(const Le1Limits *limits, Le1Fault fault, uint32_t context, uint32_t group,
                      GError **error);

// Returns false with an error if the run is cancelled.
static inline bool le1_may_continue(const Le1Limits *limits, GError **error) {
    return !g_cancellable_set_error_if_cancelled(limits->cancellable, error);
}
