// le1-dse profile: a workload's profile as summaries or tables.
#include "dse/profile/profile.h"

#include "dse/cli/command.h"
#include "dse/cli/output.h"
#include "dse/cli/question.h"
#include "dse/cli/resolve.h"
#include "dse/cli/rows.h"

#include <inttypes.h>
#include <math.h>

enum { SUMMARY_ROWS = 12 };

// The counters of lines and bundles, under the names that the database gives them.
#define COSTS(X)                                                                                   \
    X(context_cycles)                                                                              \
    X(bundles)                                                                                     \
    X(empty_bundles)                                                                               \
    X(ops) X(nops) X(fetch_stalls) X(branch_stalls) X(memory_stalls) X(bank_conflicts)
#define BRIEF_COSTS(X) X(context_cycles) X(fetch_stalls) X(branch_stalls) X(memory_stalls)
#define NAME(field) #field,
#define CELL(field) le1_rows_integer(rows, counters->field);

static void add_percent(Le1Rows *rows, double share) {
    le1_rows_real(rows, round(1000 * share) / 10);
}

// A brief table is part of one kernel's summary. The others start each row with the kernel.
static void start_row(Le1Rows *rows, const Le1KernelProfile *profile, bool brief) {
    if (!brief)
        le1_rows_text(rows, profile->kernel);
}

static void add_costs(Le1Rows *rows, const Le1KernelProfile *profile, const Le1Counters *counters,
                      bool brief) {
    add_percent(rows, (double)counters->context_cycles / profile->total.context_cycles);
    if (brief) {
        BRIEF_COSTS(CELL)
    } else {
        COSTS(CELL)
    }
}

static void add_place(Le1Rows *rows, const Le1LineProfile *line) {
    g_autofree char *place = line->line ? g_strdup_printf("%s:%u", line->file, line->line)
                                        : g_strdup_printf("(%s)", line->function);
    le1_rows_text(rows, place);
}

static int most_cycles_first(const void *left, const void *right) {
    uint64_t a = (*(Le1Counters *const *)left)->context_cycles;
    uint64_t b = (*(Le1Counters *const *)right)->context_cycles;
    return (a < b) - (a > b);
}

// Takes pointers to the counters of all rows, and leaves those that a summary shows.
static void keep_costliest(GPtrArray *counters) {
    g_ptr_array_sort(counters, most_cycles_first);
    g_ptr_array_set_size(counters, MIN(counters->len, SUMMARY_ROWS));
}

static void add_lines(Le1Rows *rows, const Le1KernelProfile *profile, bool brief) {
    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    for (guint i = 0; i < profile->lines->len; i++)
        g_ptr_array_add(shown, &((Le1LineProfile *)profile->lines->pdata[i])->counters);
    keep_costliest(shown);
    for (guint i = 0; i < profile->lines->len; i++) {
        const Le1LineProfile *line = profile->lines->pdata[i];
        if (brief && !g_ptr_array_find(shown, &line->counters, NULL))
            continue;
        start_row(rows, profile, brief);
        if (brief) {
            add_place(rows, line);
        } else {
            le1_rows_text(rows, line->file);
            le1_rows_integer(rows, line->line);
            le1_rows_text(rows, line->function);
        }
        add_costs(rows, profile, &line->counters, brief);
        le1_rows_text(rows, line->source);
    }
}

static void add_bundles(Le1Rows *rows, const Le1KernelProfile *profile, bool brief) {
    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    for (guint i = 0; i < profile->bundles->len; i++)
        g_ptr_array_add(shown, &g_array_index(profile->bundles, Le1BundleProfile, i).counters);
    keep_costliest(shown);
    for (guint i = 0; i < profile->bundles->len; i++) {
        const Le1BundleProfile *bundle = &g_array_index(profile->bundles, Le1BundleProfile, i);
        if (brief && !g_ptr_array_find(shown, &bundle->counters, NULL))
            continue;
        start_row(rows, profile, brief);
        if (!brief)
            le1_rows_integer(rows, bundle->image);
        g_autofree char *address = g_strdup_printf("0x%04x", bundle->address);
        le1_rows_text(rows, address);
        add_place(rows, bundle->line);
        add_costs(rows, profile, &bundle->counters, brief);
        le1_rows_text(rows, bundle->code);
    }
}

