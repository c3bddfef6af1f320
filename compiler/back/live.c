// Where each variable is live. From every read that its block does not supply, paths are followed
// back to the writes, so the work is in proportion to the answer.
#include "compiler/back/code.h"

#include <string.h>

typedef struct {
    Blocks readers, writers;
} Occurrences;

static bool ends_with(const Blocks *blocks, const Block *block) {
    return blocks->count && blocks->items[blocks->count - 1] == block;
}

static void note_occurrences(Routine *routine, Arena *arena, Block *block, Occurrences *all) {
    Reg regs[MAX_OPERANDS];
    LIST_EACH (Instruction *, instruction, block->code) {
        for (uint32_t i = code_reads(instruction, regs); i-- > 0;) {
            Occurrences *of = &all[regs[i]];
            variable_of(routine, regs[i])->cost += block->frequency;
            if (!ends_with(&of->writers, block) && !ends_with(&of->readers, block))
                LIST_ADD(arena, of->readers, block);
        }
        for (uint32_t i = code_writes(instruction, regs); i-- > 0;) {
            Variable *variable = variable_of(routine, regs[i]);
            variable->cost += block->frequency;
            variable->definitions++;
            variable->definition = instruction;
            if (!ends_with(&all[regs[i]].writers, block))
                LIST_ADD(arena, all[regs[i]].writers, block);
        }
    }
}

static bool add_once(Routine *routine, Regs *regs, Reg reg) {
    if (regs->count && regs->items[regs->count - 1] == reg)
        return false;
    LIST_ADD(routine->program->arena, *regs, reg);
    return true;
}

static void find_live_sets(Routine *routine, Arena *arena, Occurrences *all) {
    Reg *written = ARENA_NEW(arena, Reg, routine->blocks.count);
    for (Reg reg = 0; reg < routine->variables.count; reg++) {
        Blocks *pending = &all[reg].readers;
        if (variable_of(routine, reg)->class == CLASS_FIXED)
            continue;
        LIST_EACH (Block *, block, all[reg].writers)
            written[block->id] = reg;
        while (pending->count) {
            Block *block = pending->items[--pending->count];
            if (add_once(routine, &block->live_in, reg))
                LIST_EACH (Block *, before, block->predecessors)
                    if (add_once(routine, &before->live_out, reg) && written[before->id] != reg)
                        LIST_ADD(arena, *pending, before);
        }
    }
}

// Makes `reg` live from the block's start to `to`. A write that is found later cuts that short.
static void open_range(Routine *routine, Reg reg, const Block *block, uint32_t to) {
    Variable *variable = variable_of(routine, reg);
    Range *last =
        variable->ranges.count ? &variable->ranges.items[variable->ranges.count - 1] : NULL;
    if (last && last->from == to + 1)
        last->from = block->start;
    else
        LIST_ADD(routine->program->arena, variable->ranges, {block->start, to});
}

static void find_ranges(Routine *routine, Block *block, bool *is_live) {
    uint32_t live[CLASS_COUNT + 1] = {0};
    Reg regs[MAX_OPERANDS];
    LIST_EACH (Reg, reg, block->live_out) {
        open_range(routine, reg, block, block->start + 2 * block->code.count + 1);
        is_live[reg] = true;
        live[variable_of(routine, reg)->class]++;
    }
    memcpy(block->peak, live, sizeof block->peak);
    for (uint32_t at = block->code.count; at-- > 0;) {
        uint32_t position = block->start + 2 * at;
        for (int writes = 1; writes >= 0; writes--) {
            uint32_t count = (writes ? code_writes : code_reads)(block->code.items[at], regs);
            for (uint32_t i = 0; i < count; i++) {
                RegClass class = variable_of(routine, regs[i])->class;
                if (is_live[regs[i]] || class == CLASS_FIXED)
                    continue;
                open_range(routine, regs[i], block, position + writes);
                is_live[regs[i]] = true;
                live[class]++;
                block->peak[class] = MAX(block->peak[class], live[class]);
            }
            for (uint32_t i = 0; writes && i < count; i++) {
                Variable *variable = variable_of(routine, regs[i]);
                if (!is_live[regs[i]])
                    continue;
                variable->ranges.items[variable->ranges.count - 1].from = position + 1;
                is_live[regs[i]] = false;
                live[variable->class]--;
            }
        }
    }
    LIST_EACH (Reg, reg, block->live_in)
        is_live[reg] = false;
}

void live_analyse(Routine *routine) {
    g_autoptr(Arena) arena = arena_new();
    Occurrences *all = ARENA_NEW(arena, Occurrences, routine->variables.count);
    bool *is_live = ARENA_NEW(arena, bool, routine->variables.count);
    for (Reg reg = 0; reg < routine->variables.count; reg++) {
        Variable *variable = variable_of(routine, reg);
        variable->ranges.count = variable->definitions = 0;
        variable->cost = 0;
    }
    routine->positions = 0;
    LIST_EACH (Block *, block, routine->blocks) {
        block->live_in.count = block->live_out.count = 0;
        block->start = routine->positions;
        routine->positions += 2 * block->code.count + 2;
        note_occurrences(routine, arena, block, all);
    }
    find_live_sets(routine, arena, all);
    for (uint32_t id = routine->blocks.count; id-- > 0;)
        find_ranges(routine, routine->blocks.items[id], is_live);
}

void live_add_pressure(uint32_t *pressure, const Variable *variable) {
    LIST_EACH (Range, range, variable->ranges)
        for (uint32_t position = range.from; position <= range.to; position++)
            pressure[position]++;
}
