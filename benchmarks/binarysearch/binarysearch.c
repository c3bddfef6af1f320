#include "benchmarks/harness.h"

enum { RANGES = 1024, GROUP = 128 };

static bool run(Bench *bench, uint32_t count) {
    cl_uint *keys = bench_allocate(bench, count * sizeof *keys);
    for (uint32_t i = 1; i < count; i++)
        keys[i] = keys[i - 1] + 1 + bench_below(bench, 8);
    uint32_t wanted = bench_below(bench, count);

    uint32_t length = count / RANGES;
    cl_uint2 ranges[RANGES];
    for (uint32_t i = 0; i < RANGES; i++)
        ranges[i] = (cl_uint2){{keys[i * length], keys[(i + 1) * length - 1]}};
    cl_mem range_buffer = bench_buffer(bench, CL_MEM_READ_ONLY, sizeof ranges, ranges);
    cl_mem result_buffer = bench_buffer(bench, CL_MEM_WRITE_ONLY, sizeof(cl_uint2), &(cl_uint2){0});
    Range range = {{RANGES}, {GROUP}};
    LAUNCH(bench, "binarySearch", range, BUFFER(result_buffer), BUFFER(range_buffer),
           INTEGER(keys[wanted]));

    const cl_uint2 *result = bench_read(bench, result_buffer, sizeof *result);
    return bench_same("range", result, &(cl_uint2){{wanted / length, 1}}, sizeof *result);
}

const Benchmark benchmark = {RANGES, 1 << 26, RANGES, run};
