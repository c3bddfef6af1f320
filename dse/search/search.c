// The search works in rounds. Each predicts the cycles of a pool of candidates, hopefully: a little
// fewer than is likeliest. Silicon figures need no prediction. It then simulates the candidates
// that would add most to the present front, and learns from them.
//
// The pool starts as the whole of a small space or a sample of a large one, and grows by the
// neighbours of the most promising machines. A candidate leaves it when the condition excludes it,
// or when even its least possible cycles would leave it behind the front. The front is proven when
// that is true of every machine of the space that was not simulated.
#include "dse/search/search.h"

#include "dse/search/choice.h"
#include "dse/search/learner.h"

#include <math.h>

enum {
    SAMPLE = 8192,
    MAX_POOL = 65536,
    MAX_DRAWS = 64 * SAMPLE, // when the condition admits few machines
    ROUNDS = 32,
    LEAST_ROUND = 4,
    CORES_A_ROUND = 2, // when traces are few
    LEADERS = 24,      // whose neighbours join the pool
    CLIMBS = 3,        // from leaders to their neighbours, in one round
};

// In standard deviations. The seed gives each candidate its own, so that seeds explore differently.
static const double least_hope = 0.8, most_hope = 1.2;
static const double thrifty_hope = 0.25; // of that, when there are few traces to explore with

typedef struct {
    Le1Prospect prospect; // first, so that its machine is the key of `pool`
    Le1Point point;
    double hope;
    bool tried, ruled_out, expanded;
    unsigned judged_in; // the round
    Le1Gain gain;       // as it was then
    double merit;
} Candidate;

typedef struct {
    const Le1Sweep *sweep;
    GPtrArray *assignments;
    const Le1SearchRequest *request;
    Le1Goal *goal;
    Le1SearchResult *result;
    unsigned round;
    bool thrifty; // with traces
    double traces_left;
    GRand *random;
    Le1Evidence *evidence;
    Le1Learner *learner;
    GPtrArray *candidates; // owns them, in the order of their joining
    GHashTable *pool;
    Le1Frontier frontier;
    double *scratch; // a number for each workload
} Search;

static void candidate_free(void *data) {
    g_free(((Candidate *)data)->point.projection);
    g_free(data);
}

static void search_clear(Search *search) {
    g_rand_free(search->random);
    le1_evidence_free(search->evidence);
    le1_learner_free(search->learner);
    g_hash_table_unref(search->pool);
    g_ptr_array_unref(search->candidates);
    g_array_unref(search->frontier.points);
    g_free(search->scratch);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Search, search_clear)

static Candidate *add_candidate(Search *search, const Le1Machine *machine) {
    Candidate *candidate = g_hash_table_lookup(search->pool, machine);
    if (candidate)
        return candidate;
    double alone = 0, bank_load = 0;
    for (unsigned i = 0; i < search->assignments->len; i++) {
        Le1Guess guess = le1_evidence_guess(search->evidence, i, machine);
        alone += guess.alone / search->assignments->len;
        bank_load += guess.bank_load / search->assignments->len;
    }
    candidate = g_new(Candidate, 1);
    *candidate = (Candidate){{*machine, le1_machine_core(machine)},
                             le1_point_new(machine, alone, bank_load),
                             g_rand_double_range(search->random, least_hope, most_hope)};
    g_ptr_array_add(search->candidates, candidate);
    g_hash_table_add(search->pool, candidate);
    return candidate;
}

// Whether the machine is sure to miss the front.
static bool rule_out(Search *search, const Le1Machine *machine, bool *ruled_out, GError **error) {
    const Le1Evidence *evidence = search->evidence;
    const Le1Trial *witness = le1_evidence_witness(evidence, machine);
    Le1Supposal best_case = {machine, le1_evidence_needs(evidence, machine), witness,
                             le1_evidence_scalar(evidence), search->scratch};
    bool admitted, holds;
    if (!le1_goal_admits(search->goal, machine, best_case.needs, &admitted, error))
        return false;
    *ruled_out = !admitted;
    if (!admitted || !witness || search->request->at_random ||
        !le1_evidence_bounds_hold(evidence) || !le1_goal_is_monotone(search->goal))
        return true;
    for (unsigned i = 0; i < search->assignments->len; i++)
        search->scratch[i] = le1_least_cycles(witness, i, machine);
    Le1Position bound;
    if (!le1_goal_judge(search->goal, &best_case, bound, &holds, error))
        return false;
    *ruled_out = le1_frontier_dominates(&search->frontier, bound);
    return true;
}

