// Where a kernel's cycles go on one machine. Every table adds up to the
// counters that a sweep stores.
#pragma once

#include "driver/workload/replay.h"

// Code that comes from one source line, or from none.
typedef struct {
    const char *file;     // "" where unknown
    const char *function; // the innermost one
    uint32_t line;
    const char *source; // its text, or ""
    Le1Counters counters;
} Le1LineProfile;

typedef struct {
    uint32_t address;
    const Le1LineProfile *line;
    Le1Counters counters; // with its share of its bundle's cycles
} Le1SyllableProfile;

typedef struct {
    uint32_t image; // counts from 0: a kernel has one for each local size
    uint32_t address;
    const char *code;
    const Le1LineProfile *line; // of its first syllable
    Le1Counters counters;
} Le1BundleProfile;

// Only code that ran appears.
typedef struct {
    const char *kernel;
    Le1Machine machine;
    uint32_t launches, fewest_groups;
    Le1Counters total;
    GPtrArray *lines;                         // Le1LineProfile, by file and line
    GArray *bundles, *syllables;              // by image and address
    uint64_t *bank_requests, *bank_conflicts; // one for each bank
    GStringChunk *strings;
    Le1Program *program; // of its first launch
} Le1KernelProfile;

#define LE1_EVERY_LAUNCH UINT64_MAX

// An Le1KernelProfile for each kernel, the costliest first. `kernel`, if not NULL, and `launch`
// narrow it to those launches; it is an error if there are none.
GPtrArray *le1_profile_workload(Le1Workload *workload, const Le1Machine *machine,
                                const Le1ReplayOptions *options, const char *kernel,
                                uint64_t launch, GError **error);

// The parts of contexts x cycles.
typedef enum {
    LE1_TIME_USEFUL,
    LE1_TIME_EMPTY,
    LE1_TIME_FETCH,
    LE1_TIME_BRANCH,
    LE1_TIME_MEMORY,
    LE1_TIME_IDLE,
    LE1_TIME_COUNT
} Le1TimePart;

typedef struct {
    const char *name;
    uint64_t cycles;
    double share;
} Le1TimeUse;

void le1_profile_time(const Le1KernelProfile *profile, Le1TimeUse parts[LE1_TIME_COUNT]);

typedef struct {
    const char *name;
    uint32_t count; // in each context
    uint64_t operations;
    double use; // of what they could have done in all the machine's cycles
} Le1UnitUse;

enum { LE1_UNIT_USES = 5 }; // issue slots, then each kind of unit
void le1_profile_units(const Le1KernelProfile *profile, Le1UnitUse units[LE1_UNIT_USES]);

// A function that could become a custom operation.
typedef struct {
    Le1Custom *custom;
    uint64_t context_cycles; // in it and in the functions that it calls
} Le1Candidate;

// An Le1Candidate for each that took any cycles, the costliest first.
GArray *le1_profile_candidates(const Le1KernelProfile *profile);

// A few plain sentences, one a line. The caller frees them.
char *le1_profile_bottleneck(const Le1KernelProfile *profile);

// The profiles in the callgrind format, for KCachegrind. The caller frees the text.
char *le1_profile_callgrind(const GPtrArray *profiles, const char *title);
