// A *piece* is what timing needs of a trace: its records, and its requests' banks.
#pragma once

#include "simulator/fast/trace.h"
#include "simulator/timing/event.h"

typedef struct {
    const uint32_t *records;
    const uint8_t *banks; // with one spare byte at the end
    uint32_t record_count;
    Le1Tally tally;
} Le1Piece;

// A piece that borrows from a reduced trace.
Le1Piece le1_piece_of(const Le1Code *code, const Le1Trace *trace);

// No piece has more events than this.
enum { LE1_MAX_PIECE_EVENTS = 1 + LE1_TRACE_RECORDS + LE1_TRACE_REQUESTS + LE1_MAX_BLOCK_REQUESTS };

// Writes the piece's events, and returns how many.
uint32_t le1_piece_expand(const Le1Code *code, const Le1Piece *piece, uint32_t refill,
                          Le1Event *events);

// What the piece waits on a machine of one context, where only one bundle's requests can collide.
Le1Waits le1_piece_time_alone(const Le1Code *code, const Le1Piece *piece, uint32_t banks,
                              uint32_t refill);
