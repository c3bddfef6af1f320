// Writes results and failures.
#include "dse/store/internal.h"

#define AXIS_PARAMETER(...) ", ?"
#define COUNTER_PARAMETER(name) ", ?"
#define MEASURE_PARAMETERS ", ?, ?, ?" LE1_COUNTERS(COUNTER_PARAMETER)

// X(name, SQL). Those that name the version or the preset get them as ?1 and ?2.
// clang-format off
#define STATEMENTS(X)                                                                              \
    X(add_machine, "INSERT INTO machine_rows VALUES(NULL, ?" LE1_AXES(AXIS_PARAMETER) ")"          \
                   " ON CONFLICT DO NOTHING")                                                      \
    X(find_machine, "SELECT id FROM machine_rows WHERE config = ? COLLATE NOCASE AND refill = ?"   \
                    " AND ext = ?")                                                                \
    X(find_run, "SELECT id FROM runs WHERE version_id = ?1 AND opt = ?2 AND machine_id = ?3")      \
    X(add_run, "INSERT INTO runs VALUES(NULL, ?1, ?3, ?2, ?4, ?5, datetime(), ?6)")                \
    X(add_launch, "INSERT INTO launch_rows VALUES(?, ?, ?" MEASURE_PARAMETERS ")")                 \
    X(add_sum, "INSERT INTO sums(run_id, launches, kernel" MEASURE_COLUMNS ")"                     \
               " VALUES(?, ?, ?" MEASURE_PARAMETERS ")")                                           \
    X(find_unverified, "SELECT id FROM runs WHERE version_id = ?1 AND opt = ?2"                    \
                       " AND machine_id = ?3 AND NOT verified")                                    \
    X(add_failure, "REPLACE INTO failure_rows SELECT workload_id, id, ?3, ?2, ?4, datetime()"      \
                   " FROM version_rows WHERE id = ?1")                                             \
    X(drop_failure, "DELETE FROM failure_rows WHERE version_id = ?1 AND opt = ?2"                  \
                    " AND machine_id = ?3"                                                         \
                    " AND workload_id = (SELECT workload_id FROM version_rows WHERE id = ?1)")
// clang-format on

typedef struct {
    sqlite3 *db;
#define X(name, sql) sqlite3_stmt *name;
    STATEMENTS(X)
#undef X
} Writer;

static void writer_clear(Writer *writer) {
#define X(name, sql) sqlite3_finalize(writer->name);
    STATEMENTS(X);
#undef X
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Writer, writer_clear)

static bool writer_prepare(Writer *writer, sqlite3 *db, int64_t version, Le1Preset preset,
                           GError **error) {
    writer->db = db;
#define X(name, sql)                                                                               \
    writer->name = le1_sql_prepare(db, error, sql);                                                \
    if (!writer->name)                                                                             \
        return false;                                                                              \
    sqlite3_bind_int64(writer->name, 1, version);                                                  \
    sqlite3_bind_text(writer->name, 2, le1_preset_name(preset), -1, SQLITE_STATIC);
    STATEMENTS(X)
#undef X
    return true;
}

// 0 if there is no such row.
static bool find_id(sqlite3_stmt *select, int64_t *id, GError **error) {
    g_autoptr(GError) failure = NULL;
    *id = le1_sql_next(select, &failure) ? sqlite3_column_int64(select, 0) : 0;
    sqlite3_reset(select);
    return le1_sql_finished(&failure, error);
}

static bool find_machine(Writer *writer, const Le1Machine *machine, int64_t *id, GError **error) {
    sqlite3_bind_text(writer->find_machine, 1, le1_machine_name(machine), -1, g_free);
    sqlite3_bind_int64(writer->find_machine, 2, machine->refill);
    sqlite3_bind_text(writer->find_machine, 3, le1_axis_text(machine, LE1_AXIS_EXT), -1, g_free);
    return find_id(writer->find_machine, id, error);
}

