#include "support.h"

#include <ftw.h>
#include <glib/gstdio.h>
#include <sys/wait.h>

void assert_no_error(const GError *error) {
    if (error)
        fail_msg("%s", error->message);
}

void assert_contains(const char *text, const char *part) {
    if (!strstr(text, part))
        fail_msg("\"%s\" lacks \"%s\"", text, part);
}

void assert_fails(GError **error, Le1ErrorCode code, const char *part) {
    if (!*error)
        fail_msg("no error about \"%s\"", part);
    assert_contains((*error)->message, part);
    assert_true(g_error_matches(*error, LE1_ERROR, code));
    g_clear_error(error);
}

Le1Machine machine_named(const char *name) {
    Le1Machine machine;
    assert_true(le1_machine_parse(name, &machine, NULL));
    return machine;
}

int enter_scratch(void **state) {
    *state = g_dir_make_tmp("le1 tést-XXXXXX", NULL);
    return g_chdir(*state);
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *walk) {
    return remove(path);
}

int leave_scratch(void **state) {
    g_autofree char *folder = *state;
    return nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

void write_text(const char *path, const char *text) {
    assert_true(
        g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0666, NULL));
}

Le1Workload *try_record(const char *const *argv, GError **error) {
    return le1_workload_record(&(Le1HostCommand){argv, VENDOR_FILE}, &(Le1RecordOptions){0}, error);
}

Le1Workload *record(const char *const *argv) {
    g_autoptr(GError) error = NULL;
    Le1Workload *workload = try_record(argv, &error);
    assert_no_error(error);
    return workload;
}

Le1Workload *try_sim(const char *kernel, const char *sim, GError **error) {
    write_text("k.cl", kernel);
    write_text("k.sim", sim);
    return le1_workload_read_sim("k.sim", &(Le1RecordOptions){.max_cycles = 100000}, error);
}

typedef struct {
    const Le1Machine *machine;
    const Le1Outcome *outcome;
    Le1Executor *executor;
    uint32_t seen;
} Comparison;

static bool compare_with_plain(uint32_t launch, const Le1Job *job,
                               G_GNUC_UNUSED Le1Program *program, void *data, GError **error) {
    Comparison *comparison = data;
    const Le1Machine *machine = comparison->machine;
    const Le1Image *image = job->compiled->image;
    g_autofree uint32_t *dram = g_malloc0(le1_layout_dram_bytes(job->layout, machine->contexts));
    g_autofree Le1Counters *contexts = g_new0(Le1Counters, machine->contexts);
    le1_job_load(job, machine->contexts, dram);
    Le1Run run = le1_job_run(job, machine, dram);
    Le1Counters fast;
    if (!le1_run_plain(image->words, image->word_count, &run, contexts, NULL, error) ||
        !le1_execute_alone(comparison->executor, job, machine, false, &fast, error))
        return false;
    Le1Counters plain = le1_counters_total(contexts, machine->contexts);
    assert_in_range(launch, 0, comparison->outcome->launch_count - 1);
    assert_memory_equal(&comparison->outcome->launches[launch].counters, &plain, sizeof plain);
    assert_memory_equal(&fast, &plain, sizeof plain);
    for (uint32_t i = 0; i < job->call->window_count; i++)
        assert_memory_equal(le1_executor_window(comparison->executor, job, i),
                            (uint8_t *)dram + job->layout->buffer_addresses[i],
                            job->call->windows[i].bytes);
    comparison->seen++;
    return true;
}

static void add_share(double share, void *sum) {
    *(double *)sum += share;
}

void assert_replays(Le1Workload *workload, const char *const *names,
                    const char *const *checked_by) {
    uint32_t count = g_strv_length((char **)names), ways = g_strv_length((char **)checked_by);
    g_autofree Le1Machine *machines = g_new(Le1Machine, count);
    g_autofree Le1Outcome *outcomes = g_new(Le1Outcome, count);
    for (uint32_t i = 0; i < count; i++)
        machines[i] = machine_named(names[i]);
    double progress = 0;
    Le1ReplayOptions options = {LE1_PRESET_FULL, .advance = add_share, .data = &progress};
    le1_workload_replay(workload, machines, count, &options, outcomes);
    assert_float_equal(progress, 1, 1e-6);
    for (uint32_t i = 0; i < count; i++) {
        const char *way = checked_by[MIN(i, ways - 1)];
        assert_no_error(outcomes[i].error);
        assert_string_equal(outcomes[i].checked_by, way);
        assert_int_equal(outcomes[i].verified, !g_str_equal(way, "none"));
        g_autoptr(Le1Executor) executor = le1_executor_new();
        Comparison comparison = {&machines[i], &outcomes[i], executor};
        g_autoptr(GError) error = NULL;
        le1_workload_inspect(workload, &machines[i], &options, compare_with_plain, &comparison,
                             &error);
        assert_no_error(error);
        assert_int_equal(comparison.seen, outcomes[i].launch_count);
        le1_outcome_clear(&outcomes[i]);
    }
}

Le1Outcome replay_on(Le1Workload *workload, const char *name, uint64_t max_cycles) {
    Le1Machine machine = machine_named(name);
    Le1Outcome outcome;
    le1_workload_replay(workload, &machine, 1, &(Le1ReplayOptions){LE1_PRESET_FULL, max_cycles},
                        &outcome);
    return outcome;
}

char *run_tool(int status, const char *arguments) {
    g_autofree char *line = g_strdup_printf("'%s/le1-dse' %s", LE1_BUILD_DIR, arguments);
    g_autofree char *out = NULL, *messages = NULL;
    int end;
    assert_true(g_spawn_command_line_sync(line, &out, &messages, &end, NULL));
    if (!WIFEXITED(end) || WEXITSTATUS(end) != status)
        fail_msg("%s ended with %#x: %s", arguments, end, messages);
    return status ? g_steal_pointer(&messages) : g_steal_pointer(&out);
}
