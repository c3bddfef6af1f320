// A *piece* is what timing needs of a trace: its records, and its requests' banks. Equal pieces are
// kept once, so a regular kernel's launch is a short list of pointers, and equal lists take equal
// time.
#pragma once

#include "simulator/fast/trace.h"
#include "simulator/timing/event.h"

typedef struct {
    const uint32_t *records;
    const uint8_t *banks; // with one spare byte at the end
    uint32_t record_count, request_count;
    Le1Tally tally;
    // The rest serves pieces in a store.
    uint64_t hash;
    uint32_t uses;
    Le1Event *events;
    uint32_t event_count, events_refill;
    Le1Waits alone;
    uint32_t alone_banks, alone_refill;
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

// The store of a code's pieces, and of the counters of launches that were made of them.
Le1Pieces *le1_pieces_new(const Le1Code *code);
void le1_pieces_free(Le1Pieces *pieces);

// The stored piece that equals a reduced trace, with one more use.
Le1Piece *le1_pieces_add(Le1Pieces *pieces, const Le1Trace *trace);

// The memory that the store holds, without its bounded cache of events.
size_t le1_pieces_bytes(const Le1Pieces *pieces);

// Frees the pieces that have no uses, and forgets all launches.
void le1_pieces_collect(Le1Pieces *pieces);

// A stored piece's events. They last until the next call.
const Le1Event *le1_pieces_events(Le1Pieces *pieces, Le1Piece *piece, uint32_t refill,
                                  uint32_t *count);
void le1_pieces_drop_events(Le1Pieces *pieces);

// le1_piece_time_alone(), remembered in a stored piece.
Le1Waits le1_pieces_time_alone(const Le1Pieces *pieces, Le1Piece *piece, uint32_t banks,
                               uint32_t refill);

typedef struct {
    uint32_t contexts, banks, refill;
    Le1Counters total;
} Le1Timing;

// The Le1Timings known for the launch whose groups are this list of pieces. The caller appends.
GArray *le1_pieces_timings(Le1Pieces *pieces, const GPtrArray *launch, uint32_t expected_count);
