// The plain engine: the machine's rules, one cycle at a time. Every faster road is tested against
// this one, so it takes no shortcut but to decode each bundle once.
#include "machine/semantics.h"
#include "simulator/bundle.h"
#include "simulator/fault.h"
#include "simulator/floats.h"
#include "simulator/memory.h"

enum { CYCLES_BETWEEN_CANCEL_CHECKS = 1 << 16 };

typedef struct {
    uint32_t number, group;
    uint32_t slots[LE1_MACHINE_SLOTS];
    uint32_t pc;
    const Le1Bundle *examined;
    uint32_t issued_pc; // of the bundle that issued last
    uint32_t stall, wait;
    bool stalled_by_fetch, halted;
    Le1Counters *counters;
} Context;

typedef struct {
    Context *context;
    const Le1Action *action;
    uint32_t address, data;
} Request;

typedef struct {
    Le1Text text;
    Le1Bundle **decoded; // by word
    const Le1Run *run;
    Le1Guard guard;
    Le1Profile *profile;
    Context *contexts;
    uint32_t running;
    Request *queue; // oldest first
    uint32_t queued;
    GError **error;
} Engine;

// Counts for a context, and for the word at `pc` in the profile.
#define COUNT_AT(engine, context, pc, field, amount)                                               \
    do {                                                                                           \
        (context)->counters->field += (amount);                                                    \
        if ((engine)->profile)                                                                     \
            (engine)->profile->words[(pc) / 4].field += (amount);                                  \
    } while (0)

// Each of a context's cycles is spent in exactly one way.
#define SPEND_CYCLE(engine, context, pc, field)                                                    \
    do {                                                                                           \
        COUNT_AT(engine, context, pc, field, 1);                                                   \
        COUNT_AT(engine, context, pc, context_cycles, 1);                                          \
    } while (0)

static bool fail(Engine *engine, const Context *context, Le1Fault fault) {
    return le1_report_fault(&engine->run->limits, fault, context->number, context->group,
                            engine->error);
}

static bool write_slot(Engine *engine, Context *context, uint32_t pc, uint8_t slot,
                       uint32_t value) {
    if (slot == 0 && value != 0)
        return fail(engine, context, (Le1Fault){.kind = LE1_FAULT_ZERO_REGISTER, .pc = pc});
    context->slots[slot] = value;
    return true;
}

// Makes the bundle at the program counter the examined one.
static bool examine(Engine *engine, Context *context) {
    uint32_t pc = context->pc;
    if (pc % 4 != 0 || pc / 4 >= engine->text.word_count || !engine->decoded[pc / 4]) {
        Le1Bundle bundle;
        Le1Fault fault;
        if (!le1_bundle_read(&engine->text, pc, &bundle, &fault))
            return fail(engine, context, fault);
        engine->decoded[pc / 4] = g_memdup2(&bundle, sizeof bundle);
    }
    context->examined = engine->decoded[pc / 4];
    return true;
}

static bool join_queue(Engine *engine, Context *context, const Le1Action *action) {
    uint32_t address = context->slots[action->a] + action->immediate;
    Le1Site site = le1_site_of(action);
    Le1Fault fault;
    if (!le1_guard_allows(&engine->guard, context->number, &site, address, &fault))
        return fail(engine, context, fault);
    engine->queue[engine->queued++] =
        (Request){context, action, address, context->slots[action->b]};
    return true;
}

// Sets the program counter, and returns what the syllable writes to its result.
static uint32_t transfer(Engine *engine, Context *context, const Le1Action *action) {
    const uint32_t *slots = context->slots;
    Le1Form form = le1_operations[action->op].form;
    bool taken = le1_evaluate(action->op, 0, 0, slots[action->p]);
    if (form == LE1_FORM_BRANCH) {
        COUNT_AT(engine, context, action->pc, taken, taken);
        COUNT_AT(engine, context, action->pc, not_taken, !taken);
    }
    if (form == LE1_FORM_HALT || (form == LE1_FORM_RETURN && slots[action->a] == 0)) {
        context->halted = true;
        engine->running--;
    } else if (taken) {
        context->pc =
            action->a == LE1_SLOT_LINK ? slots[action->a] : action->pc + action->immediate;
        context->stall = engine->run->machine.refill;
        context->stalled_by_fetch = false;
    }
    return form == LE1_FORM_RETURN ? slots[action->b] + action->immediate : action->pc + 4;
}

