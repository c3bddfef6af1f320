// le1-dse search: the best machines of a large space, by simulating few.
#include "dse/search/search.h"
#include "dse/cli/command.h"
#include "dse/cli/question.h"
#include "dse/cli/session.h"
#include "machine/model.h"

#include <inttypes.h>

enum { DEFAULT_BUDGET = 300, MAX_BUDGET = 100000 };

static bool read_request(const Le1Options *options, Le1SearchRequest *request, GError **error) {
    uint64_t seed = 1;
    request->budget = DEFAULT_BUDGET;
    request->at_random = le1_option_given(options, "random");
    if (le1_space_value_count(request->space, LE1_AXIS_REFILL) > 1)
        return le1_fail(error, LE1_ERROR_INPUT, "--refill: name one refill");
    bool read = le1_option_integer(options, "budget", 2, MAX_BUDGET, &request->budget, error) &&
                le1_option_integer(options, "seed", 0, G_MAXUINT32, &seed, error) &&
                le1_options_preset(options, &request->preset, error);
    request->seed = seed;
    return read;
}

static GArray *read_objectives(const Le1Options *options, GError **error) {
    g_auto(GStrv) minimize = le1_option_list(options, "minimize");
    g_auto(GStrv) maximize = le1_option_list(options, "maximize");
    return le1_objectives_parse((const char *const *)minimize, (const char *const *)maximize,
                                LE1_FRONT_OBJECTIVES, le1_goal_columns, error);
}

// What --bench would be, for analysis of these workloads with their weights.
static GStrv weighted_benches(const GPtrArray *assignments, GError **error) {
    g_autoptr(GStrvBuilder) benches = g_strv_builder_new();
    const char *previous = "";
    for (unsigned i = 0; i < assignments->len; i++) {
        const Le1Source *source = ((Le1Assignment *)assignments->pdata[i])->source;
        if (g_str_equal(previous, source->version.bench)) {
            le1_fail(error, LE1_ERROR_INPUT, "--size: name one size for %s", previous);
            return NULL;
        }
        previous = source->version.bench;
        char weight[G_ASCII_DTOSTR_BUF_SIZE];
        g_autofree char *bench =
            g_strconcat(previous, ":", g_ascii_dtostr(weight, sizeof weight, source->weight), NULL);
        g_strv_builder_add(benches, bench);
    }
    return g_strv_builder_end(benches);
}

// Other stored machines stay out of the answer, which would otherwise depend on the database.
static char *among(const GArray *machines) {
    GString *condition = g_string_new("config in (");
    for (unsigned i = 0; i < machines->len; i++) {
        g_autofree char *name = le1_machine_name(&g_array_index(machines, Le1Machine, i));
        g_string_append_printf(condition, "%s'%s'", i ? ", " : "", name);
    }
    return g_string_free(g_string_append_c(condition, ')'), false);
}

typedef struct {
    Le1Session session;
    Le1SearchRequest request;
    Le1SearchResult result;
    const GArray *objectives;
    const char *where;
    GStrv benches;
    Le1Question question; // its mix and limits; the rest follows from the search
    Le1Format format;
} Inquiry;

static void inquiry_clear(Inquiry *inquiry) {
    g_clear_pointer(&inquiry->result.machines, g_array_unref);
    g_strfreev(inquiry->benches);
    le1_session_close(&inquiry->session);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Inquiry, inquiry_clear)

static bool write_models(const Le1Study *study, const Le1Table *best, GError **error) {
    g_autofree Le1Machine *machines = g_new(Le1Machine, best->count);
    for (unsigned row = 0; row < best->count; row++)
        machines[row] = *le1_study_machine(study, best, row);
    g_autofree char *folder = le1_store_beside(study->store, "models");
    return le1_models_write(folder, machines, best->count, error);
}

// Analysis reads the current versions, which another sweep may have changed meanwhile.
static bool check_versions(const Le1Study *study, const GPtrArray *assignments, GError **error) {
    for (unsigned i = 0; study->all->count && i < assignments->len; i++) {
        const Le1Version *version = &((Le1Assignment *)assignments->pdata[i])->source->version;
        g_autofree char *name = le1_version_name(version);
        if (!g_str_equal(name, le1_table_text(study->parts->pdata[i], 0, "version")))
            return le1_fail(error, LE1_ERROR_FAILED,
                            "another version of %s was swept meanwhile; the same command answers"
                            " from the stored results",
                            version->bench);
    }
    return true;
}

