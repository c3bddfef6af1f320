#include "compiler/front/describe.h"

#include "machine/abi.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

// The node that Clang attached to a kernel under `name`, or NULL.
static LLVMValueRef attachment(const Llvm *llvm, LLVMValueRef kernel, const char *name) {
    unsigned kind = llvm_metadata_kind(llvm, name);
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(kernel, &count);
    LLVMValueRef node = NULL;
    for (unsigned i = 0; i < count; i++)
        if (LLVMValueMetadataEntriesGetKind(entries, i) == kind)
            node =
                LLVMMetadataAsValue(llvm->context, LLVMValueMetadataEntriesGetMetadata(entries, i));
    LLVMDisposeValueMetadataEntries(entries);
    return node;
}

static char *parameter_text(const Llvm *llvm, LLVMValueRef kernel, const char *name, unsigned i) {
    LLVMValueRef node = attachment(llvm, kernel, name);
    return llvm_node_text(node ? LLVMGetOperand(node, i) : NULL);
}

static Le1ParameterKind parameter_kind(LLVMValueRef parameter) {
    if (LLVMGetTypeKind(LLVMTypeOf(parameter)) != LLVMPointerTypeKind)
        return LE1_PARAMETER_VALUE;
    switch (llvm_address_space(parameter)) {
    case SPACE_GLOBAL:
        return LE1_PARAMETER_GLOBAL;
    case SPACE_CONSTANT:
        return LE1_PARAMETER_CONSTANT;
    case SPACE_LOCAL:
        return LE1_PARAMETER_LOCAL;
    default:
        return LE1_PARAMETER_VALUE;
    }
}

static bool describe_parameters(const Llvm *llvm, LLVMValueRef kernel, Le1KernelInfo *info,
                                GError **error) {
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(kernel));
    info->parameter_count = LLVMCountParams(kernel);
    info->parameters = g_new0(Le1Parameter, info->parameter_count);
    uint64_t end = 0;
    for (unsigned i = 0; i < info->parameter_count; i++) {
        LLVMTypeRef type = llvm_by_value_type(kernel, i);
        if (!type)
            type = LLVMTypeOf(LLVMGetParam(kernel, i));
        uint64_t alignment = CLAMP(LLVMABIAlignmentOfType(layout, type), 4, 128);
        uint64_t offset = (end + alignment - 1) & -alignment;
        end = offset + LLVMABISizeOfType(layout, type);
        g_autofree char *qualifiers = parameter_text(llvm, kernel, "kernel_arg_type_qual", i);
        info->parameters[i] = (Le1Parameter){
            .kind = parameter_kind(LLVMGetParam(kernel, i)),
            .offset = offset,
            .bytes = end - offset,
            .name = parameter_text(llvm, kernel, "kernel_arg_name", i),
            .type = parameter_text(llvm, kernel, "kernel_arg_type", i),
            .is_const = strstr(qualifiers, "const") != NULL,
            .is_restrict = strstr(qualifiers, "restrict") != NULL,
            .is_volatile = strstr(qualifiers, "volatile") != NULL,
        };
        g_autofree char *access = parameter_text(llvm, kernel, "kernel_arg_access_qual", i);
        g_autofree char *base_type = parameter_text(llvm, kernel, "kernel_arg_base_type", i);
        info->parameters[i].is_sampler = g_str_equal(base_type, "sampler_t");
        if (!g_str_equal(access, "none"))
            return le1_fail(error, LE1_ERROR_BUILD,
                            "parameter '%s' of kernel '%s' has the type %s: the LE1 has no images",
                            info->parameters[i].name, info->name, base_type);
        if (end > LE1_ARGUMENTS_BYTES)
            return le1_fail(error, LE1_ERROR_BUILD,
                            "the parameters of kernel '%s' pass the limit of %d bytes", info->name,
                            LE1_ARGUMENTS_BYTES);
    }
    return true;
}

static void describe_size(GString *text, const Llvm *llvm, LLVMValueRef kernel, const char *name,
                          uint32_t size[3]) {
    LLVMValueRef node = attachment(llvm, kernel, name);
    if (!node)
        return;
    for (unsigned i = 0; i < 3; i++)
        size[i] = LLVMConstIntGetZExtValue(LLVMGetOperand(node, i));
    g_string_append_printf(text, "%s(%u,%u,%u) ", name, size[0], size[1], size[2]);
}

