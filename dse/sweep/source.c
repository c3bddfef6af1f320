#include "dse/sweep/source.h"

// le1.icd and benchmarks/ lie beside the executable in a build tree, and in a folder of their own
// once installed.
static char *support_path(const char *name) {
    g_autofree char *executable = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(executable ? executable : ".");
    g_autofree char *beside = g_build_filename(folder, "le1.icd", NULL);
    bool in_build_tree = g_file_test(beside, G_FILE_TEST_EXISTS);
    g_autofree char *path =
        g_build_filename(folder, in_build_tree ? "" : LE1_SUPPORT_DIR, name, NULL);
    return g_canonicalize_filename(path, NULL);
}

static Le1Source *source_new(const char *name, const char *kind) {
    Le1Source *source = g_new0(Le1Source, 1);
    source->strings = g_string_chunk_new(256);
    source->version.bench = g_string_chunk_insert(source->strings, name);
    source->version.kind = g_string_chunk_insert(source->strings, kind);
    source->weight = 1;
    source->vendor_file = support_path("le1.icd");
    return source;
}

Le1Source *le1_source_benchmark(const Le1Benchmark *benchmark, uint32_t size) {
    Le1Source *source = source_new(benchmark->name, "benchmark");
    source->version.size = size;
    source->version.standard_size = size == benchmark->size;
    g_autofree char *program = g_build_filename("benchmarks", benchmark->name, NULL);
    source->argv = g_new0(char *, 4);
    source->argv[0] = support_path(program);
    source->argv[1] = g_strdup("--size");
    source->argv[2] = g_strdup_printf("%u", size);
    return source;
}

Le1Source *le1_source_program(const char *name, const char *const *argv) {
    Le1Source *source = source_new(name, "program");
    source->argv = g_strdupv((GStrv)argv);
    return source;
}

Le1Source *le1_source_kernel(const char *name, const char *sim_path) {
    Le1Source *source = source_new(name, "kernel");
    source->sim_path = g_strdup(sim_path);
    return source;
}

Le1Source *le1_source_stored(const char *name, const char *kind) {
    Le1Source *source = source_new(name, kind);
    source->is_recorded = true;
    return source;
}

void le1_source_free(Le1Source *source) {
    g_strfreev(source->argv);
    g_free(source->sim_path);
    g_free(source->vendor_file);
    g_bytes_unref(source->recording);
    g_string_chunk_free(source->strings);
    g_free(source);
}

static bool is_benchmark(const Le1Source *source) {
    return g_str_equal(source->version.kind, "benchmark");
}

// A benchmark's executable holds its kernels and makes its own inputs, so it decides the recording.
static bool digest_program(Le1Source *source, GError **error) {
    g_autoptr(GMappedFile) file = g_mapped_file_new(source->argv[0], false, error);
    if (!file)
        return false;
    g_autoptr(GBytes) bytes = g_mapped_file_get_bytes(file);
    g_autofree char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes);
    source->version.program = g_string_chunk_insert(source->strings, digest);
    return true;
}

// Only the benchmark knows its sizes. Asking first spares the user a refusal in mid-sweep.
static bool check_size(const Le1Source *source, GError **error) {
    char *words[] = {source->argv[0], source->argv[1], source->argv[2], "--dry-run", NULL};
    g_autofree char *complaint = NULL;
    int status;
    return g_spawn_sync(NULL, words, NULL, 0, NULL, NULL, NULL, &complaint, &status, error) &&
           (status == 0 || le1_fail(error, LE1_ERROR_INPUT, "%s", g_strchomp(complaint)));
}

bool le1_source_look_up(Le1Source *source, Le1Store *store, GError **error) {
    if (!is_benchmark(source) && !source->is_recorded)
        return true;
    g_autofree char *digest = NULL;
    if ((is_benchmark(source) && !digest_program(source, error)) ||
        !le1_store_find_digest(store, &source->version, &digest, error))
        return false;
    if (digest)
        source->version.digest = g_string_chunk_insert(source->strings, digest);
    if (!digest && is_benchmark(source))
        return source->version.standard_size || check_size(source, error);
    return digest || le1_fail(error, LE1_ERROR_INPUT, "%s holds no recording of %s",
                              le1_store_path(store), source->version.bench);
}

bool le1_source_fetch(Le1Source *source, Le1Store *store, GError **error) {
    if (!source->version.digest || source->recording)
        return true;
    source->recording = le1_store_recording(store, source->version.digest, error);
    return source->recording;
}

Le1Workload *le1_source_load(Le1Source *source, const Le1RecordOptions *options, bool *is_new,
                             GError **error) {
    Le1HostCommand command = {(const char *const *)source->argv, source->vendor_file,
                              is_benchmark(source)};
    g_autoptr(GBytes) recording = g_steal_pointer(&source->recording);
    Le1Workload *workload = NULL;
    if (recording) {
        workload = le1_workload_from_bytes(recording, source->is_recorded ? error : NULL);
        if (workload && source->argv)
            le1_workload_set_command(workload, &command);
        if (!workload && source->is_recorded)
            g_prefix_error(error, "sweep the %s itself again to mend the stored %s: ",
                           source->version.kind, source->version.bench);
    }
    *is_new = !workload && !source->is_recorded;
    if (*is_new)
        workload = source->sim_path ? le1_workload_read_sim(source->sim_path, options, error)
                                    : le1_workload_record(&command, options, error);
    if (workload)
        source->version.digest =
            g_string_chunk_insert(source->strings, le1_workload_digest(workload));
    return workload;
}
