#include "tests/random/compare.h"

#include "compiler/custom/custom.h"
#include "driver/workload/executor.h"
#include "machine/axes.h"
#include "machine/syllable.h"
#include "tests/random/generator.h"

#include <CL/cl.h>
#include <stdio.h>
#include <string.h>

// A runner for each preset, and then one that checks bounds.
enum { CHECKED = LE1_PRESET_COUNT, RUNNERS };

struct Comparer {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    Le1Runner *runners[RUNNERS];
    CustomRuns customs;
};

// The kernels' parameters.
enum { OUT, BOARD, TOTALS, IN, TABLE, TWIN, OWN, A, B, C, RECORD, PARAMETERS };
enum { BUFFERS = TABLE };

typedef struct {
    unsigned seed;
    Le1Range range;
    uint32_t bytes[PARAMETERS];
    uint32_t *data[PARAMETERS];
} Case;

static void case_clear(Case *test) {
    for (int i = 0; i < PARAMETERS; i++)
        g_free(test->data[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Case, case_clear)

static void read_range(Case *test, const char *comment) {
    g_auto(GStrv) parts = g_regex_split_simple("\\D+", comment, 0, 0);
    uint32_t numbers[11];
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        numbers[i] = g_ascii_strtoull(parts[i + 1], NULL, 10);
    test->seed = numbers[0];
    test->range.dimensions = numbers[1];
    for (int d = 0; d < 3; d++) {
        test->range.offset[d] = numbers[2 + d];
        test->range.local[d] = numbers[8 + d];
        test->range.global[d] = numbers[5 + d] * numbers[8 + d];
    }
}

// Small numbers and extreme ones are likelier than chance would make them.
static uint32_t random_word(GRand *random) {
    uint32_t any = g_rand_int(random);
    uint32_t choices[] = {any, any, any, any, any % 16, -(any % 16), any | 0x80008080, any << 31};
    return choices[g_rand_int_range(random, 0, G_N_ELEMENTS(choices))];
}

static Case case_new(const char *comment) {
    Case test = {0};
    read_range(&test, comment);
    uint32_t items = test.range.global[0] * test.range.global[1] * test.range.global[2];
    const uint32_t bytes[PARAMETERS] = {
        [OUT] = 4 * OWN_WORDS * items,
        [BOARD] = 3 * 4 * items,
        [TOTALS] = 4 * TOTAL_WORDS,
        [IN] = 4 * (INPUT_WORDS + MOST_GROUP_ITEMS),
        [OWN] = 4 * MOST_GROUP_ITEMS,
        [A] = 4,
        [B] = 8,
        [C] = 1,
        [RECORD] = RECORD_BYTES,
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(test.seed);
    for (int i = 0; i < PARAMETERS; i++) {
        uint32_t words = (bytes[i] + 3) / 4;
        test.bytes[i] = bytes[i];
        test.data[i] = g_new0(uint32_t, words);
        for (uint32_t word = 0; word < (i == IN ? INPUT_WORDS : words); word++)
            test.data[i][word] = random_word(random);
    }
    return test;
}

static void check(cl_int status) {
    if (status != CL_SUCCESS)
        g_error("PoCL failed with status %d", status);
}

Comparer *comparer_new(void) {
    g_setenv("OCL_ICD_VENDORS", "libpocl.so.2", true);
    g_setenv("POCL_CACHE_DIR", LE1_BUILD_DIR "/tests/random/pocl-cache", false);
    g_setenv("POCL_DEVICES", "basic", true);
    g_setenv("POCL_WORK_GROUP_METHOD", "loops", false);
    Comparer *comparer = g_new0(Comparer, 1);
    cl_platform_id platform;
    check(clGetPlatformIDs(1, &platform, NULL));
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &comparer->device, NULL));
    comparer->context = clCreateContext(NULL, 1, &comparer->device, NULL, NULL, NULL);
    comparer->queue =
        clCreateCommandQueueWithProperties(comparer->context, comparer->device, NULL, NULL);
    g_setenv(LE1_ENV_MAX_CYCLES, "1000000000", true);
    for (Le1Preset preset = 0; preset < LE1_PRESET_COUNT; preset++) {
        g_setenv(LE1_ENV_PRESET, le1_preset_name(preset), true);
        comparer->runners[preset] = le1_runner_new(NULL);
    }
    g_setenv(LE1_ENV_CHECK, "1", true);
    comparer->runners[CHECKED] = le1_runner_new(NULL);
    g_unsetenv(LE1_ENV_CHECK);
    return comparer;
}

void comparer_free(Comparer *comparer) {
    for (int i = 0; i < RUNNERS; i++)
        le1_runner_free(comparer->runners[i]);
    clReleaseCommandQueue(comparer->queue);
    clReleaseContext(comparer->context);
    g_free(comparer);
}

CustomRuns comparer_custom_runs(const Comparer *comparer) {
    return comparer->customs;
}

static void run_on_pocl(const Comparer *comparer, cl_program program, const char *name,
                        Case *test) {
    cl_int status;
    cl_kernel kernel = clCreateKernel(program, name, &status);
    check(status);
    cl_mem buffers[BUFFERS];
    for (int i = 0; i < BUFFERS; i++)
        buffers[i] = clCreateBuffer(comparer->context, CL_MEM_COPY_HOST_PTR, test->bytes[i],
                                    test->data[i], NULL);
    for (int i = 0; i < PARAMETERS; i++)
        check(
            i <= TWIN
                ? clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i == TWIN ? OUT : MIN(i, IN)])
                : clSetKernelArg(kernel, i, test->bytes[i], i == OWN ? NULL : test->data[i]));
    size_t offset[3], global[3], local[3] = {1, 1, 1}; // see prelude.cl
    for (int d = 0; d < 3; d++) {
        offset[d] = test->range.offset[d];
        global[d] = test->range.global[d] / test->range.local[d];
    }
    check(clEnqueueNDRangeKernel(comparer->queue, kernel, test->range.dimensions, offset, global,
                                 local, 0, NULL, NULL));
    for (int i = 0; i < BUFFERS; i++) {
        check(clEnqueueReadBuffer(comparer->queue, buffers[i], CL_TRUE, 0, test->bytes[i],
                                  test->data[i], 0, NULL, NULL));
        clReleaseMemObject(buffers[i]);
    }
    clReleaseKernel(kernel);
}

