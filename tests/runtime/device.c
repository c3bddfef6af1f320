#include "tests/runtime/device.h"

#include "driver/workload/runner.h"

char *run_kernel(const char *source, const char *machine, uint32_t items, uint32_t group_items,
                 uint64_t *data, size_t count) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) log = g_string_new(NULL);
    g_autoptr(Le1Program) program =
        le1_program_build(&(Le1SourceCode){.text = source}, log, &error);
    if (!program)
        fail_msg("%s\n%s", error->message, log->str);
    g_autoptr(Le1Runner) runner = le1_runner_new(&error);
    assert_non_null(runner);

    uint32_t kernel_count, bytes = count * sizeof *data;
    Le1HostArgument argument = {.buffer = le1_host_buffer_new(runner, data, bytes), .bytes = bytes};
    Le1HostLaunch launch = {.program = program,
                            .kernel = le1_program_kernels(program, &kernel_count),
                            .range = {.dimensions = 1, .global = {items}, .local = {group_items}},
                            .arguments = &argument};
    GString *printed = g_string_new(NULL);
    uint64_t cycles;
    if (!le1_machine_parse(machine, &launch.machine, &error) ||
        !le1_runner_launch(runner, &launch, &cycles, printed, &error))
        fail_msg("%s", error->message);
    le1_host_buffer_free(argument.buffer);
    return g_string_free(printed, false);
}
