#include "machine/syllable.h"

#include "machine/encoding.h"

#include <string.h>

#define LAST_BIT (UINT32_C(1) << 31)
#define CLUSTER_BIT (UINT32_C(1) << 30)

static uint32_t field_mask(Le1Field field) {
    return ((UINT32_C(1) << field.bits) - 1) << field.shift;
}

static uint32_t extract(uint32_t word, Le1Field field) {
    return (word & field_mask(field)) >> field.shift;
}

static int32_t extract_signed(uint32_t word, Le1Field field) {
    return field.bits ? (int32_t)(word << (32 - field.shift - field.bits)) >> (32 - field.bits) : 0;
}

static uint32_t operand_value(const Le1Syllable *syllable, Le1Operand operand) {
    const uint32_t values[LE1_OPERAND_COUNT] = {syllable->d, syllable->q,        syllable->a,
                                                syllable->b, syllable->c,        syllable->p,
                                                syllable->n, syllable->immediate};
    return values[operand];
}

static const Le1Encoding *find_encoding(const Le1Syllable *syllable) {
    Le1Form form = le1_operations[syllable->op].form;
    bool to_predicate = form == LE1_FORM_COMPARE && syllable->to_predicate;
    for (const Le1Encoding *row = le1_encodings; row < le1_encodings + le1_encoding_count; row++)
        if (row->form == form && row->source == syllable->source &&
            row->to_predicate == to_predicate && row->dismissible == syllable->dismissible)
            return row;
    return NULL;
}

static const Le1Encoding *encoding_of(const Le1Syllable *syllable) {
    const Le1Encoding *encoding = find_encoding(syllable);
    g_assert(encoding);
    return encoding;
}

static bool fits(Le1Field field, int32_t immediate) {
    return extract_signed((uint32_t)immediate << field.shift, field) == immediate;
}

bool le1_fits_short(Le1Op op, int32_t immediate) {
    const Le1Encoding *encoding = find_encoding(&(Le1Syllable){op, LE1_SOURCE_SHORT});
    return encoding && fits(encoding->operands[LE1_OPERAND_IMMEDIATE], immediate);
}

unsigned le1_encode(const Le1Syllable *syllable, uint32_t words[2]) {
    const Le1Encoding *encoding = encoding_of(syllable);
    words[0] = le1_opcode(encoding, syllable->op) | (syllable->last ? LAST_BIT : 0) |
               (syllable->cluster ? CLUSTER_BIT : 0);
    for (Le1Operand operand = 0; operand < LE1_OPERAND_COUNT; operand++) {
        Le1Field field = encoding->operands[operand];
        if (!field.bits)
            continue;
        uint32_t value = operand_value(syllable, operand);
        g_assert(operand == LE1_OPERAND_IMMEDIATE ? fits(field, value) : value >> field.bits == 0);
        words[0] |= value << field.shift & field_mask(field);
    }
    if (syllable->source != LE1_SOURCE_LONG)
        return 1;
    words[1] = syllable->immediate;
    return 2;
}

// The operation that `word` is in this encoding, or LE1_OP_COUNT.
static Le1Op match(const Le1Encoding *encoding, uint32_t word) {
    if ((word & encoding->mask) != encoding->bits)
        return LE1_OP_COUNT;
    uint32_t opcode = word & (encoding->mask | field_mask(encoding->code));
    Le1Op op = 0;
    while (op < LE1_OP_COUNT &&
           (le1_operations[op].form != encoding->form || le1_opcode(encoding, op) != opcode))
        op++;
    return op;
}

