#include "benchmarks/harness.h"

enum { GROUP = 256 };

static void transform(float *samples, uint32_t count) {
    for (uint32_t step = 1; step < count; step *= 2) {
        for (uint32_t start = 0; start < count; start += 2 * step) {
            for (uint32_t i = start; i < start + step; i++) {
                float a = samples[i], b = samples[i + step];
                samples[i] = a + b;
                samples[i + step] = a - b;
            }
        }
    }
}

static bool run(Bench *bench, uint32_t count) {
    size_t bytes = count * sizeof(float);
    float *samples = bench_allocate(bench, bytes);
    for (uint32_t i = 0; i < count; i++)
        samples[i] = bench_between(bench, 0, 255);

    cl_mem buffer = bench_buffer(bench, CL_MEM_READ_WRITE, bytes, samples);
    Range range = {{count / 2}, {at_most(count / 2, GROUP)}};
    for (uint32_t step = 1; step < count; step *= 2)
        LAUNCH(bench, "fastWalshTransform", range, BUFFER(buffer), INTEGER(step));

    // Every device rounds a sum correctly, so the results are equal bit for bit.
    transform(samples, count);
    return bench_same("samples", bench_read(bench, buffer, bytes), samples, bytes);
}

const Benchmark benchmark = {2, 1 << 26, POWER_OF_TWO, run};
