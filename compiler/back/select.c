// Instruction selection. Each value gets an instruction and a variable; users fold what they can,
// and what then goes unread is dropped. A phi becomes moves into a variable of its own in each
// predecessor and one out of it, which is right whatever the edges are; coalescing removes most.
#include "compiler/back/code.h"
#include "compiler/ir/edit.h"
#include "compiler/ir/flow.h"
#include "compiler/opt/algebra.h"

// The scheduler's work on one block grows faster than its length.
enum { LONGEST_BLOCK = 3000 };

// Outside `loop`, a value is read from `reg`.
typedef struct {
    const IrLoop *loop;
    Reg reg;
} Alias;

typedef struct {
    Routine *routine;
    const IrBlock *model;
    Block *block;
    uint32_t place;
    Reg *variables, *phi_inputs; // by value
    Alias *aliases;              // by value
    Reg *predicates;             // by value; valid in predicate_blocks
    Block **predicate_blocks;
    Reg return_address;
} Selector;

static Instruction *add(Selector *selector, Instruction instruction) {
    instruction.place = selector->place;
    return code_add(selector->routine, &selector->block->code, instruction);
}

static Reg lazy_variable(Selector *selector, Reg *entry) {
    if (!*entry)
        *entry = routine_new_variable(selector->routine, CLASS_WORD);
    return *entry;
}

static void move(Selector *selector, Reg to, const IrValue *value);

static Reg operand(Selector *selector, const IrValue *value) {
    if (value->op == IR_FRAME)
        return LE1_STACK_POINTER;
    const Alias *alias = &selector->aliases[value->id];
    if (!flow_in_loop(selector->model, alias->loop))
        return alias->reg;
    if (!ir_is_constant(value))
        return lazy_variable(selector, &selector->variables[value->id]);
    Reg reg = value->number ? routine_new_variable(selector->routine, CLASS_WORD) : 0;
    if (reg)
        move(selector, reg, value);
    return reg;
}

static void move(Selector *selector, Reg to, const IrValue *value) {
    if (ir_is_constant(value))
        add(selector, (Instruction){LE1_ADD, to, {0}, true, (int32_t)value->number});
    else
        add(selector, (Instruction){LE1_ADD, to, {operand(selector, value)}});
}

static void compute(Selector *selector, Reg result, const IrValue *value) {
    Instruction instruction = {value->op, result, .latency = value->number};
    const IrValue *a = value->args[0], *b = value->count > 1 ? value->args[1] : NULL;
    if (value->op == LE1_SUB && ir_is_constant(a)) {
        instruction.op = LE1_RSUB;
        a = b;
        b = value->args[0];
    } else if (value->op == LE1_AND && ir_is_number(b, 0xffff)) {
        instruction.op = LE1_ZXTH;
        b = NULL;
    }
    instruction.sources[SOURCE_A] = operand(selector, a);
    if (value->count > 2)
        instruction.sources[SOURCE_P] = operand(selector, value->args[2]);
    instruction.has_immediate =
        b && ir_is_constant(b) && b->number && !le1_operations[value->op].extension;
    if (instruction.has_immediate)
        instruction.immediate = (int32_t)b->number;
    else if (b)
        instruction.sources[SOURCE_B] = operand(selector, b);
    add(selector, instruction);
}

// Predicates are scarce, so each block makes its own.
static Reg predicate(Selector *selector, const IrValue *condition) {
    if (selector->predicate_blocks[condition->id] == selector->block)
        return selector->predicates[condition->id];
    Reg reg = routine_new_variable(selector->routine, CLASS_PREDICATE);
    if (ir_has_form(condition, LE1_FORM_COMPARE) && condition->block->loop == selector->model->loop)
        compute(selector, reg, condition);
    else
        add(selector, (Instruction){LE1_CMPNE, reg, {operand(selector, condition)}});
    selector->predicate_blocks[condition->id] = selector->block;
    return selector->predicates[condition->id] = reg;
}

// Names what `address` is a constant distance from, ignoring multiples of `span`.
static uint32_t bank_root(const IrValue *address, uint32_t span, int32_t *offset) {
    for (uint32_t number;;) {
        if (ir_is_constant(address))
            *offset = (int32_t)((uint32_t)*offset + address->number);
        if (ir_is_constant(address) || !(algebra_maximum(address) % span))
            return 0;
        bool shifts = address->op >= LE1_SH1ADD && address->op <= LE1_SH4ADD;
        if (algebra_match(address, LE1_SHL, &number) && number <= 4)
            return 8 * (address->args[0]->id + 1) + number;
        if (address->op != LE1_ADD && !shifts)
            return 8 * (address->id + 1);
        uint32_t shift = shifts ? address->op - LE1_SH1ADD + 1 : 0;
        const IrValue *scaled = address->args[0], *added = address->args[1];
        if (!((algebra_maximum(scaled) << shift) % span)) {
            address = added;
            continue;
        }
        if (ir_is_constant(added))
            *offset = (int32_t)((uint32_t)*offset + added->number);
        else if (algebra_maximum(added) % span)
            return 8 * (address->id + 1);
        if (shifts)
            return 8 * (scaled->id + 1) + shift;
        address = scaled;
    }
}

