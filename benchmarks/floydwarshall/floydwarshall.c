#include "benchmarks/harness.h"

enum { MAX_DISTANCE = 200, GROUP_SIDE = 16 };

static void find_shortest_paths(cl_uint *distances, cl_uint *through, uint32_t nodes) {
    for (uint32_t k = 0; k < nodes; k++) {
        for (uint32_t y = 0; y < nodes; y++) {
            for (uint32_t x = 0; x < nodes; x++) {
                cl_uint detour = distances[y * nodes + k] + distances[k * nodes + x];
                if (detour < distances[y * nodes + x]) {
                    distances[y * nodes + x] = detour;
                    through[y * nodes + x] = k;
                }
            }
        }
    }
}

static bool run(Bench *bench, uint32_t nodes) {
    size_t bytes = sizeof(cl_uint) * nodes * nodes;
    cl_uint *distances = bench_allocate(bench, bytes);
    cl_uint *through = bench_allocate(bench, bytes);
    for (uint32_t y = 0; y < nodes; y++) {
        for (uint32_t x = 0; x < nodes; x++) {
            distances[y * nodes + x] = x == y ? 0 : bench_below(bench, MAX_DISTANCE + 1);
            through[y * nodes + x] = y;
        }
    }

    cl_mem distance_buffer = bench_buffer(bench, CL_MEM_READ_WRITE, bytes, distances);
    cl_mem through_buffer = bench_buffer(bench, CL_MEM_READ_WRITE, bytes, through);
    Range range = {{nodes, nodes}, {GROUP_SIDE, GROUP_SIDE}};
    for (uint32_t k = 0; k < nodes; k++)
        LAUNCH(bench, "floydWarshallPass", range, BUFFER(distance_buffer), BUFFER(through_buffer),
               INTEGER(nodes), INTEGER(k));

    find_shortest_paths(distances, through, nodes);
    return bench_same("distances", bench_read(bench, distance_buffer, bytes), distances, bytes) &&
           bench_same("paths", bench_read(bench, through_buffer, bytes), through, bytes);
}

const Benchmark benchmark = {GROUP_SIDE, 4096, GROUP_SIDE, run};
