// Stock llvm-tblgen reads the models, and its records are compared with the scheduler's tables.
#include "machine/encoding.h"
#include "machine/model.h"
#include "machine/space.h"
#include "tests/machine/support.h"

#include <string.h>

static const char *const resources[LE1_UNIT_COUNT] = {"Slot", "ALU", "Multiplier", "Memory",
                                                      "Control"};

// Whether the program succeeds without a word of complaint.
static bool runs_cleanly(const char *const *command, char **output) {
    g_autofree char *complaints = NULL;
    int status = 0;
    assert_true(g_spawn_sync(NULL, (char **)command, NULL, 0, NULL, NULL, output, &complaints,
                             &status, NULL));
    return status == 0 && !*complaints;
}

// Nine tenths of llvm-tblgen's time go into the intrinsics that LLVM's own files define, which no
// model refers to. LLVM has a switch that leaves them out.
typedef enum { STOCK, WITHOUT_INTRINSICS } Includes;

static bool tablegen(const char *folder, const char *file, const char *backend, Includes includes) {
    g_autofree char *output = g_build_filename(folder, "output", NULL);
    const char *omit = includes == STOCK ? NULL : "-DTEST_INTRINSICS_SUPPRESS_DEFS";
    return runs_cleanly((const char *[]){LE1_TBLGEN, "-I", LE1_LLVM_INCLUDES, "-I", folder, backend,
                                         file, "-o", output, omit, NULL},
                        NULL);
}

// A file that includes a core's model and asserts that its records are what `machine` schedules
// for.
static char *write_assertions(const char *folder, const char *core, const Le1Machine *machine) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_append_printf(text, "include \"%s.td\"\n", core);
#define ASSERT_EQUAL(format, ...)                                                                  \
    g_string_append_printf(text, "assert !eq(" format "), \"differs\";\n", __VA_ARGS__)
    ASSERT_EQUAL("LE1Model.IssueWidth, %u", machine->width);
    ASSERT_EQUAL("!getdagarg<int>(General.MemberList, 2), %u", machine->regs - 1);
    for (Le1Unit unit = 0; unit < LE1_UNIT_COUNT; unit++) {
        const char *name = resources[unit];
        ASSERT_EQUAL("%s.NumUnits, %u", name, le1_machine_units(machine, unit));
        ASSERT_EQUAL("Uses%s.ProcResources[%d], %s", name, unit != LE1_UNIT_NONE, name);
        if (unit != LE1_UNIT_NONE)
            ASSERT_EQUAL("Uses%s.Latency, %d", name, LE1_LATENCY);
    }
    return write_file(folder, "assertions.td", text->str, -1);
}

TEST(every_backend_accepts_every_core_and_finds_its_units) {
    static const char *const backends[] = {"-gen-register-info", "-gen-instr-info", "-gen-emitter",
                                           "-gen-subtarget"};
    g_autofree char *folder = make_folder();
    g_autoptr(Le1Space) space = le1_space_new(
        (const char *[LE1_AXIS_COUNT]){[LE1_AXIS_CONTEXTS] = "1", [LE1_AXIS_BANKS] = "2"}, NULL);
    assert_int_equal(le1_space_count(space), 21);
    for (uint64_t i = 0; i < le1_space_count(space); i++) {
        Le1Machine machine = le1_space_machine(space, i);
        assert_true(le1_models_write(folder, &machine, 1, NULL));
        g_autofree char *core = le1_model_core_name(&machine);
        g_autofree char *file = write_assertions(folder, core, &machine);
        for (size_t j = 0; j < G_N_ELEMENTS(backends); j++)
            if (!tablegen(folder, file, backends[j], i == 0 ? STOCK : WITHOUT_INTRINSICS))
                fail_msg("%s refuses %s", backends[j], core);
    }
    Le1Machine other = named("1C-4W-4A-2M-2L-2B");
    g_autofree char *wrong = write_assertions(folder, "4W-4A-1M-2L", &other);
    assert_false(tablegen(folder, wrong, backends[0], WITHOUT_INTRINSICS));
    remove_folder(folder);
}

