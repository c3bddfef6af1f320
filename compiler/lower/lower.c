// The unit as a whole: its functions, lowered as calls reach them, and its places.
#include "compiler/front/steps.h"
#include "compiler/lower/lowering.h"
#include "compiler/runtime/runtime.h"

#include <llvm-c/DebugInfo.h>

void lower_fail(Lowering *lowering, Le1ErrorCode code, const char *format, ...) {
    if (lowering->error)
        return;
    va_list arguments;
    va_start(arguments, format);
    lowering->error = g_error_new_valist(LE1_ERROR, code, format, arguments);
    va_end(arguments);
    const Le1Place *place = &lowering->unit->places.items[lowering->at.place];
    if (place->line)
        g_prefix_error(&lowering->error, "%s:%u: ", place->file, place->line);
}

Words lower_unsupported(Lowering *lowering, LLVMValueRef value) {
    char *text = LLVMPrintValueToString(value);
    lower_fail(lowering, LE1_ERROR_BUILD, "this is not OpenCL C that the LE1 can run: %.200s",
               g_strstrip(text));
    LLVMDisposeMessage(text);
    return words_zero(lowering, lower_word_count(LLVMTypeOf(value)));
}

static bool is_pure(const Lowering *lowering, LLVMValueRef source) {
    LLVMAttributeRef memory = llvm_attribute(source, LLVMAttributeFunctionIndex, "memory");
    return memory && LLVMGetEnumAttributeValue(memory) == 0 &&
           (LLVMGetGlobalParent(source) == lowering->helpers ||
            llvm_has_attribute(source, "willreturn"));
}

// The helper that stands in for `source` under -cl-denorms-are-zero, or `source` itself.
static LLVMValueRef with_flushing(const Lowering *lowering, LLVMValueRef source) {
    if (LLVMGetGlobalParent(source) != lowering->helpers || !lowering->unit->flushes)
        return source;
    g_autofree char *name = g_strconcat("flushing_", llvm_name(source), NULL);
    LLVMValueRef flushing = LLVMGetNamedFunction(lowering->helpers, name);
    return flushing && flushing != lowering->source ? flushing : source;
}

IrFunction *lower_function_for(Lowering *lowering, LLVMValueRef source) {
    source = with_flushing(lowering, source);
    IrFunction *function = g_hash_table_lookup(lowering->functions, source);
    if (function)
        return function;
    function = ir_function_new(lowering->unit, llvm_name(source));
    g_hash_table_insert(lowering->functions, source, function);
    LIST_ADD(lowering->scratch, lowering->sources, source);
    if (source == lowering->kernel) {
        function->parameter_count = 1;
        return function;
    }
    for (unsigned i = 0; i < LLVMCountParams(source); i++)
        function->parameter_count += lower_word_count(LLVMTypeOf(LLVMGetParam(source, i)));
    function->result_count = lower_word_count(LLVMGetReturnType(LLVMGlobalGetValueType(source)));
    g_assert(function->parameter_count <= IR_MAX_PARAMETERS);
    g_assert(function->result_count <= IR_MAX_RESULTS);
    function->is_pure = is_pure(lowering, source);
    function->is_cold = llvm_has_attribute(source, "cold");
    function->expands = function->is_pure && llvm_has_attribute(source, "hot");
    return function;
}

IrFunction *lower_helper(Lowering *lowering, const char *name) {
    if (!lowering->helpers) {
        g_autoptr(GBytes) bitcode = le1_runtime_helpers();
        lowering->helpers = llvm_read(lowering->llvm, bitcode, NULL);
        llvm_run_passes(lowering->helpers, LOWER_PREPARATION);
    }
    LLVMValueRef source = LLVMGetNamedFunction(lowering->helpers, name);
    if (source && !LLVMIsDeclaration(source))
        return lower_function_for(lowering, source);
    lower_fail(lowering, LE1_ERROR_BUILD,
               "the LE1 has no arithmetic on half, long long or long double (it lacks %s)", name);
    return NULL;
}

Scalar lower_call_helper(Lowering *lowering, const char *name, uint32_t bits, uint32_t count,
                         const Scalar *args) {
    Scalar result = {bits, words_zero(lowering, IR_MAX_RESULTS)};
    IrFunction *helper = lower_helper(lowering, name);
    if (!helper)
        return result;
    IrValue *words[IR_MAX_PARAMETERS];
    uint32_t filled = 0;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t word = 0; word < words_for(args[i].bits); word++)
            words[filled++] = args[i].words[word];
    g_assert(filled == helper->parameter_count);
    ir_call(&lowering->at, helper, words, result.words);
    if (bits == 1)
        result.words[0]->zeros = ~1U;
    return result;
}

