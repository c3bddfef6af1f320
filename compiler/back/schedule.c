// Cuts a routine into regions, has each scheduled, and rebuilds its blocks in the new order.
#include "compiler/back/region.h"

enum { LARGEST_REGION = 4000, REGISTERS_PER_EXTRA = 31 };

typedef struct {
    Routine *routine;
    Usage **usages;  // by variable
    uint32_t *marks; // by variable
    uint32_t mark;
} Scheduler;

// The block where the detour at the end of `block` comes back, or NULL if it has none.
static Block *detour_end(const Routine *routine, const Block *block) {
    if (block->successor_count != 2)
        return NULL;
    Block *side = block->successors[block->successors[0]->id > block->successors[1]->id];
    Block *end = block->successors[side == block->successors[0]];
    if (side->id != block->id + 1 || side->predecessors.count != 1)
        return NULL;
    for (uint32_t id = side->id; id <= end->id; id++) {
        const Block *inner = routine->blocks.items[id];
        LIST_EACH (Block *, before, inner->predecessors)
            if (before->id < block->id || before->id >= end->id)
                return NULL;
        for (uint32_t i = 0; inner != end && i < inner->successor_count; i++)
            if (inner->successors[i]->id <= block->id || inner->successors[i]->id > end->id)
                return NULL;
    }
    return end;
}

static void add_touch(Region *region, Node *node, const Instruction *instruction) {
    if (instruction->touch.bytes && instruction->touch.access.space != IR_SPACE_CONSTANT)
        LIST_ADD(region->arena, node->touches, &instruction->touch);
}

// Keeps registers free for what a call or a detour needs of its own. What lives across those
// packs badly around several, and a large file can spare more to avoid a spill after scheduling.
static void reserve(Region *region, const Routine *routine, RegClass class, uint32_t count) {
    Range registers = class_registers(routine->program, class);
    uint32_t total = registers.to - registers.from;
    count += count > 1 ? total / REGISTERS_PER_EXTRA : 0;
    region->limit[class] = MIN(region->limit[class], total - MIN(count, total));
}

static void reserve_for_call(Region *region, const Routine *routine, const Instruction *call) {
    uint32_t clobbered[CLASS_COUNT] = {0};
    for (Reg reg = REG_FIRST_FREE; call->clobbers >> reg; reg++) {
        RegClass class = variable_of(routine, reg)->class;
        if (call->clobbers & reg_bit(reg))
            reserve(region, routine, class, ++clobbered[class]);
    }
}

static Node plain_node(Region *region, const Routine *routine, Instruction *instruction) {
    Node node = {instruction, code_words(instruction)};
    instruction->cluster = code_cluster(routine, instruction);
    add_touch(region, &node, instruction);
    reserve_for_call(region, routine, instruction);
    for (Reg reg = 0; (instruction->passes | instruction->clobbers) >> reg; reg++) {
        if (instruction->passes & reg_bit(reg))
            LIST_ADD(region->arena, node.reads, reg);
        if (instruction->clobbers & reg_bit(reg))
            LIST_ADD(region->arena, node.writes, reg);
    }
    return node;
}

// Adds to `list` those of `among` that are marked at least `mark`.
static void keep_marked(Scheduler *scheduler, Region *region, Regs *list, const Regs *among,
                        uint32_t mark) {
    LIST_EACH (Reg, reg, *among)
        if (scheduler->marks[reg] >= mark)
            LIST_ADD(region->arena, *list, reg);
}

static void describe_detour(Scheduler *scheduler, Region *region, Node *node, const Block *block,
                            const Block *end) {
    const Routine *routine = scheduler->routine;
    uint32_t read = ++scheduler->mark, written = ++scheduler->mark;
    uint32_t passing[CLASS_COUNT] = {0};
    Reg regs[MAX_OPERANDS];
    Regs changed = {0};
    node->side = (Range){block->id + 1, end->id};
    node->side_edge = block->successors[0] == end;
    LIST_EACH (Reg, reg, block->live_out)
        passing[variable_of(routine, reg)->class]++;
    for (uint32_t id = node->side.from; id < node->side.to; id++) {
        const Block *side = routine->blocks.items[id];
        for (RegClass class = 0; class < CLASS_COUNT; class ++)
            reserve(region, routine, class,
                    side->peak[class] - MIN(side->peak[class], passing[class]));
        LIST_EACH (Instruction *, instruction, side->code) {
            add_touch(region, node, instruction);
            reserve_for_call(region, routine, instruction);
            for (uint32_t i = code_reads(instruction, regs); i-- > 0;)
                scheduler->marks[regs[i]] = MAX(scheduler->marks[regs[i]], read);
            for (uint32_t i = code_writes(instruction, regs); i-- > 0;) {
                if (scheduler->marks[regs[i]] != written)
                    LIST_ADD(region->arena, changed, regs[i]);
                scheduler->marks[regs[i]] = written;
            }
        }
    }
    // What it may overwrite it also reads: the old value goes on if the branch goes straight.
    keep_marked(scheduler, region, &node->reads, &block->live_out, read);
    keep_marked(scheduler, region, &node->writes, &end->live_in, written);
    LIST_EACH (Reg, reg, node->writes)
        scheduler->marks[reg] = 0;
    LIST_EACH (Reg, reg, changed)
        if (scheduler->marks[reg] == written)
            LIST_ADD(region->arena, node->spoils, reg);
}

