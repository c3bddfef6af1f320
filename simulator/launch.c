// One execution of a launch, timed for many machines.
//
// The groups run one after another on one stack, and leave their traces as pieces. The launcher
// runs without them, once for each context of each count of contexts. If the launch's list of
// pieces has been timed before, that is all. Otherwise each machine gets a rota, which times it.
// When the pieces fill a window, the rotas catch up, and what they have all passed is freed.
#include "simulator/launch.h"

#include "simulator/fast/sharing.h"
#include "simulator/fault.h"
#include "simulator/floats.h"
#include "simulator/timing/rota.h"

typedef struct {
    Le1Code *code;
    const Le1Launch *launch;
    const Le1TraceBounds *bounds;
    Le1Block *entry;
    uint32_t dram_bytes;
    Le1Guard guard;
    Le1Sharing *sharing; // NULL if the launch is trusted
    Le1Trace trace;
    GArray *machines; // of Le1Timing, each one once
    uint32_t banks;   // the most of any machine
    uint64_t budget;  // with more cycles than this in its groups, some machine takes too long
    Le1Groups groups;
    uint32_t released;                   // pieces before this index have been given back
    GArray **legs[LE1_MAX_CONTEXTS + 1]; // by the count of contexts, then by context
    GPtrArray *rotas;                    // for the machines that are being timed
    Le1LaunchResult failure;
    GError **error;
} Launch;

static bool give_up(Launch *self, Le1LaunchResult reason) {
    self->failure = reason;
    return false;
}

static bool fail(Launch *self, Le1Fault fault, uint32_t group) {
    return le1_report_fault(&self->launch->limits, fault, 0, group, self->error);
}

static bool break_contract(Launch *self) {
    return le1_fail(self->error, LE1_ERROR_FAILED,
                    "the image's launcher does not give its groups to contexts in turn");
}

// Runs a thread's next trace, as part of `group` or of the launcher. NULL on a failure.
static Le1Stored *trace_piece(Launch *self, Le1Thread *thread, const Le1Block *stop,
                              uint32_t group) {
    Le1Trace *trace = &self->trace;
    le1_trace_run(trace, self->code, thread, stop);
    bool in_dram = le1_trace_reduce(trace, self->banks, self->dram_bytes);
    // Sharing comes first, since reading too early what another group writes may cause a fault.
    if (self->sharing && group != LE1_NO_GROUP &&
        !le1_sharing_note(self->sharing, self->code, trace, group)) {
        give_up(self, LE1_LAUNCH_COMMUNICATES);
        return NULL;
    }
    Le1Fault fault;
    if (!le1_trace_check(trace, self->code, &self->guard, 0, in_dram, &fault)) {
        fail(self, fault, group);
        return NULL;
    }
    Le1Pieces *pieces = self->code->pieces;
    return le1_pieces_add(pieces, trace, le1_pieces_bytes(pieces) > self->bounds->plain);
}

// Puts a context at reset. All use the first one's stack, whose words lie in the same banks.
static void start_launcher(Launch *self, Le1Thread *thread, uint32_t context) {
    le1_thread_start(thread, self->code, false, context, self->launch->dram, self->dram_bytes,
                     le1_stack_top(self->dram_bytes, self->launch->layout->stack_bytes, 0));
}

static void add_leg(GArray *legs, Le1Stored *piece) {
    Le1Leg *last = legs->len ? &g_array_index(legs, Le1Leg, legs->len - 1) : NULL;
    if (last && last->piece == piece) {
        last->repeats++;
        piece->uses--;
    } else {
        Le1Leg leg = {piece, 1};
        g_array_append_val(legs, leg);
    }
}

// Runs one context's launcher, with each group returning at once.
static bool trace_legs(Launch *self, uint32_t contexts, uint32_t context, GArray *legs) {
    Le1Thread thread;
    start_launcher(self, &thread, context);
    for (uint32_t group = context;; group += contexts) {
        Le1Stored *piece = trace_piece(self, &thread, self->entry, LE1_NO_GROUP);
        if (!piece)
            return false;
        add_leg(legs, piece);
        if (group >= self->groups.count)
            return (!thread.block && !self->trace.last->ends_in_access) || break_contract(self);
        if (thread.block != self->entry || thread.slots[LE1_GROUP_REGISTER] != group)
            return break_contract(self);
        thread.block = le1_code_block(self->code, thread.slots[LE1_SLOT_LINK], false);
    }
}

