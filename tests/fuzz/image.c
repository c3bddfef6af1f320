// Any words as an IRAM image, on both engines, which must agree. The first word picks the machine.
#include "machine/syllable.h"
#include "simulator/simulator.h"
#include "tests/fuzz/readers.h"

enum { DRAM_BYTES = 16 * 1024, STACK_BYTES = 1024, CYCLES = 2000, CONTEXTS = 4 };

static Le1Machine machine_of(uint32_t bits) {
    Le1Machine machine = le1_machine_scalar();
    machine.contexts = 1 + (bits & 0xff) % CONTEXTS;
    machine.width = machine.alus = 1 + (bits >> 8 & 15);
    machine.muls = machine.lsus = 1 + (bits >> 12 & 15) % machine.width;
    machine.banks = 1 << (bits >> 16 & 3);
    machine.refill = bits >> 24 & 3;
    if (bits >> 26 & 1)
        strcpy(machine.ext, "fpu+mac+simd+loop");
    return machine;
}

// A loop of a load, a product and a store.
static GBytes *example_image(void) {
#define SHORT(n) .source = LE1_SOURCE_SHORT, .immediate = (n)
    static const Le1Syllable syllables[] = {
        {.op = LE1_CPUID, .d = 4, .last = true},
        {.op = LE1_LDW, .d = 5, .a = 3, SHORT(8)},
        {.op = LE1_ADD, .d = 3, .a = 3, SHORT(4), .last = true},
        {.op = LE1_MPYL, .d = 6, .a = 3, .b = 3, .last = true},
        {.op = LE1_STW, .a = 3, .b = 6, SHORT(0)},
        {.op = LE1_CMPLT, .to_predicate = true, .a = 3, SHORT(40), .last = true},
        {.op = LE1_BR, SHORT(-20), .last = true},
        {.op = LE1_HALT, .last = true},
    };
    uint32_t words[1 + 2 * G_N_ELEMENTS(syllables)] = {0x03011301}, count = 1;
    for (size_t i = 0; i < G_N_ELEMENTS(syllables); i++)
        count += le1_encode(&syllables[i], words + count);
    return g_bytes_new(words, count * sizeof *words);
}

static bool read_image(GBytes *input, GError **error) {
    uint32_t count = g_bytes_get_size(input) / 4;
    if (count < 2)
        return le1_fail(error, LE1_ERROR_INPUT, "no code");
    g_autofree uint32_t *all = g_memdup2(g_bytes_get_data(input, NULL), count * sizeof *all);
    const uint32_t *words = all + 1;
    count--;
    g_autofree uint32_t *plain_dram = g_malloc0(DRAM_BYTES), *fast_dram = g_malloc0(DRAM_BYTES);
    Le1Run run = {machine_of(all[0]), plain_dram, DRAM_BYTES, STACK_BYTES, {CYCLES}};
    g_autoptr(GError) warning = NULL;
    le1_check_schedule(words, count, &run.machine, NULL, &warning);

    Le1Counters plain[CONTEXTS] = {0}, fast[CONTEXTS] = {0};
    bool ended = le1_run_plain(words, count, &run, plain, NULL, error);
    g_autoptr(Le1Code) code = le1_code_new(words, count, NULL, &run.machine, LE1_TRANSLATE_HOT);
    run.dram = fast_dram;
    g_assert_cmpint(le1_run_fast(code, &run, fast, NULL), ==, ended);
    if (ended) {
        g_assert_cmpmem(fast, sizeof fast, plain, sizeof plain);
        g_assert_cmpmem(fast_dram, DRAM_BYTES, plain_dram, DRAM_BYTES);
    }
    return ended;
}

const Reader image_reader = {"image", example_image, read_image};
