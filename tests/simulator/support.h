// What the simulator's tests share: an assembler, random programs and comparisons.
#pragma once

#include "machine/syllable.h"
#include "simulator/simulator.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

// Appends a syllable to an array of words, and returns its address. SYLLABLE continues a bundle and
// BUNDLE ends one. Their fields are those of Le1Syllable, or SHORT(n) or LONG(n).
uint32_t assemble(GArray *words, Le1Syllable syllable);
#define SYLLABLE(words, name, ...) assemble(words, (Le1Syllable){.op = LE1_##name, __VA_ARGS__})
#define BUNDLE(words, name, ...) SYLLABLE(words, name, .last = true, __VA_ARGS__)
#define SHORT(n) .source = LE1_SOURCE_SHORT, .immediate = (int32_t)(n)
#define LONG(n) .source = LE1_SOURCE_LONG, .immediate = (int32_t)(n)

GArray *new_words(void);

static inline uint32_t here(const GArray *words) {
    return 4 * words->len;
}

// Points the transfer at `address` to `target`.
void aim(GArray *words, uint32_t address, uint32_t target);

// Starts an image with a launcher, and returns the address of the group's function, which follows.
enum { FRAME_BYTES = 256 };
uint32_t assemble_launcher(GArray *words);

// A launch of `groups` with a read-only and a writable buffer, whose addresses are its arguments.
Le1Layout *new_layout(uint32_t groups, uint32_t input_bytes, uint32_t output_bytes);

// Random code reads the area at r3, and reads and writes those at r4 and r1.
enum { AREA_BYTES = 64 };

typedef struct {
    GRand *random;
    uint32_t width, lsus;
    bool races; // it also writes the area at r3
    bool wild;  // it may fault
} Recipe;

// Appends random code that ends, reads no register but r1 to r4 before writing it, and keeps link.
void assemble_random(GArray *words, const Recipe *recipe);

// A random definition for each custom operation.
Le1Customs *random_customs(GRand *random);

// It has every extension and two clusters.
Le1Machine random_machine(GRand *random, uint32_t width);

// How many random cases to run: `usual`, unless LE1_RANDOM_PROGRAMS says.
uint32_t random_case_count(uint32_t usual);

// Fails the test, naming the counter and the case, if the two differ.
void assert_counters_equal(const Le1Counters *actual, const Le1Counters *expected, uint32_t number);