static bool add_rota(Launch *self, const Le1Timing *machine) {
    uint32_t contexts = machine->contexts;
    if (!self->legs[contexts]) {
        GArray **legs = self->legs[contexts] = g_new(GArray *, contexts);
        for (uint32_t i = 0; i < contexts; i++)
            legs[i] = g_array_new(false, false, sizeof(Le1Leg));
        uint32_t *told = &self->launch->dram[LE1_LAUNCH_CONTEXTS / 4];
        *told = contexts;
        for (uint32_t i = 0; i < contexts; i++)
            if (!trace_legs(self, contexts, i, legs[i]))
                return false;
        *told = 1;
    }
    g_ptr_array_add(self->rotas, le1_rota_new(self->code, &self->groups, self->legs[contexts],
                                              machine, &self->launch->limits));
    return true;
}

static bool run_rotas(Launch *self) {
    le1_rotas_run((Le1Rota **)self->rotas->pdata, self->rotas->len);
    return le1_may_continue(&self->launch->limits, self->error);
}

// Gives back the pieces before index `end`.
static void release_pieces(Launch *self, uint32_t end) {
    for (; self->released < end; self->released++)
        ((Le1Stored *)self->groups.pieces->pdata[self->released])->uses--;
}

// Times the groups traced so far on every machine, and frees what is then no longer needed.
static bool empty_window(Launch *self) {
    for (uint32_t i = self->rotas->len; i < self->machines->len; i++)
        if (!add_rota(self, &g_array_index(self->machines, Le1Timing, i)))
            return false;
    if (!run_rotas(self))
        return false;
    uint32_t needed = self->groups.ends->len;
    for (uint32_t i = 0; i < self->rotas->len; i++)
        needed = MIN(needed, le1_rota_first_needed(self->rotas->pdata[i]));
    if (needed > 0)
        release_pieces(self, g_array_index(self->groups.ends, uint32_t, needed - 1));
    le1_pieces_collect(self->code->pieces);
    return true;
}

// Runs one group, from a thread as the launcher leaves it.
static bool trace_group(Launch *self, Le1Thread *thread, const Le1Block *resume, uint32_t group) {
    GPtrArray *list = self->groups.pieces;
    while (thread->block != resume) {
        Le1Stored *piece = trace_piece(self, thread, resume, group);
        if (!piece)
            return false;
        g_ptr_array_add(list, piece);
        if (!thread->block)
            return break_contract(self);
        if (piece->tally.bundles > self->budget)
            return fail(self, (Le1Fault){.kind = LE1_FAULT_TOO_LONG, .pc = self->trace.last->from},
                        group);
        self->budget -= piece->tally.bundles;
        if (le1_pieces_bytes(self->code->pieces) + list->len * sizeof(void *) > self->bounds->most)
            return give_up(self, LE1_LAUNCH_TOO_LARGE);
        if (!le1_may_continue(&self->launch->limits, self->error))
            return false;
    }
    g_array_append_val(self->groups.ends, list->len);
    return true;
}

static bool trace_groups(Launch *self) {
    if (self->groups.count == 0)
        return true;
    Le1Thread thread;
    start_launcher(self, &thread, 0);
    Le1Stored *first = trace_piece(self, &thread, self->entry, LE1_NO_GROUP);
    if (!first)
        return false;
    first->uses--;
    if (thread.block != self->entry)
        return break_contract(self);
    uint32_t link = thread.slots[LE1_SLOT_LINK];
    const Le1Block *resume = le1_code_block(self->code, link, false);

    size_t window_end = le1_pieces_bytes(self->code->pieces) + self->bounds->window;
    for (uint32_t group = 0; group < self->groups.count; group++) {
        if (le1_pieces_bytes(self->code->pieces) > window_end) {
            if (!empty_window(self))
                return false;
            window_end = le1_pieces_bytes(self->code->pieces) + self->bounds->window;
        }
        thread.block = self->entry;
        thread.slots[LE1_SLOT_LINK] = link;
        thread.slots[LE1_GROUP_REGISTER] = group;
        if (!trace_group(self, &thread, resume, group))
            return false;
    }
    return true;
}

static Le1Timing *find_timing(GArray *timings, uint32_t contexts, uint32_t banks, uint32_t refill) {
    for (uint32_t i = 0; i < timings->len; i++) {
        Le1Timing *timing = &g_array_index(timings, Le1Timing, i);
        if (timing->contexts == contexts && timing->banks == banks && timing->refill == refill)
            return timing;
    }
    return NULL;
}

// Returns the timings of the traced launch, with every machine among them, or NULL.
static GArray *time_groups(Launch *self) {
    // Once a window has been emptied, the list has stale pieces and cannot name the launch.
    bool whole = self->rotas->len == 0;
    GArray *known =
        whole ? le1_pieces_timings(self->code->pieces, self->groups.pieces, self->machines->len)
              : NULL;
    for (uint32_t i = 0; whole && i < self->machines->len;) {
        const Le1Timing *machine = &g_array_index(self->machines, Le1Timing, i);
        if (find_timing(known, machine->contexts, machine->banks, machine->refill))
            g_array_remove_index(self->machines, i);
        else if (add_rota(self, machine))
            i++;
        else
            return NULL;
    }
    if (!run_rotas(self))
        return NULL;
    for (uint32_t i = 0; i < self->machines->len; i++)
        g_array_index(self->machines, Le1Timing, i).total = le1_rota_total(self->rotas->pdata[i]);
    return whole ? g_array_append_vals(known, self->machines->data, self->machines->len)
                 : self->machines;
}

