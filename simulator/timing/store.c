#include "simulator/timing/store.h"

#include <xxhash.h>
#include <zstd.h>

// Events are eight times the size of their piece, so only the latest are kept.
enum { MAX_EVENT_BYTES = 4 << 20 };

enum { MAX_DATA_BYTES = sizeof(Le1Trace){0}.records + sizeof(Le1Trace){0}.banks };

struct Le1Pieces {
    const Le1Code *code;
    GHashTable *pieces;   // a set
    GHashTable *launches; // from the bytes of a list of pieces to a GArray of Le1Timing
    size_t piece_bytes, launch_bytes, event_bytes;
    GQueue expanded; // the pieces that have events, oldest first
    ZSTD_CCtx *compressor;
    ZSTD_DCtx *decompressor;
    uint32_t plain[MAX_DATA_BYTES / 4 + 1]; // one piece's data
    uint8_t packed[ZSTD_COMPRESSBOUND(MAX_DATA_BYTES)];
};

static guint hash_piece(const void *piece) {
    return ((const Le1Stored *)piece)->hash;
}

static gboolean equal_pieces(const void *first, const void *second) {
    const Le1Stored *a = first, *b = second;
    return a->record_count == b->record_count && a->compressed == b->compressed &&
           a->bytes == b->bytes && memcmp(a->data, b->data, a->bytes) == 0;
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
    ZSTD_freeCCtx(pieces->compressor);
    ZSTD_freeDCtx(pieces->decompressor);
    g_free(pieces);
}

// A piece with a trace's data, which lasts until the store is next used.
static Le1Stored pack(Le1Pieces *pieces, const Le1Trace *trace, bool compress) {
    size_t record_bytes = trace->record_count * sizeof *trace->records;
    size_t bytes = record_bytes + trace->request_count + 1;
    memcpy(pieces->plain, trace->records, record_bytes);
    memcpy(pieces->plain + trace->record_count, trace->banks, bytes - record_bytes);
    if (compress && !pieces->compressor) {
        pieces->compressor = ZSTD_createCCtx();
        pieces->decompressor = ZSTD_createDCtx();
    }
    if (compress) {
        bytes = ZSTD_compressCCtx(pieces->compressor, pieces->packed, sizeof pieces->packed,
                                  pieces->plain, bytes, 1);
        g_assert(!ZSTD_isError(bytes));
    }
    const void *data = compress ? (void *)pieces->packed : pieces->plain;
    return (Le1Stored){.record_count = trace->record_count,
                       .hash = XXH3_64bits(data, bytes),
                       .bytes = bytes,
                       .compressed = compress,
                       .data = data};
}

// It lasts until the store is next used.
static Le1Piece open_piece(Le1Pieces *pieces, const Le1Stored *piece) {
    const uint32_t *records = piece->data;
    if (piece->compressed) {
        size_t bytes = ZSTD_decompressDCtx(pieces->decompressor, pieces->plain,
                                           sizeof pieces->plain, piece->data, piece->bytes);
        g_assert(!ZSTD_isError(bytes));
        records = pieces->plain;
    }
    return (Le1Piece){records, (const uint8_t *)(records + piece->record_count),
                      piece->record_count, piece->tally};
}

Le1Stored *le1_pieces_add(Le1Pieces *pieces, const Le1Trace *trace, bool compress) {
    Le1Stored wanted = pack(pieces, trace, compress);
    Le1Stored *piece = g_hash_table_lookup(pieces->pieces, &wanted);
    if (!piece) {
        piece = g_malloc(sizeof *piece + wanted.bytes);
        *piece = wanted;
        piece->tally = le1_piece_of(pieces->code, trace).tally;
        piece->data = memcpy(piece + 1, wanted.data, wanted.bytes);
        g_hash_table_add(pieces->pieces, piece);
        pieces->piece_bytes += sizeof *piece + piece->bytes;
    }
    piece->uses++;
    return piece;
}

size_t le1_pieces_bytes(const Le1Pieces *pieces) {
    return pieces->piece_bytes + pieces->launch_bytes;
}

static gboolean release_if_unused(void *key, G_GNUC_UNUSED void *value, void *store) {
    const Le1Stored *piece = key;
    if (piece->uses == 0)
        ((Le1Pieces *)store)->piece_bytes -= sizeof *piece + piece->bytes;
    return piece->uses == 0;
}

void le1_pieces_collect(Le1Pieces *pieces) {
    le1_pieces_drop_events(pieces);
    g_hash_table_remove_all(pieces->launches);
    pieces->launch_bytes = 0;
    g_hash_table_foreach_remove(pieces->pieces, release_if_unused, pieces);
}

static void drop_oldest_events(Le1Pieces *pieces) {
    Le1Stored *piece = g_queue_pop_head(&pieces->expanded);
    pieces->event_bytes -= piece->event_count * sizeof(Le1Event);
    g_clear_pointer(&piece->events, g_free);
}

void le1_pieces_drop_events(Le1Pieces *pieces) {
    while (pieces->expanded.length > 0)
        drop_oldest_events(pieces);
}

const Le1Event *le1_pieces_events(Le1Pieces *pieces, Le1Stored *piece, uint32_t refill,
                                  uint32_t *count) {
    if (piece->events && piece->events_refill != refill)
        le1_pieces_drop_events(pieces);
    if (!piece->events) {
        while (pieces->event_bytes > MAX_EVENT_BYTES)
            drop_oldest_events(pieces);
        piece->events = g_new(Le1Event, 1 + piece->record_count + piece->tally.events);
        Le1Piece opened = open_piece(pieces, piece);
        piece->event_count = le1_piece_expand(pieces->code, &opened, refill, piece->events);
        piece->events_refill = refill;
        pieces->event_bytes += piece->event_count * sizeof(Le1Event);
        g_queue_push_tail(&pieces->expanded, piece);
    }
    *count = piece->event_count;
    return piece->events;
}

Le1Waits le1_pieces_time_alone(Le1Pieces *pieces, Le1Stored *piece, uint32_t banks,
                               uint32_t refill) {
    if (le1_tally_has_pairs(&piece->tally) &&
        (piece->alone_banks != banks || piece->alone_refill != refill)) {
        Le1Piece opened = open_piece(pieces, piece);
        piece->alone = le1_piece_time_alone(pieces->code, &opened, banks, refill);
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
