// Joins the two variables of a move wherever they are never live together, hottest first.
#include "compiler/back/code.h"

typedef struct {
    Instruction *instruction;
    double frequency;
} Move;

static Reg home_of(const Routine *routine, Reg reg) {
    while (variable_of(routine, reg)->home != reg)
        reg = variable_of(routine, reg)->home;
    return reg;
}

static void join(Routine *routine, Reg kept, Reg lost) {
    Variable *a = variable_of(routine, kept), *b = variable_of(routine, lost);
    Variable both = {0};
    for (uint32_t i = 0, k = 0; i < a->ranges.count || k < b->ranges.count;) {
        bool from_a = k == b->ranges.count ||
                      (i < a->ranges.count && a->ranges.items[i].to > b->ranges.items[k].to);
        Range next = from_a ? a->ranges.items[i++] : b->ranges.items[k++];
        if (both.ranges.count && next.to >= both.ranges.items[both.ranges.count - 1].from)
            return;
        LIST_ADD(routine->program->arena, both.ranges, next);
    }
    a->ranges = both.ranges;
    b->home = kept;
}

static int by_frequency(const void *left, const void *right) {
    const Move *a = left, *b = right;
    return (a->frequency < b->frequency) - (a->frequency > b->frequency);
}

void rename_to_homes(Routine *routine) {
    LIST_EACH (Block *, block, routine->blocks) {
        uint32_t kept = 0;
        LIST_EACH (Instruction *, instruction, block->code) {
            instruction->result = home_of(routine, instruction->result);
            for (uint32_t i = 0; i < SOURCE_COUNT; i++)
                instruction->sources[i] = home_of(routine, instruction->sources[i]);
            if (!is_move(instruction) || instruction->result != instruction->sources[SOURCE_A])
                block->code.items[kept++] = instruction;
        }
        block->code.count = kept;
    }
}

void coalesce_moves(Routine *routine) {
    live_analyse(routine);
    g_autoptr(GArray) moves = g_array_new(false, false, sizeof(Move));
    LIST_EACH (Block *, block, routine->blocks)
        LIST_EACH (Instruction *, instruction, block->code)
            if (is_move(instruction))
                g_array_append_vals(moves, &(Move){instruction, block->frequency}, 1);
    g_array_sort(moves, by_frequency);
    for (uint32_t i = 0; i < moves->len; i++) {
        const Instruction *move = g_array_index(moves, Move, i).instruction;
        Reg a = home_of(routine, move->result), b = home_of(routine, move->sources[SOURCE_A]);
        if (MIN(a, b) < REG_FIRST_VIRTUAL)
            variable_of(routine, MAX(a, b))->hint = MIN(a, b);
        else if (a != b)
            join(routine, MIN(a, b), MAX(a, b));
    }
    rename_to_homes(routine);
}
