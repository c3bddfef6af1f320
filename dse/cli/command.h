// A command of le1-dse. Each has a file of its own, and a line in commands.def.
#pragma once

#include "dse/cli/options.h"

// Names for Le1Command.shared. "axes" stands for a list for every axis of a machine, and one
// axis's name, such as "refill", for a single value of it.
#define LE1_WORKLOAD_OPTIONS "db bench size kernel name"
#define LE1_MACHINE_OPTIONS "axes config"

enum { LE1_ANY_NUMBER = G_MAXINT };

typedef struct {
    const char *name;
    const char *summary;  // one line, without a full stop
    const char *operands; // for the usage line, such as "FILE.csv..."
    unsigned least_operands, most_operands;
    const char *examples;  // one a line, each without "le1-dse "
    const char *shared;    // the options that it takes from options.def, with spaces between them
    const Le1Option *own;  // options that only it has; ends with an empty one
    bool takes_program;    // `-- PROGRAM ARGUMENT...`
    bool takes_sweep_file; // its one operand is a file of options

    // If not NULL, gives values to options that the user left out.
    void (*complete)(Le1Options *options);

    // The frame prints the error. LE1_ERROR_INPUT and LE1_ERROR_LIMIT exit with 2, others with 1.
    bool (*run)(const Le1Options *options, GError **error);
} Le1Command;

#define COMMAND(name) extern const Le1Command le1_command_##name;
#include "dse/cli/commands.def"
#undef COMMAND

// A line for the user that is not a result. It goes to standard error.
void le1_say(const char *format, ...) G_GNUC_PRINTF(1, 2);

// Hands Ctrl-C and its kin to `handler`, once: a second signal ends the process.
void le1_catch_interruptions(void (*handler)(int number));

// "1 machine", "2 machines": the arguments for a format of LE1_COUNTED.
#define LE1_COUNTED "%llu %s%s"
#define LE1_COUNT(count, noun) (unsigned long long)(count), noun, (count) == 1 ? "" : "s"
