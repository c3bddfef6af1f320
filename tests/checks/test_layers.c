// The check of the folders' direction sees each kind of wrong include.
#include "tests/sweep/shell.h"

#define CHECK "'" LE1_SOURCE_DIR "/scripts/check-layers' tree"

// The check's words about a tree of one file with one include.
static const char *checked(int status, const char *file, const char *included) {
    return run(status, "rm -rf tree; echo '#include %s' | install -D /dev/stdin tree/%s; " CHECK,
               included, file);
}

static void includes_in_the_designs_direction_pass(G_GNUC_UNUSED void **state) {
    checked(0, "driver/api/a.c", "\"driver/workload/a.h\"");
    checked(0, "machine/silicon/a.h", "\"machine/a.h\"");
    checked(0, "dse/sweep/a.c", "\"benchmarks/benchmarks.def\"");
    checked(0, "benchmarks/a.c", "<CL/cl.h>");
}

static void others_fail(G_GNUC_UNUSED void **state) {
    assert_string_equal(checked(1, "driver/workload/a.c", "\"driver/api/a.h\""),
                        "driver/workload/a.c:1: driver/workload/ may not include driver/api/a.h");
    checked(1, "simulator/fast/a.h", "<compiler/a.h>");
    checked(1, "compiler/runtime/a.cl", "\"simulator/a.h\"");
    checked(1, "machine/a.c", "\"machine/../dse/a.h\"");
    checked(1, "machine/a.c", "\"./dse/a.h\"");
    checked(1, "dse/a.c", "\"benchmarks/harness.h\"");
    checked(1, "dse/a.c", "\"tests/sweep/shell.h\"");
    checked(1, "examples/a.c", "\"machine/a.h\"");
}

static void nothing_passes_unseen(G_GNUC_UNUSED void **state) {
    assert_contains(run(1, "mkdir tree; " CHECK), "no C files");
    assert_contains(checked(1, "driver/new/a.c", "<glib.h>"), "has no row");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(includes_in_the_designs_direction_pass),
        FOLDER_TEST(others_fail),
        FOLDER_TEST(nothing_passes_unseen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
