// le1-dse merge: other databases' results into this one.
#include "dse/cli/command.h"
#include "dse/cli/resolve.h"

static bool run(const Le1Options *options, GError **error) {
    // One bad file among them must leave the database as it was.
    for (const char *const *path = le1_operands(options); *path; path++) {
        g_autoptr(Le1Store) other = le1_store_open(*path, LE1_STORE_EXISTING, error);
        if (!other)
            return false;
    }
    g_autoptr(Le1Store) store = le1_options_store(options, LE1_STORE_ANY, error);
    if (!store)
        return false;
    uint64_t added = 0;
    for (const char *const *path = le1_operands(options); *path; path++)
        if (!le1_store_merge(store, *path, &added, error))
            return false;
    le1_say("Added " LE1_COUNTED " to %s.", LE1_COUNT(added, "run"), le1_store_path(store));
    return true;
}

const Le1Command le1_command_merge = {
    .name = "merge",
    .summary = "Add other databases' results to this one",
    .operands = "OTHER.db...",
    .least_operands = 1,
    .most_operands = LE1_ANY_NUMBER,
    .examples = "merge part1.db part2.db\n"
                "merge --db all.db colleague.db",
    .shared = "db",
    .run = run,
};
