#include "simulator/fast/trace.h"

void le1_trace_run(Le1Trace *trace, Le1Code *code, Le1Thread *thread, const Le1Block *stop) {
    uint32_t *record = trace->records, *address = trace->addresses;
    Le1Block *block = thread->block;
    const Le1Exit *exit;
    do {
        exit = le1_run_block(code, thread, &block, address);
        *record++ = exit->record;
        address += exit->tally.memory_ops;
    } while (block && block != stop && record < trace->records + LE1_TRACE_RECORDS &&
             address < trace->addresses + LE1_TRACE_REQUESTS);
    thread->block = block;
    trace->last = exit;
    trace->record_count = record - trace->records;
    trace->request_count = address - trace->addresses;
}

G_ALWAYS_INLINE static inline bool reduce(Le1Trace *trace, uint32_t banks, uint32_t dram_bytes) {
    uint32_t count = trace->request_count, bits = 0, highest = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t address = trace->addresses[i];
        trace->banks[i] = address / 4 & (banks - 1);
        bits |= address;
        highest = MAX(highest, address);
    }
    trace->banks[count] = 0;
    return bits % 4 == 0 && highest < dram_bytes;
}

#ifdef __x86_64__
__attribute__((target("avx2"))) static bool reduce_avx2(Le1Trace *trace, uint32_t banks,
                                                        uint32_t dram_bytes) {
    return reduce(trace, banks, dram_bytes);
}
#endif

bool le1_trace_reduce(Le1Trace *trace, uint32_t banks, uint32_t dram_bytes) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        return reduce_avx2(trace, banks, dram_bytes);
#endif
    return reduce(trace, banks, dram_bytes);
}

bool le1_trace_check(const Le1Trace *trace, const Le1Code *code, const Le1Guard *guard,
                     uint32_t context, bool in_dram, Le1Fault *fault) {
    const uint32_t *address = trace->addresses;
    const Le1Guard local = *guard; // stays in registers
    for (uint32_t i = 0; i < trace->record_count && (!in_dram || local.layout); i++) {
        const Le1Exit *exit = le1_record_exit(code, trace->records[i]);
        const Le1Site *site = exit->block->sites;
        for (uint32_t left = exit->tally.memory_ops; left > 0; left--)
            if (!le1_guard_allows(&local, context, site++, *address++, fault))
                return false;
    }
    if (trace->last->kind == LE1_EXIT_FAULT)
        *fault = trace->last->fault;
    return trace->last->kind != LE1_EXIT_FAULT;
}
