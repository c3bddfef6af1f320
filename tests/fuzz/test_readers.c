// The fuzzer's harnesses without the fuzzer: on their examples, and on damage to those.
#include "tests/fuzz/readers.h"

#include <setjmp.h>
#include <stdint.h>

#include <cmocka.h>

enum { ROUNDS = 40 };

static void examples_are_accepted_and_damage_is_survived(G_GNUC_UNUSED void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (const Reader *const *reader = readers; *reader; reader++) {
        g_autoptr(GBytes) example = (*reader)->example();
        g_autoptr(GError) error = NULL;
        if (!(*reader)->read(example, &error))
            fail_msg("%s: %s", (*reader)->name, error->message);
        int size = g_bytes_get_size(example), refused = 0;
        for (int round = 0; round < ROUNDS; round++) {
            uint8_t *data = g_memdup2(g_bytes_get_data(example, NULL), size);
            int at = g_rand_int_range(random, 0, size);
            data[at] ^= 1 << g_rand_int_range(random, 0, 8);
            g_autoptr(GBytes) damaged = g_bytes_new_take(data, round % 4 ? size : at);
            refused += !try_reader(*reader, damaged);
        }
        assert_true(refused > 0);
    }
}

static void a_recording_survives_extreme_values_in_every_field(G_GNUC_UNUSED void **state) {
    static const uint32_t extremes[] = {0, 4096, UINT32_MAX};
    g_autoptr(GBytes) example = recording_reader.example();
    size_t size = g_bytes_get_size(example), refused = 0;
    for (size_t at = 0; at + sizeof *extremes <= size; at += sizeof *extremes) {
        for (size_t i = 0; i < G_N_ELEMENTS(extremes); i++) {
            uint8_t *data = g_memdup2(g_bytes_get_data(example, NULL), size);
            memcpy(data + at, &extremes[i], sizeof *extremes);
            g_autoptr(GBytes) damaged = g_bytes_new_take(data, size);
            refused += !try_reader(&recording_reader, damaged);
        }
    }
    assert_true(refused > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(examples_are_accepted_and_damage_is_survived),
        cmocka_unit_test(a_recording_survives_extreme_values_in_every_field),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
