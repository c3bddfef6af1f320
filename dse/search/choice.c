#include "dse/search/choice.h"

#include "dse/sweep/assignment.h"
#include "machine/axes.h"

#include <math.h>

// Of a core that is traced anyway, a machine that would miss the front by this share is worth
// timing.
static const double near_miss = 0.003;

// Moves the best of `open`, or of those in it with this core, to `chosen`, unless its merit is
// below `least`. Later choices must gain over it too, so that they spread along the front.
static bool choose_one(GPtrArray *open, const Le1Machine *core, double least, unsigned dimensions,
                       GPtrArray *chosen) {
    Le1Prospect **all = (Le1Prospect **)open->pdata;
    int best = -1;
    for (unsigned i = 0; i < open->len; i++)
        if (all[i]->merit >= least && (best < 0 || all[i]->merit > all[best]->merit) &&
            (!core || le1_machine_equal(&all[i]->core, core)))
            best = i;
    if (best < 0)
        return false;
    Le1Prospect *choice = g_ptr_array_remove_index(open, best);
    g_ptr_array_add(chosen, choice);
    for (unsigned i = 0; choice->holds && i < open->len; i++) {
        le1_gain_yield(&all[i]->gain, all[i]->position, choice->position, dimensions);
        all[i]->merit = MIN(all[i]->merit, le1_gain_merit(&all[i]->gain, dimensions));
    }
    return true;
}

GPtrArray *le1_choose_machines(GPtrArray *open, unsigned count, unsigned dimensions) {
    GPtrArray *chosen = g_ptr_array_new();
    while (chosen->len < count && choose_one(open, NULL, -INFINITY, dimensions, chosen))
        continue;
    return chosen;
}

// The core whose machines promise most in all, or NULL if none promises anything. Machines with one
// count of contexts lie close together, so only the best of them counts.
static const Le1Machine *richest_core(const GPtrArray *open) {
    g_autoptr(GHashTable) promises =
        g_hash_table_new_full(le1_machine_hash, le1_machine_equal, NULL, g_free);
    const Le1Machine *richest = NULL;
    double most = 0;
    for (unsigned i = 0; i < open->len; i++) {
        Le1Prospect *prospect = open->pdata[i];
        if (prospect->merit <= 0)
            continue;
        double *best = g_hash_table_lookup(promises, &prospect->core); // [0] is their sum
        if (!best) {
            best = g_new0(double, le1_axes[LE1_AXIS_CONTEXTS].most + 1);
            g_hash_table_insert(promises, &prospect->core, best);
        }
        double more = MAX(prospect->merit - best[prospect->machine.contexts], 0);
        best[prospect->machine.contexts] += more;
        best[0] += more;
        richest = best[0] > most ? &prospect->core : richest;
        most = MAX(most, best[0]);
    }
    return richest;
}

GPtrArray *le1_choose_core(GPtrArray *open, unsigned count, unsigned dimensions) {
    GPtrArray *chosen = g_ptr_array_new();
    choose_one(open, richest_core(open), -INFINITY, dimensions, chosen);
    const Le1Machine *core = &((Le1Prospect *)chosen->pdata[0])->core;
    while (chosen->len < count && choose_one(open, core, -near_miss, dimensions, chosen))
        continue;
    return chosen;
}
