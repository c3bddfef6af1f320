// The options that name the database and workloads.
#include "dse/cli/resolve.h"

#include "driver/workload/custom.h"
#include "dse/sweep/bench_name.h"
#include "machine/text.h"
#include "simulator/simulator.h"

Le1Store *le1_options_store(const Le1Options *options, Le1StoreMode mode, GError **error) {
    const char *path = le1_option(options, "db"), *file = le1_option(options, "tech");
    g_autoptr(Le1Technology) technology = file ? le1_technology_read(file, error) : NULL;
    if (file && !technology)
        return NULL;
    g_autoptr(Le1Store) store = le1_store_open(path ? path : LE1_DEFAULT_DB, mode, error);
    if (!store || (technology && !le1_store_view_under(store, technology, error)))
        return NULL;
    return g_steal_pointer(&store);
}

bool le1_options_max_cycles(const Le1Options *options, uint64_t *max_cycles, GError **error) {
    *max_cycles = LE1_DEFAULT_MAX_CYCLES;
    return le1_option_integer(options, "max-cycles", 1, G_MAXINT64, max_cycles, error);
}

// Takes `source`. Naming one again, as in thesis,nbody:2, sets its weight.
static void add_source(GPtrArray *sources, Le1Source *source, double weight) {
    source->weight = weight;
    for (unsigned i = 0; i < sources->len; i++) {
        const Le1Version *other = &((Le1Source *)sources->pdata[i])->version;
        if (g_str_equal(other->bench, source->version.bench) &&
            other->size == source->version.size) {
            ((Le1Source *)sources->pdata[i])->weight = weight;
            le1_source_free(source);
            return;
        }
    }
    g_ptr_array_add(sources, source);
}

static bool fail_unknown_benchmark(const char *name, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(0, NULL, true);
    for (const Le1Benchmark *benchmark = le1_benchmarks; benchmark->name; benchmark++)
        g_ptr_array_add(names, (char *)benchmark->name);
    return le1_fail_unknown(error, "benchmark", name, (const char *const *)names->pdata);
}

bool le1_options_sizes(const Le1Options *options, GArray *sizes, GError **error) {
    g_auto(GStrv) items = le1_option_list(options, "size");
    for (char **item = items; *item; item++) {
        Le1Size size = {0};
        char *number = strchr(*item, '=');
        if (number) {
            *number++ = '\0';
            size.benchmark = le1_benchmark_find(g_strchomp(*item));
            if (!size.benchmark)
                return fail_unknown_benchmark(*item, error);
        }
        number = g_strchug(number ? number : *item);
        guint64 value;
        if (!g_ascii_string_to_unsigned(number, 10, 1, G_MAXUINT32, &value, NULL))
            return le1_fail(error, LE1_ERROR_INPUT, "\"%s\" is not a whole number from 1 to %u",
                            number, G_MAXUINT32);
        size.size = value;
        g_array_append_val(sizes, size);
    }
    return true;
}

static bool add_sizes(GPtrArray *sources, const Le1Benchmark *benchmark, GArray *sizes,
                      const Le1Benchmark *named, double weight) {
    bool added = false;
    for (unsigned i = 0; i < sizes->len; i++) {
        Le1Size *size = &g_array_index(sizes, Le1Size, i);
        if (size->benchmark == named) {
            add_source(sources, le1_source_benchmark(benchmark, size->size), weight);
            added = size->used = true;
        }
    }
    return added;
}

static void add_benchmark(GPtrArray *sources, const Le1Benchmark *benchmark, GArray *sizes,
                          double weight) {
    if (!add_sizes(sources, benchmark, sizes, benchmark, weight) &&
        !add_sizes(sources, benchmark, sizes, NULL, weight))
        add_source(sources, le1_source_benchmark(benchmark, benchmark->size), weight);
}

static bool add_stored(GPtrArray *sources, const Le1BenchName *name, Le1Store *store,
                       GError **error) {
    g_auto(GStrv) kind = le1_sql_texts(le1_store_db(store), error,
                                       "SELECT kind FROM versions WHERE bench = %Q", name->bench);
    if (!kind)
        return false;
    if (!kind[0])
        return le1_fail(error, LE1_ERROR_INPUT, "%s could not be recorded, so it is not stored",
                        name->bench);
    add_source(sources, le1_source_stored(name->bench, kind[0]), name->weight);
    return true;
}

// A kernel may be named only if `kernel` is not NULL.
static bool add_bench(GPtrArray *sources, const char *typed, GArray *sizes, Le1Store *store,
                      char **kernel, GError **error) {
    g_auto(Le1BenchName) name = {0};
    if (!le1_bench_name_parse(store, typed, &name, error))
        return false;
    if (name.version || (name.kernel && !kernel))
        return le1_fail(error, LE1_ERROR_INPUT, "this command cannot take one %s of %s",
                        name.version ? "version" : "kernel", name.bench);
    if (name.kernel && !*kernel)
        *kernel = g_steal_pointer(&name.kernel);
    if (!le1_bench_is_group(name.bench) && !le1_benchmark_find(name.bench))
        return add_stored(sources, &name, store, error);
    for (const Le1Benchmark *benchmark = le1_benchmarks; benchmark->name; benchmark++)
        if (le1_bench_is_named(benchmark->name, name.bench))
            add_benchmark(sources, benchmark, sizes, name.weight);
    return true;
}

