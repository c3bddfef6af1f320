// le1-dse pareto: the Pareto front.
#include "dse/cli/command.h"
#include "dse/cli/question.h"

static bool run(const Le1Options *options, GError **error) {
    Le1Format format;
    g_auto(Le1Asked) asked = {0};
    if (!le1_option_format(options, true, &format, error) ||
        !le1_options_question(options, &asked, error))
        return false;
    g_autoptr(Le1Study) study = le1_study_new(asked.store, asked.question, error);
    g_autoptr(GArray) objectives =
        study ? le1_asked_objectives(&asked, study, LE1_FRONT_OBJECTIVES, error) : NULL;
    if (!objectives || !le1_note_idle_contexts(study, error))
        return false;
    g_autoptr(Le1Table) front = le1_answer_front(study->kept, objectives);
    if (front->count) {
        le1_study_note(study, "%u of %u machines are on the front.", front->count,
                       study->kept->count);
        le1_note_shares(study, le1_table_text(front, 0, "config"));
    }
    return le1_print_machines(study, front, objectives, format, error);
}

const Le1Command le1_command_pareto = {
    .name = "pareto",
    .summary = "List the machines that no other beats in every objective",
    .examples = "pareto --bench bitonic\n"
                "pareto --bench bitonic,blur:2 --minimize time_us,energy_uj,area_rel\n"
                "pareto --bench nbody --maximize speedup --minimize power_mw --format csv",
    .shared = LE1_QUESTION_OPTIONS " mix minimize maximize format",
    .run = run,
};
