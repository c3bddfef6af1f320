// What the files of the store share.
#pragma once

#include "dse/store/versions.h"
#include "machine/axes.h"
#include "simulator/counters.h"

enum { LE1_APPLICATION_ID = 0x4c453144, LE1_SCHEMA_VERSION = 2 }; // "LE1D"

// Lists of columns, each with a comma before it.
#define AXIS_COLUMN(NAME, field, ...) ", " #field
#define COUNTER_COLUMN(name) ", " #name
#define SUM_COUNTER(name) ", s." #name
#define AXIS_COLUMNS LE1_AXES(AXIS_COLUMN)
#define MEASURE_COLUMNS ", groups, iram_bytes, dram_bytes" LE1_COUNTERS(COUNTER_COLUMN)

struct Le1Store {
    sqlite3 *db;
    char *path;
    bool exists;               // until then `db` is an empty database in memory
    Le1Technology *technology; // the stored one
    Le1Technology *viewed;     // or NULL
    char *technology_text;     // what `technology` was made from; empty for the default
};

// Runs `work` as a transaction that writes to the store.
#define STORE_WRITE(store, work, error)                                                            \
    (le1_store_create(store, error) &&                                                             \
     LE1_SQL_TRANSACTION((store)->db, le1_store_refresh_prices(store, error) && (work), error))

// How SQLite is to open a file, whatever characters its path has. The caller frees it.
char *le1_store_uri(const char *path);

// Creates the file unless it exists.
bool le1_store_create(Le1Store *store, GError **error);

bool le1_schema_create(sqlite3 *db, GError **error);

// Hides the prices, and the views that show them, behind temporary ones with no rows.
bool le1_schema_shadow_prices(sqlite3 *db, GError **error);

bool le1_store_load_technology(Le1Store *store, GError **error);

// Follows another process's `reprice`, and a change of the tool's silicon model.
bool le1_store_refresh_prices(Le1Store *store, GError **error);

// For a reader: shows the prices of this tool's silicon model, if the stored ones are another's.
bool le1_store_view_fresh_prices(Le1Store *store, GError **error);

// Prices the runs whose ids are above `last_priced`.
bool le1_store_price_runs(Le1Store *store, int64_t last_priced, GError **error);

// Gives the id of the version's workload, which it adds if need be.
bool le1_store_add_workload(Le1Store *store, const Le1Version *version, sqlite3_int64 *id,
                            GError **error);

// Ends an INSERT INTO recordings. Those with one digest differ only in how many counts of contexts
// they serve, so the longer is the better, unless it is damaged.
#define KEEP_BETTER_RECORDING                                                                      \
    " ON CONFLICT DO UPDATE SET data = excluded.data WHERE excluded.data <> data AND"              \
    " iif(length(excluded.data) >= length(data), is_sound(excluded.data), NOT is_sound(data))"

// The SQL function is_sound(recording).
void le1_sql_is_sound(sqlite3_context *call, int count, sqlite3_value **arguments);

// SQL that deletes the runs whose ids `ids`, a list in brackets or a table, holds.
#define DROP_RUNS(ids)                                                                             \
    "DELETE FROM main.prices WHERE run_id IN " ids ";"                                             \
    "DELETE FROM main.sums WHERE run_id IN " ids ";"                                               \
    "DELETE FROM main.launch_rows WHERE run_id IN " ids ";"                                        \
    "DELETE FROM main.runs WHERE id IN " ids ";"
