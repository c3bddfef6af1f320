#include "simulator/timing/rota.h"

// Where one context has got to.
typedef struct {
    uint32_t leg, leg_repeats; // the launcher's next piece
    uint64_t group;            // the one that it is in, or else its next
    bool in_group;
    uint32_t next_piece; // of the group's
    Le1Stored *piece;    // whose events it is taking, or NULL
    uint32_t next_event;
} Cursor;

struct Le1Rota {
    Le1Code *code;
    const Le1Groups *groups;
    GArray *const *legs;
    uint32_t contexts, banks, refill;
    GCancellable *cancellable;
    Le1Timer *timer;      // NULL with one context
    Le1Counters counters; // of the pieces taken so far
    Cursor cursors[];
};

static bool has_halted(const Le1Rota *rota, uint32_t context) {
    return rota->cursors[context].leg == rota->legs[context]->len;
}

// Counts and returns a context's next piece. NULL if it has halted, or its group is not traced.
static Le1Stored *take_piece(Le1Rota *rota, uint32_t context) {
    Cursor *cursor = &rota->cursors[context];
    const GArray *ends = rota->groups->ends;
    Le1Stored *piece = NULL;
    if (has_halted(rota, context))
        return NULL;
    if (cursor->in_group) {
        if (cursor->group >= ends->len)
            return NULL;
        uint32_t first = cursor->group ? g_array_index(ends, uint32_t, cursor->group - 1) : 0;
        if (first + cursor->next_piece < g_array_index(ends, uint32_t, cursor->group))
            piece = rota->groups->pieces->pdata[first + cursor->next_piece++];
        else
            cursor->group += rota->contexts;
    }
    if (!piece) {
        const Le1Leg *leg = &g_array_index(rota->legs[context], Le1Leg, cursor->leg);
        piece = leg->piece;
        if (++cursor->leg_repeats == leg->repeats) {
            cursor->leg++;
            cursor->leg_repeats = 0;
        }
        cursor->in_group = true;
        cursor->next_piece = 0;
    }
    le1_tally_count(&piece->tally, rota->refill, &rota->counters);
    return piece;
}

static int feed(void *source, uint32_t context, Le1Event *events, uint32_t room) {
    Le1Rota *rota = source;
    Cursor *cursor = &rota->cursors[context];
    uint32_t filled = 0;
    while (filled < room) {
        if (!cursor->piece) {
            if (!g_cancellable_is_cancelled(rota->cancellable))
                cursor->piece = take_piece(rota, context);
            if (!cursor->piece)
                break;
            cursor->next_event = 0;
        }
        uint32_t count;
        const Le1Event *all =
            le1_pieces_events(rota->code->pieces, cursor->piece, rota->refill, &count);
        uint32_t taken = MIN(room - filled, count - cursor->next_event);
        memcpy(events + filled, all + cursor->next_event, taken * sizeof *events);
        filled += taken;
        cursor->next_event += taken;
        if (cursor->next_event == count)
            cursor->piece = NULL;
    }
    return filled > 0 || has_halted(rota, context) ? (int)filled : LE1_FEED_PAUSE;
}

Le1Rota *le1_rota_new(Le1Code *code, const Le1Groups *groups, GArray *const *legs,
                      const Le1Timing *machine, const Le1Limits *limits) {
    uint32_t contexts = machine->contexts, start = le1_code_block(code, 0, false)->fetch;
    Le1Rota *rota = g_malloc(sizeof *rota + contexts * sizeof(Cursor));
    *rota = (Le1Rota){
        .code = code,
        .groups = groups,
        .legs = legs,
        .contexts = contexts,
        .banks = machine->banks,
        .refill = machine->refill,
        .cancellable = limits->cancellable,
        .timer = contexts > 1 ? le1_timer_new(contexts, machine->banks, start, feed, rota) : NULL,
        .counters = {.fetch_stalls = contexts * start, .context_cycles = contexts * start},
    };
    for (uint32_t i = 0; i < contexts; i++)
        rota->cursors[i] = (Cursor){.group = i};
    return rota;
}

void le1_rota_free(Le1Rota *rota) {
    if (rota->timer)
        le1_timer_free(rota->timer);
    g_free(rota);
}

static void run_alone(Le1Rota *rota) {
    for (Le1Stored *piece; (piece = take_piece(rota, 0));) {
        Le1Waits waits =
            le1_pieces_time_alone(rota->code->pieces, piece, rota->banks, rota->refill);
        le1_waits_count(&waits, &rota->counters);
    }
}

void le1_rotas_run(Le1Rota *const *rotas, uint32_t count) {
    g_autofree Le1Timer **timers = g_new(Le1Timer *, count);
    g_autofree bool *run = g_new0(bool, count);
    // Events depend on the refill, so machines with the same one go together.
    for (uint32_t first = 0; first < count; first++) {
        uint32_t together = 0;
        for (uint32_t i = first; i < count; i++) {
            if (run[i] || rotas[i]->refill != rotas[first]->refill)
                continue;
            run[i] = true;
            if (rotas[i]->timer)
                timers[together++] = rotas[i]->timer;
            else
                run_alone(rotas[i]);
        }
        if (together > 0)
            le1_timers_run(timers, together, rotas[first]->code->most_requests);
    }
}

uint32_t le1_rota_first_needed(const Le1Rota *rota) {
    uint64_t first = rota->groups->count;
    for (uint32_t i = 0; i < rota->contexts; i++)
        first = MIN(first, rota->cursors[i].group);
    return first;
}

Le1Counters le1_rota_total(const Le1Rota *rota) {
    Le1Counters total = rota->counters;
    if (rota->timer)
        le1_timer_count(rota->timer, 0, rota->contexts, &total);
    else
        total.cycles = total.context_cycles;
    return total;
}
