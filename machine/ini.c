#include "machine/ini.h"

#include <string.h>

typedef struct {
    char *section;
    GHashTable *seen; // "section]key"
    Le1IniEntry *entry;
    void *data;
    unsigned line; // from 1
} Reader;

static bool read_line(Reader *reader, char *line, GError **error) {
    if (!*line || *line == '#' || *line == ';')
        return true;
    if (*line == '[' && g_str_has_suffix(line, "]")) {
        g_free(reader->section);
        reader->section = g_strstrip(g_ascii_strdown(line + 1, strlen(line) - 2));
        return reader->entry(reader->section, NULL, NULL, reader->line, reader->data, error);
    }
    char *equals = strchr(line, '=');
    if (!equals || equals == line)
        return le1_fail(error, LE1_ERROR_INPUT, "expected `key = value` or `[section]`");
    g_autofree char *key = g_strchomp(g_ascii_strdown(line, equals - line));
    if (!g_hash_table_add(reader->seen, g_strconcat(reader->section, "]", key, NULL)))
        return le1_fail(error, LE1_ERROR_INPUT, "\"%s\" is given twice", key);
    return reader->entry(reader->section, key, g_strchug(equals + 1), reader->line, reader->data,
                         error);
}

bool le1_ini_parse(const char *text, const char *origin, Le1IniEntry *entry, void *data,
                   GError **error) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Reader reader = {g_strdup(""), seen, entry, data};
    bool read = true;
    while (read && lines[reader.line])
        read = read_line(&reader, g_strstrip(lines[reader.line++]), error);
    g_free(reader.section);
    if (!read)
        g_prefix_error(error, "%s:%u: ", origin, reader.line);
    return read;
}
