// The one table of the LE1's operations. The encoder, decoder, printer, scheduler, engines and
// TableGen writer all derive from it, and the compiler folds the base operations by it.
//
// A row is X(NAME, mnemonic, FORM, code, PIPE, semantics). The form fixes the operands and how
// `code` is encoded, and the pipe fixes the unit and the latency. Semantics are an expression over
// the sources A, B and P (a predicate, 0 or 1) in a few primitives, which each user defines once:
// semantics.h in C, the translator as LLVM instructions. A memory operation's expression widens or
// narrows its data, A.
//
// Dumped custom operations name the base operations by their place in the table, so keep its order.
#pragma once

#include "machine/lanes.h"

#include <stdbool.h>
#include <stdint.h>

// clang-format off
#define LE1_OPERATIONS(X)                                                                         \
    LE1_BASE_OPERATIONS(X) LE1_FPU_OPERATIONS(X) LE1_MAC_OPERATIONS(X) LE1_SIMD_OPERATIONS(X)     \
    LE1_LOOP_OPERATIONS(X) LE1_CLUSTER_OPERATIONS(X) LE1_CUSTOM_OPERATIONS(X)

#define LE1_BASE_OPERATIONS(X)                                                                    \
    X(NOP,      "nop",    NOP,      0, NONE,    K(0))                                             \
    X(ADD,      "add",    ARITH,    0, ALU,     PLUS(A, B))                                       \
    X(AND,      "and",    ARITH,    1, ALU,     BIT_AND(A, B))                                    \
    X(ANDC,     "andc",   ARITH,    2, ALU,     BIT_AND(BIT_NOT(A), B))                           \
    X(MAX,      "max",    ARITH,    3, ALU,     CHOOSE(LESS(A, B), B, A))                         \
    X(MAXU,     "maxu",   ARITH,    4, ALU,     CHOOSE(BELOW(A, B), B, A))                        \
    X(MIN,      "min",    ARITH,    5, ALU,     CHOOSE(LESS(A, B), A, B))                         \
    X(MINU,     "minu",   ARITH,    6, ALU,     CHOOSE(BELOW(A, B), A, B))                        \
    X(OR,       "or",     ARITH,    7, ALU,     BIT_OR(A, B))                                     \
    X(ORC,      "orc",    ARITH,    8, ALU,     BIT_OR(BIT_NOT(A), B))                            \
    X(SH1ADD,   "sh1add", ARITH,    9, ALU,     PLUS(LEFT(A, K(1)), B))                           \
    X(SH2ADD,   "sh2add", ARITH,   10, ALU,     PLUS(LEFT(A, K(2)), B))                           \
    X(SH3ADD,   "sh3add", ARITH,   11, ALU,     PLUS(LEFT(A, K(3)), B))                           \
    X(SH4ADD,   "sh4add", ARITH,   12, ALU,     PLUS(LEFT(A, K(4)), B))                           \
    X(SHL,      "shl",    ARITH,   13, ALU,     LEFT(A, COUNT(B)))                                \
    X(SHR,      "shr",    ARITH,   14, ALU,     RIGHT(A, COUNT(B)))                               \
    X(SHRU,     "shru",   ARITH,   15, ALU,     RIGHTU(A, COUNT(B)))                              \
    X(SUB,      "sub",    ARITH,   16, ALU,     MINUS(A, B))                                      \
    X(XOR,      "xor",    ARITH,   17, ALU,     BIT_XOR(A, B))                                    \
    X(MPYLL,    "mpyll",  ARITH,   18, MUL,     TIMES(LO(A), LO(B)))                              \
    X(MPYLLU,   "mpyllu", ARITH,   19, MUL,     TIMES(LOU(A), LOU(B)))                            \
    X(MPYLH,    "mpylh",  ARITH,   20, MUL,     TIMES(LO(A), HI(B)))                              \
    X(MPYLHU,   "mpylhu", ARITH,   21, MUL,     TIMES(LOU(A), HIU(B)))                            \
    X(MPYHH,    "mpyhh",  ARITH,   22, MUL,     TIMES(HI(A), HI(B)))                              \
    X(MPYHHU,   "mpyhhu", ARITH,   23, MUL,     TIMES(HIU(A), HIU(B)))                            \
    X(MPYL,     "mpyl",   ARITH,   24, MUL,     TIMES(A, LO(B)))                                  \
    X(MPYLU,    "mpylu",  ARITH,   25, MUL,     TIMES(A, LOU(B)))                                 \
    X(MPYH,     "mpyh",   ARITH,   26, MUL,     TIMES(A, HI(B)))                                  \
    X(MPYHU,    "mpyhu",  ARITH,   27, MUL,     TIMES(A, HIU(B)))                                 \
    X(MPYHS,    "mpyhs",  ARITH,   28, MUL,     LEFT(TIMES(A, HIU(B)), K(16)))                    \
    X(SLCT,     "slct",   SELECT,  29, ALU,     CHOOSE(P, A, B))                                  \
    X(SLCTF,    "slctf",  SELECT,  30, ALU,     CHOOSE(P, B, A))                                  \
    X(RSUB,     "rsub",   ARITH,   31, ALU,     MINUS(B, A))                                      \
    X(SXTB,     "sxtb",   UNARY,    0, ALU,     BYTE(A))                                          \
    X(SXTH,     "sxth",   UNARY,    1, ALU,     LO(A))                                            \
    X(ZXTB,     "zxtb",   UNARY,    2, ALU,     BYTEU(A))                                         \
    X(ZXTH,     "zxth",   UNARY,    3, ALU,     LOU(A))                                           \
    X(MFL,      "mfl",    FROM_LINK, 4, ALU,    A)                                                \
    X(MTL,      "mtl",    TO_LINK,  5, ALU,     A)                                                \
    X(ADDCG,    "addcg",  CARRY,    0, ALU,     PLUS(PLUS(A, B), P))                              \
    X(DIVS,     "divs",   CARRY,    1, ALU,     PLUS(BIT_OR(LEFT(A, K(1)), P),                    \
                                                     CHOOSE(LESS(A, K(0)), B, MINUS(K(0), B))))   \
    X(MFB,      "mfb",    FROM_PREDICATE, 0, ALU, P)                                              \
    X(CPUID,    "cpuid",  CONTEXT,  5, ALU,     LEFT(A, K(8)))                                    \
    X(CMPEQ,    "cmpeq",  COMPARE,  0, ALU,     EQUAL(A, B))                                      \
    X(CMPGE,    "cmpge",  COMPARE,  1, ALU,     UNLESS(LESS(A, B)))                               \
    X(CMPGEU,   "cmpgeu", COMPARE,  2, ALU,     UNLESS(BELOW(A, B)))                              \
    X(CMPGT,    "cmpgt",  COMPARE,  3, ALU,     LESS(B, A))                                       \
    X(CMPGTU,   "cmpgtu", COMPARE,  4, ALU,     BELOW(B, A))                                      \
    X(CMPLE,    "cmple",  COMPARE,  5, ALU,     UNLESS(LESS(B, A)))                               \
    X(CMPLEU,   "cmpleu", COMPARE,  6, ALU,     UNLESS(BELOW(B, A)))                              \
    X(CMPLT,    "cmplt",  COMPARE,  7, ALU,     LESS(A, B))                                       \
    X(CMPLTU,   "cmpltu", COMPARE,  8, ALU,     BELOW(A, B))                                      \
    X(CMPNE,    "cmpne",  COMPARE,  9, ALU,     UNLESS(EQUAL(A, B)))                              \
    X(NANDL,    "nandl",  COMPARE, 10, ALU,     BIT_OR(UNLESS(A), UNLESS(B)))                     \
    X(NORL,     "norl",   COMPARE, 11, ALU,     UNLESS(BIT_OR(A, B)))                             \
    X(ORL,      "orl",    COMPARE, 12, ALU,     UNLESS(UNLESS(BIT_OR(A, B))))                     \
    X(ANDL,     "andl",   COMPARE, 13, ALU,     UNLESS(BIT_OR(UNLESS(A), UNLESS(B))))             \
    X(MTB,      "mtb",    TO_PREDICATE, 14, ALU, UNLESS(UNLESS(A)))                               \
    X(MTBF,     "mtbf",   TO_PREDICATE, 15, ALU, UNLESS(A))                                       \
    X(LDB,      "ldb",    LOAD,     3, MEMORY,  BYTE(A))                                          \
    X(LDBU,     "ldbu",   LOAD,     7, MEMORY,  BYTEU(A))                                         \
    X(LDH,      "ldh",    LOAD,    11, MEMORY,  LO(A))                                            \
    X(LDHU,     "ldhu",   LOAD,    15, MEMORY,  LOU(A))                                           \
    X(LDW,      "ldw",    LOAD,    19, MEMORY,  A)                                                \
    X(LDL,      "ldl",    LOAD_LINK, 21, MEMORY, A)                                               \
    X(STB,      "stb",    STORE,    0, MEMORY,  BYTEU(A))                                         \
    X(STH,      "sth",    STORE,    1, MEMORY,  LOU(A))                                           \
    X(STW,      "stw",    STORE,    2, MEMORY,  A)                                                \
    X(STL,      "stl",    STORE_LINK, 12, MEMORY, A)                                              \
    X(GOTO,     "goto",   JUMP,     1, CONTROL, K(1))                                             \
    X(CALL,     "call",   JUMP,     2, CONTROL, K(1))                                             \
    X(GOTO_LINK, "gotol", JUMP_LINK, 3, CONTROL, K(1))                                            \
    X(CALL_LINK, "calll", JUMP_LINK, 4, CONTROL, K(1))                                            \
    X(BR,       "br",     BRANCH,   0, CONTROL, P)                                                \
    X(BRF,      "brf",    BRANCH,   1, CONTROL, UNLESS(P))                                        \
    X(RETURN,   "return", RETURN,  29, CONTROL, K(1))                                             \
    X(HALT,     "halt",   HALT,    30, CONTROL, K(0))

