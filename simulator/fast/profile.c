// What a block's bundles count is the same at each exit, so exits are only counted as they are
// taken, and spread over the bundles at the end.
#include "simulator/fast/profile.h"

typedef struct {
    uint64_t count;
    uint64_t hidden; // of the fetch of the block's second bundle
} Takings;

struct Le1Profiler {
    const Le1Code *code;
    const Le1Machine *machine;
    Le1Profile *profile;
    GArray *takings; // by the exits' numbers
};

// Counts cycles that are spent in one way.
#define SPEND(counters, field, cycles)                                                             \
    ((counters)->field += (cycles), (counters)->context_cycles += (cycles))

Le1Profiler *le1_profiler_new(Le1Code *code, const Le1Machine *machine, Le1Profile *profile) {
    Le1Profiler *profiler = g_new(Le1Profiler, 1);
    *profiler = (Le1Profiler){code, machine, profile, g_array_new(false, true, sizeof(Takings))};
    uint64_t fetches = machine->contexts * le1_code_block(code, 0, true)->fetch;
    if (fetches > 0)
        SPEND(&profile->words[0], fetch_stalls, fetches);
    return profiler;
}

void le1_profiler_exit(Le1Profiler *profiler, const Le1Exit *exit, const Le1Block *next,
                       const Le1Waits *waits) {
    if (exit->kind == LE1_EXIT_FAULT)
        return;
    if (profiler->takings->len < profiler->code->exits->len)
        g_array_set_size(profiler->takings, profiler->code->exits->len);
    Takings *takings =
        &g_array_index(profiler->takings, Takings, exit->record >> LE1_RECORD_FETCH_BITS);
    Le1Counters *words = profiler->profile->words;
    uint64_t fetch = le1_record_fetch(exit->record);
    takings->count++;
    if (exit->ends_in_access)
        fetch -= waits->hidden;
    else
        takings->hidden += waits->hidden;
    SPEND(&words[exit->block->pc / 4], memory_stalls, waits->stalls);
    if (fetch > 0)
        SPEND(&words[next->pc / 4], fetch_stalls, fetch);
}

void le1_profiler_requests(Le1Profiler *profiler, const Le1Exit *exit, const uint32_t *addresses,
                           const uint32_t *conflicts) {
    Le1Profile *profile = profiler->profile;
    for (uint32_t i = 0; i < exit->tally.memory_ops; i++) {
        uint32_t bank = addresses[i] / 4 & (profiler->machine->banks - 1);
        profile->words[exit->block->sites[i].pc / 4].bank_conflicts += conflicts[i];
        profile->bank_requests[bank]++;
        profile->bank_conflicts[bank] += conflicts[i];
    }
}

static void spread_action(Le1Counters *word, Le1Op op, bool taken, uint64_t count) {
    uint64_t *const by_unit[LE1_UNIT_COUNT] = {[LE1_UNIT_ALU] = &word->alu_ops,
                                               [LE1_UNIT_MUL] = &word->mul_ops,
                                               [LE1_UNIT_MEMORY] = &word->memory_ops,
                                               [LE1_UNIT_CONTROL] = &word->control_ops};
    word->ops += count;
    *by_unit[le1_operations[op].unit] += count;
    if (le1_operations[op].form == LE1_FORM_BRANCH)
        *(taken ? &word->taken : &word->not_taken) += count;
}

static bool always_transfers(const Le1Bundle *bundle) {
    return bundle->units[LE1_UNIT_CONTROL] > 0 &&
           le1_operations[bundle->actions[bundle->action_count - 1].op].form != LE1_FORM_BRANCH;
}

static void spread(const Le1Profiler *profiler, const Le1Exit *exit, Takings takings) {
    const Le1Text *text = &profiler->code->text;
    Le1Counters *words = profiler->profile->words;
    for (uint32_t i = 0; i < exit->tally.bundles; i++) {
        Le1Bundle bundle;
        Le1Fault fault;
        if (!le1_bundle_read(text, exit->block->path[i], &bundle, &fault))
            g_assert_not_reached(); // the block was made of it
        Le1Counters *first = &words[bundle.pc / 4];
        bool transfers = i + 1 < exit->tally.bundles ? always_transfers(&bundle) : exit->jumps;
        SPEND(first, bundles, takings.count);
        if (i > 0)
            SPEND(first, fetch_stalls,
                  takings.count * bundle.fetch - (i == 1 ? takings.hidden : 0));
        if (transfers)
            SPEND(first, branch_stalls, takings.count * profiler->machine->refill);
        first->empty_bundles += bundle.action_count == 0 ? takings.count : 0;
        first->nops += takings.count * bundle.nops;
        for (const Le1Action *action = bundle.actions;
             action < bundle.actions + bundle.action_count; action++)
            spread_action(&words[action->pc / 4], action->op, transfers, takings.count);
    }
}

void le1_profiler_finish(Le1Profiler *profiler) {
    for (uint32_t i = 0; i < profiler->takings->len; i++) {
        Takings takings = g_array_index(profiler->takings, Takings, i);
        if (takings.count > 0)
            spread(profiler, profiler->code->exits->pdata[i], takings);
    }
    g_array_unref(profiler->takings);
    g_free(profiler);
}
