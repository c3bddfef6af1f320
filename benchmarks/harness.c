#include "benchmarks/harness.h"

#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_RIGHT, EXIT_WRONG, EXIT_REFUSED };
enum { MAX_PLATFORMS = 16, VECTOR_ALIGNMENT = 128 };
enum { SEED = 3 }; // the first that gives the default graph of bfs the eight levels of the thesis

// One thing that a Bench has handed out.
typedef struct Owned {
    struct Owned *next;
    void *memory;
    cl_mem buffer;
    cl_kernel kernel;
    const char *kernel_name;
} Owned;

struct Bench {
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    uint64_t random;
    Owned *owned;
};

typedef struct {
    const char *name;
    uint32_t size;
    const char *counts, *description;
} Entry;

static const Entry entries[] = {
#define BENCHMARK(name, size, counts, in_thesis, description) {#name, size, counts, description},
#include "benchmarks/benchmarks.def"
#undef BENCHMARK
};

static void require(cl_int status, const char *what) {
    if (status == CL_SUCCESS)
        return;
    fprintf(stderr, "%s: %s failed with OpenCL error %d\n", benchmark_name, what, status);
    exit(EXIT_WRONG);
}

// SplitMix64.
uint32_t bench_random(Bench *bench) {
    uint64_t mixed = bench->random += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return (mixed ^ mixed >> 31) >> 32;
}

uint32_t bench_below(Bench *bench, uint32_t limit) {
    return (uint64_t)bench_random(bench) * limit >> 32;
}

float bench_between(Bench *bench, float low, float high) {
    return low + (high - low) * (float)(bench_random(bench) >> 8) * 0x1p-24f;
}

static void *zeroed(size_t bytes) {
    void *memory = aligned_alloc(VECTOR_ALIGNMENT, round_up(bytes, VECTOR_ALIGNMENT));
    require(memory ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY, "allocating memory");
    return memset(memory, 0, bytes);
}

static Owned *own(Bench *bench, Owned thing) {
    thing.next = bench->owned;
    bench->owned = zeroed(sizeof thing);
    *bench->owned = thing;
    return bench->owned;
}

void *bench_allocate(Bench *bench, size_t bytes) {
    return own(bench, (Owned){.memory = zeroed(bytes)})->memory;
}

cl_mem bench_buffer(Bench *bench, cl_mem_flags flags, size_t bytes, const void *data) {
    cl_int status = 0;
    cl_mem buffer = clCreateBuffer(bench->context, flags | (data ? CL_MEM_COPY_HOST_PTR : 0), bytes,
                                   (void *)data, &status);
    require(status, "clCreateBuffer");
    return own(bench, (Owned){.buffer = buffer})->buffer;
}

void bench_write(Bench *bench, cl_mem buffer, size_t bytes, const void *data) {
    require(clEnqueueWriteBuffer(bench->queue, buffer, CL_TRUE, 0, bytes, data, 0, NULL, NULL),
            "clEnqueueWriteBuffer");
}

void *bench_read(Bench *bench, cl_mem buffer, size_t bytes) {
    void *data = bench_allocate(bench, bytes);
    require(clEnqueueReadBuffer(bench->queue, buffer, CL_TRUE, 0, bytes, data, 0, NULL, NULL),
            "clEnqueueReadBuffer");
    return data;
}

static cl_kernel find_kernel(Bench *bench, const char *name) {
    for (const Owned *thing = bench->owned; thing; thing = thing->next)
        if (thing->kernel && strcmp(thing->kernel_name, name) == 0)
            return thing->kernel;
    cl_int status = 0;
    cl_kernel kernel = clCreateKernel(bench->program, name, &status);
    require(status, "clCreateKernel");
    return own(bench, (Owned){.kernel = kernel, .kernel_name = name})->kernel;
}

void bench_launch(Bench *bench, const char *kernel, Range range, const Argument *arguments) {
    cl_kernel handle = find_kernel(bench, kernel);
    for (cl_uint i = 0; arguments[i].bytes; i++)
        require(clSetKernelArg(handle, i, arguments[i].bytes, arguments[i].value),
                "clSetKernelArg");
    require(clEnqueueNDRangeKernel(bench->queue, handle, range.global[1] ? 2 : 1, NULL,
                                   range.global, range.local[0] ? range.local : NULL, 0, NULL,
                                   NULL),
            kernel);
}

bool bench_same(const char *what, const void *got, const void *expected, size_t bytes) {
    if (memcmp(got, expected, bytes) == 0)
        return true;
    size_t first = 0;
    while (((const char *)got)[first] == ((const char *)expected)[first])
        first++;
    fprintf(stderr, "%s: wrong %s, from byte %zu\n", benchmark_name, what, first);
    return false;
}

