#include "simulator/timing/timer.h"

// Fewer timers than this are quicker one after another than in lanes.
enum { FEWEST_IN_LANES = 3 };

Le1Timer *le1_timer_new(uint32_t contexts, uint32_t banks, uint32_t start, Le1Feed *feed,
                        void *source) {
    Le1Timer *timer = g_new(Le1Timer, 1);
    *timer = (Le1Timer){.contexts = contexts,
                        .banks = banks,
                        .feed = feed,
                        .source = source,
                        .running = contexts,
                        .trays = g_new(Le1Event, contexts * LE1_TRAY_EVENTS)};
    for (uint32_t i = 0; i < LE1_MAX_CONTEXTS; i++) {
        uint64_t key = (uint64_t)start << LE1_KEY_TIME_SHIFT | i << LE1_TRAY_BITS | LE1_TRAY_END;
        timer->keys[i] = i < contexts ? key : LE1_NO_KEY;
    }
    return timer;
}

void le1_timer_free(Le1Timer *timer) {
    g_free(timer->trays);
    g_free(timer);
}

int le1_timer_fill(Le1Timer *timer, uint32_t context) {
    Le1Event *tray = &timer->trays[context * LE1_TRAY_EVENTS];
    int count = timer->feed(timer->source, context, tray, LE1_TRAY_END);
    if (count == LE1_FEED_PAUSE)
        return LE1_FEED_PAUSE;
    if (count < LE1_TRAY_END)
        memmove(tray + LE1_TRAY_END - count, tray, count * sizeof *tray);
    return LE1_TRAY_END - count;
}

// Takes events in order until the earliest context's tray is empty. With `depth` constant, `keys`
// stay in registers.
G_ALWAYS_INLINE static inline void take_events(Le1Timer *timer, uint64_t *keys, uint32_t depth) {
    const Le1Event *trays = timer->trays;
    uint32_t mask = timer->banks - 1, late = timer->late;
    while (keys[0] % LE1_TRAY_EVENTS != LE1_TRAY_END) {
        uint32_t place = keys[0] % (1 << LE1_KEY_TIME_SHIFT), context = place >> LE1_TRAY_BITS;
        uint64_t now = keys[0] >> LE1_KEY_TIME_SHIFT, delay = trays[place].delay;
        const Le1Event *event = &trays[place];
        for (size_t i = 0; i < 2 && !(event->banks[i] & LE1_NO_BANK); i++) {
            uint32_t waited = le1_bank_serve(&timer->free[event->banks[i] & mask], now);
            timer->conflicts[context] += waited;
            late = MAX(late, waited);
        }
        if (G_LIKELY(!event->continues)) {
            uint32_t if_late = -(uint32_t)(late > 0);
            timer->hidden[context] += event->hidden & if_late;
            delay += (le1_event_stalls(*event, late) - event->hidden) & if_late;
            late = 0;
        }
        le1_keys_replace_first(keys, depth, keys[0] + (delay << LE1_KEY_TIME_SHIFT) + 1);
    }
    timer->late = late;
}

G_ALWAYS_INLINE static inline void take_few_contexts_events(Le1Timer *timer, uint32_t depth) {
    uint64_t keys[8];
    for (uint32_t i = 0; i < depth; i++)
        keys[i] = timer->keys[i];
    take_events(timer, keys, depth);
    for (uint32_t i = 0; i < depth; i++)
        timer->keys[i] = keys[i];
}

void le1_timer_run(Le1Timer *timer) {
    while (timer->running > 0) {
        if (timer->running <= 2)
            take_few_contexts_events(timer, 2);
        else if (timer->running <= 4)
            take_few_contexts_events(timer, 4);
        else if (timer->running <= 8)
            take_few_contexts_events(timer, 8);
        else
            take_events(timer, timer->keys, timer->running);
        uint32_t context = (timer->keys[0] >> LE1_TRAY_BITS) % LE1_MAX_CONTEXTS;
        int place = le1_timer_fill(timer, context);
        if (place == LE1_FEED_PAUSE)
            return;
        timer->keys[0] -= LE1_TRAY_END - place;
        if (place == LE1_TRAY_END) {
            timer->cycles[context] = timer->keys[0] >> LE1_KEY_TIME_SHIFT;
            le1_keys_replace_first(timer->keys, timer->running--, LE1_NO_KEY);
        }
    }
}

static void run_together(Le1Timer *const *timers, uint32_t count) {
    if (count < FEWEST_IN_LANES || !le1_lanes_run(timers, count))
        for (uint32_t i = 0; i < count; i++)
            le1_timer_run(timers[i]);
}

void le1_timers_run(Le1Timer *const *timers, uint32_t count, uint32_t most_requests) {
    Le1Timer *lanes[LE1_LANES];
    uint32_t filled = 0;
    // Lanes save most on the machines with most contexts, so those go in first.
    for (uint32_t contexts = LE1_MAX_CONTEXTS; contexts > 0; contexts--) {
        for (uint32_t i = 0; i < count; i++) {
            if (timers[i]->contexts != contexts)
                continue;
            if (contexts > LE1_LANE_CONTEXTS || timers[i]->banks > LE1_LANE_BANKS ||
                most_requests > LE1_LANE_REQUESTS)
                le1_timer_run(timers[i]);
            else
                lanes[filled++] = timers[i];
            if (filled == LE1_LANES) {
                run_together(lanes, filled);
                filled = 0;
            }
        }
    }
    run_together(lanes, filled);
}

void le1_timer_count(const Le1Timer *timer, uint32_t first, uint32_t count, Le1Counters *counters) {
    Le1Waits waits = {0};
    uint64_t cycles = 0;
    for (uint32_t i = first; i < first + count; i++) {
        waits.hidden += timer->hidden[i];
        waits.conflicts += timer->conflicts[i];
        cycles += timer->cycles[i];
        counters->cycles = MAX(counters->cycles, timer->cycles[i]);
    }
    waits.stalls = cycles + waits.hidden - counters->context_cycles;
    le1_waits_count(&waits, counters);
}
