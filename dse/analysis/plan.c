#include "dse/analysis/plan.h"

#include "dse/analysis/answer.h"

#include <math.h>

// The best way found to end a launch on one machine. The changes are counted apart from the time,
// so that a huge price cannot round the launches' own times away.
typedef struct {
    double time;
    unsigned changes;
} Route;

static bool is_better(Route a, Route b, double price) {
    double gain = b.time - a.time, extra = ((double)a.changes - b.changes) * price;
    return gain > extra || (gain == extra && a.changes < b.changes);
}

static unsigned best_route(const Route *routes, unsigned machines, double price) {
    unsigned best = 0;
    for (unsigned machine = 1; machine < machines; machine++)
        if (is_better(routes[machine], routes[best], price))
            best = machine;
    return best;
}

// Every change costs the same, so a machine either follows itself or follows the best route so far.
unsigned *le1_cheapest_route(const double *times, unsigned launches, unsigned machines,
                             double price) {
    g_autofree Route *routes = g_new0(Route, machines);
    g_autofree unsigned *leaders = g_new(unsigned, launches);
    g_autofree bool *changed = g_new0(bool, (size_t)launches *machines);
    for (size_t launch = 0; launch < launches; launch++) {
        leaders[launch] = best_route(routes, machines, price);
        Route change = routes[leaders[launch]];
        change.changes++;
        for (unsigned machine = 0; machine < machines; machine++) {
            if (is_better(change, routes[machine], price)) {
                routes[machine] = change;
                changed[launch * machines + machine] = true;
            }
            routes[machine].time += times[launch * machines + machine];
        }
    }
    unsigned *route = g_new(unsigned, launches), machine = best_route(routes, machines, price);
    for (size_t launch = launches; launch-- > 0;) {
        route[launch] = machine;
        if (changed[launch * machines + machine])
            machine = leaders[launch];
    }
    return route;
}

void le1_plan_free(Le1Plan *plan) {
    if (!plan)
        return;
    le1_table_free(plan->launches);
    g_free(plan);
}

typedef struct {
    Le1Study *study;
    Le1Table *machines; // the quickest first
    char *condition;    // for the part's rows of `launches`
    Le1Table *launches; // those of the quickest machine
    double *times;
} Planning;

static void planning_clear(Planning *planning) {
    le1_table_free(planning->machines);
    g_free(planning->condition);
    g_free(planning->times);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Planning, planning_clear)

static sqlite3_stmt *select_launches(const Planning *planning, const char *columns,
                                     const char *config, GError **error) {
    const Le1Part *part = le1_experiment_part(planning->study->experiment, 0);
    return le1_sql_prepare(le1_store_db(planning->study->store), error,
                           "SELECT launch, kernel, config, cycles%s FROM launches WHERE %s"
                           " AND kernel = coalesce(%Q, kernel) AND config = coalesce(%Q, config)%s",
                           columns, planning->condition, part->kernel, config,
                           config ? " ORDER BY launch" : "");
}

static int compare_launches(const void *number, const void *row) {
    int64_t a = *(const int64_t *)number, b = ((const Le1Cell *)row)->integer;
    return (a > b) - (a < b);
}

// Which of the plan's launches a selected row is, or -1.
static ptrdiff_t place_of(const Le1Table *launches, sqlite3_stmt *select) {
    int64_t number = sqlite3_column_int64(select, 0);
    const Le1Cell *first = le1_table_row(launches, 0);
    const Le1Cell *row =
        bsearch(&number, first, launches->count, launches->width * sizeof *first, compare_launches);
    return row && g_str_equal(row[1].text, sqlite3_column_text(select, 1))
               ? (row - first) / launches->width
               : -1;
}