static void list_machines(Launch *self, const Le1Machine *machines, uint32_t count) {
    uint32_t fewest_contexts = LE1_MAX_CONTEXTS;
    for (const Le1Machine *machine = machines; machine < machines + count; machine++) {
        g_assert(machine->width == self->code->text.width);
        Le1Timing timing = {machine->contexts, machine->banks, machine->refill};
        if (!find_timing(self->machines, timing.contexts, timing.banks, timing.refill))
            g_array_append_val(self->machines, timing);
        self->banks = MAX(self->banks, machine->banks);
        fewest_contexts = MIN(fewest_contexts, machine->contexts);
    }
    if (!g_uint64_checked_mul(&self->budget, self->launch->limits.max_cycles, fewest_contexts))
        self->budget = UINT64_MAX;
}

static bool run(Launch *self, const Le1Machine *machines, uint32_t count, Le1Counters *totals) {
    list_machines(self, machines, count);
    GArray *timings = trace_groups(self) ? time_groups(self) : NULL;
    for (uint32_t i = 0; timings && i < count; i++) {
        const Le1Machine *machine = &machines[i];
        totals[i] = find_timing(timings, machine->contexts, machine->banks, machine->refill)->total;
        if (totals[i].cycles > self->launch->limits.max_cycles)
            return fail(self, (Le1Fault){.kind = LE1_FAULT_TOO_LONG}, LE1_NO_GROUP);
    }
    return timings != NULL;
}

static void clean_up(Launch *self) {
    g_ptr_array_unref(self->rotas);
    for (uint32_t contexts = 1; contexts <= LE1_MAX_CONTEXTS; contexts++) {
        for (uint32_t i = 0; self->legs[contexts] && i < contexts; i++) {
            GArray *legs = self->legs[contexts][i];
            for (uint32_t j = 0; j < legs->len; j++)
                g_array_index(legs, Le1Leg, j).piece->uses--;
            g_array_unref(legs);
        }
        g_free(self->legs[contexts]);
    }
    release_pieces(self, self->groups.pieces->len);
    le1_pieces_drop_events(self->code->pieces);
    if (le1_pieces_bytes(self->code->pieces) > self->bounds->kept)
        le1_pieces_collect(self->code->pieces);
    g_ptr_array_unref(self->groups.pieces);
    g_array_unref(self->groups.ends);
    g_array_unref(self->machines);
    le1_sharing_free(self->sharing);
    le1_guard_clear(&self->guard);
}

Le1LaunchResult le1_run_launch_within(const Le1TraceBounds *bounds, Le1Code *code,
                                      const Le1Launch *launch, const Le1Machine *machines,
                                      uint32_t machine_count, Le1Counters *totals, GError **error) {
    g_auto(Le1FloatMode) callers_mode = le1_float_mode_standard();
    const Le1Layout *layout = launch->layout;
    uint32_t dram_bytes = le1_layout_dram_bytes(layout, 1);
    Launch self = {
        .code = code,
        .launch = launch,
        .bounds = bounds,
        .entry = le1_code_entry(code, launch->group_entry, false),
        .dram_bytes = dram_bytes,
        .machines = g_array_new(false, false, sizeof(Le1Timing)),
        .banks = 1,
        .groups = {layout->groups, g_ptr_array_new(), g_array_new(false, false, sizeof(uint32_t))},
        .rotas = g_ptr_array_new_with_free_func((GDestroyNotify)le1_rota_free),
        .failure = LE1_LAUNCH_FAILED,
        .error = error,
    };
    le1_guard_init(&self.guard, machines, dram_bytes, layout->stack_bytes,
                   launch->trusted ? NULL : layout);
    if (!launch->trusted)
        self.sharing = le1_sharing_new(launch->dram, &self.guard, layout->data_bytes);
    bool done = run(&self, machines, machine_count, totals);
    clean_up(&self);
    return done ? LE1_LAUNCH_DONE : self.failure;
}

Le1LaunchResult le1_run_launch(Le1Code *code, const Le1Launch *launch, const Le1Machine *machines,
                               uint32_t machine_count, Le1Counters *totals, GError **error) {
    static const Le1TraceBounds bounds = {
        .window = 8 << 20, .plain = 16 << 20, .most = 384 << 20, .kept = 4 << 20};
    return le1_run_launch_within(&bounds, code, launch, machines, machine_count, totals, error);
}
