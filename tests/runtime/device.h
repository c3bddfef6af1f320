// Running test kernels as real LE1 code.
#pragma once

#include "tests/runtime/values.h"

// Runs `kernel void test(global ulong *data)`, which may change `data`, and returns what it
// printed. The caller frees that.
char *run_kernel(const char *source, const char *machine, uint32_t items, uint32_t group_items,
                 uint64_t *data, size_t count);

// OpenCL C over the variables a, b and c, of the operands' types.
typedef struct {
    const char *text;
    Type result, operands[3];
} Expression;

// Evaluates each expression for `count` triples of its own, which lie one expression after another.
// Returns the results in the same order; the caller frees them.
uint64_t *evaluate(const Expression *expressions, size_t expression_count, const uint64_t *triples,
                   size_t count);
