#include "machine/text.h"

#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static void fail_to_read(GError **error, const char *path, int cause) {
    le1_fail(error, LE1_ERROR_INPUT, "cannot read %s: %s", path, g_strerror(cause));
}

GBytes *le1_read_file(const char *path, size_t max_bytes, GError **error) {
    FILE *file = fopen(path, "rbe");
    if (!file) {
        fail_to_read(error, path, errno);
        return NULL;
    }
    // A file that tells its size is refused unread. A pipe's size shows only in reading.
    struct stat status;
    bool too_large = fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode) &&
                     (uint64_t)status.st_size > max_bytes;
    g_autoptr(GString) bytes = g_string_new(NULL);
    char chunk[1 << 16];
    size_t count = 0;
    while (!too_large && (count = fread(chunk, 1, sizeof chunk, file)) > 0) {
        g_string_append_len(bytes, chunk, (gssize)count);
        too_large = bytes->len > max_bytes;
    }
    int cause = ferror(file) ? errno : 0;
    fclose(file);
    if (cause) {
        fail_to_read(error, path, cause);
        return NULL;
    }
    if (too_large) {
        le1_fail(error, LE1_ERROR_LIMIT, "%s is larger than the limit of %zu bytes", path,
                 max_bytes);
        return NULL;
    }
    return g_string_free_to_bytes(g_steal_pointer(&bytes));
}

char *le1_read_text(const char *path, size_t max_bytes, GError **error) {
    g_autoptr(GBytes) bytes = le1_read_file(path, max_bytes, error);
    if (!bytes)
        return NULL;
    size_t length = 0;
    const char *raw = g_bytes_get_data(bytes, &length);
    if (length > 0 && memchr(raw, 0, length)) {
        le1_fail(error, LE1_ERROR_INPUT,
                 "%s holds NUL bytes: it is not text, or it is UTF-16; save it as UTF-8", path);
        return NULL;
    }
    char *text = g_malloc(length + 1), *end = text;
    for (size_t i = length >= 3 && memcmp(raw, "\xef\xbb\xbf", 3) == 0 ? 3 : 0; i < length; i++) {
        if (raw[i] != '\r')
            *end++ = raw[i];
        else if (i + 1 == length || raw[i + 1] != '\n')
            *end++ = '\n';
    }
    *end = '\0';
    return text;
}

bool le1_make_folder(const char *path, GError **error) {
    if (g_mkdir_with_parents(path, 0777) == 0)
        return true;
    int cause = errno;
    return le1_fail(error, cause == ENOSPC || cause == EDQUOT ? LE1_ERROR_FAILED : LE1_ERROR_INPUT,
                    "cannot create %s: %s", path, g_strerror(cause));
}

char **le1_split_list(const char *list) {
    char **items = g_strsplit(list, ",", -1), **kept = items;
    for (char **item = items; *item; item++) {
        if (*g_strstrip(*item))
            *kept++ = *item;
        else
            g_free(*item);
    }
    *kept = NULL;
    return items;
}

enum { MAX_COMPARED = 64 };

// How many letters must be added, dropped, changed or swapped, whatever their case.
static unsigned edit_distance(const char *a, const char *b) {
    size_t rows = strnlen(a, MAX_COMPARED), columns = strnlen(b, MAX_COMPARED);
    unsigned cost[MAX_COMPARED + 1][MAX_COMPARED + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            bool same = g_ascii_tolower(a[i - 1]) == g_ascii_tolower(b[j - 1]);
            cost[i][j] = MIN(MIN(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + !same);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = MIN(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[rows][columns];
}

const char *le1_nearest(const char *typed, const char *const *names) {
    size_t length = strnlen(typed, MAX_COMPARED);
    unsigned tolerated = 1 + length / 4, best = tolerated + 1;
    const char *nearest = NULL;
    for (; *names; names++) {
        unsigned distance = edit_distance(typed, *names);
        if (length >= 3 && g_ascii_strncasecmp(typed, *names, MIN(length, strlen(*names))) == 0)
            distance = MIN(distance, tolerated); // one is the other cut short
        if (distance < best) {
            best = distance;
            nearest = *names;
        }
    }
    return nearest;
}

bool le1_fail_unknown(GError **error, const char *what, const char *typed,
                      const char *const *names) {
    const char *nearest = le1_nearest(typed, names);
    if (nearest)
        return le1_fail(error, LE1_ERROR_INPUT, "unknown %s \"%s\"; did you mean \"%s\"?", what,
                        typed, nearest);
    g_autofree char *choices = g_strjoinv(", ", (char **)names);
    return le1_fail(error, LE1_ERROR_INPUT, "unknown %s \"%s\"; %s%s", what, typed,
                    *names ? "the choices are " : "there are none", choices);
}
