// Custom operations. A replay is verified against the plain functions on the scalar machine.
#include "support.h"

#include "compiler/custom/custom.h"
#include "machine/axes.h"

#define CORE "1C-4W-4A-2M-2L-2B"

enum { ITEMS = 128 };

static const char functions[] =
    "constant uchar bytes[8] = {3, 1, 4, 1, 5, 9, 2, 255};\n"
    "constant short halves[4] = {-7, 300, -32768, 11};\n"
    "constant uint words[4] = {0xdeadbeef, 1, 0x80000000, 77};\n"
    "uint tables(uint x, uint i) {\n"
    "    return (i % 16 < 8 ? bytes[i % 16] : halves[x & 3]) ^ words[x >> 30];\n"
    "}\n"
    "uchar gmul(uchar a, uchar b) {\n"
    "    uchar p = 0;\n"
    "    for (int i = 0; i < 8; i++, b >>= 1, a = a << 1 ^ (a & 0x80 ? 0x1b : 0))\n"
    "        if (b & 1) p ^= a;\n"
    "    return p;\n"
    "}\n"
    "int branches(int a, short b, char c) {\n"
    "    switch (a & 7) { case 0: return b; case 3: a *= b; break; case 5: a = a / 7 + c; }\n"
    "    if (a < 0) { if (c > 0) return rotate(a, (int)c); a = mul_hi(a, a); }\n"
    "    return min(a, b * c);\n"
    "}\n"
    "uint crc(uint x) {\n"
    "    for (int i = 0; i < 40; i++) x = x >> 1 ^ (x & 1 ? 0xedb88320 : 0);\n"
    "    return x;\n"
    "}\n"
    "uchar4 lanes(uchar4 a, uchar4 b) { return add_sat(a, b.wzyx); }\n"
    "float scale(float a, float b) { return a * b; }\n"
    "uint same(uint a) { return a; }\n"
    "uint seven(void) { return 7; }\n"
    "kernel void k(global const uint *in, global uint *out) {\n"
    "    uint i = get_global_id(0), a = in[3 * i], b = in[3 * i + 1], c = in[3 * i + 2];\n"
    "    vstore8((uint8)(tables(a, b), gmul(gmul(a, b), c), branches(a, b, c), crc(a),\n"
    "                    as_uint(lanes(as_uchar4(a), as_uchar4(b))),\n"
    "                    as_uint(scale(as_float(a), as_float(c))), same(b), seven()), i, out);\n"
    "}\n";

static Le1Workload *on_seeded_values(const char *source) {
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    g_autoptr(GString) sim = g_string_new(NULL);
    g_string_printf(sim, "k.cl k %d 1 1 16 1 1 <size=%d>", ITEMS, 12 * ITEMS);
    for (int i = 0; i < 3 * ITEMS; i++)
        g_string_append_printf(sim, " %u", g_rand_int(random));
    g_string_append_printf(sim, " <size=%d fill=0 dump>", 32 * ITEMS);
    g_autoptr(GError) error = NULL;
    Le1Workload *workload = try_sim(source, sim->str, &error);
    assert_no_error(error);
    return workload;
}

static uint64_t cycles_on(Le1Workload *workload, const char *name) {
    Le1Outcome outcome = replay_on(workload, name, 0);
    assert_no_error(outcome.error);
    assert_true(outcome.verified);
    uint64_t cycles = outcome.launches[0].counters.cycles;
    le1_outcome_clear(&outcome);
    return cycles;
}

static bool translated_equals_plain(G_GNUC_UNUSED uint32_t launch, const Le1Job *job,
                                    G_GNUC_UNUSED Le1Program *program, void *machine,
                                    GError **error) {
    const Le1Image *image = job->compiled->image;
    for (Le1Op op = LE1_CUSTOM0; le1_is_custom(op); op++)
        assert_non_null(le1_customs_find(image->customs, op));
    uint32_t bytes = le1_layout_dram_bytes(job->layout, 1);
    g_autofree uint32_t *plain = g_malloc0(bytes), *fast = g_malloc0(bytes);
    le1_job_load(job, 1, plain);
    le1_job_load(job, 1, fast);
    Le1Run plain_run = le1_job_run(job, machine, plain), fast_run = le1_job_run(job, machine, fast);
    g_autoptr(Le1Code) code = le1_code_new(image->words, image->word_count, image->customs, machine,
                                           LE1_TRANSLATE_ALWAYS);
    Le1Counters counters[2];
    if (!le1_run_plain(image->words, image->word_count, &plain_run, counters, NULL, error) ||
        !le1_run_fast(code, &fast_run, counters + 1, error))
        return false;
    assert_memory_equal(counters, counters + 1, sizeof *counters);
    assert_memory_equal(plain, fast, bytes);
    return true;
}

