// le1-dse sweep: what to run, where to run it, and the closing summary.
#include "dse/cli/command.h"
#include "dse/cli/rows.h"
#include "dse/cli/slurm.h"
#include "dse/sweep/task_file.h"
#include "machine/model.h"

enum { MAX_SHARDS = 100000, BEST_OF_ONE = 5, BEST_OF_SEVERAL = 3 };

typedef struct {
    unsigned shard, shards; // from 1; both 0 without --shard
    uint64_t slurm_tasks;
    unsigned presets;
    Le1Format format;
} Request;

static bool read_shard(const Le1Options *options, Request *request, GError **error) {
    const char *text = le1_option(options, "shard");
    if (!text)
        return true;
    g_auto(GStrv) parts = g_strsplit(text, "/", 2);
    guint64 shard, shards;
    if (!parts[1] ||
        !g_ascii_string_to_unsigned(g_strstrip(parts[1]), 10, 1, MAX_SHARDS, &shards, NULL) ||
        !g_ascii_string_to_unsigned(g_strstrip(parts[0]), 10, 1, shards, &shard, NULL)) {
        le1_fail(error, LE1_ERROR_INPUT, "\"%s\" is not K/N, with K from 1 to N and N at most %d",
                 text, MAX_SHARDS);
        return le1_option_blame(options, "shard", error);
    }
    request->shard = shard;
    request->shards = shards;
    return true;
}

static bool read_request(const Le1Options *options, Request *request, GError **error) {
    if (le1_option_given(options, "shard") && le1_option_given(options, "slurm"))
        return le1_fail(error, LE1_ERROR_INPUT, "give --shard or --slurm, not both");
    if (le1_option_given(options, "sbatch") && !le1_option_given(options, "slurm"))
        return le1_fail(error, LE1_ERROR_INPUT, "--sbatch goes with --slurm");
    return read_shard(options, request, error) &&
           le1_option_integer(options, "slurm", 1, MAX_SHARDS, &request->slurm_tasks, error) &&
           le1_options_presets(options, &request->presets, error) &&
           le1_option_format(options, false, &request->format, error);
}

static void announce(const Le1Session *session, const Request *request, const GArray *machines) {
    const Le1Assignment *first = session->assignments->pdata[0];
    unsigned baselines = first->machines[g_bit_nth_lsf(request->presets, -1)]->len - machines->len;
    g_autoptr(GString) line = g_string_new("Sweeping ");
    if (session->assignments->len == 1)
        g_string_append(line, first->source->version.bench);
    else
        g_string_append_printf(line, "%u workloads", session->assignments->len);
    g_string_append_printf(line, " on " LE1_COUNTED "%s", LE1_COUNT(machines->len, "machine"),
                           baselines ? " and the scalar baseline" : "");
    if (__builtin_popcount(request->presets) > 1)
        g_string_append_printf(line, ", under %d presets", __builtin_popcount(request->presets));
    if (request->shards)
        g_string_append_printf(line, ": part %u of %u", request->shard, request->shards);
    le1_say("%s.", line->str);
}

// Every shard plans the whole sweep, whatever it has stored, so that all of them deal alike.
static bool keep_shard(Le1Session *session, const Request *request, GError **error) {
    g_autoptr(GPtrArray) batches =
        le1_sweep_plan(&session->sweep, session->assignments, true, error);
    if (!batches)
        return false;
    g_autofree unsigned *shards = le1_batches_deal(batches, request->shards);
    le1_batches_keep_shard(batches, shards, request->shard - 1, session->assignments);
    return true;
}

