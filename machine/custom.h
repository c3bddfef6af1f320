// Custom operations. A machine's name says which functions get a unit, as in "+op:gmul". What each
// unit computes comes from the program, so its definition travels with the image.
#pragma once

#include "machine/machine.h"
#include "machine/silicon/custom.h"

enum {
    LE1_CUSTOM_INPUTS = 3,
    LE1_MAX_CUSTOM_VALUES = 4096,
    LE1_MAX_CUSTOM_TABLE_BYTES = 64 << 10,
    LE1_MAX_CUSTOM_LATENCY = 64,
};

typedef struct {
    char function[sizeof(Le1Machine){0}.ext];
    uint32_t latency; // as in "op:gmul@3"; 0 where the estimate stands
} Le1CustomName;

// The machine's custom operations, in the order of their units. Returns how many.
uint32_t le1_machine_customs(const Le1Machine *machine, Le1CustomName names[LE1_CUSTOM_UNITS]);

// Writes the technology's latencies into the machine's name, where that gives none. They change
// cycles, so they make it another machine.
bool le1_machine_time_customs(Le1Machine *machine, const Le1Technology *technology, GError **error);

// One step of a data flow. Values 0 to 2 are the inputs, and node n makes value n + 3 from earlier
// ones. A nop gives `number`. A load reads the unit's own tables, which stand for DRAM from
// LE1_CONSTANTS_ADDRESS; past their end it reads the last entry.
typedef struct {
    uint16_t op; // an Le1Op
    uint16_t a, b, p;
    uint32_t number;
} Le1CustomNode;

typedef struct {
    char *function;
    uint32_t latency;
    GArray *nodes;  // the last gives the result
    GBytes *tables; // whole words, as the little-endian program sees them
    Le1Parts parts;
} Le1Custom;

void le1_custom_free(Le1Custom *custom);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Le1Custom, le1_custom_free)

uint32_t le1_custom_evaluate(const Le1Custom *custom, uint32_t a, uint32_t b, uint32_t c);

// The definitions of a machine's units; NULL where the program has no such function. Once shared,
// it never changes.
typedef struct {
    Le1Custom *units[LE1_CUSTOM_UNITS];
} Le1Customs;

Le1Customs *le1_customs_new(void);
// Both take NULL, which is a set without definitions.
Le1Customs *le1_customs_ref(const Le1Customs *customs);
void le1_customs_unref(Le1Customs *customs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Le1Customs, le1_customs_unref)

static inline const Le1Custom *le1_customs_find(const Le1Customs *customs, Le1Op op) {
    return customs && le1_is_custom(op) ? customs->units[op - LE1_CUSTOM0] : NULL;
}

// The form in a dumped folder: all that decides results and cycles. Reading trusts nothing.
GBytes *le1_customs_to_bytes(const Le1Customs *customs);
Le1Customs *le1_customs_from_bytes(GBytes *bytes, GError **error);
