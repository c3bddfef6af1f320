#include "tests/machine/support.h"

#include <glib/gstdio.h>
#include <string.h>

Le1Machine named(const char *name) {
    Le1Machine machine;
    assert_true(le1_machine_parse(name, &machine, NULL));
    return machine;
}

void assert_named(const Le1Machine *machine, const char *name) {
    g_autofree char *actual = le1_machine_name(machine);
    assert_string_equal(actual, name);
}

void assert_says(GError **error, const char *text) {
    if (!*error)
        fail_msg("no error, where \"%s\" was expected", text);
    else if (!strstr((*error)->message, text))
        fail_msg("\"%s\" does not say \"%s\"", (*error)->message, text);
    g_clear_error(error);
}

char *make_folder(void) {
    char *folder = g_dir_make_tmp("le1 modèle XXXXXX", NULL);
    assert_non_null(folder);
    return folder;
}

void remove_folder(const char *folder) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name = NULL; (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        assert_int_equal(g_remove(path), 0);
    }
    assert_int_equal(g_rmdir(folder), 0);
}

char *write_file(const char *folder, const char *name, const char *bytes, gssize length) {
    char *path = g_build_filename(folder, name, NULL);
    assert_true(g_file_set_contents(path, bytes, length, NULL));
    return path;
}
