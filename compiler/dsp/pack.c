// Makes the pack of any lanes. It lies just after the last of their values.
#include "compiler/dsp/idioms.h"
#include "compiler/dsp/packer.h"
#include "compiler/ir/edit.h"
#include "compiler/opt/algebra.h"

// Operands are followed this far, which bounds the stack.
enum { DEEPEST = 200 };

#define BY_SIZE(name, lanes) (lane_bits(lanes) == 8 ? LE1_V##name##B : LE1_V##name##H)

static IrValue *pack(Packer *packer, Lanes lanes, uint32_t depth);

static IrValue *number(const Packer *packer, uint32_t value) {
    return ir_constant(packer->function, value);
}

// Constants come last, and may be newer than the notes.
static Note note_of(const Packer *packer, const IrValue *value) {
    return ir_is_constant(value) ? (Note){.shape = UINT32_MAX} : packer->notes[value->id];
}

int pack_order(const Packer *packer, const IrValue *a, const IrValue *b) {
    Note x = note_of(packer, a), y = note_of(packer, b);
    if (x.shape != y.shape)
        return x.shape < y.shape ? -1 : 1;
    if (x.offset != y.offset)
        return x.offset < y.offset ? -1 : 1;
    return (x.position > y.position) - (x.position < y.position);
}

static IrCursor after_lanes(const Packer *packer, const Lanes *lanes) {
    const IrValue *last = packer->function->blocks.items[0]->first;
    EACH_LANE (i, lanes)
        if (note_of(packer, lanes->values[i]).position > note_of(packer, last).position)
            last = lanes->values[i];
    return ir_before(note_of(packer, last).next);
}

static bool are_one_value(const Lanes *lanes) {
    EACH_LANE (i, lanes)
        if (lanes->values[i] != lanes->values[0])
            return false;
    return true;
}

static bool all_are(const Lanes *lanes, IrOp op) {
    EACH_LANE (i, lanes)
        if (lanes->values[i]->op != op)
            return false;
    return true;
}

static IrValue *permute(Packer *packer, IrCursor *at, IrValue *a, IrValue *b, uint32_t picks) {
    if (picks == PICKS_UNCHANGED)
        return a;
    return ir_add(at, LE1_VPERM, 3, (IrValue *[]){a, b, number(packer, picks)});
}

// A value's `bytes` low bytes start at `byte` of `word`. Any more are zero, or do not matter.
typedef struct {
    IrValue *word;
    uint32_t byte, bytes;
} Source;

static Source source_of(Packer *packer, IrValue *value, uint32_t bytes) {
    uint32_t number, byte;
    if (algebra_match(value, LE1_AND, &number) && number == 0xff)
        return source_of(packer, value->args[0], 1);
    if ((algebra_match(value, LE1_SHRU, &number) || algebra_match(value, LE1_SHR, &number)) &&
        number % 8 == 0 && number / 8 + bytes <= 4)
        return (Source){value->args[0], number / 8, bytes};
    bool is_load = ir_has_form(value, LE1_FORM_LOAD) && (value->op != LE1_LDB || bytes == 1);
    IrValue *word = is_load ? streams_word(packer, value, &byte) : NULL;
    return word ? (Source){word, byte, MIN(bytes, le1_access_bytes(value->op))}
                : (Source){value, 0, bytes};
}

// Puts the low `bytes` of each value in its lane. NULL if they lie in more than two words.
static IrValue *gather(Packer *packer, const Lanes *lanes, uint32_t bytes) {
    IrValue *words[2] = {0};
    uint32_t picks = 0, size = lane_bits(lanes) / 8;
    EACH_LANE (i, lanes) {
        Source source = source_of(packer, lanes->values[i], bytes);
        uint32_t which = words[0] && words[0] != source.word;
        if (words[which] && words[which] != source.word)
            return NULL;
        words[which] = source.word;
        for (uint32_t k = 0; k < size; k++)
            picks |= (k < source.bytes ? which * LE1_PICK_SECOND + source.byte + k : LE1_PICK_ZERO)
                     << 8 * (i * size + k);
    }
    IrCursor at = after_lanes(packer, lanes);
    return permute(packer, &at, words[0], words[1] ? words[1] : number(packer, 0), picks);
}

static void remember(Packer *packer, const Lanes *lanes, IrValue *made) {
    Lanes *key = ARENA_NEW(packer->arena, Lanes, 1);
    *key = *lanes;
    g_hash_table_insert(packer->packs, key, made);
}

static IrValue *pack_phis(Packer *packer, const Lanes *lanes, uint32_t depth) {
    IrBlock *block = lanes->values[0]->block;
    EACH_LANE (i, lanes)
        if (lanes->values[i]->block != block)
            return NULL;
    IrValue *phi = ir_phi(block);
    remember(packer, lanes, phi);
    IR_EACH_ARG (i, lanes->values[0])
        ir_append_arg(phi, pack(packer, lanes_arguments(lanes, i), depth));
    return phi;
}

// Negating twice is how a mask goes to ones and back.
static IrValue *subtract(IrCursor *at, Le1Op op, IrValue *a, IrValue *b) {
    if (ir_is_number(a, 0) && b->op == op && b->args[0] == a)
        return b->args[1];
    return ir_binary(at, op, a, b);
}

