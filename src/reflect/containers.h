// Changing strings and vectors. A call that fails leaves the contents as they were. `type` is the vector's own.
#ifndef WEFT_SRC_REFLECT_CONTAINERS_H
#define WEFT_SRC_REFLECT_CONTAINERS_H

#include "reflect/value.h"

// Keeps the first `kept` bytes and puts `text` after them, which may be part of the string.
weft_status weft_string_splice(wf_heap *heap, weft_string *string, size_t kept, const char *text, size_t length);

// Makes the elements owned, with room for at least `capacity`. Growth doubles, so adding one at a time is O(1).
weft_status weft_items_reserve(const wf_type *type, void *vector, size_t capacity);
weft_status weft_items_resize(const wf_type *type, void *vector, size_t count);

// `index` is at most the count. `from` may be one of the elements, if it is copied. With room reserved, neither moving
// an element in nor copying a plain one can fail.
weft_status weft_items_insert(const wf_type *type, void *vector, size_t index, wf_source source, const void *from);

// The range lies inside the vector. It can fail only if the elements are borrowed.
weft_status weft_items_remove(const wf_type *type, void *vector, size_t index, size_t count);

// The user's struct has a typed pointer, so it must not be accessed as a weft_vector.
static inline weft_vector vector_load(const void *value) {
    weft_vector vector;
    memcpy(&vector, value, sizeof vector);
    return vector;
}

static inline void vector_store(void *value, weft_vector vector) {
    memcpy(value, &vector, sizeof vector);
}

static inline void string_release(wf_heap *heap, const weft_string *string) {
    if (string->capacity) {
        weft_heap_free(heap, (void *)string->text, string->capacity, 1);
    }
}

// Memory for `capacity` elements, which is not 0, or NULL.
static inline void *items_allocate(wf_shape element, size_t capacity) {
    return capacity <= SIZE_MAX / 2 / element.size
               ? weft_heap_allocate(element.heap, capacity * element.size, shape_alignment(element))
               : NULL;
}

static inline void items_free(wf_shape element, weft_vector vector) {
    if (vector.capacity) {
        weft_heap_free(element.heap, vector.items, (size_t)vector.capacity * element.size, shape_alignment(element));
    }
}

#endif
