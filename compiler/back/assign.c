// Gives registers to variables in the order in which they start, the lowest free one first. That
// keeps a callee's registers few and low, and what lives across a call clear of them.
#include "compiler/back/code.h"

#include <math.h>

typedef struct {
    uint64_t *bits; // for each register, a bit for each position
    uint32_t words;
} Occupancy;

static uint64_t part_of(Range range, uint32_t word) {
    uint64_t bits = UINT64_MAX;
    if (word == range.from / 64)
        bits &= UINT64_MAX << range.from % 64;
    return word == range.to / 64 ? bits & UINT64_MAX >> (63 - range.to % 64) : bits;
}

static bool is_free(const Occupancy *occupancy, Reg reg, const Variable *variable) {
    const uint64_t *bits = occupancy->bits + (size_t)reg * occupancy->words;
    for (uint32_t i = variable->ranges.count; i-- > 0;) {
        Range range = variable->ranges.items[i];
        for (uint32_t word = range.from / 64; word <= range.to / 64; word++)
            if (bits[word] & part_of(range, word))
                return false;
    }
    return true;
}

static void occupy(Occupancy *occupancy, Reg reg, Variable *variable) {
    uint64_t *bits = occupancy->bits + (size_t)reg * occupancy->words;
    LIST_EACH (Range, range, variable->ranges)
        for (uint32_t word = range.from / 64; word <= range.to / 64; word++)
            bits[word] |= part_of(range, word);
    variable->home = reg;
}

static uint32_t start_of(const Variable *variable) {
    return variable->ranges.items[variable->ranges.count - 1].from;
}

static int by_start(const void *left, const void *right) {
    return (int)start_of(*(Variable *const *)left) - (int)start_of(*(Variable *const *)right);
}

static bool covers(const Variable *variable, uint32_t position) {
    LIST_EACH (Range, range, variable->ranges)
        if (range.from <= position && position <= range.to)
            return true;
    return false;
}

// Marks `homeless`, or a rival that earns its register less, to be spilled.
static void mark_victim(GPtrArray *order, uint32_t index) {
    Variable *homeless = order->pdata[index], *victim = homeless;
    double lowest = spill_density(homeless);
    for (uint32_t i = 0; i < index; i++) {
        Variable *rival = order->pdata[i];
        if (rival->class != homeless->class || !covers(rival, start_of(homeless)))
            continue;
        if (spill_density(rival) < lowest) {
            lowest = spill_density(rival);
            victim = rival;
        }
    }
    g_assert(!isinf(lowest));
    victim->spills = true;
}

static bool try_to_assign(Routine *routine) {
    Occupancy occupancy = {.words = routine->positions / 64 + 1};
    g_autofree uint64_t *bits = occupancy.bits = g_new0(uint64_t, REG_LINK *occupancy.words);
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    for (Reg reg = 0; reg < routine->variables.count; reg++) {
        Variable *variable = variable_of(routine, reg);
        if (reg < REG_LINK)
            occupy(&occupancy, reg, variable);
        else if (variable->ranges.count)
            g_ptr_array_add(order, variable);
    }
    g_ptr_array_sort(order, by_start);
    bool assigned = true;
    for (uint32_t i = 0; i < order->len; i++) {
        Variable *variable = order->pdata[i];
        Range registers = class_registers(routine->program, variable->class);
        Reg reg = registers.from;
        if (variable->hint >= registers.from && variable->hint < registers.to &&
            is_free(&occupancy, variable->hint, variable))
            reg = variable->hint;
        while (reg < registers.to && !is_free(&occupancy, reg, variable))
            reg++;
        if (reg < registers.to) {
            occupy(&occupancy, reg, variable);
        } else {
            mark_victim(order, i);
            assigned = false;
        }
    }
    return assigned;
}

// Keeps `reg` in the frame from the routine's start to its return, through the word `via`.
static void preserve(Routine *routine, Reg reg, Reg via, Instructions *saves,
                     Instructions *restores) {
    uint32_t slot = routine->program->frame_bytes;
    routine->program->frame_bytes += 4;
    if (reg != via)
        code_add(routine, saves, (Instruction){LE1_MFB, via, .sources[SOURCE_P] = reg});
    code_add(routine, saves, code_frame_access(LE1_STW, via, slot, 0));
    // Restoring runs backwards.
    if (reg != via)
        code_add(routine, restores, (Instruction){LE1_CMPNE, reg, {via}});
    code_add(routine, restores, code_frame_access(LE1_LDW, via, slot, 0));
}

// A cold routine changes only its arguments and results, so that hot code can ignore its calls.
static void preserve_registers(Routine *routine) {
    const IrFunction *function = routine->function;
    Arena *arena = routine->program->arena;
    uint32_t passed = MAX(function->parameter_count, function->result_count);
    Reg spare = REG_FIRST_FREE + passed;
    Instructions saves = {0}, restores = {0};
    for (Reg reg = spare; reg < REG_LINK; reg++)
        if (reg == spare || routine->clobbers & reg_bit(reg))
            preserve(routine, reg, reg < REG_FIRST_PREDICATE ? reg : spare, &saves, &restores);
    routine->clobbers = reg_passing(passed);
    LIST_EACH (Instruction *, instruction, routine->blocks.items[0]->code)
        LIST_ADD(arena, saves, instruction);
    routine->blocks.items[0]->code = saves;
    LIST_EACH (Block *, block, routine->blocks) {
        if (block->successor_count)
            continue;
        Instruction *end = block->code.items[--block->code.count];
        for (uint32_t i = restores.count; i-- > 0;)
            LIST_ADD(arena, block->code, restores.items[i]);
        LIST_ADD(arena, block->code, end);
    }
}

void assign_registers(Routine *routine) {
    for (live_analyse(routine); !try_to_assign(routine); live_analyse(routine)) {
        for (Reg reg = 0; reg < routine->variables.count; reg++)
            variable_of(routine, reg)->home = reg;
        spill_marked(routine);
    }
    rename_to_homes(routine);
    routine->clobbers = reg_passing(routine->function->result_count);
    LIST_EACH (Block *, block, routine->blocks)
        LIST_EACH (Instruction *, instruction, block->code)
            routine->clobbers |= instruction->clobbers | reg_bit(instruction->result);
    routine->clobbers &= ~(reg_bit(0) | reg_bit(REG_LINK));
    if (routine->function->is_cold)
        preserve_registers(routine);
    LIST_EACH (Block *, block, routine->blocks)
        LIST_EACH (Instruction *, instruction, block->code)
            instruction->cluster = code_cluster(routine, instruction);
}
