// Each task has a database, a task file and a log in the folder DATABASE.shards. No database is
// ever open on two hosts at once, which SQLite's write-ahead log could not survive.
#include "dse/cli/slurm.h"

#include "dse/cli/command.h"
#include "dse/sweep/task_file.h"

typedef struct {
    const Le1Options *options;
    Le1Store *store;
    char *folder, *tool; // absolute
    GStrv user_words;    // for sbatch
} Submission;

static void submission_clear(Submission *submission) {
    g_free(submission->folder);
    g_free(submission->tool);
    g_strfreev(submission->user_words);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Submission, submission_clear)

static char *shard_path(const Submission *submission, unsigned task, const char *suffix) {
    return g_strdup_printf("%s/%u.%s", submission->folder, task, suffix);
}

// Collects what earlier tasks finished, in case their merge never ran.
static bool merge_earlier(const Submission *submission, GError **error) {
    for (unsigned task = 1;; task++) {
        g_autofree char *path = shard_path(submission, task, "db");
        uint64_t added = 0;
        if (!g_file_test(path, G_FILE_TEST_EXISTS))
            return true;
        if (!le1_store_merge(submission->store, path, &added, error))
            return false;
    }
}

static bool write_task(const Submission *submission, unsigned task, const GPtrArray *assignments,
                       GError **error) {
    g_autofree char *database = shard_path(submission, task, "db");
    g_autofree char *path = shard_path(submission, task, "task");
    g_autoptr(Le1Store) shard = le1_store_open(database, LE1_STORE_ANY, error);
    return shard && le1_task_write(path, assignments, submission->store, shard, error);
}

// Submits a shell command, and gives its job's number. The user's options come after the defaults,
// which they may replace, and before `needed`, which they may not.
static char *submit(const Submission *submission, const char *log, const char *needed,
                    const char *command, GError **error) {
    g_auto(GStrv) around_percents = g_strsplit(submission->folder, "%", 0);
    g_autofree char *folder = g_strjoinv("%%", around_percents);
    g_autofree char *output = g_strdup_printf("--output=%s/%s.log", folder, log);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "sbatch", "--job-name=le1-dse", output, NULL);
    if (submission->user_words)
        g_strv_builder_addv(builder, (const char **)submission->user_words);
    g_strv_builder_add_many(builder, "--parsable", needed, "--wrap", command, NULL);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    g_autofree char *answer = NULL;
    int status;
    if (!g_spawn_sync(NULL, words, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &answer, NULL, &status,
                      error))
        return NULL;
    size_t digits = strspn(answer, G_CSET_DIGITS);
    if (digits > 0) // even if it failed: with --wait its status is the job's
        return g_strndup(answer, digits);
    le1_fail(error, LE1_ERROR_FAILED, "sbatch did not take the job");
    return NULL;
}

static char *submit_array(const Submission *submission, unsigned tasks, GError **error) {
    g_autofree char *folder = le1_shell_word(submission->folder);
    g_autoptr(GString) command = g_string_new(NULL);
    g_string_printf(command,
                    "exec %s sweep --db %s/$SLURM_ARRAY_TASK_ID.db"
                    " --task %s/$SLURM_ARRAY_TASK_ID.task",
                    submission->tool, folder, folder);
    static const char *const passed_on[] = {"jobs", "max-cycles"};
    for (size_t i = 0; i < G_N_ELEMENTS(passed_on); i++) {
        const char *value = le1_option(submission->options, passed_on[i]);
        g_autofree char *word = value ? le1_shell_word(value) : NULL;
        if (word)
            g_string_append_printf(command, " --%s %s", passed_on[i], word);
    }
    g_autofree char *array = g_strdup_printf("--array=1-%u", tasks);
    return submit(submission, "%a", array, command->str, error);
}

// With `afterok`, a killed task would leave the merge pending for ever.
static char *submit_merge(const Submission *submission, const char *array, GError **error) {
    g_autofree char *path = g_canonicalize_filename(le1_store_path(submission->store), NULL);
    g_autofree char *database = le1_shell_word(path);
    g_autofree char *folder = le1_shell_word(submission->folder);
    g_autofree char *command =
        g_strdup_printf("exec %s merge --db %s %s/*.db", submission->tool, database, folder);
    g_autofree char *dependency = g_strconcat("--dependency=afterany:", array, NULL);
    return submit(submission, "merge", dependency, command, error);
}

static bool prepare(Submission *submission, GError **error) {
    g_autofree char *sbatch = g_find_program_in_path("sbatch");
    if (!sbatch)
        return le1_fail(error, LE1_ERROR_INPUT, "--slurm needs Slurm's sbatch on the PATH");
    const char *words = le1_option(submission->options, "sbatch");
    g_autoptr(GError) failure = NULL;
    if (words && !g_shell_parse_argv(words, NULL, &submission->user_words, &failure))
        return le1_fail(error, LE1_ERROR_INPUT, "--sbatch: %s", failure->message);
    g_autofree char *folder = g_strconcat(le1_store_path(submission->store), ".shards", NULL);
    submission->folder = g_canonicalize_filename(folder, NULL);
    g_autofree char *tool = g_file_read_link("/proc/self/exe", error);
    submission->tool = tool ? le1_shell_word(tool) : NULL;
    return tool;
}

bool le1_slurm_submit(Le1Session *session, const Le1Options *options, unsigned count,
                      bool *submitted, GError **error) {
    g_auto(Submission) submission = {options, session->sweep.store};
    if (!prepare(&submission, error) || !merge_earlier(&submission, error))
        return false;
    g_autoptr(GPtrArray) batches =
        le1_sweep_plan(&session->sweep, session->assignments, false, error);
    le1_session_clear_line(session);
    *submitted = batches && batches->len > 0;
    if (!*submitted)
        return batches;

    unsigned tasks = MIN(count, batches->len), runs = 0;
    for (unsigned i = 0; i < batches->len; i++)
        runs += ((Le1Batch *)batches->pdata[i])->machines->len;
    g_autofree unsigned *shards = le1_batches_deal(batches, tasks);
    for (unsigned shard = 0; shard < tasks; shard++) {
        le1_batches_keep_shard(batches, shards, shard, session->assignments);
        if (!write_task(&submission, shard + 1, session->assignments, error))
            return false;
    }
    le1_store_release(submission.store);
    g_autofree char *array = submit_array(&submission, tasks, error);
    g_autofree char *merge = array ? submit_merge(&submission, array, error) : NULL;
    if (merge)
        le1_say("Submitted " LE1_COUNTED " as job %s, of " LE1_COUNTED ". Job %s will merge them "
                "into %s.\nLogs go to %s. If a task is lost, this command submits what is missing.",
                LE1_COUNT(runs, "run"), array, LE1_COUNT(tasks, "task"), merge,
                le1_store_path(submission.store), submission.folder);
    return merge;
}
