// A value as a merge divides it: structs and fixed arrays have parts, and anything else is a leaf.
#ifndef WEFT_SRC_REFLECT_LEAVES_H
#define WEFT_SRC_REFLECT_LEAVES_H

#include "base/hash.h"
#include "reflect/shape.h"

typedef struct wf_branch {
    wf_shape shape;
    size_t offset; // In the whole value.
    uint64_t key;  // A hash of its path, which is 0 for the whole value.
} wf_branch;

static inline bool shape_has_elements(wf_shape shape) {
    return shape.count && !shape_is_chars(shape);
}

// 0 for a leaf.
static inline size_t branch_count(wf_shape shape) {
    return shape_has_elements(shape)                                                ? shape.count
           : shape.type && shape.kind == WEFT_TYPE_STRUCT && !shape.type->own_hooks ? shape.type->desc.field_count
                                                                                    : 0;
}

static inline uint64_t element_key(uint64_t key, size_t index) {
    return weft_key_mix_(key, index + 1);
}

static inline uint64_t field_key(uint64_t key, const weft_field_desc *field) {
    return weft_hash_bytes(key, field->name, strlen(field->name));
}

static inline wf_branch branch_at(wf_branch branch, size_t index) {
    const wf_shape shape = branch.shape;
    if (shape.count) {
        return (wf_branch){shape_of_item(shape), branch.offset + index * shape.size, element_key(branch.key, index)};
    }
    const weft_field_desc *field = &shape.type->desc.fields[index];
    return (wf_branch){shape_of_field(shape.type, index), branch.offset + field->offset, field_key(branch.key, field)};
}

static inline bool branch_is_saved(wf_shape shape, size_t index) {
    return shape.count || field_is_saved(&shape.type->desc.fields[index]);
}

#endif
