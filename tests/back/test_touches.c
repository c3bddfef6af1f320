// A set of touches must find exactly the conflicts that asking each of them would.
#include "compiler/ir/touches.h"
#include "tests/back/support.h"

enum { TOUCHES = 600, ROUNDS = 20 };

// Mostly like the one before, so that runs form; some lie where offsets wrap around.
static IrTouch next_touch(GRand *random, IrTouch touch) {
    static const uint32_t origins[] = {0, INT32_MAX - 3, 1 << 16};
    if (!touch.bytes || g_rand_int_range(random, 0, 8) == 0)
        touch = (IrTouch){{g_rand_int_range(random, IR_SPACE_PRIVATE, IR_SPACE_ANY + 1),
                           g_rand_int_range(random, 0, 8) == 0, g_rand_boolean(random),
                           .base = g_rand_int_range(random, 0, 3), .loop = g_rand_boolean(random),
                           .item = g_rand_boolean(random)},
                          g_rand_boolean(random),
                          .root = g_rand_boolean(random)};
    touch.bytes = 1U << g_rand_int_range(random, 0, 3);
    touch.offset = (int32_t)(origins[g_rand_int_range(random, 0, G_N_ELEMENTS(origins))] +
                             g_rand_int_range(random, -20, 20));
    return touch;
}

TEST(a_set_finds_what_each_pair_shows) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (uint32_t round = 0; round < ROUNDS; round++) {
        g_autoptr(Arena) arena = arena_new();
        IrTouch all[TOUCHES];
        IrTouches set = {0};
        for (uint32_t i = 0; i < TOUCHES; i++) {
            all[i] = next_touch(random, i ? all[i - 1] : (IrTouch){0});
            IrTags found = {0};
            bool is_found[TOUCHES] = {0};
            ir_touches_find(arena, &set, &all[i], &found, UINT32_MAX);
            LIST_EACH (uint32_t, tag, found)
                is_found[tag] = true;
            for (uint32_t k = 0; k < i; k++)
                assert_int_equal(is_found[k], ir_touches_conflict(&all[k], &all[i]));
            ir_touches_add(arena, &set, &all[i], i);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_set_finds_what_each_pair_shows)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
