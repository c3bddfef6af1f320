// A workload is what one run of a host program did: its programs, buffer writes, launches and the
// results that it read back. It is recorded once and replayed on each machine (see replay.h). Any
// thread may use one, and all share the kernels and images that it has compiled.
#pragma once

#include "compiler/compiler.h"

#include <gio/gio.h>

typedef struct Le1Workload Le1Workload;

void le1_workload_free(Le1Workload *workload);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Le1Workload, le1_workload_free)

// How to run a host program on the LE1 driver.
typedef struct {
    const char *const *argv; // ends with NULL; the program is looked for on the PATH
    const char *vendor_file; // le1.icd
    bool self_checking;      // a built-in benchmark, whose exit status vouches for its results
} Le1HostCommand;

typedef struct {
    uint64_t max_cycles; // of one launch on the machines below; 0 for the default
    GCancellable
        *cancellable; // or NULL; cancelling kills the program and gives G_IO_ERROR_CANCELLED
    // The machines that will replay it, if known. Their images are made under `preset` while the
    // program runs, and a program that asks for the count of compute units is recorded again for
    // each count of contexts among them.
    const Le1Machine *machines;
    uint32_t machine_count;
    Le1Preset preset;
    const Le1Machine *macros_of; // for a .sim file's source; NULL for none
} Le1RecordOptions;

// Runs the program as a child that dies with the calling thread, under `basic` on the scalar
// machine with `fpu`. Its output is kept only to explain a failure. A program that cannot be
// started is an LE1_ERROR_INPUT, as is a self-checking one that exits with status 2 to refuse its
// arguments. A kernel's fault is an LE1_ERROR_FAULT, even if the program ignores it. A program that
// fails, crashes or launches nothing is an LE1_ERROR_FAILED.
Le1Workload *le1_workload_record(const Le1HostCommand *command, const Le1RecordOptions *options,
                                 GError **error);

// Reads one launch in Oclgrind's .sim format, and runs it once for its reference results.
Le1Workload *le1_workload_read_sim(const char *path, const Le1RecordOptions *options,
                                   GError **error);

// The stored form stands alone, and is checked when read: damage is an LE1_ERROR_INPUT.
GBytes *le1_workload_to_bytes(const Le1Workload *workload);
Le1Workload *le1_workload_from_bytes(GBytes *bytes, GError **error);

// The stored form never holds a command. This gives one back, before any replay, for machines on
// which the program itself must run.
void le1_workload_set_command(Le1Workload *workload, const Le1HostCommand *command);

// 32 hexadecimal digits that cover the sources, headers, options, arguments and inputs.
const char *le1_workload_digest(const Le1Workload *workload);

// Launches count from 0, in executed order.
uint32_t le1_workload_launch_count(const Le1Workload *workload);
const char *le1_workload_launch_kernel(const Le1Workload *workload, uint32_t launch);
uint32_t le1_workload_launch_groups(const Le1Workload *workload, uint32_t launch);
