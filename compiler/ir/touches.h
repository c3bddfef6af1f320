// A growing set of touches, which finds those that conflict with another without asking each.
// Neighbours that differ only in their offsets form a *run*, and one test of the bytes that a run
// spans dismisses all of it.
#pragma once

#include "compiler/ir/effects.h"

typedef LIST(struct IrTouchRun) IrTouches;
typedef LIST(uint32_t) IrTags;

void ir_touches_add(Arena *arena, IrTouches *touches, const IrTouch *touch, uint32_t tag);

// Adds to `found` the tags of those that conflict with `touch`, until it holds `most`.
void ir_touches_find(Arena *arena, const IrTouches *touches, const IrTouch *touch, IrTags *found,
                     uint32_t most);
