// The time of one launch on one machine: which pieces each context runs, and in what order.
//
// A context runs a piece of the launcher, a group, a piece of the launcher, and so on; the groups
// of context c are c, c + contexts, ... All machines read the same list of the groups' pieces,
// which grows while they do.
#pragma once

#include "simulator/timing/store.h"
#include "simulator/timing/timer.h"

// The groups that have been traced so far.
typedef struct {
    uint32_t count;    // of the whole launch
    GPtrArray *pieces; // of one group after another
    GArray *ends;      // for each traced group, the uint32_t index after its last piece
} Le1Groups;

// A piece of the launcher, which lies before this many groups in a row, or before the halt.
typedef struct {
    Le1Stored *piece;
    uint32_t repeats;
} Le1Leg;

typedef struct Le1Rota Le1Rota;

// `legs` has a GArray of Le1Leg for each context. The rota borrows them and the groups.
Le1Rota *le1_rota_new(Le1Code *code, const Le1Groups *groups, GArray *const *legs,
                      const Le1Timing *machine, const Le1Limits *limits);
void le1_rota_free(Le1Rota *rota);

// Times all that the traced groups allow, unless cancelled.
void le1_rotas_run(Le1Rota *const *rotas, uint32_t count);

// The first group that the rota has not finished.
uint32_t le1_rota_first_needed(const Le1Rota *rota);

// The counters, once all groups have been traced and timed.
Le1Counters le1_rota_total(const Le1Rota *rota);
