// LE1_READER names the reader. A folder given as the first argument is the corpus, and gets the
// reader's example.
#include "tests/fuzz/readers.h"

#include <stdint.h>
#include <stdio.h>

int LLVMFuzzerInitialize(const int *count, char ***words);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const Reader *const *reader = readers;

int LLVMFuzzerInitialize(const int *count, char ***words) {
    while (*reader && g_strcmp0((*reader)->name, g_getenv("LE1_READER")) != 0)
        reader++;
    if (!*reader) {
        for (reader = readers; *reader; reader++)
            puts((*reader)->name);
        exit(2);
    }
    g_autoptr(GBytes) example = (*reader)->example();
    if (*count > 1 && g_file_test((*words)[1], G_FILE_TEST_IS_DIR)) {
        g_autofree char *path = g_build_filename((*words)[1], "example", NULL);
        g_assert_true(g_file_set_contents(path, g_bytes_get_data(example, NULL),
                                          g_bytes_get_size(example), NULL));
    }
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(GBytes) input = g_bytes_new_static(data, size);
    try_reader(*reader, input);
    return 0;
}
