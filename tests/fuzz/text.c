// The readers of text. Each input goes through a file, as a user's does.
#include "machine/text.h"
#include "driver/workload/sim_file.h"
#include "dse/cli/parse.h"
#include "machine/model.h"
#include "machine/silicon/technology.h"
#include "machine/space.h"
#include "tests/fuzz/readers.h"

#include <sys/mman.h>
#include <unistd.h>

// The path of a file in memory that holds `input` until the next call.
static const char *as_file(GBytes *input) {
    static char *path;
    static int file;
    if (!path) {
        file = memfd_create("input", MFD_CLOEXEC);
        path = g_strdup_printf("/proc/self/fd/%d", file);
    }
    ssize_t size = g_bytes_get_size(input);
    g_assert_true(ftruncate(file, size) == 0 &&
                  pwrite(file, g_bytes_get_data(input, NULL), size, 0) == size);
    return path;
}

static GBytes *example_sim(void) {
    return project_file("tests/fuzz/example.sim");
}

static bool read_sim(GBytes *input, GError **error) {
    g_autofree char *text = le1_read_text(as_file(input), G_MAXINT, error);
    uint32_t count;
    const Le1KernelInfo *kernel = le1_program_kernels(example_program(), &count);
    g_auto(Le1SimFile) file = {0};
    return text && le1_sim_file_start(&file, "input", text, error) &&
           le1_sim_file_read_arguments(&file, kernel, error);
}

const Reader sim_reader = {"sim", example_sim, read_sim};

static GBytes *example_model(void) {
    return project_file("tests/machine/model.xml");
}

// What was read must survive being written and read again.
static bool read_model(GBytes *input, GError **error) {
    Le1Machine machine, again;
    Le1Sizes sizes, sizes_again;
    if (!le1_model_read(as_file(input), &machine, &sizes, error))
        return false;
    g_autofree char *xml = le1_model_xml(&machine, &sizes);
    g_assert_true(le1_model_parse("written", xml, strlen(xml), &again, &sizes_again, NULL));
    g_assert_cmpmem(&machine, sizeof machine, &again, sizeof again);
    g_assert_cmpmem(&sizes, sizeof sizes, &sizes_again, sizeof sizes_again);
    return true;
}

const Reader model_reader = {"model", example_model, read_model};

static GBytes *example_sweep(void) {
    static const char text[] = "[sweep]\nbench = bitonic, fir # two\ncontexts = 1-4, 8\n"
                               "width = \"2,4\"\next = none, fpu+mac, op:gmul\ndb = a.db\n"
                               "config = 1C-2W-2A-1M-1L-1B-32R+fpu\nprogram = ./blur 'in put'\n";
    return g_bytes_new_static(text, strlen(text));
}

// Reads the options and the machines that they name. Nothing is run, and no named file is opened.
static bool read_sweep(GBytes *input, GError **error) {
    static const Le1Command command = {
        "sweep", .shared = LE1_WORKLOAD_OPTIONS " " LE1_MACHINE_OPTIONS, .takes_sweep_file = true};
    g_autoptr(Le1Options) options =
        le1_options_parse(&command, (char *[]){(char *)as_file(input), NULL}, error);
    if (!options)
        return false;
    g_auto(GStrv) names = le1_option_list(options, "config");
    for (char **name = names; *name; name++)
        if (!le1_machine_parse(*name, &(Le1Machine){0}, error))
            return false;
    const char *lists[LE1_AXIS_COUNT];
    for (Le1Axis axis = 0; axis < LE1_AXIS_COUNT; axis++)
        lists[axis] = le1_option(options, le1_axes[axis].name);
    g_autoptr(Le1Space) space = le1_space_new(lists, error);
    if (!space)
        return false;
    Le1Machine last = le1_space_machine(space, le1_space_count(space) - 1);
    g_assert_true(le1_machine_check(&last, NULL));
    return true;
}

const Reader sweep_reader = {"sweep", example_sweep, read_sweep};

static GBytes *example_technology(void) {
    g_autoptr(Le1Technology) technology = le1_technology_default();
    char *text = le1_technology_text(technology);
    return g_bytes_new_take(text, strlen(text));
}

// A database keeps a technology as its text, so that must read back equal.
static bool read_technology(GBytes *input, GError **error) {
    g_autoptr(Le1Technology) technology = le1_technology_read(as_file(input), error);
    if (!technology)
        return false;
    g_autofree char *text = le1_technology_text(technology);
    g_autoptr(Le1Technology) again = le1_technology_parse(text, "written", error);
    g_assert_no_error(*error);
    g_autofree char *text_again = le1_technology_text(again);
    g_assert_cmpstr(text, ==, text_again);
    return true;
}

const Reader technology_reader = {"technology", example_technology, read_technology};
