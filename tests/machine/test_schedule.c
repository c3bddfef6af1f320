#include "machine/image.h"
#include "machine/syllable.h"
#include "tests/machine/support.h"

#define SHORT .source = LE1_SOURCE_SHORT
#define END .last = true
#define HALT {LE1_HALT, END}
#define WAIT {LE1_NOP, END}
#define WAIT_5 WAIT, WAIT, WAIT, WAIT, WAIT
#define CODE(...)                                                                                  \
    (Le1Syllable[]) {                                                                              \
        __VA_ARGS__, {                                                                             \
            LE1_OP_COUNT                                                                           \
        }                                                                                          \
    }

enum { MAX_WORDS = 32 };

static uint32_t assemble(const Le1Syllable *code, uint32_t words[MAX_WORDS]) {
    uint32_t count = 0;
    for (; code->op != LE1_OP_COUNT; code++)
        count += le1_encode(code, words + count);
    return count;
}

// `complaint` is NULL for code that keeps the rules.
static void check_on(const char *name, const char *complaint, const Le1Syllable *code) {
    Le1Machine machine = named(name);
    uint32_t words[MAX_WORDS], count = assemble(code, words);
    GError *error = NULL;
    assert_int_equal(le1_check_schedule(words, count, &machine, NULL, &error), !complaint);
    if (complaint)
        assert_says(&error, complaint);
}

static void check(const char *complaint, const Le1Syllable *code) {
    check_on("1C-4W-2A-1M-1L-1B-32R", complaint, code);
}

// The second cluster has r16 to r31.
static void check_extended(const char *complaint, const Le1Syllable *code) {
    check_on("1C-4W-2A-2M-2L-2B-32R-2K+fpu+loop", complaint, code);
}

TEST(a_bundle_keeps_to_its_units) {
    check(NULL, CODE({LE1_ADD, .d = 2}, {LE1_MPYL, .d = 3}, {LE1_LDW, SHORT, .d = 4}, HALT));
    check("at 0x0010, halt: the bundle is wider than 4",
          CODE({LE1_NOP}, {LE1_NOP}, {LE1_NOP}, {LE1_NOP}, HALT));
    check("more ALU syllables than 2", CODE({LE1_ADD, .d = 2}, {LE1_MTB}, {LE1_MFL, .d = 3}, HALT));
    check("more multiply syllables than 1", CODE({LE1_MPYL, .d = 2}, {LE1_MPYH, .d = 3}, HALT));
    check("more memory syllables than 1", CODE({LE1_LDW, SHORT, .d = 2}, {LE1_STB, SHORT}, HALT));
}

TEST(the_high_word_of_a_sum_takes_longer_than_the_low) {
    const char *machine = "1C-4W-2A-2M-1L-1B+mac";
    check_on(machine, NULL,
             CODE({LE1_MACW, .d = 2, END}, WAIT, {LE1_MACHI, .c = 2, END}, WAIT, HALT));
    check_on(machine, "r2 is still being computed",
             CODE({LE1_MACHI, .d = 2, END}, WAIT, WAIT, {LE1_SHRSW, .c = 2}, HALT));
    check_on(machine, NULL,
             CODE({LE1_MACHI, .d = 2, END}, WAIT, WAIT, WAIT, {LE1_SHRSW, .c = 2}, HALT));
    check("lacks the extension mac", CODE({LE1_MACS, .d = 2, END}, WAIT, HALT));
}

TEST(control_comes_last) {
    check("must end its bundle", CODE({LE1_GOTO, SHORT}, {LE1_NOP, END}, HALT));
}

TEST(nothing_is_written_twice) {
    check(NULL, CODE({LE1_ADD, .d = 2, .a = 3}, {LE1_ADD, .d = 3, .a = 2}, HALT));
    check("r2 is written twice", CODE({LE1_ADD, .d = 2}, {LE1_LDW, SHORT, .d = 2}, HALT));
    check("b1 is written twice", CODE({LE1_MTB, .q = 1}, {LE1_DIVS, .d = 2, .q = 1}, HALT));
    check("link is written twice", CODE({LE1_MTL}, {LE1_CALL, SHORT, 4, END}, HALT));
    check("r1 is written twice", CODE({LE1_ADD, .d = 1}, {LE1_RETURN, SHORT, END}));
}

