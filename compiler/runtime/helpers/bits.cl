// Bit counts.
#include "compiler/runtime/helpers.h"

EXPANDS uint __le1_popcount32(uint a) {
    a -= a >> 1 & 0x55555555;
    a = (a & 0x33333333) + (a >> 2 & 0x33333333);
    a = (a + (a >> 4)) & 0x0f0f0f0f;
    return op_mpylu(a + (a << 16), 0x0101) >> 24;
}
