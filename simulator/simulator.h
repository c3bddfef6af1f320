// From code and memory to counters and final memory.
//
// le1_run_plain() is the specification, cycle by cycle. le1_run_fast() equals it in every counter
// and byte. le1_run_launch() gives the same counters for many machines from one execution, if the
// launch's groups are independent. DRAM is always words in host order: see machine/launch.h.
#pragma once

#include "machine/launch.h"
#include "simulator/counters.h"

#include <gio/gio.h>

#define LE1_DEFAULT_MAX_CYCLES UINT64_C(100000000000)

typedef enum {
    LE1_FAULT_NONE,
    LE1_FAULT_ILLEGAL,       // no syllable of this machine, or a bundle that cannot issue
    LE1_FAULT_JUMP,          // the program counter left the code
    LE1_FAULT_ZERO_REGISTER, // a write to r0 of something else than zero
    LE1_FAULT_OUTSIDE,       // of DRAM, or of a launch's regions and the context's stack
    LE1_FAULT_MISALIGNED,
    LE1_FAULT_READ_ONLY,
    LE1_FAULT_BARRIER,     // a store to LE1_TRAP_BARRIER
    LE1_FAULT_UNREACHABLE, // a store to LE1_TRAP_UNREACHABLE
    LE1_FAULT_OVERRUN,     // a store to LE1_TRAP_OVERRUN
    LE1_FAULT_TOO_LONG,    // past max_cycles
} Le1FaultKind;

#define LE1_NO_GROUP UINT32_MAX

// The facts behind an LE1_ERROR_FAULT, whose message says what happened but not where.
typedef struct {
    Le1FaultKind kind;
    uint32_t pc;      // the syllable's byte address; for TOO_LONG, some place that was running
    uint32_t address; // of an access; the word itself if it is illegal
    uint32_t bytes;   // of an access
    bool store;
    uint32_t context;
    uint32_t group; // the linear index, or LE1_NO_GROUP
} Le1Fault;

// How a run may end early. Cancelling gives G_IO_ERROR_CANCELLED. Either way DRAM is spoilt.
typedef struct {
    uint64_t max_cycles;
    GCancellable *cancellable; // may be NULL
    Le1Fault *fault;           // may be NULL; set with an LE1_ERROR_FAULT
} Le1Limits;

// One whole machine, from reset until every context has halted.
typedef struct {
    Le1Machine machine;
    uint32_t *dram;
    uint32_t dram_bytes, stack_bytes; // multiples of 1024
    Le1Limits limits;
    // For a launch, else NULL and 0: accesses must keep to its regions, and faults name the group.
    const Le1Layout *layout;
    uint32_t group_entry;
    bool communicates; // only a hint: contexts are known to share data, so do not try them apart
    const Le1Customs *customs; // or NULL; the fast engine takes them from its code
} Le1Run;

// Where the cycles of runs went. Runs add to it; the caller provides zeroed arrays.
typedef struct {
    // One for each word of code. A syllable's own word gets its operation and bank conflicts; a
    // bundle's first word the rest, with the stalls to fetch it and those that it caused. `cycles`
    // stays 0; every other field adds up to the run's.
    Le1Counters *words;
    uint64_t *bank_requests, *bank_conflicts; // one for each bank
} Le1Profile;

// Fills one Le1Counters for each context. `profile` may be NULL.
bool le1_run_plain(const uint32_t *words, uint32_t word_count, const Le1Run *run,
                   Le1Counters *contexts, Le1Profile *profile, GError **error);

// Code loaded for the fast engine, for machines with one's width and the features that it uses.
// It keeps what it has decoded, translated and timed, within a bound, so keep it for all launches
// of an image. One thread at a time may use it. It copies the words.
typedef struct Le1Code Le1Code;

// When code is translated for the host. Results never depend on it.
typedef enum { LE1_TRANSLATE_HOT, LE1_TRANSLATE_NEVER, LE1_TRANSLATE_ALWAYS } Le1Translation;

// `customs` may be NULL.
Le1Code *le1_code_new(const uint32_t *words, uint32_t word_count, const Le1Customs *customs,
                      const Le1Machine *machine, Le1Translation translation);
void le1_code_free(Le1Code *code);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Le1Code, le1_code_free)

// Fills one Le1Counters for each context.
bool le1_run_fast(Le1Code *code, const Le1Run *run, Le1Counters *contexts, GError **error);

// The same, always in timing order. That is slower, but can fill a `profile`, which may be NULL.
bool le1_run_ordered(Le1Code *code, const Le1Run *run, Le1Counters *contexts, Le1Profile *profile,
                     GError **error);

// One launch of an image that does not synchronize.
typedef struct {
    const Le1Layout *layout;
    uint32_t group_entry;
    // le1_layout_dram_bytes(layout, 1) long, after le1_layout_write(layout, 1, dram) and with the
    // buffers in place. What the stack holds does not matter, before or after.
    uint32_t *dram;
    // A checked run of this launch on this input, with any image, gave LE1_LAUNCH_DONE. Then only
    // the bounds of DRAM are checked again.
    bool trusted;
    Le1Limits limits; // one machine past max_cycles fails them all: ask again for each alone
} Le1Launch;

// After the last two, DRAM is spoilt: give each machine to le1_run_fast() on fresh memory.
typedef enum {
    LE1_LAUNCH_DONE,
    LE1_LAUNCH_FAILED,       // see the error
    LE1_LAUNCH_COMMUNICATES, // results may depend on timing, and so differ between machines
    LE1_LAUNCH_TOO_LARGE,    // a few groups' traces alone would pass the bound on memory
} Le1LaunchResult;

// Executes each group once, and fills one Le1Counters, the total, for each machine. The machines
// have the code's width; of the rest only contexts, banks and refill matter. Repeats cost nothing.
Le1LaunchResult le1_run_launch(Le1Code *code, const Le1Launch *launch, const Le1Machine *machines,
                               uint32_t machine_count, Le1Counters *totals, GError **error);
