// From the compiler's representation to an image, for one core.
#pragma once

#include "compiler/ir/ir.h"

typedef struct {
    Le1Machine core;
    bool aligns;     // pad bundles so that none crosses a fetch line
    bool optimizes;  // schedule across branches, and keep bank conflicts out of bundles
    bool sets_aside; // put unlikely blocks last
} BackOptions;

// Only reads the unit, whose flow must be analysed. Sets the image's code, places and frame.
Le1Image *back_generate(const IrUnit *unit, const BackOptions *options, GString *passes,
                        GError **error);
