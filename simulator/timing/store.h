// A code's store of pieces, and of the counters of launches that were made of them. Equal pieces
// are kept once, so a regular kernel's launch is a short list of pointers, and equal lists take
// equal time.
#pragma once

#include "simulator/timing/piece.h"

typedef struct {
    Le1Tally tally;
    uint32_t uses;
    // The rest is the store's own.
    uint32_t record_count;
    uint32_t hash, bytes;
    bool compressed;
    const void *data; // the records, and then the banks
    Le1Event *events; // or NULL
    uint32_t event_count, events_refill;
    Le1Waits alone;
    uint32_t alone_banks, alone_refill;
} Le1Stored;

Le1Pieces *le1_pieces_new(const Le1Code *code);
void le1_pieces_free(Le1Pieces *pieces);

// A stored piece that equals a reduced trace, with one more use.
Le1Stored *le1_pieces_add(Le1Pieces *pieces, const Le1Trace *trace, bool compress);

// The memory that the store holds, without its bounded cache of events.
size_t le1_pieces_bytes(const Le1Pieces *pieces);

// Frees the pieces that have no uses, and forgets all launches.
void le1_pieces_collect(Le1Pieces *pieces);

// A stored piece's events. They last until the next call.
const Le1Event *le1_pieces_events(Le1Pieces *pieces, Le1Stored *piece, uint32_t refill,
                                  uint32_t *count);
void le1_pieces_drop_events(Le1Pieces *pieces);

// le1_piece_time_alone(), remembered in a stored piece.
Le1Waits le1_pieces_time_alone(Le1Pieces *pieces, Le1Stored *piece, uint32_t banks,
                               uint32_t refill);

typedef struct {
    uint32_t contexts, banks, refill;
    Le1Counters total;
} Le1Timing;

// The Le1Timings known for the launch whose groups are this list of pieces. The caller appends.
GArray *le1_pieces_timings(Le1Pieces *pieces, const GPtrArray *launch, uint32_t expected_count);
