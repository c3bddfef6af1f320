// le1-dse dump: one launch as the files that `sim` and Insizzle read.
#include "driver/workload/inspect.h"
#include "dse/cli/command.h"
#include "dse/cli/resolve.h"
#include "machine/model.h"
#include "machine/text.h"

#include <stdio.h>

enum { KIB = 1024 };

typedef struct {
    Le1Machine machine;
    Le1Preset preset;
    uint64_t launch;
    const char *folder;
    bool prints_passes;
    uint32_t launches_seen;
} Dump;

static bool write_file(const Dump *dump, const char *name, const void *data, size_t bytes,
                       GError **error) {
    g_autofree char *path = g_build_filename(dump->folder, name, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    if (!le1_make_folder(folder, error))
        return false;
    return g_file_set_contents_full(path, data, bytes, G_FILE_SET_CONTENTS_CONSISTENT, 0666, error);
}

// Turns the words to the machine's byte order, in place.
static bool write_words(const Dump *dump, const char *name, uint32_t *words, size_t count,
                        GError **error) {
    for (size_t i = 0; i < count; i++)
        words[i] = GUINT32_TO_BE(words[i]);
    return write_file(dump, name, words, count * sizeof *words, error);
}

static bool write_folder(const Dump *dump, const Le1Job *job, GError **error) {
    const Le1Image *image = job->compiled->image;
    const Le1Layout *layout = job->layout;
    Le1Sizes sizes = {le1_layout_dram_bytes(layout, dump->machine.contexts), layout->stack_bytes,
                      (image->word_count * 4 / KIB + 1) * KIB};
    g_autofree char *model = le1_model_xml(&dump->machine, &sizes);
    g_autofree char *listing = le1_image_listing(image);
    g_autofree uint32_t *iram = g_memdup2(image->words, image->word_count * sizeof *iram);
    g_autofree uint32_t *dram = g_malloc0(layout->data_bytes);
    g_autoptr(GBytes) customs =
        le1_machine_runs(&dump->machine, LE1_CUSTOM0) ? le1_customs_to_bytes(image->customs) : NULL;
    if (customs && !write_file(dump, "binaries/custom.bin", g_bytes_get_data(customs, NULL),
                               g_bytes_get_size(customs), error))
        return false;
    le1_job_load(job, dump->machine.contexts, dram);
    return write_file(dump, "model.xml", model, strlen(model), error) &&
           write_file(dump, "kernel.s", listing, strlen(listing), error) &&
           write_words(dump, "binaries/iram0.bin", iram, image->word_count, error) &&
           write_words(dump, "binaries/dram.bin", dram, layout->data_bytes / 4, error);
}

static bool print_passes(const Dump *dump, const Le1Call *call, const Le1Program *program,
                         GError **error) {
    g_autoptr(GString) passes = g_string_new(NULL);
    g_autoptr(Le1Kernel) kernel =
        le1_kernel_prepare(program, call->kernel->name, &call->shape, passes, error);
    g_autoptr(Le1Image) image =
        kernel ? le1_kernel_generate(kernel, &dump->machine, dump->preset, passes, error) : NULL;
    fputs(passes->str, stdout);
    return image != NULL;
}

static bool visit(uint32_t launch, const Le1Job *job, Le1Program *program, void *data,
                  GError **error) {
    Dump *dump = data;
    dump->launches_seen++;
    if (launch < dump->launch)
        return true;
    if (write_folder(dump, job, error) &&
        (!dump->prints_passes || print_passes(dump, job->call, program, error)))
        le1_say("Wrote launch %u, of kernel %s, to %s", launch, job->call->kernel->name,
                dump->folder);
    return false;
}

static bool run(const Le1Options *options, GError **error) {
    Dump dump = {.folder = le1_option(options, "out") ? le1_option(options, "out") : "dump",
                 .prints_passes = le1_option_given(options, "passes")};
    Le1ReplayOptions replay = {0};
    if (!le1_options_machine(options, &dump.machine, error) ||
        !le1_options_preset(options, &dump.preset, error) ||
        !le1_options_max_cycles(options, &replay.max_cycles, error) ||
        !le1_option_integer(options, "launch", 0, UINT32_MAX, &dump.launch, error))
        return false;
    replay.preset = dump.preset;
    g_autoptr(Le1Workload) workload = le1_options_workload(options, NULL, NULL, error);
    if (!workload || !le1_workload_inspect(workload, &dump.machine, &replay, visit, &dump, error))
        return false;
    return dump.launches_seen > dump.launch ||
           le1_fail(error, LE1_ERROR_INPUT, "--launch: the workload has launches 0 to %u",
                    dump.launches_seen - 1);
}

static const Le1Option own[] = {
    {"launch", "N", "Which launch, counted from 0 across the workload (default 0)"},
    {"out", "DIR", "The folder to write (default dump)", LE1_OPTION_PATH},
    {"passes", NULL, "Print the code after each pass of the compiler"},
    {0},
};

const Le1Command le1_command_dump = {
    .name = "dump",
    .summary = "Write one launch as the folder that sim and Insizzle run",
    .examples = "dump --bench bitonic --config 4C-2W-2A-1M-1L-4B --launch 0 --out launch0\n"
                "dump --kernel scan.sim --config 1C-4W-4A-2M-2L-2B --passes",
    .shared = LE1_WORKLOAD_OPTIONS " config refill opt max-cycles",
    .own = own,
    .takes_program = true,
    .run = run,
};
