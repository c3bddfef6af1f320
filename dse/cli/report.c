#include "dse/report/report.h"
#include "dse/cli/command.h"
#include "dse/cli/question.h"

// It replaces an earlier report, but never a database named by mistake.
static bool write_page(const GString *page, const char *path, GError **error) {
    static const char database[] = "SQLite format 3";
    g_autoptr(GMappedFile) old = g_mapped_file_new(path, false, NULL);
    if (old && g_mapped_file_get_length(old) >= sizeof database &&
        memcmp(g_mapped_file_get_contents(old), database, sizeof database) == 0)
        return le1_fail(error, LE1_ERROR_INPUT, "--out: %s is a database", path);
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0777); // the write reports any failure
    return g_file_set_contents(path, page->str, (gssize)page->len, error);
}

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
    if (!page || !write_page(page, path, error))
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
