// Sorts machines into passes, and turns what each pass found into an outcome.
#include "driver/workload/custom.h"
#include "driver/workload/hash.h"
#include "driver/workload/pass.h"
#include "driver/workload/units.h"

void le1_outcome_clear(Le1Outcome *outcome) {
    g_clear_error(&outcome->error);
    g_free(outcome->launches);
    g_free(outcome->units);
    *outcome = (Le1Outcome){0};
}

bool le1_workload_compile(Le1Workload *workload, const Le1Machine *machine, Le1Preset preset,
                          uint64_t *code, GError **error) {
    const Le1Recording *recording = le1_workload_recording(workload, machine->contexts);
    if (!recording)
        recording = workload->recordings->pdata[0];
    *code = 0;
    for (guint i = 0; i < recording->kernels->len; i++) {
        const Le1Compiled *compiled =
            le1_cached_kernel_compile(recording->kernels->pdata[i], machine, preset, error);
        if (!compiled)
            return false;
        *code = le1_hash(*code, &compiled->code, sizeof compiled->code);
    }
    return true;
}

// With equal code, nothing else of a machine reaches the simulator.
static bool time_alike(const Le1Machine *a, const Le1Machine *b) {
    return a->contexts == b->contexts && a->banks == b->banks && a->refill == b->refill;
}

double le1_workload_cost(const Le1Workload *workload, const Le1Machine *machines, uint32_t count) {
    // Seconds for each operation, and for each request that is timed, of the recording.
    const double operation = 0.2e-9, request = 1.5e-9, in_timing_order = 3e-9, overhead = 10e-6;
    const Le1Recording *recording = workload->recordings->pdata[0];
    uint32_t shared = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t first = 0;
        while (!time_alike(&machines[first], &machines[i]))
            first++;
        shared += first == i && machines[i].contexts > 1;
    }
    double seconds = 0;
    for (guint i = 0; i < recording->launches->len; i++) {
        const Le1RecordedLaunch *launch = recording->launches->pdata[i];
        const Le1Counters *counters = &launch->recorded.counters;
        if (launch->first != i)
            continue;
        seconds += overhead + operation * counters->ops;
        seconds += launch->independence == LE1_LAUNCH_DONE
                       ? request * counters->memory_ops * (shared + 1)
                       : in_timing_order * counters->ops * shared;
    }
    return seconds;
}

static bool fail_unserved(GError **error) {
    return le1_fail(error, LE1_ERROR_FAILED,
                    "the program asks for the count of compute units, and was not recorded with "
                    "this one; sweep the program itself on these machines");
}

static void ask_the_program(Le1Workload *workload, const Le1Machine *machine,
                            const Le1ReplayOptions *options, Le1Outcome *outcome) {
    g_autoptr(Le1Workload) own =
        le1_workload_run_itself(workload, machine, options, &outcome->error);
    if (!own)
        return;
    const GPtrArray *launches = le1_workload_recording(own, 1)->launches;
    outcome->launches = g_new(Le1LaunchOutcome, launches->len);
    outcome->launch_count = launches->len;
    for (guint i = 0; i < launches->len; i++)
        outcome->launches[i] = ((const Le1RecordedLaunch *)launches->pdata[i])->recorded;
    outcome->verified = true;
    outcome->checked_by = "exit status";
    outcome->units = le1_workload_units(own, machine, options->preset);
}

static void replay_rebuilt(const Le1Workload *workload, const Le1Machine *machine,
                           Le1ReplayOptions options, Le1Outcome *outcome) {
    options.advance = NULL;
    g_autoptr(Le1Workload) own = le1_workload_rebuild(workload, machine, &options, &outcome->error);
    if (own)
        le1_workload_replay(own, machine, 1, &options, outcome);
}

// NULL if none serves the machine.
static const Le1Recording *recording_for(const Le1Workload *workload, const Le1Machine *machine) {
    return le1_workload_agrees(workload, machine)
               ? le1_workload_recording(workload, machine->contexts)
               : NULL;
}

static void conclude(Le1Workload *workload, const Le1Pass *pass, const Le1Rider *rider,
                     const Le1Machine *machine, Le1Outcome *outcome) {
    if (rider->error) {
        outcome->error = g_error_copy(rider->error);
    } else if (rider->strayed && !pass->follows_strays) {
        ask_the_program(workload, machine, pass->options, outcome);
    } else {
        outcome->launch_count = pass->recording->launches->len;
        outcome->launches =
            g_memdup2(rider->launches, outcome->launch_count * sizeof *rider->launches);
        outcome->units = le1_workload_units(workload, machine, pass->options->preset);
        outcome->verified = !rider->strayed;
        if (outcome->verified)
            outcome->checked_by = workload->self_checking ? "self-check" : "reference";
    }
}

