// Turns bundles into a block's steps, events and exits.
#include "simulator/fast/block.h"

// A return adds two steps to its bundle's, and no other control syllable more.
enum { MAX_PARALLEL_STEPS = LE1_MAX_SYLLABLES + 2 };

typedef struct {
    Le1Block *block;
    GArray *steps, *exits, *events, *event_firsts, *sites;
    Le1Tally tally;
    uint32_t last_access;
    // The bundle in hand.
    const Le1Bundle *bundle;
    Le1Step parallel[MAX_PARALLEL_STEPS]; // steps that all read before any writes
    uint32_t parallel_count;
    uint8_t next_scratch;
} Builder;

static Le1Step sum_step(uint8_t d, uint8_t a, uint32_t immediate) {
    return (Le1Step){
        .op = LE1_ADD, .variant = 1, .a = a, .d = d, .q = LE1_SLOT_NONE, .immediate = immediate};
}

static void add_parallel(Builder *builder, Le1Step step) {
    builder->parallel[builder->parallel_count++] = step;
}

static bool is_request(const Le1Step *step) {
    return le1_operations[step->op].unit == LE1_UNIT_MEMORY;
}

// Whether a parallel step other than the one at `index` still needs the old value of `slot`.
static bool others_read(const Builder *builder, uint32_t index, uint8_t slot) {
    for (uint32_t i = 0; i < builder->parallel_count; i++) {
        const Le1Step *step = &builder->parallel[i];
        if (i != index && (step->a == slot || step->b == slot || step->p == slot))
            return true;
    }
    return false;
}

// Copies a slot that the first parallel step overwrites, and has the others read the copy.
static void preserve(Builder *builder, uint8_t slot) {
    if (!others_read(builder, 0, slot))
        return;
    uint8_t copy = builder->next_scratch++;
    Le1Step move = sum_step(copy, slot, 0);
    g_array_append_val(builder->steps, move);
    for (uint32_t i = 1; i < builder->parallel_count; i++) {
        Le1Step *step = &builder->parallel[i];
        step->a = step->a == slot ? copy : step->a;
        step->b = step->b == slot ? copy : step->b;
        step->p = step->p == slot ? copy : step->p;
    }
}

// The index of a parallel step that may run now. Requests keep their order.
static uint32_t choose_step(Builder *builder) {
    bool request_passed = false;
    for (uint32_t i = 0; i < builder->parallel_count; i++) {
        const Le1Step *step = &builder->parallel[i];
        if (!(request_passed && is_request(step)) && !others_read(builder, i, step->d) &&
            !others_read(builder, i, step->q))
            return i;
        request_passed |= is_request(step);
    }
    preserve(builder, builder->parallel[0].d);
    preserve(builder, builder->parallel[0].q);
    return 0;
}

static void sequence_parallel_steps(Builder *builder) {
    while (builder->parallel_count > 0) {
        uint32_t index = choose_step(builder);
        g_array_append_val(builder->steps, builder->parallel[index]);
        builder->parallel_count--;
        memmove(&builder->parallel[index], &builder->parallel[index + 1],
                (builder->parallel_count - index) * sizeof(Le1Step));
    }
}

// Leaves after the bundle in hand if `test` holds for `slot`. The result lasts until the next exit.
static Le1Exit *add_exit(Builder *builder, Le1Op test, uint8_t slot, Le1ExitKind kind) {
    Le1Step step = {.op = test,
                    .p = slot,
                    .d = LE1_SLOT_NONE,
                    .q = LE1_SLOT_NONE,
                    .immediate = builder->exits->len};
    Le1Exit exit = {.block = builder->block,
                    .kind = kind,
                    .tally = builder->tally,
                    .cycles = builder->tally.bundles + builder->tally.fetch_stalls,
                    .last_access = builder->last_access,
                    .from = builder->bundle->pc,
                    .ends_in_access = builder->bundle->units[LE1_UNIT_MEMORY] > 0};
    g_array_append_val(builder->steps, step);
    g_array_append_val(builder->exits, exit);
    return &g_array_index(builder->exits, Le1Exit, step.immediate);
}

static Le1Exit *add_last_exit(Builder *builder, Le1ExitKind kind) {
    return add_exit(builder, LE1_BRF, 0, kind);
}

