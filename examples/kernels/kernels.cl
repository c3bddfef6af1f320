// Six kernels unlike the benchmarks, written after the compiler was tuned and never tuned to.

// Mixes four words into one, with multiplies, rotations and a final avalanche.
kernel void hash(global const uint *keys, global uint *hashes, uint seed) {
    uint id = get_global_id(0);
    uint h = seed;
    for (int i = 0; i < 4; i++) {
        uint k = rotate(keys[4 * id + i] * 0x9e3779b1u, 15u) * 0x85ebca77u;
        h = rotate(h ^ k, 13u) * 5 + 0x7f4a7c15u;
    }
    h ^= h >> 16;
    h *= 0xc2b2ae3du;
    hashes[id] = h ^ h >> 13;
}

// One step of diffusion on a grid whose border stays as it is.
kernel void stencil(global const int *in, global int *out, int width, int height) {
    int x = get_global_id(0), y = get_global_id(1);
    int at = y * width + x;
    if (x > 0 && x < width - 1 && y > 0 && y < height - 1)
        out[at] = (4 * in[at] + in[at - 1] + in[at + 1] + in[at - width] + in[at + width]) >> 3;
}

// A convolution of single-precision samples.
kernel void filter(global const float *in, constant float *weights, global float *out, int taps) {
    int id = get_global_id(0);
    float sum = 0;
    for (int k = 0; k < taps; k++)
        sum += weights[k] * in[id + k];
    out[id] = sum;
}

kernel void matrix_product(global const int *a, global const int *b, global int *c, int n) {
    int column = get_global_id(0), row = get_global_id(1);
    int sum = 0;
    for (int k = 0; k < n; k++)
        sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
}

// A matrix in compressed rows times a vector.
kernel void sparse_product(global const int *starts, global const int *columns,
                           global const int *values, global const int *x, global int *y) {
    int row = get_global_id(0);
    int sum = 0;
    for (int i = starts[row]; i < starts[row + 1]; i++)
        sum += values[i] * x[columns[i]];
    y[row] = sum;
}

// Marks each place where the pattern starts.
kernel void string_search(global const uchar *text, constant uchar *pattern, global uchar *found,
                          int length) {
    int id = get_global_id(0);
    int matched = 0;
    while (matched < length && text[id + matched] == pattern[matched])
        matched++;
    found[id] = matched == length;
}
