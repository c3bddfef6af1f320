// Recognises, in operations on words, what they do to a lane of 8, 16 or 32 bits.
#pragma once

#include "compiler/dsp/facts.h"

typedef enum {
    IDIOM_PLAIN,
    IDIOM_COMMUTES,
    IDIOM_SHIFTS,        // the second operand is a count below the lane's size
    IDIOM_TESTS,         // the operation gives a mask where the value is 1
    IDIOM_TESTS_INVERSE, // or where it is 0
} IdiomKind;

// The low bits of a value that matches are the operation's result on those of two operands.
typedef struct {
    const struct Pattern *pattern;
    Le1Op for_bytes, for_halves, for_words; // LE1_NOP where there is none
    IdiomKind kind;
} Idiom;

// The longer ones come before their parts.
extern const Idiom idioms[];
extern const size_t idiom_count;

static inline Le1Op idiom_op(const Idiom *idiom, uint32_t bits) {
    return bits == 8 ? idiom->for_bytes : bits == 16 ? idiom->for_halves : idiom->for_words;
}

bool idiom_matches(const Idiom *idiom, const Facts *facts, IrValue *value, uint32_t bits,
                   IrValue *operands[2]);
