// Runs each launch in timing order, counting by word of code, and then sums the words by
// syllable, bundle and source line. A bundle's syllables come from several lines, so they share its
// cycles: memory stalls among its accesses, branch stalls to its transfer, the rest among them all.
#include "dse/profile/profile.h"

#include "driver/workload/inspect.h"
#include "machine/syllable.h"
#include "machine/text.h"

// All launches of one image. The image itself may not outlive the replay.
typedef struct {
    const Le1Compiled *compiled; // only to tell images apart
    uint32_t *words, word_count;
    Le1LineProfile **line_of_word;
    Le1Counters *counters;
    Le1Code *code;
} ImageCounts;

typedef struct {
    Le1KernelProfile *profile;
    GPtrArray *images;
    GTree *lines; // a set
} KernelCounts;

typedef struct {
    const Le1Machine *machine;
    const char *kernel;
    uint64_t launch;
    GPtrArray *kernels;
    GPtrArray *names; // of all kernels launched
    uint32_t launches_seen;
} Collector;

static void free_image(void *data) {
    ImageCounts *image = data;
    g_free(image->words);
    g_free(image->line_of_word);
    g_free(image->counters);
    le1_code_free(image->code);
    g_free(image);
}

static void free_profile(void *data) {
    Le1KernelProfile *profile = data;
    g_ptr_array_unref(profile->lines);
    g_array_unref(profile->bundles);
    g_array_unref(profile->syllables);
    g_free(profile->bank_requests);
    g_free(profile->bank_conflicts);
    g_string_chunk_free(profile->strings);
    le1_program_unref(profile->program);
    g_free(profile);
}

static void free_kernel(void *data) {
    KernelCounts *kernel = data;
    g_clear_pointer(&kernel->profile, free_profile);
    g_ptr_array_unref(kernel->images);
    g_tree_unref(kernel->lines);
    g_free(kernel);
}

static int compare_lines(const void *left, const void *right, G_GNUC_UNUSED void *data) {
    const Le1LineProfile *a = left, *b = right;
    int order = strcmp(a->file, b->file);
    if (order == 0)
        order = (a->line > b->line) - (a->line < b->line);
    return order != 0 ? order : strcmp(a->function, b->function);
}

static KernelCounts *find_kernel(Collector *collector, const char *name, Le1Program *program) {
    for (guint i = 0; i < collector->kernels->len; i++) {
        KernelCounts *kernel = collector->kernels->pdata[i];
        if (kernel->profile->kernel == name)
            return kernel;
    }
    Le1KernelProfile profile = {
        .kernel = name,
        .machine = *collector->machine,
        .fewest_groups = UINT32_MAX,
        .lines = g_ptr_array_new_with_free_func(g_free),
        .bundles = g_array_new(FALSE, FALSE, sizeof(Le1BundleProfile)),
        .syllables = g_array_new(FALSE, FALSE, sizeof(Le1SyllableProfile)),
        .bank_requests = g_new0(uint64_t, collector->machine->banks),
        .bank_conflicts = g_new0(uint64_t, collector->machine->banks),
        .strings = g_string_chunk_new(4096),
        .program = le1_program_ref(program),
    };
    KernelCounts *kernel = g_new(KernelCounts, 1);
    *kernel = (KernelCounts){g_memdup2(&profile, sizeof profile),
                             g_ptr_array_new_with_free_func(free_image),
                             g_tree_new_with_data(compare_lines, NULL)};
    g_ptr_array_add(collector->kernels, kernel);
    return kernel;
}

static const char *source_line(GStringChunk *strings, const char *text, uint32_t line) {
    for (; text && line > 1; line--) {
        const char *end = strchr(text, '\n');
        text = end ? end + 1 : NULL;
    }
    return text ? g_strstrip(g_string_chunk_insert_len(strings, text, strcspn(text, "\n"))) : "";
}

static Le1LineProfile *find_line(KernelCounts *kernel, const Le1Program *program,
                                 const Le1Image *image, uint32_t word) {
    const Le1Place *place = &image->places[image->place_of_word[word]];
    bool is_named = place->function && *place->function;
    Le1LineProfile key = {"", is_named ? place->function : image->kernel, 0, ""};
    if (word * 4 < image->group_entry)
        key.function = "launcher";
    else if (place->line != 0)
        key = (Le1LineProfile){place->file, key.function, place->line, ""};
    Le1LineProfile *line = g_tree_lookup(kernel->lines, &key);
    if (line)
        return line;
    GStringChunk *strings = kernel->profile->strings;
    line = g_memdup2(&key, sizeof key);
    line->file = g_string_chunk_insert_const(strings, key.file);
    line->function = g_string_chunk_insert_const(strings, key.function);
    if (key.line != 0)
        line->source = source_line(strings, le1_program_file(program, key.file), key.line);
    g_ptr_array_add(kernel->profile->lines, line);
    g_tree_insert(kernel->lines, line, line);
    return line;
}

