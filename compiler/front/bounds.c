// The checked form of a kernel, in which an access faults unless it lies in the variable or the
// argument that its pointer came from.
//
// Before any pass runs, each access that is not plainly inside a variable gets a *mark*: a call
// that takes its pointer. LLVM then cannot delete an overrun, or split the variable that it is of.
// After inlining, each mark becomes a check against its pointer's *bounds*: three words that follow
// a pointer through offsets, phis and selects. They cross the calls that remain in a *mailbox* in
// local memory, which is sound while work-items are not interleaved. A pointer that was loaded from
// memory or made from an integer has *unknown* bounds, which no correct access fails.
#include "compiler/front/steps.h"

#include "compiler/ir/ir.h"
#include "machine/abi.h"

#include <string.h>

typedef enum { OFFSET, SIZE, NAME, FIELDS } Field;
typedef struct {
    LLVMValueRef of[FIELDS]; // a name is the address of a constant string
} Bounds;

// The arguments of a mark.
enum { MARK_POINTER, MARK_BYTES, MARK_STORES, MARK_ARGUMENTS };

// The mailbox has a slot for each parameter, and then this one.
enum { RESULT_SLOT = IR_MAX_PARAMETERS };

// LLVM drops a check that repeats one whose outcome it is told to assume. But its time grows with
// the square of the assumptions, and with any at all with the square of a block's length.
enum { MOST_ASSUMED = 64, MOST_MARKS_WITH_ASSUMPTIONS = 1024 };

typedef struct {
    Llvm *llvm;
    LLVMModuleRef module;
    LLVMValueRef kernel;
    const Le1KernelInfo *info;
    LLVMValueRef sizes, mailbox; // arrays of words
    GHashTable *bounds;          // by pointer
    GPtrArray *phis;             // whose bounds still lack their incoming values
    int assumptions_left;
} Checker;

static bool is_pointer(LLVMValueRef value) {
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind;
}

static bool is_variable(LLVMValueRef value) {
    return LLVMIsAAllocaInst(value) || LLVMIsAGlobalVariable(value);
}

static uint32_t variable_bytes(LLVMModuleRef module, LLVMValueRef variable) {
    LLVMTypeRef type = LLVMIsAAllocaInst(variable) ? LLVMGetAllocatedType(variable)
                                                   : LLVMGlobalGetValueType(variable);
    return LLVMABISizeOfType(LLVMGetModuleDataLayout(module), type);
}

// Builds `offset` plus what the GEP adds to its pointer. With constants it makes no instruction.
static LLVMValueRef add_gep(Llvm *llvm, LLVMModuleRef module, LLVMValueRef gep,
                            LLVMValueRef offset) {
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(module);
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
    for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
        LLVMValueRef index = LLVMGetOperand(gep, i), step;
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            unsigned member = LLVMConstIntGetZExtValue(index);
            step = llvm_word(llvm, LLVMOffsetOfElement(layout, type, member));
            type = LLVMStructGetTypeAtIndex(type, member);
        } else {
            type = i > 1 ? LLVMGetElementType(type) : type;
            index = LLVMBuildIntCast2(llvm->builder, index, llvm->word, true, "");
            step = LLVMBuildMul(llvm->builder, index,
                                llvm_word(llvm, LLVMABISizeOfType(layout, type)), "");
        }
        offset = LLVMBuildAdd(llvm->builder, offset, step, "");
    }
    return offset;
}

static bool is_plainly_inside(Llvm *llvm, LLVMModuleRef module, LLVMValueRef pointer,
                              LLVMValueRef bytes) {
    LLVMValueRef offset = llvm_word(llvm, 0);
    for (; llvm_is_gep(pointer); pointer = LLVMGetOperand(pointer, 0)) {
        for (int i = 1; i < LLVMGetNumOperands(pointer); i++)
            if (!LLVMIsAConstantInt(LLVMGetOperand(pointer, i)))
                return false;
        offset = add_gep(llvm, module, pointer, offset);
    }
    return is_variable(pointer) && LLVMIsAConstantInt(bytes) &&
           LLVMConstIntGetZExtValue(offset) + LLVMConstIntGetZExtValue(bytes) <=
               variable_bytes(module, pointer);
}

