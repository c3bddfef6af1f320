#include "benchmarks/harness.h"

#include <stdlib.h>

enum { BLOCK = 16, RANGE = 16, MOTION_X = 5, MOTION_Y = 11, NOISE = 8 };

static cl_ushort block_difference(const cl_uchar *own, const cl_uchar *other, size_t side) {
    unsigned sum = 0;
    for (size_t y = 0; y < BLOCK; y++)
        for (size_t x = 0; x < BLOCK; x++)
            sum += abs(own[y * side + x] - other[y * (side + RANGE) + x]);
    return sum;
}

static bool run(Bench *bench, uint32_t side) {
    // The current frame is the reference, moved and with noise.
    size_t pitch = side + RANGE, pixels = (size_t)side * side;
    cl_uchar *reference = bench_allocate(bench, pitch * pitch);
    cl_uchar *current = bench_allocate(bench, pixels);
    for (size_t i = 0; i < pitch * pitch; i++)
        reference[i] = bench_below(bench, 256 - NOISE);
    for (size_t y = 0; y < side; y++)
        for (size_t x = 0; x < side; x++)
            current[y * side + x] =
                reference[(y + MOTION_Y) * pitch + x + MOTION_X] + bench_below(bench, NOISE);

    size_t across = side / BLOCK * RANGE, bytes = across * across * sizeof(cl_ushort);
    cl_mem current_buffer = bench_buffer(bench, CL_MEM_READ_ONLY, pixels, current);
    cl_mem reference_buffer = bench_buffer(bench, CL_MEM_READ_ONLY, pitch * pitch, reference);
    cl_mem sums = bench_buffer(bench, CL_MEM_WRITE_ONLY, bytes, NULL);
    Range range = {{across, across}, {RANGE, RANGE}};
    LAUNCH(bench, "sad", range, BUFFER(current_buffer), BUFFER(reference_buffer), BUFFER(sums),
           INTEGER(side));

    cl_ushort *expected = bench_allocate(bench, bytes);
    for (size_t y = 0; y < across; y++) {
        for (size_t x = 0; x < across; x++) {
            size_t top = y / RANGE * BLOCK, left = x / RANGE * BLOCK;
            expected[y * across + x] =
                block_difference(current + top * side + left,
                                 reference + (top + y % RANGE) * pitch + left + x % RANGE, side);
        }
    }
    return bench_same("sums", bench_read(bench, sums, bytes), expected, bytes);
}

const Benchmark benchmark = {BLOCK, 4096, BLOCK, run};
