// le1-dse models: machines' XML and TableGen models.
#include "dse/cli/command.h"
#include "dse/cli/resolve.h"
#include "machine/model.h"

static bool run(const Le1Options *options, GError **error) {
    g_autoptr(Le1Store) store = le1_options_store(options, LE1_STORE_ANY, error);
    g_autoptr(GArray) machines = store ? le1_options_machines_where(options, store, error) : NULL;
    if (!machines)
        return false;
    const char *out = le1_option(options, "out");
    g_autofree char *folder = out ? g_strdup(out) : le1_store_beside(store, "models");
    if (!le1_models_write(folder, (const Le1Machine *)machines->data, machines->len, error))
        return false;
    le1_say("Wrote the models of " LE1_COUNTED " to %s.", LE1_COUNT(machines->len, "machine"),
            folder);
    return true;
}

const Le1Command le1_command_models = {
    .name = "models",
    .summary = "Write an XML model for each machine, and a TableGen model for each core",
    .examples = "models --out models\n"
                "models --config 4C-4W-4A-2M-2L-8B --out chosen",
    .shared = "db " LE1_MACHINE_OPTIONS " where tech",
    .own =
        (const Le1Option[]){{"out", "DIR", "Where to write (default: models/ beside the database)",
                             LE1_OPTION_PATH},
                            {0}},
    .run = run,
};
