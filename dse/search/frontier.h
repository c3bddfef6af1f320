// The front that a search has found, and what a further machine would add to it.
#pragma once

#include "dse/analysis/front.h"

enum { LE1_MAX_OBJECTIVES = 8 };

// The logarithms of a machine's objectives, signed so that less is better.
typedef double Le1Position[LE1_MAX_OBJECTIVES];

typedef struct {
    unsigned dimensions;
    GArray *points;  // of Le1Position
    Le1Position far; // a little beyond the worst of them in each dimension
} Le1Frontier;

void le1_frontier_add(Le1Frontier *frontier, const double *position);
bool le1_frontier_dominates(const Le1Frontier *frontier, const double *position);

// The box that only one position dominates, which bounds the hypervolume that it adds.
typedef struct {
    Le1Position sides;
    double lead; // over the nearest rival; negative if that dominates it
} Le1Gain;

Le1Gain le1_frontier_gain(const Le1Frontier *frontier, const double *position);

// Shrinks the gain of `position` for one more rival.
void le1_gain_yield(Le1Gain *gain, const double *position, const double *rival,
                    unsigned dimensions);

// The box's volume, or for a position that gains nothing, its negative lead.
double le1_gain_merit(const Le1Gain *gain, unsigned dimensions);
