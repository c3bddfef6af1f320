#pragma once

#include "driver/workload/runner.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

// Fails the test unless the source builds.
Le1Program *build(const char *text, const char *options);

// Asserts that `error` has the code and holds the words, and clears it.
void assert_error(GError **error, Le1ErrorCode code, const char *words);

// Runs one group of the program's first kernel. Its first parameter gets `data`, and any second
// one `value`. It must give the same under the basic and the full preset.
bool launch_on(Le1Machine machine, Le1Program *program, uint32_t items, void *data, uint32_t bytes,
               const void *value, GError **error);

// The same on the scalar machine.
bool launch(Le1Program *program, uint32_t items, void *data, uint32_t bytes, const void *value,
            GError **error);

// The same, from a source and for a kernel that must succeed.
void run(const char *text, uint32_t items, void *data, uint32_t bytes);
