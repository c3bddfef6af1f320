// Each work-item moves a tile of 4 x 4 floats, and a group a square block of tiles. Groups take
// their blocks along diagonals.
kernel void matrixTranspose(global float4 *output, global const float4 *input,
                            local float4 *block) {
    uint row_length = get_global_size(0);
    uint side = get_local_size(0);
    uint x = get_local_id(0);
    uint y = get_local_id(1);
    uint block_x = (get_group_id(0) + get_group_id(1)) % get_num_groups(0);
    uint block_y = get_group_id(0);

    uint from = (block_y * side + y) * 4 * row_length + block_x * side + x;
    uint own = y * 4 * side + x;
    block[own] = input[from];
    block[own + side] = input[from + row_length];
    block[own + 2 * side] = input[from + 2 * row_length];
    block[own + 3 * side] = input[from + 3 * row_length];
    barrier(CLK_LOCAL_MEM_FENCE);

    uint mirrored = x * 4 * side + y;
    float4 a = block[mirrored];
    float4 b = block[mirrored + side];
    float4 c = block[mirrored + 2 * side];
    float4 d = block[mirrored + 3 * side];
    uint to = (block_x * side + y) * 4 * row_length + block_y * side + x;
    output[to] = (float4)(a.x, b.x, c.x, d.x);
    output[to + row_length] = (float4)(a.y, b.y, c.y, d.y);
    output[to + 2 * row_length] = (float4)(a.z, b.z, c.z, d.z);
    output[to + 3 * row_length] = (float4)(a.w, b.w, c.w, d.w);
}
