// Objectives, and the Pareto front of a set of points.
#pragma once

#include "machine/error.h"

typedef struct {
    char column[32];
    double sign; // 1 to minimise and -1 to maximise, so that less of sign x value is always better
} Le1Objective;

// The Le1Objective of each name in `minimize`, then of each in `maximize`. A name may be in any
// letter case, and must be one of `columns`. All three lists end with NULL. If the first two are
// empty, it minimises `standard`, which has commas between its names.
GArray *le1_objectives_parse(const char *const *minimize, const char *const *maximize,
                             const char *standard, const char *const *columns, GError **error);

// Just one column, to minimise.
GArray *le1_objective_alone(const char *column);

// Whether `a` is no larger than `b` in any dimension, and smaller in one.
bool le1_dominates(const double *a, const double *b, unsigned dimensions);

// `points` holds `count` rows of `dimensions` numbers, none of them NaN. Both give indexes, as
// unsigned, ordered by the first dimension, then the second and so on; equal points keep their
// order.
GArray *le1_rank(const double *points, unsigned count, unsigned dimensions);

// Those that no other point dominates. Equal points are all on the front, or all off it.
GArray *le1_pareto_front(const double *points, unsigned count, unsigned dimensions);
