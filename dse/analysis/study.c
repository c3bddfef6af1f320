#include "dse/analysis/study.h"

#include "dse/analysis/conditions.h"
#include "machine/axes.h"

#define AXIS_COLUMN(NAME, field, ...) #field ", "
#define IN_AXIS_ORDER " ORDER BY " LE1_AXES(AXIS_COLUMN) "config"

void le1_study_note(Le1Study *study, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(study->notes, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void le1_study_free(Le1Study *study) {
    if (!study)
        return;
    le1_experiment_free(study->experiment);
    g_array_unref(study->machines);
    g_array_unref(study->needs);
    g_ptr_array_unref(study->parts);
    g_hash_table_unref(study->rows);
    g_ptr_array_unref(study->notes);
    le1_table_free(study->all);
    le1_table_free(study->kept);
    g_free(study->why_empty);
    g_free(study);
}

int le1_study_find(const Le1Study *study, const char *config) {
    return GPOINTER_TO_INT(g_hash_table_lookup(study->rows, config)) - 1;
}

const Le1Machine *le1_study_machine(const Le1Study *study, const Le1Table *table, unsigned row) {
    int index = le1_study_find(study, le1_table_text(table, row, "config"));
    return &g_array_index(study->machines, Le1Machine, index);
}

// What the parts' results say of one machine.
typedef struct {
    unsigned parts; // how many it ran
    bool failed;
    Le1Needs needs;
} Tally;

static Tally *tally_of(GHashTable *tallies, const char *config) {
    Tally *tally = g_hash_table_lookup(tallies, config);
    if (!tally)
        g_hash_table_insert(tallies, g_strdup(config), tally = g_new0(Tally, 1));
    return tally;
}

// The caller frees it.
static char *rows_condition(const Le1Study *study, const Le1Part *part) {
    g_autofree char *condition = le1_experiment_condition(study->experiment, part);
    return g_strjoin(" AND ", condition, study->question.among, NULL);
}

static Le1Table *read_rows(const Le1Study *study, const Le1Part *part, const char *kernel,
                           GError **error) {
    const char *view = kernel ? (part->version ? "history" : "results")
                              : (part->version ? "history_totals" : "totals");
    sqlite3 *db = le1_store_db(study->store);
    g_auto(GStrv) columns =
        le1_sql_texts(db, error, "SELECT name FROM pragma_table_info('totals')");
    if (!columns)
        return NULL;
    g_autofree char *list = g_strjoinv(", ", columns);
    g_autofree char *condition = rows_condition(study, part);
    return le1_table_read(
        le1_sql_prepare(
            db, error,
            "SELECT %s, 0.0 AS clock_mhz FROM %s WHERE %s AND kernel IS %Q" IN_AXIS_ORDER, list,
            view, condition, kernel),
        error);
}

// A kernel runs on the chip that its whole workload needs.
static bool load_part(Le1Study *study, const Le1Part *part, GHashTable *tallies, GError **error) {
    g_autoptr(Le1Table) whole = read_rows(study, part, NULL, error);
    if (!whole)
        return false;
    for (unsigned row = 0; row < whole->count; row++) {
        Le1Needs *needs = &tally_of(tallies, le1_table_text(whole, row, "config"))->needs;
        needs->iram_bytes = MAX(needs->iram_bytes, le1_table_number(whole, row, "iram_bytes"));
        needs->dram_bytes = MAX(needs->dram_bytes, le1_table_number(whole, row, "dram_bytes"));
    }
    Le1Table *rows =
        part->kernel ? read_rows(study, part, part->kernel, error) : g_steal_pointer(&whole);
    if (!rows)
        return false;
    g_ptr_array_add(study->parts, rows);
    for (unsigned row = 0; row < rows->count; row++)
        tally_of(tallies, le1_table_text(rows, row, "config"))->parts++;

    g_autofree char *condition = rows_condition(study, part);
    g_auto(GStrv) failed = le1_sql_texts(le1_store_db(study->store), error,
                                         "SELECT config FROM failures WHERE %s", condition);
    for (char **config = failed; config && *config; config++)
        tally_of(tallies, *config)->failed = true;
    return failed != NULL;
}

static void note_other_tool(Le1Study *study) {
    g_autoptr(GString) labels = g_string_new(NULL);
    for (unsigned i = 0; i < study->parts->len; i++) {
        const Le1Part *part = le1_experiment_part(study->experiment, i);
        if (part->other_tool)
            g_string_append_printf(labels, "%s%s", labels->len ? ", " : "", part->label);
    }
    if (labels->len)
        le1_study_note(study,
                       "The results of %s come from a build of le1-dse with another compiler or"
                       " timing model.",
                       labels->str);
}

static void note_left_out(Le1Study *study, GHashTable *tallies) {
    unsigned failed = 0, lacking = 0;
    g_autoptr(GList) all = g_hash_table_get_values(tallies);
    for (GList *link = all; link; link = link->next) {
        const Tally *tally = link->data;
        if (tally->parts < study->parts->len)
            *(tally->failed ? &failed : &lacking) += 1;
    }
    if (failed)
        le1_study_note(study, "Left out %u machine%s that failed; the view `failures` says why.",
                       failed, failed == 1 ? "" : "s");
    if (lacking)
        le1_study_note(study, "Left out %u machine%s that did not run every workload.", lacking,
                       lacking == 1 ? "" : "s");
}

// The chip has the units that any of the parts defines.
static bool find_custom_area(const Le1Study *study, unsigned row, const Le1Machine *machine,
                             Le1Needs *needs, GError **error) {
    if (!le1_machine_runs(machine, LE1_CUSTOM0))
        return true;
    g_autoptr(GString) versions = g_string_new("false");
    for (unsigned i = 0; i < study->parts->len; i++)
        le1_sql_append(versions, " OR v.version = %Q",
                       le1_table_text(study->parts->pdata[i], row, "version"));
    return le1_store_custom_area(study->store, machine, versions->str, &needs->custom_area_um2,
                                 error);
}

// Every part has its rows in one order, so dropping the same machines from each lines them up.
static bool keep_complete(Le1Study *study, GHashTable *tallies, GError **error) {
    for (unsigned i = 0; i < study->parts->len; i++) {
        Le1Table *rows = study->parts->pdata[i];
        g_autoptr(GArray) complete = g_array_new(false, false, sizeof(unsigned));
        for (unsigned row = 0; row < rows->count; row++)
            if (tally_of(tallies, le1_table_text(rows, row, "config"))->parts == study->parts->len)
                g_array_append_val(complete, row);
        if (complete->len < rows->count) {
            study->parts->pdata[i] = le1_table_pick(rows, complete);
            le1_table_free(rows);
        }
    }
    const Le1Table *rows = study->parts->pdata[0];
    for (unsigned row = 0; row < rows->count; row++) {
        const char *config = le1_table_text(rows, row, "config");
        Le1Machine machine;
        if (!le1_machine_parse(config, &machine, error) ||
            !find_custom_area(study, row, &machine, &tally_of(tallies, config)->needs, error))
            return false;
        machine.refill = study->experiment->refill;
        g_array_append_val(study->machines, machine);
        g_array_append_val(study->needs, tally_of(tallies, config)->needs);
        g_hash_table_insert(study->rows, (char *)config, GUINT_TO_POINTER(row + 1));
    }
    return true;
}

static Le1Table *price_and_join(const Le1Study *study, bool smooth) {
    const Le1Question *question = &study->question;
    for (unsigned row = 0; row < study->machines->len; row++) {
        Le1Silicon chip = le1_silicon_estimate(le1_store_technology(study->store),
                                               &g_array_index(study->machines, Le1Machine, row),
                                               g_array_index(study->needs, Le1Needs, row));
        if (smooth) { // a cycle costs the same energy at either clock
            chip.power_mw = chip.leakage_mw +
                            (chip.power_mw - chip.leakage_mw) * chip.fmax_trend_mhz / chip.fmax_mhz;
            chip.fmax_mhz = chip.fmax_trend_mhz;
        }
        Le1Silicon slowed = le1_slow_down(&chip, question->clock_mhz, question->power_cap_mw);
        for (unsigned i = 0; i < study->parts->len; i++)
            le1_mix_price(study->parts->pdata[i], row, &chip, &slowed);
    }
    return le1_mix_join(study->parts, study->experiment, question->mix);
}

static Le1Table *apply_conditions(const Le1Study *study, const Le1Table *all, char **why_empty,
                                  GError **error) {
    g_autoptr(GArray) running = g_array_new(false, false, sizeof(unsigned));
    for (unsigned row = 0; row < all->count; row++)
        if (le1_table_number(all, row, "clock_mhz") > 0)
            g_array_append_val(running, row);
    g_autoptr(Le1Table) fewer = running->len < all->count ? le1_table_pick(all, running) : NULL;
    return le1_table_where(fewer ? fewer : all, study->question.conditions, why_empty, error);
}

Le1Table *le1_study_smoothed(const Le1Study *study, GError **error) {
    g_autoptr(Le1Table) smooth = price_and_join(study, true);
    le1_table_free(price_and_join(study, false)); // puts the parts' own prices back
    return apply_conditions(study, smooth, NULL, error);
}

static void note_clocks(Le1Study *study) {
    const Le1Question *question = &study->question;
    unsigned slower = 0, leaking = 0;
    for (unsigned row = 0; row < study->all->count; row++) {
        slower += le1_table_number(study->all, row, "fmax_mhz") < question->clock_mhz;
        leaking += le1_table_number(study->all, row, "clock_mhz") == 0;
    }
    if (slower)
        le1_study_note(study, "%u of the machines cannot reach %g MHz, and run at their Fmax.",
                       slower, question->clock_mhz);
    if (leaking && leaking == study->all->count)
        study->why_empty = g_strdup_printf("--power-cap %g is less than any machine's leakage",
                                           question->power_cap_mw);
    else if (leaking)
        le1_study_note(study, "Left out %u of the machines, whose leakage alone is over %g mW.",
                       leaking, question->power_cap_mw);
}

static void note_unverified(Le1Study *study) {
    unsigned count = 0;
    for (unsigned row = 0; row < study->kept->count; row++)
        count += le1_table_number(study->kept, row, "verified") == 0;
    if (count)
        le1_study_note(study,
                       "The outputs on %u of the machines could not be verified;"
                       " --where verified leaves those out.",
                       count);
}

// Whether the store priced some machine's parts as different chips.
static bool memories_differ(const Le1Study *study) {
    for (unsigned i = 1; i < study->parts->len; i++)
        for (unsigned row = 0; row < study->machines->len; row++)
            if (le1_table_number(study->parts->pdata[i], row, "area_rel") !=
                le1_table_number(study->parts->pdata[0], row, "area_rel"))
                return true;
    return false;
}

static bool load(Le1Study *study, GError **error) {
    const Le1Experiment *experiment = study->experiment =
        le1_experiment_choose(study->store, study->question.wish, error);
    if (!experiment)
        return false;
    le1_study_note(study, "%s%s: %s, technology %s.", experiment->label,
                   study->question.mix == LE1_MIX_SUM ? " (sum)"
                   : experiment->parts->len > 1       ? " (geometric mean)"
                                                      : "",
                   experiment->setting, le1_technology_name(le1_store_technology(study->store)));
    g_autoptr(GHashTable) tallies = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (unsigned i = 0; i < experiment->parts->len; i++)
        if (!load_part(study, le1_experiment_part(experiment, i), tallies, error))
            return false;
    note_other_tool(study);
    note_left_out(study, tallies);
    return keep_complete(study, tallies, error);
}

Le1Study *le1_study_new(Le1Store *store, Le1Question question, GError **error) {
    g_autoptr(Le1Study) study = g_new(Le1Study, 1);
    *study = (Le1Study){.store = store,
                        .question = question,
                        .machines = g_array_new(false, false, sizeof(Le1Machine)),
                        .needs = g_array_new(false, false, sizeof(Le1Needs)),
                        .parts = g_ptr_array_new_with_free_func((GDestroyNotify)le1_table_free),
                        .rows = g_hash_table_new(g_str_hash, g_str_equal),
                        .notes = g_ptr_array_new_with_free_func(g_free)};
    // One snapshot even of a search's store, in case a sweep changes a version meanwhile.
    sqlite3 *db = le1_store_db(store);
    bool loaded = le1_sql_run(db, error, "SAVEPOINT study") && load(study, error);
    le1_sql_run(db, NULL, "RELEASE study");
    if (!loaded)
        return NULL;
    study->memories_differ = memories_differ(study);
    study->all = price_and_join(study, false);
    note_clocks(study);
    if (study->all->count == 0)
        study->why_empty = g_strdup("no machine ran every workload");
    study->kept = apply_conditions(study, study->all, &study->why_empty, error);
    if (!study->kept)
        return NULL;
    note_unverified(study);
    return g_steal_pointer(&study);
}

Le1Study *le1_study_under(const Le1Study *study, const char *opt, GError **error) {
    g_autoptr(GArray) sizes = g_array_new(false, false, sizeof(Le1Size));
    for (unsigned i = 0; i < study->parts->len; i++) {
        const Le1Part *part = le1_experiment_part(study->experiment, i);
        if (part->size)
            g_array_append_vals(sizes, &(Le1Size){le1_benchmark_find(part->bench), part->size}, 1);
    }
    g_autofree char *refill = g_strdup_printf("%u", study->experiment->refill);
    Le1Question question = study->question;
    question.wish = (Le1Wish){question.wish.benches, sizes, opt, refill};
    Le1Study *other = le1_study_new(study->store, question, error);
    if (other)
        other->question.wish = study->question.wish;
    return other;
}
