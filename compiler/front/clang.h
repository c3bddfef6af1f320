// OpenCL C to unoptimised bitcode, by Clang in a child process.
#pragma once

#include "compiler/program.h"

// The bitcode has line tables, and in them the text of each file that they name.
GBytes *clang_compile(const Le1SourceCode *source, GString *log, GError **error);
