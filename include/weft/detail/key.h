// The id of a component: 40 bits from its name under 24 from its layout. The typed macros fold these functions at
// compile time and the library runs them on descriptions, so the two agree. Compiled programs hold the results:
// changing them breaks the ABI.
#ifndef WEFT_DETAIL_KEY_H
#define WEFT_DETAIL_KEY_H

#include <string.h>
#include <weft/base.h>

#define WEFT_KEY_NAME_MASK_ ((UINT64_C(1) << 40) - 1)

// The text must be followed by seven more zero bytes, so that it can be read a word at a time.
#define WEFT_KEY_LITERAL_(text) weft_key_text_(text "\0\0\0\0\0\0\0", sizeof(text) - 1)

WEFT_FORCE_INLINE_ uint64_t weft_key_mix_(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    hash = (hash ^ (hash >> 32)) * 0xd6e8feb86659fd93U;
    return hash ^ (hash >> 29);
}

WEFT_FORCE_INLINE_ uint64_t weft_key_word_(uint64_t hash, const char *text, size_t length, size_t at) {
    uint64_t word;
    if (at >= length) {
        return hash;
    }
    memcpy(&word, text + at, sizeof word);
    return weft_key_mix_(hash, word);
}

WEFT_FORCE_INLINE_ uint64_t weft_key_words_(uint64_t hash, const char *text, size_t length, size_t at) {
    if (at >= length) {
        return hash;
    }
    hash = weft_key_word_(weft_key_word_(hash, text, length, at), text, length, at + 8);
    return weft_key_word_(weft_key_word_(hash, text, length, at + 16), text, length, at + 24);
}

// Written without a loop, which GCC would not fold.
WEFT_FORCE_INLINE_ uint64_t weft_key_text_(const char *text, size_t length) {
    uint64_t hash = weft_key_words_(weft_key_words_(length, text, length, 0), text, length, 32);
    return weft_key_words_(weft_key_words_(hash, text, length, 64), text, length, 96);
}

// The layout is the sum of these, so the order in which fields are listed does not matter.
WEFT_FORCE_INLINE_ uint64_t weft_key_field_(uint64_t name, uint64_t offset, uint64_t type, uint64_t count,
                                            uint64_t nested) {
    return weft_key_mix_(weft_key_mix_(name, nested), offset << 36 | count << 8 | type);
}

// Only the bits that the type can hold count, because compilers disagree on whether an enum is signed.
WEFT_FORCE_INLINE_ uint64_t weft_key_enumerator_(uint64_t name, int64_t value, uint64_t size) {
    return weft_key_field_(name, 0, 0, 0, (uint64_t)value << ((64 - 8 * size) & 63));
}

// For every kind but a struct. As in a field, a registered element counts as WEFT_TYPE_STRUCT whatever its kind.
WEFT_FORCE_INLINE_ uint64_t weft_key_kind_(uint64_t kind, uint64_t element_type, uint64_t element) {
    return weft_key_field_(0, 0, kind, element_type, element);
}

WEFT_FORCE_INLINE_ weft_component weft_key_finish_(uint64_t name, uint64_t size, uint64_t alignment, uint64_t fields) {
    uint64_t layout = weft_key_mix_(fields, size << 32 | alignment) | UINT64_C(1) << 63;
    weft_component component = {(name & WEFT_KEY_NAME_MASK_) | (layout & ~WEFT_KEY_NAME_MASK_)};
    return component;
}

#endif
