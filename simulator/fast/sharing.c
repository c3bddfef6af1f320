// Each word that has been touched has a *mark*: who has touched it, and how. Most words are only
// ever touched whole. The first narrower access splits a word: its bytes get marks of their own,
// and its mark, which then says no "how", points to them.
#include "simulator/fast/sharing.h"

enum { READ = 1, WRITTEN = 2, HOW = READ | WRITTEN, WHO_SHIFT = 2 };
#define UNTOUCHED 0u
#define SEVERAL (~0u << WHO_SHIFT)

// Pages are small and made on first touch, since many launches use little of large buffers.
typedef struct {
    uint32_t marks[LE1_PAGE_BYTES / 4];
    uint8_t values[LE1_PAGE_BYTES]; // what the last writer left, at the end of its trace
} Page;

struct Le1Sharing {
    const uint32_t *dram;
    Le1Guard guard;
    uint32_t private_from;
    Page **by_address;
    GPtrArray *pages;
    GArray *byte_marks; // four for each split word, from index 1
};

Le1Sharing *le1_sharing_new(const uint32_t *dram, const Le1Guard *guard, uint32_t private_from) {
    Le1Sharing *sharing = g_new(Le1Sharing, 1);
    *sharing = (Le1Sharing){.dram = dram,
                            .guard = *guard,
                            .private_from = private_from,
                            .by_address = g_new0(Page *, guard->dram_bytes / LE1_PAGE_BYTES),
                            .pages = g_ptr_array_new_with_free_func(g_free),
                            .byte_marks = g_array_new(false, false, 4 * sizeof(uint32_t))};
    g_array_set_size(sharing->byte_marks, 1);
    return sharing;
}

void le1_sharing_free(Le1Sharing *sharing) {
    if (!sharing)
        return;
    g_free(sharing->by_address);
    g_ptr_array_unref(sharing->pages);
    g_array_unref(sharing->byte_marks);
    g_free(sharing);
}

static inline Page *page_at(const Le1Sharing *sharing, uint32_t address) {
    Page **page = &sharing->by_address[address / LE1_PAGE_BYTES];
    if (G_UNLIKELY(!*page)) {
        *page = g_new0(Page, 1);
        g_ptr_array_add(sharing->pages, *page);
    }
    return *page;
}

static bool is_split(uint32_t mark) {
    return (mark & HOW) == 0 && mark != UNTOUCHED;
}

// The marks of a word's bytes.
static inline uint32_t *split(GArray *byte_marks, uint32_t *mark) {
    if (!is_split(*mark)) {
        const uint32_t copies[4] = {*mark, *mark, *mark, *mark};
        *mark = byte_marks->len << WHO_SHIFT;
        g_array_append_vals(byte_marks, copies, 1);
    }
    return &g_array_index(byte_marks, uint32_t, (size_t)(*mark >> WHO_SHIFT) * 4);
}

// Updates the mark of the word or the byte at a host offset.
G_ALWAYS_INLINE static inline bool touch(const Le1Sharing *sharing, Page *page, uint32_t *mark,
                                         uint32_t offset, uint32_t bytes, uint32_t who,
                                         bool store) {
    uint32_t old = *mark;
    if (offset >= sharing->private_from) {
        *mark = who | WRITTEN;
        return store || old == (who | WRITTEN);
    }
    uint32_t owner = old == UNTOUCHED || (old & ~HOW) == who ? who : SEVERAL;
    uint32_t updated = owner | (old & HOW) | (store ? WRITTEN : READ);
    *mark = updated;
    if (store) {
        uint32_t value = le1_host_read(sharing->dram, offset, bytes),
                 place = offset % LE1_PAGE_BYTES;
        if (updated == (SEVERAL | WRITTEN) && value != le1_host_read(page->values, place, bytes))
            return false;
        le1_host_write(page->values, place, bytes, value);
    }
    return updated != (SEVERAL | HOW);
}

G_ALWAYS_INLINE static inline bool note(const Le1Sharing *sharing, const Le1Site *site,
                                        uint32_t address, uint32_t who) {
    if (!le1_in_dram(address, site->bytes, sharing->guard.dram_bytes))
        return true; // dismissed, or a fault that the guard will find
    if (le1_guard_forbids_stores(&sharing->guard, address))
        return true;
    Page *page = page_at(sharing, address);
    uint32_t *mark = &page->marks[address % LE1_PAGE_BYTES / 4];
    if (G_LIKELY(site->bytes == 4 && !is_split(*mark)))
        return touch(sharing, page, mark, address, 4, who, site->store);
    uint32_t *marks = split(sharing->byte_marks, mark),
             first = le1_host_offset(address, site->bytes);
    for (uint32_t offset = first; offset < first + site->bytes; offset++)
        if (!touch(sharing, page, &marks[offset % 4], offset, 1, who, site->store))
            return false;
    return true;
}

bool le1_sharing_note(Le1Sharing *sharing, const Le1Code *code, const Le1Trace *trace,
                      uint32_t party) {
    const Le1Sharing local = *sharing; // stays in registers
    const uint32_t *address = trace->addresses;
    for (uint32_t i = 0; i < trace->record_count; i++) {
        const Le1Exit *exit = le1_record_exit(code, trace->records[i]);
        const Le1Site *site = exit->block->sites;
        for (uint32_t left = exit->tally.memory_ops; left > 0; left--)
            if (!note(&local, site++, *address++, party << WHO_SHIFT))
                return false;
    }
    return true;
}
