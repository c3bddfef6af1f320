#include "dse/search/goal.h"

#include "dse/sweep/condition.h"
#include "machine/axes.h"

#include <math.h>

// X(column, 1 if fewer cycles or smaller memories never raise it, -1 if they never lower it)
#define RESULTS(X) X(cycles, 1) X(time_us, 1) X(energy_uj, 1) X(speedup, -1) X(clock_mhz, -1)
#define CHIP(X)                                                                                    \
    X(fmax_mhz, -1) X(fmax_low_mhz, -1) X(fmax_high_mhz, -1) X(power_mw, 1) X(area_rel, 1)

#define NAME_OF(column, ...) #column,
#define NAME_NUMBER(field) #field,
#define NAME_POWER_OF_TWO(field) #field,
#define NAME_TEXT(field)
#define NAME_OF_AXIS(AXIS, field, KIND, ...) NAME_##KIND(field)
const char *const le1_goal_columns[] = {RESULTS(NAME_OF) CHIP(NAME_OF) LE1_AXES(NAME_OF_AXIS) NULL};
static const char *const result_columns[] = {RESULTS(NAME_OF) NULL};

#define INDEX_OF(column, ...) AT_##column,
enum {
    RESULTS(INDEX_OF) CHIP(INDEX_OF) AT_AXES,
    COLUMN_COUNT = G_N_ELEMENTS(le1_goal_columns) - 1
};

// Most conditions only get harder as memories grow, and a space has millions of machines. So larger
// memories are tried for only the first that a condition refuses, unless they help one of those.
enum { REFUSALS_PROBED = 1024 };

struct Le1Goal {
    const GArray *objectives;
    unsigned columns[LE1_MAX_OBJECTIVES];
    Le1Condition *condition; // or NULL
    const GPtrArray *assignments;
    const Le1Question *question;
    const Le1Store *store;
    uint64_t refusals;
    bool favours_growth; // larger memories have met the condition where smaller ones did not
};

Le1Goal *le1_goal_new(const GArray *objectives, const char *where, const Le1Question *question,
                      const GPtrArray *assignments, const Le1Store *store, GError **error) {
    if (objectives->len > LE1_MAX_OBJECTIVES) {
        le1_fail(error, LE1_ERROR_LIMIT, "a search takes at most %d objectives",
                 LE1_MAX_OBJECTIVES);
        return NULL;
    }
    g_autoptr(Le1Goal) goal = g_new(Le1Goal, 1);
    *goal = (Le1Goal){objectives, .assignments = assignments, .question = question, .store = store};
    for (unsigned i = 0; i < objectives->len; i++)
        while (!g_str_equal(le1_goal_columns[goal->columns[i]],
                            g_array_index(objectives, Le1Objective, i).column))
            goal->columns[i]++;
    goal->condition = where ? le1_condition_new(where, result_columns, error) : NULL;
    return !where || goal->condition ? g_steal_pointer(&goal) : NULL;
}

void le1_goal_free(Le1Goal *goal) {
    g_clear_pointer(&goal->condition, le1_condition_free);
    g_free(goal);
}

unsigned le1_goal_dimensions(const Le1Goal *goal) {
    return goal->objectives->len;
}

bool le1_goal_is_monotone(const Le1Goal *goal) {
#define SIGN_OF(column, sign) sign,
    static const double signs[] = {RESULTS(SIGN_OF) CHIP(SIGN_OF)};
    for (unsigned i = 0; i < goal->objectives->len; i++)
        if (goal->columns[i] < AT_AXES &&
            signs[goal->columns[i]] != g_array_index(goal->objectives, Le1Objective, i).sign)
            return false;
    return true;
}

typedef struct {
    Le1Silicon slowed; // as it runs
    Le1Silicon shown;  // as its columns show it: with its own Fmax, but the power that it draws
} Chip;

static Chip chip_of(const Le1Goal *goal, const Le1Machine *machine, Le1Needs needs) {
    Chip chip = {.shown = le1_silicon_estimate(le1_store_technology(goal->store), machine, needs)};
    chip.slowed =
        le1_slow_down(&chip.shown, goal->question->clock_mhz, goal->question->power_cap_mw);
    chip.shown.power_mw = chip.slowed.power_mw;
    chip.shown.measured = chip.slowed.measured;
    return chip;
}

