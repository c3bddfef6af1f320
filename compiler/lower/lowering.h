// What the files of this folder share.
//
// A value is a run of words. A scalar takes as many as its bits need, the lowest first; floats and
// pointers are their bits. A vector, array or struct is its elements' words, one after another.
// The spare bits of a scalar's top word hold anything, except that an i1 is exactly 0 or 1.
//
// A failure is noted and the work goes on with zeros, so only lower_kernel checks for one.
#pragma once

#include "compiler/lower/lower.h"
#include "machine/abi.h"

typedef IrValue **Words;

typedef struct {
    uint32_t bits;
    Words words;
} Scalar;

typedef struct {
    Llvm *llvm;
    LLVMValueRef kernel;
    const Le1KernelInfo *info;
    const Le1Shape *shape;
    bool has_mac;
    LLVMTargetDataRef layout;
    LLVMModuleRef helpers; // read when first needed
    IrUnit *unit;
    Arena *scratch;
    GError *error;

    LIST(LLVMValueRef) sources; // of the unit's functions
    GHashTable *functions;      // by their sources
    GHashTable *places;         // by LLVM's locations
    GHashTable *places_by_text;
    GHashTable *bases;     // IrAccess.base by variable
    GHashTable *addresses; // by variable: a constant's address, or any other's object
    GArray *constants;     // bytes
    uint32_t check_count;

    // The function in hand.
    LLVMValueRef source;
    IrFunction *function;
    GHashTable *values;
    IrCursor at;
    IrCursor entry; // for code that belongs to no instruction
} Lowering;

// lower.c
void lower_fail(Lowering *lowering, Le1ErrorCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);
// Notes that `value` has no translation, and returns zeros of its type.
Words lower_unsupported(Lowering *lowering, LLVMValueRef value);
IrFunction *lower_function_for(Lowering *lowering, LLVMValueRef source);
// `name` is one of compiler/runtime/helpers.h.
IrFunction *lower_helper(Lowering *lowering, const char *name);
Scalar lower_call_helper(Lowering *lowering, const char *name, uint32_t bits, uint32_t count,
                         const Scalar *args);
uint32_t lower_place(Lowering *lowering, LLVMValueRef instruction);

// flow.c
void lower_body(Lowering *lowering, LLVMValueRef source, IrFunction *function);

// values.c
uint32_t type_lanes(LLVMTypeRef type);
uint32_t type_lane_bits(LLVMTypeRef type);
// Fails for the types of Clang's that are not OpenCL C's, and have no words here.
bool lower_require_type(Lowering *lowering, LLVMTypeRef type);
// Of vectors, arrays and structs; a scalar has none.
uint32_t type_element_count(LLVMTypeRef type);
LLVMTypeRef type_element(LLVMTypeRef type, uint32_t index);
uint32_t type_element_offset(const Lowering *lowering, LLVMTypeRef type, uint32_t index);
Words words_zero(Lowering *lowering, uint32_t count);
Words lower_value(Lowering *lowering, LLVMValueRef value);
Words lower_operand(Lowering *lowering, LLVMValueRef user, unsigned index);
// One lane of an operand. A scalar has the same value in every lane.
Scalar lower_lane(Lowering *lowering, LLVMValueRef user, unsigned index, uint32_t lane);
// Joins the lanes of a scalar or a vector. `make_lane` gives no words if it cannot make them.
typedef Scalar LaneMaker(Lowering *lowering, LLVMValueRef value, uint32_t lane);
Words lower_by_lanes(Lowering *lowering, LLVMValueRef value, LaneMaker *make_lane);

// instructions.c
// For any instruction but phis and terminators, and for constant expressions.
Words lower_operation(Lowering *lowering, LLVMValueRef operation);

// intrinsics.c
Words lower_intrinsic(Lowering *lowering, LLVMValueRef call);
// Whether `name`, without its "llvm.", is that of the intrinsic `stem` for any types.
bool is_intrinsic(const char *name, const char *stem);

// integers.c
Scalar int_constant(Lowering *lowering, uint32_t bits, uint64_t value);
Scalar int_of_word(Lowering *lowering, uint32_t bits, IrValue *word);
Scalar int_resize(Lowering *lowering, Scalar a, uint32_t bits, bool is_signed);
Scalar int_bitwise(Lowering *lowering, IrOp op, Scalar a, Scalar b);
Scalar int_add(Lowering *lowering, Scalar a, Scalar b);
Scalar int_subtract(Lowering *lowering, Scalar a, Scalar b);
Scalar int_multiply(Lowering *lowering, Scalar a, Scalar b);
Scalar int_divide(Lowering *lowering, Scalar a, Scalar b, bool is_signed, bool wants_remainder);
// `op` is LE1_SHL, LE1_SHR or LE1_SHRU.
Scalar int_shift(Lowering *lowering, IrOp op, Scalar a, IrValue *count);
Scalar int_shift_by(Lowering *lowering, IrOp op, Scalar a, uint32_t count);
IrValue *int_compare(Lowering *lowering, LLVMIntPredicate test, Scalar a, Scalar b);
Scalar int_select(Lowering *lowering, IrValue *condition, Scalar if_true, Scalar if_false);
// `op` is LE1_MIN, LE1_MINU, LE1_MAX or LE1_MAXU.
Scalar int_extreme(Lowering *lowering, IrOp op, Scalar a, Scalar b);
Scalar int_absolute(Lowering *lowering, Scalar a);

// wide.c. Gives no words for what `mac` has no better way to do, and without `mac`.
Scalar wide_operation(Lowering *lowering, LLVMValueRef operation, uint32_t lane);

// floats.c. Both give no words for what is not theirs.
Scalar float_operation(Lowering *lowering, LLVMValueRef operation, LLVMOpcode opcode,
                       uint32_t lane);
Scalar float_intrinsic(Lowering *lowering, LLVMValueRef intrinsic, const char *name, uint32_t lane);

// memory.c
Words lower_load(Lowering *lowering, LLVMValueRef load);
void lower_store(Lowering *lowering, LLVMValueRef store);
// For memcpy, memmove and memset.
void lower_block_operation(Lowering *lowering, LLVMValueRef call);
Words lower_kernel_argument(Lowering *lowering, unsigned index);
// `trap` is one of machine/abi.h.
void lower_trap(Lowering *lowering, uint32_t trap);
void lower_check(Lowering *lowering, LLVMValueRef call);

// variables.c
// The address of an alloca or of a global variable.
IrValue *lower_variable(Lowering *lowering, LLVMValueRef variable);
IrAccess lower_access(Lowering *lowering, LLVMValueRef pointer, bool is_volatile);

static inline uint32_t words_for(uint32_t bits) {
    return (bits + 31) / 32;
}

static inline IrValue *number(const Lowering *lowering, uint32_t value) {
    return ir_constant(lowering->function, value);
}

static inline IrValue *emit(Lowering *lowering, IrOp op, IrValue *a, IrValue *b) {
    return ir_binary(&lowering->at, op, a, b);
}

static inline IrValue *emit_number(Lowering *lowering, IrOp op, IrValue *a, uint32_t b) {
    return ir_with_number(&lowering->at, op, a, b);
}
