// Each group replaces its values with their running sums.
kernel void scan(global const int *in, global int *out, local int *sums) {
    size_t id = get_local_id(0);
    sums[id] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (size_t distance = 1; distance < get_local_size(0); distance *= 2) {
        int before = id >= distance ? sums[id - distance] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[id] += before;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[get_global_id(0)] = sums[id];
}
