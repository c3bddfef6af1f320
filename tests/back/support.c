#include "tests/back/support.h"

#include "machine/syllable.h"
#include "simulator/simulator.h"

#include <string.h>

static void fill_input(uint in[BUFFER_WORDS]) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (uint32_t i = 0; i < BUFFER_WORDS; i++)
        in[i] = g_rand_int(random);
}

Le1Kernel *prepare_body(const char *text, Grid grid) {
    g_autofree char *source = g_strconcat(
        "typedef ulong u64;\n"
        "typedef long i64;\n"
        "#define fmaf fma\n"
        "#define sqrtf sqrt\n"
        "#define wait_for_group() barrier(CLK_GLOBAL_MEM_FENCE)\n"
        "kernel void k(global uint *out, global const uint *in, uint a, uint b) {\n"
        "    const uint x = get_local_id(0), y = get_local_id(1), g = get_global_id(0);\n"
        "    const uint i = g - get_global_offset(0) + y * get_global_size(0);\n",
        text, "\n}\n", NULL);
    g_autoptr(Le1Program) program = build(source, NULL);
    Le1Shape shape = {2, {grid.width, grid.height, 1}, grid.offset != 0};
    GError *error = NULL;
    Le1Kernel *kernel = le1_kernel_prepare(program, "k", &shape, NULL, &error);
    if (!kernel)
        fail_msg("%s", error->message);
    return kernel;
}

Le1Image *generate(Le1Kernel *kernel, const char *machine, Le1Preset preset) {
    Le1Machine parsed = named(machine);
    GError *error = NULL;
    Le1Image *image = le1_kernel_generate(kernel, &parsed, preset, NULL, &error);
    if (!image)
        fail_msg("%s, %s: %s", machine, le1_preset_name(preset), error->message);
    return image;
}

static Le1Layout *lay_out(const Le1Image *image, Grid grid, Pair pair) {
    const uint32_t arguments[] = {0, 0, pair.a, pair.b};
    const Le1LaunchBuffer buffers[] = {{4 * BUFFER_WORDS}, {4 * BUFFER_WORDS, true}};
    const Le1LaunchPointer pointers[] = {{0, 0}, {4, 1}};
    Le1LaunchRequest request = {
        {GROUPS, 1, 1}, {grid.offset}, arguments, sizeof arguments, buffers, 2, pointers, 2};
    GError *error = NULL;
    Le1Layout *layout = le1_layout_new(image, &request, &error);
    if (!layout)
        fail_msg("%s", error->message);
    return layout;
}

bool run_image(const Le1Image *image, const char *machine, Grid grid, Pair pair,
               uint out[BUFFER_WORDS], GError **error) {
    g_autoptr(Le1Layout) layout = lay_out(image, grid, pair);
    uint32_t bytes = le1_layout_dram_bytes(layout, 1);
    g_autofree uint32_t *plain = g_malloc0(bytes);
    le1_layout_write(layout, 1, plain);
    memcpy(plain + layout->buffer_addresses[0] / 4, out, BUFFER_WORDS * sizeof *out);
    fill_input(plain + layout->buffer_addresses[1] / 4);
    g_autofree uint32_t *fast = g_memdup2(plain, bytes);

    Le1Run launch = {named(machine),    plain, bytes, layout->stack_bytes, {MAX_CYCLES}, layout,
                     image->group_entry};
    Le1Counters expected, actual;
    bool ran = le1_run_plain(image->words, image->word_count, &launch, &expected, NULL, error);
    g_autoptr(Le1Code) code =
        le1_code_new(image->words, image->word_count, NULL, &launch.machine, LE1_TRANSLATE_HOT);
    launch.dram = fast;
    assert_int_equal(le1_run_fast(code, &launch, &actual, NULL), ran);
    if (!ran)
        return false;
    assert_memory_equal(&actual, &expected, sizeof actual);
    assert_true(!memcmp(fast, plain, bytes));
    memcpy(out, plain + layout->buffer_addresses[0] / 4, BUFFER_WORDS * sizeof *out);
    return true;
}

static void assert_run_equals_host(const Body *body, const Le1Image *image, const char *machine,
                                   Grid grid, Pair pair) {
    uint in[BUFFER_WORDS], expected[BUFFER_WORDS] = {0}, actual[BUFFER_WORDS] = {0};
    fill_input(in);
    uint32_t row = GROUPS * grid.width;
    for (uint32_t i = 0; i < row * grid.height; i++)
        body->on_host((Item){expected, in, pair.a, pair.b, i % grid.width, i / row,
                             grid.offset + i % row, i});
    GError *error = NULL;
    if (!run_image(image, machine, grid, pair, actual, &error))
        fail_msg("%s, a = %#x, b = %#x: %s", machine, pair.a, pair.b, error->message);
    for (uint32_t i = 0; i < BUFFER_WORDS; i++)
        if (actual[i] != expected[i])
            fail_msg("%s, %u x %u from %#x, a = %#x, b = %#x: out[%u] is %#x, not %#x", machine,
                     grid.width, grid.height, grid.offset, pair.a, pair.b, i, actual[i],
                     expected[i]);
}

void assert_equals_host(const Body *body, Cases cases) {
    static const Le1Preset presets[] = {LE1_PRESET_BASIC, LE1_PRESET_FULL};
    g_autoptr(Le1Kernel) kernel = prepare_body(body->text, cases.grid);
    for (const char *const *machine = cases.machines; *machine; machine++)
        for (size_t k = 0; k < G_N_ELEMENTS(presets); k++) {
            g_autoptr(Le1Image) image = generate(kernel, *machine, presets[k]);
            for (size_t i = 0; i < cases.pair_count; i++)
                assert_run_equals_host(body, image, *machine, cases.grid, cases.pairs[i]);
        }
}

uint32_t count_operations(const Le1Image *image, Le1Op first, Le1Op last) {
    uint32_t count = 0;
    for (uint32_t word = 0; word < image->word_count;) {
        Le1Syllable syllable;
        word += le1_decode(image->words + word, image->word_count - word, &syllable);
        count += syllable.op >= first && syllable.op <= last;
    }
    return count;
}
