// The words by which users name workloads: NAME[@VERSION][/KERNEL][:WEIGHT].
#pragma once

#include "dse/store/store.h"

typedef struct {
    char *bench;   // spelt as it is known; or `thesis` or `all`
    char *version; // a tag or the start of a version, or NULL for the current one
    char *kernel;  // as typed, or NULL for all
    double weight; // in a mix
} Le1BenchName;

// The name is that of a stored workload, a built-in benchmark or a group of those, in any letter
// case. Stored names and tags may themselves hold the marks.
bool le1_bench_name_parse(Le1Store *store, const char *typed, Le1BenchName *name, GError **error);
void le1_bench_name_clear(Le1BenchName *name);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Le1BenchName, le1_bench_name_clear)

// The longest of `names` that `text` starts with, if one of `marks` or the end follows it; or NULL.
// Letter case only settles a tie.
const char *le1_leading_name(const char *text, char **names, const char *marks);
