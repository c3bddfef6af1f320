// le1-dse plot: pictures for each workload, and for their mix.
#include "dse/cli/command.h"
#include "dse/cli/question.h"
#include "machine/text.h"

static const struct {
    Le1Figure *(*draw)(Le1Subject *subject, GError **error);
    bool suits_mixes;
} plots[] = {
#define X(name, suits_mixes) {le1_plot_##name, suits_mixes},
    LE1_PLOTS(X)
#undef X
};

#define X(name, ...) #name,
static const char *const names[] = {LE1_PLOTS(X) NULL};
#undef X

typedef struct {
    unsigned wanted, drawn;             // a bit for each plot
    char *reasons[G_N_ELEMENTS(plots)]; // why it had nothing to show
    char *folder;
    unsigned format;
} Job;

static void job_clear(Job *job) {
    for (size_t i = 0; i < G_N_ELEMENTS(plots); i++)
        g_free(job->reasons[i]);
    g_free(job->folder);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Job, job_clear)

static bool read_names(const Le1Options *options, Job *job, GError **error) {
    for (const char *const *operand = le1_operands(options); *operand; operand++) {
        g_auto(GStrv) items = le1_split_list(*operand);
        for (char **item = items; *item; item++) {
            unsigned i = 0;
            while (names[i] && g_ascii_strcasecmp(names[i], *item) != 0)
                i++;
            if (!names[i])
                return le1_fail_unknown(error, "plot", *item, names);
            job->wanted |= 1u << i;
        }
    }
    return true;
}

// `label` is NULL for the mix.
static bool draw_subject(Job *job, Le1Subject *subject, const char *label, GError **error) {
    for (size_t i = 0; i < G_N_ELEMENTS(plots); i++) {
        if ((job->wanted && !(job->wanted >> i & 1)) || (!label && !plots[i].suits_mixes))
            continue;
        g_autoptr(GError) failure = NULL;
        g_autoptr(Le1Figure) figure = plots[i].draw(subject, &failure);
        if (failure && failure->domain == LE1_NOTHING_TO_PLOT) {
            if (!job->reasons[i])
                job->reasons[i] = g_strdup(failure->message);
            continue;
        }
        if (failure)
            return le1_sql_finished(&failure, error);
        g_autofree char *name = g_strjoin("-", names[i], label, NULL);
        g_autofree char *path = le1_figure_save(figure, job->folder, name, job->format, error);
        if (!path)
            return false;
        puts(path);
        job->drawn |= 1u << i;
    }
    if (subject->study)
        le1_say_notes(subject->study);
    return true;
}

static bool account_for_missing(const Job *job, GError **error) {
    for (size_t i = 0; i < G_N_ELEMENTS(plots); i++) {
        if (!job->reasons[i] || job->drawn >> i & 1)
            continue;
        if (job->wanted || !job->drawn)
            return le1_fail(error, LE1_ERROR_FAILED, "no %s plot: %s", names[i], job->reasons[i]);
        le1_say("No %s plot: %s.", names[i], job->reasons[i]);
    }
    return true;
}

static bool run(const Le1Options *options, GError **error) {
    g_auto(Job) job = {0};
    g_auto(Le1Asked) asked = {0};
    g_auto(Le1Subject) mix = {0};
    if (!read_names(options, &job, error) ||
        !le1_option_choice(options, "format", le1_image_formats, &job.format, error) ||
        !le1_options_subject(options, &asked, &mix, error))
        return false;
    g_autoptr(Le1Subjects) each = le1_subject_split(&mix, error);
    if (!each)
        return false;
    const char *out = le1_option(options, "out");
    job.folder = out ? g_strdup(out) : le1_store_beside(asked.store, "plots");
    for (unsigned i = 0; i < each->count; i++) {
        if (!draw_subject(&job, &each->subjects[i], each->labels[i], error))
            return false;
        le1_subject_clear(&each->subjects[i]);
    }

    g_autoptr(GError) apart = NULL;
    if (each->count > 1 && !draw_subject(&job, &mix, NULL, &apart)) {
        if (!g_error_matches(apart, LE1_ERROR, LE1_ERROR_INPUT))
            return le1_sql_finished(&apart, error);
        le1_say("No plots of the workloads together: %s", apart->message);
    }
    return account_for_missing(&job, error);
}

const Le1Command le1_command_plot = {
    .name = "plot",
    .summary = "Draw the results, for each workload and for their mix",
    .operands = "[speedup|cycles|stalls|silicon|axes|presets|pareto|published]...",
    .most_operands = LE1_ANY_NUMBER,
    .examples = "plot --bench bitonic\n"
                "plot speedup stalls --bench bitonic --out plots --format png\n"
                "plot silicon --bench nbody --baseline 2C-2W-2A-1M-1L-2B@basic\n"
                "plot pareto --minimize time_us,energy_uj,area_rel",
    .shared = LE1_QUESTION_OPTIONS " mix minimize maximize baseline",
    .own =
        (const Le1Option[]){
            {"out", "DIR", "Where to write (default: plots/ beside the database)", LE1_OPTION_PATH},
            {"format", "FORMAT", "svg (default), png or pdf"},
            {0}},
    .run = run,
};
