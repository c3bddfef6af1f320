// List scheduling that cannot run out of registers.
//
// The original order fits the registers. Like a careful banker, the scheduler issues a node early
// only if the nodes still waiting could then be finished in that order within the limit; the first
// of them may always issue. A tree keeps, for each waiting node, the registers taken after it.
#include "compiler/back/region.h"

#include <stdlib.h>
#include <string.h>

enum { DONE = 1 << 20, KEYS_PER_CYCLE = 64 };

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

// Adds to a prefix of positions, and finds the first that reaches a value, in logarithmic time.
typedef struct {
    int32_t *largest, *added;
    uint32_t size;
} Tree;

static void tree_add_before(Tree *tree, uint32_t end, int32_t amount) {
    for (uint32_t at = tree->size + end; at > 1; at /= 2) {
        if (at & 1) {
            tree->added[at - 1] += amount;
            tree->largest[at - 1] += amount;
        }
        tree->largest[at / 2] = tree->added[at / 2] + MAX(tree->largest[at], tree->largest[at ^ 1]);
    }
}

static uint32_t tree_first_reaching(const Tree *tree, int32_t value) {
    if (tree->largest[1] < value)
        return UINT32_MAX;
    uint32_t at = 1;
    while (at < tree->size) {
        value -= tree->added[at];
        at = 2 * at + (tree->largest[2 * at] < value);
    }
    return at - tree->size;
}

typedef struct {
    const Region *region;
    uint32_t count;
    int32_t *keys;  // lower issues first
    int32_t window; // how far past the lowest key a node may take one more register
    uint32_t *waiting_for, *earliest;
    bool *is_issued; // with a last entry, for what follows the region
    uint32_t *ready, ready_count;
    uint32_t first_waiting;
    Tree pressure[CLASS_COUNT];
    uint32_t live[CLASS_COUNT], peak[CLASS_COUNT];
    uint32_t horizon[CLASS_COUNT]; // nodes up to here may take one more register
    uint32_t *order, issued;
} Trial;

// The last node besides `except` that has still to read `life`, or -1.
static int32_t last_reader(const Trial *trial, const Life *life, uint32_t except) {
    for (uint32_t i = life->readers.count; i-- > 0;)
        if (!trial->is_issued[life->readers.items[i]] && life->readers.items[i] != except)
            return (int32_t)life->readers.items[i];
    return -1;
}

static void count_life(int32_t *const changes[CLASS_COUNT], const Life *life, uint32_t from) {
    if (life->readers.count) {
        changes[life->class][from]++;
        changes[life->class][life->readers.items[life->readers.count - 1]]--;
    }
}

static void measure_pressure(Trial *trial, Arena *arena) {
    int32_t *changes[CLASS_COUNT];
    uint32_t size = 2;
    while (size <= trial->count)
        size *= 2;
    for (RegClass class = 0; class < CLASS_COUNT; class ++) {
        trial->pressure[class] =
            (Tree){ARENA_NEW(arena, int32_t, 2 * size), ARENA_NEW(arena, int32_t, 2 * size), size};
        changes[class] = trial->pressure[class].largest + size;
    }
    LIST_EACH (Life *, life, trial->region->arriving) {
        count_life(changes, life, 0);
        trial->peak[life->class] = trial->live[life->class] += life->readers.count > 0;
    }
    for (uint32_t index = 0; index < trial->count; index++)
        LIST_EACH (Life *, life, trial->region->nodes.items[index].written_lives)
            count_life(changes, life, index);
    for (RegClass class = 0; class < CLASS_COUNT; class ++) {
        int32_t *largest = trial->pressure[class].largest;
        for (uint32_t at = size + 1; at < 2 * size; at++)
            largest[at] += largest[at - 1];
        for (uint32_t at = size; at-- > 1;)
            largest[at] = MAX(largest[2 * at], largest[2 * at + 1]);
    }
}

static void find_horizons(Trial *trial) {
    for (RegClass class = 0; class < CLASS_COUNT; class ++) {
        uint32_t limit = trial->region->limit[class];
        trial->horizon[class] = trial->live[class] >= limit
                                    ? 0
                                    : tree_first_reaching(&trial->pressure[class], (int32_t)limit);
    }
}

static bool has_registers(const Trial *trial, uint32_t index) {
    const Node *node = &trial->region->nodes.items[index];
    int growth[CLASS_COUNT] = {0};
    bool is_early = trial->keys[index] - trial->keys[trial->ready[0]] > trial->window;
    bool grows = false;
    LIST_EACH (Life *, life, node->written_lives)
        if (life->readers.count && (is_early || index > trial->horizon[life->class]))
            grows = ++growth[life->class];
    if (index == trial->first_waiting || !grows)
        return true;
    LIST_EACH (Life *, life, node->read_lives)
        growth[life->class] -= last_reader(trial, life, index) < 0;
    return growth[CLASS_WORD] <= 0 && growth[CLASS_SECOND_WORD] <= 0 &&
           growth[CLASS_PREDICATE] <= 0;
}

static void account_registers(Trial *trial, uint32_t index) {
    const Node *node = &trial->region->nodes.items[index];
    int32_t before[CLASS_COUNT] = {0};
    LIST_EACH (Life *, life, node->read_lives) {
        int32_t last = last_reader(trial, life, index);
        if (last > (int32_t)index)
            continue;
        before[life->class]--;
        if (last < 0)
            trial->live[life->class]--;
        else
            tree_add_before(&trial->pressure[life->class], last, 1);
    }
    LIST_EACH (Life *, life, node->written_lives) {
        before[life->class] += life->readers.count > 0;
        trial->live[life->class] += life->readers.count > 0;
    }
    for (RegClass class = 0; class < CLASS_COUNT; class ++) {
        if (!trial->region->limit[class] && class == CLASS_SECOND_WORD)
            continue;
        tree_add_before(&trial->pressure[class], index + 1, -DONE);
        tree_add_before(&trial->pressure[class], index, DONE + before[class]);
        trial->peak[class] = MAX(trial->peak[class], trial->live[class]);
    }
    find_horizons(trial);
}

