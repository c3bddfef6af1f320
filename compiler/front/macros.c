#include "compiler/front/macros.h"

#include "machine/text.h"

#include <string.h>

#define METADATA "le1.macros"

static void consider(GString *kept, const char *text) {
    if (text && strstr(text, LE1_MACRO_PREFIX))
        g_string_append_printf(kept, "%s\n", text);
}

static void consider_files(GString *kept, GBytes *included) {
    size_t size = g_bytes_get_size(included);
    g_autofree char *list = g_strndup(size ? g_bytes_get_data(included, NULL) : "", size);
    g_auto(GStrv) lines = g_strsplit(list, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autofree char *path = g_strcompress(*line);
        g_autofree char *text = g_file_test(path, G_FILE_TEST_IS_REGULAR)
                                    ? le1_read_text(path, LE1_MAX_SOURCE_BYTES, NULL)
                                    : NULL;
        consider(kept, text);
    }
}

GBytes *macros_keep_texts(GBytes *bitcode, const Le1SourceCode *source, GBytes *included) {
    g_autoptr(GString) kept = g_string_new(NULL);
    consider(kept, source->text);
    consider(kept, source->options);
    for (uint32_t i = 0; i < source->header_count; i++)
        consider(kept, source->headers[i].text);
    consider_files(kept, included);
    if (kept->len == 0)
        return bitcode;
    g_autoptr(Llvm) llvm = llvm_new();
    LLVMModuleRef module = llvm_read(llvm, bitcode, NULL);
    if (!module)
        return bitcode;
    LLVMMetadataRef text = LLVMMDStringInContext2(llvm->context, kept->str, kept->len);
    LLVMAddNamedMetadataOperand(
        module, METADATA,
        LLVMMetadataAsValue(llvm->context, LLVMMDNodeInContext2(llvm->context, &text, 1)));
    g_bytes_unref(bitcode);
    return llvm_write(module);
}

char *macros_texts(LLVMModuleRef module) {
    unsigned count = LLVMGetNamedMetadataNumOperands(module, METADATA);
    g_autofree LLVMValueRef *nodes = g_new(LLVMValueRef, count);
    LLVMGetNamedMetadataOperands(module, METADATA, nodes);
    GString *texts = g_string_new(NULL);
    for (unsigned i = 0; i < count; i++) {
        g_autofree char *text = llvm_node_text(LLVMGetOperand(nodes[i], 0));
        g_string_append(texts, text);
    }
    return g_string_free(texts, false);
}