// This project's extensions, which no built LE1 has. In the form TERNARY, P is a third register.
#define LE1_FPU_OPERATIONS(X)                                                                     \
    X(FADD,     "fadd",   BINARY,   0, FLOAT,   FLOAT_PLUS(A, B))                                 \
    X(FSUB,     "fsub",   BINARY,   1, FLOAT,   FLOAT_PLUS(A, BIT_XOR(B, K(0x80000000))))         \
    X(FMUL,     "fmul",   BINARY,   2, FLOAT,   FLOAT_TIMES(A, B))                                \
    X(FMA,      "fma",    TERNARY,  1, FLOAT,   FLOAT_FUSED(A, B, P))                             \
    X(FDIV,     "fdiv",   BINARY,   3, DIVIDE,  FLOAT_OVER(A, B))                                 \
    X(FSQRT,    "fsqrt",  SINGLE,   4, DIVIDE,  FLOAT_ROOT(A))                                    \
    X(FCMPEQ,   "fcmpeq", BINARY,   5, ALU,     BIT_AND(FLOAT_AT_MOST(A, B), FLOAT_AT_MOST(B, A)))\
    X(FCMPLE,   "fcmple", BINARY,   6, ALU,     FLOAT_AT_MOST(A, B))                              \
    X(FCMPLT,   "fcmplt", BINARY,   7, ALU,     BELOW(FLOAT_AT_MOST(B, A), FLOAT_AT_MOST(A, B)))  \
    X(ITOF,     "itof",   SINGLE,   8, FLOAT,   CHOOSE(LESS(A, K(0)),                             \
                                                       BIT_OR(FLOAT_OF(MINUS(K(0), A)),           \
                                                              K(0x80000000)),                     \
                                                       FLOAT_OF(A)))                              \
    X(UTOF,     "utof",   SINGLE,   9, FLOAT,   FLOAT_OF(A))                                      \
    X(FTOI,     "ftoi",   SINGLE,  10, FLOAT,   FLOAT_TO_INT(A))                                  \
    X(FTOU,     "ftou",   SINGLE,  11, FLOAT,   FLOAT_TO_UINT(A))

