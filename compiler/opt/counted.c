// Finds the loops whose trips are known on entry, and gives each a hardware counter or, failing
// that, a test that need not wait for its counter's step.
#include "compiler/ir/edit.h"
#include "compiler/ir/flow.h"
#include "compiler/opt/algebra.h"
#include "compiler/opt/passes.h"
#include "machine/syllable.h"

// With its spills and padding, a loop must stay within the reach of its syllable.
enum { LARGEST_LOOP = 2600 };

// The loop goes on while `next`, which is its counter plus `step`, `compare`s to `limit`.
typedef struct {
    IrBlock *latch;
    IrOp compare;
    IrValue *first, *next, *limit;
    uint32_t step;
} Count;

static IrValue *unnamed(IrValue *value) {
    return value->op == IR_OPAQUE ? value->args[0] : value;
}

static bool match_count(IrBlock *header, Count *count) {
    unsigned back = header->predecessors.items[1]->id >= header->id;
    IrBlock *latch = count->latch = header->predecessors.items[back];
    if (header->loop->exits != 1 || latch->successor_count != 2 || latch->loop != header->loop)
        return false;
    const IrValue *test = latch->last->args[0];
    if (!ir_has_form(test, LE1_FORM_COMPARE) ||
        flow_in_loop(latch->successors[latch->successors[0] == header], header->loop))
        return false;
    unsigned side = test->args[1]->block && flow_in_loop(test->args[1]->block, header->loop);
    const IrValue *next = count->next = test->args[side];
    count->limit = test->args[!side];
    if ((count->limit->block && flow_in_loop(count->limit->block, header->loop)) ||
        !algebra_match(next, LE1_ADD, &count->step))
        return false;
    const IrValue *phi = next->args[0];
    if (phi->op != IR_PHI || phi->block != header || phi->args[back] != next)
        return false;
    count->first = phi->args[!back];
    count->compare = side ? algebra_mirrored(test->op) : test->op;
    if (latch->successors[0] != header)
        count->compare = algebra_inverted(count->compare);
    // A work-item loop's step is a power of two that divides its span.
    if (count->compare == LE1_CMPNE)
        return count->step == 1 || count->step == UINT32_MAX || header->trips;
    return count->step == 1 && (count->compare == LE1_CMPLT || count->compare == LE1_CMPLTU);
}

static IrValue *trips_of(Algebra *algebra, const Count *count) {
    IrValue *first = count->first, *limit = count->limit;
    if (ir_is_constant(unnamed(first)) && ir_is_constant(unnamed(limit))) {
        first = unnamed(first);
        limit = unnamed(limit);
    }
    if (count->compare != LE1_CMPNE)
        limit = algebra_make(algebra, count->compare == LE1_CMPLT ? LE1_MAX : LE1_MAXU, limit,
                             algebra_with_number(algebra, LE1_ADD, first, 1));
    if (count->step == UINT32_MAX)
        return algebra_make(algebra, LE1_SUB, first, limit);
    return algebra_with_number(algebra, LE1_SHRU, algebra_make(algebra, LE1_SUB, limit, first),
                               __builtin_ctz(count->step));
}

// Counting before the test that guards the loop fills the bundles in which that test waits.
static IrBlock *counting_block(IrBlock *preheader, const Count *count) {
    bool is_guarded =
        preheader->predecessors.count == 1 && preheader->dominator->loop == preheader->loop;
    return is_guarded && count->first->block != preheader && count->limit->block != preheader
               ? preheader->dominator
               : preheader;
}

static void test_before_step(Algebra *algebra, IrBlock *header, const Count *count) {
    IrValue *limit = unnamed(count->limit), *branch = count->latch->last;
    if (count->compare != LE1_CMPNE || count->next->block != count->latch)
        return;
    limit = algebra_with_number(algebra, LE1_SUB, ir_is_constant(limit) ? limit : count->limit,
                                count->step);
    if (ir_is_constant(limit) && !le1_fits_short(LE1_CMPNE, (int32_t)limit->number))
        limit = algebra_make(algebra, IR_OPAQUE, limit, NULL);
    IrCursor at = ir_before(count->next);
    branch->args[0] = ir_binary(&at, count->latch->successors[0] == header ? LE1_CMPNE : LE1_CMPEQ,
                                count->next->args[0], limit);
}

void opt_count_loops(IrFunction *function, uint32_t hardware_counters) {
    flow_normalise_loops(function);
    g_auto(Algebra) algebra = algebra_begin(function);
    // By header: the size of its loop, and how many counters the loops inside it take.
    uint32_t *sizes = ARENA_NEW(algebra.arena, uint32_t, function->blocks.count);
    uint32_t *counters = ARENA_NEW(algebra.arena, uint32_t, function->blocks.count);
    IR_EACH_BLOCK (block, function)
        for (const IrLoop *loop = block->loop; loop; loop = loop->parent)
            IR_EACH_VALUE (value, block)
                sizes[loop->header->id]++;
    for (uint32_t id = function->blocks.count; id-- > 0;) {
        IrBlock *header = function->blocks.items[id];
        Count count = {0};
        if (!flow_is_header(header))
            continue;
        bool is_counted = match_count(header, &count);
        algebra.at = ir_before(header->dominator->last);
        if (is_counted && (counters[id] >= hardware_counters || sizes[id] > LARGEST_LOOP)) {
            test_before_step(&algebra, header, &count);
        } else if (is_counted) {
            algebra.at = ir_before(counting_block(header->dominator, &count)->last);
            IrValue *trips = trips_of(&algebra, &count);
            algebra.at = ir_before(header->dominator->last);
            IrValue *loop = count.latch->last->args[0] = ir_unary(&algebra.at, IR_LOOP, trips);
            loop->number = counters[id]++;
        }
        const IrLoop *parent = header->loop->parent;
        if (parent)
            counters[parent->header->id] = MAX(counters[parent->header->id], counters[id]);
    }
}
