// What the commands that simulate share: threads, the progress line, Ctrl-C and the final account.
#pragma once

#include "dse/cli/resolve.h"
#include "dse/sweep/sweep.h"

typedef struct {
    Le1Sweep sweep;
    GPtrArray *assignments;
    int64_t started_us, simulating_us, shown_us;
    double share_at_start;
    bool on_terminal, line_shown;
    uint64_t most_runs; // of a command that sweeps in rounds; otherwise 0
} Le1Session;

// Opens the store and reads --jobs and --max-cycles. From here on Ctrl-C stops sweeps cleanly.
bool le1_session_open(Le1Session *session, const Le1Options *options, GError **error);

// Gives it an assignment, with no machines yet, for each workload that the options name.
bool le1_session_add_workloads(Le1Session *session, const Le1Options *options, GError **error);

// Takes the progress line away, before other output.
void le1_session_clear_line(Le1Session *session);

// Says how many runs were simulated and reused.
void le1_session_account(Le1Session *session);

// Says what failed, and fails if anything did.
bool le1_session_check_failures(Le1Session *session, GError **error);

// Closes the store. After an interruption it then ends the process by that signal.
void le1_session_close(Le1Session *session);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Le1Session, le1_session_close)

// " --db PATH" as a shell needs it, or nothing for the default. The caller frees it.
char *le1_session_db_words(const Le1Session *session);

// `word` as a shell needs it, in quotes only if it must be. The caller frees it.
char *le1_shell_word(const char *word);