static bool answer(const Inquiry *inquiry, GError **error) {
    const GArray *tried = inquiry->result.machines;
    if (tried->len == 0)
        return le1_fail(error, LE1_ERROR_FAILED, "no machine of the space meets %s",
                        inquiry->question.power_cap_mw == 0 ? "--where"
                        : inquiry->where                    ? "--where and --power-cap"
                                                            : "--power-cap");
    g_autoptr(GArray) sizes = g_array_new(false, false, sizeof(Le1Size));
    for (unsigned i = 0; i < inquiry->session.assignments->len; i++) {
        const Le1Version *version =
            &((Le1Assignment *)inquiry->session.assignments->pdata[i])->source->version;
        if (version->size)
            g_array_append_vals(sizes,
                                &(Le1Size){le1_benchmark_find(version->bench), version->size}, 1);
    }
    g_autofree char *refill = g_strdup_printf("%u", g_array_index(tried, Le1Machine, 0).refill);
    g_autofree char *condition = among(tried);
    Le1Question question = inquiry->question;
    question.wish = (Le1Wish){(const char *const *)inquiry->benches, sizes,
                              le1_preset_name(inquiry->request.preset), refill};
    question.conditions = (const char *[]){inquiry->where, NULL};
    question.among = condition;
    g_autoptr(Le1Study) study = le1_study_new(inquiry->session.sweep.store, question, error);
    if (!study || !check_versions(study, inquiry->session.assignments, error))
        return false;
    bool single = inquiry->objectives->len == 1;
    g_autoptr(Le1Table) best = single ? le1_answer_best(study->kept, inquiry->objectives, 1)
                                      : le1_answer_front(study->kept, inquiry->objectives);
    static const char *const verdicts[][2] = {
        {"This front is only the best found; a larger --budget may improve on it",
         "This front is proven: no other machine can do better"},
        {"This machine is only the best found; a larger --budget may improve on it",
         "This machine is proven: no other machine can do better"},
        {"None qualifies, but a larger --budget may find one", "No other can qualify either"}};
    le1_study_note(study, "Tried %u of %" PRIu64 " machines. %s.", tried->len,
                   le1_space_count(inquiry->request.space),
                   verdicts[best->count ? single : 2][inquiry->result.proven]);
    return write_models(study, best, error) &&
           le1_print_machines(study, best, inquiry->objectives, inquiry->format, error);
}

// Tries each set of extensions on one machine, since no round of the search need meet them all.
static bool check_customs(Le1Session *session, const Le1SearchRequest *request, GError **error) {
    g_autoptr(GArray) machines = g_array_new(false, false, sizeof(Le1Machine));
    for (uint32_t i = 0; i < le1_space_value_count(request->space, LE1_AXIS_EXT); i++) {
        Le1Machine machine = le1_machine_scalar();
        le1_space_choose(request->space, LE1_AXIS_EXT, i, &machine);
        g_array_append_val(machines, machine);
    }
    for (unsigned i = 0; i < session->assignments->len; i++)
        le1_assignment_want(session->assignments->pdata[i], request->preset, machines);
    return le1_sweep_check_customs(&session->sweep, session->assignments, machines, error);
}

static bool run(const Le1Options *options, GError **error) {
    g_autoptr(Le1Space) space = le1_options_space(options, error);
    g_autoptr(GArray) objectives = space ? read_objectives(options, error) : NULL;
    g_auto(Inquiry) inquiry = {
        .request.space = space, .objectives = objectives, .where = le1_option(options, "where")};
    Le1Session *session = &inquiry.session;
    if (!objectives || !read_request(options, &inquiry.request, error) ||
        !le1_options_mix_and_limits(options, &inquiry.question, error) ||
        !le1_option_format(options, true, &inquiry.format, error) ||
        !le1_session_open(session, options, error) ||
        !le1_session_add_workloads(session, options, error))
        return false;
    inquiry.benches = weighted_benches(session->assignments, error);
    if (!inquiry.benches)
        return false;
    g_autoptr(Le1Goal) goal = le1_goal_new(objectives, inquiry.where, &inquiry.question,
                                           session->assignments, session->sweep.store, error);
    if (!goal || !check_customs(session, &inquiry.request, error))
        return false;

    le1_say("Searching " LE1_COUNTED " with a budget of %" PRIu64 ".",
            LE1_COUNT(le1_space_count(space), "machine"), inquiry.request.budget);
    session->sweep.keeps_workloads = true;
    session->most_runs =
        MIN(inquiry.request.budget, le1_space_count(space)) * session->assignments->len;
    if (!le1_search(&session->sweep, session->assignments, &inquiry.request, goal, &inquiry.result,
                    error)) {
        le1_session_check_failures(session, NULL);
        return false;
    }
    le1_session_account(session);
    return answer(&inquiry, error) && le1_session_check_failures(session, error);
}

const Le1Command le1_command_search = {
    .name = "search",
    .summary = "Find the best machines of a space that is too large to sweep",
    .examples =
        "search --bench fir --contexts 1-16 --width 1-8 --minimize time_us,area_rel"
        " --budget 300 --seed 1\n"
        "search --bench fir,dct:2 --contexts 1-32 --minimize time_us --where \"power_mw < 200\"\n"
        "search --contexts 1-64 --width 1-16 --name blur -- ./blur in.ppm",
    .shared = LE1_WORKLOAD_OPTIONS " tag axes where opt minimize maximize mix clock power-cap"
                                   " tech max-cycles jobs",
    .own = (const Le1Option[]){{"budget", "N", "The most machines to simulate (default 300)"},
                               {"seed", "N", "The same seed gives the same answer (default 1)"},
                               {"random", NULL, "Sample at random instead, for comparison"},
                               {"format", "FORMAT", "table (default), csv, json or name"},
                               {0}},
    .takes_program = true,
    .takes_sweep_file = true,
    .run = run,
};
