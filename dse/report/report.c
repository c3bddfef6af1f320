#include "dse/report/report.h"

#include "dse/analysis/answer.h"
#include "dse/analysis/steps.h"
#include "dse/report/html.h"

static const char *const *machine_columns(const Le1Study *study) {
    static const char *const columns[][10] = {{"config", "time_us", "cycles", "speedup", "fmax_mhz",
                                               "power_mw", "area_rel", "energy_uj", "silicon"},
                                              {"config", "time_us", "cycles", "speedup",
                                               "clock_mhz", "power_mw", "area_rel", "energy_uj",
                                               "silicon"}};
    return columns[le1_study_slows(study)];
}

static Le1Table *best_by(const Le1Table *table, const char *column) {
    g_autoptr(GArray) objectives = le1_objective_alone(column);
    return le1_answer_best(table, objectives, 1);
}

// The smallest machine that takes at most `slack` times the least time.
static Le1Table *smallest_within(const Le1Table *kept, double slack) {
    g_autoptr(Le1Table) fastest = best_by(kept, "time_us");
    g_autoptr(Le1Table) near = le1_table_like(kept);
    for (unsigned row = 0; row < kept->count; row++)
        if (le1_table_number(kept, row, "time_us") <=
            slack * le1_table_number(fastest, 0, "time_us"))
            le1_table_append(near, le1_table_row(kept, row));
    return best_by(near, "area_rel");
}

static bool add_recommendations(GString *page, Le1Study *study, GError **error) {
    const struct {
        const char *reason;
        Le1Table *machine;
    } picks[] = {
        {"Fastest", best_by(study->kept, "time_us")},
        {"Smallest within 10% of the fastest", smallest_within(study->kept, 1.1)},
        {"Smallest within twice its time", smallest_within(study->kept, 2)},
        {"Least energy", best_by(study->kept, "energy_uj")},
    };
    g_autoptr(GArray) objectives = le1_objective_alone("time_us");
    bool noted = le1_note_idle_contexts(study, error) &&
                 le1_note_winner(study, picks[0].machine, objectives, error);

    g_string_append(page, "<h3>Recommended machines</h3>\n");
    le1_html_table_begin(page, "choice", machine_columns(study));
    for (size_t i = 0; i < G_N_ELEMENTS(picks); i++) {
        le1_html_row(page, picks[i].reason, picks[i].machine, 0, machine_columns(study));
        le1_table_free(picks[i].machine);
    }
    le1_html_table_end(page);
    g_string_append(page, "<ul>\n");
    for (unsigned i = 0; i < study->notes->len; i++)
        le1_html(page, "<li>%s</li>\n", (const char *)study->notes->pdata[i]);
    g_string_append(page, "</ul>\n");
    return noted;
}

// A plot with nothing to show is left out, with its heading.
static bool add_plot(GString *page, const char *heading, Le1Figure *plot(Le1Subject *, GError **),
                     Le1Subject *subject, GError **error) {
    g_autoptr(GError) failure = NULL;
    g_autoptr(Le1Figure) figure = plot(subject, &failure);
    if (!figure)
        return failure->domain == LE1_NOTHING_TO_PLOT || le1_sql_finished(&failure, error);
    g_autoptr(GBytes) svg = le1_figure_draw(figure, LE1_IMAGE_SVG, error);
    if (!svg)
        return false;
    g_autofree char *encoded = g_base64_encode(g_bytes_get_data(svg, NULL), g_bytes_get_size(svg));
    if (heading)
        le1_html(page, "<h3>%s</h3>\n", heading);
    le1_html(page, "<img alt=\"%s\" width=\"%d\" height=\"%d\"", figure->title, LE1_FIGURE_WIDTH,
             figure->height);
    g_string_append_printf(page, " src=\"data:image/svg+xml;base64,%s\">\n", encoded);
    return true;
}

static void add_table(GString *page, const Le1Table *table, const char *const *columns) {
    le1_html_table_begin(page, NULL, columns);
    for (unsigned row = 0; row < table->count; row++)
        le1_html_row(page, NULL, table, row, columns);
    le1_html_table_end(page);
}

static void add_steps(GString *page, const Le1Study *study) {
    static const char *const columns[] = {
        "pairs of machines", "speedup in cycles", "speedup in time", "area (×)", "power (×)", NULL};
    g_autoptr(GArray) steps = le1_study_steps(study);
    g_string_append(page, "<h3>What each axis buys</h3>\n");
    if (steps->len == 0) {
        g_string_append(page, "<p>No two of these machines differ in just one axis.</p>\n");
        return;
    }
    g_string_append(page, "<p>Each row is the geometric mean over the pairs of machines that "
                          "differ in that step alone.</p>\n");
    le1_html_table_begin(page, "step", columns);
    for (unsigned i = 0; i < steps->len; i++) {
        const Le1Step *step = &g_array_index(steps, Le1Step, i);
        le1_html(page, "<tr><td class=\"t\">%s<td>%u<td>%.3f<td>%.3f<td>%.3f<td>%.3f\n",
                 step->label, step->pairs, step->cycles, step->time, step->area, step->power);
    }
    le1_html_table_end(page);
}

static bool add_front(GString *page, Le1Subject *subject, GError **error) {
    g_autoptr(GArray) objectives = le1_subject_objectives(subject, error);
    g_string_append(page, "<h3>The Pareto front</h3>\n");
    if (!objectives || !add_plot(page, NULL, le1_plot_pareto, subject, error))
        return false;
    g_autoptr(Le1Table) front = le1_answer_front(subject->study->kept, objectives);
    add_table(page, front, machine_columns(subject->study));
    return true;
}

