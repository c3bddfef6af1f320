#include "benchmarks/harness.h"

#include <math.h>

enum { BLOCK = 8, BASIS_BITS = 12, KEPT_BITS = 3 };

// From its definition, so that it checks the kernel's table.
static void make_basis(int basis[BLOCK][BLOCK]) {
    for (int u = 0; u < BLOCK; u++)
        for (int x = 0; x < BLOCK; x++)
            basis[u][x] = (int)lround(ldexp(sqrt((u ? 2.0 : 1.0) / BLOCK), BASIS_BITS) *
                                      cos((2 * x + 1) * u * M_PI / (2 * BLOCK)));
}

// Transforms eight values that lie `stride` apart, in place, and drops `bits` of fraction.
static void transform(cl_short *values, size_t stride, int basis[BLOCK][BLOCK], int bits) {
    int sums[BLOCK] = {0};
    for (int u = 0; u < BLOCK; u++)
        for (int k = 0; k < BLOCK; k++)
            sums[u] += values[k * stride] * basis[u][k];
    for (int u = 0; u < BLOCK; u++)
        values[u * stride] = (cl_short)((sums[u] + (1 << (bits - 1))) >> bits);
}

static bool run(Bench *bench, uint32_t side) {
    size_t count = (size_t)side * side, bytes = count * sizeof(cl_short);
    cl_uchar *pixels = bench_allocate(bench, count);
    cl_short *expected = bench_allocate(bench, bytes);
    for (size_t i = 0; i < count; i++) {
        pixels[i] = bench_random(bench);
        expected[i] = (cl_short)(pixels[i] - 128);
    }

    cl_mem input = bench_buffer(bench, CL_MEM_READ_ONLY, count, pixels);
    cl_mem output = bench_buffer(bench, CL_MEM_WRITE_ONLY, bytes, NULL);
    Range range = {{side, side}, {BLOCK, BLOCK}};
    LAUNCH(bench, "dct", range, BUFFER(input), BUFFER(output), INTEGER(side));

    int basis[BLOCK][BLOCK];
    make_basis(basis);
    for (size_t i = 0; i < count; i += BLOCK)
        transform(expected + i, 1, basis, BASIS_BITS - KEPT_BITS);
    for (size_t y = 0; y < side; y += BLOCK)
        for (size_t x = 0; x < side; x++)
            transform(expected + y * side + x, side, basis, BASIS_BITS + KEPT_BITS);
    return bench_same("coefficients", bench_read(bench, output, bytes), expected, bytes);
}

const Benchmark benchmark = {BLOCK, 8192, BLOCK, run};
