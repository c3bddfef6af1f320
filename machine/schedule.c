// The static proof that code keeps the schedule rules. A taken transfer hides every latency that
// it may meet, so only fall-through edges need checking, and one pass in address order sees them
// all.
#include "machine/image.h"
#include "machine/syllable.h"

typedef struct {
    uint32_t syllables, units[LE1_UNIT_COUNT];
    uint32_t cluster_units[2][LE1_UNIT_COUNT];
    Le1RegisterSet reads, writes;
} Bundle;

// A hardware loop whose last bundle is still to come.
typedef struct {
    uint32_t counter, first_bundle, last_word;
    Le1RegisterSet first_reads;
} Loop;

// The first bundles, counted in address order, that operations slower than LE1_LATENCY allow.
typedef struct {
    uint32_t now;
    uint32_t use[LE1_REGISTERS], transfer, divide;
    uint32_t custom[LE1_CUSTOM_UNITS];
    const Le1Customs *customs;
} Waits;

typedef struct {
    uint32_t from, to; // byte addresses
} Jump;

static const char *const unit_names[LE1_UNIT_COUNT] = {
    [LE1_UNIT_NONE] = "nop",      [LE1_UNIT_ALU] = "ALU",         [LE1_UNIT_MUL] = "multiply",
    [LE1_UNIT_MEMORY] = "memory", [LE1_UNIT_CONTROL] = "control",
};

// Fails, naming one of them, if the two sets share a register.
static bool check_disjoint(const Le1RegisterSet *a, const Le1RegisterSet *b, const char *rule,
                           GError **error) {
    if (a->registers & b->registers)
        return le1_fail(error, LE1_ERROR_FAILED, "r%d %s",
                        __builtin_ctzll(a->registers & b->registers), rule);
    if (a->predicates & b->predicates)
        return le1_fail(error, LE1_ERROR_FAILED, "b%d %s",
                        __builtin_ctz(a->predicates & b->predicates), rule);
    if (a->link && b->link)
        return le1_fail(error, LE1_ERROR_FAILED, "link %s", rule);
    return true;
}

static void add_registers(Le1RegisterSet *set, const Le1RegisterSet *more) {
    set->registers |= more->registers;
    set->predicates |= more->predicates;
    set->link |= more->link;
}

// Adds a syllable to `bundle`. `pending` is what the bundle before is still computing.
static bool check_syllable(const Le1Syllable *syllable, const Le1Machine *machine,
                           const Le1RegisterSet *pending, Bundle *bundle, GError **error) {
    Le1Unit unit = le1_operations[syllable->op].unit;
    if (!le1_machine_runs(machine, syllable->op))
        return le1_fail(error, LE1_ERROR_FAILED, "the machine lacks the extension %s",
                        le1_operations[syllable->op].extension);
    if (++bundle->syllables > machine->width)
        return le1_fail(error, LE1_ERROR_FAILED, "the bundle is wider than %u", machine->width);
    if (++bundle->units[unit] > le1_machine_units(machine, unit))
        return le1_fail(error, LE1_ERROR_FAILED, "the bundle has more %s syllables than %u",
                        unit_names[unit], le1_machine_units(machine, unit));
    if (unit == LE1_UNIT_CONTROL && !syllable->last)
        return le1_fail(error, LE1_ERROR_FAILED, "a control syllable must end its bundle");

    Le1RegisterSet reads, writes;
    le1_syllable_registers(syllable, &reads, &writes);
    Le1RegisterSet used = {reads.registers | writes.registers};
    Le1RegisterSet absent = {machine->regs < LE1_REGISTERS ? UINT64_MAX << machine->regs : 0};
    if (!check_disjoint(&used, &absent, "is beyond the register file", error) ||
        !check_disjoint(&writes, &bundle->writes, "is written twice in the bundle", error) ||
        !check_disjoint(&reads, pending, "is read one bundle after it is written", error))
        return false;
    add_registers(&bundle->reads, &reads);
    add_registers(&bundle->writes, &writes);
    return true;
}

