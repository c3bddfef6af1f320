// The work-item functions, barriers and fences. With a constant dimension each folds to one case.
#include "compiler/runtime/device.h"

INLINE uint choose(uint dimension, uint x, uint y, uint z, uint beyond) {
    return dimension == 0 ? x : dimension == 1 ? y : dimension == 2 ? z : beyond;
}

INLINE uint group_count(uint dimension) {
    return dimension < __le1_dimensions() ? launch_word(LE1_LAUNCH_GROUP_COUNTS + 4 * dimension)
                                          : 1;
}

// Splits a linear index into the id in `dimension`, which it returns, and the index that is left.
INLINE uint take_id(uint *index, uint dimension) {
    uint whole = *index;
    if (dimension + 1 >= __le1_dimensions()) {
        *index = 0;
        return whole;
    }
    uint count = group_count(dimension);
    // The reciprocal is rounded down, so the quotient is at most one too small.
    uint quotient = (ulong)whole * launch_word(LE1_LAUNCH_RECIPROCALS + 4 * dimension) >> 32;
    uint rest = whole - quotient * count;
    *index = quotient + (rest >= count);
    return op_minu(rest, rest - count);
}

BUILTIN uint get_work_dim(void) {
    return __le1_dimensions();
}

BUILTIN size_t get_local_id(uint dimension) {
    return choose(dimension, __le1_local_id(0), __le1_local_id(1), __le1_local_id(2), 0);
}

BUILTIN size_t get_local_size(uint dimension) {
    return choose(dimension, __le1_local_size(0), __le1_local_size(1), __le1_local_size(2), 1);
}

BUILTIN size_t get_num_groups(uint dimension) {
    return group_count(dimension);
}

BUILTIN size_t get_group_id(uint dimension) {
    uint index = __le1_group();
    uint x = take_id(&index, 0);
    uint y = take_id(&index, 1);
    return choose(dimension, x, y, index, 0);
}

BUILTIN size_t get_global_offset(uint dimension) {
    if (!__le1_has_offset() || dimension >= __le1_dimensions())
        return 0;
    return launch_word(LE1_LAUNCH_OFFSETS + 4 * dimension);
}

BUILTIN size_t get_global_size(uint dimension) {
    return get_num_groups(dimension) * get_local_size(dimension);
}

BUILTIN size_t get_global_id(uint dimension) {
    return get_group_id(dimension) * get_local_size(dimension) + get_global_offset(dimension) +
           get_local_id(dimension);
}

// Memory is sequentially consistent, so the flags make no difference.
#define SYNCHRONIZATION(name, primitive)                                                           \
    BUILTIN void name(cl_mem_fence_flags flags) {                                                  \
        (void)flags;                                                                               \
        primitive();                                                                               \
    }
SYNCHRONIZATION(barrier, __le1_barrier)
SYNCHRONIZATION(mem_fence, __le1_fence)
SYNCHRONIZATION(read_mem_fence, __le1_fence)
SYNCHRONIZATION(write_mem_fence, __le1_fence)
