// Making, ordering and printing routines, and what an instruction reads and writes.
#include "compiler/back/code.h"

Routine *routine_new(Program *program, const IrFunction *function) {
    Routine *routine = ARENA_NEW(program->arena, Routine, 1);
    *routine = (Routine){program, function};
    for (Reg reg = 0; reg < REG_FIRST_VIRTUAL; reg++)
        routine_new_variable(routine,
                             reg < REG_FIRST_FREE || reg == REG_LINK ? CLASS_FIXED
                             : reg < REG_FIRST_PREDICATE
                                 ? (RegClass)le1_register_cluster(&program->options->core, reg)
                                 : CLASS_PREDICATE);
    return routine;
}

static void copy_block(Routine *routine, Block *copy, const Block *block) {
    *copy = *block;
    copy->code = (Instructions){0};
    copy->predecessors = (Blocks){0};
    copy->live_in = copy->live_out = (Regs){0};
    LIST_EACH (Instruction *, instruction, block->code)
        code_add(routine, &copy->code, *instruction);
    LIST_EACH (Block *, before, block->predecessors)
        LIST_ADD(routine->program->arena, copy->predecessors, routine->blocks.items[before->id]);
    for (uint32_t i = 0; i < block->successor_count; i++)
        copy->successors[i] = routine->blocks.items[block->successors[i]->id];
}

Routine *routine_copy(const Routine *routine) {
    Arena *arena = routine->program->arena;
    Routine *copy = ARENA_NEW(arena, Routine, 1);
    *copy = (Routine){routine->program, routine->function};
    LIST_EACH (Variable, variable, routine->variables)
        LIST_ADD(arena, copy->variables,
                 {variable.class, .home = variable.home, .hint = variable.hint});
    while (copy->blocks.count < routine->blocks.count)
        routine_new_block(copy);
    LIST_EACH (Block *, block, routine->blocks)
        copy_block(copy, copy->blocks.items[block->id], block);
    return copy;
}

Routine *routine_of(const Program *program, const IrFunction *function) {
    LIST_EACH (Routine *, routine, program->routines)
        if (routine->function == function)
            return routine;
    return NULL;
}

Block *routine_new_block(Routine *routine) {
    Block *block = ARENA_NEW(routine->program->arena, Block, 1);
    block->id = routine->blocks.count;
    LIST_ADD(routine->program->arena, routine->blocks, block);
    return block;
}

Reg routine_new_variable(Routine *routine, RegClass class) {
    Reg reg = routine->variables.count;
    LIST_ADD(routine->program->arena, routine->variables, {class, .home = reg});
    return reg;
}

// What is visited first ends up last: loop exits, then the unlikely way.
static Block *unvisited_successor(const Block *block, const bool *visited) {
    Block *best = NULL;
    for (uint32_t i = 0; i < block->successor_count; i++) {
        Block *next = block->successors[i];
        bool leaves = next->depth < block->depth, best_leaves = best && best->depth < block->depth;
        if (!visited[next->id] &&
            (!best || (leaves != best_leaves ? leaves : next->frequency <= best->frequency)))
            best = next;
    }
    return best;
}

void routine_order_blocks(Routine *routine) {
    uint32_t left = routine->blocks.count, depth = 0;
    g_autofree Block **path = g_new(Block *, left);
    g_autofree bool *visited = g_new0(bool, left);
    path[depth++] = routine->blocks.items[0];
    while (depth) {
        visited[path[depth - 1]->id] = true;
        Block *next = unvisited_successor(path[depth - 1], visited);
        if (next)
            path[depth++] = next;
        else
            routine->blocks.items[--left] = path[--depth];
    }
    LIST_EACH (Block *, block, routine->blocks) {
        block->id = block_index;
        block->predecessors.count = 0;
    }
    LIST_EACH (Block *, block, routine->blocks)
        for (uint32_t i = 0; i < block->successor_count; i++)
            LIST_ADD(routine->program->arena, block->successors[i]->predecessors, block);
}

static void print_register(GString *text, Reg reg) {
    if (reg == REG_LINK)
        g_string_append(text, " link");
    else if (reg >= REG_FIRST_PREDICATE && reg < REG_LINK)
        g_string_append_printf(text, " b%u", reg - REG_FIRST_PREDICATE);
    else
        g_string_append_printf(text, " %c%u", reg < REG_LINK ? 'r' : 'v', reg);
}