// A line for each instruction: its syntax, size, unit and latency, and bits as 0, 1 or an operand's
// "d3".
static const char instruction_lines[] =
    ". as $all | .[\"!instanceof\"].Syllable[] | $all[.] | [.AsmString, .Size, "
    "if .hasNoSchedulingInfo == 1 then \"none\" else $all[\"Uses\" + .SchedRW[0].def[5:]] | "
    "\"\\(.ProcResources[1].def // \"Slot\") \\(.Latency)\" end] + "
    "[.Inst[] | if type == \"object\" then \"\\(.var)\\(.index)\" else . end] | @tsv";

// Only the first custom operation's latency is in the machine's name.
static void assert_timing(Le1Op op, const char *actual) {
    uint32_t latency = op == LE1_NOP ? 0 : op == LE1_CUSTOM0 ? 5 : le1_latency(op);
    g_autofree char *timed = g_strdup_printf("%s %u", resources[le1_operations[op].unit], latency);
    assert_string_equal(actual, le1_is_custom(op) && op != LE1_CUSTOM0 ? "none" : timed);
}

// Builds the instruction from its record with known operands, and has the decoder read it.
static void check_instruction(char **fields) {
    static const uint32_t operands[LE1_OPERAND_COUNT] = {37, 5, 42, 19, 28, 6, 9, -100};
    static const char *const texts[LE1_OPERAND_COUNT] = {"r37", "b5", "r42", "r19",
                                                         "r28", "b6", "9",   "-100"};
    uint64_t bits = 0;
    for (int i = 0; i < 64; i++) {
        const char *bit = fields[3 + i];
        size_t operand = strcspn(LE1_OPERAND_LETTERS, (char[]){*bit, 0});
        uint64_t value =
            bit[1] ? operands[operand] >> g_ascii_strtoull(bit + 1, NULL, 10) & 1 : *bit == '1';
        bits |= value << i;
    }
    unsigned length = g_ascii_strtoull(fields[1], NULL, 10) / 4;
    uint32_t words[2] = {length == 2 ? bits >> 32 : bits, bits};
    Le1Syllable syllable;
    assert_int_equal(le1_decode(words, 2, &syllable), length);
    assert_timing(syllable.op, fields[2]);

    Le1Form form = le1_operations[syllable.op].form;
    g_autoptr(GString) expected = g_string_new(fields[0]), actual = g_string_new(NULL);
    if (form == LE1_FORM_JUMP || form == LE1_FORM_BRANCH)
        g_string_replace(expected, "$i", "0x0000", 1);
    if (le1_starts_loop(syllable.op))
        g_string_replace(expected, "$i", "0xfffffed4", 1);
    for (Le1Operand operand = 0; operand < LE1_OPERAND_COUNT; operand++)
        g_string_replace(expected, (char[]){'$', LE1_OPERAND_LETTERS[operand], 0}, texts[operand],
                         1);
    le1_print_syllable(actual, &syllable, 100);
    assert_string_equal(actual->str, expected->str);
}

TEST(records_encode_what_the_decoder_reads) {
    g_autofree char *folder = make_folder();
    Le1Machine machine = named("1C-4W-4A-2M-2L-2B-2K+fpu+mac+simd+loop+op:a@5+op:b+op:c+op:d");
    g_autofree char *model = le1_model_tablegen(&machine);
    g_autofree char *file = write_file(folder, "core.td", model, -1);
    assert_non_null(strstr(model, "(add R0, R1, (sequence \"R%u\", 32, 63))"));
    assert_true(tablegen(folder, file, "-gen-register-info", WITHOUT_INTRINSICS));
    assert_true(tablegen(folder, file, "-gen-subtarget", WITHOUT_INTRINSICS));
    assert_true(tablegen(folder, file, "--dump-json", WITHOUT_INTRINSICS));
    g_autofree char *json = g_build_filename(folder, "output", NULL), *table = NULL;
    assert_true(
        runs_cleanly((const char *[]){LE1_JQ, "-r", instruction_lines, json, NULL}, &table));
    remove_folder(folder);

    g_auto(GStrv) lines = g_strsplit(g_strchomp(table), "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, "\t", -1);
        assert_int_equal(g_strv_length(fields), 3 + 64);
        check_instruction(fields);
    }
    unsigned encodings = 0;
    for (Le1Op op = 0; op < LE1_OP_COUNT; op++)
        for (size_t i = 0; i < le1_encoding_count; i++)
            encodings += le1_encodings[i].form == le1_operations[op].form;
    assert_int_equal(g_strv_length(lines), encodings);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_backend_accepts_every_core_and_finds_its_units),
        cmocka_unit_test(records_encode_what_the_decoder_reads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