// Runs the launch on the plain engine, which leaves its buffers alone, and adds each word's counts
// to `words`.
static bool profile_job(Le1Job *job, const Le1Machine *machine, Le1Counters *words,
                        uint64_t *cycles, GError **error) {
    for (uint32_t i = 0; i < job->call->window_count; i++)
        job->input[i] = job->call->windows[i].buffer->data;
    job->max_cycles = LE1_DEFAULT_MAX_CYCLES;
    g_autofree uint32_t *dram = g_malloc0(le1_layout_dram_bytes(job->layout, machine->contexts));
    le1_job_load(job, machine->contexts, dram);
    Le1Run run = le1_job_run(job, machine, dram);
    g_autofree uint64_t *by_bank = g_new0(uint64_t, machine->banks);
    g_autofree Le1Counters *contexts = g_new(Le1Counters, machine->contexts);
    const Le1Image *image = job->compiled->image;
    if (!le1_run_plain(image->words, image->word_count, &run, contexts,
                       &(Le1Profile){words, by_bank, by_bank}, error))
        return false;
    *cycles = le1_counters_total(contexts, machine->contexts).cycles;
    return true;
}

// Fails unless each of the machine's custom units runs. Gives the plain engine's cycles.
static bool runs_every_unit(const Le1HostLaunch *launch, Le1Preset preset, uint64_t *cycles,
                            GError **error) {
    g_auto(Le1Call) call;
    if (!le1_call_init(&call, launch->kernel, &launch->range, launch->arguments, error))
        return false;
    Le1KernelCache *cache = le1_kernel_cache_new(1, false);
    g_autoptr(Le1CachedKernel) kernel =
        le1_kernel_cache_get(cache, launch->program, launch->kernel, &call.shape);
    le1_kernel_cache_free(cache);
    g_auto(Le1Job) job;
    if (!le1_job_init(&job, &call, kernel, &launch->machine, preset, error))
        return false;
    const Le1Image *image = job.compiled->image;
    g_autofree Le1Counters *words = g_new0(Le1Counters, image->word_count);
    if (!profile_job(&job, &launch->machine, words, cycles, error))
        return false;
    uint64_t executed[LE1_OP_COUNT] = {0};
    for (uint32_t at = 0, length; at < image->word_count; at += length) {
        Le1Syllable syllable;
        length = le1_decode(image->words + at, image->word_count - at, &syllable);
        executed[syllable.op] += words[at].ops;
    }
    Le1CustomName names[LE1_CUSTOM_UNITS];
    for (uint32_t i = 0; i < le1_machine_customs(&launch->machine, names); i++)
        if (executed[LE1_CUSTOM0 + i] == 0)
            return le1_fail(error, LE1_ERROR_FAILED, "the unit of %s never ran", names[i].function);
    return true;
}

