// A complex FIR filter on 16-bit samples with Q15 taps. As on a DSP, the sum saturates after
// every tap. The input starts with the tap_count - 1 samples that came before.
kernel void fir(global const short2 *input, global short2 *output, constant short2 *taps,
                int tap_count) {
    int id = get_global_id(0);
    int real = 0, imaginary = 0;
    for (int k = 0; k < tap_count; k++) {
        short2 x = input[id + tap_count - 1 - k];
        short2 h = taps[k];
        real = clamp(real + ((x.x * h.x - x.y * h.y) >> 15), SHRT_MIN, SHRT_MAX);
        imaginary = clamp(imaginary + ((x.x * h.y + x.y * h.x) >> 15), SHRT_MIN, SHRT_MAX);
    }
    output[id] = (short2)(real, imaginary);
}
