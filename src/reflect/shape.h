// The type of any place in a value, and one interface over the several ways to store a text or a sequence.
//
// Code that walks a value switches on weft_shape_category, after it has dealt with proxies. Pointers to plain values
// may be unaligned, so scalars are read with memcpy. A call that fails leaves the value as it was.
#ifndef WEFT_SRC_REFLECT_SHAPE_H
#define WEFT_SRC_REFLECT_SHAPE_H

#include "base/utf8.h"
#include "reflect/types.h"

typedef struct wf_shape {
    const wf_type *type; // NULL for a scalar or string.
    wf_heap *heap;
    weft_field_type kind;
    uint32_t size;  // Of one, if it is a fixed array.
    uint32_t count; // The length of a fixed array; 0 for a single value.
} wf_shape;

static inline wf_shape shape_make(wf_heap *heap, weft_field_type kind, const wf_type *type, size_t count) {
    return (wf_shape){type, heap, type ? type->desc.kind : kind,
                      (uint32_t)(type ? type->desc.size : weft_scalar_size(kind)), (uint32_t)count};
}

static inline wf_shape shape_of_type(const wf_type *type) {
    return (wf_shape){type, type->table->heap, type->desc.kind, (uint32_t)type->desc.size, 0};
}

static inline wf_shape shape_of_field(const wf_type *type, size_t index) {
    const weft_field_desc *field = &type->desc.fields[index];
    return shape_make(type->table->heap, field->type, type->nested[index], field->count);
}

// The element of a vector or opaque sequence, the proxy of an opaque type, or the integer under an enum or flags.
static inline wf_shape shape_of_element(const wf_type *type) {
    ASSUME(type);
    return shape_make(type->table->heap, type->desc.element_type, type->element, 0);
}

// The element of any sequence.
static inline wf_shape shape_of_item(wf_shape sequence) {
    return sequence.count ? (wf_shape){sequence.type, sequence.heap, sequence.kind, sequence.size, 0}
                          : shape_of_element(sequence.type);
}

static inline size_t shape_bytes(wf_shape shape) {
    return (size_t)shape.size * MAX(shape.count, 1);
}

static inline size_t shape_alignment(wf_shape shape) {
    return shape.type                       ? shape.type->desc.alignment
           : shape.kind == WEFT_TYPE_STRING ? _Alignof(weft_string)
                                            : shape.size;
}

static inline bool shape_is_managed(wf_shape shape) {
    return shape.type ? shape.type->managed : shape.kind == WEFT_TYPE_STRING;
}

static inline bool shape_has_entities(wf_shape shape) {
    return shape.type ? shape.type->has_entities : shape.kind == WEFT_TYPE_ENTITY;
}

static inline bool shape_is_chars(wf_shape shape) {
    return shape.kind == WEFT_TYPE_CHAR && shape.count;
}

static inline bool shape_is_packed(wf_shape shape) {
    return shape.type ? shape.type->packed : shape.kind != WEFT_TYPE_STRING && !shape_is_chars(shape);
}

static inline bool shape_is_proxy(wf_shape shape) {
    return shape.type && shape.kind == WEFT_TYPE_OPAQUE_PROXY && !shape.count;
}

static inline wf_shape shape_under_proxies(wf_shape shape) {
    while (shape_is_proxy(shape)) {
        shape = shape_of_element(shape.type);
    }
    return shape;
}

// The scalar type that it is stored as. weft_scalar_convert refuses what this gives for anything else.
static inline weft_field_type shape_scalar(wf_shape shape) {
    return shape.count ? WEFT_TYPE_STRUCT : kind_is_enum(shape.kind) ? shape.type->desc.element_type : shape.kind;
}

// Of a proxy, that of what it stands for.
weft_category weft_shape_category(wf_shape shape);

// For messages: "float", "Item". Of a fixed array, the name of its element.
static inline const char *shape_name(wf_shape shape) {
    return shape.type ? shape.type->desc.name : weft_field_type_name(shape.kind);
}

// Texts.

// Never NULL, and not always terminated. A char[N] that lacks its terminator gives all N bytes, which
// weft_shape_set_text will not take back.
wf_span weft_shape_text(wf_shape shape, const void *value);

// The same, but such a char[N] is cut, between characters, to what it can take back.
wf_span weft_shape_text_to_save(wf_shape shape, const void *value);

// WEFT_ERROR_OUT_OF_RANGE if a char[N] cannot hold the text and a terminator, or the text has a zero byte for one.
weft_status weft_shape_set_text(wf_shape shape, void *value, const char *text, size_t length);

// Sequences.

size_t weft_shape_count(wf_shape shape, const void *value);

// Write through it only after weft_shape_own or weft_shape_resize.
void *weft_shape_item(wf_shape shape, const void *value, size_t index);

// The elements as an array, or NULL if there are none or the sequence is opaque.
void *weft_shape_items(wf_shape shape, const void *value);

// Gives a vector that borrows its elements a copy of its own.
weft_status weft_shape_own(wf_shape shape, void *value);

// New elements are default values. For a fixed array, any count but its length is WEFT_ERROR_OUT_OF_RANGE.
weft_status weft_shape_resize(wf_shape shape, void *value, size_t count);

// Proxies. The shape of what is in one is shape_of_element(shape.type).

typedef struct wf_proxy {
    _Alignas(16) char bytes[WEFT_MAX_PROXY_SIZE];
} wf_proxy;

// For reading: it borrows from `value`, and needs no release.
void weft_proxy_get(wf_shape shape, const void *value, wf_proxy *proxy);

// For writing. After a successful open, close stores the proxy if `status` is WEFT_OK, releases it, and gives the
// outcome.
weft_status weft_proxy_open(wf_shape shape, const void *value, wf_proxy *proxy);
weft_status weft_proxy_close(wf_shape shape, void *value, wf_proxy *proxy, weft_status status);

// Enums and flags. Numbers compare with those of the enumerators. A value need not have a name.

int64_t weft_enum_load(const wf_type *type, const void *value);

// False if the type's integer cannot hold the number. One of 64 bits takes any.
bool weft_enum_store(const wf_type *type, void *value, int64_t number);

// The first with that value, or the one with that name or former name; or NULL.
const weft_enumerator *weft_enum_by_value(const wf_type *type, int64_t number);
const weft_enumerator *weft_enum_by_name(const wf_type *type, const char *name, size_t length);

#endif
