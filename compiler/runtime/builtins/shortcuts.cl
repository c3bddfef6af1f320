// Functions that are other functions here. The native_ and half_ ones are the full ones.
#include "compiler/runtime/builtins/vectors.h"

#define ALIAS(N, name, full)                                                                       \
    BUILTIN float##N name(float##N a) {                                                            \
        return full(a);                                                                            \
    }
#define ALIASES(name, full) ALIAS(, name, full) EACH_WIDTH(ALIAS, name, full)
#define NATIVE(name) ALIASES(native_##name, name) ALIASES(half_##name, name)
NATIVE(cos)
NATIVE(exp)
NATIVE(exp2)
NATIVE(exp10)
NATIVE(log)
NATIVE(log2)
NATIVE(log10)
NATIVE(sin)
NATIVE(tan)

#define POWR(N, name)                                                                              \
    BUILTIN float##N name(float##N a, float##N b) {                                                \
        return powr(a, b);                                                                         \
    }
POWR(, native_powr)
POWR(, half_powr)
EACH_WIDTH(POWR, native_powr)
EACH_WIDTH(POWR, half_powr)

#define SMOOTHSTEP(N, ...)                                                                         \
    BUILTIN double##N smoothstep(double low, double high, double##N a) {                           \
        return smoothstep((double##N)low, (double##N)high, a);                                     \
    }
EACH_WIDTH(SMOOTHSTEP, )
