// Which candidates a round of the search simulates.
#pragma once

#include "dse/search/frontier.h"
#include "machine/machine.h"

// What is hoped of a machine.
typedef struct {
    Le1Machine machine, core;
    Le1Position position;
    bool holds;   // the user's condition
    Le1Gain gain; // over the front, and over the round's earlier choices
    double merit;
} Le1Prospect;

// Both move at most `count` of the Le1Prospect in `open`, which is not empty, to a new array.

// The best, whatever their cores.
GPtrArray *le1_choose_machines(GPtrArray *open, unsigned count, unsigned dimensions);

// All that is promising of one core, which a single trace then prices.
GPtrArray *le1_choose_core(GPtrArray *open, unsigned count, unsigned dimensions);
