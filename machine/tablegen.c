// A core in TableGen, from the tables of operations and encodings. Each encoding of an operation
// is one instruction. Bit 31, which ends a bundle, is left for the bundler to set.
#include "machine/custom.h"
#include "machine/encoding.h"
#include "machine/model.h"

static void write_registers(GString *text, const Le1Machine *machine) {
    g_string_append_printf(
        text,
        "class LE1Register<string name, int number> : Register<name> {\n"
        "  let Namespace = \"LE1\";\n"
        "  let HWEncoding = number;\n"
        "}\n"
        "let isConstant = true in def R0 : LE1Register<\"r0\", 0>;\n"
        "foreach n = 1...%u in def R#n : LE1Register<\"r\"#n, n>;\n"
        "foreach n = 0...%u in def B#n : LE1Register<\"b\"#n, n>;\n"
        "def LINK : LE1Register<\"link\", 0>;\n"
        "def General : RegisterClass<\"LE1\", [i32], 32, (sequence \"R%%u\", 0, %u)>;\n"
        "def Predicates : RegisterClass<\"LE1\", [i1], 32, (sequence \"B%%u\", 0, %u)> {\n"
        "  let Size = 32;\n"
        "}\n"
        "def Link : RegisterClass<\"LE1\", [i32], 32, (add LINK)>;\n\n",
        machine->regs - 1, LE1_PREDICATES - 1, machine->regs - 1, LE1_PREDICATES - 1);
}

static void write_clusters(GString *text, const Le1Machine *machine) {
    uint32_t second = le1_cluster_registers(machine);
    g_string_append_printf(
        text,
        "// A syllable names the registers of one cluster, which the bundler writes in bit 30.\n"
        "// Only the source of xcopy may be any. A cluster has half of the units, rounded up.\n"
        "def Cluster0 : RegisterClass<\"LE1\", [i32], 32, (sequence \"R%%u\", 0, %u)>;\n"
        "def Cluster1 : RegisterClass<\"LE1\", [i32], 32, (add R0, R1, (sequence \"R%%u\", %u, "
        "%u))>;\n\n",
        second - 1, second, machine->regs - 1);
}

static bool has_pipe(const Le1Machine *machine, Le1Pipe pipe) {
    for (Le1Op op = 0; op < LE1_OP_COUNT; op++)
        if (le1_operations[op].pipe == pipe && le1_machine_runs(machine, op))
            return true;
    return false;
}

static void write_resource(GString *text, const char *name, uint32_t count) {
    g_string_append_printf(
        text, "def %s : ProcResource<%u> { let SchedModel = LE1Model; let BufferSize = 0; }\n",
        name, count);
}

// Every syllable takes a slot of its bundle, and all but a nop take a unit too. Some also hold a
// resource of their `own` for `interval` bundles.
static void write_timing(GString *text, Le1PipeInfo pipe, const char *own, uint32_t interval) {
    g_string_append_printf(text, "def Write%s : SchedWrite;\ndef Uses%s : WriteRes<Write%s, [Slot",
                           pipe.name, pipe.name, pipe.name);
    if (pipe.unit != LE1_UNIT_NONE)
        g_string_append_printf(text, ", %s", le1_pipes[pipe.unit].name);
    if (own)
        g_string_append_printf(text, ", %s", own);
    g_string_append_printf(text, "]> {\n  let SchedModel = LE1Model;\n  let Latency = %u;\n",
                           pipe.unit == LE1_UNIT_NONE ? 0 : pipe.latency);
    if (own)
        g_string_append_printf(text, "  let ReleaseAtCycles = [1, 1, %u];\n", interval);
    g_string_append(text, "}\n");
}

static void write_schedule(GString *text, const Le1Machine *machine) {
    g_string_append_printf(text,
                           "def LE1Model : SchedMachineModel {\n"
                           "  let IssueWidth = %u;\n"
                           "  let MicroOpBufferSize = 0;\n"
                           "  let LoadLatency = %d;\n"
                           "}\n",
                           machine->width, LE1_LATENCY);
    for (Le1Unit unit = 0; unit < LE1_UNIT_COUNT; unit++)
        write_resource(text, le1_pipes[unit].name, le1_machine_units(machine, unit));
    if (has_pipe(machine, LE1_PIPE_DIVIDE))
        write_resource(text, "Divider", 1);
    for (Le1Pipe pipe = 0; pipe < LE1_PIPE_COUNT; pipe++)
        if (has_pipe(machine, pipe))
            write_timing(text, le1_pipes[pipe], pipe == LE1_PIPE_DIVIDE ? "Divider" : NULL,
                         LE1_DIVIDE_INTERVAL);
    g_string_append(text,
                    "def : InstRW<[WriteALU], (instrs COPY)> { let SchedModel = LE1Model; }\n\n");
}

