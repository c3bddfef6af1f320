// What the commands of analysis share: from their options to a study, and from rows to the output.
#pragma once

#include "dse/analysis/answer.h"
#include "dse/cli/rows.h"
#include "dse/report/plots.h"

// For Le1Command.shared.
#define LE1_EXPERIMENT_OPTIONS "db size opt axes config where tech"
#define LE1_QUESTION_OPTIONS LE1_EXPERIMENT_OPTIONS " bench clock power-cap"

// A question, with the store and the lists that it refers to.
typedef struct {
    Le1Store *store;
    Le1Question question;
    GStrv benches, conditions, minimize, maximize;
    GArray *sizes;
    char *refill;
    Le1Machine baseline;
} Le1Asked;

// `asked` starts zeroed. Axes' lists and --config become conditions, before --where.
bool le1_options_question(const Le1Options *options, Le1Asked *asked, GError **error);
void le1_asked_clear(Le1Asked *asked);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Le1Asked, le1_asked_clear)

// Sets --size, --opt and --refill, where they are missing, to those that analysis would choose
// among the stored results of --bench. If it would choose none, they stay missing.
void le1_options_adopt_experiment(Le1Options *options);

// Only --mix, --clock and --power-cap.
bool le1_options_mix_and_limits(const Le1Options *options, Le1Question *question, GError **error);

// --minimize and --maximize among the study's columns; without either, it minimises `standard`.
GArray *le1_asked_objectives(const Le1Asked *asked, const Le1Study *study, const char *standard,
                             GError **error);

// The question, and --baseline. `subject` refers to `asked`.
bool le1_options_subject(const Le1Options *options, Le1Asked *asked, Le1Subject *subject,
                         GError **error);

void le1_say_notes(const Le1Study *study);

// `columns` ends with NULL.
void le1_print_table(const Le1Table *table, const char *const *columns, Le1Format format);

// Programs get every column of `totals`; people get the objectives and a few more. Fails, after
// printing an empty list for programs, if there is no machine to print.
bool le1_print_machines(const Le1Study *study, const Le1Table *machines, const GArray *objectives,
                        Le1Format format, GError **error);
