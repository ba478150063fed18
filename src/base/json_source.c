// The text under a JSON reader: its encoding, its lines and columns, and messages that point into it.
#include "base/json.h"

// The width of the units, from a byte-order mark or else from the zeros in the first character, which is ASCII.
static size_t unit_width(const unsigned char *bytes, size_t size, bool *big_endian) {
    if (size < 2) {
        return 1;
    }
    const bool little = (bytes[0] == 0xff && bytes[1] == 0xfe) || (bytes[0] && !bytes[1] && size % 2 == 0);
    *big_endian = (bytes[0] == 0xfe && bytes[1] == 0xff) || !bytes[0];
    if (!little && !*big_endian) {
        return 1;
    }
    return size >= 4 && (little ? !bytes[2] && !bytes[3] : !bytes[1]) ? 4 : 2;
}

bool weft_json_open(wf_json *json, wf_heap *heap, wf_span bytes, const char *name, uint32_t max_depth,
                    wf_error *error) {
    const char *text = bytes.size ? bytes.text : "";
    *json = (wf_json){.max_depth = max_depth ? max_depth : JSON_DEFAULT_DEPTH, .name = name, .error = error};
    json->unescaped.heap = json->converted.heap = json->brackets.heap = heap;
    json->start = json->at = json->end = text;

    bool big_endian = false, whole = true;
    const size_t width = unit_width((const unsigned char *)text, bytes.size, &big_endian);
    if (width > 1) {
        if (bytes.size > SIZE_MAX / 2 || !weft_bytes_reserve(&json->converted, bytes.size / 2 * 3)) {
            return weft_json_out_of_memory(json);
        }
        whole = weft_utf8_from_wide(json->converted.data, &bytes.size, text, bytes.size, width, big_endian);
        text = json->converted.data;
    }
    json->end = text + bytes.size;
    json->start = json->at = bytes.size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? text + 3 : text;
    return whole || weft_json_fail(json, json->end, WEFT_ERROR_SYNTAX,
                                   "the text starts like UTF-%zu but is damaged here (save it as UTF-8)", width * 8);
}

void weft_json_close(wf_json *json) {
    weft_bytes_free(&json->unescaped);
    weft_bytes_free(&json->converted);
    weft_bytes_free(&json->brackets);
}

static bool ends_line(const wf_json *json, const char *at) {
    return *at == '\n' || (*at == '\r' && (at + 1 == json->end || at[1] != '\n'));
}

static bool starts_character(const char *at) {
    return ((unsigned char)*at & 0xc0) != 0x80;
}

// Counting from the last answer, either way, keeps a report with a note on every line linear in the size of the file.
wf_json_place weft_json_locate(wf_json *json, const char *at) {
    wf_json_place place = json->located.at ? json->located : (wf_json_place){json->start, 1, 1};
    const size_t line = place.line;
    while (place.at > at) {
        place.at--;
        place.line -= ends_line(json, place.at);
        place.column -= starts_character(place.at);
    }
    if (place.line != line) {
        while (place.at > json->start && !ends_line(json, place.at - 1)) {
            place.at--;
        }
        place.column = 1;
    }
    for (; place.at < at; place.at++) {
        const bool last = ends_line(json, place.at);
        place.line += last;
        place.column = last ? 1 : place.column + starts_character(place.at);
    }
    json->located = place;
    return place;
}

bool weft_json_fail(wf_json *json, const char *at, weft_status status, const char *format, ...) {
    if (json->status != WEFT_OK) {
        return false;
    }
    char cause[sizeof json->error->message];
    va_list arguments;
    va_start(arguments, format);
    weft_text_format(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (json->name) {
        const wf_json_place place = weft_json_locate(json, at);
        json->status = ERROR_SET(json->error, status, "%s:%zu:%zu: %s", json->name, place.line, place.column, cause);
    } else {
        json->status = ERROR_SET(json->error, status, "%s", cause);
    }
    json->at = json->end;
    return false;
}

bool weft_json_out_of_memory(wf_json *json) {
    return weft_json_fail(json, json->at, WEFT_ERROR_OUT_OF_MEMORY, "out of memory");
}

void weft_json_too_deep(wf_json *json) {
    weft_json_fail(json, json->at - 1, WEFT_ERROR_LIMIT, "brackets are nested more than %u deep (raise max_depth)",
                   (unsigned)json->max_depth);
}

// As much of the token as can be quoted in a message.
static wf_span token_at(const wf_json *json, const char *at, bool quoted) {
    const char *end = at + quoted;
    for (size_t length; end < json->end && end - at < 80 && (unsigned char)*end >= ' '; end += length) {
        length = weft_utf8_length(end, json->end);
        if (!length || (quoted ? *end == *at && end[-1] != '\\' : end > at && strchr(" ,:[]{}\"'", *end))) {
            break;
        }
    }
    return (wf_span){at + quoted, (size_t)(end - at) - quoted};
}

static void describe_token(const wf_json *json, const char *at, wf_json_kind kind, char *text, size_t size) {
    if (at == json->end) {
        weft_text_append(text, size, at == json->start ? "no text at all" : "the end of the text (is it cut short?)");
        return;
    }
    const wf_span token = token_at(json, at, kind == JSON_STRING);
    if (kind == JSON_OBJECT || kind == JSON_ARRAY) {
        weft_text_append(text, size, kind == JSON_OBJECT ? "an object" : "a list");
    } else if (kind == JSON_STRING) {
        weft_text_append(text, size, "the text \"%.*s\"", SPAN_SHOWN(token));
    } else if (kind != JSON_NOTHING) {
        weft_text_append(text, size, "%s%.*s", kind == JSON_NUMBER ? "the number " : "", SPAN_SHOWN(token));
    } else if (!token.size) {
        weft_text_append(text, size, "the byte 0x%02x", (unsigned char)*at);
    } else {
        const bool curly = token.size >= 3 && memcmp(at, "\xe2\x80", 2) == 0 && ((unsigned char)at[2] & 0xf8) == 0x98;
        weft_text_append(text, size, "'%.*s'%s", (int)weft_utf8_length(at, json->end), at,
                         curly        ? " (use straight quotes)"
                         : *at == '#' ? " (a comment starts with //)"
                                      : "");
    }
}

bool weft_json_expected(wf_json *json, const char *at, const char *subject, const char *wanted) {
    json_seek(json, at);
    const wf_json_kind kind = json_peek(json);
    char found[128] = "";
    describe_token(json, json->at, kind, found, sizeof found);
    const weft_status status = subject && kind != JSON_NOTHING ? WEFT_ERROR_TYPE_MISMATCH : WEFT_ERROR_SYNTAX;
    return weft_json_fail(json, json->at, status, "%s%s %s, found %s", subject ? subject : "",
                          subject ? " expects" : "expected", wanted, found);
}
