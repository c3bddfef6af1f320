// Every benchmark on the cores that ask most of the compiler.
#include "tests/sweep/shell.h"

#define SIZES                                                                                      \
    "binarysearch=1024,bitonic=512,fastwalsh=512,floydwarshall=16,transpose=64,nbody=256,"         \
    "reduction=2048,radixsort=16384,bfs=256,gaussian=8,nw=32,nn=256,aes=128,fir=256,dct=16,sad=32"
#define CORE "1C-4W-4A-2M-2L-2B"

static void every_benchmark_verifies_and_fits_the_measured_iram(void **state) {
    (void)state;
    run(0, "le1-dse sweep --bench all --size " SIZES " --config " CORE "-16R," CORE "-2K," CORE
           "+fpu+loop," CORE "-16R-2K+fpu+loop");
    assert_string_equal(ask("select count(*) from totals where verified and width = 4"), "64");
    assert_string_equal(ask("select bench, config from totals where iram_bytes > 16384"), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(every_benchmark_verifies_and_fits_the_measured_iram),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
