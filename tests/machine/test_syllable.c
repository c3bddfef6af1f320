#include "machine/encoding.h"
#include "tests/machine/support.h"

static char *text_of(const Le1Syllable *syllable) {
    GString *text = g_string_new(NULL);
    le1_print_syllable(text, syllable, 0x100);
    g_string_append_printf(text, "%s%s", syllable->source == LE1_SOURCE_LONG ? " (long)" : "",
                           syllable->last ? ";" : "");
    return g_string_free(text, false);
}

// A word from the fields of the specification.
#define WORD(format, op, d, rest) ((uint32_t)(format) << 26 | (op) << 21 | (d) << 15 | (rest))

TEST(words_mean_what_the_specification_says) {
    static const struct {
        uint32_t word;
        const char *text;
    } cases[] = {
        {WORD(0, 0, 0, 5 << 6 | 7), "nop"},
        {WORD(0, 16, 3, 5 << 6 | 4) | 1u << 31, "sub r3 = r4, r5;"},
        {WORD(0, 30, 3, 6 << 12 | 5 << 6 | 4), "slctf r3 = b6, r4, r5"},
        {WORD(1, 28, 3, 4), "mpyhs r3 = r4, 0x12345678 (long)"},
        {WORD(1, 3, 3, 1 << 6 | 4), "zxth r3 = r4"},
        {WORD(1, 4, 3, 1 << 6), "mfl r3 = link"},
        {WORD(1, 5, 0, 1 << 6 | 4), "mtl link = r4"},
        {WORD(1, 15, 3, 2 << 6 | 4), "ldhu r3 = 0x12345678[r4] (long)"},
        {WORD(1, 16, 3, 2 << 6 | 4), "ldhu.d r3 = 0x12345678[r4] (long)"},
        {WORD(1, 18, 3, 2 << 6 | 4), "ldw.d r3 = 0x12345678[r4] (long)"},
        {WORD(1, 21, 0, 2 << 6 | 4), "ldl link = 0x12345678[r4] (long)"},
        {WORD(1, 1, 3, 3 << 6 | 4), "sth 0x12345678[r4] = r3 (long)"},
        {WORD(1, 12, 0, 3 << 6 | 4), "stl 0x12345678[r4] = link (long)"},
        {WORD(2, 31, 3, 0x100 << 6 | 4), "rsub r3 = r4, -256"},
        {WORD(2, 29, 0, 0xffff0), "return -16"},
        {WORD(2, 30, 33, 0), "halt"},
        {WORD(3, 8 | 2, 3, 7 << 12 | 5 << 6 | 4), "divs r3, b2 = r4, r5, b7"},
        {WORD(3, 16 | 0, 3, 7 << 12), "mfb r3 = b7"},
        {WORD(3, 16 | 5, 3, 0), "cpuid r3"},
        {WORD(3, 16 | 2, 0, 0xffff8), "call 0x00f8"},
        {WORD(3, 16 | 3, 0, 0), "gotol link"},
        {WORD(3, 24 | 5, 0, 1 << 20 | 0x20), "brf b5, 0x0120"},
        {WORD(4, 8, 9, 5 << 6 | 4), "cmpltu r9 = r4, r5"},
        {WORD(4, 16 | 15, 2, 4), "mtbf b2 = r4"},
        {WORD(5, 16 | 9, 2, 4), "cmpne b2 = r4, 0x12345678 (long)"},
        {WORD(6, 13, 2, 255 << 6 | 4), "andl r2 = r4, 255"},
        {WORD(7, 16, 0, 0x800 << 12 | 5 << 6 | 4), "stw -2048[r4] = r5"},
        {WORD(10, 8, 0, 3 << 12 | 5 << 6 | 4), "ldb.d r5 = 3[r4]"},
        {WORD(14, 0, 0, 8 << 12 | 5 << 6 | 4), "ldw r5 = 8[r4]"},
        {WORD(15, 0, 0, 2 << 20 | 0xfe << 12 | 5 << 6 | 4), "ldhu r5 = -2[r4]"},
        {WORD(15, 0, 0, 33 << 20 | 2 << 12 | 5 << 6 | 4), "sth 2[r4] = r5"},
        {WORD(8, 16, 0, 3 << 18 | 6 << 12 | 5 << 6 | 4), "macll r3 = r4, r5, r6"},
        {WORD(9, 24, 0, 3 << 18 | 6 << 12 | 5 << 6 | 4), "vperm r3 = r4, r5, r6"},
        {WORD(10, 16, 0, 3 << 18 | 6 << 12 | 5 << 6 | 4), "custom0 r3 = r4, r5, r6"},
        {WORD(10, 24, 0, 3 << 18 | 6 << 12 | 5 << 6 | 4), "macw r3 = r4, r5, r6"},
        {WORD(14, 16, 0, 3 << 18 | 6 << 12 | 5 << 6 | 4), "shrsw r3 = r4, r5, r6"},
        {WORD(15, 24, 0, 3 << 18 | 6 << 12 | 5 << 6 | 4), "shrswu r3 = r4, r5, r6"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Le1Syllable syllable;
        assert_true(le1_decode((uint32_t[]){cases[i].word, 0x12345678}, 2, &syllable));
        g_autofree char *text = text_of(&syllable);
        assert_string_equal(text, cases[i].text);
    }
}

TEST(unlisted_words_are_illegal) {
    static const uint32_t words[] = {
        WORD(1, 20, 3, 2 << 6),      // not ldw.d
        WORD(1, 0, 3, 4 << 6),       // no such sub-format
        WORD(2, 29, 32, 0),          // return with bit 20
        WORD(2, 30, 32, 0),          // a system call
        WORD(3, 16 | 2, 0, 1 << 20), // an absolute call
        WORD(3, 16 | 6, 0, 0),       // a thread operation
        WORD(4, 16, 8, 0),           // b8
        WORD(4, 14, 1, 0),           // mtb to a register
        WORD(6, 16 | 14, 1, 0),      // mtb with an immediate
        WORD(7, 24, 0, 0),           // a fourth kind of store
        WORD(8, 0, 0, 63 << 12),     // no extension's operation
        WORD(15, 0, 0, 5 << 20),
    };
    Le1Syllable syllable;
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        assert_int_equal(le1_decode((uint32_t[]){words[i], 0}, 2, &syllable), 0);
    assert_int_equal(le1_decode((uint32_t[]){WORD(1, 0, 3, 4)}, 1, &syllable), 0);
    assert_int_equal(le1_decode(words, 0, &syllable), 0);
}

TEST(encoding_a_decoded_word_keeps_its_meaning) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    bool seen[LE1_OP_COUNT] = {0};
    for (int round = 0; round < 200000; round++) {
        uint32_t words[2] = {g_rand_int(random) & ~(1u << 30), g_rand_int(random)};
        Le1Syllable first, second;
        unsigned length = le1_decode(words, 2, &first);
        if (!length)
            continue;
        seen[first.op] = true;
        assert_int_equal(le1_encode(&first, words), length);
        assert_int_equal(le1_decode(words, length, &second), length);
        g_autofree char *before = text_of(&first), *after = text_of(&second);
        assert_string_equal(before, after);
    }
    for (Le1Op op = 0; op < LE1_OP_COUNT; op++)
        assert_true(seen[op]);
}

