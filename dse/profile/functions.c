// The functions that could become custom operations. Code is known by its innermost function, so a
// function's cycles are its own and those of all that it calls, whoever called them.
#include "compiler/custom/custom.h"
#include "dse/profile/profile.h"

static uint64_t cycles_in(const Le1KernelProfile *profile, const char *function) {
    g_auto(GStrv) callees = le1_program_callees(profile->program, function);
    uint64_t cycles = 0;
    for (guint i = 0; i < profile->lines->len; i++) {
        const Le1LineProfile *line = profile->lines->pdata[i];
        if (g_strv_contains((const char *const *)callees, line->function))
            cycles += line->counters.context_cycles;
    }
    return cycles;
}

static int most_cycles_first(const void *left, const void *right) {
    const Le1Candidate *a = left, *b = right;
    return (a->context_cycles < b->context_cycles) - (a->context_cycles > b->context_cycles);
}

static void clear_candidate(void *candidate) {
    le1_custom_free(((Le1Candidate *)candidate)->custom);
}

GArray *le1_profile_candidates(const Le1KernelProfile *profile) {
    GArray *candidates = g_array_new(false, false, sizeof(Le1Candidate));
    g_array_set_clear_func(candidates, clear_candidate);
    g_auto(GStrv) functions = le1_program_callees(profile->program, profile->kernel);
    for (char **function = functions; *function; function++) {
        if (g_str_has_prefix(*function, "_Z")) // built-in, and there may be hundreds
            continue;
        Le1Candidate candidate = {.context_cycles = cycles_in(profile, *function)};
        if (candidate.context_cycles)
            candidate.custom = le1_custom_define(profile->program, *function, NULL);
        if (candidate.custom)
            g_array_append_val(candidates, candidate);
    }
    g_array_sort(candidates, most_cycles_first);
    return candidates;
}
