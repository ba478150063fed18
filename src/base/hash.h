// Hashing bytes, with the same result on every platform.
#ifndef WEFT_SRC_BASE_HASH_H
#define WEFT_SRC_BASE_HASH_H

#include "base/config.h"

#include <weft/detail/key.h>

uint64_t weft_hash_bytes(uint64_t hash, const void *bytes, size_t size);

#endif
