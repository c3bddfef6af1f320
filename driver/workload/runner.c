#include "driver/workload/runner.h"

#include "compiler/printf.h"
#include "driver/workload/recorder.h"
#include "machine/axes.h"

#include <errno.h>
#include <fcntl.h>

enum { MOST_KERNELS = 256, PAGE_BYTES = 4096 };

struct Le1Runner {
    Le1Preset preset;
    bool checks, sets_refill;
    uint32_t refill;
    uint64_t max_cycles;
    GCancellable *cancellable;
    Le1KernelCache *kernels;
    GAsyncQueue *idle;     // executors
    Le1Recorder *recorder; // or NULL
};

static Le1Runner *new_runner(void) {
    Le1Runner *runner = g_new0(Le1Runner, 1);
    runner->idle = g_async_queue_new_full((GDestroyNotify)le1_executor_free);
    return runner;
}

static void set_checks(Le1Runner *runner, bool checks) {
    runner->checks = checks;
    runner->kernels = le1_kernel_cache_new(MOST_KERNELS, checks);
    if (checks)
        runner->preset = LE1_PRESET_BASIC;
}

const char *le1_setting(const char *name) {
    const char *value = g_getenv(name);
    return value && *value ? value : NULL;
}

static bool blame(const char *name, GError **error) {
    g_prefix_error(error, "%s: ", name);
    return false;
}

static bool read_environment(Le1Runner *runner, GError **error) {
    const char *preset = le1_setting(LE1_ENV_PRESET), *refill = le1_setting(LE1_ENV_REFILL);
    const char *max_cycles = le1_setting(LE1_ENV_MAX_CYCLES),
               *journal = le1_setting(LE1_ENV_RECORD);
    runner->preset = LE1_PRESET_FULL;
    runner->max_cycles = LE1_DEFAULT_MAX_CYCLES;
    if (preset && !le1_preset_parse(preset, &runner->preset, error))
        return blame(LE1_ENV_PRESET, error);
    uint64_t checks = 0;
    if (le1_setting(LE1_ENV_CHECK) &&
        !g_ascii_string_to_unsigned(le1_setting(LE1_ENV_CHECK), 10, 0, 1, &checks, error))
        return blame(LE1_ENV_CHECK, error);
    set_checks(runner, checks);
    if (refill) {
        Le1Machine machine = le1_machine_scalar();
        if (!le1_axis_parse(&machine, LE1_AXIS_REFILL, refill, error))
            return blame(LE1_ENV_REFILL, error);
        runner->sets_refill = true;
        runner->refill = machine.refill;
    }
    if (max_cycles &&
        !g_ascii_string_to_unsigned(max_cycles, 10, 1, UINT64_MAX, &runner->max_cycles, error))
        return blame(LE1_ENV_MAX_CYCLES, error);
    if (journal) {
        int fd = open(journal, O_WRONLY | O_APPEND | O_CLOEXEC);
        if (fd < 0)
            return le1_fail(error, LE1_ERROR_INPUT, LE1_ENV_RECORD ": cannot open %s: %s", journal,
                            g_strerror(errno));
        runner->recorder = le1_recorder_new(fd);
    }
    return true;
}

Le1Runner *le1_runner_new(GError **error) {
    g_autoptr(Le1Runner) runner = new_runner();
    return read_environment(runner, error) ? g_steal_pointer(&runner) : NULL;
}

Le1Runner *le1_runner_new_recording(Le1Recorder *recorder, uint64_t max_cycles,
                                    GCancellable *cancellable) {
    Le1Runner *runner = new_runner();
    set_checks(runner, true);
    runner->max_cycles = max_cycles;
    runner->cancellable = cancellable;
    runner->recorder = recorder;
    return runner;
}

void le1_runner_free(Le1Runner *runner) {
    g_clear_pointer(&runner->recorder, le1_recorder_free);
    g_clear_pointer(&runner->kernels, le1_kernel_cache_free);
    g_async_queue_unref(runner->idle);
    g_free(runner);
}

bool le1_runner_is_recording(const Le1Runner *runner) {
    return runner->recorder != NULL;
}

static void note(Le1Runner *runner, Le1RecordType type, const char *text) {
    if (runner->recorder)
        le1_recorder_note(runner->recorder, type, text);
}

void le1_runner_note_compute_units(Le1Runner *runner) {
    note(runner, LE1_RECORD_COMPUTE_UNITS, "");
}

void le1_runner_note_build_failure(Le1Runner *runner, const char *log) {
    note(runner, LE1_RECORD_TROUBLE, log);
}

Le1HostBuffer *le1_host_buffer_new(Le1Runner *runner, void *data, uint32_t bytes) {
    Le1HostBuffer buffer = {.bytes = bytes, .data = data, .recorder = runner->recorder};
    return g_memdup2(&buffer, sizeof buffer);
}

void le1_host_buffer_free(Le1HostBuffer *buffer) {
    g_clear_pointer(&buffer->shadow, le1_shadow_free);
    g_free(buffer);
}

void le1_host_buffer_note_read(Le1HostBuffer *buffer, uint32_t offset, uint32_t bytes) {
    g_assert((uint64_t)offset + bytes <= buffer->bytes);
    if (buffer->recorder && bytes != 0)
        le1_recorder_note_read(buffer, offset, bytes);
}

void le1_host_buffer_note_write(Le1HostBuffer *buffer, uint32_t offset, uint32_t bytes) {
    g_assert((uint64_t)offset + bytes <= buffer->bytes);
    if (buffer->recorder && bytes != 0)
        le1_recorder_note_write(buffer, offset, bytes);
}

