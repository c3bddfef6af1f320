// An assignment passes through three stages: its workload is loaded (which may record it), each of
// its cores is compiled, and each batch of equal code is replayed. Workers take the earliest stage
// first, so that all the work is known soon, and then the longest replay, so that they end
// together.
//
// Only the calling thread uses the store and this file's bookkeeping. A worker touches nothing but
// its task, and hands it back through a queue.
#include "dse/sweep/sweep.h"

#include <stdatomic.h>

enum { WATCH_INTERVAL_US = 50000 };

typedef enum { LOAD, COMPILE, REPLAY } Stage;

typedef struct {
    Le1Assignment *assignment;
    GPtrArray *batches; // those not yet sent to be replayed
    unsigned tasks;     // that workers have not handed back
} Track;

typedef struct {
    const Le1Sweep *sweep;
    bool plans, whole;
    GThreadPool *workers;
    GAsyncQueue *finished;
    GCancellable *cancellable;
    unsigned tasks;
    Le1Progress progress;
    double cost;
    atomic_uint_least64_t cost_done_ns;
    GError *failure;
} Schedule;

typedef struct {
    Stage stage;
    Schedule *schedule;
    Track *track;
    Le1Batch *batch;      // a replay's task owns it
    GBytes *recording;    // if loading made a new one
    Le1Outcome *outcomes; // of a replay
} Task;

static void load(Task *task) {
    Le1Assignment *assignment = task->track->assignment;
    Le1Preset preset = LE1_PRESET_COUNT - 1;
    while (preset > 0 && assignment->machines[preset]->len == 0)
        preset--;
    const GArray *machines = assignment->machines[preset];
    Le1RecordOptions options = {.max_cycles = task->schedule->sweep->max_cycles,
                                .cancellable = task->schedule->cancellable,
                                .machines = (const Le1Machine *)machines->data,
                                .machine_count = machines->len,
                                .preset = preset};
    bool is_new;
    assignment->workload =
        le1_source_load(assignment->source, &options, &is_new, &assignment->error);
    if (assignment->workload && is_new)
        task->recording = le1_workload_to_bytes(assignment->workload);
}

// A core that does not compile is replayed all the same, which gives each machine the cause.
static void compile(Le1Batch *batch) {
    batch->compiled =
        le1_workload_compile(batch->assignment->workload, (Le1Machine *)batch->machines->data,
                             batch->preset, &batch->code, NULL);
}

static void advance(double share, void *data) {
    Task *task = data;
    task->schedule->cost_done_ns += (uint64_t)(share * task->batch->cost * 1e9);
}

static void replay(Task *task) {
    const Le1Batch *batch = task->batch;
    Le1ReplayOptions options = {.preset = batch->preset,
                                .max_cycles = task->schedule->sweep->max_cycles,
                                .cancellable = task->schedule->cancellable,
                                .advance = advance,
                                .data = task};
    task->outcomes = g_new0(Le1Outcome, batch->machines->len);
    le1_workload_replay(batch->assignment->workload, (Le1Machine *)batch->machines->data,
                        batch->machines->len, &options, task->outcomes);
}

static void work(void *item, void *data) {
    Task *task = item;
    Schedule *schedule = data;
    if (!g_cancellable_is_cancelled(schedule->cancellable)) {
        if (task->stage == LOAD)
            load(task);
        else if (task->stage == COMPILE)
            compile(task->batch);
        else
            replay(task);
    }
    g_async_queue_push(schedule->finished, task);
}

static int by_urgency(const void *left, const void *right, void *data) {
    (void)data;
    const Task *a = left, *b = right;
    if (a->stage != REPLAY || b->stage != REPLAY)
        return (int)a->stage - (int)b->stage;
    return (a->batch->cost < b->batch->cost) - (a->batch->cost > b->batch->cost);
}

static void submit(Schedule *schedule, Stage stage, Track *track, Le1Batch *batch) {
    Task *task = g_new(Task, 1);
    *task = (Task){stage, schedule, track, batch};
    schedule->tasks++;
    track->tasks++;
    g_thread_pool_push(schedule->workers, task, NULL);
}

static void task_free(Task *task) {
    for (unsigned i = 0; task->outcomes && i < task->batch->machines->len; i++)
        le1_outcome_clear(&task->outcomes[i]);
    if (task->stage == REPLAY)
        le1_batch_free(task->batch);
    g_free(task->outcomes);
    g_bytes_unref(task->recording);
    g_free(task);
}