// `members` index the machines and outcomes.
static void replay_alike(Le1Workload *workload, const Le1Pass *pass, const GArray *members,
                         const Le1Machine *machines, Le1Outcome *outcomes) {
    g_autofree Le1Rider *riders = g_new0(Le1Rider, members->len);
    g_autofree uint32_t *rider_of = g_new(uint32_t, members->len);
    uint32_t count = 0;
    for (guint i = 0; i < members->len; i++) {
        const Le1Machine *machine = &machines[g_array_index(members, uint32_t, i)];
        uint32_t rider = 0;
        while (rider < count && !time_alike(&riders[rider].machine, machine))
            rider++;
        if (rider == count)
            riders[count++] =
                (Le1Rider){*machine, g_new(Le1LaunchOutcome, pass->recording->launches->len)};
        rider_of[i] = rider;
    }
    le1_pass_run(pass, riders, count);
    for (guint i = 0; i < members->len; i++) {
        uint32_t member = g_array_index(members, uint32_t, i);
        conclude(workload, pass, &riders[rider_of[i]], &machines[member], &outcomes[member]);
    }
    for (uint32_t i = 0; i < count; i++) {
        g_clear_error(&riders[i].error);
        g_free(riders[i].launches);
    }
}

void le1_workload_replay(Le1Workload *workload, const Le1Machine *machines, uint32_t count,
                         const Le1ReplayOptions *options, Le1Outcome *outcomes) {
    // NULL once a machine has its outcome.
    g_autofree const Le1Recording **recordings = g_new(const Le1Recording *, count);
    g_autofree uint64_t *codes = g_new(uint64_t, count);
    for (uint32_t i = 0; i < count; i++) {
        Le1Outcome *outcome = &outcomes[i];
        *outcome = (Le1Outcome){.checked_by = "none"};
        recordings[i] = recording_for(workload, &machines[i]);
        if (!recordings[i] && workload->argv)
            ask_the_program(workload, &machines[i], options, outcome);
        else if (!le1_workload_agrees(workload, &machines[i]))
            replay_rebuilt(workload, &machines[i], *options, outcome);
        else if (!recordings[i])
            fail_unserved(&outcome->error);
        else if (g_cancellable_set_error_if_cancelled(options->cancellable, &outcome->error) ||
                 !le1_workload_compile(workload, &machines[i], options->preset, &codes[i],
                                       &outcome->error))
            recordings[i] = NULL;
        if (!recordings[i] && options->advance)
            options->advance(1.0 / count, options->data);
    }
    for (uint32_t first = 0; first < count; first++) {
        Le1Pass pass = {recordings[first], options, .follows_strays = !workload->argv};
        if (!pass.recording)
            continue;
        g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(uint32_t));
        for (uint32_t i = first; i < count; i++) {
            if (recordings[i] == pass.recording && codes[i] == codes[first]) {
                g_array_append_val(members, i);
                recordings[i] = NULL;
            }
        }
        pass.share = (double)members->len / count;
        replay_alike(workload, &pass, members, machines, outcomes);
    }
}

// Runs a pass for one machine, and says whether it strayed.
static bool ride(const Le1Pass *pass, const Le1Machine *machine, GError **error) {
    g_autofree Le1LaunchOutcome *launches = g_new(Le1LaunchOutcome, pass->recording->launches->len);
    Le1Rider rider = {*machine, launches};
    le1_pass_run(pass, &rider, 1);
    if (rider.error)
        g_propagate_error(error, rider.error);
    return rider.strayed;
}

static bool may_stray(const Le1Recording *recording) {
    for (guint i = 0; i < recording->launches->len; i++)
        if (((const Le1RecordedLaunch *)recording->launches->pdata[i])->independence !=
            LE1_LAUNCH_DONE)
            return true;
    return false;
}

bool le1_workload_inspect(Le1Workload *workload, const Le1Machine *machine,
                          const Le1ReplayOptions *options, Le1LaunchVisitor visit, void *data,
                          GError **error) {
    Le1Pass pass = {recording_for(workload, machine), options};
    g_autoptr(Le1Workload) own = NULL;
    if (!workload->argv && !le1_workload_agrees(workload, machine)) {
        own = le1_workload_rebuild(workload, machine, options, error);
        return own && le1_workload_inspect(own, machine, options, visit, data, error);
    }
    if (workload->argv &&
        (!pass.recording || (may_stray(pass.recording) && ride(&pass, machine, NULL)))) {
        own = le1_workload_run_itself(workload, machine, options, error);
        if (!own)
            return false;
        pass.recording = le1_workload_recording(own, 1);
    }
    if (!pass.recording)
        return fail_unserved(error);
    pass = (Le1Pass){pass.recording, options, 1, true, visit, data};
    GError *failure = NULL;
    ride(&pass, machine, &failure);
    if (failure)
        g_propagate_error(error, failure);
    return !failure;
}
