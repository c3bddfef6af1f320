// Dominators follow Cooper, Harvey and Kennedy's iterative method. Graphs are reducible, so an
// edge that does not go forward in reverse postorder closes a loop.
#include "compiler/ir/flow.h"

#include "compiler/ir/edit.h"
#include "compiler/ir/effects.h"

#include <stdlib.h>

enum { UNREACHED = 0, ASSUMED_TRIPS = 16 };

static uint32_t neighbours(IrBlock *block, bool backward, IrBlock ***blocks) {
    *blocks = backward ? block->predecessors.items : block->successors;
    return backward ? block->predecessors.count : block->successor_count;
}

// Lists in postorder what `start` reaches, and sets rank[id] to each one's position plus 1.
static uint32_t postorder(IrBlock *start, bool backward, IrBlock **order, uint32_t *rank) {
    uint32_t total = start->function->blocks.count, depth = 0, count = 0;
    g_autofree IrBlock **path = g_new(IrBlock *, total);
    g_autofree uint32_t *visited = g_new0(uint32_t, total);
    path[depth++] = start;
    rank[start->id] = 1;
    while (depth) {
        IrBlock *block = path[depth - 1], **next;
        uint32_t degree = neighbours(block, backward, &next);
        if (visited[block->id] == degree) {
            order[count++] = block;
            rank[block->id] = count;
            depth--;
            continue;
        }
        IrBlock *child = next[degree - ++visited[block->id]];
        if (rank[child->id] == UNREACHED) {
            rank[child->id] = 1;
            path[depth++] = child;
        }
    }
    return count;
}

static IrBlock **parent_of(IrBlock *block, bool backward) {
    return backward ? &block->post_dominator : &block->dominator;
}

static void find_dominators(IrBlock **order, uint32_t count, const uint32_t *rank, bool backward) {
    IrBlock *root = order[count - 1];
    for (uint32_t i = 0; i < count; i++)
        *parent_of(order[i], backward) = NULL;
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = count - 1; i-- > 0;) {
            IrBlock **sources, *common = NULL;
            for (uint32_t k = neighbours(order[i], !backward, &sources); k-- > 0;) {
                IrBlock *other = sources[k];
                if (other != root && !*parent_of(other, backward))
                    continue;
                while (common && common != other) {
                    IrBlock **lower = rank[common->id] < rank[other->id] ? &common : &other;
                    *lower = *parent_of(*lower, backward);
                }
                common = other;
            }
            changed |= *parent_of(order[i], backward) != common;
            *parent_of(order[i], backward) = common;
        }
    }
}

static void number_dominator_tree(IrFunction *function) {
    g_autofree uint32_t *size = g_new0(uint32_t, function->blocks.count);
    for (uint32_t i = function->blocks.count; i-- > 1;)
        size[function->blocks.items[i]->dominator->id] += size[i] + 1;
    // tree_last grows as the children take their ranges.
    IR_EACH_BLOCK (block, function) {
        block->tree_first = block->tree_last = block->id ? block->dominator->tree_last + 1 : 0;
        if (block->id)
            block->dominator->tree_last += size[block->id] + 1;
    }
}

static void find_loops(IrFunction *function) {
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    for (uint32_t i = function->blocks.count; i-- > 0;) {
        IrBlock *header = function->blocks.items[i];
        LIST_EACH (IrBlock *, latch, header->predecessors)
            if (latch->id >= i)
                g_ptr_array_add(pending, latch);
        if (!pending->len)
            continue;
        IrLoop *loop = header->loop = ARENA_NEW(function->unit->arena, IrLoop, 1);
        loop->header = header;
        while (pending->len) {
            IrBlock *block = g_ptr_array_remove_index_fast(pending, pending->len - 1);
            g_assert(flow_dominates(header, block));
            IrLoop *inner = block->loop;
            while (inner && inner->parent)
                inner = inner->parent;
            if (inner == loop)
                continue;
            *(inner ? &inner->parent : &block->loop) = loop;
            LIST_EACH (IrBlock *, predecessor, (inner ? inner->header : block)->predecessors)
                g_ptr_array_add(pending, predecessor);
        }
    }
    IR_EACH_BLOCK (block, function) {
        if (flow_is_header(block))
            block->loop->depth = block->loop->parent ? block->loop->parent->depth + 1 : 1;
        for (uint32_t i = 0; i < block->successor_count; i++)
            for (IrLoop *loop = block->loop; !flow_in_loop(block->successors[i], loop);
                 loop = loop->parent)
                loop->exits++;
    }
}

