#include "dse/sweep/benchmarks.h"

#include <glib.h>

const Le1Benchmark le1_benchmarks[] = {
#define BENCHMARK(name, ...) {#name, __VA_ARGS__},
#include "benchmarks/benchmarks.def"
#undef BENCHMARK
    {0}};

const Le1Benchmark *le1_benchmark_find(const char *name) {
    for (const Le1Benchmark *benchmark = le1_benchmarks; benchmark->name; benchmark++)
        if (g_ascii_strcasecmp(benchmark->name, name) == 0)
            return benchmark;
    return NULL;
}

bool le1_bench_is_group(const char *word) {
    return g_ascii_strcasecmp(word, "all") == 0 || g_ascii_strcasecmp(word, "thesis") == 0;
}

bool le1_bench_is_named(const char *bench, const char *word) {
    if (!le1_bench_is_group(word))
        return g_str_equal(bench, word);
    const Le1Benchmark *benchmark = le1_benchmark_find(bench);
    return benchmark && (benchmark->in_thesis || g_ascii_strcasecmp(word, "all") == 0);
}