static bool check_cluster(const Le1Syllable *syllable, const Le1Machine *machine, Bundle *bundle,
                          GError **error) {
    Le1Unit unit = le1_operations[syllable->op].unit;
    if (syllable->cluster >= machine->clusters)
        return le1_fail(error, LE1_ERROR_FAILED, "the machine has no second cluster");
    if (unit == LE1_UNIT_NONE || unit == LE1_UNIT_CONTROL)
        return true;
    uint32_t *used = bundle->cluster_units[syllable->cluster];
    if (++used[unit] > le1_cluster_units(machine, unit) ||
        ++used[LE1_UNIT_NONE] > le1_cluster_units(machine, LE1_UNIT_NONE))
        return le1_fail(error, LE1_ERROR_FAILED, "the bundle has too much for one cluster");
    Le1RegisterSet reads, writes;
    le1_syllable_registers(syllable, &reads, &writes);
    uint64_t own = (syllable->op == LE1_COPY ? 0 : reads.registers) | writes.registers;
    for (own &= ~UINT64_C(3); own; own &= own - 1)
        if (le1_register_cluster(machine, __builtin_ctzll(own)) != syllable->cluster)
            return le1_fail(error, LE1_ERROR_FAILED, "r%d is in the other cluster",
                            __builtin_ctzll(own));
    return true;
}

static bool check_waits(const Le1Syllable *syllable, Waits *waits, GError **error) {
    Le1RegisterSet reads, writes;
    le1_syllable_registers(syllable, &reads, &writes);
    for (uint64_t used = reads.registers | writes.registers; used; used &= used - 1)
        if (waits->now < waits->use[__builtin_ctzll(used)])
            return le1_fail(error, LE1_ERROR_FAILED, "r%d is still being computed",
                            __builtin_ctzll(used));
    if (le1_operations[syllable->op].unit == LE1_UNIT_CONTROL && waits->now < waits->transfer)
        return le1_fail(error, LE1_ERROR_FAILED, "a result would outlast the transfer");
    if (le1_divides(syllable->op)) {
        if (waits->now < waits->divide)
            return le1_fail(error, LE1_ERROR_FAILED, "the divider is busy");
        waits->divide = waits->now + LE1_DIVIDE_INTERVAL;
    }
    uint32_t latency = le1_latency(syllable->op);
    if (le1_is_custom(syllable->op)) {
        const Le1Custom *custom = le1_customs_find(waits->customs, syllable->op);
        uint32_t *start = &waits->custom[syllable->op - LE1_CUSTOM0];
        if (!custom || waits->now < *start)
            return le1_fail(error, LE1_ERROR_FAILED, "its unit is %s",
                            custom ? "busy" : "undefined");
        *start = waits->now + 1;
        latency = custom->latency;
    }
    if (latency > LE1_LATENCY) {
        waits->use[syllable->d] = waits->now + latency;
        waits->transfer = MAX(waits->transfer, waits->now + latency - LE1_LATENCY);
    }
    return true;
}

// The way back to a loop's first bundle is no transfer, so it hides no latency.
static bool check_loop_end(GArray *loops, const Bundle *bundle, uint32_t first_word,
                           const Waits *waits, GError **error) {
    for (guint i = 0; i < loops->len; i++)
        if (g_array_index(loops, Loop, i).first_bundle == waits->now)
            g_array_index(loops, Loop, i).first_reads = bundle->reads;
    const Loop *loop = loops->len ? &g_array_index(loops, Loop, loops->len - 1) : NULL;
    if (!loop || loop->last_word != first_word || loop->first_bundle > waits->now)
        return true;
    if (bundle->units[LE1_UNIT_CONTROL] || (waits->transfer && waits->now <= waits->transfer))
        return le1_fail(error, LE1_ERROR_FAILED,
                        "a loop's last bundle has a transfer, or a slow result outlasts it");
    if (!check_disjoint(&loop->first_reads, &bundle->writes,
                        "is read one bundle after it is written", error))
        return false;
    g_array_set_size(loops, loops->len - 1);
    return true;
}