static void access_memory(Selector *selector, const IrValue *value) {
    Instruction instruction = {value->op, .has_immediate = true, .touch = ir_touch(value)};
    const IrValue *root = ir_split_address(value->args[0], &instruction.immediate);
    instruction.sources[SOURCE_A] = root ? operand(selector, root) : 0;
    if (ir_is_store(value))
        instruction.sources[SOURCE_B] = operand(selector, value->args[1]);
    else
        instruction.result = operand(selector, value);
    uint32_t span = 4 * selector->routine->program->options->core.banks;
    instruction.bank_root = bank_root(value->args[0], span, &instruction.bank_offset);
    add(selector, instruction);
}

static void pass_arguments(Selector *selector, const IrValue *value) {
    IR_EACH_ARG (i, value)
        move(selector, REG_FIRST_FREE + i, value->args[i]);
}

static void call(Selector *selector, const IrValue *value) {
    Routine *callee = routine_of(selector->routine->program, value->callee);
    pass_arguments(selector, value);
    add(selector,
        (Instruction){LE1_CALL, REG_LINK, .passes = reg_passing(value->count),
                      .clobbers = callee->clobbers, .callee = callee, .touch = ir_touch(value)});
}

// The loop's syllable ends the block before it. A latch ends in a nop, which takes no slot.
static void mark_loop(Selector *selector, const IrValue *end) {
    enum { MOST_SHORT_TRIPS = 63 };
    if (end->op == IR_BRANCH && end->args[0]->op == IR_LOOP)
        add(selector, (Instruction){LE1_NOP});
    const IrValue *loop = end->previous;
    if (!loop || loop->op != IR_LOOP)
        return;
    const IrValue *trips = loop->args[0];
    if (ir_is_constant(trips) && trips->number <= MOST_SHORT_TRIPS)
        add(selector,
            (Instruction){LE1_LOOPI0 + loop->number, .immediate = (int32_t)trips->number});
    else
        add(selector, (Instruction){LE1_LOOP0 + loop->number, 0, {operand(selector, trips)}});
}

// After a loop that leaves only from its latch, what went round is read from the phis' inputs.
// Were it read from its own variable, both would be live, and a move would stay in the loop.
// Blocks of inner loops can come after the latch in the order, and must not do so.
static void rename_after_loop(Selector *selector, const IrBlock *latch, const IrBlock *header) {
    const IrLoop *loop = header->loop;
    if (header->id > latch->id || latch->successor_count != 2 || loop->exits != 1 ||
        header->predecessors.count != 2 ||
        flow_in_loop(latch->successors[latch->successors[0] == header], loop))
        return;
    IR_EACH_PHI (phi, header) {
        const IrValue *arg = phi->args[ir_predecessor_index(header, latch)];
        if (arg->block && flow_in_loop(arg->block, loop))
            selector->aliases[arg->id] = (Alias){loop, selector->phi_inputs[phi->id]};
    }
}

static void end_block(Selector *selector, const IrBlock *block) {
    const IrValue *end = block->last;
    Reg condition =
        end->op == IR_BRANCH && end->args[0]->op != IR_LOOP ? predicate(selector, end->args[0]) : 0;
    for (uint32_t i = 0; i < block->successor_count; i++)
        IR_EACH_PHI (phi, block->successors[i])
            move(selector, lazy_variable(selector, &selector->phi_inputs[phi->id]),
                 phi->args[ir_predecessor_index(phi->block, block)]);
    for (uint32_t i = 0; i < block->successor_count; i++)
        rename_after_loop(selector, block, block->successors[i]);
    if (condition)
        add(selector, (Instruction){LE1_BR, .sources[SOURCE_P] = condition});
    mark_loop(selector, end);
    if (end->op != IR_RETURN)
        return;
    if (selector->return_address)
        add(selector, (Instruction){LE1_MTL, REG_LINK, {selector->return_address}});
    pass_arguments(selector, end);
    add(selector, (Instruction){LE1_RETURN, 0, {REG_LINK}, .passes = reg_passing(end->count)});
}

