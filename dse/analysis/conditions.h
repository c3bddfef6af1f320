// Users' SQL conditions on a table's rows.
#pragma once

#include "dse/analysis/table.h"

// The rows for which all of the NULL-terminated `conditions` hold. If none is left, and
// `why_empty` is not NULL, it gets a sentence that names the condition that removed the last.
Le1Table *le1_table_where(const Le1Table *table, const char *const *conditions, char **why_empty,
                          GError **error);
