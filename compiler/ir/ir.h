// The compiler's own representation: SSA over 32-bit words, in the machine's operations and a few
// more. LLVM's types are gone; a condition is any word, true when not zero; compares give 0 or 1.
//
// A unit owns all its functions, blocks and values, and frees them together. A block's phis come
// first, with one argument for each predecessor, and its last value ends it. There are no lists of
// uses: ir_replace leaves a forwarding pointer, and ir_tidy follows those and drops dead code.
#pragma once

#include "compiler/ir/arena.h"
#include "machine/image.h"

// An IrOp is a Le1Op of the forms ARITH, UNARY, COMPARE, SINGLE, BINARY, TERNARY, LOAD (address) or
// STORE (address, data), or LE1_SLCT (if true, if false, condition), or one of these.
// It may also be a custom operation (three inputs), whose `number` is its latency.
#define IR_OPERATIONS(X)                                                                           \
    X(CONSTANT, "constant")   /* number; lies in no block */                                       \
    X(PARAMETER, "parameter") /* word `number` of the arguments; first in the entry block */       \
    X(FRAME, "frame")         /* r1; lies in no block */                                           \
    X(OBJECT, "object")       /* the address of the unit's object `number` */                      \
    X(LOCAL_ID, "local_id")   /* in dimension `number`; kernels only */                            \
    X(CONTEXT, "context")     /* the number of the context */                                      \
    X(OPAQUE, "opaque")       /* its argument, hidden from the optimiser */                        \
    X(MUL, "mul")             /* the low word of a product */                                      \
    X(MULHU, "mulhu")         /* the high word of an unsigned product */                           \
    X(DIVU, "divu")           /* never faults; any result for a divisor of zero */                 \
    X(PHI, "phi")                                                                                  \
    X(CALL, "call")       /* callee(arguments) */                                                  \
    X(RESULT, "result")   /* word `number` of the call that it follows */                          \
    X(FENCE, "fence")     /* no access of this work-item moves across it */                        \
    X(BARRIER, "barrier") /* kernels only */                                                       \
    X(LOOP, "loop") /* (trips): counter `number` of a hardware loop; its latch branches on it */   \
    X(JUMP, "jump") /* to successor 0 */                                                           \
    X(BRANCH, "branch") /* (condition): to successor 0 if true, else 1; number is IrOdds */        \
    X(RETURN, "return") /* (results); a function has exactly one */

enum {
    IR_BEFORE_FIRST = LE1_OP_COUNT - 1,
#define X(name, text) IR_##name,
    IR_OPERATIONS(X)
#undef X
        IR_OP_COUNT
};
typedef unsigned IrOp;

// Calls pass words in registers only; a function that needs more must be inlined.
enum { IR_MAX_PARAMETERS = 6, IR_MAX_RESULTS = 4 };

// Offsets from r1: the launcher's word, one that takes stores which must not happen, and spills.
enum { IR_FRAME_LAUNCHER = 0, IR_FRAME_SCRATCH = 4, IR_FRAME_SPILLS = 8 };

typedef enum { IR_ODDS_UNKNOWN, IR_ODDS_NEARLY_ALWAYS, IR_ODDS_NEARLY_NEVER, IR_ODDS_EVEN } IrOdds;

typedef enum {
    IR_SPACE_PRIVATE,
    IR_SPACE_GLOBAL,
    IR_SPACE_CONSTANT, // never written: the launch block too
    IR_SPACE_LOCAL,
    IR_SPACE_SPILL,
    IR_SPACE_ANY, // of a call or a fence
} IrSpace;

// What is known about a load or a store.
typedef struct {
    uint8_t space;
    bool is_volatile; // keeps its order, also among work-items; local atomics rely on that
    bool exclusive;   // no access with another known base touches its memory
    bool steady;      // a load that may leave its work-item loop if its address does
    uint16_t base;    // names the argument or variable that the address derives from; 0 if unknown
    uint16_t loop;    // which work-item loop it is in, from 1,
    uint16_t item;    // and which of that loop's interleaved work-items makes it
} IrAccess;

typedef struct IrValue IrValue;
typedef struct IrBlock IrBlock;
typedef struct IrFunction IrFunction;
typedef struct IrUnit IrUnit;
typedef struct IrLoop IrLoop;

struct IrValue {
    IrOp op;
    uint32_t id;     // below its function's value_count
    uint32_t number; // see the operations
    uint32_t zeros;  // bits known to be zero
    uint32_t place;  // indexes the unit's places
    uint32_t count;
    IrValue **args;
    uint32_t capacity; // of `args`
    IrAccess access;
    IrFunction *callee;
    IrBlock *block;
    IrValue *previous, *next;
    IrValue *replacement;
};

typedef LIST(IrValue *) IrValues;
typedef LIST(IrBlock *) IrBlocks;

