// Chooses a local size. The choice must not depend on the machine, or a sweep would compare
// different launches, so it minimises a rough time over many counts of contexts at once.
#include "driver/workload/runner.h"

#include <math.h>

enum {
    MOST_ITEMS = 256,
    WANTED_GROUPS = 8,
    MOST_CONTEXTS = 64,
    // Rough cycles. Work-items are unrolled along x, and those left over in a row run more slowly.
    GROUP_CYCLES = 40,
    ROW_CYCLES = 8,
    ITEM_CYCLES = 16,
    UNROLL = 4,
};

static double group_count(const uint32_t global[3], const uint32_t local[3]) {
    return (double)global[0] / local[0] * global[1] / local[1] * global[2] / local[2];
}

// Sums the logarithms of the times on 1, 2, 4... contexts. Larger machines are rarer, and weigh
// less.
static double cost_of(double groups, const uint32_t local[3]) {
    double row = ROW_CYCLES + (local[0] + local[0] % UNROLL) * ITEM_CYCLES;
    double group = GROUP_CYCLES + row * local[1] * local[2];
    double cost = 0;
    for (int contexts = 1; contexts <= MOST_CONTEXTS; contexts *= 2) {
        double weight = MIN(1, (double)WANTED_GROUPS / contexts);
        cost += weight * log(ceil(groups / contexts) * group);
    }
    return cost;
}

static void choose(const uint32_t global[3], uint32_t best[3]) {
    double best_cost = INFINITY;
    best[0] = best[1] = best[2] = 1;
    for (uint32_t x = 1; x <= MOST_ITEMS; x++) {
        for (uint32_t y = 1; global[0] % x == 0 && x * y <= MOST_ITEMS; y++) {
            for (uint32_t z = 1; global[1] % y == 0 && x * y * z <= MOST_ITEMS; z++) {
                const uint32_t local[3] = {x, y, z};
                double groups = group_count(global, local);
                if (global[2] % z != 0 || groups < WANTED_GROUPS)
                    continue;
                double cost = cost_of(groups, local);
                if (cost < best_cost + 1e-9) { // of equals, the longest rows
                    best_cost = cost;
                    memcpy(best, local, sizeof local);
                }
            }
        }
    }
}

void le1_range_choose_local(Le1Range *range, const Le1KernelInfo *kernel) {
    if (range->local[0] != 0)
        return;
    if (kernel->required_size[0] != 0) {
        memcpy(range->local, kernel->required_size, sizeof range->local);
        return;
    }
    uint32_t global[3] = {1, 1, 1};
    memcpy(global, range->global, range->dimensions * sizeof *global);
    choose(global, range->local);
}
