// Random OpenCL kernels with no undefined behaviour and no races, so that one result is right.
#pragma once

#include <glib.h>
#include <stdint.h>

// Every kernel has these parameters, and starts with a comment that gives its range:
//
//     global uint *out      OWN_WORDS for each work-item
//     global uint *board    a word for each work-item, which its group shares; then two STRIPs as
//     long global uint *totals   TOTAL_WORDS, for atomics global uint *in       INPUT_WORDS at
//     random, then a zero for each work-item of a group constant uint *table  the same buffer
//     global uint *twin     the same buffer as `out`
//     local uint *own       a word for each work-item
//     uint a, long b, char c, Record record
enum {
    OWN_WORDS = 22,
    TOTAL_WORDS = 4,
    INPUT_WORDS = 64,
    RECORD_BYTES = 48,
    MOST_GROUP_ITEMS = 256
};

#define RANGE_COMMENT "// kernel%u: %u dimensions, offset %u %u %u, groups %u %u %u of %u %u %u\n"

// A kernel may come with functions that qualify as custom operations, numbered from 0. Each of its
// work-items needs the result of each.
#define UNIT_NAME "unit%u_%u"

// Appends the kernel named "kernel" and the seed, with its functions. It needs prelude.cl.
void generate_kernel(GString *text, uint32_t seed);
