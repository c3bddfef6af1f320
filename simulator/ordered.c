// Memory is sequentially consistent, so only accesses need an order. The context whose access is
// earliest takes a *turn*: it issues that bundle, and runs on up to its next access.
#include "simulator/ordered.h"

#include "simulator/fast/code.h"
#include "simulator/fault.h"
#include "simulator/timing/event.h"

// Tallies move into counters long before they could overflow.
enum { CYCLES_BETWEEN_REVIEWS = 1 << 14 };

// A context's key is its next cycle and then its number.
enum { KEY_TIME_SHIFT = 6 };
#define NO_KEY UINT64_MAX

typedef struct {
    Le1Tally tally;
    Le1Waits waits;
    uint64_t fetches; // before the first bundles of blocks
    uint64_t review_at, cycles;
    uint32_t number, group;
    Le1Counters *counters;
    uint32_t lates[LE1_MAX_SYLLABLES]; // of its last requests
    uint32_t outliving; // how many of those belong to the halting bundle
    Le1Thread thread;
} Context;

typedef struct {
    Le1Code *code;
    const Le1Run *run;
    uint32_t bank_mask, refill;
    Le1Guard guard;
    Context *contexts;
    uint64_t free[LE1_MAX_BANKS];
    GError **error;
} Machine;

static bool fail(Machine *machine, const Context *context, Le1Fault fault) {
    return le1_report_fault(&machine->run->limits, fault, context->number, context->group,
                            machine->error);
}

// Checks and times the access that began a block at `*now`, and adds the wait to that.
static inline bool arbitrate(Machine *machine, Context *context, const Le1Exit *exit,
                             const uint32_t *addresses, uint64_t *now) {
    const Le1Block *block = exit->block;
    uint32_t late = 0, conflicts = 0, i = 0;
    do {
        Le1Fault fault;
        if (!le1_guard_allows(&machine->guard, context->number, &block->sites[i], addresses[i], &fault))
            return fail(machine, context, fault);
        uint32_t waited = le1_bank_serve(&machine->free[addresses[i] / 4 & machine->bank_mask], *now);
        context->lates[i] = waited;
        conflicts += waited;
        late = MAX(late, waited);
    } while (++i < exit->tally.memory_ops);
    if (late == 0)
        return true;
    if (G_UNLIKELY(exit->kind == LE1_EXIT_HALT && exit->ends_in_access)) {
        context->outliving = i;
        return true;
    }
    Le1Event event = block->events[exit->tally.events - 1];
    le1_event_leave(&event, exit, machine->refill, le1_record_fetch(exit->record));
    uint32_t stalls = le1_event_stalls(event, late);
    context->waits.conflicts += conflicts;
    context->waits.stalls += stalls;
    context->waits.hidden += event.hidden;
    *now += stalls - event.hidden;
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
    context->review_at = now + CYCLES_BETWEEN_REVIEWS;
    le1_tally_count(&context->tally, machine->refill, context->counters);
    context->tally = (Le1Tally){0};
    return le1_may_continue(limits, machine->error);
}

// `keys` are sorted, and end with one that is later than any.
static bool take_turns(Machine *machine, uint64_t *keys) {
    Le1Code *code = machine->code;
    const Le1Block *entry =
        machine->run->layout ? le1_code_block(code, machine->run->group_entry, true) : NULL;
    while (keys[0] != NO_KEY) {
        Context *context = &machine->contexts[keys[0] % LE1_MAX_CONTEXTS];
        uint64_t now = keys[0] >> KEY_TIME_SHIFT;
        Le1Block *block = context->thread.block;
        do {
            if (G_UNLIKELY(block == entry))
                context->group = context->thread.slots[LE1_GROUP_REGISTER];
            uint32_t addresses[LE1_MAX_SYLLABLES];
            const Le1Exit *exit = le1_run_block(code, &context->thread, &block, addresses);
            if (exit->tally.memory_ops > 0 && !arbitrate(machine, context, exit, addresses, &now))
                return false;
            uint32_t fetch = le1_record_fetch(exit->record);
            le1_tally_add(&context->tally, &exit->tally);
            context->fetches += fetch;
            now += exit->cycles + exit->tally.transfers * machine->refill + fetch;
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

static void finish_counters(Machine *machine) {
    Context *first = machine->contexts, *last = first + machine->run->machine.contexts - 1;
    uint64_t end = 0;
    for (const Context *context = first; context <= last; context++)
        end = MAX(end, context->cycles);
    for (Context *context = first; context <= last; context++) {
        // A halting bundle's requests go on waiting, but only until the run ends.
        for (uint32_t i = 0; i < context->outliving; i++)
            context->waits.conflicts += MIN(context->lates[i], end - context->cycles + 1);
        context->counters->fetch_stalls += context->fetches;
        context->counters->context_cycles += context->fetches;
        le1_waits_count(&context->waits, context->counters);
        context->counters->cycles = context->cycles;
    }
}

bool le1_run_ordered(Le1Code *code, const Le1Run *run, Le1Counters *contexts, GError **error) {
    uint32_t count = run->machine.contexts;
    g_autofree Context *states = g_new(Context, count);
    Machine machine = {.code = code,
                       .run = run,
                       .bank_mask = run->machine.banks - 1,
                       .refill = run->machine.refill,
                       .contexts = states,
                       .error = error};
    le1_guard_init(&machine.guard, run->dram_bytes, run->stack_bytes, run->layout);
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
    bool done = take_turns(&machine, keys);
    if (done)
        finish_counters(&machine);
    le1_guard_clear(&machine.guard);
    return done;
}