// Code that checks bounds leaves them idle.
static bool uses_units(const Le1Machine *machine, int way) {
    return way != CHECKED && le1_machine_runs(machine, LE1_CUSTOM0);
}

static bool run_launch(Le1Runner *runner, int way, const Le1HostLaunch *launch, GError **error) {
    uint64_t plain_cycles = 0, cycles;
    g_autoptr(GString) printed = g_string_new(NULL);
    if (uses_units(&launch->machine, way) && !runs_every_unit(launch, way, &plain_cycles, error))
        return false;
    if (!le1_runner_launch(runner, launch, &cycles, printed, error))
        return false;
    return !plain_cycles || cycles == plain_cycles ||
           le1_fail(error, LE1_ERROR_FAILED, "the engines count different cycles");
}

static bool run_on_le1(Le1Runner *runner, int way, Le1HostLaunch launch, Case *test,
                       GError **error) {
    Le1HostArgument arguments[PARAMETERS] = {0};
    for (int i = 0; i < PARAMETERS; i++)
        arguments[i] = (Le1HostArgument){
            .value = test->data[i],
            .buffer =
                i < BUFFERS ? le1_host_buffer_new(runner, test->data[i], test->bytes[i]) : NULL,
            .bytes = test->bytes[i]};
    arguments[TABLE] = arguments[IN];
    arguments[TWIN] = arguments[OUT];
    launch.range = test->range;
    launch.arguments = arguments;
    bool ran = run_launch(runner, way, &launch, error);
    for (int i = 0; i < BUFFERS; i++)
        le1_host_buffer_free(arguments[i].buffer);
    return ran;
}

static bool same_results(const Case *test, const Case *expected, GError **error) {
    for (int i = 0; i < BUFFERS; i++)
        for (uint32_t word = 0; word < test->bytes[i] / 4; word++)
            if (test->data[i][word] != expected->data[i][word])
                return le1_fail(error, LE1_ERROR_FAILED,
                                "word %u of buffer %d is %#x, and %#x on PoCL", word, i,
                                test->data[i][word], expected->data[i][word]);
    return true;
}

// Makes most of the kernel's `units` custom operations, some with a latency of their own.
static void choose_units(GString *chosen, GRand *random, const GPtrArray *units) {
    for (guint i = 0; i < units->len; i++) {
        if (g_rand_int_range(random, 0, 5) == 0)
            continue;
        g_string_append_printf(chosen, "%s" LE1_CUSTOM_PREFIX "%s", chosen->len ? "+" : "",
                               (char *)units->pdata[i]);
        if (g_rand_int_range(random, 0, 3) == 0)
            g_string_append_printf(chosen, "@%d", g_rand_int_range(random, LE1_LATENCY, 8));
    }
}

static Le1Machine random_machine(GRand *random, const GPtrArray *units) {
    static const uint32_t widths[] = {1, 2, 2, 3, 4, 4, 8}, registers[] = {16, 24, 32, 64, 64, 64};
    Le1Machine machine = le1_machine_scalar();
    machine.contexts = g_rand_int_range(random, 1, 6);
    machine.width = widths[g_rand_int_range(random, 0, G_N_ELEMENTS(widths))];
    machine.alus = g_rand_int_range(random, 1, machine.width + 1);
    machine.muls = g_rand_int_range(random, 1, MIN(machine.width, 2) + 1);
    machine.lsus = g_rand_int_range(random, 1, MIN(machine.width, 2) + 1);
    machine.banks = machine.lsus;
    machine.regs = registers[g_rand_int_range(random, 0, G_N_ELEMENTS(registers))];
    machine.clusters = machine.width % 2 == 0 && g_rand_int_range(random, 0, 4) == 0 ? 2 : 1;
    static const char *const extensions[] = {
#define X(name, text, ...) text,
        LE1_EXTENSIONS(X)
#undef X
    };
    g_autoptr(GString) chosen = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(extensions); i++)
        if (g_rand_int_range(random, 0, 4) == 0)
            g_string_append_printf(chosen, "%s%s", chosen->len ? "+" : "", extensions[i]);
    if (units)
        choose_units(chosen, random, units);
    if (chosen->len && !le1_axis_parse(&machine, LE1_AXIS_EXT, chosen->str, NULL))
        g_error("cannot choose the extensions %s", chosen->str);
    return machine;
}

