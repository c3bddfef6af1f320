// How the frame makes a command's options. Commands themselves need only options.h.
#pragma once

#include "dse/cli/command.h"

typedef struct {
    char *text;
    char *origin; // for messages: "--width", or "study.ini:3: width"
} Le1OptionValue;

struct Le1Options {
    GArray *known;      // of Le1Option
    GHashTable *values; // name -> Le1OptionValue
    GStrv operands, program;
};

// `words` are those after the command's name, and end with NULL.
Le1Options *le1_options_parse(const Le1Command *command, char **words, GError **error);
void le1_options_free(Le1Options *options);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Le1Options, le1_options_free)

// Every option of a command, as an array of Le1Option.
GArray *le1_options_known(const Le1Command *command);

// The option of this name, or else a failure that suggests the nearest. `dashes` leads each name.
const Le1Option *le1_options_find(const Le1Options *options, const char *what, const char *dashes,
                                  const char *name, GError **error);

void le1_options_set(Le1Options *options, const Le1Option *option, const char *text,
                     const char *origin);

// Adds a sweep file's options, except those that the command line has given.
bool le1_options_read_file(Le1Options *options, const char *path, GError **error);
