// A block's steps as LLVM IR, from the operation table's own semantics.
//
// The IR is shaped for LLVM's quickest code generator, which keeps values in registers only within
// a basic block. So the slots stay in memory. A *stretch*, the steps up to the next exit, stores
// just its last write to each slot, and loads a slot again rather than hold it for long.
#include "simulator/fast/translate.h"

#include <llvm-c/Core.h>

// For how many steps after its last use a value that memory also has is still worth a register.
enum { HOLD_STEPS = 8 };

typedef struct {
    LLVMValueRef value; // or NULL
    bool stored;
    uint32_t used_at, last_write; // steps; the last write is that of this stretch
} Slot;

typedef struct {
    LLVMContextRef context;
    LLVMBuilderRef builder;
    LLVMValueRef function;
    LLVMTypeRef word, pointer;
    LLVMValueRef slots_base, addresses, dram;
    Slot slots[LE1_SLOTS];
    uint32_t step, requests;
    const Le1Customs *customs;
} Emitter;

static LLVMValueRef constant(Emitter *e, uint32_t value) {
    return LLVMConstInt(e->word, value, false);
}

// Values are words, or single bits for as long as that will do.
static bool is_bit(Emitter *e, LLVMValueRef value) {
    return LLVMTypeOf(value) != e->word;
}

static LLVMValueRef as_word(Emitter *e, LLVMValueRef value) {
    return is_bit(e, value) ? LLVMBuildZExt(e->builder, value, e->word, "") : value;
}

static LLVMValueRef compare(Emitter *e, LLVMIntPredicate test, LLVMValueRef x, LLVMValueRef y) {
    if (test == LLVMIntEQ && LLVMIsNull(y) && LLVMIsAICmpInst(x)) {
        static const LLVMIntPredicate opposites[] = {
            [LLVMIntEQ] = LLVMIntNE,   [LLVMIntNE] = LLVMIntEQ,   [LLVMIntSLT] = LLVMIntSGE,
            [LLVMIntSGE] = LLVMIntSLT, [LLVMIntULT] = LLVMIntUGE, [LLVMIntUGE] = LLVMIntULT};
        return LLVMBuildICmp(e->builder, opposites[LLVMGetICmpPredicate(x)], LLVMGetOperand(x, 0),
                             LLVMGetOperand(x, 1), "");
    }
    return LLVMBuildICmp(e->builder, test, as_word(e, x), as_word(e, y), "");
}

static LLVMValueRef as_bit(Emitter *e, LLVMValueRef value) {
    return is_bit(e, value) ? value : compare(e, LLVMIntNE, value, constant(e, 0));
}

static LLVMValueRef binary(Emitter *e, LLVMOpcode opcode, LLVMValueRef x, LLVMValueRef y) {
    bool zero_is_neutral = opcode != LLVMAnd && opcode != LLVMMul;
    if (zero_is_neutral && LLVMIsNull(y))
        return x;
    return LLVMBuildBinOp(e->builder, opcode, as_word(e, x), as_word(e, y), "");
}

static LLVMValueRef choose(Emitter *e, LLVMValueRef condition, LLVMValueRef x, LLVMValueRef y) {
    x = as_word(e, x);
    y = as_word(e, y);
    return LLVMBuildSelect(e->builder, as_bit(e, condition), x, y, "");
}

// The high word of a product; `extend` is LLVMSExt or LLVMZExt.
static LLVMValueRef times_high(Emitter *e, LLVMOpcode extend, LLVMValueRef x, LLVMValueRef y) {
    LLVMTypeRef wide = LLVMInt64TypeInContext(e->context);
    x = LLVMBuildCast(e->builder, extend, as_word(e, x), wide, "");
    y = LLVMBuildCast(e->builder, extend, as_word(e, y), wide, "");
    LLVMValueRef high = LLVMBuildLShr(e->builder, LLVMBuildMul(e->builder, x, y, ""),
                                      LLVMConstInt(wide, 32, false), "");
    return LLVMBuildTrunc(e->builder, high, e->word, "");
}

static LLVMValueRef as_float(Emitter *e, LLVMValueRef value) {
    return LLVMBuildBitCast(e->builder, as_word(e, value), LLVMFloatTypeInContext(e->context), "");
}

static LLVMValueRef float_bits(Emitter *e, LLVMValueRef number) {
    return choose(e, LLVMBuildFCmp(e->builder, LLVMRealUNO, number, number, ""),
                  constant(e, LE1_CANONICAL_NAN),
                  LLVMBuildBitCast(e->builder, number, e->word, ""));
}

static LLVMValueRef float_binary(Emitter *e, LLVMOpcode opcode, LLVMValueRef x, LLVMValueRef y) {
    return float_bits(e, LLVMBuildBinOp(e->builder, opcode, as_float(e, x), as_float(e, y), ""));
}

