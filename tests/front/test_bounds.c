// Checked kernels: every way out of a variable or an argument faults, and the last way in does not.
#include "machine/launch.h"
#include "tests/front/support.h"

enum { ITEMS = 4, BUFFER_BYTES = 256, LOCAL_BYTES = 40 };

// Each kernel has one line, from line 9.
static const char prelude[] =
    "#define KEPT __attribute__((noinline))\n"
    "typedef struct { global int *data; int spare[3]; } View; typedef struct { int of[5]; } Five;\n"
    "constant int table[6] = {1, 2, 3, 4, 5, 6};\n"
    "KEPT void put(local int *a, local int *b, int i) { *a = 1; b[i] = 2; }\n"
    "KEPT global int *either(global int *a, global int *b, int i) { return i > 5 ? b : a; }\n"
    "KEPT __attribute__((pure)) int get(const int *a, int i) { return a[i]; }\n"
    "int look(const View *view, int i) { return view->data[i]; } int sum(Five f) { return f.of[1]; "
    "}\n"
    "#define K(name) kernel void name(global int *out, global int *other, local int *shared, int "
    "n)\n";

static const struct {
    const char *body;
    int last, beyond; // values of n
    const char *what;
    int line; // unless it is the kernel's
} cases[] = {
    {"int a[8], b[8]; for (int i = 0; i < 8; i++) a[i] = b[i] = out[i]; *out = a[n] + b[*other];",
     7, 8, "4-byte load at byte 32 of the private variable of line 9, which has 32 bytes"},
    {"local int a[8], b[8]; a[n] = b[0] = 1; *out = a[0] + b[0];", 0, -1,
     "4-byte store at byte -4 of 'a', which has 32 bytes"},
    {"shared[n + get_local_id(0)] = 1; barrier(CLK_LOCAL_MEM_FENCE); *out = shared[n];", 6, 7,
     "store at byte 40 of 'shared', which has 40 bytes"},
    {"*out = table[n];", 5, 6, "load at byte 24 of 'table', which has 24 bytes"},
    // As far as the next buffer.
    {"out[n] = 1;", 63, (BUFFER_BYTES + LE1_GUARD_BYTES) / 4, "at byte 4352 of 'out'"},
    // LLVM would delete these.
    {"int a[2] = {1, 2}; if (n) a[2] = 3; *out = a[1];", 0, 1, "store at byte 8 of the private"},
    {"*out = n ? table[6] : 1;", 0, 1, "load at byte 24 of 'table'"},
    {"int a[4]; if (n) for (int i = 0; i <= 4; i++) a[i] = i;", 0, 1, "store at byte 16 of"},
    // Bounds follow the pointer.
    {"local int a[3], b[9]; local int *p = b, *q = a;"
     "for (int i = 0; i < n; i++) { local int *t = p; p = q; q = t; } p[5] = 1;",
     2, 3, "at byte 20 of 'a'"},
    {"global char *p = (global char *)(out + 64); while (n--) *--p = 0;", 256, 257,
     "1-byte store at byte -1 of 'out'"},
    {"local int a[2]; put(a, shared + 1, n);", 8, 9, "at byte 40 of 'shared'", 4},
    {"either(out, other, n)[n] = 1;", 63, 64, "at byte 256 of 'other'"},
    {"int a[3] = {1, 2, 3}; *out = get(a, n);", 2, 3, "at byte 12 of the private", 6},
    {"View view = {other}; *out = look(&view, n);", 63, 64, "at byte 256 of 'other'", 7},
    {"local int *p = *other ? (local int *)((size_t)out[0]) : shared; p[n] = 1;", 9, 10,
     "of 'shared'"},
    {"((local int *)((size_t)(shared + 4) + *other))[-1] = 1; shared[n] = 1;", 9, 10,
     "of 'shared'"},
    // Structs and built-ins.
    {"((local Five *)shared)[n] = *(global Five *)out;", 1, 2, "20-byte store at byte 40"},
    {"Five f[2] = {0}; *out = sum(f[n]);", 1, 2, "20-byte load at byte 40"},
    {"*out = vload3(0, table + n).z;", 3, 4, "of 'table'"},
    {"atomic_inc(&shared[n]);", 9, 10, "at byte 40 of 'shared'"},
    {"atomic_inc(&other[n]);", 63, 64, "at byte 256 of 'other'"},
    {"float c[2]; *out = sincos((float)*other, &c[n]);", 1, 2, "at byte 8 of the private"},
    {"event_t e = async_work_group_copy(shared, out, n, 0); wait_group_events(1, &e);", 10, 11,
     "store at byte 40 of 'shared'"},
    // Too many checks for each to have a record.
    {"_Pragma(\"unroll\") for (int i = 0; i < 300; i++) out[other[i % 64] + i % 60]++; shared[n] = "
     "1;",
     9, 10, "an out-of-bounds access"},
    // Barriers as states.
    {"if (out[get_local_id(0)] == 0) barrier(CLK_LOCAL_MEM_FENCE); shared[n] = 1;", 9, 10,
     "of 'shared'"},
};

static bool launch_with(Le1Runner *runner, Le1Program *program, uint32_t kernel, int n,
                        GError **error) {
    char data[2][BUFFER_BYTES] = {0};
    const Le1HostArgument arguments[] = {
        {.buffer = le1_host_buffer_new(runner, data[0], BUFFER_BYTES), .bytes = BUFFER_BYTES},
        {.buffer = le1_host_buffer_new(runner, data[1], BUFFER_BYTES), .bytes = BUFFER_BYTES},
        {.bytes = LOCAL_BYTES},
        {.value = &n},
    };
    uint32_t count;
    Le1HostLaunch request = {le1_machine_scalar(), program,
                             &le1_program_kernels(program, &count)[kernel],
                             (Le1Range){1, .global = {ITEMS}, .local = {ITEMS}}, arguments};
    uint64_t cycles;
    g_autoptr(GString) printed = g_string_new(NULL);
    bool ran = le1_runner_launch(runner, &request, &cycles, printed, error);
    le1_host_buffer_free(arguments[0].buffer);
    le1_host_buffer_free(arguments[1].buffer);
    return ran;
}

static void overruns_fault_and_name_their_variable(G_GNUC_UNUSED void **state) {
    g_autoptr(GString) source = g_string_new(prelude);
    for (unsigned i = 0; i < G_N_ELEMENTS(cases); i++)
        g_string_append_printf(source, "K(k%u) { %s }\n", i, cases[i].body);
    g_autoptr(Le1Program) program = build(source->str, "-w");
    g_setenv(LE1_ENV_CHECK, "1", true);
    g_autoptr(Le1Runner) runner = le1_runner_new(NULL);
    for (unsigned i = 0; i < G_N_ELEMENTS(cases); i++) {
        GError *error = NULL;
        if (!launch_with(runner, program, i, cases[i].last, &error))
            fail_msg("%s", error->message);
        if (launch_with(runner, program, i, cases[i].beyond, &error))
            fail_msg("no fault in: %s", cases[i].body);
        g_autofree char *where =
            g_strdup_printf("kernel k%u, group 0, kernel.cl:%u: an out-of-bounds", i,
                            cases[i].line ? (unsigned)cases[i].line : 9 + i);
        if (!g_str_has_prefix(error->message, where))
            fail_msg("'%s' does not start: %s", where, error->message);
        assert_error(&error, LE1_ERROR_FAULT, cases[i].what);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(overruns_fault_and_name_their_variable)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
