#include "base/hash.h"

uint64_t weft_hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    const unsigned char *at = bytes;
    hash = weft_key_mix_(hash, size);
    for (size_t done = 0; done < size; done += 8) {
        uint64_t word = 0;
        for (size_t i = 0; i < MIN(size - done, 8); i++) {
            word |= (uint64_t)at[done + i] << (8 * i);
        }
        hash = weft_key_mix_(hash, word);
    }
    return hash;
}
