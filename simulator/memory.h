// DRAM as the engines touch it, and which accesses the machine and a launch allow.
#pragma once

#include "simulator/bundle.h"

// Where the host keeps the machine's `bytes` at an aligned `address`.
static inline uint32_t le1_host_offset(uint32_t address, uint32_t bytes) {
    return address ^ (4 - bytes);
}

static inline uint32_t le1_host_read(const void *dram, uint32_t offset, uint32_t bytes) {
    uint32_t value = 0;
    memcpy(&value, (const uint8_t *)dram + offset, bytes);
    return value;
}

static inline void le1_host_write(void *dram, uint32_t offset, uint32_t bytes, uint32_t value) {
    memcpy((uint8_t *)dram + offset, &value, bytes);
}

// A load or store in the code.
typedef struct {
    uint32_t pc;
    uint8_t bytes;
    bool store, dismissible;
} Le1Site;

static inline Le1Site le1_site_of(const Le1Action *action) {
    return (Le1Site){action->pc, le1_access_bytes(action->op), le1_is_store(action->op),
                     action->dismissible};
}

enum { LE1_PAGE_BYTES = LE1_BUFFER_ALIGNMENT };

typedef struct {
    uint32_t dram_bytes, stack_bytes;
    const Le1Layout *layout; // or NULL, if all of DRAM may be touched
    bool loads_last_words;   // packed code loads whole the word in which a buffer ends
    uint32_t page_count;
    uint8_t (*pages)[2]; // how many words from its start may be loaded, and how many stored
} Le1Guard;

void le1_guard_init(Le1Guard *guard, const Le1Machine *machine, uint32_t dram_bytes,
                    uint32_t stack_bytes, const Le1Layout *layout);
void le1_guard_clear(Le1Guard *guard);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Le1Guard, le1_guard_clear)

// Whether an access is aligned and within DRAM. A dismissible load that is not gives 0.
static inline bool le1_in_dram(uint32_t address, uint32_t bytes, uint32_t dram_bytes) {
    return (address & (bytes - 1)) == 0 && address < dram_bytes;
}

// Whether `address` lies on the stack of a context of a launch.
static inline bool le1_on_stack(const Le1Guard *guard, uint32_t context, uint32_t address) {
    uint32_t top = le1_stack_top(guard->dram_bytes, guard->stack_bytes, context);
    return top - 1 - address < guard->layout->stack_used;
}

// Whether `address` lies in a page of a read-only region, through which nothing can be passed on.
static inline bool le1_guard_forbids_stores(const Le1Guard *guard, uint32_t address) {
    uint32_t page = address / LE1_PAGE_BYTES;
    return page < guard->page_count && guard->pages[page][true] < guard->pages[page][false];
}

// Decides an access that le1_guard_allows() cannot settle at once.
bool le1_guard_judge(const Le1Guard *guard, const Le1Site *site, uint32_t address, Le1Fault *fault);

// Fills in `fault`, but for its context and group, if the access is refused.
static inline bool le1_guard_allows(const Le1Guard *guard, uint32_t context, const Le1Site *site,
                                    uint32_t address, Le1Fault *fault) {
    uint32_t page = address / LE1_PAGE_BYTES, word = address % LE1_PAGE_BYTES / 4;
    if (G_LIKELY(le1_in_dram(address, site->bytes, guard->dram_bytes)) &&
        (!guard->layout || (page < guard->page_count && word < guard->pages[page][site->store]) ||
         le1_on_stack(guard, context, address)))
        return true;
    return le1_guard_judge(guard, site, address, fault);
}
