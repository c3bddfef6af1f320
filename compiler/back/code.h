// Machine code before it is packed into bundles: blocks of instructions that run one by one.
// Scheduling only reorders them; packing then finds the bundles again, so spill code and moves can
// be added at any time and the result still keeps the schedule rules.
#pragma once

#include "compiler/back/back.h"
#include "compiler/ir/effects.h"
#include "machine/syllable.h"

// The machine's registers come first. r0 also stands for "none".
typedef uint32_t Reg;
enum {
    REG_FIRST_FREE = 2, // arguments and results start here
    REG_FIRST_PREDICATE = LE1_REGISTERS,
    REG_LINK = REG_FIRST_PREDICATE + LE1_PREDICATES,
    REG_FIRST_VIRTUAL,
};
typedef LIST(Reg) Regs;
__extension__ typedef unsigned __int128 RegMask;

// A word's class is its cluster's number.
typedef enum {
    CLASS_WORD,
    CLASS_SECOND_WORD,
    CLASS_PREDICATE,
    CLASS_COUNT,
    CLASS_FIXED = CLASS_COUNT
} RegClass;

typedef struct Routine Routine;
typedef struct Block Block;

enum { SOURCE_A, SOURCE_B, SOURCE_P, SOURCE_COUNT };

typedef struct {
    Le1Op op;
    Reg result, sources[SOURCE_COUNT];
    bool has_immediate;
    int32_t immediate;
    uint32_t place;
    uint32_t cluster;         // follows from its operands; see code_cluster
    RegMask passes, clobbers; // what a call or a return hands over, and what a call changes
    Routine *callee;
    IrTouch touch;
    // Accesses with the same bank root lie `bank_offset` bytes apart, as far as banks can tell.
    uint32_t bank_root;
    int32_t bank_offset;
    uint32_t latency; // of a custom operation
} Instruction;
typedef LIST(Instruction *) Instructions;
typedef LIST(Block *) Blocks;

// A block with two successors ends in a `br` to the first, or in a nop if it is the latch of a
// hardware loop. Jumps are left to the packer.
struct Block {
    uint32_t id; // its index in the routine's order
    Instructions code;
    Block *successors[2];
    uint32_t successor_count;
    Blocks predecessors;
    double frequency;
    uint32_t depth; // of loops
    uint32_t aside; // 1 if an unlikely branch leads to it, 2 if a rare one; those go last
    bool is_rare;
    // Set by live_analyse.
    Regs live_in, live_out;
    uint32_t start;
    uint32_t peak[CLASS_COUNT];
    // Set while packing.
    uint32_t bundle;
    Block *loop_end; // stands for the last bundle of the hardware loop that it heads
    bool is_far;     // its branch cannot reach
};

// Positions `from` to `to`, both included. An instruction reads at an even one and writes after it.
typedef struct {
    uint32_t from, to;
} Range;

typedef struct {
    RegClass class;
    bool is_brief; // lives only beside one instruction, so spilling it would gain nothing
    bool spills;
    LIST(Range) ranges; // latest first
    double cost;        // of spilling it
    uint32_t definitions;
    Instruction *definition;
    Reg home; // the register that it was joined with or assigned to
    Reg hint;
} Variable;

typedef struct {
    Arena *arena;
    const BackOptions *options;
    LIST(Routine *) routines; // callees before their callers
    uint32_t frame_bytes;
    GString *passes;
} Program;

struct Routine {
    Program *program;
    const IrFunction *function; // NULL for the launcher
    Blocks blocks;
    LIST(Variable) variables; // by Reg
    uint32_t positions;
    RegMask clobbers;
    double calls; // estimated, for each group
    // Estimates for one call: all cycles, and those that registers might save.
    double cycles, crowded_cycles;
};

static inline RegMask reg_bit(Reg reg) {
    return (RegMask)1 << reg;
}

// The first `count` registers of those that pass arguments and results.
static inline RegMask reg_passing(uint32_t count) {
    return (reg_bit(count) - 1) << REG_FIRST_FREE;
}

static inline Variable *variable_of(const Routine *routine, Reg reg) {
    return &routine->variables.items[reg];
}

static inline bool is_control(const Instruction *instruction) {
    return le1_operations[instruction->op].unit == LE1_UNIT_CONTROL;
}

static inline uint32_t code_latency(const Instruction *instruction) {
    return le1_is_custom(instruction->op) ? instruction->latency : le1_latency(instruction->op);
}

static inline bool is_move(const Instruction *instruction) {
    return instruction->op == LE1_ADD && !instruction->has_immediate &&
           !instruction->sources[SOURCE_B];
}

// code.c
Routine *routine_new(Program *program, const IrFunction *function);
// Copies the code and the variables, but not where those are live.
Routine *routine_copy(const Routine *routine);
// The finished routine of `function`, or NULL.
Routine *routine_of(const Program *program, const IrFunction *function);
Block *routine_new_block(Routine *routine);
Reg routine_new_variable(Routine *routine, RegClass class);
// Puts the blocks in reverse postorder with each loop in one piece, and lists their predecessors.
void routine_order_blocks(Routine *routine);
void routine_print(const Routine *routine, const char *pass);
// The first and one past the last register of a class that values may take.
Range class_registers(const Program *program, RegClass class);
Instruction *code_add(Routine *routine, Instructions *code, Instruction instruction);
// A load to or a store from `reg`, at `offset` in the frame.
Instruction code_frame_access(Le1Op op, Reg reg, uint32_t offset, uint32_t place);
// Lists the registers that an instruction reads or writes, but not r0, and returns how many.
enum { MAX_OPERANDS = REG_FIRST_VIRTUAL + SOURCE_COUNT };
uint32_t code_reads(const Instruction *instruction, Reg regs[MAX_OPERANDS]);
uint32_t code_writes(const Instruction *instruction, Reg regs[MAX_OPERANDS]);
// The class of an instruction's result, or else of a word that it reads.
RegClass code_cluster(const Routine *routine, const Instruction *instruction);
uint32_t code_words(const Instruction *instruction);
// Whether it gives the same result anywhere: a constant, an argument or an address in the frame.
bool code_is_repeatable(const Instruction *instruction);

// The passes, in order.
void select_instructions(Routine *routine);
void live_analyse(Routine *routine);
// Counts a variable in `pressure`, at each position where it is live.
void live_add_pressure(uint32_t *pressure, const Variable *variable);
void coalesce_moves(Routine *routine);
void split_into_clusters(Routine *routine);
// Gives each variable's uses to its home, and drops the moves that this makes needless.
void rename_to_homes(Routine *routine);
// Leaves `spare` words free everywhere, for the scheduler to overlap work with. Returns whether
// anything had to be spilled.
bool spill_to_fit(Routine *routine, uint32_t spare);
// Spills the variables that are marked so.
void spill_marked(Routine *routine);
double spill_density(const Variable *variable);
void schedule_routine(Routine *routine);
void share_reloads(Routine *routine);
void assign_registers(Routine *routine);
bool emit_image(Program *program, Le1Image *image, GError **error);
