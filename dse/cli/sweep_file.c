// Sweep files: a [sweep] group whose keys are the long options, and `program` for what follows --.
#include "dse/cli/parse.h"

#include "machine/ini.h"
#include "machine/text.h"

enum { MAX_FILE_BYTES = 16 << 20 };

typedef struct {
    Le1Options *options;
    const char *path, *folder;
    bool in_group;
} Reader;

static char *beside_file(const Reader *reader, const char *path) {
    return g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(reader->folder, path, NULL);
}

// Paths are relative to the file, so that a study can be run from anywhere.
static char *resolve_paths(const Reader *reader, const Le1Option *option, const char *text) {
    if (option->kind == LE1_OPTION_PATH)
        return beside_file(reader, text);
    if (!g_str_equal(option->name, "config"))
        return g_strdup(text);
    g_auto(GStrv) items = le1_split_list(text);
    for (char **item = items; *item; item++) {
        char *path = beside_file(reader, *item);
        bool is_model = g_file_test(path, G_FILE_TEST_IS_REGULAR);
        g_free(is_model ? *item : path);
        *item = is_model ? path : *item;
    }
    return g_strjoinv(",", items);
}

static bool read_program(Reader *reader, const char *text, GError **error) {
    g_auto(GStrv) words = NULL;
    g_autoptr(GError) failure = NULL;
    if (!g_shell_parse_argv(text, NULL, &words, &failure))
        return le1_fail(error, LE1_ERROR_INPUT, "program: %s", failure->message);
    if (!reader->options->program)
        reader->options->program = g_steal_pointer(&words);
    return true;
}

static bool read_entry(const char *group, const char *key, const char *value, unsigned line,
                       void *data, GError **error) {
    Reader *reader = data;
    reader->in_group = g_str_equal(group, "sweep");
    if (!reader->in_group)
        return *group
                   ? le1_fail(error, LE1_ERROR_INPUT, "the only group is [sweep], not [%s]", group)
                   : le1_fail(error, LE1_ERROR_INPUT, "the line [sweep] must come first");
    if (!key)
        return true;
    if (g_str_equal(key, "program"))
        return read_program(reader, value, error);

    const Le1Option *option = le1_options_find(reader->options, "key", "", key, error);
    if (!option)
        return false;
    g_autofree char *text = le1_ini_unquoted(value);
    if (text[strspn(text, " \t,")] == '\0')
        return le1_fail(error, LE1_ERROR_INPUT, "%s has an empty value", key);
    if (!option->value && g_ascii_strcasecmp(text, "true") != 0)
        return le1_fail(error, LE1_ERROR_INPUT, "%s can only be true; leave it out for false", key);
    if (!le1_option_given(reader->options, key)) {
        g_autofree char *resolved = resolve_paths(reader, option, text);
        g_autofree char *origin = g_strdup_printf("%s:%u: %s", reader->path, line, key);
        le1_options_set(reader->options, option, resolved, origin);
    }
    return true;
}

bool le1_options_read_file(Le1Options *options, const char *path, GError **error) {
    g_autofree char *text = le1_read_text(path, MAX_FILE_BYTES, error);
    g_autofree char *folder = g_path_get_dirname(path);
    Reader reader = {options, path, folder};
    return text && le1_ini_parse(text, path, read_entry, &reader, error) &&
           (reader.in_group || le1_fail(error, LE1_ERROR_INPUT, "%s has no [sweep] group", path));
}
