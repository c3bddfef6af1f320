// The fast engine on a whole machine.
//
// Each context runs apart from the others, a trace at a time, whenever the timer wants more of its
// events. That is exact unless contexts communicate, which is checked as they go. If they do,
// memory is put back and the run starts again in timing order.
#include "simulator/fast/sharing.h"
#include "simulator/fault.h"
#include "simulator/floats.h"
#include "simulator/timing/piece.h"
#include "simulator/timing/timer.h"

typedef struct {
    Le1Thread thread;
    uint32_t group;
    Le1Event *events; // of its last trace
    uint32_t event_count, events_fed;
} Context;

typedef struct {
    Le1Code *code;
    const Le1Run *run;
    Le1Guard guard;
    const Le1Block *entry; // of a launch's groups, or NULL
    Le1Sharing *sharing;   // NULL with one context
    Context *contexts;
    Le1Counters *counters;
    Le1Trace trace;
    bool needs_order;
    GError **error;
} Machine;

static bool check_length(Machine *machine, uint32_t number, uint64_t cycles) {
    const Le1Limits *limits = &machine->run->limits;
    Le1Fault fault = {.kind = LE1_FAULT_TOO_LONG, .pc = machine->trace.last->from};
    return cycles <= limits->max_cycles ||
           le1_report_fault(limits, fault, number, machine->contexts[number].group, machine->error);
}

// Runs and counts a context's next trace. Fails with an error, or else sets `needs_order`.
static bool advance(Machine *machine, uint32_t number, Le1Piece *piece) {
    const Le1Run *run = machine->run;
    Context *context = &machine->contexts[number];
    Le1Trace *trace = &machine->trace;
    if (!le1_may_continue(&run->limits, machine->error))
        return false;
    if (context->thread.block == machine->entry)
        context->group = context->thread.slots[LE1_GROUP_REGISTER];
    le1_trace_run(trace, machine->code, &context->thread, machine->entry);
    bool in_dram = le1_trace_reduce(trace, run->machine.banks, run->dram_bytes);
    Le1Fault fault;
    bool faults = !le1_trace_check(trace, machine->code, &machine->guard, number, in_dram, &fault);
    if (machine->sharing) {
        // Only timing order can tell whose fault comes first, or when a halting bundle's requests
        // stop counting.
        machine->needs_order = faults || le1_halts_in_access(trace->last) ||
                               !le1_sharing_note(machine->sharing, machine->code, trace, number);
        if (machine->needs_order)
            return false;
    } else if (faults) {
        return le1_report_fault(&run->limits, fault, number, context->group, machine->error);
    }
    *piece = le1_piece_of(machine->code, trace);
    le1_tally_count(&piece->tally, run->machine.refill, &machine->counters[number]);
    return check_length(machine, number, machine->counters[number].context_cycles);
}

static bool run_one_context(Machine *machine) {
    const Le1Machine *parameters = &machine->run->machine;
    Le1Counters *counters = machine->counters;
    while (machine->contexts->thread.block) {
        Le1Piece piece;
        if (!advance(machine, 0, &piece))
            return false;
        Le1Waits waits =
            le1_piece_time_alone(machine->code, &piece, parameters->banks, parameters->refill);
        le1_waits_count(&waits, counters);
    }
    counters->cycles = counters->context_cycles;
    return check_length(machine, 0, counters->cycles);
}

static int feed(void *source, uint32_t number, Le1Event *events, uint32_t room) {
    Machine *machine = source;
    Context *context = &machine->contexts[number];
    if (context->events_fed == context->event_count) {
        Le1Piece piece;
        if (!context->thread.block)
            return 0;
        if (!advance(machine, number, &piece))
            return LE1_FEED_PAUSE;
        context->event_count =
            le1_piece_expand(machine->code, &piece, machine->run->machine.refill, context->events);
        context->events_fed = 0;
    }
    uint32_t count = MIN(room, context->event_count - context->events_fed);
    memcpy(events, context->events + context->events_fed, count * sizeof *events);
    context->events_fed += count;
    return (int)count;
}

static bool run_contexts(Machine *machine) {
    const Le1Run *run = machine->run;
    uint32_t count = run->machine.contexts;
    g_autofree Le1Event *events = g_new(Le1Event, count * LE1_MAX_PIECE_EVENTS);
    for (uint32_t i = 0; i < count; i++)
        machine->contexts[i].events = events + i * LE1_MAX_PIECE_EVENTS;
    g_autoptr(Le1Sharing) sharing = le1_sharing_new(run->dram, &machine->guard, run->dram_bytes);
    machine->sharing = sharing;
    g_autoptr(Le1Timer) timer = le1_timer_new(
        count, run->machine.banks, machine->contexts->thread.block->fetch, feed, machine);
    le1_timer_run(timer);
    if (timer->running > 0)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        le1_timer_count(timer, i, 1, &machine->counters[i]);
        if (!check_length(machine, i, machine->counters[i].cycles))
            return false;
    }
    return true;
}

bool le1_run_fast(Le1Code *code, const Le1Run *run, Le1Counters *contexts, GError **error) {
    g_auto(Le1FloatMode) callers_mode = le1_float_mode_standard();
    uint32_t count = run->machine.contexts;
    g_assert(run->machine.width == code->text.width);
    if (run->communicates && count > 1)
        return le1_run_ordered(code, run, contexts, NULL, error);

    g_autofree Context *states = g_new0(Context, count);
    Machine machine = {
        .code = code,
        .run = run,
        .entry = run->layout ? le1_code_entry(code, run->group_entry, false) : NULL,
        .contexts = states,
        .counters = contexts,
        .error = error,
    };
    le1_guard_init(&machine.guard, &run->machine, run->dram_bytes, run->stack_bytes, run->layout);
    for (uint32_t i = 0; i < count; i++) {
        le1_thread_start(&states[i].thread, code, false, i, run->dram, run->dram_bytes,
                         le1_stack_top(run->dram_bytes, run->stack_bytes, i));
        states[i].group = LE1_NO_GROUP;
        uint64_t start = states[i].thread.block->fetch;
        contexts[i] = (Le1Counters){.fetch_stalls = start, .context_cycles = start};
    }
    g_autofree uint32_t *first_dram = count > 1 ? g_memdup2(run->dram, run->dram_bytes) : NULL;
    bool done = count > 1 ? run_contexts(&machine) : run_one_context(&machine);
    le1_guard_clear(&machine.guard);
    if (!machine.needs_order)
        return done;
    memcpy(run->dram, first_dram, run->dram_bytes);
    return le1_run_ordered(code, run, contexts, NULL, error);
}