static bool note_swept(const Le1Session *session, const Request *request, const GArray *machines,
                       GError **error) {
    sqlite3 *db = le1_store_db(session->sweep.store);
    bool noted = le1_sql_run(db, error,
                             "CREATE TEMP TABLE swept_workloads(bench, size, opt);"
                             "CREATE TEMP TABLE swept_machines(config TEXT, refill INTEGER,"
                             " PRIMARY KEY(config, refill))");
    for (unsigned i = 0; i < session->assignments->len; i++) {
        const Le1Assignment *assignment = session->assignments->pdata[i];
        for (Le1Preset preset = 0; noted && !assignment->error && preset < LE1_PRESET_COUNT;
             preset++)
            if (request->presets >> preset & 1)
                noted = le1_sql_run(db, error, "INSERT INTO swept_workloads VALUES(%Q, %u, %Q)",
                                    assignment->source->version.bench,
                                    assignment->source->version.size, le1_preset_name(preset));
    }
    g_autoptr(sqlite3_stmt) insert =
        noted ? le1_sql_prepare(db, error, "INSERT INTO swept_machines VALUES(?, ?)") : NULL;
    noted = insert;
    for (unsigned i = 0; noted && i < machines->len; i++) {
        const Le1Machine *machine = &g_array_index(machines, Le1Machine, i);
        sqlite3_bind_text(insert, 1, le1_machine_name(machine), -1, g_free);
        sqlite3_bind_int64(insert, 2, machine->refill);
        noted = le1_sql_execute(insert, error);
    }
    return noted;
}

// Ranks by cycles, which are exact, and within one size, preset and refill.
static bool show_best(const Le1Session *session, const Request *request, const GArray *machines,
                      GError **error) {
    sqlite3 *db = le1_store_db(session->sweep.store);
    if (!le1_sql_run(db, error, "BEGIN") ||
        !le1_sql_end(db, note_swept(session, request, machines, error), error))
        return false;
    bool several = session->assignments->len > 1 || __builtin_popcount(request->presets) > 1;
    g_autoptr(sqlite3_stmt) best = le1_sql_prepare(
        db, error,
        "SELECT bench, size, opt, refill, config, cycles, round(speedup, 2) AS speedup,"
        " round(time_us, 1) AS time_us, round(power_mw, 1) AS power_mw,"
        " round(area_rel, 2) AS area_rel, silicon"
        " FROM (SELECT w.rowid AS place, bench, size, opt, refill, config, cycles, speedup,"
        "  time_us, power_mw, area_rel, silicon,"
        "  row_number() OVER (PARTITION BY w.rowid, refill ORDER BY cycles, area_rel, config) AS "
        "rank"
        "  FROM swept_workloads w CROSS JOIN totals t USING(bench, size, opt)"
        "  WHERE EXISTS (SELECT 1 FROM swept_machines m"
        "   WHERE m.config = t.config AND m.refill = t.refill))"
        " WHERE rank <= %d ORDER BY place, refill, rank",
        several ? BEST_OF_SEVERAL : BEST_OF_ONE);
    le1_say("\nFewest cycles:");
    return best && le1_rows_of_statement(stdout, request->format, best, error);
}

// The options that make analysis read what this sweep stored.
static char *analysis_words(const Le1Session *session, const Le1Assignment *assignment,
                            const Request *request, const GArray *machines) {
    const Le1Version *version = &assignment->source->version;
    g_autofree char *db = le1_session_db_words(session);
    g_autofree char *bench = le1_shell_word(version->bench);
    GString *words = g_string_new(db);
    g_string_append_printf(words, " --bench %s", bench);
    if (version->size && !version->standard_size)
        g_string_append_printf(words, " --size %u", version->size);
    Le1Preset preset = g_bit_nth_msf(request->presets, -1);
    if (preset != LE1_PRESET_FULL)
        g_string_append_printf(words, " --opt %s", le1_preset_name(preset));
    uint32_t refill = g_array_index(machines, Le1Machine, 0).refill;
    if (refill != le1_machine_scalar().refill)
        g_string_append_printf(words, " --refill %u", refill);
    return g_string_free(words, false);
}

