// The C library is the reference. NUMBER_TEST_ROUNDS in the environment asks for more values.
#include "support/fixture.h"

#include "base/number.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

static void need_reference(void) {
#ifdef __MINGW32__
    cr_skip_test("MinGW's strtod rounds some numbers wrongly, so it is no reference");
#endif
}

static size_t rounds(void) {
    const char *asked = getenv("NUMBER_TEST_ROUNDS");
    return asked ? strtoul(asked, NULL, 10) : 20000;
}

static const char *printed(double value, bool single) {
    static char text[NUMBER_TEXT_BYTES];
    *(single ? weft_print_f32(text, (float)value) : weft_print_f64(text, value)) = '\0';
    return text;
}

static wf_decimal scanned(const char *text) {
    wf_decimal decimal;
    ASSERT_TRUE(weft_decimal_scan(&decimal, text, text + strlen(text)) == text + strlen(text));
    return decimal;
}

static double reference(const char *text, bool single) {
    return single ? strtof(text, NULL) : strtod(text, NULL);
}

static void check_parsing(const char *text) {
    const wf_decimal decimal = scanned(text);
    float narrow = 0, narrow_expected = strtof(text, NULL);
    double wide = 0, wide_expected = strtod(text, NULL);
    const bool narrow_agrees = weft_decimal_to_f32(&decimal, &narrow)
                                   ? narrow == narrow_expected && (1 / narrow < 0) == (*text == '-')
                                   : narrow_expected > FLT_MAX || narrow_expected < -FLT_MAX;
    const bool wide_agrees = weft_decimal_to_f64(&decimal, &wide) ? wide == wide_expected
                                                                  : wide_expected > DBL_MAX || wide_expected < -DBL_MAX;
    if (!narrow_agrees || !wide_agrees) {
        cr_assert_fail("%s was read as %a and %a", text, narrow, wide);
    }
}

static int significant_digits(const char *text) {
    int count = 0, last = 0;
    for (; *text && *text != 'e'; text++) {
        count += *text >= '0' && (count || *text != '0');
        last = *text > '0' ? count : last;
    }
    return last;
}

static void check_printing(double value, bool single) {
    if (value == 0 || !(value - value == 0)) {
        return;
    }
    const char *text = printed(value, single);
    const int digits = significant_digits(text);
    char nearest[40], shorter[40];
    snprintf(nearest, sizeof nearest, "%.*e", digits - 1, value);
    snprintf(shorter, sizeof shorter, "%.*e", digits > 1 ? digits - 2 : 0, value);
    if (reference(text, single) != value || (digits > 1 && reference(shorter, single) == value) ||
        (reference(nearest, single) == value && strtold(nearest, NULL) != strtold(text, NULL))) {
        cr_assert_fail("%a was printed as %s; compare %s and %s", value, text, nearest, shorter);
    }
    check_parsing(text);
}

