// What work-items and groups do together, as LE1 code: atomics, copies and printf.
#include "machine/abi.h"
#include "tests/runtime/device.h"

#include <locale.h>

static const char *const machines[] = {"1C-1W-1A-1M-1L-1B", "2C-2W-2A-1M-1L-2B",
                                       "3C-4W-4A-2M-2L-1B", "8C-4W-4A-2M-2L-8B",
                                       "64C-1W-1A-1M-1L-4B"};

enum { ITEMS = 512, GROUP_ITEMS = 8 };

static void run(const char *source, const char *machine, uint64_t *data, size_t count) {
    g_free(run_kernel(source, machine, ITEMS, GROUP_ITEMS, data, count));
}

static void global_atomics_lose_no_update(G_GNUC_UNUSED void **state) {
    static const char source[] = "kernel void test(global ulong *data) {\n"
                                 "    uint id = get_global_id(0);\n"
                                 "    data[8 + atomic_inc((global uint *)data)] += 1;\n"
                                 "    atom_add(data + 1, 0xffffffffu + (ulong)id);\n"
                                 "    atom_min((global long *)data + 2, -(long)id << 32);\n"
                                 "    atomic_max((global int *)(data + 3), (int)id - 100);\n"
                                 "    atom_or(data + 4, 1ul << id % 64);\n"
                                 "    volatile global uint *sum = (global uint *)(data + 5);\n"
                                 "    for (uint old = 0, seen; id % 16 == 0; old = seen)\n"
                                 "        if ((seen = atomic_cmpxchg(sum, old, old + 3)) == old)\n"
                                 "            break;\n"
                                 "}\n";
    for (size_t m = 0; m < G_N_ELEMENTS(machines); m++) {
        uint64_t data[8 + ITEMS] = {0};
        run(source, machines[m], data, G_N_ELEMENTS(data));
        assert_int_equal(data[0], ITEMS);
        assert_int_equal(data[1], ITEMS * 0xffffffffull + ITEMS * (ITEMS - 1) / 2);
        assert_int_equal(data[2], -((ITEMS - 1ull) << 32));
        assert_int_equal(data[3], ITEMS - 101);
        assert_int_equal(data[4], UINT64_MAX);
        assert_int_equal(data[5], ITEMS / 16 * 3);
        for (size_t i = 0; i < ITEMS; i++)
            assert_int_equal(data[8 + i], 1);
    }
}

// The holder of the kernel's own lock needs the runtime's to release it, while all others spin.
static void spinning_contexts_starve_nobody(G_GNUC_UNUSED void **state) {
    static const char source[] = "kernel void test(volatile global uint *data) {\n"
                                 "    while (atomic_xchg(data, 1))\n"
                                 "        ;\n"
                                 "    data[2] += 1;\n"
                                 "    atomic_xchg(data, 0);\n"
                                 "}\n";
    for (size_t m = 0; m < G_N_ELEMENTS(machines); m++) {
        uint64_t data[2] = {0};
        g_free(run_kernel(source, machines[m], 24, 1, data, G_N_ELEMENTS(data)));
        assert_int_equal(data[1], 24);
    }
}

static void interleaved_local_atomics_lose_no_update(G_GNUC_UNUSED void **state) {
    static const char source[] = "kernel void test(global ulong *data) {\n"
                                 "    local uint counts[3];\n"
                                 "    local ulong sum;\n"
                                 "    uint id = get_local_id(0);\n"
                                 "    if (id < 3)\n"
                                 "        sum = counts[id] = 0;\n"
                                 "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                                 "    uint ticket = atomic_inc(counts);\n"
                                 "    atomic_sub(counts + 1 + id / 48, 2);\n"
                                 "    atom_add(&sum, 1ul << ticket);\n"
                                 "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                                 "    data[id] = id < 3 ? counts[id] : sum;\n"
                                 "}\n";
    for (size_t m = 0; m < 3; m++) {
        uint64_t data[64] = {0};
        g_free(run_kernel(source, machines[m], 64, 64, data, G_N_ELEMENTS(data)));
        assert_int_equal(data[0], 64);
        assert_int_equal(data[1], (uint32_t)-96);
        assert_int_equal(data[2], (uint32_t)-32);
        assert_int_equal(data[3], UINT64_MAX);
    }
}

