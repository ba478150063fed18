// Numbers as text, exactly. Only integer arithmetic is used, so neither the locale nor the rounding mode matters.
#ifndef WEFT_SRC_BASE_NUMBER_H
#define WEFT_SRC_BASE_NUMBER_H

#include "base/utf8.h"

// The room that a printer needs, which is more than it leaves filled.
#define NUMBER_TEXT_BYTES 48

// Each returns the end of the text, and adds no terminator.
char *weft_print_u64(char *text, uint64_t value);
char *weft_print_i64(char *text, int64_t value);

// The fewest digits that read back as the same value, and of those the nearest: 3, 0.1, 1.5e-7, 1e21, -0.0.
// What is not finite prints as NaN, Infinity or -Infinity.
char *weft_print_f32(char *text, float value);
char *weft_print_f64(char *text, double value);

// A number as it was written: about digits * 10^exponent.
typedef struct wf_decimal {
    uint64_t digits; // The first 19 that are significant, or a whole hexadecimal number.
    int32_t exponent;
    bool negative;
    const char *rest, *rest_end; // The digits after those, perhaps with the point among them. NULL if all are zero.
} wf_decimal;

// Takes JSON's numbers, and also +1, .5, 5., 007 and 0xff. Returns where the number ends, or NULL if none starts at
// `text`. The result points into the text.
const char *weft_decimal_scan(wf_decimal *decimal, const char *text, const char *end);

// Whether all of the text is one number.
static inline bool decimal_scan_all(wf_decimal *decimal, wf_span text) {
    return text.size && weft_decimal_scan(decimal, text.text, text.text + text.size) == text.text + text.size;
}

// Correctly rounded. False if the number is too large to be finite; one that is too small becomes zero.
bool weft_decimal_to_f32(const wf_decimal *decimal, float *value);
bool weft_decimal_to_f64(const wf_decimal *decimal, double *value);

typedef enum wf_wholeness { DECIMAL_WHOLE, DECIMAL_FRACTION, DECIMAL_TOO_LARGE } wf_wholeness;

// The exact value without its sign, however it was written: 1e3 and 5.0 are whole.
wf_wholeness weft_decimal_magnitude(const wf_decimal *decimal, uint64_t *magnitude);

#endif
