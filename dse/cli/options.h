// The options of one command, from its command line and its sweep file.
//
// Values stay text until a command asks for them. Each getter leaves its result alone when the
// option was not given, so the caller sets the default first.
#pragma once

#include "machine/error.h"

#include <stdint.h>

typedef enum {
    LE1_OPTION_SINGLE, // may be given once
    LE1_OPTION_LIST,   // items with commas between them; given again, it adds to them
    LE1_OPTION_PATH,   // once; in a sweep file it is relative to that file
} Le1OptionKind;

typedef struct {
    const char *name;  // without dashes; also its key in a sweep file
    const char *value; // what the help calls its value; NULL if it takes none
    const char *help;
    Le1OptionKind kind;
    char letter; // of its short form, if any
} Le1Option;

typedef struct Le1Options Le1Options;

bool le1_option_given(const Le1Options *options, const char *name);

// NULL if the option was not given.
const char *le1_option(const Le1Options *options, const char *name);

// The items of a list, without the spaces around them; none if the option was not given.
GStrv le1_option_list(const Le1Options *options, const char *name);

bool le1_option_integer(const Le1Options *options, const char *name, uint64_t least, uint64_t most,
                        uint64_t *value, GError **error);

// A finite number that is not negative.
bool le1_option_real(const Le1Options *options, const char *name, double *value, GError **error);

// One of the NULL-terminated `choices`, in any letter case.
bool le1_option_choice(const Le1Options *options, const char *name, const char *const *choices,
                       unsigned *index, GError **error);

// The words that are not options, then NULL.
const char *const *le1_operands(const Le1Options *options);
unsigned le1_operand_count(const Le1Options *options);

// The user's program and its arguments, from after `--`; NULL if there is none.
const char *const *le1_program_words(const Le1Options *options);

// Puts where the option was given before the message of `error`, and returns false.
bool le1_option_blame(const Le1Options *options, const char *name, GError **error);
