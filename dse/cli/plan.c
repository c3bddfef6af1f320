// le1-dse plan: a machine for each launch.
#include "dse/analysis/plan.h"
#include "dse/cli/command.h"
#include "dse/cli/question.h"

static bool run(const Le1Options *options, GError **error) {
    Le1Format format;
    double reconfig_us;
    g_auto(Le1Asked) asked = {0};
    if (!le1_option_given(options, "reconfig-us"))
        return le1_fail(error, LE1_ERROR_INPUT,
                        "give the time that a change of machine takes, as in --reconfig-us 200");
    if (!le1_option_format(options, false, &format, error) ||
        !le1_option_real(options, "reconfig-us", &reconfig_us, error) ||
        !le1_options_question(options, &asked, error))
        return false;
    g_autoptr(Le1Study) study = le1_study_new(asked.store, asked.question, error);
    g_autoptr(Le1Plan) plan = study ? le1_plan_new(study, reconfig_us, error) : NULL;
    if (!plan)
        return false;
    le1_print_table(plan->launches, (const char *const *)plan->launches->columns, format);
    le1_study_note(study, "The plan takes %.7g us, with %u reconfiguration%s.", plan->time_us,
                   plan->changes, plan->changes == 1 ? "" : "s");
    le1_study_note(study, "The best single machine, %s, takes %.7g us: %.3f times as long.",
                   plan->single, plan->single_time_us, plan->single_time_us / plan->time_us);
    le1_say_notes(study);
    return true;
}

const Le1Command le1_command_plan = {
    .name = "plan",
    .summary = "Choose a machine for each launch, on an FPGA that can be reconfigured",
    .examples = "plan --bench radixsort --reconfig-us 200 --where \"area_rel <= 4\"\n"
                "plan --bench bfs --reconfig-us 0 --clock 100 --format json",
    .shared = LE1_QUESTION_OPTIONS " format",
    .own = (const Le1Option[]){{"reconfig-us", "US", "The time that each change of machine takes"},
                               {0}},
    .run = run,
};
