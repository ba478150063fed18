// Operations on one value of a type, through its hooks or else those of the types nested in it.
#ifndef WEFT_SRC_REFLECT_VALUE_H
#define WEFT_SRC_REFLECT_VALUE_H

#include "reflect/types.h"

// Where a new value comes from.
typedef enum wf_source { SOURCE_DEFAULT, SOURCE_COPY, SOURCE_MOVE } wf_source;

// Builds a value in uninitialised memory. After a failure nothing is left to release. Moving cannot fail.
weft_status weft_value_build(const wf_type *type, void *to, wf_source source, const void *from);

void weft_value_release(const wf_type *type, void *value, weft_entity entity);

// By the bits of the reflected fields, or of the whole value if none is described.
bool weft_value_equal(const wf_type *type, const void *a, const void *b);

// Folds the reflected fields into `hash`, alike on every platform.
uint64_t weft_value_hash(const wf_type *type, const void *value, uint64_t hash);

// Adds each reflected number of `value` to that of `total`.
void weft_value_sum(const wf_type *type, void *total, const void *value);

// Replaces each reflected entity field by what `remap` gives for it.
typedef weft_entity (*wf_remap_fn)(weft_entity entity, void *context);
void weft_value_remap(const wf_type *type, void *value, wf_remap_fn remap, void *context);

// memmove for 4 to 16 bytes. Four at a time: the caller has often just stored the fields, and a wider load across
// them would stall.
FORCE_INLINE void copy_words(void *to, const void *from, size_t size) {
    char *out = to;
    const char *in = from;
    uint32_t first, last;
    memcpy(&first, in, 4);
    memcpy(&last, in + size - 4, 4);
    if (size > 8) {
        uint32_t second, third;
        memcpy(&second, in + 4, 4);
        memcpy(&third, in + size - 8, 4);
        memcpy(out + 4, &second, 4);
        memcpy(out + size - 8, &third, 4);
    }
    memcpy(out, &first, 4);
    memcpy(out + size - 4, &last, 4);
}

// memmove, without the call for the sizes that most components have.
FORCE_INLINE void copy_bytes(void *to, const void *from, size_t size) {
    if (LIKELY(size - 4 <= 12)) {
        copy_words(to, from, size);
    } else if (size) {
        memmove(to, from, size);
    }
}

#endif
