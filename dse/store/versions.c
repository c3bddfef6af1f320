// Workloads, their versions and tags, and their recordings.
#include "dse/store/versions.h"

#include "compiler/program.h"
#include "dse/store/digests.h"
#include "dse/store/internal.h"

enum { VERSION_DIGITS = 12 };

Le1ToolDigest le1_tool_digest(void) {
    g_autofree char *toolchain = le1_program_toolchain();
    g_autofree char *both = g_strconcat(le1_sources_digest, toolchain, NULL);
    g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, both, -1);
    Le1ToolDigest digest;
    g_strlcpy(digest.text, sum, sizeof digest.text);
    return digest;
}

char *le1_version_name(const Le1Version *version) {
    g_autofree char *both = g_strconcat(version->digest, le1_tool_digest().text, NULL);
    char *name = g_compute_checksum_for_string(G_CHECKSUM_SHA256, both, -1);
    name[VERSION_DIGITS] = '\0';
    return name;
}

bool le1_store_add_workload(Le1Store *store, const Le1Version *version, sqlite3_int64 *id,
                            GError **error) {
    return le1_sql_integer(store->db, id, error,
                           "INSERT INTO workload_rows(bench, size, kind, standard_size)"
                           " VALUES(%Q, %u, %Q, %d)"
                           " ON CONFLICT DO UPDATE SET kind = excluded.kind RETURNING id",
                           version->bench, version->size, version->kind, version->standard_size);
}

void le1_sql_is_sound(sqlite3_context *call, G_GNUC_UNUSED int count, sqlite3_value **arguments) {
    const void *data = sqlite3_value_blob(arguments[0]);
    g_autoptr(GBytes) bytes = g_bytes_new_static(data, sqlite3_value_bytes(arguments[0]));
    g_autoptr(Le1Workload) workload = le1_workload_from_bytes(bytes, NULL);
    sqlite3_result_int(call, workload != NULL);
}

static bool add_recording(Le1Store *store, const Le1Version *version, GBytes *recording,
                          GError **error) {
    g_autoptr(sqlite3_stmt) insert = le1_sql_prepare(
        store->db, error, "INSERT INTO recordings VALUES(%Q, ?)" KEEP_BETTER_RECORDING,
        version->digest);
    if (!insert)
        return false;
    if (sqlite3_bind_blob64(insert, 1, g_bytes_get_data(recording, NULL),
                            g_bytes_get_size(recording), SQLITE_STATIC) != SQLITE_OK)
        return le1_fail(error, LE1_ERROR_LIMIT, "the recording of %s is over %d bytes compressed",
                        version->bench, sqlite3_limit(store->db, SQLITE_LIMIT_LENGTH, -1));
    return le1_sql_execute(insert, error);
}

static bool select_version(Le1Store *store, const Le1Version *version, GBytes *recording,
                           sqlite3_int64 *id, GError **error) {
    sqlite3 *db = store->db;
    g_autofree char *name = le1_version_name(version);
    sqlite3_int64 workload = 0, now = 0;
    // The last sweep has the latest time even if the clock was set back, since `merge` goes by it.
    return le1_store_add_workload(store, version, &workload, error) &&
           le1_sql_integer(db, &now, error,
                           "SELECT max(%lld, ifnull(max(swept_us), 0) + 1) FROM version_rows",
                           (long long)g_get_real_time()) &&
           le1_sql_integer(db, id, error,
                           "INSERT INTO version_rows VALUES(NULL, %lld, %Q, %Q, %Q, %Q, %lld)"
                           " ON CONFLICT DO UPDATE SET program = excluded.program,"
                           " swept_us = excluded.swept_us RETURNING id",
                           workload, name, version->digest, le1_tool_digest().text,
                           version->program, now) &&
           le1_sql_run(db, error,
                       "UPDATE workload_rows SET version_id = %lld WHERE id = %lld;"
                       "DELETE FROM failure_rows WHERE workload_id = %lld AND version_id = 0",
                       *id, workload, workload) &&
           (!version->tag ||
            le1_sql_run(db, error, "REPLACE INTO tag_rows VALUES(%lld, %Q, %lld, %lld)", workload,
                        version->tag, *id, now)) &&
           (!recording || add_recording(store, version, recording, error));
}

bool le1_store_select_version(Le1Store *store, const Le1Version *version, GBytes *recording,
                              int64_t *id, GError **error) {
    sqlite3_int64 row = 0;
    bool selected =
        STORE_WRITE(store, select_version(store, version, recording, &row, error), error);
    *id = row;
    return selected;
}

bool le1_store_find_version(Le1Store *store, const Le1Version *version, int64_t *id,
                            GError **error) {
    g_autofree char *name = le1_version_name(version);
    sqlite3_int64 row = 0;
    bool read = le1_sql_integer(store->db, &row, error,
                                "SELECT v.id FROM workload_rows w JOIN version_rows v"
                                " ON v.workload_id = w.id"
                                " WHERE bench = %Q AND size = %u AND version = %Q",
                                version->bench, version->size, name);
    *id = row;
    return read;
}

bool le1_store_find_digest(Le1Store *store, const Le1Version *version, char **digest,
                           GError **error) {
    g_auto(GStrv) digests = le1_sql_texts(
        store->db, error,
        "SELECT digest FROM workload_rows w JOIN version_rows v ON v.workload_id = w.id"
        " JOIN recordings USING(digest) WHERE bench = %Q AND size = %u"
        " AND iif(%d, program = %Q AND tool = %Q, v.id = w.version_id) ORDER BY swept_us DESC",
        version->bench, version->size, version->program != NULL, version->program,
        le1_tool_digest().text);
    *digest = digests ? g_strdup(digests[0]) : NULL;
    return digests;
}

GBytes *le1_store_recording(Le1Store *store, const char *digest, GError **error) {
    g_autoptr(sqlite3_stmt) select =
        le1_sql_prepare(store->db, error, "SELECT data FROM recordings WHERE digest = %Q", digest);
    g_autoptr(GError) failure = NULL;
    if (select && le1_sql_next(select, &failure)) {
        const void *data = sqlite3_column_blob(select, 0);
        return g_bytes_new(data, sqlite3_column_bytes(select, 0));
    }
    if (select && le1_sql_finished(&failure, error))
        le1_fail(error, LE1_ERROR_INPUT, "%s has lost the recording %s", store->path, digest);
    return NULL;
}
