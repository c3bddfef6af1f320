// A user's --where, put to machines that have not been simulated.
#pragma once

#include "dse/store/sql.h"
#include "machine/silicon/silicon.h"

typedef struct Le1Condition Le1Condition;

// `where` may name the machine's axes and silicon figures. It may also name the columns in
// `unknown`, a NULL-terminated list or NULL, whose values are yet to be found.
Le1Condition *le1_condition_new(const char *where, const char *const *unknown, GError **error);
void le1_condition_free(Le1Condition *condition);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Le1Condition, le1_condition_free)

// Supposes a value for one of the unknown columns in later tests; NaN makes it unknown again.
void le1_condition_suppose(Le1Condition *condition, const char *column, double value);

// Sets `may_hold` unless the condition fails whatever the unknown values are.
bool le1_condition_test(Le1Condition *condition, const Le1Machine *machine, const Le1Silicon *chip,
                        bool *may_hold, GError **error);

// Keeps the machines for which `where` holds, as chips with the smallest memories.
bool le1_keep_machines(GArray *machines, const char *where, const Le1Technology *technology,
                       GError **error);
