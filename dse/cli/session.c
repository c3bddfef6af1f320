#include "dse/cli/session.h"

#include "dse/cli/command.h"

#include <inttypes.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum { MAX_JOBS = 1024, REDRAW_US = 100000, CAUSES_SHOWN = 5 };

static volatile sig_atomic_t interruption;

static void note_interruption(int number) {
    interruption = number;
}

// Slurm and containers give a process fewer cores than its host has.
static unsigned usable_cores(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (unsigned)CPU_COUNT(&cores)
                                                           : g_get_num_processors();
}

static char *duration(double seconds) {
    unsigned whole = (unsigned)MIN(seconds, 1e9);
    return seconds < 10     ? g_strdup_printf("%.1f s", seconds)
           : seconds < 100  ? g_strdup_printf("%u s", whole)
           : seconds < 3600 ? g_strdup_printf("%u min %u s", whole / 60, whole % 60)
                            : g_strdup_printf("%u h %u min", whole / 3600, whole / 60 % 60);
}

static void draw_progress(Le1Session *session, const Le1Progress *progress, int64_t now) {
    bool in_rounds = session->most_runs > 0;
    uint64_t finished = 0, wanted = in_rounds ? session->most_runs : progress->wanted;
    for (unsigned i = 0; i < session->assignments->len; i++) {
        const Le1Assignment *assignment = session->assignments->pdata[i];
        finished += assignment->reused + assignment->simulated + assignment->failed;
    }
    double share = in_rounds ? (double)finished / (double)wanted : progress->share_done;
    fprintf(stderr, "\r%" PRIu64 " of %" PRIu64 " runs", MIN(finished, wanted), wanted);
    if (progress->preparing && !(in_rounds && finished)) {
        fprintf(stderr, ", preparing " LE1_COUNTED, LE1_COUNT(progress->preparing, "workload"));
        session->simulating_us = now;
        session->share_at_start = share;
    } else if (share > session->share_at_start + 0.01) {
        double elapsed = (double)(now - session->simulating_us) / G_USEC_PER_SEC;
        g_autofree char *left =
            duration(elapsed * MAX(1 - share, 0) / (share - session->share_at_start));
        fprintf(stderr, ", %.0f%% of the work, about %s left", 100 * MIN(share, 1), left);
    }
    fputs("\033[K", stderr);
    session->line_shown = true;
}

static bool watch(const Le1Progress *progress, void *data) {
    Le1Session *session = data;
    int64_t now = g_get_monotonic_time();
    if (session->on_terminal && now - session->shown_us >= REDRAW_US) {
        session->shown_us = now;
        draw_progress(session, progress, now);
    }
    return !interruption;
}

bool le1_session_open(Le1Session *session, const Le1Options *options, GError **error) {
    int64_t now = g_get_monotonic_time();
    *session = (Le1Session){.sweep = {.watch = watch, .data = session},
                            .assignments = le1_assignments_new(),
                            .started_us = now,
                            .simulating_us = now,
                            .shown_us = now,
                            .on_terminal = isatty(STDERR_FILENO)};
    uint64_t jobs = usable_cores();
    if (!le1_option_integer(options, "jobs", 1, MAX_JOBS, &jobs, error) ||
        !le1_options_max_cycles(options, &session->sweep.max_cycles, error))
        return false;
    session->sweep.jobs = jobs;
    session->sweep.store = le1_options_store(options, LE1_STORE_ANY, error);
    le1_catch_interruptions(note_interruption);
    return session->sweep.store;
}

bool le1_session_add_workloads(Le1Session *session, const Le1Options *options, GError **error) {
    g_autoptr(GPtrArray) sources = le1_options_sources(options, session->sweep.store, error);
    while (sources && sources->len)
        g_ptr_array_add(session->assignments,
                        le1_assignment_new(g_ptr_array_steal_index(sources, 0)));
    return sources;
}

void le1_session_clear_line(Le1Session *session) {
    if (session->line_shown)
        fputs("\r\033[K", stderr);
    session->line_shown = false;
}

void le1_session_account(Le1Session *session) {
    uint64_t simulated = 0, reused = 0, unverified = 0;
    for (unsigned i = 0; i < session->assignments->len; i++) {
        const Le1Assignment *assignment = session->assignments->pdata[i];
        simulated += assignment->simulated;
        reused += assignment->reused;
        unverified += assignment->unverified;
    }
    g_autofree char *time =
        duration((double)(g_get_monotonic_time() - session->started_us) / G_USEC_PER_SEC);
    le1_session_clear_line(session);
    le1_say("Simulated " LE1_COUNTED " and found %" PRIu64 " already in %s, in %s.",
            LE1_COUNT(simulated, "run"), reused, le1_store_path(session->sweep.store), time);
    if (unverified)
        le1_say("The outputs of " LE1_COUNTED " could not be checked; they have verified = 0.",
                LE1_COUNT(unverified, "run"));
}

static void say_causes(const Le1Session *session, const Le1Assignment *assignment) {
    const Le1Version *version = &assignment->source->version;
    g_auto(GStrv) lines = le1_sql_texts(
        le1_store_db(session->sweep.store), NULL,
        "SELECT format('%%s failed on %%s%%s: %%s', bench, min(config),"
        " iif(count(*) > 1, format(' and %%d more', count(*) - 1), ''), cause) FROM failures"
        " WHERE bench = %Q AND size = %u GROUP BY cause ORDER BY max(date) DESC LIMIT %d",
        version->bench, version->size, CAUSES_SHOWN);
    for (char **line = lines; line && *line; line++)
        le1_say("%s", *line);
}

bool le1_session_check_failures(Le1Session *session, GError **error) {
    uint64_t runs = 0, workloads = 0;
    le1_session_clear_line(session);
    for (unsigned i = 0; i < session->assignments->len; i++) {
        const Le1Assignment *assignment = session->assignments->pdata[i];
        if (assignment->error)
            le1_say("%s could not be recorded: %s", assignment->source->version.bench,
                    assignment->error->message);
        if (assignment->failed)
            say_causes(session, assignment);
        workloads += assignment->error != NULL;
        runs += assignment->failed;
    }
    g_autofree char *db = le1_session_db_words(session);
    return runs + workloads == 0 ||
           le1_fail(error, LE1_ERROR_FAILED,
                    LE1_COUNTED " failed; see: le1-dse query%s \"select * from failures\"",
                    LE1_COUNT(workloads ? workloads : runs, workloads ? "workload" : "run"), db);
}

void le1_session_close(Le1Session *session) {
    le1_session_clear_line(session);
    g_clear_pointer(&session->assignments, g_ptr_array_unref);
    g_clear_pointer(&session->sweep.store, le1_store_close);
    if (interruption) {
        le1_say("Interrupted. Finished results are stored, and the same command does the rest.");
        raise(interruption);
    }
}

char *le1_shell_word(const char *word) {
    static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "+,-./:=@_";
    return *word && !word[strspn(word, plain)] ? g_strdup(word) : g_shell_quote(word);
}

char *le1_session_db_words(const Le1Session *session) {
    const char *path = le1_store_path(session->sweep.store);
    g_autofree char *word = le1_shell_word(path);
    return g_str_equal(path, LE1_DEFAULT_DB) ? g_strdup("") : g_strconcat(" --db ", word, NULL);
}
