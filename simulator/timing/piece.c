#include "simulator/timing/piece.h"

Le1Piece le1_piece_of(const Le1Code *code, const Le1Trace *trace) {
    Le1Tally tally = {0};
    uint32_t fetches = 0;
    for (uint32_t i = 0; i < trace->record_count; i++) {
        le1_tally_add(&tally, &le1_record_exit(code, trace->records[i])->tally);
        fetches += le1_record_fetch(trace->records[i]);
    }
    tally.fetch_stalls += fetches;
    return (Le1Piece){trace->records, trace->banks, trace->record_count, tally};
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
    if (!le1_tally_has_pairs(&piece->tally))
        return (Le1Waits){0};
    Le1Event events[LE1_MAX_PIECE_EVENTS];
    uint32_t count = le1_piece_expand(code, piece, refill, events);
    const Le1Exit *last = le1_record_exit(code, piece->records[piece->record_count - 1]);
    bool halts = le1_halts_in_access(last);
    return halts || code->most_requests > 2 ? time_accesses(events, count, banks, halts)
                                            : time_pairs(events, count, banks);
}
