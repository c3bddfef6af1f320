#include "tests/front/support.h"

#include <string.h>

Le1Program *build(const char *text, const char *options) {
    g_autoptr(GString) log = g_string_new(NULL);
    Le1Program *program =
        le1_program_build(&(Le1SourceCode){.text = text, .options = options}, log, NULL);
    if (!program)
        fail_msg("%s", log->str);
    return program;
}

void assert_error(GError **error, Le1ErrorCode code, const char *words) {
    assert_non_null(*error);
    if (!strstr((*error)->message, words))
        fail_msg("'%s' is not in: %s", words, (*error)->message);
    assert_int_equal((*error)->code, code);
    g_clear_error(error);
}

static bool launch_under(Le1Preset preset, Le1HostLaunch request, void *data, uint32_t bytes,
                         const void *value, GError **error) {
    g_setenv(LE1_ENV_PRESET, le1_preset_name(preset), true);
    g_setenv(LE1_ENV_MAX_CYCLES, "20000000", true);
    g_autoptr(Le1Runner) runner = le1_runner_new(NULL);
    Le1HostArgument arguments[] = {
        {.buffer = le1_host_buffer_new(runner, data, bytes), .bytes = bytes}, {.value = value}};
    request.arguments = arguments;
    uint64_t cycles;
    g_autoptr(GString) printed = g_string_new(NULL);
    bool ran = le1_runner_launch(runner, &request, &cycles, printed, error);
    le1_host_buffer_free(arguments[0].buffer);
    return ran;
}

bool launch_on(Le1Machine machine, Le1Program *program, uint32_t items, void *data, uint32_t bytes,
               const void *value, GError **error) {
    uint32_t count;
    Le1HostLaunch request = {machine, program, le1_program_kernels(program, &count),
                             (Le1Range){.dimensions = 1, .global = {items}, .local = {items}}};
    g_autofree void *plain = g_memdup2(data, bytes);
    bool ran = launch_under(LE1_PRESET_BASIC, request, plain, bytes, value, NULL);
    assert_int_equal(launch_under(LE1_PRESET_FULL, request, data, bytes, value, error), ran);
    assert_memory_equal(plain, data, bytes);
    return ran;
}

bool launch(Le1Program *program, uint32_t items, void *data, uint32_t bytes, const void *value,
            GError **error) {
    return launch_on(le1_machine_scalar(), program, items, data, bytes, value, error);
}

void run(const char *text, uint32_t items, void *data, uint32_t bytes) {
    g_autoptr(Le1Program) program = build(text, NULL);
    g_autoptr(GError) error = NULL;
    if (!launch(program, items, data, bytes, NULL, &error))
        fail_msg("%s", error->message);
}
