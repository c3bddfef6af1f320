// The fast engine's road for contexts that communicate, and for profiles.
//
// Memory is sequentially consistent, so only accesses need an order. The context whose access is
// earliest takes a *turn*: it issues that bundle, and runs on up to its next access.
#include "simulator/fast/profile.h"
#include "simulator/fault.h"
#include "simulator/floats.h"

// Tallies move into counters long before they could overflow.
enum { CYCLES_BETWEEN_REVIEWS = 1 << 14 };

// A context's key is its next cycle and then its number.
enum { KEY_TIME_SHIFT = LE1_CONTEXT_BITS };
#define NO_KEY UINT64_MAX

typedef struct {
    Le1Tally tally;
    Le1Waits waits;
    uint64_t fetches; // before the first bundles of blocks
    uint64_t review_at, cycles;
    uint32_t number, group;
    Le1Counters *counters;
    const Le1Exit *last;                                             // at its last review
    uint32_t addresses[LE1_MAX_SYLLABLES], lates[LE1_MAX_SYLLABLES]; // of its last requests
    Le1Thread thread;
} Context;

typedef struct {
    Le1Code *code;
    const Le1Run *run;
    uint32_t bank_mask, refill;
    Le1Guard guard;
    const Le1Block *entry; // of a launch's groups, or NULL
    Le1Profiler *profiler; // or NULL
    Context *contexts;
    uint64_t free[LE1_MAX_BANKS];
    GError **error;
} Machine;

static bool fail(Machine *machine, const Context *context, Le1Fault fault) {
    return le1_report_fault(&machine->run->limits, fault, context->number, context->group,
                            machine->error);
}

// Checks and times the access that began a block at cycle `now`.
G_ALWAYS_INLINE static inline bool arbitrate(Machine *machine, Context *context,
                                             const Le1Exit *exit, uint64_t now, Le1Waits *waits) {
    const Le1Block *block = exit->block;
    uint32_t late = 0, conflicts = 0;
    for (uint32_t i = 0; i < exit->tally.memory_ops; i++) {
        uint32_t address = context->addresses[i];
        Le1Fault fault;
        if (!le1_guard_allows(&machine->guard, context->number, &block->sites[i], address, &fault))
            return fail(machine, context, fault);
        context->lates[i] = le1_bank_serve(&machine->free[address / 4 & machine->bank_mask], now);
        conflicts += context->lates[i];
        late = MAX(late, context->lates[i]);
    }
    if (late > 0 && !le1_halts_in_access(exit)) {
        Le1Event event =
            le1_blank_fill(&block->blanks[exit->tally.events - 1], machine->refill, NULL);
        le1_event_leave(&event, exit, machine->refill, le1_record_fetch(exit->record));
        *waits = (Le1Waits){le1_event_stalls(event, late), event.hidden, conflicts};
        context->waits.stalls += waits->stalls;
        context->waits.hidden += waits->hidden;
        context->waits.conflicts += waits->conflicts;
    }
    return true;
}

// What is due only now and then: after a context's last block, or after many.
static bool review(Machine *machine, Context *context, const Le1Exit *exit, uint64_t now) {
    const Le1Limits *limits = &machine->run->limits;
    if (exit->kind == LE1_EXIT_FAULT)
        return fail(machine, context, exit->fault);
    if (now > limits->max_cycles)
        return fail(machine, context, (Le1Fault){.kind = LE1_FAULT_TOO_LONG, .pc = exit->from});
    context->cycles = now;
    context->last = exit;
    context->review_at = now + CYCLES_BETWEEN_REVIEWS;
    le1_tally_count(&context->tally, machine->refill, context->counters);
    context->tally = (Le1Tally){0};
    return le1_may_continue(limits, machine->error);
}

