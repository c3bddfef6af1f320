// OpenCL's build options. Only those that the specification lists ever reach Clang.
#pragma once

#include "machine/error.h"

// Appends Clang's arguments for `options`, which may be NULL, to an array that owns its strings.
bool options_for_compiling(const char *options, GPtrArray *arguments, GError **error);

bool options_for_linking(const char *options, bool *makes_library, GError **error);