static void units_equal_their_functions_in_every_engine(G_GNUC_UNUSED void **state) {
    const char *const *names = WORDS(CORE "+op:tables+op:gmul+op:branches+op:crc",
                                     "1C-1W-1A-1M-1L-1B+op:lanes+op:scale+op:same+op:seven");
    g_autoptr(Le1Workload) workload = on_seeded_values(functions);
    assert_replays(workload, names, WORDS("reference"));
    for (const char *const *name = names; *name; name++) {
        Le1Machine machine = machine_named(*name);
        g_autoptr(GError) error = NULL;
        le1_workload_inspect(workload, &machine, &(Le1ReplayOptions){LE1_PRESET_BASIC},
                             translated_equals_plain, &machine, &error);
        assert_no_error(error);
    }
    assert_replays(workload, WORDS("2C-4W-4A-2M-2L-2B-16R-2K+fpu+loop+op:crc@9+op:tables"),
                   WORDS("reference"));
}

static void latency_decides_cycles_and_an_idle_unit_does_not(G_GNUC_UNUSED void **state) {
    g_autoptr(Le1Workload) workload =
        on_seeded_values("uint f(uint x) { return x * x ^ x >> 3 ^ x << 9; }\n"
                         "kernel void k(global uint *in, global uint *out) {\n"
                         "    uint x = in[get_global_id(0)];\n"
                         "    while (x & 3) x = f(x) >> 1 & x >> 1;\n"
                         "    out[get_global_id(0)] = x;\n"
                         "}\n");
    uint64_t without = cycles_on(workload, CORE), quick = cycles_on(workload, CORE "+op:f@2");
    assert_true(quick < without);
    assert_true(cycles_on(workload, CORE "+op:f@20") > without);
    assert_int_equal(cycles_on(workload, CORE "+op:other"), without);
}

static void functions_that_do_not_qualify_are_refused(G_GNUC_UNUSED void **state) {
    static const char source[] =
        "uint four(uint a, uint b, uint c, uint d) { return a + b + c + d; }\n"
        "uint pointer(global uint *p) { return *p; }\n"
        "uint wide(ulong a) { return a >> 9; }\n"
        "ulong grows(uint a) { return a * 9ul; }\n"
        "void nothing(uint a) {}\n"
        "uint id(uint a) { return a + get_local_size(0); }\n"
        "uint waits(uint a) { barrier(CLK_LOCAL_MEM_FENCE); return a; }\n"
        "uint prints(uint a) { return printf(\"%u\", a); }\n"
        "uint divides(float a) { return 3 / a; }\n"
        "__attribute__((noinline))\n"
        "uint loops(uint a) { uint n = 0; for (; a > 1; n++) a = a & 1 ? 3 * a + 1 : a / 2;"
        " return n; }\n"
        "uint array(uint a) { uint t[9] = {0}; t[a % 9] = a; return t[a % 7]; }\n"
        "uint peeks(uint a) { return *(global uint *)(size_t)a; }\n"
        "uint slow(uint a) { for (int i = 0; i < 99; i++) a = a * a + 1; return a; }\n"
        "kernel void k(global uint *p, uint a) {\n"
        "    nothing(a);\n"
        "    *p = four(a, a, a, a) + pointer(p) + wide(a) + grows(a) + id(a) + waits(a) +\n"
        "         prints(a) + loops(a) + array(a) + peeks(a) + slow(a) + divides(a);\n"
        "}\n";
    static const char *const cases[][2] = {
        {"four", "4 inputs"},
        {"pointer", "input 1 is a pointer"},
        {"wide", "input 1 has 64 bits"},
        {"grows", "result has 64 bits"},
        {"nothing", "does not return a number"},
        {"id", "its work-item or its launch"},
        {"waits", "a barrier"},
        {"prints", "it prints"},
        {"loops", "it has a loop"},
        {"divides", "its arithmetic needs a loop"},
        {"array", "an array in memory"},
        {"peeks", "other than constant tables"},
        {"slow", "the limit is 64"},
        {"k", "k cannot become a custom operation: it is a kernel"},
    };
    g_autoptr(GString) log = g_string_new(NULL);
    g_autoptr(Le1Program) program = le1_program_build(&(Le1SourceCode){.text = source}, log, NULL);
    assert_non_null(program);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        GError *error = NULL;
        assert_null(le1_custom_define(program, cases[i][0], &error));
        assert_fails(&error, LE1_ERROR_INPUT, cases[i][1]);
    }
}

static void bad_names_are_refused(G_GNUC_UNUSED void **state) {
    Le1Machine machine = le1_machine_scalar();
    GError *error = NULL;
    assert_true(le1_axis_parse(&machine, LE1_AXIS_EXT, " OP: g @ 03 + op:f", NULL));
    assert_string_equal(machine.ext, "op:f+op:g@3");
    assert_false(le1_axis_parse(&machine, LE1_AXIS_EXT, "op:f@1", &error));
    assert_fails(&error, LE1_ERROR_INPUT, "from 2 to 64");
    assert_false(le1_axis_parse(&machine, LE1_AXIS_EXT, "op:f+op:f@3", &error));
    assert_fails(&error, LE1_ERROR_INPUT, "two latencies");
    assert_false(le1_axis_parse(&machine, LE1_AXIS_EXT, "op:a+op:b+op:c+op:d+op:e", &error));
    assert_fails(&error, LE1_ERROR_LIMIT, "at most 4");
}

