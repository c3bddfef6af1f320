// A program is its user's code as unoptimised bitcode. The built-ins are no part of it, so an old
// binary is compiled with today's runtime.
#include "compiler/front/clang.h"
#include "compiler/front/describe.h"
#include "compiler/front/front.h"
#include "compiler/front/macros.h"
#include "compiler/front/options.h"
#include "compiler/front/steps.h"

#include <string.h>

struct Le1Program {
    Le1ProgramKind kind;
    GBytes *bitcode;
    GArray *kernels;
    GHashTable *files;
    GMutex lock;    // guards `linked`
    GBytes *linked; // NULL until it is needed
    char *macro_texts;
    bool is_checked;
};

static void program_clear(void *data) {
    Le1Program *program = data;
    g_bytes_unref(program->bitcode);
    g_array_unref(program->kernels);
    g_hash_table_unref(program->files);
    g_mutex_clear(&program->lock);
    g_bytes_unref(program->linked);
    g_free(program->macro_texts);
}

Le1Program *le1_program_ref(Le1Program *program) {
    return g_atomic_rc_box_acquire(program);
}

void le1_program_unref(Le1Program *program) {
    g_atomic_rc_box_release_full(program, program_clear);
}

static Le1Program *program_new(GBytes *bitcode, Le1ProgramKind kind, GError **error) {
    g_autoptr(Le1Program) program = g_atomic_rc_box_new(Le1Program);
    *program =
        (Le1Program){kind, g_bytes_ref(bitcode), g_array_new(false, true, sizeof(Le1KernelInfo)),
                     g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    g_mutex_init(&program->lock);
    g_array_set_clear_func(program->kernels, describe_clear_kernel);
    g_autoptr(Llvm) llvm = llvm_new();
    LLVMModuleRef module = llvm_read(llvm, bitcode, error);
    if (!module || !describe_kernels(llvm, module, program->kernels, error))
        return NULL;
    describe_files(module, program->files);
    program->macro_texts = macros_texts(module);
    return g_steal_pointer(&program);
}

GBytes *front_linked_bitcode(const Le1Program *program, GError **error) {
    Le1Program *cache = (Le1Program *)program;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache->lock);
    if (!program->linked) {
        g_autoptr(Llvm) llvm = llvm_new();
        LLVMModuleRef module = llvm_read(llvm, program->bitcode, error);
        if (module && front_link_builtins(llvm, module, error))
            cache->linked = llvm_write(module);
    }
    return program->linked;
}

Le1Program *front_program_with_code(const Le1Program *model, GBytes *linked) {
    Le1Program *program = g_atomic_rc_box_new(Le1Program);
    *program = (Le1Program){model->kind,
                            g_bytes_ref(model->bitcode),
                            g_array_ref(model->kernels),
                            g_hash_table_ref(model->files),
                            .linked = linked,
                            .macro_texts = g_strdup(model->macro_texts),
                            .is_checked = model->is_checked};
    g_mutex_init(&program->lock);
    return program;
}

Le1Program *le1_program_checked(const Le1Program *program, GError **error) {
    GBytes *linked = front_linked_bitcode(program, error);
    if (!linked)
        return NULL;
    Le1Program *checked = front_program_with_code(program, g_bytes_ref(linked));
    checked->is_checked = true;
    return checked;
}

bool front_is_checked(const Le1Program *program) {
    return program->is_checked;
}

// Makes sure that an executable lacks no function. A failure goes to the log too, unless Clang has
// put it there.
static Le1Program *finish(Le1Program *made, GError *cause, GString *log, GError **error) {
    g_autoptr(Le1Program) program = made;
    if (program &&
        (program->kind != LE1_PROGRAM_EXECUTABLE || front_linked_bitcode(program, &cause)))
        return g_steal_pointer(&program);
    if (!strstr(log->str, cause->message))
        g_string_append_printf(log, "error: %s\n", cause->message);
    g_propagate_error(error, cause);
    return NULL;
}

static Le1Program *compile(const Le1SourceCode *source, Le1ProgramKind kind, GString *log,
                           GError **error) {
    GError *cause = NULL;
    g_autoptr(GBytes) bitcode = clang_compile(source, log, &cause);
    Le1Program *program = bitcode ? program_new(bitcode, kind, &cause) : NULL;
    return finish(program, cause, log, error);
}