#define LE1_MAC_OPERATIONS(X)                                                                     \
    X(MACLL,    "macll",  TERNARY,  2, MUL,     PLUS(P, TIMES(LO(A), LO(B))))                     \
    X(MSUBLL,   "msubll", TERNARY,  3, MUL,     MINUS(P, TIMES(LO(A), LO(B))))                    \
    X(MACLU,    "maclu",  TERNARY,  4, MUL,     PLUS(P, TIMES(A, LOU(B))))                        \
    X(MACHS,    "machs",  TERNARY,  5, MUL,     PLUS(P, LEFT(TIMES(A, HIU(B)), K(16))))           \
    X(ADDS,     "adds",   BINARY,  12, ALU,     LANES_SATURATED_PLUS(32, A, B))                   \
    X(SUBS,     "subs",   BINARY,  13, ALU,     LANES_SATURATED_MINUS(32, A, B))                  \
    X(ADDSU,    "addsu",  BINARY,  14, ALU,     CHOOSE(BELOW(BIT_NOT(B), A), K(~0), PLUS(A, B)))  \
    X(SUBSU,    "subsu",  BINARY,  15, ALU,     CHOOSE(BELOW(A, B), K(0), MINUS(A, B)))           \
    X(ADDSH,    "addsh",  BINARY,  16, ALU,     WITHIN(-32768, 32767, PLUS(A, B)))                \
    X(SUBSH,    "subsh",  BINARY,  17, ALU,     WITHIN(-32768, 32767, MINUS(A, B)))               \
    X(ADDSQ,    "addsq",  BINARY,  18, ALU,     WITHIN(-32768, 32767, PLUS(A, RIGHT(B, K(15)))))  \
    X(SUBSQ,    "subsq",  BINARY,  19, ALU,     WITHIN(-32768, 32767, MINUS(A, RIGHT(B, K(15))))) \
    X(SHLSH,    "shlsh",  BINARY,  20, ALU,     WITHIN(-32768, 32767, LEFT(A, COUNT(B))))         \
    X(SHRSH,    "shrsh",  BINARY,  21, ALU,     WITHIN(-32768, 32767, RIGHT(A, COUNT(B))))        \
    X(SHRSHU,   "shrshu", BINARY,  22, ALU,     WITHIN(0, 65535, RIGHT(A, COUNT(B))))             \
    X(SHRSB,    "shrsb",  BINARY,  23, ALU,     WITHIN(-128, 127, RIGHT(A, COUNT(B))))            \
    X(SHRSBU,   "shrsbu", BINARY,  24, ALU,     WITHIN(0, 255, RIGHT(A, COUNT(B))))               \
    X(MACW,     "macw",   TERNARY, 11, MUL,     PLUS(P, TIMES(A, B)))                             \
    X(MACHI,    "machi",  TERNARY, 15, WIDE,    PLUS(TIMES_HIGH(A, B), SUM_CARRY(A, B, P)))       \
    X(MACHIU,   "machiu", TERNARY, 19, WIDE,    PLUS(TIMES_HIGHU(A, B), SUM_CARRY(A, B, P)))      \
    X(MACS,     "macs",   TERNARY, 23, WIDE,    PAIR_TO_INT(PLUS(PLUS(TIMES_HIGH(A, B), SIGN(P)), \
                                                                 SUM_CARRY(A, B, P)),             \
                                                            PLUS(P, TIMES(A, B))))                \
    X(MACSU,    "macsu",  TERNARY, 27, WIDE,    PAIR_TO_UINT(BIT_OR(TIMES_HIGHU(A, B),            \
                                                                    SUM_CARRY(A, B, P)),          \
                                                             PLUS(P, TIMES(A, B))))               \
    X(SHRSW,    "shrsw",  TERNARY, 26, ALU,     PAIR_SHIFTED(RIGHT, PAIR_TO_INT, P, A, B))        \
    X(SHRSWU,   "shrswu", TERNARY, 31, ALU,     PAIR_SHIFTED(RIGHTU, PAIR_TO_UINT, P, A, B))

