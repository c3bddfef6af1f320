// A bundle as both engines see it: decoded, with all of a context's state in one array of slots.
#pragma once

#include "machine/syllable.h"
#include "simulator/simulator.h"

enum {
    // Slots 0 to 63 are the registers. An unused source is slot 0, which always holds zero.
    LE1_SLOT_PREDICATES = LE1_REGISTERS,
    LE1_SLOT_LINK = LE1_SLOT_PREDICATES + LE1_PREDICATES,
    LE1_SLOT_CONTEXT,
    LE1_SLOT_LOOPS,
    LE1_SLOT_NONE = LE1_SLOT_LOOPS + LE1_LOOP_COUNTERS, // an unused result
    LE1_MACHINE_SLOTS,
};

enum { LE1_MAX_SYLLABLES = 32, LE1_MAX_BANKS = 64 };
enum { LE1_CONTEXT_BITS = 6, LE1_MAX_CONTEXTS = 1 << LE1_CONTEXT_BITS };

// A syllable other than a nop. A transfer through the link register has it as `a`; a call has it
// as `d`; a return has the stack pointer as `b` and `d`.
typedef struct {
    Le1Op op;
    uint32_t pc;
    uint32_t immediate;
    uint8_t a, b, p; // source slots
    uint8_t d, q;    // result slots; `q` takes a carry
    bool b_is_immediate;
    bool dismissible;
} Le1Action;

// After a hardware loop's last bundle its counter goes down, and unless that leaves zero, the next
// bundle is the one at `first`. A `counter` slot of 0 means that no loop ends here.
typedef struct {
    uint32_t first;
    uint8_t counter;
} Le1LoopEnd;

typedef struct {
    uint32_t pc, next_pc;
    Le1LoopEnd loop; // a bundle with a control syllable ends none
    uint32_t fetch;  // the fetch lines that it crosses
    uint32_t nops;
    uint32_t units[LE1_UNIT_COUNT]; // how many of its actions use each
    uint32_t action_count;
    Le1Action actions[LE1_MAX_SYLLABLES];
} Le1Bundle;

// Code, as one machine reads it.
typedef struct {
    uint32_t *words;
    uint32_t word_count, width, clusters;
    bool runs[LE1_OP_COUNT];
    Le1LoopEnd *loop_ends; // for each word, the loop whose last bundle starts there
    Le1Customs *customs;   // its own reference, or NULL
} Le1Text;

// Copies the words.
void le1_text_init(Le1Text *text, const uint32_t *words, uint32_t word_count,
                   const Le1Customs *customs, const Le1Machine *machine);
void le1_text_clear(Le1Text *text);

// Reads the bundle at byte `pc`, or says in `fault` why there is none.
bool le1_bundle_read(const Le1Text *text, uint32_t pc, Le1Bundle *bundle, Le1Fault *fault);

static inline bool le1_is_store(Le1Op op) {
    Le1Form form = le1_operations[op].form;
    return form == LE1_FORM_STORE || form == LE1_FORM_STORE_LINK;
}

// Sets a context's slots as they are at reset.
void le1_slots_reset(uint32_t slots[LE1_MACHINE_SLOTS], uint32_t context, uint32_t stack_top);
