#include "benchmarks/harness.h"

#include <string.h>

enum { BLOCK = 16, ROUNDS = 10, GROUP = 64 };

typedef struct {
    uint8_t sbox[256];
    uint8_t round_keys[(ROUNDS + 1) * BLOCK];
} Cipher;

// The examples of FIPS-197, appendices B and C.1.
static const struct {
    const char *key, *plain, *cipher;
} examples[] = {
    {"\x2b\x7e\x15\x16\x28\xae\xd2\xa6\xab\xf7\x15\x88\x09\xcf\x4f\x3c",
     "\x32\x43\xf6\xa8\x88\x5a\x30\x8d\x31\x31\x98\xa2\xe0\x37\x07\x34",
     "\x39\x25\x84\x1d\x02\xdc\x09\xfb\xdc\x11\x85\x97\x19\x6a\x0b\x32"},
    {"\x00\x01\x02\x03\x04\x05\x06\x07\x08\x09\x0a\x0b\x0c\x0d\x0e\x0f",
     "\x00\x11\x22\x33\x44\x55\x66\x77\x88\x99\xaa\xbb\xcc\xdd\xee\xff",
     "\x69\xc4\xe0\xd8\x6a\x7b\x04\x30\xd8\xcd\xb7\x80\x70\xb4\xc5\x5a"},
};

static uint8_t xtime(uint8_t value) {
    return value << 1 ^ (value & 0x80 ? 0x1b : 0);
}

// From its definition, so that it checks the kernel's table: an inverse, then an affine map.
static void make_sbox(uint8_t sbox[256]) {
    uint8_t powers[255] = {1}; // of 3, which generates the field
    for (int i = 1; i < 255; i++)
        powers[i] = powers[i - 1] ^ xtime(powers[i - 1]);
    sbox[0] = 0x63;
    for (int i = 0; i < 255; i++) {
        unsigned inverse = powers[(255 - i) % 255];
        unsigned spread = inverse ^ inverse << 1 ^ inverse << 2 ^ inverse << 3 ^ inverse << 4;
        sbox[powers[i]] = spread ^ spread >> 8 ^ 0x63;
    }
}

static void expand_key(Cipher *cipher, const char *key) {
    uint8_t *bytes = memcpy(cipher->round_keys, key, BLOCK);
    uint8_t round_constant = 1;
    for (int i = BLOCK; i < (ROUNDS + 1) * BLOCK; i++) {
        int place = i % BLOCK;
        uint8_t mixed =
            place < 4 ? cipher->sbox[bytes[i - place - 4 + (place + 1) % 4]] : bytes[i - 4];
        if (place == 0) {
            mixed ^= round_constant;
            round_constant = xtime(round_constant);
        }
        bytes[i] = bytes[i - BLOCK] ^ mixed;
    }
}

static void encrypt(const Cipher *cipher, uint8_t state[BLOCK]) {
    for (int i = 0; i < BLOCK; i++)
        state[i] ^= cipher->round_keys[i];
    for (int round = 1; round <= ROUNDS; round++) {
        uint8_t shifted[BLOCK];
        for (int i = 0; i < BLOCK; i++)
            shifted[i] = cipher->sbox[state[(i + 4 * (i % 4)) % BLOCK]];
        for (int i = 0; i < BLOCK; i++) {
            const uint8_t *column = shifted + i - i % 4;
            uint8_t below = column[(i + 1) % 4];
            uint8_t mixed =
                xtime(shifted[i] ^ below) ^ below ^ column[(i + 2) % 4] ^ column[(i + 3) % 4];
            state[i] =
                (round < ROUNDS ? mixed : shifted[i]) ^ cipher->round_keys[round * BLOCK + i];
        }
    }
}

// Encrypts an example's block, then random ones, under the example's key.
static bool run_example(Bench *bench, int example, uint32_t blocks) {
    Cipher cipher;
    make_sbox(cipher.sbox);
    expand_key(&cipher, examples[example].key);
    size_t bytes = (size_t)blocks * BLOCK;
    uint8_t *text = memcpy(bench_allocate(bench, bytes), examples[example].plain, BLOCK);
    for (size_t i = BLOCK; i < bytes; i++)
        text[i] = bench_random(bench);

    cl_mem input = bench_buffer(bench, CL_MEM_READ_ONLY, bytes, text);
    cl_mem output = bench_buffer(bench, CL_MEM_WRITE_ONLY, bytes, NULL);
    cl_mem keys =
        bench_buffer(bench, CL_MEM_READ_ONLY, sizeof cipher.round_keys, cipher.round_keys);
    Range range = {{blocks}, {GROUP}};
    LAUNCH(bench, "aes_encrypt", range, BUFFER(input), BUFFER(output), BUFFER(keys));

    for (size_t i = 0; i < bytes; i += BLOCK)
        encrypt(&cipher, text + i);
    const uint8_t *result = bench_read(bench, output, bytes);
    return bench_same("example", result, examples[example].cipher, BLOCK) &&
           bench_same("cipher text", result, text, bytes);
}

static bool run(Bench *bench, uint32_t blocks) {
    return run_example(bench, 0, blocks / 2) && run_example(bench, 1, blocks / 2);
}

const Benchmark benchmark = {2 * GROUP, 1 << 24, 2 * GROUP, run};
