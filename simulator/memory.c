#include "simulator/memory.h"

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

void le1_guard_init(Le1Guard *guard, const Le1Machine *machine, uint32_t dram_bytes,
                    uint32_t stack_bytes, const Le1Layout *layout) {
    *guard = (Le1Guard){.dram_bytes = dram_bytes, .stack_bytes = stack_bytes, .layout = layout};
    guard->loads_last_words = le1_machine_runs(machine, LE1_VPERM);
    if (!layout)
        return;
    guard->page_count = layout->data_bytes / LE1_PAGE_BYTES;
    guard->pages = g_malloc0_n(guard->page_count, sizeof *guard->pages);
    for (uint32_t i = 0; i < layout->region_count; i++) {
        const Le1Region *region = &layout->regions[i];
        uint32_t end = region->address + region->bytes;
        for (uint32_t page = (region->address + LE1_PAGE_BYTES - 1) / LE1_PAGE_BYTES;
             page * LE1_PAGE_BYTES < end; page++) {
            uint8_t words = MIN(end - page * LE1_PAGE_BYTES, LE1_PAGE_BYTES) / 4;
            guard->pages[page][false] = words;
            guard->pages[page][true] = region->read_only ? 0 : words;
        }
    }
}

void le1_guard_clear(Le1Guard *guard) {
    g_free(guard->pages);
}

static Le1FaultKind judge(const Le1Guard *guard, const Le1Site *site, uint32_t address) {
    if (site->store && address == LE1_TRAP_BARRIER)
        return LE1_FAULT_BARRIER;
    if (site->store && address == LE1_TRAP_UNREACHABLE)
        return LE1_FAULT_UNREACHABLE;
    if (site->store && address == LE1_TRAP_OVERRUN)
        return LE1_FAULT_OVERRUN;
    if (address % site->bytes != 0)
        return LE1_FAULT_MISALIGNED;
    if (address >= guard->dram_bytes)
        return LE1_FAULT_OUTSIDE;
    bool may_overhang = guard->loads_last_words && !site->store && site->bytes == 4;
    const Le1Region *region = le1_layout_find(guard->layout, le1_host_offset(address, site->bytes),
                                              may_overhang ? 1 : site->bytes);
    if (!region)
        return LE1_FAULT_OUTSIDE;
    return site->store && region->read_only ? LE1_FAULT_READ_ONLY : LE1_FAULT_NONE;
}

bool le1_guard_judge(const Le1Guard *guard, const Le1Site *site, uint32_t address,
                     Le1Fault *fault) {
    Le1FaultKind kind = site->dismissible ? LE1_FAULT_NONE : judge(guard, site, address);
    if (kind == LE1_FAULT_NONE)
        return true;
    *fault = (Le1Fault){.kind = kind,
                        .pc = site->pc,
                        .address = address,
                        .bytes = site->bytes,
                        .store = site->store};
    return false;
}
