// Runs a folder as the original simulator does: an XML model, an IRAM image and a DRAM image.
#include "dse/cli/command.h"
#include "dse/cli/output.h"
#include "dse/cli/resolve.h"
#include "dse/cli/rows.h"
#include "machine/axes.h"
#include "machine/model.h"
#include "machine/text.h"
#include "simulator/simulator.h"

#include <inttypes.h>

// What is shown of each context.
#define COLUMNS(X)                                                                                 \
    X(cycles)                                                                                      \
    X(bundles)                                                                                     \
    X(ops)                                                                                         \
    X(nops)                                                                                        \
    X(fetch_stalls)                                                                                \
    X(branch_stalls)                                                                               \
    X(memory_stalls)                                                                               \
    X(bank_conflicts)                                                                              \
    X(taken)                                                                                       \
    X(not_taken)

enum { ENGINE_FAST, ENGINE_PLAIN };

static void swap_words(uint32_t *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        words[i] = GUINT32_FROM_BE(words[i]);
}

// Reads an image from beside the model into a new memory of `bytes`, and counts the file's words.
static uint32_t *read_image(const char *model, const char *name, uint32_t bytes, uint32_t *count,
                            GError **error) {
    g_autofree char *folder = g_path_get_dirname(model);
    g_autofree char *path = g_build_filename(folder, "binaries", name, NULL);
    g_autoptr(GBytes) file = le1_read_file(path, bytes, error);
    if (!file)
        return NULL;
    size_t length = g_bytes_get_size(file);
    if (length % 4 != 0) {
        le1_fail(error, LE1_ERROR_INPUT, "%s: %zu bytes are not a whole number of 32-bit words",
                 path, length);
        return NULL;
    }
    uint32_t *words = g_try_malloc0(bytes);
    if (!words) {
        le1_fail(error, LE1_ERROR_LIMIT, "%s: this computer cannot spare %u bytes", path, bytes);
        return NULL;
    }
    if (length > 0)
        memcpy(words, g_bytes_get_data(file, NULL), length);
    *count = length / 4;
    swap_words(words, *count);
    return words;
}

// Reads the definitions of the machine's custom operations, if it has any.
static bool read_customs(const char *model, const Le1Machine *machine, Le1Customs **customs,
                         GError **error) {
    enum { MOST_BYTES = 1 << 20 };
    if (!le1_machine_runs(machine, LE1_CUSTOM0))
        return true;
    g_autofree char *folder = g_path_get_dirname(model);
    g_autofree char *path = g_build_filename(folder, "binaries", "custom.bin", NULL);
    g_autoptr(GBytes) file = le1_read_file(path, MOST_BYTES, error);
    *customs = file ? le1_customs_from_bytes(file, error) : NULL;
    if (file && !*customs)
        g_prefix_error(error, "%s: ", path);
    return *customs;
}

// Refuses what is not code, and warns of code whose cycles no real machine could reach.
static bool check_code(const char *model, const uint32_t *words, uint32_t count, const Le1Run *run,
                       GError **error) {
    if (count == 0)
        return le1_fail(error, LE1_ERROR_INPUT, "%s: binaries/iram0.bin is empty", model);
    g_autoptr(GError) broken = NULL;
    if (!le1_check_schedule(words, count, &run->machine, run->customs, &broken))
        le1_say("warning: no LE1 could run this code as it stands: %s", broken->message);
    return true;
}

static bool simulate(unsigned engine, const uint32_t *words, uint32_t count, Le1Run run,
                     Le1Counters *contexts, GError **error) {
    Le1Fault fault;
    run.limits.fault = &fault;
    g_autoptr(Le1Code) code = NULL;
    if (engine == ENGINE_FAST)
        code = le1_code_new(words, count, run.customs, &run.machine, LE1_TRANSLATE_HOT);
    if (code ? le1_run_fast(code, &run, contexts, error)
             : le1_run_plain(words, count, &run, contexts, NULL, error))
        return true;
    g_prefix_error(error, "context %u, at IRAM address 0x%x: ", fault.context, fault.pc);
    if (fault.kind == LE1_FAULT_ILLEGAL && error)
        (*error)->code = LE1_ERROR_INPUT; // a broken image
    return false;
}

