// One step of the transform. Each work-item replaces a pair with its sum and difference.
kernel void fastWalshTransform(global float *samples, uint step) {
    uint id = get_global_id(0);
    uint left = 2 * step * (id / step) + id % step;
    uint right = left + step;
    float a = samples[left];
    float b = samples[right];
    samples[left] = a + b;
    samples[right] = a - b;
}
