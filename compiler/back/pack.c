// Taking each instruction as early as its predecessors in the order allow finds the scheduler's
// bundles again, or shorter ones.
#include "compiler/back/pack.h"

#include "compiler/back/slots.h"

typedef struct {
    const BackOptions *options;
    Arena *arena;
    Packing packing;
    Block *block;
    bool is_target; // the next bundle
    Slots slots;
    double cycles; // estimated, so far
    // By register: the first bundle that may read it, and that may write it.
    uint32_t readable[REG_FIRST_VIRTUAL], writable[REG_FIRST_VIRTUAL];
} Packer;

static void close_bundle(Packer *packer) {
    Packing *packing = &packer->packing;
    uint32_t count = 0;
    for (Le1Unit unit = 0; unit < LE1_UNIT_COUNT; unit++)
        count += packer->slots.used[unit];
    LIST_ADD(packer->arena, packing->bundles,
             {packing->instructions.count - count, count, MAX(packer->slots.words, 1),
              packer->block->is_rare, packer->is_target});
    packer->cycles += packer->block->frequency * slots_cycles(&packer->slots);
    packer->is_target = false;
    slots_advance(&packer->slots);
}

static bool has_sources(const Packer *packer, const Instruction *instruction, uint32_t later) {
    for (uint32_t i = 0; i < SOURCE_COUNT; i++)
        if (packer->slots.bundle + later < packer->readable[instruction->sources[i]])
            return false;
    return true;
}

static void pack(Packer *packer, const Instruction *instruction, Block *target) {
    if (instruction->op == LE1_NOP)
        return;
    Slots *slots = &packer->slots;
    uint32_t words = code_words(instruction);
    while (!has_sources(packer, instruction, 0) ||
           slots->bundle < packer->writable[instruction->result] ||
           !slots_admit(slots, instruction, words))
        close_bundle(packer);
    slots_take(slots, instruction, words);
    uint32_t latency = code_latency(instruction);
    if (instruction->result) {
        packer->readable[instruction->result] = slots->bundle + latency;
        packer->writable[instruction->result] =
            slots->bundle + (latency > LE1_LATENCY ? latency : 1);
    }
    LIST_ADD(packer->arena, packer->packing.instructions, {*instruction, target, packer->block});
    if (!is_control(instruction))
        return;
    close_bundle(packer);
    // A taken transfer counts as a bundle.
    if (le1_operations[instruction->op].form != LE1_FORM_BRANCH)
        slots_advance(slots);
}

// Whether the first bundle of a loop could follow, `later` bundles from the open one.
static bool may_enter(const Packer *packer, const Block *header, uint32_t later) {
    for (uint32_t i = 0; i < MIN(header->code.count, packer->options->core.width); i++)
        if (!has_sources(packer, header->code.items[i], later))
            return false;
    return packer->slots.bundle + later > packer->slots.first_transfer ||
           !packer->slots.first_transfer;
}

static void place_label(Packer *packer, Block *block) {
    if (packer->slots.words)
        close_bundle(packer);
    // A loop must not repeat the wait that only its entry needs.
    while (packer->block && block->depth > packer->block->depth && !block->loop_end &&
           !may_enter(packer, block, 0))
        close_bundle(packer);
    block->bundle = packer->packing.bundles.count;
    packer->is_target = true;
}

static void pack_branch(Packer *packer, Block *block, const Block *next) {
    Instruction branch = *block->code.items[block->code.count - 1];
    Instruction jump = {LE1_GOTO, .place = branch.place};
    Block *const *ways = block->successors;
    unsigned taken =
        ways[0] == next || (ways[1] != next && ways[1]->frequency > ways[0]->frequency);
    branch.op = taken != block->is_far ? LE1_BRF : LE1_BR;
    if (block->is_far) {
        Block *past = ARENA_NEW(packer->arena, Block, 1);
        pack(packer, &branch, past);
        pack(packer, &jump, ways[taken]);
        place_label(packer, past);
    } else {
        pack(packer, &branch, ways[taken]);
    }
    if (ways[!taken] != next)
        pack(packer, &jump, ways[!taken]);
}

