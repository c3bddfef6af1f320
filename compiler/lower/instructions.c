// What each of LLVM's instructions becomes.
#include "compiler/front/steps.h"
#include "compiler/lower/lowering.h"

#include <string.h>

static Words copy_words(Lowering *lowering, Words words, uint32_t count) {
    return memcpy(words_zero(lowering, count), words, count * sizeof *words);
}

static IrValue *index_operand(Lowering *lowering, LLVMValueRef user, unsigned index, uint32_t lane,
                              bool is_signed) {
    return int_resize(lowering, lower_lane(lowering, user, index, lane), 32, is_signed).words[0];
}

// The constant part comes last, where a load or a store can take it as its offset.
static Scalar element_address(Lowering *lowering, LLVMValueRef gep, uint32_t lane) {
    IrValue *address = lower_lane(lowering, gep, 0, lane).words[0];
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
    uint32_t offset = 0;
    for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
        IrValue *index = index_operand(lowering, gep, i, lane, true);
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            offset += type_element_offset(lowering, type, index->number);
            type = type_element(type, index->number);
            continue;
        }
        if (i > 1)
            type = type_element(type, 0);
        uint32_t stride = LLVMABISizeOfType(lowering->layout, type);
        if (ir_is_constant(index))
            offset += index->number * stride;
        else
            address =
                emit(lowering, LE1_ADD, emit_number(lowering, IR_MUL, index, stride), address);
    }
    return int_of_word(lowering, 32,
                       offset ? emit_number(lowering, LE1_ADD, address, offset) : address);
}

static Scalar binary_lane(Lowering *lowering, LLVMValueRef operation, LLVMOpcode opcode,
                          uint32_t lane) {
    Scalar a = lower_lane(lowering, operation, 0, lane);
    Scalar b = lower_lane(lowering, operation, 1, lane);
    switch (opcode) {
    case LLVMAdd:
        return int_add(lowering, a, b);
    case LLVMSub:
        return int_subtract(lowering, a, b);
    case LLVMMul:
        return int_multiply(lowering, a, b);
    case LLVMAnd:
        return int_bitwise(lowering, LE1_AND, a, b);
    case LLVMOr:
        // LLVM writes an addition without carries so. As an addition it can join an address.
        return int_bitwise(lowering,
                           a.bits == 32 && LLVMGetIsDisjoint(operation) ? LE1_ADD : LE1_OR, a, b);
    case LLVMXor:
        return int_bitwise(lowering, LE1_XOR, a, b);
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr:
        // Only the low bits of a count are read, so a byte's spare ones do no harm.
        if (b.bits < 8)
            b = int_resize(lowering, b, 32, false);
        return int_shift(lowering,
                         opcode == LLVMShl    ? LE1_SHL
                         : opcode == LLVMAShr ? LE1_SHR
                                              : LE1_SHRU,
                         a, b.words[0]);
    case LLVMICmp:
        return int_of_word(lowering, 1,
                           int_compare(lowering, LLVMGetICmpPredicate(operation), a, b));
    default:
        return int_divide(lowering, a, b, opcode == LLVMSDiv || opcode == LLVMSRem,
                          opcode == LLVMURem || opcode == LLVMSRem);
    }
}

// A lane of a cast between types whose lanes differ in size, gathered from the source's words.
static Scalar recut_lane(Lowering *lowering, LLVMValueRef cast, uint32_t lane) {
    uint32_t bits = type_lane_bits(LLVMTypeOf(cast));
    uint32_t source_bits = type_lane_bits(LLVMTypeOf(LLVMGetOperand(cast, 0)));
    Scalar result = int_constant(lowering, 32 * words_for(bits), 0);
    for (uint32_t done = 0, taken; done < bits; done += taken) {
        uint32_t position = lane * bits + done, inside = position % source_bits;
        taken = MIN(MIN(bits - done, source_bits - inside), 32 - MAX(done % 32, inside % 32));
        IrValue *piece = lower_lane(lowering, cast, 0, position / source_bits).words[inside / 32];
        if (inside % 32)
            piece = emit_number(lowering, LE1_SHRU, piece, inside % 32);
        if (done + taken < bits && (done + taken) % 32) {
            Scalar cut = int_resize(lowering, int_of_word(lowering, 32, piece), taken, false);
            piece = int_resize(lowering, cut, 32, false).words[0];
        }
        IrValue **word = &result.words[done / 32];
        *word = done % 32 ? emit(lowering, LE1_OR, *word,
                                 emit_number(lowering, LE1_SHL, piece, done % 32))
                          : piece;
    }
    return int_resize(lowering, result, bits, false);
}

