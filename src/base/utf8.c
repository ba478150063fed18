#include "base/utf8.h"

int weft_utf8_shown(wf_span span) {
    size_t size = MIN(span.size, 60);
    while (size && size < span.size && ((unsigned char)span.text[size] & 0xc0) == 0x80) {
        size--;
    }
    return (int)size;
}

size_t weft_utf8_length(const char *text, const char *end) {
    const unsigned char *bytes = (const unsigned char *)text;
    const unsigned lead = bytes[0];
    if (lead < 0x80) {
        return 1;
    }
    const size_t length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    if (lead < 0xc2 || lead > 0xf4 || (size_t)(end - text) < length) {
        return 0;
    }
    uint32_t code = lead & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80) {
            return 0;
        }
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    const uint32_t least = length == 2 ? 0x80 : length == 3 ? 0x800 : 0x10000;
    return code >= least && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff) ? length : 0;
}

bool weft_utf8_valid(const char *text, size_t size) {
    for (size_t at = 0, length; at < size; at += length) {
        length = weft_utf8_length(text + at, text + size);
        if (!length) {
            return false;
        }
    }
    return true;
}

char *weft_utf8_encode(char *text, uint32_t code) {
    if (code < 0x80) {
        *text = (char)code;
        return text + 1;
    }
    const unsigned length = code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    for (unsigned i = length - 1; i > 0; i--, code >>= 6) {
        text[i] = (char)(0x80 | (code & 0x3f));
    }
    text[0] = (char)(((0xf00U >> length) & 0xff) | code);
    return text + length;
}

static uint32_t unit_at(const unsigned char *bytes, size_t width, bool big_endian) {
    uint32_t unit = 0;
    for (size_t i = 0; i < width; i++) {
        unit = unit << 8 | bytes[big_endian ? i : width - 1 - i];
    }
    return unit;
}

bool weft_utf8_from_wide(char *text, size_t *written, const void *units, size_t size, size_t width, bool big_endian) {
    const unsigned char *bytes = units;
    char *out = text;
    size_t at = 0;
    for (; size - at >= width; at += width) {
        uint32_t code = unit_at(bytes + at, width, big_endian);
        if (width == 2 && code >> 10 == 0xd800 >> 10 && size - at >= 4) {
            const uint32_t second = unit_at(bytes + at + 2, 2, big_endian);
            if (second >> 10 == 0xdc00 >> 10) {
                code = 0x10000 + ((code & 0x3ff) << 10 | (second & 0x3ff));
                at += 2;
            }
        }
        if (code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) {
            break;
        }
        out = weft_utf8_encode(out, code);
    }
    *written = (size_t)(out - text);
    return at == size;
}

bool weft_span_is_like(wf_span span, const char *text) {
    for (size_t i = 0; i < span.size; i++) {
        if (!text[i] || ascii_lower(span.text[i]) != ascii_lower(text[i])) {
            return false;
        }
    }
    return !text[span.size];
}
