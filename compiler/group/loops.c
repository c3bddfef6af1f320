// The loops over a box's work-items, and how many of them one pass takes.
//
// The count depends on the registers but not on the units, so that all cores of a sweep schedule
// the same code, and a core with more units is never handed worse code. A hardware loop goes round
// for nothing, so with those the passes that matter least take fewer work-items, for smaller code.
#include "compiler/group/builder.h"
#include "compiler/ir/edit.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/flow.h"
#include "compiler/opt/algebra.h"

// Past FEW_COPIES latencies are hidden and only the loop's overhead is left to gain, so such
// bodies get a smaller share of the room. The scheduler needs some registers to play with.
enum { FEW_COPIES = 8, WORKING_REGISTERS = 22, CALL_SIZE = 4 };
// A body with more operations than this is copied only once more for the work-items left over.
enum { LARGE_BODY = 128 };
// With hardware loops: the most copies of a segment that takes under a third of the time, and the
// length of a row whose left-over work-items are too small a part to interleave.
enum { MINOR_COPIES = 16, LONG_ROW = 64 };
// Below this many operations for each work-item, the estimates of trips are too rough to rank
// loops.
enum { NEGLIGIBLE_FROM = 5000 };
// Interleaved work-items' private memory stays within the stack of the thesis's machines.
enum { INTERLEAVED_BYTES = 256 << 10 };

typedef struct {
    Builder *builder;
    const Segment *segment;
    const Box *box;
    IrValue *ids[3];
} Nest;

static bool is_in_inner_loop(const Stretch *stretch, const IrBlock *block) {
    return block->loop && block->loop->header != stretch->blocks.items[0] &&
           stretch->is_member[block->loop->header->id];
}

static const IrBlock *hottest_block(const Stretch *stretch) {
    const IrBlock *hottest = stretch->blocks.items[0];
    LIST_EACH (IrBlock *, block, stretch->blocks)
        if (block->frequency > hottest->frequency)
            hottest = block;
    return hottest;
}

static uint32_t size_of_block(const Builder *builder, const IrBlock *block, bool inlines) {
    uint32_t size = 0;
    IR_EACH_VALUE (value, block) {
        if (variation_of(builder, value)->strided && !ir_has_effect(value))
            continue;
        if (value->op == IR_CALL)
            size += value->callee->expands && inlines ? ir_size(value->callee) : CALL_SIZE;
        else if (value->op != IR_RESULT)
            size += value->op == IR_DIVU ? 16 : value->op == IR_MUL ? 3 : 1;
    }
    return size;
}

// The operations that each further work-item adds.
static uint32_t size_of_copy(const Builder *builder, const Segment *segment) {
    double hottest = hottest_block(&segment->stretch)->frequency;
    uint32_t size = 1 + segment->saved.count;
    LIST_EACH (IrValue *, input, segment->inputs)
        size += !variation_of(builder, input)->strided;
    LIST_EACH (IrBlock *, block, segment->stretch.blocks)
        size += size_of_block(builder, block, block->frequency >= hottest / 8);
    return size;
}

static double time_of(const Builder *builder, const IrBlocks *blocks) {
    double time = 0;
    LIST_EACH (IrBlock *, block, *blocks)
        time += block->frequency * size_of_block(builder, block, true);
    return time;
}

double loops_estimate_time(const Builder *builder) {
    return time_of(builder, &builder->kernel->blocks);
}

// The registers that each further work-item holds all through a shared loop.
static uint32_t registers_of_copy(const Builder *builder, const Stretch *stretch,
                                  const IrLoop *loop) {
    g_autofree bool *counted = g_new0(bool, builder->kernel->value_count);
    uint32_t count = 0;
    IR_EACH_PHI (phi, loop->header)
        count += varies_inside(builder, phi);
    LIST_EACH (IrBlock *, block, stretch->blocks)
        IR_EACH_VALUE (value, block)
            for (uint32_t i = 0; i < value->count && flow_in_loop(block, loop); i++) {
                const IrValue *arg = value->args[i];
                if (value->op == IR_PHI || variation_of(builder, arg)->strided ||
                    counted[arg->id] || flow_in_loop(arg->block, loop))
                    continue;
                counted[arg->id] = true;
                count++;
            }
    return count;
}

