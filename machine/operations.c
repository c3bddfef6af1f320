#include "machine/operations.h"

const Le1PipeInfo le1_pipes[LE1_PIPE_COUNT] = {
#define X(pipe, name, unit, latency) {name, LE1_UNIT_##unit, latency},
    LE1_PIPES(X)
#undef X
};

// An initialiser cannot read that array.
enum {
#define X(pipe, name, unit, latency) UNIT_OF_##pipe = LE1_UNIT_##unit,
    LE1_PIPES(X)
#undef X
};

#define ROW(extension, name, mnemonic, form, code, pipe, semantics)                                \
    [LE1_##name] = {mnemonic,        LE1_FORM_##form,         code,                                \
                    LE1_PIPE_##pipe, (Le1Unit)UNIT_OF_##pipe, extension},
#define BASE(...) ROW(0, __VA_ARGS__)
#define CUSTOM(...) ROW(LE1_CUSTOM_PREFIX "NAME", __VA_ARGS__)
#define FPU(...) ROW("fpu", __VA_ARGS__)
#define SIMD(...) ROW("simd", __VA_ARGS__)
#define LOOP(...) ROW("loop", __VA_ARGS__)
#define CLUSTER(...) ROW("clusters", __VA_ARGS__)
#define MAC(...) ROW("mac", __VA_ARGS__)

const Le1Operation le1_operations[LE1_OP_COUNT] = {
    LE1_BASE_OPERATIONS(BASE) LE1_FPU_OPERATIONS(FPU) LE1_MAC_OPERATIONS(MAC)
        LE1_SIMD_OPERATIONS(SIMD) LE1_LOOP_OPERATIONS(LOOP) LE1_CLUSTER_OPERATIONS(CLUSTER)
            LE1_CUSTOM_OPERATIONS(CUSTOM)};
