// Walks over the reflected parts of a value that need no memory: equality, hashes, sums and entity references.
#include "base/hash.h"
#include "reflect/scalar.h"
#include "reflect/value.h"

static bool equal_shapes(wf_shape shape, const void *a, const void *b, bool saved_only);

// A packed struct may have fields that are not saved, or none that is described.
static bool compares_as_bytes(wf_shape shape, bool saved_only) {
    return shape_is_packed(shape) && !(saved_only && shape.kind == WEFT_TYPE_STRUCT);
}

// The proxies have functions of their own, to keep their buffers out of the other frames of the recursion.
static NOINLINE bool equal_proxies(wf_shape shape, const void *a, const void *b, bool saved_only) {
    wf_proxy left, right;
    weft_proxy_get(shape, a, &left);
    weft_proxy_get(shape, b, &right);
    return equal_shapes(shape_of_element(shape.type), left.bytes, right.bytes, saved_only);
}

static bool equal_sequences(wf_shape shape, const void *a, const void *b, bool saved_only) {
    const wf_shape item = shape_of_item(shape);
    const size_t count = weft_shape_count(shape, a);
    if (count != weft_shape_count(shape, b)) {
        return false;
    }
    if (compares_as_bytes(item, saved_only) && weft_shape_items(shape, a)) {
        return memcmp(weft_shape_items(shape, a), weft_shape_items(shape, b), count * item.size) == 0;
    }
    for (size_t i = 0; i < count; i++) {
        if (!equal_shapes(item, weft_shape_item(shape, a, i), weft_shape_item(shape, b, i), saved_only)) {
            return false;
        }
    }
    return true;
}

static bool equal_shapes(wf_shape shape, const void *a, const void *b, bool saved_only) {
    if (compares_as_bytes(shape, saved_only)) {
        return memcmp(a, b, shape_bytes(shape)) == 0;
    }
    if (shape_is_proxy(shape)) {
        return equal_proxies(shape, a, b, saved_only);
    }
    const weft_category category = weft_shape_category(shape);
    if (category == WEFT_CATEGORY_TEXT) {
        const wf_span left = weft_shape_text(shape, a), right = weft_shape_text(shape, b);
        return left.size == right.size && memcmp(left.text, right.text, left.size) == 0;
    }
    if (category == WEFT_CATEGORY_SEQUENCE) {
        return equal_sequences(shape, a, b, saved_only);
    }
    ASSUME(shape.type);
    for (size_t i = 0; i < shape.type->desc.field_count; i++) {
        const weft_field_desc *field = &shape.type->desc.fields[i];
        if ((!saved_only || field_is_saved(field)) &&
            !equal_shapes(shape_of_field(shape.type, i), (const char *)a + field->offset,
                          (const char *)b + field->offset, saved_only)) {
            return false;
        }
    }
    return true;
}

bool weft_shape_equal(wf_shape shape, const void *a, const void *b) {
    return equal_shapes(shape, a, b, false);
}

bool weft_shape_differs(wf_shape shape, const void *a, const void *b) {
    return !equal_shapes(shape, a, b, true);
}

bool weft_value_equal(const wf_type *type, const void *a, const void *b) {
    return type->packed ? !type->desc.size || memcmp(a, b, type->desc.size) == 0
                        : weft_shape_equal(shape_of_type(type), a, b);
}

static uint64_t hash_shape(wf_shape shape, const void *value, uint64_t hash);

static NOINLINE uint64_t hash_proxy(wf_shape shape, const void *value, uint64_t hash) {
    wf_proxy proxy;
    weft_proxy_get(shape, value, &proxy);
    return hash_shape(shape_of_element(shape.type), proxy.bytes, hash);
}

static uint64_t hash_fields(const wf_type *type, const char *value, uint64_t hash) {
    for (size_t i = 0; i < type->desc.field_count; i++) {
        const weft_field_desc *field = &type->desc.fields[i];
        if (!field_is_saved(field)) {
            continue;
        }
        hash = field->type < WEFT_TYPE_STRING && !field->count
                   ? weft_key_mix_(hash, weft_scalar_bits(value + field->offset, field->type))
                   : hash_shape(shape_of_field(type, i), value + field->offset, hash);
    }
    return hash;
}

