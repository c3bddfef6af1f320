// Spilling. A word goes to the frame, unless one instruction can make it again; a predicate goes to
// a word.
#include "compiler/back/code.h"

#include <math.h>

static const Instruction *remaker_of(const Variable *variable) {
    return variable->definitions == 1 && variable->class != CLASS_PREDICATE &&
                   code_is_repeatable(variable->definition)
               ? variable->definition
               : NULL;
}

double spill_density(const Variable *variable) {
    uint32_t length = 0;
    LIST_EACH (Range, range, variable->ranges)
        length += range.to - range.from + 1;
    return variable->is_brief ? INFINITY : variable->cost / length / (remaker_of(variable) ? 2 : 1);
}

static Reg new_brief(Routine *routine, RegClass class) {
    Reg reg = routine_new_variable(routine, class);
    variable_of(routine, reg)->is_brief = true;
    return reg;
}

static uint32_t slot_of(Routine *routine, uint32_t *slots, Reg reg) {
    if (!slots[reg]) {
        slots[reg] = routine->program->frame_bytes;
        routine->program->frame_bytes += 4;
    }
    return slots[reg];
}

static void reload(Routine *routine, Instructions *code, Instruction *user, uint32_t source,
                   uint32_t *slots) {
    Reg reg = user->sources[source];
    RegClass class = variable_of(routine, reg)->class;
    const Instruction *remaker = remaker_of(variable_of(routine, reg));
    if (remaker && remaker->op == LE1_ADD && !remaker->sources[SOURCE_A] && source == SOURCE_B &&
        !user->has_immediate && !le1_operations[user->op].extension) {
        user->sources[SOURCE_B] = 0;
        user->has_immediate = true;
        user->immediate = remaker->immediate;
        return;
    }
    Reg brief = new_brief(routine, class);
    Instruction load = remaker ? *remaker
                       : class == CLASS_PREDICATE
                           ? (Instruction){LE1_CMPNE, 0, {reg}}
                           : code_frame_access(LE1_LDW, 0, slot_of(routine, slots, reg), 0);
    load.result = brief;
    load.place = user->place;
    code_add(routine, code, load);
    for (uint32_t i = source; i < SOURCE_COUNT; i++)
        if (user->sources[i] == reg)
            user->sources[i] = brief;
}

static void rewrite_block(Routine *routine, Block *block, uint32_t *slots) {
    Instructions code = {0};
    LIST_EACH (Instruction *, instruction, block->code) {
        Reg result = instruction->result;
        Variable written = *variable_of(routine, result);
        if (written.spills && remaker_of(&written))
            continue;
        for (uint32_t i = 0; i < SOURCE_COUNT; i++)
            if (variable_of(routine, instruction->sources[i])->spills)
                reload(routine, &code, instruction, i, slots);
        if (!written.spills || written.class == CLASS_PREDICATE) {
            LIST_ADD(routine->program->arena, code, instruction);
            continue;
        }
        // A copy, since later users still consult the original.
        Reg brief = new_brief(routine, written.class);
        code_add(routine, &code, *instruction)->result = brief;
        code_add(
            routine, &code,
            code_frame_access(LE1_STW, brief, slot_of(routine, slots, result), instruction->place));
    }
    block->code = code;
}

void spill_marked(Routine *routine) {
    uint32_t count = routine->variables.count;
    g_autofree uint32_t *slots = g_new0(uint32_t, count);
    // Rewriting a definition's sources must not make it look like one that can be repeated.
    for (Reg reg = 0; reg < count; reg++)
        if (!remaker_of(variable_of(routine, reg)))
            variable_of(routine, reg)->definitions = 0;
    LIST_EACH (Block *, block, routine->blocks)
        rewrite_block(routine, block, slots);
    for (Reg reg = 0; reg < count; reg++)
        if (variable_of(routine, reg)->spills)
            *variable_of(routine, reg) = (Variable){
                code_cluster(routine, variable_of(routine, reg)->definition), .home = reg};
}

typedef struct {
    Variable *variable;
    double density;
} Candidate;

static int by_density(const void *left, const void *right) {
    const Candidate *a = left, *b = right;
    return (a->density < b->density) - (a->density > b->density);
}

static bool has_room(const uint32_t *pressure, const Variable *variable, uint32_t limit) {
    LIST_EACH (Range, range, variable->ranges)
        for (uint32_t position = range.from; position <= range.to; position++)
            if (pressure[position] >= limit)
                return false;
    return true;
}

// Admits variables, those that earn their register best first, and marks the rest.
static bool mark_excess(Routine *routine, RegClass class, uint32_t spare) {
    Range registers = class_registers(routine->program, class);
    uint32_t limit = registers.to - registers.from - spare, peak = 0;
    LIST_EACH (Block *, block, routine->blocks)
        peak = MAX(peak, block->peak[class]);
    if (peak <= limit)
        return false;
    g_autoptr(GArray) candidates = g_array_new(false, false, sizeof(Candidate));
    for (Reg reg = 0; reg < routine->variables.count; reg++) {
        Variable *variable = variable_of(routine, reg);
        Candidate candidate = {variable, INFINITY};
        if (variable->class != class || !variable->ranges.count)
            continue;
        if (reg >= REG_FIRST_VIRTUAL)
            candidate.density = spill_density(variable);
        g_array_append_val(candidates, candidate);
    }
    g_array_sort(candidates, by_density);
    g_autofree uint32_t *pressure = g_new0(uint32_t, routine->positions);
    bool marked = false;
    for (uint32_t i = 0; i < candidates->len; i++) {
        Candidate candidate = g_array_index(candidates, Candidate, i);
        if (isinf(candidate.density) || has_room(pressure, candidate.variable, limit))
            live_add_pressure(pressure, candidate.variable);
        else
            marked = candidate.variable->spills = true;
    }
    return marked;
}

bool spill_to_fit(Routine *routine, uint32_t spare) {
    bool spilled = false;
    live_analyse(routine);
    while (mark_excess(routine, CLASS_PREDICATE, 0) || mark_excess(routine, CLASS_WORD, spare) ||
           (routine->program->options->core.clusters > 1 &&
            mark_excess(routine, CLASS_SECOND_WORD, spare))) {
        spill_marked(routine);
        live_analyse(routine);
        spilled = true;
    }
    // The scheduler may now stretch them.
    for (Reg reg = 0; reg < routine->variables.count; reg++)
        variable_of(routine, reg)->is_brief = false;
    return spilled;
}
