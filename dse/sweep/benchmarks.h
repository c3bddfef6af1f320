// The built-in benchmarks, as the command line names them.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *name;
    uint32_t size;
    const char *counts; // what the size counts
    bool in_thesis;
    const char *description;
} Le1Benchmark;

// Ends with an empty one.
extern const Le1Benchmark le1_benchmarks[];

// In any letter case; NULL if there is none.
const Le1Benchmark *le1_benchmark_find(const char *name);

// Whether a word of --bench stands for several benchmarks: `thesis` or `all`, in any letter case.
bool le1_bench_is_group(const char *word);

// Whether a word of --bench is this workload's name, or a group that has it.
bool le1_bench_is_named(const char *bench, const char *word);

// An item of --size.
typedef struct {
    const Le1Benchmark *benchmark; // NULL for all that have no size of their own
    uint32_t size;
    bool used;
} Le1Size;
