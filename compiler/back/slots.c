#include "compiler/back/slots.h"

#include <string.h>

Slots slots_begin(const BackOptions *options) {
    Slots slots = {options};
    for (Le1Unit unit = 0; unit < LE1_UNIT_COUNT; unit++) {
        slots.units[unit] = le1_machine_units(&options->core, unit);
        slots.cluster_units[unit] = le1_cluster_units(&options->core, unit);
    }
    return slots;
}

// Whether a slow operation, earlier or this one, keeps the instruction out of the open bundle.
static bool must_wait(const Slots *slots, const Instruction *instruction) {
    return (is_control(instruction) && slots->bundle < slots->first_transfer) ||
           (le1_is_custom(instruction->op) &&
            slots->bundle < slots->first_custom[instruction->op - LE1_CUSTOM0]) ||
           (le1_divides(instruction->op) && slots->bundle < slots->first_divide) ||
           (slots->used[LE1_UNIT_CONTROL] && code_latency(instruction) > LE1_LATENCY);
}

static bool take_different_banks(const Instruction *a, const Instruction *b, uint32_t banks) {
    uint32_t distance = (uint32_t)a->bank_offset - (uint32_t)b->bank_offset;
    return a->bank_root == b->bank_root && distance % 4 == 0 && distance / 4 % banks != 0;
}

bool slots_admit(const Slots *slots, const Instruction *instruction, uint32_t words) {
    const BackOptions *options = slots->options;
    Le1Unit unit = le1_operations[instruction->op].unit;
    // A conflict costs two cycles, and waiting for the next bundle at most one.
    for (uint32_t i = 0; unit == LE1_UNIT_MEMORY && options->optimizes && i < slots->used[unit];
         i++)
        if (!take_different_banks(slots->accesses[i], instruction, options->core.banks))
            return false;
    if (must_wait(slots, instruction))
        return false;
    if (unit == LE1_UNIT_NONE || !slots->words)
        return true;
    if (slots->busy >> unit & 1 || slots->words + words > options->core.width)
        return false;
    const uint32_t *used = slots->cluster_used[instruction->cluster];
    return unit == LE1_UNIT_CONTROL || (used[unit] < slots->cluster_units[unit] &&
                                        used[LE1_UNIT_NONE] < slots->cluster_units[LE1_UNIT_NONE]);
}

void slots_take(Slots *slots, const Instruction *instruction, uint32_t words) {
    Le1Unit unit = le1_operations[instruction->op].unit;
    if (unit == LE1_UNIT_NONE)
        return;
    if (unit == LE1_UNIT_MEMORY)
        slots->accesses[slots->used[unit]] = instruction;
    slots->busy |= (uint32_t)(++slots->used[unit] == slots->units[unit]) << unit;
    if (unit != LE1_UNIT_CONTROL) {
        slots->cluster_used[instruction->cluster][unit]++;
        slots->cluster_used[instruction->cluster][LE1_UNIT_NONE]++;
    }
    slots->words += words;
    if (code_latency(instruction) > LE1_LATENCY)
        slots->first_transfer =
            MAX(slots->first_transfer, slots->bundle + code_latency(instruction) - LE1_LATENCY);
    if (le1_is_custom(instruction->op))
        slots->first_custom[instruction->op - LE1_CUSTOM0] = slots->bundle + 1;
    if (le1_divides(instruction->op))
        slots->first_divide = slots->bundle + LE1_DIVIDE_INTERVAL;
}

void slots_advance(Slots *slots) {
    slots->bundle++;
    slots->words = slots->busy = 0;
    memset(slots->cluster_used, 0, sizeof slots->cluster_used);
    memset(slots->used, 0, sizeof slots->used);
}