static bool add_benches(const Le1Options *options, Le1Store *store, GPtrArray *sources,
                        char **kernel, GError **error) {
    g_autoptr(GArray) sizes = g_array_new(false, false, sizeof(Le1Size));
    if (!le1_options_sizes(options, sizes, error))
        return le1_option_blame(options, "size", error);
    g_auto(GStrv) names = le1_option_list(options, "bench");
    for (char **name = names; *name; name++)
        if (!add_bench(sources, *name, sizes, store, kernel, error))
            return le1_option_blame(options, "bench", error);
    for (unsigned i = 0; i < sizes->len; i++) {
        const Le1Size *size = &g_array_index(sizes, Le1Size, i);
        if (!size->used) {
            le1_fail(error, LE1_ERROR_INPUT,
                     "%u applies to no built-in benchmark that --bench names", size->size);
            return le1_option_blame(options, "size", error);
        }
    }
    return true;
}

// --name, or else the file's own name.
static char *user_name(const Le1Options *options, const char *path, GError **error) {
    const char *given = le1_option(options, "name");
    g_autofree char *name = given ? g_strstrip(g_strdup(given)) : g_path_get_basename(path);
    char *suffix = strrchr(name, '.');
    if (!given && suffix && suffix > name && g_ascii_strcasecmp(suffix, ".sim") == 0)
        *suffix = '\0';
    const char *fault = le1_benchmark_find(name) || le1_bench_is_group(name)
                            ? "is a built-in benchmark's"
                        : strchr(name, ',') ? "has a comma, so --bench could not list it"
                        : !g_utf8_validate(name, -1, NULL) ? "is not UTF-8"
                                                           : NULL;
    if (!fault)
        return g_steal_pointer(&name);
    le1_fail(error, LE1_ERROR_INPUT, "the name \"%s\" %s; choose another with --name", name, fault);
    return NULL;
}

static bool add_users(const Le1Options *options, GPtrArray *sources, GError **error) {
    const char *const *program = le1_program_words(options);
    const char *kernel = le1_option(options, "kernel");
    if (program && kernel)
        return le1_fail(error, LE1_ERROR_INPUT, "give --kernel or a program, not both");
    if (!program && !kernel)
        return !le1_option_given(options, "name") ||
               le1_fail(error, LE1_ERROR_INPUT,
                        "--name names a program or a --kernel; for a stored workload use --bench");
    g_autofree char *name = user_name(options, program ? program[0] : kernel, error);
    if (!name)
        return false;
    Le1Source *source =
        program ? le1_source_program(name, program) : le1_source_kernel(name, kernel);
    add_source(sources, source, 1);
    return true;
}

static GPtrArray *find_sources(const Le1Options *options, Le1Store *store, char **kernel,
                               GError **error) {
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func((GDestroyNotify)le1_source_free);
    if (!add_users(options, sources, error) || !add_benches(options, store, sources, kernel, error))
        return NULL;
    if (sources->len == 0) {
        le1_fail(error, LE1_ERROR_INPUT,
                 "name a workload: --bench NAME, --kernel FILE.sim or -- PROGRAM");
        return NULL;
    }
    g_autofree char *tag = g_strdup(le1_option(options, "tag"));
    if (tag && !g_utf8_validate(g_strstrip(tag), -1, NULL)) {
        le1_fail(error, LE1_ERROR_INPUT, "--tag is not UTF-8");
        return NULL;
    }
    for (unsigned i = 0; i < sources->len; i++) {
        Le1Source *source = sources->pdata[i];
        source->version.tag = tag ? g_string_chunk_insert(source->strings, tag) : NULL;
        if (!le1_source_look_up(source, store, error))
            return NULL;
    }
    return g_steal_pointer(&sources);
}

GPtrArray *le1_options_sources(const Le1Options *options, Le1Store *store, GError **error) {
    return find_sources(options, store, NULL, error);
}

Le1Workload *le1_options_workload(const Le1Options *options, char **name, char **kernel,
                                  GError **error) {
    g_autoptr(Le1Store) store = le1_options_store(options, LE1_STORE_ANY, error);
    g_autoptr(GPtrArray) sources = store ? find_sources(options, store, kernel, error) : NULL;
    Le1RecordOptions how = {0};
    if (!sources || !le1_options_max_cycles(options, &how.max_cycles, error))
        return NULL;
    if (sources->len > 1) {
        le1_fail(error, LE1_ERROR_INPUT, "name one workload, not %u", sources->len);
        return NULL;
    }
    Le1Machine machine;
    if (le1_options_machine(options, &machine, NULL) &&
        le1_options_preset(options, &how.preset, NULL)) {
        how.machines = &machine;
        how.machine_count = 1;
    }
    Le1Source *source = sources->pdata[0];
    bool is_new;
    g_autoptr(Le1Workload) workload = le1_source_fetch(source, store, error)
                                          ? le1_source_load(source, &how, &is_new, error)
                                          : NULL;
    if (workload && how.machines && !le1_workloads_check_customs(&workload, 1, &machine, error))
        return NULL;
    if (workload && name)
        *name = g_strdup(source->version.bench);
    return g_steal_pointer(&workload);
}