// Touches only pages that changed: an input may lie in read-only memory, or serve another thread.
static void store_output(const Le1Executor *executor, const Le1Job *job) {
    for (uint32_t i = 0; i < job->call->window_count; i++) {
        const uint8_t *output = le1_executor_window(executor, job, i);
        uint32_t end = job->call->request.buffers[i].read_only ? 0 : job->call->windows[i].bytes;
        for (uint32_t at = 0; at < end; at += PAGE_BYTES) {
            uint32_t bytes = MIN(PAGE_BYTES, end - at);
            if (memcmp(job->input[i] + at, output + at, bytes) != 0)
                memcpy(job->input[i] + at, output + at, bytes);
        }
    }
}

static bool execute(Le1Runner *runner, Le1Executor *executor, const Le1HostLaunch *launch,
                    const Le1Job *job, Le1Counters *counters, GError **error) {
    Le1Machine machine = launch->machine;
    if (runner->sets_refill)
        machine.refill = runner->refill;
    // On one context only a recording needs to learn whether the groups are independent.
    if (!runner->recorder && machine.contexts == 1)
        return le1_execute_alone(executor, job, &machine, false, counters, error);
    bool too_long;
    Le1LaunchResult result =
        le1_execute_together(executor, job, false, &machine, 1, counters, &too_long, error);
    if (result == LE1_LAUNCH_FAILED)
        return false;
    if (result != LE1_LAUNCH_DONE &&
        !le1_execute_alone(executor, job, &machine, result == LE1_LAUNCH_COMMUNICATES, counters,
                           error))
        return false;
    return !runner->recorder || le1_recorder_add_launch(runner->recorder, launch, job, executor,
                                                        result, counters, error);
}

// Tells a checked kernel the sizes of its pointer arguments.
static void give_sizes(Le1Layout *layout, const Le1HostLaunch *launch) {
    uint32_t *sizes = layout->low_words + LE1_SIZES_ADDRESS / 4;
    for (uint32_t i = 0; i < launch->kernel->parameter_count; i++) {
        const Le1HostArgument *argument = &launch->arguments[i];
        Le1ParameterKind kind = launch->kernel->parameters[i].kind;
        if (kind == LE1_PARAMETER_LOCAL || (kind != LE1_PARAMETER_VALUE && argument->buffer))
            sizes[i] = argument->bytes;
    }
}

// Packed code may load whole the word in which a buffer ends, and so hide a read past that end.
// Where a buffer ends inside a word, the launch must therefore first run without `simd`,
// unless it checks each access anyway.
static bool check_last_words(Le1Runner *runner, Le1Executor *executor, const Le1Machine *machine,
                             Le1CachedKernel *kernel, const Le1Job *job, GError **error) {
    bool is_ragged = false;
    for (uint32_t i = 0; i < job->call->window_count; i++)
        is_ragged |= job->call->windows[i].bytes % 4 != 0;
    if (!is_ragged || runner->checks || !le1_machine_has(machine, "simd"))
        return true;
    Le1Machine unpacked = le1_machine_without(machine, "simd");
    g_auto(Le1Job) trial;
    if (!le1_job_init(&trial, job->call, kernel, &unpacked, runner->preset, error))
        return false;
    trial.max_cycles = job->max_cycles;
    trial.cancellable = job->cancellable;
    memcpy(trial.input, job->input, job->call->window_count * sizeof *job->input);
    Le1Counters counters;
    return le1_execute_alone(executor, &trial, &unpacked, false, &counters, error);
}

static bool run_launch(Le1Runner *runner, Le1Executor *executor, const Le1HostLaunch *launch,
                       uint64_t *cycles, GString *printed, GError **error) {
    g_auto(Le1Call) call;
    if (!le1_call_init(&call, launch->kernel, &launch->range, launch->arguments, error))
        return false;
    if (runner->recorder)
        le1_recorder_announce(runner->recorder, launch, &call.shape);
    g_autoptr(Le1CachedKernel) kernel =
        le1_kernel_cache_get(runner->kernels, launch->program, launch->kernel, &call.shape);
    g_auto(Le1Job) job;
    if (!le1_job_init(&job, &call, kernel, &launch->machine, runner->preset, error))
        return false;
    if (runner->checks)
        give_sizes(job.layout, launch);
    job.max_cycles = runner->max_cycles;
    job.cancellable = runner->cancellable;
    for (uint32_t i = 0; i < call.window_count; i++)
        job.input[i] = call.windows[i].buffer->data + call.windows[i].offset;
    Le1Counters counters;
    if (!check_last_words(runner, executor, &launch->machine, kernel, &job, error) ||
        !execute(runner, executor, launch, &job, &counters, error))
        return false;
    store_output(executor, &job);
    if (job.compiled->image->prints)
        le1_printf_format(printed, job.compiled->image,
                          le1_executor_memory(executor) + job.layout->printf_address);
    *cycles = counters.cycles;
    return true;
}

bool le1_runner_launch(Le1Runner *runner, const Le1HostLaunch *launch, uint64_t *cycles,
                       GString *printed, GError **error) {
    Le1Executor *executor = g_async_queue_try_pop(runner->idle);
    if (!executor)
        executor = le1_executor_new();
    GError *failure = NULL;
    bool done = run_launch(runner, executor, launch, cycles, printed, &failure);
    g_async_queue_push_front(runner->idle, executor);
    if (!done) {
        bool fault = g_error_matches(failure, LE1_ERROR, LE1_ERROR_FAULT);
        note(runner, fault ? LE1_RECORD_FAULT : LE1_RECORD_TROUBLE, failure->message);
        g_propagate_error(error, failure);
    }
    return done;
}