static bool conclude(Le1Session *session, const Request *request, const GArray *machines,
                     GError **error) {
    le1_session_account(session);
    const Le1Assignment *shown = NULL;
    for (unsigned i = 0; !shown && i < session->assignments->len; i++) {
        const Le1Assignment *assignment = session->assignments->pdata[i];
        shown = assignment->simulated + assignment->reused > 0 ? assignment : NULL;
    }
    if (!shown)
        return true;
    if (!show_best(session, request, machines, error))
        return false;
    g_autofree char *words = analysis_words(session, shown, request, machines);
    le1_say("\nTo see more:\n"
            "  le1-dse best%s --minimize time_us\n"
            "  le1-dse pareto%s --minimize time_us,area_rel\n"
            "  le1-dse plot%s",
            words, words, words);
    return true;
}

static bool write_models(const Le1Session *session, const GArray *machines, GError **error) {
    g_autofree char *folder = le1_store_beside(session->sweep.store, "models");
    return le1_models_write(folder, (const Le1Machine *)machines->data, machines->len, error);
}

static bool run_task(Le1Session *session, const char *path, GError **error) {
    if (!le1_task_read(path, session->sweep.store, session->assignments, error) ||
        !le1_sweep_run(&session->sweep, session->assignments, error))
        return false;
    le1_session_account(session);
    return le1_session_check_failures(session, error);
}

static bool run(const Le1Options *options, GError **error) {
    Request request = {0};
    g_auto(Le1Session) session = {0};
    if (!read_request(options, &request, error) || !le1_session_open(&session, options, error))
        return false;
    if (le1_option_given(options, "task"))
        return run_task(&session, le1_option(options, "task"), error);
    if (!le1_session_add_workloads(&session, options, error))
        return false;
    g_autoptr(GArray) machines = le1_options_machines_where(options, session.sweep.store, error);
    if (!machines)
        return false;
    for (unsigned i = 0; i < session.assignments->len; i++)
        for (Le1Preset preset = 0; preset < LE1_PRESET_COUNT; preset++)
            if (request.presets >> preset & 1)
                le1_assignment_want(session.assignments->pdata[i], preset, machines);
    if (!le1_sweep_check_customs(&session.sweep, session.assignments, machines, error))
        return false;
    announce(&session, &request, machines);

    bool submitted = false;
    bool swept = request.slurm_tasks
                     ? le1_slurm_submit(&session, options, request.slurm_tasks, &submitted, error)
                     : (!request.shards || keep_shard(&session, &request, error)) &&
                           le1_sweep_run(&session.sweep, session.assignments, error);
    return swept && write_models(&session, machines, error) &&
           (submitted || conclude(&session, &request, machines, error)) &&
           le1_session_check_failures(&session, error);
}

const Le1Command le1_command_sweep = {
    .name = "sweep",
    .summary = "Run workloads on many machines, and store the results",
    .examples = "sweep --bench bitonic\n"
                "sweep --bench bitonic,nbody --contexts 1,2,4,8,16 --width 2,4,8 --refill 0\n"
                "sweep sweeps/thesis.ini\n"
                "sweep --name blur --tag before -- ./blur in.ppm\n"
                "sweep --kernel scan.sim --where \"area_rel < 4\"\n"
                "sweep --bench thesis --slurm 16 --sbatch \"--partition short -c 8\"",
    .shared =
        LE1_WORKLOAD_OPTIONS " tag " LE1_MACHINE_OPTIONS " where opt tech max-cycles jobs format",
    .own =
        (const Le1Option[]){
            {"shard", "K/N", "Do only part K of N, from 1; merge joins the parts"},
            {"slurm", "N", "Submit the work as a Slurm array of N tasks, and a merge after it"},
            {"sbatch", "OPTIONS", "More options for sbatch, in one word"},
            {"task", "FILE", "Run one of the tasks that --slurm wrote", LE1_OPTION_PATH},
            {0}},
    .takes_program = true,
    .takes_sweep_file = true,
    .run = run,
};
