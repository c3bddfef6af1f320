// Each word of DRAM has a *mark*: who has touched it, and how. Most words are only ever touched
// whole. The first narrower access splits a word: its bytes get marks of their own, and its mark,
// which then says no "how", points to them.
#include "simulator/fast/sharing.h"

enum { READ = 1, WRITTEN = 2, HOW = READ | WRITTEN, WHO_SHIFT = 2 };
#define UNTOUCHED 0u
#define SEVERAL (~0u << WHO_SHIFT)

struct Le1Sharing {
    const uint32_t *dram;
    uint32_t dram_bytes, private_from;
    uint32_t *word_marks;
    GArray *byte_marks; // four for each split word, from index 1
    uint32_t *values;   // what the last writer left, at the end of its trace
};

Le1Sharing *le1_sharing_new(const uint32_t *dram, uint32_t dram_bytes, uint32_t private_from) {
    Le1Sharing *sharing = g_new(Le1Sharing, 1);
    *sharing = (Le1Sharing){.dram = dram,
                            .dram_bytes = dram_bytes,
                            .private_from = private_from,
                            .word_marks = g_malloc0(dram_bytes),
                            .byte_marks = g_array_new(false, false, 4 * sizeof(uint32_t)),
                            .values = g_malloc(dram_bytes)};
    g_array_set_size(sharing->byte_marks, 1);
    return sharing;
}

void le1_sharing_free(Le1Sharing *sharing) {
    if (!sharing)
        return;
    g_free(sharing->word_marks);
    g_array_unref(sharing->byte_marks);
    g_free(sharing->values);
    g_free(sharing);
}

static bool is_split(uint32_t mark) {
    return (mark & HOW) == 0 && mark != UNTOUCHED;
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
    uint32_t *whole = &sharing->word_marks[address / 4];
    if (!is_split(*whole)) {
        const uint32_t copies[4] = {*whole, *whole, *whole, *whole};
        *whole = sharing->byte_marks->len << WHO_SHIFT;
        g_array_append_vals(sharing->byte_marks, copies, 1);
    }
    uint32_t *marks =
        &g_array_index(sharing->byte_marks, uint32_t, (size_t)(*whole >> WHO_SHIFT) * 4);
    uint32_t first = le1_host_offset(address, site->bytes);
    for (uint32_t offset = first; offset < first + site->bytes; offset++)
        if (!touch(sharing, &marks[offset % 4], offset, 1, who, site->store))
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
                         !is_split(local.word_marks[address / 4]);
            if (whole ? !touch(&local, &local.word_marks[address / 4], address, 4, who, site->store)
                      : !touch_bytes(sharing, address, site, who))
                return false;
        }
    }
    return true;
}
