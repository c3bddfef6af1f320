// Finds the stretch that starts at a head, by walking from post-dominator to post-dominator.
#include "compiler/group/builder.h"
#include "compiler/ir/flow.h"

static void add_block(Arena *arena, Stretch *stretch, IrBlock *block) {
    stretch->is_member[block->id] = true;
    LIST_ADD(arena, stretch->blocks, block);
}

static IrBlock *next_on_spine(const Builder *builder, IrBlock *block, const Sharing *sharing) {
    IrBlock *next = block->post_dominator;
    const IrLoop *loop = next->loop;
    if (next != sharing->stop && !flow_in_loop(block, loop) && !sharing->shares_loop(builder, loop))
        while (flow_in_loop(next, loop))
            next = next->post_dominator;
    return next;
}

static bool continues(const Stretch *stretch, const IrBlock *block) {
    LIST_EACH (IrBlock *, predecessor, block->predecessors)
        if (!stretch->is_member[predecessor->id])
            return false;
    // Another stretch may hold some of the same members, and so reach the block too.
    return !stretch->is_member[block->id] && flow_dominates(stretch->blocks.items[0], block);
}

Stretch stretch_from(const Builder *builder, Arena *arena, IrBlock *head, const Sharing *sharing) {
    uint32_t total = builder->kernel->blocks.count;
    Stretch stretch = {.is_member = ARENA_NEW(arena, bool, total),
                       .is_spine = ARENA_NEW(arena, bool, total)};
    for (IrBlock *block = head;;) {
        add_block(arena, &stretch, block);
        stretch.is_spine[block->id] = true;
        stretch.last = block;
        if (block == sharing->last || !block->successor_count || ends_in_barrier(block) ||
            (block->successor_count == 2 && sharing->shares_branch(builder, &stretch)))
            return stretch;
        IrBlock *next = next_on_spine(builder, block, sharing);
        IrBlocks between = flow_between(arena, block, next);
        LIST_EACH (IrBlock *, inner, between)
            add_block(arena, &stretch, inner);
        if (next == sharing->stop || !continues(&stretch, next)) {
            stretch.exit = next;
            return stretch;
        }
        block = next;
    }
}

bool stretch_defines(const Stretch *stretch, const IrValue *value) {
    return value->block && stretch->is_member[value->block->id] &&
           !(value->op == IR_PHI && value->block == stretch->blocks.items[0]);
}

IrValue *stretch_argument(const Stretch *stretch, const IrValue *phi) {
    IrValue *only = NULL;
    IR_EACH_ARG (i, phi) {
        if (!stretch->is_member[phi->block->predecessors.items[i]->id])
            continue;
        if (only && only != phi->args[i])
            return NULL;
        only = phi->args[i];
    }
    return only;
}
