#include "machine/launch.h"

#include <inttypes.h>
#include <string.h>

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

enum { KIB = 1024 };

static uint64_t round_up(uint64_t value, uint64_t multiple) {
    return (value + multiple - 1) / multiple * multiple;
}

static void set_word(Le1Layout *layout, uint32_t address, uint32_t value) {
    g_assert(address % 4 == 0 && address < layout->low_bytes);
    layout->low_words[address / 4] = value;
}

static void add_region(Le1Layout *layout, uint32_t address, uint32_t bytes, bool read_only) {
    if (bytes > 0)
        layout->regions[layout->region_count++] = (Le1Region){address, bytes, read_only};
}

static bool count_groups(Le1Layout *layout, const Le1LaunchRequest *request, GError **error) {
    uint64_t groups = 1;
    for (int dimension = 0; dimension < 3; dimension++) {
        groups *= request->group_counts[dimension];
        if (groups == 0 || groups > LE1_MAX_GROUPS)
            return le1_fail(error, LE1_ERROR_LIMIT, "a launch has from 1 to %u work-groups",
                            LE1_MAX_GROUPS);
    }
    layout->groups = groups;
    return true;
}

static void lay_out_low_memory(Le1Layout *layout, const Le1Image *image,
                               const Le1LaunchRequest *request) {
    g_assert(request->argument_bytes <= LE1_ARGUMENTS_BYTES);
    size_t constant_bytes = 0;
    const void *constants =
        image->constants ? g_bytes_get_data(image->constants, &constant_bytes) : NULL;
    layout->low_bytes = round_up(LE1_CONSTANTS_ADDRESS + constant_bytes, 4);
    layout->low_words = g_malloc0(layout->low_bytes);
    uint8_t *low = (uint8_t *)layout->low_words;
    if (request->argument_bytes > 0)
        memcpy(low + LE1_ARGUMENTS_ADDRESS, request->arguments, request->argument_bytes);
    if (constants)
        memcpy(low + LE1_CONSTANTS_ADDRESS, constants, constant_bytes);

    set_word(layout, LE1_LAUNCH_GROUPS, layout->groups);
    for (uint32_t i = 0; i < 3; i++) {
        set_word(layout, LE1_LAUNCH_GROUP_COUNTS + 4 * i, request->group_counts[i]);
        set_word(layout, LE1_LAUNCH_OFFSETS + 4 * i, request->offsets[i]);
    }
    for (uint32_t i = 0; i < 2; i++)
        set_word(layout, LE1_LAUNCH_RECIPROCALS + 4 * i, UINT32_MAX / request->group_counts[i]);

    uint32_t arguments_end = LE1_ARGUMENTS_ADDRESS + round_up(request->argument_bytes, 4);
    add_region(layout, LE1_LAUNCH_BLOCK, arguments_end - LE1_LAUNCH_BLOCK, true);
    add_region(layout, LE1_LOCK_ADDRESS, LE1_LOCK_BYTES, false);
    add_region(layout, LE1_CONSTANTS_ADDRESS, layout->low_bytes - LE1_CONSTANTS_ADDRESS, true);
}

// Puts a buffer a guard's length after `*end`, the end of what came before.
static bool place_buffer(Le1Layout *layout, Le1LaunchBuffer buffer, uint64_t *end,
                         uint32_t *address, GError **error) {
    uint64_t start = round_up(*end + LE1_GUARD_BYTES, LE1_BUFFER_ALIGNMENT);
    if (buffer.bytes > LE1_MAX_DATA_BYTES || start + buffer.bytes > LE1_MAX_DATA_BYTES)
        return le1_fail(error, LE1_ERROR_LIMIT,
                        "the launch's buffers need more than the limit of %u MiB of DRAM",
                        LE1_MAX_DATA_BYTES >> 20);
    add_region(layout, start, buffer.bytes, buffer.read_only);
    *address = start;
    *end = start + buffer.bytes;
    return true;
}

