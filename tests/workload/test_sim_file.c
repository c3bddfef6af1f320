// Oclgrind's .sim format.
#include "driver/workload/sim_file.h"
#include "support.h"

#include <glib/gstdio.h>

#define START "k.cl k 4 1 1 2 1 1\n"

// Reads one argument of this type, with no need to compile.
static GBytes *read_one(Le1ParameterKind kind, const char *type, const char *text, GError **error) {
    Le1Parameter parameter = {kind, 0, 4, "p", (char *)type};
    Le1KernelInfo kernel = {"k", "", &parameter, 1};
    g_autofree char *whole = g_strconcat(START, text, NULL);
    g_auto(Le1SimFile) file;
    if (!le1_sim_file_start(&file, "k.sim", whole, error) ||
        !le1_sim_file_read_arguments(&file, &kernel, error))
        return NULL;
    return g_bytes_new(file.arguments[0].data,
                       file.arguments[0].data ? file.arguments[0].bytes : 0);
}

static void assert_reads(const char *type, const char *text, const void *expected, size_t bytes) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) data = read_one(LE1_PARAMETER_GLOBAL, type, text, &error);
    assert_no_error(error);
    assert_int_equal(g_bytes_get_size(data), bytes);
    assert_memory_equal(g_bytes_get_data(data, NULL), expected, bytes);
}
#define READS(type, text, element, ...)                                                            \
    assert_reads(type, text, (element[]){__VA_ARGS__}, sizeof((element[]){__VA_ARGS__}))

static void every_type_and_initialiser_gives_its_bytes(G_GNUC_UNUSED void **state) {
    READS("int*", "<size=12> -1 # one\n\n +2 3", int32_t, -1, 2, 3);
    READS("char*", "<size=2> -128 127", int8_t, -128, 127);
    READS("void*", "<size=2 hex> ff 0x10", uint8_t, 255, 16);
    READS("ushort4*", "<size=8 range=10:-3:1 ro>", uint16_t, 10, 7, 4, 1);
    READS("uint*", "<size=8 fill=-1 wo dump>", uint32_t, UINT32_MAX, UINT32_MAX);
    READS("ulong*", "<size=8> 18446744073709551615", uint64_t, UINT64_MAX);
    READS("long*", "<size=16 range=-5000000000:10000000000:5000000000>", int64_t, -5000000000,
          5000000000);
    READS("float2*", "<size=12 range=0.1:0.1:0.3>", float, 0.1F, 0.1F + 0.1F, 0.1F + 0.1F + 0.1F);
    READS("double*", "<size=16> 1e300 -.5", double, 1e300, -0.5);
    READS("Point*", "< SIZE = 4  Short  Fill = 7 >", int16_t, 7, 7);
    READS("int*", "<size=4 noinit>", int32_t, 0);
    assert_reads("int*", "<null>", "", 0);
}

static void mistakes_name_the_line_and_the_cause(G_GNUC_UNUSED void **state) {
    static const char *const cases[][2] = {
        {"", "k.sim:1: argument 'p': expected a header"},
        {"\n<size=8>\n1", "k.sim:4: argument 'p': expected another value"},
        {"<size=4> 1 2", "more than the 1 arguments"},
        {"<size=4>\n1.5", "k.sim:3: argument 'p': \"1.5\" is not a value of type int"},
        {"<size=4> 2147483648", "not a value"},
        {"<size=4 float> 1,5", "not a value of type float"},
        {"<size=4 float> 1e39", "not a value"},
        {"<size=1 uchar> 256", "not a value"},
        {"<size=4 fil=0>", "\"fill\""},
        {"<size=4 fill=0", "no \">\""},
        {"<fill=0>", "needs size"},
        {"<size=6 fill=0>", "no multiple"},
        {"<size=99999999999 fill=0>", "the size must be"},
        {"<size=16 range=0:1:4>", "the 4 values"},
        {"<size=16 range=0:0:0>", "the 4 values"},
        {"<size=4 fill=0 noinit>", "exclude"},
        {"<size=4 int uint>", "two types"},
        {"<null size=4>", "null pointer"},
    };
    GError *error = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_null(read_one(LE1_PARAMETER_GLOBAL, "int*", cases[i][0], &error));
        assert_fails(&error, LE1_ERROR_INPUT, cases[i][1]);
    }
    read_one(LE1_PARAMETER_GLOBAL, "interval*", "<size=4> 1", &error);
    assert_fails(&error, LE1_ERROR_INPUT, "must name one");
    read_one(LE1_PARAMETER_VALUE, "int", "<size=8> 1 2", &error);
    assert_fails(&error, LE1_ERROR_INPUT, "has size=4");
    read_one(LE1_PARAMETER_LOCAL, "int*", "<size=8 dump>", &error);
    assert_fails(&error, LE1_ERROR_INPUT, "only for a global buffer");
}