static void select_value(Selector *selector, const IrValue *value) {
    if (ir_is_load(value) || ir_is_store(value)) {
        access_memory(selector, value);
        return;
    }
    // Made here, a branch's predicate lets go of its operands before they are renewed.
    const IrValue *end = value->block->last;
    if (end->op == IR_BRANCH && end->args[0] == value && ir_has_form(value, LE1_FORM_COMPARE))
        predicate(selector, value);
    Reg result = operand(selector, value);
    switch (value->op) {
    case IR_PARAMETER:
    case IR_RESULT:
        add(selector, (Instruction){LE1_ADD, result, {REG_FIRST_FREE + value->number}});
        break;
    case IR_PHI:
        add(selector, (Instruction){LE1_ADD,
                                    result,
                                    {lazy_variable(selector, &selector->phi_inputs[value->id])}});
        break;
    case IR_OPAQUE:
        move(selector, result, value->args[0]);
        break;
    case IR_CONTEXT:
        add(selector, (Instruction){LE1_CPUID, result});
        add(selector, (Instruction){LE1_SHRU, result, {result}, true, 8});
        break;
    case IR_CALL:
        call(selector, value);
        break;
    case IR_LOOP:
        break;
    case IR_FENCE:
        add(selector, (Instruction){LE1_NOP, .touch = ir_touch(value)});
        break;
    case LE1_SLCT: {
        Reg a = operand(selector, value->args[0]), b = operand(selector, value->args[1]);
        Reg condition = predicate(selector, value->args[2]);
        add(selector, (Instruction){LE1_SLCT, result, {a, b, condition}});
        break;
    }
    default:
        g_assert(value->op < LE1_OP_COUNT);
        compute(selector, result, value);
    }
}

static void describe_block(Block *block, const IrBlock *model, Block *const *blocks) {
    block->frequency = model->frequency;
    block->depth = flow_depth(model);
    block->is_rare = model->function->is_cold;
    const IrBlock *above = model->dominator;
    if (!above)
        return;
    // What follows a loop is as likely as the loop, even if the way out of it is unlikely.
    const IrBlock *like = above;
    for (const IrLoop *left = above->loop; !flow_in_loop(model, left); left = left->parent)
        like = left->header;
    block->aside = blocks[like->id]->aside;
    block->is_rare = blocks[like->id]->is_rare;
    if (model->predecessors.count == 1 && flow_in_loop(model, above->loop)) {
        double odds = flow_odds(above, above->successors[0] != model);
        block->is_rare |= odds < 0.01;
        block->aside = MAX(block->aside, odds < 0.01 ? 2 : odds <= 0.25);
    }
}

static void split_block(Selector *selector) {
    Block *first = selector->block, *rest = routine_new_block(selector->routine);
    *rest = (Block){rest->id, .frequency = first->frequency, .depth = first->depth,
                    .aside = first->aside, .is_rare = first->is_rare};
    first->successors[first->successor_count++] = selector->block = rest;
}

static bool makes_calls(const IrFunction *function) {
    IR_EACH_BLOCK (block, function)
        IR_EACH_VALUE (value, block)
            if (value->op == IR_CALL)
                return true;
    return false;
}

static void drop_unread(Routine *routine) {
    g_autofree uint32_t *reads = g_new0(uint32_t, routine->variables.count);
    LIST_EACH (Block *, block, routine->blocks)
        LIST_EACH (Instruction *, instruction, block->code)
            for (uint32_t i = 0; i < SOURCE_COUNT; i++)
                reads[instruction->sources[i]]++;
    for (uint32_t id = routine->blocks.count; id-- > 0;) {
        Instructions *code = &routine->blocks.items[id]->code;
        uint32_t first = code->count;
        for (uint32_t at = code->count; at-- > 0;) {
            Instruction *instruction = code->items[at];
            if (instruction->result < REG_FIRST_VIRTUAL || reads[instruction->result] ||
                instruction->touch.writes)
                code->items[--first] = instruction;
            else
                for (uint32_t i = 0; i < SOURCE_COUNT; i++)
                    reads[instruction->sources[i]]--;
        }
        if (first)
            *code = (Instructions){code->items + first, code->count - first, code->count - first};
    }
}

void select_instructions(Routine *routine) {
    const IrFunction *function = routine->function;
    g_autoptr(Arena) arena = arena_new();
    uint32_t total = function->value_count;
    Selector selector = {routine,
                         .variables = ARENA_NEW(arena, Reg, total),
                         .phi_inputs = ARENA_NEW(arena, Reg, total),
                         .aliases = ARENA_NEW(arena, Alias, total),
                         .predicates = ARENA_NEW(arena, Reg, total),
                         .predicate_blocks = ARENA_NEW(arena, Block *, total)};
    IR_EACH_BLOCK (model, function) {
        Block *block = routine_new_block(routine);
        describe_block(block, model, routine->blocks.items);
    }
    IR_EACH_BLOCK (model, function) {
        selector.model = model;
        selector.block = routine->blocks.items[model->id];
        if (model->id == 0 && makes_calls(function))
            add(&selector, (Instruction){LE1_MFL,
                                         lazy_variable(&selector, &selector.return_address),
                                         {REG_LINK}});
        IR_EACH_VALUE (value, model) {
            selector.place = value->place;
            if (selector.block->code.count >= LONGEST_BLOCK && value->op != IR_RESULT)
                split_block(&selector);
            if (value == model->last)
                end_block(&selector, model);
            else
                select_value(&selector, value);
        }
        selector.block->successor_count = model->successor_count;
        for (uint32_t i = 0; i < model->successor_count; i++)
            selector.block->successors[i] = routine->blocks.items[model->successors[i]->id];
    }
    routine_order_blocks(routine);
    drop_unread(routine);
}