static const char *function_of_scope(const Lowering *lowering, LLVMMetadataRef scope) {
    enum { PARENT = 1, NAME = 2 }; // among the operands of a scope
    LLVMValueRef node = LLVMMetadataAsValue(lowering->llvm->context, scope);
    while (LLVMGetMetadataKind(LLVMValueAsMetadata(node)) != LLVMDISubprogramMetadataKind)
        node = LLVMGetOperand(node, PARENT);
    g_autofree char *name = llvm_node_text(LLVMGetOperand(node, NAME));
    return arena_string(lowering->unit->arena, name);
}

static Le1Place describe_location(const Lowering *lowering, LLVMMetadataRef location) {
    if (!location)
        return (Le1Place){"", lowering->function->name, 0};
    LLVMMetadataRef scope = LLVMDILocationGetScope(location);
    unsigned length;
    const char *letters = LLVMDIFileGetFilename(LLVMDIScopeGetFile(scope), &length);
    g_autofree char *file = g_strndup(length ? letters : "", length);
    return (Le1Place){arena_string(lowering->unit->arena, file), function_of_scope(lowering, scope),
                      LLVMDILocationGetLine(location)};
}

// What LLVM merged from several lines has none, so it takes that of a neighbour.
static LLVMMetadataRef location_near(LLVMValueRef instruction) {
    enum { REACH = 8 };
    LLVMValueRef (*const steps[])(LLVMValueRef) = {LLVMGetPreviousInstruction,
                                                   LLVMGetNextInstruction};
    for (size_t way = 0; way < G_N_ELEMENTS(steps); way++) {
        LLVMValueRef near = instruction;
        for (int i = 0; near && i < REACH; i++, near = steps[way](near))
            if (LLVMGetDebugLocLine(near) != 0)
                return LLVMInstructionGetDebugLoc(near);
    }
    return LLVMInstructionGetDebugLoc(instruction);
}

uint32_t lower_place(Lowering *lowering, LLVMValueRef instruction) {
    LLVMMetadataRef location = instruction ? location_near(instruction) : NULL;
    void *key = location ? (void *)location : lowering->function;
    uint32_t index = GPOINTER_TO_UINT(g_hash_table_lookup(lowering->places, key));
    if (index)
        return index;
    // Locations that differ only in their column, or in where they were inlined, are one place.
    Le1Place place = describe_location(lowering, location);
    char *text = g_strdup_printf("%u %s %s", place.line, place.function, place.file);
    index = GPOINTER_TO_UINT(g_hash_table_lookup(lowering->places_by_text, text));
    if (!index) {
        index = lowering->unit->places.count;
        LIST_ADD(lowering->unit->arena, lowering->unit->places, place);
    }
    g_hash_table_insert(lowering->places_by_text, text, GUINT_TO_POINTER(index));
    g_hash_table_insert(lowering->places, key, GUINT_TO_POINTER(index));
    return index;
}

IrUnit *lower_kernel(Llvm *llvm, LLVMValueRef kernel, const Le1KernelInfo *info,
                     const Le1Shape *shape, bool has_mac, GError **error) {
    g_autoptr(IrUnit) unit = ir_unit_new();
    g_autoptr(Arena) scratch = arena_new();
    g_autoptr(GHashTable) functions = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) by_text = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) bases = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) addresses = g_hash_table_new(NULL, NULL);
    Lowering lowering = {
        .llvm = llvm,
        .kernel = kernel,
        .info = info,
        .shape = shape,
        .has_mac = has_mac,
        .layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(kernel)),
        .unit = unit,
        .scratch = scratch,
        .functions = functions,
        .places = places,
        .places_by_text = by_text,
        .bases = bases,
        .addresses = addresses,
        .constants = g_array_new(false, true, 1),
    };
    if (LLVMGetNamedGlobal(LLVMGetGlobalParent(kernel), SIZES_SYMBOL))
        g_array_set_size(lowering.constants, 4 * info->parameter_count);
    unit->flushes = llvm_flushing_attribute(kernel) != NULL;
    lower_function_for(&lowering, kernel);
    LIST_EACH (LLVMValueRef, source, lowering.sources)
        lower_body(&lowering, source, g_hash_table_lookup(functions, source));
    size_t constant_bytes = lowering.constants->len;
    unit->constants = g_bytes_new_take(g_array_free(lowering.constants, false), constant_bytes);
    if (!lowering.error)
        return g_steal_pointer(&unit);
    g_propagate_error(error, lowering.error);
    return NULL;
}
