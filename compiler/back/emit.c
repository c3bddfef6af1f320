// Gives bundles their addresses, lengthens branches that cannot reach, and encodes.
#include "compiler/back/pack.h"

// A bundle that crosses a fetch line costs a cycle. Nops in the one before it cost none.
static uint32_t place_bundles(Packing *packing, const BackOptions *options) {
    uint32_t address = 0, width = options->core.width;
    for (uint32_t i = 0; i < packing->bundles.count; i++) {
        Bundle *bundle = &packing->bundles.items[i];
        uint32_t gap = width - address % width;
        if (options->aligns && !bundle->is_rare && bundle->words > gap && gap < width) {
            Bundle *before = bundle - 1;
            // A target is worth even a bundle of nops, which those who jump to it never run.
            if (MAX(before->count, 1) + gap <= width || bundle->is_target)
                address += before->padding = gap;
        }
        bundle->address = address;
        address += bundle->words;
    }
    return address;
}

static bool holds_padding(const Bundle *bundle, uint32_t width) {
    return MAX(bundle->count, 1) + bundle->padding <= width;
}

// From the bundle's last syllable to the target: in bytes, or in words to a loop's end.
static int32_t distance_of(const Packing *packing, const Bundle *bundle, uint32_t width) {
    const Packed *transfer = &packing->instructions.items[bundle->first + bundle->count - 1];
    uint32_t from = bundle->address + bundle->words - 1;
    from += holds_padding(bundle, width) ? bundle->padding : 0;
    return (le1_starts_loop(transfer->instruction.op) ? 1 : 4) *
           (int32_t)(packing->bundles.items[transfer->target->bundle].address - from);
}

static const Packed *transfer_of(const Packing *packing, const Bundle *bundle) {
    const Packed *last =
        bundle->count ? &packing->instructions.items[bundle->first + bundle->count - 1] : NULL;
    return last && last->target ? last : NULL;
}

static Le1Syllable syllable_of(const Instruction *instruction) {
    Le1Syllable syllable = {instruction->op, .immediate = instruction->immediate};
    Reg result = instruction->result, a = instruction->sources[SOURCE_A];
    if (instruction->has_immediate)
        syllable.source = code_words(instruction) == 2 ? LE1_SOURCE_LONG : LE1_SOURCE_SHORT;
    syllable.to_predicate = result >= REG_FIRST_PREDICATE && result != REG_LINK;
    syllable.d = result < REG_FIRST_PREDICATE ? result : 0;
    syllable.q = syllable.to_predicate ? result - REG_FIRST_PREDICATE : 0;
    syllable.a = a == REG_LINK ? 0 : a;
    syllable.n = le1_starts_loop(instruction->op) ? instruction->immediate : 0;
    syllable.cluster = instruction->cluster;
    syllable.b = instruction->sources[SOURCE_B];
    Reg third = instruction->sources[SOURCE_P];
    syllable.c = third < REG_FIRST_PREDICATE ? third : 0;
    syllable.p = third < REG_FIRST_PREDICATE ? 0 : third - REG_FIRST_PREDICATE;
    return syllable;
}

static void append(Le1Image *image, Le1Syllable syllable, bool last, uint32_t place) {
    uint32_t words[2];
    syllable.last = last;
    for (unsigned i = 0, count = le1_encode(&syllable, words); i < count; i++) {
        image->place_of_word[image->word_count] = place;
        image->words[image->word_count++] = words[i];
    }
}

static void append_nops(Le1Image *image, uint32_t count, bool ends, uint32_t place) {
    while (count--)
        append(image, (Le1Syllable){LE1_NOP}, ends && !count, place);
}

static void encode_bundle(Le1Image *image, const Packing *packing, const Bundle *bundle,
                          uint32_t width) {
    const Packed *packed = &packing->instructions.items[bundle->first];
    uint32_t inside = holds_padding(bundle, width) ? bundle->padding : 0;
    // An empty bundle belongs to the instruction that waits.
    uint32_t place = packed->instruction.place;
    if (!bundle->count)
        append_nops(image, 1 + inside, true, place);
    for (uint32_t i = 0; i < bundle->count; i++) {
        Le1Syllable syllable = syllable_of(&packed[i].instruction);
        bool last = i + 1 == bundle->count;
        if (last)
            append_nops(image, inside, false, place);
        if (packed[i].target)
            syllable.immediate = distance_of(packing, bundle, width);
        if (packed[i].target || syllable.op == LE1_RETURN)
            syllable.source = LE1_SOURCE_SHORT;
        append(image, syllable, last, packed[i].instruction.place);
    }
    append_nops(image, bundle->padding - inside, true, place);
}

// Marks the branches that cannot reach. Returns how many, or -1 if a jump cannot.
static int mark_far_branches(const Packing *packing, uint32_t width) {
    int count = 0;
    for (uint32_t i = 0; i < packing->bundles.count; i++) {
        const Bundle *bundle = &packing->bundles.items[i];
        const Packed *transfer = transfer_of(packing, bundle);
        if (!transfer ||
            le1_fits_short(transfer->instruction.op, distance_of(packing, bundle, width)))
            continue;
        if (le1_operations[transfer->instruction.op].form != LE1_FORM_BRANCH)
            return -1;
        transfer->owner->is_far = true;
        count++;
    }
    return count;
}

bool emit_image(Program *program, Le1Image *image, GError **error) {
    uint32_t width = program->options->core.width;
    for (;;) {
        g_autoptr(Arena) arena = arena_new();
        Packing packing = pack_program(program, arena);
        uint32_t words = place_bundles(&packing, program->options);
        int far = mark_far_branches(&packing, width);
        if (far < 0)
            return le1_fail(error, LE1_ERROR_LIMIT,
                            "the kernel's code takes %u KiB, and a jump reaches only 512 KiB",
                            words / 256);
        if (far)
            continue;
        image->words = g_new(uint32_t, words);
        image->place_of_word = g_new(uint32_t, words);
        for (uint32_t i = 0; i < packing.bundles.count; i++)
            encode_bundle(image, &packing, &packing.bundles.items[i], width);
        const Routine *group = program->routines.items[program->routines.count - 2];
        image->group_entry = 4 * packing.bundles.items[group->blocks.items[0]->bundle].address;
        return true;
    }
}
