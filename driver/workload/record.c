// Runs a host program on the LE1 driver, and reads its journal as it grows.
#include "driver/workload/child.h"
#include "driver/workload/recording.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

enum { POLL_MILLISECONDS = 5, STATUS_BAD_USAGE = 2, BASIC_SLOWDOWN = 16 };

// One run of a command.
typedef struct {
    const Le1HostCommand *command;
    Le1Machine machine;
    Le1Preset preset;
    uint64_t max_cycles;
    GCancellable *cancellable;
    bool checks;                   // bounds; then its cycles are no machine's
    const Le1RecordOptions *ahead; // whose images to make meanwhile; may be NULL
} Run;

Le1Machine le1_recording_machine(void) {
    Le1Machine machine = le1_machine_scalar();
    g_strlcpy(machine.ext, le1_operations[LE1_FADD].extension, sizeof machine.ext);
    return machine;
}

uint64_t le1_recording_max_cycles(const Le1RecordOptions *options) {
    double limit = options->max_cycles ? options->max_cycles : LE1_DEFAULT_MAX_CYCLES, speedup = 1;
    for (uint32_t i = 0; i < options->machine_count; i++)
        speedup = MAX(speedup, options->machines[i].contexts * options->machines[i].width);
    return MAX(options->max_cycles,
               (uint64_t)MIN(limit * speedup * BASIC_SLOWDOWN, LE1_DEFAULT_MAX_CYCLES));
}

int le1_journal_create(GError **error) {
    int fd = memfd_create("le1-journal", MFD_CLOEXEC);
    if (fd < 0)
        le1_fail(error, LE1_ERROR_FAILED, "cannot start a recording: %s", g_strerror(errno));
    return fd;
}

static GStrv environment_for(const Run *run, int journal) {
    g_autofree char *config = le1_machine_name(&run->machine);
    g_autofree char *refill = g_strdup_printf("%u", run->machine.refill);
    g_autofree char *max_cycles = g_strdup_printf("%" G_GUINT64_FORMAT, run->max_cycles);
    // By a path and not a number, so that it reaches a program behind any wrapper.
    g_autofree char *path = g_strdup_printf("/proc/%d/fd/%d", getpid(), journal);
    g_autofree char *vendors = g_canonicalize_filename(run->command->vendor_file, NULL);
    const char *const settings[][2] = {
        {"OCL_ICD_VENDORS", vendors},
        {LE1_ENV_CONFIG, config},
        {LE1_ENV_PRESET, le1_preset_name(run->preset)},
        {LE1_ENV_REFILL, refill},
        {LE1_ENV_MAX_CYCLES, max_cycles},
        {LE1_ENV_CHECK, run->checks ? "1" : "0"},
        {LE1_ENV_RECORD, path},
    };
    GStrv environment = g_environ_unsetenv(g_get_environ(), "OCL_ICD_FILENAMES");
    if (run->command->self_checking) // its recording is reused, so it must not follow the shell
        environment = g_environ_unsetenv(environment, LE1_ENV_PADDING);
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        environment = g_environ_setenv(environment, settings[i][0], settings[i][1], TRUE);
    return environment;
}

// Makes one more image for the replays to come. False if there is none to make.
static bool compile_ahead(const Le1Workload *workload, const Le1RecordOptions *options,
                          uint64_t *done) {
    const GPtrArray *kernels = workload->announced;
    if (!options || *done >= (uint64_t)kernels->len * options->machine_count)
        return false;
    le1_cached_kernel_compile(kernels->pdata[*done / options->machine_count],
                              &options->machines[*done % options->machine_count], options->preset,
                              NULL);
    ++*done;
    return true;
}

static bool follow(const Run *run, Le1Child *child, int journal, Le1Workload *workload,
                   GError **error) {
    uint64_t offset = 0, compiled = 0;
    for (bool ended = false, busy = false; !ended;) {
        ended = le1_child_wait(child, busy ? 0 : POLL_MILLISECONDS);
        uint64_t before = offset;
        if (g_cancellable_set_error_if_cancelled(run->cancellable, error) ||
            !le1_workload_read_journal(workload, journal, &offset, error))
            return false;
        if (workload->fault)
            return le1_fail(error, LE1_ERROR_FAULT, "%s", workload->fault);
        if (offset != before) // give back the memory of what has been read
            fallocate(journal, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, offset);
        busy = !ended && compile_ahead(workload, run->ahead, &compiled);
    }
    if (le1_child_status(child) == 0 && lseek(journal, 0, SEEK_END) != (off_t)offset)
        return le1_fail(error, LE1_ERROR_FAILED, "the program left its recording unfinished");
    return true;
}

