// The sim command, on a dumped launch and on folders that are broken.
#include "tests/sweep/shell.h"

#define CONFIG "4C-2W-2A-1M-2L-2B"

static void dump(void) {
    write_kernel("k", "out[i] = 3 * in[i] + i;");
    run(0, "le1-dse dump --kernel k.sim --config " CONFIG " --out 'dé mo'");
    assert_int_equal(chdir("dé mo"), 0);
}

static void engines_print_and_leave_the_same(G_GNUC_UNUSED void **state) {
    dump();
    const char *fast = run(0, "le1-dse sim model.xml --format json --dram-out fast");
    assert_string_equal(messages(), "");
    assert_string_equal(
        fast, run(0, "le1-dse sim model.xml --format json --dram-out plain --engine plain"));
    run(0, "cmp fast plain && ! cmp -s fast binaries/dram.bin");
    assert_contains(fast, "\"contexts\": [\n  {\"cycles\": ");
}

static void cycles_equal_those_of_a_sweep(G_GNUC_UNUSED void **state) {
    dump();
    run(0, "le1-dse sweep --kernel ../k.sim --config " CONFIG " --refill 0,3");
    const char *total = "--format csv | tail -n 1 | cut -d, -f2";
    const char *at_0 = run(0, "le1-dse sim model.xml --refill 0 %s", total);
    const char *at_3 = run(0, "le1-dse sim model.xml %s", total);
    assert_string_not_equal(at_0, at_3);
    assert_string_equal(at_0, ask("select cycles from totals where contexts = 4 and refill = 0"));
    assert_string_equal(at_3, ask("select cycles from totals where contexts = 4 and refill = 3"));
}

static void broken_folders_are_refused(G_GNUC_UNUSED void **state) {
    static const struct {
        const char *damage;
        int status;
        const char *cause;
    } cases[] = {
        {"rm iram0.bin", 2, "iram0.bin"},
        {"rm dram.bin", 2, "dram.bin"},
        {": > iram0.bin", 2, "empty"},
        {"printf x >> iram0.bin", 2, "whole number of 32-bit words"},
        {"truncate -s 100M dram.bin", 2, "dram.bin"},
        {"printf '\\300\\0\\0\\0' > iram0.bin", 2, "0xc0000000"},
        {"printf '\\200\\0\\0\\0' > iram0.bin", 1, "no code at address 0x4"},
    };
    dump();
    run(0, "mv binaries good");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        run(0, "rm -rf binaries && cp -r good binaries && cd binaries && %s", cases[i].damage);
        assert_string_equal(run(cases[i].status, "le1-dse sim model.xml --dram-out final"), "");
        assert_contains(messages(), cases[i].cause);
        run(1, "test -e final");
    }
}

static void options_are_checked(G_GNUC_UNUSED void **state) {
    dump();
    run(1, "le1-dse sim model.xml --max-cycles 50");
    assert_contains(messages(), "more than 50 cycles");
    run(2, "le1-dse sim model.xml --engine plane");
    assert_contains(messages(), "plain");
    run(2, "le1-dse sim model.xml --refill 1000");
    assert_contains(messages(), "refill");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(engines_print_and_leave_the_same),
        FOLDER_TEST(cycles_equal_those_of_a_sweep),
        FOLDER_TEST(broken_folders_are_refused),
        FOLDER_TEST(options_are_checked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
