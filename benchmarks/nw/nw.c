#include "benchmarks/harness.h"

enum { BLOCK = 16, PENALTY = 10, LETTERS = 20 };

// The score of each letter of one random sequence against each of another, in rows and columns
// from 1. A match gains 4 to 9, and other pairs score -4 to 2.
static cl_int *make_substitutions(Bench *bench, uint32_t columns) {
    cl_int table[LETTERS][LETTERS];
    for (int a = 0; a < LETTERS; a++)
        for (int b = 0; b <= a; b++)
            table[a][b] = table[b][a] =
                a == b ? 4 + (int)bench_below(bench, 6) : (int)bench_below(bench, 7) - 4;
    uint8_t *down = bench_allocate(bench, columns), *across = bench_allocate(bench, columns);
    for (uint32_t i = 1; i < columns; i++) {
        down[i] = bench_below(bench, LETTERS);
        across[i] = bench_below(bench, LETTERS);
    }
    cl_int *substitutions = bench_allocate(bench, sizeof(cl_int) * columns * columns);
    for (uint32_t y = 1; y < columns; y++)
        for (uint32_t x = 1; x < columns; x++)
            substitutions[y * columns + x] = table[down[y]][across[x]];
    return substitutions;
}

static cl_int larger(cl_int a, cl_int b) {
    return a > b ? a : b;
}

static void align(cl_int *scores, const cl_int *substitutions, uint32_t columns) {
    for (uint32_t y = 1; y < columns; y++)
        for (uint32_t at = y * columns + 1; at < (y + 1) * columns; at++)
            scores[at] = larger(scores[at - columns - 1] + substitutions[at],
                                larger(scores[at - 1], scores[at - columns]) - PENALTY);
}

static bool run(Bench *bench, uint32_t length) {
    uint32_t columns = length + 1, blocks = length / BLOCK;
    size_t bytes = sizeof(cl_int) * columns * columns;
    cl_int *substitutions = make_substitutions(bench, columns);
    cl_int *scores = bench_allocate(bench, bytes);
    for (uint32_t i = 1; i < columns; i++)
        scores[i] = scores[i * columns] = -PENALTY * (cl_int)i;

    cl_mem substitution_buffer = bench_buffer(bench, CL_MEM_READ_ONLY, bytes, substitutions);
    cl_mem score_buffer = bench_buffer(bench, CL_MEM_READ_WRITE, bytes, scores);
    for (uint32_t diagonal = 1; diagonal < 2 * blocks; diagonal++) {
        uint32_t groups = diagonal <= blocks ? diagonal : 2 * blocks - diagonal;
        Range range = {{groups * BLOCK}, {BLOCK}};
        LAUNCH(bench, diagonal <= blocks ? "nw_kernel1" : "nw_kernel2", range,
               BUFFER(substitution_buffer), BUFFER(score_buffer),
               LOCAL(sizeof(cl_int) * (BLOCK + 1) * (BLOCK + 1)),
               LOCAL(sizeof(cl_int) * BLOCK * BLOCK), INTEGER(columns), INTEGER(PENALTY),
               INTEGER(groups));
    }

    align(scores, substitutions, columns);
    return bench_same("scores", bench_read(bench, score_buffer, bytes), scores, bytes);
}

const Benchmark benchmark = {BLOCK, 8192, BLOCK, run};
