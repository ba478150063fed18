// UTF-8: checking it, making it, and comparing names in it.
#ifndef WEFT_SRC_BASE_UTF8_H
#define WEFT_SRC_BASE_UTF8_H

#include "base/config.h"

// Bytes that belong to someone else, with no terminator.
typedef struct wf_span {
    const char *text;
    size_t size;
} wf_span;

static inline wf_span span_of(const char *text) {
    return (wf_span){text, strlen(text)};
}

static inline bool span_is(wf_span span, const char *text) {
    return span.size == strlen(text) && (!span.size || memcmp(span.text, text, span.size) == 0);
}

// The arguments of a "%.*s" in a message: at most 60 bytes, cut between characters.
#define SPAN_SHOWN(span) weft_utf8_shown(span), (span).text
int weft_utf8_shown(wf_span span);

// The length of the character at `text`, which is before `end`, or 0 if it is malformed, overlong or a surrogate.
size_t weft_utf8_length(const char *text, const char *end);
bool weft_utf8_valid(const char *text, size_t size);

// Writes up to four bytes and returns their end.
char *weft_utf8_encode(char *text, uint32_t code);

// Converts UTF-16 or UTF-32, whose units are `width` bytes, into room for size / 2 * 3 bytes. Stops before a unit that
// is cut short or is not a character, and then returns false. `written` is set either way.
bool weft_utf8_from_wide(char *text, size_t *written, const void *units, size_t size, size_t width, bool big_endian);

static inline char ascii_lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? (char)(letter + ('a' - 'A')) : letter;
}

// Equal but for the case of ASCII letters.
bool weft_span_is_like(wf_span span, const char *text);

#endif
