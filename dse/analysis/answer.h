// The best machines of a study, and what a reader should know before building one.
// `objectives` is an array of Le1Objective. A machine with no value for one is left out.
#pragma once

#include "dse/analysis/front.h"
#include "dse/analysis/study.h"

#define LE1_BEST_OBJECTIVES "time_us"
#define LE1_FRONT_OBJECTIVES "time_us,area_rel"

// The objectives among the table's columns. If both lists are empty, it minimises `standard`.
GArray *le1_answer_objectives(const Le1Table *table, const char *const *minimize,
                              const char *const *maximize, const char *standard, GError **error);

// Fails, with the condition to blame, if the study kept no machine.
bool le1_study_has_machines(const Le1Study *study, GError **error);

// The `count` best. Later objectives break ties, and after them less area, power and time.
Le1Table *le1_answer_best(const Le1Table *table, const GArray *objectives, unsigned count);

// The Pareto front, in order of the first objective.
Le1Table *le1_answer_front(const Le1Table *table, const GArray *objectives);

// Notes each kernel that has too few work-groups for the largest of the study's machines.
bool le1_note_idle_contexts(Le1Study *study, GError **error);

// In a mix, notes each workload's share and time on one of the kept machines.
void le1_note_shares(Le1Study *study, const char *config);

// Notes those shares for the first row of `best`, how sure its Fmax is, and whether a
// smooth trend of Fmax would pick another machine.
bool le1_note_winner(Le1Study *study, const Le1Table *best, const GArray *objectives,
                     GError **error);
