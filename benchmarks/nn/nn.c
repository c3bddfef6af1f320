#include "benchmarks/harness.h"

#include <float.h>
#include <math.h>

enum { GRANULE = 64 };
static const float latitude = 30, longitude = 90;
static const double tolerance = 6 * FLT_EPSILON; // OpenCL allows sqrt three units of error

typedef struct {
    float latitude, longitude;
} Record;

static bool run(Bench *bench, uint32_t count) {
    size_t bytes = count * sizeof(float);
    Record *records = bench_allocate(bench, count * sizeof *records);
    float *expected = bench_allocate(bench, bytes);
    for (uint32_t i = 0; i < count; i++) {
        records[i].latitude = bench_between(bench, 7, 70);
        records[i].longitude = bench_between(bench, 0, 358);
        expected[i] = hypotf(latitude - records[i].latitude, longitude - records[i].longitude);
    }

    cl_mem input = bench_buffer(bench, CL_MEM_READ_ONLY, count * sizeof *records, records);
    cl_mem output = bench_buffer(bench, CL_MEM_WRITE_ONLY, bytes, NULL);
    Range range = {{round_up(count, GRANULE)}};
    LAUNCH(bench, "NearestNeighbor", range, BUFFER(input), BUFFER(output), INTEGER(count),
           FLOAT(latitude), FLOAT(longitude));

    const float *distances = bench_read(bench, output, bytes);
    for (uint32_t i = 0; i < count; i++)
        if (!bench_close("distance", i, distances[i], expected[i], tolerance * expected[i]))
            return false;
    return true;
}

const Benchmark benchmark = {1, 1 << 26, 1, run};
