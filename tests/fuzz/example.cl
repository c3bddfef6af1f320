kernel void work(global int *out, constant short *in, local int *shared, float scale, ulong skip) {
    shared[get_local_id(0)] = in[get_global_id(0)] * scale;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = shared[0] + skip;
}
