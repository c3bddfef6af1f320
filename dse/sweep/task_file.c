#include "dse/sweep/task_file.h"

#include "machine/text.h"

enum { MAX_TASK_BYTES = 1 << 30 };

// For each assignment: bench, size, kind, digest, the program's words, and (preset, machine,
// refill)s.
#define ASSIGNMENT_TYPE "(ayusayaaya(ssu))"

static bool copy_version(const Le1Assignment *assignment, Le1Store *from, Le1Store *shard,
                         GError **error) {
    const Le1Version *version = &assignment->source->version;
    g_autoptr(GBytes) recording = le1_store_recording(from, version->digest, error);
    int64_t id;
    return recording && le1_store_select_version(shard, version, recording, &id, error);
}

// NULL if it wants no machine.
static GVariant *describe(const Le1Assignment *assignment) {
    g_auto(GVariantBuilder) runs = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(ssu)"));
    unsigned count = 0;
    for (Le1Preset preset = 0; preset < LE1_PRESET_COUNT; preset++) {
        for (unsigned i = 0; i < assignment->machines[preset]->len; i++, count++) {
            const Le1Machine *machine = &g_array_index(assignment->machines[preset], Le1Machine, i);
            g_autofree char *name = le1_machine_name(machine);
            g_variant_builder_add(&runs, "(ssu)", le1_preset_name(preset), name, machine->refill);
        }
    }
    const Le1Source *source = assignment->source;
    const Le1Version *version = &source->version;
    return count == 0 ? NULL
                      : g_variant_new("(^ayus^ay^aaya(ssu))", version->bench, version->size,
                                      version->kind, version->digest,
                                      source->argv ? source->argv : (char *[]){NULL}, &runs);
}

bool le1_task_write(const char *path, const GPtrArray *assignments, Le1Store *from, Le1Store *shard,
                    GError **error) {
    g_auto(GVariantBuilder) list = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a" ASSIGNMENT_TYPE));
    for (unsigned i = 0; i < assignments->len; i++) {
        GVariant *assignment = describe(assignments->pdata[i]);
        if (!assignment)
            continue;
        g_variant_builder_add_value(&list, assignment);
        if (!copy_version(assignments->pdata[i], from, shard, error))
            return false;
    }
    g_autoptr(GVariant) task = g_variant_ref_sink(g_variant_builder_end(&list));
    g_autofree char *text = g_variant_print(task, false);
    return g_file_set_contents(path, text, -1, error);
}

static bool read_assignment(GVariant *entry, Le1Store *shard, GPtrArray *assignments,
                            GError **error) {
    const char *bench, *kind, *digest, *preset_name, *config;
    uint32_t size, refill;
    g_auto(GStrv) argv = NULL;
    g_autoptr(GVariantIter) runs = NULL;
    g_variant_get(entry, "(^&ayu&s^&ay^aaya(ssu))", &bench, &size, &kind, &digest, &argv, &runs);
    Le1Source *source = le1_source_stored(bench, kind);
    source->version.size = size;
    source->version.digest = g_string_chunk_insert(source->strings, digest);
    source->argv = argv[0] ? g_steal_pointer(&argv) : NULL;
    Le1Assignment *assignment = le1_assignment_new(source);
    g_ptr_array_add(assignments, assignment);
    while (g_variant_iter_next(runs, "(&s&su)", &preset_name, &config, &refill)) {
        Le1Preset preset;
        Le1Machine machine;
        if (!le1_preset_parse(preset_name, &preset, error) ||
            !le1_machine_parse(config, &machine, error))
            return false;
        machine.refill = refill;
        g_array_append_val(assignment->machines[preset], machine);
    }
    return le1_store_find_version(shard, &source->version, &assignment->version, error) &&
           (assignment->version || le1_fail(error, LE1_ERROR_INPUT,
                                            "le1-dse has changed since this task was submitted; "
                                            "run the sweep again"));
}

bool le1_task_read(const char *path, Le1Store *shard, GPtrArray *assignments, GError **error) {
    g_autofree char *text = le1_read_text(path, MAX_TASK_BYTES, error);
    if (!text)
        return false;
    g_autoptr(GVariant) task =
        g_variant_parse(G_VARIANT_TYPE("a" ASSIGNMENT_TYPE), text, NULL, NULL, NULL);
    if (!task)
        return le1_fail(error, LE1_ERROR_INPUT, "%s is not a task that --slurm wrote", path);
    for (gsize i = 0; i < g_variant_n_children(task); i++) {
        g_autoptr(GVariant) entry = g_variant_get_child_value(task, i);
        if (!read_assignment(entry, shard, assignments, error))
            return false;
    }
    return true;
}
