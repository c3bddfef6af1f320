// What a run counts. One table gives the fields, their names and their order everywhere.
#pragma once

#include <stdint.h>

// `cycles` is the length of a run, or of one context's part in it. The rest add up over contexts:
//
//     context_cycles = bundles + fetch_stalls + branch_stalls + memory_stalls
//     ops = alu_ops + mul_ops + memory_ops + control_ops
//
// Each memory operation is one request to a bank. An empty bundle holds only nops.
#define LE1_COUNTERS(X)                                                                            \
    X(cycles)                                                                                      \
    X(context_cycles)                                                                              \
    X(bundles)                                                                                     \
    X(empty_bundles)                                                                               \
    X(ops)                                                                                         \
    X(nops)                                                                                        \
    X(fetch_stalls)                                                                                \
    X(branch_stalls)                                                                               \
    X(memory_stalls)                                                                               \
    X(bank_conflicts)                                                                              \
    X(taken)                                                                                       \
    X(not_taken)                                                                                   \
    X(alu_ops)                                                                                     \
    X(mul_ops)                                                                                     \
    X(memory_ops)                                                                                  \
    X(control_ops)

typedef struct {
#define X(name) uint64_t name;
    LE1_COUNTERS(X)
#undef X
} Le1Counters;

// Adds a run that follows those in `sum`.
static inline void le1_counters_add(Le1Counters *sum, const Le1Counters *next) {
#define X(name) sum->name += next->name;
    LE1_COUNTERS(X)
#undef X
}

// The counters of a whole machine, from those of its contexts.
static inline Le1Counters le1_counters_total(const Le1Counters *contexts, uint32_t count) {
    Le1Counters total = {0};
    uint64_t longest = 0;
    for (uint32_t i = 0; i < count; i++) {
        le1_counters_add(&total, &contexts[i]);
        longest = contexts[i].cycles > longest ? contexts[i].cycles : longest;
    }
    total.cycles = longest;
    return total;
}