static void print_json(const Le1Counters *contexts, uint32_t count) {
    printf("{\"cycles\": %" PRIu64 ", \"contexts\": [", le1_counters_total(contexts, count).cycles);
    for (uint32_t i = 0; i < count; i++) {
        const char *before = i ? ",\n  {" : "\n  {";
#define X(name)                                                                                    \
    printf("%s\"" #name "\": %" PRIu64, before, contexts[i].name);                                 \
    before = ", ";
        COLUMNS(X)
#undef X
        printf("}");
    }
    printf("\n]}\n");
}

// A row for each context, and one for the machine.
static void print_rows(Le1Format format, const Le1Counters *contexts, uint32_t count) {
#define X(name) #name,
    static const char *const columns[] = {"context", COLUMNS(X) NULL};
#undef X
    Le1Rows *rows = le1_rows_begin(stdout, format, columns);
    for (uint32_t i = 0; i <= count; i++) {
        Le1Counters counters = i < count ? contexts[i] : le1_counters_total(contexts, count);
        if (i < count)
            le1_rows_integer(rows, i);
        else
            le1_rows_text(rows, "all");
#define X(name) le1_rows_integer(rows, (int64_t)counters.name);
        COLUMNS(X)
#undef X
    }
    le1_rows_end(rows);
}

static bool write_dram(const char *path, const Le1Run *run, GError **error) {
    swap_words(run->dram, run->dram_bytes / 4);
    return le1_write_output(path, run->dram, run->dram_bytes, error);
}

static bool run_command(const Le1Options *options, GError **error) {
    static const char *const engines[] = {[ENGINE_FAST] = "fast", [ENGINE_PLAIN] = "plain", NULL};
    const char *model = le1_operands(options)[0], *refill = le1_option(options, "refill");
    unsigned engine = ENGINE_FAST;
    Le1Format format;
    Le1Sizes sizes;
    Le1Run run = {0};
    if (!le1_option_format(options, false, &format, error) ||
        !le1_option_choice(options, "engine", engines, &engine, error) ||
        !le1_options_max_cycles(options, &run.limits.max_cycles, error) ||
        !le1_model_read(model, &run.machine, &sizes, error))
        return false;
    if (refill && !le1_axis_parse(&run.machine, LE1_AXIS_REFILL, refill, error))
        return le1_option_blame(options, "refill", error);

    uint32_t count, dram_count;
    g_autofree uint32_t *words = read_image(model, "iram0.bin", sizes.iram_bytes, &count, error);
    g_autofree uint32_t *dram =
        words ? read_image(model, "dram.bin", sizes.dram_bytes, &dram_count, error) : NULL;
    g_autoptr(Le1Customs) customs = NULL;
    if (!dram || !read_customs(model, &run.machine, &customs, error))
        return false;
    run.customs = customs;
    if (!check_code(model, words, count, &run, error))
        return false;
    run.dram = dram;
    run.dram_bytes = sizes.dram_bytes;
    run.stack_bytes = sizes.stack_bytes;
    g_autofree Le1Counters *contexts = g_new(Le1Counters, run.machine.contexts);
    if (!simulate(engine, words, count, run, contexts, error))
        return false;

    if (format == LE1_FORMAT_JSON)
        print_json(contexts, run.machine.contexts);
    else
        print_rows(format, contexts, run.machine.contexts);
    const char *out = le1_option(options, "dram-out");
    return !out || write_dram(out, &run, error);
}

const Le1Command le1_command_sim = {
    .name = "sim",
    .summary = "Run the images in binaries/ beside an XML model, and print each context's counters",
    .operands = "DIR/model.xml",
    .least_operands = 1,
    .most_operands = 1,
    .examples = "sim launch/model.xml\n"
                "sim launch/model.xml --refill 0 --format json --dram-out final.bin\n"
                "sim launch/model.xml --engine plain",
    .shared = "refill format max-cycles",
    .own =
        (const Le1Option[]){
            {"dram-out", "FILE", "Write the final DRAM here", LE1_OPTION_PATH},
            {"engine", "fast|plain", "The engine; their results are equal (default fast)"},
            {0},
        },
    .run = run_command,
};
