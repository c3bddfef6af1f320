#include "machine/text.h"
#include "tests/machine/support.h"

TEST(files_read_as_people_save_them) {
    static const char *const cases[][2] = {
        {"\xef\xbb\xbfé\r\nb\rc\n\r\nd\r", "é\nb\nc\n\nd\n"}, {"\xef\xbb\xbf", ""}, {"", ""}};
    g_autofree char *folder = make_folder();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = write_file(folder, "text", cases[i][0], -1);
        g_autofree char *text = le1_read_text(path, 100, NULL);
        assert_string_equal(text, cases[i][1]);
    }
    remove_folder(folder);
}

TEST(unreadable_files_say_why) {
    g_autofree char *folder = make_folder();
    g_autofree char *path = write_file(folder, "wide", "\xff\xfe[\0", 4);
    GError *error = NULL;
    assert_null(le1_read_text(path, 4, &error));
    assert_says(&error, "UTF-16");
    assert_null(le1_read_text(path, 3, &error));
    assert_says(&error, "limit of 3 bytes");
    assert_null(le1_read_file("/dev/zero", 1000, &error));
    assert_says(&error, "limit of 1000 bytes");
    assert_null(le1_read_text(folder, 4, &error));
    assert_says(&error, "directory");
    remove_folder(folder);
    assert_null(le1_read_text(path, 4, &error));
    assert_says(&error, "wide: No such file");
}

TEST(lists_lose_spaces_and_gaps) {
    g_auto(GStrv) items = le1_split_list(", a b ,,\tc, ");
    assert_true(g_strv_equal((const char *const *)items, (const char *[]){"a b", "c", NULL}));
}

TEST(slips_find_the_nearest_name) {
    static const char *const names[] = {"banks", "bench", "contexts", "floydwarshall", NULL};
    static const char *const cases[][2] = {{"bnaks", "banks"},
                                           {"BENCH", "bench"},
                                           {"context", "contexts"},
                                           {"floyd", "floydwarshall"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_string_equal(le1_nearest(cases[i][0], names), cases[i][1]);
    g_autofree char *endless = g_strnfill(100000, 'b');
    assert_null(le1_nearest(endless, names));
    GError *error = NULL;
    le1_fail_unknown(&error, "key", "zebra", names);
    assert_says(&error, "unknown key \"zebra\"; the choices are banks, bench,");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_read_as_people_save_them),
        cmocka_unit_test(unreadable_files_say_why),
        cmocka_unit_test(lists_lose_spaces_and_gaps),
        cmocka_unit_test(slips_find_the_nearest_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