// The same operations for each size of lane: `n` bits, with the suffix S and codes from `c` on.
#define LE1_LANE_OPERATIONS(X, S, s, n, c)                                                        \
    X(VADD##S,    "vadd" s,    BINARY, (c) + 0,  ALU, LANES_PLUS(n, A, B))                        \
    X(VSUB##S,    "vsub" s,    BINARY, (c) + 1,  ALU, LANES_MINUS(n, A, B))                       \
    X(VADDS##S,   "vadds" s,   BINARY, (c) + 2,  ALU, LANES_SATURATED_PLUS(n, A, B))              \
    X(VSUBS##S,   "vsubs" s,   BINARY, (c) + 3,  ALU, LANES_SATURATED_MINUS(n, A, B))             \
    X(VADDSU##S,  "vaddsu" s,  BINARY, (c) + 4,  ALU, BIT_OR(LANES_PLUS(n, A, B),                 \
                                                             LANES_BELOW(n, BIT_NOT(B), A)))      \
    X(VSUBSU##S,  "vsubsu" s,  BINARY, (c) + 5,  ALU, MINUS(A, BLEND(LANES_BELOW(n, A, B), A, B)))\
    X(VMIN##S,    "vmin" s,    BINARY, (c) + 6,  ALU, BLEND(LANES_LESS(n, A, B), A, B))           \
    X(VMAX##S,    "vmax" s,    BINARY, (c) + 7,  ALU, BLEND(LANES_LESS(n, A, B), B, A))           \
    X(VMINU##S,   "vminu" s,   BINARY, (c) + 8,  ALU, BLEND(LANES_BELOW(n, A, B), A, B))          \
    X(VMAXU##S,   "vmaxu" s,   BINARY, (c) + 9,  ALU, BLEND(LANES_BELOW(n, A, B), B, A))          \
    X(VABDU##S,   "vabdu" s,   BINARY, (c) + 10, ALU, LANES_DISTANCE(n, A, B))                    \
    X(VCMPEQ##S,  "vcmpeq" s,  BINARY, (c) + 11, ALU, LANES_BELOW(n, BIT_XOR(A, B),               \
                                                                  K(LANE_ONES(n))))               \
    X(VCMPLT##S,  "vcmplt" s,  BINARY, (c) + 12, ALU, LANES_LESS(n, A, B))                        \
    X(VCMPLTU##S, "vcmpltu" s, BINARY, (c) + 13, ALU, LANES_BELOW(n, A, B))                       \
    X(VSHL##S,    "vshl" s,    BINARY, (c) + 14, ALU, LANES_LEFT(n, A, B))                        \
    X(VSHR##S,    "vshr" s,    BINARY, (c) + 15, ALU, LANES_RIGHT(n, A, B))                       \
    X(VSHRU##S,   "vshru" s,   BINARY, (c) + 16, ALU, LANES_RIGHTU(n, A, B))

#define LE1_SIMD_OPERATIONS(X)                                                                    \
    LE1_LANE_OPERATIONS(X, B, "b", 8, 25) LE1_LANE_OPERATIONS(X, H, "h", 16, 42)                  \
    X(VMULH,    "vmulh",  BINARY,  59, MUL,     BIT_OR(LOU(TIMES(A, B)),                          \
                                                       LEFT(TIMES(HIU(A), HIU(B)), K(16))))       \
    X(VDOTH,    "vdoth",  BINARY,  60, MUL,     PLUS(TIMES(LO(A), LO(B)), TIMES(HI(A), HI(B))))   \
    X(VSADB,    "vsadb",  BINARY,  61, ALU,     SUM_OF_BYTES(LANES_DISTANCE(8, A, B)))            \
    X(VSEL,     "vsel",   TERNARY,  6, ALU,     BLEND(P, A, B))                                   \
    X(VPERM,    "vperm",  TERNARY,  7, ALU,     PERMUTED(A, B, P))

// The only operation that reads the other cluster's registers.
#define LE1_CLUSTER_OPERATIONS(X)                                                                 \
    X(COPY,     "xcopy",  SINGLE,  62, ALU,     A)

// Each sets one of the four loop counters.
#define LE1_LOOP_OPERATIONS(X)                                                                    \
    X(LOOP0,    "loop0",  LOOP,     0, ALU,     A)                                                \
    X(LOOP1,    "loop1",  LOOP,     1, ALU,     A)                                                \
    X(LOOP2,    "loop2",  LOOP,     2, ALU,     A)                                                \
    X(LOOP3,    "loop3",  LOOP,     3, ALU,     A)                                                \
    X(LOOPI0,   "loopi0", SHORT_LOOP, 4, ALU,   B)                                                \
    X(LOOPI1,   "loopi1", SHORT_LOOP, 5, ALU,   B)                                                \
    X(LOOPI2,   "loopi2", SHORT_LOOP, 6, ALU,   B)                                                \
    X(LOOPI3,   "loopi3", SHORT_LOOP, 7, ALU,   B)

// One for each of a machine's custom units. Their semantics are the image's: see machine/custom.h.
#define LE1_CUSTOM_OPERATIONS(X)                                                                  \
    X(CUSTOM0,  "custom0", CUSTOM, 10, ALU,     K(0))                                             \
    X(CUSTOM1,  "custom1", CUSTOM, 11, ALU,     K(0))                                             \
    X(CUSTOM2,  "custom2", CUSTOM, 12, ALU,     K(0))                                             \
    X(CUSTOM3,  "custom3", CUSTOM, 13, ALU,     K(0))

// X(PIPE, name, UNIT whose place it takes, latency). A latency counts bundles from the one that
// makes a result to the first that may read it.
#define LE1_PIPES(X)                                                                              \
    X(NONE,    "Slot",       NONE,    LE1_LATENCY)                                                \
    X(ALU,     "ALU",        ALU,     LE1_LATENCY)                                                \
    X(MUL,     "Multiplier", MUL,     LE1_LATENCY)                                                \
    X(MEMORY,  "Memory",     MEMORY,  LE1_LATENCY)                                                \
    X(CONTROL, "Control",    CONTROL, LE1_LATENCY)                                                \
    X(FLOAT,   "Float",      MUL,     4)                                                          \
    X(DIVIDE,  "Divide",     MUL,     14)                                                         \
    X(WIDE,    "Wide",       MUL,     4)

// The second result of the CARRY form.
#define LE1_CARRIES(X)                                                                            \
    X(ADDCG, BIT_OR(BELOW(PLUS(A, B), A), BELOW(PLUS(PLUS(A, B), P), P)))                         \
    X(DIVS,  LESS(A, K(0)))
// clang-format on

#define LE1_CANONICAL_NAN 0x7fc00000U

// Shorthands, made of the primitives.
#define BIT_NOT(x) BIT_XOR(x, K(0xffffffff))
#define UNLESS(x) EQUAL(x, K(0))
#define COUNT(x) BIT_AND(x, K(31))
#define LO(x) RIGHT(LEFT(x, K(16)), K(16))
#define LOU(x) BIT_AND(x, K(0xffff))
#define SIGN(x) RIGHT(x, K(31))
#define HI(x) RIGHT(x, K(16))
#define HIU(x) RIGHTU(x, K(16))
#define BYTE(x) RIGHT(LEFT(x, K(24)), K(24))
#define BYTEU(x) BIT_AND(x, K(0xff))

typedef enum {
#define X(name, ...) LE1_##name,
    LE1_OPERATIONS(X)
#undef X
        LE1_OP_COUNT
} Le1Op;

typedef enum {
    LE1_UNIT_NONE,
    LE1_UNIT_ALU,
    LE1_UNIT_MUL,
    LE1_UNIT_MEMORY,
    LE1_UNIT_CONTROL,
    LE1_UNIT_COUNT
} Le1Unit;

// Each unit's own pipe has the unit's number.
typedef enum {
#define X(name, ...) LE1_PIPE_##name,
    LE1_PIPES(X)
#undef X
        LE1_PIPE_COUNT
} Le1Pipe;

typedef struct {
    const char *name;
    Le1Unit unit;
    uint32_t latency;
} Le1PipeInfo;

extern const Le1PipeInfo le1_pipes[LE1_PIPE_COUNT];

// Operands by form, in the field names of Le1Syllable. B is register b or the immediate.
typedef enum {
    LE1_FORM_NOP,
    LE1_FORM_ARITH,          // d = f(a, B)
    LE1_FORM_SELECT,         // d = f(a, B, p); no short immediate
    LE1_FORM_UNARY,          // d = f(a)
    LE1_FORM_FROM_LINK,      // d = link
    LE1_FORM_TO_LINK,        // link = a
    LE1_FORM_CARRY,          // d, q = f(a, b, p)
    LE1_FORM_FROM_PREDICATE, // d = p
    LE1_FORM_CONTEXT,        // d = f(the context's number)
    LE1_FORM_COMPARE,        // d, or q if to_predicate, = f(a, B)
    LE1_FORM_TO_PREDICATE,   // q = f(a)
    LE1_FORM_LOAD,           // d = memory[a + immediate]
    LE1_FORM_LOAD_LINK,      // link = memory[a + immediate]; always long
    LE1_FORM_STORE,          // memory[a + immediate] = b
    LE1_FORM_STORE_LINK,     // memory[a + immediate] = link; always long
    LE1_FORM_JUMP,           // to this syllable's address + immediate
    LE1_FORM_JUMP_LINK,      // to link
    LE1_FORM_BRANCH,         // as JUMP, if f(p)
    LE1_FORM_RETURN,         // r1 += immediate; to link
    LE1_FORM_HALT,
    LE1_FORM_SINGLE,  // d = f(a); this and the next two are the extensions' forms
    LE1_FORM_BINARY,  // d = f(a, b)
    LE1_FORM_TERNARY, // d = f(a, b, c)
    // The bundles from the next one to that `immediate` words on run a times, or n times.
    LE1_FORM_LOOP,
    LE1_FORM_SHORT_LOOP,
    LE1_FORM_CUSTOM, // d = f(a, b, c), on a unit that starts one operation a bundle
} Le1Form;

typedef struct {
    const char *mnemonic;
    Le1Form form;
    uint8_t code;
    Le1Pipe pipe;
    Le1Unit unit;
    const char *extension; // that a machine needs for it, or NULL
} Le1Operation;

extern const Le1Operation le1_operations[LE1_OP_COUNT];

// That of every operation of a built LE1, and the least.
enum { LE1_LATENCY = 2 };

#define LE1_CUSTOM_PREFIX "op:"
enum { LE1_CUSTOM_UNITS = LE1_CUSTOM3 - LE1_CUSTOM0 + 1 };

static inline bool le1_is_custom(Le1Op op) {
    return op >= LE1_CUSTOM0 && op <= LE1_CUSTOM3;
}

enum { LE1_LOOP_COUNTERS = 4 };

static inline bool le1_starts_loop(Le1Op op) {
    return op >= LE1_LOOP0 && op <= LE1_LOOPI3;
}

static inline uint32_t le1_loop_counter(Le1Op op) {
    return (op - LE1_LOOP0) % LE1_LOOP_COUNTERS;
}

// A context has one iterative divider, which starts an operation at most every so many bundles.
enum { LE1_DIVIDE_INTERVAL = 12 };

static inline bool le1_divides(Le1Op op) {
    return le1_operations[op].pipe == LE1_PIPE_DIVIDE;
}

// A custom operation has its own, in its definition.
static inline uint32_t le1_latency(Le1Op op) {
    return le1_pipes[le1_operations[op].pipe].latency;
}

// The bytes that a memory operation moves.
static inline uint32_t le1_access_bytes(Le1Op op) {
    switch (op) {
    case LE1_LDB:
    case LE1_LDBU:
    case LE1_STB:
        return 1;
    case LE1_LDH:
    case LE1_LDHU:
    case LE1_STH:
        return 2;
    default:
        return 4;
    }
}