// An estimated latency follows from a program, which a model lacks, so only a named one is known.
static void write_custom_units(GString *text, const Le1Machine *machine) {
    Le1CustomName names[LE1_CUSTOM_UNITS];
    for (uint32_t i = 0, count = le1_machine_customs(machine, names); i < count; i++) {
        const char *mnemonic = le1_operations[LE1_CUSTOM0 + i].mnemonic;
        g_autofree char *unit = g_strconcat("Unit", mnemonic, NULL);
        g_string_append_printf(text, "// %s is %s.\n", mnemonic, names[i].function);
        write_resource(text, unit, 1);
        if (names[i].latency)
            write_timing(text, (Le1PipeInfo){mnemonic, LE1_UNIT_ALU, names[i].latency}, unit, 1);
        else
            g_string_append_printf(
                text,
                "// It has no timing here. `le1-dse profile --by function` gives "
                "its latency N in a\n// program, and the model of a machine "
                "with op:%s@N has that.\n",
                names[i].function);
        g_string_append_c(text, '\n');
    }
}

// The name that write_timing got for `op`, or NULL if its latency is not known.
static const char *timing_of(const Le1Machine *machine, Le1Op op) {
    if (!le1_is_custom(op))
        return le1_pipes[le1_operations[op].pipe].name;
    Le1CustomName names[LE1_CUSTOM_UNITS];
    le1_machine_customs(machine, names);
    return names[op - LE1_CUSTOM0].latency ? le1_operations[op].mnemonic : NULL;
}

static unsigned operand_bits(const Le1Encoding *encoding, Le1Operand operand) {
    bool is_long = operand == LE1_OPERAND_IMMEDIATE && encoding->source == LE1_SOURCE_LONG;
    return is_long ? 32 : encoding->operands[operand].bits;
}

// Writes the encoding's operands from `first` to `last` as a dag.
static void write_operands(GString *text, const char *head, const Le1Encoding *encoding,
                           Le1Operand first, Le1Operand last) {
    static const char *const classes[LE1_OPERAND_COUNT] = {
        "General", "Predicates", "General", "General", "General", "Predicates", "i32imm", "i32imm"};
    const char *separator = " ";
    g_string_append_printf(text, "(%s", head);
    for (Le1Operand operand = first; operand <= last; operand++) {
        if (!operand_bits(encoding, operand))
            continue;
        g_string_append_printf(text, "%s%s:$%c", separator, classes[operand],
                               LE1_OPERAND_LETTERS[operand]);
        separator = ", ";
    }
    g_string_append(text, "), ");
}

// A long instruction's syllable is the high half of its 64 bits.
static void write_fields(GString *text, const Le1Encoding *encoding, Le1Op op) {
    unsigned base = encoding->source == LE1_SOURCE_LONG ? 32 : 0;
    g_string_append_printf(text, "  let Inst{%u...%u} = 0x%08x;\n", base + 31, base,
                           le1_opcode(encoding, op));
    for (Le1Operand operand = 0; operand < LE1_OPERAND_COUNT; operand++) {
        unsigned bits = operand_bits(encoding, operand);
        unsigned shift = bits == 32 ? 0 : base + encoding->operands[operand].shift;
        char letter = LE1_OPERAND_LETTERS[operand];
        if (bits)
            g_string_append_printf(text, "  bits<%u> %c; let Inst{%u...%u} = %c;\n", bits, letter,
                                   shift + bits - 1, shift, letter);
    }
}

static void write_implicit(GString *text, const char *field, const Le1RegisterSet *set) {
    if (set->registers || set->link)
        g_string_append_printf(text, "  let %s = [%s%s%s];\n", field, set->registers ? "R1" : "",
                               set->registers && set->link ? ", " : "", set->link ? "LINK" : "");
}

