// The timing rule, bundle by bundle.
//
// An *access*, a bundle with requests, issues at cycle t, and its last request is served `late`
// cycles after. If `late` is 0, all goes as the code alone decides. Otherwise the context waits
// until two cycles after that, or after its `hold`: its own cycle, any refill, and a fetch of more
// than two lines. A shorter fetch is `hidden` in the wait.
#pragma once

#include "simulator/bundle.h"

enum { LE1_NO_BANK = LE1_MAX_BANKS, LE1_WAIT_CYCLES = 2 };

// Up to two requests of an access, and the time until the context's next event.
typedef struct {
    uint8_t banks[2]; // each stands for no request if it has the bit LE1_NO_BANK
    uint8_t hidden;
    uint8_t continues; // the next event has more requests of this access
    uint16_t hold;
    uint16_t delay; // if nothing waits
} Le1Event;

// Sets `hold` and `hidden` from the refill that an access causes and the next bundle's fetch.
static inline void le1_event_follow(Le1Event *event, uint32_t refill, uint32_t fetch) {
    event->hidden = fetch > LE1_WAIT_CYCLES ? 0 : fetch;
    event->hold = 1 + refill + fetch - event->hidden;
}

// The memory stalls of an access that is late.
static inline uint32_t le1_event_stalls(Le1Event event, uint32_t late) {
    return MAX(late, event.hold) - event.hold + LE1_WAIT_CYCLES;
}

// Books a request at cycle `now` with a bank that is next free at `*free`. Returns how late it is.
static inline uint32_t le1_bank_serve(uint64_t *free, uint64_t now) {
    uint64_t served = MAX(*free, now);
    *free = served + 1;
    return served - now;
}

// What waiting changes in the counters.
typedef struct {
    uint64_t stalls, hidden, conflicts;
} Le1Waits;

static inline void le1_waits_count(const Le1Waits *waits, Le1Counters *counters) {
    counters->memory_stalls += waits->stalls;
    counters->fetch_stalls -= waits->hidden;
    counters->context_cycles += waits->stalls - waits->hidden;
    counters->bank_conflicts += waits->conflicts;
}

// Contexts take turns by *keys*, which order them by cycle and then by number. This removes the
// first of `count` sorted keys and puts a later one in its place among them, without a branch.
G_ALWAYS_INLINE static inline void le1_keys_replace_first(uint64_t *keys, uint32_t count,
                                                          uint64_t key) {
    for (uint32_t i = 0; i + 1 < count; i++) {
        uint64_t next = keys[i + 1];
        keys[i] = MIN(next, key);
        key = MAX(next, key);
    }
    keys[count - 1] = key;
}
