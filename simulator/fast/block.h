// The fast engine's unit of code.
//
// A *block* is the bundles from some address onwards: straight through conditional branches, along
// forward jumps, into calls and back out of them. It leaves by one of its *exits*. All but bank
// arbitration is fixed by which exit it took, so a run is fully told by its exits and its requests'
// addresses: that is a trace.
//
// A block's bundles become *steps* that run one after another. Every way out is a br or brf step,
// whose immediate indexes the exits. Steps never check an access: they clamp it into DRAM and note
// its address, and whoever reads the trace finds the fault.
#pragma once

#include "simulator/bundle.h"
#include "simulator/memory.h"
#include "simulator/timing/event.h"

enum {
    LE1_SLOT_TARGET = LE1_MACHINE_SLOTS, // where an indirect exit goes
    LE1_SLOT_LAST_BYTE,                  // DRAM's size less 1, 2 and 4
    LE1_SLOT_LAST_HALF,
    LE1_SLOT_LAST_WORD,
    LE1_SLOT_SCRATCH, // this and the rest live only within a bundle
    LE1_SLOTS = 256,
};

// A block ends after this many words, or twice as many if it is then inside a call.
enum { LE1_BLOCK_WORDS = 256, LE1_MAX_BLOCK_REQUESTS = 2 * LE1_BLOCK_WORDS + LE1_MAX_SYLLABLES };

static inline uint8_t le1_last_slot(uint32_t bytes) {
    return LE1_SLOT_LAST_BYTE + bytes / 2;
}

typedef struct {
    uint8_t op;      // an Le1Op
    uint8_t variant; // 1 if B is the immediate, or if a load is dismissible
    uint8_t a, b, p, d, q;
    uint32_t immediate;
} Le1Step;

// Counts that do not depend on timing. `transfers` are the taken ones, of every kind.
#define LE1_TALLY(X)                                                                               \
    X(bundles)                                                                                     \
    X(empty_bundles)                                                                               \
    X(nops)                                                                                        \
    X(fetch_stalls)                                                                                \
    X(taken)                                                                                       \
    X(not_taken)                                                                                   \
    X(alu_ops)                                                                                     \
    X(mul_ops)                                                                                     \
    X(memory_ops)                                                                                  \
    X(control_ops)

typedef struct {
#define X(name) uint32_t name;
    LE1_TALLY(X)
#undef X
    uint32_t transfers;
    uint32_t events;
} Le1Tally;

static inline void le1_tally_add(Le1Tally *restrict sum, const Le1Tally *restrict more) {
#define X(name) sum->name += more->name;
    LE1_TALLY(X)
#undef X
    sum->transfers += more->transfers;
    sum->events += more->events;
}

// Whether any bundle has several requests, without which a lone context never waits.
static inline bool le1_tally_has_pairs(const Le1Tally *tally) {
    return tally->memory_ops > tally->events;
}

// Adds a tally to counters, as if no request had waited.
void le1_tally_count(const Le1Tally *tally, uint32_t refill, Le1Counters *counters);

// A time after a block's first bundle issues, if nothing waits.
typedef struct {
    uint16_t cycles, transfers;
} Le1Moment;

static inline uint32_t le1_moment_cycles(Le1Moment moment, uint32_t refill) {
    return moment.cycles + moment.transfers * refill;
}

// An event without its banks and without refills, as if no exit were taken after it.
typedef struct {
    Le1Event event;
    Le1Event per_refill; // what each cycle of refill adds
    uint32_t first;      // of the block's requests
} Le1Blank;

// `banks` has a byte for each of the block's requests and one more, or is NULL for bank 0.
static inline Le1Event le1_blank_fill(const Le1Blank *blank, uint32_t refill,
                                      const uint8_t *banks) {
    // No field can overflow, so all are worked out at once.
    uint64_t bits, more;
    uint16_t both = 0;
    memcpy(&bits, &blank->event, sizeof bits);
    memcpy(&more, &blank->per_refill, sizeof more);
    if (banks)
        memcpy(&both, banks + blank->first, sizeof both);
    bits = (bits + refill * more) | both;
    Le1Event event;
    memcpy(&event, &bits, sizeof event);
    return event;
}

typedef enum { LE1_EXIT_DIRECT, LE1_EXIT_INDIRECT, LE1_EXIT_HALT, LE1_EXIT_FAULT } Le1ExitKind;

typedef struct Le1Block Le1Block;

typedef struct {
    Le1Block *target; // once a direct exit has been taken
    uint32_t record;  // see le1_record_exit()
    Le1Tally tally;   // of the bundles up to here; the first one's fetch is not in it
    Le1Block *block;
    Le1ExitKind kind;
    Le1Moment end, last_access; // when the last bundle is over, and when the last access issues
    uint32_t from, to;          // the last bundle's address, and a direct exit's target
    bool jumps;                 // the last bundle takes a transfer
    bool ends_in_access;        // the last bundle has requests
    Le1Fault fault;
} Le1Exit;

// Runs a block, and writes its requests' addresses.
typedef Le1Exit *Le1BlockFunction(uint32_t *slots, uint32_t *addresses, void *dram,
                                  const Le1Block *block);

struct Le1Block {
    Le1BlockFunction *run;
    uint32_t runs, review_at; // it is considered for translation when the two meet
    uint32_t pc, fetch;
    uint32_t tier;
    uint32_t weight; // the time of its average step, in ordinary steps
    bool ordered;
    bool starts_with_access;
    uint32_t most_requests; // in any one bundle
    Le1Step *steps;
    Le1Exit *exits;
    Le1Blank *blanks;
    Le1Moment first_access;
    Le1Site *sites; // one for each request
    uint32_t *path; // each bundle's address
    uint32_t step_count, exit_count;
    const Le1Customs *customs;
};

// The requests of such a bundle may outlast the run.
static inline bool le1_halts_in_access(const Le1Exit *exit) {
    return exit->kind == LE1_EXIT_HALT && exit->ends_in_access;
}

// Corrects the last event on the way to `exit`, after which comes a fetch of `fetch` lines.
static inline void le1_event_leave(Le1Event *event, const Le1Exit *exit, uint32_t refill,
                                   uint32_t fetch) {
    if (exit->ends_in_access)
        le1_event_follow(event, exit->jumps ? refill : 0, fetch);
}

// An `ordered` block ends before any access but its first bundle, so that contexts can take turns.
// Where there is no legal bundle, the block leaves at once by a fault.
//
// `fences` says for each word whether blocks end before it. One that ends for its length leaves a
// fence, so that blocks which start in its middle, after a rare branch, fall into step with it.
Le1Block *le1_block_new(const Le1Text *text, bool *fences, uint32_t pc, bool ordered);
void le1_block_free(Le1Block *block);

Le1BlockFunction le1_interpret;