TEST(results_take_two_cycles) {
    check("at 0x0004, stw 0[r0] = r2: r2 is read one bundle after",
          CODE({LE1_ADD, .d = 2, END}, {LE1_STW, SHORT, .b = 2, END}, HALT));
    check(NULL, CODE({LE1_ADD, .d = 2, END}, {LE1_NOP, END}, {LE1_STW, SHORT, .b = 2, END}, HALT));
    check("b3 is read", CODE({LE1_MTB, .q = 3, END}, {LE1_BR, SHORT, 4, .p = 3, END}, HALT));
    check("link is read", CODE({LE1_LDL, LE1_SOURCE_LONG, END}, {LE1_RETURN, SHORT, END}));
}

TEST(only_a_taken_transfer_hides_latency) {
    check(NULL, CODE({LE1_ADD, .d = 2}, {LE1_GOTO, SHORT, 4, END}, {LE1_MTL, .a = 2}, HALT));
    check("r2 is read", CODE({LE1_ADD, .d = 2}, {LE1_BR, SHORT, 4, END}, {LE1_MTL, .a = 2}, HALT));
}

TEST(registers_lie_in_the_file) {
    check(NULL, CODE({LE1_ADD, .d = 31, .a = 31}, HALT));
    check("r32 is beyond the register file", CODE({LE1_ADD, .d = 32}, HALT));
    check("r63 is beyond the register file", CODE({LE1_ADD, .d = 2, .b = 63}, HALT));
}

TEST(control_stays_in_the_code) {
    check("goes to 0x0008, where no bundle", CODE({LE1_GOTO, SHORT, 8, END}, {LE1_NOP}, HALT));
    check("goes to 0xfffffffc", CODE({LE1_GOTO, SHORT, -4, END}));
    check("goes to 0x0002", CODE({LE1_GOTO, SHORT, 2, END}));
    check("runs off its end", CODE({LE1_BR, SHORT, END}));
    check("runs off its end", CODE(HALT, {LE1_NOP}));

    Le1Machine machine = le1_machine_scalar();
    GError *error = NULL;
    assert_false(le1_check_schedule((uint32_t[]){0x87e00180}, 1, &machine, NULL, &error));
    assert_says(&error, "0x87e00180 is no instruction");
}

TEST(extensions_must_be_present) {
    check("lacks the extension fpu", CODE({LE1_FADD, .d = 2}, HALT));
    check("lacks the extension loop", CODE({LE1_LOOP0, SHORT, 1, END}, WAIT, HALT));
    check("no second cluster", CODE({LE1_ADD, .d = 2, .cluster = 1}, HALT));
}

TEST(slow_results_are_waited_for) {
    Le1Syllable add = {LE1_FADD, .d = 2, END}, root = {LE1_FSQRT, .d = 2, END};
    Le1Syllable use = {LE1_ADD, .d = 3, .a = 2, END};
    check_extended(NULL, CODE(add, WAIT, WAIT, WAIT, use, HALT));
    check_extended("r2 is still being computed", CODE(add, WAIT, WAIT, use, HALT));
    check_extended("r2 is still being computed", CODE(add, WAIT, WAIT, {LE1_ADD, .d = 2}, HALT));
    check_extended(NULL, CODE(root, WAIT_5, WAIT_5, WAIT, WAIT, WAIT, use, HALT));
    check_extended("r2 is still", CODE(root, WAIT_5, WAIT_5, WAIT, WAIT, use, HALT));
    check_extended(NULL, CODE(add, WAIT, HALT));
    check_extended("would outlast the transfer", CODE(add, HALT));
}

TEST(the_divider_takes_one_operation_at_a_time) {
    Le1Syllable root = {LE1_FSQRT, .d = 2, END}, divide = {LE1_FDIV, .d = 3, END};
    check_extended(NULL, CODE(root, WAIT_5, WAIT_5, WAIT, divide, WAIT_5, WAIT_5, WAIT, HALT));
    check_extended("the divider is busy", CODE(root, WAIT_5, WAIT_5, divide, HALT));
}

