#include "simulator/fast/operations.h"

#include "machine/abi.h"

static bool host_shuffles_bytes(void) {
#ifdef __x86_64__
    return __builtin_cpu_supports("ssse3");
#else
    return false;
#endif
}

// Sixteen bytes: those of two words, and then zeros.
static LLVMValueRef as_bytes(const Le1Ir *e, LLVMValueRef low, LLVMValueRef high) {
    LLVMValueRef words = LLVMConstNull(LLVMVectorType(e->word, 4));
    words = LLVMBuildInsertElement(e->builder, words, as_word(e, low), K(0), "");
    words = LLVMBuildInsertElement(e->builder, words, as_word(e, high), K(1), "");
    return LLVMBuildBitCast(e->builder, words,
                            LLVMVectorType(LLVMInt8TypeInContext(e->context), 16), "");
}

// The lowest word of what an intrinsic makes of two such vectors.
static LLVMValueRef on_bytes(const Le1Ir *e, const char *name, LLVMValueRef x, LLVMValueRef y) {
    LLVMValueRef result = call_intrinsic(e, name, NULL, 0, (LLVMValueRef[]){x, y}, 2);
    result = LLVMBuildBitCast(e->builder, result, LLVMVectorType(e->word, 4), "");
    return LLVMBuildExtractElement(e->builder, result, K(0), "");
}

// Two operations take dozens of primitives, and one instruction of x86-64. NULL for the others.
static LLVMValueRef on_host_vectors(const Le1Ir *e, Le1Op op, LLVMValueRef a, LLVMValueRef b,
                                    LLVMValueRef picks) {
    if (op == LE1_VSADB && host_shuffles_bytes())
        return on_bytes(e, "llvm.x86.sse2.psad.bw", as_bytes(e, a, K(0)), as_bytes(e, b, K(0)));
    if (op == LE1_VPERM && host_shuffles_bytes())
        return on_bytes(e, "llvm.x86.ssse3.pshuf.b.128", as_bytes(e, a, b),
                        as_bytes(e, BIT_AND(picks, K(0x0f0f0f0f)), K(0)));
    return NULL;
}

LLVMValueRef le1_emit_operation(const Le1Ir *e, Le1Op op, LLVMValueRef A, LLVMValueRef B,
                                LLVMValueRef P) {
    LLVMValueRef native = on_host_vectors(e, op, A, B, P);
    if (native)
        return native;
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

LLVMValueRef le1_emit_carry(const Le1Ir *e, Le1Op op, LLVMValueRef A, LLVMValueRef B,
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

static LLVMValueRef look_up(const Le1Ir *e, GBytes *tables, Le1Op load, LLVMValueRef address) {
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
static LLVMValueRef custom_function(const Le1Ir *e, Le1Op op, const Le1Custom *custom) {
    LLVMValueRef function = LLVMGetNamedFunction(e->module, le1_operations[op].mnemonic);
    if (function)
        return function;
    LLVMTypeRef inputs[LE1_CUSTOM_INPUTS] = {e->word, e->word, e->word};
    function = LLVMAddFunction(e->module, le1_operations[op].mnemonic,
                               LLVMFunctionType(e->word, inputs, LE1_CUSTOM_INPUTS, false));
    LLVMSetLinkage(function, LLVMInternalLinkage);
    LLVMBasicBlockRef caller = LLVMGetInsertBlock(e->builder);
    LLVMPositionBuilderAtEnd(e->builder, LLVMAppendBasicBlockInContext(e->context, function, ""));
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
                              : le1_emit_operation(e, node.op, a, values[node.b], values[node.p]);
    }
    LLVMBuildRet(e->builder, as_word(e, values[count - 1]));
    LLVMPositionBuilderAtEnd(e->builder, caller);
    return function;
}

LLVMValueRef le1_emit_custom(const Le1Ir *e, Le1Op op, const Le1Custom *custom, LLVMValueRef a,
                             LLVMValueRef b, LLVMValueRef c) {
    LLVMValueRef function = custom_function(e, op, custom);
    LLVMValueRef inputs[LE1_CUSTOM_INPUTS] = {as_word(e, a), as_word(e, b), as_word(e, c)};
    return LLVMBuildCall2(e->builder, LLVMGlobalGetValueType(function), function, inputs,
                          LE1_CUSTOM_INPUTS, "");
}