// Adds a control syllable's reads and writes. Returns the slot that its exit will test.
static uint8_t prepare_transfer(Builder *builder, const Le1Action *action) {
    if (action->a == LE1_SLOT_LINK)
        add_parallel(builder, sum_step(LE1_SLOT_TARGET, LE1_SLOT_LINK, 0));
    if (action->op == LE1_RETURN)
        add_parallel(builder, sum_step(action->d, action->b, action->immediate));
    else if (action->d == LE1_SLOT_LINK)
        add_parallel(builder, sum_step(LE1_SLOT_LINK, 0, action->pc + 4));
    for (uint32_t i = 0; i < builder->parallel_count; i++) {
        if (builder->parallel[i].d == action->p || builder->parallel[i].q == action->p) {
            add_parallel(builder, sum_step(builder->next_scratch, action->p, 0));
            return builder->next_scratch++;
        }
    }
    return action->p;
}

// Returns whether the next bundle can follow.
static bool add_transfer(Builder *builder, const Le1Action *action, uint8_t tested) {
    Le1Form form = le1_operations[action->op].form;
    if (form == LE1_FORM_HALT) {
        add_last_exit(builder, LE1_EXIT_HALT);
        return false;
    }
    if (form == LE1_FORM_RETURN)
        add_exit(builder, LE1_BRF, LE1_SLOT_TARGET, LE1_EXIT_HALT);
    bool conditional = form == LE1_FORM_BRANCH;
    Le1ExitKind kind = action->a == LE1_SLOT_LINK ? LE1_EXIT_INDIRECT : LE1_EXIT_DIRECT;
    Le1Exit *exit =
        conditional ? add_exit(builder, action->op, tested, kind) : add_last_exit(builder, kind);
    exit->to = action->pc + action->immediate;
    exit->tally.transfers = 1;
    exit->tally.taken = conditional;
    builder->tally.not_taken += conditional;
    return conditional;
}

static Le1Event *last_event(Builder *builder) {
    return &g_array_index(builder->events, Le1Event, builder->events->len - 1);
}

static void add_access(Builder *builder, uint32_t requests) {
    uint32_t issue = builder->tally.bundles + builder->tally.fetch_stalls;
    if (builder->events->len > 0)
        last_event(builder)->delay = issue - builder->last_access;
    else
        builder->block->first_access = issue;
    builder->last_access = issue;
    for (uint32_t i = 0; i < requests; i += 2) {
        Le1Event event = {.banks[1] = i + 1 < requests ? 0 : LE1_NO_BANK,
                          .continues = i + 2 < requests};
        uint16_t first = builder->tally.memory_ops + i;
        g_array_append_val(builder->events, event);
        g_array_append_val(builder->event_firsts, first);
    }
    builder->tally.events = builder->events->len;
    builder->block->most_requests = MAX(builder->block->most_requests, requests);
}

static void count_bundle(Builder *builder, const Le1Bundle *bundle) {
    Le1Tally *tally = &builder->tally;
    uint32_t requests = bundle->units[LE1_UNIT_MEMORY];
    if (tally->bundles > 0) {
        tally->fetch_stalls += bundle->fetch;
        if (builder->bundle->units[LE1_UNIT_MEMORY] > 0)
            le1_event_follow(last_event(builder), 0, bundle->fetch);
    }
    if (requests > 0)
        add_access(builder, requests);
    tally->bundles++;
    tally->empty_bundles += bundle->action_count == 0;
    tally->nops += bundle->nops;
    tally->alu_ops += bundle->units[LE1_UNIT_ALU];
    tally->mul_ops += bundle->units[LE1_UNIT_MUL];
    tally->memory_ops += requests;
    tally->control_ops += bundle->units[LE1_UNIT_CONTROL];
}