// Gives the track a batch for each core of the machines that the store lacks.
static bool find_missing(Schedule *schedule, Track *track, GError **error) {
    Le1Assignment *assignment = track->assignment;
    // The program itself can judge results that were left unverified. Other hosts do not run it.
    bool can_judge = assignment->source->argv && !schedule->plans;
    g_ptr_array_set_size(track->batches, 0);
    for (Le1Preset preset = 0; preset < LE1_PRESET_COUNT; preset++) {
        const GArray *wanted = assignment->machines[preset];
        g_autofree bool *stored = g_new0(bool, wanted->len);
        if (wanted->len && !schedule->whole &&
            !le1_store_has_results(schedule->sweep->store, assignment->version, preset,
                                   (Le1Machine *)wanted->data, wanted->len, can_judge, stored,
                                   error))
            return false;
        g_autoptr(GArray) missing = g_array_new(false, false, sizeof(Le1Machine));
        for (unsigned i = 0; i < wanted->len; i++)
            if (!stored[i])
                g_array_append_val(missing, g_array_index(wanted, Le1Machine, i));
        le1_batches_by_core(assignment, preset, missing, track->batches);
    }
    return true;
}

static uint64_t count_wanted(const Le1Assignment *assignment) {
    uint64_t count = 0;
    for (Le1Preset preset = 0; preset < LE1_PRESET_COUNT; preset++)
        count += assignment->machines[preset]->len;
    return count;
}

static void start_compiling(Schedule *schedule, Track *track) {
    uint64_t reused = count_wanted(track->assignment);
    for (unsigned i = 0; i < track->batches->len; i++) {
        Le1Batch *batch = track->batches->pdata[i];
        reused -= batch->machines->len;
        submit(schedule, COMPILE, track, batch);
    }
    track->assignment->reused += reused;
    schedule->progress.preparing -= track->batches->len == 0;
}

static void start_replaying(Schedule *schedule, Track *track) {
    schedule->progress.preparing--;
    le1_batches_join(track->batches);
    if (schedule->plans)
        return;
    le1_batches_split(track->batches, schedule->sweep->jobs);
    gsize count;
    g_autofree Le1Batch **batches = (Le1Batch **)g_ptr_array_steal(track->batches, &count);
    for (gsize i = 0; i < count; i++) {
        schedule->cost += batches[i]->cost;
        submit(schedule, REPLAY, track, batches[i]);
    }
}

// A workload whose version is known and whose results are all stored is not even loaded.
static bool start(Schedule *schedule, Track *track, GError **error) {
    Le1Assignment *assignment = track->assignment;
    Le1Store *store = schedule->sweep->store;
    const Le1Version *version = &assignment->source->version;
    if (assignment->error)
        return true;
    schedule->progress.wanted += count_wanted(assignment);
    schedule->progress.preparing++;
    if (version->digest && !assignment->version &&
        !le1_store_select_version(store, version, NULL, &assignment->version, error))
        return false;
    if (assignment->version && !find_missing(schedule, track, error))
        return false;
    if (assignment->workload || (assignment->version && track->batches->len == 0)) {
        start_compiling(schedule, track);
        return true;
    }
    if (!le1_source_fetch(assignment->source, store, error))
        return false;
    submit(schedule, LOAD, track, NULL);
    return true;
}

static bool finish_loading(Schedule *schedule, Task *task, GError **error) {
    Le1Assignment *assignment = task->track->assignment;
    Le1Store *store = schedule->sweep->store;
    const Le1Version *version = &assignment->source->version;
    if (g_error_matches(assignment->error, LE1_ERROR, LE1_ERROR_INPUT) ||
        g_error_matches(assignment->error, LE1_ERROR, LE1_ERROR_LIMIT)) {
        g_propagate_error(error, g_steal_pointer(&assignment->error));
        return false;
    }
    if (assignment->error) {
        schedule->progress.preparing--;
        schedule->progress.wanted -= count_wanted(assignment);
        return le1_store_add_recording_failure(store, version, assignment->error->message, error);
    }
    if (task->recording &&
        (!le1_store_select_version(store, version, task->recording, &assignment->version, error) ||
         !find_missing(schedule, task->track, error)))
        return false;
    start_compiling(schedule, task->track);
    return true;
}

