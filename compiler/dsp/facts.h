// What is known of narrow values. The IR has only words, so this finds again which of them are
// bytes or halfwords: those whose range is small, and those of which only low bits are read.
#pragma once

#include "compiler/ir/ir.h"

// Of the word as a signed number.
typedef struct {
    int64_t low, high;
} Range;

// Covers the values that existed when it was made.
typedef struct {
    Range *ranges;
    uint8_t *bits_read; // how many of the low bits can affect the program
} Facts;

// The function's flow must be analysed.
Facts facts_find(Arena *arena, const IrFunction *function);

bool facts_within(const Facts *facts, const IrValue *value, int64_t low, int64_t high);

// Whether `value` is what extending its low `bits` gives.
bool facts_fit(const Facts *facts, const IrValue *value, uint32_t bits, bool is_signed);

static inline uint32_t low_mask(uint32_t bits) {
    return UINT32_MAX >> (32 - bits);
}

// `value` without the masks and extensions that leave its low `bits` alone.
IrValue *low_bits_of(IrValue *value, uint32_t bits);