static void mark(Llvm *llvm, LLVMModuleRef module, LLVMValueRef access, unsigned operand,
                 LLVMValueRef bytes, bool stores) {
    LLVMValueRef pointer = LLVMGetOperand(access, operand);
    if (is_plainly_inside(llvm, module, pointer, bytes))
        return;
    llvm_build_before(llvm, access);
    LLVMValueRef args[MARK_ARGUMENTS] = {
        pointer, LLVMBuildIntCast2(llvm->builder, bytes, llvm->word, false, ""),
        llvm_word(llvm, stores)};
    g_autofree char *name = g_strdup_printf(ACCESS_MARK "%u", llvm_address_space(pointer));
    llvm_build_call(llvm, name, LLVMVoidTypeInContext(llvm->context), MARK_ARGUMENTS, args);
}

static LLVMValueRef stored_bytes(const Llvm *llvm, LLVMModuleRef module, LLVMTypeRef type) {
    return llvm_word(llvm, LLVMStoreSizeOfType(LLVMGetModuleDataLayout(module), type));
}

// What a function is said to touch, as by __attribute__((pure)), leaves out checks and the mailbox.
static void forget_effects(LLVMValueRef function_or_call) {
    llvm_remove_attribute(function_or_call, LLVMAttributeFunctionIndex, "memory");
    llvm_remove_attribute(function_or_call, LLVMAttributeFunctionIndex, "willreturn");
}

static void mark_instruction(Llvm *llvm, LLVMModuleRef module, LLVMValueRef access) {
    LLVMValueRef callee = llvm_callee(access);
    if (LLVMIsALoadInst(access)) {
        mark(llvm, module, access, 0, stored_bytes(llvm, module, LLVMTypeOf(access)), false);
    } else if (LLVMIsAStoreInst(access)) {
        LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(access, 0));
        mark(llvm, module, access, 1, stored_bytes(llvm, module, type), true);
    } else if (LLVMIsAMemIntrinsic(access)) {
        if (!LLVMIsAMemSetInst(access))
            mark(llvm, module, access, 1, LLVMGetOperand(access, 2), false);
        mark(llvm, module, access, 0, LLVMGetOperand(access, 2), true);
    } else if (llvm_is_users(callee)) {
        forget_effects(access);
        for (unsigned i = 0; i < LLVMGetNumArgOperands(access); i++)
            if (llvm_by_value_type(callee, i))
                mark(llvm, module, access, i,
                     stored_bytes(llvm, module, llvm_by_value_type(callee, i)), false);
    }
}

// OpenCL's built-ins are overloaded, so their names are mangled.
bool front_is_pointer_builtin(LLVMValueRef function) {
    if (llvm_is_users(function) || !g_str_has_prefix(llvm_name(function), "_Z"))
        return false;
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        if (is_pointer(LLVMGetParam(function, i)))
            return true;
    return false;
}

void front_mark_accesses(Llvm *llvm, LLVMModuleRef module) {
    EACH_FUNCTION (function, module) {
        if (!llvm_is_users(function) && !front_is_pointer_builtin(function))
            continue;
        forget_effects(function);
        EACH_INSTRUCTION (instruction, function)
            mark_instruction(llvm, module, instruction);
    }
}

// Inlining has made more accesses plain. Returns whether there were any.
static bool drop_plain_marks(Llvm *llvm, LLVMModuleRef module) {
    bool dropped = false;
    EACH_FUNCTION (function, module) {
        EACH_INSTRUCTION (call, function) {
            if (llvm_calls_any(call, ACCESS_MARK) &&
                is_plainly_inside(llvm, module, LLVMGetOperand(call, MARK_POINTER),
                                  LLVMGetOperand(call, MARK_BYTES))) {
                LLVMInstructionEraseFromParent(call);
                dropped = true;
            }
        }
    }
    return dropped;
}