static void write_properties(GString *text, Le1Op op) {
    Le1Form form = le1_operations[op].form;
    bool calls = op == LE1_CALL || op == LE1_CALL_LINK;
    bool ends_block = le1_operations[op].unit == LE1_UNIT_CONTROL && !calls;
    const struct {
        const char *name;
        bool holds;
    } properties[] = {
        {"mayLoad", form == LE1_FORM_LOAD || form == LE1_FORM_LOAD_LINK},
        {"mayStore", form == LE1_FORM_STORE || form == LE1_FORM_STORE_LINK},
        {"hasSideEffects", op == LE1_HALT || le1_starts_loop(op)},
        {"isCall", calls},
        {"isReturn", op == LE1_RETURN},
        {"isBranch", ends_block && op != LE1_RETURN && op != LE1_HALT},
        {"isIndirectBranch", op == LE1_GOTO_LINK},
        {"isTerminator", ends_block},
        {"isBarrier", ends_block && form != LE1_FORM_BRANCH},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(properties); i++)
        if (properties[i].holds)
            g_string_append_printf(text, "  let %s = true;\n", properties[i].name);
    Le1RegisterSet reads, writes;
    le1_implicit_registers(op, &reads, &writes);
    write_implicit(text, "Uses", &reads);
    write_implicit(text, "Defs", &writes);
}

static void write_instruction(GString *text, const Le1Encoding *encoding, Le1Op op,
                              const char *timing) {
    const Le1Operation *operation = &le1_operations[op];
    g_autofree char *name = g_ascii_strup(operation->mnemonic, -1);
    g_string_append_printf(text, "def %s%s : Syllable<%d, ", name, encoding->suffix,
                           encoding->source == LE1_SOURCE_LONG ? 8 : 4);
    write_operands(text, "outs", encoding, LE1_OPERAND_D, LE1_OPERAND_Q);
    write_operands(text, "ins", encoding, LE1_OPERAND_A, LE1_OPERAND_IMMEDIATE);
    g_string_append_printf(text, "\"%s%s%s%s\"> {\n", operation->mnemonic,
                           encoding->dismissible ? ".d" : "", *encoding->syntax ? " " : "",
                           encoding->syntax);
    if (timing)
        g_string_append_printf(text, "  let SchedRW = [Write%s];\n", timing);
    else
        g_string_append(text, "  let hasNoSchedulingInfo = true;\n");
    write_fields(text, encoding, op);
    write_properties(text, op);
    g_string_append(text, "}\n");
}

static void write_instructions(GString *text, const Le1Machine *machine) {
    g_string_append(text,
                    "// A long syllable lies in bits 63 to 32, above its immediate. The bundler "
                    "sets a\n// syllable's top bit to end a bundle.\n"
                    "class Syllable<int bytes, dag results, dag sources, "
                    "string syntax> : Instruction {\n"
                    "  field bits<64> Inst = 0;\n"
                    "  let Namespace = \"LE1\";\n"
                    "  let Size = bytes;\n"
                    "  let OutOperandList = results;\n"
                    "  let InOperandList = sources;\n"
                    "  let AsmString = syntax;\n"
                    "  let hasSideEffects = false;\n"
                    "  let mayLoad = false;\n"
                    "  let mayStore = false;\n"
                    "}\n");
    for (Le1Op op = 0; op < LE1_OP_COUNT; op++)
        for (size_t i = 0; i < le1_encoding_count; i++)
            if (le1_encodings[i].form == le1_operations[op].form && le1_machine_runs(machine, op))
                write_instruction(text, &le1_encodings[i], op, timing_of(machine, op));
}

char *le1_model_tablegen(const Le1Machine *machine) {
    g_autofree char *core = le1_model_core_name(machine);
    GString *text = g_string_new(NULL);
    g_string_append_printf(text,
                           "// The LE1 core %s, written by le1-dse.\n"
                           "include \"llvm/Target/Target.td\"\n\n",
                           core);
    write_registers(text, machine);
    if (machine->clusters > 1)
        write_clusters(text, machine);
    write_schedule(text, machine);
    write_custom_units(text, machine);
    write_instructions(text, machine);
    g_string_append_printf(text,
                           "\ndef : ProcessorModel<\"%s\", LE1Model, []>;\n"
                           "def LE1InstrInfo : InstrInfo;\n"
                           "def LE1 : Target { let InstructionSet = LE1InstrInfo; }\n",
                           core);
    return g_string_free(text, false);
}
