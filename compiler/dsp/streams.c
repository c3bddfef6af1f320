// Reads narrow loads as whole words, and only words of which the program reads a part.
#include "compiler/dsp/packer.h"
#include "compiler/ir/edit.h"
#include "compiler/ir/effects.h"
#include "compiler/opt/algebra.h"

#include <stdlib.h>

// The first keeps sums of offsets from overflowing; the second bounds the time on huge blocks.
enum { FARTHEST_OFFSET = 1 << 20, MOST_WRITES = 256 };

bool streams_is_aligned(const Location *location) {
    return (location->root->zeros & 3) == 3;
}

bool streams_locate(const Packer *packer, IrValue *access, Location *location) {
    if (!(ir_is_load(access) || ir_is_store(access)) || access->access.is_volatile)
        return false;
    // The machine has the bytes of each word the other way round.
    uint32_t flip = 4 - le1_access_bytes(access->op), number;
    IrValue *address = access->args[0];
    bool flips = algebra_match(address, LE1_XOR, &number) && number == flip;
    *location = (Location){access, .position = packer->notes[access->id].position};
    location->root = ir_split_address(flips ? address->args[0] : address, &location->offset);
    if (!flips)
        location->offset ^= (int32_t)flip;
    return flip && location->root && (flips || streams_is_aligned(location)) &&
           location->offset > -FARTHEST_OFFSET && location->offset < FARTHEST_OFFSET;
}

static uint64_t memory_of(const Location *location) {
    const IrAccess *access = &location->access->access;
    return (uint64_t)location->root->id << 32 | (uint32_t)access->space << 16 | access->base;
}

bool streams_together(const Location *a, const Location *b) {
    return memory_of(a) == memory_of(b);
}

static int by_place(const void *left, const void *right) {
    const Location *a = left, *b = right;
    if (!streams_together(a, b))
        return memory_of(a) < memory_of(b) ? -1 : 1;
    return a->offset != b->offset ? a->offset - b->offset : a->position < b->position ? -1 : 1;
}

void streams_sort(Locations *locations) {
    if (locations->count)
        qsort(locations->items, locations->count, sizeof(Location), by_place);
}

void streams_join_access(IrAccess *joined, const IrAccess *access) {
    joined->steady = false;
    joined->exclusive &= access->exclusive;
    // An access for several work-items is independent of none.
    if (joined->loop != access->loop || joined->item != access->item)
        joined->loop = joined->item = 0;
}

// The loads that can move up to the start of the block.
static Locations early_loads(const Packer *packer, const IrBlock *block) {
    Locations loads = {0};
    IrTouch writes[MOST_WRITES];
    uint32_t write_count = 0;
    for (IrValue *value = block->first; value && write_count < MOST_WRITES; value = value->next) {
        Location location;
        IrTouch touch = ir_touch(value);
        bool is_early = ir_is_load(value) && streams_locate(packer, value, &location);
        for (uint32_t i = 0; is_early && i < write_count; i++)
            is_early = !ir_touches_conflict(&touch, &writes[i]);
        if (is_early)
            LIST_ADD(packer->arena, loads, location);
        else if (touch.writes)
            writes[write_count++] = touch;
    }
    return loads;
}

void streams_find(Packer *packer, const IrBlock *block) {
    Locations loads = early_loads(packer, block);
    streams_sort(&loads);
    Stream *stream = NULL;
    LIST_EACH (Location, load, loads) {
        if (!stream || !streams_together(&stream->first, &load) || load.offset > stream->high + 4) {
            stream = ARENA_NEW(packer->arena, Stream, 1);
            *stream = (Stream){load, load.access->access, load.offset, load.offset};
        }
        if (load.position < stream->first.position)
            stream->first = load;
        stream->high =
            MAX(stream->high, load.offset + (int32_t)le1_access_bytes(load.access->op) - 1);
        streams_join_access(&stream->access, &load.access->access);
        packer->notes[load.access->id].stream = stream;
    }
}

// The offset from which a stream's words count.
static int32_t origin_of(const Stream *stream) {
    return streams_is_aligned(&stream->first) ? stream->low & ~3 : stream->low;
}

// The word of memory that has the byte 4 * `index` after the origin or, past the stream's end, its
// last byte.
static IrValue *loaded_word(Stream *stream, int32_t index) {
    if (stream->loaded[index])
        return stream->loaded[index];
    IrCursor at = ir_before(stream->first.access);
    int32_t origin = origin_of(stream), step = 4 * index;
    IrValue *address = stream->first.root;
    if (streams_is_aligned(&stream->first)) {
        step += origin;
    } else if (origin + step > stream->high) {
        address =
            ir_with_number(&at, LE1_AND, ir_with_number(&at, LE1_ADD, address, stream->high), ~3U);
        step = 0;
    } else if (index) {
        address = loaded_word(stream, 0)->args[0];
    } else {
        address = origin ? ir_with_number(&at, LE1_ADD, address, origin) : address;
        address = ir_with_number(&at, LE1_AND, address, ~3U);
    }
    IrValue *word =
        ir_unary(&at, LE1_LDW, step ? ir_with_number(&at, LE1_ADD, address, step) : address);
    word->access = stream->access;
    // It keeps its order only with one work-item's stores, so another's load must not pass for
    // equal.
    word->number = stream->access.loop ? stream->access.item + 1 : 0;
    return stream->loaded[index] = word;
}

static IrValue *realigned_word(Stream *stream, int32_t index) {
    if (stream->realigned[index])
        return stream->realigned[index];
    IrCursor at = ir_before(stream->first.access);
    if (!stream->picks) {
        IrValue *start = ir_with_number(&at, LE1_ADD, stream->first.root, stream->low);
        IrValue *skipped = ir_with_number(&at, LE1_AND, start, 3);
        IrValue *in_each = ir_with_number(&at, IR_MUL, skipped, 0x01010101);
        stream->picks = ir_with_number(&at, LE1_ADD, in_each, PICKS_UNCHANGED);
    }
    IrValue *low = loaded_word(stream, index), *high = loaded_word(stream, index + 1);
    return stream->realigned[index] =
               ir_add(&at, LE1_VPERM, 3, (IrValue *[]){low, high, stream->picks});
}

IrValue *streams_word(Packer *packer, IrValue *load, uint32_t *byte) {
    Stream *stream = packer->notes[load->id].stream;
    Location location;
    if (!stream || !streams_locate(packer, load, &location))
        return NULL;
    bool is_aligned = streams_is_aligned(&location);
    int32_t distance = location.offset - origin_of(stream);
    if (distance % 4 + le1_access_bytes(load->op) > 4 ||
        (!is_aligned && stream->high - stream->low < 3))
        return NULL;
    if (!stream->loaded) {
        uint32_t words = (stream->high - origin_of(stream)) / 4 + 2;
        stream->loaded = ARENA_NEW(packer->arena, IrValue *, words);
        stream->realigned = ARENA_NEW(packer->arena, IrValue *, words);
    }
    *byte = distance % 4;
    return is_aligned ? loaded_word(stream, distance / 4) : realigned_word(stream, distance / 4);
}