static bool add_machine(Writer *writer, const Le1Machine *machine, int64_t *id, GError **error) {
    le1_sql_bind_machine(writer->add_machine, 1, machine);
    return le1_sql_execute(writer->add_machine, error) && find_machine(writer, machine, id, error);
}

static bool find_run(Writer *writer, int64_t machine, int64_t *id, GError **error) {
    sqlite3_bind_int64(writer->find_run, 3, machine);
    return find_id(writer->find_run, id, error);
}

static bool find_unverified(Writer *writer, int64_t machine, int64_t *id, GError **error) {
    sqlite3_bind_int64(writer->find_unverified, 3, machine);
    return find_id(writer->find_unverified, id, error);
}

// `number` is a launch's, or how many launches a sum has.
static bool add_measures(sqlite3_stmt *insert, int64_t run, uint32_t number,
                         const Le1LaunchOutcome *result, GError **error) {
    int column = 1;
    sqlite3_bind_int64(insert, column++, run);
    sqlite3_bind_int64(insert, column++, number);
    sqlite3_bind_text(insert, column++, result->kernel, -1, SQLITE_STATIC);
    sqlite3_bind_int64(insert, column++, result->groups);
    sqlite3_bind_int64(insert, column++, result->iram_bytes);
    sqlite3_bind_int64(insert, column++, result->dram_bytes);
#define X(name) sqlite3_bind_int64(insert, column++, result->counters.name);
    LE1_COUNTERS(X)
#undef X
    return le1_sql_execute(insert, error);
}

typedef struct {
    uint32_t launches;
    Le1LaunchOutcome total;
} Sum;

static void add_to_sum(GArray *sums, const char *kernel, const Le1LaunchOutcome *launch) {
    unsigned index = 0;
    while (index < sums->len && !g_str_equal(g_array_index(sums, Sum, index).total.kernel, kernel))
        index++;
    if (index == sums->len)
        g_array_append_vals(sums, &(Sum){.total.kernel = kernel}, 1);
    Sum *sum = &g_array_index(sums, Sum, index);
    sum->launches++;
    sum->total.groups = MAX(sum->total.groups, launch->groups);
    sum->total.iram_bytes = MAX(sum->total.iram_bytes, launch->iram_bytes);
    sum->total.dram_bytes = MAX(sum->total.dram_bytes, launch->dram_bytes);
    le1_counters_add(&sum->total.counters, &launch->counters);
}

static bool add_result(Writer *writer, int64_t machine, const Le1Outcome *outcome, GError **error) {
    sqlite3_bind_int64(writer->drop_failure, 3, machine);
    sqlite3_bind_int64(writer->add_run, 3, machine);
    sqlite3_bind_int(writer->add_run, 4, outcome->verified);
    sqlite3_bind_text(writer->add_run, 5, outcome->checked_by, -1, SQLITE_STATIC);
    sqlite3_bind_text(writer->add_run, 6, outcome->units, -1, SQLITE_STATIC);
    if (!le1_sql_execute(writer->drop_failure, error) || !le1_sql_execute(writer->add_run, error))
        return false;
    int64_t run = sqlite3_last_insert_rowid(writer->db);
    g_autoptr(GArray) sums = g_array_new(false, false, sizeof(Sum));
    for (uint32_t i = 0; i < outcome->launch_count; i++) {
        const Le1LaunchOutcome *launch = &outcome->launches[i];
        add_to_sum(sums, "", launch);
        add_to_sum(sums, launch->kernel, launch);
        if (!add_measures(writer->add_launch, run, i, launch, error))
            return false;
    }
    for (unsigned i = 0; i < sums->len; i++) {
        const Sum *sum = &g_array_index(sums, Sum, i);
        if (!add_measures(writer->add_sum, run, sum->launches, &sum->total, error))
            return false;
    }
    return true;
}