// Reads every source of the examined bundle, and only then writes its results.
static bool issue(Engine *engine, Context *context) {
    const Le1Bundle *bundle = context->examined;
    const uint32_t *slots = context->slots;
    SPEND_CYCLE(engine, context, bundle->pc, bundles);
    COUNT_AT(engine, context, bundle->pc, empty_bundles, bundle->action_count == 0);
    COUNT_AT(engine, context, bundle->pc, nops, bundle->nops);
    context->issued_pc = bundle->pc;
    context->pc = bundle->next_pc;

    uint32_t results[LE1_MAX_SYLLABLES], carries[LE1_MAX_SYLLABLES];
    for (uint32_t i = 0; i < bundle->action_count; i++) {
        const Le1Action *action = &bundle->actions[i];
        Le1Unit unit = le1_operations[action->op].unit;
        COUNT_AT(engine, context, action->pc, ops, 1);
        results[i] = carries[i] = 0;
        if (unit == LE1_UNIT_MEMORY) {
            COUNT_AT(engine, context, action->pc, memory_ops, 1);
            if (!join_queue(engine, context, action))
                return false;
        } else if (unit == LE1_UNIT_CONTROL) {
            COUNT_AT(engine, context, action->pc, control_ops, 1);
            results[i] = transfer(engine, context, action);
        } else {
            COUNT_AT(engine, context, action->pc, alu_ops, unit == LE1_UNIT_ALU);
            COUNT_AT(engine, context, action->pc, mul_ops, unit == LE1_UNIT_MUL);
            uint32_t b = action->b_is_immediate ? action->immediate : slots[action->b];
            const Le1Custom *custom = le1_customs_find(engine->run->customs, action->op);
            results[i] = custom ? le1_custom_evaluate(custom, slots[action->a], b, slots[action->p])
                                : le1_evaluate(action->op, slots[action->a], b, slots[action->p]);
            carries[i] = le1_evaluate_carry(action->op, slots[action->a], b, slots[action->p]);
        }
    }
    for (uint32_t i = 0; i < bundle->action_count; i++) {
        const Le1Action *action = &bundle->actions[i];
        if (le1_operations[action->op].unit == LE1_UNIT_MEMORY)
            continue;
        context->slots[action->q] = carries[i];
        if (!write_slot(engine, context, action->pc, action->d, results[i]))
            return false;
    }
    Le1LoopEnd loop = bundle->loop;
    if (loop.counter && --context->slots[loop.counter] != 0)
        context->pc = loop.first;
    if (engine->run->layout && context->pc == engine->run->group_entry)
        context->group = slots[LE1_GROUP_REGISTER];
    return true;
}

// One cycle of one context: the first of the four steps that applies.
static bool step(Engine *engine, Context *context) {
    context->counters->cycles++;
    if (context->stall > 0) {
        context->stall--;
        if (context->stalled_by_fetch)
            SPEND_CYCLE(engine, context, context->pc, fetch_stalls);
        else
            SPEND_CYCLE(engine, context, context->issued_pc, branch_stalls);
        return true;
    }
    if (!context->examined || context->examined->pc != context->pc) {
        if (!examine(engine, context))
            return false;
        if (context->examined->fetch > context->wait) {
            context->stall = context->examined->fetch - 1;
            context->stalled_by_fetch = true;
            SPEND_CYCLE(engine, context, context->pc, fetch_stalls);
            return true;
        }
    }
    if (context->wait > 0) {
        context->wait--;
        SPEND_CYCLE(engine, context, context->issued_pc, memory_stalls);
        return true;
    }
    return issue(engine, context);
}

