// Decides what a segment computes once, before its loops, and what it reads from and leaves in
// slots.
#include "compiler/group/builder.h"
#include "compiler/ir/edit.h"
#include "compiler/ir/touches.h"

// Slots take the bases above those of the kernel's own variables.
enum { FIRST_SLOT_BASE = 0x8000 };

IrValue *segment_uniform(Builder *builder, const IrValue *value) {
    IrFunction *function = builder->at.block->function;
    if (value->block)
        return builder->uniforms[value->id];
    return ir_is_constant(value) ? ir_constant(function, value->number) : function->frame;
}

IrValue *segment_access_slot(Builder *builder, const IrValue *value, IrValue *item, IrValue *data) {
    IrUnit *unit = builder->kernel->unit;
    IrCursor *at = &builder->at;
    const uint32_t *local = builder->options->shape.local;
    if (!builder->slots[value->id]) {
        LIST_ADD(unit->arena, unit->objects,
                 {item ? 4 * local[0] * local[1] * local[2] : 4, item ? 64 : 4});
        builder->slots[value->id] = unit->objects.count;
    }
    IrValue *address = ir_add(at, IR_OBJECT, 0, NULL);
    address->number = builder->slots[value->id] - 1;
    uint16_t base = FIRST_SLOT_BASE | address->number;
    if (item)
        address = ir_binary(at, LE1_ADD, address, ir_with_number(at, LE1_SHL, item, 2));
    IrValue *access = data ? ir_binary(at, LE1_STW, address, data) : ir_unary(at, LE1_LDW, address);
    access->access = (IrAccess){IR_SPACE_PRIVATE, .exclusive = true, .base = base};
    access->zeros = data ? 0 : value->zeros;
    return access;
}

static bool follows_a_write(Arena *arena, const IrTouch *load, const IrTouches *writes) {
    IrTags found = {0};
    ir_touches_find(arena, writes, load, &found, 1);
    return found.count;
}

static bool has_hoisted_arguments(const Segment *segment, const IrValue *value) {
    IR_EACH_ARG (i, value)
        if (stretch_defines(&segment->stretch, value->args[i]) &&
            !segment->is_hoisted[value->args[i]->id])
            return false;
    return true;
}

static void hoist(Builder *builder, Arena *arena, Segment *segment) {
    IrTouches writes = {0};
    LIST_EACH (IrBlock *, block, segment->stretch.blocks)
        IR_EACH_VALUE (value, block) {
            IrTouch touch = ir_touch(value);
            if (touch.writes)
                ir_touches_add(arena, &writes, &touch, value->id);
            if (touch.writes || !segment->stretch.is_spine[block->id])
                continue;
            segment->is_steady[value->id] =
                ir_is_load(value) && !follows_a_write(arena, &touch, &writes);
            bool moves =
                ir_is_pure(value) || value->op == IR_PARAMETER || segment->is_steady[value->id];
            if (!moves || variation_of(builder, value)->varies ||
                !has_hoisted_arguments(segment, value))
                continue;
            segment->is_hoisted[value->id] = true;
            IrValue *copy = value->op == IR_LOCAL_ID ? ir_constant(builder->at.block->function, 0)
                                                     : ir_copy(&builder->at, value);
            IR_EACH_ARG (i, copy)
                copy->args[i] = segment_uniform(builder, value->args[i]);
            builder->uniforms[value->id] = copy;
        }
}

static bool is_used_later(const Builder *builder, const Stretch *stretch, const IrValue *value) {
    LIST_EACH (IrValue *, user, variation_of(builder, value)->users) {
        if (stretch_defines(stretch, user))
            continue;
        if (user->op != IR_PHI)
            return true;
        // The loop itself stores what the exit's phis get, unless one uniform value will do.
        bool stored = variation_of(builder, user)->varies || !stretch_argument(stretch, user);
        IR_EACH_ARG (i, user)
            if (user->args[i] == value &&
                !(stored && user->block == stretch->exit &&
                  stretch->is_member[user->block->predecessors.items[i]->id]))
                return true;
    }
    return false;
}

// Marks the uniform values from which `value` derives.
static void want_sources(const Builder *builder, bool *wanted, const IrValue *value) {
    if (!variation_of(builder, value)->varies) {
        wanted[value->id] = true;
        return;
    }
    IR_EACH_ARG (i, value)
        want_sources(builder, wanted, value->args[i]);
}

static void find_saved(const Builder *builder, Arena *arena, Segment *segment) {
    const Stretch *stretch = &segment->stretch;
    bool *wanted = ARENA_NEW(arena, bool, builder->kernel->value_count);
    if (!stretch->exit && stretch->last->successor_count == 2)
        want_sources(builder, wanted, stretch->last->last->args[0]);
    for (uint32_t i = stretch->blocks.count; i-- > 0;)
        for (IrValue *value = stretch->blocks.items[i]->last; value; value = value->previous) {
            if (!stretch_defines(stretch, value) || segment->is_hoisted[value->id] ||
                !(wanted[value->id] || is_used_later(builder, stretch, value)))
                continue;
            if (variation_of(builder, value)->varies && is_cheap(builder, value))
                want_sources(builder, wanted, value);
            else
                LIST_ADD(arena, segment->saved, value);
        }
}

typedef struct {
    const Builder *builder;
    Arena *arena;
    Segment *segment;
    bool *seen;
} InputSearch;

static void need(InputSearch *search, IrValue *value) {
    if (search->seen[value->id] || !variation_of(search->builder, value)->varies ||
        stretch_defines(&search->segment->stretch, value))
        return;
    search->seen[value->id] = true;
    if (is_cheap(search->builder, value))
        IR_EACH_ARG (i, value)
            need(search, value->args[i]);
    LIST_ADD(search->arena, search->segment->inputs, value);
}

static void need_phi_arguments(InputSearch *search, const IrBlock *block) {
    IR_EACH_PHI (phi, block)
        IR_EACH_ARG (i, phi)
            if (search->segment->stretch.is_member[block->predecessors.items[i]->id])
                need(search, phi->args[i]);
}

static void find_inputs(const Builder *builder, Arena *arena, Segment *segment) {
    const Stretch *stretch = &segment->stretch;
    InputSearch search = {builder, arena, segment,
                          ARENA_NEW(arena, bool, builder->kernel->value_count)};
    LIST_EACH (IrBlock *, block, stretch->blocks) {
        if (block != stretch->blocks.items[0])
            need_phi_arguments(&search, block);
        IR_EACH_VALUE (value, block)
            IR_EACH_ARG (i, value)
                if (value->op != IR_PHI && (stretch->exit || value != stretch->last->last))
                    need(&search, value->args[i]);
    }
    if (stretch->exit)
        need_phi_arguments(&search, stretch->exit);
}

Segment segment_plan(Builder *builder, Arena *arena, Stretch stretch) {
    uint32_t total = builder->kernel->value_count;
    Segment segment = {stretch, ++builder->loop_count, ARENA_NEW(arena, bool, total),
                       ARENA_NEW(arena, bool, total)};
    hoist(builder, arena, &segment);
    find_saved(builder, arena, &segment);
    find_inputs(builder, arena, &segment);
    return segment;
}
