// Bank arbitration for one machine, over a stream of events for each context.
#pragma once

#include "simulator/timing/event.h"

// Each context has a *tray* of its next events, which end just before the last place.
enum {
    LE1_TRAY_BITS = 8,
    LE1_TRAY_EVENTS = 1 << LE1_TRAY_BITS,
    LE1_TRAY_END = LE1_TRAY_EVENTS - 1
};

// A key holds a context's next cycle, its number and its place in its tray, from the top down.
enum { LE1_KEY_TIME_SHIFT = LE1_CONTEXT_BITS + LE1_TRAY_BITS };
#define LE1_NO_KEY UINT64_MAX

enum { LE1_FEED_PAUSE = -1 };

// Copies up to `room` of a context's next events. Returns how many, 0 once the context has halted,
// or LE1_FEED_PAUSE.
typedef int Le1Feed(void *source, uint32_t context, Le1Event *events, uint32_t room);

typedef struct {
    uint32_t contexts, banks;
    Le1Feed *feed;
    void *source;
    uint32_t running;
    uint64_t keys[LE1_MAX_CONTEXTS]; // sorted; LE1_NO_KEY after those that are running
    uint64_t free[LE1_MAX_BANKS];    // the cycle from which each bank is free
    uint32_t late;                   // of an access that continues
    Le1Event *trays;
    // Results for each context. Only sums over the contexts are right after le1_timers_run().
    uint64_t cycles[LE1_MAX_CONTEXTS], hidden[LE1_MAX_CONTEXTS], conflicts[LE1_MAX_CONTEXTS];
} Le1Timer;

// All contexts issue their first bundle at cycle `start`.
Le1Timer *le1_timer_new(uint32_t contexts, uint32_t banks, uint32_t start, Le1Feed *feed,
                        void *source);
void le1_timer_free(Le1Timer *timer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Le1Timer, le1_timer_free)

// Runs until every context has halted or the feed pauses.
void le1_timer_run(Le1Timer *timer);

// Does the same for several timers, in the lanes of vectors where the host has them.
// `most_requests` is the most of any access.
void le1_timers_run(Le1Timer *const *timers, uint32_t count, uint32_t most_requests);

// Completes counters that hold the tallies of `count` contexts from `first` on.
void le1_timer_count(const Le1Timer *timer, uint32_t first, uint32_t count, Le1Counters *counters);

// Fills a context's empty tray. Returns the place of its first event, which is LE1_TRAY_END if the
// context has halted, or LE1_FEED_PAUSE.
int le1_timer_fill(Le1Timer *timer, uint32_t context);

enum { LE1_LANES = 8, LE1_LANE_CONTEXTS = 8, LE1_LANE_BANKS = 8, LE1_LANE_REQUESTS = 2 };

// Runs up to LE1_LANES timers that keep to the limits above. Returns false if the host cannot.
bool le1_lanes_run(Le1Timer *const *timers, uint32_t count);
