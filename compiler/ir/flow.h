// The shape of a function's control flow: order, dominators, loops and estimated frequencies.
#pragma once

#include "compiler/ir/ir.h"

struct IrLoop {
    IrBlock *header;
    IrLoop *parent;
    uint32_t depth; // 1 if outermost
    uint32_t exits;
};

// Drops unreachable blocks, numbers the rest in reverse postorder, and sets each one's dominator,
// loop and frequency.
void flow_analyse(IrFunction *function);

// As flow_analyse, after giving each loop one latch, and a preheader that leads only to it.
void flow_normalise_loops(IrFunction *function);

// Needs flow_analyse. Gives endless loops an exit that is never taken, and returns true if it did,
// in which case nothing else is set and the flow must be analysed again.
bool flow_find_post_dominators(IrFunction *function);

// Joins straight runs of blocks and bypasses empty ones. Returns whether anything changed.
bool flow_merge_blocks(IrFunction *function);

// The estimated share of a block's runs that go on to its successor `index`.
double flow_odds(const IrBlock *block, uint32_t index);

static inline bool flow_dominates(const IrBlock *a, const IrBlock *b) {
    return a->tree_first <= b->tree_first && b->tree_first <= a->tree_last;
}

// A NULL loop is the whole function.
static inline bool flow_in_loop(const IrBlock *block, const IrLoop *loop) {
    const IrLoop *inner = block->loop;
    while (inner && inner != loop)
        inner = inner->parent;
    return inner == loop;
}

static inline uint32_t flow_depth(const IrBlock *block) {
    return block && block->loop ? block->loop->depth : 0;
}

static inline bool flow_is_header(const IrBlock *block) {
    return block->loop && block->loop->header == block;
}

// The blocks that can run after `from` and before `until`, in order; `from` too if it can recur.
IrBlocks flow_between(Arena *arena, IrBlock *from, const IrBlock *until);