// Fails unless the program ended well and launched something.
static bool judge(const Run *run, const Le1Child *child, const Le1Workload *workload,
                  GError **error) {
    int status = le1_child_status(child);
    if (status == 0 && le1_workload_launch_count(workload) != 0)
        return true;
    g_autofree char *words = le1_child_last_words(child);
    if (run->command->self_checking && status == STATUS_BAD_USAGE)
        return le1_fail(error, LE1_ERROR_INPUT, "%s", words);
    g_autoptr(GString) text = g_string_new(run->command->argv[0]);
    if (status < 0)
        g_string_append_printf(text, " was killed by signal %d (%s)", -status,
                               sigdescr_np(-status) ? sigdescr_np(-status) : "unknown");
    else if (status > 0)
        g_string_append_printf(text, " failed with exit status %d", status);
    else if (workload->records->len == 0)
        g_string_append(text, " launched no kernel: it never used the LE1 platform");
    else
        g_string_append(text, " launched no kernel");
    if (workload->trouble && !strstr(words, workload->trouble))
        g_string_append_printf(text, "\nThe driver had told it:\n%s", workload->trouble);
    if (*words)
        g_string_append_printf(text, "\nIts output ended:\n%s", words);
    return le1_fail(error, LE1_ERROR_FAILED, "%s", text->str);
}

// The workload is not yet finished.
static Le1Workload *run_command(const Run *run, GError **error) {
    int journal = le1_journal_create(error);
    if (journal < 0)
        return NULL;
    g_auto(GStrv) environment = environment_for(run, journal);
    g_autoptr(Le1Workload) workload = le1_workload_new();
    g_autoptr(Le1Child) child =
        le1_child_start(run->command->argv, environment, !run->command->self_checking, error);
    bool done =
        child && follow(run, child, journal, workload, error) && judge(run, child, workload, error);
    close(journal);
    return done ? g_steal_pointer(&workload) : NULL;
}

// A variant that fails is left out: its machines then run the program, and report why it fails.
static bool add_variants(Le1Workload *workload, Run run, const Le1RecordOptions *options,
                         GError **error) {
    run.ahead = NULL;
    g_autoptr(GHashTable) tried = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; i < options->machine_count; i++) {
        run.machine.contexts = options->machines[i].contexts;
        if (run.machine.contexts == 1 ||
            !g_hash_table_add(tried, GUINT_TO_POINTER(run.machine.contexts)))
            continue;
        g_autoptr(Le1Workload) variant = run_command(&run, NULL);
        if (g_cancellable_set_error_if_cancelled(run.cancellable, error) ||
            (variant && !le1_workload_add_variant(workload, variant, run.machine.contexts, error)))
            return false;
    }
    return true;
}

Le1Workload *le1_workload_record(const Le1HostCommand *command, const Le1RecordOptions *options,
                                 GError **error) {
    Run run = {command,
               le1_recording_machine(),
               LE1_PRESET_BASIC,
               le1_recording_max_cycles(options),
               options->cancellable,
               .checks = true,
               .ahead = options};
    g_autoptr(Le1Workload) workload = run_command(&run, error);
    if (!workload)
        return NULL;
    le1_workload_set_command(workload, command);
    const Le1Recording *first = workload->recordings->pdata[0];
    if (first->asked_compute_units && !add_variants(workload, run, options, error))
        return NULL;
    return le1_workload_finish(workload, error) ? g_steal_pointer(&workload) : NULL;
}

Le1Workload *le1_workload_run_itself(Le1Workload *workload, const Le1Machine *machine,
                                     const Le1ReplayOptions *options, GError **error) {
    Le1HostCommand command = {(const char *const *)workload->argv, workload->vendor_file,
                              workload->self_checking};
    Run run = {&command, *machine, options->preset,
               options->max_cycles ? options->max_cycles : LE1_DEFAULT_MAX_CYCLES,
               options->cancellable};
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker =
        workload->self_checking ? NULL : g_mutex_locker_new(&workload->command_lock);
    g_autoptr(Le1Workload) own = run_command(&run, error);
    return own && le1_workload_finish(own, error) ? g_steal_pointer(&own) : NULL;
}
