// The one table of a machine's axes. Flags, sweep files, names, XML models and database columns
// all derive from it.
#pragma once

#include "machine/machine.h"

// X(NAME, field, KIND, letter, XML element, least, most, default, the thesis's values, help)
// `field` is the member of Le1Machine, the flag, the sweep file's key and the database column.
// Rows are in the order of names and of device numbers, the last one changing fastest.
// clang-format off
#define LE1_AXES(X)                                                                               \
    X(CONTEXTS, contexts, NUMBER,       'C', "contexts",        1, 64,  1, "1,2,4,8",             \
      "identical cores that share one DRAM")                                                      \
    X(WIDTH,    width,    NUMBER,       'W', "ISSUE_WIDTH",     1, 16,  1, "1,2,4",               \
      "syllables in a bundle")                                                                    \
    X(ALUS,     alus,     NUMBER,       'A', "IALUS",           1, 16,  1, "1-16",                \
      "ALUs in a context")                                                                        \
    X(MULS,     muls,     NUMBER,       'M', "IMULTS",          1, 16,  1, "1,2",                 \
      "multipliers in a context")                                                                 \
    X(LSUS,     lsus,     NUMBER,       'L', "LSU_CHANNELS",    1, 16,  1, "1,2",                 \
      "load/store units in a context")                                                            \
    X(BANKS,    banks,    POWER_OF_TWO, 'B', "DRAM_BANKS",      1, 64,  1, "1,2,4,8",             \
      "DRAM banks")                                                                               \
    X(REFILL,   refill,   NUMBER,        0,  NULL,              0, 64,  3, "3",                   \
      "cycles lost to a taken transfer")                                                          \
    X(REGS,     regs,     NUMBER,       'R', "S_GPR_FILE_SIZE", 16, 64, 64, "64",                 \
      "registers in a context")                                                                   \
    X(CLUSTERS, clusters, NUMBER,       'K', "INSTANCES",       1,  2,  1, "1",                   \
      "clusters in a context")                                                                    \
    X(EXT,      ext,      TEXT,          0,  "EXTENSIONS",      0,  0,  0, "none",                \
      "sets of extensions, such as none,fpu,mac+loop,op:NAME")
// clang-format on

// X(NAME, name), in canonical order. Custom operations, "op:FUNCTION", follow in sorted order.
#define LE1_EXTENSIONS(X) X(FPU, "fpu") X(MAC, "mac") X(SIMD, "simd") X(LOOP, "loop")

typedef enum {
#define X(name, ...) LE1_AXIS_##name,
    LE1_AXES(X)
#undef X
        LE1_AXIS_COUNT
} Le1Axis;

typedef enum { LE1_KIND_NUMBER, LE1_KIND_POWER_OF_TWO, LE1_KIND_TEXT } Le1AxisKind;

typedef struct {
    const char *name;
    Le1AxisKind kind;
    char letter;         // in machines' names, or 0
    const char *element; // or NULL
    uint32_t least, most, standard;
    const char *thesis; // as a user would type the list
    const char *help;
    size_t offset; // in Le1Machine
} Le1AxisInfo;

extern const Le1AxisInfo le1_axes[LE1_AXIS_COUNT];

// For every kind of axis but text.
uint32_t le1_axis_get(const Le1Machine *machine, Le1Axis axis);
void le1_axis_set(Le1Machine *machine, Le1Axis axis, uint32_t value);

// Any axis's value as a user types it: "4", "fpu+mac", "none". The caller frees it.
char *le1_axis_text(const Le1Machine *machine, Le1Axis axis);

// Sets an axis from one value, in any letter case and with stray spaces, within its limits.
bool le1_axis_parse(Le1Machine *machine, Le1Axis axis, const char *text, GError **error);

// Whether the machine's value of `axis` is possible at its width.
bool le1_axis_fits(const Le1Machine *machine, Le1Axis axis);

// Refuses a machine that cannot exist, such as one with more ALUs than its width.
bool le1_machine_check(const Le1Machine *machine, GError **error);

// The same machine, but for an extension such as "simd".
Le1Machine le1_machine_without(const Le1Machine *machine, const char *extension);

// Whether the machine has this extension, such as "fpu" or "op:gmul".
bool le1_machine_has(const Le1Machine *machine, const char *extension);
