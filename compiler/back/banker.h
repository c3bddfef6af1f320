// Keeps the scheduler from running out of registers.
//
// A region's original order fits the registers. Like a careful banker, this lets a node issue early
// only if the nodes still waiting could then be finished in that order within the limit. So the
// first of them may always issue, and so may any node that does not *grow*: that frees as many
// registers as it takes. A node that grows in a class must lie within that class's *horizon*, which
// is the first waiting node after which, in the original order, no register would be free.
#pragma once

#include "compiler/back/region.h"

// A set of classes has a bit for each.
enum { CLASS_SETS = 1 << CLASS_COUNT };

// Of a run of nodes: the registers that they take in all, and the most after a waiting one.
typedef struct {
    int32_t total, most;
} Span;

// The registers of one class.
typedef struct {
    Span *tree; // a heap with the nodes for leaves; NULL if the registers cannot run out
    uint32_t live, peak;
    int32_t lent; // what comes on top of the tree's sums
    uint32_t horizon;
    uint32_t freed; // by the latest transfer
} Account;

typedef struct {
    uint32_t count, last; // its readers that still wait, and where the last lies among all
} Unread;

typedef struct {
    const Region *region;
    uint32_t leaves;
    Account accounts[CLASS_COUNT];
    Unread *unread;                 // by life
    int32_t (*growth)[CLASS_COUNT]; // by node: the registers that it would take, less those freed
    uint8_t *grows;                 // by node: the set of classes in which that is positive
    bool *is_issued;                // by node, with a last entry for what follows the region
    uint32_t first_waiting;
} Banker;

// The state before any node has issued, in the region's arena.
Banker banker_new(const Region *region);
// Both must be of the same region.
void banker_copy(Banker *to, const Banker *from);
void banker_issue(Banker *banker, uint32_t index);

// Gives, for each set of classes, one past the last node that may issue if it grows in them. A node
// that `joins_transfer` in its bundle runs before it, and cannot take the registers that it frees.
static inline void banker_limits(const Banker *banker, bool joins_transfer,
                                 uint32_t ends[CLASS_SETS]) {
    ends[0] = UINT32_MAX;
    for (RegClass class = 0; class < CLASS_COUNT; class ++) {
        const Account *account = &banker->accounts[class];
        uint32_t end = MAX(account->horizon, banker->first_waiting) + 1;
        if (joins_transfer && account->live + account->freed >= banker->region->limit[class])
            end = 0;
        for (uint32_t set = 0; set < 1U << class; set++)
            ends[set | 1U << class] = MIN(ends[set], end);
    }
}
