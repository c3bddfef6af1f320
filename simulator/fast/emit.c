// A block's steps as LLVM IR.
//
// The IR is shaped for LLVM's quickest code generator, which keeps values in registers only within
// a basic block. So the slots stay in memory. A *stretch*, the steps up to the next exit, stores
// just its last write to each slot, and loads a slot again rather than hold it for long.
#include "simulator/fast/operations.h"
#include "simulator/fast/translate.h"

// For how many steps after its last use a value that memory also has is still worth a register.
enum { HOLD_STEPS = 8 };

typedef struct {
    LLVMValueRef value; // or NULL
    bool stored;
    uint32_t used_at, last_write; // steps; the last write is that of this stretch
} Slot;

typedef struct {
    const Le1Ir *ir;
    LLVMValueRef function;
    LLVMValueRef slots_base, addresses, dram;
    Slot slots[LE1_SLOTS];
    uint32_t step, requests;
    const Le1Customs *customs;
} Emitter;

static LLVMValueRef word_at(const Le1Ir *e, LLVMValueRef base, uint32_t index) {
    LLVMValueRef offset = constant(e, index);
    return LLVMBuildGEP2(e->builder, e->word, base, &offset, 1, "");
}

static LLVMValueRef read_slot(Emitter *self, uint8_t index) {
    const Le1Ir *e = self->ir;
    if (index == 0)
        return constant(e, 0);
    Slot *slot = &self->slots[index];
    if (!slot->value || (slot->stored && self->step - slot->used_at > HOLD_STEPS)) {
        slot->value = LLVMBuildLoad2(e->builder, e->word, word_at(e, self->slots_base, index), "");
        slot->stored = true;
    }
    slot->used_at = self->step;
    return slot->value;
}

static void write_slot(Emitter *self, uint8_t index, LLVMValueRef value) {
    const Le1Ir *e = self->ir;
    Slot *slot = &self->slots[index];
    slot->value = value;
    slot->used_at = self->step;
    slot->stored = slot->last_write == self->step;
    if (slot->stored)
        LLVMBuildStore(e->builder, as_word(e, value), word_at(e, self->slots_base, index));
}

static void emit_request(Emitter *self, const Le1Step *step) {
    const Le1Ir *e = self->ir;
    uint32_t bytes = le1_access_bytes(step->op);
    LLVMTypeRef type = LLVMIntTypeInContext(e->context, 8 * bytes);
    LLVMValueRef address = as_word(e, PLUS(read_slot(self, step->a), K(step->immediate)));
    LLVMBuildStore(e->builder, address, word_at(e, self->addresses, self->requests++));

    LLVMValueRef wanted = BIT_XOR(address, K(le1_host_offset(0, bytes)));
    LLVMValueRef last = read_slot(self, le1_last_slot(bytes));
    LLVMValueRef offset = LLVMBuildZExt(e->builder, CHOOSE(BELOW(wanted, last), wanted, last),
                                        LLVMInt64TypeInContext(e->context), "");
    LLVMValueRef data = le1_is_store(step->op) ? as_word(e, read_slot(self, step->b)) : NULL;
    LLVMValueRef place =
        LLVMBuildGEP2(e->builder, LLVMInt8TypeInContext(e->context), self->dram, &offset, 1, "");
    if (data) {
        data = LLVMBuildTruncOrBitCast(e->builder, data, type, "");
        LLVMSetAlignment(LLVMBuildStore(e->builder, data, place), 1);
        return;
    }
    data = LLVMBuildLoad2(e->builder, type, place, "");
    LLVMSetAlignment(data, 1);
    data = LLVMBuildZExtOrBitCast(e->builder, data, e->word, "");
    if (step->variant)
        data = CHOOSE(BIT_OR(BELOW(last, wanted), BIT_AND(address, K(bytes - 1))), K(0), data);
    write_slot(self, step->d, le1_emit_operation(e, step->op, data, NULL, NULL));
}

