// Eight lanes with one multiplication a word, so that the multiplier never waits. A lane alone would forget damage that
// its next word happens to undo, so every state that the lanes pass through is also summed.
#include "base/checksum.h"

#include "base/wire.h"

#define LANES 8
#define STRIPE (LANES * sizeof(uint64_t))
#define ODD UINT64_C(0x9e3779b97f4a7c15)

FORCE_INLINE uint64_t stir(uint64_t lane, uint64_t word) {
    lane = (lane ^ word) * ODD;
    return lane << 29 | lane >> 35;
}

// Spelled out, because the lanes must stay in registers at any level of optimisation.
FORCE_INLINE uint64_t absorb(uint64_t *lanes, const unsigned char *stripe) {
    lanes[0] = stir(lanes[0], load_u64(stripe));
    lanes[1] = stir(lanes[1], load_u64(stripe + 8));
    lanes[2] = stir(lanes[2], load_u64(stripe + 16));
    lanes[3] = stir(lanes[3], load_u64(stripe + 24));
    lanes[4] = stir(lanes[4], load_u64(stripe + 32));
    lanes[5] = stir(lanes[5], load_u64(stripe + 40));
    lanes[6] = stir(lanes[6], load_u64(stripe + 48));
    lanes[7] = stir(lanes[7], load_u64(stripe + 56));
    return lanes[0] + lanes[1] + lanes[2] + lanes[3] + lanes[4] + lanes[5] + lanes[6] + lanes[7];
}

uint64_t weft_checksum(uint64_t seed, const void *bytes, size_t size) {
    const unsigned char *at = bytes;
    uint64_t lanes[LANES] = {1, 2, 3, 4, 5, 6, 7, 8}, trail = 0;
    size_t left = size;
    for (; left >= STRIPE; left -= STRIPE, at += STRIPE) {
        trail += absorb(lanes, at);
    }
    unsigned char last[STRIPE] = {0};
    if (left) {
        memcpy(last, at, left);
    }
    trail += absorb(lanes, last);

    uint64_t sum = stir(stir(seed, size), trail);
    sum = stir(stir(stir(stir(sum, lanes[0]), lanes[1]), lanes[2]), lanes[3]);
    sum = stir(stir(stir(stir(sum, lanes[4]), lanes[5]), lanes[6]), lanes[7]);
    return stir(sum, sum >> 32);
}
