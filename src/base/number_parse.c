// One multiplication gives the leading 64 bits of a decimal to within a few units. That settles the rounding unless the
// value is next to the midpoint of two floats, and then it is compared with that midpoint exactly.
#include "base/number.h"

#include "base/powers.h"

// No midpoint between two doubles has more significant digits.
#define DECIDING_DIGITS 770
// Beyond any float, and far from overflowing.
#define EXPONENT_CAP 100000

static inline unsigned digit_at(const char *at, const char *end) {
    return at < end ? (unsigned char)*at - (unsigned)'0' : 10;
}

static const char *scan_hexadecimal(wf_decimal *decimal, const char *text, const char *end) {
    const char *at = text;
    for (; at < end; at++) {
        const unsigned letter = ((unsigned char)*at | 0x20U) - 'a';
        if (digit_at(at, end) > 9 && letter > 5) {
            break;
        }
        if (decimal->digits >> 60) {
            return NULL;
        }
        decimal->digits = decimal->digits << 4 | (letter <= 5 ? letter + 10 : digit_at(at, end));
    }
    return at > text ? at : NULL;
}

// Takes the digits again, keeping 19. Returns how many were left over.
static NOINLINE int64_t keep_leading_digits(wf_decimal *decimal, const char *at, const char *end) {
    for (decimal->digits = 0; at < end && decimal->digits < 1000000000000000000U; at++) {
        if (*at != '.') {
            decimal->digits = decimal->digits * 10 + digit_at(at, end);
        }
    }
    int64_t left_over = 0;
    for (const char *rest = at; at < end; at++) {
        left_over += *at != '.';
        if (*at != '.' && *at != '0') {
            decimal->rest = rest;
            decimal->rest_end = at + 1;
        }
    }
    return left_over;
}

const char *weft_decimal_scan(wf_decimal *decimal, const char *text, const char *end) {
    if (text == end) {
        return NULL;
    }
    *decimal = (wf_decimal){.negative = *text == '-'};
    text += *text == '-' || *text == '+';
    const char *at = text;
    uint64_t digits = 0;
    for (unsigned digit; (digit = digit_at(at, end)) <= 9; at++) {
        digits = digits * 10 + digit;
    }
    ptrdiff_t count = at - text;
    int64_t exponent = 0;
    if (at < end && *at == '.') {
        const char *fraction = ++at;
        for (unsigned digit; (digit = digit_at(at, end)) <= 9; at++) {
            digits = digits * 10 + digit;
        }
        count += at - fraction;
        exponent = fraction - at;
    }
    if (UNLIKELY(!count)) {
        return NULL;
    }
    decimal->digits = digits;
    if (UNLIKELY(count > 19)) {
        exponent += keep_leading_digits(decimal, text, at);
    }
    if (UNLIKELY(at < end && (*at | 0x20) == 'e')) {
        const bool minus = ++at < end && *at == '-';
        at += at < end && (*at == '-' || *at == '+');
        if (digit_at(at, end) > 9) {
            return NULL;
        }
        int64_t written = 0;
        for (unsigned digit; (digit = digit_at(at, end)) <= 9; at++) {
            written = MIN(written * 10 + digit, INT64_MAX / 16);
        }
        exponent += minus ? -written : written;
    } else if (UNLIKELY(at < end && (*at | 0x20) == 'x' && at == text + 1 && *text == '0')) {
        return scan_hexadecimal(decimal, at + 1, end);
    }
    decimal->exponent = (int32_t)MAX(-EXPONENT_CAP, MIN(exponent, EXPONENT_CAP));
    return at;
}