TEST(a_hardware_loop_hides_no_latency) {
    Le1Syllable count = {LE1_ADD, .d = 2, .a = 2, END}, slow = {LE1_FADD, .d = 2, END};
    check_extended(NULL, CODE({LE1_LOOP0, SHORT, 2, END}, count, WAIT, HALT));
    check_extended("r2 is read", CODE({LE1_LOOP0, SHORT, 1, END}, count, HALT));
    check_extended("r2 is read",
                   CODE({LE1_LOOP0, SHORT, 2, END}, {LE1_ADD, .d = 3, .a = 2, END}, count, HALT));
    check_extended(NULL, CODE({LE1_LOOP0, SHORT, 4, END}, slow, WAIT, WAIT, WAIT, HALT));
    check_extended("outlasts it", CODE({LE1_LOOP0, SHORT, 3, END}, slow, WAIT, WAIT, HALT));
}

TEST(hardware_loops_nest_and_end) {
    Le1Syllable outer = {LE1_LOOP1, SHORT, 3, END};
    check_extended(NULL, CODE(outer, {LE1_LOOPI0, SHORT, 1, END}, WAIT, WAIT, HALT));
    check_extended("same counter", CODE(outer, {LE1_LOOPI1, SHORT, 1, END}, WAIT, WAIT, HALT));
    check_extended("ends the loop", CODE(outer, {LE1_LOOP0, SHORT, 2, END}, WAIT, WAIT, HALT));
    check_extended("ends the loop", CODE(outer, {LE1_LOOP0, SHORT, 3, END}, WAIT_5, HALT));
    check_extended("no bundle at 0x000c", CODE(outer, WAIT, {LE1_NOP}, WAIT, HALT));
    check_extended("has a transfer", CODE(outer, WAIT, WAIT, {LE1_BR, SHORT, 4, END}, HALT));
}

TEST(clusters_keep_to_their_own) {
    Le1Syllable first = {LE1_ADD, .d = 15, .a = 1};
    check_extended(NULL, CODE(first, {LE1_ADD, .d = 16, .a = 1, .cluster = 1}, HALT));
    check_extended("too much for one cluster", CODE(first, {LE1_ADD, .d = 2}, HALT));
    check_extended("too much for one cluster",
                   CODE(first, {LE1_MPYL, .d = 2}, {LE1_LDW, SHORT, .d = 3}, HALT));
    check_extended("r16 is in the other cluster", CODE({LE1_ADD, .d = 2, .b = 16}, HALT));
    check_extended("r15 is in the other cluster", CODE({LE1_ADD, .d = 15, .cluster = 1}, HALT));
    check_extended(NULL, CODE({LE1_COPY, .d = 2, .a = 16}, HALT));
    check_extended("r16 is in the other cluster", CODE({LE1_COPY, .d = 16, .a = 2}, HALT));
}

TEST(a_listing_shows_bundles_and_lines) {
    uint32_t words[MAX_WORDS];
    Le1Image image = {
        .kernel = "k",
        .words = words,
        .word_count = assemble(
            CODE(HALT, {LE1_OR, LE1_SOURCE_LONG, 70000, .d = 2}, {LE1_RETURN, SHORT, END}), words),
        .group_entry = 4,
        .place_of_word = (uint32_t[]){0, 1, 1, 0},
        .places = (Le1Place[]){{0}, {"k.cl", "f", 7}},
    };
    g_autofree char *listing = le1_image_listing(&image);
    assert_string_equal(listing, "# k: 16 bytes of code, 0 of spills, 0 of objects\n\n"
                                 "launcher:\n  0x0000  halt\n\n"
                                 "group:\n"
                                 "  0x0004  or r2 = r0, 0x11170                   # k.cl:7 f\n"
                                 "  0x000c  return 0\n\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bundle_keeps_to_its_units),
        cmocka_unit_test(the_high_word_of_a_sum_takes_longer_than_the_low),
        cmocka_unit_test(control_comes_last),
        cmocka_unit_test(nothing_is_written_twice),
        cmocka_unit_test(results_take_two_cycles),
        cmocka_unit_test(only_a_taken_transfer_hides_latency),
        cmocka_unit_test(registers_lie_in_the_file),
        cmocka_unit_test(control_stays_in_the_code),
        cmocka_unit_test(extensions_must_be_present),
        cmocka_unit_test(slow_results_are_waited_for),
        cmocka_unit_test(the_divider_takes_one_operation_at_a_time),
        cmocka_unit_test(a_hardware_loop_hides_no_latency),
        cmocka_unit_test(hardware_loops_nest_and_end),
        cmocka_unit_test(clusters_keep_to_their_own),
        cmocka_unit_test(a_listing_shows_bundles_and_lines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
