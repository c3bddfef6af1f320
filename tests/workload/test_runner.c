// Launches as the OpenCL API makes them, and kernels' faults.
#include "support.h"

enum { COUNT = 256, BYTES = COUNT * sizeof(int) };

static const char source[] =
    "#define ID get_global_id(0)\n"
    "kernel void sum(global int *out, global const int *a, global const int *b) {\n"
    "    out[ID] = a[ID] + (b ? b[ID] : 1000);\n"
    "}\n"
    "kernel void beyond(global int *first, global int *second, int distance) {\n"
    "    first[ID] = 7;\n"
    "    second[ID + distance] = 1;\n"
    "}\n"
    "kernel void askew(global char *first, global int *second, int distance) {\n"
    "    second[ID] = *(global int *)(first + distance);\n"
    "}\n"
    "kernel void parted(global int *first, global int *second, int distance) {\n"
    "    if (ID < distance)\n"
    "        barrier(CLK_GLOBAL_MEM_FENCE);\n"
    "    first[ID] = 1;\n"
    "}\n"
    "kernel void endless(volatile global int *first, global int *second, int distance) {\n"
    "    while (*first != distance) {}\n"
    "}\n"
    "kernel void deep(global int *first, global int *second, int distance) {\n"
    "    int own[8];\n"
    "    for (int i = 0; i < 8; i++) own[i] = first[i];\n"
    "    second[ID] = own[distance];\n"
    "}\n";

typedef struct {
    Le1Runner *runner;
    Le1Program *program;
    int data[2 * COUNT];
    Le1HostBuffer *buffer;
} Host;

static int start(void **state) {
    Host *host = *state = g_new0(Host, 1);
    g_autoptr(GString) log = g_string_new(NULL);
    g_setenv(LE1_ENV_MAX_CYCLES, "1000000", TRUE);
    host->runner = le1_runner_new(NULL);
    host->program = le1_program_build(&(Le1SourceCode){.text = source}, log, NULL);
    host->buffer = le1_host_buffer_new(host->runner, host->data, sizeof host->data);
    return !host->program;
}

static int stop(void **state) {
    g_autofree Host *host = *state;
    le1_host_buffer_free(host->buffer);
    le1_program_unref(host->program);
    le1_runner_free(host->runner);
    return 0;
}

static bool launch(Host *host, const char *name, const Le1HostArgument *arguments, GError **error) {
    uint32_t count;
    const Le1KernelInfo *kernel = le1_program_kernels(host->program, &count);
    while (!g_str_equal(kernel->name, name))
        kernel++;
    for (int i = 0; i < 2 * COUNT; i++)
        host->data[i] = i;
    Le1HostLaunch request = {machine_named("2C-2W-2A-1M-1L-2B"),
                             host->program,
                             kernel,
                             {1, .global = {COUNT}, .local = {32}},
                             arguments};
    uint64_t cycles;
    g_autoptr(GString) printed = g_string_new(NULL);
    return le1_runner_launch(host->runner, &request, &cycles, printed, error);
}

static Le1HostArgument half(const Host *host, uint32_t offset) {
    return (Le1HostArgument){.buffer = host->buffer, .offset = offset, .bytes = BYTES};
}

static void arguments_may_share_a_buffer_or_be_null(void **state) {
    Host *host = *state;
    Le1HostArgument low = half(host, 0), high = half(host, BYTES);
    assert_true(launch(host, "sum", (Le1HostArgument[]){high, high, low}, NULL));
    for (int i = 0; i < COUNT; i++) {
        assert_int_equal(host->data[i], i);
        assert_int_equal(host->data[COUNT + i], COUNT + 2 * i);
    }
    assert_true(launch(host, "sum", (Le1HostArgument[]){low, high, {0}}, NULL));
    assert_int_equal(host->data[5], COUNT + 5 + 1000);
}

