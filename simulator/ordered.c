// Memory is sequentially consistent, so only accesses need an order. The context whose access is
// earliest takes a *turn*: it issues that bundle, and runs on up to its next access.
#include "simulator/ordered.h"

#include "simulator/fast/code.h"
#include "simulator/fault.h"
#include "simulator/timing/event.h"

// After this many blocks, tallies move into counters before they can overflow.
enum { BLOCKS_BETWEEN_REVIEWS = 1 << 16, KEY_TIME_SHIFT = 6 };

typedef struct {
    Le1Thread thread;
    Le1Tally tally;
    Le1Waits waits;
    uint32_t group;
    uint64_t cycles; // once it has halted
    // Requests of the halting bundle go on waiting, but only until the run ends.
    uint32_t last_lates[LE1_MAX_SYLLABLES], last_late_count;
} Context;

typedef struct {
    Le1Code *code;
    const Le1Run *run;
    Le1Guard guard;
    Context *contexts;
    Le1Counters *counters;
    uint64_t free[LE1_MAX_BANKS];
    GError **error;
} Machine;

static bool fail(Machine *machine, uint32_t number, Le1Fault fault) {
    return le1_report_fault(&machine->run->limits, fault, number, machine->contexts[number].group,
                            machine->error);
}

static void count_tallies(Machine *machine) {
    for (uint32_t i = 0; i < machine->run->machine.contexts; i++) {
        Le1Tally *tally = &machine->contexts[i].tally;
        le1_tally_count(tally, machine->run->machine.refill, &machine->counters[i]);
        *tally = (Le1Tally){0};
    }
}

// Checks and times the access that began a block at `*now`, and adds the wait to that.
static inline bool arbitrate(Machine *machine, uint32_t number, const Le1Exit *exit,
                             const uint32_t *addresses, uint64_t *now) {
    Context *context = &machine->contexts[number];
    const Le1Machine *parameters = &machine->run->machine;
    bool halts = exit->kind == LE1_EXIT_HALT && exit->ends_in_access;
    uint32_t late = 0;
    for (uint32_t i = 0; i < exit->tally.memory_ops; i++) {
        Le1Fault fault;
        if (!le1_guard_allows(&machine->guard, number, &exit->block->sites[i], addresses[i],
                              &fault))
            return fail(machine, number, fault);
        uint32_t waited =
            le1_bank_serve(&machine->free[addresses[i] / 4 & (parameters->banks - 1)], *now);
        if (G_UNLIKELY(halts)) {
            context->last_lates[context->last_late_count++] = waited;
        } else {
            context->waits.conflicts += waited;
            late = MAX(late, waited);
        }
    }
    Le1Event event = le1_event_of(exit, 0, parameters->refill, le1_record_fetch(exit->record));
    uint32_t if_late = -(uint32_t)(late > 0);
    uint32_t stalls = le1_event_stalls(event, late) & if_late, hidden = event.hidden & if_late;
    context->waits.stalls += stalls;
    context->waits.hidden += hidden;
    *now += stalls - hidden;
    return true;
}

static bool take_turns(Machine *machine, uint64_t *keys) {
    const Le1Run *run = machine->run;
    const Le1Block *entry =
        run->layout ? le1_code_block(machine->code, run->group_entry, true) : NULL;
    uint32_t running = run->machine.contexts, until_review = 1;
    while (running > 0) {
        uint32_t number = keys[0] % LE1_MAX_CONTEXTS;
        uint64_t now = keys[0] >> KEY_TIME_SHIFT;
        Context *context = &machine->contexts[number];
        Le1Block *block = context->thread.block;
        do {
            if (block == entry)
                context->group = context->thread.slots[LE1_GROUP_REGISTER];
            uint32_t addresses[LE1_MAX_SYLLABLES];
            const Le1Exit *exit = le1_run_block(machine->code, &context->thread, &block, addresses);
            if (exit->tally.memory_ops > 0 && !arbitrate(machine, number, exit, addresses, &now))
                return false;
            if (!block && exit->kind == LE1_EXIT_FAULT)
                return fail(machine, number, exit->fault);
            uint32_t fetch = le1_record_fetch(exit->record);
            le1_tally_add(&context->tally, &exit->tally);
            machine->counters[number].fetch_stalls += fetch;
            machine->counters[number].context_cycles += fetch;
            now += exit->cycles + exit->tally.transfers * run->machine.refill + fetch;
            if (now > run->limits.max_cycles)
                return fail(machine, number,
                            (Le1Fault){.kind = LE1_FAULT_TOO_LONG, .pc = exit->from});
            if (--until_review == 0) {
                until_review = BLOCKS_BETWEEN_REVIEWS;
                count_tallies(machine);
                if (!le1_may_continue(&run->limits, machine->error))
                    return false;
                break; // or a context that spins without an access would keep its turn
            }
        } while (block && !block->starts_with_access);
        context->thread.block = block;
        context->cycles = now;
        le1_keys_replace_first(keys, running, block ? now << KEY_TIME_SHIFT | number : UINT64_MAX);
        running -= !block;
    }
    return true;
}

static void finish_counters(Machine *machine) {
    uint32_t count = machine->run->machine.contexts;
    uint64_t end = 0;
    for (uint32_t i = 0; i < count; i++)
        end = MAX(end, machine->contexts[i].cycles);
    count_tallies(machine);
    for (uint32_t i = 0; i < count; i++) {
        Context *context = &machine->contexts[i];
        for (uint32_t j = 0; j < context->last_late_count; j++)
            context->waits.conflicts += MIN(context->last_lates[j], end - context->cycles + 1);
        le1_waits_count(&context->waits, &machine->counters[i]);
        machine->counters[i].cycles = context->cycles;
    }
}

bool le1_run_ordered(Le1Code *code, const Le1Run *run, Le1Counters *contexts, GError **error) {
    g_autofree Context *states = g_new0(Context, run->machine.contexts);
    Machine machine = {
        .code = code, .run = run, .contexts = states, .counters = contexts, .error = error};
    le1_guard_init(&machine.guard, run->dram_bytes, run->stack_bytes, run->layout);
    uint64_t keys[LE1_MAX_CONTEXTS];
    for (uint32_t i = 0; i < run->machine.contexts; i++) {
        le1_thread_start(&states[i].thread, code, true, i, run->dram, run->dram_bytes,
                         le1_stack_top(run->dram_bytes, run->stack_bytes, i));
        states[i].group = LE1_NO_GROUP;
        uint64_t start = states[i].thread.block->fetch;
        contexts[i] = (Le1Counters){.fetch_stalls = start, .context_cycles = start};
        keys[i] = start << KEY_TIME_SHIFT | i;
    }
    bool done = take_turns(&machine, keys);
    if (done)
        finish_counters(&machine);
    le1_guard_clear(&machine.guard);
    return done;
}
