// The group's own control flow: what runs once, around the work-item loops. See builder.h.
#include "compiler/group/builder.h"
#include "compiler/ir/edit.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/flow.h"

// A cut may send one more value through a slot for this many operations that it decides on.
enum { OPERATIONS_PER_CROSSING = 12 };

// One walk over the kernel, or over one arm of a test that became bounds.
typedef struct {
    Builder *builder;
    const Box *box;
    const IrBlock *stop;
    IrBlock *after;  // where the walk goes on reaching `stop`
    IrBlock **heads; // by the kernel's block: its copy
} Walk;

static bool holds_barrier(const Builder *builder, const IrLoop *loop) {
    return builder->uniformity.holds_barrier[loop->header->id];
}

static bool is_empty_arm(const IrBlock *branch, uint32_t index) {
    return branch->successors[index] == branch->post_dominator;
}

// The values that would go through slots if the stretch ended here.
static uint32_t count_crossings(const Builder *builder, const Stretch *stretch) {
    uint32_t count = 0;
    IR_EACH_PHI (phi, stretch->last->post_dominator)
        count += variation_of(builder, phi)->varies != 0;
    LIST_EACH (IrBlock *, block, stretch->blocks)
        IR_EACH_VALUE (value, block) {
            bool crosses = false;
            LIST_EACH (IrValue *, user, variation_of(builder, value)->users)
                crosses |= !stretch_defines(stretch, user);
            count += crosses && stretch_defines(stretch, value) && !is_cheap(builder, value);
        }
    return count;
}

static uint32_t count_decided(IrBlock *branch) {
    g_autoptr(Arena) arena = arena_new();
    IrBlocks reached = flow_between(arena, branch, branch->post_dominator);
    uint32_t count = 0;
    LIST_EACH (IrBlock *, block, reached)
        IR_EACH_VALUE (value, block)
            count += (value->op == IR_CALL ? 10 : 1) * (block->loop == branch->loop ? 1 : 4);
    return count;
}

// Without barriers, work-items take turns with their private memory, so it cannot outlive a loop.
static bool keeps_private_memory(const Stretch *stretch) {
    LIST_EACH (IrBlock *, block, stretch->blocks)
        IR_EACH_VALUE (value, block)
            if (ir_has_effect(value))
                return false;
    return stretch->last->post_dominator->first->op == IR_RETURN;
}

// A tail that both arms reach is copied for each, so cuts in it would double the code again.
static bool arms_share_a_branch(const IrBlock *branch) {
    if (is_empty_arm(branch, 0) || is_empty_arm(branch, 1))
        return false;
    g_autoptr(Arena) arena = arena_new();
    bool *is_reached = ARENA_NEW(arena, bool, branch->function->blocks.count);
    for (uint32_t i = 0; i < 2; i++) {
        IrBlocks arm = flow_between(arena, branch->successors[i], branch->post_dominator);
        LIST_ADD(arena, arm, branch->successors[i]);
        LIST_EACH (IrBlock *, block, arm) {
            if (i == 0)
                is_reached[block->id] = true;
            else if (is_reached[block->id] && block->successor_count == 2)
                return true;
        }
    }
    return false;
}

static bool shares_branch(const Builder *builder, const Stretch *stretch) {
    IrBlock *block = stretch->last;
    const IrValue *condition = block->last->args[0];
    if (builder->uniformity.controls_barrier[block->id])
        return true;
    for (uint32_t i = 0; i < 2; i++)
        if (!builder->options->cuts ||
            !(is_empty_arm(block, i) || bounds_exist(builder, condition, i == 0)))
            return false;
    bool saves_tests = variation_of(builder, condition)->varies;
    if (saves_tests && arms_share_a_branch(block))
        return false;
    uint32_t crossings = count_crossings(builder, stretch);
    if (builder->uniformity.has_private_object && !builder->uniformity.has_barrier)
        return !crossings && keeps_private_memory(stretch);
    return crossings <= saves_tests + count_decided(block) / OPERATIONS_PER_CROSSING;
}

// The copy of `head`, which has phis only for the uniform ones.
static IrBlock *copy_of(Walk *walk, const IrBlock *head) {
    if (head == walk->stop)
        return walk->after;
    IrBlock **made = &walk->heads[head->id];
    if (!*made) {
        *made = ir_block_new(walk->builder->at.block->function);
        IR_EACH_PHI (phi, head)
            if (!variation_of(walk->builder, phi)->varies)
                ir_phi(*made);
    }
    return *made;
}

static void leave(Walk *walk, const Stretch *stretch) {
    Builder *builder = walk->builder;
    IrBlock *target = copy_of(walk, stretch->exit);
    IrValue *made = target->first;
    IR_EACH_PHI (phi, stretch->exit) {
        if (variation_of(builder, phi)->varies)
            continue;
        const IrValue *arg = stretch_argument(stretch, phi);
        ir_append_arg(made, arg ? segment_uniform(builder, arg)
                                : segment_access_slot(builder, phi, NULL, NULL));
        made = made->next;
    }
    ir_jump(&builder->at, target);
}