static void emit_arithmetic(Emitter *self, const Le1Step *step) {
    const Le1Ir *e = self->ir;
    LLVMValueRef a = read_slot(self, step->a);
    LLVMValueRef b = step->variant ? constant(e, step->immediate) : read_slot(self, step->b);
    LLVMValueRef p = read_slot(self, step->p);
    const Le1Custom *custom = le1_customs_find(self->customs, step->op);
    write_slot(self, step->d,
               custom ? le1_emit_custom(e, step->op, custom, a, b, p)
                      : le1_emit_operation(e, step->op, a, b, p));
    if (step->q != LE1_SLOT_NONE)
        write_slot(self, step->q, le1_emit_carry(e, step->op, a, b, p));
}

static void emit_return(const Le1Ir *e, const Le1Exit *exit) {
    LLVMBuildRet(e->builder, host_pointer(e, exit));
}

// Puts the way out after all of the straight path.
static void emit_side_exit(Emitter *self, const Le1Step *step, const Le1Exit *exit) {
    const Le1Ir *e = self->ir;
    LLVMValueRef taken =
        as_bit(e, le1_emit_operation(e, step->op, NULL, NULL, read_slot(self, step->p)));
    LLVMBasicBlockRef stay = LLVMAppendBasicBlockInContext(e->context, self->function, "");
    LLVMBasicBlockRef leave = LLVMAppendBasicBlockInContext(e->context, self->function, "");
    LLVMMoveBasicBlockAfter(stay, LLVMGetInsertBlock(e->builder));
    LLVMBuildCondBr(e->builder, taken, leave, stay);
    LLVMPositionBuilderAtEnd(e->builder, leave);
    emit_return(e, exit);
    LLVMPositionBuilderAtEnd(e->builder, stay);
}

static bool is_exit(const Le1Step *step) {
    return le1_operations[step->op].unit == LE1_UNIT_CONTROL;
}

static void begin_stretch(Emitter *self, const Le1Block *block, uint32_t first) {
    memset(self->slots, 0, sizeof self->slots);
    for (uint32_t i = first; !is_exit(&block->steps[i]); i++)
        self->slots[block->steps[i].d].last_write = self->slots[block->steps[i].q].last_write = i;
}

static void add_attribute(Emitter *self, LLVMAttributeIndex index, const char *name) {
    const Le1Ir *e = self->ir;
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    LLVMAddAttributeAtIndex(self->function, index, LLVMCreateEnumAttribute(e->context, kind, 0));
}

void le1_emit_block(LLVMModuleRef module, const char *name, const Le1Block *block) {
    LLVMContextRef context = LLVMGetModuleContext(module);
    const Le1Ir *e =
        &(Le1Ir){context, module, LLVMCreateBuilderInContext(context),
                 LLVMInt32TypeInContext(context), LLVMPointerTypeInContext(context, 0)};
    Emitter *self = &(Emitter){e, .customs = block->customs};
    LLVMTypeRef parameters[] = {e->pointer, e->pointer, e->pointer, e->pointer};
    self->function = LLVMAddFunction(
        module, name, LLVMFunctionType(e->pointer, parameters, G_N_ELEMENTS(parameters), false));
    add_attribute(self, LLVMAttributeFunctionIndex, "nounwind");
    self->slots_base = LLVMGetParam(self->function, 0);
    self->addresses = LLVMGetParam(self->function, 1);
    self->dram = LLVMGetParam(self->function, 2);
    LLVMPositionBuilderAtEnd(e->builder,
                             LLVMAppendBasicBlockInContext(context, self->function, ""));

    begin_stretch(self, block, 0);
    for (; self->step + 1 < block->step_count; self->step++) {
        const Le1Step *step = &block->steps[self->step];
        if (is_exit(step)) {
            emit_side_exit(self, step, &block->exits[step->immediate]);
            begin_stretch(self, block, self->step + 1);
        } else if (le1_operations[step->op].unit == LE1_UNIT_MEMORY) {
            emit_request(self, step);
        } else {
            emit_arithmetic(self, step);
        }
    }
    emit_return(e, &block->exits[block->exit_count - 1]);
    LLVMDisposeBuilder(e->builder);
}
