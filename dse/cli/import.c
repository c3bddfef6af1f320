// le1-dse import: published figures from CSV files.
#include "dse/cli/command.h"
#include "dse/cli/resolve.h"
#include "dse/store/published.h"

static bool run(const Le1Options *options, GError **error) {
    g_autoptr(Le1PublishedSet) set = le1_published_new();
    for (const char *const *path = le1_operands(options); *path; path++)
        if (!le1_published_read(set, *path, error))
            return false;
    g_autoptr(Le1Store) store = le1_options_store(options, LE1_STORE_ANY, error);
    if (!store || !le1_store_add_published(store, (const Le1Published *)set->rows->data,
                                           set->rows->len, error))
        return false;
    le1_say("Imported " LE1_COUNTED " into the view `published` of %s.",
            LE1_COUNT(set->rows->len, "row"), le1_store_path(store));
    if (set->repeats)
        le1_say("Dropped " LE1_COUNTED " of repeated machines, and kept the fastest of each.",
                LE1_COUNT(set->repeats, "row"));
    return true;
}

const Le1Command le1_command_import = {
    .name = "import",
    .summary = "Store published figures, to compare with ours",
    .operands = "FILE.csv...",
    .least_operands = 1,
    .most_operands = LE1_ANY_NUMBER,
    .examples = "import thesis.csv\n"
                "import bitonicSort_3-2.csv binarySearch_3-4.csv",
    .shared = "db",
    .run = run,
};
