// A party is the machines whose memories have been equal so far: one execution of each launch
// serves them all. Only a launch whose groups communicate can part them. Each then runs it alone,
// and those that end with other memory than the last start again from the first step, as parties
// of their own. That repeats some work, and keeps one copy of the buffers however many there are.
#include "driver/workload/pass.h"

#include "driver/workload/hash.h"
#include "driver/workload/memory.h"

enum { MOST_MEMO_BYTES = 64 << 20 };

// What a launch that is repeated later left behind.
typedef struct {
    uint64_t input;
    uint8_t output[]; // its windows, one after the other
} Memo;

typedef struct {
    const Le1Pass *pass;
    Le1Executor *executor;
    GQueue waiting; // parties, each a GPtrArray of Le1Rider
    double share_of_cycle, share_left;
    bool keeps_input; // a run in place has had to be given up, so no other is tried

    GPtrArray *party;
    Le1Memory *memory;
    bool communicated;
    GHashTable *memos; // by the index of the first launch
    size_t memo_bytes;
} Replay;

// Takes the error, and ends the party. Without an error it was stopped, or will start again.
static void fail_party(Replay *replay, GError *error) {
    for (guint i = 0; error && i < replay->party->len; i++)
        ((Le1Rider *)replay->party->pdata[i])->error = g_error_copy(error);
    g_clear_error(&error);
    g_ptr_array_set_size(replay->party, 0);
}

static void advance(Replay *replay, double share) {
    const Le1ReplayOptions *options = replay->pass->options;
    share = MIN(share, replay->share_left);
    replay->share_left -= share;
    if (options->advance && share > 0)
        options->advance(share, options->data);
}

// Deals with results that differ from the recording's, in a buffer that `launch` had last.
static bool mismatch(Replay *replay, const Le1RecordedLaunch *launch, uint64_t buffer,
                     GError **error) {
    if (replay->communicated) {
        for (guint i = 0; i < replay->party->len; i++)
            ((Le1Rider *)replay->party->pdata[i])->strayed = true;
        return replay->pass->follows_strays;
    }
    const Le1Window *window = launch->call.windows;
    while (window->buffer->id != buffer)
        window++;
    return le1_fail(error, LE1_ERROR_FAILED,
                    "after launch %u, '%s' of kernel %s differs from the reference, which is the "
                    "scalar machine's under the basic preset; a race between the work-items of a "
                    "group, or a read of something never written, would do that",
                    launch->index, launch->call.kernel->parameters[window->parameter].name,
                    launch->recorded.kernel);
}

static bool run_access(Replay *replay, const Le1Step *step, GError **error) {
    const Le1SpanRecord *span = &step->span;
    uint8_t *data = le1_memory_locate(replay->memory, span, error);
    if (!data)
        return false;
    if (step->type == LE1_RECORD_WRITE) {
        memcpy(data, step->data, span->bytes);
        return true;
    }
    return le1_hash(0, data, span->bytes) == span->hash ||
           mismatch(replay, step->launch, span->buffer, error);
}

static void note_counters(const Replay *replay, Le1Rider *rider, const Le1RecordedLaunch *launch,
                          const Le1Job *job, const Le1Counters *counters) {
    Le1LaunchOutcome *outcome = &rider->launches[launch->index];
    *outcome = launch->recorded;
    outcome->iram_bytes = job->compiled->image->word_count * 4;
    outcome->dram_bytes = le1_executor_needed_bytes(replay->executor, job, rider->machine.contexts);
    outcome->counters = *counters;
}

static void store_output(const Replay *replay, const Le1Job *job) {
    for (uint32_t i = 0; i < job->call->window_count; i++) {
        const uint8_t *output = le1_executor_window(replay->executor, job, i);
        if (!job->call->request.buffers[i].read_only && output != job->input[i])
            memcpy(job->input[i], output, job->call->windows[i].bytes);
    }
}

static uint64_t hash_output(const Replay *replay, const Le1Job *job) {
    uint64_t hash = 0;
    for (uint32_t i = 0; i < job->call->window_count; i++)
        hash = le1_hash(hash, le1_executor_window(replay->executor, job, i),
                        job->call->windows[i].bytes);
    return hash;
}

