// From a function to a unit's definition. A refusal's message is the reason alone.
#pragma once

#include "compiler/custom/custom.h"
#include "compiler/front/module.h"
#include "compiler/ir/ir.h"

#define REFUSE(error, ...) le1_fail(error, LE1_ERROR_INPUT, __VA_ARGS__)

// isolate.c. Compiles the function alone, which spoils its module.
IrUnit *custom_isolate(Llvm *llvm, LLVMValueRef function, GError **error);

// What the function became in that unit: it takes three words and gives one.
static inline IrFunction *custom_function_of(const IrUnit *unit) {
    return unit->functions.items[1];
}

// Puts the unit in the place of each call of a function that custom_isolate accepts.
void custom_replace_calls(Llvm *llvm, LLVMValueRef function, uint32_t unit, uint32_t latency);

// flatten.c. A new function that does the same in one block of the machine's own operations.
IrFunction *custom_flatten(IrFunction *function, GError **error);

// estimate.c. Sets the parts and the latency from that block.
void custom_estimate(Le1Custom *custom, const IrFunction *flat);