static bool judge(Search *search, Candidate *candidate, GError **error) {
    const double unlikely = 1e3; // beyond any lead between logarithms
    const Le1Evidence *evidence = search->evidence;
    const Le1Machine *machine = &candidate->prospect.machine;
    candidate->judged_in = search->round;
    if (search->request->at_random) {
        candidate->merit = g_rand_double(search->random);
        return true;
    }
    const Le1Trial *witness = le1_evidence_witness(evidence, machine);
    double *cycles = search->scratch;
    double hope = candidate->hope * (search->thrifty ? thrifty_hope : 1);
    double spread = le1_learner_predict(search->learner, &candidate->point, cycles);
    for (unsigned i = 0; i < search->assignments->len; i++)
        cycles[i] =
            fmax(le1_evidence_guess(evidence, i, machine).cycles * exp(cycles[i] - hope * spread),
                 witness ? le1_least_cycles(witness, i, machine) : 1);
    Le1Supposal hoped = {machine, le1_evidence_needs(evidence, machine),
                         le1_evidence_nearest(evidence, machine), le1_evidence_scalar(evidence),
                         cycles};
    Le1Prospect *prospect = &candidate->prospect;
    if (!le1_goal_judge(search->goal, &hoped, prospect->position, &prospect->holds, error))
        return false;
    candidate->gain = le1_frontier_gain(&search->frontier, prospect->position);
    // Of those that would miss the condition, the fastest is the likeliest to meet it after all.
    candidate->merit = prospect->holds
                           ? le1_gain_merit(&candidate->gain, search->frontier.dimensions)
                           : -unlikely - log(cycles[0]);
    return true;
}

// The candidates that may yet be on the front.
static GPtrArray *list_open(Search *search, GError **error) {
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    for (unsigned i = 0; i < search->candidates->len; i++) {
        Candidate *candidate = search->candidates->pdata[i];
        bool stale =
            !candidate->tried && !candidate->ruled_out && candidate->judged_in < search->round;
        if (stale &&
            (!rule_out(search, &candidate->prospect.machine, &candidate->ruled_out, error) ||
             (!candidate->ruled_out && !judge(search, candidate, error))))
            return NULL;
        candidate->prospect.gain = candidate->gain;
        candidate->prospect.merit = candidate->merit;
        if (!candidate->tried && !candidate->ruled_out)
            g_ptr_array_add(open, candidate);
    }
    return g_steal_pointer(&open);
}

// Adds the machines that differ from the candidate in one axis.
static void expand(Search *search, Candidate *candidate) {
    const Le1Space *space = search->request->space;
    candidate->expanded = true;
    for (Le1Axis axis = 0; axis < LE1_AXIS_COUNT; axis++) {
        for (uint32_t i = 0; i < le1_space_value_count(space, axis); i++) {
            Le1Machine neighbour = candidate->prospect.machine;
            le1_space_choose(space, axis, i, &neighbour);
            if (axis == LE1_AXIS_WIDTH) {
                neighbour.alus = MIN(neighbour.alus, neighbour.width);
                neighbour.muls = MIN(neighbour.muls, neighbour.width);
                neighbour.lsus = MIN(neighbour.lsus, neighbour.width);
            }
            if (search->candidates->len < MAX_POOL && le1_space_contains(space, &neighbour))
                add_candidate(search, &neighbour);
        }
    }
}

// Adds the machine to the pool unless it is there, or is ruled out. `added` counts.
static bool consider(Search *search, uint64_t index, unsigned *added, GError **error) {
    Le1Machine machine = le1_space_machine(search->request->space, index);
    bool ruled_out = g_hash_table_contains(search->pool, &machine);
    if (!ruled_out && !rule_out(search, &machine, &ruled_out, error))
        return false;
    if (!ruled_out) {
        add_candidate(search, &machine);
        ++*added;
    }
    return true;
}

static bool sample_space(Search *search, GError **error) {
    uint64_t count = le1_space_count(search->request->space);
    unsigned added = 0;
    for (unsigned draw = 0; count > SAMPLE && added < SAMPLE && draw < MAX_DRAWS; draw++)
        if (!consider(search, (uint64_t)(g_rand_double(search->random) * (double)count), &added,
                      error))
            return false;
    return true;
}

