// Both engines against what the original simulator reported: see vectors/README.md.
#include "tests/simulator/support.h"

#include <zlib.h>

typedef enum { PLAIN, INTERPRETED, TRANSLATED, ORDERED } Road;

static uint32_t field(const char *line, const char *name) {
    g_autofree char *key = g_strconcat(" ", name, "=", NULL);
    const char *found = strstr(line, key);
    assert_non_null(found);
    return g_ascii_strtoull(found + strlen(key), NULL, 10);
}

// Reads the big-endian words after a line's name, and returns how many.
static uint32_t read_words(const char *line, uint32_t *words) {
    const char *digits = strchr(line, ' ');
    uint32_t count = digits ? strlen(digits + 1) / 8 : 0;
    for (uint32_t i = 0; i < 8 * count; i++)
        words[i / 8] = words[i / 8] << 4 | g_ascii_xdigit_value(digits[1 + i]);
    return count;
}

static void run_on(Road road, const uint32_t *words, uint32_t count, const Le1Run *run,
                   Le1Counters *contexts) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Le1Code) code =
        le1_code_new(words, count, NULL, &run->machine,
                     road == TRANSLATED ? LE1_TRANSLATE_ALWAYS : LE1_TRANSLATE_NEVER);
    if (road == PLAIN     ? !le1_run_plain(words, count, run, contexts, NULL, &error)
        : road == ORDERED ? !le1_run_ordered(code, run, contexts, NULL, &error)
                          : !le1_run_fast(code, run, contexts, &error))
        fail_msg("%s", error->message);
}

// `lines` start at a case's first.
static void check_case(Road road, char **lines, uint32_t number) {
    Le1Run run = {.machine = le1_machine_scalar(),
                  .dram_bytes = 1024 * field(lines[1], "dram_kib"),
                  .stack_bytes = 1024 * field(lines[1], "stack_kib"),
                  .limits = {.max_cycles = LE1_DEFAULT_MAX_CYCLES}};
    run.machine.contexts = field(lines[1], "contexts");
    run.machine.width = field(lines[1], "width");
    run.machine.banks = field(lines[1], "banks");
    run.machine.refill = field(lines[1], "refill");
    g_autofree uint32_t *words = g_malloc0(strlen(lines[2]));
    g_autofree uint32_t *dram = run.dram = g_malloc0(run.dram_bytes);
    read_words(lines[3], dram);
    Le1Counters contexts[64];
    run_on(road, words, read_words(lines[2], words), &run, contexts);

    for (uint32_t i = 0; i < run.machine.contexts; i++) {
        Le1Counters expected = contexts[i];
#define READ(name) expected.name = field(lines[4 + i], #name)
        expected.context_cycles = READ(cycles);
        READ(bundles), READ(nops), READ(taken), READ(not_taken);
        READ(fetch_stalls), READ(branch_stalls), READ(memory_stalls), READ(bank_conflicts);
        assert_counters_equal(&contexts[i], &expected, number);
    }
    for (uint32_t i = 0; i < run.dram_bytes / 4; i++)
        dram[i] = GUINT32_TO_BE(dram[i]);
    g_autofree char *sum =
        g_strdup_printf("dram_crc32 %08lx", crc32(0, (Bytef *)dram, run.dram_bytes));
    assert_string_equal(sum, lines[4 + run.machine.contexts]);
}

static void check_all(Road road) {
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(LE1_SOURCE_DIR "/tests/simulator/vectors/cases.txt", &text,
                                    NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
    uint32_t cases = 0;
    for (char **line = lines; *line; line++)
        if (g_str_has_prefix(*line, "case "))
            check_case(road, line, cases++);
    assert_int_equal(cases, 168);
}

static void plain_engine_matches(G_GNUC_UNUSED void **state) {
    check_all(PLAIN);
}

static void interpreter_matches(G_GNUC_UNUSED void **state) {
    check_all(INTERPRETED);
}

static void timing_order_matches(G_GNUC_UNUSED void **state) {
    check_all(ORDERED);
}

static void translated_code_matches(G_GNUC_UNUSED void **state) {
    check_all(TRANSLATED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plain_engine_matches),
        cmocka_unit_test(interpreter_matches),
        cmocka_unit_test(timing_order_matches),
        cmocka_unit_test(translated_code_matches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