// Calls an intrinsic on the floats in `words`. It gives a word if it `converts`, else a float.
static LLVMValueRef float_intrinsic(Emitter *e, const char *name, bool converts, unsigned count,
                                    LLVMValueRef *words) {
    LLVMTypeRef types[] = {e->word, LLVMFloatTypeInContext(e->context)};
    LLVMValueRef function = LLVMGetIntrinsicDeclaration(LLVMGetGlobalParent(e->function),
                                                        LLVMLookupIntrinsicID(name, strlen(name)),
                                                        types + !converts, 1 + converts);
    for (unsigned i = 0; i < count; i++)
        words[i] = as_float(e, words[i]);
    LLVMValueRef result =
        LLVMBuildCall2(e->builder, LLVMGlobalGetValueType(function), function, words, count, "");
    return converts ? result : float_bits(e, result);
}

#define K(x) constant(e, x)
#define PLUS(x, y) binary(e, LLVMAdd, x, y)
#define MINUS(x, y) binary(e, LLVMSub, x, y)
#define TIMES(x, y) binary(e, LLVMMul, x, y)
#define TIMES_HIGH(x, y) times_high(e, LLVMSExt, x, y)
#define TIMES_HIGHU(x, y) times_high(e, LLVMZExt, x, y)
#define BIT_AND(x, y) binary(e, LLVMAnd, x, y)
#define BIT_OR(x, y) binary(e, LLVMOr, x, y)
#define BIT_XOR(x, y) binary(e, LLVMXor, x, y)
#define LEFT(x, y) binary(e, LLVMShl, x, y)
#define RIGHT(x, y) binary(e, LLVMAShr, x, y)
#define RIGHTU(x, y) binary(e, LLVMLShr, x, y)
#define EQUAL(x, y) compare(e, LLVMIntEQ, x, y)
#define LESS(x, y) compare(e, LLVMIntSLT, x, y)
#define BELOW(x, y) compare(e, LLVMIntULT, x, y)
#define CHOOSE(c, x, y) choose(e, c, x, y)
#define FLOAT_PLUS(x, y) float_binary(e, LLVMFAdd, x, y)
#define FLOAT_TIMES(x, y) float_binary(e, LLVMFMul, x, y)
#define FLOAT_OVER(x, y) float_binary(e, LLVMFDiv, x, y)
#define FLOAT_FUSED(x, y, z) float_intrinsic(e, "llvm.fma", false, 3, (LLVMValueRef[]){x, y, z})
#define FLOAT_ROOT(x) float_intrinsic(e, "llvm.sqrt", false, 1, (LLVMValueRef[]){x})
#define FLOAT_AT_MOST(x, y)                                                                        \
    as_word(e, LLVMBuildFCmp(e->builder, LLVMRealOLE, as_float(e, x), as_float(e, y), ""))
#define FLOAT_OF(x)                                                                                \
    float_bits(e,                                                                                  \
               LLVMBuildUIToFP(e->builder, as_word(e, x), LLVMFloatTypeInContext(e->context), ""))
#define FLOAT_TO_INT(x) float_intrinsic(e, "llvm.fptosi.sat", true, 1, (LLVMValueRef[]){x})
#define FLOAT_TO_UINT(x) float_intrinsic(e, "llvm.fptoui.sat", true, 1, (LLVMValueRef[]){x})

static LLVMValueRef evaluate(Emitter *e, Le1Op op, LLVMValueRef A, LLVMValueRef B, LLVMValueRef P) {
    switch (op) {
#define X(name, mnemonic, form, code, unit, semantics)                                             \
    case LE1_##name:                                                                               \
        return semantics;
        LE1_OPERATIONS(X)
#undef X
    default:
        g_assert_not_reached();
    }
}

static LLVMValueRef evaluate_carry(Emitter *e, Le1Op op, LLVMValueRef A, LLVMValueRef B,
                                   LLVMValueRef P) {
    switch (op) {
#define X(name, semantics)                                                                         \
    case LE1_##name:                                                                               \
        return semantics;
        LE1_CARRIES(X)
#undef X
    default:
        g_assert_not_reached();
    }
}

static LLVMValueRef word_at(Emitter *e, LLVMValueRef base, uint32_t index) {
    LLVMValueRef offset = constant(e, index);
    return LLVMBuildGEP2(e->builder, e->word, base, &offset, 1, "");
}

static LLVMValueRef read_slot(Emitter *e, uint8_t index) {
    if (index == 0)
        return constant(e, 0);
    Slot *slot = &e->slots[index];
    if (!slot->value || (slot->stored && e->step - slot->used_at > HOLD_STEPS)) {
        slot->value = LLVMBuildLoad2(e->builder, e->word, word_at(e, e->slots_base, index), "");
        slot->stored = true;
    }
    slot->used_at = e->step;
    return slot->value;
}

