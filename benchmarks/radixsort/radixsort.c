#include "benchmarks/harness.h"

#include <stdlib.h>

enum { DIGIT_BITS = 8, RADIX = 1 << DIGIT_BITS, PERMUTE_GROUP = 64 };

static int compare_keys(const void *left, const void *right) {
    cl_uint a = *(const cl_uint *)left, b = *(const cl_uint *)right;
    return (a > b) - (a < b);
}

static bool run(Bench *bench, uint32_t count) {
    size_t bytes = count * sizeof(cl_uint), digit_bytes = RADIX * sizeof(cl_uint);
    cl_uint *keys = bench_allocate(bench, bytes);
    for (uint32_t i = 0; i < count; i++)
        keys[i] = bench_random(bench);

    cl_mem from = bench_buffer(bench, CL_MEM_READ_WRITE, bytes, keys);
    cl_mem to = bench_buffer(bench, CL_MEM_READ_WRITE, bytes, NULL);
    cl_mem counts = bench_buffer(bench, CL_MEM_READ_WRITE, bytes, NULL);
    cl_mem offsets = bench_buffer(bench, CL_MEM_READ_WRITE, bytes, NULL);
    cl_mem totals = bench_buffer(bench, CL_MEM_READ_WRITE, digit_bytes, NULL);
    cl_mem starts = bench_buffer(bench, CL_MEM_READ_WRITE, digit_bytes, NULL);

    size_t blocks = count / RADIX, permute_group = PERMUTE_GROUP;
    while (blocks % permute_group != 0)
        permute_group--;
    Range each_key = {{count}, {RADIX}}, each_digit = {{RADIX}, {RADIX}};
    Range each_column = {{blocks, RADIX}, {blocks, 1}}, each_entry = {{blocks, RADIX}};
    Range each_block = {{blocks}, {permute_group}};
    for (uint32_t shift = 0; shift < 32; shift += DIGIT_BITS) {
        LAUNCH(bench, "histogram", each_key, BUFFER(from), BUFFER(counts), INTEGER(shift),
               LOCAL(digit_bytes));
        LAUNCH(bench, "ScanArraysdim2", each_column, BUFFER(offsets), BUFFER(counts),
               LOCAL(blocks * sizeof(cl_uint)), BUFFER(totals));
        LAUNCH(bench, "ScanArraysdim1", each_digit, BUFFER(starts), BUFFER(totals),
               LOCAL(digit_bytes));
        LAUNCH(bench, "FixOffset", each_entry, BUFFER(starts), BUFFER(offsets));
        LAUNCH(bench, "permute", each_block, BUFFER(from), BUFFER(offsets), INTEGER(shift),
               LOCAL(permute_group * RADIX * sizeof(cl_ushort)), BUFFER(to));
        cl_mem sorted = to;
        to = from;
        from = sorted;
    }

    qsort(keys, count, sizeof *keys, compare_keys);
    return bench_same("keys", bench_read(bench, from, bytes), keys, bytes);
}

// `permute` keeps places in 16 bits.
const Benchmark benchmark = {RADIX, 1 << 16, RADIX, run};