static ImageCounts *find_image(KernelCounts *kernel, const Le1Program *program,
                               const Le1Compiled *compiled) {
    for (guint i = 0; i < kernel->images->len; i++)
        if (((const ImageCounts *)kernel->images->pdata[i])->compiled == compiled)
            return kernel->images->pdata[i];
    const Le1Image *image = compiled->image;
    ImageCounts *counts = g_new(ImageCounts, 1);
    *counts = (ImageCounts){compiled,
                            g_memdup2(image->words, image->word_count * sizeof(uint32_t)),
                            image->word_count,
                            g_new(Le1LineProfile *, image->word_count),
                            g_new0(Le1Counters, image->word_count),
                            le1_code_new(image->words, image->word_count, image->customs,
                                         &compiled->core, LE1_TRANSLATE_HOT)};
    for (uint32_t word = 0; word < image->word_count; word++)
        counts->line_of_word[word] = find_line(kernel, program, image, word);
    g_ptr_array_add(kernel->images, counts);
    return counts;
}

static bool visit(uint32_t launch, const Le1Job *job, Le1Program *program, void *data,
                  GError **error) {
    Collector *collector = data;
    const Le1Machine *machine = collector->machine;
    const char *name = g_intern_string(job->call->kernel->name);
    collector->launches_seen++;
    if (!g_ptr_array_find(collector->names, name, NULL))
        g_ptr_array_add(collector->names, (void *)name);
    if ((collector->kernel && g_ascii_strcasecmp(collector->kernel, name) != 0) ||
        (collector->launch != LE1_EVERY_LAUNCH && collector->launch != launch))
        return true;
    KernelCounts *kernel = find_kernel(collector, name, program);
    Le1KernelProfile *profile = kernel->profile;
    ImageCounts *image = find_image(kernel, program, job->compiled);

    g_autofree uint32_t *dram = g_malloc0(le1_layout_dram_bytes(job->layout, machine->contexts));
    g_autofree Le1Counters *contexts = g_new0(Le1Counters, machine->contexts);
    le1_job_load(job, machine->contexts, dram);
    Le1Run run = le1_job_run(job, machine, dram);
    Le1Profile counts = {image->counters, profile->bank_requests, profile->bank_conflicts};
    if (!le1_run_ordered(image->code, &run, contexts, &counts, error)) {
        g_prefix_error(error, "kernel %s, launch %u: ", name, launch);
        return false;
    }
    Le1Counters total = le1_counters_total(contexts, machine->contexts);
    le1_counters_add(&profile->total, &total);
    profile->launches++;
    profile->fewest_groups = MIN(profile->fewest_groups, job->layout->groups);
    return launch != collector->launch;
}

enum { MOST_SYLLABLES = 32 };

typedef struct {
    uint32_t count;
    Le1SyllableProfile syllables[MOST_SYLLABLES];
    Le1Unit units[MOST_SYLLABLES];
} Bundle;

// Spreads one counter of the first syllable over those of `unit`, or if there are none, or `unit`
// is LE1_UNIT_NONE, over all that are not nops.
static void share(Bundle *bundle, size_t field, Le1Unit unit) {
    uint32_t takers[MOST_SYLLABLES], count = 0;
    for (int any = unit == LE1_UNIT_NONE; any <= 1 && count == 0; any++)
        for (uint32_t i = 0; i < bundle->count; i++)
            if (any ? bundle->units[i] != LE1_UNIT_NONE : bundle->units[i] == unit)
                takers[count++] = i;
    if (count == 0)
        return;
    uint64_t amount = G_STRUCT_MEMBER(uint64_t, &bundle->syllables[0].counters, field);
    G_STRUCT_MEMBER(uint64_t, &bundle->syllables[0].counters, field) = 0;
    for (uint32_t i = 0; i < count; i++)
        G_STRUCT_MEMBER(uint64_t, &bundle->syllables[takers[i]].counters, field) +=
            amount / count + (i < amount % count);
}

