// Whether two types are packed in the same way.
#include "reflect/pack.h"

#include "base/hash.h"

// The first saved field from `index` on, or the count.
static size_t next_saved(const wf_type *type, size_t index) {
    while (index < type->desc.field_count && !field_is_saved(&type->desc.fields[index])) {
        index++;
    }
    return index;
}

static bool fields_pack_alike(const wf_type *a, const wf_type *b, const wf_type **known) {
    ASSUME(a && b);
    if (known && known[b->index] == a) {
        return true;
    }
    size_t i = next_saved(a, 0), k = next_saved(b, 0);
    while (i < a->desc.field_count && k < b->desc.field_count &&
           strcmp(a->desc.fields[i].name, b->desc.fields[k].name) == 0 &&
           weft_shapes_pack_alike(shape_of_field(a, i), shape_of_field(b, k), known)) {
        i = next_saved(a, i + 1);
        k = next_saved(b, k + 1);
    }
    const bool alike = i == a->desc.field_count && k == b->desc.field_count;
    if (known && alike) {
        known[b->index] = a;
    }
    return alike;
}

bool weft_shapes_pack_alike(wf_shape a, wf_shape b, const wf_type **known) {
    a = shape_under_proxies(a);
    b = shape_under_proxies(b);
    const weft_category category = weft_shape_category(a);
    if (category != weft_shape_category(b) || a.count != b.count) {
        return false;
    }
    if (category == WEFT_CATEGORY_SEQUENCE) {
        return weft_shapes_pack_alike(shape_of_item(a), shape_of_item(b), known);
    }
    return category == WEFT_CATEGORY_STRUCT ? fields_pack_alike(a.type, b.type, known)
                                            : category == WEFT_CATEGORY_TEXT || (a.kind == b.kind && a.size == b.size);
}

static uint64_t sign_name(const char *name) {
    return weft_hash_bytes(0, name, strlen(name));
}

// Fields and enumerators are summed, so their order does not count.
static uint64_t sign_shape(wf_shape shape, bool narrowed) {
    const weft_category category = weft_shape_category(shape);
    if (shape_is_proxy(shape)) {
        return sign_shape(shape_of_element(shape.type), narrowed);
    }
    if (category == WEFT_CATEGORY_TEXT || category == WEFT_CATEGORY_SEQUENCE) {
        const uint64_t item = category == WEFT_CATEGORY_TEXT ? 0 : sign_shape(shape_of_item(shape), narrowed);
        return weft_key_mix_(weft_key_mix_(item, category), shape.count);
    }
    if (narrowed && (shape.kind == WEFT_TYPE_I64 || shape.kind == WEFT_TYPE_U64)) {
        shape = shape_make(shape.heap, shape.kind == WEFT_TYPE_I64 ? WEFT_TYPE_I32 : WEFT_TYPE_U32, NULL, 0);
    }
    uint64_t sum = shape.kind == WEFT_TYPE_STRUCT ? 0 : shape.size;
    for (size_t i = 0; shape.type && i < shape.type->desc.field_count; i++) {
        const weft_field_desc *field = &shape.type->desc.fields[i];
        if (field_is_saved(field)) {
            sum += weft_key_mix_(sign_name(field->name), sign_shape(shape_of_field(shape.type, i), narrowed));
        }
    }
    for (size_t i = 0; shape.type && i < shape.type->desc.enumerator_count; i++) {
        const weft_enumerator *enumerator = &shape.type->desc.enumerators[i];
        sum += weft_key_mix_(sign_name(enumerator->name), (uint64_t)enumerator->value);
    }
    return weft_key_mix_(weft_key_mix_(0, shape.kind), sum);
}

uint64_t weft_type_signature(const wf_type *type) {
    return sign_shape(shape_of_type(type), false);
}

uint64_t weft_type_signature_narrowed(const wf_type *type) {
    return sign_shape(shape_of_type(type), true);
}