// A work-item that spins on a lock must not wait for one that runs beside it.
static bool may_spin(const Stretch *stretch) {
    LIST_EACH (IrBlock *, block, stretch->blocks)
        IR_EACH_VALUE (value, block)
            if (is_in_inner_loop(stretch, block) && ir_touch(value).access.is_volatile)
                return true;
    return false;
}

// Without barriers, each interleaved work-item adds its private memory to the stack.
static uint32_t copies_on_stack(const Builder *builder) {
    uint64_t bytes = 1;
    LIST_EACH (IrObject, object, builder->kernel->unit->objects)
        bytes += object.per_item && !builder->uniformity.has_barrier ? object.bytes : 0;
    return INTERLEAVED_BYTES / bytes;
}

static uint32_t choose_copies(const Builder *builder, const Segment *segment, uint32_t most) {
    const GroupOptions *options = builder->options;
    const IrBlock *hottest = hottest_block(&segment->stretch);
    uint32_t size = size_of_copy(builder, segment), copies = 1;
    double time = time_of(builder, &segment->stretch.blocks);
    bool is_negligible = builder->time > NEGLIGIBLE_FROM && time < builder->time / 100;
    uint32_t room = is_negligible ? options->room / 64 : options->room;
    if (may_spin(&segment->stretch))
        return 1;
    most = MIN(most, copies_on_stack(builder));
    if (options->counters && time < builder->time / 3)
        most = MIN(most, MINOR_COPIES);
    if (is_in_inner_loop(&segment->stretch, hottest) && jam_shares_loop(builder, hottest->loop)) {
        uint32_t spare = options->core.regs - MIN(options->core.regs, WORKING_REGISTERS);
        most =
            MIN(most, spare / MAX(1, registers_of_copy(builder, &segment->stretch, hottest->loop)));
    }
    while (2 * copies <= MIN(most, MAX_COPIES) &&
           2 * copies * size <= (copies < FEW_COPIES ? room : room / 4))
        copies *= 2;
    return copies;
}

static void build_dimension(Nest *nest, uint32_t dimension);

static void build_body(Nest *nest, uint32_t dimension, uint32_t step) {
    if (dimension == nest->builder->uniformity.inner)
        jam_build(nest->builder, nest->segment, nest->ids, step);
    else
        build_dimension(nest, dimension - 1);
}

// Runs at least once. `trips` is an estimate, but 1 is certain.
static void build_loop(Nest *nest, uint32_t dimension, IrValue *low, IrValue *high, uint32_t step,
                       uint32_t trips) {
    Builder *builder = nest->builder;
    IrCursor *at = &builder->at;
    nest->ids[dimension] = low;
    if (trips == 1) {
        build_body(nest, dimension, step);
        return;
    }
    IrBlock *header = ir_block_new(at->block->function);
    header->trips = trips;
    header->item_loop = dimension == builder->uniformity.inner ? nest->segment->loop : 0;
    ir_jump(at, header);
    at->block = header;
    IrValue *id = nest->ids[dimension] = ir_phi(header);
    id->zeros = ~algebra_smear(builder->options->shape.local[dimension] - 1) |
                (ir_is_number(low, 0) ? step - 1 : 0);
    build_body(nest, dimension, step);
    IrValue *next = ir_with_number(at, LE1_ADD, id, step);
    IrBlock *after = ir_block_new(at->block->function);
    ir_branch(at, ir_binary(at, LE1_CMPNE, next, high), header, after);
    ir_append_arg(id, low);
    ir_append_arg(id, next);
    at->block = after;
}

