#include "tests/fuzz/readers.h"

#include "compiler/program.h"
#include "machine/text.h"

const Reader *const readers[] = {&image_reader, &program_reader, &recording_reader,  &sim_reader,
                                 &model_reader, &sweep_reader,   &technology_reader, NULL};

bool try_reader(const Reader *reader, GBytes *input) {
    g_autoptr(GError) error = NULL;
    bool accepted = reader->read(input, &error);
    g_assert_true(accepted ? !error : error && *error->message);
    return accepted;
}

GBytes *project_file(const char *path) {
    g_autofree char *whole = g_build_filename(LE1_SOURCE_DIR, path, NULL);
    GBytes *bytes = le1_read_file(whole, G_MAXINT, NULL);
    g_assert_nonnull(bytes);
    return bytes;
}

Le1Program *example_program(void) {
    static Le1Program *program;
    if (!program) {
        g_autofree char *text =
            le1_read_text(LE1_SOURCE_DIR "/tests/fuzz/example.cl", G_MAXINT, NULL);
        g_autoptr(GString) log = g_string_new(NULL);
        program = le1_program_build(&(Le1SourceCode){"example.cl", text}, log, NULL);
        g_assert_nonnull(program);
    }
    return program;
}
