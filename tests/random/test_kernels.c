// Random kernels give the same results as on PoCL. scripts/random-kernels tries many more.
#include "tests/random/compare.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include <cmocka.h>

#define KEPT LE1_SOURCE_DIR "/tests/random/kept"

static int set_up(void **comparer) {
    *comparer = comparer_new();
    return 0;
}

static int tear_down(void **comparer) {
    comparer_free(*comparer);
    return 0;
}

static void the_first_seeds_agree(void **comparer) {
    assert_int_equal(compare_seeds(*comparer, 0, 140), 0);
    CustomRuns customs = comparer_custom_runs(*comparer);
    assert_true(customs.runs >= 60);
    assert_true(customs.too_large <= customs.runs / 4);
}

static void kernels_that_once_failed_agree(void **comparer) {
    g_autoptr(GDir) folder = g_dir_open(KEPT, 0, NULL);
    assert_non_null(folder);
    for (const char *name; (name = g_dir_read_name(folder));) {
        g_autofree char *path = g_build_filename(KEPT, name, NULL), *text = NULL;
        assert_true(g_file_get_contents(path, &text, NULL, NULL));
        assert_int_equal(compare_kernels(*comparer, text), 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(kernels_that_once_failed_agree),
                                       cmocka_unit_test(the_first_seeds_agree)};
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
