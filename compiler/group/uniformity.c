// Variation starts at the ids and at what work-items do on their own, and spreads to the users of
// a value and to the phis where the ways of a varying branch meet.
#include "compiler/group/uniformity.h"

#include "compiler/group/group.h"
#include "compiler/ir/edit.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/flow.h"
#include "compiler/opt/algebra.h"

// The loop around `branch` whose header comes again before its ways meet inside it, or NULL.
static const IrLoop *loop_restarted_by(IrBlock *branch) {
    if (branch->successor_count != 2 || !branch->loop || !branch->post_dominator->loop)
        return NULL;
    g_autoptr(Arena) arena = arena_new();
    IrBlocks reached = flow_between(arena, branch, branch->post_dominator);
    LIST_EACH (IrBlock *, block, reached)
        if (flow_is_header(block) && flow_in_loop(branch->post_dominator, block->loop))
            return block->loop;
    return NULL;
}

// After a `continue` that skips the loop's only exit, work-items would meet on different trips.
// Such a branch counts as an exit: its ways meet only after the loop.
static void postpone_meetings(IrFunction *kernel) {
    IR_EACH_BLOCK (block, kernel)
        for (const IrLoop *loop; (loop = loop_restarted_by(block));)
            while (flow_in_loop(block->post_dominator, loop))
                block->post_dominator = block->post_dominator->post_dominator;
}

static void prepare(IrFunction *kernel) {
    IR_EACH_BLOCK (block, kernel)
        for (IrValue *value = block->first; value; value = value->next)
            if (value->op == IR_BARRIER) {
                IrBlock *rest = ir_split_after(value);
                ir_jump(&(IrCursor){block, NULL, value->place}, rest);
            }
    do {
        IR_EACH_BLOCK (block, kernel)
            for (uint32_t i = 0; block->successor_count == 2 && i < 2; i++)
                if (block->successors[i]->first->op == IR_PHI)
                    ir_gather(block->successors[i], &block, 1);
        flow_normalise_loops(kernel);
    } while (flow_find_post_dominators(kernel));
    postpone_meetings(kernel);
}

static uint8_t own_variation(const IrValue *value, const Le1Shape *shape) {
    if (value->op == IR_LOCAL_ID)
        return shape->local[value->number] > 1 ? 1U << value->number : 0;
    if (value->op == IR_OBJECT)
        return value->block->function->unit->objects.items[value->number].per_item ? VARIES_ALWAYS
                                                                                   : 0;
    bool is_call = value->op == IR_CALL && ir_has_effect(value);
    return is_call || value->access.is_volatile ? VARIES_ALWAYS : 0;
}

// Whether work-items that went different ways at the end of `branch` can meet in `block`.
static bool may_join(const IrBlock *branch, const IrBlock *block) {
    for (uint32_t i = 0; i < 2; i++)
        if (branch->successors[i]->predecessors.count == 1 &&
            flow_dominates(branch->successors[i], block) && block != branch->post_dominator)
            return false;
    return true;
}

typedef struct {
    Variation *values;
    GPtrArray *pending;
} Spreading;

static void vary(Spreading *spreading, IrValue *value, uint8_t dimensions) {
    Variation *variation = &spreading->values[value->id];
    if (dimensions & ~variation->varies) {
        variation->varies |= dimensions;
        g_ptr_array_add(spreading->pending, value);
    }
}

// A divergent exit makes its loop's counters vary, and with them all that leaves the loop.
static void vary_joins(Spreading *spreading, IrBlock *branch, uint8_t dimensions) {
    g_autoptr(Arena) arena = arena_new();
    IrBlocks reached = flow_between(arena, branch, branch->post_dominator);
    LIST_ADD(arena, reached, branch->post_dominator);
    LIST_EACH (IrBlock *, block, reached)
        if (may_join(branch, block))
            IR_EACH_PHI (phi, block)
                vary(spreading, phi, dimensions);
    // Memory that a work-item changes in such a loop can differ by when it left.
    for (IrLoop *loop = branch->loop; loop && !flow_in_loop(branch->post_dominator, loop);
         loop = loop->parent)
        LIST_EACH (IrBlock *, block, reached)
            IR_EACH_VALUE (value, block)
                if (flow_in_loop(block, loop) && ir_is_load(value) && !ir_is_pure(value))
                    vary(spreading, value, dimensions);
}

// The local variables that `value` may touch, as a bit for each base, modulo 64.
static uint64_t local_variables_of(const IrValue *value) {
    IrAccess access = ir_touch(value).access;
    if (access.space != IR_SPACE_LOCAL && access.space != IR_SPACE_ANY)
        return 0;
    return access.base ? (uint64_t)1 << access.base % 64 : UINT64_MAX;
}

static bool is_fixed_address(const IrValue *address) {
    while (address->count == 2 && address->op != IR_PHI && ir_is_constant(address->args[1]))
        address = address->args[0];
    return address->op == IR_OBJECT;
}

// In `t[id] = x; v = t[3]; if (id == 3) use(v)` the load races, but the work-item that uses it must
// still see what it stored itself.
static void find_loads_of_own_stores(Variation *values, IrFunction *kernel) {
    g_autofree uint64_t *stored_after = g_new0(uint64_t, kernel->blocks.count);
    for (bool changed = true; changed;) {
        changed = false;
        IR_EACH_BLOCK (block, kernel) {
            uint64_t stored = 0; // since the last barrier
            LIST_EACH (IrBlock *, predecessor, block->predecessors)
                stored |= stored_after[predecessor->id];
            IR_EACH_VALUE (value, block)
                if (value->op == IR_BARRIER)
                    stored = 0;
                else if (ir_has_effect(value))
                    stored |= local_variables_of(value);
                else if (stored & local_variables_of(value) && is_fixed_address(value->args[0]))
                    values[value->id].reads_own_store = true;
            changed |= stored != stored_after[block->id];
            stored_after[block->id] = stored;
        }
    }
}

