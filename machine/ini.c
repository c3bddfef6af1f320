#include "machine/ini.h"

#include <string.h>

typedef struct {
    char *section;
    GHashTable *seen; // "section]key"
    Le1IniEntry *entry;
    void *data;
    unsigned line; // from 1
} Reader;

char *le1_ini_unquoted(const char *text) {
    size_t length = strlen(text);
    bool quoted =
        (text[0] == '"' || text[0] == '\'') && strchr(text + 1, *text) == text + length - 1;
    return quoted ? g_strndup(text + 1, length - 2) : g_strdup(text);
}

// Word processors and web pages leave no-break spaces in what people paste.
static char *trim(char *text) {
    static const char no_break[] = "\u00a0";
    for (char *at = text; (at = strstr(at, no_break)); at += strlen(no_break))
        if ((at > text && at[-1] == ',') || at[strlen(no_break)] == ',')
            memset(at, ' ', strlen(no_break));
    while (g_str_has_prefix(g_strstrip(text), no_break))
        memset(text, ' ', strlen(no_break));
    while (g_str_has_suffix(g_strchomp(text), no_break))
        text[strlen(text) - strlen(no_break)] = '\0';
    return text;
}

static char *without_comment(char *line) {
    char quote = 0;
    for (char *c = line; *c; c++) {
        bool is_apostrophe = !quote && *c == '\'' && c > line && g_ascii_isalnum(c[-1]);
        if (*c == '"' || (*c == '\'' && !is_apostrophe))
            quote = !quote ? *c : quote == *c ? 0 : quote;
        if (!quote && (*c == '#' || *c == ';') && (c == line || g_ascii_isspace(c[-1]))) {
            *c = '\0';
            break;
        }
    }
    return trim(line);
}

static bool read_line(Reader *reader, char *line, GError **error) {
    if (!*line)
        return true;
    if (*line == '[' && g_str_has_suffix(line, "]")) {
        g_free(reader->section);
        reader->section = trim(g_ascii_strdown(line + 1, strlen(line) - 2));
        return reader->entry(reader->section, NULL, NULL, reader->line, reader->data, error);
    }
    char *equals = strchr(line, '=');
    if (!equals || equals == line)
        return le1_fail(error, LE1_ERROR_INPUT, "expected `key = value` or `[section]`");
    g_autofree char *key = trim(g_ascii_strdown(line, equals - line));
    if (!g_hash_table_add(reader->seen, g_strconcat(reader->section, "]", key, NULL)))
        return le1_fail(error, LE1_ERROR_INPUT, "\"%s\" is given twice", key);
    return reader->entry(reader->section, key, trim(equals + 1), reader->line, reader->data, error);
}

bool le1_ini_parse(const char *text, const char *origin, Le1IniEntry *entry, void *data,
                   GError **error) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Reader reader = {g_strdup(""), seen, entry, data};
    bool read = true;
    while (read && lines[reader.line])
        read = read_line(&reader, without_comment(trim(lines[reader.line++])), error);
    g_free(reader.section);
    if (!read)
        g_prefix_error(error, "%s:%u: ", origin, reader.line);
    return read;
}
