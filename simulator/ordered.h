// The fast engine's road for contexts that communicate.
#pragma once

#include "simulator/simulator.h"

// Runs contexts in the order of their accesses' cycles. Otherwise as le1_run_fast().
bool le1_run_ordered(Le1Code *code, const Le1Run *run, Le1Counters *contexts, GError **error);
