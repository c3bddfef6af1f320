// The machines that a question is about, each with one row in the columns of `totals`.
//
// One chip must run the whole mix, so it has the largest memories that any workload needs, and
// each workload's time and energy are those on that chip. Rows also have `clock_mhz`.
#pragma once

#include "dse/analysis/mix.h"

typedef struct {
    Le1Wish wish;
    Le1Mix mix;
    double clock_mhz, power_cap_mw; // 0 for no limit
    const char *const *conditions;  // SQL; ends with NULL
    const char *among; // SQL on `config`, or NULL; other machines are not even counted in the notes
} Le1Question;

typedef struct {
    Le1Store *store;
    Le1Question question; // its lists are the caller's, and must outlive the study
    Le1Experiment *experiment;

    // The machines that ran every part, in the order of their axes. Row i is the same machine in
    // `all` and in each of `parts`.
    GArray *machines, *needs;
    GPtrArray *parts; // a Le1Table for each Le1Part
    Le1Table *all;
    bool memories_differ; // between the parts, on some machine
    GHashTable *rows;     // from a machine's name to its row

    Le1Table *kept;   // those that meet the conditions and the power cap
    char *why_empty;  // if there are none
    GPtrArray *notes; // sentences for the user; the first says which experiment this is
} Le1Study;

Le1Study *le1_study_new(Le1Store *store, Le1Question question, GError **error);
void le1_study_free(Le1Study *study);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Le1Study, le1_study_free)

// The same question, with the same sizes and refill, under another preset.
Le1Study *le1_study_under(const Le1Study *study, const char *opt, GError **error);

static inline bool le1_study_slows(const Le1Study *study) {
    return study->question.clock_mhz > 0 || study->question.power_cap_mw > 0;
}

// The row of `all` for a machine's name, or -1.
int le1_study_find(const Le1Study *study, const char *config);

// The machine of a row of `kept`, or of any table picked from it.
const Le1Machine *le1_study_machine(const Le1Study *study, const Le1Table *table, unsigned row);

// What `kept` would be if Fmax followed a smooth trend through the measurements.
Le1Table *le1_study_smoothed(const Le1Study *study, GError **error);

void le1_study_note(Le1Study *study, const char *format, ...) G_GNUC_PRINTF(2, 3);
