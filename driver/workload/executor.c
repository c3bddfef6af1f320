#include "driver/workload/executor.h"

#include "compiler/printf.h"
#include "driver/workload/fault.h"

enum { MOST_CODES = 64 };

struct Le1Executor {
    // Reused without zeroing between the regions, which no launch that keeps to its bounds can see.
    uint32_t *dram;
    size_t dram_bytes;
    GHashTable *codes; // Le1Compiled.code to Le1Code
};

Le1Executor *le1_executor_new(void) {
    Le1Executor *executor = g_new0(Le1Executor, 1);
    executor->codes =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, (GDestroyNotify)le1_code_free);
    return executor;
}

void le1_executor_free(Le1Executor *executor) {
    g_hash_table_unref(executor->codes);
    g_free(executor->dram);
    g_free(executor);
}

bool le1_job_init(Le1Job *job, const Le1Call *call, Le1CachedKernel *kernel,
                  const Le1Machine *machine, Le1Preset preset, GError **error) {
    *job = (Le1Job){.call = call, .input = g_new0(uint8_t *, call->window_count)};
    job->compiled = le1_cached_kernel_compile(kernel, machine, preset, error);
    if (!job->compiled)
        return false;
    job->layout = le1_layout_new(job->compiled->image, &call->request, error);
    if (!job->layout)
        g_prefix_error(error, "kernel %s: ", call->kernel->name);
    return job->layout != NULL;
}

void le1_job_clear(Le1Job *job) {
    g_clear_pointer(&job->layout, le1_layout_free);
    g_clear_pointer(&job->input, g_free);
}

void le1_job_load(const Le1Job *job, uint32_t contexts, uint32_t *dram) {
    le1_layout_write(job->layout, contexts, dram);
    for (uint32_t i = 0; i < job->call->window_count; i++) {
        uint8_t *place = (uint8_t *)dram + job->layout->buffer_addresses[i];
        if (place != job->input[i])
            memcpy(place, job->input[i], job->call->windows[i].bytes);
    }
}

Le1Run le1_job_run(const Le1Job *job, const Le1Machine *machine, uint32_t *dram) {
    return (Le1Run){
        .machine = *machine,
        .dram = dram,
        .dram_bytes = le1_layout_dram_bytes(job->layout, machine->contexts),
        .stack_bytes = job->layout->stack_bytes,
        .limits = {job->max_cycles, job->cancellable},
        .layout = job->layout,
        .group_entry = job->compiled->image->group_entry,
        .customs = job->compiled->image->customs,
    };
}

bool le1_executor_reserve(Le1Executor *executor, const Le1Job *job, uint32_t contexts,
                          GError **error) {
    size_t bytes = le1_layout_dram_bytes(job->layout, contexts);
    if (bytes <= executor->dram_bytes)
        return true;
    uint32_t *dram = g_try_realloc(executor->dram, bytes);
    if (!dram)
        return le1_fail(error, LE1_ERROR_FAILED, "kernel %s: no memory for %zu bytes of DRAM",
                        job->call->kernel->name, bytes);
    executor->dram = dram;
    executor->dram_bytes = bytes;
    return true;
}

static bool load(Le1Executor *executor, const Le1Job *job, uint32_t contexts, GError **error) {
    if (!le1_executor_reserve(executor, job, contexts, error))
        return false;
    const Le1Layout *layout = job->layout;
    size_t bytes = le1_layout_dram_bytes(layout, contexts);
    uint8_t *memory = (uint8_t *)executor->dram;
    if (layout->printf_address != 0)
        memset(memory + layout->printf_address, 0, LE1_PRINTF_BYTES);
    memset(memory + layout->data_bytes, 0, bytes - layout->data_bytes);
    le1_job_load(job, contexts, executor->dram);
    return true;
}

static Le1Code *code_for(Le1Executor *executor, const Le1Compiled *compiled) {
    Le1Code *code = g_hash_table_lookup(executor->codes, &compiled->code);
    if (code)
        return code;
    if (g_hash_table_size(executor->codes) >= MOST_CODES)
        g_hash_table_remove_all(executor->codes);
    code = le1_code_new(compiled->image->words, compiled->image->word_count,
                        compiled->image->customs, &compiled->core, LE1_TRANSLATE_HOT);
    g_hash_table_insert(executor->codes, g_memdup2(&compiled->code, sizeof compiled->code), code);
    return code;
}

// Replaces the simulator's message with one in the terms of the user's source.
static void report(const Le1Executor *executor, const Le1Job *job, const Le1Fault *fault,
                   uint32_t contexts, GError *failure, GError **error) {
    if (g_error_matches(failure, LE1_ERROR, LE1_ERROR_FAULT)) {
        char *message = le1_fault_explain(job, fault, contexts, executor->dram, failure->message);
        g_free(failure->message);
        failure->message = message;
    }
    g_propagate_error(error, failure);
}

Le1LaunchResult le1_execute_together(Le1Executor *executor, const Le1Job *job, bool trusted,
                                     const Le1Machine *machines, uint32_t count,
                                     Le1Counters *totals, bool *too_long, GError **error) {
    *too_long = false;
    if (job->compiled->image->synchronizes)
        return LE1_LAUNCH_COMMUNICATES;
    if (!load(executor, job, 1, error))
        return LE1_LAUNCH_FAILED;
    Le1Fault fault = {0};
    Le1Launch launch = {
        .layout = job->layout,
        .group_entry = job->compiled->image->group_entry,
        .dram = executor->dram,
        .trusted = trusted,
        .limits = {job->max_cycles, job->cancellable, &fault},
    };
    GError *failure = NULL;
    Le1LaunchResult result = le1_run_launch(code_for(executor, job->compiled), &launch, machines,
                                            count, totals, &failure);
    if (result == LE1_LAUNCH_FAILED) {
        *too_long = fault.kind == LE1_FAULT_TOO_LONG;
        report(executor, job, &fault, 1, failure, error);
    }
    return result;
}

bool le1_execute_alone(Le1Executor *executor, const Le1Job *job, const Le1Machine *machine,
                       bool communicates, Le1Counters *total, GError **error) {
    if (!load(executor, job, machine->contexts, error))
        return false;
    Le1Fault fault = {0};
    Le1Run run = le1_job_run(job, machine, executor->dram);
    run.limits.fault = &fault;
    run.communicates = communicates || job->compiled->image->synchronizes;
    g_autofree Le1Counters *contexts = g_new0(Le1Counters, machine->contexts);
    GError *failure = NULL;
    if (!le1_run_fast(code_for(executor, job->compiled), &run, contexts, &failure)) {
        report(executor, job, &fault, machine->contexts, failure, error);
        return false;
    }
    *total = le1_counters_total(contexts, machine->contexts);
    return true;
}

uint32_t le1_executor_needed_bytes(const Le1Executor *executor, const Le1Job *job,
                                   uint32_t contexts) {
    uint32_t address = job->layout->printf_address;
    uint32_t printed = address ? le1_printf_used_bytes(le1_executor_memory(executor) + address) : 0;
    return le1_layout_needed_bytes(job->layout, contexts, printed);
}

uint8_t *le1_executor_memory(const Le1Executor *executor) {
    return (uint8_t *)executor->dram;
}

const uint8_t *le1_executor_window(const Le1Executor *executor, const Le1Job *job,
                                   uint32_t window) {
    return le1_executor_memory(executor) + job->layout->buffer_addresses[window];
}
