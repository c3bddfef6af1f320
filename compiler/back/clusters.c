// Divides the work between two clusters. Alternate work-items' accesses go to alternate clusters;
// whatever feeds them follows, and the rest stays with its sources. A word that the other cluster
// reads too gets a twin there, renewed after each write, so steady values cross only once.
#include "compiler/back/code.h"

#define UNDECIDED CLASS_FIXED

typedef struct {
    double votes[2];
    RegClass cluster;
    Reg twin;
} Choice;

static bool is_word(const Routine *routine, Reg reg) {
    return variable_of(routine, reg)->class < CLASS_PREDICATE;
}

static RegClass cluster_of_access(const Instruction *instruction) {
    const IrTouch *touch = &instruction->touch;
    return touch->access.loop && !instruction->callee ? (RegClass)(touch->access.item % 2)
                                                      : UNDECIDED;
}

static void follow_users(const Routine *routine, Choice *choices) {
    for (uint32_t id = routine->blocks.count; id-- > 0;) {
        const Block *block = routine->blocks.items[id];
        for (uint32_t at = block->code.count; at-- > 0;) {
            const Instruction *instruction = block->code.items[at];
            Choice *choice = &choices[instruction->result];
            RegClass cluster = cluster_of_access(instruction);
            if (instruction->result >= REG_FIRST_VIRTUAL) {
                // What both want equally goes by the access that makes it, if one does.
                if (choice->cluster == UNDECIDED)
                    choice->cluster = choice->votes[0] != choice->votes[1]
                                          ? (RegClass)(choice->votes[1] > choice->votes[0])
                                          : cluster;
                cluster = choice->cluster;
            }
            for (uint32_t i = 0; cluster != UNDECIDED && i < SOURCE_COUNT; i++)
                choices[instruction->sources[i]].votes[cluster] += block->frequency;
        }
    }
}

// The cluster of the source that was made last, which is the least likely to be shared.
static RegClass cluster_of_sources(const Routine *routine, const Choice *choices,
                                   const Instruction *instruction) {
    Reg latest = 0;
    for (uint32_t i = 0; i < SOURCE_COUNT; i++) {
        Reg reg = instruction->sources[i];
        if (is_word(routine, reg) && choices[reg].cluster != UNDECIDED)
            latest = MAX(latest, reg);
    }
    return latest ? choices[latest].cluster : CLASS_WORD;
}

static void place_instruction(Routine *routine, Choice *choices, Instruction *instruction) {
    Choice *choice = &choices[instruction->result];
    RegClass cluster = instruction->result ? choice->cluster : cluster_of_access(instruction);
    if (cluster == UNDECIDED)
        cluster = cluster_of_sources(routine, choices, instruction);
    if (instruction->result >= REG_FIRST_VIRTUAL)
        choice->cluster = cluster;
    instruction->cluster = cluster;
}

static void read_twins(Routine *routine, Choice *choices, Instruction *instruction) {
    for (uint32_t i = 0; i < SOURCE_COUNT; i++) {
        Reg reg = instruction->sources[i];
        if (!is_word(routine, reg) || choices[reg].cluster == instruction->cluster)
            continue;
        if (is_move(instruction)) {
            instruction->op = LE1_COPY;
            continue;
        }
        if (!choices[reg].twin)
            choices[reg].twin = routine_new_variable(routine, instruction->cluster);
        instruction->sources[i] = choices[reg].twin;
    }
}

static void write_twins(Routine *routine, const Choice *choices, Block *block) {
    Instructions code = {0};
    LIST_EACH (Instruction *, instruction, block->code) {
        LIST_ADD(routine->program->arena, code, instruction);
        Reg twin = choices[instruction->result].twin;
        if (!twin)
            continue;
        // A constant is made again: that takes no longer, and a spill can still undo it.
        bool is_constant = instruction->op == LE1_ADD && code_is_repeatable(instruction);
        Instruction copy = {LE1_COPY, 0, {instruction->result}, .place = instruction->place};
        code_add(routine, &code, is_constant ? *instruction : copy)->result = twin;
    }
    block->code = code;
}

void split_into_clusters(Routine *routine) {
    uint32_t count = routine->variables.count;
    g_autofree Choice *choices = g_new0(Choice, count);
    for (Reg reg = 0; reg < count; reg++)
        choices[reg].cluster = reg < REG_FIRST_PREDICATE ? CLASS_WORD : UNDECIDED;
    follow_users(routine, choices);
    LIST_EACH (Block *, block, routine->blocks)
        LIST_EACH (Instruction *, instruction, block->code)
            place_instruction(routine, choices, instruction);
    for (Reg reg = REG_FIRST_VIRTUAL; reg < count; reg++)
        if (is_word(routine, reg) && choices[reg].cluster != UNDECIDED)
            variable_of(routine, reg)->class = choices[reg].cluster;
    LIST_EACH (Block *, block, routine->blocks)
        LIST_EACH (Instruction *, instruction, block->code)
            read_twins(routine, choices, instruction);
    LIST_EACH (Block *, block, routine->blocks)
        write_twins(routine, choices, block);
}
