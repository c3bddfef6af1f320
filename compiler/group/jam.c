// The body of a work-item loop: a segment for several work-items at once (unroll-and-jam).
#include "compiler/group/builder.h"
#include "compiler/ir/edit.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/flow.h"

typedef struct {
    Builder *builder;
    const Segment *segment;
    Arena *arena;
    IrValue *const *ids;
    uint32_t copies;
    IrValue **values; // by the kernel's value, then by copy
    IrBlock **heads;  // by the kernel's block: its shared copy
    IrBlock *exit;    // the shared copy of the segment's exit
} Jam;

static bool shares_branch(const Builder *builder, const Stretch *stretch) {
    return !varies_inside(builder, stretch->last->last);
}

bool jam_shares_loop(const Builder *builder, const IrLoop *loop) {
    return !builder->uniformity.is_ragged[loop->header->id];
}

static IrValue **entry_of(Jam *jam, const IrValue *value, uint32_t copy) {
    return &jam->values[value->id * jam->copies + copy];
}

static IrValue *look_up(Jam *jam, const IrValue *value, uint32_t copy) {
    IrValue *found = *entry_of(jam, value, copy);
    found = found ? found : segment_uniform(jam->builder, value);
    g_assert(found);
    return found;
}

static uint32_t copies_of(const Jam *jam, const IrValue *value) {
    return varies_inside(jam->builder, value) ? jam->copies : 1;
}

static IrValue *linear_id(Jam *jam, uint32_t copy) {
    IrCursor *at = &jam->builder->at;
    IrValue *id = jam->ids[2];
    for (uint32_t dimension = 2; dimension-- > 0;) {
        id = ir_with_number(at, IR_MUL, id, jam->builder->options->shape.local[dimension]);
        id = ir_binary(at, LE1_ADD, id, jam->ids[dimension]);
    }
    return ir_with_number(at, LE1_ADD, id, copy);
}

static void tag(const Jam *jam, IrValue *value, uint32_t copy) {
    value->access.loop = jam->segment->loop;
    value->access.item = copy;
}

static IrValue *access_slot(Jam *jam, const IrValue *value, uint32_t copy, IrValue *data) {
    bool varies = variation_of(jam->builder, value)->varies;
    jam->builder->at.place = value->place;
    IrValue *access =
        segment_access_slot(jam->builder, value, varies ? linear_id(jam, copy) : NULL, data);
    tag(jam, access, copy);
    return access;
}

static IrValue *private_address(Jam *jam, IrValue *object, uint32_t copy) {
    IrCursor *at = &jam->builder->at;
    IrFunction *function = at->block->function;
    IrValue *item =
        jam->builder->uniformity.has_barrier ? linear_id(jam, copy) : ir_constant(function, copy);
    uint32_t bytes = function->unit->objects.items[object->number].bytes;
    return ir_binary(at, LE1_ADD, object, ir_with_number(at, IR_MUL, item, bytes));
}

// Whether one of the ids is a bound of the box, which lies within the group only where it is not
// empty. Work on such an id can be hoisted past that test, and there it must not pass for small.
static bool follows_from_a_bound(const Jam *jam, const Variation *variation) {
    for (uint32_t dimension = 0; dimension < 3; dimension++)
        if (variation->varies >> dimension & 1 && jam->ids[dimension]->op != IR_PHI &&
            !ir_is_constant(jam->ids[dimension]))
            return true;
    return false;
}

// `after_first` says that the first work-item's copy of `value` has certainly run.
static IrValue *copy_value(Jam *jam, const IrValue *value, uint32_t copy, bool after_first) {
    IrCursor *at = &jam->builder->at;
    const Variation *variation = variation_of(jam->builder, value);
    at->place = value->place;
    if (value->op == IR_LOCAL_ID)
        return ir_with_number(at, LE1_ADD, jam->ids[value->number], copy * variation->stride);
    if (after_first && variation->strided && !ir_has_effect(value)) {
        IrValue *first = look_up(jam, value, 0);
        return variation->stride ? ir_with_number(at, LE1_ADD, first, copy * variation->stride)
                                 : first;
    }
    IrValue *made = ir_copy(at, value);
    IR_EACH_ARG (i, made)
        made->args[i] = look_up(jam, value->args[i], copy);
    if (made->count && ir_is_pure(value) && follows_from_a_bound(jam, variation))
        made->zeros = 0;
    tag(jam, made, copy);
    made->access.steady = jam->segment->is_steady[value->id];
    // Equal loads of several work-items get merged, so these wait for the stores of them all.
    if (variation->reads_own_store && !made->access.steady)
        made->access.loop = made->access.item = 0;
    return value->op == IR_OBJECT && variation->varies ? private_address(jam, made, copy) : made;
}

