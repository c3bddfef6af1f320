// Tries the seeds of each kind in each block, all together since they share loads and permutes.
#include "compiler/dsp/dsp.h"
#include "compiler/dsp/packer.h"
#include "compiler/ir/edit.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/flow.h"
#include "compiler/opt/algebra.h"

#include <string.h>

// Packs must do with this share of the operations that they replace. The margin is for what counts
// miss: paths get longer, and there is less left to fill a wide core's bundles.
#define WORTH_WHILE 0.75

static guint hash_lanes(gconstpointer key) {
    const Lanes *lanes = key;
    guint hash = 0;
    EACH_LANE (i, lanes)
        hash = hash * 0x9e3779b1U + lanes->values[i]->id;
    return hash;
}

static gboolean equal_lanes(gconstpointer a, gconstpointer b) {
    return !memcmp(a, b, sizeof(Lanes));
}

static uint32_t mixed(uint32_t number) {
    return (number ^ number >> 15) * 0x9e3779b1U;
}

static void describe(Packer *packer, IrValue *value) {
    Note *note = &packer->notes[value->id];
    Location location;
    note->shape = mixed(value->op);
    note->offset = INT32_MAX;
    if (streams_locate(packer, value, &location)) {
        note->shape += mixed(location.root->id);
        note->offset = location.offset;
    } else if (value->op != IR_PHI && !ir_is_load(value)) {
        IR_EACH_ARG (i, value) {
            if (!value->args[i]->block)
                continue;
            const Note *of_arg = &packer->notes[value->args[i]->id];
            note->shape += mixed(of_arg->shape);
            note->offset = MIN(note->offset, of_arg->offset);
        }
    }
}

static void survey(Packer *packer) {
    IrFunction *function = packer->function;
    packer->arena = arena_new();
    packer->old_count = function->value_count;
    packer->facts = facts_find(packer->arena, function);
    packer->notes = ARENA_NEW(packer->arena, Note, function->value_count);
    packer->uses = ir_count_uses(function);
    packer->packs = g_hash_table_new(hash_lanes, equal_lanes);
    uint32_t position = 0;
    IR_EACH_BLOCK (block, function) {
        IR_EACH_VALUE (value, block) {
            packer->notes[value->id].position = ++position;
            describe(packer, value);
        }
        IrValue *next = block->last;
        for (IrValue *value = next; value; value = value->previous) {
            packer->notes[value->id].next = next;
            if (value->op != IR_PHI && value->op != IR_PARAMETER && value->op != IR_RESULT)
                next = value;
        }
        streams_find(packer, block);
    }
}

static void forget(Packer *packer) {
    g_hash_table_unref(packer->packs);
    g_free(packer->uses);
    arena_free(packer->arena);
    *packer = (Packer){packer->function};
}

// The values that take an operation, when these are the only effects left out.
static bool *find_running(const Packer *packer, const IrValues *left_out) {
    Arena *arena = packer->arena;
    bool *runs = ARENA_NEW(arena, bool, packer->function->value_count);
    IrValues pending = {0};
    IR_EACH_BLOCK (block, packer->function)
        IR_EACH_VALUE (value, block)
            runs[value->id] = ir_has_effect(value) || value == block->last;
    LIST_EACH (IrValue *, value, *left_out)
        runs[value->id] = false;
    IR_EACH_BLOCK (block, packer->function)
        IR_EACH_VALUE (value, block)
            if (runs[value->id])
                LIST_ADD(arena, pending, value);
    LIST_EACH (IrValue *, value, pending)
        IR_EACH_ARG (i, value) {
            IrValue *arg = ir_resolve(value->args[i]);
            uint32_t offset;
            if (i == 0 && (ir_is_load(value) || ir_is_store(value)) &&
                algebra_match(arg, LE1_ADD, &offset))
                arg = ir_resolve(arg->args[0]);
            if (!runs[arg->id])
                LIST_ADD(arena, pending, arg);
            runs[arg->id] = true;
        }
    return runs;
}

static double cost_of(const IrValue *value) {
    // Loads and multiplies extend for nothing.
    bool extends = value->op == LE1_SXTB || value->op == LE1_SXTH;
    if (value->op == IR_PHI || (extends && ir_is_load(value->args[0])))
        return 0;
    return value->block->frequency;
}

// What it takes to put in registers the constants that the new operations read.
static double cost_of_constants(const IrValue *value, bool *is_counted) {
    double cost = 0;
    IR_EACH_ARG (i, value) {
        const IrValue *arg = value->args[i];
        if (!ir_is_constant(arg) || !arg->number || is_counted[arg->id] ||
            value->op >= LE1_OP_COUNT || !le1_operations[value->op].extension)
            continue;
        is_counted[arg->id] = true;
        cost +=
            (value->block->loop ? value->block->loop->header->dominator : value->block)->frequency;
    }
    return cost;
}

static void set_changes(const Packer *packer, bool in_force) {
    LIST_EACH (Change, change, packer->changes)
        if (change.slot)
            *change.slot = in_force ? change.replacement : change.old;
        else
            change.old->replacement = in_force ? change.replacement : NULL;
}

// Leaves the changes in force.
static bool changes_pay(const Packer *packer) {
    IrValues dropped = {0};
    LIST_EACH (Change, change, packer->changes)
        if (!change.replacement)
            LIST_ADD(packer->arena, dropped, change.old);
    const bool *before = find_running(packer, &packer->stores);
    set_changes(packer, true);
    const bool *after = find_running(packer, &dropped);
    bool *is_counted = ARENA_NEW(packer->arena, bool, packer->function->value_count);
    double saved = 0, added = 0;
    IR_EACH_BLOCK (block, packer->function)
        IR_EACH_VALUE (value, block)
            if (before[value->id] && !after[value->id])
                saved += cost_of(value);
            else if (after[value->id] && !before[value->id])
                added += cost_of(value) + cost_of_constants(value, is_counted);
    return saved > 0 && added <= WORTH_WHILE * saved;
}

static void conclude(Packer *packer) {
    if (changes_pay(packer)) {
        LIST_EACH (Change, change, packer->changes)
            if (!change.slot)
                ir_remove(change.old);
    } else {
        set_changes(packer, false);
        LIST_EACH (IrValue *, store, packer->stores)
            ir_remove(store);
    }
    ir_tidy(packer->function);
}

static void try_seeds(Packer *packer, IrBlock *block, void (*seeds)(Packer *, IrBlock *)) {
    seeds(packer, block);
    if (packer->function->value_count == packer->old_count)
        return;
    conclude(packer);
    forget(packer);
    survey(packer);
}

void opt_pack(IrFunction *function) {
    flow_analyse(function);
    Packer packer = {function};
    survey(&packer);
    // So a loop's sums are tried before the stores that follow it, which would keep them in lanes.
    IR_EACH_BLOCK (block, function) {
        try_seeds(&packer, block, seeds_of_stores);
        try_seeds(&packer, block, seeds_of_sums);
    }
    IR_EACH_BLOCK (block, function)
        try_seeds(&packer, block, seeds_of_phis);
    forget(&packer);
}
