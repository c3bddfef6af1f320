// Plays the host program of a .sim file, in this process, and records that like any other.
#include "driver/workload/recorder.h"
#include "driver/workload/recording.h"
#include "driver/workload/sim_file.h"
#include "machine/text.h"

enum { MOST_SIM_BYTES = 1 << 30, MOST_SOURCE_BYTES = 16 << 20 };

// Beside the .sim file, else in the working directory.
static char *find_source(const Le1SimFile *file, GError **error) {
    g_autofree char *folder = g_path_get_dirname(file->name);
    g_autofree char *beside = g_build_filename(folder, file->program, NULL);
    if (!g_path_is_absolute(file->program) && g_file_test(beside, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&beside);
    if (g_file_test(file->program, G_FILE_TEST_EXISTS))
        return g_strdup(file->program);
    le1_fail(error, LE1_ERROR_INPUT, "%s: there is no \"%s\" beside it or in the working directory",
             file->name, file->program);
    return NULL;
}

static Le1Program *build(const Le1SimFile *file, const Le1Machine *macros_of, GError **error) {
    g_autofree char *path = find_source(file, error);
    g_autofree char *text = path ? le1_read_text(path, MOST_SOURCE_BYTES, error) : NULL;
    if (!text)
        return NULL;
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *absolute = g_canonicalize_filename(folder, NULL); // the same from anywhere
    g_autofree char *quoted = g_shell_quote(absolute);
    g_autofree char *options = g_strconcat("-I ", quoted, NULL);
    Le1SourceCode source = {.name = name, .text = text, .options = options, .macros_of = macros_of};
    g_autoptr(GString) log = g_string_new(NULL);
    Le1Program *program = le1_program_build(&source, log, NULL);
    if (!program)
        le1_fail(error, LE1_ERROR_INPUT, "%s does not build:\n%s", path, g_strchomp(log->str));
    return program;
}

static const Le1KernelInfo *find_kernel(const Le1SimFile *file, const Le1Program *program,
                                        GError **error) {
    uint32_t count;
    const Le1KernelInfo *kernels = le1_program_kernels(program, &count), *similar = NULL;
    g_autofree const char **names = g_new0(const char *, count + 1);
    uint32_t similar_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        names[i] = kernels[i].name;
        if (g_str_equal(names[i], file->kernel))
            return &kernels[i];
        if (g_ascii_strcasecmp(names[i], file->kernel) == 0 && ++similar_count)
            similar = &kernels[i];
    }
    if (similar_count == 1)
        return similar;
    le1_fail_unknown(error, "kernel", file->kernel, names);
    g_prefix_error(error, "%s: ", file->name);
    return NULL;
}

// The results are the buffers marked `dump`. Without any, a replay verifies them all.
static bool launch(const Le1SimFile *file, Le1Program *program, const Le1KernelInfo *kernel,
                   Le1Runner *runner, GError **error) {
    g_autofree Le1HostArgument *arguments = g_new0(Le1HostArgument, file->argument_count);
    for (uint32_t i = 0; i < file->argument_count; i++) {
        const Le1SimArgument *given = &file->arguments[i];
        arguments[i] = (Le1HostArgument){
            .value = given->data, .bytes = given->bytes, .read_only = given->read_only};
        if (given->data && kernel->parameters[i].kind != LE1_PARAMETER_VALUE)
            arguments[i].buffer = le1_host_buffer_new(runner, given->data, given->bytes);
    }
    Le1HostLaunch only = {le1_recording_machine(), program, kernel, file->range, arguments};
    g_autoptr(GString) printed = g_string_new(NULL);
    uint64_t cycles;
    bool done = le1_runner_launch(runner, &only, &cycles, printed, error);
    for (uint32_t i = 0; i < file->argument_count; i++) {
        if (done && file->arguments[i].dump)
            le1_host_buffer_note_read(arguments[i].buffer, 0, arguments[i].bytes);
        g_clear_pointer(&arguments[i].buffer, le1_host_buffer_free);
    }
    if (!done)
        g_prefix_error(error, "%s: ", file->name);
    return done;
}

Le1Workload *le1_workload_read_sim(const char *path, const Le1RecordOptions *options,
                                   GError **error) {
    g_autofree char *text = le1_read_text(path, MOST_SIM_BYTES, error);
    g_auto(Le1SimFile) file = {0};
    if (!text || !le1_sim_file_start(&file, path, text, error))
        return NULL;
    g_autoptr(Le1Program) program = build(&file, options->macros_of, error);
    const Le1KernelInfo *kernel = program ? find_kernel(&file, program, error) : NULL;
    if (!kernel || !le1_sim_file_read_arguments(&file, kernel, error))
        return NULL;
    int journal = le1_journal_create(error);
    if (journal < 0)
        return NULL;

    g_autoptr(Le1Workload) workload = le1_workload_new();
    workload->sim_path = g_strdup(path);
    g_autoptr(Le1Runner) runner = le1_runner_new_recording(
        le1_recorder_new(journal), le1_recording_max_cycles(options), options->cancellable);
    uint64_t offset = 0;
    bool done = launch(&file, program, kernel, runner, error) &&
                le1_workload_read_journal(workload, journal, &offset, error) &&
                le1_workload_finish(workload, error);
    return done ? g_steal_pointer(&workload) : NULL;
}
