// Each word of DRAM has a *mark*: who has touched it, and how. Most words are only ever touched
// whole. The first narrower access splits a word's mark into four, in an array whose untouched
// pages cost nothing.
#include "simulator/fast/sharing.h"

enum { READ = 1, WRITTEN = 2, HOW = READ | WRITTEN, WHO_SHIFT = 2 };
#define UNTOUCHED 0u
#define SPLIT (1u << WHO_SHIFT) // no other mark says who but not how
#define SEVERAL (~0u << WHO_SHIFT)

struct Le1Sharing {
    const uint32_t *dram;
    uint32_t dram_bytes, private_from;
    uint32_t *word_marks, *byte_marks;
    uint32_t *values; // what the last writer left, at the end of its trace
};

Le1Sharing *le1_sharing_new(const uint32_t *dram, uint32_t dram_bytes, uint32_t private_from) {
    Le1Sharing *sharing = g_new(Le1Sharing, 1);
    *sharing = (Le1Sharing){.dram = dram,
                            .dram_bytes = dram_bytes,
                            .private_from = private_from,
                            .word_marks = g_malloc0(dram_bytes),
                            .values = g_malloc(dram_bytes)};
    return sharing;
}

void le1_sharing_free(Le1Sharing *sharing) {
    if (!sharing)
        return;
    g_free(sharing->word_marks);
    g_free(sharing->byte_marks);
    g_free(sharing->values);
    g_free(sharing);
}

// Updates the mark of the word or the byte at a host offset.
G_ALWAYS_INLINE static inline bool touch(const Le1Sharing *sharing, uint32_t *mark, uint32_t offset,
                                         uint32_t bytes, uint32_t who, bool store) {
    uint32_t old = *mark;
    if (offset >= sharing->private_from) {
        *mark = who | WRITTEN;
        return store || old == (who | WRITTEN);
    }
    uint32_t owner = old == UNTOUCHED || (old & ~HOW) == who ? who : SEVERAL;
    uint32_t updated = owner | (old & HOW) | (store ? WRITTEN : READ);
    *mark = updated;
    if (store) {
        uint32_t value = le1_host_read(sharing->dram, offset, bytes);
        if (updated == (SEVERAL | WRITTEN) &&
            value != le1_host_read(sharing->values, offset, bytes))
            return false;
        le1_host_write(sharing->values, offset, bytes, value);
    }
    return updated != (SEVERAL | HOW);
}

static bool touch_bytes(Le1Sharing *sharing, uint32_t address, const Le1Site *site, uint32_t who) {
    if (!le1_in_dram(address, site->bytes, sharing->dram_bytes))
        return true; // dismissed, or a fault that the guard will find
    if (!sharing->byte_marks)
        sharing->byte_marks = g_new0(uint32_t, sharing->dram_bytes);
    uint32_t *whole = &sharing->word_marks[address / 4];
    if (*whole != SPLIT) {
        for (uint32_t i = 0; i < 4; i++)
            sharing->byte_marks[address / 4 * 4 + i] = *whole;
        *whole = SPLIT;
    }
    uint32_t first = le1_host_offset(address, site->bytes);
    for (uint32_t offset = first; offset < first + site->bytes; offset++)
        if (!touch(sharing, &sharing->byte_marks[offset], offset, 1, who, site->store))
            return false;
    return true;
}

bool le1_sharing_note(Le1Sharing *sharing, const Le1Code *code, const Le1Trace *trace,
                      uint32_t party) {
    const Le1Sharing local = *sharing; // stays in registers
    const uint32_t *addresses = trace->addresses;
    uint32_t who = party << WHO_SHIFT;
    for (uint32_t i = 0; i < trace->record_count; i++) {
        const Le1Exit *exit = le1_record_exit(code, trace->records[i]);
        const Le1Site *site = exit->block->sites;
        for (uint32_t left = exit->tally.memory_ops; left > 0; left--, site++) {
            uint32_t address = *addresses++;
            bool whole = site->bytes == 4 && le1_in_dram(address, 4, local.dram_bytes) &&
                         local.word_marks[address / 4] != SPLIT;
            if (whole ? !touch(&local, &local.word_marks[address / 4], address, 4, who, site->store)
                      : !touch_bytes(sharing, address, site, who))
                return false;
        }
    }
    return true;
}