// A lane that a word chooses. Out of range any will do.
static Scalar extract_lane(Lowering *lowering, LLVMValueRef extract) {
    IrValue *index = index_operand(lowering, extract, 1, 0, false);
    uint32_t lanes = type_lanes(LLVMTypeOf(LLVMGetOperand(extract, 0)));
    if (ir_is_constant(index))
        return lower_lane(lowering, extract, 0, index->number % lanes);
    Scalar result = lower_lane(lowering, extract, 0, 0);
    for (uint32_t lane = 1; lane < lanes; lane++)
        result = int_select(lowering, emit_number(lowering, LE1_CMPEQ, index, lane),
                            lower_lane(lowering, extract, 0, lane), result);
    return result;
}

static Scalar insert_lane(Lowering *lowering, LLVMValueRef insert, uint32_t lane) {
    IrValue *index = index_operand(lowering, insert, 2, 0, false);
    Scalar old = lower_lane(lowering, insert, 0, lane), new = lower_lane(lowering, insert, 1, 0);
    if (ir_is_constant(index))
        return index->number == lane ? new : old;
    return int_select(lowering, emit_number(lowering, LE1_CMPEQ, index, lane), new, old);
}

static Scalar shuffle_lane(Lowering *lowering, LLVMValueRef shuffle, uint32_t lane) {
    int chosen = LLVMGetMaskValue(shuffle, lane);
    uint32_t lanes = type_lanes(LLVMTypeOf(LLVMGetOperand(shuffle, 0)));
    if (chosen == LLVMGetUndefMaskElem())
        return int_constant(lowering, type_lane_bits(LLVMTypeOf(shuffle)), 0);
    return lower_lane(lowering, shuffle, chosen / lanes, chosen % lanes);
}

static LLVMOpcode opcode_of(LLVMValueRef operation) {
    return LLVMIsAConstantExpr(operation) ? LLVMGetConstOpcode(operation)
                                          : LLVMGetInstructionOpcode(operation);
}

static Scalar operation_lane(Lowering *lowering, LLVMValueRef operation, uint32_t lane) {
    LLVMOpcode opcode = opcode_of(operation);
    switch (opcode) {
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMURem:
    case LLVMSRem:
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor:
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr:
    case LLVMICmp:
        return binary_lane(lowering, operation, opcode, lane);
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMSExt:
    case LLVMPtrToInt:
    case LLVMIntToPtr:
    case LLVMAddrSpaceCast:
        return int_resize(lowering, lower_lane(lowering, operation, 0, lane),
                          type_lane_bits(LLVMTypeOf(operation)), opcode == LLVMSExt);
    case LLVMBitCast:
        return recut_lane(lowering, operation, lane);
    case LLVMGetElementPtr:
        return element_address(lowering, operation, lane);
    case LLVMExtractElement:
        return extract_lane(lowering, operation);
    case LLVMInsertElement:
        return insert_lane(lowering, operation, lane);
    case LLVMShuffleVector:
        return shuffle_lane(lowering, operation, lane);
    default:
        return float_operation(lowering, operation, opcode, lane);
    }
}

static Words lower_select(Lowering *lowering, LLVMValueRef select) {
    uint32_t count = lower_word_count(LLVMTypeOf(select));
    uint32_t lanes = type_lanes(LLVMTypeOf(LLVMGetOperand(select, 0)));
    Words conditions = lower_operand(lowering, select, 0), result = words_zero(lowering, count);
    Words if_true = lower_operand(lowering, select, 1);
    Words if_false = lower_operand(lowering, select, 2);
    bool is_logical = type_lane_bits(LLVMTypeOf(select)) == 1; // how LLVM writes && and ||
    for (uint32_t i = 0; i < count; i++) {
        IrValue *condition = conditions[i / (count / lanes)];
        if (is_logical && ir_is_number(if_false[i], 0))
            result[i] = emit(lowering, LE1_AND, condition, if_true[i]);
        else if (is_logical && ir_is_number(if_true[i], 1))
            result[i] = emit(lowering, LE1_OR, condition, if_false[i]);
        else
            result[i] = ir_select(&lowering->at, condition, if_true[i], if_false[i]);
    }
    return result;
}

// The first word of the member that an extractvalue or an insertvalue names.
static uint32_t member_start(LLVMValueRef operation) {
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(operation, 0));
    uint32_t start = 0;
    for (unsigned level = 0; level < LLVMGetNumIndices(operation); level++) {
        unsigned index = LLVMGetIndices(operation)[level];
        for (unsigned i = 0; i < index; i++)
            start += lower_word_count(type_element(type, i));
        type = type_element(type, index);
    }
    return start;
}

static Words insert_member(Lowering *lowering, LLVMValueRef insert) {
    Words result = copy_words(lowering, lower_operand(lowering, insert, 0),
                              lower_word_count(LLVMTypeOf(insert)));
    memcpy(result + member_start(insert), lower_operand(lowering, insert, 1),
           lower_word_count(LLVMTypeOf(LLVMGetOperand(insert, 1))) * sizeof *result);
    return result;
}

