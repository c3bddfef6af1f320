// Past each limit of docs/limits.md, the refusal comes before the work: under caps on CPU time and
// memory that the work itself would pass.
#include "tests/sweep/shell.h"

#define ONE_MACHINE " --config 1C-1W-1A-1M-1L-1B"
#define MODEL "'" LE1_SOURCE_DIR "/tests/machine/model.xml'"

// Starts a command that may use 1 GB. A sanitizer reserves far more than that for itself.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define CAP_MEMORY ""
#else
#define CAP_MEMORY "ulimit -d 1000000; "
#endif

static void assert_refused(const char *words, const char *cause) {
    run(2, "ulimit -t 10; " CAP_MEMORY "le1-dse %s", words);
    assert_contains(messages(), cause);
}

static void assert_launch_refused(const char *launch, const char *cause) {
    write_file("k.cl", "kernel void k(global int *out, local int *own) { *out = *own = 1; }");
    run(0, "printf 'k.cl k %s' >k.sim", launch);
    assert_refused("sweep --kernel k.sim" ONE_MACHINE, cause);
}

static void launches(G_GNUC_UNUSED void **state) {
#define SMALL_BUFFERS "\\n<size=4 fill=0>\\n<size=4>"
    assert_launch_refused("536870913 1 1  1 1 1" SMALL_BUFFERS, "at most 536870912 work-items");
    assert_launch_refused("65536 65536 65536  16 16 16" SMALL_BUFFERS, "at most 536870912");
    assert_launch_refused("4097 1 1  4097 1 1" SMALL_BUFFERS, "at most 4096 work-items");
    assert_launch_refused("1 1 1  1 1 1\\n<size=2147483652 fill=0>\\n<size=4>", "to 2147483648");
    assert_launch_refused("1 1 1  1 1 1\\n<size=4 fill=0>\\n<size=16777220>", "16384 KiB");
}

static void files(G_GNUC_UNUSED void **state) {
    run(0, "truncate -s 2G huge.ini huge.xml huge.csv huge.cl huge.sim");
    write_file("k.sim", "huge.cl k 1 1 1 1 1 1");
    assert_refused("sweep huge.ini", "limit of 16777216 bytes");
    assert_refused("sweep --kernel k.sim", "limit of 16777216 bytes");
    assert_refused("sweep --kernel huge.sim", "limit of 1073741824 bytes");
    assert_refused("reprice --show --tech huge.ini", "limit of 1048576 bytes");
    assert_refused("sim huge.xml", "limit of 1048576 bytes");
    assert_refused("import huge.csv", "limit of 268435456 bytes");
}

static void models(G_GNUC_UNUSED void **state) {
    run(0, "yes '<galaxy>' | head -n 100000 >deep.xml");
    assert_refused("sim deep.xml", "depth");
    static const char *const sizes[] = {"DRAM_SIZE", "STACK_SIZE", "IRAM_SIZE"};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        run(0, "sed 's/<%s>[^<]*/<%s>0x3fffff/' " MODEL " >large.xml", sizes[i], sizes[i]);
        assert_refused("sim large.xml", sizes[i]);
    }
}

static void options(G_GNUC_UNUSED void **state) {
    assert_refused("sweep --bench fir --contexts 1-64 --width 1-16 --muls 1-16 --lsus 1-16"
                   " --refill 0-64 --regs 16-64",
                   "limit is 1000000");
    assert_refused("sweep --bench fir --contexts 1-4000000000", "64");
    assert_refused("sweep --bench fir --ext $(seq -s , -f op:f%g 1025)", "1024 values");
    assert_refused("sweep --bench fir --ext $(seq -s + -f op:f%g 5)", "4 custom operations");
    assert_refused("sweep --bench fir --ext $(seq -s + -f op:f%024g 4)", "91 characters");
    assert_refused("sweep --bench fir --shard 1/100001", "100000");
    assert_refused("sweep --bench fir --jobs 1025", "1024");
    assert_refused("search --bench fir --budget 100001", "100000");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(launches),
        FOLDER_TEST(files),
        FOLDER_TEST(models),
        FOLDER_TEST(options),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
