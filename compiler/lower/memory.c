// Loads and stores. The program sees little-endian memory, whose words are the machine's words.
// Within a word the machine counts bytes from the other end, so a byte lies at its address XOR 3
// and a halfword at its address XOR 2. Each access is split into pieces that are surely aligned.
#include "compiler/lower/lowering.h"

// Somewhere in memory; the functions here take offsets from it.
typedef struct {
    IrValue *address;
    uint32_t alignment;
    IrAccess access;
} Pointer;

static Pointer pointer_of(Lowering *lowering, LLVMValueRef value, uint32_t alignment,
                          bool is_volatile) {
    return (Pointer){lower_value(lowering, value)[0], MAX(alignment, 1),
                     lower_access(lowering, value, is_volatile)};
}

// The size of the first piece of the `bytes` at `offset`.
static uint32_t piece_bytes(const Pointer *pointer, uint32_t offset, uint32_t bytes) {
    uint32_t size = MIN(pointer->alignment, 4);
    while (offset % size || size > bytes)
        size /= 2;
    return size;
}

static IrValue *piece_address(Lowering *lowering, const Pointer *pointer, uint32_t offset,
                              uint32_t size) {
    uint32_t flip = 4 - size;
    if (pointer->alignment >= 4) {
        offset ^= flip;
        flip = 0;
    }
    IrValue *address = pointer->address;
    if (ir_is_constant(address))
        return number(lowering, (address->number + offset) ^ flip);
    if (offset)
        address = emit_number(lowering, LE1_ADD, address, offset);
    return flip ? emit_number(lowering, LE1_XOR, address, flip) : address;
}

// Up to four bytes.
static IrValue *load_word(Lowering *lowering, const Pointer *pointer, uint32_t offset,
                          uint32_t bytes, bool is_signed) {
    IrValue *word = NULL;
    for (uint32_t done = 0, size; done < bytes; done += size) {
        size = piece_bytes(pointer, offset + done, bytes - done);
        bool extends = is_signed && size == bytes;
        Le1Op op = size == 4   ? LE1_LDW
                   : size == 2 ? (extends ? LE1_LDH : LE1_LDHU)
                               : (extends ? LE1_LDB : LE1_LDBU);
        IrValue *piece =
            ir_unary(&lowering->at, op, piece_address(lowering, pointer, offset + done, size));
        piece->access = pointer->access;
        if (size < 4 && !extends)
            piece->zeros = UINT32_MAX << 8 * size;
        word = done ? emit(lowering, LE1_OR, word, emit_number(lowering, LE1_SHL, piece, 8 * done))
                    : piece;
    }
    return word;
}

static void store_word(Lowering *lowering, const Pointer *pointer, uint32_t offset, uint32_t bytes,
                       IrValue *word) {
    for (uint32_t done = 0, size; done < bytes; done += size) {
        size = piece_bytes(pointer, offset + done, bytes - done);
        IrValue *piece = done ? emit_number(lowering, LE1_SHRU, word, 8 * done) : word;
        Le1Op op = size == 4 ? LE1_STW : size == 2 ? LE1_STH : LE1_STB;
        emit(lowering, op, piece_address(lowering, pointer, offset + done, size), piece)->access =
            pointer->access;
    }
}

typedef enum { LOAD, LOAD_SIGNED, STORE } Direction;

// Moves a value between `words` and memory, and returns the words that follow it.
static Words transfer(Lowering *lowering, Direction direction, const Pointer *pointer,
                      uint32_t offset, LLVMTypeRef type, Words words) {
    for (uint32_t i = 0; i < type_element_count(type); i++)
        words =
            transfer(lowering, direction, pointer, offset + type_element_offset(lowering, type, i),
                     type_element(type, i), words);
    if (type_element_count(type))
        return words;
    lower_require_type(lowering, type);
    uint32_t bits = type_lane_bits(type), bytes = (bits + 7) / 8;
    for (uint32_t done = 0; done < bytes; done += 4, words++) {
        uint32_t size = MIN(bytes - done, 4);
        if (direction == STORE) {
            store_word(lowering, pointer, offset + done, size, *words);
            continue;
        }
        *words = load_word(lowering, pointer, offset + done, size, direction == LOAD_SIGNED);
        if (bits == 1)
            *words = emit_number(lowering, LE1_AND, *words, 1);
    }
    return words;
}

