// le1-dse reprice: the stored results under another technology.
#include "dse/cli/command.h"
#include "dse/cli/resolve.h"

#include <stdio.h>

static bool show(const Le1Options *options, GError **error) {
    g_autoptr(Le1Store) store = le1_options_store(options, LE1_STORE_ANY, error);
    if (!store)
        return false;
    g_autofree char *text = le1_technology_text(le1_store_technology(store));
    fputs(text, stdout);
    return true;
}

static bool run(const Le1Options *options, GError **error) {
    const char *file = le1_option(options, "tech"), *path = le1_option(options, "db");
    bool standard = le1_option_given(options, "default");
    if (le1_option_given(options, "show") && !standard)
        return show(options, error);
    if (standard == (file != NULL) || le1_option_given(options, "show"))
        return le1_fail(error, LE1_ERROR_INPUT, "give one of --tech FILE, --default and --show");
    g_autoptr(Le1Technology) technology =
        file ? le1_technology_read(file, error) : le1_technology_default();
    g_autoptr(Le1Store) store =
        technology ? le1_store_open(path ? path : LE1_DEFAULT_DB, LE1_STORE_EXISTING, error) : NULL;
    if (!store || !le1_store_reprice(store, technology, error))
        return false;
    le1_say("%s is now priced in the technology %s.", le1_store_path(store),
            le1_technology_name(technology));
    return true;
}

const Le1Command le1_command_reprice = {
    .name = "reprice",
    .summary = "Apply a technology file to the stored results, without simulating",
    .examples = "reprice --show > mine.ini\n"
                "reprice --tech mine.ini\n"
                "reprice --default",
    .shared = "db tech",
    .own = (const Le1Option[]){{"show", NULL, "Only print the technology in use, as a file"},
                               {"default", NULL, "Go back to the thesis's UMC 65 nm"},
                               {0}},
    .run = run,
};
