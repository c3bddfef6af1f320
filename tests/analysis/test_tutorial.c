// Runs the commands of docs/tutorial.md, on real sweeps.
#include "tests/analysis/support.h"

static void the_tutorial_ends_with_a_machine_within_its_budget(void **state) {
    (void)state;
    run(0,
        "cp -r '%s/examples' .\n"
        "sed -n '/^```sh$/,/^```$/{/^```/!p}' '%s/docs/tutorial.md' >steps\n"
        "sh -e steps",
        LE1_SOURCE_DIR, LE1_SOURCE_DIR);
    g_autoptr(Le1Table) best =
        query("results/results.db", "SELECT config FROM totals WHERE power_mw < 100 AND verified"
                                    " ORDER BY time_us, area_rel LIMIT 1");
    g_autofree char *model = g_strdup_printf("chip/%s.xml", le1_table_text(best, 0, "config"));
    assert_true(g_file_test(model, G_FILE_TEST_EXISTS));
    assert_true(g_file_test("results/report.html", G_FILE_TEST_EXISTS));
    assert_contains(messages(), "times as fast as blur@before over 240 machines");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(the_tutorial_ends_with_a_machine_within_its_budget),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
