// What users stored with the first release opens whole in every later one.
//
// That release made every file of first-release.tar.gz, so never make it again. Its results.db has
// two tagged versions of `stats`, a host program with two kernels, a header, local memory, floats
// and an atomic, which asks for the count of compute units. It also has a failure, an imported row
// and the technology mine.ini. answers.csv is what that release answered to queries.sql.
#include "tests/sweep/shell.h"

#define EXTENDED "2C-4W-4A-2M-2L-2B+fpu+mac+simd+loop+op:mix32"

static void unpack(void) {
    run(0, "tar -xzf '" LE1_SOURCE_DIR "/tests/sweep/first-release.tar.gz'");
}

static void assert_whole(const char *database) {
    run(0,
        "while read -r sql; do le1-dse query --db %s --format csv \"$sql\"; done < queries.sql |"
        " diff answers.csv -",
        database);
}

static void its_database_answers_as_it_did(G_GNUC_UNUSED void **state) {
    unpack();
    assert_whole("results.db");
    assert_string_equal(run(0, "le1-dse best --db results.db --minimize cycles --format name"),
                        "4C-4W-4A-2M-2L-4B-32R-2K");
    assert_contains(messages(), "technology mine");
    assert_contains(run(0, "le1-dse compare --db results.db stats@before stats"), "total");
    run(0, "le1-dse reprice --db copy.db --show --tech mine.ini | grep -x 'gate_fj = 1.25'");
    run(0, "le1-dse merge --db copy.db results.db && le1-dse reprice --db copy.db --tech mine.ini");
    assert_whole("copy.db");
}

static void its_recording_can_be_profiled(G_GNUC_UNUSED void **state) {
    unpack();
    const char *lines = run(0, "le1-dse profile --db results.db --bench stats --by line"
                               " --config 4C-2W-2A-1M-1L-2B");
    assert_contains(lines, "out[i] = gain * sqrt(");
    assert_contains(lines, "part[own] += part[own + step];");
}

static void its_recording_can_be_swept_on_more_machines(G_GNUC_UNUSED void **state) {
    unpack();
    const char *stored = "sqlite3 results.db \"select config, kernel, cycles from history"
                         " where tag = 'before' or tag = 'after' and opt = 'full' and config in"
                         " ('1C-1W-1A-1M-1L-1B', '2C-2W-2A-1M-1L-2B') order by 1, 2, 3\"";
    const char *before = run(0, "%s", stored);
    run(0, "le1-dse sweep study.ini");
    run(0, "le1-dse sweep --db results.db --bench stats --config " EXTENDED " --opt unroll");
    assert_string_equal(run(0, "sqlite3 results.db \"select count(*), min(verified) from totals"
                               " where banks = 1 and contexts > 1 or opt = 'unroll'\""),
                        "6|1");
    assert_string_equal(run(0, "%s", stored), before);
}

static void its_dump_takes_the_same_cycles(G_GNUC_UNUSED void **state) {
    unpack();
    run(0, "le1-dse sim dump/model.xml --format csv | diff dump/counters.csv -");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(its_database_answers_as_it_did),
        FOLDER_TEST(its_recording_can_be_profiled),
        FOLDER_TEST(its_recording_can_be_swept_on_more_machines),
        FOLDER_TEST(its_dump_takes_the_same_cycles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
