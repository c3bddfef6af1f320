// A compiled kernel: what goes into IRAM, and what a launch and a profile must know about it.
//
// The code starts with the launcher, which gives groups to contexts round-robin. For each it
// calls `group_entry` with the group's linear index in LE1_GROUP_REGISTER. That function reads no
// other register but r1 and link before writing it, and leaves by `return`, with r1 unchanged.
// The launcher then reads only r1, the launch block and its own stack word. So a group's run can
// be traced alone and placed on any context.
//
// OpenCL has no recursion, so all frames are static. The launcher lowers r1 once, by
// `frame_bytes`. Spills lie above r1, then `object_bytes` of local and private memory below it,
// then the launch's local arguments.
#pragma once

#include "machine/custom.h"

enum { LE1_GROUP_REGISTER = 2 };

typedef struct {
    const char *file;     // as the source names it
    const char *function; // the innermost one, also where it was inlined
    uint32_t line;        // 0 where unknown
} Le1Place;

typedef struct {
    char *kernel;
    uint32_t *words; // in host order
    uint32_t word_count;
    uint32_t group_entry;               // a byte address
    uint32_t frame_bytes, object_bytes; // multiples of 256
    GBytes *constants;       // as the little-endian program sees them, for LE1_CONSTANTS_ADDRESS
    bool prints;             // needs a printf buffer
    bool synchronizes;       // has global atomics or volatile global accesses
    uint32_t *place_of_word; // indexes `places`; place 0 is unknown
    Le1Place *places;
    uint32_t place_count;
    GStringChunk *strings; // owns the places' text
    Le1Customs *customs;   // or NULL
} Le1Image;

void le1_image_free(Le1Image *image);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Le1Image, le1_image_free)

// The assembly listing, a bundle to a paragraph, with source lines. The caller frees it.
char *le1_image_listing(const Le1Image *image);

// Proves that code keeps the schedule rules on `machine`, or names the address and the rule.
// `customs` has the latencies of any custom operations, or is NULL.
bool le1_check_schedule(const uint32_t *words, uint32_t word_count, const Le1Machine *machine,
                        const Le1Customs *customs, GError **error);
