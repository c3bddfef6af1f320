#include "machine/model.h"

#include "machine/text.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

bool le1_model_resolve(const char *name_or_path, Le1Machine *machine, GError **error) {
    if (strpbrk(name_or_path, "/.") || g_file_test(name_or_path, G_FILE_TEST_IS_REGULAR))
        return le1_model_read(name_or_path, machine, NULL, error);
    return le1_machine_parse(name_or_path, machine, error);
}

char *le1_model_core_name(const Le1Machine *machine) {
    Le1Machine alone = *machine;
    alone.contexts = alone.banks = 1;
    g_autofree char *name = le1_machine_name(&alone);
    GString *core = g_string_new(name + strlen("1C-"));
    g_string_replace(core, "-1B", "", 1);
    return g_string_free(core, false);
}

// A model can be made again at any time, so it is not worth a wait for the disk. Rewriting a file
// is such a wait on ext4, and most are already right.
static bool write_model(const char *folder, const char *name, const char *extension,
                        const char *text, GError **error) {
    g_autofree char *path = g_strdup_printf("%s/%s.%s", folder, name, extension);
    g_autoptr(GBytes) old =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? le1_read_file(path, strlen(text), NULL) : NULL;
    g_autoptr(GBytes) wanted = g_bytes_new_static(text, strlen(text));
    if (old && g_bytes_equal(old, wanted))
        return true;
    FILE *file = fopen(path, "we");
    bool written = file && fputs(text, file) != EOF;
    if (!file || fclose(file) != 0 || !written)
        return le1_fail(error, LE1_ERROR_FAILED, "cannot write %s: %s", path, g_strerror(errno));
    return true;
}

bool le1_models_write(const char *folder, const Le1Machine *machines, size_t count,
                      GError **error) {
    if (!le1_make_folder(folder, error))
        return false;
    g_autoptr(GHashTable) cores = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const Le1Machine *machine = machines; machine < machines + count; machine++) {
        Le1Sizes sizes = LE1_THESIS_SIZES; // with as much room beside the stacks as in them
        sizes.dram_bytes = MAX(sizes.dram_bytes, 2 * machine->contexts * sizes.stack_bytes);
        g_autofree char *name = le1_machine_name(machine);
        g_autofree char *xml = le1_model_xml(machine, &sizes);
        if (!write_model(folder, name, "xml", xml, error))
            return false;
        char *core = le1_model_core_name(machine);
        if (!g_hash_table_add(cores, core))
            continue;
        g_autofree char *tablegen = le1_model_tablegen(machine);
        if (!write_model(folder, core, "td", tablegen, error))
            return false;
    }
    return true;
}
