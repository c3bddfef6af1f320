#include "benchmarks/harness.h"

#include <float.h>
#include <math.h>

enum { NEAREST = 5, GRANULE = 64 };
static const float latitude = 30, longitude = 90;
static const double tolerance = 6 * FLT_EPSILON; // OpenCL allows sqrt three units of error

typedef struct {
    float latitude, longitude;
} Record;

// Removes the least distance and returns it.
static float take_nearest(float *distances, uint32_t count) {
    uint32_t nearest = 0;
    for (uint32_t i = 1; i < count; i++)
        if (distances[i] < distances[nearest])
            nearest = i;
    float distance = distances[nearest];
    distances[nearest] = INFINITY;
    return distance;
}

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

    float *distances = bench_read(bench, output, bytes);
    for (uint32_t i = 0; i < count; i++)
        if (!bench_close("distance", i, distances[i], expected[i], tolerance * expected[i]))
            return false;
    for (uint32_t rank = 0; rank < NEAREST; rank++) {
        float nearest = take_nearest(expected, count);
        if (!bench_close("neighbour", rank, take_nearest(distances, count), nearest,
                         tolerance * nearest))
            return false;
    }
    return true;
}

const Benchmark benchmark = {NEAREST, 1 << 26, 1, run};