// Takes the text.
static LLVMValueRef name_constant(const Checker *checker, char *text) {
    LLVMValueRef letters =
        LLVMConstStringInContext2(checker->llvm->context, text, strlen(text), false);
    g_free(text);
    LLVMValueRef name =
        LLVMAddGlobalInAddressSpace(checker->module, LLVMTypeOf(letters), "", SPACE_CONSTANT);
    LLVMSetInitializer(name, letters);
    LLVMSetGlobalConstant(name, true);
    LLVMSetLinkage(name, LLVMPrivateLinkage);
    return LLVMConstPtrToInt(name, checker->llvm->word);
}

// Programs keep no names of private variables, but the start of a lifetime has a line.
static char *private_name(LLVMValueRef variable) {
    for (LLVMUseRef use = LLVMGetFirstUse(variable); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (llvm_calls(user, "llvm.lifetime.start.p0") && LLVMGetDebugLocLine(user))
            return g_strdup_printf("the private variable of line %u", LLVMGetDebugLocLine(user));
    }
    return g_strdup("a private variable");
}

// Clang puts the function's name before a variable's, and LLVM numbers those that would clash.
static char *global_name(LLVMValueRef variable) {
    if (g_str_has_prefix(llvm_name(variable), ".str"))
        return g_strdup("a string");
    g_auto(GStrv) parts = g_strsplit(llvm_name(variable), ".", -1);
    for (unsigned i = g_strv_length(parts); i--;)
        if (!g_ascii_isdigit(*parts[i]))
            return g_strdup_printf("'%s'", parts[i]);
    return g_strdup("a variable");
}

// No buffer is so large that an offset from the middle of all addresses could leave them.
static Bounds unknown_bounds(const Llvm *llvm) {
    return (Bounds){{llvm_word(llvm, 1U << 31), llvm_word(llvm, UINT32_MAX), llvm_word(llvm, 0)}};
}

static LLVMValueRef word_of(const Llvm *llvm, LLVMValueRef array, uint32_t index) {
    return LLVMConstGEP2(llvm->word, array, &(LLVMValueRef){llvm_word(llvm, index)}, 1);
}

static LLVMValueRef mailbox_word(const Checker *checker, unsigned slot, Field field) {
    return word_of(checker->llvm, checker->mailbox, slot * FIELDS + field);
}

static Bounds receive(const Checker *checker, unsigned slot) {
    Bounds bounds;
    for (Field field = 0; field < FIELDS; field++) {
        bounds.of[field] = LLVMBuildLoad2(checker->llvm->builder, checker->llvm->word,
                                          mailbox_word(checker, slot, field), "");
        LLVMSetVolatile(bounds.of[field], true);
    }
    return bounds;
}

static Bounds parameter_bounds(const Checker *checker, LLVMValueRef parameter) {
    Llvm *llvm = checker->llvm;
    LLVMValueRef function = LLVMGetParamParent(parameter);
    unsigned index = 0;
    while (LLVMGetParam(function, index) != parameter)
        index++;
    llvm_build_at_entry(llvm, function);
    if (function != checker->kernel)
        return llvm_is_users(function) ? receive(checker, index) : unknown_bounds(llvm);
    LLVMValueRef size = word_of(llvm, checker->sizes, index);
    return (Bounds){
        {llvm_word(llvm, 0), LLVMBuildLoad2(llvm->builder, llvm->word, size, ""),
         name_constant(checker, g_strdup_printf("'%s'", checker->info->parameters[index].name))}};
}

static Bounds bounds_of(const Checker *checker, LLVMValueRef pointer);

