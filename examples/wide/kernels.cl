// Fixed-point kernels that need more than 32 bits for their sums.

// A filter on Q31 samples, rounded and saturated once at the end.
kernel void q31_filter(global const int *in, constant int *taps, global int *out, int count) {
    size_t i = get_global_id(0);
    long sum = 1L << 30;
    for (int k = 0; k < count; k++)
        sum += (long)in[i + k] * taps[k];
    out[i] = convert_int_sat(sum >> 31);
}

// The exact correlation of 16-bit samples at each lag.
kernel void correlate(global const short *in, global long *out, int count) {
    size_t lag = get_global_id(0);
    long sum = 0;
    for (int k = 0; k < count; k++)
        sum += (long)in[k] * in[k + lag];
    out[lag] = sum;
}

// A weighted mean, with weights that are fractions of 2^32.
kernel void weigh(global const uint *in, constant uint *weights, global uint *out, int count) {
    size_t i = get_global_id(0);
    ulong sum = 0;
    for (int k = 0; k < count; k++)
        sum += (ulong)in[i + k] * weights[k];
    out[i] = convert_uint_sat(sum >> 32);
}

// Adds an amplified signal to another, and clips.
kernel void mix_in(global const int *restrict in, global int *restrict out, int gain) {
    size_t i = get_global_id(0);
    out[i] = mad_sat(in[i], gain, out[i]);
}

// Narrows stored sums.
kernel void narrow(global const long *restrict sums, global int *restrict out, int shift) {
    size_t i = get_global_id(0);
    out[i] = convert_int_sat(sums[i] >> shift);
}