// Walks the space until it has found a sample's worth of open machines outside the pool.
static bool walk_space(Search *search, GError **error) {
    const Le1Sweep *sweep = search->sweep;
    unsigned added = 0;
    for (uint64_t i = 0; added < SAMPLE && i < le1_space_count(search->request->space); i++) {
        if (i % SAMPLE == 0 && sweep->watch && !sweep->watch(&(Le1Progress){0}, sweep->data))
            return le1_fail(error, LE1_ERROR_FAILED, "interrupted");
        if (!consider(search, i, &added, error))
            return false;
    }
    return true;
}

static GPtrArray *find_open(Search *search, GError **error) {
    search->round++;
    g_autoptr(GPtrArray) open = list_open(search, error);
    bool climbs = !search->request->at_random && le1_space_count(search->request->space) > SAMPLE;
    for (unsigned climb = 0; open && climbs && open->len && climb < CLIMBS; climb++) {
        g_autoptr(GPtrArray) leaders =
            le1_choose_machines(open, LEADERS, search->frontier.dimensions);
        for (unsigned i = 0; i < leaders->len; i++)
            if (!((Candidate *)leaders->pdata[i])->expanded)
                expand(search, leaders->pdata[i]);
        g_ptr_array_unref(open);
        open = list_open(search, error);
    }
    if (!open || open->len > 0)
        return g_steal_pointer(&open);
    return walk_space(search, error) ? list_open(search, error) : NULL;
}

static bool simulate(Search *search, const GArray *machines, GError **error) {
    for (unsigned i = 0; i < search->assignments->len; i++) {
        Le1Assignment *assignment = search->assignments->pdata[i];
        le1_assignment_want_nothing(assignment);
        g_array_append_vals(assignment->machines[search->request->preset], machines->data,
                            machines->len);
    }
    bool swept = le1_sweep_run(search->sweep, search->assignments, error);
    search->result->spent += machines->len;
    return swept;
}

static bool learn(Search *search, Candidate *candidate, const Le1Trial *trial, GError **error) {
    const Le1Machine *machine = &candidate->prospect.machine;
    bool in_space = le1_space_contains(search->request->space, machine), holds;
    candidate->tried = true;
    if (in_space)
        g_array_append_vals(search->result->machines, machine, 1);
    if (!trial)
        return true;
    for (unsigned i = 0; i < search->assignments->len; i++)
        search->scratch[i] = (double)trial->runs[i].counters.cycles;
    Le1Supposal truth = {
        machine, trial->needs, trial, le1_evidence_scalar(search->evidence), search->scratch, true};
    Le1Position position;
    if (!le1_goal_judge(search->goal, &truth, position, &holds, error))
        return false;
    if (holds && in_space)
        le1_frontier_add(&search->frontier, position);
    for (unsigned i = 0; i < search->assignments->len; i++)
        search->scratch[i] =
            log(search->scratch[i] / le1_evidence_guess(search->evidence, i, machine).cycles);
    le1_learner_teach(search->learner, &candidate->point, search->scratch);
    return true;
}

static bool try_machines(Search *search, const GArray *machines, GError **error) {
    if (!simulate(search, machines, error))
        return false;
    for (unsigned i = 0; i < machines->len; i++) {
        const Le1Machine *machine = &g_array_index(machines, Le1Machine, i);
        const Le1Trial *trial;
        if (!le1_evidence_add(search->evidence, machine, &trial, error))
            return false;
        if (!trial && search->round == 0)
            return le1_fail(error, LE1_ERROR_FAILED,
                            "a search starts from the scalar machine, which failed");
        if (!learn(search, add_candidate(search, machine), trial, error))
            return false;
    }
    return true;
}

// A program that asks for the count of compute units must be recorded with each one.
static bool record(Search *search, Le1Machine machine, GError **error) {
    const Le1Space *space = search->request->space;
    g_autoptr(GPtrArray) unrecorded = g_ptr_array_new();
    for (unsigned i = 0; i < search->assignments->len; i++) {
        Le1Assignment *assignment = search->assignments->pdata[i];
        for (uint32_t j = 0; j < le1_space_value_count(space, LE1_AXIS_CONTEXTS); j++) {
            le1_space_choose(space, LE1_AXIS_CONTEXTS, j, &machine);
            g_array_append_val(assignment->machines[search->request->preset], machine);
        }
        if (!assignment->source->version.digest)
            g_ptr_array_add(unrecorded, assignment);
    }
    g_autoptr(GPtrArray) batches = le1_sweep_plan(search->sweep, unrecorded, true, error);
    for (unsigned i = 0; batches && i < unrecorded->len; i++)
        if (((Le1Assignment *)unrecorded->pdata[i])->error)
            return le1_fail(error, LE1_ERROR_FAILED, "a workload could not be recorded");
    return batches;
}