static void load_inputs(Jam *jam, uint32_t copy) {
    LIST_EACH (IrValue *, value, jam->segment->inputs)
        *entry_of(jam, value, copy) =
            is_cheap(jam->builder, value)  ? copy_value(jam, value, copy, copy > 0)
            : copy < copies_of(jam, value) ? access_slot(jam, value, copy, NULL)
                                           : look_up(jam, value, 0);
}

// Stores the saved values, and what the exit's phis get: `leaving` has those, phi by phi.
static void store_outputs(Jam *jam, uint32_t copy, IrValue *const *leaving) {
    const Stretch *stretch = &jam->segment->stretch;
    LIST_EACH (IrValue *, value, jam->segment->saved)
        if (copy == 0 || variation_of(jam->builder, value)->varies)
            access_slot(jam, value, copy, look_up(jam, value, copy));
    if (!stretch->exit)
        return;
    IR_EACH_PHI (phi, stretch->exit) {
        if (variation_of(jam->builder, phi)->varies || (!copy && !stretch_argument(stretch, phi)))
            access_slot(jam, phi, copy, leaving[copy]);
        leaving += jam->copies;
    }
}

// One work-item's copy of a stretch. Its blocks are numbered in a row, with the exit last.
typedef struct {
    const Stretch *stretch;
    uint32_t copy, first_id;
    IrBlock **blocks; // by the kernel's block
} Path;

static void fill_phi(Jam *jam, const Path *path, const IrValue *phi, IrValue *made) {
    LIST_EACH (IrBlock *, predecessor, made->block->predecessors) {
        const IrBlock *model = path->stretch->blocks.items[predecessor->id - path->first_id];
        const IrValue *arg = phi->args[ir_predecessor_index(phi->block, model)];
        ir_append_arg(made, look_up(jam, arg, path->copy));
    }
}

static void copy_block(Jam *jam, const Path *path, const IrBlock *block, IrBlock *exit) {
    const Stretch *stretch = path->stretch;
    IrCursor *at = &jam->builder->at;
    at->block = path->blocks[block->id];
    IR_EACH_VALUE (value, block) {
        if (!stretch_defines(stretch, value) || value == block->last || value->op == IR_BARRIER ||
            jam->segment->is_hoisted[value->id])
            continue;
        *entry_of(jam, value, path->copy) =
            value->op == IR_PHI
                ? ir_phi(at->block)
                : copy_value(jam, value, path->copy, path->copy && stretch->is_spine[block->id]);
    }
    if (block == stretch->last && !stretch->exit)
        return;
    IrBlock *targets[2] = {0};
    for (uint32_t i = 0; i < block->successor_count; i++)
        targets[i] =
            block->successors[i] == stretch->exit ? exit : path->blocks[block->successors[i]->id];
    at->place = block->last->place;
    if (block->successor_count == 1)
        ir_jump(at, targets[0]);
    else
        ir_branch(at, look_up(jam, block->last->args[0], path->copy), targets[0], targets[1])
            ->number = block->last->number;
}

static void copy_stretch(Jam *jam, const Stretch *stretch, uint32_t copy, IrValue **leaving) {
    IrCursor *at = &jam->builder->at;
    IrFunction *function = at->block->function;
    g_autofree IrBlock **blocks = g_new(IrBlock *, jam->builder->kernel->blocks.count);
    Path path = {stretch, copy, function->blocks.count, blocks};
    LIST_EACH (IrBlock *, block, stretch->blocks)
        blocks[block->id] = ir_block_new(function);
    IrBlock *exit = stretch->exit ? ir_block_new(function) : blocks[stretch->last->id];
    ir_jump(at, function->blocks.items[path.first_id]);
    LIST_EACH (IrBlock *, block, stretch->blocks)
        copy_block(jam, &path, block, exit);
    LIST_EACH (IrBlock *, block, stretch->blocks)
        IR_EACH_PHI (phi, block)
            if (stretch_defines(stretch, phi))
                fill_phi(jam, &path, phi, *entry_of(jam, phi, copy));
    at->block = exit;
    if (!stretch->exit)
        return;
    IR_EACH_PHI (phi, stretch->exit) {
        fill_phi(jam, &path, phi, leaving[copy] = ir_phi(exit));
        leaving += jam->copies;
    }
}

