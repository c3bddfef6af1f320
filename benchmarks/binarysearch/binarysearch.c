#include "benchmarks/harness.h"

enum { RANGES = 1024, GROUP = 128 };

// The index of the first key that is not below `wanted`.
static uint32_t search(const cl_uint *keys, uint32_t low, uint32_t high, cl_uint wanted) {
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (keys[middle] < wanted)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool run(Bench *bench, uint32_t count) {
    cl_uint *keys = bench_allocate(bench, count * sizeof *keys);
    for (uint32_t i = 1; i < count; i++)
        keys[i] = keys[i - 1] + 1 + bench_below(bench, 8);
    cl_uint wanted = keys[bench_below(bench, count)];

    uint32_t length = count / RANGES;
    cl_uint2 ranges[RANGES];
    for (uint32_t i = 0; i < RANGES; i++)
        ranges[i] = (cl_uint2){{keys[i * length], keys[(i + 1) * length - 1]}};
    cl_mem range_buffer = bench_buffer(bench, CL_MEM_READ_ONLY, sizeof ranges, ranges);
    cl_mem result_buffer = bench_buffer(bench, CL_MEM_WRITE_ONLY, sizeof(cl_uint2), &(cl_uint2){0});
    Range range = {{RANGES}, {GROUP}};
    LAUNCH(bench, "binarySearch", range, BUFFER(result_buffer), BUFFER(range_buffer),
           INTEGER(wanted));

    const cl_uint2 *result = bench_read(bench, result_buffer, sizeof *result);
    uint32_t first = at_most(result->x, RANGES - 1) * length;
    uint32_t index = search(keys, 0, count, wanted);
    return bench_same("range", result, &(cl_uint2){{index / length, 1}}, sizeof *result) &&
           search(keys, first, first + length, wanted) == index;
}

const Benchmark benchmark = {RANGES, 1 << 26, RANGES, run};