static void describe_type_hint(GString *text, const Llvm *llvm, LLVMValueRef kernel) {
    LLVMValueRef node = attachment(llvm, kernel, "vec_type_hint");
    if (!node)
        return;
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(node, 0));
    bool is_vector = LLVMGetTypeKind(type) == LLVMVectorTypeKind;
    LLVMTypeRef lane = is_vector ? LLVMGetElementType(type) : type;
    g_string_append(text, "vec_type_hint(");
    if (LLVMGetTypeKind(lane) == LLVMIntegerTypeKind) {
        static const char *const names[] = {"char", "short", "int", "long"};
        unsigned size = g_bit_storage(LLVMGetIntTypeWidth(lane) / 8) - 1;
        g_string_append_printf(text, "%s%s", LLVMIsNull(LLVMGetOperand(node, 1)) ? "u" : "",
                               names[MIN(size, 3)]);
    } else {
        char *name = LLVMPrintTypeToString(lane);
        g_string_append(text, name);
        LLVMDisposeMessage(name);
    }
    if (is_vector)
        g_string_append_printf(text, "%u", LLVMGetVectorSize(type));
    g_string_append_c(text, ')');
}

static void describe_attributes(const Llvm *llvm, LLVMValueRef kernel, Le1KernelInfo *info) {
    GString *text = g_string_new(NULL);
    uint32_t hint[3];
    describe_size(text, llvm, kernel, "reqd_work_group_size", info->required_size);
    describe_size(text, llvm, kernel, "work_group_size_hint", hint);
    describe_type_hint(text, llvm, kernel);
    info->attributes = g_strchomp(g_string_free(text, false));
}

// Private scalars and vectors do not count: they are meant for registers.
static void measure_variables(GPtrArray *functions, LLVMTargetDataRef layout, Le1KernelInfo *info) {
    g_autoptr(GHashTable) locals = g_hash_table_new(NULL, NULL);
    uint64_t private_bytes = 0, local_bytes = 0;
    for (unsigned i = 0; i < functions->len; i++) {
        llvm_find_local_variables(functions->pdata[i], locals);
        EACH_INSTRUCTION (instruction, functions->pdata[i]) {
            if (!LLVMIsAAllocaInst(instruction))
                continue;
            LLVMTypeRef type = LLVMGetAllocatedType(instruction);
            LLVMTypeKind kind = LLVMGetTypeKind(type);
            if (kind == LLVMArrayTypeKind || kind == LLVMStructTypeKind)
                private_bytes += LLVMABISizeOfType(layout, type);
        }
    }
    g_autoptr(GList) variables = g_hash_table_get_keys(locals);
    for (GList *variable = variables; variable; variable = variable->next)
        local_bytes += LLVMABISizeOfType(layout, LLVMGlobalGetValueType(variable->data));
    info->private_bytes = MIN(private_bytes, UINT32_MAX);
    info->local_bytes = MIN(local_bytes, UINT32_MAX);
}

bool describe_kernels(Llvm *llvm, LLVMModuleRef module, GArray *kernels, GError **error) {
    EACH_FUNCTION (kernel, module) {
        if (!llvm_is_kernel(kernel))
            continue;
        g_array_set_size(kernels, kernels->len + 1);
        Le1KernelInfo *info = &g_array_index(kernels, Le1KernelInfo, kernels->len - 1);
        *info = (Le1KernelInfo){.name = g_strdup(llvm_name(kernel))};
        g_autoptr(GPtrArray) functions = g_ptr_array_new();
        LLVMValueRef recursive = llvm_order_callees(kernel, functions);
        if (recursive)
            return le1_fail(error, LE1_ERROR_BUILD, "'%s' is recursive, which OpenCL C forbids",
                            llvm_name(recursive));
        if (!describe_parameters(llvm, kernel, info, error))
            return false;
        describe_attributes(llvm, kernel, info);
        measure_variables(functions, LLVMGetModuleDataLayout(module), info);
    }
    return true;
}

void describe_clear_kernel(void *kernel) {
    Le1KernelInfo *info = kernel;
    for (uint32_t i = 0; i < info->parameter_count; i++) {
        g_free(info->parameters[i].name);
        g_free(info->parameters[i].type);
    }
    g_free(info->parameters);
    g_free(info->attributes);
    g_free(info->name);
}

void describe_files(LLVMModuleRef module, GHashTable *files) {
    LLVMMetadataRef last = NULL;
    EACH_FUNCTION (function, module) {
        EACH_INSTRUCTION (instruction, function) {
            LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
            LLVMMetadataRef file =
                location ? LLVMDIScopeGetFile(LLVMDILocationGetScope(location)) : NULL;
            if (!file || file == last)
                continue;
            last = file;
            unsigned name_length, length;
            const char *letters = LLVMDIFileGetFilename(file, &name_length);
            const char *text = LLVMDIFileGetSource(file, &length);
            g_autofree char *name = g_strndup(name_length ? letters : "", name_length);
            if (length && !g_hash_table_contains(files, name))
                g_hash_table_insert(files, g_steal_pointer(&name), g_strndup(text, length));
        }
    }
}
