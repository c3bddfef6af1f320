// Learns by how much first guesses are wrong, and how sure it can be of machines it has not seen.
#pragma once

#include "machine/axes.h"

enum { LE1_CORE_FEATURES = 16, LE1_SYSTEM_FEATURES = 3 };

// A machine as the learner sees it. Free `projection` when done.
typedef struct {
    float core[LE1_CORE_FEATURES], system[LE1_SYSTEM_FEATURES];
    float *projection; // its covariance with each lesson, less what earlier lessons explain
    unsigned known;    // how many lessons that has
    double variance;
} Le1Point;

// `alone` and `bank_load` are as in Le1Guess.
Le1Point le1_point_new(const Le1Machine *machine, double alone, double bank_load);

typedef struct Le1Learner Le1Learner;

// It learns several outputs at once.
Le1Learner *le1_learner_new(unsigned outputs);
void le1_learner_free(Le1Learner *learner);

// `errors` are logarithms of truth over guess. The point must outlive the learner's use.
void le1_learner_teach(Le1Learner *learner, Le1Point *point, const double *errors);

// Fills in the likeliest errors, and gives their standard deviation.
double le1_learner_predict(const Le1Learner *learner, Le1Point *point, double *errors);
