#include "simulator/timing/piece.h"

#include <xxhash.h>

// Events are eight times the size of their piece, so only the latest are kept.
enum { MAX_EVENT_BYTES = 4 << 20 };

struct Le1Pieces {
    const Le1Code *code;
    GHashTable *pieces;   // a set
    GHashTable *launches; // from the bytes of a list of pieces to a GArray of Le1Timing
    size_t piece_bytes, launch_bytes, event_bytes;
    GQueue expanded; // the pieces that have events, oldest first
};

static Le1Piece borrow(const Le1Trace *trace) {
    return (Le1Piece){.records = trace->records,
                      .banks = trace->banks,
                      .record_count = trace->record_count,
                      .request_count = trace->request_count};
}

Le1Piece le1_piece_of(const Le1Code *code, const Le1Trace *trace) {
    Le1Piece piece = borrow(trace);
    Le1Tally tally = {0};
    uint32_t fetches = 0;
    for (uint32_t i = 0; i < trace->record_count; i++) {
        le1_tally_add(&tally, &le1_record_exit(code, trace->records[i])->tally);
        fetches += le1_record_fetch(trace->records[i]);
    }
    piece.tally = tally;
    piece.tally.fetch_stalls += fetches;
    return piece;
}

uint32_t le1_piece_expand(const Le1Code *code, const Le1Piece *piece, uint32_t refill,
                          Le1Event *events) {
    // An event without requests covers the time before the first access, and long gaps.
    const Le1Event idle = {.banks = {LE1_NO_BANK, LE1_NO_BANK}};
    Le1Event *last = events;
    *last = idle;
    const uint8_t *banks = piece->banks;
    uint32_t since_last = 0; // cycles from the last event to the start of the block
    for (uint32_t i = 0; i < piece->record_count; i++) {
        const Le1Exit *exit = le1_record_exit(code, piece->records[i]);
        uint32_t fetch = le1_record_fetch(piece->records[i]), count = exit->tally.events;
        if (count > 0) {
            const Le1Blank *blanks = exit->block->blanks;
            last->delay = since_last + le1_moment_cycles(exit->block->first_access, refill);
            for (size_t j = 0; j < count; j++)
                *++last = le1_blank_fill(&blanks[j], refill, banks);
            le1_event_leave(last, exit, refill, fetch);
            banks += exit->tally.memory_ops;
            since_last = -le1_moment_cycles(exit->last_access, refill);
        }
        since_last += le1_moment_cycles(exit->end, refill) + fetch;
        if (since_last > UINT16_MAX / 2) {
            last->delay = since_last;
            since_last = 0;
            *++last = idle;
        }
    }
    last->delay = since_last;
    return last + 1 - events;
}

// With at most two requests an access is late by one cycle, which is never past its hold.
static Le1Waits time_pairs(const Le1Event *events, uint32_t count, uint32_t banks) {
    uint32_t collisions = 0, hidden = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t front; // both banks, then `hidden`
        memcpy(&front, &events[i], sizeof front);
        uint32_t second = front >> 8;
        uint32_t collides = (((front ^ second) & (banks - 1)) | (second & LE1_NO_BANK)) == 0;
        collisions += collides;
        hidden += front >> 16 & -collides;
    }
    return (Le1Waits){collisions * LE1_WAIT_CYCLES, hidden, collisions};
}

// If the last event `halts`, its requests count conflicts for just that one cycle.
static Le1Waits time_accesses(const Le1Event *events, uint32_t count, uint32_t banks, bool halts) {
    Le1Waits waits = {0};
    uint64_t free[LE1_MAX_BANKS] = {0}, now = 0;
    for (const Le1Event *event = events; event < events + count; now += LE1_MAX_SYLLABLES) {
        uint32_t late = 0, conflicts = 0, waiting = 0;
        do {
            for (size_t i = 0; i < 2 && !(event->banks[i] & LE1_NO_BANK); i++) {
                uint32_t waited = le1_bank_serve(&free[event->banks[i] & (banks - 1)], now);
                late = MAX(late, waited);
                conflicts += waited;
                waiting += waited > 0;
            }
        } while (event++->continues);
        bool last = halts && event == events + count;
        waits.conflicts += last ? waiting : conflicts;
        if (late > 0 && !last) {
            waits.stalls += le1_event_stalls(event[-1], late);
            waits.hidden += event[-1].hidden;
        }
    }
    return waits;
}

Le1Waits le1_piece_time_alone(const Le1Code *code, const Le1Piece *piece, uint32_t banks,
                              uint32_t refill) {
    if (piece->request_count == piece->tally.events)
        return (Le1Waits){0};
    Le1Event events[LE1_MAX_PIECE_EVENTS];
    uint32_t count = le1_piece_expand(code, piece, refill, events);
    const Le1Exit *last = le1_record_exit(code, piece->records[piece->record_count - 1]);
    bool halts = le1_halts_in_access(last);
    return halts || code->most_requests > 2 ? time_accesses(events, count, banks, halts)
                                            : time_pairs(events, count, banks);
}

static guint hash_piece(const void *piece) {
    return ((const Le1Piece *)piece)->hash;
}