bool bench_close(const char *what, size_t index, double got, double expected, double tolerance) {
    if (fabs(got - expected) <= tolerance)
        return true;
    fprintf(stderr, "%s: wrong %s %zu: %.9g instead of %.9g\n", benchmark_name, what, index, got,
            expected);
    return false;
}

static cl_device_id first_device(void) {
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    require(clGetPlatformIDs(MAX_PLATFORMS, platforms, &count), "finding a platform");
    cl_device_id device = NULL;
    cl_int status = CL_DEVICE_NOT_FOUND;
    for (cl_uint i = 0; status != CL_SUCCESS && i < at_most(count, MAX_PLATFORMS); i++)
        status = clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    require(status, "finding a device");
    return device;
}

static void build_program(Bench *bench, cl_device_id device) {
    cl_int status = 0;
    const char *source = benchmark_source;
    bench->program = clCreateProgramWithSource(bench->context, 1, &source, NULL, &status);
    require(status, "clCreateProgramWithSource");
    status = clBuildProgram(bench->program, 1, &device, "", NULL, NULL);
    if (status != CL_SUCCESS) {
        size_t bytes = 0;
        clGetProgramBuildInfo(bench->program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes);
        char *log = bench_allocate(bench, bytes + 1);
        clGetProgramBuildInfo(bench->program, device, CL_PROGRAM_BUILD_LOG, bytes, log, NULL);
        fputs(log, stderr);
    }
    require(status, "clBuildProgram");
}

static void open_bench(Bench *bench) {
    cl_device_id device = first_device();
    cl_int status = 0;
    bench->context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    require(status, "clCreateContext");
    bench->queue = clCreateCommandQueue(bench->context, device, 0, &status);
    require(status, "clCreateCommandQueue");
    build_program(bench, device);
}

static void close_bench(Bench *bench) {
    require(clFinish(bench->queue), "clFinish");
    while (bench->owned) {
        Owned *thing = bench->owned;
        bench->owned = thing->next;
        if (thing->buffer)
            clReleaseMemObject(thing->buffer);
        if (thing->kernel)
            clReleaseKernel(thing->kernel);
        free(thing->memory);
        free(thing);
    }
    clReleaseProgram(bench->program);
    clReleaseCommandQueue(bench->queue);
    clReleaseContext(bench->context);
}

// The largest size that the benchmark takes and that is at most `size`, or else its least.
static uint32_t size_below(unsigned long long size) {
    uint32_t capped = size < benchmark.least ? benchmark.least : at_most(size, benchmark.most);
    if (benchmark.multiple == POWER_OF_TWO)
        return UINT32_C(1) << (31 - __builtin_clz(capped));
    return capped - capped % benchmark.multiple;
}

static bool takes_size(const Entry *entry, unsigned long long size) {
    uint32_t below = size_below(size);
    if (below == size)
        return true;
    fprintf(stderr, "%s cannot take size %llu (%s); ", benchmark_name, size, entry->counts);
    if (size < benchmark.least || size > benchmark.most)
        fprintf(stderr, "the nearest size is %u\n", below);
    else
        fprintf(stderr, "the nearest sizes are %u and %u\n", below,
                below + (benchmark.multiple == POWER_OF_TWO ? below : benchmark.multiple));
    return false;
}

static bool parse_options(int count, char **words, unsigned long long *size, bool *dry_run) {
    static const struct option options[] = {
        {"size", required_argument, NULL, 's'}, {"dry-run", no_argument, NULL, 'n'}, {0}};
    for (int option = 0; (option = getopt_long(count, words, "", options, NULL)) != -1;) {
        if (option == 'n') {
            *dry_run = true;
            continue;
        }
        if (option != 's' || !*optarg || optarg[strspn(optarg, "0123456789")])
            return false;
        *size = strtoull(optarg, NULL, 10);
    }
    return optind == count;
}

int main(int count, char **words) {
    const Entry *entry = entries;
    while (strcmp(entry->name, benchmark_name) != 0)
        entry++;
    unsigned long long size = entry->size;
    bool dry_run = false;
    if (!parse_options(count, words, &size, &dry_run)) {
        fprintf(stderr, "%s: %s\nusage: %s [--dry-run] [--size N]    %s, by default %u\n",
                entry->name, entry->description, entry->name, entry->counts, entry->size);
        return EXIT_REFUSED;
    }
    if (!takes_size(entry, size))
        return EXIT_REFUSED;
    if (dry_run)
        return EXIT_RIGHT;
    Bench bench = {.random = SEED};
    open_bench(&bench);
    bool right = benchmark.run(&bench, size);
    close_bench(&bench);
    printf("%s, size %llu: %s\n", benchmark_name, size, right ? "passed" : "FAILED");
    return right ? EXIT_RIGHT : EXIT_WRONG;
}
