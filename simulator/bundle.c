#include "simulator/bundle.h"

// Names the slots that a syllable reads and writes.
static Le1Action wire(const Le1Syllable *syllable, uint32_t pc) {
    Le1Action action = {.op = syllable->op,
                        .pc = pc,
                        .immediate = (uint32_t)syllable->immediate,
                        .a = syllable->a,
                        .b = syllable->b,
                        .d = syllable->d,
                        .q = LE1_SLOT_NONE,
                        .b_is_immediate = syllable->source != LE1_SOURCE_REGISTER,
                        .dismissible = syllable->dismissible};
    uint8_t p = LE1_SLOT_PREDICATES + syllable->p, q = LE1_SLOT_PREDICATES + syllable->q;
    bool calls = syllable->op == LE1_CALL || syllable->op == LE1_CALL_LINK;
    switch (le1_operations[syllable->op].form) {
    case LE1_FORM_ARITH:
    case LE1_FORM_UNARY:
    case LE1_FORM_LOAD:
    case LE1_FORM_SINGLE:
    case LE1_FORM_BINARY:
        break;
    case LE1_FORM_LOOP:
    case LE1_FORM_SHORT_LOOP:
        action.d = LE1_SLOT_LOOPS + le1_loop_counter(syllable->op);
        action.immediate = syllable->n;
        break;
    case LE1_FORM_TERNARY:
    case LE1_FORM_CUSTOM:
        action.p = syllable->c;
        break;
    case LE1_FORM_SELECT:
    case LE1_FORM_FROM_PREDICATE:
        action.p = p;
        break;
    case LE1_FORM_FROM_LINK:
        action.a = LE1_SLOT_LINK;
        break;
    case LE1_FORM_TO_LINK:
    case LE1_FORM_LOAD_LINK:
        action.d = LE1_SLOT_LINK;
        break;
    case LE1_FORM_CARRY:
        action.p = p;
        action.q = q;
        break;
    case LE1_FORM_CONTEXT:
        action.a = LE1_SLOT_CONTEXT;
        break;
    case LE1_FORM_COMPARE:
        action.d = syllable->to_predicate ? q : syllable->d;
        break;
    case LE1_FORM_TO_PREDICATE:
        action.d = q;
        break;
    case LE1_FORM_STORE_LINK:
        action.b = LE1_SLOT_LINK;
        action.d = LE1_SLOT_NONE;
        break;
    case LE1_FORM_JUMP_LINK:
        action.a = LE1_SLOT_LINK;
        action.d = calls ? LE1_SLOT_LINK : LE1_SLOT_NONE;
        break;
    case LE1_FORM_JUMP:
        action.d = calls ? LE1_SLOT_LINK : LE1_SLOT_NONE;
        break;
    case LE1_FORM_BRANCH:
        action.p = p;
        action.d = LE1_SLOT_NONE;
        break;
    case LE1_FORM_RETURN:
        action.a = LE1_SLOT_LINK;
        action.b = action.d = LE1_STACK_POINTER;
        break;
    case LE1_FORM_NOP:
    case LE1_FORM_STORE:
    case LE1_FORM_HALT:
        action.d = LE1_SLOT_NONE;
        break;
    }
    return action;
}

// Notes a write, and says whether it is the bundle's first to that slot.
static bool claim(bool *written, uint8_t slot) {
    bool first = !written[slot] || slot == 0 || slot == LE1_SLOT_NONE;
    written[slot] = true;
    return first;
}

bool le1_bundle_read(const Le1Text *text, uint32_t pc, Le1Bundle *bundle, Le1Fault *fault) {
    const uint32_t *words = text->words;
    uint32_t word_count = text->word_count, width = text->width;
    memset(bundle, 0, offsetof(Le1Bundle, actions));
    bundle->pc = pc;
    bool written[LE1_MACHINE_SLOTS] = {0};
    Le1Syllable syllable = {0};
    while (!syllable.last) {
        if (pc % 4 != 0 || pc / 4 >= word_count) {
            *fault = (Le1Fault){.kind = LE1_FAULT_JUMP, .pc = pc, .address = pc};
            return false;
        }
        unsigned length = le1_decode(&words[pc / 4], word_count - pc / 4, &syllable);
        bool legal =
            length > 0 && text->runs[syllable.op] && syllable.cluster < text->clusters &&
            (!le1_is_custom(syllable.op) || le1_customs_find(text->customs, syllable.op)) &&
            bundle->nops + bundle->action_count < LE1_MAX_SYLLABLES;
        if (legal && syllable.op == LE1_NOP) {
            bundle->nops++;
        } else if (legal) {
            Le1Action action = wire(&syllable, pc);
            Le1Unit unit = le1_operations[action.op].unit;
            legal = claim(written, action.d) && claim(written, action.q) &&
                    (unit != LE1_UNIT_CONTROL || syllable.last);
            bundle->units[unit]++;
            bundle->actions[bundle->action_count++] = action;
        }
        if (!legal) {
            *fault = (Le1Fault){.kind = LE1_FAULT_ILLEGAL, .pc = pc, .address = words[pc / 4]};
            return false;
        }
        pc += 4 * length;
    }
    bundle->next_pc = pc;
    if (bundle->units[LE1_UNIT_CONTROL] == 0)
        bundle->loop = text->loop_ends[bundle->pc / 4];
    bundle->fetch = (pc - 4) / (4 * width) - bundle->pc / (4 * width);
    return true;
}

static Le1LoopEnd *find_loop_ends(const uint32_t *words, uint32_t word_count) {
    Le1LoopEnd *ends = g_new0(Le1LoopEnd, word_count), *open = NULL;
    for (uint32_t word = 0; word < word_count;) {
        Le1Syllable syllable = {0};
        uint32_t length = le1_decode(words + word, word_count - word, &syllable);
        uint32_t last = word + (uint32_t)syllable.immediate;
        word += MAX(length, 1);
        if (le1_starts_loop(syllable.op) && last < word_count) {
            open = &ends[last];
            open->counter = LE1_SLOT_LOOPS + le1_loop_counter(syllable.op);
        }
        if (open)
            open->first = 4 * word;
        open = syllable.last ? NULL : open;
    }
    return ends;
}

void le1_text_init(Le1Text *text, const uint32_t *words, uint32_t word_count,
                   const Le1Customs *customs, const Le1Machine *machine) {
    *text = (Le1Text){.words = g_memdup2(words, word_count * sizeof *words),
                      .word_count = word_count,
                      .width = machine->width,
                      .clusters = machine->clusters,
                      .loop_ends = find_loop_ends(words, word_count),
                      .customs = le1_customs_ref(customs)};
    for (Le1Op op = 0; op < LE1_OP_COUNT; op++)
        text->runs[op] = le1_machine_runs(machine, op);
}

void le1_text_clear(Le1Text *text) {
    le1_customs_unref(text->customs);
    g_free(text->words);
    g_free(text->loop_ends);
}

void le1_slots_reset(uint32_t slots[LE1_MACHINE_SLOTS], uint32_t context, uint32_t stack_top) {
    memset(slots, 0, LE1_MACHINE_SLOTS * sizeof *slots);
    slots[LE1_STACK_POINTER] = stack_top;
    slots[LE1_SLOT_CONTEXT] = context;
}