static bool add_section(GString *page, Le1Subject *subject, bool open, GError **error) {
    Le1Study *study = subject->study;
    bool mixed = study->parts->len > 1;
    le1_html(page, "<details%s><summary><h2>%s</h2></summary>\n", open ? " open" : "",
             mixed ? "All workloads together" : study->experiment->label);
    if (!add_recommendations(page, study, error) || !add_front(page, subject, error) ||
        !add_plot(page, "Speedup", le1_plot_speedup, subject, error) ||
        !add_plot(page, NULL, le1_plot_silicon, subject, error))
        return false;
    add_steps(page, study);
    if ((!mixed && !add_plot(page, "Where the cycles go", le1_plot_stalls, subject, error)) ||
        !add_plot(page, "Compiler presets", le1_plot_presets, subject, error) ||
        !add_plot(page, "Published figures", le1_plot_published, subject, error))
        return false;
    g_string_append(page, "<h3>Every machine</h3>\n"
                          "<p><label>Filter <input type=\"search\" size=\"40\" "
                          "placeholder=\"4W 2L power_mw &lt; 100\"></label> <output></output> "
                          "Click a heading to sort.</p>\n");
    add_table(page, study->kept, machine_columns(study));
    g_string_append(page, "</details>\n");
    return true;
}

static bool add_method(GString *page, const GPtrArray *studies, GError **error) {
    static const char *const columns[] = {"version",  "size",       "opt",  "refill", "machines",
                                          "verified", "checked_by", "tool", "date",   NULL};
    Le1Store *store = ((const Le1Study *)studies->pdata[0])->store;
    g_string_append(
        page, "<h2>How the results were made</h2>\n"
              "<p>Each workload was compiled for each machine and simulated cycle by cycle by "
              "le1-dse " LE1_VERSION ". Cycles are exact. Speedup is in cycles, against "
              "1C-1W-1A-1M-1L-1B. Fmax and power are those of a built chip only where "
              "<code>silicon</code> says <code>measured</code>; all other Fmax and power, and all "
              "area and energy, are estimates. Area is relative to 1C-2W-2A-1M-1L-4B, and power "
              "is that of a fully busy machine.</p>\n");
    le1_html_table_begin(page, "workload", columns);
    for (unsigned i = 0; i < studies->len; i++) {
        const Le1Experiment *experiment = ((const Le1Study *)studies->pdata[i])->experiment;
        const Le1Part *part = le1_experiment_part(experiment, 0);
        g_autofree char *condition = le1_experiment_condition(experiment, part);
        g_autoptr(Le1Table) made = le1_table_read(
            le1_sql_prepare(le1_store_db(store), error,
                            "SELECT version, nullif(size, 0) AS size, opt, refill,"
                            " count(*) AS machines, sum(verified) AS verified,"
                            " group_concat(DISTINCT checked_by) AS checked_by, tool,"
                            " max(date) || ' UTC' AS date FROM history_totals WHERE %s AND %s",
                            condition, part->version ? "1" : "is_current"),
            error);
        if (!made)
            return false;
        le1_html_row(page, part->label, made, 0, columns);
    }
    le1_html_table_end(page);
    for (const char *const *condition = ((const Le1Study *)studies->pdata[0])->question.conditions;
         *condition; condition++)
        le1_html(page, "<p>Only machines for which <code>%s</code> are shown.</p>\n", *condition);
    g_autofree char *technology = le1_technology_text(le1_store_technology(store));
    le1_html(page, "<details><summary>The technology, %s</summary><pre>%s</pre></details>\n",
             le1_technology_name(le1_store_technology(store)), technology);
    return true;
}

static void add_summary(GString *page, const GPtrArray *studies) {
    g_string_append(page, "<h2>The fastest machine for each workload</h2>\n");
    le1_html_table_begin(page, "workload", machine_columns(studies->pdata[0]));
    for (unsigned i = 0; i < studies->len; i++) {
        const Le1Study *study = studies->pdata[i];
        g_autoptr(Le1Table) fastest = best_by(study->kept, "time_us");
        le1_html_row(page, study->experiment->label, fastest, 0, machine_columns(study));
    }
    le1_html_table_end(page);
}

// Workloads with no experiment or machine in common still get their own sections.
static bool add_mix(GString *page, Le1Subject *subject, GError **error) {
    g_autoptr(GError) failure = NULL;
    if (le1_subject_study(subject, &failure))
        return add_section(page, subject, true, error);
    le1_html(page, "<p>The workloads cannot be taken together: %s.</p>\n", failure->message);
    return true;
}

GString *le1_report(Le1Subject *subject, GError **error) {
    g_autoptr(Le1Subjects) each = le1_subject_split(subject, error);
    if (!each)
        return NULL;
    g_autoptr(GString) sections = g_string_new(NULL);
    g_autoptr(GPtrArray) studies = g_ptr_array_new();
    g_autoptr(GError) failure = NULL;
    for (unsigned i = 0; i < each->count && !failure; i++) {
        if (le1_subject_study(&each->subjects[i], &failure)) {
            add_section(sections, &each->subjects[i], each->count == 1, &failure);
            g_ptr_array_add(studies, each->subjects[i].study);
        } else if (failure->domain == LE1_NOTHING_TO_PLOT &&
                   (studies->len || i + 1 < each->count)) {
            le1_html(sections, "<p>%s.</p>\n", failure->message);
            g_clear_error(&failure);
        }
    }
    g_autoptr(GString) page = le1_html_begin("LE1 design-space report");
    if (!failure && each->count > 1) {
        add_summary(page, studies);
        add_mix(page, subject, &failure);
    }
    g_string_append_len(page, sections->str, (gssize)sections->len);
    if (!failure && add_method(page, studies, &failure))
        le1_html_end(page);
    return le1_sql_finished(&failure, error) ? g_steal_pointer(&page) : NULL;
}
