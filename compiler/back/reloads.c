// A spilled value is loaded, or made again, for each of its uses, and scheduling then brings those
// of interleaved work-items close together. Where a register can be spared in between, a later one
// gives way to what an earlier one, or the spill's own store, still holds.
#include "compiler/back/code.h"

// How many instructions back a reload looks; and the registers left for ranges that pack badly.
enum { WINDOW = 64, SLACK = 2 };

typedef struct {
    Routine *routine;
    const Block *block;
    uint32_t *pressure[CLASS_PREDICATE]; // by class of words, then by position
} Sharer;

// Whether `reg` is written once, in this block, and lives in one range from there on.
static bool is_plain(const Sharer *sharer, Reg reg) {
    const Variable *variable = variable_of(sharer->routine, reg);
    return reg >= REG_FIRST_VIRTUAL && variable->definitions == 1 && variable->ranges.count == 1 &&
           variable->ranges.items[0].from > sharer->block->start;
}

static bool is_spill_access(const Instruction *instruction) {
    return instruction->touch.access.space == IR_SPACE_SPILL;
}

// The variable that `earlier` leaves with the value that `reload` would give, or 0.
static Reg holder_after(const Instruction *earlier, const Instruction *reload) {
    if (earlier->immediate != reload->immediate ||
        earlier->sources[SOURCE_A] != reload->sources[SOURCE_A])
        return 0;
    if (is_spill_access(earlier) && is_spill_access(reload))
        return earlier->op == LE1_STW ? earlier->sources[SOURCE_B] : earlier->result;
    return earlier->op == reload->op && code_is_repeatable(earlier) ? earlier->result : 0;
}

// Stretches `holder` over the life of `reg`, if registers allow.
static void take_over(Sharer *sharer, Reg holder, Reg reg) {
    Variable *kept = variable_of(sharer->routine, holder),
             *lost = variable_of(sharer->routine, reg);
    if (!is_plain(sharer, holder) || kept->class != lost->class)
        return;
    Range registers = class_registers(sharer->routine->program, kept->class);
    Range *range = &kept->ranges.items[0], later = lost->ranges.items[0];
    uint32_t *pressure = sharer->pressure[kept->class];
    for (uint32_t position = range->to + 1; position < later.from; position++)
        if (pressure[position] + SLACK >= registers.to - registers.from)
            return;
    for (uint32_t position = range->to + 1; position < later.from; position++)
        pressure[position]++;
    range->to = MAX(range->to, later.to);
    lost->home = holder;
}

static void share_in_block(Sharer *sharer, Block *block) {
    Instruction **code = block->code.items;
    sharer->block = block;
    for (uint32_t at = 0; at < block->code.count; at++) {
        const Instruction *reload = code[at];
        if (!is_plain(sharer, reload->result) ||
            !(is_spill_access(reload) || code_is_repeatable(reload)))
            continue;
        Reg holder = 0;
        for (uint32_t back = 1; !holder && back <= MIN(at, WINDOW); back++)
            holder = holder_after(code[at - back], reload);
        take_over(sharer, variable_of(sharer->routine, holder)->home, reload->result);
    }
    uint32_t kept = 0;
    LIST_EACH (Instruction *, instruction, block->code)
        if (variable_of(sharer->routine, instruction->result)->home == instruction->result)
            code[kept++] = instruction;
    block->code.count = kept;
}

void share_reloads(Routine *routine) {
    live_analyse(routine);
    g_autoptr(Arena) arena = arena_new();
    Sharer sharer = {routine};
    for (RegClass class = 0; class < CLASS_PREDICATE; class ++)
        sharer.pressure[class] = ARENA_NEW(arena, uint32_t, routine->positions);
    LIST_EACH (Variable, variable, routine->variables)
        if (variable.class < CLASS_PREDICATE)
            live_add_pressure(sharer.pressure[variable.class], &variable);
    LIST_EACH (Block *, block, routine->blocks)
        share_in_block(&sharer, block);
    rename_to_homes(routine);
}
