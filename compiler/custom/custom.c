// A function is compiled alone to give its unit's definition. Kernels are then compiled from a copy
// of the program in which its calls are the unit's operation.
#include "compiler/custom/steps.h"
#include "compiler/front/front.h"
#include "compiler/ir/effects.h"

// In a module of its own; NULL if there is no such function.
static LLVMValueRef read_function(Llvm *llvm, const Le1Program *program, const char *name) {
    LLVMModuleRef module = llvm_read(llvm, front_linked_bitcode(program, NULL), NULL);
    LLVMValueRef function = LLVMGetNamedFunction(module, name);
    return function && !LLVMIsDeclaration(function) ? function : NULL;
}

bool le1_program_has_function(const Le1Program *program, const char *function) {
    g_autoptr(Llvm) llvm = llvm_new();
    return read_function(llvm, program, function) != NULL;
}

GStrv le1_program_callees(const Le1Program *program, const char *function) {
    g_autoptr(Llvm) llvm = llvm_new();
    g_autoptr(GPtrArray) functions = g_ptr_array_new();
    LLVMValueRef root = read_function(llvm, program, function);
    if (root)
        llvm_order_callees(root, functions);
    GStrv names = g_new0(char *, functions->len + 1);
    for (guint i = 0; i < functions->len; i++)
        names[i] = g_strdup(llvm_name(functions->pdata[i]));
    return names;
}

static uint32_t add_node(GArray *nodes, Le1CustomNode node) {
    return LE1_CUSTOM_INPUTS + g_array_append_val(nodes, node)->len - 1;
}

// `numbers` has each value's number in the data flow. A constant gets its own when first used.
static uint32_t number_of(GArray *nodes, uint32_t *numbers, const IrValue *value) {
    if (ir_is_constant(value) && !numbers[value->id])
        numbers[value->id] = add_node(nodes, (Le1CustomNode){LE1_NOP, .number = value->number});
    return numbers[value->id];
}

static void add_nodes(GArray *nodes, const IrFunction *flat) {
    g_autofree uint32_t *numbers = g_new0(uint32_t, flat->value_count);
    IR_EACH_VALUE (value, flat->blocks.items[0]) {
        uint32_t args[3] = {0};
        IR_EACH_ARG (i, value)
            args[i] = number_of(nodes, numbers, value->args[i]);
        if (value->op == IR_PARAMETER)
            numbers[value->id] = value->number;
        else if (value->op != IR_RETURN)
            numbers[value->id] =
                add_node(nodes, (Le1CustomNode){value->op, args[0], args[1], args[2]});
        else if (nodes->len == 0 || args[0] != LE1_CUSTOM_INPUTS + nodes->len - 1)
            add_node(nodes, (Le1CustomNode){LE1_OR, args[0], args[0]});
    }
}

static Le1Custom *define(const Le1Program *program, const char *function, GError **error) {
    g_autoptr(Llvm) llvm = llvm_new();
    g_autoptr(IrUnit) unit = custom_isolate(llvm, read_function(llvm, program, function), error);
    IrFunction *flat = unit ? custom_flatten(custom_function_of(unit), error) : NULL;
    if (!flat)
        return NULL;
    g_autoptr(Le1Custom) custom = g_new(Le1Custom, 1);
    *custom =
        (Le1Custom){g_strdup(function), .nodes = g_array_new(false, false, sizeof(Le1CustomNode)),
                    .tables = g_bytes_ref(unit->constants)};
    add_nodes(custom->nodes, flat);
    custom_estimate(custom, flat);
    if (LE1_CUSTOM_INPUTS + custom->nodes->len > LE1_MAX_CUSTOM_VALUES)
        REFUSE(error, "it has more than %d operations", LE1_MAX_CUSTOM_VALUES);
    else if (g_bytes_get_size(custom->tables) > LE1_MAX_CUSTOM_TABLE_BYTES)
        REFUSE(error, "its tables pass the limit of %d KiB", LE1_MAX_CUSTOM_TABLE_BYTES >> 10);
    else if (custom->latency > LE1_MAX_CUSTOM_LATENCY)
        REFUSE(error, "it would take about %u cycles, and the limit is %d", custom->latency,
               LE1_MAX_CUSTOM_LATENCY);
    else
        return g_steal_pointer(&custom);
    return NULL;
}

Le1Custom *le1_custom_define(const Le1Program *program, const char *function, GError **error) {
    Le1Custom *custom = define(program, function, error);
    if (!custom)
        g_prefix_error(error, "%s cannot become a custom operation: ", function);
    return custom;
}

Le1Program *le1_program_customize(const Le1Program *program, const Le1Machine *machine,
                                  Le1Customs **customs, GError **error) {
    Le1CustomName names[LE1_CUSTOM_UNITS];
    uint32_t count = le1_machine_customs(machine, names);
    *customs = NULL;
    if (count == 0 || front_is_checked(program)) // a check of bounds makes a function impure
        return le1_program_ref((Le1Program *)program);
    g_autoptr(Llvm) llvm = llvm_new();
    LLVMModuleRef module = llvm_read(llvm, front_linked_bitcode(program, NULL), NULL);
    g_autoptr(Le1Customs) defined = NULL;
    for (uint32_t i = 0; i < count; i++) {
        LLVMValueRef function = LLVMGetNamedFunction(module, names[i].function);
        if (!function || LLVMIsDeclaration(function))
            continue;
        Le1Custom *custom = le1_custom_define(program, names[i].function, error);
        if (!custom)
            return NULL;
        if (names[i].latency)
            custom->latency = names[i].latency;
        defined = defined ? defined : le1_customs_new();
        defined->units[i] = custom;
        custom_replace_calls(llvm, function, i, custom->latency);
    }
    *customs = g_steal_pointer(&defined);
    return *customs ? front_program_with_code(program, llvm_write(module))
                    : le1_program_ref((Le1Program *)program);
}
