// Operations on one value, derived from the description of its type and its hooks.
#ifndef WEFT_SRC_REFLECT_VALUE_H
#define WEFT_SRC_REFLECT_VALUE_H

#include "reflect/shape.h"

// Where a new value comes from.
typedef enum wf_source { SOURCE_DEFAULT, SOURCE_COPY, SOURCE_MOVE } wf_source;

// Builds a value in uninitialised memory. After a failure there is nothing to release; moving cannot fail.
// A copy's strings and vectors come from the heap of `type`, so `from` may be of the same type in another world.
weft_status weft_value_build(const wf_type *type, void *to, wf_source source, const void *from);

void weft_value_release(const wf_type *type, void *value, weft_entity entity);

// By the bits of the reflected fields, or of the whole value if none is described. Texts and sequences by their
// contents.
bool weft_value_equal(const wf_type *type, const void *a, const void *b);

// Folds the reflected fields that are saved into `hash`, alike on every platform.
uint64_t weft_value_mix(const wf_type *type, const void *value, uint64_t hash);

// Adds each reflected number of the values, which lie `offset` beyond `values`, to that of `total`, in order. Flags are
// ORed, and an enum keeps the first that is not 0.
void weft_value_sum(const wf_type *type, void *total, const char *const *values, size_t count, size_t offset);

// Replaces each reflected entity by what `remap` gives for it. One that stays the same is not written.
typedef weft_entity (*wf_remap_fn)(weft_entity entity, void *context);
void weft_value_remap(const wf_type *type, void *value, wf_remap_fn remap, void *context);

// Calls `visit` for each reflected entity, null ones too, until it returns false. Returns whether it never did.
typedef bool (*wf_visit_fn)(weft_entity entity, void *context);
bool weft_value_visit_entities(const wf_type *type, const void *value, wf_visit_fn visit, void *context);

// Has a say in a merge. A leaf is known by a hash of its path; runs of undescribed bytes are not asked about.
typedef struct wf_leaf_judge {
    bool (*stays)(void *context, uint32_t leaf);     // Asked of a leaf that would change.
    void (*coincides)(void *context, uint32_t leaf); // Told of one that differs from `before` and equals `after`.
    void *context;
} wf_leaf_judge;

// A three-way merge: each leaf of `value` that equals the one in `before` takes a copy of the one in `after`. A leaf is
// a scalar, a text, a vector, an opaque value, a value with hooks of its own, or a run of undescribed bytes. Sets
// `*changed` if a leaf did, and never clears it. After a failure `value` is valid, and some leaves may have changed.
// `judge` may be NULL.
weft_status weft_value_merge_judged(const wf_type *type, void *value, const void *before, const void *after,
                                    bool *changed, const wf_leaf_judge *judge);

static inline weft_status weft_value_merge(const wf_type *type, void *value, const void *before, const void *after,
                                           bool *changed) {
    return weft_value_merge_judged(type, value, before, after, changed, NULL);
}

// The same for any place in a value, and for `count` single values in a row.
weft_status weft_shape_build_many(wf_shape shape, void *to, size_t count, wf_source source, const void *from);
void weft_shape_release_many(wf_shape shape, void *values, size_t count, weft_entity entity);
bool weft_shape_equal(wf_shape shape, const void *a, const void *b);

// Whether they differ in a part that is saved.
bool weft_shape_differs(wf_shape shape, const void *a, const void *b);

static inline weft_status weft_shape_build(wf_shape shape, void *to, wf_source source, const void *from) {
    return weft_shape_build_many(shape, to, MAX(shape.count, 1), source, from);
}

static inline void weft_shape_release(wf_shape shape, void *value, weft_entity entity) {
    weft_shape_release_many(shape, value, MAX(shape.count, 1), entity);
}

// Replaces a value that is already built, or leaves it as it was. `from` may be inside it.
weft_status weft_shape_assign(wf_shape shape, void *to, wf_source source, const void *from);

// Uninitialised room for one value: on the stack if it is small.
typedef struct wf_scratch {
    wf_proxy local;
    void *value;
} wf_scratch;

static inline void *scratch_take(wf_scratch *scratch, wf_shape shape) {
    const bool fits = shape_bytes(shape) <= sizeof scratch->local && shape_alignment(shape) <= _Alignof(wf_proxy);
    scratch->value = fits ? scratch->local.bytes
                          : weft_heap_allocate(shape.heap, MAX(shape_bytes(shape), 1), shape_alignment(shape));
    return scratch->value;
}

static inline void scratch_give(wf_scratch *scratch, wf_shape shape) {
    if (scratch->value != scratch->local.bytes) {
        weft_heap_free(shape.heap, scratch->value, MAX(shape_bytes(shape), 1), shape_alignment(shape));
    }
}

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
