#include "machine/operations.h"

#define ROW(extension, name, mnemonic, form, code, unit, semantics)                                \
    [LE1_##name] = {mnemonic, LE1_FORM_##form, code, LE1_UNIT_##unit, extension},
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
