// le1-dse best: the best machines for some objectives.
#include "dse/cli/command.h"
#include "dse/cli/question.h"

static bool run(const Le1Options *options, GError **error) {
    Le1Format format;
    g_auto(Le1Asked) asked = {0};
    if (!le1_option_format(options, true, &format, error))
        return false;
    uint64_t count = format == LE1_FORMAT_TABLE ? 5 : 1;
    if (!le1_option_integer(options, "top", 1, G_MAXINT, &count, error) ||
        !le1_options_question(options, &asked, error))
        return false;
    g_autoptr(Le1Study) study = le1_study_new(asked.store, asked.question, error);
    g_autoptr(GArray) objectives =
        study ? le1_asked_objectives(&asked, study, LE1_BEST_OBJECTIVES, error) : NULL;
    if (!objectives)
        return false;
    g_autoptr(Le1Table) best = le1_answer_best(study->kept, objectives, count);
    return le1_note_idle_contexts(study, error) &&
           le1_note_winner(study, best, objectives, error) &&
           le1_print_machines(study, best, objectives, format, error);
}

const Le1Command le1_command_best = {
    .name = "best",
    .summary = "Find the best machine for a workload or a mix, within a budget",
    .examples = "best --bench bitonic --minimize time_us --where \"power_mw < 100\"\n"
                "best --bench bitonic,nbody:2 --minimize energy_uj\n"
                "best --bench radixsort/permute --power-cap 60 --format name",
    .shared = LE1_QUESTION_OPTIONS " mix minimize maximize",
    .own = (const Le1Option[]){{"top", "N", "How many machines (default: 5 in a table, else 1)"},
                               {"format", "FORMAT", "table (default), csv, json or name"},
                               {0}},
    .run = run,
};
