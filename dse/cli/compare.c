// le1-dse compare: two versions side by side.
#include "dse/analysis/compare.h"
#include "dse/cli/command.h"
#include "dse/cli/question.h"

static bool run(const Le1Options *options, GError **error) {
    static const char *const brief[] = {"kernel",        "config",  "cycles_before",
                                        "cycles_after",  "speedup", "time_us_before",
                                        "time_us_after", NULL};
    Le1Format format;
    g_auto(Le1Asked) asked = {0};
    if (!le1_option_format(options, false, &format, error) ||
        !le1_options_question(options, &asked, error))
        return false;
    asked.question.wish.benches = le1_operands(options);
    g_autoptr(Le1Study) study = le1_study_new(asked.store, asked.question, error);
    if (!study)
        return false;
    if (study->parts->len != 2)
        return le1_fail(error, LE1_ERROR_INPUT, "name two versions, as in: blur@before blur");
    g_autoptr(Le1Table) rows =
        le1_study_has_machines(study, error) ? le1_compare(study, error) : NULL;
    if (!rows)
        return false;
    le1_print_table(rows, format == LE1_FORMAT_TABLE ? brief : (const char *const *)rows->columns,
                    format);
    le1_say_notes(study);
    return true;
}

const Le1Command le1_command_compare = {
    .name = "compare",
    .summary = "Show what changed between two versions of a workload",
    .operands = "BEFORE AFTER",
    .least_operands = 2,
    .most_operands = 2,
    .examples = "compare blur@before blur\n"
                "compare blur@before blur@after --contexts 4 --format csv",
    .shared = LE1_EXPERIMENT_OPTIONS " format",
    .run = run,
};
