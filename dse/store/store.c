// Opening and creating the database.
#include "dse/store/internal.h"

#include "machine/text.h"

#include <glib/gstdio.h>

// How long to wait for another process's write, which may be a large merge.
enum { PATIENCE_MS = 10 * 60 * 1000, RETRY_MS = 5 };

static bool has_log(const char *path) {
    g_autofree char *log = g_strconcat(path, "-wal", NULL);
    return g_access(log, F_OK) == 0;
}

// SQLite cannot read a write-ahead database in a folder where it may not create the log's index.
// With no log there, the file is whole and can be read as it stands.
static bool is_frozen(const char *path) {
    g_autofree char *folder = g_path_get_dirname(path);
    return g_access(path, F_OK) == 0 && !has_log(path) &&
           (g_access(folder, W_OK) != 0 || g_access(path, W_OK) != 0);
}

char *le1_store_uri(const char *path) {
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *escaped = g_uri_escape_string(absolute, "/", false);
    return g_strconcat("file:", escaped, is_frozen(path) ? "?immutable=1" : "", NULL);
}

static sqlite3 *open_connection(const char *path, int flags, GError **error) {
    g_autofree char *uri = le1_store_uri(path);
    g_autoptr(sqlite3) db = NULL;
    flags |= SQLITE_OPEN_READWRITE | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX;
    if (sqlite3_open_v2(uri, &db, flags, NULL) != SQLITE_OK) {
        le1_fail(error, LE1_ERROR_INPUT, "cannot open %s: %s", path,
                 g_strerror(sqlite3_system_errno(db)));
        return NULL;
    }
    sqlite3_busy_timeout(db, PATIENCE_MS);
    sqlite3_db_config(db, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_db_config(db, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    sqlite3_db_config(db, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sqlite3_enable_load_extension(db, 0);
    sqlite3_create_function(db, "is_sound", 1, SQLITE_UTF8 | SQLITE_DIRECTONLY, NULL,
                            le1_sql_is_sound, NULL, NULL);
    return g_steal_pointer(&db);
}

// An empty file is not foreign: another sweep is creating it, or was killed as it did.
static bool check_identity(sqlite3 *db, const char *path, bool *empty, GError **error) {
    g_autoptr(GError) failure = NULL;
    g_autoptr(sqlite3_stmt) identity =
        le1_sql_prepare(db, &failure,
                        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)"
                        " FROM pragma_application_id, pragma_user_version");
    if (!identity || !le1_sql_next(identity, &failure))
        return le1_sql_finished(&failure, error);
    int application = sqlite3_column_int(identity, 0), schema = sqlite3_column_int(identity, 1);
    *empty = application == 0 && schema == 0 && sqlite3_column_int(identity, 2) == 0;
    if (!*empty && application != LE1_APPLICATION_ID)
        return le1_fail(error, LE1_ERROR_INPUT, "%s is not an le1-dse database", path);
    if (!*empty && schema != LE1_SCHEMA_VERSION)
        return le1_fail(error, LE1_ERROR_INPUT,
                        "%s was made by %s le1-dse: its schema is %d, and this one's is %d", path,
                        schema > LE1_SCHEMA_VERSION ? "a newer" : "an older", schema,
                        LE1_SCHEMA_VERSION);
    return true;
}

// With a write-ahead log, readers never hold up a sweep and a commit needs no flush to survive a
// kill. SQLite does not itself wait for the lock that this change takes.
static bool start_log(sqlite3 *db, GError **error) {
    int status = SQLITE_BUSY;
    for (int waited = 0; status == SQLITE_BUSY && waited < PATIENCE_MS; waited += RETRY_MS) {
        status = sqlite3_exec(db, "PRAGMA journal_mode = WAL", NULL, NULL, NULL);
        if (status == SQLITE_BUSY)
            sqlite3_sleep(RETRY_MS);
    }
    return status == SQLITE_OK || le1_sql_fail(db, error);
}

static bool tune(sqlite3 *db, GError **error) {
    return le1_sql_run(db, error, "PRAGMA synchronous = NORMAL; PRAGMA cache_size = -32768");
}

static bool create_if_empty(sqlite3 *db, const char *path, GError **error) {
    bool empty = false;
    return check_identity(db, path, &empty, error) && (!empty || le1_schema_create(db, error));
}

bool le1_store_create(Le1Store *store, GError **error) {
    if (store->exists)
        return true;
    g_autofree char *folder = g_path_get_dirname(store->path);
    if (!le1_make_folder(folder, error))
        return false;
    g_autoptr(sqlite3) db = open_connection(store->path, SQLITE_OPEN_CREATE, error);
    if (!db || !tune(db, error) || !start_log(db, error) ||
        !LE1_SQL_TRANSACTION(db, create_if_empty(db, store->path, error), error))
        return false;
    sqlite3_close_v2(store->db);
    store->db = g_steal_pointer(&db);
    store->exists = true;
    return !store->viewed || le1_schema_shadow_prices(store->db, error);
}

static bool open_file(Le1Store *store, GError **error) {
    bool had_log = has_log(store->path), empty = false;
    g_autoptr(sqlite3) db = open_connection(store->path, 0, error);
    if (!db)
        return false;
    if (!check_identity(db, store->path, &empty, error)) {
        // Closing would fold the log that another program left into its file.
        sqlite3_db_config(db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, had_log, NULL);
        return false;
    }
    if (!tune(db, error))
        return false;
    store->exists = !empty;
    store->db = empty ? NULL : g_steal_pointer(&db);
    return true;
}

// The transaction lasts until the store is closed.
static bool take_snapshot(Le1Store *store, GError **error) {
    return le1_sql_run(store->db, error, "BEGIN") && le1_store_load_technology(store, error) &&
           le1_store_view_fresh_prices(store, error);
}

Le1Store *le1_store_open(const char *path, Le1StoreMode mode, GError **error) {
    g_autoptr(Le1Store) store = g_new0(Le1Store, 1);
    store->path = g_strdup(path);
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !open_file(store, error))
        return NULL;
    if (!store->exists && mode != LE1_STORE_ANY) {
        le1_fail(error, LE1_ERROR_INPUT, "there is no database at %s; a sweep makes one", path);
        return NULL;
    }
    if (!store->exists) {
        store->db = le1_sql_scratch();
        if (!le1_schema_create(store->db, error))
            return NULL;
    }
    bool ready = mode == LE1_STORE_SNAPSHOT ? take_snapshot(store, error)
                                            : le1_store_load_technology(store, error);
    return ready ? g_steal_pointer(&store) : NULL;
}

void le1_store_close(Le1Store *store) {
    sqlite3_close_v2(store->db);
    g_clear_pointer(&store->technology, le1_technology_free);
    g_clear_pointer(&store->viewed, le1_technology_free);
    g_free(store->technology_text);
    g_free(store->path);
    g_free(store);
}

void le1_store_release(Le1Store *store) {
    sqlite3_close_v2(store->db);
    store->db = le1_sql_scratch();
    store->exists = false;
}

const char *le1_store_path(const Le1Store *store) {
    return store->path;
}

char *le1_store_beside(const Le1Store *store, const char *name) {
    g_autofree char *folder = g_path_get_dirname(store->path);
    return g_str_equal(folder, ".") ? g_strdup(name) : g_build_filename(folder, name, NULL);
}

sqlite3 *le1_store_db(const Le1Store *store) {
    return store->db;
}
