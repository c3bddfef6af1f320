// Oclgrind's .sim format: a kernel's file and name, a global and a local size, and its arguments.
// The arguments can be read only when the kernel's parameters are known, so there are two steps.
#pragma once

#include "driver/workload/runner.h"

typedef struct {
    uint8_t *data; // NULL for a local argument and a null pointer
    uint32_t bytes;
    bool dump, read_only;
} Le1SimArgument;

typedef struct {
    char *program, *kernel;
    Le1Range range;
    Le1SimArgument *arguments;
    uint32_t argument_count;
    // Where reading has come to.
    const char *name, *at;
    unsigned line;
} Le1SimFile;

// `name` is for messages. Both it and `text`, whose lines end in "\n", must outlive the file.
bool le1_sim_file_start(Le1SimFile *file, const char *name, const char *text, GError **error);
bool le1_sim_file_read_arguments(Le1SimFile *file, const Le1KernelInfo *kernel, GError **error);
void le1_sim_file_clear(Le1SimFile *file);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Le1SimFile, le1_sim_file_clear)
