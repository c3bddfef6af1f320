// Sources and results pass through files in memory, so nothing is left behind whatever happens.
// Clang sees the sources in a folder that exists only in its own view of the file system.
#include "compiler/front/clang.h"

#include "compiler/front/macros.h"
#include "compiler/front/options.h"
#include "machine/custom.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define FOLDER "/le1-source/"

// Macros can expand without bound, so the size of the source does not bound Clang's work.
enum { CLANG_SECONDS = 60, CLANG_GIB = 2 };

static const char *const fixed_arguments[] = {
    LE1_CLANG, "-cc1", "-triple", "nvptx--", "-emit-llvm-bc", "-o", "-", "-x", "cl",
    "-cl-std=CL1.2", "-finclude-default-header", "-fdeclare-opencl-builtins", "-nostdsysteminc",
    "-cl-kernel-arg-info", "-ferror-limit", "20", "-discard-value-names", "-disable-free",
    // Optimisable code, but no passes: stock LLVM would move restrict accesses across barriers.
    "-O2", "-disable-llvm-passes", "-disable-llvm-verifier",
    // Kernels pun types freely; a plain `inline` function needs a body; a float3 is three floats.
    "-relaxed-aliasing", "-no-enable-noundef-analysis", "-fgnu89-inline", "-fpreserve-vec3-type",
    "-ffp-contract=off", "-U__NVPTX__", "-U__PTX__", "-U__CUDA_ARCH__", "-D__OPENCL_VERSION__=300",
    // Conversions of constants saturate too.
    "-fno-strict-float-cast-overflow",
    // The same bytes on any day and from any folder.
    "-debug-info-kind=line-tables-only", "-dwarf-version=5", "-gembed-source",
    "-fdebug-compilation-dir=.", "-source-date-epoch", "0"};

typedef struct {
    GPtrArray *arguments;
    GArray *files; // the descriptors that the child inherits, from FIRST_FILE up
    int output, messages;
    int included; // one of `files`
} Run;

enum { FIRST_FILE = 3 };

static void run_clear(Run *run) {
    for (unsigned i = 0; i < run->files->len; i++)
        close(g_array_index(run->files, int, i));
    g_array_unref(run->files);
    g_ptr_array_unref(run->arguments);
    close(run->output);
    close(run->messages);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, run_clear)

static bool fail_by_errno(GError **error) {
    return le1_fail(error, LE1_ERROR_FAILED, "cannot pass files to Clang: %s", g_strerror(errno));
}

static bool add_file(Run *run, const char *name, const char *text, GError **error) {
    if (strlen(text) > LE1_MAX_SOURCE_BYTES)
        return le1_fail(error, LE1_ERROR_LIMIT, "%s is larger than the limit of %d MiB", name,
                        LE1_MAX_SOURCE_BYTES >> 20);
    g_autofree char *clean = g_strdup(g_str_has_prefix(text, "\xef\xbb\xbf") ? text + 3 : text);
    ssize_t length = 0;
    for (const char *at = clean; *at; at++)
        if (at[0] != '\r' || at[1] != '\n')
            clean[length++] = *at;
    int file = memfd_create("source", MFD_CLOEXEC);
    if (file < 0)
        return fail_by_errno(error);
    g_ptr_array_add(run->arguments, g_strdup("-remap-file"));
    g_ptr_array_add(run->arguments, g_strdup_printf(FOLDER "%s;/proc/self/fd/%u", name,
                                                    FIRST_FILE + run->files->len));
    g_array_append_val(run->files, file);
    return write(file, clean, length) == length || fail_by_errno(error);
}

// Defines the machine's macros, and has Clang list the headers that might test them.
static bool add_macros(Run *run, const Le1Machine *machine, GError **error) {
    Le1CustomName names[LE1_CUSTOM_UNITS];
    for (uint32_t i = 0, count = machine ? le1_machine_customs(machine, names) : 0; i < count; i++)
        g_ptr_array_add(run->arguments,
                        g_strconcat("-D" LE1_MACRO_PREFIX, names[i].function, NULL));
    run->included = memfd_create("included", MFD_CLOEXEC);
    if (run->included < 0)
        return fail_by_errno(error);
    g_ptr_array_add(run->arguments, g_strdup("-header-include-file"));
    g_ptr_array_add(run->arguments,
                    g_strdup_printf("/proc/self/fd/%u", FIRST_FILE + run->files->len));
    g_array_append_val(run->files, run->included);
    return true;
}

