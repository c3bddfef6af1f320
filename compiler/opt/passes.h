// Passes over one function, none of which knows the core's width or units. Each leaves it tidy.
#pragma once

#include "compiler/ir/ir.h"

// Folds constants and identities, finds known bits, and shares equal values and repeated loads.
void opt_simplify(IrFunction *function);

// Moves what does not change in a loop out of it.
void opt_hoist(IrFunction *function);

// Replaces short branches by selects.
void opt_convert_branches(IrFunction *function);

// Regroups address arithmetic, so that its steady part can be hoisted and shared.
void opt_regroup_addresses(IrFunction *function);

// Replaces IR_DIVU: by a multiply where the divisor is steady, else by a call.
void opt_expand_divisions(IrFunction *function);

// Inlines calls of functions that expand, the most frequent first, up to a size of `budget`.
void opt_inline(IrFunction *function, uint32_t budget);

// Replaces calls of the runtime by the operations that the core's extensions have for them.
void opt_replace_helpers(IrFunction *function, const Le1Machine *core);

// Leaves only operations that the machine has, and uses its compound ones.
void opt_choose_operations(IrFunction *function);

// Makes counted loops cheaper to close, in hardware if it can. Nothing may change the flow after
// it.
void opt_count_loops(IrFunction *function, uint32_t hardware_counters);

// Makes values of the constants that need a register, or are long and used in a loop.
void opt_name_constants(IrFunction *function);
