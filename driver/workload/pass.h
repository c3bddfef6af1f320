// One pass through a recording, for machines that all have the same code.
#pragma once

#include "driver/workload/inspect.h"
#include "driver/workload/recording.h"

typedef struct {
    Le1Machine machine;
    Le1LaunchOutcome *launches; // the caller's, with room for all of the recording's
    GError *error;
    // Its groups communicated, and then it read back something else than the recording did. That
    // is no failure, but only the program can judge it.
    bool strayed;
} Le1Rider;

typedef struct {
    const Le1Recording *recording;
    const Le1ReplayOptions *options;
    double share;           // of the options' progress that this pass stands for
    bool follows_strays;    // to the end, instead of leaving them to the program
    Le1LaunchVisitor visit; // may be NULL; needs a single rider
    void *visit_data;
} Le1Pass;

void le1_pass_run(const Le1Pass *pass, Le1Rider *riders, uint32_t count);