static void write_slot(Emitter *e, uint8_t index, LLVMValueRef value) {
    Slot *slot = &e->slots[index];
    slot->value = value;
    slot->used_at = e->step;
    slot->stored = slot->last_write == e->step;
    if (slot->stored)
        LLVMBuildStore(e->builder, as_word(e, value), word_at(e, e->slots_base, index));
}

static void emit_request(Emitter *e, const Le1Step *step) {
    uint32_t bytes = le1_access_bytes(step->op);
    LLVMTypeRef type = LLVMIntTypeInContext(e->context, 8 * bytes);
    LLVMValueRef address = as_word(e, PLUS(read_slot(e, step->a), K(step->immediate)));
    LLVMBuildStore(e->builder, address, word_at(e, e->addresses, e->requests++));

    LLVMValueRef wanted = BIT_XOR(address, K(le1_host_offset(0, bytes)));
    LLVMValueRef last = read_slot(e, le1_last_slot(bytes));
    LLVMValueRef offset = LLVMBuildZExt(e->builder, CHOOSE(BELOW(wanted, last), wanted, last),
                                        LLVMInt64TypeInContext(e->context), "");
    LLVMValueRef data = le1_is_store(step->op) ? as_word(e, read_slot(e, step->b)) : NULL;
    LLVMValueRef place =
        LLVMBuildGEP2(e->builder, LLVMInt8TypeInContext(e->context), e->dram, &offset, 1, "");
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
    write_slot(e, step->d, evaluate(e, step->op, data, NULL, NULL));
}

static LLVMValueRef host_pointer(Emitter *e, const void *address) {
    LLVMTypeRef number = LLVMInt64TypeInContext(e->context);
    return LLVMConstIntToPtr(LLVMConstInt(number, (uintptr_t)address, false), e->pointer);
}

static LLVMValueRef look_up(Emitter *e, GBytes *tables, Le1Op load, LLVMValueRef address) {
    uint32_t bytes = le1_access_bytes(load);
    LLVMValueRef wanted = BIT_XOR(MINUS(address, K(LE1_CONSTANTS_ADDRESS)), K(4 - bytes));
    LLVMValueRef last = K(g_bytes_get_size(tables) - bytes);
    LLVMValueRef offset = CHOOSE(BELOW(wanted, last), wanted, last);
    LLVMValueRef place =
        LLVMBuildGEP2(e->builder, LLVMInt8TypeInContext(e->context),
                      host_pointer(e, g_bytes_get_data(tables, NULL)), &offset, 1, "");
    LLVMValueRef entry =
        LLVMBuildLoad2(e->builder, LLVMIntTypeInContext(e->context, 8 * bytes), place, "");
    LLVMSetAlignment(entry, 1);
    return LLVMBuildZExtOrBitCast(e->builder, entry, e->word, "");
}

// A unit's data flow is one function of the module: a copy at each use would be slow to translate.
static LLVMValueRef custom_function(Emitter *e, Le1Op op) {
    LLVMModuleRef module = LLVMGetGlobalParent(e->function);
    LLVMValueRef function = LLVMGetNamedFunction(module, le1_operations[op].mnemonic);
    if (function)
        return function;
    LLVMTypeRef inputs[LE1_CUSTOM_INPUTS] = {e->word, e->word, e->word};
    function = LLVMAddFunction(module, le1_operations[op].mnemonic,
                               LLVMFunctionType(e->word, inputs, LE1_CUSTOM_INPUTS, false));
    LLVMSetLinkage(function, LLVMInternalLinkage);
    LLVMBasicBlockRef caller = LLVMGetInsertBlock(e->builder);
    LLVMPositionBuilderAtEnd(e->builder, LLVMAppendBasicBlockInContext(e->context, function, ""));
    const Le1Custom *custom = le1_customs_find(e->customs, op);
    g_autofree LLVMValueRef *values = g_new(LLVMValueRef, LE1_CUSTOM_INPUTS + custom->nodes->len);
    LLVMGetParams(function, values);
    uint32_t count = LE1_CUSTOM_INPUTS;
    for (guint i = 0; i < custom->nodes->len; i++) {
        Le1CustomNode node = g_array_index(custom->nodes, Le1CustomNode, i);
        LLVMValueRef a = values[node.a];
        if (le1_operations[node.op].form == LE1_FORM_LOAD)
            a = look_up(e, custom->tables, node.op, a);
        values[count++] = node.op == LE1_NOP
                              ? K(node.number)
                              : evaluate(e, node.op, a, values[node.b], values[node.p]);
    }
    LLVMBuildRet(e->builder, as_word(e, values[count - 1]));
    LLVMPositionBuilderAtEnd(e->builder, caller);
    return function;
}

