#include "benchmarks/harness.h"

#include <math.h>
#include <string.h>

static const float least_pivot = 0.01f, tolerance = 1e-3f;

static void draw_tenths(Bench *bench, float *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        values[i] = (float)((int)bench_below(bench, 21) - 10) / 10;
}

// Fails on a pivot so small that the system needs its rows swapped.
static bool eliminate(float *matrix, float *right, uint32_t size) {
    for (uint32_t t = 0; t < size; t++) {
        if (fabsf(matrix[t * size + t]) < least_pivot)
            return false;
        for (uint32_t row = t + 1; row < size; row++) {
            float multiplier = matrix[row * size + t] / matrix[t * size + t];
            for (uint32_t column = t; column < size; column++)
                matrix[row * size + column] -= multiplier * matrix[t * size + column];
            right[row] -= multiplier * right[t];
        }
    }
    return true;
}

// Turns the right-hand side into the solution.
static void substitute_back(const float *matrix, float *right, uint32_t size) {
    for (uint32_t row = size; row-- > 0;) {
        for (uint32_t column = row + 1; column < size; column++)
            right[row] -= matrix[row * size + column] * right[column];
        right[row] /= matrix[row * size + row];
    }
}

static bool run(Bench *bench, uint32_t size) {
    size_t vector_bytes = size * sizeof(float), matrix_bytes = size * vector_bytes;
    size_t elements = (size_t)size * size;
    float *system = bench_allocate(bench, matrix_bytes + vector_bytes); // the matrix, then the rest
    float *solved = bench_allocate(bench, matrix_bytes + vector_bytes);
    float *expected = solved + elements;
    do {
        draw_tenths(bench, system, elements + size);
        memcpy(solved, system, matrix_bytes + vector_bytes);
    } while (!eliminate(solved, expected, size));
    substitute_back(solved, expected, size);

    cl_mem matrix = bench_buffer(bench, CL_MEM_READ_WRITE, matrix_bytes, system);
    cl_mem right = bench_buffer(bench, CL_MEM_READ_WRITE, vector_bytes, system + elements);
    cl_mem multipliers = bench_buffer(bench, CL_MEM_READ_WRITE, matrix_bytes, NULL);
    Range each_row = {{size}}, each_element = {{size, size}};
    for (uint32_t t = 0; t + 1 < size; t++) {
        LAUNCH(bench, "Fan1", each_row, BUFFER(multipliers), BUFFER(matrix), INTEGER(size),
               INTEGER(t));
        LAUNCH(bench, "Fan2", each_element, BUFFER(multipliers), BUFFER(matrix), BUFFER(right),
               INTEGER(size), INTEGER(t));
    }

    float *solution = bench_read(bench, right, vector_bytes);
    substitute_back(bench_read(bench, matrix, matrix_bytes), solution, size);
    for (uint32_t i = 0; i < size; i++)
        if (!bench_close("unknown", i, solution[i], expected[i],
                         tolerance * (1 + fabsf(expected[i]))))
            return false;
    return true;
}

const Benchmark benchmark = {2, 1024, 1, run};