void routine_print(const Routine *routine, const char *pass) {
    GString *text = routine->program->passes;
    if (!text)
        return;
    g_string_append_printf(text, "\n== after %s ==\nfunction %s\n", pass, routine->function->name);
    LIST_EACH (Block *, block, routine->blocks) {
        g_string_append_printf(text, "block %u:", block->id);
        for (uint32_t i = 0; i < block->successor_count; i++)
            g_string_append_printf(text, " to %u", block->successors[i]->id);
        LIST_EACH (Instruction *, instruction, block->code) {
            g_string_append_printf(text, "\n    %s", le1_operations[instruction->op].mnemonic);
            if (instruction->result) {
                print_register(text, instruction->result);
                g_string_append(text, " =");
            }
            for (uint32_t i = 0; i < SOURCE_COUNT; i++)
                if (instruction->sources[i])
                    print_register(text, instruction->sources[i]);
            if (instruction->has_immediate)
                g_string_append_printf(text, " %d", instruction->immediate);
        }
        g_string_append_c(text, '\n');
    }
}

Range class_registers(const Program *program, RegClass class) {
    const Le1Machine *core = &program->options->core;
    const Reg edges[] = {REG_FIRST_FREE, le1_cluster_registers(core), core->regs};
    return class == CLASS_PREDICATE ? (Range){REG_FIRST_PREDICATE, REG_LINK}
                                    : (Range){edges[class], edges[class + 1]};
}

Instruction *code_add(Routine *routine, Instructions *code, Instruction instruction) {
    Instruction *added = ARENA_NEW(routine->program->arena, Instruction, 1);
    *added = instruction;
    LIST_ADD(routine->program->arena, *code, added);
    return added;
}

Instruction code_frame_access(Le1Op op, Reg reg, uint32_t offset, uint32_t place) {
    bool stores = op == LE1_STW;
    return (Instruction){op,
                         stores ? 0 : reg,
                         {LE1_STACK_POINTER, stores ? reg : 0},
                         true,
                         (int32_t)offset,
                         place,
                         .touch = {{IR_SPACE_SPILL}, stores, 4, 0, (int32_t)offset},
                         .bank_offset = (int32_t)offset};
}

static uint32_t list_mask(RegMask mask, Reg *regs) {
    uint32_t count = 0;
    for (Reg reg = 0; mask; reg++, mask >>= 1)
        if (mask & 1)
            regs[count++] = reg;
    return count;
}

uint32_t code_reads(const Instruction *instruction, Reg regs[MAX_OPERANDS]) {
    uint32_t count = list_mask(instruction->passes, regs);
    for (uint32_t i = 0; i < SOURCE_COUNT; i++)
        if (instruction->sources[i])
            regs[count++] = instruction->sources[i];
    return count;
}

uint32_t code_writes(const Instruction *instruction, Reg regs[MAX_OPERANDS]) {
    uint32_t count = list_mask(instruction->clobbers, regs);
    if (instruction->result)
        regs[count++] = instruction->result;
    return count;
}

RegClass code_cluster(const Routine *routine, const Instruction *instruction) {
    RegClass class = variable_of(routine, instruction->result)->class;
    for (uint32_t i = 0; i < SOURCE_COUNT && class >= CLASS_PREDICATE; i++)
        class = variable_of(routine, instruction->sources[i])->class;
    return class < CLASS_PREDICATE ? class : CLASS_WORD;
}

uint32_t code_words(const Instruction *instruction) {
    if (instruction->op == LE1_NOP)
        return 0;
    return 1 +
           (instruction->has_immediate && !le1_fits_short(instruction->op, instruction->immediate));
}

bool code_is_repeatable(const Instruction *instruction) {
    const IrTouch *touch = &instruction->touch;
    bool reads_constant = !touch->writes && touch->access.space == IR_SPACE_CONSTANT;
    return (instruction->op == LE1_ADD || reads_constant) &&
           instruction->sources[SOURCE_A] <= LE1_STACK_POINTER && !instruction->sources[SOURCE_B];
}
