// What a profile's totals say: how time and units are used, and what holds the kernel back most.
#include "dse/profile/profile.h"

#include <math.h>

#define LARGE_LOSS 0.25 // of all cycles, from one cause
#define SATURATED 0.8   // of what a unit or a bank can do

static double machine_cycles(const Le1KernelProfile *profile) {
    return (double)profile->total.cycles * profile->machine.contexts;
}

void le1_profile_time(const Le1KernelProfile *profile, Le1TimeUse parts[LE1_TIME_COUNT]) {
    const Le1Counters *total = &profile->total;
    parts[LE1_TIME_USEFUL] = (Le1TimeUse){"useful bundles", total->bundles - total->empty_bundles};
    parts[LE1_TIME_EMPTY] = (Le1TimeUse){"empty bundles", total->empty_bundles};
    parts[LE1_TIME_FETCH] = (Le1TimeUse){"fetch stalls", total->fetch_stalls};
    parts[LE1_TIME_BRANCH] = (Le1TimeUse){"branch stalls", total->branch_stalls};
    parts[LE1_TIME_MEMORY] = (Le1TimeUse){"memory stalls", total->memory_stalls};
    parts[LE1_TIME_IDLE] = (Le1TimeUse){"idle contexts", total->cycles * profile->machine.contexts -
                                                             total->context_cycles};
    for (int i = 0; i < LE1_TIME_COUNT; i++)
        parts[i].share = parts[i].cycles / machine_cycles(profile);
}

void le1_profile_units(const Le1KernelProfile *profile, Le1UnitUse units[LE1_UNIT_USES]) {
    const Le1Machine *machine = &profile->machine;
    const Le1Counters *total = &profile->total;
    const Le1UnitUse all[LE1_UNIT_USES] = {
        {"issue slots", machine->width, total->ops},
        {"ALUs", le1_machine_units(machine, LE1_UNIT_ALU), total->alu_ops},
        {"multipliers", le1_machine_units(machine, LE1_UNIT_MUL), total->mul_ops},
        {"load/store units", le1_machine_units(machine, LE1_UNIT_MEMORY), total->memory_ops},
        {"branch units", le1_machine_units(machine, LE1_UNIT_CONTROL), total->control_ops},
    };
    for (int i = 0; i < LE1_UNIT_USES; i++) {
        units[i] = all[i];
        units[i].use = all[i].operations / machine_cycles(profile) / all[i].count;
    }
}

static int percent(double share) {
    return (int)lround(100 * share);
}

static void say_memory(GString *text, const Le1KernelProfile *profile) {
    uint32_t banks = profile->machine.banks, busiest = 0;
    for (uint32_t bank = 0; bank < banks; bank++)
        if (profile->bank_requests[bank] > profile->bank_requests[busiest])
            busiest = bank;
    double share = (double)profile->bank_requests[busiest] / MAX(1, profile->total.memory_ops);
    if (share * banks > 1.5)
        g_string_append_printf(text,
                               "\nBank %u of %u gets %d%% of the requests, so change the strides "
                               "or pad the arrays before adding banks.",
                               busiest, banks, percent(share));
    else
        g_string_append_printf(
            text,
            "\nThe busiest bank works in %d%% of the cycles; try more banks, or fewer accesses.",
            percent((double)profile->bank_requests[busiest] / profile->total.cycles));
}

static void say_loss(GString *text, const Le1KernelProfile *profile, Le1TimePart part,
                     const Le1TimeUse *use) {
    g_string_append_printf(text, "%c%s take %d%% of the cycles.", g_ascii_toupper(*use->name),
                           use->name + 1, percent(use->share));
    if (part == LE1_TIME_MEMORY)
        say_memory(text, profile);
    else if (part == LE1_TIME_IDLE && profile->fewest_groups < profile->machine.contexts)
        g_string_append_printf(text,
                               "\nA launch has as few as %u group%s for %u contexts; try a smaller "
                               "local size, or fewer contexts.",
                               profile->fewest_groups, profile->fewest_groups == 1 ? "" : "s",
                               profile->machine.contexts);
    else if (part == LE1_TIME_IDLE)
        g_string_append(text, "\nThe groups do not divide the work evenly among the contexts.");
    else if (part == LE1_TIME_BRANCH)
        g_string_append(text, "\nLoops are short or branches many; only a shorter refill or "
                              "straighter code helps, not more units.");
    else if (part == LE1_TIME_FETCH)
        g_string_append(text, "\nBundles cross fetch lines, which long immediates make likelier.");
    else
        g_string_append(text, "\nOperations wait for each other's results, so more units would not "
                              "help.");
}

// Judges the units by the bundles that issue, since no unit could fill a stall.
static void say_issue(GString *text, const Le1KernelProfile *profile) {
    Le1UnitUse units[LE1_UNIT_USES];
    le1_profile_units(profile, units);
    const Le1UnitUse *busiest = units;
    for (int i = 1; i < LE1_UNIT_USES; i++)
        if (units[i].use > busiest->use)
            busiest = &units[i];
    double bundles = profile->total.bundles;
    double use = busiest->operations / bundles / busiest->count;
    if (use >= SATURATED) {
        g_string_append_printf(text, "The %s are %d%% full in the bundles that issue; try %s.",
                               busiest->name, percent(use),
                               busiest == units ? "a wider core" : "more of them");
        return;
    }
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append_printf(
        text,
        "Operations wait for each other: a bundle holds %s of %u, and the %s are only %d%% full.\n"
        "More contexts would help more than more units.",
        g_ascii_formatd(number, sizeof number, "%.1f", profile->total.ops / bundles),
        profile->machine.width, busiest->name, percent(use));
}

static void say_hottest_line(GString *text, const Le1KernelProfile *profile) {
    const Le1LineProfile *hottest = NULL;
    for (guint i = 0; i < profile->lines->len; i++) {
        const Le1LineProfile *line = profile->lines->pdata[i];
        if (line->line != 0 &&
            (!hottest || line->counters.context_cycles > hottest->counters.context_cycles))
            hottest = line;
    }
    if (hottest)
        g_string_append_printf(
            text, "\nThe costliest line is %s:%u, with %d%% of the busy cycles.", hottest->file,
            hottest->line,
            percent((double)hottest->counters.context_cycles / profile->total.context_cycles));
}

char *le1_profile_bottleneck(const Le1KernelProfile *profile) {
    Le1TimeUse parts[LE1_TIME_COUNT];
    le1_profile_time(profile, parts);
    Le1TimePart worst = LE1_TIME_EMPTY;
    for (Le1TimePart part = worst; part < LE1_TIME_COUNT; part++)
        if (parts[part].cycles > parts[worst].cycles)
            worst = part;
    GString *text = g_string_new("Bottleneck: ");
    if (parts[worst].share >= LARGE_LOSS)
        say_loss(text, profile, worst, &parts[worst]);
    else
        say_issue(text, profile);
    say_hottest_line(text, profile);
    return g_string_free(text, FALSE);
}