// After an interruption only results count: a failure may be the interruption's own doing.
static bool finish_replaying(Schedule *schedule, Task *task, bool stopping, GError **error) {
    Le1Batch *batch = task->batch;
    Le1Assignment *assignment = batch->assignment;
    Le1Machine *machines = (Le1Machine *)batch->machines->data;
    unsigned count = 0;
    for (unsigned i = 0; task->outcomes && i < batch->machines->len; i++) {
        Le1Outcome outcome = task->outcomes[i];
        if (stopping && outcome.error)
            continue;
        task->outcomes[i] = task->outcomes[count];
        task->outcomes[count] = outcome;
        machines[count++] = machines[i];
        *(outcome.error ? &assignment->failed : &assignment->simulated) += 1;
        assignment->unverified += !outcome.error && !outcome.verified;
    }
    return count == 0 ||
           le1_store_add_outcomes(schedule->sweep->store, assignment->version, batch->preset,
                                  machines, task->outcomes, count, error);
}

static bool finish(Schedule *schedule, Task *task, GError **error) {
    bool stopping = g_cancellable_is_cancelled(schedule->cancellable);
    if (task->stage == REPLAY)
        return finish_replaying(schedule, task, stopping, error);
    if (task->stage == LOAD && !stopping)
        return finish_loading(schedule, task, error);
    if (!stopping && task->track->tasks == 0)
        start_replaying(schedule, task->track);
    return true;
}

// Keeps the first failure.
static void stop(Schedule *schedule, GError *failure) {
    g_cancellable_cancel(schedule->cancellable);
    if (schedule->failure)
        g_error_free(failure);
    else
        schedule->failure = failure;
}

static void watch(Schedule *schedule) {
    const Le1Sweep *sweep = schedule->sweep;
    double done = (double)schedule->cost_done_ns / 1e9;
    schedule->progress.share_done = schedule->cost > 0 ? MIN(done / schedule->cost, 1) : 0;
    if (sweep->watch && !sweep->watch(&schedule->progress, sweep->data))
        stop(schedule, g_error_new(G_IO_ERROR, G_IO_ERROR_CANCELLED, "interrupted"));
}

static void await_tasks(Schedule *schedule) {
    while (schedule->tasks > 0) {
        Task *task = g_async_queue_timeout_pop(schedule->finished, WATCH_INTERVAL_US);
        watch(schedule);
        if (!task)
            continue;
        Track *track = task->track;
        schedule->tasks--;
        track->tasks--;
        GError *failure = NULL;
        if (!finish(schedule, task, &failure))
            stop(schedule, failure);
        task_free(task);
        if (track->tasks == 0 && !schedule->plans && !schedule->sweep->keeps_workloads)
            g_clear_pointer(&track->assignment->workload, le1_workload_free);
    }
}

// Gives the batches that were not replayed.
static GPtrArray *follow(Schedule *schedule, GPtrArray *assignments, GError **error) {
    schedule->workers = g_thread_pool_new(work, schedule, schedule->sweep->jobs, false, NULL);
    g_thread_pool_set_sort_function(schedule->workers, by_urgency, NULL);
    schedule->finished = g_async_queue_new();
    schedule->cancellable = g_cancellable_new();
    g_autofree Track *tracks = g_new(Track, assignments->len);
    for (unsigned i = 0; i < assignments->len; i++) {
        tracks[i] = (Track){assignments->pdata[i], le1_batches_new()};
        GError *failure = NULL;
        if (!schedule->failure && !start(schedule, &tracks[i], &failure))
            stop(schedule, failure);
    }
    await_tasks(schedule);
    watch(schedule);
    g_thread_pool_free(schedule->workers, false, true);
    g_async_queue_unref(schedule->finished);
    g_object_unref(schedule->cancellable);

    g_autoptr(GPtrArray) batches = le1_batches_new();
    for (unsigned i = 0; i < assignments->len; i++)
        g_ptr_array_extend_and_steal(batches, tracks[i].batches);
    return le1_sql_finished(&schedule->failure, error) ? g_steal_pointer(&batches) : NULL;
}

bool le1_sweep_run(const Le1Sweep *sweep, GPtrArray *assignments, GError **error) {
    g_autoptr(GPtrArray) left = follow(&(Schedule){.sweep = sweep}, assignments, error);
    return left;
}

GPtrArray *le1_sweep_plan(const Le1Sweep *sweep, GPtrArray *assignments, bool whole,
                          GError **error) {
    return follow(&(Schedule){.sweep = sweep, .plans = true, .whole = whole}, assignments, error);
}
