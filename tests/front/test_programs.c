// Building, linking, saving and describing programs.
#include "compiler/front/front.h"
#include "tests/front/support.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <string.h>

#define EMPTY "kernel void k(global int *a) { a[0] = 1; }\n"

static void assert_refused(const char *text, const char *options, Le1ErrorCode code,
                           const char *words) {
    g_autoptr(GString) log = g_string_new(NULL);
    GError *error = NULL;
    assert_null(le1_program_build(&(Le1SourceCode){NULL, text, options}, log, &error));
    assert_non_null(strstr(log->str, words));
    assert_error(&error, code, words);
}

static GBytes *binary_of(const char *text, const char *options) {
    g_autoptr(Le1Program) program = build(text, options);
    return le1_program_to_bytes(program);
}

static void errors_name_their_cause(void **state G_GNUC_UNUSED) {
    assert_refused("\nkernel void k() { x = 1; }", NULL, LE1_ERROR_BUILD, "kernel.cl:2:19: error");
    assert_refused("int f(int); kernel void k() { f(1); }", NULL, LE1_ERROR_BUILD,
                   "'f' is not defined");
    assert_refused("int g(int); int f(int n) { return g(n); } int g(int n) { return f(n); }"
                   "kernel void k() { f(1); }",
                   NULL, LE1_ERROR_BUILD, "'f' is recursive");
    assert_refused("kernel void k(image2d_t picture) {}", NULL, LE1_ERROR_BUILD, "no images");
    assert_refused("uint __le1_local_size(uint); kernel void k() { __le1_local_size(1 << 30); }",
                   NULL, LE1_ERROR_BUILD, "'__le1_local_size' is reserved");
    assert_refused("struct S { int a[2000]; }; kernel void k(struct S s) {}", NULL, LE1_ERROR_BUILD,
                   "limit of 4096 bytes");
}

static void only_opencl_options_pass(void **state G_GNUC_UNUSED) {
    assert_refused(EMPTY, "-o x", LE1_ERROR_INPUT, "unknown build option '-o'");
    assert_refused(EMPTY, "-D", LE1_ERROR_INPUT, "-D needs a value");
    assert_refused(EMPTY, "-DX='1", LE1_ERROR_INPUT, "cannot read the build options");
    assert_refused(EMPTY, "-cl-std=CL2.0", LE1_ERROR_INPUT, "CL2.0 is not supported");
    assert_refused("#warning look\n", "-Werror", LE1_ERROR_BUILD, "look");
    g_autoptr(Le1Program) program =
        build("kernel void k(global int *a) { a[0] = X * Y + __FAST_RELAXED_MATH__; }",
              " -D X=\"(1 + 2)\"\r\n-DY=5\t-cl-fast-relaxed-math -cl-std=CL3.0 ");
    int result = 0;
    assert_true(launch(program, 1, &result, sizeof result, NULL, NULL));
    assert_int_equal(result, 16);
}

static void the_target_does_not_show(void **state G_GNUC_UNUSED) {
    le1_program_unref(build("#if defined __NVPTX__ || defined __PTX__ || defined __CUDA_ARCH__"
                            " || defined __IMAGE_SUPPORT__ || defined cl_khr_fp16"
                            " || !defined cl_khr_fp64 || !__ENDIAN_LITTLE__"
                            " || __OPENCL_VERSION__ != 300 || __OPENCL_C_VERSION__ != 120\n"
                            "#error\n#endif\n",
                            NULL));
}

static void limits_are_refused(void **state G_GNUC_UNUSED) {
    g_autofree char *spaces = g_strnfill(LE1_MAX_SOURCE_BYTES + 1, ' ');
    assert_refused(spaces, NULL, LE1_ERROR_LIMIT, "limit of 16 MiB");

    g_autoptr(GString) doubling = g_string_new("void f0(global int *a) { a[get_local_id(0)]++; }");
    for (int i = 1; i <= 40; i++)
        g_string_append_printf(doubling, "void f%d(global int *a) { f%d(a); f%d(a); }", i, i - 1,
                               i - 1);
    g_string_append(doubling, "kernel void k(global int *a) { f40(a); }");
    const char *const sources[] = {
        doubling->str,
        "kernel void k(global int *a) { int t __attribute__((aligned(1 << 27))); *a = (int)&t; }",
        "constant int t[1 << 28] = {0}; kernel void k(global int *a) { *a = (int)&t[*a]; }",
        "kernel void k(global int *a) { int t[1 << 28]; t[a[0]] = 1; a[0] = t[a[1]]; }"};
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++) {
        g_autoptr(Le1Program) program = build(sources[i], NULL);
        GError *error = NULL;
        assert_null(front_translate(program, "k", &(Le1Shape){1, {4, 1, 1}},
                                    FRONT_BARRIERS_AS_WRITTEN, false, NULL, &error));
        assert_error(&error, LE1_ERROR_LIMIT, "the limit of");
    }
}

