// Seeded numbers and digests that are the same on every platform.
#ifndef TESTS_RANDOM_H
#define TESTS_RANDOM_H

#include <weft/base.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

WEFT_INLINE_ uint64_t digest_add(uint64_t digest, uint64_t word) {
    digest = (digest ^ word) * 0xff51afd7ed558ccdU;
    digest = (digest ^ (digest >> 33)) * 0xc4ceb9fe1a85ec53U;
    return digest ^ (digest >> 31);
}

WEFT_INLINE_ uint64_t random_next(uint64_t *state) {
    *state += 0x9e3779b97f4a7c15U;
    return digest_add(*state, 0);
}

WEFT_INLINE_ size_t random_below(uint64_t *state, size_t bound) {
    return bound ? (size_t)(random_next(state) % bound) : 0;
}

#endif