static Words load_value(Lowering *lowering, const Pointer *pointer, LLVMValueRef value) {
    Direction direction = LOAD;
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))
        if (LLVMIsASExtInst(LLVMGetUser(use)))
            direction = LOAD_SIGNED;
    Words words = words_zero(lowering, lower_word_count(LLVMTypeOf(value)));
    transfer(lowering, direction, pointer, 0, LLVMTypeOf(value), words);
    return words;
}

Words lower_load(Lowering *lowering, LLVMValueRef load) {
    Pointer pointer = pointer_of(lowering, LLVMGetOperand(load, 0), LLVMGetAlignment(load),
                                 LLVMGetVolatile(load));
    return load_value(lowering, &pointer, load);
}

void lower_store(Lowering *lowering, LLVMValueRef store) {
    Pointer pointer = pointer_of(lowering, LLVMGetOperand(store, 1), LLVMGetAlignment(store),
                                 LLVMGetVolatile(store));
    transfer(lowering, STORE, &pointer, 0, LLVMTypeOf(LLVMGetOperand(store, 0)),
             lower_operand(lowering, store, 0));
}

Words lower_kernel_argument(Lowering *lowering, unsigned index) {
    const Le1Parameter *parameter = &lowering->info->parameters[index];
    Pointer pointer = {number(lowering, LE1_ARGUMENTS_ADDRESS + parameter->offset),
                       4,
                       {.space = IR_SPACE_CONSTANT}};
    Words words = load_value(lowering, &pointer, LLVMGetParam(lowering->kernel, index));
    if (parameter->kind == LE1_PARAMETER_LOCAL) {
        words[0]->zeros = LE1_LOCAL_ALIGNMENT - 1;
        words[0] = emit(lowering, LE1_ADD, lowering->function->frame, words[0]);
    } else if (parameter->kind != LE1_PARAMETER_VALUE) {
        words[0]->zeros = LE1_BUFFER_ALIGNMENT - 1;
    }
    return words;
}

// As a private store it does not make the kernel one that synchronizes.
static void store_for_host(Lowering *lowering, IrValue *address, IrValue *word) {
    emit(lowering, LE1_STW, address, word)->access =
        (IrAccess){.space = IR_SPACE_PRIVATE, .is_volatile = true};
}

void lower_trap(Lowering *lowering, uint32_t trap) {
    store_for_host(lowering, number(lowering, trap), number(lowering, 0));
}

// The failing side joins the other again, so that barriers after it stay uniform.
static void check_with_record(Lowering *lowering, LLVMValueRef call, IrValue *passes) {
    IrBlock *failure = ir_block_new(lowering->function), *after = ir_block_new(lowering->function);
    ir_branch(&lowering->at, passes, after, failure)->number = IR_ODDS_NEARLY_ALWAYS;
    lowering->at.block = failure;
    IrValue *record = emit_number(lowering, LE1_AND, ir_add(&lowering->at, IR_CONTEXT, 0, NULL),
                                  LE1_OVERRUN_RECORDS - 1);
    record = emit_number(lowering, IR_MUL, record, 4 * LE1_OVERRUN_WORDS);
    for (unsigned i = 0; i < LE1_OVERRUN_WORDS; i++)
        store_for_host(lowering,
                       emit_number(lowering, LE1_ADD, record, LE1_OVERRUNS_ADDRESS + 4 * i),
                       lower_operand(lowering, call, 1 + i)[0]);
    lower_trap(lowering, LE1_TRAP_OVERRUN);
    ir_jump(&lowering->at, after);
    lowering->at.block = after;
}

// Thousands of branches would take minutes to compile, so the later checks of a huge kernel have
// none, and leave no record.
void lower_check(Lowering *lowering, LLVMValueRef call) {
    enum { MOST_RECORDS = 256 };
    IrValue *passes = lower_operand(lowering, call, 0)[0];
    if (ir_is_number(passes, 1))
        return;
    if (lowering->check_count++ < MOST_RECORDS) {
        check_with_record(lowering, call, passes);
        return;
    }
    IrValue *scratch = emit_number(lowering, LE1_ADD, lowering->function->frame, IR_FRAME_SCRATCH);
    store_for_host(lowering,
                   ir_select(&lowering->at, passes, scratch, number(lowering, LE1_TRAP_OVERRUN)),
                   number(lowering, 0));
}

