#include "dse/sweep/bench_name.h"

#include "dse/sweep/benchmarks.h"
#include "machine/text.h"

void le1_bench_name_clear(Le1BenchName *name) {
    g_free(name->bench);
    g_free(name->version);
    g_free(name->kernel);
}

static const char *skip_spaces(const char *text) {
    return text + strspn(text, " \t");
}

const char *le1_leading_name(const char *text, char **names, const char *marks) {
    const char *best = NULL;
    for (; *names; names++) {
        size_t length = strlen(*names);
        if (g_ascii_strncasecmp(text, *names, length) != 0 ||
            !strchr(marks, *skip_spaces(text + length)))
            continue;
        if (!best || length > strlen(best) ||
            (length == strlen(best) && g_str_has_prefix(text, *names)))
            best = *names;
    }
    return best;
}

// Takes one of `known` from the start of `*text`, or else all before the first of `marks`.
static char *take_word(const char **text, char **known, const char *marks) {
    const char *start = skip_spaces(*text), *name = le1_leading_name(start, known, marks);
    size_t length = name ? strlen(name) : strcspn(start, marks);
    *text = skip_spaces(start + length);
    return name ? g_strdup(name) : g_strchomp(g_strndup(start, length));
}

static bool take_mark(const char **text, char mark) {
    bool found = **text == mark;
    *text += found;
    return found;
}

static bool take_bench(sqlite3 *db, const char **text, Le1BenchName *name, GError **error) {
    g_auto(GStrv) users = le1_sql_texts(db, error,
                                        "SELECT bench FROM versions WHERE size = 0"
                                        " UNION SELECT bench FROM failures WHERE size = 0");
    if (!users)
        return false;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)users);
    for (const Le1Benchmark *benchmark = le1_benchmarks; benchmark->name; benchmark++)
        g_strv_builder_add(builder, benchmark->name);
    g_strv_builder_add_many(builder, "thesis", "all", NULL);
    g_auto(GStrv) known = g_strv_builder_end(builder);
    name->bench = take_word(text, known, "@/:");
    return g_strv_contains((const char *const *)known, name->bench) ||
           le1_fail_unknown(error, "workload", name->bench, (const char *const *)known);
}

static bool take_version(sqlite3 *db, const char **text, Le1BenchName *name, GError **error) {
    g_auto(GStrv) tags =
        le1_sql_texts(db, error, "SELECT tag FROM tags WHERE bench = %Q", name->bench);
    name->version = tags ? take_word(text, tags, "/:") : NULL;
    return tags;
}

static bool read_weight(const char *text, double *weight, GError **error) {
    char *end;
    *weight = g_ascii_strtod(text, &end);
    return (!*skip_spaces(end) && *weight >= 1e-9 && *weight <= 1e9) ||
           le1_fail(error, LE1_ERROR_INPUT, "the weight \"%s\" is not a number from 1e-9 to 1e9",
                    text);
}

bool le1_bench_name_parse(Le1Store *store, const char *typed, Le1BenchName *name, GError **error) {
    sqlite3 *db = le1_store_db(store);
    *name = (Le1BenchName){.weight = 1};
    if (!take_bench(db, &typed, name, error) ||
        (take_mark(&typed, '@') && !take_version(db, &typed, name, error)))
        return false;
    if (take_mark(&typed, '/'))
        name->kernel = take_word(&typed, (char *[]){NULL}, ":");
    return !take_mark(&typed, ':') || read_weight(typed, &name->weight, error);
}