Le1Program *le1_program_compile(const Le1SourceCode *source, GString *log, GError **error) {
    return compile(source, LE1_PROGRAM_OBJECT, log, error);
}

Le1Program *le1_program_build(const Le1SourceCode *source, GString *log, GError **error) {
    return compile(source, LE1_PROGRAM_EXECUTABLE, log, error);
}

static Le1Program *link_programs(Le1Program *const *inputs, uint32_t count, const char *options,
                                 GError **error) {
    bool makes_library;
    if (!options_for_linking(options, &makes_library, error))
        return NULL;
    g_autoptr(Llvm) llvm = llvm_new();
    LLVMModuleRef whole = LLVMModuleCreateWithNameInContext("program", llvm->context);
    for (uint32_t i = 0; i < count; i++) {
        LLVMModuleRef part = llvm_read(llvm, inputs[i]->bitcode, error);
        if (!part || !llvm_link(llvm, whole, part, error))
            return NULL;
    }
    g_autoptr(GBytes) bitcode = llvm_write(whole);
    return program_new(bitcode, makes_library ? LE1_PROGRAM_LIBRARY : LE1_PROGRAM_EXECUTABLE,
                       error);
}

Le1Program *le1_program_link(Le1Program *const *inputs, uint32_t count, const char *options,
                             GString *log, GError **error) {
    GError *cause = NULL;
    Le1Program *program = link_programs(inputs, count, options, &cause);
    return finish(program, cause, log, error);
}

Le1ProgramKind le1_program_kind(const Le1Program *program) {
    return program->kind;
}

const Le1KernelInfo *le1_program_kernels(const Le1Program *program, uint32_t *count) {
    *count = program->kernels->len;
    return (const Le1KernelInfo *)program->kernels->data;
}

const Le1KernelInfo *le1_program_find_kernel(const Le1Program *program, const char *name) {
    uint32_t count;
    const Le1KernelInfo *kernels = le1_program_kernels(program, &count);
    for (uint32_t i = 0; i < count; i++)
        if (g_str_equal(kernels[i].name, name))
            return &kernels[i];
    return NULL;
}

const char *le1_program_file(const Le1Program *program, const char *name) {
    return g_hash_table_lookup(program->files, name);
}

bool le1_program_names_macro(const Le1Program *program, const char *function) {
    g_autofree char *macro = g_strconcat(LE1_MACRO_PREFIX, function, NULL);
    return strstr(program->macro_texts, macro) != NULL;
}

// A binary is this header and the bitcode. LLVM does not survive damaged bitcode, hence the digest.
typedef struct {
    char magic[15];
    uint8_t kind;
    uint8_t digest[32];
} Header;

static Header header_for(uint8_t kind, GBytes *bitcode) {
    Header header = {"LE1 program 1\n", kind};
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, &kind, 1);
    g_checksum_update(checksum, g_bytes_get_data(bitcode, NULL), g_bytes_get_size(bitcode));
    g_checksum_get_digest(checksum, header.digest, &(size_t){sizeof header.digest});
    return header;
}

GBytes *le1_program_to_bytes(const Le1Program *program) {
    Header header = header_for(program->kind, program->bitcode);
    GByteArray *bytes = g_byte_array_new();
    g_byte_array_append(bytes, (const uint8_t *)&header, sizeof header);
    g_byte_array_append(bytes, g_bytes_get_data(program->bitcode, NULL),
                        g_bytes_get_size(program->bitcode));
    return g_byte_array_free_to_bytes(bytes);
}

Le1Program *le1_program_from_bytes(GBytes *bytes, GError **error) {
    size_t size;
    const Header *header = g_bytes_get_data(bytes, &size);
    if (size > sizeof *header && header->kind <= LE1_PROGRAM_EXECUTABLE) {
        g_autoptr(GBytes) bitcode = g_bytes_new(header + 1, size - sizeof *header);
        Header expected = header_for(header->kind, bitcode);
        if (memcmp(header, &expected, sizeof expected) == 0)
            return program_new(bitcode, header->kind, error);
    }
    le1_fail(error, LE1_ERROR_INPUT, "this is not an LE1 program binary, or it is damaged");
    return NULL;
}
