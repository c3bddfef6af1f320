#include "machine/launch.h"
#include "tests/machine/support.h"

static uint32_t argument(const uint32_t *dram, uint32_t offset) {
    return dram[(LE1_ARGUMENTS_ADDRESS + offset) / 4];
}

TEST(a_launch_block_describes_the_launch) {
    g_autoptr(GBytes) constants = g_bytes_new_static("\1\2\3\4\5", 5);
    Le1Image image = {.frame_bytes = 256, .object_bytes = 512, .constants = constants, .prints = 1};
    Le1LaunchRequest request = {
        {3, 5, 2},
        {7, 8, 9},
        (uint32_t[6]){42},
        24,
        (Le1LaunchBuffer[]){{1001, true}, {512}},
        2,
        (Le1LaunchPointer[]){{4, 1, 256}, {8, 0}},
        2,
        (Le1LaunchLocal[]){{12, 1}, {16, 200}},
        2,
    };
    g_autoptr(Le1Layout) layout = le1_layout_new(&image, &request, NULL);
    g_autofree uint32_t *dram = g_malloc0(le1_layout_dram_bytes(layout, 4));
    le1_layout_write(layout, 4, dram);

    const uint32_t block[] = {4, 30, 3, 5, 2, 0x55555555, 0x33333333, 7, 8, 9};
    assert_memory_equal(dram + LE1_LAUNCH_BLOCK / 4, block, sizeof block);
    assert_int_equal(dram[LE1_LAUNCH_PRINTF / 4], layout->printf_address);
    assert_non_null(le1_layout_find(layout, layout->printf_address, LE1_PRINTF_BYTES));
    assert_int_equal(dram[LE1_CONSTANTS_ADDRESS / 4], 0x04030201);
    assert_int_equal(argument(dram, 0), 42);
    assert_int_equal(argument(dram, 4), layout->buffer_addresses[1] + 256);
    assert_int_equal(argument(dram, 8), layout->buffer_addresses[0]);
    assert_int_equal((int32_t)argument(dram, 12), -512 - 128);
    assert_int_equal((int32_t)argument(dram, 16), -512 - 128 - 256);
    assert_int_equal(argument(dram, 20), 0);
    assert_int_equal(layout->stack_used, 256 + 512 + 128 + 256);
    assert_int_equal(layout->stack_bytes, 2048);

    assert_null(le1_layout_find(layout, 0, 4));
    assert_true(le1_layout_find(layout, LE1_ARGUMENTS_ADDRESS + 20, 4)->read_only);
    assert_false(le1_layout_find(layout, LE1_LOCK_ADDRESS, LE1_LOCK_BYTES)->read_only);
    assert_true(le1_layout_find(layout, layout->buffer_addresses[0] + 1000, 1)->read_only);
    assert_null(le1_layout_find(layout, layout->buffer_addresses[0] + 1000, 2));
}

TEST(buffers_and_stacks_never_touch) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 500; round++) {
        Le1LaunchBuffer buffers[6];
        Le1LaunchRequest request = {{1, 1, 1}, .buffers = buffers, .buffer_count = 1 + round % 6};
        uint32_t total = 0, contexts = g_rand_int_range(random, 1, 65);
        for (uint32_t i = 0; i < request.buffer_count; i++) {
            buffers[i] = (Le1LaunchBuffer){g_rand_int_range(random, 1, 1 << 20)};
            total += buffers[i].bytes;
        }
        Le1Image image = {.frame_bytes = 256 * g_rand_int_range(random, 1, 40)};
        g_autoptr(Le1Layout) layout = le1_layout_new(&image, &request, NULL);

        uint32_t end = layout->low_bytes, dram_bytes = le1_layout_dram_bytes(layout, contexts);
        for (uint32_t i = 0; i < request.buffer_count; i++) {
            assert_int_equal(layout->buffer_addresses[i] % LE1_BUFFER_ALIGNMENT, 0);
            assert_true(layout->buffer_addresses[i] >= end + LE1_GUARD_BYTES);
            end = layout->buffer_addresses[i] + buffers[i].bytes;
        }
        assert_int_equal(dram_bytes % 1024, 0);
        assert_true(le1_stack_top(dram_bytes, layout->stack_bytes, contexts) >=
                    end + LE1_GUARD_BYTES);
        total += contexts * layout->stack_bytes;
        assert_in_range(le1_layout_needed_bytes(layout, contexts, 0), total, total + 3072);
    }
}

TEST(limits_are_refused) {
    const struct {
        Le1LaunchRequest request;
        const char *complaint;
    } cases[] = {
        {{{1 << 16, 1 << 16, 1}}, "work-groups"},
        {{{1, 1, 1}, .buffers = &(Le1LaunchBuffer){UINT64_MAX}, 1}, "2048 MiB"},
        {{{1, 1, 1}, .buffers = (Le1LaunchBuffer[]){{1 << 30}, {1 << 30}}, 2}, "2048 MiB"},
        {{{1, 1, 1}, .locals = &(Le1LaunchLocal){0, UINT64_MAX}, 1}, "stack overflow"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        GError *error = NULL;
        assert_null(le1_layout_new(&(Le1Image){0}, &cases[i].request, &error));
        assert_true(g_error_matches(error, LE1_ERROR, LE1_ERROR_LIMIT));
        assert_says(&error, cases[i].complaint);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_launch_block_describes_the_launch),
        cmocka_unit_test(buffers_and_stacks_never_touch),
        cmocka_unit_test(limits_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
