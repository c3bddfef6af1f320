// A grammar of templates. In a template, `@` is the seed and `$` starts a code: see expand.c.
//
// What keeps a kernel well defined: expressions have no effects; arithmetic that could overflow is
// unsigned; a divisor is never -1, and zero only in DIVIDE; indices are reduced; memory that a
// group shares is written only between two barriers, one element by each work-item; other memory is
// touched only by its owner; and barriers and assignments to uniform variables stand only where
// every branch around them has a uniform condition. A jump backwards shifts a bit out of its loop's
// counter, so every loop ends.
#pragma once

// What the code in hand may do. A rule applies where all that it needs is allowed.
enum {
    KERNEL = 1 << 0,   // it has the kernel's parameters
    VARYING = 1 << 1,  // an expression may differ between work-items
    TOGETHER = 1 << 2, // the whole group runs this statement
    SHARES = 1 << 3,   // the kernel has barriers and shared memory
    HIDES = 1 << 4,    // uniform values may look varying
    LEAVES = 1 << 5,   // break and continue are allowed
    RETURNS = 1 << 6,
    NESTS = 1 << 7,
    CALLS = 1 << 8,
    FLOATS = 1 << 9,
    LOCKS = 1 << 10, // global atomics
    SCALAR = 1 << 11,
    VECTOR = 1 << 12,
    NARROW = 1 << 13,    // the type is promoted to int
    SINGLE = 1 << 14,    // the kernel has no barriers
    JUMPS = 1 << 15,     // it may go to the start or the end of a loop around it
    ALONE = 1 << 16,     // the other work-items keep away from the group's memory
    FREE = 1 << 17,      // it may loop for any time and index arrays, as a unit may not
    UNIT = 1 << 18,      // it is a function that must qualify as a custom operation
    HAS_UNITS = 1 << 19, // it may call those
    SMALL = 1 << 20,     // the type has at most 32 bits
    ALIASES = 1 << 21,   // it reaches its output through two arguments
    OWNS = 1 << 22,      // some local memory belongs to single work-items
    POINTS = 1 << 23,    // the kernel has variables that point into the work-item's memory
};

typedef struct {
    unsigned weight, needs;
    const char *text;
} Rule;

// Each list ends with a rule of no weight.
extern const Rule grammar_leaves[], grammar_expressions[], grammar_conditions[],
    grammar_statements[], grammar_tangles[], grammar_flows[], grammar_places[], grammar_accesses[],
    grammar_starts[];

// A type that a custom operation can take and give, with templates for values of it.
typedef struct {
    const char *type, *argument;
    const char *word;   // a uint that depends on the value `#`
    const char *result; // from the uint `sum`
} Passing;

extern const Passing grammar_passings[];
extern const unsigned grammar_passing_count;
