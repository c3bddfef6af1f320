// Where variables lie, and which of them an access can touch.
#include "compiler/front/steps.h"
#include "compiler/lower/lowering.h"
#include "machine/semantics.h"

// For the code of a constant expression over the addresses of other constants.
static uint32_t evaluate(const IrValue *value) {
    if (ir_is_constant(value))
        return value->number;
    uint32_t args[3] = {0};
    IR_EACH_ARG (i, value)
        args[i] = evaluate(value->args[i]);
    return value->op == IR_MUL ? args[0] * args[1]
                               : le1_evaluate(value->op, args[0], args[1], args[2]);
}

static void write_constant(Lowering *lowering, LLVMValueRef constant, uint32_t offset) {
    if (LLVMIsNull(constant) || LLVMIsUndef(constant))
        return;
    LLVMTypeRef type = LLVMTypeOf(constant);
    if (type_element_count(type) && !LLVMIsAConstantExpr(constant)) {
        for (uint32_t i = 0; i < type_element_count(type); i++)
            write_constant(lowering, LLVMGetAggregateElement(constant, i),
                           offset + type_element_offset(lowering, type, i));
        return;
    }
    Words words = lower_value(lowering, constant);
    uint32_t lane_bytes = (type_lane_bits(type) + 7) / 8, lane_words = words_for(8 * lane_bytes);
    for (uint32_t lane = 0; lane < type_lanes(type); lane++, words += lane_words)
        for (uint32_t i = 0; i < lane_bytes; i++)
            g_array_index(lowering->constants, uint8_t, offset++) =
                evaluate(words[i / 4]) >> 8 * (i % 4);
}

static uint64_t round_up(uint64_t bytes, uint64_t alignment) {
    return (bytes + alignment - 1) & -alignment;
}

static uint32_t place_constant(Lowering *lowering, LLVMValueRef variable, uint64_t bytes,
                               uint32_t alignment) {
    uint32_t address = GPOINTER_TO_UINT(g_hash_table_lookup(lowering->addresses, variable));
    if (address)
        return address;
    uint64_t end = LE1_CONSTANTS_ADDRESS + lowering->constants->len;
    uint32_t offset = round_up(end, alignment) - LE1_CONSTANTS_ADDRESS;
    if (offset + bytes > LE1_MAX_VARIABLE_BYTES) {
        lower_fail(lowering, LE1_ERROR_LIMIT, "the constants pass the limit of %d MiB",
                   LE1_MAX_VARIABLE_BYTES >> 20);
        return 0;
    }
    address = LE1_CONSTANTS_ADDRESS + offset;
    g_hash_table_insert(lowering->addresses, variable, GUINT_TO_POINTER(address));
    g_array_set_size(lowering->constants, offset + bytes);
    write_constant(lowering, LLVMGetInitializer(variable), offset);
    return address;
}

// A local variable may have its object already, from another function.
static IrValue *object_address(Lowering *lowering, LLVMValueRef variable, uint64_t bytes,
                               uint32_t alignment, bool per_item) {
    // What the stack's own alignment does not give comes from room to round the address up in.
    uint32_t placed = MIN(alignment, LE1_STACK_ALIGNMENT), slack = alignment - placed;
    bytes = round_up(MAX(bytes, 4), per_item ? placed : 4) + slack;
    if (bytes > LE1_MAX_VARIABLE_BYTES)
        lower_fail(lowering, LE1_ERROR_LIMIT,
                   "a variable, with its alignment, passes the limit of %d MiB",
                   LE1_MAX_VARIABLE_BYTES >> 20);
    IrUnit *unit = lowering->unit;
    if (!g_hash_table_contains(lowering->addresses, variable)) {
        g_hash_table_insert(lowering->addresses, variable, GUINT_TO_POINTER(unit->objects.count));
        LIST_ADD(unit->arena, unit->objects, {bytes, placed, per_item});
    }
    IrValue *address = ir_add(&lowering->entry, IR_OBJECT, 0, NULL);
    address->number = GPOINTER_TO_UINT(g_hash_table_lookup(lowering->addresses, variable));
    address->zeros = placed - 1;
    if (!slack)
        return address;
    address = ir_with_number(&lowering->entry, LE1_ADD, address, slack);
    return ir_with_number(&lowering->entry, LE1_AND, address, -alignment);
}

