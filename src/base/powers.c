#include "base/powers.h"

#define LOWEST_POWER (-351)

// The leading bits of every 27th power, rounded down. One multiplication gives those between.
static const wf_wide coarse_powers[] = {
    {0x8049a4ac0c5811aeU, 0x205b896d777d6278U}, {0xcf42894a5dce35eaU, 0x52064cac828675b9U},
    {0xa76c582338ed2621U, 0xaf2af2b80af6f24eU}, {0x873e4f75e2224e68U, 0x5a7744a6e804a291U},
    {0xda7f5bf590966848U, 0xaf39a475506a899eU}, {0xb080392cc4349decU, 0xbd8d794d96aacfb3U},
    {0x8e938662882af53eU, 0x547eb47b7282ee9cU}, {0xe65829b3046b0afaU, 0x0cb4a5a3112a5112U},
    {0xba121a4650e4ddebU, 0x92f34d62616ce413U}, {0x964e858c91ba2655U, 0x3a6a07f8d510f86fU},
    {0xf2d56790ab41c2a2U, 0xfae27299423fb9c3U}, {0xc428d05aa4751e4cU, 0xaa97e14c3c26b886U},
    {0x9e74d1b791e07e48U, 0x775ea264cf55347dU}, {0x8000000000000000U, 0x0000000000000000U},
    {0xcecb8f27f4200f3aU, 0x0000000000000000U}, {0xa70c3c40a64e6c51U, 0x999090b65f67d924U},
    {0x86f0ac99b4e8dafdU, 0x69a028bb3ded71a3U}, {0xda01ee641a708de9U, 0xe80e6f4820cc9495U},
    {0xb01ae745b101e9e4U, 0x5ec05dcff72e7f8fU}, {0x8e41ade9fbebc27dU, 0x14588f13be847307U},
    {0xe5d3ef282a242e81U, 0x8f1668c8a86da5faU}, {0xb9a74a0637ce2ee1U, 0x6d953e2bd7173692U},
    {0x95f83d0a1fb69cd9U, 0x4abdaf101564f98eU}, {0xf24a01a73cf2dccfU, 0xbc633b39673c8cecU},
    {0xc3b8358109e84f07U, 0x0a862f80ec4700c8U}, {0x9e19db92b4e31ba9U, 0x6c07a2c26a8346d1U},
};

wf_wide weft_power_of_ten(int power) {
    const unsigned index = (unsigned)(power - LOWEST_POWER);
    const wf_wide coarse = coarse_powers[index / SMALL_POWERS];
    uint64_t fine = power_of_five(index % SMALL_POWERS);
    fine <<= leading_zeros(fine);
    const wf_wide low = wide_product(coarse.low, fine);
    wf_wide top = wide_product(coarse.high, fine);
    top.low += low.high;
    top.high += top.low < low.high;
    return top.high >> 63 ? top : (wf_wide){top.high << 1 | top.low >> 63, top.low << 1 | low.low >> 63};
}

void weft_big_set(wf_big *big, uint64_t value) {
    for (big->count = 0; value; value >>= 32) {
        big->limbs[big->count++] = (uint32_t)value;
    }
}

void weft_big_multiply_add(wf_big *big, uint32_t factor, uint32_t addend) {
    uint64_t carry = addend;
    for (uint32_t i = 0; i < big->count; i++) {
        carry += (uint64_t)big->limbs[i] * factor;
        big->limbs[i] = (uint32_t)carry;
        carry >>= 32;
    }
    if (carry) {
        big->limbs[big->count++] = (uint32_t)carry;
    }
}

// Powers that are not positive are left for the other side.
static void big_scale(wf_big *big, int fives, int twos) {
    for (; fives > 0; fives -= 13) {
        weft_big_multiply_add(big, (uint32_t)power_of_five((unsigned)MIN(fives, 13)), 0);
    }
    for (; twos > 0; twos -= 31) {
        weft_big_multiply_add(big, (uint32_t)1 << MIN(twos, 31), 0);
    }
}

int weft_big_compare(wf_big *a, int fives, int twos, uint64_t b) {
    wf_big other;
    weft_big_set(&other, b);
    big_scale(a, fives, twos);
    big_scale(&other, -fives, -twos);
    if (a->count != other.count) {
        return a->count < other.count ? -1 : 1;
    }
    for (uint32_t i = a->count; i-- > 0;) {
        if (a->limbs[i] != other.limbs[i]) {
            return a->limbs[i] < other.limbs[i] ? -1 : 1;
        }
    }
    return 0;
}