static void copies_of_triples_move_four_elements(G_GNUC_UNUSED void **state) {
    static const char source[] =
        "kernel void test(global ushort3 *data) {\n"
        "    local ushort3 tile[5];\n"
        "    prefetch(data, 5);\n"
        "    event_t event = async_work_group_copy(tile, data, 5, 0);\n"
        "    wait_group_events(1, &event);\n"
        "    event = async_work_group_strided_copy(data + 5, tile, 5, 2, 0);\n"
        "    wait_group_events(1, &event);\n"
        "}\n";
    uint64_t data[15] = {1ull << 63, 2, 3, 4, 5};
    g_free(run_kernel(source, machines[1], 4, 4, data, G_N_ELEMENTS(data)));
    for (size_t i = 0; i < 10; i++)
        assert_int_equal(data[5 + i], i % 2 ? 0 : data[i / 2]);
}

static char *printed_by(const char *body, const char *machine, uint32_t items, uint64_t *result) {
    g_autofree char *source = g_strdup_printf("kernel void test(global long *data) {%s}", body);
    return run_kernel(source, machine, items, 1, result, 1);
}

static void printf_has_every_conversion(G_GNUC_UNUSED void **state) {
    static const char *const calls[][2] = {
        {"'plain 100%%'", "plain 100%"},
        {"'%d %i %u %o %x %#X', -1, 2, -1, 8, 255, 255", "-1 2 4294967295 10 ff 0XFF"},
        {"'[%5d][%-5d][%05d][%+.3d][% d]', 1, 2, 3, 4, 5", "[    1][2    ][00003][+004][ 5]"},
        {"'%hhd %hu %ld %lx', 255, -1, LONG_MIN, 1ul << 40",
         "-1 65535 -9223372036854775808 10000000000"},
        {"'%f %.2e %G %a', 1.5f, 1234.5, 1e-10, 0.5", "1.500000 1.23e+03 1E-10 0x1p-1"},
        {"'%f %F %f', INFINITY, -INFINITY, NAN", "inf -INF nan"},
        {"'%c%3c %s %.2s %-4s|', 97, 98, 'text', 'text', 'é'", "a  b text te é  |"},
        {"'%v2hhd %v3hx %v4hlu', (char2)(-1, 2), (ushort3)(10, 11, 12), (uint4)(1, 2, 3, 4)",
         "-1,2 a,b,c 1,2,3,4"},
        {"'%2.1v3hlf %v2lg %v8ld', (float3)(1, 2, 3), (double2)(0.25, 4), (long8)7",
         "1.0,2.0,3.0 0.25,4 7,7,7,7,7,7,7,7"},
        {"'%p', (global int *)4096", "0x1000"},
        {"'%d %d', 1", "1 %d"},
        {"'%s %n %v9d %', 5, 6, 7", "%s %n %v9d %"},
    };
    g_autoptr(GString) body = g_string_new(NULL);
    g_autoptr(GString) expected = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        g_string_append_printf(body, "*data |= printf(%s); printf('\\n');\n", calls[i][0]);
        g_string_append_printf(expected, "%s\n", calls[i][1]);
    }
    // Where the host has a locale with a decimal comma, the text must not follow it.
    setlocale(LC_ALL, "de_DE.UTF-8");
    uint64_t result = 0;
    g_autofree char *text = printed_by(g_strdelimit(body->str, "'", '"'), machines[0], 1, &result);
    setlocale(LC_ALL, "C");
    assert_string_equal(text, expected->str);
    assert_int_equal(result, 0);
}

static void printf_keeps_the_order_of_groups(G_GNUC_UNUSED void **state) {
    static const char body[] = "for (int i = get_group_id(0); i < 4; i++)"
                               "    printf(\"%d%d \", get_group_id(0), i);";
    for (size_t m = 0; m < G_N_ELEMENTS(machines); m++) {
        g_autofree char *text = printed_by(body, machines[m], 4, &(uint64_t){0});
        assert_string_equal(text, "00 01 02 03 11 12 13 22 23 33 ");
    }
}

static void printf_reports_a_full_buffer(G_GNUC_UNUSED void **state) {
    static const char body[] = "while (printf(\"%.0v16ld\", (long16)0) == 0) ++*data;";
    uint64_t calls = 0;
    g_autofree char *text = printed_by(body, machines[0], 1, &calls);
    assert_in_range(calls, LE1_PRINTF_BYTES / 160, LE1_PRINTF_BYTES / 128);
    assert_int_equal(strspn(text, ","), 15 * calls);
    assert_string_equal(text + 15 * calls, "[the printf buffer was full; calls lost: 1]\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(global_atomics_lose_no_update),
        cmocka_unit_test(spinning_contexts_starve_nobody),
        cmocka_unit_test(interleaved_local_atomics_lose_no_update),
        cmocka_unit_test(copies_of_triples_move_four_elements),
        cmocka_unit_test(printf_has_every_conversion),
        cmocka_unit_test(printf_keeps_the_order_of_groups),
        cmocka_unit_test(printf_reports_a_full_buffer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
