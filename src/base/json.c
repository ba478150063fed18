#include "base/json.h"

// The end of the comment at `at`, or `at` if none starts there, or NULL if it is never closed.
static const char *comment_end(const char *at, const char *end) {
    if (end - at >= 2 && at[1] == '/') {
        while (at < end && *at != '\n' && *at != '\r') {
            at++;
        }
    } else if (end - at >= 2 && at[1] == '*') {
        for (at += 2; end - at >= 2; at++) {
            if (at[0] == '*' && at[1] == '/') {
                return at + 2;
            }
        }
        return NULL;
    }
    return at;
}

// Text that was pasted from a page, or joined from files, has no-break and zero-width spaces and byte-order marks.
static size_t unusual_space(const char *at, const char *end) {
    if (end - at >= 2 && memcmp(at, "\xc2\xa0", 2) == 0) {
        return 2;
    }
    return end - at >= 3 && (memcmp(at, "\xef\xbb\xbf", 3) == 0 || memcmp(at, "\xe2\x80\x8b", 3) == 0) ? 3 : 0;
}

void weft_json_skip_space(wf_json *json) {
    const char *at = json->at, *end = json->end;
    while (at < end) {
        if (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t') {
            at++;
            // Indentation, two at a time.
            while (end - at >= 2 && memcmp(at, "  ", 2) == 0) {
                at += 2;
            }
            continue;
        }
        const char *after = *at == '/' ? comment_end(at, end) : *at & 0x80 ? at + unusual_space(at, end) : at;
        if (!after) {
            weft_json_fail(json, at, WEFT_ERROR_SYNTAX, "this comment is never closed (add */)");
            return;
        }
        if (after == at) {
            break;
        }
        at = after;
    }
    json->at = at;
}

bool weft_json_finish(wf_json *json) {
    weft_json_skip_space(json);
    // A C string's terminator, or the mark that DOS ends a file with.
    const char *at = json->at;
    while (at < json->end && (*at == '\0' || *at == '\x1a')) {
        at++;
    }
    return at == json->end ? json->status == WEFT_OK : weft_json_expected(json, at, NULL, "the end of the text");
}

// The value of "\uXXXX", or more than any.
static uint32_t escaped_unit(const char *at, const char *end) {
    if (end - at < 6 || at[0] != '\\' || at[1] != 'u') {
        return UINT32_MAX;
    }
    const char digits[] = {'0', 'x', at[2], at[3], at[4], at[5]};
    wf_decimal unit;
    return weft_decimal_scan(&unit, digits, digits + 6) == digits + 6 ? (uint32_t)unit.digits : UINT32_MAX;
}

// Writes what the escape at `at` stands for and returns its end, or fails and returns NULL.
static const char *unescape(wf_json *json, const char *at, char **out) {
    static const char letters[] = "\"'\\/bfnrt", meanings[] = "\"'\\/\b\f\n\r\t";
    const char *letter = json->end - at > 1 ? memchr(letters, at[1], sizeof letters - 1) : NULL;
    if (letter) {
        *(*out)++ = meanings[letter - letters];
        return at + 2;
    }
    const uint32_t unit = escaped_unit(at, json->end);
    if (unit == UINT32_MAX) {
        weft_json_fail(json, at, WEFT_ERROR_SYNTAX, "this is not an escape that JSON has (write a backslash as \\\\)");
        return NULL;
    }
    if (unit < 0xd800 || unit > 0xdfff) {
        *out = weft_utf8_encode(*out, unit);
        return at + 6;
    }
    if (unit >= 0xdc80 && unit <= 0xdcff) {
        *(*out)++ = (char)(unit & 0xff);
        return at + 6;
    }
    const uint32_t second = escaped_unit(at + 6, json->end);
    if (unit >= 0xdc00 || second >> 10 != 0xdc00 >> 10) {
        weft_json_fail(json, at, WEFT_ERROR_SYNTAX, "%.6s is half of a character (add the other half)", at);
        return NULL;
    }
    *out = weft_utf8_encode(*out, 0x10000 + ((unit & 0x3ff) << 10 | (second & 0x3ff)));
    return at + 12;
}

static NOINLINE bool read_unusual_string(wf_json *json, wf_span *text) {
    const char *open = json->at, *at = open + 1;
    wf_bytes *bytes = &json->unescaped;
    *text = (wf_span){"", 0};
    for (bytes->size = 0; at < json->end && *at != '\n' && *at != '\r';) {
        if (!weft_bytes_reserve(bytes, 4)) {
            return weft_json_out_of_memory(json);
        }
        if (*at == *open) {
            *text = (wf_span){bytes->data, bytes->size};
            json->at = at + 1;
            return true;
        }
        char *out = bytes->data + bytes->size;
        const size_t length = weft_utf8_length(at, json->end);
        if (!length) {
            return weft_json_fail(json, at, WEFT_ERROR_SYNTAX, "the byte 0x%02x is not UTF-8 (save the file as UTF-8)",
                                  (unsigned char)*at);
        }
        if ((unsigned char)*at < ' ' && *at != '\t') {
            return weft_json_fail(json, at, WEFT_ERROR_SYNTAX, "a control character is in this text (write \\u%04x)",
                                  (unsigned char)*at);
        }
        if (*at != '\\') {
            memcpy(out, at, length);
            out += length;
            at += length;
        } else if (!(at = unescape(json, at, &out))) {
            return false;
        }
        bytes->size = (size_t)(out - bytes->data);
    }
    return weft_json_fail(json, open, WEFT_ERROR_SYNTAX, "this text has no closing quote %s",
                          at < json->end ? "on its line (write a line break as \\n)" : "(is the file cut short?)");
}

