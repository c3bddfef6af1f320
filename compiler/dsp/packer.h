// What the files of the superword packer share.
//
// A *pack* is one word whose lanes hold the low 8 or 16 bits of four or two values. Packing starts
// from *seeds* (seeds.c) and follows their operands for as long as all lanes do the same (pack.c).
// Where they stop doing so, their bytes are permuted together, those of narrow loads from whole
// words (streams.c). All this is added beside the old code. A *trial* then counts what would still
// run with the seeds' packs in use, and keeps them only if that is clearly less (trial.c).
//
// Until a trial ends, old values keep their arguments and their order.
#pragma once

#include "compiler/dsp/facts.h"

enum { MAX_LANES = 4 };

// The picks that leave a word as it is, and those that take the low bytes of four halfwords.
enum { PICKS_UNCHANGED = 0x03020100, PICKS_NARROWING = 0x06040200 };

// Unused lanes are NULL, so equal lanes have equal bytes.
typedef struct {
    IrValue *values[MAX_LANES];
} Lanes;

static inline uint32_t lane_count(const Lanes *lanes) {
    return lanes->values[2] ? 4 : 2;
}

static inline uint32_t lane_bits(const Lanes *lanes) {
    return 32 / lane_count(lanes);
}

#define EACH_LANE(i, lanes) for (uint32_t i = 0; i < lane_count(lanes); i++)

static inline Lanes lanes_arguments(const Lanes *lanes, uint32_t index) {
    Lanes arguments = {0};
    EACH_LANE (i, lanes)
        arguments.values[i] = lanes->values[i]->args[index];
    return arguments;
}

// Where a narrow access lies as the program sees memory, which is little-endian.
typedef struct {
    IrValue *access, *root;
    int32_t offset;
    uint32_t position;
} Location;

typedef LIST(Location) Locations;

// Narrow loads of one block, from one root, so close together that they skip no word.
typedef struct {
    Location first; // in the block
    IrAccess access;
    int32_t low, high; // the offsets of its first and last byte
    IrValue *picks;    // realigns its words, if the root may not be aligned
    IrValue **loaded, **realigned;
} Stream;

// What is known of an old value.
typedef struct {
    uint32_t position; // in the order of the blocks, from 1; 0 if it is in none
    uint32_t shape;    // equal for values that are computed alike from the same streams
    int32_t offset;    // the least of the narrow loads that it is computed from
    IrValue *next;     // the old value before which its users may go
    Stream *stream;
} Note;

// Sets an argument, or with `slot` NULL replaces `old` everywhere; a store just goes.
typedef struct {
    IrValue *old, *replacement, **slot;
} Change;

typedef struct {
    IrFunction *function;
    Arena *arena;
    Facts facts;
    Note *notes;
    uint32_t *uses;
    uint32_t old_count; // values with this id or a higher one are new
    GHashTable *packs;  // of this trial, by Lanes
    LIST(Change) changes;
    IrValues stores; // new ones
} Packer;

// streams.c
// Whether `access` is a narrow load or store that may be joined to others; if so, locates it.
bool streams_locate(const Packer *packer, IrValue *access, Location *location);
bool streams_is_aligned(const Location *location);
// Sorts by root, kind of memory and offset. Neighbours can be joined if they are together.
void streams_sort(Locations *locations);
bool streams_together(const Location *a, const Location *b);
// Widens what `joined` says to cover `access` too.
void streams_join_access(IrAccess *joined, const IrAccess *access);
void streams_find(Packer *packer, const IrBlock *block);
// The word that holds a stream's `load`, which starts at its byte `*byte`; NULL if no one word
// does.
IrValue *streams_word(Packer *packer, IrValue *load, uint32_t *byte);

// pack.c
IrValue *pack_lanes(Packer *packer, Lanes lanes);
// Orders values so that those which make good lanes are neighbours.
int pack_order(const Packer *packer, const IrValue *a, const IrValue *b);

// seeds.c; each adds the changes for one kind of seed in a block.
void seeds_of_sums(Packer *packer, IrBlock *block);
void seeds_of_stores(Packer *packer, IrBlock *block);
void seeds_of_phis(Packer *packer, IrBlock *block);
