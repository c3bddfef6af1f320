// What the scheduler orders: a run of blocks that always execute together.
//
// Between two of them lies a *detour*: a branch to side blocks that all come back to the next. The
// detour is one node, which reads and writes whatever its blocks do. So independent work moves
// past it in both directions, and detours move past each other, with no speculation and no copies.
#pragma once

#include "compiler/back/code.h"

typedef struct {
    uint32_t to, latency;
} Edge;

// What one write of a variable, or its arrival in the region, holds until it is last read.
typedef struct {
    uint32_t id; // below its region's life_count
    RegClass class;
    LIST(uint32_t) readers; // in order; the count of nodes stands for what follows the region
} Life;

typedef struct {
    Instruction *instruction;
    uint32_t words;     // of the instruction
    Range side;         // a detour's blocks, by id, up to the one that they come back to
    uint32_t side_edge; // which successor leads to them
    Regs reads, writes; // besides the instruction's own sources and result
    Regs spoils;        // what a detour writes only for itself
    LIST(const IrTouch *) touches;
    LIST(Edge) successors;
    uint32_t predecessor_count;
    uint32_t height; // the cycles from its issue to the region's end, at least
    LIST(Life *) read_lives, written_lives;
} Node;

typedef struct {
    const BackOptions *options;
    Arena *arena;
    LIST(Node) nodes; // in their original order
    bool ends_in_control;
    LIST(Life *) arriving;
    uint32_t life_count;
    uint32_t limit[CLASS_COUNT]; // registers that the region's own lives may take
} Region;

// depend.c: finds the edges, heights and lives. `scratch` has a NULL for each variable.
typedef struct Usage Usage;
void region_find_dependences(Region *region, const Routine *routine, const Block *first,
                             const Block *last, Usage **scratch);

typedef struct {
    uint32_t cycles, bound; // what the order takes, and what no order can beat
    uint32_t peak[CLASS_COUNT];
} Outcome;

// list.c: fills `order` with the nodes in the order of issue.
Outcome region_schedule(const Region *region, bool thorough, uint32_t *order);