static gboolean equal_pieces(const void *first, const void *second) {
    const Le1Piece *a = first, *b = second;
    return a->record_count == b->record_count && a->request_count == b->request_count &&
           memcmp(a->records, b->records, a->record_count * sizeof *a->records) == 0 &&
           memcmp(a->banks, b->banks, a->request_count) == 0;
}

Le1Pieces *le1_pieces_new(const Le1Code *code) {
    Le1Pieces *pieces = g_new0(Le1Pieces, 1);
    pieces->code = code;
    pieces->pieces = g_hash_table_new_full(hash_piece, equal_pieces, g_free, NULL);
    pieces->launches = g_hash_table_new_full(
        g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, (GDestroyNotify)g_array_unref);
    return pieces;
}

void le1_pieces_free(Le1Pieces *pieces) {
    le1_pieces_drop_events(pieces);
    g_hash_table_unref(pieces->pieces);
    g_hash_table_unref(pieces->launches);
    g_free(pieces);
}

// A stored piece is followed by its records and banks.
static size_t stored_bytes(const Le1Piece *piece) {
    return sizeof *piece + piece->record_count * sizeof *piece->records + piece->request_count + 1;
}

Le1Piece *le1_pieces_add(Le1Pieces *pieces, const Le1Trace *trace) {
    size_t record_bytes = trace->record_count * sizeof *trace->records;
    Le1Piece wanted = borrow(trace);
    wanted.hash =
        XXH3_64bits(trace->banks, trace->request_count) ^ XXH3_64bits(trace->records, record_bytes);
    Le1Piece *piece = g_hash_table_lookup(pieces->pieces, &wanted);
    if (!piece) {
        piece = g_malloc(stored_bytes(&wanted));
        *piece = le1_piece_of(pieces->code, trace);
        piece->hash = wanted.hash;
        piece->records = memcpy(piece + 1, trace->records, record_bytes);
        piece->banks =
            memcpy((uint8_t *)(piece + 1) + record_bytes, trace->banks, trace->request_count + 1);
        g_hash_table_add(pieces->pieces, piece);
        pieces->piece_bytes += stored_bytes(piece);
    }
    piece->uses++;
    return piece;
}

size_t le1_pieces_bytes(const Le1Pieces *pieces) {
    return pieces->piece_bytes + pieces->launch_bytes;
}

static gboolean release_if_unused(void *key, G_GNUC_UNUSED void *value, void *store) {
    const Le1Piece *piece = key;
    if (piece->uses == 0)
        ((Le1Pieces *)store)->piece_bytes -= stored_bytes(piece);
    return piece->uses == 0;
}

void le1_pieces_collect(Le1Pieces *pieces) {
    le1_pieces_drop_events(pieces);
    g_hash_table_remove_all(pieces->launches);
    pieces->launch_bytes = 0;
    g_hash_table_foreach_remove(pieces->pieces, release_if_unused, pieces);
}

static void drop_oldest_events(Le1Pieces *pieces) {
    Le1Piece *piece = g_queue_pop_head(&pieces->expanded);
    pieces->event_bytes -= piece->event_count * sizeof(Le1Event);
    g_clear_pointer(&piece->events, g_free);
}

void le1_pieces_drop_events(Le1Pieces *pieces) {
    while (pieces->expanded.length > 0)
        drop_oldest_events(pieces);
}

const Le1Event *le1_pieces_events(Le1Pieces *pieces, Le1Piece *piece, uint32_t refill,
                                  uint32_t *count) {
    if (piece->events && piece->events_refill != refill)
        le1_pieces_drop_events(pieces);
    if (!piece->events) {
        while (pieces->event_bytes > MAX_EVENT_BYTES)
            drop_oldest_events(pieces);
        piece->events = g_new(Le1Event, 1 + piece->record_count + piece->tally.events);
        piece->event_count = le1_piece_expand(pieces->code, piece, refill, piece->events);
        piece->events_refill = refill;
        pieces->event_bytes += piece->event_count * sizeof(Le1Event);
        g_queue_push_tail(&pieces->expanded, piece);
    }
    *count = piece->event_count;
    return piece->events;
}

Le1Waits le1_pieces_time_alone(const Le1Pieces *pieces, Le1Piece *piece, uint32_t banks,
                               uint32_t refill) {
    if (piece->alone_banks != banks || piece->alone_refill != refill) {
        piece->alone = le1_piece_time_alone(pieces->code, piece, banks, refill);
        piece->alone_banks = banks;
        piece->alone_refill = refill;
    }
    return piece->alone;
}

GArray *le1_pieces_timings(Le1Pieces *pieces, const GPtrArray *launch, uint32_t expected_count) {
    g_autoptr(GBytes) key = g_bytes_new(launch->pdata, launch->len * sizeof *launch->pdata);
    GArray *timings = g_hash_table_lookup(pieces->launches, key);
    if (!timings) {
        timings = g_array_new(false, false, sizeof(Le1Timing));
        g_hash_table_insert(pieces->launches, g_bytes_ref(key), timings);
        pieces->launch_bytes += g_bytes_get_size(key) + expected_count * sizeof(Le1Timing);
    }
    return timings;
}