static void add_bundle(Le1KernelProfile *profile, uint32_t image, Bundle *bundle,
                       const char *code) {
    Le1BundleProfile whole = {image, bundle->syllables[0].address,
                              g_string_chunk_insert(profile->strings, code),
                              bundle->syllables[0].line};
    share(bundle, offsetof(Le1Counters, bundles), LE1_UNIT_NONE);
    share(bundle, offsetof(Le1Counters, fetch_stalls), LE1_UNIT_NONE);
    share(bundle, offsetof(Le1Counters, branch_stalls), LE1_UNIT_CONTROL);
    share(bundle, offsetof(Le1Counters, memory_stalls), LE1_UNIT_MEMORY);
    for (uint32_t i = 0; i < bundle->count; i++) {
        Le1SyllableProfile *syllable = &bundle->syllables[i];
        Le1Counters *own = &syllable->counters;
        own->context_cycles =
            own->bundles + own->fetch_stalls + own->branch_stalls + own->memory_stalls;
        le1_counters_add(&whole.counters, own);
        le1_counters_add(&((Le1LineProfile *)syllable->line)->counters, own);
        g_array_append_val(profile->syllables, *syllable);
    }
    g_array_append_val(profile->bundles, whole);
}

// A nop without a line of its own is there for the next operation, which waits for a result.
static const Le1LineProfile *line_of_nop(const ImageCounts *image, uint32_t word) {
    Le1Syllable syllable;
    while (image->line_of_word[word]->line == 0 && word + 1 < image->word_count &&
           le1_decode(image->words + word, 1, &syllable) && syllable.op == LE1_NOP)
        word++;
    return image->line_of_word[word];
}

static void sum_image(Le1KernelProfile *profile, uint32_t index, const ImageCounts *image) {
    Bundle bundle = {0};
    g_autoptr(GString) code = g_string_new(NULL);
    for (uint32_t word = 0, length; word < image->word_count; word += length) {
        Le1Syllable syllable;
        length = le1_decode(image->words + word, image->word_count - word, &syllable);
        g_assert(length != 0 && bundle.count < MOST_SYLLABLES); // it passed the schedule check
        g_string_append(code, bundle.count ? "; " : "");
        le1_print_syllable(code, &syllable, word * 4);
        bundle.units[bundle.count] = le1_operations[syllable.op].unit;
        bundle.syllables[bundle.count++] = (Le1SyllableProfile){
            word * 4, syllable.op == LE1_NOP ? line_of_nop(image, word) : image->line_of_word[word],
            image->counters[word]};
        if (!syllable.last)
            continue;
        if (bundle.syllables[0].counters.bundles != 0)
            add_bundle(profile, index, &bundle, code->str);
        bundle.count = 0;
        g_string_truncate(code, 0);
    }
}

static int compare_line_pointers(const void *left, const void *right) {
    return compare_lines(*(void *const *)left, *(void *const *)right, NULL);
}

static Le1KernelProfile *sum_kernel(KernelCounts *kernel) {
    Le1KernelProfile *profile = g_steal_pointer(&kernel->profile);
    for (guint i = 0; i < kernel->images->len; i++)
        sum_image(profile, i, kernel->images->pdata[i]);
    for (guint i = profile->lines->len; i-- > 0;) {
        const Le1LineProfile *line = profile->lines->pdata[i];
        if (line->counters.ops + line->counters.nops == 0)
            g_ptr_array_remove_index_fast(profile->lines, i);
    }
    g_ptr_array_sort(profile->lines, compare_line_pointers);
    return profile;
}

static int costliest_first(const void *left, const void *right) {
    uint64_t a = (*(Le1KernelProfile *const *)left)->total.cycles;
    uint64_t b = (*(Le1KernelProfile *const *)right)->total.cycles;
    return (a < b) - (a > b);
}

static void fail_nothing_chosen(const Collector *collector, GError **error) {
    g_ptr_array_add(collector->names, NULL);
    if (collector->launch == LE1_EVERY_LAUNCH)
        le1_fail_unknown(error, "kernel", collector->kernel,
                         (const char *const *)collector->names->pdata);
    else if (collector->launch >= collector->launches_seen)
        le1_fail(error, LE1_ERROR_INPUT, "--launch: the workload has launches 0 to %u",
                 collector->launches_seen - 1);
    else
        le1_fail(error, LE1_ERROR_INPUT, "--launch: that one is not of kernel %s",
                 collector->kernel);
}

GPtrArray *le1_profile_workload(Le1Workload *workload, const Le1Machine *machine,
                                const Le1ReplayOptions *options, const char *kernel,
                                uint64_t launch, GError **error) {
    g_autoptr(GPtrArray) kernels = g_ptr_array_new_with_free_func(free_kernel);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    Collector collector = {machine, kernel, launch, kernels, names};
    if (!le1_workload_inspect(workload, machine, options, visit, &collector, error))
        return NULL;
    if (kernels->len == 0) {
        fail_nothing_chosen(&collector, error);
        return NULL;
    }
    GPtrArray *profiles = g_ptr_array_new_with_free_func(free_profile);
    for (guint i = 0; i < kernels->len; i++)
        g_ptr_array_add(profiles, sum_kernel(kernels->pdata[i]));
    g_ptr_array_sort(profiles, costliest_first);
    return profiles;
}