static void add_time(Le1Rows *rows, const Le1KernelProfile *profile, bool brief) {
    Le1TimeUse parts[LE1_TIME_COUNT];
    le1_profile_time(profile, parts);
    for (int i = 0; i < LE1_TIME_COUNT; i++) {
        start_row(rows, profile, brief);
        le1_rows_text(rows, parts[i].name);
        le1_rows_integer(rows, parts[i].cycles);
        add_percent(rows, parts[i].share);
    }
}

static void add_units(Le1Rows *rows, const Le1KernelProfile *profile, bool brief) {
    Le1UnitUse units[LE1_UNIT_USES];
    le1_profile_units(profile, units);
    for (int i = 0; i < LE1_UNIT_USES; i++) {
        start_row(rows, profile, brief);
        le1_rows_text(rows, units[i].name);
        le1_rows_integer(rows, units[i].count);
        le1_rows_integer(rows, units[i].operations);
        add_percent(rows, units[i].use);
    }
}

static void add_banks(Le1Rows *rows, const Le1KernelProfile *profile, bool brief) {
    for (uint32_t bank = 0; bank < profile->machine.banks; bank++) {
        start_row(rows, profile, brief);
        le1_rows_integer(rows, bank);
        le1_rows_integer(rows, profile->bank_requests[bank]);
        le1_rows_integer(rows, profile->bank_conflicts[bank]);
        add_percent(rows, (double)profile->bank_requests[bank] / profile->total.cycles);
    }
}

static void add_functions(Le1Rows *rows, const Le1KernelProfile *profile, bool brief) {
    g_autoptr(Le1Technology) technology = le1_technology_default();
    g_autoptr(GArray) candidates = le1_profile_candidates(profile);
    for (guint i = 0; i < (brief ? MIN(candidates->len, SUMMARY_ROWS) : candidates->len); i++) {
        const Le1Candidate *candidate = &g_array_index(candidates, Le1Candidate, i);
        const Le1Custom *custom = candidate->custom;
        start_row(rows, profile, brief);
        le1_rows_text(rows, custom->function);
        add_percent(rows, (double)candidate->context_cycles / profile->total.context_cycles);
        le1_rows_integer(rows, candidate->context_cycles);
        le1_rows_integer(rows, custom->latency);
        le1_rows_integer(
            rows, llround(le1_custom_area_um2(technology, custom->function, &custom->parts)));
    }
}

typedef struct {
    const char *title;
    void (*add)(Le1Rows *rows, const Le1KernelProfile *profile, bool brief);
    const char *columns[20];
    const char *brief_columns[12]; // if they are not simply those after the kernel
} Table;

enum { BY_LINE = 3 };
static const char *const table_names[] = {"cause",  "unit",     "bank", "line",
                                          "bundle", "function", NULL};
static const Table tables[] = {
    {"Where contexts x cycles go", add_time, {"kernel", "cause", "cycles", "percent"}},
    {"Units of each context", add_units, {"kernel", "unit", "count", "ops", "percent_busy"}},
    {"Banks", add_banks, {"kernel", "bank", "requests", "bank_conflicts", "percent_busy"}},
    {"The costliest lines (--by line gives all)",
     add_lines,
     {"kernel", "file", "line", "function", "percent", COSTS(NAME) "source"},
     {"line", "percent", BRIEF_COSTS(NAME) "source"}},
    {"The costliest bundles (--by bundle gives all)",
     add_bundles,
     {"kernel", "image", "address", "line", "percent", COSTS(NAME) "code"},
     {"address", "line", "percent", BRIEF_COSTS(NAME) "code"}},
    {"Functions that could become custom operations (--ext op:NAME), with estimated costs",
     add_functions,
     {"kernel", "function", "percent", "context_cycles", "latency", "area_um2"}},
};

