#include "benchmarks/harness.h"

// Taps this large make some sums saturate, and most not.
enum { TAPS = 32, MAX_TAP = 5000, GROUP = 128 };

static void draw(Bench *bench, cl_short2 *values, size_t count, int magnitude) {
    for (size_t i = 0; i < count; i++)
        for (int part = 0; part < 2; part++)
            values[i].s[part] = (cl_short)((int)bench_below(bench, 2 * magnitude + 1) - magnitude);
}

static cl_short saturate(int value) {
    return (cl_short)(value < INT16_MIN ? INT16_MIN : value > INT16_MAX ? INT16_MAX : value);
}

static cl_short2 filter(const cl_short2 *newest, const cl_short2 *taps) {
    cl_short2 sum = {0};
    for (int k = 0; k < TAPS; k++) {
        cl_short2 x = newest[-k], h = taps[k];
        sum.x = saturate(sum.x + ((x.x * h.x - x.y * h.y) >> 15));
        sum.y = saturate(sum.y + ((x.x * h.y + x.y * h.x) >> 15));
    }
    return sum;
}

static bool run(Bench *bench, uint32_t count) {
    size_t bytes = count * sizeof(cl_short2), input_bytes = bytes + (TAPS - 1) * sizeof(cl_short2);
    cl_short2 taps[TAPS], *samples = bench_allocate(bench, input_bytes);
    draw(bench, taps, TAPS, MAX_TAP);
    draw(bench, samples, count + TAPS - 1, INT16_MAX);

    cl_mem input = bench_buffer(bench, CL_MEM_READ_ONLY, input_bytes, samples);
    cl_mem output = bench_buffer(bench, CL_MEM_WRITE_ONLY, bytes, NULL);
    cl_mem tap_buffer = bench_buffer(bench, CL_MEM_READ_ONLY, sizeof taps, taps);
    Range range = {{count}, {GROUP}};
    LAUNCH(bench, "fir", range, BUFFER(input), BUFFER(output), BUFFER(tap_buffer), INTEGER(TAPS));

    cl_short2 *expected = bench_allocate(bench, bytes);
    for (uint32_t i = 0; i < count; i++)
        expected[i] = filter(&samples[i + TAPS - 1], taps);
    return bench_same("samples", bench_read(bench, output, bytes), expected, bytes);
}

const Benchmark benchmark = {GROUP, 1 << 26, GROUP, run};
