// The results database. Readers use its views, which schema.c defines; use a store from one
// thread at a time. Other processes may read and write the same file meanwhile.
#pragma once

#include "dse/store/sql.h"
#include "simulator/counters.h"

typedef struct Le1Store Le1Store;

typedef enum {
    LE1_STORE_EXISTING, // a missing file is an error
    LE1_STORE_ANY,      // a missing file reads as empty, and the first write creates it
    LE1_STORE_SNAPSHOT, // as EXISTING, but only for reading: it never sees what sweeps add later
} Le1StoreMode;

// A file that is not ours, or is of another schema, is refused untouched.
Le1Store *le1_store_open(const char *path, Le1StoreMode mode, GError **error);
void le1_store_close(Le1Store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Le1Store, le1_store_close)

// Closes the file early, for another host to use. The store keeps its path, and has no views.
void le1_store_release(Le1Store *store);

const char *le1_store_path(const Le1Store *store);

// The path of `name` in the database's folder. The caller frees it.
char *le1_store_beside(const Le1Store *store, const char *name);

// For reading the views, and for temporary tables. The write that creates the file changes it.
sqlite3 *le1_store_db(const Le1Store *store);

// The technology that the views show. It lasts until the store's next write or change of it.
const Le1Technology *le1_store_technology(const Le1Store *store);

// The area of the custom units that several workloads define on one machine. `versions` is an SQL
// condition on the `id` or the `version` of their versions, `v`.
bool le1_store_custom_area(const Le1Store *store, const Le1Machine *machine, const char *versions,
                           double *area_um2, GError **error);

// Prices every stored result, and all later ones, under `technology`.
bool le1_store_reprice(Le1Store *store, const Le1Technology *technology, GError **error);

// Makes the views show the results under `technology`, for this connection only.
bool le1_store_view_under(Le1Store *store, const Le1Technology *technology, GError **error);

// Adds what another database holds and this one lacks. `added` counts the new rows of `totals`,
// those of earlier versions included.
bool le1_store_merge(Le1Store *store, const char *other_path, uint64_t *added, GError **error);

// What the silicon model needs of a run's counters.
Le1Activity le1_activity(const Le1Counters *counters);
