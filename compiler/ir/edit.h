// Changing and copying code that exists.
#pragma once

#include "compiler/ir/ir.h"

void ir_insert(IrValue *value, IrBlock *block, IrValue *before);
void ir_remove(IrValue *value);
// Moves `value` to just before the end of `block`.
void ir_move_to_end(IrValue *value, IrBlock *block);
IrCursor ir_after_phis(IrBlock *block);

static inline IrCursor ir_before(IrValue *value) {
    return (IrCursor){value->block, value, value->place};
}

static inline IrValue *ir_resolve(IrValue *value) {
    while (value->replacement)
        value = value->replacement;
    return value;
}

uint32_t ir_predecessor_index(const IrBlock *block, const IrBlock *predecessor);
// Takes `predecessor` and its phi arguments from `block`; its own successors stay as they are.
void ir_drop_predecessor(IrBlock *block, IrBlock *predecessor);
// Turns a branch into a jump to its successor `kept`.
void ir_keep_successor(IrBlock *block, uint32_t kept);
// Points the edge from `block` to `old` at `target`, whose phis then lack an argument.
void ir_redirect(IrBlock *block, IrBlock *old, IrBlock *target);
// Moves all that follows `value` to a new block. The old block is left without an end.
IrBlock *ir_split_after(IrValue *value);
// Leads these predecessors of `block` through one new block.
IrBlock *ir_gather(IrBlock *block, IrBlock *const *predecessors, uint32_t count);

// Adds a value like `model`, still with the model's arguments.
IrValue *ir_copy(IrCursor *at, const IrValue *model);

// Copies the blocks of `source` into `entry` and new blocks of its function, with `arguments` for
// the parameters if given. Returns the copy of the return.
IrValue *ir_copy_body(const IrFunction *source, IrBlock *entry, IrValue *const *arguments);
// The copy borrows the text of its places from `unit`.
IrUnit *ir_unit_copy(const IrUnit *unit);

// Follows replacements and removes values that nothing needs.
void ir_tidy(IrFunction *function);
// For each value, how many arguments name it. The caller frees the array.
uint32_t *ir_count_uses(const IrFunction *function);
uint32_t ir_size(const IrFunction *function);
