#include "dse/search/frontier.h"

#include <math.h>

static const double least_margin = 0.02;

static const double *point_at(const Le1Frontier *frontier, unsigned index) {
    return g_array_index(frontier->points, Le1Position, index);
}

bool le1_frontier_dominates(const Le1Frontier *frontier, const double *position) {
    for (unsigned i = 0; i < frontier->points->len; i++)
        if (le1_dominates(point_at(frontier, i), position, frontier->dimensions))
            return true;
    return false;
}

void le1_frontier_add(Le1Frontier *frontier, const double *position) {
    if (le1_frontier_dominates(frontier, position))
        return;
    for (unsigned i = frontier->points->len; i-- > 0;)
        if (le1_dominates(position, point_at(frontier, i), frontier->dimensions))
            g_array_remove_index_fast(frontier->points, i);
    g_array_append_vals(frontier->points, position, 1);
    for (unsigned d = 0; d < frontier->dimensions; d++) {
        double best = INFINITY, worst = -INFINITY;
        for (unsigned i = 0; i < frontier->points->len; i++) {
            best = MIN(best, point_at(frontier, i)[d]);
            worst = MAX(worst, point_at(frontier, i)[d]);
        }
        frontier->far[d] = worst + MAX((worst - best) / 10, least_margin);
    }
}

Le1Gain le1_frontier_gain(const Le1Frontier *frontier, const double *position) {
    const double unopposed = 100; // beyond the logarithm of any figure
    Le1Gain gain = {.lead = INFINITY};
    for (unsigned d = 0; d < frontier->dimensions; d++) {
        double far = frontier->points->len ? frontier->far[d] : unopposed;
        gain.sides[d] = MAX(far - position[d], least_margin);
    }
    for (unsigned i = 0; i < frontier->points->len; i++)
        le1_gain_yield(&gain, position, point_at(frontier, i), frontier->dimensions);
    return gain;
}

// A rival that is worse in only one dimension closes the box on that side.
void le1_gain_yield(Le1Gain *gain, const double *position, const double *rival,
                    unsigned dimensions) {
    double lead = -INFINITY;
    unsigned worse_in = 0, side = 0;
    for (unsigned d = 0; d < dimensions; d++) {
        lead = MAX(lead, rival[d] - position[d]);
        if (rival[d] > position[d]) {
            worse_in++;
            side = d;
        }
    }
    gain->lead = MIN(gain->lead, lead);
    if (worse_in == 1)
        gain->sides[side] = MIN(gain->sides[side], lead);
}

double le1_gain_merit(const Le1Gain *gain, unsigned dimensions) {
    double volume = 1;
    for (unsigned d = 0; d < dimensions; d++)
        volume *= gain->sides[d];
    return gain->lead > 0 ? volume : gain->lead;
}