static void windows_cover_their_arguments_and_never_overlap(G_GNUC_UNUSED void **state) {
    enum { POINTERS = 6, UNIT = LE1_BUFFER_ALIGNMENT };
    Le1Parameter parameters[POINTERS];
    for (uint32_t i = 0; i < POINTERS; i++)
        parameters[i] = (Le1Parameter){LE1_PARAMETER_GLOBAL, 4 * i, 4, "p", "int*"};
    Le1KernelInfo kernel = {"k", "", parameters, POINTERS};
    Le1HostBuffer buffers[2] = {{32 * UNIT}, {32 * UNIT}};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 2000; round++) {
        Le1HostArgument arguments[POINTERS];
        for (int i = 0; i < POINTERS; i++)
            arguments[i] = (Le1HostArgument){.buffer = &buffers[g_rand_int_range(random, 0, 5) / 4],
                                             .offset = UNIT * g_rand_int_range(random, 0, 20),
                                             .bytes = g_rand_int_range(random, 1, 8 * UNIT)};
        g_auto(Le1Call) call;
        assert_true(le1_call_init(&call, &kernel, &(Le1Range){1, .global = {1}}, arguments, NULL));
        for (int i = 0; i < POINTERS; i++) {
            const Le1LaunchPointer *pointer = &call.request.pointers[i];
            const Le1Window *window = &call.windows[pointer->buffer];
            assert_ptr_equal(window->buffer, arguments[i].buffer);
            assert_int_equal(window->offset + pointer->start, arguments[i].offset);
            assert_true(pointer->start + arguments[i].bytes <= window->bytes);
        }
        for (const Le1Window *a = call.windows; a < call.windows + call.window_count; a++)
            for (const Le1Window *b = call.windows; b < a; b++)
                assert_true(a->buffer != b->buffer || a->offset >= b->offset + b->bytes ||
                            b->offset >= a->offset + a->bytes);
    }
}

static void chosen_local_sizes_divide_and_fill_eight_contexts(G_GNUC_UNUSED void **state) {
    const Le1KernelInfo any = {0}, required = {.required_size = {4, 2, 1}};
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int round = 0; round < 500; round++) {
        Le1Range range = {g_rand_int_range(random, 1, 4)};
        uint32_t items = 1, groups = 1, all = 1;
        for (uint32_t i = 0; i < range.dimensions; i++)
            all *= range.global[i] = g_rand_int_range(random, 1, 300);
        le1_range_choose_local(&range, &any);
        for (uint32_t i = 0; i < range.dimensions; i++) {
            assert_int_equal(range.global[i] % range.local[i], 0);
            items *= range.local[i];
            groups *= range.global[i] / range.local[i];
        }
        assert_in_range(items, 1, 256);
        assert_true(groups >= MIN(all, 8));
    }
    Le1Range square = {2, .global = {16, 16}}, fixed = square;
    le1_range_choose_local(&square, &any);
    le1_range_choose_local(&fixed, &required);
    assert_int_equal(square.local[0], 16);
    assert_memory_equal(fixed.local, required.required_size, sizeof fixed.local);
}

static void faults_say_where_and_leave_the_buffers_alone(void **state) {
    Host *host = *state;
    static const struct {
        const char *kernel;
        int distance;
        const char *where, *what;
    } cases[] = {
        {"beyond", 1, "kernel beyond, group 7, kernel.cl:7: ",
         "out-of-bounds 4-byte store at byte 1024 of 'second', which has 1024 bytes"},
        {"beyond", -1, "group 0, kernel.cl:7: ", "at byte -4 of 'second'"},
        {"askew", 2,
         "kernel askew, group 0, kernel.cl:10: ", "misaligned 4-byte load at byte 2 of 'first'"},
        {"parted", 40, "kernel parted, group 1", "only some of the group's work-items"},
        {"endless", 1, "kernel endless", "limit on cycles"},
        {"deep", -100000, "kernel deep, group 0, kernel.cl:23: ", "out-of-bounds 4-byte load"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        GError *error = NULL;
        Le1HostArgument arguments[] = {half(host, 0), half(host, BYTES), {&cases[i].distance}};
        assert_false(launch(host, cases[i].kernel, arguments, &error));
        assert_contains(error->message, cases[i].where);
        assert_fails(&error, LE1_ERROR_FAULT, cases[i].what);
        assert_int_equal(host->data[0], 0);
    }
    GError *error = NULL;
    launch(host, "sum", (Le1HostArgument[]){{0}, half(host, 0), {0}}, &error);
    assert_fails(&error, LE1_ERROR_FAULT, "through a null pointer");
}

static void a_bad_environment_is_named(G_GNUC_UNUSED void **state) {
    GError *error = NULL;
    g_setenv(LE1_ENV_PRESET, "fulll", TRUE);
    assert_null(le1_runner_new(&error));
    assert_fails(&error, LE1_ERROR_INPUT, LE1_ENV_PRESET);
    g_unsetenv(LE1_ENV_PRESET);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arguments_may_share_a_buffer_or_be_null),
        cmocka_unit_test(windows_cover_their_arguments_and_never_overlap),
        cmocka_unit_test(chosen_local_sizes_divide_and_fill_eight_contexts),
        cmocka_unit_test(faults_say_where_and_leave_the_buffers_alone),
        cmocka_unit_test(a_bad_environment_is_named),
    };
    return cmocka_run_group_tests(tests, start, stop);
}