// What is left over goes half as many at a time, and so on; or one by one, if the body is large,
// if its work-items loop on their own, or if a hardware loop can end a long row.
static uint32_t next_step(const Nest *nest, uint32_t step) {
    const Builder *builder = nest->builder;
    const GroupOptions *options = builder->options;
    const Stretch *stretch = &nest->segment->stretch;
    const IrBlock *hottest = hottest_block(stretch);
    bool one_by_one =
        size_of_copy(builder, nest->segment) > LARGE_BODY ||
        (is_in_inner_loop(stretch, hottest) && !jam_shares_loop(builder, hottest->loop)) ||
        (options->counters && step <= FEW_COPIES &&
         options->shape.local[builder->uniformity.inner] >= LONG_ROW);
    return step > 1 && one_by_one ? 1 : step / 2;
}

static void build_known_steps(Nest *nest, uint32_t dimension, uint32_t low, uint32_t high) {
    IrFunction *function = nest->builder->at.block->function;
    for (uint32_t step = choose_copies(nest->builder, nest->segment, high - low); step;
         step = next_step(nest, step)) {
        uint32_t trips = (high - low) / step, end = low + trips * step;
        if (trips)
            build_loop(nest, dimension, ir_constant(function, low), ir_constant(function, end),
                       step, trips);
        low = end;
    }
}

static void build_unknown_steps(Nest *nest, uint32_t dimension, IrValue *low, IrValue *high) {
    IrCursor *at = &nest->builder->at;
    uint32_t most = nest->builder->options->shape.local[dimension];
    IrValue *span = ir_binary(at, LE1_SUB, high, low), *start = low;
    // A short row is seldom full, so its first step is half of it at most.
    uint32_t step = choose_copies(nest->builder, nest->segment, CLAMP(most / 2, 2, FEW_COPIES));
    for (uint32_t taken = 0; step; taken = step, most = step - 1, step = next_step(nest, step)) {
        IrValue *end = ir_binary(at, LE1_ADD, low, ir_with_number(at, LE1_AND, span, -step));
        IrValue *needed = taken ? ir_with_number(at, LE1_AND, span, taken - step)
                                : ir_with_number(at, LE1_CMPGEU, span, step);
        IrBlock *body = ir_block_new(at->block->function);
        IrBlock *after = ir_block_new(at->block->function);
        ir_branch(at, needed, body, after)->number = IR_ODDS_EVEN;
        at->block = body;
        build_loop(nest, dimension, start, end, step, most / step);
        ir_jump(at, after);
        at->block = after;
        start = end;
    }
}

static void build_dimension(Nest *nest, uint32_t dimension) {
    IrValue *low = nest->box->low[dimension], *high = nest->box->high[dimension];
    uint32_t size = nest->builder->options->shape.local[dimension];
    if (nest->box->is_single[dimension] || dimension != nest->builder->uniformity.inner)
        build_loop(nest, dimension, low, high, 1, nest->box->is_single[dimension] ? 1 : size);
    else if (ir_is_constant(low) && ir_is_constant(high))
        build_known_steps(nest, dimension, low->number, high->number);
    else
        build_unknown_steps(nest, dimension, low, high);
}

// Whether the segment leaves anything behind, and sets whether that differs between work-items.
static bool has_work(const Builder *builder, const Segment *segment, bool *varies) {
    const Stretch *stretch = &segment->stretch;
    bool found = segment->saved.count;
    LIST_EACH (IrBlock *, block, stretch->blocks)
        IR_EACH_VALUE (value, block) {
            found |= (ir_has_effect(value) && value->op != IR_BARRIER) ||
                     is_in_inner_loop(stretch, block);
            *varies |= variation_of(builder, value)->varies;
        }
    if (stretch->exit)
        IR_EACH_PHI (phi, stretch->exit) {
            found |= variation_of(builder, phi)->varies || !stretch_argument(stretch, phi);
            *varies |= variation_of(builder, phi)->varies;
        }
    return found;
}

void loops_build(Builder *builder, const Segment *segment, const Box *box) {
    bool varies = false;
    if (!has_work(builder, segment, &varies))
        return;
    Nest nest = {builder, segment, box, {box->low[0], box->low[1], box->low[2]}};
    if (varies)
        build_dimension(&nest, 2);
    else
        jam_build(builder, segment, nest.ids, 1);
}
