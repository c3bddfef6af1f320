// What fits in a bundle. The scheduler and the packer both ask here, so they find the same bundles.
#pragma once

#include "compiler/back/code.h"

enum { MAX_WIDTH = 16 };

// What the open bundle holds so far, and what the slow operations before it still forbid.
typedef struct {
    const BackOptions *options;
    uint32_t units[LE1_UNIT_COUNT], cluster_units[LE1_UNIT_COUNT]; // of the core
    uint32_t words, used[LE1_UNIT_COUNT];
    uint32_t busy;                            // a bit for each unit that can take no more
    uint32_t cluster_used[2][LE1_UNIT_COUNT]; // LE1_UNIT_NONE counts them all
    const Instruction *accesses[MAX_WIDTH];
    uint32_t bundle, first_transfer, first_divide;
    uint32_t first_custom[LE1_CUSTOM_UNITS];
} Slots;

Slots slots_begin(const BackOptions *options);
// `words` is the instruction's code_words. What a bundle refuses, it also refuses when it is
// fuller.
bool slots_admit(const Slots *slots, const Instruction *instruction, uint32_t words);
void slots_take(Slots *slots, const Instruction *instruction, uint32_t words);
void slots_advance(Slots *slots);

// The cycles that the open bundle takes: a long syllable outgrows a scalar core's fetch line.
static inline uint32_t slots_cycles(const Slots *slots) {
    return 1 + (slots->words > slots->options->core.width);
}