// The names of the seed's units, less those that are too large for one. No other refusal is right,
// so those stay, and fail.
static GPtrArray *find_units(Comparer *comparer, const Le1Program *program, const char *text,
                             unsigned seed) {
    GPtrArray *units = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0;; i++) {
        g_autofree char *name = g_strdup_printf(UNIT_NAME, seed, i);
        if (!strstr(text, name))
            return units;
        g_autoptr(GError) error = NULL;
        g_autoptr(Le1Custom) custom = le1_custom_define(program, name, &error);
        if (!custom && g_regex_match_simple("would take about|has more than", error->message, 0, 0))
            comparer->customs.too_large++;
        else
            g_ptr_array_add(units, g_steal_pointer(&name));
    }
}

// Runs it under one lesser preset, under the full one on several machines, which costs little
// once it is translated, and every fourth kernel with checks too.
// `text` starts with its first comment.
static bool compare_kernel(Comparer *comparer, cl_program reference, Le1Program *program,
                           const Le1KernelInfo *kernel, const char *text) {
    g_autofree char *comment = g_strndup(text, strcspn(text, "\n"));
    g_auto(Case) expected = case_new(comment);
    run_on_pocl(comparer, reference, kernel->name, &expected);
    g_autoptr(GPtrArray) units = find_units(comparer, program, text, expected.seed);
    g_autoptr(GRand) random = g_rand_new_with_seed(~expected.seed);
    int ways[] = {g_rand_int_range(random, 0, LE1_PRESET_FULL), LE1_PRESET_FULL, LE1_PRESET_FULL,
                  LE1_PRESET_FULL, CHECKED};
    for (size_t i = 0; i < G_N_ELEMENTS(ways) - (expected.seed % 4 != 0); i++) {
        g_auto(Case) test = case_new(comment);
        g_autoptr(GError) error = NULL;
        // Each choice of units needs a translation of its own, so a repeated way has none.
        bool repeats = i > 0 && ways[i] == ways[i - 1];
        Le1HostLaunch launch = {random_machine(random, repeats ? NULL : units), program, kernel};
        comparer->customs.runs += uses_units(&launch.machine, ways[i]);
        if (run_on_le1(comparer->runners[ways[i]], ways[i], launch, &test, &error) &&
            same_results(&test, &expected, &error))
            continue;
        g_autofree char *machine = le1_machine_name(&launch.machine);
        g_print("%s on %s, %s: %s\n", kernel->name, machine,
                ways[i] == CHECKED ? "checked" : le1_preset_name(ways[i]), error->message);
        return false;
    }
    return true;
}

unsigned compare_kernels(Comparer *comparer, const char *kernels) {
    g_autofree char *prelude = NULL;
    if (!g_file_get_contents(LE1_SOURCE_DIR "/tests/random/prelude.cl", &prelude, NULL, NULL))
        g_error("cannot read prelude.cl");
    g_autofree char *text = g_strconcat(prelude, kernels, NULL);
    g_autoptr(GString) log = g_string_new(NULL);
    g_autoptr(Le1Program) program =
        le1_program_build(&(Le1SourceCode){.text = text, .options = "-w"}, log, NULL);
    if (!program)
        g_error("the kernels do not build:\n%s", log->str);
    cl_program reference =
        clCreateProgramWithSource(comparer->context, 1, (const char *[]){text}, NULL, NULL);
    // Unoptimised, PoCL compiles three times as fast, and shares fewer of LLVM's passes with us.
    check(clBuildProgram(reference, 0, NULL, "-w -cl-opt-disable -DONE_BY_ONE", NULL, NULL));
    uint32_t count, failures = 0;
    const Le1KernelInfo *infos = le1_program_kernels(program, &count);
    for (uint32_t i = 0; i < count; i++) {
        g_debug("running %s", infos[i].name); // G_MESSAGES_DEBUG=all shows which one crashes
        g_autofree char *title = g_strdup_printf("// %s:", infos[i].name);
        failures +=
            !compare_kernel(comparer, reference, program, &infos[i], strstr(kernels, title));
    }
    clReleaseProgram(reference);
    return failures;
}

unsigned compare_seeds(Comparer *comparer, unsigned first, unsigned count) {
    enum { BATCH = 10 }; // Clang starts once for each
    unsigned failures = 0;
    for (unsigned done = 0; done < count;) {
        g_autoptr(GString) kernels = g_string_new(NULL);
        for (unsigned end = MIN(done + BATCH, count); done < end; done++)
            generate_kernel(kernels, first + done);
        failures += compare_kernels(comparer, kernels->str);
    }
    return failures;
}