// A memcpy, memmove or memset.
typedef struct {
    Pointer to, from;
    IrValue *fill; // of a memset, in each byte
    bool may_overlap;
} Block;

enum { MOST_UNROLLED_PIECES = 32 };

// All loads come first, so the two sides may overlap.
static void move_unrolled(Lowering *lowering, const Block *block, uint32_t offset, uint32_t bytes,
                          uint32_t unit) {
    IrValue *pieces[MOST_UNROLLED_PIECES];
    for (uint32_t i = 0, done = 0; done < bytes; i++, done += unit)
        pieces[i] = block->fill ? block->fill
                                : load_word(lowering, &block->from, offset + done,
                                            MIN(unit, bytes - done), false);
    for (uint32_t i = 0, done = 0; done < bytes; i++, done += unit)
        store_word(lowering, &block->to, offset + done, MIN(unit, bytes - done), pieces[i]);
}

// `bytes` is a multiple of `unit`.
static void move_in_loop(Lowering *lowering, const Block *block, IrValue *bytes, uint32_t unit) {
    IrValue *first = number(lowering, 0), *step = number(lowering, unit), *end = bytes;
    if (block->may_overlap) {
        IrValue *down = emit(lowering, LE1_CMPGTU, block->to.address, block->from.address);
        first = ir_select(&lowering->at, down, emit(lowering, LE1_SUB, bytes, step), first);
        step = ir_select(&lowering->at, down, number(lowering, -unit), step);
        end = ir_select(&lowering->at, down, step, end);
    }
    IrBlock *loop = ir_block_new(lowering->function), *after = ir_block_new(lowering->function);
    ir_branch(&lowering->at, bytes, loop, after);
    lowering->at.block = loop;
    IrValue *offset = ir_phi(loop);
    Block here = *block;
    here.to.address = emit(lowering, LE1_ADD, block->to.address, offset);
    here.to.alignment = here.from.alignment = unit;
    if (!block->fill)
        here.from.address = emit(lowering, LE1_ADD, block->from.address, offset);
    move_unrolled(lowering, &here, 0, unit, unit);
    IrValue *next = emit(lowering, LE1_ADD, offset, step);
    ir_branch(&lowering->at, emit(lowering, LE1_CMPNE, next, end), loop, after);
    ir_append_arg(offset, first);
    ir_append_arg(offset, next);
    if (ir_is_constant(bytes))
        loop->trips = (double)bytes->number / unit;
    lowering->at.block = after;
}

static Pointer pointer_argument(Lowering *lowering, LLVMValueRef call, unsigned index) {
    return pointer_of(lowering, LLVMGetOperand(call, index),
                      MIN(llvm_stated_alignment(call, index), 4),
                      !LLVMIsNull(LLVMGetOperand(call, 3)));
}

void lower_block_operation(Lowering *lowering, LLVMValueRef call) {
    Block block = {.to = pointer_argument(lowering, call, 0),
                   .may_overlap = LLVMIsAMemMoveInst(call) != NULL};
    uint32_t unit = block.to.alignment;
    if (LLVMIsAMemSetInst(call)) {
        IrValue *byte = int_resize(lowering, lower_lane(lowering, call, 1, 0), 32, false).words[0];
        block.fill = emit_number(lowering, IR_MUL, byte, 0x01010101);
    } else {
        block.from = pointer_argument(lowering, call, 1);
        unit = MIN(unit, block.from.alignment);
    }
    IrValue *length = lower_operand(lowering, call, 2)[0];
    uint32_t bytes = length->number, tail = bytes % unit;
    if (ir_is_constant(length) && bytes <= MOST_UNROLLED_PIECES * unit) {
        move_unrolled(lowering, &block, 0, bytes, unit);
    } else if (!ir_is_constant(length) || (tail && block.may_overlap)) {
        move_in_loop(lowering, &block, length, 1);
    } else {
        move_in_loop(lowering, &block, number(lowering, bytes - tail), unit);
        move_unrolled(lowering, &block, bytes - tail, tail, unit);
    }
}
