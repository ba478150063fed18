// A float stands for an interval of reals. Scaled by the right power of ten, that interval is between 1 and 10 wide, so
// it holds at least one integer and at most one multiple of ten. The shortest decimal is that multiple if there is
// one, and else the integer nearest to the value. (The observation is that of Giulietti's Schubfach.)
#include "base/number.h"

#include "base/powers.h"

// Eight digits, the first in the lowest byte, as values from 0 to 9. Each step halves all the groups at once.
static inline uint64_t spread_digits(uint32_t value) {
    const uint64_t fours = value / 10000 | (uint64_t)(value % 10000) << 32;
    const uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007f0000007fU;
    const uint64_t twos = hundreds | (fours - hundreds * 100) << 16;
    const uint64_t tens = (twos * 103 >> 10) & 0x000f000f000f000fU;
    return tens | (twos - tens * 10) << 8;
}

static inline void store_digits(char *text, uint64_t digits) {
    digits |= 0x3030303030303030U;
    const unsigned char bytes[8] = {(unsigned char)digits,         (unsigned char)(digits >> 8),
                                    (unsigned char)(digits >> 16), (unsigned char)(digits >> 24),
                                    (unsigned char)(digits >> 32), (unsigned char)(digits >> 40),
                                    (unsigned char)(digits >> 48), (unsigned char)(digits >> 56)};
    memcpy(text, bytes, sizeof bytes);
}

char *weft_print_u64(char *text, uint64_t value) {
    if (value < 10) {
        *text = (char)('0' + value);
        return text + 1;
    }
    if (value >= 100000000) {
        text = weft_print_u64(text, value / 100000000);
        store_digits(text, spread_digits((uint32_t)(value % 100000000)));
        return text + 8;
    }
    const uint64_t digits = spread_digits((uint32_t)value);
    const int zeros = (63 - leading_zeros(digits & (0 - digits))) / 8;
    store_digits(text, digits >> (8 * zeros));
    return text + 8 - zeros;
}

char *weft_print_i64(char *text, int64_t value) {
    *text = '-';
    return weft_print_u64(text + (value < 0), value < 0 ? 0 - (uint64_t)value : (uint64_t)value);
}

static NOINLINE uint64_t scale_far(uint64_t value, int twos, int tens) {
    const wf_wide power = weft_power_of_ten(tens);
    const uint64_t shifted = value << (twos + log2_of_ten_to(tens) + 1);
    const uint64_t carried = wide_product(shifted, power.low).high;
    wf_wide product = wide_product(shifted, power.high);
    product.low += carried;
    product.high += product.low < carried;
    // The fraction is less than 2 too low, which matters only next to an integer.
    if (product.low + 2 > 2) {
        return product.high | 1;
    }
    const uint64_t integer = product.high + (product.low != 0);
    wf_big exact;
    weft_big_set(&exact, value);
    const int sign = weft_big_compare(&exact, tens, twos + tens, integer);
    return sign == 0 ? integer : (integer - (sign < 0)) | 1;
}

// value * 2^twos * 10^tens, rounded down, and made odd if that lost anything. So it compares with an even number as
// the exact product would.
FORCE_INLINE uint64_t scale_to_odd(uint64_t value, int twos, int tens) {
    const int shift = -(twos + tens);
    if (UNLIKELY(tens < 0 || tens >= SMALL_POWERS || shift <= 0)) {
        return scale_far(value, twos, tens);
    }
    const wf_wide product = wide_product(value, power_of_five((unsigned)tens));
    return product.high << (64 - shift) | product.low >> shift | (product.low << (64 - shift) != 0);
}

