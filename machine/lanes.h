// Shorthands for the semantics of saturating, 64-bit and sub-word operations, made of the operation
// table's primitives. The last work on all lanes of `n` bits at once, keeping carries inside their
// lanes. Lane 0 is a word's lowest. A *mask* has each lane all ones or all zeros.
#pragma once

// Evaluates `value` once for `body`.
#define LET(name, value, body)                                                                     \
    __extension__({                                                                                \
        __auto_type const name = (value);                                                          \
        body;                                                                                      \
    })

#define WITHIN(low, high, x)                                                                       \
    LET(plain_, x,                                                                                 \
        CHOOSE(LESS(plain_, K(low)), K(low), CHOOSE(LESS(K(high), plain_), K(high), plain_)))

// What the low word of x * y + z carries into the high one.
#define SUM_CARRY(x, y, z) BELOW(PLUS(z, TIMES(x, y)), z)

// The 64-bit number high:low, saturated to a word.
#define PAIR_TO_INT(high, low)                                                                     \
    LET(high_, high,                                                                               \
        LET(low_, low,                                                                             \
            CHOOSE(EQUAL(high_, SIGN(low_)), low_, BIT_XOR(SIGN(high_), K(0x7fffffff)))))
#define PAIR_TO_UINT(high, low) CHOOSE(high, K(~0), low)

// The same after a shift by `count` modulo 64. Bits cross in two steps, since 32 is no count.
#define PAIR_SHIFTED(SHIFT, SATURATE, high, low, count)                                            \
    LET(upper_, SHIFT(high, COUNT(count)),                                                         \
        CHOOSE(BIT_AND(count, K(32)), upper_,                                                      \
               SATURATE(upper_, BIT_OR(RIGHTU(low, COUNT(count)),                                  \
                                       LEFT(LEFT(high, K(1)), COUNT(BIT_NOT(count)))))))

// The bits of x where `mask` is set, else those of y.
#define BLEND(mask, x, y) BIT_XOR(y, BIT_AND(mask, BIT_XOR(x, y)))

// Numbers: one full lane, and the lowest and the highest bit of each.
#define LANE_FULL(n) (0xffffffffU >> (32 - (n)))
#define LANE_ONES(n) (0xffffffffU / LANE_FULL(n))
#define LANE_TOPS(n) (LANE_ONES(n) << ((n) - 1))

#define LANES_TOP(n, x) BIT_AND(x, K(LANE_TOPS(n)))
#define LANES_REST(n, x) BIT_AND(x, K(~LANE_TOPS(n)))
#define LANES_SIGN(n, x) RIGHTU(LANES_TOP(n, x), K((n) - 1))
#define LANES_NEGATIVE(n, x) TIMES(LANES_SIGN(n, x), K(LANE_FULL(n)))

#define LANES_PLUS(n, x, y)                                                                        \
    BIT_XOR(PLUS(LANES_REST(n, x), LANES_REST(n, y)), LANES_TOP(n, BIT_XOR(x, y)))
#define LANES_MINUS(n, x, y) BIT_NOT(LANES_PLUS(n, BIT_NOT(x), y))

// x < y where ~x + y carries, which is the top bit of their mean.
#define LANES_BELOW(n, x, y)                                                                       \
    LET(not_, BIT_NOT(x),                                                                          \
        LANES_NEGATIVE(n, PLUS(BIT_AND(not_, y), LANES_REST(n, RIGHTU(BIT_XOR(not_, y), K(1))))))
#define LANES_LESS(n, x, y) LANES_BELOW(n, BIT_XOR(x, K(LANE_TOPS(n))), BIT_XOR(y, K(LANE_TOPS(n))))

// Exchanging the lanes where x is below y leaves no borrow.
#define LANES_DISTANCE(n, x, y)                                                                    \
    LET(swap_, BIT_AND(LANES_BELOW(n, x, y), BIT_XOR(x, y)),                                       \
        MINUS(BIT_XOR(x, swap_), BIT_XOR(y, swap_)))

// A signed result overflows if it `may` and its sign is not x's; it then stops at x's end.
#define LANES_SATURATED(n, x, wrapped, may)                                                        \
    LET(wrapped_, wrapped,                                                                         \
        BLEND(LANES_NEGATIVE(n, BIT_AND(may, BIT_XOR(x, wrapped_))),                               \
              PLUS(LANES_SIGN(n, x), K(~LANE_TOPS(n))), wrapped_))
#define LANES_SATURATED_PLUS(n, x, y)                                                              \
    LANES_SATURATED(n, x, LANES_PLUS(n, x, y), BIT_NOT(BIT_XOR(x, y)))
#define LANES_SATURATED_MINUS(n, x, y) LANES_SATURATED(n, x, LANES_MINUS(n, x, y), BIT_XOR(x, y))

// All lanes shift by one count, modulo n. LANES_KEPT is the bits that a right shift keeps.
#define LANES_COUNT(n, y) BIT_AND(y, K((n) - 1))
#define LANES_KEPT(n, y) TIMES(RIGHTU(K(LANE_FULL(n)), LANES_COUNT(n, y)), K(LANE_ONES(n)))
#define LANES_LEFT(n, x, y) LEFT(BIT_AND(x, LANES_KEPT(n, y)), LANES_COUNT(n, y))
#define LANES_RIGHTU(n, x, y) BIT_AND(RIGHTU(x, LANES_COUNT(n, y)), LANES_KEPT(n, y))
#define LANES_RIGHT(n, x, y)                                                                       \
    LET(signs_, LANES_NEGATIVE(n, x), BIT_XOR(LANES_RIGHTU(n, BIT_XOR(x, signs_), y), signs_))

#define SUM_OF_BYTES(x)                                                                            \
    LET(bytes_, x,                                                                                 \
        HIU(TIMES(PLUS(BIT_AND(bytes_, K(0xff00ff)), BIT_AND(RIGHTU(bytes_, K(8)), K(0xff00ff))),  \
                  K(0x10001))))

// Each byte of `picks` takes byte 0 to 3 of x or, from 4 to 7, of y; with bit 3 set it takes zero.
enum { LE1_PICK_SECOND = 4, LE1_PICK_ZERO = 8 };
#define PICKED(x, y, picks, at)                                                                    \
    LEFT(BYTEU(RIGHTU(CHOOSE(BIT_AND(picks, K(LE1_PICK_SECOND << (at))), y, x),                    \
                      BIT_AND(RIGHTU(shifts_, K(at)), K(24)))),                                    \
         K(at))
#define PERMUTED(x, y, picks)                                                                      \
    LET(shifts_, LEFT(picks, K(3)),                                                                \
        BIT_AND(BIT_OR(BIT_OR(PICKED(x, y, picks, 0), PICKED(x, y, picks, 8)),                     \
                       BIT_OR(PICKED(x, y, picks, 16), PICKED(x, y, picks, 24))),                  \
                LANES_NEGATIVE(8, BIT_NOT(LEFT(picks, K(4))))))
