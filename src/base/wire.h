// Numbers as bytes that are the same on every platform, and a cursor that reads them without leaving its bytes.
#ifndef WEFT_SRC_BASE_WIRE_H
#define WEFT_SRC_BASE_WIRE_H

#include "base/bytes.h"

#define VARINT_MAX_BYTES 10

static inline bool host_is_little_endian(void) {
    const uint16_t one = 1;
    unsigned char first;
    memcpy(&first, &one, 1);
    return first == 1;
}

// Copies a number of `size` bytes from the host's order to little-endian, or back.
FORCE_INLINE void copy_little(void *to, const void *from, size_t size) {
    if (host_is_little_endian()) {
        memcpy(to, from, size);
        return;
    }
    for (size_t i = 0; i < size; i++) {
        ((unsigned char *)to)[i] = ((const unsigned char *)from)[size - 1 - i];
    }
}

FORCE_INLINE uint64_t load_u64(const void *bytes) {
    uint64_t number;
    copy_little(&number, bytes, sizeof number);
    return number;
}

// Small negative numbers become small positive ones.
static inline uint64_t zigzag(int64_t number) {
    return number < 0 ? ~((uint64_t)number << 1) : (uint64_t)number << 1;
}

static inline int64_t unzigzag(uint64_t number) {
    return number & 1 ? -(int64_t)(number >> 1) - 1 : (int64_t)(number >> 1);
}

// Each of these appends, or returns false because memory ran out.

// Seven bits a byte, the lowest first. The top bit says that another byte follows.
bool weft_put_varint(wf_bytes *bytes, uint64_t number);
bool weft_put_u64(wf_bytes *bytes, uint64_t number);
bool weft_put_f64(wf_bytes *bytes, double number);

// A varint length, then the text.
bool weft_put_text(wf_bytes *bytes, const char *text, size_t length);

// A varint of twice the index, plus one if a varint of the generation follows. Without it that is 1, or 0 for null.
bool weft_put_entity(wf_bytes *bytes, weft_entity entity);

// After a failure every read gives zero, so a caller need check only before it acts on what it has read.
typedef struct wf_cursor {
    const unsigned char *at, *end;
    bool failed;
} wf_cursor;

static inline wf_cursor cursor_over(const void *bytes, size_t size) {
    const unsigned char *first = size ? bytes : (const void *)"";
    return (wf_cursor){first, first + size, false};
}

static inline size_t cursor_left(const wf_cursor *cursor) {
    return (size_t)(cursor->end - cursor->at);
}

// The cursor stays where it failed.
static inline void cursor_fail(wf_cursor *cursor) {
    cursor->end = cursor->at;
    cursor->failed = true;
}

// The next `size` bytes, or NULL.
static inline const void *cursor_take(wf_cursor *cursor, uint64_t size) {
    if (UNLIKELY(cursor->failed || size > cursor_left(cursor))) {
        cursor_fail(cursor);
        return NULL;
    }
    cursor->at += size;
    return cursor->at - size;
}

static inline uint64_t cursor_u64(wf_cursor *cursor) {
    const void *bytes = cursor_take(cursor, 8);
    return bytes ? load_u64(bytes) : 0;
}

static inline double cursor_f64(wf_cursor *cursor) {
    const uint64_t bits = cursor_u64(cursor);
    double number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

// Only the shortest form of a number is accepted.
uint64_t weft_cursor_long_varint(wf_cursor *cursor);

static inline uint64_t cursor_varint(wf_cursor *cursor) {
    ASSUME(cursor->at);
    return LIKELY(cursor->at < cursor->end && *cursor->at < 0x80) ? *cursor->at++ : weft_cursor_long_varint(cursor);
}

// A varint that fails if it is over `most`.
static inline uint64_t cursor_at_most(wf_cursor *cursor, uint64_t most) {
    const uint64_t number = cursor_varint(cursor);
    if (UNLIKELY(number > most)) {
        cursor_fail(cursor);
        return 0;
    }
    return number;
}

// A count of things that take at least a byte each, so it is safe to allocate by.
static inline size_t cursor_count(wf_cursor *cursor) {
    return (size_t)cursor_at_most(cursor, cursor_left(cursor));
}

// Never NULL, and not terminated.
const char *weft_cursor_text(wf_cursor *cursor, size_t *length);
weft_entity weft_cursor_entity(wf_cursor *cursor);

#endif