// `keys` are sorted, and end with one that is later than any.
G_ALWAYS_INLINE static inline bool take_turns(Machine *machine, uint64_t *keys,
                                              Le1Profiler *profiler) {
    Le1Code *code = machine->code;
    const Le1Block *entry = machine->entry;
    while (keys[0] != NO_KEY) {
        Context *context = &machine->contexts[keys[0] % LE1_MAX_CONTEXTS];
        uint64_t now = keys[0] >> KEY_TIME_SHIFT;
        Le1Block *block = context->thread.block;
        do {
            if (G_UNLIKELY(block == entry))
                context->group = context->thread.slots[LE1_GROUP_REGISTER];
            const Le1Exit *exit = le1_run_block(code, &context->thread, &block, context->addresses);
            Le1Waits waits = {0};
            if (!arbitrate(machine, context, exit, now, &waits))
                return false;
            if (profiler) {
                le1_profiler_exit(profiler, exit, block, &waits);
                if (!le1_halts_in_access(exit))
                    le1_profiler_requests(profiler, exit, context->addresses, context->lates);
            }
            uint32_t fetch = le1_record_fetch(exit->record);
            le1_tally_add(&context->tally, &exit->tally);
            context->fetches += fetch;
            now +=
                le1_moment_cycles(exit->end, machine->refill) + fetch + waits.stalls - waits.hidden;
            if (G_UNLIKELY(!block || now >= context->review_at)) {
                if (!review(machine, context, exit, now))
                    return false;
                break; // or a context that spins without an access would keep its turn
            }
        } while (!block->starts_with_access);
        context->thread.block = block;
        // Branches, unlike le1_keys_replace_first(), let the host start on the next turn early.
        uint64_t key = block ? now << KEY_TIME_SHIFT | context->number : NO_KEY, *place = keys;
        for (; place[1] < key; place++)
            place[0] = place[1];
        *place = key;
    }
    return true;
}

// A halting bundle's requests go on counting conflicts, but only until the run's `end`.
static void count_last_requests(Machine *machine, Context *context, uint64_t end) {
    for (uint32_t i = 0; i < context->last->tally.memory_ops; i++) {
        context->lates[i] = MIN(context->lates[i], end - context->cycles + 1);
        context->waits.conflicts += context->lates[i];
    }
    if (machine->profiler)
        le1_profiler_requests(machine->profiler, context->last, context->addresses, context->lates);
}

static void finish_counters(Machine *machine) {
    Context *first = machine->contexts, *last = first + machine->run->machine.contexts - 1;
    uint64_t end = 0;
    for (const Context *context = first; context <= last; context++)
        end = MAX(end, context->cycles);
    for (Context *context = first; context <= last; context++) {
        if (le1_halts_in_access(context->last))
            count_last_requests(machine, context, end);
        context->counters->fetch_stalls += context->fetches;
        context->counters->context_cycles += context->fetches;
        le1_waits_count(&context->waits, context->counters);
        context->counters->cycles = context->cycles;
    }
}

bool le1_run_ordered(Le1Code *code, const Le1Run *run, Le1Counters *contexts, Le1Profile *profile,
                     GError **error) {
    g_auto(Le1FloatMode) callers_mode = le1_float_mode_standard();
    uint32_t count = run->machine.contexts;
    g_autofree Context *states = g_new(Context, count);
    const Le1Block *entry = run->layout ? le1_code_entry(code, run->group_entry, true) : NULL;
    Machine machine = {.entry = entry,
                       .code = code,
                       .run = run,
                       .bank_mask = run->machine.banks - 1,
                       .refill = run->machine.refill,
                       .profiler = profile ? le1_profiler_new(code, &run->machine, profile) : NULL,
                       .contexts = states,
                       .error = error};
    le1_guard_init(&machine.guard, &run->machine, run->dram_bytes, run->stack_bytes, run->layout);
    uint64_t keys[LE1_MAX_CONTEXTS + 1], start = le1_code_block(code, 0, true)->fetch;
    for (uint32_t i = 0; i < count; i++) {
        contexts[i] = (Le1Counters){0};
        states[i] = (Context){
            .fetches = start, .number = i, .group = LE1_NO_GROUP, .counters = &contexts[i]};
        le1_thread_start(&states[i].thread, code, true, i, run->dram, run->dram_bytes,
                         le1_stack_top(run->dram_bytes, run->stack_bytes, i));
        keys[i] = start << KEY_TIME_SHIFT | i;
    }
    keys[count] = NO_KEY;
    bool done =
        profile ? take_turns(&machine, keys, machine.profiler) : take_turns(&machine, keys, NULL);
    if (done)
        finish_counters(&machine);
    g_clear_pointer(&machine.profiler, le1_profiler_finish);
    le1_guard_clear(&machine.guard);
    return done;
}
