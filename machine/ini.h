// Files of `key = value` lines under optional `[section]` headings. GKeyFile would do, but it
// cannot name the line of a mistake.
#pragma once

#include "machine/error.h"

// Sections and keys come in lower case, and nothing has spaces around it. Before the first heading
// the section is "". A heading itself comes with a NULL key.
typedef bool Le1IniEntry(const char *section, const char *key, const char *value, unsigned line,
                         void *data, GError **error);

// Calls `entry` for each line of le1_read_text's `text` but blank ones. A # or ; that starts a
// word outside quotes starts a comment.
// A repeated key is refused. Any error starts with `origin` and the line's number.
bool le1_ini_parse(const char *text, const char *origin, Le1IniEntry *entry, void *data,
                   GError **error);

// A value may stand in quotes, as it would on the command line. The caller frees the result.
char *le1_ini_unquoted(const char *text);
