// What a search is after: its objectives and its condition, for a machine with supposed cycles.
#pragma once

#include "dse/analysis/study.h"
#include "dse/search/evidence.h"
#include "dse/search/frontier.h"

typedef struct Le1Goal Le1Goal;

// The columns that can be objectives, then NULL.
extern const char *const le1_goal_columns[];

// `objectives` is an array of Le1Objective, and `where` may be NULL. Of the question, only the mix
// and the limits on clock and power count. It keeps what it is given, but does not own it.
Le1Goal *le1_goal_new(const GArray *objectives, const char *where, const Le1Question *question,
                      const GPtrArray *assignments, const Le1Store *store, GError **error);
void le1_goal_free(Le1Goal *goal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Le1Goal, le1_goal_free)

unsigned le1_goal_dimensions(const Le1Goal *goal);

// Whether fewer cycles and smaller memories can only help, so that bounds on them bound it.
bool le1_goal_is_monotone(const Le1Goal *goal);

// A machine whose work is like that of `like`.
typedef struct {
    const Le1Machine *machine;
    Le1Needs needs;
    const Le1Trial *like, *scalar;
    const double *cycles; // for each workload
    bool exact;           // `like` is the machine's own trial
} Le1Supposal;

// Fills in the logarithm of each objective, signed so that less is better, and says whether the
// condition holds.
bool le1_goal_judge(Le1Goal *goal, const Le1Supposal *supposal, double *point, bool *holds,
                    GError **error);

// Whether the machine fits the power cap and the condition may hold for it, whatever its cycles,
// with the `least` memories or larger ones.
bool le1_goal_admits(Le1Goal *goal, const Le1Machine *machine, Le1Needs least, bool *may_hold,
                     GError **error);
