// What `cmake --install` gives, used from an empty folder.
#include "tests/sweep/shell.h"

// Naming the one component keeps the manifest of a real installation as it is.
#define INSTALL "'" LE1_CMAKE "' --install '" LE1_BUILD_DIR "' --component Unspecified"
#define TWO_MACHINES "--config 1C-1W-1A-1M-1L-1B,2C-2W-2A-1M-1L-2B"

static void an_installed_copy_stands_alone(G_GNUC_UNUSED void **state) {
    run(0, INSTALL " --prefix tree");
    run(0, "grep -q \"^$(pwd -P)/tree/.*le1-opencl.so$\" tree/libexec/le1-dse/le1.icd");
    run(0, "cp '" LE1_BUILD_DIR "/tests/workload/example_blur' blur");
    run(0, "tree/bin/le1-dse sweep --bench bitonic --size 512 " TWO_MACHINES);
    run(0, "tree/bin/le1-dse sweep " TWO_MACHINES " -- ./blur 32");
    run(0, "tree/bin/le1-dse sweep --kernel tree/share/le1-dse/examples/scan.sim " TWO_MACHINES);
    run(0, "tree/bin/le1-dse plot cycles --bench bitonic && ls results/plots/*.svg");
    assert_string_equal(ask("select count(*) from totals where verified"), "6");

    // The database alone is enough to go on with the user's program.
    run(0, "rm blur && mv results/results.db copy.db && rm -r results");
    run(0, "tree/bin/le1-dse sweep --db copy.db --bench blur --config 4C-2W-2A-1M-1L-4B");
    assert_contains(
        run(0, "tree/bin/le1-dse profile --db copy.db --bench blur --config 2C-2W-2A-1M-1L-2B"),
        "blur");

    // It uses its own driver, not the build's.
    run(0, "rm tree/libexec/le1-dse/*.so");
    run(1, "tree/bin/le1-dse sweep --bench bitonic --size 512 " TWO_MACHINES);
}

static void a_system_prefix_registers_the_driver(G_GNUC_UNUSED void **state) {
    run(0, "DESTDIR=$PWD/root " INSTALL " --prefix /usr");
    assert_string_equal(run(0, "cat root/etc/OpenCL/vendors/le1.icd"),
                        "/usr/libexec/le1-dse/lible1-opencl.so");
    run(0, "test -f root/usr/libexec/le1-dse/lible1-opencl.so");
}

static void no_library_is_taken_from_the_working_directory(G_GNUC_UNUSED void **state) {
    write_file("libglib-2.0.so.0", "not a library");
    run(0, "le1-dse --version");
    run(0, "OCL_ICD_VENDORS='" LE1_BUILD_DIR "/le1.icd' '" LE1_BUILD_DIR
           "/benchmarks/bitonic' --size 2");
}

static void the_man_page_has_every_command_and_option(G_GNUC_UNUSED void **state) {
    const char *page = run(0, "groff -man -ww -Tascii -P-cbou -rLL=200n '" LE1_BUILD_DIR
                              "/packaging/le1-dse.1' | tr -s ' \\n' ' '");
    assert_string_equal(messages(), "");
#define COMMAND(name) #name,
    static const char *const commands[] = {
#include "dse/cli/commands.def"
    };
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_auto(GStrv) lines = g_strsplit(
            run(0, "le1-dse help %s | sed -n 's/^\\(Usage:\\)\\?  *//p' | tr -s ' '", commands[i]),
            "\n", 0);
        assert_true(g_strv_length(lines) > 2);
        for (char **line = lines; *line; line++)
            assert_contains(page, *line);
    }
}

static const char *completed(const char *words) {
    return run(0,
               "source '" LE1_SOURCE_DIR "/packaging/completion.bash'; COMP_WORDS=(le1-dse %s);"
               " COMP_CWORD=$((${#COMP_WORDS[@]} - 1));"
               " _le1_dse le1-dse \"${COMP_WORDS[-1]}\" \"${COMP_WORDS[-2]}\";"
               " echo \"${COMPREPLY[*]}\"",
               words);
}

static void bash_completes_commands_options_and_values(G_GNUC_UNUSED void **state) {
    assert_string_equal(completed("sw"), "sweep");
    assert_string_equal(completed("sweep --cont"), "--contexts");
    assert_string_equal(completed("sweep --jo"), "--jobs");
    assert_string_equal(completed("sim --cont"), "");
    assert_string_equal(completed("sweep --bench fir,bito"), "fir,bitonic");
    assert_string_equal(completed("sweep --bench the"), "thesis");
    assert_string_equal(completed("profile --config 8C-1W-1A-1M-1L-8"), "8C-1W-1A-1M-1L-8B");
    assert_string_equal(completed("sim --engine ''"), "fast plain");
    assert_string_equal(completed("plot spe"), "speedup");
    assert_string_equal(completed("plot --out spe"), "");
    assert_string_equal(completed("sweep -- ./blur --cont"), "");
    assert_string_equal(completed("nonsense --d"), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(an_installed_copy_stands_alone),
        FOLDER_TEST(a_system_prefix_registers_the_driver),
        FOLDER_TEST(no_library_is_taken_from_the_working_directory),
        FOLDER_TEST(the_man_page_has_every_command_and_option),
        FOLDER_TEST(bash_completes_commands_options_and_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