static bool add_arguments(Run *run, const Le1SourceCode *source, GError **error) {
    for (size_t i = 0; i < G_N_ELEMENTS(fixed_arguments); i++)
        g_ptr_array_add(run->arguments, g_strdup(fixed_arguments[i]));
    g_autoptr(GString) extensions =
        g_string_new("-cl-ext=-all " LE1_LANGUAGE_EXTENSIONS " __opencl_c_fp64 __opencl_c_int64");
    g_string_replace(extensions, " ", ",+", 0);
    g_ptr_array_add(run->arguments, g_strdup(extensions->str));
    if (!add_macros(run, source->macros_of, error) ||
        !options_for_compiling("-I" FOLDER, run->arguments, error) ||
        !options_for_compiling(source->options, run->arguments, error) ||
        !options_for_compiling("-I.", run->arguments, error))
        return false;

    // Clang would take a semicolon for the end of the name.
    g_autofree char *name = g_strdelimit(
        g_strdup(source->name && *source->name ? source->name : "kernel.cl"), ";", '_');
    g_ptr_array_add(run->arguments, g_strconcat(FOLDER, name, NULL));
    for (uint32_t i = 0; i < source->header_count; i++) {
        const Le1Header *header = &source->headers[i];
        bool repeated = g_str_equal(header->name, name);
        for (uint32_t earlier = 0; earlier < i; earlier++)
            repeated |= g_str_equal(header->name, source->headers[earlier].name);
        if (!repeated && !add_file(run, header->name, header->text, error))
            return false;
    }
    return add_file(run, name, source->text, error);
}

static void limit_child(void *parent) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != GPOINTER_TO_INT(parent))
        _exit(1);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setrlimit(RLIMIT_CPU, &(struct rlimit){CLANG_SECONDS, CLANG_SECONDS});
    setrlimit(RLIMIT_DATA, &(struct rlimit){(rlim_t)CLANG_GIB << 30, (rlim_t)CLANG_GIB << 30});
}

static bool run_clang(Run *run, int *status, GError **error) {
    g_autofree int *targets = g_new(int, run->files->len);
    for (unsigned i = 0; i < run->files->len; i++)
        targets[i] = FIRST_FILE + i;
    g_ptr_array_add(run->arguments, NULL);
    GPid child;
    g_autoptr(GError) cause = NULL;
    if (!g_spawn_async_with_pipes_and_fds(NULL, (const char *const *)run->arguments->pdata, NULL,
                                          G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDIN_FROM_DEV_NULL,
                                          limit_child, GINT_TO_POINTER(getpid()), -1, run->output,
                                          run->messages, (int *)run->files->data, targets,
                                          run->files->len, &child, NULL, NULL, NULL, &cause))
        return le1_fail(error, LE1_ERROR_FAILED, "cannot run Clang: %s", cause->message);
    // In a host program that ignores SIGCHLD this waits too, but learns no status.
    TEMP_FAILURE_RETRY(waitpid(child, status, 0));
    return true;
}

static GBytes *contents(int file, GError **error) {
    g_autoptr(GMappedFile) mapped = g_mapped_file_new_from_fd(file, false, NULL);
    if (!mapped) {
        fail_by_errno(error);
        return NULL;
    }
    return g_mapped_file_get_bytes(mapped);
}

static GString *readable_messages(GBytes *bytes) {
    size_t size = g_bytes_get_size(bytes);
    g_autofree char *valid = g_utf8_make_valid(size ? g_bytes_get_data(bytes, NULL) : "", size);
    g_auto(GStrv) parts = g_strsplit(valid, FOLDER, 0);
    g_autofree char *joined = g_strjoinv("", parts);
    return g_string_new(joined);
}

// The first line that reports an error.
static char *first_error(const char *messages) {
    const char *start = strstr(messages, "error: ");
    if (!start)
        return g_strdup("Clang failed");
    while (start > messages && start[-1] != '\n')
        start--;
    return g_strndup(start, strcspn(start, "\n"));
}

GBytes *clang_compile(const Le1SourceCode *source, GString *log, GError **error) {
    g_auto(Run)
        run = {g_ptr_array_new_with_free_func(g_free), g_array_new(false, false, sizeof(int)),
               memfd_create("bitcode", MFD_CLOEXEC), memfd_create("messages", MFD_CLOEXEC)};
    if (run.output < 0 || run.messages < 0) {
        fail_by_errno(error);
        return NULL;
    }
    int status = 0;
    if (!add_arguments(&run, source, error) || !run_clang(&run, &status, error))
        return NULL;
    g_autoptr(GBytes) printed = contents(run.messages, error);
    g_autoptr(GBytes) included = printed ? contents(run.included, error) : NULL;
    g_autoptr(GBytes) bitcode = included ? contents(run.output, error) : NULL;
    if (!bitcode)
        return NULL;
    if (WIFSIGNALED(status)) {
        le1_fail(error, LE1_ERROR_BUILD,
                 "Clang stopped (%s); it may use %d seconds and %d GiB for a source",
                 g_strsignal(WTERMSIG(status)), CLANG_SECONDS, CLANG_GIB);
        return NULL;
    }
    g_autoptr(GString) messages = readable_messages(printed);
    g_string_append(log, messages->str);
    if (status == 0 && g_bytes_get_size(bitcode))
        return macros_keep_texts(g_steal_pointer(&bitcode), source, included);
    g_autofree char *cause = first_error(messages->str);
    le1_fail(error, LE1_ERROR_BUILD, "%s", cause);
    return NULL;
}