// The loop starts with the bundle after this one.
static void pack_loop(Packer *packer, const Instruction *instruction, Block *header) {
    while (!may_enter(packer, header, 1))
        close_bundle(packer);
    header->loop_end = ARENA_NEW(packer->arena, Block, 1);
    pack(packer, instruction, header->loop_end);
    close_bundle(packer);
}

static bool feeds_first_bundle(const Packer *packer, const Block *header) {
    if (header->bundle == packer->packing.bundles.count)
        return !may_enter(packer, header, 1);
    const Bundle *first = &packer->packing.bundles.items[header->bundle];
    for (uint32_t i = 0; i < first->count; i++)
        if (!has_sources(packer, &packer->packing.instructions.items[first->first + i].instruction,
                         1))
            return true;
    return false;
}

// The open bundle, or a later empty one, is the loop's last. Going back hides no latency.
static void pack_loop_end(Packer *packer, const Block *latch, const Block *next) {
    unsigned back = latch->successors[1]->depth > latch->successors[0]->depth;
    const Block *header = latch->successors[back];
    while (feeds_first_bundle(packer, header) ||
           (packer->slots.first_transfer && packer->slots.bundle <= packer->slots.first_transfer))
        close_bundle(packer);
    header->loop_end->bundle = packer->packing.bundles.count;
    close_bundle(packer);
    if (latch->successors[!back] != next)
        pack(packer, &(Instruction){LE1_GOTO}, latch->successors[!back]);
}

static void pack_block(Packer *packer, Block *block, const Block *next) {
    if (block->predecessors.count != 1 || block->predecessors.items[0] != packer->block)
        place_label(packer, block);
    packer->block = block;
    uint32_t place = 0;
    for (uint32_t i = 0; i + (block->successor_count == 2) < block->code.count; i++) {
        const Instruction *instruction = block->code.items[i];
        place = instruction->place;
        if (le1_starts_loop(instruction->op))
            pack_loop(packer, instruction, block->successors[0]);
        else
            pack(packer, instruction,
                 instruction->callee ? instruction->callee->blocks.items[0] : NULL);
    }
    if (block->successor_count == 2 && block->code.items[block->code.count - 1]->op == LE1_NOP)
        pack_loop_end(packer, block, next);
    else if (block->successor_count == 2)
        pack_branch(packer, block, next);
    else if (block->successor_count == 1 && block->successors[0] != next)
        pack(packer, &(Instruction){LE1_GOTO, .place = place}, block->successors[0]);
}

static int by_aside(const void *left, const void *right) {
    return (int)(*(Block *const *)left)->aside - (int)(*(Block *const *)right)->aside;
}

static void pack_routine(Packer *packer, const Routine *routine) {
    g_autoptr(GPtrArray) layout = g_ptr_array_new();
    LIST_EACH (Block *, block, routine->blocks)
        g_ptr_array_add(layout, block);
    if (packer->options->sets_aside)
        g_ptr_array_sort(layout, by_aside);
    g_ptr_array_add(layout, NULL);
    for (uint32_t at = 0; layout->pdata[at]; at++)
        pack_block(packer, layout->pdata[at], layout->pdata[at + 1]);
}

Packing pack_program(const Program *program, Arena *arena) {
    Packer packer = {program->options, arena, .slots = slots_begin(program->options)};
    for (uint32_t i = program->routines.count; i-- > 0;)
        pack_routine(&packer, program->routines.items[i]);
    return packer.packing;
}

double pack_estimate_cycles(const Routine *routine) {
    const Program *program = routine->program;
    Packer packer = {program->options, program->arena, .slots = slots_begin(program->options)};
    pack_routine(&packer, routine);
    return packer.cycles;
}
