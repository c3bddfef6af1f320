// Runs a kernel's body twice, as OpenCL C on the machine and as C on the host, and compares.
//
// A body sees the buffers `out` and `in`, the arguments `a` and `b`, its local ids `x` and `y`, its
// global id `g` and its linear index `i`. The host runs each work-item to its end, so they must not
// read each other's words.
#pragma once

#include "tests/front/support.h"
#include "tests/machine/support.h"

enum { BUFFER_WORDS = 256, GROUPS = 2, MAX_CYCLES = 1000000 };

typedef unsigned int uint;
typedef uint64_t u64;
typedef int64_t i64;
static inline void wait_for_group(void) {}

typedef struct {
    uint *out;
    const uint *in;
    uint a, b, x, y, g, i;
} Item;

typedef struct {
    const char *text;
    void (*on_host)(Item item);
} Body;

// Macros in the body are expanded for both.
#define BODY(name, ...)                                                                            \
    static void name##_on_host(Item item) {                                                        \
        G_GNUC_UNUSED uint *out = item.out, a = item.a, b = item.b;                                \
        G_GNUC_UNUSED const uint *in = item.in, x = item.x, y = item.y, g = item.g, i = item.i;    \
        __VA_ARGS__                                                                                \
    }                                                                                              \
    static const Body name = {BODY_TEXT(__VA_ARGS__), name##_on_host}
#define BODY_TEXT(...) #__VA_ARGS__

// GROUPS groups side by side.
typedef struct {
    uint32_t width, height, offset;
} Grid;

typedef struct {
    uint a, b;
} Pair;

typedef struct {
    Grid grid;
    const char *const *machines; // ends in NULL
    const Pair *pairs;
    size_t pair_count;
} Cases;

#define MACHINES(...) ((const char *const[]){__VA_ARGS__, NULL})
#define PAIRS(...) (const Pair[]){__VA_ARGS__}, G_N_ELEMENTS(((const Pair[]){__VA_ARGS__}))

Le1Kernel *prepare_body(const char *text, Grid grid);

// Fails the test unless the kernel compiles.
Le1Image *generate(Le1Kernel *kernel, const char *machine, Le1Preset preset);

// Runs on both engines, which must agree. `out` is read and written.
bool run_image(const Le1Image *image, const char *machine, Grid grid, Pair pair,
               uint out[BUFFER_WORDS], GError **error);

// Under the basic and the full preset, on each machine, with each pair of arguments.
void assert_equals_host(const Body *body, Cases cases);

// How many syllables of the image lie between these operations in the table, both included.
uint32_t count_operations(const Le1Image *image, Le1Op first, Le1Op last);
