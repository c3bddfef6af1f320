#include "compiler/runtime/runtime.h"

#define EMBED(name)                                                                                \
    __asm__(".pushsection .rodata\n"                                                               \
            ".balign 16\n"                                                                         \
            "le1_" #name "_start:\n"                                                               \
            ".incbin \"" LE1_BITCODE_DIR "/" #name ".bc\"\n"                                       \
            "le1_" #name "_end:\n"                                                                 \
            ".popsection");                                                                        \
    __attribute__((visibility("hidden"))) extern const char le1_##name##_start[],                  \
        le1_##name##_end[];                                                                        \
    GBytes *le1_runtime_##name(void) {                                                             \
        return g_bytes_new_static(le1_##name##_start, le1_##name##_end - le1_##name##_start);      \
    }

EMBED(builtins)
EMBED(helpers)
