#include "reflect/value.h"

#include "base/hash.h"
#include "reflect/scalar.h"

// Visits each element of each struct field, in the order of the description. Start with a zeroed one.
typedef struct nested_walk {
    const wf_type *type;
    size_t offset;
    size_t field, element;
} nested_walk;

static bool next_managed(const wf_type *outer, nested_walk *walk) {
    for (; walk->field < outer->desc.field_count; walk->field++, walk->element = 0) {
        const weft_field_desc *field = &outer->desc.fields[walk->field];
        walk->type = outer->nested[walk->field];
        if (walk->type && walk->type->managed && walk->element < field_elements(field)) {
            walk->offset = field->offset + walk->element++ * walk->type->desc.size;
            return true;
        }
    }
    return false;
}

static void release_nested(const wf_type *type, char *value, weft_entity entity, size_t count) {
    for (nested_walk walk = {0}; count > 0 && next_managed(type, &walk); count--) {
        weft_value_release(walk.type, value + walk.offset, entity);
    }
}

void weft_value_release(const wf_type *type, void *value, weft_entity entity) {
    if (type->desc.hooks.destroy) {
        type->desc.hooks.destroy(value, type->world, entity, type->desc.hooks.context);
    } else if (type->destroys) {
        release_nested(type, value, entity, SIZE_MAX);
    }
}

// `to` already holds the bytes of `from`.
static bool run_hooks(const wf_type *type, char *to, wf_source source, const char *from) {
    const weft_hooks *hooks = &type->desc.hooks;
    if (!type->own_hooks) {
        size_t built = 0;
        for (nested_walk walk = {0}; next_managed(type, &walk); built++) {
            if (!run_hooks(walk.type, to + walk.offset, source, from + walk.offset)) {
                release_nested(type, to, WEFT_NULL_ENTITY, built);
                return false;
            }
        }
        return true;
    }
    if (source == SOURCE_DEFAULT) {
        return !hooks->construct || hooks->construct(to, hooks->context);
    }
    if (source == SOURCE_COPY) {
        return !hooks->copy || hooks->copy(to, from, hooks->context);
    }
    if (hooks->move) {
        hooks->move(to, (void *)from, hooks->context);
    }
    return true;
}

weft_status weft_value_build(const wf_type *type, void *to, wf_source source, const void *from) {
    if (source == SOURCE_DEFAULT) {
        from = type->desc.default_value;
    }
    copy_bytes(to, from, type->desc.size);
    return !type->managed || run_hooks(type, to, source, from) ? WEFT_OK : WEFT_ERROR_HOOK_FAILED;
}

void weft_value_remap(const wf_type *type, void *value, wf_remap_fn remap, void *context) {
    for (size_t i = 0; i < type->desc.field_count; i++) {
        const weft_field_desc *field = &type->desc.fields[i];
        const wf_type *nested = type->nested[i];
        if (nested ? !nested->has_entities : field->type != WEFT_TYPE_ENTITY) {
            continue;
        }
        char *at = (char *)value + field->offset;
        for (size_t element = 0; element < field_elements(field); element++) {
            if (nested) {
                weft_value_remap(nested, at + element * nested->desc.size, remap, context);
                continue;
            }
            weft_entity entity;
            memcpy(&entity, at + element * sizeof entity, sizeof entity);
            entity = remap(entity, context);
            memcpy(at + element * sizeof entity, &entity, sizeof entity);
        }
    }
}

bool weft_value_equal(const wf_type *type, const void *a, const void *b) {
    if (type->packed) {
        return memcmp(a, b, type->desc.size) == 0;
    }
    for (size_t i = 0; i < type->desc.field_count; i++) {
        const weft_field_desc *field = &type->desc.fields[i];
        const wf_type *nested = type->nested[i];
        size_t size = nested ? nested->desc.size : weft_scalar_size(field->type);
        for (size_t at = field->offset; at < field->offset + size * field_elements(field); at += size) {
            const char *left = (const char *)a + at, *right = (const char *)b + at;
            if (nested ? !weft_value_equal(nested, left, right) : memcmp(left, right, size) != 0) {
                return false;
            }
        }
    }
    return true;
}

uint64_t weft_value_hash(const wf_type *type, const void *value, uint64_t hash) {
    for (size_t i = 0; i < type->desc.field_count; i++) {
        const weft_field_desc *field = &type->desc.fields[i];
        const wf_type *nested = type->nested[i];
        size_t size = nested ? nested->desc.size : weft_scalar_size(field->type);
        for (size_t at = field->offset; at < field->offset + size * field_elements(field); at += size) {
            const char *element = (const char *)value + at;
            hash = nested ? weft_value_hash(nested, element, hash)
                          : weft_key_mix_(hash, weft_scalar_bits(element, field->type));
        }
    }
    return hash;
}

void weft_value_sum(const wf_type *type, void *total, const void *value) {
    for (size_t i = 0; i < type->desc.field_count; i++) {
        const weft_field_desc *field = &type->desc.fields[i];
        const wf_type *nested = type->nested[i];
        size_t size = nested ? nested->desc.size : weft_scalar_size(field->type);
        for (size_t at = field->offset; at < field->offset + size * field_elements(field); at += size) {
            if (nested) {
                weft_value_sum(nested, (char *)total + at, (const char *)value + at);
            } else {
                weft_scalar_add((char *)total + at, (const char *)value + at, field->type);
            }
        }
    }
}
