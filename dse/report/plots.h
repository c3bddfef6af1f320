// The plots that users ask for by name.
#pragma once

#include "dse/analysis/study.h"
#include "dse/report/figure.h"

// The domain of a plot that has nothing to show, such as `presets` when only one is stored.
#define LE1_NOTHING_TO_PLOT g_quark_from_static_string("le1-nothing-to-plot")

// What plots and the report are about. All but `study` is the caller's.
typedef struct {
    Le1Store *store;
    Le1Question question;
    const Le1Machine *baseline;                    // or NULL
    const char *baseline_opt;                      // or NULL
    const char *const *minimize, *const *maximize; // the front's objectives
    Le1Study *study;                               // made when first needed
} Le1Subject;

// The subject's study, which has machines.
Le1Study *le1_subject_study(Le1Subject *subject, GError **error);
GArray *le1_subject_objectives(Le1Subject *subject, GError **error);

void le1_subject_clear(Le1Subject *subject);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Le1Subject, le1_subject_clear)

// A subject for each of another's workloads.
typedef struct {
    Le1Subject *subjects;
    GStrv labels;
    unsigned count;
    const char **wishes; // each label, as a list by itself
} Le1Subjects;

Le1Subjects *le1_subject_split(const Le1Subject *subject, GError **error);
void le1_subjects_free(Le1Subjects *each);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Le1Subjects, le1_subjects_free)

// X(name, whether it also suits a mix of workloads)
#define LE1_PLOTS(X)                                                                               \
    X(speedup, true)                                                                               \
    X(cycles, false)                                                                               \
    X(stalls, false)                                                                               \
    X(silicon, true)                                                                               \
    X(axes, true)                                                                                  \
    X(presets, true)                                                                               \
    X(pareto, true)                                                                                \
    X(published, true)

#define X(name, ...) Le1Figure *le1_plot_##name(Le1Subject *subject, GError **error);
LE1_PLOTS(X)
#undef X

// For the plots themselves: a figure headed "WORKLOADS: title", over the study's setting.
Le1Figure *le1_plot_figure(const Le1Study *study, const char *title, const char *remark);