static bool open_loop(GArray *loops, Loop loop, GError **error) {
    for (guint i = 0; i < loops->len; i++)
        if (g_array_index(loops, Loop, i).counter == loop.counter)
            return le1_fail(error, LE1_ERROR_FAILED, "an enclosing loop uses the same counter");
    g_array_append_val(loops, loop);
    return true;
}

static bool check_jumps(const GArray *jumps, const bool *starts_bundle, uint32_t word_count,
                        GError **error) {
    for (guint i = 0; i < jumps->len; i++) {
        Jump jump = g_array_index(jumps, Jump, i);
        if (jump.to % 4 || jump.to / 4 >= word_count || !starts_bundle[jump.to / 4])
            return le1_fail(error, LE1_ERROR_FAILED,
                            "at 0x%04x: the transfer goes to 0x%04x, where no bundle starts",
                            jump.from, jump.to);
    }
    return true;
}

bool le1_check_schedule(const uint32_t *words, uint32_t word_count, const Le1Machine *machine,
                        const Le1Customs *customs, GError **error) {
    G_STATIC_ASSERT(LE1_LATENCY == 2);
    g_autofree bool *starts_bundle = g_new0(bool, word_count);
    g_autoptr(GArray) jumps = g_array_new(false, false, sizeof(Jump));
    Le1RegisterSet pending = {0};
    Bundle bundle = {0};
    Waits waits = {.customs = customs};
    g_autoptr(GArray) loops = g_array_new(false, false, sizeof(Loop));
    uint32_t first_word = 0;
    bool falls_through = true;
    for (uint32_t word = 0, length = 0; word < word_count; word += length) {
        Le1Syllable syllable;
        length = le1_decode(words + word, word_count - word, &syllable);
        if (!length)
            return le1_fail(error, LE1_ERROR_FAILED, "at 0x%04x: 0x%08x is no instruction",
                            word * 4, words[word]);
        starts_bundle[word] = bundle.syllables == 0;
        first_word = starts_bundle[word] ? word : first_word;
        Loop loop = {le1_loop_counter(syllable.op), waits.now + 1, word + syllable.immediate};
        if (!check_syllable(&syllable, machine, &pending, &bundle, error) ||
            !check_cluster(&syllable, machine, &bundle, error) ||
            !check_waits(&syllable, &waits, error) ||
            (le1_starts_loop(syllable.op) && !open_loop(loops, loop, error)) ||
            (syllable.last && !check_loop_end(loops, &bundle, first_word, &waits, error))) {
            g_autoptr(GString) text = g_string_new(NULL);
            le1_print_syllable(text, &syllable, word * 4);
            g_prefix_error(error, "at 0x%04x, %s: ", word * 4, text->str);
            return false;
        }
        const Le1Operation *operation = &le1_operations[syllable.op];
        if (operation->form == LE1_FORM_JUMP || operation->form == LE1_FORM_BRANCH)
            g_array_append_vals(jumps, &(Jump){word * 4, word * 4 + syllable.immediate}, 1);
        falls_through = operation->unit != LE1_UNIT_CONTROL || operation->form == LE1_FORM_BRANCH;
        if (syllable.last) {
            pending = falls_through ? bundle.writes : (Le1RegisterSet){0};
            bundle = (Bundle){0};
            waits.now += falls_through ? 1 : 2;
        }
    }
    if (falls_through)
        return le1_fail(error, LE1_ERROR_FAILED, "at 0x%04x: the code runs off its end",
                        word_count * 4);
    if (loops->len)
        return le1_fail(error, LE1_ERROR_FAILED, "no bundle at 0x%04x ends the loop that names it",
                        4 * g_array_index(loops, Loop, loops->len - 1).last_word);
    return check_jumps(jumps, starts_bundle, word_count, error);
}
