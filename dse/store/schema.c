// The tables, which are ours, and the views, which are the users' interface. The views use nothing
// but plain SQL, so that any SQLite client can read them.
//
// A workload has versions, a version has a run for each machine and preset, and a run has its
// launches and their sums: one for each kernel, and one with an empty kernel name for them all.
#include "dse/store/internal.h"

// clang-format off
#define TYPE_NUMBER "INTEGER"
#define TYPE_POWER_OF_TWO "INTEGER"
#define TYPE_TEXT "TEXT"
#define AXIS_FIELD(NAME, field, KIND, ...) ", " #field " " TYPE_##KIND " NOT NULL"
#define COUNTER_FIELD(name) ", " #name " INTEGER"
#define MEASURE_FIELDS                                                                             \
    ", groups INTEGER, iram_bytes INTEGER, dram_bytes INTEGER" LE1_COUNTERS(COUNTER_FIELD)

static const char tables[] =
    "CREATE TABLE settings(technology TEXT NOT NULL, silicon_model TEXT NOT NULL);"
    "INSERT INTO settings VALUES('', '');"
    "CREATE TABLE workload_rows(id INTEGER PRIMARY KEY, bench TEXT NOT NULL,"
    "  size INTEGER NOT NULL, kind TEXT NOT NULL, standard_size INTEGER NOT NULL,"
    "  version_id INTEGER, UNIQUE(bench, size));"
    "CREATE TABLE version_rows(id INTEGER PRIMARY KEY, workload_id INTEGER NOT NULL,"
    "  version TEXT NOT NULL, digest TEXT NOT NULL, tool TEXT NOT NULL, program TEXT,"
    "  swept_us INTEGER NOT NULL, UNIQUE(workload_id, version));"
    "CREATE TABLE tag_rows(workload_id INTEGER, tag TEXT, version_id INTEGER NOT NULL,"
    "  set_us INTEGER NOT NULL, PRIMARY KEY(workload_id, tag)) WITHOUT ROWID;"
    "CREATE TABLE recordings(digest TEXT PRIMARY KEY, data BLOB NOT NULL);"
    "CREATE TABLE machine_rows(id INTEGER PRIMARY KEY, config TEXT NOT NULL COLLATE NOCASE"
       LE1_AXES(AXIS_FIELD) ", UNIQUE(config, refill, ext));"
    "CREATE TABLE runs(id INTEGER PRIMARY KEY, version_id INTEGER NOT NULL,"
    "  machine_id INTEGER NOT NULL, opt TEXT NOT NULL, verified INTEGER NOT NULL,"
    "  checked_by TEXT NOT NULL, date TEXT NOT NULL, units TEXT,"
    "  UNIQUE(version_id, machine_id, opt));"
    "CREATE TABLE sums(run_id INTEGER, kernel TEXT, launches INTEGER" MEASURE_FIELDS ","
    "  PRIMARY KEY(run_id, kernel)) WITHOUT ROWID;"
    "CREATE TABLE launch_rows(run_id INTEGER, launch INTEGER, kernel TEXT" MEASURE_FIELDS ","
    "  PRIMARY KEY(run_id, launch)) WITHOUT ROWID;"
    // A failure to record has the version 0.
    "CREATE TABLE failure_rows(workload_id INTEGER, version_id INTEGER, machine_id INTEGER,"
    "  opt TEXT, cause TEXT NOT NULL, date TEXT NOT NULL,"
    "  PRIMARY KEY(workload_id, version_id, machine_id, opt));"
    "CREATE TABLE published_rows(kernel TEXT COLLATE NOCASE, compiler TEXT,"
    "  config TEXT COLLATE NOCASE, cycles NUMERIC NOT NULL, fetch_stalls NUMERIC, nops NUMERIC,"
    "  bank_conflicts NUMERIC, PRIMARY KEY(kernel, compiler, config)) WITHOUT ROWID;";

static const char prices[] =
    "prices(run_id INTEGER, kernel TEXT, fmax_mhz REAL, fmax_low_mhz REAL, fmax_high_mhz REAL,"
    "  power_mw REAL, area_rel REAL, silicon TEXT, tech TEXT, energy_uj REAL,"
    "  PRIMARY KEY(run_id, kernel)) WITHOUT ROWID";

#define SCALAR "'1C-1W-1A-1M-1L-1B'"
#define MACHINE_AXIS(NAME, field, ...) ", m." #field
#define RUN_COLUMNS(kernel)                                                                        \
    "w.bench, v.version, w.size, " kernel " AS kernel, m.config" LE1_AXES(MACHINE_AXIS) ", r.opt"
#define MEASURES ", s.groups" LE1_COUNTERS(SUM_COUNTER) ", s.iram_bytes, s.dram_bytes"
#define CHIP ", p.fmax_mhz, p.fmax_low_mhz, p.fmax_high_mhz, p.power_mw, p.area_rel, p.silicon,"   \
    " p.tech, s.cycles / p.fmax_mhz AS time_us"
#define LATEST_TAG                                                                                 \
    "(SELECT tag FROM tag_rows t WHERE t.workload_id = w.id AND t.version_id = v.id"               \
    " ORDER BY set_us DESC LIMIT 1) AS tag"

