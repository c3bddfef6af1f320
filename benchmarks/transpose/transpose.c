#include "benchmarks/harness.h"

enum { TILE = 4, GROUP_SIDE = 16, BLOCK = TILE * GROUP_SIDE };

static bool run(Bench *bench, uint32_t side) {
    size_t bytes = sizeof(float) * side * side;
    float *matrix = bench_allocate(bench, bytes);
    float *transposed = bench_allocate(bench, bytes);
    for (uint32_t y = 0; y < side; y++)
        for (uint32_t x = 0; x < side; x++)
            transposed[x * side + y] = matrix[y * side + x] = bench_between(bench, 0, 255);

    cl_mem input = bench_buffer(bench, CL_MEM_READ_ONLY, bytes, matrix);
    cl_mem output = bench_buffer(bench, CL_MEM_WRITE_ONLY, bytes, NULL);
    Range range = {{side / TILE, side / TILE}, {GROUP_SIDE, GROUP_SIDE}};
    LAUNCH(bench, "matrixTranspose", range, BUFFER(output), BUFFER(input),
           LOCAL(sizeof(float) * BLOCK * BLOCK));

    return bench_same("matrix", bench_read(bench, output, bytes), transposed, bytes);
}

const Benchmark benchmark = {BLOCK, 8192, BLOCK, run};
