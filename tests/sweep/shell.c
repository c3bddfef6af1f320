#include "tests/sweep/shell.h"

#include <glib/gstdio.h>
#include <sys/wait.h>

static GStringChunk *texts;
static const char *last_messages;

int enter_folder(void **state) {
    g_autofree char *path = g_strconcat(LE1_BUILD_DIR ":", g_getenv("PATH"), NULL);
    g_setenv("PATH", path, true);
    texts = g_string_chunk_new(4096);
    *state = g_dir_make_tmp("le1 sweep é XXXXXX", NULL);
    return *state ? g_chdir(*state) : -1;
}

int leave_folder(void **state) {
    g_autofree char *folder = *state;
    g_autofree char *quoted = g_shell_quote(folder);
    int status = g_chdir("/");
    run(0, "rm -rf %s", quoted);
    g_string_chunk_free(texts);
    return status;
}

const char *run(int status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *command = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *out = NULL;
    g_autofree char *err = NULL;
    int ended;
    assert_true(g_spawn_sync(NULL, (char *[]){"bash", "-c", command, NULL}, NULL,
                             G_SPAWN_SEARCH_PATH, NULL, NULL, &out, &err, &ended, NULL));
    int got = WIFEXITED(ended) ? WEXITSTATUS(ended) : 128 + WTERMSIG(ended);
    if (got != status)
        fail_msg("%s\nexited with %d, not %d:\n%s%s", command, got, status, out, err);
    last_messages = g_string_chunk_insert(texts, err);
    return g_string_chunk_insert(texts, g_strchomp(out));
}

const char *messages(void) {
    return last_messages;
}

const char *ask(const char *sql) {
    g_autofree char *quoted = g_shell_quote(sql);
    return run(0, "set -o pipefail; le1-dse query --format csv %s | tail -n +2", quoted);
}

const char *all_rows(const char *database) {
    const char *rows =
        run(0,
            "set -eo pipefail; for view in results totals launches; do"
            " le1-dse query --db %s --format csv \"select * from $view\" | sort; done",
            database);
    assert_contains(rows, "1C-1W-1A-1M-1L-1B");
    return rows;
}

void write_file(const char *path, const char *text) {
    assert_true(g_file_set_contents(path, text, -1, NULL));
}

void write_kernel(const char *name, const char *body) {
    g_autofree char *source_path = g_strconcat(name, ".cl", NULL);
    g_autofree char *launch_path = g_strconcat(name, ".sim", NULL);
    g_autofree char *source =
        g_strdup_printf("kernel void work(global int *out, global const int *in) {\n"
                        "    int i = get_global_id(0);\n%s\n}\n",
                        body);
    g_autofree char *launch = g_strdup_printf(
        "%s\nwork\n256 1 1\n16 1 1\n<size=1024 fill=0 dump>\n<size=1024 range=1:1:256>\n",
        source_path);
    write_file(source_path, source);
    write_file(launch_path, launch);
}

void assert_contains(const char *text, const char *part) {
    if (!strstr(text, part))
        fail_msg("\"%s\" is not in:\n%.2000s", part, text);
}