static double double_of(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static double float_of(uint64_t bits) {
    const uint32_t low = (uint32_t)bits;
    float value;
    memcpy(&value, &low, sizeof value);
    return value;
}

Test(number, floats_are_laid_out_for_people) {
    static const char *const texts[] = {"0",     "-0.0",     "1",    "-2.5",     "0.1",       "100",
                                        "1e-7",  "0.000001", "1e21", "1.5e30",   "100000000", "123456.7",
                                        "1e-45", "Infinity", "NaN",  "-Infinity"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        cr_assert_str_eq(printed(strtod(texts[i], NULL), false), texts[i]);
        cr_assert_str_eq(printed(strtof(texts[i], NULL), true), texts[i]);
    }
    cr_assert_str_eq(printed(5e-324, false), "5e-324");
    cr_assert_str_eq(printed(1e23, false), "1e23");
    cr_assert_str_eq(printed(-DBL_MAX, false), "-1.7976931348623157e308");
}

Test(number, printing_is_shortest_nearest_and_exact) {
    need_reference();
    for (uint64_t exponent = 0; exponent < 2048; exponent++) {
        for (uint64_t step = 0; step < 3; step++) {
            check_printing(double_of((exponent << 52) + step - 1), false);
            check_printing(float_of((exponent % 256 << 23) + step - 1), true);
        }
    }
    uint64_t seed = 1;
    for (size_t i = rounds(); i > 0; i--) {
        const uint64_t bits = random_next(&seed);
        char text[40];
        snprintf(text, sizeof text, "%llue%d", (unsigned long long)(bits >> (i % 64)), (int)(bits % 61) - 35);
        check_printing(double_of(bits), false);
        check_printing(float_of(bits), true);
        check_printing(double_of(bits >> (i % 64)), false);
        check_printing(strtod(text, NULL), false);
        check_printing(strtof(text, NULL), true);
    }
}

static void check_around(long double midpoint, int digits) {
    char text[1000];
    snprintf(text, sizeof text, "%.*Le", digits, midpoint);
    check_parsing(text);
    strchr(text, 'e')[-1] ^= 1;
    check_parsing(text);
}

Test(number, parsing_rounds_correctly_even_beside_a_midpoint) {
    need_reference();
    static const char *const texts[] = {"1e309",
                                        "1e-400",
                                        "-0",
                                        "0e999999999999999999999999",
                                        "1e99999999999999999999",
                                        "+.5",
                                        "5.",
                                        "007",
                                        "0xff",
                                        "2.4703282292062327e-324",
                                        "2.4703282292062328e-324",
                                        "1.7976931348623158e308",
                                        "1.7976931348623159e308",
                                        "9007199254740993",
                                        "3.4028235677973366e38",
                                        "9999999999999999999e308"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        check_parsing(texts[i]);
    }
    uint64_t seed = 2;
    for (size_t i = rounds(); i > 0; i--) {
        const uint64_t bits = random_next(&seed), small = bits >> (i % 4 ? 0 : i / 4 % 64);
        const uint64_t wide = small % 0x7fefffffffffffffU, narrow = small % 0x7f7fffffU;
        const int digits = i % 7 ? 1 + (int)(bits % 30) : 700 + (int)(bits % 200);
        check_around(((long double)double_of(wide) + double_of(wide + 1)) / 2, digits);
        check_around((float_of(narrow) + float_of(narrow + 1)) / 2, digits);
        char text[40];
        snprintf(text, sizeof text, "%llue%d", (unsigned long long)small, (int)(bits % 701) - 370);
        check_parsing(text);
    }
}

Test(number, integers_are_exact_however_they_are_written) {
    static const struct {
        const char *text;
        wf_wholeness wholeness;
        uint64_t magnitude;
    } cases[] = {
        {"1e3", DECIMAL_WHOLE, 1000},
        {"-5.0", DECIMAL_WHOLE, 5},
        {"1200e-2", DECIMAL_WHOLE, 12},
        {"0.0e-999", DECIMAL_WHOLE, 0},
        {"9007199254740993.0000000000000", DECIMAL_WHOLE, 9007199254740993U},
        {"18446744073709551615", DECIMAL_WHOLE, UINT64_MAX},
        {"1844674407370955161.50e1", DECIMAL_WHOLE, UINT64_MAX},
        {"0xFFffFFffFFffFFff", DECIMAL_WHOLE, UINT64_MAX},
        {"18446744073709551616", DECIMAL_TOO_LARGE, 0},
        {"100000000000000000001", DECIMAL_TOO_LARGE, 0},
        {"1e20", DECIMAL_TOO_LARGE, 0},
        {"1.5", DECIMAL_FRACTION, 0},
        {"1e-999", DECIMAL_FRACTION, 0},
        {"1.00000000000000000000001", DECIMAL_FRACTION, 0},
        {"10000000000000000000.5", DECIMAL_FRACTION, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const wf_decimal decimal = scanned(cases[i].text);
        uint64_t magnitude = 0;
        cr_assert(weft_decimal_magnitude(&decimal, &magnitude) == cases[i].wholeness && magnitude == cases[i].magnitude,
                  "%s", cases[i].text);
    }
    uint64_t seed = 3;
    for (size_t i = rounds(); i > 0; i--) {
        const uint64_t value = i == 1 ? (uint64_t)INT64_MIN : random_next(&seed) >> (i % 64);
        char text[2 * NUMBER_TEXT_BYTES], expected[2 * NUMBER_TEXT_BYTES];
        *weft_print_i64(weft_print_u64(text, value), (int64_t)value) = '\0';
        snprintf(expected, sizeof expected, "%llu%lld", (unsigned long long)value, (long long)value);
        ASSERT_TRUE(strcmp(text, expected) == 0);
    }
}

Test(number, what_is_not_a_number_is_refused) {
    static const char *const texts[] = {"", "-", ".", "-.", "e5", "1e", "1e+", "0x", "0x10000000000000000"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        wf_decimal decimal;
        cr_assert_null(weft_decimal_scan(&decimal, texts[i], texts[i] + strlen(texts[i])), "%s", texts[i]);
    }
}
