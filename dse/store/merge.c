// Adds another database's rows.
#include "dse/store/internal.h"

// Each step matches the other database's rows with ours by what they mean, since their ids differ.
// The version swept last, in either database, becomes the current one.
// clang-format off
static const char match_rows[] =
    "INSERT INTO main.workload_rows SELECT NULL, bench, size, kind, standard_size, NULL"
    "  FROM other.workload_rows WHERE true ON CONFLICT DO NOTHING;"
    "CREATE TEMP TABLE same_workload(theirs INTEGER PRIMARY KEY, ours INTEGER);"
    "INSERT INTO same_workload SELECT o.id, w.id"
    "  FROM other.workload_rows o JOIN main.workload_rows w USING(bench, size);"

    "INSERT INTO main.version_rows SELECT NULL, ours, version, digest, tool, program, swept_us"
    "  FROM other.version_rows JOIN same_workload ON theirs = workload_id WHERE true"
    "  ON CONFLICT DO UPDATE SET swept_us = max(swept_us, excluded.swept_us);"
    "CREATE TEMP TABLE same_version(theirs INTEGER PRIMARY KEY, ours INTEGER);"
    "INSERT INTO same_version SELECT o.id, v.id"
    "  FROM other.version_rows o JOIN same_workload ON theirs = o.workload_id"
    "  JOIN main.version_rows v ON v.workload_id = ours AND v.version = o.version;"
    "INSERT INTO same_version VALUES(0, 0);"
    "UPDATE main.workload_rows AS w SET version_id ="
    "  (SELECT id FROM main.version_rows WHERE workload_id = w.id ORDER BY swept_us DESC LIMIT 1);"

    "INSERT INTO main.machine_rows SELECT NULL, config" AXIS_COLUMNS
    "  FROM other.machine_rows WHERE true ON CONFLICT DO NOTHING;"
    "CREATE TEMP TABLE same_machine(theirs INTEGER PRIMARY KEY, ours INTEGER);"
    "INSERT INTO same_machine SELECT o.id, m.id"
    "  FROM other.machine_rows o JOIN main.machine_rows m USING(config, refill, ext);"

    // A verified run replaces one that could not be checked.
    "CREATE TEMP TABLE outdone AS SELECT r.id FROM other.runs o"
    "  JOIN same_version v ON v.theirs = o.version_id"
    "  JOIN same_machine m ON m.theirs = o.machine_id JOIN main.runs r ON r.version_id = v.ours"
    "  AND r.machine_id = m.ours AND r.opt = o.opt WHERE o.verified AND NOT r.verified;"
    DROP_RUNS("outdone")

    "CREATE TEMP TABLE new_runs AS SELECT o.id AS theirs, v.ours AS version_id,"
    "  m.ours AS machine_id, opt, verified, checked_by, date, units,"
    "  row_number() OVER () + (SELECT ifnull(max(id), 0) FROM main.runs) AS ours"
    "  FROM other.runs o JOIN same_version v ON v.theirs = o.version_id"
    "  JOIN same_machine m ON m.theirs = o.machine_id"
    "  WHERE NOT EXISTS (SELECT 1 FROM main.runs r"
    "    WHERE r.version_id = v.ours AND r.machine_id = m.ours AND r.opt = o.opt);";

static const char copy_rows[] =
    "INSERT INTO main.runs"
    "  SELECT ours, version_id, machine_id, opt, verified, checked_by, date, units FROM new_runs;"
    "INSERT INTO main.sums SELECT ours, kernel, launches" MEASURE_COLUMNS
    "  FROM new_runs CROSS JOIN other.sums ON run_id = theirs;"
    "INSERT INTO main.launch_rows SELECT ours, launch, kernel" MEASURE_COLUMNS
    "  FROM new_runs CROSS JOIN other.launch_rows ON run_id = theirs;"

    "INSERT INTO main.failure_rows SELECT w.ours, v.ours, m.ours, opt, cause, date"
    "  FROM other.failure_rows JOIN same_workload w ON w.theirs = workload_id"
    "  JOIN same_version v ON v.theirs = version_id JOIN same_machine m ON m.theirs = machine_id"
    "  WHERE true ON CONFLICT DO UPDATE SET cause = excluded.cause, date = excluded.date"
    "  WHERE excluded.date > date;"
    "DELETE FROM main.failure_rows AS f WHERE EXISTS (SELECT 1 FROM main.runs r"
    "  WHERE r.version_id = f.version_id AND r.machine_id = f.machine_id AND r.opt = f.opt)"
    "  OR version_id = 0 AND EXISTS (SELECT 1 FROM main.version_rows v"
    "  WHERE v.workload_id = f.workload_id AND swept_us / 1000000 > unixepoch(f.date));"

    "INSERT INTO main.tag_rows SELECT w.ours, tag, v.ours, set_us FROM other.tag_rows"
    "  JOIN same_workload w ON w.theirs = workload_id JOIN same_version v ON v.theirs = version_id"
    "  WHERE true ON CONFLICT DO UPDATE SET version_id = excluded.version_id,"
    "  set_us = excluded.set_us WHERE excluded.set_us > set_us;"
    "INSERT INTO main.recordings SELECT * FROM other.recordings WHERE true"
       KEEP_BETTER_RECORDING ";"
    "INSERT OR IGNORE INTO main.published_rows SELECT * FROM other.published_rows;"

    "DROP TABLE same_workload; DROP TABLE same_version; DROP TABLE same_machine;"
    "DROP TABLE outdone; DROP TABLE new_runs";
// clang-format on

static bool merge_attached(Le1Store *store, uint64_t *added, GError **error) {
    sqlite3_int64 last_run = 0, new_runs = 0;
    bool merged =
        le1_store_refresh_prices(store, error) && le1_sql_run(store->db, error, match_rows) &&
        le1_sql_integer(store->db, &last_run, error, "SELECT max(id) FROM main.runs") &&
        le1_sql_integer(store->db, &new_runs, error, "SELECT count(*) FROM new_runs") &&
        le1_sql_run(store->db, error, copy_rows) && le1_store_price_runs(store, last_run, error);
    *added += new_runs;
    return merged;
}

bool le1_store_merge(Le1Store *store, const char *other_path, uint64_t *added, GError **error) {
    g_autoptr(Le1Store) other = le1_store_open(other_path, LE1_STORE_EXISTING, error);
    if (!other || !le1_store_create(store, error))
        return false;
    g_autofree char *uri = le1_store_uri(other_path);
    if (!le1_sql_run(store->db, error, "ATTACH %Q AS other", uri))
        return false;
    // BEGIN IMMEDIATE would lock the other database too; a write to ours locks only ours.
    bool merged = le1_sql_run(store->db, error, "BEGIN") &&
                  le1_sql_end(store->db,
                              le1_sql_run(store->db, error, "DELETE FROM main.settings WHERE 0") &&
                                  merge_attached(store, added, error),
                              error);
    le1_sql_run(store->db, NULL, "DETACH other");
    return merged;
}