static void spread_variation(Variation *values, IrFunction *kernel, const Le1Shape *shape) {
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    Spreading spreading = {values, pending};
    find_loads_of_own_stores(values, kernel);
    IR_EACH_BLOCK (block, kernel)
        IR_EACH_VALUE (value, block)
            vary(&spreading, value,
                 values[value->id].reads_own_store ? VARIES_ALWAYS : own_variation(value, shape));
    while (pending->len) {
        IrValue *value = g_ptr_array_remove_index_fast(pending, pending->len - 1);
        LIST_EACH (IrValue *, user, values[value->id].users)
            vary(&spreading, user, values[value->id].varies);
        if (value->op == IR_BRANCH)
            vary_joins(&spreading, value->block, values[value->id].varies);
    }
}

static bool find_stride(const Uniformity *uniformity, const IrValue *value, uint32_t *stride) {
    const Variation *values = uniformity->values;
    uint32_t number;
    if (!(values[value->id].varies >> uniformity->inner & 1) || value->op == IR_LOCAL_ID) {
        *stride = values[value->id].varies >> uniformity->inner & 1;
        return true;
    }
    if (value->count != 2 || !values[value->args[0]->id].strided ||
        !values[value->args[1]->id].strided)
        return false;
    uint32_t a = values[value->args[0]->id].stride, b = values[value->args[1]->id].stride;
    if (value->op == LE1_ADD || value->op == LE1_SUB)
        *stride = value->op == LE1_ADD ? a + b : a - b;
    else if (algebra_match(value, LE1_SHL, &number))
        *stride = a << number;
    else if (algebra_match(value, IR_MUL, &number))
        *stride = a * number;
    else
        return false;
    return true;
}

// What is derivable has a small tree, which bounds every walk over its sources.
static void find_cost(Variation *values, const IrValue *value) {
    Variation *variation = &values[value->id];
    if (!variation->varies)
        return;
    bool repeats = ir_is_pure(value) && value->op != IR_CALL && value->op != IR_DIVU;
    uint32_t cost = 1, tree = repeats ? 1 : UNDERIVABLE;
    IR_EACH_ARG (i, value) {
        cost += values[value->args[i]->id].cost;
        tree += values[value->args[i]->id].tree;
    }
    variation->tree = MIN(tree, UNDERIVABLE);
    // Interleaved work-items share the work on a strided value.
    variation->cost = tree >= UNDERIVABLE ? UNDERIVABLE : variation->strided ? 1 : cost;
}

static bool find_barrier_under(IrBlock *branch) {
    g_autoptr(Arena) arena = arena_new();
    IrBlocks reached = flow_between(arena, branch, branch->post_dominator);
    LIST_EACH (IrBlock *, block, reached)
        if (ends_in_barrier(block))
            return true;
    return false;
}

static void describe_loops_around(Uniformity *uniformity, const IrBlock *block) {
    bool diverges = block->successor_count == 2 &&
                    uniformity->values[block->last->id].varies >> uniformity->inner & 1;
    for (const IrLoop *loop = block->loop; loop; loop = loop->parent) {
        uniformity->holds_barrier[loop->header->id] |=
            ends_in_barrier(block) || uniformity->controls_barrier[block->id];
        uniformity->is_ragged[loop->header->id] |=
            diverges && !flow_in_loop(block->post_dominator, loop);
    }
}

Uniformity uniformity_analyse(Arena *arena, IrFunction *kernel, const Le1Shape *shape) {
    prepare(kernel);
    Uniformity uniformity = {.values = ARENA_NEW(arena, Variation, kernel->value_count),
                             .controls_barrier = ARENA_NEW(arena, bool, kernel->blocks.count),
                             .holds_barrier = ARENA_NEW(arena, bool, kernel->blocks.count),
                             .is_ragged = ARENA_NEW(arena, bool, kernel->blocks.count)};
    while (uniformity.inner < 2 && shape->local[uniformity.inner] == 1)
        uniformity.inner++;
    IR_EACH_BLOCK (block, kernel) {
        uniformity.has_barrier |= ends_in_barrier(block);
        IR_EACH_VALUE (value, block) {
            uniformity.has_private_object |= value->op == IR_OBJECT && own_variation(value, shape);
            IR_EACH_ARG (i, value) {
                Variation *of_arg = &uniformity.values[value->args[i]->id];
                LIST_ADD(arena, of_arg->users, value);
                of_arg->strided = !value->args[i]->block;
            }
        }
    }
    spread_variation(uniformity.values, kernel, shape);
    IR_EACH_BLOCK (block, kernel) {
        uniformity.controls_barrier[block->id] =
            uniformity.has_barrier && block->successor_count == 2 && find_barrier_under(block);
        describe_loops_around(&uniformity, block);
        IR_EACH_VALUE (value, block) {
            Variation *variation = &uniformity.values[value->id];
            variation->strided = find_stride(&uniformity, value, &variation->stride);
            find_cost(uniformity.values, value);
        }
    }
    return uniformity;
}

bool group_has_uniform_barriers(IrFunction *kernel, const Le1Shape *shape) {
    g_autoptr(Arena) arena = arena_new();
    Uniformity uniformity = uniformity_analyse(arena, kernel, shape);
    IR_EACH_BLOCK (block, kernel)
        if (uniformity.controls_barrier[block->id] && uniformity.values[block->last->id].varies)
            return false;
    return true;
}
