// The 8 x 8 discrete cosine transform of JPEG, in fixed point. A group transforms one block, rows
// then columns, with a work-item for each coefficient.
#define BASIS_BITS 12
#define KEPT_BITS 3 // of fraction, between the two passes

constant short basis[8][8] = {
    {1448, 1448, 1448, 1448, 1448, 1448, 1448, 1448},
    {2009, 1703, 1138, 400, -400, -1138, -1703, -2009},
    {1892, 784, -784, -1892, -1892, -784, 784, 1892},
    {1703, -400, -2009, -1138, 1138, 2009, 400, -1703},
    {1448, -1448, -1448, 1448, 1448, -1448, -1448, 1448},
    {1138, -2009, 400, 1703, -1703, -400, 2009, -1138},
    {784, -1892, 1892, -784, -784, 1892, -1892, 784},
    {400, -1138, 1703, -2009, 2009, -1703, 1138, -400},
};

short rounded(int sum, int bits) {
    return (sum + (1 << (bits - 1))) >> bits;
}

kernel void dct(global const uchar *pixels, global short *coefficients, int width) {
    local short rows[8][8];
    int x = get_local_id(0);
    int y = get_local_id(1);
    int row_start = get_global_id(1) * width + get_group_id(0) * 8;

    int sum = 0;
    for (int k = 0; k < 8; k++)
        sum += (pixels[row_start + k] - 128) * basis[x][k];
    rows[y][x] = rounded(sum, BASIS_BITS - KEPT_BITS);
    barrier(CLK_LOCAL_MEM_FENCE);

    sum = 0;
    for (int k = 0; k < 8; k++)
        sum += rows[k][x] * basis[y][k];
    coefficients[row_start + x] = rounded(sum, BASIS_BITS + KEPT_BITS);
}