static void emit_custom(Emitter *e, const Le1Step *step) {
    LLVMValueRef function = custom_function(e, step->op);
    LLVMValueRef inputs[LE1_CUSTOM_INPUTS] = {read_slot(e, step->a), read_slot(e, step->b),
                                              read_slot(e, step->p)};
    for (unsigned i = 0; i < LE1_CUSTOM_INPUTS; i++)
        inputs[i] = as_word(e, inputs[i]);
    write_slot(e, step->d,
               LLVMBuildCall2(e->builder, LLVMGlobalGetValueType(function), function, inputs,
                              LE1_CUSTOM_INPUTS, ""));
}

static void emit_arithmetic(Emitter *e, const Le1Step *step) {
    LLVMValueRef a = read_slot(e, step->a);
    LLVMValueRef b = step->variant ? constant(e, step->immediate) : read_slot(e, step->b);
    LLVMValueRef p = read_slot(e, step->p);
    write_slot(e, step->d, evaluate(e, step->op, a, b, p));
    if (step->q != LE1_SLOT_NONE)
        write_slot(e, step->q, evaluate_carry(e, step->op, a, b, p));
}

static void emit_return(Emitter *e, const Le1Exit *exit) {
    LLVMBuildRet(e->builder, host_pointer(e, exit));
}

// Puts the way out after all of the straight path.
static void emit_side_exit(Emitter *e, const Le1Step *step, const Le1Exit *exit) {
    LLVMValueRef taken = as_bit(e, evaluate(e, step->op, NULL, NULL, read_slot(e, step->p)));
    LLVMBasicBlockRef stay = LLVMAppendBasicBlockInContext(e->context, e->function, "");
    LLVMBasicBlockRef leave = LLVMAppendBasicBlockInContext(e->context, e->function, "");
    LLVMMoveBasicBlockAfter(stay, LLVMGetInsertBlock(e->builder));
    LLVMBuildCondBr(e->builder, taken, leave, stay);
    LLVMPositionBuilderAtEnd(e->builder, leave);
    emit_return(e, exit);
    LLVMPositionBuilderAtEnd(e->builder, stay);
}

static bool is_exit(const Le1Step *step) {
    return le1_operations[step->op].unit == LE1_UNIT_CONTROL;
}

static void begin_stretch(Emitter *e, const Le1Block *block, uint32_t first) {
    memset(e->slots, 0, sizeof e->slots);
    for (uint32_t i = first; !is_exit(&block->steps[i]); i++)
        e->slots[block->steps[i].d].last_write = e->slots[block->steps[i].q].last_write = i;
}

static void add_attribute(Emitter *e, LLVMAttributeIndex index, const char *name) {
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    LLVMAddAttributeAtIndex(e->function, index, LLVMCreateEnumAttribute(e->context, kind, 0));
}

void le1_emit_block(LLVMModuleRef module, const char *name, const Le1Block *block) {
    LLVMContextRef context = LLVMGetModuleContext(module);
    Emitter emitter = {.context = context,
                       .builder = LLVMCreateBuilderInContext(context),
                       .word = LLVMInt32TypeInContext(context),
                       .pointer = LLVMPointerTypeInContext(context, 0),
                       .customs = block->customs};
    Emitter *e = &emitter;
    LLVMTypeRef parameters[] = {e->pointer, e->pointer, e->pointer, e->pointer};
    e->function = LLVMAddFunction(
        module, name, LLVMFunctionType(e->pointer, parameters, G_N_ELEMENTS(parameters), false));
    add_attribute(e, LLVMAttributeFunctionIndex, "nounwind");
    e->slots_base = LLVMGetParam(e->function, 0);
    e->addresses = LLVMGetParam(e->function, 1);
    e->dram = LLVMGetParam(e->function, 2);
    LLVMPositionBuilderAtEnd(e->builder, LLVMAppendBasicBlockInContext(context, e->function, ""));

    begin_stretch(e, block, 0);
    for (; e->step + 1 < block->step_count; e->step++) {
        const Le1Step *step = &block->steps[e->step];
        if (is_exit(step)) {
            emit_side_exit(e, step, &block->exits[step->immediate]);
            begin_stretch(e, block, e->step + 1);
        } else if (le1_operations[step->op].unit == LE1_UNIT_MEMORY) {
            emit_request(e, step);
        } else if (le1_customs_find(block->customs, step->op)) {
            emit_custom(e, step);
        } else {
            emit_arithmetic(e, step);
        }
    }
    emit_return(e, &block->exits[block->exit_count - 1]);
    LLVMDisposeBuilder(e->builder);
}