#define CURRENT_VERSIONS " FROM workload_rows w JOIN version_rows v ON v.id = w.version_id"
#define ALL_VERSIONS " FROM workload_rows w JOIN version_rows v ON v.workload_id = w.id"
#define RUNS " JOIN runs r ON r.version_id = v.id JOIN machine_rows m ON m.id = r.machine_id"

// `results` and its kin. CROSS JOIN keeps the big tables innermost, where their keys find the rows.
#define SUMS(versions, kernel_test, more_columns)                                                  \
    "SELECT " RUN_COLUMNS("nullif(s.kernel, '')") ", s.launches" MEASURES ","                      \
    " 1.0 * s.cycles / s.launches AS cycles_per_launch,"                                           \
    " (SELECT 1.0 * bs.cycles / s.cycles FROM machine_rows bm CROSS JOIN runs br"                  \
    "  CROSS JOIN sums bs WHERE bm.config = " SCALAR " AND bm.refill = m.refill"                   \
    "  AND br.version_id = v.id AND br.machine_id = bm.id AND br.opt = r.opt"                      \
    "  AND bs.run_id = br.id AND bs.kernel = s.kernel) AS speedup"                                 \
    CHIP ", p.energy_uj, r.verified, r.checked_by" more_columns versions RUNS                      \
    " CROSS JOIN sums s ON s.run_id = r.id AND s.kernel " kernel_test                              \
    " CROSS JOIN prices p ON p.run_id = r.id AND p.kernel = s.kernel"
#define HISTORY_COLUMNS ", " LATEST_TAG ", r.date, v.tool, v.id IS w.version_id AS is_current"

static const struct {
    const char *name, *select;
} views[] = {
    {"results", SUMS(CURRENT_VERSIONS, "> ''", "")},
    {"totals", SUMS(CURRENT_VERSIONS, "= ''", "")},
    {"history", SUMS(ALL_VERSIONS, "> ''", HISTORY_COLUMNS)},
    {"history_totals", SUMS(ALL_VERSIONS, "= ''", HISTORY_COLUMNS)},
    {"launches",
     "SELECT " RUN_COLUMNS("s.kernel") ", s.launch" MEASURES CHIP CURRENT_VERSIONS RUNS
     " CROSS JOIN prices p ON p.run_id = r.id AND p.kernel = ''"
     " CROSS JOIN launch_rows s ON s.run_id = r.id"},
    {"failures",
     "SELECT w.bench, v.version, w.size, m.config" LE1_AXES(MACHINE_AXIS) ", f.opt, f.cause, f.date"
     " FROM workload_rows w JOIN failure_rows f ON f.workload_id = w.id"
     "  AND f.version_id IN (0, w.version_id)"
     " JOIN machine_rows m ON m.id = f.machine_id"
     " LEFT JOIN version_rows v ON v.id = f.version_id"},
    {"versions",
     "SELECT w.bench, w.size, w.kind, v.version, v.id IS w.version_id AS is_current, " LATEST_TAG ","
     " (SELECT count(*) FROM runs WHERE version_id = v.id) AS runs,"
     " datetime(v.swept_us / 1000000, 'unixepoch') AS date, v.digest, v.tool" ALL_VERSIONS},
    {"tags",
     "SELECT w.bench, w.size, t.tag, v.version" ALL_VERSIONS
     " JOIN tag_rows t ON t.workload_id = w.id AND t.version_id = v.id"},
    {"published",
     "SELECT kernel, compiler, config, cycles, fetch_stalls, nops, bank_conflicts"
     " FROM published_rows"},
    {"versus_published",
     "SELECT " RUN_COLUMNS("s.kernel") ", p.compiler, p.cycles AS published_cycles,"
     " 1.0 * s.cycles / s.launches AS cycles_per_launch,"
     " 1.0 * s.cycles / s.launches / p.cycles AS ratio" CURRENT_VERSIONS RUNS
     " CROSS JOIN sums s ON s.run_id = r.id"
     " CROSS JOIN published_rows p ON p.kernel = s.kernel AND p.config = m.config"
     " WHERE w.standard_size AND m.refill = 0"},
};
// clang-format on

// `lifetime` is "TEMP" or empty.
static bool create_prices_and_views(sqlite3 *db, const char *lifetime, GError **error) {
    bool created = le1_sql_run(db, error, "CREATE %s TABLE IF NOT EXISTS %s", lifetime, prices);
    for (size_t i = 0; created && i < G_N_ELEMENTS(views); i++)
        created = le1_sql_run(db, error, "CREATE %s VIEW IF NOT EXISTS %s AS %s", lifetime,
                              views[i].name, views[i].select);
    return created;
}

bool le1_schema_create(sqlite3 *db, GError **error) {
    return le1_sql_run(db, error, "PRAGMA application_id = %d; PRAGMA user_version = %d; %s",
                       LE1_APPLICATION_ID, LE1_SCHEMA_VERSION, tables) &&
           create_prices_and_views(db, "", error);
}

bool le1_schema_shadow_prices(sqlite3 *db, GError **error) {
    return create_prices_and_views(db, "TEMP", error);
}
