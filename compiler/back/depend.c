// The order that a region's nodes must keep, through registers and through memory.
#include "compiler/back/region.h"
#include "compiler/ir/touches.h"

struct Usage {
    Life *life;
    uint32_t writer;         // a node plus 1, or 0
    LIST(uint32_t) spoilers; // since then; they need no order among themselves
};

typedef struct {
    Region *region;
    const Routine *routine;
    Usage **usages; // by variable
    Regs used;
} Finder;

// A transfer ends its bundle, and hides any latency.
static void add_edge(Region *region, uint32_t from, uint32_t to, uint32_t latency) {
    Node *source = &region->nodes.items[from];
    if (from == to)
        return;
    if (is_control(source->instruction))
        latency = 1;
    LIST_ADD(region->arena, source->successors, {to, latency});
    region->nodes.items[to].predecessor_count++;
}

static void follow_writer(Region *region, const Usage *usage, uint32_t index, uint32_t latency) {
    if (!usage->writer)
        return;
    uint32_t own = code_latency(region->nodes.items[usage->writer - 1].instruction);
    add_edge(region, usage->writer - 1, index, own > LE1_LATENCY ? own : latency);
}

static Life *new_life(Region *region, RegClass class) {
    Life *life = ARENA_NEW(region->arena, Life, 1);
    *life = (Life){region->life_count++, class};
    return life;
}

static Usage *usage_of(Finder *finder, Reg reg) {
    Arena *arena = finder->region->arena;
    if (!finder->usages[reg]) {
        Usage *usage = finder->usages[reg] = ARENA_NEW(arena, Usage, 1);
        usage->life = new_life(finder->region, variable_of(finder->routine, reg)->class);
        LIST_ADD(arena, finder->used, reg);
    }
    return finder->usages[reg];
}

static void note_read(Finder *finder, uint32_t index, Reg reg, uint32_t latency) {
    Region *region = finder->region;
    Usage *usage = usage_of(finder, reg);
    Life *life = usage->life;
    follow_writer(region, usage, index, latency);
    if (life->readers.count && life->readers.items[life->readers.count - 1] == index)
        return;
    LIST_ADD(region->arena, life->readers, index);
    if (life->class != CLASS_FIXED)
        LIST_ADD(region->arena, region->nodes.items[index].read_lives, life);
}

static Usage *end_life(Finder *finder, uint32_t index, Reg reg, uint32_t latency) {
    Usage *usage = usage_of(finder, reg);
    follow_writer(finder->region, usage, index, latency);
    LIST_EACH (uint32_t, reader, usage->life->readers)
        add_edge(finder->region, reader, index, 0);
    return usage;
}

static void note_write(Finder *finder, uint32_t index, Reg reg, uint32_t latency) {
    Region *region = finder->region;
    Usage *usage = end_life(finder, index, reg, latency);
    LIST_EACH (uint32_t, spoiler, usage->spoilers)
        add_edge(region, spoiler, index, 0);
    Life *life = new_life(region, usage->life->class);
    *usage = (Usage){life, index + 1};
    if (life->class != CLASS_FIXED)
        LIST_ADD(region->arena, region->nodes.items[index].written_lives, life);
}

static void order_by_registers(Finder *finder, uint32_t index) {
    const Node *node = &finder->region->nodes.items[index];
    const Instruction *instruction = node->instruction;
    for (uint32_t i = 0; i < SOURCE_COUNT; i++)
        if (instruction->sources[i] >= REG_FIRST_FREE)
            note_read(finder, index, instruction->sources[i], LE1_LATENCY);
    LIST_EACH (Reg, reg, node->reads)
        note_read(finder, index, reg, 0);
    LIST_EACH (Reg, reg, node->writes)
        note_write(finder, index, reg, 0);
    LIST_EACH (Reg, reg, node->spoils) {
        Usage *usage = end_life(finder, index, reg, 0);
        LIST_ADD(finder->region->arena, usage->spoilers, index);
    }
    if (instruction->result)
        note_write(finder, index, instruction->result, 1);
}

static void order_by_memory(Region *region) {
    Arena *arena = region->arena;
    IrTouches reads = {0}, writes = {0};
    IrTags found = {0};
    uint32_t *followers = ARENA_NEW(arena, uint32_t, region->nodes.count); // the latest of each
    for (uint32_t index = 0; index < region->nodes.count; index++) {
        const Node *node = &region->nodes.items[index];
        LIST_EACH (const IrTouch *, touch, node->touches) {
            found.count = 0;
            ir_touches_find(arena, &writes, touch, &found, UINT32_MAX);
            if (touch->writes)
                ir_touches_find(arena, &reads, touch, &found, UINT32_MAX);
            LIST_EACH (uint32_t, earlier, found)
                if (followers[earlier] != index) {
                    followers[earlier] = index;
                    add_edge(region, earlier, index, !is_control(node->instruction));
                }
        }
        LIST_EACH (const IrTouch *, touch, node->touches)
            ir_touches_add(arena, touch->writes ? &writes : &reads, touch, index);
    }
}

void region_find_dependences(Region *region, const Routine *routine, const Block *first,
                             const Block *last, Usage **scratch) {
    Finder finder = {region, routine, scratch};
    LIST_EACH (Reg, reg, first->live_in) {
        Life *life = usage_of(&finder, reg)->life;
        LIST_ADD(region->arena, region->arriving, life);
    }
    for (uint32_t index = 0; index < region->nodes.count; index++)
        order_by_registers(&finder, index);
    LIST_EACH (Reg, reg, last->live_out) {
        Life *life = usage_of(&finder, reg)->life;
        LIST_ADD(region->arena, life->readers, region->nodes.count);
    }
    LIST_EACH (Reg, reg, finder.used)
        scratch[reg] = NULL;
    order_by_memory(region);
    for (uint32_t index = region->nodes.count; index-- > 0;) {
        Node *node = &region->nodes.items[index];
        LIST_EACH (Edge, edge, node->successors)
            node->height = MAX(node->height, edge.latency + region->nodes.items[edge.to].height);
    }
}