static bool lay_out_buffers(Le1Layout *layout, const Le1Image *image,
                            const Le1LaunchRequest *request, GError **error) {
    uint64_t end = layout->low_bytes;
    for (uint32_t i = 0; i < request->buffer_count; i++)
        if (!place_buffer(layout, request->buffers[i], &end, &layout->buffer_addresses[i], error))
            return false;
    if (image->prints && !place_buffer(layout, (Le1LaunchBuffer){(uint64_t)LE1_PRINTF_BYTES}, &end,
                                       &layout->printf_address, error))
        return false;
    layout->data_bytes = round_up(end + LE1_GUARD_BYTES, KIB);

    set_word(layout, LE1_LAUNCH_PRINTF, layout->printf_address);
    for (uint32_t i = 0; i < request->pointer_count; i++) {
        const Le1LaunchPointer *pointer = &request->pointers[i];
        g_assert(pointer->buffer < request->buffer_count);
        set_word(layout, LE1_ARGUMENTS_ADDRESS + pointer->offset,
                 layout->buffer_addresses[pointer->buffer] + pointer->start);
    }
    return true;
}

static bool lay_out_stack(Le1Layout *layout, const Le1Image *image, const Le1LaunchRequest *request,
                          GError **error) {
    uint64_t below_r1 = image->object_bytes;
    for (uint32_t i = 0; i < request->local_count; i++) {
        below_r1 += round_up(MIN(request->locals[i].bytes, UINT32_MAX), LE1_LOCAL_ALIGNMENT);
        set_word(layout, LE1_ARGUMENTS_ADDRESS + request->locals[i].offset, -(uint32_t)below_r1);
    }
    uint64_t used = image->frame_bytes + below_r1;
    if (used > LE1_MAX_STACK_BYTES)
        return le1_fail(error, LE1_ERROR_LIMIT,
                        "stack overflow: a work-group's local and private memory take %" PRIu64
                        " KiB, and the limit is %u KiB",
                        round_up(used, KIB) / KIB, LE1_MAX_STACK_BYTES / KIB);
    layout->stack_used = used;
    layout->stack_bytes = round_up(MAX(used, 1), KIB);
    return true;
}

Le1Layout *le1_layout_new(const Le1Image *image, const Le1LaunchRequest *request, GError **error) {
    enum { OTHER_REGIONS = 4 }; // the launch block, the lock, the constants and printf's buffer
    g_autoptr(Le1Layout) layout = g_new0(Le1Layout, 1);
    layout->regions = g_new(Le1Region, request->buffer_count + OTHER_REGIONS);
    layout->buffer_addresses = g_new(uint32_t, request->buffer_count);
    if (!count_groups(layout, request, error))
        return NULL;
    lay_out_low_memory(layout, image, request);
    if (!lay_out_buffers(layout, image, request, error) ||
        !lay_out_stack(layout, image, request, error))
        return NULL;
    return g_steal_pointer(&layout);
}

void le1_layout_free(Le1Layout *layout) {
    if (!layout)
        return;
    g_free(layout->regions);
    g_free(layout->buffer_addresses);
    g_free(layout->low_words);
    g_free(layout);
}

uint32_t le1_layout_dram_bytes(const Le1Layout *layout, uint32_t contexts) {
    return layout->data_bytes + contexts * layout->stack_bytes + round_up(LE1_ABOVE_STACKS, KIB);
}

uint32_t le1_layout_needed_bytes(const Le1Layout *layout, uint32_t contexts,
                                 uint32_t printed_bytes) {
    uint32_t bytes = LE1_LAUNCH_BLOCK + contexts * layout->stack_bytes + LE1_ABOVE_STACKS;
    for (uint32_t i = 0; i < layout->region_count; i++)
        if (layout->regions[i].address != layout->printf_address)
            bytes += round_up(layout->regions[i].bytes, LE1_BUFFER_ALIGNMENT);
    return bytes + round_up(printed_bytes, LE1_BUFFER_ALIGNMENT);
}

void le1_layout_write(const Le1Layout *layout, uint32_t contexts, uint32_t *dram) {
    memcpy(dram, layout->low_words, layout->low_bytes);
    dram[LE1_LAUNCH_CONTEXTS / 4] = contexts;
}

const Le1Region *le1_layout_find(const Le1Layout *layout, uint32_t address, uint32_t bytes) {
    for (uint32_t i = 0; i < layout->region_count; i++) {
        const Le1Region *region = &layout->regions[i];
        if (address >= region->address &&
            (uint64_t)address + bytes <= (uint64_t)region->address + region->bytes)
            return region;
    }
    return NULL;
}
