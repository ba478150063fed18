// Reading JSON as people type it and editors save it: UTF-8, UTF-16 or UTF-32, any line ends, comments, trailing
// commas, single quotes and keys without quotes.
//
// The caller pulls one token at a time, so no tree is built. To take keys in another order than the file's, skip a
// value and come back to it. The first failure is kept and ends the text, so loops stop and callers check once.
//
//     for (wf_json_list members = json_enter(json); weft_json_member(json, &members);) {
//         // Look at members.key, then read or skip one value.
//     }
#ifndef WEFT_SRC_BASE_JSON_H
#define WEFT_SRC_BASE_JSON_H

#include "base/bytes.h"
#include "base/number.h"
#include "base/utf8.h"

#define JSON_DEFAULT_DEPTH 128

typedef enum wf_json_kind {
    JSON_NOTHING, // The end, or a character that starts no value.
    JSON_OBJECT,
    JSON_ARRAY,
    JSON_STRING,
    JSON_NUMBER,
    JSON_WORD // true, false, null, or any other name without quotes.
} wf_json_kind;

typedef struct wf_json_place {
    const char *at;
    size_t line, column; // From 1. Columns count characters.
} wf_json_place;

typedef struct wf_json {
    const char *at, *end, *start;
    weft_status status;
    uint32_t depth, max_depth;
    const char *name; // Of the file. If NULL, messages give no place.
    wf_error *error;
    wf_json_place located; // The last answer, from which the next is counted.
    wf_bytes unescaped, converted, brackets;
} wf_json;

// The bytes and the name must outlast the reader. A `max_depth` of 0 is the default. Close it even if this fails.
bool weft_json_open(wf_json *json, wf_heap *heap, wf_span bytes, const char *name, uint32_t max_depth, wf_error *error);
void weft_json_close(wf_json *json);

// Fails unless only space and comments are left.
bool weft_json_finish(wf_json *json);

wf_json_place weft_json_locate(wf_json *json, const char *at);

// Records "name:line:column: message", unless it has failed already. Returns false.
COLD bool weft_json_fail(wf_json *json, const char *at, weft_status status, const char *format, ...) WEFT_PRINTF_(4, 5);
COLD bool weft_json_out_of_memory(wf_json *json);

// Fails with "`subject` expects `wanted`, found" and what is at `at`. With no subject it begins "expected".
COLD bool weft_json_expected(wf_json *json, const char *at, const char *subject, const char *wanted);

void weft_json_skip_space(wf_json *json);

// Moves to the next token and returns its first byte, or 0 at the end.
static inline unsigned char json_next_byte(wf_json *json) {
    json->at += json->at < json->end && *json->at == ' ';
    if (LIKELY(json->at < json->end && (signed char)*json->at > ' ' && *json->at != '/')) {
        return (unsigned char)*json->at;
    }
    weft_json_skip_space(json);
    return json->at < json->end ? (unsigned char)*json->at : 0;
}

static inline bool json_is_letter(unsigned char byte) {
    return (byte | 0x20U) - 'a' < 26 || byte == '_' || byte == '$';
}

// Moves to the next value and tells what it is. Each of the calls that take a value comes after this one.
static inline wf_json_kind json_peek(wf_json *json) {
    const unsigned char byte = json_next_byte(json);
    if (byte - (unsigned)'0' < 10) {
        return JSON_NUMBER;
    }
    if (byte == '-' || byte == '+' || byte == '.') {
        return json->end - json->at > 1 && json_is_letter((unsigned char)json->at[1]) ? JSON_WORD : JSON_NUMBER;
    }
    return byte == '{'                   ? JSON_OBJECT
           : byte == '"' || byte == '\'' ? JSON_STRING
           : byte == '['                 ? JSON_ARRAY
           : json_is_letter(byte)        ? JSON_WORD
                                         : JSON_NOTHING;
}

// Takes a string or a word. The text lasts until the next string or key is taken.
bool weft_json_text(wf_json *json, wf_span *text);
bool weft_json_number(wf_json *json, wf_decimal *number);

// Takes the next value if it is this word, in any letter case.
bool weft_json_take_word(wf_json *json, const char *word);

// Checks the next value and passes over it, without recursion.
bool weft_json_skip(wf_json *json);

// An object or array that is being read.
typedef struct wf_json_list {
    const char *start;
    size_t count;       // Of members or items so far, with the current one.
    const char *key_at; // These two are the current member's.
    wf_span key;
} wf_json_list;

COLD void weft_json_too_deep(wf_json *json);

static inline wf_json_list json_enter(wf_json *json) {
    const wf_json_list list = {.start = json->at++};
    if (UNLIKELY(++json->depth > json->max_depth)) {
        weft_json_too_deep(json);
    }
    return list;
}

// Each moves to the next value, or takes the closing bracket and returns false. They also return false on failure.
bool weft_json_member(wf_json *json, wf_json_list *object);
bool weft_json_item(wf_json *json, wf_json_list *array);

// A short cut for text that is laid out as Weft writes it: takes the next member if it has this key.
static inline bool json_take_member(wf_json *json, wf_json_list *object, const char *key) {
    const char *at = json->at, *const end = json->end;
    if (end - at < 8 || (object->count && (at[0] != ',' || at[1] != ' '))) {
        return false;
    }
    at += object->count ? 2 : 0;
    object->key_at = at;
    if (*at++ != '"') {
        return false;
    }
    for (; at < end && *key == *at && (signed char)*key > '"' && *key != '\\'; at++) {
        key++;
    }
    if (*key || end - at < 2 || at[0] != '"' || at[1] != ':') {
        return false;
    }
    object->count++;
    json->at = at + 2;
    return true;
}

// Ends the text for a failure that has been recorded elsewhere. Returns false.
static inline bool json_stop(wf_json *json, weft_status status) {
    json->status = status;
    json->at = json->end;
    return false;
}

// Goes back, or forward, to where a value starts.
static inline void json_seek(wf_json *json, const char *at) {
    json->at = json->status == WEFT_OK ? at : json->end;
}

#endif