static bool add_outcome(Writer *writer, const Le1Machine *machine, const Le1Outcome *outcome,
                        GError **error) {
    int64_t machine_id, run;
    if (!add_machine(writer, machine, &machine_id, error) ||
        !find_run(writer, machine_id, &run, error))
        return false;
    if (run) // another sweep was quicker
        return true;
    if (!outcome->error)
        return add_result(writer, machine_id, outcome, error);
    sqlite3_bind_int64(writer->add_failure, 3, machine_id);
    sqlite3_bind_text(writer->add_failure, 4, outcome->error->message, -1, SQLITE_STATIC);
    return le1_sql_execute(writer->add_failure, error);
}

static bool drop_unverified(Writer *writer, const Le1Machine *machine, GError **error) {
    int64_t machine_id, id;
    if (!find_machine(writer, machine, &machine_id, error) ||
        !find_unverified(writer, machine_id, &id, error))
        return false;
    long long run = id;
    return !run || le1_sql_run(writer->db, error, DROP_RUNS("(%lld)"), run, run, run, run);
}

static bool add_outcomes(Le1Store *store, int64_t version, Le1Preset preset,
                         const Le1Machine *machines, const Le1Outcome *outcomes, size_t count,
                         GError **error) {
    g_auto(Writer) writer = {0};
    sqlite3_int64 last_run = 0;
    bool written = writer_prepare(&writer, store->db, version, preset, error);
    for (size_t i = 0; written && i < count; i++)
        if (outcomes[i].verified || outcomes[i].error)
            written = drop_unverified(&writer, &machines[i], error);
    written = written && le1_sql_integer(store->db, &last_run, error, "SELECT max(id) FROM runs");
    for (size_t i = 0; written && i < count; i++)
        written = add_outcome(&writer, &machines[i], &outcomes[i], error);
    return written && le1_store_price_runs(store, last_run, error);
}

bool le1_store_add_outcomes(Le1Store *store, int64_t version, Le1Preset preset,
                            const Le1Machine *machines, const Le1Outcome *outcomes, size_t count,
                            GError **error) {
    return STORE_WRITE(
        store, add_outcomes(store, version, preset, machines, outcomes, count, error), error);
}

static bool add_recording_failure(Le1Store *store, const Le1Version *version, const char *cause,
                                  GError **error) {
    g_auto(Writer) writer = {0};
    Le1Machine scalar = le1_machine_scalar();
    sqlite3_int64 workload = 0;
    int64_t machine;
    return writer_prepare(&writer, store->db, 0, LE1_PRESET_BASIC, error) &&
           le1_store_add_workload(store, version, &workload, error) &&
           add_machine(&writer, &scalar, &machine, error) &&
           le1_sql_run(store->db, error,
                       "REPLACE INTO failure_rows VALUES(%lld, 0, %lld, %Q, %Q, datetime())",
                       workload, (long long)machine, le1_preset_name(LE1_PRESET_BASIC), cause);
}

bool le1_store_add_recording_failure(Le1Store *store, const Le1Version *version, const char *cause,
                                     GError **error) {
    return STORE_WRITE(store, add_recording_failure(store, version, cause, error), error);
}

static bool has_results(Writer *writer, const Le1Machine *machines, size_t count,
                        bool verified_only, bool *stored, GError **error) {
    for (size_t i = 0; i < count; i++) {
        int64_t machine, run, unverified = 0;
        if (!find_machine(writer, &machines[i], &machine, error) ||
            !find_run(writer, machine, &run, error) ||
            (verified_only && !find_unverified(writer, machine, &unverified, error)))
            return false;
        stored[i] = run && !unverified;
    }
    return true;
}

bool le1_store_has_results(Le1Store *store, int64_t version, Le1Preset preset,
                           const Le1Machine *machines, size_t count, bool verified_only,
                           bool *stored, GError **error) {
    g_auto(Writer) writer = {0};
    return writer_prepare(&writer, store->db, version, preset, error) &&
           le1_sql_run(store->db, error, "BEGIN") &&
           le1_sql_end(store->db,
                       has_results(&writer, machines, count, verified_only, stored, error), error);
}
