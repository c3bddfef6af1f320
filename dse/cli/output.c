#include "dse/cli/output.h"

#include "machine/text.h"

#include <errno.h>
#include <stdio.h>

static bool is_database(const char *path) {
    static const char header[] = "SQLite format 3";
    g_autoptr(GMappedFile) file =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, false, NULL) : NULL;
    return file && g_mapped_file_get_length(file) >= sizeof header &&
           memcmp(g_mapped_file_get_contents(file), header, sizeof header) == 0;
}

bool le1_write_output(const char *path, const void *data, size_t bytes, GError **error) {
    if (is_database(path))
        return le1_fail(error, LE1_ERROR_INPUT, "%s is a database; name another file", path);
    g_autofree char *folder = g_path_get_dirname(path);
    if (!le1_make_folder(folder, error))
        return false;
    FILE *file = fopen(path, "wbe");
    if (!file)
        return le1_fail(error, LE1_ERROR_INPUT, "cannot write %s: %s", path, g_strerror(errno));
    bool written = fwrite(data, 1, bytes, file) == bytes;
    return (fclose(file) == 0 && written) ||
           le1_fail(error, LE1_ERROR_FAILED, "cannot write %s: %s", path, g_strerror(errno));
}
