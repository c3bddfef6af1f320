#include "dse/report/plots.h"

#include "dse/analysis/answer.h"

Le1Study *le1_subject_study(Le1Subject *subject, GError **error) {
    if (!subject->study)
        subject->study = le1_study_new(subject->store, subject->question, error);
    if (subject->study && subject->study->kept->count == 0) {
        g_set_error(error, LE1_NOTHING_TO_PLOT, 0, "no machine is left for %s: %s",
                    subject->study->experiment->label, subject->study->why_empty);
        return NULL;
    }
    return subject->study;
}

GArray *le1_subject_objectives(Le1Subject *subject, GError **error) {
    const Le1Study *study = le1_subject_study(subject, error);
    return study ? le1_answer_objectives(study->all, subject->minimize, subject->maximize,
                                         LE1_FRONT_OBJECTIVES, error)
                 : NULL;
}

void le1_subject_clear(Le1Subject *subject) {
    g_clear_pointer(&subject->study, le1_study_free);
}

Le1Subjects *le1_subject_split(const Le1Subject *subject, GError **error) {
    GStrv labels = le1_experiment_labels(subject->store, subject->question.wish.benches, error);
    if (!labels)
        return NULL;
    unsigned count = g_strv_length(labels);
    Le1Subjects *each = g_new(Le1Subjects, 1);
    *each = (Le1Subjects){g_new(Le1Subject, count), labels, count, g_new0(const char *, 2 * count)};
    for (unsigned i = 0; i < count; i++) {
        each->wishes[2 * i] = labels[i];
        each->subjects[i] = *subject;
        each->subjects[i].question.wish.benches = &each->wishes[2 * i];
        each->subjects[i].study = NULL;
    }
    return each;
}

void le1_subjects_free(Le1Subjects *each) {
    for (unsigned i = 0; i < each->count; i++)
        le1_subject_clear(&each->subjects[i]);
    g_free(each->subjects);
    g_strfreev(each->labels);
    g_free(each->wishes);
    g_free(each);
}

Le1Figure *le1_plot_figure(const Le1Study *study, const char *title, const char *remark) {
    const Le1Experiment *experiment = study->experiment;
    const Le1Question *question = &study->question;
    g_autofree char *heading = g_utf8_strlen(experiment->label, -1) > 48 && study->parts->len > 1
                                   ? g_strdup_printf("%s: %u workloads", title, study->parts->len)
                                   : g_strdup_printf("%s: %s", title, experiment->label);
    g_autoptr(GString) setting = g_string_new(remark);
    g_string_append_printf(setting, "%s%u machine%s, ", *remark ? "; " : "", study->kept->count,
                           study->kept->count == 1 ? "" : "s");
    if (study->parts->len > 1)
        g_string_append(setting, question->mix == LE1_MIX_SUM ? "sum, " : "geometric mean, ");
    if (question->clock_mhz > 0)
        g_string_append_printf(setting, "at most %g MHz, ", question->clock_mhz);
    if (question->power_cap_mw > 0)
        g_string_append_printf(setting, "at most %g mW, ", question->power_cap_mw);
    g_string_append(setting, experiment->setting);
    return le1_figure_new(heading, setting->str);
}