static void walk_from(Builder *builder, IrBlock *start, const IrBlock *stop, IrBlock *after,
                      const Box *box);

// Runs each arm in turn, over the work-items that take it.
static void build_arms(Walk *walk, const IrBlock *branch) {
    Builder *builder = walk->builder;
    IrCursor *at = &builder->at;
    for (uint32_t i = 0; i < 2; i++) {
        if (is_empty_arm(branch, i))
            continue;
        Box box = *walk->box;
        at->place = branch->last->place;
        IrValue *any = bounds_narrow(builder, &box, branch->last->args[0], i == 0);
        IrBlock *arm = ir_block_new(at->block->function);
        IrBlock *after = ir_block_new(at->block->function);
        ir_branch(at, any, arm, after)->number = IR_ODDS_EVEN;
        at->block = arm;
        walk_from(builder, branch->successors[i], branch->post_dominator, after, &box);
        at->block = after;
    }
    ir_jump(at, copy_of(walk, branch->post_dominator));
}

static void build_segment(Walk *walk, IrBlock *head) {
    Builder *builder = walk->builder;
    IrCursor *at = &builder->at;
    g_autoptr(Arena) arena = arena_new();
    Sharing sharing = {shares_branch, holds_barrier, walk->stop};
    Segment segment = segment_plan(builder, arena, stretch_from(builder, arena, head, &sharing));
    loops_build(builder, &segment, walk->box);
    LIST_EACH (IrValue *, value, segment.saved)
        if (!variation_of(builder, value)->varies)
            builder->uniforms[value->id] = segment_access_slot(builder, value, NULL, NULL);
    const IrBlock *last = segment.stretch.last;
    at->place = last->last->place;
    if (segment.stretch.exit) {
        leave(walk, &segment.stretch);
    } else if (last->successor_count == 0) {
        ir_add(at, IR_RETURN, 0, NULL);
    } else if (last->successor_count == 1) {
        ir_jump(at, copy_of(walk, last->successors[0]));
    } else if (variation_of(builder, last->last)->varies) {
        build_arms(walk, last);
    } else {
        IrBlock *if_true = copy_of(walk, last->successors[0]);
        IrBlock *if_false = copy_of(walk, last->successors[1]);
        ir_branch(at, segment_uniform(builder, last->last->args[0]), if_true, if_false)->number =
            last->last->number;
    }
}

static void walk_from(Builder *builder, IrBlock *start, const IrBlock *stop, IrBlock *after,
                      const Box *box) {
    g_autofree IrBlock **heads = g_new0(IrBlock *, builder->kernel->blocks.count);
    Walk walk = {builder, box, stop, after, heads};
    heads[start->id] = builder->at.block;
    IR_EACH_BLOCK (head, builder->kernel) {
        if (!heads[head->id])
            continue;
        builder->at.block = heads[head->id];
        IrValue *made = builder->at.block->first;
        IR_EACH_PHI (phi, head)
            if (!variation_of(builder, phi)->varies) {
                builder->uniforms[phi->id] = made;
                made = made->next;
            }
        build_segment(&walk, head);
    }
}

// Rounds each private object up to its alignment, which makes that size its stride.
static void align_private_objects(IrUnit *unit) {
    for (uint32_t i = 0; i < unit->objects.count; i++) {
        IrObject *object = &unit->objects.items[i];
        object->alignment = MAX(object->alignment, 4);
        object->bytes = (object->bytes + object->alignment - 1) & -object->alignment;
    }
}

void group_build_loops(IrUnit *unit, const GroupOptions *options) {
    g_autoptr(Arena) arena = arena_new();
    IrFunction *kernel = unit->functions.items[0], *group = ir_function_new(unit, kernel->name);
    const uint32_t *local = options->shape.local;
    uint32_t items = local[0] * local[1] * local[2];
    group->parameter_count = kernel->parameter_count;
    align_private_objects(unit);
    Builder builder = {options,
                       arena,
                       kernel,
                       uniformity_analyse(arena, kernel, &options->shape),
                       {group->blocks.items[0]}};
    builder.uniforms = ARENA_NEW(arena, IrValue *, kernel->value_count);
    builder.slots = ARENA_NEW(arena, uint32_t, kernel->value_count);
    builder.time = loops_estimate_time(&builder);
    Box box = {0};
    for (uint32_t dimension = 0; dimension < 3; dimension++) {
        box.low[dimension] = ir_constant(group, 0);
        box.high[dimension] = ir_constant(group, local[dimension]);
    }
    walk_from(&builder, kernel->blocks.items[0], NULL, NULL, &box);
    for (uint32_t i = 0; i < unit->objects.count; i++)
        if (unit->objects.items[i].per_item)
            unit->objects.items[i].copies =
                builder.uniformity.has_barrier ? items : builder.most_copies;
    g_hash_table_unref(kernel->constants);
    unit->functions.items[0] = unit->functions.items[--unit->functions.count];
    ir_tidy(group);
}