// A program whose groups race may launch other kernels on another machine. Such a machine's
// launches are not the same work, so it is ruled out.
static bool read_times(Planning *planning, GError **error) {
    const Le1Table *machines = planning->machines, *launches = planning->launches;
    g_autoptr(sqlite3_stmt) select = select_launches(planning, "", NULL, error);
    if (!select)
        return false;
    g_autoptr(GHashTable) indexes = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree double *clocks = g_new(double, machines->count);
    for (unsigned i = 0; i < machines->count; i++) {
        g_hash_table_insert(indexes, (char *)le1_table_text(machines, i, "config"),
                            GUINT_TO_POINTER(i + 1));
        clocks[i] = le1_table_number(machines, i, "clock_mhz");
    }
    planning->times = g_new(double, (size_t)launches->count * machines->count);
    // Each launch that matches adds one, and any other adds more than all of them could.
    g_autofree uint64_t *matches = g_new0(uint64_t, machines->count);
    g_autoptr(GError) failure = NULL;
    while (le1_sql_next(select, &failure)) {
        int machine =
            GPOINTER_TO_INT(g_hash_table_lookup(indexes, sqlite3_column_text(select, 2))) - 1;
        if (machine < 0)
            continue;
        ptrdiff_t launch = place_of(launches, select);
        matches[machine] += launch < 0 ? launches->count + 1 : 1;
        if (launch >= 0)
            planning->times[launch * machines->count + machine] =
                sqlite3_column_double(select, 3) / clocks[machine];
    }
    unsigned different = 0;
    for (unsigned machine = 0; machine < machines->count; machine++) {
        if (matches[machine] == launches->count)
            continue;
        different++;
        for (size_t launch = 0; launch < launches->count; launch++)
            planning->times[launch * machines->count + machine] = INFINITY;
    }
    if (different)
        le1_study_note(planning->study,
                       "Left out %u of the machines, on which the launches differed.", different);
    return le1_sql_finished(&failure, error);
}

static void follow_route(const Planning *planning, double price, Le1Plan *plan) {
    const Le1Table *machines = planning->machines;
    g_autofree unsigned *route =
        le1_cheapest_route(planning->times, plan->launches->count, machines->count, price);
    for (size_t launch = 0; launch < plan->launches->count; launch++) {
        unsigned machine = route[launch];
        bool changes = launch > 0 && machine != route[launch - 1];
        double time = planning->times[launch * machines->count + machine];
        const char *config = le1_table_text(machines, machine, "config");
        le1_table_cell(plan->launches, launch, "config")->text =
            g_string_chunk_insert_const(plan->launches->texts, config);
        le1_table_cell(plan->launches, launch, "cycles")->integer =
            llround(time * le1_table_number(machines, machine, "clock_mhz"));
        le1_table_cell(plan->launches, launch, "reconfig_us")->real = changes * price;
        le1_table_cell(plan->launches, launch, "time_us")->real = time + changes * price;
        plan->time_us += time + changes * price;
        plan->single_time_us += planning->times[launch * machines->count];
        plan->changes += changes;
    }
}

Le1Plan *le1_plan_new(Le1Study *study, double reconfig_us, GError **error) {
    const Le1Part *part = le1_experiment_part(study->experiment, 0);
    if (study->parts->len > 1 || part->version) {
        le1_fail(error, LE1_ERROR_INPUT,
                 "a plan is for the current version of one workload; name it with --bench");
        return NULL;
    }
    if (!le1_study_has_machines(study, error))
        return NULL;
    g_autoptr(GArray) quickest = le1_objective_alone("time_us");
    g_auto(Planning) planning = {study, le1_answer_best(study->kept, quickest, G_MAXUINT),
                                 le1_experiment_condition(study->experiment, part)};
    g_autoptr(Le1Plan) plan = g_new0(Le1Plan, 1);
    int single = le1_study_find(study, le1_table_text(planning.machines, 0, "config"));
    plan->single = le1_table_text(study->all, single, "config");
    planning.launches = plan->launches = le1_table_read(
        select_launches(&planning, ", 0.0 AS reconfig_us, 0.0 AS time_us", plan->single, error),
        error);
    if (plan->launches && plan->launches->count == 0)
        le1_fail(error, LE1_ERROR_FAILED, "%s has no launch", part->label);
    if (!plan->launches || plan->launches->count == 0 || !read_times(&planning, error))
        return NULL;
    follow_route(&planning, reconfig_us, plan);
    return g_steal_pointer(&plan);
}
