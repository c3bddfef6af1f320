// What each axis buys: the effect of one step along it, with every other axis held.
#pragma once

#include "dse/analysis/study.h"

typedef struct {
    char label[2 * sizeof(Le1Machine)]; // "banks 2 → 4"
    unsigned pairs;                     // of machines that differ in just this step
    // Geometric means over those pairs. The first two are speedups, and the others are costs.
    double cycles, time, area, power;
} Le1Step;

// From each value of an axis among the study's kept machines to the next, and from the first set of
// extensions to each other one.
GArray *le1_study_steps(const Le1Study *study);