static void make_ready(Trial *trial, uint32_t index) {
    uint32_t at = trial->ready_count++;
    for (; at && trial->keys[trial->ready[at - 1]] > trial->keys[index]; at--)
        trial->ready[at] = trial->ready[at - 1];
    trial->ready[at] = index;
}

static void issue(Trial *trial, uint32_t position, uint32_t cycle) {
    uint32_t index = trial->ready[position];
    memmove(&trial->ready[position], &trial->ready[position + 1],
            (--trial->ready_count - position) * sizeof *trial->ready);
    account_registers(trial, index);
    trial->is_issued[index] = true;
    while (trial->is_issued[trial->first_waiting])
        trial->first_waiting++;
    trial->order[trial->issued++] = index;
    LIST_EACH (Edge, edge, trial->region->nodes.items[index].successors) {
        trial->earliest[edge.to] = MAX(trial->earliest[edge.to], cycle + edge.latency);
        if (!--trial->waiting_for[edge.to])
            make_ready(trial, edge.to);
    }
}

// Returns the cycles that the bundle takes: a long syllable outgrows a scalar core's fetch line.
static uint32_t fill_bundle(Trial *trial, Slots *slots) {
    const Region *region = trial->region;
    uint32_t cycle = slots->bundle;
    for (uint32_t at = 0; at < trial->ready_count && slots->words < region->options->core.width;) {
        uint32_t index = trial->ready[at];
        const Instruction *instruction = region->nodes.items[index].instruction;
        bool is_end = region->ends_in_control && index == trial->count - 1;
        if (trial->earliest[index] > cycle ||
            (is_end && (index != trial->first_waiting || slots->used[LE1_UNIT_CONTROL])) ||
            !has_registers(trial, index) || !slots_admit(slots, instruction, region->options)) {
            at++;
            continue;
        }
        // The bundle's transfer stays last.
        bool after_control = slots->used[LE1_UNIT_CONTROL];
        slots_take(slots, instruction);
        issue(trial, at, cycle);
        if (after_control) {
            trial->order[trial->issued - 1] = trial->order[trial->issued - 2];
            trial->order[trial->issued - 2] = index;
        }
        at = 0;
    }
    return 1 + (slots->words > region->options->core.width);
}

// Returns the cycles, or gives up once they must reach `to_beat`. `pace` is the cycles that an
// average node takes.
static uint32_t run_trial(Trial *trial, const Region *region, Tactic tactic, double pace,
                          uint32_t to_beat) {
    Arena *arena = region->arena;
    uint32_t count = region->nodes.count, cycles = 0;
    *trial = (Trial){region,
                     count,
                     ARENA_NEW(arena, int32_t, count),
                     KEYS_PER_CYCLE * tactic.window,
                     ARENA_NEW(arena, uint32_t, count),
                     ARENA_NEW(arena, uint32_t, count),
                     ARENA_NEW(arena, bool, count + 1),
                     ARENA_NEW(arena, uint32_t, count),
                     .order = ARENA_NEW(arena, uint32_t, count)};
    measure_pressure(trial, arena);
    find_horizons(trial);
    for (uint32_t index = 0; index < count; index++) {
        const Node *node = &region->nodes.items[index];
        trial->keys[index] =
            (int32_t)(KEYS_PER_CYCLE * (tactic.slope * pace * index - node->height));
        uint32_t noise = (index + 1) * tactic.seed * 0x9e3779b1U;
        trial->keys[index] += (int32_t)(((noise ^ noise >> 15) * 0x85ebca6bU >> 16) % SHAKE);
        trial->waiting_for[index] = node->predecessor_count;
        if (!node->predecessor_count)
            make_ready(trial, index);
    }
    for (Slots slots = {0}; trial->issued < count; slots_advance(&slots)) {
        cycles += fill_bundle(trial, &slots);
        if (cycles + (count - trial->issued) / (region->options->core.width + 1) >= to_beat)
            return to_beat;
    }
    return cycles;
}

static uint32_t fewest_cycles(const Region *region) {
    const Le1Machine *core = &region->options->core;
    uint32_t used[LE1_UNIT_COUNT] = {0}, cycles = 0, words = 0;
    for (uint32_t index = 0; index < region->nodes.count; index++) {
        const Node *node = &region->nodes.items[index];
        Le1Unit unit = le1_operations[node->instruction->op].unit;
        cycles = MAX(cycles, node->height + 1);
        words += code_words(node->instruction);
        if (unit != LE1_UNIT_NONE) {
            uint32_t needed = used[unit]++ / le1_machine_units(core, unit) + 1;
            cycles = MAX(cycles, needed);
        }
    }
    return MAX(cycles, (words + core->width - 1) / core->width);
}

Outcome region_schedule(const Region *region, bool thorough, uint32_t *order) {
    uint32_t bound = fewest_cycles(region);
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
        Trial trial;
        uint32_t cycles =
            run_trial(&trial, region, tactic, (double)bound / region->nodes.count, best.cycles);
        if (cycles >= best.cycles)
            continue;
        best.cycles = cycles;
        leader = which;
        memcpy(order, trial.order, region->nodes.count * sizeof *order);
        memcpy(best.peak, trial.peak, sizeof trial.peak);
    }
    return best;
}
