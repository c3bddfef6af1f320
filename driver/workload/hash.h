// The quick hash that stands for contents: of buffers, programs, launches and code.
#pragma once

#include <stdint.h>
#include <xxhash.h>

// Continues `hash`, which starts at 0, over more bytes.
static inline uint64_t le1_hash(uint64_t hash, const void *data, size_t bytes) {
    return XXH3_64bits_withSeed(data, bytes, hash);
}