unsigned le1_decode(const uint32_t *words, size_t available, Le1Syllable *syllable) {
    if (available == 0)
        return 0;
    uint32_t word = words[0];
    for (const Le1Encoding *row = le1_encodings; row < le1_encodings + le1_encoding_count; row++) {
        Le1Op op = match(row, word);
        if (op == LE1_OP_COUNT)
            continue;
        bool is_long = row->source == LE1_SOURCE_LONG;
        if (is_long && available < 2)
            return 0;
        const Le1Field *fields = row->operands;
        *syllable = (Le1Syllable){
            .op = op,
            .source = row->source,
            .immediate =
                is_long ? (int32_t)words[1] : extract_signed(word, fields[LE1_OPERAND_IMMEDIATE]),
            .d = extract(word, fields[LE1_OPERAND_D]),
            .a = extract(word, fields[LE1_OPERAND_A]),
            .b = extract(word, fields[LE1_OPERAND_B]),
            .c = extract(word, fields[LE1_OPERAND_C]),
            .n = extract(word, fields[LE1_OPERAND_N]),
            .q = extract(word, fields[LE1_OPERAND_Q]),
            .p = extract(word, fields[LE1_OPERAND_P]),
            .to_predicate = row->to_predicate,
            .dismissible = row->dismissible,
            .cluster = word & CLUSTER_BIT ? 1 : 0,
            .last = word & LAST_BIT,
        };
        return is_long ? 2 : 1;
    }
    return 0;
}

static void print_operand(GString *text, const Le1Syllable *syllable, Le1Operand operand,
                          uint32_t address) {
    uint32_t value = operand_value(syllable, operand);
    Le1Form form = le1_operations[syllable->op].form;
    if (operand == LE1_OPERAND_Q || operand == LE1_OPERAND_P)
        g_string_append_printf(text, "b%u", value);
    else if (operand == LE1_OPERAND_N)
        g_string_append_printf(text, "%u", value);
    else if (operand != LE1_OPERAND_IMMEDIATE)
        g_string_append_printf(text, "r%u", value);
    else if (form == LE1_FORM_JUMP || form == LE1_FORM_BRANCH)
        g_string_append_printf(text, "0x%04x", address + value);
    else if (le1_starts_loop(syllable->op))
        g_string_append_printf(text, "0x%04x", address + 4 * value);
    else if (syllable->immediate > -0x10000 && syllable->immediate < 0xffff)
        g_string_append_printf(text, "%d", syllable->immediate);
    else
        g_string_append_printf(text, "0x%x", value);
}

void le1_print_syllable(GString *text, const Le1Syllable *syllable, uint32_t address) {
    const char *syntax = encoding_of(syllable)->syntax;
    g_string_append_printf(text, "%s%s%s%s", syllable->cluster ? "c1 " : "",
                           le1_operations[syllable->op].mnemonic, syllable->dismissible ? ".d" : "",
                           *syntax ? " " : "");
    for (const char *at = syntax; *at; at++) {
        if (*at == '$')
            print_operand(text, syllable, strcspn(LE1_OPERAND_LETTERS, (char[]){*++at, 0}),
                          address);
        else
            g_string_append_c(text, *at);
    }
}

// The bit of the register that an operand names, if the encoding has that operand.
static uint64_t operand_bit(const Le1Encoding *encoding, const Le1Syllable *syllable,
                            Le1Operand operand) {
    return encoding->operands[operand].bits ? UINT64_C(1) << operand_value(syllable, operand) : 0;
}

void le1_syllable_registers(const Le1Syllable *syllable, Le1RegisterSet *reads,
                            Le1RegisterSet *writes) {
    const Le1Encoding *encoding = encoding_of(syllable);
    const uint64_t not_r0 = ~UINT64_C(1);
    le1_implicit_registers(syllable->op, reads, writes);
    reads->registers |= operand_bit(encoding, syllable, LE1_OPERAND_A) & not_r0;
    reads->registers |= operand_bit(encoding, syllable, LE1_OPERAND_B) & not_r0;
    reads->registers |= operand_bit(encoding, syllable, LE1_OPERAND_C) & not_r0;
    reads->predicates = operand_bit(encoding, syllable, LE1_OPERAND_P);
    writes->registers |= operand_bit(encoding, syllable, LE1_OPERAND_D) & not_r0;
    writes->predicates = operand_bit(encoding, syllable, LE1_OPERAND_Q);
}
