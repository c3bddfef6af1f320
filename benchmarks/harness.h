// What the benchmarks share: `main`, an OpenCL queue with the program built, and seeded inputs.
// A failed OpenCL call ends the program with a message. All that a Bench hands out lives until
// the benchmark returns.
#pragma once

#define CL_USE_DEPRECATED_OPENCL_1_2_APIS // the benchmarks run on any OpenCL 1.2 device
#include <CL/cl.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct Bench Bench;

enum { POWER_OF_TWO = 0 };

typedef struct {
    uint32_t least, most;
    uint32_t multiple;                        // of which a size must be one, or POWER_OF_TWO
    bool (*run)(Bench *bench, uint32_t size); // whether the result is right
} Benchmark;

// Each benchmark defines the first, and the build supplies the others.
extern const Benchmark benchmark;
extern const char benchmark_name[], benchmark_source[];

// The next number of the seeded sequence, the same on every host.
uint32_t bench_random(Bench *bench);
uint32_t bench_below(Bench *bench, uint32_t limit);
float bench_between(Bench *bench, float low, float high);

// Zeroed host memory, aligned for any vector type.
void *bench_allocate(Bench *bench, size_t bytes);

// `data` is copied in unless it is NULL.
cl_mem bench_buffer(Bench *bench, cl_mem_flags flags, size_t bytes, const void *data);
void bench_write(Bench *bench, cl_mem buffer, size_t bytes, const void *data);
void *bench_read(Bench *bench, cl_mem buffer, size_t bytes);

// Zeros mean one dimension, or that the driver chooses the local size.
typedef struct {
    size_t global[2], local[2];
} Range;

typedef struct {
    size_t bytes;
    const void *value;
} Argument;

#define BUFFER(buffer) ((Argument){sizeof(cl_mem), &(buffer)})
#define INTEGER(value) ((Argument){sizeof(cl_uint), &(cl_uint){value}})
#define FLOAT(value) ((Argument){sizeof(cl_float), &(cl_float){value}})
#define LOCAL(bytes) ((Argument){bytes, NULL})

// The list of arguments ends with one of no bytes.
void bench_launch(Bench *bench, const char *kernel, Range range, const Argument *arguments);
#define LAUNCH(bench, kernel, range, ...)                                                          \
    bench_launch(bench, kernel, range, (Argument[]){__VA_ARGS__, {0}})

// These say where a result first differs from what was expected.
bool bench_same(const char *what, const void *got, const void *expected, size_t bytes);
bool bench_close(const char *what, size_t index, double got, double expected, double tolerance);

static inline size_t round_up(size_t value, size_t multiple) {
    return (value + multiple - 1) / multiple * multiple;
}

static inline size_t at_most(size_t value, size_t limit) {
    return value < limit ? value : limit;
}
