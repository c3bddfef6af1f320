// Silicon figures. They are stored, not computed by the views, so that any client sees them.
#include "driver/workload/units.h"
#include "dse/store/digests.h"
#include "dse/store/internal.h"
#include "machine/silicon/silicon.h"

const Le1Technology *le1_store_technology(const Le1Store *store) {
    return store->viewed ? store->viewed : store->technology;
}

Le1Activity le1_activity(const Le1Counters *counters) {
    return (Le1Activity){counters->cycles,
                         counters->context_cycles,
                         counters->bundles,
                         {[LE1_UNIT_ALU] = counters->alu_ops,
                          [LE1_UNIT_MUL] = counters->mul_ops,
                          [LE1_UNIT_MEMORY] = counters->memory_ops,
                          [LE1_UNIT_CONTROL] = counters->control_ops}};
}

bool le1_store_load_technology(Le1Store *store, GError **error) {
    g_auto(GStrv) text = le1_sql_texts(store->db, error, "SELECT technology FROM settings");
    if (!text)
        return false;
    if (!text[0])
        return le1_fail(error, LE1_ERROR_INPUT, "%s has lost its settings", store->path);
    if (g_strcmp0(text[0], store->technology_text) == 0)
        return true;
    Le1Technology *technology =
        *text[0] ? le1_technology_parse(text[0], store->path, error) : le1_technology_default();
    if (!technology)
        return false;
    g_clear_pointer(&store->technology, le1_technology_free);
    g_free(store->technology_text);
    store->technology = technology;
    store->technology_text = g_strdup(text[0]);
    return true;
}

bool le1_store_custom_area(const Le1Store *store, const Le1Machine *machine, const char *versions,
                           double *area_um2, GError **error) {
    g_autofree char *config = le1_machine_name(machine);
    g_auto(GStrv) units =
        le1_sql_texts(store->db, error,
                      "SELECT DISTINCT units FROM machine_rows m CROSS JOIN version_rows v"
                      " CROSS JOIN runs r ON r.version_id = v.id AND r.machine_id = m.id"
                      " WHERE m.config = %Q AND m.ext = %Q AND units NOT NULL AND (%s)",
                      config, machine->ext, versions);
    if (units)
        *area_um2 = le1_units_area_um2((const char *const *)units, le1_store_technology(store));
    return units;
}

// A kernel runs on the chip that its whole workload needs.
// clang-format off
static const char sums_to_price[] =
    "SELECT s.run_id, s.kernel, m.config, m.refill, whole.iram_bytes, whole.dram_bytes, r.units"
    LE1_COUNTERS(SUM_COUNTER) " FROM runs r CROSS JOIN machine_rows m ON m.id = r.machine_id"
    " CROSS JOIN sums whole ON whole.run_id = r.id AND whole.kernel = ''"
    " CROSS JOIN sums s ON s.run_id = r.id WHERE r.id > %lld";
// clang-format on

static bool price_sum(sqlite3_stmt *sum, const Le1Technology *technology, sqlite3_stmt *insert,
                      GError **error) {
    Le1Machine machine;
    if (!le1_machine_parse((const char *)sqlite3_column_text(sum, 2), &machine, error))
        return false;
    machine.refill = sqlite3_column_int(sum, 3);
    const char *units[] = {(const char *)sqlite3_column_text(sum, 6), NULL};
    Le1Needs needs = {sqlite3_column_int64(sum, 4), sqlite3_column_int64(sum, 5),
                      le1_units_area_um2(units, technology)};
    Le1Counters counters = le1_sql_counters(sum, 7);
    Le1Activity activity = le1_activity(&counters);
    Le1Silicon chip = le1_silicon_estimate(technology, &machine, needs);
    sqlite3_bind_value(insert, 1, sqlite3_column_value(sum, 0));
    sqlite3_bind_value(insert, 2, sqlite3_column_value(sum, 1));
    int next = le1_sql_bind_chip(insert, 3, &chip);
    sqlite3_bind_text(insert, next++, le1_technology_name(technology), -1, SQLITE_STATIC);
    sqlite3_bind_double(insert, next, le1_silicon_energy_uj(&chip, &activity));
    return le1_sql_execute(insert, error);
}

static bool price(sqlite3 *db, const char *table, const Le1Technology *technology,
                  int64_t last_priced, GError **error) {
    g_autoptr(sqlite3_stmt) sums =
        le1_sql_prepare(db, error, sums_to_price, (long long)last_priced);
    if (!sums)
        return false;
    g_autoptr(sqlite3_stmt) insert =
        le1_sql_prepare(db, error, "REPLACE INTO %s VALUES(?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", table);
    if (!insert)
        return false;
    g_autoptr(GError) failure = NULL;
    while (le1_sql_next(sums, &failure) && price_sum(sums, technology, insert, &failure))
        continue;
    return le1_sql_finished(&failure, error);
}

bool le1_store_price_runs(Le1Store *store, int64_t last_priced, GError **error) {
    return price(store->db, "main.prices", store->technology, last_priced, error) &&
           (!store->viewed || price(store->db, "temp.prices", store->viewed, last_priced, error));
}

bool le1_store_refresh_prices(Le1Store *store, GError **error) {
    if (!le1_store_load_technology(store, error) ||
        !le1_sql_run(store->db, error,
                     "UPDATE settings SET silicon_model = %Q WHERE silicon_model <> %Q",
                     le1_silicon_digest, le1_silicon_digest))
        return false;
    return sqlite3_changes(store->db) == 0 || le1_store_price_runs(store, 0, error);
}

bool le1_store_reprice(Le1Store *store, const Le1Technology *technology, GError **error) {
    g_autoptr(Le1Technology) standard = le1_technology_default();
    g_autofree char *standard_text = le1_technology_text(standard);
    g_autofree char *text = le1_technology_text(technology);
    return STORE_WRITE(store,
                       le1_sql_run(store->db, error, "UPDATE settings SET technology = %Q",
                                   g_str_equal(text, standard_text) ? "" : text) &&
                           le1_store_load_technology(store, error) &&
                           le1_store_price_runs(store, 0, error),
                       error);
}

bool le1_store_view_under(Le1Store *store, const Le1Technology *technology, GError **error) {
    g_autofree char *text = le1_technology_text(technology);
    g_clear_pointer(&store->viewed, le1_technology_free);
    store->viewed = le1_technology_parse(text, le1_technology_name(technology), error);
    return store->viewed && le1_sql_run(store->db, error, "SAVEPOINT pricing") &&
           le1_schema_shadow_prices(store->db, error) &&
           price(store->db, "temp.prices", store->viewed, 0, error) &&
           le1_sql_run(store->db, error, "RELEASE pricing");
}

bool le1_store_view_fresh_prices(Le1Store *store, GError **error) {
    sqlite3_int64 fresh = 0;
    return le1_sql_integer(store->db, &fresh, error, "SELECT silicon_model = %Q FROM settings",
                           le1_silicon_digest) &&
           (fresh || le1_store_view_under(store, store->technology, error));
}
