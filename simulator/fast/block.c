// Turns bundles into a block's steps, events and exits.
#include "simulator/fast/block.h"

// A return adds two steps to its bundle's, and no other control syllable more.
enum { MAX_PARALLEL_STEPS = LE1_MAX_SYLLABLES + 2 };

// Within a block, so that its refills leave room in an event's delay.
enum { MAX_TRANSFERS = 64 };

typedef struct {
    const Le1Text *text;
    bool *fences;
    Le1Block *block;
    GArray *steps, *exits, *blanks, *sites, *path;
    Le1Tally tally;
    Le1Moment last_access;
    uint32_t returns[LE1_MACHINE_SLOTS]; // the address that a call in this block left in each, or 0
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

// The link register's value while the block is inside a call that it made, else 0.
static uint32_t known_link(const Builder *builder) {
    return builder->returns[LE1_SLOT_LINK];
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

static Le1Moment moment(const Builder *builder) {
    return (Le1Moment){builder->tally.bundles + builder->tally.fetch_stalls,
                       builder->tally.transfers};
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
                    .end = moment(builder),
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
    if (action->a == LE1_SLOT_LINK && !known_link(builder))
        add_parallel(builder, sum_step(LE1_SLOT_TARGET, LE1_SLOT_LINK, 0));
    if (action->op == LE1_RETURN && action->immediate != 0)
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

static void take_transfer(Le1Exit *exit) {
    exit->jumps = true;
    exit->end.transfers = ++exit->tally.transfers;
}

// Where a bundle leads, unless a branch is taken.
typedef struct {
    enum { ENDS, FALLS, JUMPS } how;
    uint32_t pc;
} Sequel;

static Sequel add_transfer(Builder *builder, const Le1Action *action, uint8_t tested) {
    uint32_t to = action->pc + action->immediate;
    switch (le1_operations[action->op].form) {
    case LE1_FORM_BRANCH: {
        Le1Exit *exit = add_exit(builder, action->op, tested, LE1_EXIT_DIRECT);
        take_transfer(exit);
        exit->to = to;
        exit->tally.taken = 1;
        builder->tally.not_taken++;
        return (Sequel){FALLS, builder->bundle->next_pc};
    }
    case LE1_FORM_JUMP:
        return (Sequel){JUMPS, to};
    case LE1_FORM_HALT:
        add_last_exit(builder, LE1_EXIT_HALT);
        return (Sequel){ENDS};
    default:
        if (known_link(builder))
            return (Sequel){JUMPS, known_link(builder)};
        if (action->op == LE1_RETURN)
            add_exit(builder, LE1_BRF, LE1_SLOT_TARGET, LE1_EXIT_HALT);
        take_transfer(add_last_exit(builder, LE1_EXIT_INDIRECT));
        return (Sequel){ENDS};
    }
}

// Follows return addresses from their calls, through copies, to the transfers that use them up.
static void track_returns(Builder *builder) {
    const Le1Bundle *bundle = builder->bundle;
    uint32_t results[LE1_MAX_SYLLABLES];
    for (uint32_t i = 0; i < bundle->action_count; i++) {
        const Le1Action *action = &bundle->actions[i];
        bool copies = action->op == LE1_MFL || action->op == LE1_MTL;
        bool calls = action->op == LE1_CALL || action->op == LE1_CALL_LINK;
        results[i] = copies ? builder->returns[action->a] : calls ? action->pc + 4 : 0;
    }
    for (uint32_t i = 0; i < bundle->action_count; i++) {
        const Le1Action *action = &bundle->actions[i];
        if (action->op == LE1_RETURN || action->op == LE1_GOTO_LINK)
            builder->returns[LE1_SLOT_LINK] = 0;
        if (action->d != 0)
            builder->returns[action->d] = results[i];
    }
}

static Le1Blank *last_blank(Builder *builder) {
    return &g_array_index(builder->blanks, Le1Blank, builder->blanks->len - 1);
}

static void add_access(Builder *builder, uint32_t requests) {
    Le1Moment issue = moment(builder);
    if (builder->blanks->len > 0) {
        last_blank(builder)->event.delay = issue.cycles - builder->last_access.cycles;
        last_blank(builder)->per_refill.delay = issue.transfers - builder->last_access.transfers;
    } else {
        builder->block->first_access = issue;
    }
    builder->last_access = issue;
    for (uint32_t i = 0; i < requests; i += 2) {
        Le1Blank blank = {.event = {.banks[1] = i + 1 < requests ? 0 : LE1_NO_BANK,
                                    .continues = i + 2 < requests},
                          .first = builder->tally.memory_ops + i};
        g_array_append_val(builder->blanks, blank);
    }
    builder->tally.events = builder->blanks->len;
    builder->block->most_requests = MAX(builder->block->most_requests, requests);
}

// Counts the way from the bundle in hand to the next.
static void count_way(Builder *builder, bool jumps, uint32_t fetch) {
    builder->tally.fetch_stalls += fetch;
    builder->tally.transfers += jumps;
    if (builder->bundle->units[LE1_UNIT_MEMORY] > 0) {
        le1_event_follow(&last_blank(builder)->event, 0, fetch);
        last_blank(builder)->per_refill.hold = jumps;
    }
}

static void count_bundle(Builder *builder, const Le1Bundle *bundle) {
    Le1Tally *tally = &builder->tally;
    uint32_t requests = bundle->units[LE1_UNIT_MEMORY];
    g_array_append_val(builder->path, bundle->pc);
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

static Sequel add_bundle(Builder *builder, const Le1Bundle *bundle) {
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
    Sequel sequel =
        control ? add_transfer(builder, control, tested) : (Sequel){FALLS, bundle->next_pc};
    track_returns(builder);
    return sequel;
}

static void add_loop_end(Builder *builder, Le1LoopEnd loop) {
    Le1Step count = sum_step(loop.counter, loop.counter, UINT32_MAX);
    g_array_append_val(builder->steps, count);
    add_exit(builder, LE1_BR, loop.counter, LE1_EXIT_DIRECT)->to = loop.first;
}

// Reads the bundle after the one in hand, if it belongs in this block of `words` words so far.
static bool read_sequel(const Builder *builder, Sequel sequel, uint32_t words, Le1Bundle *next) {
    const Le1Bundle *bundle = builder->bundle;
    bool loops = sequel.how == JUMPS && bundle->actions[bundle->action_count - 1].op == LE1_GOTO
                     ? sequel.pc <= bundle->pc
                     : sequel.pc == bundle->pc;
    Le1Fault fault;
    if (loops || !le1_bundle_read(builder->text, sequel.pc, next, &fault) ||
        (builder->block->ordered && next->units[LE1_UNIT_MEMORY] > 0))
        return false;
    if (!known_link(builder) && words >= LE1_BLOCK_WORDS)
        builder->fences[sequel.pc / 4] = true;
    return !builder->fences[sequel.pc / 4] && words < 2 * LE1_BLOCK_WORDS &&
           builder->tally.transfers < MAX_TRANSFERS;
}

static void add_bundles(Builder *builder) {
    Le1Block *block = builder->block;
    Le1Bundle pair[2];
    Le1Fault fault;
    if (!le1_bundle_read(builder->text, block->pc, &pair[0], &fault)) {
        pair[0] = (Le1Bundle){.pc = block->pc};
        builder->bundle = &pair[0];
        add_last_exit(builder, LE1_EXIT_FAULT)->fault = fault;
        return;
    }
    block->fetch = pair[0].fetch;
    block->starts_with_access = pair[0].units[LE1_UNIT_MEMORY] > 0;
    for (uint32_t i = 0, words = 0;; i ^= 1) {
        Sequel sequel = add_bundle(builder, &pair[i]);
        if (pair[i].loop.counter)
            add_loop_end(builder, pair[i].loop);
        words += (pair[i].next_pc - pair[i].pc) / 4;
        if (sequel.how == ENDS)
            return;
        if (!read_sequel(builder, sequel, words, &pair[i ^ 1])) {
            Le1Exit *exit = add_last_exit(builder, LE1_EXIT_DIRECT);
            exit->to = sequel.pc;
            if (sequel.how == JUMPS)
                take_transfer(exit);
            return;
        }
        count_way(builder, sequel.how == JUMPS, pair[i ^ 1].fetch);
    }
}

Le1Block *le1_block_new(const Le1Text *text, bool *fences, uint32_t pc, bool ordered) {
    Le1Block *block = g_new(Le1Block, 1);
    *block =
        (Le1Block){.run = le1_interpret, .pc = pc, .ordered = ordered, .customs = text->customs};
    Builder builder = {.text = text,
                       .block = block,
                       .steps = g_array_new(false, false, sizeof(Le1Step)),
                       .exits = g_array_new(false, false, sizeof(Le1Exit)),
                       .blanks = g_array_new(false, false, sizeof(Le1Blank)),
                       .path = g_array_new(false, false, sizeof(uint32_t)),
                       .sites = g_array_new(false, false, sizeof(Le1Site))};
    builder.fences = fences;
    add_bundles(&builder);
    block->step_count = builder.steps->len;
    block->exit_count = builder.exits->len;
    block->steps = (Le1Step *)g_array_free(builder.steps, false);
    block->exits = (Le1Exit *)g_array_free(builder.exits, false);
    block->blanks = (Le1Blank *)g_array_free(builder.blanks, false);
    block->path = (uint32_t *)g_array_free(builder.path, false);
    block->sites = (Le1Site *)g_array_free(builder.sites, false);
    return block;
}

void le1_block_free(Le1Block *block) {
    g_free(block->steps);
    g_free(block->exits);
    g_free(block->blanks);
    g_free(block->path);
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
