// From a program's kernel to images. Preparing does once what all machines share; generating is
// quick, and many threads may generate from one kernel at a time.
#pragma once

#include "compiler/program.h"
#include "machine/image.h"

// X(NAME, name, unrolls, aligns, optimizes)
#define LE1_PRESETS(X)                                                                             \
    X(BASIC, "basic", false, false, false)                                                         \
    X(UNROLL, "unroll", true, false, false)                                                        \
    X(ALIGN, "align", false, true, false)                                                          \
    X(UNROLL_ALIGN, "unroll+align", true, true, false)                                             \
    X(FULL, "full", true, true, true)

typedef enum {
#define X(name, ...) LE1_PRESET_##name,
    LE1_PRESETS(X)
#undef X
        LE1_PRESET_COUNT
} Le1Preset;

const char *le1_preset_name(Le1Preset preset);
bool le1_preset_parse(const char *name, Le1Preset *preset, GError **error);

enum { LE1_MAX_GROUP_ITEMS = 4096 };

// All that an image knows of a launch. No padding: compare or hash its bytes.
typedef struct {
    uint32_t dimensions;
    uint32_t local[3];   // 1 in unused dimensions
    uint32_t has_offset; // 1 if the global offset is not zero
} Le1Shape;

typedef struct Le1Kernel Le1Kernel;

// `passes`, if not NULL, gets the code after each pass.
Le1Kernel *le1_kernel_prepare(const Le1Program *program, const char *name, const Le1Shape *shape,
                              GString *passes, GError **error);
void le1_kernel_free(Le1Kernel *kernel);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Le1Kernel, le1_kernel_free)

// The image depends only on le1_machine_core(machine), and has passed the schedule check.
Le1Image *le1_kernel_generate(Le1Kernel *kernel, const Le1Machine *machine, Le1Preset preset,
                              GString *passes, GError **error);
