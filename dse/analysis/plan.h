// The best machine for each launch, on an LE1 that can be reconfigured between launches.
#pragma once

#include "dse/analysis/study.h"

// `times` has a row of `machines` times for each launch; an infinite one rules that machine out.
// Gives each launch's machine, so that the times and `price` for each change add up to the least.
// Of equally quick routes it takes one with the fewest changes, and then earlier machines.
unsigned *le1_cheapest_route(const double *times, unsigned launches, unsigned machines,
                             double price);

typedef struct {
    Le1Table
        *launches; // launch, kernel, config, cycles, reconfig_us and time_us, which includes it
    double time_us;
    unsigned changes;
    const char *single; // the best single machine; it belongs to the study
    double single_time_us;
} Le1Plan;

// Over the kept machines of a study of one workload.
Le1Plan *le1_plan_new(Le1Study *study, double reconfig_us, GError **error);
void le1_plan_free(Le1Plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Le1Plan, le1_plan_free)
