// A checksum against damage to a file or a packet, not against forgery. Saved files hold it, so it must never change.
#ifndef WEFT_SRC_BASE_CHECKSUM_H
#define WEFT_SRC_BASE_CHECKSUM_H

#include "base/config.h"

// The same on every platform, with or without AVX2. To chain pieces, pass one's result as the next one's seed.
uint64_t weft_checksum_using(bool avx2, uint64_t seed, const void *bytes, size_t size);

static inline uint64_t weft_checksum(uint64_t seed, const void *bytes, size_t size) {
    return weft_checksum_using(false, seed, bytes, size);
}

#endif
