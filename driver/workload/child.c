#include "driver/workload/child.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>

enum { KEPT_BYTES = 2048, KEPT_LINES = 12 };

struct Le1Child {
    GPid parent, pid; // it leads a process group of its own
    int output;       // -1 after its end
    int lifeline[2];  // a pipe that is never written: when our end closes, the group is killed
    GString *tail;
    int status;
};

// Runs between fork and exec.
static void tie_to_parent(void *data) {
    const Le1Child *child = data;
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != child->parent)
        _exit(1);
    int lifeline = child->lifeline[0];
    fcntl(lifeline, F_SETOWN, -getpid());
    fcntl(lifeline, F_SETSIG, SIGKILL);
    fcntl(lifeline, F_SETFL, O_ASYNC);
    fcntl(lifeline, F_SETFD, 0);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

// A file is opened afresh, so that each run reads all of it. -1 for no input.
static int open_input(void) {
    struct stat status;
    if (fstat(STDIN_FILENO, &status) != 0 || isatty(STDIN_FILENO))
        return -1;
    return S_ISREG(status.st_mode) ? open("/proc/self/fd/0", O_RDONLY | O_CLOEXEC)
                                   : fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3);
}

Le1Child *le1_child_start(const char *const *argv, char **environment, bool shares_input,
                          GError **error) {
    g_autoptr(Le1Child) child = g_new0(Le1Child, 1);
    *child = (Le1Child){getpid(), 0, -1, {-1, -1}, g_string_new(NULL)};
    int output[2];
    if (!g_unix_open_pipe(child->lifeline, FD_CLOEXEC, error) ||
        !g_unix_open_pipe(output, FD_CLOEXEC, error))
        return NULL;
    child->output = output[0];
    int input = shares_input ? open_input() : -1;
    g_autoptr(GError) failure = NULL;
    bool started = g_spawn_async_with_fds(
        NULL, (char **)argv, environment, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD,
        tie_to_parent, child, &child->pid, input, output[1], output[1], &failure);
    close(output[1]);
    if (input >= 0)
        close(input);
    if (!started) {
        le1_fail(error, LE1_ERROR_INPUT, "%s", failure->message);
        return NULL;
    }
    return g_steal_pointer(&child);
}

void le1_child_free(Le1Child *child) {
    if (child->pid > 0) {
        kill(-child->pid, SIGKILL); // not yet reaped, so the number is still its own
        while (waitpid(child->pid, NULL, 0) < 0 && errno == EINTR)
            continue;
    }
    const int fds[] = {child->output, child->lifeline[0], child->lifeline[1]};
    for (size_t i = 0; i < G_N_ELEMENTS(fds); i++)
        if (fds[i] >= 0)
            close(fds[i]);
    g_string_free(child->tail, TRUE);
    g_free(child);
}

// Reads what one full pipe holds, at most.
static void collect(Le1Child *child, int milliseconds) {
    struct pollfd ready = {child->output, POLLIN};
    if (poll(&ready, 1, child->output < 0 ? MIN(milliseconds, 1) : milliseconds) <= 0)
        return;
    char data[65536];
    ssize_t bytes = read(child->output, data, sizeof data);
    if (bytes == 0) {
        close(child->output);
        child->output = -1;
    } else if (bytes > 0) {
        g_string_append_len(child->tail, data, bytes);
        if (child->tail->len > KEPT_BYTES)
            g_string_erase(child->tail, 0, child->tail->len - KEPT_BYTES);
    }
}

bool le1_child_wait(Le1Child *child, int milliseconds) {
    collect(child, milliseconds);
    siginfo_t end = {0};
    if (waitid(P_PID, child->pid, &end, WEXITED | WNOHANG | WNOWAIT) != 0)
        child->status = 255; // someone else has reaped it
    else if (end.si_pid == 0)
        return false;
    else
        child->status = end.si_code == CLD_EXITED ? end.si_status : -end.si_status;
    collect(child, 0);
    return true;
}

int le1_child_status(const Le1Child *child) {
    return child->status;
}

char *le1_child_last_words(const Le1Child *child) {
    g_autofree char *text = g_strchomp(g_utf8_make_valid(child->tail->str, child->tail->len));
    const char *start = text + strlen(text);
    for (int lines = 0; start > text; start--)
        if (start[-1] == '\n' && ++lines == KEPT_LINES)
            break;
    return g_strdup(start);
}