static inline bool read_string(wf_json *json, wf_span *text) {
    const char quote = *json->at, *first = json->at + 1;
    for (const char *at = first; at < json->end && (signed char)*at >= ' ' && *at != '\\'; at++) {
        if (*at == quote) {
            *text = (wf_span){first, (size_t)(at - first)};
            json->at = at + 1;
            return true;
        }
    }
    return read_unusual_string(json, text);
}

static inline bool continues_word(const char *at, const char *end) {
    return at < end && (json_is_letter((unsigned char)*at) || (*at >= '0' && *at <= '9') || *at == '.' || *at == '-');
}

static wf_span word_at(const wf_json *json) {
    const char *end = json->at + 1;
    while (continues_word(end, json->end)) {
        end++;
    }
    return (wf_span){json->at, (size_t)(end - json->at)};
}

bool weft_json_text(wf_json *json, wf_span *text) {
    if (*json->at == '"' || *json->at == '\'') {
        return read_string(json, text);
    }
    *text = word_at(json);
    json->at += text->size;
    return true;
}

bool weft_json_take_word(wf_json *json, const char *word) {
    if (json_peek(json) != JSON_WORD || !weft_span_is_like(word_at(json), word)) {
        return false;
    }
    json->at += strlen(word);
    return true;
}

bool weft_json_number(wf_json *json, wf_decimal *number) {
    const char *end = weft_decimal_scan(number, json->at, json->end);
    if (UNLIKELY(!end || continues_word(end, json->end))) {
        const wf_span word = word_at(json);
        return weft_json_fail(json, json->at, WEFT_ERROR_SYNTAX, "%.*s is not a number (write one like -1.5 or 2e6)",
                              SPAN_SHOWN(word));
    }
    json->at = end;
    return true;
}

// Takes the comma before an entry, or the closing bracket. Gives the entry's first byte, or -1 if there is no entry.
static inline int next_in_list(wf_json *json, wf_json_list *list, char closer) {
    unsigned char byte = json_next_byte(json);
    if (list->count && byte == ',') {
        json->at++;
        byte = json_next_byte(json);
    } else if (UNLIKELY(list->count && byte != (unsigned char)closer)) {
        weft_json_expected(json, json->at, NULL, closer == '}' ? "',' or '}'" : "',' or ']'");
        return -1;
    }
    if (byte == (unsigned char)closer) {
        json->at++;
        json->depth--;
        return -1;
    }
    list->count++;
    return byte;
}

bool weft_json_item(wf_json *json, wf_json_list *array) {
    return next_in_list(json, array, ']') >= 0 &&
           (json_peek(json) != JSON_NOTHING || weft_json_expected(json, json->at, NULL, "a value or ']'"));
}

bool weft_json_member(wf_json *json, wf_json_list *object) {
    const int byte = next_in_list(json, object, '}');
    if (byte < 0) {
        return false;
    }
    object->key_at = json->at;
    if (LIKELY(byte == '"')) {
        if (!read_string(json, &object->key)) {
            return false;
        }
    } else if (byte != '\'' && !json_is_letter((unsigned char)byte)) {
        const bool after_comma = byte >= '0' && byte <= '9' && json->at[-1] == ',';
        return weft_json_expected(json, json->at, NULL,
                                  after_comma ? "a name (write decimals with a point: 1.5)" : "a name or '}'");
    } else if (!weft_json_text(json, &object->key)) {
        return false;
    }
    if (json_next_byte(json) != ':') {
        return weft_json_expected(json, json->at, NULL, "':'");
    }
    json->at++;
    return true;
}

bool weft_json_skip(wf_json *json) {
    wf_bytes *brackets = &json->brackets;
    brackets->size = 0;
    do {
        const wf_json_kind kind = json_peek(json);
        // Only whether a list has begun matters, and any that is returned to has.
        wf_json_list list = {.count = 1};
        wf_decimal number;
        if (kind == JSON_OBJECT || kind == JSON_ARRAY) {
            if (!weft_bytes_append(brackets, json->at, 1)) {
                return weft_json_out_of_memory(json);
            }
            list = json_enter(json);
        } else if (kind == JSON_NOTHING) {
            return weft_json_expected(json, json->at, NULL, "a value");
        } else if (kind == JSON_NUMBER ? !weft_json_number(json, &number) : !weft_json_text(json, &list.key)) {
            return false;
        }
        for (; brackets->size; brackets->size--, list.count = 1) {
            if (brackets->data[brackets->size - 1] == '{' ? weft_json_member(json, &list)
                                                          : weft_json_item(json, &list)) {
                break;
            }
        }
    } while (brackets->size);
    return json->status == WEFT_OK;
}