// The slow road. The party shrinks to those that agree with its last machine.
static void run_each_alone(Replay *replay, const Le1RecordedLaunch *launch, const Le1Job *job,
                           bool communicates) {
    g_autoptr(GPtrArray) all = g_steal_pointer(&replay->party);
    g_autoptr(GHashTable) parties =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    GPtrArray *last = NULL;
    for (guint i = 0; i < all->len; i++) {
        Le1Rider *rider = all->pdata[i];
        Le1Counters counters;
        last = NULL;
        if (!le1_execute_alone(replay->executor, job, &rider->machine, communicates, &counters,
                               &rider->error))
            continue;
        note_counters(replay, rider, launch, job, &counters);
        uint64_t hash = all->len > 1 ? hash_output(replay, job) : 0;
        last = g_hash_table_lookup(parties, &hash);
        if (!last) {
            last = g_ptr_array_new();
            g_hash_table_insert(parties, g_memdup2(&hash, sizeof hash), last);
            g_queue_push_tail(&replay->waiting, last);
        }
        g_ptr_array_add(last, rider);
    }
    replay->party = last ? last : g_ptr_array_new();
    if (last) {
        g_queue_remove(&replay->waiting, last);
        store_output(replay, job);
    }
}

// A launch that is known to be independent hardly ever needs its input a second time.
static bool runs_in_place(const Replay *replay, const Le1RecordedLaunch *launch) {
    return !replay->keeps_input && !replay->communicated && launch->independence == LE1_LAUNCH_DONE;
}

static bool execute(Replay *replay, const Le1RecordedLaunch *launch, const Le1Job *job,
                    GError **error) {
    uint32_t count = replay->party->len;
    g_autofree Le1Machine *machines = g_new(Le1Machine, count);
    g_autofree Le1Counters *totals = g_new(Le1Counters, count);
    for (uint32_t i = 0; i < count; i++)
        machines[i] = ((const Le1Rider *)replay->party->pdata[i])->machine;
    // What the recording found holds as long as the input is the same.
    bool known =
        !replay->communicated || le1_call_hash_contents(job->call, job->input) == launch->input;
    Le1LaunchResult result = LE1_LAUNCH_COMMUNICATES;
    bool too_long = false;
    g_autoptr(GError) failure = NULL;
    if (!known || launch->independence != LE1_LAUNCH_COMMUNICATES)
        result = le1_execute_together(replay->executor, job,
                                      known && launch->independence == LE1_LAUNCH_DONE, machines,
                                      count, totals, &too_long, &failure);
    if (result == LE1_LAUNCH_FAILED && (!too_long || count == 1)) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    if (result != LE1_LAUNCH_DONE && runs_in_place(replay, launch)) {
        replay->keeps_input = true;
        g_queue_push_tail(&replay->waiting, g_ptr_array_copy(replay->party, NULL, NULL));
        return false;
    }
    if (result != LE1_LAUNCH_DONE) {
        replay->communicated |= !known || launch->independence != LE1_LAUNCH_DONE;
        run_each_alone(replay, launch, job, result == LE1_LAUNCH_COMMUNICATES);
        return true;
    }
    for (uint32_t i = 0; i < count; i++)
        note_counters(replay, replay->party->pdata[i], launch, job, &totals[i]);
    store_output(replay, job);
    return true;
}

static size_t window_bytes(const Le1Call *call) {
    size_t bytes = 0;
    for (uint32_t i = 0; i < call->window_count; i++)
        bytes += call->windows[i].bytes;
    return bytes;
}

static void remember(Replay *replay, const Le1RecordedLaunch *launch, const Le1Job *job,
                     uint64_t input) {
    size_t bytes = window_bytes(job->call);
    if (replay->memo_bytes + bytes > MOST_MEMO_BYTES)
        return;
    Memo *memo = g_malloc(sizeof *memo + bytes);
    memo->input = input;
    uint8_t *output = memo->output;
    for (uint32_t i = 0; i < job->call->window_count; i++)
        output = mempcpy(output, job->input[i], job->call->windows[i].bytes);
    replay->memo_bytes += bytes;
    g_hash_table_insert(replay->memos, GUINT_TO_POINTER(launch->index), memo);
}

