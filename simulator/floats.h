// The floating-point extension runs on the host's hardware, inside programs that may have changed
// its rounding or made it flush subnormals.
#pragma once

#include <fenv.h>
#include <glib.h>

typedef fenv_t Le1FloatMode;

// Sets IEEE 754's defaults, and returns the caller's mode. Hold that in a g_auto, to put it back.
static inline Le1FloatMode le1_float_mode_standard(void) {
    fenv_t callers;
    fegetenv(&callers);
    fesetenv(FE_DFL_ENV);
    return callers;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Le1FloatMode, fesetenv)
