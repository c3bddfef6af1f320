// List scheduling: each bundle takes the ready nodes with the lowest keys that its slots and the
// banker allow. No one choice of keys suits all code, so several are tried and the best is kept.
#include "compiler/back/banker.h"
#include "compiler/back/slots.h"

#include <string.h>

enum { KEYS_PER_CYCLE = 64 };

// A node's key weighs its place in the original order, by `slope`, against its height: 0 runs all
// work-items in step, and 1 staggers them evenly. A short `window`, in cycles, keeps work that
// could wait from taking the registers that the urgent work needs.
typedef struct {
    double slope;
    int32_t window;
    uint32_t seed; // unless 0, shakes the keys by a few cycles
} Tactic;

// In a short region one cycle is several percent, and trials are cheap: it gets more of them.
enum { SHAKEN_NODES = 3000, FEWEST_SHAKEN = 6, MOST_SHAKEN = 24, SHAKE = 4 * KEYS_PER_CYCLE };

static const Tactic tactics[] = {{0.5, 10000}, {0, 10000}, {0, 6},   {1, 10000},
                                 {0.5, 8},     {1, 16},    {0.2, 12}};

// A node whose predecessors have all issued, with what a search for the next one asks first.
typedef struct {
    int32_t key; // lower issues first
    uint32_t index, earliest;
    Le1Unit unit;
} Ready;

// What nodes need of the core.
typedef struct {
    uint32_t words, uses[LE1_UNIT_COUNT];
} Demand;

typedef struct {
    const Region *region;
    // The same for every trial.
    Banker first_banker;
    Slots first_slots;
    Demand demand;
    uint32_t bound;
    // Of the current one.
    Tactic tactic;
    Banker banker;
    Slots slots;
    Demand left;
    uint32_t *waiting_for, *earliest; // by node
    Ready *ready;                     // by key, then in the order in which they came
    uint32_t ready_count;
    uint32_t *order, issued;
    uint32_t last_bundle; // the region cannot end sooner
} Trial;

static Le1Unit unit_of(const Node *node) {
    return le1_operations[node->instruction->op].unit;
}

static int32_t key_of(const Trial *trial, uint32_t index) {
    double pace = (double)trial->bound / trial->region->nodes.count; // cycles for an average node
    uint32_t height = trial->region->nodes.items[index].height;
    uint32_t noise = (index + 1) * trial->tactic.seed * 0x9e3779b1U;
    return (int32_t)(KEYS_PER_CYCLE * (trial->tactic.slope * pace * index - height)) +
           (int32_t)(((noise ^ noise >> 15) * 0x85ebca6bU >> 16) % SHAKE);
}

static void make_ready(Trial *trial, uint32_t index) {
    int32_t key = key_of(trial, index);
    Ready *at = trial->ready, *end = at + trial->ready_count;
    for (uint32_t span = trial->ready_count++; span; span /= 2)
        at += at[span / 2].key <= key ? span - span / 2 : 0;
    memmove(at + 1, at, (end - at) * sizeof *at);
    *at = (Ready){key, index, trial->earliest[index], unit_of(&trial->region->nodes.items[index])};
}

// Whether the open bundle takes a node that has its sources and its registers.
static bool fits(const Trial *trial, uint32_t index) {
    const Region *region = trial->region;
    const Node *node = &region->nodes.items[index];
    if (region->ends_in_control && index == region->nodes.count - 1 &&
        (index != trial->banker.first_waiting || trial->slots.used[LE1_UNIT_CONTROL]))
        return false;
    return slots_admit(&trial->slots, node->instruction, node->words);
}

// The ready node that should issue next in the open bundle, or NULL.
static Ready *choose(const Trial *trial) {
    const Banker *banker = &trial->banker;
    uint32_t bundle = trial->slots.bundle, busy = trial->slots.busy, ends[CLASS_SETS];
    Ready *at = trial->ready, *end = at + trial->ready_count;
    banker_limits(banker, trial->slots.used[LE1_UNIT_CONTROL], ends);
    for (int32_t last_key = at->key + KEYS_PER_CYCLE * trial->tactic.window; at < end; at++) {
        if (at->key > last_key) {
            for (uint32_t set = 1; set < CLASS_SETS; set++)
                ends[set] = MIN(ends[set], banker->first_waiting + 1);
            last_key = INT32_MAX;
        }
        // One branch for all three, since most nodes fail but none fails predictably.
        if ((at->earliest <= bundle) & ~(busy >> at->unit) &
                (at->index < ends[banker->grows[at->index]]) &&
            fits(trial, at->index))
            return at;
    }
    return NULL;
}

