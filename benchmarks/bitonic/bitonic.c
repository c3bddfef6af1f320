#include "benchmarks/harness.h"

enum { KEY_VALUES = 256, GROUP = 256, DESCENDING = 0 };

static void sort_descending(cl_uint *keys, uint32_t count) {
    uint32_t occurrences[KEY_VALUES] = {0};
    for (uint32_t i = 0; i < count; i++)
        occurrences[keys[i]]++;
    for (uint32_t key = KEY_VALUES; key-- > 0;)
        for (uint32_t i = 0; i < occurrences[key]; i++)
            *keys++ = key;
}

static bool run(Bench *bench, uint32_t count) {
    size_t bytes = count * sizeof(cl_uint);
    cl_uint *keys = bench_allocate(bench, bytes);
    for (uint32_t i = 0; i < count; i++)
        keys[i] = bench_below(bench, KEY_VALUES);

    cl_mem buffer = bench_buffer(bench, CL_MEM_READ_WRITE, bytes, keys);
    Range range = {{count / 2}, {at_most(count / 2, GROUP)}};
    for (uint32_t stage = 0; 2u << stage <= count; stage++)
        for (uint32_t pass = 0; pass <= stage; pass++)
            LAUNCH(bench, "bitonicSort", range, BUFFER(buffer), INTEGER(stage), INTEGER(pass),
                   INTEGER(DESCENDING));

    sort_descending(keys, count);
    return bench_same("keys", bench_read(bench, buffer, bytes), keys, bytes);
}

const Benchmark benchmark = {2, 1 << 26, POWER_OF_TWO, run};