// Gives a repeated launch the results of the first, if they were kept and the input is equal.
static bool recall(Replay *replay, const Le1RecordedLaunch *launch, const Le1Job *job,
                   uint64_t input) {
    const Memo *memo = g_hash_table_lookup(replay->memos, GUINT_TO_POINTER(launch->first));
    if (!memo)
        return false;
    bool equal = memo->input == input;
    const uint8_t *output = memo->output;
    for (uint32_t i = 0; equal && i < job->call->window_count; i++) {
        memcpy(job->input[i], output, job->call->windows[i].bytes);
        output += job->call->windows[i].bytes;
    }
    for (guint i = 0; equal && i < replay->party->len; i++) {
        Le1Rider *rider = replay->party->pdata[i];
        rider->launches[launch->index] = rider->launches[launch->first];
    }
    const Le1RecordedLaunch *first = replay->pass->recording->launches->pdata[launch->first];
    if (first->last_repeat == launch->index) {
        g_hash_table_remove(replay->memos, GUINT_TO_POINTER(launch->first));
        replay->memo_bytes -= window_bytes(job->call);
    }
    return equal;
}

static bool verify_outputs(Replay *replay, const Le1RecordedLaunch *launch, const Le1Job *job,
                           GError **error) {
    for (uint32_t i = 0; i < job->call->window_count; i++) {
        const Le1Window *window = &job->call->windows[i];
        if (le1_hash(0, job->input[i], window->bytes) != launch->outputs[i])
            return mismatch(replay, launch, window->buffer->id, error);
    }
    return true;
}

static bool run_launch(Replay *replay, const Le1RecordedLaunch *launch, GError **error) {
    const Le1Pass *pass = replay->pass;
    const Le1ReplayOptions *options = pass->options;
    const Le1Call *call = &launch->call;
    const Le1Rider *leader = replay->party->pdata[0];
    g_auto(Le1Job) job;
    if (!le1_job_init(&job, call, launch->kernel, &leader->machine, options->preset, error) ||
        g_cancellable_set_error_if_cancelled(options->cancellable, error))
        return false;
    job.max_cycles = options->max_cycles ? options->max_cycles : LE1_DEFAULT_MAX_CYCLES;
    job.cancellable = options->cancellable;
    if (!le1_memory_bind(replay->memory, &job, runs_in_place(replay, launch), error))
        return false;
    if (pass->visit && !pass->visit(launch->index, &job, le1_cached_kernel_program(launch->kernel),
                                    pass->visit_data, error))
        return false;

    bool repeats = launch->first != launch->index, repeated = launch->last_repeat > launch->index;
    uint64_t input = repeats || repeated ? le1_call_hash_contents(call, job.input) : 0;
    if (!(repeats && recall(replay, launch, &job, input)) && !execute(replay, launch, &job, error))
        return false;
    if (repeated)
        remember(replay, launch, &job, input);
    advance(replay, replay->share_of_cycle * launch->recorded.counters.cycles * replay->party->len);
    return pass->recording->reads || verify_outputs(replay, launch, &job, error);
}

static void run_party(Replay *replay) {
    const Le1Recording *recording = replay->pass->recording;
    g_autoptr(Le1Memory) memory = replay->memory = le1_memory_new(recording, replay->executor);
    for (guint i = 0; i < recording->steps->len && replay->party->len != 0; i++) {
        const Le1Step *step = &g_array_index(recording->steps, Le1Step, i);
        bool launches = step->type == LE1_RECORD_LAUNCH;
        GError *error = NULL;
        if (!(launches ? run_launch(replay, step->launch, &error)
                       : run_access(replay, step, &error)))
            fail_party(replay, error);
        le1_memory_end_step(memory, i);
    }
    g_hash_table_remove_all(replay->memos);
    replay->memo_bytes = 0;
    replay->communicated = false;
}

void le1_pass_run(const Le1Pass *pass, Le1Rider *riders, uint32_t count) {
    const Le1Recording *recording = pass->recording;
    double cycles = 1;
    for (guint i = 0; i < recording->launches->len; i++)
        cycles +=
            ((const Le1RecordedLaunch *)recording->launches->pdata[i])->recorded.counters.cycles;
    g_autoptr(Le1Executor) executor = le1_executor_new();
    g_autoptr(GHashTable) memos = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Replay replay = {
        .pass = pass,
        .executor = executor,
        .share_of_cycle = pass->share / cycles / count,
        .share_left = pass->share,
        .party = g_ptr_array_new(),
        .memos = memos,
    };
    for (uint32_t i = 0; i < count; i++)
        g_ptr_array_add(replay.party, &riders[i]);
    do {
        run_party(&replay);
        g_ptr_array_unref(replay.party);
    } while ((replay.party = g_queue_pop_head(&replay.waiting)));
    advance(&replay, replay.share_left);
}
