// The back end's pipeline, and the launcher.
#include "compiler/back/pack.h"
#include "machine/abi.h"

static Routine *select_function(Program *program, const IrFunction *function) {
    Routine *routine = routine_new(program, function);
    select_instructions(routine);
    coalesce_moves(routine);
    if (program->options->core.clusters > 1)
        split_into_clusters(routine);
    routine_print(routine, "select");
    return routine;
}

static void schedule_and_assign(Routine *routine, bool has_spills) {
    schedule_routine(routine);
    if (has_spills && routine->program->options->optimizes)
        share_reloads(routine);
    routine_print(routine, "schedule");
    assign_registers(routine);
    routine_print(routine, "assign");
    routine->cycles = pack_estimate_cycles(routine);
}

// Registers can hold constants or overlapped work. Which pays more depends on the core, so this
// gives the scheduler more of them for as long as that helps.
static Routine *best_schedule(const Routine *selected) {
    static const uint32_t sixteenths[] = {1, 4, 6, 8};
    Program *program = selected->program;
    uint32_t words = class_registers(program, CLASS_WORD).to;
    uint32_t first_slot = program->frame_bytes, frame_bytes = 0;
    Routine *best = NULL;
    for (uint32_t i = 0; i < G_N_ELEMENTS(sixteenths); i++) {
        program->frame_bytes = first_slot;
        Routine *routine = routine_copy(selected);
        bool has_spills = spill_to_fit(routine, words * sixteenths[i] / 16);
        // With nothing spilled, the code is that of the try before.
        if (best && !has_spills)
            continue;
        schedule_and_assign(routine, has_spills);
        if (best && routine->cycles > 1.05 * best->cycles)
            break;
        // Spills are certain and the frequencies are not, so a slight gain does not count.
        if (best && routine->cycles > 0.985 * best->cycles)
            continue;
        best = routine;
        frame_bytes = program->frame_bytes;
        if (!program->options->optimizes || best->crowded_cycles < best->cycles / 50)
            break;
    }
    program->frame_bytes = frame_bytes;
    return best;
}

static void compile_function(Program *program, const IrFunction *function) {
    if (routine_of(program, function))
        return;
    // Callers must know which registers their callees change.
    IR_EACH_BLOCK (block, function)
        IR_EACH_VALUE (value, block)
            if (value->callee)
                compile_function(program, value->callee);
    Routine *routine = best_schedule(select_function(program, function));
    LIST_ADD(program->arena, program->routines, routine);
}

// Padding what hardly ever runs would only take IRAM from what does.
static void mark_rare_blocks(Program *program) {
    double busiest = 0, its_frequency = 0;
    program->routines.items[program->routines.count - 1]->calls = 1;
    for (uint32_t i = program->routines.count; i-- > 0;)
        LIST_EACH (Block *, block, program->routines.items[i]->blocks) {
            block->frequency *= program->routines.items[i]->calls;
            LIST_EACH (Instruction *, instruction, block->code)
                if (instruction->callee)
                    instruction->callee->calls += block->frequency;
            if (block->frequency * block->code.count > busiest) {
                busiest = block->frequency * block->code.count;
                its_frequency = block->frequency;
            }
        }
    LIST_EACH (Routine *, routine, program->routines)
        LIST_EACH (Block *, block, routine->blocks)
            block->is_rare |= block->frequency < its_frequency / 200;
}

static void add_launch_load(Routine *routine, Block *block, Reg reg, int32_t address) {
    code_add(routine, &block->code,
             (Instruction){LE1_LDW, reg, {0}, true, address, .bank_offset = address});
}

// Runs groups cpuid, cpuid + contexts, and so on; see machine/image.h.
static void add_launcher(Program *program) {
    enum { GROUP = LE1_GROUP_REGISTER, STEP, END, MORE = REG_FIRST_PREDICATE };
    Routine *group = program->routines.items[program->routines.count - 1];
    Routine *routine = routine_new(program, NULL);
    Block *start = routine_new_block(routine), *loop = routine_new_block(routine);
    Block *end = routine_new_block(routine);
    code_add(routine, &start->code, (Instruction){LE1_CPUID, GROUP});
    add_launch_load(routine, start, END, LE1_LAUNCH_GROUPS);
    code_add(routine, &start->code, (Instruction){LE1_SHRU, GROUP, {GROUP}, true, 8});
    code_add(
        routine, &start->code,
        (Instruction){
            LE1_ADD, LE1_STACK_POINTER, {LE1_STACK_POINTER}, true, -(int32_t)program->frame_bytes});
    code_add(routine, &loop->code, code_frame_access(LE1_STW, GROUP, IR_FRAME_LAUNCHER, 0));
    code_add(routine, &loop->code, (Instruction){LE1_CALL, REG_LINK, .callee = group});
    add_launch_load(routine, loop, STEP, LE1_LAUNCH_CONTEXTS);
    code_add(routine, &loop->code, code_frame_access(LE1_LDW, GROUP, IR_FRAME_LAUNCHER, 0));
    add_launch_load(routine, loop, END, LE1_LAUNCH_GROUPS);
    code_add(routine, &loop->code, (Instruction){LE1_ADD, GROUP, {GROUP, STEP}});
    for (uint32_t i = 0; i < 2; i++) {
        Block *block = routine->blocks.items[i];
        code_add(routine, &block->code, (Instruction){LE1_CMPLTU, MORE, {GROUP, END}});
        code_add(routine, &block->code, (Instruction){LE1_BR, .sources[SOURCE_P] = MORE});
        block->successors[block->successor_count++] = loop;
        block->successors[block->successor_count++] = end;
    }
    code_add(routine, &end->code, (Instruction){LE1_HALT});
    routine_order_blocks(routine);
    LIST_ADD(program->arena, program->routines, routine);
}

static void copy_places(Le1Image *image, const IrUnit *unit) {
    image->strings = g_string_chunk_new(256);
    image->places = g_new(Le1Place, unit->places.count);
    LIST_EACH (Le1Place, place, unit->places)
        image->places[image->place_count++] =
            (Le1Place){g_string_chunk_insert_const(image->strings, place.file),
                       g_string_chunk_insert_const(image->strings, place.function), place.line};
}

Le1Image *back_generate(const IrUnit *unit, const BackOptions *options, GString *passes,
                        GError **error) {
    g_autoptr(Arena) arena = arena_new();
    Program program = {arena, options, .frame_bytes = IR_FRAME_SPILLS, .passes = passes};
    compile_function(&program, unit->functions.items[0]);
    program.frame_bytes = (program.frame_bytes + 255) & ~255U;
    mark_rare_blocks(&program);
    add_launcher(&program);
    g_autoptr(Le1Image) image = g_new0(Le1Image, 1);
    image->frame_bytes = program.frame_bytes;
    copy_places(image, unit);
    return emit_image(&program, image, error) ? g_steal_pointer(&image) : NULL;
}