static IrValue **new_phi_table(Jam *jam, const IrBlock *block) {
    uint32_t count = 0;
    for (const IrValue *phi = block ? block->first : NULL; phi && phi->op == IR_PHI;
         phi = phi->next)
        count++;
    return ARENA_NEW(jam->arena, IrValue *, count * jam->copies);
}

// The shared copy of `head`, which has a phi for each of the work-items that differ in one.
static IrBlock *shared_copy(Jam *jam, const IrBlock *head) {
    IrBlock **made = head == jam->segment->stretch.exit ? &jam->exit : &jam->heads[head->id];
    if (!*made) {
        *made = ir_block_new(jam->builder->at.block->function);
        IR_EACH_PHI (phi, head)
            for (uint32_t copy = 0; copy < copies_of(jam, phi); copy++)
                ir_phi(*made);
    }
    return *made;
}

static void enter(Jam *jam, const IrBlock *head, IrValue *const *leaving) {
    IrBlock *target = shared_copy(jam, head);
    IrValue *made = target->first;
    ir_jump(&jam->builder->at, target);
    IR_EACH_PHI (phi, head) {
        for (uint32_t copy = 0; copy < copies_of(jam, phi); copy++, made = made->next)
            ir_append_arg(made, leaving[copy]);
        leaving += jam->copies;
    }
}

// Moves to the shared copy of `head`, and lists its phis as `leaving` does.
static IrValue **arrive(Jam *jam, const IrBlock *head) {
    jam->builder->at.block = shared_copy(jam, head);
    IrValue **table = new_phi_table(jam, head), **entry = table;
    IrValue *made = jam->builder->at.block->first;
    IR_EACH_PHI (phi, head)
        for (uint32_t copy = 0; copy < jam->copies; copy++) {
            *entry++ = made;
            if (copies_of(jam, phi) > 1 || copy + 1 == jam->copies)
                made = made->next;
        }
    return table;
}

// Returns whether the segment ended with this stretch.
static bool build_stretch(Jam *jam, IrBlock *head) {
    const Stretch *whole = &jam->segment->stretch;
    Sharing sharing = {shares_branch, jam_shares_loop, whole->exit,
                       whole->exit ? NULL : whole->last};
    Stretch stretch = stretch_from(jam->builder, jam->arena, head, &sharing);
    IrValue **leaving = new_phi_table(jam, stretch.exit);
    bool ends = whole->exit ? stretch.exit == whole->exit && stretch.is_spine[whole->last->id]
                            : stretch.last == whole->last;
    for (uint32_t copy = 0; copy < jam->copies; copy++) {
        if (head == whole->blocks.items[0])
            load_inputs(jam, copy);
        copy_stretch(jam, &stretch, copy, leaving);
        if (ends)
            store_outputs(jam, copy, leaving);
    }
    if (ends)
        return true;
    if (stretch.exit) {
        enter(jam, stretch.exit, leaving);
        return false;
    }
    const IrBlock *last = stretch.last;
    IrBlock *if_true = shared_copy(jam, last->successors[0]);
    IrBlock *if_false = shared_copy(jam, last->successors[1]);
    jam->builder->at.place = last->last->place;
    ir_branch(&jam->builder->at, look_up(jam, last->last->args[0], 0), if_true, if_false)->number =
        last->last->number;
    return false;
}

void jam_build(Builder *builder, const Segment *segment, IrValue *const ids[3], uint32_t copies) {
    g_autoptr(Arena) arena = arena_new();
    const IrFunction *kernel = builder->kernel;
    Jam jam = {builder,
               segment,
               arena,
               ids,
               copies,
               ARENA_NEW(arena, IrValue *, kernel->value_count * copies),
               ARENA_NEW(arena, IrBlock *, kernel->blocks.count)};
    builder->most_copies = MAX(builder->most_copies, copies);
    IrBlock *end = build_stretch(&jam, segment->stretch.blocks.items[0]) ? builder->at.block : NULL;
    IR_EACH_BLOCK (head, kernel) {
        if (!jam.heads[head->id])
            continue;
        IrValue **arriving = arrive(&jam, head);
        IR_EACH_PHI (phi, head)
            for (uint32_t copy = 0; copy < copies; copy++)
                *entry_of(&jam, phi, copy) = *arriving++;
        // A loop's latch can come later in the order than the segment's end.
        if (build_stretch(&jam, head))
            end = builder->at.block;
    }
    builder->at.block = end;
    if (end)
        return;
    IrValue **leaving = arrive(&jam, segment->stretch.exit);
    for (uint32_t copy = 0; copy < copies; copy++)
        store_outputs(&jam, copy, leaving);
}