// Joins the workloads' amounts as analysis does.
static void find_results(const Le1Goal *goal, const Le1Supposal *supposal, const Le1Silicon *chip,
                         double *values) {
    bool sums = goal->question->mix == LE1_MIX_SUM;
    enum { CYCLES, ENERGY, SCALAR_CYCLES, AMOUNTS };
    double totals[AMOUNTS] = {0}, weights = 0;
    for (unsigned i = 0; i < goal->assignments->len; i++) {
        Le1Counters work = supposal->like->runs[i].counters;
        work.cycles = (uint64_t)supposal->cycles[i];
        work.context_cycles -= supposal->exact ? 0 : work.memory_stalls;
        Le1Activity activity = le1_activity(&work);
        double amounts[AMOUNTS] = {supposal->cycles[i], le1_silicon_energy_uj(chip, &activity),
                                   (double)supposal->scalar->runs[i].counters.cycles};
        double weight = ((Le1Assignment *)goal->assignments->pdata[i])->source->weight;
        for (unsigned j = 0; j < AMOUNTS; j++)
            totals[j] += weight * (sums ? amounts[j] : log(amounts[j]));
        weights += weight;
    }
    for (unsigned j = 0; !sums && j < AMOUNTS; j++)
        totals[j] = exp(totals[j] / weights);
    values[AT_cycles] = totals[CYCLES];
    values[AT_time_us] = totals[CYCLES] / chip->fmax_mhz;
    values[AT_energy_uj] = totals[ENERGY];
    values[AT_speedup] = totals[SCALAR_CYCLES] / totals[CYCLES];
    values[AT_clock_mhz] = chip->fmax_mhz;
}

// `values` is NULL while the machine's results are unknown.
static bool test(Le1Goal *goal, const Le1Machine *machine, const Chip *chip, const double *values,
                 bool *may_hold, GError **error) {
    *may_hold = chip->slowed.fmax_mhz > 0;
    if (!*may_hold || !goal->condition)
        return true;
    for (unsigned i = 0; result_columns[i]; i++)
        le1_condition_suppose(goal->condition, result_columns[i], values ? values[i] : NAN);
    le1_condition_suppose(goal->condition, "clock_mhz", chip->slowed.fmax_mhz);
    return le1_condition_test(goal->condition, machine, &chip->shown, may_hold, error);
}

bool le1_goal_judge(Le1Goal *goal, const Le1Supposal *supposal, double *point, bool *holds,
                    GError **error) {
    const Le1Machine *machine = supposal->machine;
    Chip chip = chip_of(goal, machine, supposal->needs);
    double values[COLUMN_COUNT], *next_axis = &values[AT_AXES];
    find_results(goal, supposal, &chip.slowed, values);
#define COPY(column, ...) values[AT_##column] = chip.shown.column;
    CHIP(COPY)
    for (Le1Axis axis = 0; axis < LE1_AXIS_COUNT; axis++)
        if (le1_axes[axis].kind != LE1_KIND_TEXT)
            *next_axis++ = le1_axis_get(machine, axis);
    for (unsigned i = 0; i < goal->objectives->len; i++)
        point[i] = g_array_index(goal->objectives, Le1Objective, i).sign *
                   log(fmin(fmax(values[goal->columns[i]], DBL_MIN), DBL_MAX));
    return test(goal, machine, &chip, values, holds, error);
}

static bool admits_with(Le1Goal *goal, const Le1Machine *machine, Le1Needs needs, bool *may_hold,
                        GError **error) {
    Chip chip = chip_of(goal, machine, needs);
    return test(goal, machine, &chip, NULL, may_hold, error);
}

// Tries each larger size of either memory, until one meets the condition.
static bool admits_grown(Le1Goal *goal, const Le1Machine *machine, Le1Needs least, bool *may_hold,
                         GError **error) {
    for (uint64_t bytes = 1024; !*may_hold && bytes <= UINT64_C(1) << 32; bytes *= 2) {
        Le1Needs more_code = least, more_data = least;
        more_code.iram_bytes = MAX(least.iram_bytes, bytes);
        more_data.dram_bytes = MAX(least.dram_bytes, bytes);
        if (!admits_with(goal, machine, more_code, may_hold, error) ||
            (!*may_hold && !admits_with(goal, machine, more_data, may_hold, error)))
            return false;
    }
    return true;
}

bool le1_goal_admits(Le1Goal *goal, const Le1Machine *machine, Le1Needs least, bool *may_hold,
                     GError **error) {
    *may_hold = true;
    if (!goal->condition && goal->question->power_cap_mw == 0)
        return true;
    if (!admits_with(goal, machine, least, may_hold, error))
        return false;
    if (*may_hold || (!goal->favours_growth && goal->refusals++ >= REFUSALS_PROBED))
        return true;
    bool tested = admits_grown(goal, machine, least, may_hold, error);
    goal->favours_growth |= *may_hold;
    return tested;
}