static uint64_t hash_shape(wf_shape shape, const void *value, uint64_t hash) {
    if (shape_is_proxy(shape)) {
        return hash_proxy(shape, value, hash);
    }
    const weft_category category = weft_shape_category(shape);
    if (category == WEFT_CATEGORY_STRUCT) {
        ASSUME(shape.type);
        return hash_fields(shape.type, value, hash);
    }
    if (category == WEFT_CATEGORY_TEXT) {
        const wf_span chars = weft_shape_text(shape, value);
        return weft_hash_bytes(hash, chars.text, chars.size);
    }
    if (category != WEFT_CATEGORY_SEQUENCE) {
        return weft_key_mix_(hash, shape.type ? (uint64_t)weft_enum_load(shape.type, value)
                                              : weft_scalar_bits(value, shape.kind));
    }
    const wf_shape item = shape_of_item(shape);
    const size_t count = weft_shape_count(shape, value);
    hash = shape.count ? hash : weft_key_mix_(hash, count);
    for (size_t i = 0; i < count; i++) {
        hash = hash_shape(item, weft_shape_item(shape, value, i), hash);
    }
    return hash;
}

uint64_t weft_value_mix(const wf_type *type, const void *value, uint64_t hash) {
    return type->desc.kind == WEFT_TYPE_STRUCT ? hash_fields(type, value, hash)
                                               : hash_shape(shape_of_type(type), value, hash);
}

void weft_value_sum(const wf_type *type, void *total, const char *const *values, size_t count, size_t offset) {
    for (size_t i = 0; kind_is_enum(type->desc.kind) && i < count; i++) {
        const int64_t sum = weft_enum_load(type, total), term = weft_enum_load(type, values[i] + offset);
        (void)weft_enum_store(type, total, type->desc.kind == WEFT_TYPE_FLAGS ? sum | term : sum ? sum : term);
    }
    for (size_t i = 0; i < type->desc.field_count; i++) {
        const weft_field_desc *field = &type->desc.fields[i];
        const wf_shape shape = shape_of_field(type, i);
        const size_t end = shape_is_chars(shape) ? 0 : field->offset + shape_bytes(shape);
        for (size_t at = field->offset; at < end; at += shape.size) {
            if (shape.type) {
                weft_value_sum(shape.type, (char *)total + at, values, count, offset + at);
            } else {
                weft_scalar_add((char *)total + at, values, count, offset + at, field->type);
            }
        }
    }
}

// One of the two functions is set. Only `remap` leads to writes.
typedef struct entity_walk {
    wf_remap_fn remap;
    wf_visit_fn visit;
    void *context;
    size_t changes;
} entity_walk;

static bool walk_entities(entity_walk *walk, wf_shape shape, void *value);

static bool meet_entity(entity_walk *walk, void *value) {
    weft_entity entity;
    memcpy(&entity, value, sizeof entity);
    if (!walk->remap) {
        return walk->visit(entity, walk->context);
    }
    const weft_entity mapped = walk->remap(entity, walk->context);
    if (mapped.id != entity.id) {
        memcpy(value, &mapped, sizeof mapped);
        walk->changes++;
    }
    return true;
}

static NOINLINE bool walk_proxy_entities(entity_walk *walk, wf_shape shape, void *value) {
    wf_proxy proxy;
    const size_t changes = walk->changes;
    weft_proxy_get(shape, value, &proxy);
    const bool going = walk_entities(walk, shape_of_element(shape.type), proxy.bytes);
    if (walk->changes != changes) {
        (void)weft_proxy_close(shape, value, &proxy, WEFT_OK);
    }
    return going;
}

static bool walk_entities(entity_walk *walk, wf_shape shape, void *value) {
    bool going = true;
    if (shape_is_proxy(shape)) {
        going = walk_proxy_entities(walk, shape, value);
    } else if (shape.count || kind_has_element(shape.kind)) {
        const size_t count = weft_shape_count(shape, value);
        for (size_t i = 0; going && i < count; i++) {
            going = walk_entities(walk, shape_of_item(shape), weft_shape_item(shape, value, i));
        }
    } else if (!shape.type) {
        going = meet_entity(walk, value);
    } else {
        for (size_t i = 0; going && i < shape.type->desc.field_count; i++) {
            const weft_field_desc *field = &shape.type->desc.fields[i];
            const wf_type *nested = shape.type->nested[i];
            if (nested ? nested->has_entities : field->type == WEFT_TYPE_ENTITY) {
                going = walk_entities(walk, shape_of_field(shape.type, i), (char *)value + field->offset);
            }
        }
    }
    return going;
}

void weft_value_remap(const wf_type *type, void *value, wf_remap_fn remap, void *context) {
    entity_walk walk = {.remap = remap, .context = context};
    if (type->has_entities) {
        (void)walk_entities(&walk, shape_of_type(type), value);
    }
}

bool weft_value_visit_entities(const wf_type *type, const void *value, wf_visit_fn visit, void *context) {
    entity_walk walk = {.visit = visit, .context = context};
    return !type->has_entities || walk_entities(&walk, shape_of_type(type), (void *)value);
}