static Bounds derive_bounds(const Checker *checker, LLVMValueRef pointer) {
    Llvm *llvm = checker->llvm;
    Bounds bounds = unknown_bounds(llvm);
    if (is_variable(pointer)) {
        char *name = LLVMIsAAllocaInst(pointer) ? private_name(pointer) : global_name(pointer);
        bounds =
            (Bounds){{llvm_word(llvm, 0), llvm_word(llvm, variable_bytes(checker->module, pointer)),
                      name_constant(checker, name)}};
    } else if (LLVMIsAArgument(pointer)) {
        bounds = parameter_bounds(checker, pointer);
    } else if (llvm_is_gep(pointer)) {
        bounds = bounds_of(checker, LLVMGetOperand(pointer, 0));
        if (LLVMIsAInstruction(pointer))
            llvm_build_before(llvm, pointer);
        bounds.of[OFFSET] = add_gep(llvm, checker->module, pointer, bounds.of[OFFSET]);
    } else if (LLVMIsASelectInst(pointer)) {
        Bounds if_true = bounds_of(checker, LLVMGetOperand(pointer, 1));
        Bounds if_false = bounds_of(checker, LLVMGetOperand(pointer, 2));
        llvm_build_before(llvm, pointer);
        for (Field field = 0; field < FIELDS; field++)
            bounds.of[field] = LLVMBuildSelect(llvm->builder, LLVMGetOperand(pointer, 0),
                                               if_true.of[field], if_false.of[field], "");
    } else if (LLVMIsAPHINode(pointer)) {
        llvm_build_before(llvm, pointer);
        for (Field field = 0; field < FIELDS; field++)
            bounds.of[field] = LLVMBuildPhi(llvm->builder, llvm->word, "");
        g_ptr_array_add(checker->phis, pointer);
    } else if (llvm_is_users(llvm_callee(pointer))) {
        llvm_build_before(llvm, LLVMGetNextInstruction(pointer));
        bounds = receive(checker, RESULT_SLOT);
    }
    return bounds;
}

// Moves the builder.
static Bounds bounds_of(const Checker *checker, LLVMValueRef pointer) {
    Bounds *bounds = g_hash_table_lookup(checker->bounds, pointer);
    if (!bounds) {
        bounds = g_new(Bounds, 1);
        *bounds = derive_bounds(checker, pointer);
        g_hash_table_insert(checker->bounds, pointer, bounds);
    }
    return *bounds;
}

static void fill_phis(const Checker *checker) {
    while (checker->phis->len) {
        LLVMValueRef phi = g_ptr_array_steal_index(checker->phis, checker->phis->len - 1);
        Bounds own = bounds_of(checker, phi);
        for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
            Bounds incoming = bounds_of(checker, LLVMGetIncomingValue(phi, i));
            LLVMBasicBlockRef block = LLVMGetIncomingBlock(phi, i);
            for (Field field = 0; field < FIELDS; field++)
                LLVMAddIncoming(own.of[field], &incoming.of[field], &block, 1);
        }
    }
}

// For an operand of a call or of a return.
static void send(const Checker *checker, LLVMValueRef user, unsigned operand, unsigned slot) {
    if (!is_pointer(LLVMGetOperand(user, operand)))
        return;
    Bounds bounds = bounds_of(checker, LLVMGetOperand(user, operand));
    llvm_build_before(checker->llvm, user);
    for (Field field = 0; field < FIELDS; field++)
        LLVMSetVolatile(LLVMBuildStore(checker->llvm->builder, bounds.of[field],
                                       mailbox_word(checker, slot, field)),
                        true);
}

// Whether `bytes` bytes lie within the bounds. All but one compare is the same in each iteration of
// a loop, so LLVM moves that out.
static LLVMValueRef build_test(const Llvm *llvm, Bounds bounds, LLVMValueRef bytes) {
    LLVMBuilderRef builder = llvm->builder;
    LLVMValueRef last = LLVMBuildSub(builder, bytes, llvm_word(llvm, 1), "");
    LLVMValueRef starts =
        LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntUGT, bounds.of[SIZE], last, ""),
                        LLVMBuildSub(builder, bounds.of[SIZE], last, ""), llvm_word(llvm, 0), "");
    return LLVMBuildOr(builder, LLVMBuildICmp(builder, LLVMIntULT, bounds.of[OFFSET], starts, ""),
                       LLVMBuildIsNull(builder, bytes, ""), "");
}