static void kernels_are_described(void **state G_GNUC_UNUSED) {
    g_autoptr(Le1Program) program =
        build("typedef struct { char c; long l; } Pair;\n"
              "__attribute__((reqd_work_group_size(4, 2, 1), vec_type_hint(ushort8)))\n"
              "kernel void k(global const int *restrict in, char c, float3 v, Pair p,\n"
              "              local volatile short *l, constant uint *t) {\n"
              "  local int tile[10]; int own[3]; tile[c] = own[c]; }\n"
              "kernel void other() {}",
              NULL);
    uint32_t count;
    const Le1KernelInfo *kernel = le1_program_kernels(program, &count);
    assert_int_equal(count, 2);
    assert_string_equal(kernel->attributes, "reqd_work_group_size(4,2,1) vec_type_hint(ushort8)");
    assert_memory_equal(kernel->required_size, ((uint32_t[]){4, 2, 1}), 12);
    assert_int_equal(kernel->local_bytes, 40);
    assert_int_equal(kernel->private_bytes, 12);
    assert_int_equal(kernel[1].local_bytes, 0);
    const Le1Parameter expected[] = {
        {LE1_PARAMETER_GLOBAL, 0, 4, "in", "int*", true, true},
        {LE1_PARAMETER_VALUE, 4, 1, "c", "char"},
        {LE1_PARAMETER_VALUE, 16, 16, "v", "float3"},
        {LE1_PARAMETER_VALUE, 32, 16, "p", "Pair"},
        {LE1_PARAMETER_LOCAL, 48, 4, "l", "short*", false, false, true},
        {LE1_PARAMETER_CONSTANT, 52, 4, "t", "uint*", true},
    };
    assert_int_equal(kernel->parameter_count, G_N_ELEMENTS(expected));
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++) {
        const Le1Parameter *found = &kernel->parameters[i];
        assert_memory_equal(found, &expected[i], 3 * sizeof(uint32_t));
        assert_string_equal(found->name, expected[i].name);
        assert_string_equal(found->type, expected[i].type);
        assert_memory_equal(&found->is_const, &expected[i].is_const, 3 * sizeof(bool));
    }
}

static GBytes *binary_with_header(const char *header) {
    g_autofree char *folder = g_dir_make_tmp("le1 caf\xc3\xa9 XXXXXX", NULL);
    g_autofree char *path = g_build_filename(folder, "one.h", NULL);
    g_autofree char *options = g_strdup_printf("-I \"%s\"", folder);
    assert_true(g_file_set_contents(path, header, -1, NULL));
    GBytes *binary =
        binary_of("#include \"one.h\"\nkernel void k(global int *a) { a[0] = one(); }", options);
    assert_int_equal(g_remove(path) | g_rmdir(folder), 0);
    return binary;
}

static void binaries_stand_alone(void **state G_GNUC_UNUSED) {
    const char *header = "inline int one(void) { return 1; }\n";
    g_autoptr(GBytes) first = binary_with_header(header);
    g_autoptr(GBytes) elsewhere = binary_with_header(header);
    g_autoptr(GBytes) edited = binary_with_header("inline int one(void) { return 2; }\n");
    assert_true(g_bytes_equal(first, elsewhere));
    assert_false(g_bytes_equal(first, edited));
    g_autoptr(Le1Program) program = le1_program_from_bytes(first, NULL);
    assert_string_equal(le1_program_file(program, "one.h"), header);
    assert_null(le1_program_file(program, "other.h"));
    int result = 0;
    assert_true(launch(program, 1, &result, sizeof result, NULL, NULL));
    assert_int_equal(result, 1);
}

static void windows_files_are_the_same(void **state G_GNUC_UNUSED) {
    g_autoptr(GBytes) clean = binary_of("#define A \\\n 1\n" EMPTY, NULL);
    g_autoptr(GBytes) saved = binary_of("\xef\xbb\xbf#define A \\\r\n 1\r\n" EMPTY, NULL);
    assert_true(g_bytes_equal(clean, saved));
}

