// A bounded part of one thread's run: which exits it took and which addresses it touched.
#pragma once

#include "simulator/fast/code.h"

enum { LE1_TRACE_RECORDS = 1024, LE1_TRACE_REQUESTS = 4096 };

typedef struct {
    uint32_t record_count, request_count;
    const Le1Exit *last;
    uint32_t records[LE1_TRACE_RECORDS];
    uint32_t addresses[LE1_TRACE_REQUESTS + LE1_MAX_BLOCK_REQUESTS];
    uint8_t banks[LE1_TRACE_REQUESTS + LE1_MAX_BLOCK_REQUESTS + 1]; // see le1_trace_reduce()
} Le1Trace;

// Runs at least one block, and on until the trace is full, the thread ends or `stop` is next.
void le1_trace_run(Le1Trace *trace, Le1Code *code, Le1Thread *thread, const Le1Block *stop);

// Fills in each request's bank among `banks`. Returns true only if every address is a multiple of
// 4 below `dram_bytes`, which spares most traces the look at each request.
bool le1_trace_reduce(Le1Trace *trace, uint32_t banks, uint32_t dram_bytes);

// Finds the trace's first fault: a request that the guard refuses, else the last exit's own.
// `in_dram` is what le1_trace_reduce() returned.
bool le1_trace_check(const Le1Trace *trace, const Le1Code *code, const Le1Guard *guard,
                     uint32_t context, bool in_dram, Le1Fault *fault);
