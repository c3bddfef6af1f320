// The one table of how forms lie in a word. The encoder, the decoder, the printer and the
// TableGen writer read it.
#pragma once

#include "machine/syllable.h"

// A run of bits. An operand that an encoding lacks has none.
typedef struct {
    uint8_t shift, bits;
} Le1Field;

// The operands in order, with the letters that stand for them in an encoding's syntax.
typedef enum {
    LE1_OPERAND_D,
    LE1_OPERAND_Q,
    LE1_OPERAND_A,
    LE1_OPERAND_B,
    LE1_OPERAND_C,
    LE1_OPERAND_P,
    LE1_OPERAND_N,
    LE1_OPERAND_IMMEDIATE,
    LE1_OPERAND_COUNT
} Le1Operand;
#define LE1_OPERAND_LETTERS "dqabcpni"

// How an operation's `code` becomes the value of an encoding's code field.
typedef enum {
    LE1_CODE_PLAIN,
    LE1_CODE_LOAD_FORMAT,      // short loads have a format each
    LE1_CODE_LONG_DISMISSIBLE, // the neighbour of the plain load's code
    LE1_CODE_NARROW_LOAD,      // format 15 puts unsigned loads first
} Le1CodeRule;

typedef struct {
    Le1Form form;
    Le1Source source;
    const char *suffix;  // tells an operation's encodings apart, in TableGen
    const char *syntax;  // what follows the mnemonic, with $LETTER for each operand
    uint32_t mask, bits; // what is fixed, apart from the code
    Le1Field code;
    Le1Field operands[LE1_OPERAND_COUNT]; // a long immediate is the next word, and has no field
    Le1CodeRule code_rule;
    bool to_predicate, dismissible;
} Le1Encoding;

// The encoder takes the first row that suits a syllable, and the decoder the first that matches.
extern const Le1Encoding le1_encodings[];
extern const size_t le1_encoding_count;

// The word of `op` in an encoding of its form, with every operand zero.
uint32_t le1_opcode(const Le1Encoding *encoding, Le1Op op);

// What `op` reads and writes though no operand names it: the link register and r1.
void le1_implicit_registers(Le1Op op, Le1RegisterSet *reads, Le1RegisterSet *writes);