static IrValue *pack_selects(Packer *packer, const Lanes *lanes, uint32_t depth) {
    Lanes conditions = lanes_arguments(lanes, 2);
    bool is_shared = are_one_value(&conditions);
    EACH_LANE (i, lanes)
        if (!is_shared && !facts_within(&packer->facts, conditions.values[i], 0, 1))
            return NULL;
    IrValue *a = pack(packer, lanes_arguments(lanes, 0), depth);
    IrValue *b = pack(packer, lanes_arguments(lanes, 1), depth);
    IrCursor at = after_lanes(packer, lanes);
    if (is_shared)
        return ir_select(&at, conditions.values[0], a, b);
    IrValue *mask =
        subtract(&at, BY_SIZE(SUB, lanes), number(packer, 0), pack(packer, conditions, depth));
    return ir_add(&at, LE1_VSEL, 3, (IrValue *[]){a, b, mask});
}

static IrValue *pack_signed_bytes(Packer *packer, const Lanes *lanes, uint32_t depth) {
    IrValue *bytes = all_are(lanes, LE1_LDB) ? gather(packer, lanes, 1)
                                             : pack(packer, lanes_arguments(lanes, 0), depth);
    IrCursor at = after_lanes(packer, lanes);
    return ir_with_number(&at, LE1_VSHRH, ir_with_number(&at, LE1_VSHLH, bytes, 8), 8);
}

// Fills `operands` if every lane follows the idiom.
static bool follow(const Packer *packer, const Idiom *idiom, const Lanes *lanes, Lanes *operands) {
    EACH_LANE (i, lanes) {
        IrValue *found[2];
        if (!idiom_matches(idiom, &packer->facts, lanes->values[i], lane_bits(lanes), found))
            return false;
        bool exchanges =
            idiom->kind == IDIOM_COMMUTES && pack_order(packer, found[0], found[1]) > 0;
        operands[0].values[i] = found[exchanges];
        operands[1].values[i] = found[!exchanges];
    }
    return idiom->kind != IDIOM_SHIFTS || are_one_value(&operands[1]);
}

static IrValue *pack_idiom(Packer *packer, const Lanes *lanes, uint32_t depth) {
    Lanes operands[2] = {0};
    const Idiom *idiom = idioms;
    while (!follow(packer, idiom, lanes, operands))
        if (++idiom == idioms + idiom_count)
            return NULL;
    IrValue *a = pack(packer, operands[0], depth);
    IrValue *b =
        idiom->kind == IDIOM_SHIFTS ? operands[1].values[0] : pack(packer, operands[1], depth);
    IrCursor at = after_lanes(packer, lanes);
    Le1Op op = idiom_op(idiom, lane_bits(lanes)), minus = BY_SIZE(SUB, lanes);
    IrValue *made = op == minus ? subtract(&at, op, a, b) : ir_binary(&at, op, a, b);
    if (idiom->kind == IDIOM_TESTS_INVERSE)
        made = ir_with_number(&at, LE1_XOR, made, UINT32_MAX);
    if (idiom->kind == IDIOM_TESTS || idiom->kind == IDIOM_TESTS_INVERSE)
        made = subtract(&at, minus, number(packer, 0), made);
    return made;
}

// One operation that does what all the lanes do, or NULL.
static IrValue *pack_operation(Packer *packer, const Lanes *lanes, uint32_t depth) {
    if (are_one_value(lanes) || depth > DEEPEST)
        return NULL;
    if (all_are(lanes, IR_PHI))
        return pack_phis(packer, lanes, depth);
    if (lane_bits(lanes) == 16 && (all_are(lanes, LE1_SXTB) || all_are(lanes, LE1_LDB)))
        return pack_signed_bytes(packer, lanes, depth);
    IrValue *made = pack_idiom(packer, lanes, depth);
    return !made && all_are(lanes, LE1_SLCT) ? pack_selects(packer, lanes, depth) : made;
}

// Bytes that are computed in halfwords, or that lie far apart, are packed two and two.
static IrValue *pack_in_halves(Packer *packer, const Lanes *lanes, uint32_t depth) {
    IrValue *halves[2];
    for (size_t i = 0; i < 2; i++) {
        Lanes half = {{lanes->values[2 * i], lanes->values[2 * i + 1]}};
        halves[i] = all_are(&half, LE1_LDB) ? gather(packer, &half, 1) : pack(packer, half, depth);
    }
    IrCursor at = after_lanes(packer, lanes);
    return permute(packer, &at, halves[0], halves[1], PICKS_NARROWING);
}

static IrValue *pack(Packer *packer, Lanes lanes, uint32_t depth) {
    uint32_t bits = lane_bits(&lanes), constant = 0;
    EACH_LANE (i, &lanes) {
        lanes.values[i] = low_bits_of(lanes.values[i], bits);
        constant |= (lanes.values[i]->number & low_mask(bits)) << i * bits;
    }
    if (all_are(&lanes, IR_CONSTANT))
        return number(packer, constant);
    IrValue *made = g_hash_table_lookup(packer->packs, &lanes);
    if (made)
        return made;
    made = pack_operation(packer, &lanes, depth + 1);
    if (!made)
        made = gather(packer, &lanes, bits / 8);
    if (!made)
        made = pack_in_halves(packer, &lanes, depth + 1);
    // The way round a loop may have led back here.
    IrValue *meanwhile = g_hash_table_lookup(packer->packs, &lanes);
    if (meanwhile)
        return meanwhile;
    remember(packer, &lanes, made);
    return made;
}

IrValue *pack_lanes(Packer *packer, Lanes lanes) {
    return pack(packer, lanes, 0);
}
