// Expands the grammar's templates at random, within what the code in hand may do.
#pragma once

#include "tests/random/grammar.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    unsigned size; // log2 of its bytes
    bool is_signed;
    unsigned lanes;
} Type;

static const Type uint_type = {2, false, 1};

typedef struct {
    Type type;
    bool is_uniform;
} Variable;

enum { MOST_VARIABLES = 48, DEEPEST_STATEMENT = 4, FUNCTIONS = 2, MOST_UNITS = 3 };

// A parameter or the result of a unit.
typedef struct {
    const Passing *passing;
    Type type; // for its templates
} Passed;

// A function that qualifies as a custom operation.
typedef struct {
    Passed parameters[3], result;
    unsigned count;
} Unit;

// A loop that the code in hand may jump to the start or the end of.
typedef struct {
    unsigned label, nesting;
} Target;

typedef struct {
    GString *text;
    GRand *random;
    uint32_t seed, local[3], items;
    unsigned allowed;
    unsigned depth, nesting; // of expressions still to go, and of statements so far
    unsigned statements;     // still to go
    unsigned labels;
    Target targets[DEEPEST_STATEMENT];
    unsigned first_target, target_count;
    Variable variables[MOST_VARIABLES];
    unsigned variable_count;
    Type tile, array, function_types[FUNCTIONS];
    Unit units[MOST_UNITS];
    unsigned unit_count;
    bool has_vectors;
    bool is_small;   // so that the compiler has room to interleave many work-items
    bool is_tangled; // mostly control flow, around plain statements
} Generator;

#define PUT(...) g_string_append_printf(generator->text, __VA_ARGS__)

unsigned below(const Generator *generator, unsigned count);
bool one_in(const Generator *generator, unsigned count);
// Appends one of the words that spaces separate.
void put_one_of(Generator *generator, const char *words);
Type random_type(const Generator *generator, unsigned lanes);
unsigned random_lanes(const Generator *generator);
void apply(Generator *generator, Type type, const Rule *rules);
void expand(Generator *generator, Type type, const char *text);
void put_statement(Generator *generator);
// Starts a uint that depends on the value which comes next. Returns the template that ends it.
const char *begin_word(Generator *generator, Passed passed);
// A uint that depends on a call of the unit.
void put_unit_call(Generator *generator, unsigned index);