struct IrBlock {
    uint32_t id; // its index in the function's blocks
    IrFunction *function;
    IrValue *first, *last;
    IrBlocks predecessors;
    IrBlock *successors[2];
    uint32_t successor_count;
    // Set by compiler/ir/flow.h.
    IrBlock *dominator, *post_dominator;
    uint32_t tree_first, tree_last;
    IrLoop *loop;
    double frequency;
    // Of the loop that it heads, where its maker knows; else 0.
    double trips;
    uint16_t item_loop;
};

struct IrFunction {
    IrUnit *unit;
    const char *name;
    uint32_t parameter_count, result_count;
    bool is_pure; // always returns, never faults, and its results follow from its arguments alone
    bool is_cold; // rarely called, so it saves the registers that it uses
    bool expands; // worth inlining where it runs often
    IrBlocks blocks; // the entry first, which has no predecessor
    uint32_t value_count;
    GHashTable *constants;
    IrValue *frame;
};

// A variable on the stack.
typedef struct {
    uint32_t bytes, alignment;
    bool per_item;   // a private variable of the kernel itself; not local memory, nor a callee's
    uint32_t copies; // of one that is per item; set with the work-item loops
} IrObject;

struct IrUnit {
    Arena *arena;
    // The kernel first. Its one parameter is the group's linear index.
    LIST(IrFunction *) functions;
    IrFunction *divide; // computes IR_DIVU; set if any divisor is not a constant
    LIST(IrObject) objects;
    LIST(Le1Place) places; // place 0 is unknown; the text lies in the arena
    GBytes *constants;     // for Le1Image, like the next two
    bool prints, synchronizes;
    bool flushes; // subnormal results of float +, -, * and /, under -cl-denorms-are-zero
    bool has_wide_arithmetic; // as lowered: 64-bit operations that `mac` may do better
};

IrUnit *ir_unit_new(void);
void ir_unit_free(IrUnit *unit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IrUnit, ir_unit_free)

// Adds a function with an empty entry block.
IrFunction *ir_function_new(IrUnit *unit, const char *name);
IrBlock *ir_block_new(IrFunction *function);
IrValue *ir_constant(IrFunction *function, uint32_t number);

// Where new values go: before `before`, or at the end of `block` if that is NULL.
typedef struct {
    IrBlock *block;
    IrValue *before;
    uint32_t place;
} IrCursor;

// Adds a value exactly as given; the caller sets any other field.
IrValue *ir_add(IrCursor *at, IrOp op, uint32_t count, IrValue *const *args);
IrValue *ir_unary(IrCursor *at, IrOp op, IrValue *a);
IrValue *ir_binary(IrCursor *at, IrOp op, IrValue *a, IrValue *b);
IrValue *ir_with_number(IrCursor *at, IrOp op, IrValue *a, uint32_t b);
IrValue *ir_select(IrCursor *at, IrValue *condition, IrValue *if_true, IrValue *if_false);
// Fills `results` with the callee's result_count words.
void ir_call(IrCursor *at, IrFunction *callee, IrValue *const *args, IrValue **results);

// Adds a phi without arguments. Once the block has all its predecessors, give it one for each.
IrValue *ir_phi(IrBlock *block);
void ir_append_arg(IrValue *value, IrValue *arg);

// These end the cursor's block, and append it to the targets' predecessors. The targets differ.
void ir_jump(IrCursor *at, IrBlock *target);
IrValue *ir_branch(IrCursor *at, IrValue *condition, IrBlock *if_true, IrBlock *if_false);

// Takes `value` out of its block; its uses will read `replacement` after ir_tidy.
void ir_replace(IrValue *value, IrValue *replacement);

void ir_print(GString *text, const IrFunction *function);

#define IR_EACH_BLOCK(block, function) LIST_EACH (IrBlock *, block, (function)->blocks)
// The body may remove or move the current value.
#define IR_EACH_VALUE(value, block)                                                                \
    for (IrValue *value = (block)->first, *value##_next;                                           \
         value && (value##_next = value->next, true); value = value##_next)
#define IR_EACH_PHI(phi, block)                                                                    \
    for (IrValue *phi = (block)->first, *phi##_next;                                               \
         phi && phi->op == IR_PHI && (phi##_next = phi->next, true); phi = phi##_next)
#define IR_EACH_ARG(i, value) for (uint32_t i = 0; i < (value)->count; i++)

static inline bool ir_is_constant(const IrValue *value) {
    return value->op == IR_CONSTANT;
}

static inline bool ir_is_number(const IrValue *value, uint32_t number) {
    return value->op == IR_CONSTANT && value->number == number;
}

static inline bool ir_has_form(const IrValue *value, Le1Form form) {
    return value->op < LE1_OP_COUNT && le1_operations[value->op].form == form;
}
