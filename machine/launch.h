// Where everything lies in DRAM during one launch.
//
//   0 | launch block, arguments | lock | constants | buffers... | printf | ... | stacks | 256 bytes
//
// The host holds DRAM as uint32_t words in its own order, which is little-endian. A program's
// buffer is therefore a plain memcpy to (uint8_t *)dram + address, and the machine's byte at
// address A is that array's byte A ^ 3 (a halfword, A ^ 2). Regions count in the array's bytes,
// which matters only in the last word of a buffer whose size is no multiple of 4.
#pragma once

#include "machine/abi.h"
#include "machine/image.h"

#define LE1_MAX_DATA_BYTES (UINT32_C(2) << 30)   // of a launch's buffers together
#define LE1_MAX_STACK_BYTES (UINT32_C(16) << 20) // of one context
#define LE1_MAX_DRAM_BYTES (UINT32_C(3200) << 20)
#define LE1_MAX_GROUPS (UINT32_C(1) << 30)
#define LE1_GUARD_BYTES 4096 // at least this much is unmapped before and after each buffer
#define LE1_ABOVE_STACKS 256 // bytes at the top of DRAM that nothing uses

typedef struct {
    uint64_t bytes;
    bool read_only;
} Le1LaunchBuffer;

// A global or constant argument. A null one is simply left out, and zero in `arguments`.
typedef struct {
    uint32_t offset; // in the argument block
    uint32_t buffer; // indexes the buffers; several pointers may share one
    uint32_t start;  // a sub-buffer's origin, a multiple of LE1_BUFFER_ALIGNMENT
} Le1LaunchPointer;

typedef struct {
    uint32_t offset; // in the argument block
    uint64_t bytes;
} Le1LaunchLocal;

typedef struct {
    uint32_t group_counts[3]; // 1 in unused dimensions
    uint32_t offsets[3];
    const void *arguments; // the argument block; the layout fills in its pointers
    uint32_t argument_bytes;
    const Le1LaunchBuffer *buffers; // they lie in this order
    uint32_t buffer_count;
    const Le1LaunchPointer *pointers;
    uint32_t pointer_count;
    const Le1LaunchLocal *locals;
    uint32_t local_count;
} Le1LaunchRequest;

typedef struct {
    uint32_t address, bytes;
    bool read_only;
} Le1Region;

// The same for every count of contexts and banks. It keeps no pointer to the request or the image.
typedef struct {
    uint32_t groups;
    Le1Region *regions; // all that code may touch but its stack, in ascending order
    uint32_t region_count;
    uint32_t *buffer_addresses;
    uint32_t printf_address; // 0 unless the image prints
    uint32_t data_bytes;     // where the last region's guard ends; a multiple of 1024
    uint32_t stack_bytes;    // a multiple of 1024
    uint32_t stack_used;     // a context may touch this many bytes below its first r1
    uint32_t *low_words;     // DRAM from address 0 to the end of the constants
    uint32_t low_bytes;
} Le1Layout;

// Fails with LE1_ERROR_LIMIT if the buffers, the stack or the groups are past their limits.
Le1Layout *le1_layout_new(const Le1Image *image, const Le1LaunchRequest *request, GError **error);
void le1_layout_free(Le1Layout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Le1Layout, le1_layout_free)

// The size of DRAM with a stack for each context: a multiple of 1024.
uint32_t le1_layout_dram_bytes(const Le1Layout *layout, uint32_t contexts);

// What a chip's DRAM must hold: the regions and the stacks, without the guards between them.
// Of the printf buffer, only the `printed_bytes` that the launch filled count.
uint32_t le1_layout_needed_bytes(const Le1Layout *layout, uint32_t contexts,
                                 uint32_t printed_bytes);

// Writes all that lies below the first buffer: launch block, arguments, a free lock, constants.
// The caller copies the buffers in, and sees to it that the rest is zero.
void le1_layout_write(const Le1Layout *layout, uint32_t contexts, uint32_t *dram);

// The region that holds all of these bytes, or NULL.
const Le1Region *le1_layout_find(const Le1Layout *layout, uint32_t address, uint32_t bytes);

// Where r1 starts.
static inline uint32_t le1_stack_top(uint32_t dram_bytes, uint32_t stack_bytes, uint32_t context) {
    return dram_bytes - LE1_ABOVE_STACKS - context * stack_bytes;
}
