#pragma once

#include "driver/workload/inspect.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#define VENDOR_FILE LE1_BUILD_DIR "/le1.icd"
#define HOST (LE1_BUILD_DIR "/tests/workload/workload_host")
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

void assert_no_error(const GError *error);
void assert_contains(const char *text, const char *part);

// Checks the code and a part of the message, and clears the error.
void assert_fails(GError **error, Le1ErrorCode code, const char *part);

Le1Machine machine_named(const char *name);

// A group's setup and teardown: its tests then run in an empty folder.
int enter_scratch(void **state);
int leave_scratch(void **state);
void write_text(const char *path, const char *text);

Le1Workload *try_record(const char *const *argv, GError **error);
Le1Workload *record(const char *const *argv);

// Writes k.cl and k.sim, and reads them.
Le1Workload *try_sim(const char *kernel, const char *sim, GError **error);

// Replays on the machines together, under `full`. Each must be verified in the way that is given
// for it (the last way serves the rest), and each of its launches must equal the plain engine's in
// every counter and byte.
void assert_replays(Le1Workload *workload, const char *const *names, const char *const *checked_by);

// On one machine, under `full`. The caller clears the outcome.
Le1Outcome replay_on(Le1Workload *workload, const char *name, uint64_t max_cycles);

// Runs le1-dse, which must end with `status`. Gives its standard output, or if that is not 0, its
// standard error.
char *run_tool(int status, const char *arguments);
