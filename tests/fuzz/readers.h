// The readers of users' files, each behind one signature, for libFuzzer and for the tests.
#pragma once

#include "machine/error.h"

typedef struct {
    const char *name;
    GBytes *(*example)(void); // a good input, from which mutation starts
    // Uses what it reads as the product would, and aborts if a promise about it is broken.
    bool (*read)(GBytes *input, GError **error);
} Reader;

extern const Reader image_reader, program_reader, recording_reader;
extern const Reader sim_reader, model_reader, sweep_reader, technology_reader;

// Ends with NULL.
extern const Reader *const readers[];

// Whether the input was accepted. Aborts on a refusal that gives no cause.
bool try_reader(const Reader *reader, GBytes *input);

// A file of the project, by its path from the root.
GBytes *project_file(const char *path);

// example.cl, built once.
struct Le1Program *example_program(void);