IrValue *lower_variable(Lowering *lowering, LLVMValueRef variable) {
    bool is_private = LLVMIsAAllocaInst(variable) != NULL;
    LLVMTypeRef type =
        is_private ? LLVMGetAllocatedType(variable) : LLVMGlobalGetValueType(variable);
    uint64_t bytes = round_up(LLVMABISizeOfType(lowering->layout, type), 4);
    uint32_t alignment = MAX(LLVMGetAlignment(variable), 4);
    if (is_private) {
        if (LLVMGetOperand(variable, 0) != llvm_word(lowering->llvm, 1))
            return lower_unsupported(lowering, variable)[0];
        return object_address(lowering, variable, bytes, alignment,
                              lowering->source == lowering->kernel);
    }
    if (llvm_address_space(variable) == SPACE_LOCAL)
        return object_address(lowering, variable, bytes, alignment, false);
    if (g_str_equal(llvm_name(variable), ARGUMENTS_SYMBOL))
        return number(lowering, LE1_ARGUMENTS_ADDRESS);
    if (g_str_equal(llvm_name(variable), SIZES_SYMBOL))
        return number(lowering, LE1_SIZES_ADDRESS);
    if (!LLVMIsGlobalConstant(variable) || LLVMIsDeclaration(variable))
        return lower_unsupported(lowering, variable)[0];
    return number(lowering, place_constant(lowering, variable, bytes, alignment));
}

// The one value that a pointer is an offset from on every path, or NULL.
static LLVMValueRef origin_of(LLVMValueRef pointer) {
    enum { MOST_STEPS = 32 };
    LLVMValueRef met[MOST_STEPS] = {pointer}, origin = NULL;
    for (unsigned next = 0, count = 1; next < count; next++) {
        LLVMValueRef value = met[next];
        int first = LLVMIsASelectInst(value) ? 1 : 0, end;
        if (LLVMIsAPHINode(value) || LLVMIsASelectInst(value)) {
            end = LLVMGetNumOperands(value);
        } else if (llvm_is_gep(value)) {
            end = 1;
        } else if (!origin) {
            origin = value;
            continue;
        } else {
            return NULL;
        }
        for (int i = first; i < end; i++) {
            LLVMValueRef operand = LLVMGetOperand(value, i);
            unsigned seen = 0;
            while (seen < count && met[seen] != operand)
                seen++;
            if (seen == MOST_STEPS)
                return NULL;
            if (seen == count && !LLVMIsUndef(operand))
                met[count++] = operand;
        }
    }
    return origin;
}

static const Le1Parameter *kernel_parameter(const Lowering *lowering, LLVMValueRef value) {
    if (!LLVMIsAArgument(value))
        return NULL;
    for (unsigned i = 0; i < lowering->info->parameter_count; i++)
        if (LLVMGetParam(lowering->kernel, i) == value)
            return &lowering->info->parameters[i];
    return NULL;
}

static IrSpace space_of(LLVMValueRef pointer) {
    switch (llvm_address_space(pointer)) {
    case SPACE_GLOBAL:
        return IR_SPACE_GLOBAL;
    case SPACE_LOCAL:
        return IR_SPACE_LOCAL;
    case SPACE_CONSTANT:
        return IR_SPACE_CONSTANT;
    default:
        return IR_SPACE_PRIVATE;
    }
}

IrAccess lower_access(Lowering *lowering, LLVMValueRef pointer, bool is_volatile) {
    IrAccess access = {.space = space_of(pointer), .is_volatile = is_volatile};
    lowering->unit->synchronizes |= is_volatile && access.space == IR_SPACE_GLOBAL;
    LLVMValueRef origin = origin_of(pointer);
    if (!origin)
        return access;
    const Le1Parameter *parameter = kernel_parameter(lowering, origin);
    if (!parameter && !LLVMIsAAllocaInst(origin) && !LLVMIsAGlobalVariable(origin))
        return access;
    if (LLVMIsAGlobalVariable(origin) && LLVMIsGlobalConstant(origin))
        access.space = IR_SPACE_CONSTANT;
    access.base = GPOINTER_TO_UINT(g_hash_table_lookup(lowering->bases, origin));
    if (!access.base && g_hash_table_size(lowering->bases) < UINT16_MAX) {
        access.base = g_hash_table_size(lowering->bases) + 1;
        g_hash_table_insert(lowering->bases, origin, GUINT_TO_POINTER(access.base));
    }
    access.exclusive = access.base && (!parameter || parameter->is_restrict ||
                                       parameter->kind == LE1_PARAMETER_LOCAL);
    return access;
}