static uint32_t bank_of(const Engine *engine, const Request *request) {
    return request->address / 4 % engine->run->machine.banks;
}

static bool serve(Engine *engine, const Request *request) {
    const Le1Action *action = request->action;
    uint32_t bytes = le1_access_bytes(action->op);
    uint32_t offset = le1_host_offset(request->address, bytes);
    if (engine->profile)
        engine->profile->bank_requests[bank_of(engine, request)]++;
    if (le1_is_store(action->op)) {
        le1_host_write(engine->run->dram, offset, bytes, request->data);
        return true;
    }
    uint32_t data = 0;
    if (le1_in_dram(request->address, bytes, engine->run->dram_bytes))
        data = le1_host_read(engine->run->dram, offset, bytes);
    return write_slot(engine, request->context, action->pc, action->d,
                      le1_evaluate(action->op, data, 0, 0));
}

// Each bank serves its oldest request; the others wait.
static bool arbitrate(Engine *engine) {
    uint64_t busy = 0;
    uint32_t left = 0;
    for (uint32_t i = 0; i < engine->queued; i++) {
        Request request = engine->queue[i];
        uint32_t bank = bank_of(engine, &request);
        if (busy >> bank & 1) {
            COUNT_AT(engine, request.context, request.action->pc, bank_conflicts, 1);
            if (engine->profile)
                engine->profile->bank_conflicts[bank]++;
            request.context->wait = 2;
            engine->queue[left++] = request;
        } else if (!serve(engine, &request)) {
            return false;
        }
        busy |= UINT64_C(1) << bank;
    }
    engine->queued = left;
    return true;
}

static bool run_cycles(Engine *engine) {
    const Le1Limits *limits = &engine->run->limits;
    for (uint64_t cycle = 0; engine->running > 0; cycle++) {
        if (cycle % CYCLES_BETWEEN_CANCEL_CHECKS == 0 && !le1_may_continue(limits, engine->error))
            return false;
        for (uint32_t i = 0; i < engine->run->machine.contexts; i++) {
            Context *context = &engine->contexts[i];
            if (context->halted)
                continue;
            if (cycle == limits->max_cycles)
                return fail(engine, context,
                            (Le1Fault){.kind = LE1_FAULT_TOO_LONG, .pc = context->issued_pc});
            if (!step(engine, context))
                return false;
        }
        if (!arbitrate(engine))
            return false;
    }
    for (uint32_t i = 0; i < engine->queued; i++)
        if (!serve(engine, &engine->queue[i]))
            return false;
    return true;
}

bool le1_run_plain(const uint32_t *words, uint32_t word_count, const Le1Run *run,
                   Le1Counters *contexts, Le1Profile *profile, GError **error) {
    g_auto(Le1FloatMode) callers_mode = le1_float_mode_standard();
    uint32_t count = run->machine.contexts;
    Engine engine = {.decoded = g_new0(Le1Bundle *, word_count),
                     .run = run,
                     .profile = profile,
                     .contexts = g_new0(Context, count),
                     .running = count,
                     .queue = g_new(Request, count * LE1_MAX_SYLLABLES),
                     .error = error};
    le1_text_init(&engine.text, words, word_count, run->customs, &run->machine);
    le1_guard_init(&engine.guard, &run->machine, run->dram_bytes, run->stack_bytes, run->layout);
    for (uint32_t i = 0; i < count; i++) {
        contexts[i] = (Le1Counters){0};
        engine.contexts[i] =
            (Context){.number = i, .group = LE1_NO_GROUP, .counters = &contexts[i]};
        le1_slots_reset(engine.contexts[i].slots, i,
                        le1_stack_top(run->dram_bytes, run->stack_bytes, i));
    }
    bool done = run_cycles(&engine);
    for (uint32_t i = 0; i < word_count; i++)
        g_free(engine.decoded[i]);
    g_free(engine.decoded);
    le1_text_clear(&engine.text);
    g_free(engine.contexts);
    g_free(engine.queue);
    le1_guard_clear(&engine.guard);
    return done;
}