static void print_summary(const Le1KernelProfile *profile, const char *title) {
    g_autofree char *bottleneck = le1_profile_bottleneck(profile);
    printf("Kernel %s of %s: %" PRIu64 " cycles in %u launch%s\n\n%s\n", profile->kernel, title,
           profile->total.cycles, profile->launches, profile->launches == 1 ? "" : "es",
           bottleneck);
    for (const Table *table = tables; table < tables + G_N_ELEMENTS(tables); table++) {
        Le1Rows *rows =
            le1_rows_begin(stdout, LE1_FORMAT_TABLE,
                           *table->brief_columns ? table->brief_columns : table->columns + 1);
        table->add(rows, profile, true);
        le1_rows_end_under(rows, table->title);
    }
}

static void print_table(const GPtrArray *profiles, const Table *table, Le1Format format) {
    Le1Rows *rows = le1_rows_begin(stdout, format, table->columns);
    for (guint i = 0; i < profiles->len; i++)
        table->add(rows, profiles->pdata[i], false);
    le1_rows_end(rows);
}

static char *title_of(const Le1Options *options, const char *name, const Le1Machine *machine,
                      Le1Preset preset) {
    g_autofree char *config = le1_machine_name(machine);
    GString *title = g_string_new(NULL);
    g_string_printf(title, "%s on %s (preset %s, refill %u", name, config, le1_preset_name(preset),
                    machine->refill);
    const Le1Benchmark *benchmark = le1_benchmark_find(name);
    if (le1_option_given(options, "size"))
        g_string_append_printf(title, ", size %s", le1_option(options, "size"));
    else if (benchmark)
        g_string_append_printf(title, ", size %u", benchmark->size);
    return g_string_free(g_string_append_c(title, ')'), false);
}

static bool run(const Le1Options *options, GError **error) {
    Le1Machine machine;
    Le1ReplayOptions replay = {0};
    Le1Format format;
    uint64_t launch = LE1_EVERY_LAUNCH;
    unsigned by = BY_LINE;
    if (!le1_options_machine(options, &machine, error) ||
        !le1_options_preset(options, &replay.preset, error) ||
        !le1_options_max_cycles(options, &replay.max_cycles, error) ||
        !le1_option_format(options, false, &format, error) ||
        !le1_option_choice(options, "by", table_names, &by, error) ||
        !le1_option_integer(options, "launch", 0, UINT32_MAX, &launch, error))
        return false;
    g_autofree char *name = NULL, *kernel = NULL;
    g_autoptr(Le1Workload) workload = le1_options_workload(options, &name, &kernel, error);
    g_autoptr(GPtrArray) profiles =
        workload ? le1_profile_workload(workload, &machine, &replay, kernel, launch, error) : NULL;
    if (!profiles)
        return false;

    g_autofree char *title = title_of(options, name, &machine, replay.preset);
    if (format != LE1_FORMAT_TABLE || le1_option_given(options, "by")) {
        le1_say("Profile of %s.", title);
        print_table(profiles, &tables[by], format);
    } else {
        for (guint i = 0; i < profiles->len; i++) {
            fputs(i ? "\n\n" : "", stdout);
            print_summary(profiles->pdata[i], title);
        }
    }
    const char *out = le1_option(options, "out");
    g_autofree char *callgrind = out ? le1_profile_callgrind(profiles, title) : NULL;
    return !out || le1_write_output(out, callgrind, strlen(callgrind), error);
}

static const Le1Option own[] = {
    {"by", "TABLE", "Print one whole table: line, bundle, function, cause, unit or bank"},
    {"launch", "N", "Only this launch, counted from 0 across the workload"},
    {"out", "FILE", "Also write the callgrind format, for KCachegrind", LE1_OPTION_PATH},
    {0},
};

const Le1Command le1_command_profile = {
    .name = "profile",
    .summary = "Show where a kernel's cycles go on one machine, and what holds it back",
    .examples =
        "profile --bench bitonic --config 1C-4W-4A-2M-2L-2B\n"
        "profile --bench radixsort/permute --config 4C-2W-2A-1M-1L-4B --by line --format csv\n"
        "profile --bench nw --config 1C-2W-2A-1M-1L-1B --out callgrind.out.nw",
    .shared = LE1_WORKLOAD_OPTIONS " config refill opt max-cycles format",
    .own = own,
    .takes_program = true,
    .complete = le1_options_adopt_experiment,
    .run = run,
};
