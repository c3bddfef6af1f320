// Full motion search. A group takes one block of the current frame, and each work-item compares it
// with one displacement in the reference frame, which is wider and taller by the search range.
#define BLOCK 16
#define RANGE 16

kernel void sad(global const uchar4 *current, global const uchar *reference, global ushort *sums,
                int width) {
    int left = get_group_id(0) * BLOCK;
    int top = get_group_id(1) * BLOCK;
    int dx = get_local_id(0);
    int dy = get_local_id(1);

    ushort4 sum = 0;
    for (int y = 0; y < BLOCK; y++) {
        global const uchar4 *own = current + ((top + y) * width + left) / 4;
        global const uchar *other = reference + (top + dy + y) * (width + RANGE) + left + dx;
        for (int x = 0; x < BLOCK / 4; x++)
            sum += convert_ushort4(abs_diff(own[x], vload4(x, other)));
    }
    sums[get_global_id(1) * get_global_size(0) + get_global_id(0)] = sum.x + sum.y + sum.z + sum.w;
}