static void replace_mark(Checker *checker, LLVMValueRef mark) {
    Llvm *llvm = checker->llvm;
    Bounds bounds = bounds_of(checker, LLVMGetOperand(mark, MARK_POINTER));
    if (!LLVMIsNull(bounds.of[NAME])) {
        llvm_build_before(llvm, mark);
        LLVMValueRef bytes = LLVMGetOperand(mark, MARK_BYTES);
        LLVMValueRef args[1 + LE1_OVERRUN_WORDS] = {
            build_test(llvm, bounds, bytes),
            [1 + LE1_OVERRUN_NAME] = bounds.of[NAME],
            [1 + LE1_OVERRUN_SIZE] = bounds.of[SIZE],
            [1 + LE1_OVERRUN_OFFSET] = bounds.of[OFFSET],
            [1 + LE1_OVERRUN_ACCESS] =
                LLVMBuildOr(llvm->builder, LLVMBuildAdd(llvm->builder, bytes, bytes, ""),
                            LLVMGetOperand(mark, MARK_STORES), ""),
        };
        LLVMTypeRef nothing = LLVMVoidTypeInContext(llvm->context);
        llvm_build_call(llvm, CHECK_PRIMITIVE, nothing, G_N_ELEMENTS(args), args);
        if (checker->assumptions_left-- > 0)
            llvm_build_call(llvm, "llvm.assume", nothing, 1, args);
    }
    LLVMInstructionEraseFromParent(mark);
}

static void check_function(Checker *checker, LLVMValueRef function) {
    EACH_INSTRUCTION (instruction, function) {
        if (llvm_calls_any(instruction, ACCESS_MARK)) {
            replace_mark(checker, instruction);
        } else if (llvm_is_users(llvm_callee(instruction))) {
            for (unsigned i = 0; i < LLVMGetNumArgOperands(instruction); i++)
                send(checker, instruction, i, i);
        } else if (LLVMIsAReturnInst(instruction) && LLVMGetNumOperands(instruction) &&
                   llvm_is_users(function)) {
            send(checker, instruction, 0, RESULT_SLOT);
        }
    }
    fill_phis(checker);
}

static LLVMValueRef add_words(const Llvm *llvm, LLVMModuleRef module, const char *name,
                              unsigned space, uint32_t count) {
    LLVMValueRef array =
        LLVMAddGlobalInAddressSpace(module, LLVMArrayType2(llvm->word, count), name, space);
    LLVMSetAlignment(array, 4);
    return array;
}

static uint32_t count_marks(LLVMModuleRef module) {
    uint32_t count = 0;
    EACH_FUNCTION (function, module)
        EACH_INSTRUCTION (call, function)
            count += llvm_calls_any(call, ACCESS_MARK);
    return count;
}

void front_check_accesses(Llvm *llvm, LLVMValueRef kernel, const Le1KernelInfo *info) {
    LLVMModuleRef module = LLVMGetGlobalParent(kernel);
    // This frees pointers from structs, and drops unreachable code, where a GEP may be its own
    // base.
    do
        llvm_run_passes(module, "function(simplifycfg<no-speculate-blocks>,sroa)");
    while (drop_plain_marks(llvm, module));

    g_autoptr(GHashTable) bounds = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GPtrArray) phis = g_ptr_array_new();
    LLVMValueRef sizes =
        add_words(llvm, module, SIZES_SYMBOL, SPACE_CONSTANT, info->parameter_count);
    LLVMSetGlobalConstant(sizes, true);
    // Defined, so that it outlasts its uses: a launch always fills it.
    LLVMSetInitializer(sizes, LLVMConstNull(LLVMGlobalGetValueType(sizes)));
    LLVMSetExternallyInitialized(sizes, true);
    LLVMValueRef mailbox =
        add_words(llvm, module, "__le1_mailbox", SPACE_LOCAL, (RESULT_SLOT + 1) * FIELDS);
    Checker checker = {
        llvm,   module, kernel,
        info,   sizes,  mailbox,
        bounds, phis,   count_marks(module) <= MOST_MARKS_WITH_ASSUMPTIONS ? MOST_ASSUMED : 0};
    EACH_FUNCTION (function, module)
        check_function(&checker, function);

    // A check may not return, so what LLVM concludes from an overrun does not reach back past it.
    LLVMValueRef check = LLVMGetNamedFunction(module, CHECK_PRIMITIVE);
    if (check) {
        llvm_hide_effects(check);
        llvm_add_attribute(check, LLVMAttributeFunctionIndex, "nomerge", 0);
    }
}