static bool follows_from_data(const IrValue *value, unsigned depth) {
    if (ir_is_load(value))
        return !ir_is_pure(value);
    IR_EACH_ARG (i, value)
        if (depth && value->op != IR_PHI && follows_from_data(value->args[i], depth - 1))
            return true;
    return false;
}

static double trips_of(const IrLoop *loop) {
    return loop->header->trips ? loop->header->trips : ASSUMED_TRIPS;
}

double flow_odds(const IrBlock *block, uint32_t index) {
    if (block->successor_count == 1)
        return 1;
    const IrBlock *to = block->successors[index], *other = block->successors[!index];
    if (block->last->number == IR_ODDS_EVEN)
        return 0.5;
    if (block->last->number != IR_ODDS_UNKNOWN)
        return (block->last->number == IR_ODDS_NEARLY_ALWAYS) == !index ? 0.999 : 0.001;
    if (flow_in_loop(to, block->loop) != flow_in_loop(other, block->loop))
        return flow_in_loop(to, block->loop) ? 1 : 1 / trips_of(block->loop);
    // An `if` on data, with no `else`, mostly guards an exception: a hit, or a new minimum.
    bool guarded = to->predecessors.count == 1;
    if (guarded != (other->predecessors.count == 1) && follows_from_data(block->last->args[0], 4))
        return guarded ? 0.25 : 0.75;
    return 0.5;
}

static void estimate_frequencies(IrFunction *function) {
    function->blocks.items[0]->frequency = 1;
    IR_EACH_BLOCK (block, function) {
        if (flow_is_header(block))
            block->frequency = MIN(block->frequency * trips_of(block->loop), 1e30);
        for (uint32_t i = 0; i < block->successor_count; i++) {
            IrBlock *successor = block->successors[i];
            const IrLoop *left = NULL;
            for (IrLoop *loop = block->loop; !flow_in_loop(successor, loop); loop = loop->parent)
                left = loop;
            if (successor->id > block->id)
                successor->frequency += left
                                            ? left->header->frequency / trips_of(left) / left->exits
                                            : block->frequency * flow_odds(block, i);
        }
    }
}

void flow_analyse(IrFunction *function) {
    g_autofree IrBlock **order = g_new(IrBlock *, function->blocks.count);
    g_autofree uint32_t *rank = g_new0(uint32_t, function->blocks.count);
    uint32_t count = postorder(function->blocks.items[0], false, order, rank);
    IR_EACH_BLOCK (block, function)
        for (uint32_t i = 0; rank[block->id] == UNREACHED && i < block->successor_count; i++)
            ir_drop_predecessor(block->successors[i], block);
    find_dominators(order, count, rank, false);
    function->blocks.count = count;
    for (uint32_t i = 0; i < count; i++) {
        IrBlock *block = function->blocks.items[i] = order[count - 1 - i];
        block->id = i;
        block->loop = NULL;
        block->frequency = 0;
    }
    number_dominator_tree(function);
    find_loops(function);
    estimate_frequencies(function);
}

void flow_normalise_loops(IrFunction *function) {
    flow_analyse(function);
    g_autoptr(Arena) arena = arena_new();
    uint32_t count = function->blocks.count;
    for (uint32_t i = 0; i < count; i++) {
        IrBlock *header = function->blocks.items[i];
        if (!flow_is_header(header))
            continue;
        IrBlocks entries = {0}, latches = {0};
        LIST_EACH (IrBlock *, predecessor, header->predecessors)
            LIST_ADD(arena, *(predecessor->id < i ? &entries : &latches), predecessor);
        if (entries.count > 1 || entries.items[0]->successor_count > 1)
            ir_gather(header, entries.items, entries.count);
        if (latches.count > 1)
            ir_gather(header, latches.items, latches.count);
    }
    if (function->blocks.count > count)
        flow_analyse(function);
}

static IrBlock *find_exit(IrFunction *function) {
    IR_EACH_BLOCK (block, function)
        if (block->last->op == IR_RETURN)
            return block;
    IrCursor at = {ir_block_new(function)};
    IrValue *end = ir_add(&at, IR_RETURN, 0, NULL);
    while (end->count < function->result_count)
        ir_append_arg(end, ir_constant(function, 0));
    return at.block;
}

