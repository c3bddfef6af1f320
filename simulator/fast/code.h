// Loaded code: its blocks, made on first use and translated once they are hot.
#pragma once

#include "simulator/fast/translate.h"

typedef struct Le1Pieces Le1Pieces;

struct Le1Code {
    Le1Text text;
    bool *fences; // see le1_block_new()
    Le1Translation translation;
    Le1Block **by_word[2]; // by whether they are ordered, then by their first word
    GPtrArray *blocks, *exits;
    uint32_t most_requests; // in any bundle met so far
    Le1Translator *translator;
    Le1Pieces *pieces;
};

// A trace has one *record* for each exit taken: its number, and the next bundle's fetch stalls.
enum { LE1_RECORD_FETCH_BITS = 7 };

static inline const Le1Exit *le1_record_exit(const Le1Code *code, uint32_t record) {
    return code->exits->pdata[record >> LE1_RECORD_FETCH_BITS];
}

static inline uint32_t le1_record_fetch(uint32_t record) {
    return record & ((1 << LE1_RECORD_FETCH_BITS) - 1);
}

// One context between two blocks.
typedef struct {
    uint32_t slots[LE1_SLOTS];
    void *dram;
    Le1Block *block; // the next to run; NULL after a halt or a fault
} Le1Thread;

Le1Block *le1_code_block(Le1Code *code, uint32_t pc, bool ordered);

// The block at a launch's group entry, which no other block then runs into. Ask for it first.
Le1Block *le1_code_entry(Le1Code *code, uint32_t pc, bool ordered);

// Puts a context at reset.
void le1_thread_start(Le1Thread *thread, Le1Code *code, bool ordered, uint32_t context,
                      uint32_t *dram, uint32_t dram_bytes, uint32_t stack_top);

// Translates `block` and those nearly as hot.
void le1_code_review(Le1Code *code, Le1Block *block);

// The block after an exit that has no `target`, or NULL. It sets the exit's record to match.
Le1Block *le1_code_follow(Le1Code *code, Le1Exit *exit, uint32_t indirect_target);

// Runs `*block` on a thread's slots and memory, and replaces it with the next.
static inline const Le1Exit *le1_run_block(Le1Code *code, Le1Thread *thread, Le1Block **block,
                                           uint32_t *addresses) {
    Le1Block *running = *block;
    if (G_UNLIKELY(++running->runs == running->review_at))
        le1_code_review(code, running);
    Le1Exit *exit = running->run(thread->slots, addresses, thread->dram, running);
    *block =
        exit->target ? exit->target : le1_code_follow(code, exit, thread->slots[LE1_SLOT_TARGET]);
    return exit;
}
