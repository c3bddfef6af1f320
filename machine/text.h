// Users' files and words, read the same way everywhere.
#pragma once

#include "machine/error.h"

// A whole file, or LE1_ERROR_LIMIT as soon as it passes `max_bytes`. Pipes work too.
GBytes *le1_read_file(const char *path, size_t max_bytes, GError **error);

// A text file without its byte-order mark, and with "\n" for every kind of line end. A file with
// NUL bytes (binary, or UTF-16) is refused. The caller frees the text.
char *le1_read_text(const char *path, size_t max_bytes, GError **error);

// Creates a folder and those above it, unless they exist.
bool le1_make_folder(const char *path, GError **error);

// The items of a comma-separated list, without spaces around them and without empty ones.
// The caller frees them with g_strfreev.
char **le1_split_list(const char *list);

// The one of the NULL-terminated `names` that `typed` is most likely a slip for, or NULL.
const char *le1_nearest(const char *typed, const char *const *names);

// Fails with `unknown WHAT "TYPED"`, and the nearest of `names` or else all of them.
bool le1_fail_unknown(GError **error, const char *what, const char *typed,
                      const char *const *names);