// Returns whether the next bundle can follow.
static bool add_bundle(Builder *builder, const Le1Bundle *bundle) {
    count_bundle(builder, bundle);
    builder->bundle = bundle;
    // A write to r0 goes to the scratch slot of its action, which is then tested.
    builder->next_scratch = LE1_SLOT_SCRATCH + bundle->action_count;
    const Le1Action *control = NULL;
    for (uint32_t i = 0; i < bundle->action_count; i++) {
        const Le1Action *action = &bundle->actions[i];
        Le1Step step = {.op = action->op,
                        .variant = action->b_is_immediate,
                        .a = action->a,
                        .b = action->b,
                        .p = action->p,
                        .d = action->d ? action->d : LE1_SLOT_SCRATCH + i,
                        .q = action->q,
                        .immediate = action->immediate};
        if (is_request(&step)) {
            Le1Site site = le1_site_of(action);
            g_array_append_val(builder->sites, site);
            step.variant = action->dismissible;
        }
        if (le1_operations[action->op].unit == LE1_UNIT_CONTROL)
            control = action;
        else
            add_parallel(builder, step);
    }
    uint8_t tested = control ? prepare_transfer(builder, control) : 0;
    sequence_parallel_steps(builder);
    for (uint32_t i = 0; i < bundle->action_count; i++)
        if (bundle->actions[i].d == 0)
            add_exit(builder, LE1_BR, LE1_SLOT_SCRATCH + i, LE1_EXIT_FAULT)->fault =
                (Le1Fault){.kind = LE1_FAULT_ZERO_REGISTER, .pc = bundle->actions[i].pc};
    return !control || add_transfer(builder, control, tested);
}

static void add_bundles(Builder *builder, const uint32_t *words, uint32_t word_count,
                        uint32_t width) {
    Le1Block *block = builder->block;
    Le1Bundle pair[2];
    Le1Fault fault;
    if (!le1_bundle_read(words, word_count, width, block->pc, &pair[0], &fault)) {
        pair[0] = (Le1Bundle){.pc = block->pc};
        builder->bundle = &pair[0];
        add_last_exit(builder, LE1_EXIT_FAULT)->fault = fault;
        return;
    }
    block->fetch = pair[0].fetch;
    block->starts_with_access = pair[0].units[LE1_UNIT_MEMORY] > 0;
    for (uint32_t i = 0; add_bundle(builder, &pair[i]); i ^= 1) {
        uint32_t pc = pair[i].next_pc;
        Le1Bundle *next = &pair[i ^ 1];
        if (pc / 4 / LE1_BLOCK_SPAN_WORDS != block->pc / 4 / LE1_BLOCK_SPAN_WORDS ||
            !le1_bundle_read(words, word_count, width, pc, next, &fault) ||
            (block->ordered && next->units[LE1_UNIT_MEMORY] > 0)) {
            add_last_exit(builder, LE1_EXIT_DIRECT)->to = pc;
            return;
        }
    }
}

Le1Block *le1_block_new(const uint32_t *words, uint32_t word_count, uint32_t width, uint32_t pc,
                        bool ordered) {
    Le1Block *block = g_new(Le1Block, 1);
    *block = (Le1Block){.run = le1_interpret, .pc = pc, .ordered = ordered};
    Builder builder = {.block = block,
                       .steps = g_array_new(false, false, sizeof(Le1Step)),
                       .exits = g_array_new(false, false, sizeof(Le1Exit)),
                       .events = g_array_new(false, false, sizeof(Le1Event)),
                       .event_firsts = g_array_new(false, false, sizeof(uint16_t)),
                       .sites = g_array_new(false, false, sizeof(Le1Site))};
    add_bundles(&builder, words, word_count, width);
    block->step_count = builder.steps->len;
    block->exit_count = builder.exits->len;
    block->steps = (Le1Step *)g_array_free(builder.steps, false);
    block->exits = (Le1Exit *)g_array_free(builder.exits, false);
    block->events = (Le1Event *)g_array_free(builder.events, false);
    block->event_firsts = (uint16_t *)g_array_free(builder.event_firsts, false);
    block->sites = (Le1Site *)g_array_free(builder.sites, false);
    return block;
}

void le1_block_free(Le1Block *block) {
    g_free(block->steps);
    g_free(block->exits);
    g_free(block->events);
    g_free(block->event_firsts);
    g_free(block->sites);
    g_free(block);
}

void le1_tally_count(const Le1Tally *tally, uint32_t refill, Le1Counters *counters) {
#define X(name) counters->name += tally->name;
    LE1_TALLY(X)
#undef X
    uint64_t branch_stalls = (uint64_t)tally->transfers * refill;
    counters->branch_stalls += branch_stalls;
    counters->ops +=
        (uint64_t)tally->alu_ops + tally->mul_ops + tally->memory_ops + tally->control_ops;
    counters->context_cycles += branch_stalls + tally->bundles + tally->fetch_stalls;
}