// Writes digits * 10^exponent, which is whole, or else too small for lay_out_fraction.
static char *lay_out(char *text, uint64_t digits, int exponent) {
    char figures[NUMBER_TEXT_BYTES];
    memset(figures, '0', sizeof figures);
    int count = (int)(weft_print_u64(figures, digits) - figures);
    const int point = count + exponent;
    while (figures[count - 1] == '0') {
        count--;
    }
    // Copies of a fixed size are quicker than exact ones, and the caller has left room.
    if (point > 0 && point <= 21) {
        memcpy(text, figures, 24);
        return text + point;
    }
    if (point <= 0 && point > -6) {
        memcpy(text, "0.000000", 8);
        memcpy(text + 2 - point, figures, 24);
        return text + 2 - point + count;
    }
    text[0] = figures[0];
    text[1] = '.';
    memcpy(text + 2, figures + 1, 16);
    text += count + (count > 1);
    *text = 'e';
    return weft_print_i64(text + 1, point - 1);
}

static inline uint64_t ten_to(int power) {
    return power_of_five((unsigned)power) << power;
}

// Writes digits / 10^places, which has a fraction, straight to its place: reading the digits back in order to move them
// would stall. A leading 1 keeps the fraction's zeros, and the point then replaces it.
static char *lay_out_fraction(char *text, uint64_t whole, uint64_t digits, int places) {
    char *const point = weft_print_u64(text, whole);
    char *end = weft_print_u64(point, digits - whole * ten_to(places) + ten_to(places));
    *point = '.';
    while (end[-1] == '0') {
        end--;
    }
    return end;
}

// Writes mantissa * 2^twos. At the bottom of a binade, the neighbour below is half as far as the one above.
static char *print_shortest(char *text, uint64_t mantissa, int twos, bool bottom) {
    if (twos <= 0 && twos > -64 && !(mantissa & (((uint64_t)1 << -twos) - 1))) {
        return weft_print_u64(text, mantissa >> -twos);
    }
    // floor(log10(the interval's width)), with a bias that keeps the shifted number positive.
    int exponent = ((twos * 315653 - (bottom ? 131008 : 0) + (512 << 20)) >> 20) - 512;
    // In quarters. The ends round to this value only if its mantissa is even.
    const uint64_t lowest = scale_to_odd(4 * mantissa - 2 + bottom, twos, -exponent) + (mantissa & 1);
    const uint64_t highest = scale_to_odd(4 * mantissa + 2, twos, -exponent) - (mantissa & 1);
    uint64_t digits = highest / 40;
    if (digits * 40 >= lowest) {
        exponent++;
    } else {
        const uint64_t middle = scale_to_odd(4 * mantissa, twos, -exponent);
        const uint64_t nearest = (middle + 1 + (middle >> 2 & 1)) >> 2;
        digits = nearest + (nearest * 4 < lowest);
    }
    // The interval of a value with a fraction holds no integer, so the decimal has the same whole part.
    if (exponent < 0 && exponent >= -19 && (exponent >= -6 || digits >= ten_to(-exponent - 6))) {
        return lay_out_fraction(text, twos > -64 ? mantissa >> -twos : 0, digits, -exponent);
    }
    return lay_out(text, digits, exponent);
}

static char *put_word(char *text, const char *word) {
    memcpy(text, word, strlen(word));
    return text + strlen(word);
}

FORCE_INLINE char *print_float(char *text, uint64_t bits, int fraction_bits, int exponent_bits) {
    const uint64_t hidden = (uint64_t)1 << fraction_bits;
    const uint64_t fraction = bits & (hidden - 1);
    const int all_ones = (1 << exponent_bits) - 1;
    const int biased = (int)(bits >> fraction_bits) & all_ones;
    const bool negative = bits >> (fraction_bits + exponent_bits);
    if (UNLIKELY(biased == all_ones)) {
        return put_word(text, fraction ? "NaN" : negative ? "-Infinity" : "Infinity");
    }
    if (!biased && !fraction) {
        // Many readers take -0 for an integer, which has no sign.
        return negative ? put_word(text, "-0.0") : put_word(text, "0");
    }
    *text = '-';
    return print_shortest(text + negative, biased ? fraction | hidden : fraction,
                          MAX(biased, 1) - all_ones / 2 - fraction_bits, !fraction && biased > 1);
}

char *weft_print_f32(char *text, float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return print_float(text, bits, 23, 8);
}

char *weft_print_f64(char *text, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return print_float(text, bits, 52, 11);
}
