// Eliminates column t of a system of equations. Without pivoting, rounding errors can grow a
// great deal, so products are not fused: every device then rounds as the host's check does.
#pragma OPENCL FP_CONTRACT OFF

// The multiple of row t to take from each row below it.
kernel void Fan1(global float *multipliers, global const float *matrix, int size, int t) {
    int id = get_global_id(0);
    if (id < size - 1 - t) {
        int row = t + 1 + id;
        multipliers[row * size + t] = matrix[row * size + t] / matrix[t * size + t];
    }
}

kernel void Fan2(global const float *multipliers, global float *matrix, global float *right,
                 int size, int t) {
    int x = get_global_id(0);
    int y = get_global_id(1);
    if (x < size - 1 - t && y < size - t) {
        int row = t + 1 + x;
        int column = t + y;
        matrix[row * size + column] -= multipliers[row * size + t] * matrix[t * size + column];
        if (y == 0)
            right[row] -= multipliers[row * size + t] * right[t];
    }
}
