#include "benchmarks/harness.h"

#include <float.h>
#include <math.h>

enum { GROUP = 256 };
static const float time_step = 0.005f, softening = 500;

// Checks one body against the same step in double precision.
static bool moved_rightly(const cl_float4 *positions, uint32_t count, uint32_t body,
                          const cl_float4 *position, const cl_float4 *velocity) {
    const float *own = positions[body].s;
    double acceleration[3] = {0}, magnitude = 0;
    for (uint32_t other = 0; other < count; other++) {
        const float *at = positions[other].s;
        double r[3] = {at[0] - own[0], at[1] - own[1], at[2] - own[2]};
        double squared = r[0] * r[0] + r[1] * r[1] + r[2] * r[2] + softening;
        double pull = at[3] / (squared * sqrt(squared));
        for (int axis = 0; axis < 3; axis++) {
            acceleration[axis] += pull * r[axis];
            magnitude += fabs(pull * r[axis]);
        }
    }
    // Each term is off by a few roundings, and those of the sum add up like a random walk.
    double error = magnitude * (16 + sqrt(count)) * FLT_EPSILON;
    double half_squared = 0.5 * time_step * time_step;
    for (int axis = 0; axis < 3; axis++) {
        double expected = own[axis] + acceleration[axis] * half_squared;
        if (!bench_close("velocity", body, velocity->s[axis], acceleration[axis] * time_step,
                         error * time_step) ||
            !bench_close("position", body, position->s[axis], expected,
                         error * half_squared + 2 * FLT_EPSILON * fabs(expected)))
            return false;
    }
    return bench_close("mass", body, position->w, own[3], 0);
}

static bool run(Bench *bench, uint32_t count) {
    size_t bytes = count * sizeof(cl_float4);
    cl_float4 *bodies = bench_allocate(bench, bytes);
    for (uint32_t i = 0; i < count; i++) {
        for (int axis = 0; axis < 3; axis++)
            bodies[i].s[axis] = bench_between(bench, 3, 50);
        bodies[i].w = bench_between(bench, 1, 1000);
    }

    cl_mem positions = bench_buffer(bench, CL_MEM_READ_ONLY, bytes, bodies);
    cl_mem velocities = bench_buffer(bench, CL_MEM_READ_ONLY, bytes, bench_allocate(bench, bytes));
    cl_mem new_positions = bench_buffer(bench, CL_MEM_WRITE_ONLY, bytes, NULL);
    cl_mem new_velocities = bench_buffer(bench, CL_MEM_WRITE_ONLY, bytes, NULL);
    Range range = {{count}, {GROUP}};
    LAUNCH(bench, "nbody_sim", range, BUFFER(positions), BUFFER(velocities), INTEGER(count),
           FLOAT(time_step), FLOAT(softening), LOCAL(GROUP * sizeof(cl_float4)),
           BUFFER(new_positions), BUFFER(new_velocities));

    const cl_float4 *position = bench_read(bench, new_positions, bytes);
    const cl_float4 *velocity = bench_read(bench, new_velocities, bytes);
    for (uint32_t i = 0; i < count; i++)
        if (!moved_rightly(bodies, count, i, &position[i], &velocity[i]))
            return false;
    return true;
}

const Benchmark benchmark = {GROUP, 1 << 16, GROUP, run};
