#include "benchmarks/harness.h"

enum { GROUP = 256, LANES = 4, GROUP_VALUES = 2 * GROUP * LANES, MAX_VALUE = 5, REPEATS = 7 };

static cl_uint sum(const cl_uint *values, size_t count) {
    cl_uint total = 0;
    for (size_t i = 0; i < count; i++)
        total += values[i];
    return total;
}

static bool run(Bench *bench, uint32_t count) {
    cl_uint *values = bench_allocate(bench, count * sizeof *values);
    for (uint32_t i = 0; i < count; i++)
        values[i] = bench_below(bench, MAX_VALUE + 1);

    size_t groups = count / GROUP_VALUES;
    cl_mem input = bench_buffer(bench, CL_MEM_READ_ONLY, count * sizeof *values, values);
    cl_mem output = bench_buffer(bench, CL_MEM_WRITE_ONLY, groups * sizeof(cl_uint4), NULL);
    Range range = {{groups * GROUP}, {GROUP}};
    for (int repeat = 0; repeat < REPEATS; repeat++)
        LAUNCH(bench, "reduce", range, BUFFER(input), BUFFER(output),
               LOCAL(GROUP * sizeof(cl_uint4)));

    const cl_uint *sums = bench_read(bench, output, groups * sizeof(cl_uint4));
    return bench_close("sum", 0, sum(sums, groups * LANES), sum(values, count), 0);
}

const Benchmark benchmark = {GROUP_VALUES, 1 << 26, GROUP_VALUES, run};