static Le1Op arithmetic_named(const char *mnemonic) {
    for (Le1Op op = 0; op < LE1_OP_COUNT; op++)
        if ((le1_operations[op].form == LE1_FORM_ARITH ||
             le1_operations[op].form == LE1_FORM_COMPARE) &&
            g_str_equal(le1_operations[op].mnemonic, mnemonic))
            return op;
    return LE1_NOP;
}

static IrValue *lower_custom(Lowering *lowering, LLVMValueRef call, const char *suffix) {
    IrValue *args[LE1_CUSTOM_INPUTS];
    for (unsigned i = 0; i < LE1_CUSTOM_INPUTS; i++)
        args[i] = lower_operand(lowering, call, i)[0];
    char *dot;
    uint32_t unit = g_ascii_strtoull(suffix, &dot, 10);
    IrValue *result = ir_add(&lowering->at, LE1_CUSTOM0 + unit, LE1_CUSTOM_INPUTS, args);
    result->number = g_ascii_strtoull(dot + 1, NULL, 10);
    return result;
}

// The primitives of compiler/runtime/device.h. Returns NULL for any other function.
static IrValue *lower_primitive(Lowering *lowering, LLVMValueRef call, const char *name) {
    if (g_str_equal(name, LOCAL_ID_PRIMITIVE)) {
        IrValue *id = ir_add(&lowering->at, IR_LOCAL_ID, 0, NULL);
        id->number = lower_operand(lowering, call, 0)[0]->number;
        id->zeros = UINT32_MAX << g_bit_storage(lowering->shape->local[id->number] - 1);
        return id;
    }
    if (g_str_equal(name, GROUP_PRIMITIVE))
        return lowering->entry.block->first;
    if (g_str_equal(name, "__le1_context"))
        return ir_add(&lowering->at, IR_CONTEXT, 0, NULL);
    if (g_str_equal(name, BARRIER_PRIMITIVE))
        return ir_add(&lowering->at, IR_BARRIER, 0, NULL);
    if (g_str_equal(name, FENCE_PRIMITIVE))
        return ir_add(&lowering->at, IR_FENCE, 0, NULL);
    if (g_str_has_prefix(name, CUSTOM_PRIMITIVE))
        return lower_custom(lowering, call, name + strlen(CUSTOM_PRIMITIVE));
    if (g_str_equal(name, COSTLY_MARK))
        return number(lowering, 0);
    Le1Op op = g_str_has_prefix(name, "__le1_op_") ? arithmetic_named(name + strlen("__le1_op_"))
                                                   : LE1_NOP;
    if (op == LE1_NOP || LLVMGetNumArgOperands(call) != 2)
        return NULL;
    return emit(lowering, op, lower_operand(lowering, call, 0)[0],
                lower_operand(lowering, call, 1)[0]);
}

static Words lower_call(Lowering *lowering, LLVMValueRef call) {
    LLVMValueRef source = llvm_callee(call);
    if (!source || LLVMGlobalGetValueType(source) != LLVMGetCalledFunctionType(call))
        return lower_unsupported(lowering, call);
    if (LLVMGetIntrinsicID(source))
        return lower_intrinsic(lowering, call);
    if (llvm_calls(call, CHECK_PRIMITIVE)) {
        lower_check(lowering, call);
        return NULL;
    }
    if (LLVMIsDeclaration(source)) {
        IrValue *result = lower_primitive(lowering, call, llvm_name(source));
        return result ? copy_words(lowering, &result, 1) : lower_unsupported(lowering, call);
    }
    IrFunction *callee = lower_function_for(lowering, source);
    IrValue *args[IR_MAX_PARAMETERS];
    for (unsigned i = 0, filled = 0; i < LLVMCountParams(source); i++) {
        uint32_t count = lower_word_count(LLVMTypeOf(LLVMGetOperand(call, i)));
        memcpy(args + filled, lower_operand(lowering, call, i), count * sizeof *args);
        filled += count;
    }
    Words results = words_zero(lowering, callee->result_count);
    ir_call(&lowering->at, callee, args, results);
    return results;
}

Words lower_operation(Lowering *lowering, LLVMValueRef operation) {
    switch (opcode_of(operation)) {
    case LLVMAlloca:
        return int_of_word(lowering, 32, lower_variable(lowering, operation)).words;
    case LLVMLoad:
        return lower_load(lowering, operation);
    case LLVMStore:
        lower_store(lowering, operation);
        return NULL;
    case LLVMFence:
        ir_add(&lowering->at, IR_FENCE, 0, NULL);
        return NULL;
    case LLVMCall:
        return lower_call(lowering, operation);
    case LLVMSelect:
        return lower_select(lowering, operation);
    case LLVMFreeze:
        return lower_operand(lowering, operation, 0);
    case LLVMExtractValue:
        return lower_operand(lowering, operation, 0) + member_start(operation);
    case LLVMInsertValue:
        return insert_member(lowering, operation);
    default:
        return lower_by_lanes(lowering, operation, operation_lane);
    }
}