static void a_source_that_tests_the_macro_is_built_again(G_GNUC_UNUSED void **state) {
    write_text("choice.h", "#ifdef cl_le1_f\n#define TIMES 40\n#else\n#define TIMES 1\n#endif\n");
    g_autoptr(Le1Workload) workload =
        on_seeded_values("#include \"choice.h\"\n"
                         "uint f(uint x) { return x ^ x >> 3; }\n"
                         "uint g(uint x) { return x ^ x << 5; }\n"
                         "kernel void k(global uint *in, global uint *out) {\n"
                         "    uint x = g(in[get_global_id(0)]);\n"
                         "    for (int i = 0; i < TIMES; i++) x = f(x);\n"
                         "    out[get_global_id(0)] = x;\n"
                         "}\n");
    assert_true(cycles_on(workload, CORE "+op:f") > 5 * cycles_on(workload, CORE "+op:g"));
    assert_replays(workload, WORDS(CORE, CORE "+op:f"), WORDS("reference"));

    g_autoptr(GBytes) bytes = le1_workload_to_bytes(workload);
    g_autoptr(Le1Workload) stored = le1_workload_from_bytes(bytes, NULL);
    assert_int_equal(cycles_on(stored, CORE "+op:g"), cycles_on(workload, CORE "+op:g"));
    Le1Outcome outcome = replay_on(stored, CORE "+op:f", 0);
    assert_fails(&outcome.error, LE1_ERROR_FAILED, "recorded without it");
    le1_outcome_clear(&outcome);
}

#define AES "--bench aes --size 256 "
#define BOTH CORE "+op:MixColumn+op:SubWord"

static double stored(const char *column, const char *config) {
    g_autofree char *query = g_strdup_printf(
        "query --format csv \"select %s from totals where verified and config = '%s'\"", column,
        config);
    g_autofree char *out = run_tool(0, query);
    assert_true(g_ascii_isdigit(strchr(out, '\n')[1]));
    return g_ascii_strtod(strchr(out, '\n'), NULL);
}

static void assert_tool_says(int status, const char *arguments, const char *part) {
    g_autofree char *said = run_tool(status, arguments);
    assert_contains(said, part);
}

static void the_commands_follow_aes_from_profile_to_silicon(G_GNUC_UNUSED void **state) {
    g_free(run_tool(0, "sweep " AES "--config " CORE "," BOTH));
    assert_true(stored("cycles", CORE) >= 2.5 * stored("cycles", BOTH));
    double area = stored("area_rel", BOTH);
    assert_true(area > stored("area_rel", CORE));
    assert_tool_says(0, "profile " AES "--config " CORE " --by function --format csv",
                     "area_um2\naes_encrypt,MixColumn,");
    assert_tool_says(2, "sweep " AES "--config " CORE "+op:MixColum", "op:MixColum: no kernel");
    assert_tool_says(2, "search " AES "--ext none,op:mix", "op:mix: no kernel");
    assert_tool_says(1, "sweep " AES "--config " CORE "+op:ShiftRows", "input 1 has 128 bits");

    g_free(run_tool(0, "dump " AES "--config " BOTH));
    g_autofree char *cycles =
        g_strdup_printf("{\"cycles\": %.0f,", stored("cycles_per_launch", BOTH));
    assert_tool_says(0, "sim dump/model.xml --format json", cycles);
    assert_tool_says(0, "sim dump/model.xml --format json --engine plain", cycles);
    write_text("dump/binaries/custom.bin", "nonsense");
    assert_tool_says(2, "sim dump/model.xml", "custom.bin: the definitions");

    write_text("own.ini", "[custom]\nSubWord.latency = 30\nMixColumn.area_um2 = 90000\n");
    g_free(run_tool(0, "reprice --tech own.ini"));
    assert_true(stored("area_rel", BOTH) > area);
    g_autofree char *limit = g_strdup_printf("best " AES "--format name --where 'area_rel < %.6f'",
                                             stored("area_rel", BOTH) - 0.001);
    assert_tool_says(0, limit, CORE "\n");
    g_free(run_tool(0, "sweep " AES "--config " BOTH));
    assert_true(stored("cycles", BOTH "@30") > stored("cycles", BOTH));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(units_equal_their_functions_in_every_engine),
        cmocka_unit_test(latency_decides_cycles_and_an_idle_unit_does_not),
        cmocka_unit_test(functions_that_do_not_qualify_are_refused),
        cmocka_unit_test(bad_names_are_refused),
        cmocka_unit_test(a_source_that_tests_the_macro_is_built_again),
        cmocka_unit_test(the_commands_follow_aes_from_profile_to_silicon),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
