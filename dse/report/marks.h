// What the plots of many machines share.
#pragma once

#include "dse/report/charts.h"
#include "dse/report/plots.h"

// With more marks than this, named bars give way to strips.
enum { LE1_MOST_NAMED = 24 };

// "4 contexts", and "4".
Le1Category le1_counted(Le1Figure *figure, uint32_t count, const char *noun);
Le1Category le1_numbered(Le1Figure *figure, uint32_t number);

// Draws marks by name, and also by series if `names_series`.
void le1_marks_as_bars(Le1Figure *figure, const GArray *marks, bool names_series,
                       const char *value_axis);

typedef struct {
    double value;
    char *label; // "against ..."; the caller frees it
} Le1Baseline;

// The cycles or the time of the subject's baseline, or else of the first that is stored of `usual`,
// the scalar machine and any other. The conditions do not apply to it.
bool le1_find_baseline(const Le1Subject *subject, const Le1Study *study, Le1Machine usual,
                       bool in_time, Le1Baseline *baseline, GError **error);