// Tracing is most of the work on a long workload, so a search has a trace for only every twentieth
// machine of its budget. It has more where requests make timing the greater part, and as many more
// as take a second or two.
static double traces_allowed(const Search *search) {
    const double least = 12, per_machine = 0.05, per_request = 0.15, free_operations = 4e9;
    Le1Counters all = {0};
    for (unsigned i = 0; i < search->assignments->len; i++)
        le1_counters_add(&all, &le1_evidence_scalar(search->evidence)->runs[i].counters);
    double share = per_machine + per_request * (double)all.memory_ops / (double)all.ops;
    return MAX((double)search->request->budget * share, least) + free_operations / (double)all.ops;
}

// None once the budget or the traces are spent. A budget that is sure to end in a proof is not held
// to the traces.
static GPtrArray *choose_round(Search *search, GPtrArray *open) {
    uint64_t budget = search->request->budget, spent = search->result->spent, left = budget - spent;
    unsigned dimensions = search->frontier.dimensions;
    if (!search->thrifty) {
        uint64_t size = MAX(LEAST_ROUND, MIN(budget / ROUNDS, spent));
        return le1_choose_machines(open, MIN(size, left), dimensions);
    }
    GPtrArray *chosen = g_ptr_array_new();
    for (unsigned i = 0; i < CORES_A_ROUND && open->len > 0 && chosen->len < left; i++) {
        double most = (double)(left - chosen->len);
        if (most < open->len && search->traces_left < 1)
            break;
        if (most < open->len)
            most = MIN(most, ceil(2 * most / search->traces_left));
        g_ptr_array_extend_and_steal(chosen, le1_choose_core(open, (unsigned)most, dimensions));
        search->traces_left--;
    }
    return chosen;
}

static bool explore(Search *search, GError **error) {
    g_autoptr(GArray) machines = g_array_new(false, false, sizeof(Le1Machine));
    Le1Machine scalar = le1_machine_scalar();
    le1_space_choose(search->request->space, LE1_AXIS_REFILL, 0, &scalar);
    g_array_append_val(machines, scalar);
    if (!record(search, scalar, error) || !try_machines(search, machines, error) ||
        !sample_space(search, error))
        return false;
    search->traces_left = traces_allowed(search) - 1;
    search->thrifty =
        !search->request->at_random && search->traces_left < (double)search->request->budget;
    while (true) {
        g_autoptr(GPtrArray) open = find_open(search, error);
        if (!open)
            return false;
        search->result->proven = open->len == 0;
        g_autoptr(GPtrArray) chosen = choose_round(search, open);
        if (chosen->len == 0)
            return true;
        g_array_set_size(machines, 0);
        for (unsigned i = 0; i < chosen->len; i++)
            g_array_append_vals(machines, &((Le1Prospect *)chosen->pdata[i])->machine, 1);
        if (!try_machines(search, machines, error))
            return false;
    }
}

bool le1_search(const Le1Sweep *sweep, GPtrArray *assignments, const Le1SearchRequest *request,
                Le1Goal *goal, Le1SearchResult *result, GError **error) {
    g_assert(sweep->keeps_workloads);
    *result = (Le1SearchResult){g_array_new(false, false, sizeof(Le1Machine))};
    g_auto(Search) search = {
        sweep,
        assignments,
        request,
        goal,
        result,
        .random = g_rand_new_with_seed(request->seed),
        .evidence = le1_evidence_new(sweep->store, assignments, request->preset),
        .learner = le1_learner_new(assignments->len),
        .candidates = g_ptr_array_new_with_free_func(candidate_free),
        .pool = g_hash_table_new(le1_machine_hash, le1_machine_equal),
        .frontier = {le1_goal_dimensions(goal), g_array_new(false, false, sizeof(Le1Position))},
        .scratch = g_new(double, assignments->len)};
    return explore(&search, error);
}