bool flow_find_post_dominators(IrFunction *function) {
    IrBlock *exit = find_exit(function);
    g_autofree IrBlock **order = g_new(IrBlock *, function->blocks.count);
    g_autofree uint32_t *rank = g_new0(uint32_t, function->blocks.count);
    uint32_t count = postorder(exit, true, order, rank);
    if (count == function->blocks.count) {
        find_dominators(order, count, rank, true);
        return false;
    }
    // The last block that cannot reach the exit only goes back. A return of its own keeps the
    // exit's values from being read where they were never made.
    IrBlock *latch = NULL;
    IR_EACH_BLOCK (block, function)
        if (rank[block->id] == UNREACHED)
            latch = block;
    g_assert(!function->result_count);
    if (exit->first != exit->last) {
        IrCursor at = {exit};
        exit = ir_split_after(exit->last->previous);
        ir_jump(&at, exit);
    }
    IrBlock *back = ir_gather(latch->successors[0], &latch, 1);
    IrCursor at = ir_before(back->last);
    ir_append_arg(back->last, ir_unary(&at, IR_OPAQUE, ir_constant(function, 1)));
    back->last->op = IR_BRANCH;
    back->successors[back->successor_count++] = exit;
    LIST_ADD(function->unit->arena, exit->predecessors, back);
    return true;
}

static bool absorb_successor(IrBlock *block) {
    IrBlock *next = block->successors[0];
    if (block->successor_count != 1 || next->predecessors.count != 1 || next == block)
        return false;
    ir_remove(block->last);
    IR_EACH_VALUE (value, next) {
        if (value->op == IR_PHI) {
            ir_replace(value, value->args[0]);
            continue;
        }
        ir_remove(value);
        ir_insert(value, block, NULL);
    }
    block->successor_count = next->successor_count;
    for (uint32_t i = 0; i < next->successor_count; i++) {
        IrBlock *successor = block->successors[i] = next->successors[i];
        successor->predecessors.items[ir_predecessor_index(successor, next)] = block;
    }
    next->successor_count = next->predecessors.count = 0;
    return true;
}

// Leads the edge to successor `index` past it, if that only jumps on.
static bool bypass_successor(IrBlock *block, uint32_t index) {
    IrBlock *empty = block->successors[index], *target = empty->successors[0];
    if (empty->first->op != IR_JUMP || target == empty)
        return false;
    if (block->successor_count == 2 && block->successors[!index] == target) {
        if (target->first->op == IR_PHI)
            return false;
        ir_keep_successor(block, !index);
        return true;
    }
    uint32_t from = ir_predecessor_index(target, empty);
    IR_EACH_PHI (phi, target)
        ir_append_arg(phi, phi->args[from]);
    ir_redirect(block, empty, target);
    if (!empty->predecessors.count) {
        ir_drop_predecessor(target, empty);
        empty->successor_count = 0;
    }
    return true;
}

bool flow_merge_blocks(IrFunction *function) {
    bool changed = false;
    flow_analyse(function);
    IR_EACH_BLOCK (block, function)
        while (absorb_successor(block))
            changed = true;
    for (uint32_t id = function->blocks.count; id-- > 0;)
        for (uint32_t i = 0; i < function->blocks.items[id]->successor_count; i++)
            changed |= bypass_successor(function->blocks.items[id], i);
    ir_tidy(function);
    return changed;
}

static int by_id(const void *a, const void *b) {
    return (int)(*(IrBlock *const *)a)->id - (int)(*(IrBlock *const *)b)->id;
}

IrBlocks flow_between(Arena *arena, IrBlock *from, const IrBlock *until) {
    g_autofree bool *seen = g_new0(bool, from->function->blocks.count);
    IrBlocks found = {0};
    for (uint32_t next = 0; from; from = next < found.count ? found.items[next++] : NULL)
        for (uint32_t i = 0; i < from->successor_count; i++) {
            IrBlock *successor = from->successors[i];
            if (successor != until && !seen[successor->id]) {
                seen[successor->id] = true;
                LIST_ADD(arena, found, successor);
            }
        }
    if (found.count)
        qsort(found.items, found.count, sizeof *found.items, by_id);
    return found;
}
