// le1-dse report: one HTML page.
#include "dse/report/report.h"
#include "dse/cli/command.h"
#include "dse/cli/output.h"
#include "dse/cli/question.h"

static bool run(const Le1Options *options, GError **error) {
    g_auto(Le1Asked) asked = {0};
    g_auto(Le1Subject) subject = {0};
    if (!le1_options_subject(options, &asked, &subject, error))
        return false;
    const char *out = le1_option(options, "out");
    g_autofree char *path = !out ? le1_store_beside(asked.store, "report.html")
                            : g_file_test(out, G_FILE_TEST_IS_DIR) || g_str_has_suffix(out, "/")
                                ? g_build_filename(out, "report.html", NULL)
                                : g_strdup(out);
    g_autoptr(GString) page = le1_report(&subject, error);
    if (!page || !le1_write_output(path, page->str, page->len, error))
        return false;
    puts(path);
    return true;
}

const Le1Command le1_command_report = {
    .name = "report",
    .summary = "Write one HTML page with the recommended machines, plots and tables",
    .examples = "report --out report.html\n"
                "report --bench bitonic,nbody:2 --where \"power_mw < 100\"",
    .shared = LE1_QUESTION_OPTIONS " mix minimize maximize baseline",
    .own =
        (const Le1Option[]){
            {"out", "FILE", "The page (default: report.html beside the database)", LE1_OPTION_PATH},
            {0}},
    .run = run,
};