TEST(short_immediates_have_their_ranges) {
    static const struct {
        Le1Op op;
        int32_t limit;
    } cases[] = {{LE1_ADD, 256},    {LE1_CMPEQ, 256},    {LE1_LDB, 2048},      {LE1_STW, 2048},
                 {LE1_BR, 1 << 15}, {LE1_GOTO, 1 << 19}, {LE1_RETURN, 1 << 19}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_true(le1_fits_short(cases[i].op, cases[i].limit - 1));
        assert_true(le1_fits_short(cases[i].op, -cases[i].limit));
        assert_false(le1_fits_short(cases[i].op, cases[i].limit));
        assert_false(le1_fits_short(cases[i].op, -cases[i].limit - 1));
    }
    assert_false(le1_fits_short(LE1_SLCT, 0));
    assert_false(le1_fits_short(LE1_LDL, 0));
}

static void assert_set(const Le1RegisterSet *actual, const Le1RegisterSet *expected) {
    assert_int_equal(actual->registers, expected->registers);
    assert_int_equal(actual->predicates, expected->predicates);
    assert_int_equal(actual->link, expected->link);
}

TEST(syllables_list_their_registers) {
    static const struct {
        Le1Syllable syllable;
        Le1RegisterSet reads, writes;
    } cases[] = {
        {{LE1_ADDCG, .d = 63, .a = 2, .b = 3, .q = 1, .p = 0}, {12, 1}, {1ull << 63, 2}},
        {{LE1_ADD, LE1_SOURCE_SHORT, .d = 0, .a = 0}, {0}, {0}},
        {{LE1_CMPEQ, LE1_SOURCE_LONG, .a = 2, .q = 0, .to_predicate = true}, {4}, {0, 1}},
        {{LE1_STW, LE1_SOURCE_LONG, .a = 1, .b = 4}, {18}, {0}},
        {{LE1_STL, LE1_SOURCE_LONG, .a = 1}, {2, 0, true}, {0}},
        {{LE1_BRF, LE1_SOURCE_SHORT, .p = 7}, {0, 128}, {0}},
        {{LE1_CALL_LINK}, {.link = true}, {.link = true}},
        {{LE1_RETURN, LE1_SOURCE_SHORT}, {2, 0, true}, {2}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Le1RegisterSet reads, writes;
        le1_syllable_registers(&cases[i].syllable, &reads, &writes);
        assert_set(&reads, &cases[i].reads);
        assert_set(&writes, &cases[i].writes);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(words_mean_what_the_specification_says),
        cmocka_unit_test(unlisted_words_are_illegal),
        cmocka_unit_test(encoding_a_decoded_word_keeps_its_meaning),
        cmocka_unit_test(short_immediates_have_their_ranges),
        cmocka_unit_test(syllables_list_their_registers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
