// Fletcher's two sums over 32-bit words, in eight lanes of 64 bits. They are exact, so damage to one or two words of a
// lane always changes them, and they take nothing but additions, which every processor does several at a time.
#include "base/checksum.h"

#include "base/wire.h"

#define PAIRS 4
#define STRIPE (PAIRS * sizeof(uint64_t))

// Of two lanes at once. The sums of the low words are those of the pairs less those of the high words, which spares the
// loop a mask.
typedef struct wf_sums {
    uint64_t pair[PAIRS], pair_trail[PAIRS];
    uint64_t high[PAIRS], high_trail[PAIRS];
} wf_sums;

FORCE_INLINE void add_pair(wf_sums *sums, size_t i, const unsigned char *stripe) {
    const uint64_t pair = load_u64(stripe + i * sizeof pair);
    sums->pair_trail[i] += sums->pair[i] += pair;
    sums->high_trail[i] += sums->high[i] += pair >> 32;
}

FORCE_INLINE void add_stripes(wf_sums *total, const unsigned char *at, size_t count) {
    wf_sums sums = *total;
    for (; count; count--, at += STRIPE) {
        add_pair(&sums, 0, at);
        add_pair(&sums, 1, at);
        add_pair(&sums, 2, at);
        add_pair(&sums, 3, at);
    }
    *total = sums;
}

static NOINLINE void add_narrow(wf_sums *total, const unsigned char *at, size_t count) {
    add_stripes(total, at, count);
}

#ifdef WEFT_TARGET_AVX2_
static NOINLINE WEFT_TARGET_AVX2_ void add_wide(wf_sums *total, const unsigned char *at, size_t count) {
    add_stripes(total, at, count);
}
#else
#define add_wide add_narrow
#endif

static uint64_t stir(uint64_t sum, uint64_t number) {
    sum = (sum ^ number) * UINT64_C(0x9e3779b97f4a7c15);
    return sum ^ sum >> 32;
}

uint64_t weft_checksum_using(bool avx2, uint64_t seed, const void *bytes, size_t size) {
    wf_sums sums = {.pair = {0}};
    (avx2 ? add_wide : add_narrow)(&sums, bytes, size / STRIPE);
    if (size % STRIPE) {
        unsigned char last[STRIPE] = {0};
        memcpy(last, (const char *)bytes + size - size % STRIPE, size % STRIPE);
        add_narrow(&sums, last, 1);
    }
    uint64_t sum = stir(~seed, size);
    for (size_t i = 0; i < PAIRS; i++) {
        sum = stir(stir(sum, sums.pair[i] - (sums.high[i] << 32)), sums.pair_trail[i] - (sums.high_trail[i] << 32));
        sum = stir(stir(sum, sums.high[i]), sums.high_trail[i]);
    }
    return sum;
}
