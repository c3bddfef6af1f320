// The passes that use the `mac` and `simd` extensions. Each leaves the function tidy.
#pragma once

#include "compiler/ir/ir.h"

// For `simd`: does like operations on bytes and halfwords side by side in one word, where it pays.
// Addresses must have been regrouped for neighbouring work-items to be found.
void opt_pack(IrFunction *function);

// For `mac`, before the operations are chosen: replaces clamps, saturating sums and the high
// words of products. 64-bit sums are found earlier, by compiler/lower/wide.c.
void opt_saturate(IrFunction *function);

// For `mac`, after they are chosen: joins each multiply to the addition that takes its product.
void opt_accumulate(IrFunction *function);
