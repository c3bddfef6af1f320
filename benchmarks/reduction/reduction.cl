// Each group sums twice as many vectors as it has work-items, as a tree in local memory.
kernel void reduce(global const uint4 *values, global uint4 *sums, local uint4 *partial) {
    uint id = get_global_id(0);
    uint local_id = get_local_id(0);
    partial[local_id] = values[2 * id] + values[2 * id + 1];
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint s = get_local_size(0) / 2; s > 0; s /= 2) {
        if (local_id < s)
            partial[local_id] += partial[local_id + s];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (local_id == 0)
        sums[get_group_id(0)] = partial[0];
}