static void rebuild(Routine *routine, const Region *region, const Blocks *run,
                    const uint32_t *order) {
    uint32_t current = 0;
    LIST_EACH (Block *, block, *run)
        block->code.count = 0;
    for (uint32_t i = 0; i < region->nodes.count; i++) {
        const Node *node = &region->nodes.items[order[i]];
        Block *block = run->items[current];
        LIST_ADD(routine->program->arena, block->code, node->instruction);
        if (!node->side.to)
            continue;
        Block *next = run->items[++current];
        block->successors[node->side_edge] = routine->blocks.items[node->side.from];
        block->successors[!node->side_edge] = next;
        for (uint32_t id = node->side.from; id < node->side.to; id++) {
            Block *side = routine->blocks.items[id];
            for (uint32_t k = 0; k < side->successor_count; k++)
                if (side->successors[k]->id == node->side.to)
                    side->successors[k] = next;
        }
    }
}

static void schedule_run(Scheduler *scheduler, const Blocks *run, bool thorough) {
    Routine *routine = scheduler->routine;
    g_autoptr(Arena) arena = arena_new();
    Region region = {routine->program->options, arena};
    Block *first = run->items[0], *last = run->items[run->count - 1];
    // One word is left over, since ranges with holes do not always pack perfectly.
    for (RegClass class = 0; class < CLASS_COUNT; class ++) {
        region.limit[class] = UINT32_MAX;
        reserve(&region, routine, class, class != CLASS_PREDICATE);
    }
    LIST_EACH (Block *, block, *run) {
        LIST_EACH (Instruction *, instruction, block->code)
            LIST_ADD(arena, region.nodes, plain_node(&region, routine, instruction));
        if (block != last)
            describe_detour(scheduler, &region, &region.nodes.items[region.nodes.count - 1], block,
                            run->items[block_index + 1]);
    }
    if (region.nodes.count < 2)
        return;
    region.ends_in_control =
        last->successor_count != 1 ||
        le1_starts_loop(region.nodes.items[region.nodes.count - 1].instruction->op);
    region_find_dependences(&region, routine, first, last, scheduler->usages);
    uint32_t *order = ARENA_NEW(arena, uint32_t, region.nodes.count);
    Outcome outcome = region_schedule(&region, thorough, order);
    rebuild(routine, &region, run, order);
    for (RegClass class = 0; class < CLASS_COUNT; class ++)
        first->peak[class] = MAX(first->peak[class], outcome.peak[class]);
    if (outcome.peak[CLASS_WORD] >= region.limit[CLASS_WORD] * 3 / 4)
        routine->crowded_cycles += first->frequency * (outcome.cycles - outcome.bound);
}

void schedule_routine(Routine *routine) {
    g_autoptr(Arena) arena = arena_new();
    bool optimizes = routine->program->options->optimizes;
    Scheduler scheduler = {routine, ARENA_NEW(arena, Usage *, routine->variables.count),
                           ARENA_NEW(arena, uint32_t, routine->variables.count)};
    Blocks *runs = ARENA_NEW(arena, Blocks, routine->blocks.count);
    bool *is_taken = ARENA_NEW(arena, bool, routine->blocks.count);
    double hottest = 0;
    LIST_EACH (Block *, first, routine->blocks) {
        hottest = MAX(hottest, first->frequency);
        uint32_t size = 0;
        for (Block *block = first; block && !is_taken[block->id] && size < LARGEST_REGION;
             block = optimizes ? detour_end(routine, block) : NULL) {
            LIST_ADD(arena, runs[first->id], block);
            is_taken[block->id] = true;
            size += block->code.count;
        }
    }
    // Side blocks go first, so that the run around them knows what they need.
    for (uint32_t id = routine->blocks.count; id-- > 0;) {
        const Block *first = routine->blocks.items[id];
        if (runs[id].count)
            schedule_run(&scheduler, &runs[id],
                         optimizes && !first->is_rare && first->frequency >= hottest / 200);
    }
    routine_order_blocks(routine);
}
