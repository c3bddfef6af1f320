#include "simulator/fast/code.h"

#include "simulator/timing/store.h"

// Blocks move up a tier once the time that they have lost by staying about equals the cost of
// translating them. One step costs as much as running it this many times in its old tier.
enum { TIER_INTERPRETED, TIER_QUICK, TIER_OPTIMIZED };
static const uint32_t promotion_runs[] = {[TIER_INTERPRETED] = 1500, [TIER_QUICK] = 1000000};

// What else translation costs, counted in steps.
enum { COST_OF_CALL = 250, COST_OF_BLOCK = 15, COST_OF_REQUEST = 3, COST_OF_EXIT = 3 };

Le1Code *le1_code_new(const uint32_t *words, uint32_t word_count, const Le1Customs *customs,
                      const Le1Machine *machine, Le1Translation translation) {
    Le1Code *code = g_new(Le1Code, 1);
    *code = (Le1Code){
        .fences = g_new0(bool, word_count),
        .translation = translation,
        .by_word = {g_new0(Le1Block *, word_count), g_new0(Le1Block *, word_count)},
        .blocks = g_ptr_array_new_with_free_func((GDestroyNotify)le1_block_free),
        .exits = g_ptr_array_new(),
        .pieces = le1_pieces_new(code),
    };
    le1_text_init(&code->text, words, word_count, customs, machine);
    return code;
}

void le1_code_free(Le1Code *code) {
    if (!code)
        return;
    le1_pieces_free(code->pieces);
    le1_translator_free(code->translator);
    g_ptr_array_unref(code->exits);
    g_ptr_array_unref(code->blocks);
    g_free(code->by_word[0]);
    g_free(code->by_word[1]);
    le1_text_clear(&code->text);
    g_free(code->fences);
    g_free(code);
}

// A custom operation runs a whole data flow, yet is no more to translate than any other step.
static uint32_t weight_of(const Le1Block *block) {
    enum { STEPS_PER_NODE = 3 };
    uint32_t work = block->step_count;
    for (uint32_t i = 0; block->customs && i < block->step_count; i++) {
        const Le1Custom *custom = le1_customs_find(block->customs, block->steps[i].op);
        work += custom ? STEPS_PER_NODE * custom->nodes->len : 0;
    }
    return work / block->step_count;
}

// The runs after which a block is first considered for the next tier.
static uint32_t runs_to_review(const Le1Block *block) {
    return MAX(promotion_runs[block->tier] / block->weight, 4);
}

G_NO_INLINE static Le1Block *add_block(Le1Code *code, uint32_t pc, bool ordered) {
    Le1Block *block = le1_block_new(&code->text, code->fences, pc, ordered);
    block->weight = weight_of(block);
    block->review_at = code->translation == LE1_TRANSLATE_ALWAYS ? 1 : runs_to_review(block);
    for (uint32_t i = 0; i < block->exit_count; i++) {
        g_assert(code->exits->len >> (32 - LE1_RECORD_FETCH_BITS) == 0);
        block->exits[i].record = code->exits->len << LE1_RECORD_FETCH_BITS;
        g_ptr_array_add(code->exits, &block->exits[i]);
    }
    code->most_requests = MAX(code->most_requests, block->most_requests);
    g_ptr_array_add(code->blocks, block);
    return block;
}

Le1Block *le1_code_block(Le1Code *code, uint32_t pc, bool ordered) {
    if (G_UNLIKELY(pc % 4 != 0 || pc / 4 >= code->text.word_count))
        return add_block(code, pc, ordered); // which faults, and so is not kept for later
    Le1Block **block = &code->by_word[ordered][pc / 4];
    if (G_UNLIKELY(!*block))
        *block = add_block(code, pc, ordered);
    return *block;
}

Le1Block *le1_code_entry(Le1Code *code, uint32_t pc, bool ordered) {
    g_assert(pc / 4 < code->text.word_count);
    if (!code->fences[pc / 4]) {
        code->fences[pc / 4] = true;
        // Blocks from an earlier run that was no launch may cross the fence, so forget the way in.
        for (size_t i = 0; i < G_N_ELEMENTS(code->by_word); i++)
            memset(code->by_word[i], 0, code->text.word_count * sizeof *code->by_word[i]);
    }
    return le1_code_block(code, pc, ordered);
}

void le1_thread_start(Le1Thread *thread, Le1Code *code, bool ordered, uint32_t context,
                      uint32_t *dram, uint32_t dram_bytes, uint32_t stack_top) {
    le1_slots_reset(thread->slots, context, stack_top);
    thread->slots[LE1_SLOT_TARGET] = 0;
    for (uint32_t bytes = 1; bytes <= 4; bytes *= 2)
        thread->slots[le1_last_slot(bytes)] = dram_bytes - bytes;
    thread->dram = dram;
    thread->block = le1_code_block(code, 0, ordered);
}

Le1Block *le1_code_follow(Le1Code *code, Le1Exit *exit, uint32_t indirect_target) {
    if (exit->kind == LE1_EXIT_HALT || exit->kind == LE1_EXIT_FAULT)
        return NULL;
    bool direct = exit->kind == LE1_EXIT_DIRECT;
    Le1Block *next =
        le1_code_block(code, direct ? exit->to : indirect_target, exit->block->ordered);
    // A bundle that jumps to itself is not fetched again.
    exit->record += (next->pc == exit->from ? 0 : next->fetch) - le1_record_fetch(exit->record);
    if (direct)
        exit->target = next;
    return next;
}

// Moves blocks of one tier to the next.
static void promote(Le1Code *code, Le1Block *const *blocks, uint32_t count) {
    if (!code->translator)
        code->translator = le1_translator_new();
    if (!code->translator) {
        code->translation = LE1_TRANSLATE_NEVER;
        return;
    }
    uint32_t tier = blocks[0]->tier + 1;
    le1_translate(code->translator, blocks, count, tier == TIER_OPTIMIZED);
    for (uint32_t i = 0; i < count; i++) {
        blocks[i]->tier = tier;
        blocks[i]->runs = 0;
        // Forced translation reaches the last tier soon too, so that tests cover it.
        if (tier < TIER_OPTIMIZED)
            blocks[i]->review_at =
                code->translation == LE1_TRANSLATE_ALWAYS ? 16 : runs_to_review(blocks[i]);
    }
}

void le1_code_review(Le1Code *code, Le1Block *block) {
    if (code->translation == LE1_TRANSLATE_NEVER || block->tier == TIER_OPTIMIZED)
        return;
    if (code->translation == LE1_TRANSLATE_ALWAYS) {
        promote(code, &block, 1);
        return;
    }
    uint32_t threshold = promotion_runs[block->tier];
    g_autoptr(GPtrArray) hot = g_ptr_array_new();
    uint64_t steps_run = 0, cost = COST_OF_CALL;
    for (uint32_t i = 0; i < code->blocks->len; i++) {
        Le1Block *other = code->blocks->pdata[i];
        if (other->tier == block->tier && other->runs >= runs_to_review(other) / 2) {
            g_ptr_array_add(hot, other);
            steps_run += (uint64_t)other->runs * other->step_count * other->weight;
            cost += COST_OF_BLOCK + other->step_count + COST_OF_EXIT * other->exit_count +
                    COST_OF_REQUEST * other->exits[other->exit_count - 1].tally.memory_ops;
        }
    }
    if (steps_run >= threshold * cost)
        promote(code, (Le1Block **)hot->pdata, hot->len);
    else
        block->review_at = block->runs + block->runs / 4;
}
