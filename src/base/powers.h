// The arithmetic under number.h: powers of five to 128 bits, and exact comparison for the cases that those leave open.
#ifndef WEFT_SRC_BASE_POWERS_H
#define WEFT_SRC_BASE_POWERS_H

#include "base/config.h"

typedef struct wf_wide {
    uint64_t high, low;
} wf_wide;

static inline wf_wide wide_product(uint64_t a, uint64_t b) {
#if defined(__SIZEOF_INT128__) && !defined(WEFT_TINY_LIMITS)
    __extension__ const unsigned __int128 product = (unsigned __int128)a * b;
    return (wf_wide){(uint64_t)(product >> 64), (uint64_t)product};
#else
    const uint64_t low = (a & UINT32_MAX) * (b & UINT32_MAX);
    const uint64_t cross = (a >> 32) * (b & UINT32_MAX) + (low >> 32);
    const uint64_t middle = (a & UINT32_MAX) * (b >> 32) + (cross & UINT32_MAX);
    return (wf_wide){(a >> 32) * (b >> 32) + (cross >> 32) + (middle >> 32), middle << 32 | (low & UINT32_MAX)};
#endif
}

// The word is not zero.
static inline int leading_zeros(uint64_t word) {
#if defined(__GNUC__) && !defined(WEFT_TINY_LIMITS)
    return __builtin_clzll(word);
#else
    int count = 0;
    for (int step = 32; step; step /= 2) {
        if (!(word >> (64 - step))) {
            word <<= step;
            count += step;
        }
    }
    return count;
#endif
}

#define SMALL_POWERS 27

static inline uint64_t power_of_five(unsigned power) {
    // clang-format off
    static const uint64_t powers[SMALL_POWERS] = {
        1U, 5U, 25U, 125U, 625U, 3125U, 15625U, 78125U, 390625U, 1953125U, 9765625U, 48828125U, 244140625U,
        1220703125U, 6103515625U, 30517578125U, 152587890625U, 762939453125U, 3814697265625U, 19073486328125U,
        95367431640625U, 476837158203125U, 2384185791015625U, 11920928955078125U, 59604644775390625U,
        298023223876953125U, 1490116119384765625U,
    };
    // clang-format on
    return powers[power];
}

// floor(log2(10^power)), for powers up to 400 either way. The bias keeps the shifted number positive.
static inline int log2_of_ten_to(int power) {
    return ((power * 217706 + (2048 << 16)) >> 16) - 2048;
}

// The leading 128 bits of 10^power, for powers from -351 to 350. Never too high, and less than 3 too low.
wf_wide weft_power_of_ten(int power);

// Room for the 770 digits that can decide the rounding of a double, and for whatever they are compared with.
typedef struct wf_big {
    uint32_t count;
    uint32_t limbs[96];
} wf_big;

void weft_big_set(wf_big *big, uint64_t value);
void weft_big_multiply_add(wf_big *big, uint32_t factor, uint32_t addend);

// The sign of a * 5^fives * 2^twos - b, where the two sides are of about the same size. Spoils `a`.
int weft_big_compare(wf_big *a, int fives, int twos, uint64_t b);

#endif