// The sign of the decimal less midpoint * 2^twos.
static NOINLINE int compare_with_midpoint(const wf_decimal *decimal, uint64_t midpoint, int twos) {
    wf_big exact;
    weft_big_set(&exact, decimal->digits);
    int tens = decimal->exponent;
    const char *at = decimal->rest;
    for (int count = 19; at && at != decimal->rest_end && count < DECIDING_DIGITS; at++) {
        if (*at != '.') {
            weft_big_multiply_add(&exact, 10, (uint32_t)(*at - '0'));
            count++;
            tens--;
        }
    }
    const int sign = weft_big_compare(&exact, tens, tens - twos, midpoint);
    return sign ? sign : at != decimal->rest_end;
}

// The bits of the nearest float, without the sign. Those of infinity or more mean that it is too large.
FORCE_INLINE uint64_t round_decimal(const wf_decimal *decimal, int fraction_bits, int lowest_twos) {
    if (!decimal->digits || decimal->exponent < -345) {
        return 0;
    }
    if (decimal->exponent > 308) {
        return UINT64_MAX;
    }
    const int zeros = leading_zeros(decimal->digits);
    uint64_t top = wide_product(decimal->digits << zeros, weft_power_of_ten(decimal->exponent).high).high;
    const int low = !(top >> 63);
    top <<= low;
    // The value is (top + e) * 2^scale, where 0 <= e < slack.
    const int scale = log2_of_ten_to(decimal->exponent) + 1 - zeros - low;
    const uint64_t slack = decimal->rest ? 40 : 5;

    const int dropped = MAX(63 - fraction_bits, lowest_twos - scale);
    if (UNLIKELY(dropped >= 64)) {
        return dropped <= 65 && compare_with_midpoint(decimal, 1, lowest_twos - 1) > 0;
    }
    uint64_t mantissa = top >> dropped;
    const uint64_t half = (uint64_t)1 << (dropped - 1);
    const uint64_t remainder = top & (2 * half - 1);
    if (UNLIKELY(half - remainder < slack)) {
        const int sign = compare_with_midpoint(decimal, 2 * mantissa + 1, scale + dropped - 1);
        mantissa += sign > 0 || (sign == 0 && mantissa & 1);
    } else {
        mantissa += remainder > half;
    }
    // The mantissa's leading bit, and any carry out of it, add to the exponent.
    return ((uint64_t)(scale + dropped - lowest_twos) << fraction_bits) + mantissa;
}

bool weft_decimal_to_f32(const wf_decimal *decimal, float *value) {
    const uint64_t magnitude = round_decimal(decimal, 23, -149);
    if (magnitude >= 0x7f800000U) {
        return false;
    }
    const uint32_t bits = (uint32_t)magnitude | (uint32_t)decimal->negative << 31;
    memcpy(value, &bits, sizeof bits);
    return true;
}

bool weft_decimal_to_f64(const wf_decimal *decimal, double *value) {
    const uint64_t magnitude = round_decimal(decimal, 52, -1074);
    if (magnitude >= 0x7ff0000000000000U) {
        return false;
    }
    const uint64_t bits = magnitude | (uint64_t)decimal->negative << 63;
    memcpy(value, &bits, sizeof bits);
    return true;
}

wf_wholeness weft_decimal_magnitude(const wf_decimal *decimal, uint64_t *magnitude) {
    uint64_t value = decimal->digits;
    int exponent = value ? decimal->exponent : 0;
    unsigned twentieth = 0;
    if (decimal->rest) {
        const char *next = decimal->rest + (*decimal->rest == '.');
        if (exponent <= 0 || (exponent == 1 && next + 1 != decimal->rest_end)) {
            return DECIMAL_FRACTION;
        }
        twentieth = digit_at(next, decimal->rest_end);
    }
    for (; exponent < 0; exponent++, value /= 10) {
        if (value % 10) {
            return DECIMAL_FRACTION;
        }
    }
    for (; exponent > 0; exponent--) {
        if (value > (UINT64_MAX - twentieth) / 10) {
            return DECIMAL_TOO_LARGE;
        }
        value = value * 10 + twentieth;
    }
    *magnitude = value;
    return DECIMAL_WHOLE;
}