static void issue(Trial *trial, Ready *ready) {
    uint32_t index = ready->index, bundle = trial->slots.bundle;
    const Node *node = &trial->region->nodes.items[index];
    trial->left.words -= node->words;
    trial->left.uses[ready->unit]--;
    trial->last_bundle = MAX(trial->last_bundle, bundle + node->height);
    memmove(ready, ready + 1, (trial->ready + --trial->ready_count - ready) * sizeof *ready);
    // The bundle's transfer stays last.
    uint32_t *place = &trial->order[trial->issued++];
    if (trial->slots.used[LE1_UNIT_CONTROL]) {
        *place = place[-1];
        place--;
    }
    *place = index;
    slots_take(&trial->slots, node->instruction, node->words);
    banker_issue(&trial->banker, index);
    LIST_EACH (Edge, edge, node->successors) {
        trial->earliest[edge.to] = MAX(trial->earliest[edge.to], bundle + edge.latency);
        if (!--trial->waiting_for[edge.to])
            make_ready(trial, edge.to);
    }
}

// The cycles in which the busiest unit, or the fetch line, can meet a demand.
static uint32_t cycles_to_meet(const Demand *demand, const Slots *slots) {
    uint32_t width = slots->options->core.width, cycles = (demand->words + width - 1) / width;
    for (Le1Unit unit = LE1_UNIT_NONE + 1; unit < LE1_UNIT_COUNT; unit++)
        if (demand->uses[unit] > cycles * slots->units[unit])
            cycles = (demand->uses[unit] - 1) / slots->units[unit] + 1;
    return cycles;
}

static void start_trial(Trial *trial, Tactic tactic) {
    const Region *region = trial->region;
    trial->tactic = tactic;
    banker_copy(&trial->banker, &trial->first_banker);
    trial->slots = trial->first_slots;
    trial->left = trial->demand;
    trial->ready_count = trial->issued = trial->last_bundle = 0;
    for (uint32_t index = 0; index < region->nodes.count; index++) {
        trial->earliest[index] = 0;
        trial->waiting_for[index] = region->nodes.items[index].predecessor_count;
        if (!trial->waiting_for[index])
            make_ready(trial, index);
    }
}

// Returns the cycles, or gives up once they must reach `to_beat`.
static uint32_t run_trial(Trial *trial, Tactic tactic, uint32_t to_beat) {
    Slots *slots = &trial->slots;
    uint32_t cycles = 0;
    for (start_trial(trial, tactic); trial->ready_count; slots_advance(slots)) {
        for (Ready *next; trial->ready_count && slots->words < slots->options->core.width &&
                          (next = choose(trial));)
            issue(trial, next);
        cycles += slots_cycles(slots);
        if (trial->last_bundle + 1 >= to_beat ||
            cycles + cycles_to_meet(&trial->left, slots) >= to_beat)
            return to_beat;
    }
    return cycles;
}

static Trial prepare_trials(const Region *region) {
    Arena *arena = region->arena;
    uint32_t count = region->nodes.count;
    Trial trial = {region,
                   banker_new(region),
                   slots_begin(region->options),
                   .banker = banker_new(region),
                   .waiting_for = ARENA_NEW(arena, uint32_t, count),
                   .earliest = ARENA_NEW(arena, uint32_t, count),
                   .ready = ARENA_NEW(arena, Ready, count),
                   .order = ARENA_NEW(arena, uint32_t, count)};
    for (uint32_t index = 0; index < count; index++) {
        const Node *node = &region->nodes.items[index];
        trial.bound = MAX(trial.bound, node->height + 1);
        trial.demand.words += node->words;
        trial.demand.uses[unit_of(node)]++;
    }
    uint32_t busiest = cycles_to_meet(&trial.demand, &trial.first_slots);
    trial.bound = MAX(trial.bound, busiest);
    return trial;
}

Outcome region_schedule(const Region *region, bool thorough, uint32_t *order) {
    Trial trial = prepare_trials(region);
    uint32_t bound = trial.bound;
    Outcome best = {UINT32_MAX, bound};
    uint32_t known = G_N_ELEMENTS(tactics), leader = 0;
    uint32_t shaken = CLAMP(SHAKEN_NODES / region->nodes.count, FEWEST_SHAKEN, MOST_SHAKEN);
    for (uint32_t i = 0; i < (thorough ? known + shaken : 1) && best.cycles > bound + bound / 100;
         i++) {
        // A long region is only shaken around its best tactic, and only if that came close.
        bool is_close = best.cycles <= bound + bound / 3;
        if (i >= known && shaken == FEWEST_SHAKEN && !is_close)
            break;
        uint32_t which = i < known + FEWEST_SHAKEN && i >= known ? leader : i % known;
        Tactic tactic = tactics[which];
        tactic.seed = i < known ? 0 : i;
        uint32_t cycles = run_trial(&trial, tactic, best.cycles);
        if (cycles >= best.cycles)
            continue;
        best.cycles = cycles;
        leader = which;
        memcpy(order, trial.order, region->nodes.count * sizeof *order);
        for (RegClass class = 0; class < CLASS_COUNT; class ++)
            best.peak[class] = trial.banker.accounts[class].peak;
    }
    return best;
}