static void damaged_binaries_are_refused(void **state G_GNUC_UNUSED) {
    g_autoptr(GBytes) binary = binary_of(EMPTY, NULL);
    size_t size = g_bytes_get_size(binary);
    for (size_t at = 0; at < size; at += 1 + at / 64) {
        uint8_t *bytes = g_memdup2(g_bytes_get_data(binary, NULL), size);
        bytes[at] ^= 1 << at % 8;
        g_autoptr(GBytes) flipped = g_bytes_new_take(bytes, size);
        g_autoptr(GBytes) cut = g_bytes_new_from_bytes(binary, 0, at);
        GError *error = NULL;
        assert_null(le1_program_from_bytes(flipped, &error));
        assert_error(&error, LE1_ERROR_INPUT, "damaged");
        assert_null(le1_program_from_bytes(cut, &error));
        assert_error(&error, LE1_ERROR_INPUT, "damaged");
    }
}

static void objects_link(void **state G_GNUC_UNUSED) {
    g_autoptr(GString) log = g_string_new(NULL);
    const Le1Header header = {"lib/twice.h", "int twice(int);"};
    g_autoptr(Le1Program) user = le1_program_compile(
        &(Le1SourceCode){"user.cl",
                         "#include <lib/twice.h>\nkernel void k(global int *a) { *a = twice(*a); }",
                         NULL, &header, 1},
        log, NULL);
    g_autoptr(Le1Program) twice = le1_program_compile(
        &(Le1SourceCode){.text = "int twice(int x) { return 2 * x; }"}, log, NULL);
    assert_int_equal(le1_program_kind(user), LE1_PROGRAM_OBJECT);
    g_autoptr(Le1Program) library = le1_program_link(&twice, 1, "-create-library", log, NULL);
    assert_int_equal(le1_program_kind(library), LE1_PROGRAM_LIBRARY);
    g_autoptr(Le1Program) whole =
        le1_program_link((Le1Program *[]){user, library}, 2, "", log, NULL);
    int value = 21;
    assert_true(launch(whole, 1, &value, sizeof value, NULL, NULL));
    assert_int_equal(value, 42);

    GError *error = NULL;
    assert_null(le1_program_link(&user, 1, NULL, log, &error));
    assert_error(&error, LE1_ERROR_BUILD, "'twice' is not defined");
    assert_null(le1_program_link((Le1Program *[]){twice, library}, 2, NULL, log, &error));
    assert_error(&error, LE1_ERROR_BUILD, "multiply defined");
    assert_null(le1_program_link(&twice, 1, "-DX", log, &error));
    assert_error(&error, LE1_ERROR_INPUT, "unknown link option");
}

static void the_host_may_ignore_its_children(void **state G_GNUC_UNUSED) {
    assert_true(signal(SIGCHLD, SIG_IGN) != SIG_ERR);
    le1_program_unref(build(EMPTY, NULL));
    assert_refused("?", NULL, LE1_ERROR_BUILD, "error");
    assert_true(signal(SIGCHLD, SIG_DFL) != SIG_ERR);
}

static void *translate(void *program) {
    g_autoptr(IrUnit) unit = front_translate(program, "k", &(Le1Shape){1, {8, 1, 1}},
                                             FRONT_BARRIERS_AS_WRITTEN, false, NULL, NULL);
    GString *text = g_string_new(NULL);
    LIST_EACH (IrFunction *, function, unit->functions)
        ir_print(text, function);
    return g_string_free(text, false);
}

static void threads_get_the_same_code(void **state G_GNUC_UNUSED) {
    g_autoptr(Le1Program) program =
        build("kernel void k(global float *a) { a[get_local_id(0)] = log(a[9]); }", NULL);
    g_autofree char *expected = translate(program);
    GThread *threads[4];
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
        threads[i] = g_thread_new(NULL, translate, program);
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++) {
        g_autofree char *text = g_thread_join(threads[i]);
        assert_string_equal(text, expected);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_name_their_cause),
        cmocka_unit_test(only_opencl_options_pass),
        cmocka_unit_test(the_target_does_not_show),
        cmocka_unit_test(limits_are_refused),
        cmocka_unit_test(kernels_are_described),
        cmocka_unit_test(binaries_stand_alone),
        cmocka_unit_test(windows_files_are_the_same),
        cmocka_unit_test(damaged_binaries_are_refused),
        cmocka_unit_test(objects_link),
        cmocka_unit_test(the_host_may_ignore_its_children),
        cmocka_unit_test(threads_get_the_same_code),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
