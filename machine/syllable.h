// A syllable taken apart, and the way to and from its words.
#pragma once

#include "machine/error.h"
#include "machine/operations.h"

enum { LE1_REGISTERS = 64, LE1_PREDICATES = 8, LE1_STACK_POINTER = 1 };

// Where B, a memory offset or a transfer's distance comes from: REGISTER if there is no immediate.
typedef enum { LE1_SOURCE_REGISTER, LE1_SOURCE_SHORT, LE1_SOURCE_LONG } Le1Source;

// Le1Form says which fields an operation uses; the others are zero.
typedef struct {
    Le1Op op;
    Le1Source source;
    int32_t immediate;
    uint8_t d, a, b; // registers: the result and two sources
    uint8_t q, p;    // predicates: the result and the source
    bool to_predicate;
    bool dismissible;
    bool last; // of its bundle
    uint8_t cluster;
    uint8_t n; // a loop's count
    uint8_t c; // a third source register
} Le1Syllable;

// Whether `op` has a one-word encoding with this immediate.
bool le1_fits_short(Le1Op op, int32_t immediate);

// Writes one word, or two if the source is long, and returns how many.
unsigned le1_encode(const Le1Syllable *syllable, uint32_t words[2]);

// Reads the syllable at words[0], of `available` words. Returns its length, or 0 if it is illegal.
unsigned le1_decode(const uint32_t *words, size_t available, Le1Syllable *syllable);

// Appends the assembly text of the syllable at byte `address`.
void le1_print_syllable(GString *text, const Le1Syllable *syllable, uint32_t address);

// A set of registers of all three kinds: bit n stands for rn or bn.
typedef struct {
    uint64_t registers;
    uint8_t predicates;
    bool link;
} Le1RegisterSet;

// What a syllable reads and writes. r0 never changes, so it is in neither set.
void le1_syllable_registers(const Le1Syllable *syllable, Le1RegisterSet *reads,
                            Le1RegisterSet *writes);
