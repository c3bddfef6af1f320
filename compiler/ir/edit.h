// Changing and copying code that exists.
#pragma once

#include "compiler/ir/ir.h"

void ir_insert(IrValue *value, IrBlock *block, IrValue *before);
void ir_remove(IrValue *value);
IrCursor ir_after_phis(IrBlock *block);