static const char scale[] =
    "kernel void k(global int *p, int n) {\n p[get_global_id(0)] *= n;\n}\n";

static char *digest_of(const char *kernel, const char *sim) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Le1Workload) workload = try_sim(kernel, sim, &error);
    assert_no_error(error);
    return g_strdup(le1_workload_digest(workload));
}

static void files_as_people_save_them_are_one_version(G_GNUC_UNUSED void **state) {
    g_autofree char *clean = digest_of(scale, START "<size=16> 1 2 3 4\n<size=4> 3\n");
    g_autofree char *saved = digest_of(
        "\xef\xbb\xbfkernel void k(global int *p, int n) {\r\n p[get_global_id(0)] *= n;\r\n}\r\n",
        "\xef\xbb\xbf# café\r\n\r\n k.cl \r\nK\r\n4\t1 1\r\n2 1 1\r\n<Size=16 RANGE=1:1:4 "
        "dump>\r\n<size=4>3");
    g_autofree char *other = digest_of(scale, START "<size=16> 1 2 3 5\n<size=4> 3\n");
    assert_string_equal(clean, saved);
    assert_string_not_equal(clean, other);
}

static void the_kernel_and_its_headers_are_found_beside_the_file(G_GNUC_UNUSED void **state) {
    g_mkdir("d'où ça", 0777);
    write_text("d'où ça/my kernel.cl",
               "#include \"n.h\"\nkernel void k(global int *p) { *p = N; }");
    write_text("d'où ça/k.sim", "my kernel.cl\nk 1 1 1 1 1 1 <size=4 fill=0>");
    g_autoptr(GPtrArray) digests = g_ptr_array_new_with_free_func(g_free);
    for (const char *const *header = WORDS("#define N 1\n", "#define N 2\n"); *header; header++) {
        write_text("d'où ça/n.h", *header);
        g_autoptr(GError) error = NULL;
        g_autoptr(Le1Workload) workload =
            le1_workload_read_sim("d'où ça/k.sim", &(Le1RecordOptions){0}, &error);
        assert_no_error(error);
        g_ptr_array_add(digests, g_strdup(le1_workload_digest(workload)));
    }
    assert_string_not_equal(digests->pdata[0], digests->pdata[1]);
}

static void bad_kernels_and_launches_are_refused(G_GNUC_UNUSED void **state) {
    const struct {
        const char *kernel, *sim;
        Le1ErrorCode code;
        const char *message;
    } cases[] = {
        {scale, "absent.cl k 1 1 1 1 1 1", LE1_ERROR_INPUT, "no \"absent.cl\" beside it"},
        {scale, "k.cl kk 1 1 1 1 1 1", LE1_ERROR_INPUT, "unknown kernel \"kk\""},
        {scale, "k.cl k 4 2\n<size=4>", LE1_ERROR_INPUT, "k.sim:2: expected a global size"},
        {scale, "k.cl k 4 1 1 3 1 1 <size=16 fill=0> <size=4> 1", LE1_ERROR_INPUT,
         "does not divide"},
        {"kernel void k( {", START, LE1_ERROR_INPUT, "k.cl:1:"},
        {scale, START "<size=12 fill=1> <size=4> 2", LE1_ERROR_FAULT, "group (1, 0, 0), k.cl:2"},
        {scale, START "<size=16 fill=1 ro> <size=4> 2", LE1_ERROR_FAULT, "read-only"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        GError *error = NULL;
        assert_null(try_sim(cases[i].kernel, cases[i].sim, &error));
        assert_fails(&error, cases[i].code, cases[i].message);
    }
}

static void a_racing_kernel_has_no_judge(G_GNUC_UNUSED void **state) {
    g_autoptr(Le1Workload) workload =
        try_sim("kernel void k(global int *p) { if (get_local_id(0) == 0) *p += 1; }",
                "k.cl k 64 1 1 2 1 1 <size=4 fill=0>", NULL);
    assert_replays(workload, WORDS("1C-2W-2A-1M-1L-1B", "4C-2W-2A-1M-1L-4B", "8C-2W-2A-1M-1L-4B"),
                   WORDS("reference", "none"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_and_initialiser_gives_its_bytes),
        cmocka_unit_test(mistakes_name_the_line_and_the_cause),
        cmocka_unit_test(files_as_people_save_them_are_one_version),
        cmocka_unit_test(the_kernel_and_its_headers_are_found_beside_the_file),
        cmocka_unit_test(bad_kernels_and_launches_are_refused),
        cmocka_unit_test(a_racing_kernel_has_no_judge),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
