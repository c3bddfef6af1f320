// The benchmarks before two outside judges, PoCL and Oclgrind.
#include <glib.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

typedef struct {
    const char *name;
    unsigned size;
} Benchmark;

static const Benchmark benchmarks[] = {
#define BENCHMARK(name, size, ...) {#name, size},
#include "benchmarks/benchmarks.def"
#undef BENCHMARK
};

// Runs a benchmark behind the words of `judge`. Returns its exit status and its messages.
static int run(const char *judge, const char *name, const char *size, char **messages) {
    g_autofree char *path = g_build_filename(LE1_BUILD_DIR, "benchmarks", name, NULL);
    g_autofree char *quoted = g_shell_quote(path), *output = NULL;
    g_autofree char *command = g_strdup_printf("%s %s --size %s", judge, quoted, size);
    int status = 0;
    assert_true(g_spawn_command_line_sync(command, &output, messages, &status, NULL));
    assert_true(WIFEXITED(status));
    return WEXITSTATUS(status);
}

// The first size that the benchmark offers instead of one that it refuses.
static char *offered_size(const char *name, unsigned refused) {
    g_autofree char *size = g_strdup_printf("%u", refused), *messages = NULL;
    if (run("env OCL_ICD_VENDORS=none", name, size, &messages) != 2)
        return g_steal_pointer(&size); // it took the size, and then found no device
    const char *offer = strstr(messages, "nearest");
    assert_non_null(offer);
    offer += strcspn(offer, G_CSET_DIGITS);
    return g_strndup(offer, strspn(offer, G_CSET_DIGITS));
}

static void assert_exits(const char *judge, const char *name, const char *size, int expected,
                         const char *message) {
    g_autofree char *messages = NULL;
    int status = run(judge, name, size, &messages);
    if (status != expected || (message ? !strstr(messages, message) : *messages))
        fail_msg("%s %s --size %s: exit status %d\n%s", judge, name, size, status, messages);
}

static void passes_on_pocl(void **state) {
    const Benchmark *benchmark = *state;
    g_autofree char *size = offered_size(benchmark->name, benchmark->size / 4 * 3);
    assert_exits("env OCL_ICD_VENDORS=" LE1_POCL, benchmark->name, size, 0, NULL);
}

// Oclgrind exits with 0 after an invalid access, so it must also be silent.
static void passes_under_oclgrind(void **state) {
    const Benchmark *benchmark = *state;
    g_autofree char *size = offered_size(benchmark->name, benchmark->size / 8);
    assert_exits(LE1_OCLGRIND, benchmark->name, size, 0, NULL);
}

static void notices_a_kernel_that_does_nothing(void **state) {
    const Benchmark *benchmark = *state;
    g_autofree char *size = offered_size(benchmark->name, benchmark->size / 8);
    assert_exits(LE1_OCLGRIND " --build-options '-Dget_global_id(d)=({return;0;}) "
                              "-Dget_group_id(d)=({return;0;})'",
                 benchmark->name, size, 1, "wrong");
}

static void refused_sizes_name_the_nearest(G_GNUC_UNUSED void **state) {
    assert_exits("", "bitonic", "1000", 2, "the nearest sizes are 512 and 1024");
    assert_exits("", "transpose", "100", 2, "the nearest sizes are 64 and 128");
    assert_exits("", "nbody", "0", 2, "the nearest size is 256");
    assert_exits("", "radixsort", "99999999999999999999", 2, "the nearest size is 65536");
    assert_exits("", "nw", "-16", 2, "usage");
}

int main(void) {
    int failed = cmocka_run_group_tests_name(
        "sizes", (struct CMUnitTest[]){cmocka_unit_test(refused_sizes_name_the_nearest)}, NULL,
        NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(benchmarks); i++) {
        void *benchmark = (void *)&benchmarks[i];
        const struct CMUnitTest tests[] = {
            cmocka_unit_test_prestate(passes_on_pocl, benchmark),
            cmocka_unit_test_prestate(passes_under_oclgrind, benchmark),
            cmocka_unit_test_prestate(notices_a_kernel_that_does_nothing, benchmark),
        };
        failed += cmocka_run_group_tests_name(benchmarks[i].name, tests, NULL, NULL);
    }
    return failed != 0;
}
