// The format is in chapter 3 of Valgrind's technical documentation. Each kernel is an object, and
// each syllable a cost line with its address and source line.
#include "dse/profile/profile.h"

#include <inttypes.h>

#define EVENTS(X)                                                                                  \
    X(context_cycles, "Cycles")                                                                    \
    X(bundles, "Bundles")                                                                          \
    X(empty_bundles, "EmptyBundles")                                                               \
    X(fetch_stalls, "FetchStalls")                                                                 \
    X(branch_stalls, "BranchStalls")                                                               \
    X(memory_stalls, "MemoryStalls")                                                               \
    X(bank_conflicts, "BankConflicts")                                                             \
    X(ops, "Ops")

static void append_costs(GString *text, const Le1Counters *counters) {
#define X(field, name) g_string_append_printf(text, " %" PRIu64, counters->field);
    EVENTS(X)
#undef X
    g_string_append_c(text, '\n');
}

// Every name gets a number, as the format's compression has it, so none can be taken for one.
static void append_name(GString *text, GHashTable *numbers, const char *key, const char *name) {
    char *both = g_strconcat(key, "=", name, NULL);
    unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, both));
    bool is_new = number == 0;
    if (is_new)
        number = g_hash_table_size(numbers) + 1;
    g_hash_table_insert(numbers, both, GUINT_TO_POINTER(number));
    g_autofree char *plain = g_strdelimit(g_strdup(*name ? name : "???"), "\r\n", ' ');
    g_string_append_printf(text, "%s=(%u)%s%s\n", key, number, is_new ? " " : "",
                           is_new ? plain : "");
}

char *le1_profile_callgrind(const GPtrArray *profiles, const char *title) {
    Le1Counters total = {0};
    for (guint i = 0; i < profiles->len; i++)
        le1_counters_add(&total, &((const Le1KernelProfile *)profiles->pdata[i])->total);
    g_autofree char *command = g_strdelimit(g_strdup(title), "\r\n", ' ');
    GString *text = g_string_new("# callgrind format\nversion: 1\ncreator: le1-dse\n");
    g_string_append_printf(text, "cmd: %s\npositions: instr line\nevents:", command);
#define X(field, name) g_string_append(text, " " name);
    EVENTS(X)
#undef X
    g_string_append(text, "\nsummary:");
    append_costs(text, &total);

    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < profiles->len; i++) {
        const Le1KernelProfile *profile = profiles->pdata[i];
        g_string_append_c(text, '\n');
        append_name(text, numbers, "ob", profile->kernel);
        const Le1LineProfile *last = NULL;
        for (guint s = 0; s < profile->syllables->len; s++) {
            const Le1SyllableProfile *syllable =
                &g_array_index(profile->syllables, Le1SyllableProfile, s);
            const Le1LineProfile *line = syllable->line;
            if (!last || line->file != last->file || line->function != last->function) {
                append_name(text, numbers, "fl", line->file);
                append_name(text, numbers, "fn", line->function);
            }
            last = line;
            g_string_append_printf(text, "0x%x %u", syllable->address, line->line);
            append_costs(text, &syllable->counters);
        }
    }
    return g_string_free(text, FALSE);
}
