// Copying a description into one allocation, and deriving what its values need.
#include "reflect/describe.h"

#include "base/hash.h"
#include "reflect/containers.h"

// The same code runs twice: with no block to measure, and then to fill one.
typedef struct packer {
    char *block;
    uint64_t used;
    size_t alignment;
    const char *fault; // What is wrong with the default value.
} packer;

// With NULL for `bytes`, leaves zeros. Returns NULL while measuring, or for no bytes.
static void *pack(packer *into, const void *bytes, uint64_t size, size_t alignment) {
    const uint64_t at = (into->used + alignment - 1) / alignment * alignment;
    if (!size) {
        return NULL;
    }
    into->used = at + size;
    into->alignment = MAX(into->alignment, alignment);
    if (into->block && bytes) {
        memcpy(into->block + at, bytes, (size_t)size);
    }
    return into->block ? into->block + at : NULL;
}

#define PACK_ARRAY(into, T, items, count) ((T *)pack(into, items, (uint64_t)(count) * sizeof(T), _Alignof(T)))

static const char *pack_text(packer *into, const char *text) {
    return text ? pack(into, text, strlen(text) + 1, 1) : NULL;
}

static const char *const *pack_list(packer *into, const char *const *list) {
    size_t count = 0;
    while (list && list[count]) {
        count++;
    }
    const char **copy = count ? PACK_ARRAY(into, const char *, NULL, count + 1) : NULL;
    for (size_t i = 0; i < count; i++) {
        const char *text = pack_text(into, list[i]);
        if (copy) {
            copy[i] = text;
        }
    }
    return copy;
}

static const weft_attributes *pack_attributes(packer *into, const weft_attributes *attributes) {
    if (!attributes) {
        return NULL;
    }
    weft_attributes copy = *attributes;
    copy.unit = pack_text(into, copy.unit);
    copy.description = pack_text(into, copy.description);
    copy.former_names = pack_list(into, copy.former_names);
    copy.pairs = pack_list(into, copy.pairs);
    return PACK_ARRAY(into, weft_attributes, &copy, 1);
}

// In these, `to` is NULL while measuring, and otherwise has the bytes of `from` already.
static void pack_contents(packer *into, wf_shape shape, size_t count, char *to, const char *from);

static void pack_string(packer *into, char *to, const char *from) {
    weft_string string;
    memcpy(&string, from, sizeof string);
    if (string.length && (!string.text || string.length > WEFT_MAX_LENGTH)) {
        into->fault = "a string whose length is wrong";
        return;
    }
    char *text = pack(into, NULL, (uint64_t)string.length + 1, 1);
    if (to) {
        memcpy(text, string.length ? string.text : "", string.length);
        memcpy(to, &(weft_string){text, string.length, 0}, sizeof string);
    }
}

static COLD void pack_vector(packer *into, wf_shape element, char *to, const char *from) {
    const weft_vector vector = vector_load(from);
    if (vector.count && (!vector.items || vector.count > WEFT_MAX_LENGTH)) {
        into->fault = "a vector whose count is wrong";
    } else if (vector.count && element.type && element.type->hooked) {
        into->fault = "a vector of elements with hooks that is not empty (fill it in a construct hook)";
    } else {
        char *items = pack(into, vector.items, (uint64_t)vector.count * element.size, shape_alignment(element));
        pack_contents(into, element, vector.count, items, vector.items);
        if (to) {
            vector_store(to, (weft_vector){items, vector.count, 0});
        }
    }
}

static COLD void pack_contents(packer *into, wf_shape shape, size_t count, char *to, const char *from) {
    for (size_t i = 0; i < count && shape_is_managed(shape); i++) {
        char *one = to ? to + i * shape.size : NULL;
        const char *source = from + i * shape.size;
        if (shape.kind == WEFT_TYPE_STRING) {
            pack_string(into, one, source);
        } else if (shape.kind == WEFT_TYPE_VECTOR) {
            pack_vector(into, shape_of_element(shape.type), one, source);
        }
        for (size_t k = 0; shape.kind == WEFT_TYPE_STRUCT && k < shape.type->desc.field_count; k++) {
            const weft_field_desc *field = &shape.type->desc.fields[k];
            pack_contents(into, shape_of_field(shape.type, k), field_elements(field), one ? one + field->offset : NULL,
                          source + field->offset);
        }
    }
}

static wf_shape described_shape(const wf_types *types, weft_field_type type, weft_component nested) {
    return shape_make(types->heap, type, weft_types_find(types, nested), 0);
}

static const void *pack_default(packer *into, const wf_types *types, const weft_component_desc *desc) {
    const char *given = desc->default_value;
    char *value = pack(into, given, desc->size, desc->alignment);
    if (given && desc->kind == WEFT_TYPE_VECTOR) {
        pack_vector(into, described_shape(types, desc->element_type, desc->element), value, given);
    }
    for (size_t i = 0; i < desc->field_count; i++) {
        const weft_field_desc *field = &desc->fields[i];
        const wf_shape shape = described_shape(types, field->type, field->nested);
        char *at = value ? value + field->offset : NULL;
        if (given) {
            pack_contents(into, shape, field_elements(field), at, given + field->offset);
        }
        for (size_t k = 0; at && !given && shape.type && k < field_elements(field); k++) {
            memcpy(at + k * shape.size, shape.type->desc.default_value, shape.size);
        }
    }
    return value;
}

static void pack_field_descs(packer *into, const wf_types *types, const weft_component_desc *desc, wf_type *type) {
    weft_field_desc *fields = PACK_ARRAY(into, weft_field_desc, NULL, desc->field_count);
    type->desc.fields = fields;
    type->nested = PACK_ARRAY(into, const wf_type *, NULL, desc->field_count);
    for (size_t i = 0; i < desc->field_count; i++) {
        weft_field_desc field = desc->fields[i];
        field.attributes = pack_attributes(into, field.attributes);
        field.name = pack_text(into, field.name);
        if (fields && type->nested) {
            type->nested[i] = weft_types_find(types, field.nested);
            field.type = type->nested[i] ? type->nested[i]->desc.kind : field.type;
            fields[i] = field;
        }
    }
}

// By insertion: checking the fields against each other has been quadratic already.
static const uint16_t *pack_name_order(packer *into, const weft_component_desc *desc) {
    uint16_t *order = PACK_ARRAY(into, uint16_t, NULL, desc->field_count);
    for (size_t i = 0; order && i < desc->field_count; i++) {
        size_t at = i;
        for (; at && strcmp(desc->fields[order[at - 1]].name, desc->fields[i].name) > 0; at--) {
            order[at] = order[at - 1];
        }
        order[at] = (uint16_t)i;
    }
    return order;
}

static const weft_enumerator *pack_enumerators(packer *into, const weft_component_desc *desc) {
    weft_enumerator *enumerators = PACK_ARRAY(into, weft_enumerator, NULL, desc->enumerator_count);
    for (size_t i = 0; i < desc->enumerator_count; i++) {
        weft_enumerator enumerator = desc->enumerators[i];
        enumerator.attributes = pack_attributes(into, enumerator.attributes);
        enumerator.name = pack_text(into, enumerator.name);
        if (desc->kind == WEFT_TYPE_FLAGS) {
            enumerator.value = (int64_t)enumerator_bits(enumerator.value, desc->size);
        }
        if (enumerators) {
            enumerators[i] = enumerator;
        }
    }
    return enumerators;
}

static void pack_desc(packer *into, const wf_types *types, const weft_component_desc *desc, wf_type *type) {
    into->used = sizeof *type;
    type->desc = *desc;
    type->desc.required = PACK_ARRAY(into, weft_component, desc->required, desc->required_count);
    type->desc.accessors = PACK_ARRAY(into, weft_accessors, desc->accessors, desc->accessors != NULL);
    type->desc.default_value = pack_default(into, types, desc);
    pack_field_descs(into, types, desc, type);
    type->name_order = pack_name_order(into, desc);
    type->desc.enumerators = pack_enumerators(into, desc);
    type->desc.attributes = pack_attributes(into, desc->attributes);
    type->desc.name = pack_text(into, desc->name);
    into->used += NAME_PADDING;
}

// `held` is false for a part that the value's hooks or accessors look after.
static void take_traits(wf_type *type, wf_shape part, bool held) {
    const wf_type *inner = part.type;
    type->has_entities |= shape_has_entities(part);
    type->owns_memory |= held && (inner ? inner->owns_memory : part.kind == WEFT_TYPE_STRING);
    if (inner) {
        type->depth = (uint8_t)MAX(type->depth, inner->depth + 1);
        type->has_accessors |= inner->has_accessors;
    }
    if (inner && held) {
        type->hooked |= inner->hooked;
        type->destroy_hooks |= inner->destroy_hooks;
        type->copyable &= inner->copyable;
        type->relocates |= inner->relocates && type->desc.kind == WEFT_TYPE_STRUCT;
    }
}

static void derive_traits(wf_type *type) {
    const weft_component_desc *desc = &type->desc;
    type->own_hooks = type->hooked = has_hooks(&desc->hooks);
    type->in_charge = desc->hooks.copy || desc->hooks.destroy;
    type->destroy_hooks = desc->hooks.destroy != NULL;
    type->relocates = desc->hooks.move != NULL;
    type->copyable = desc->hooks.copy || !desc->hooks.destroy;
    type->owns_memory = desc->kind == WEFT_TYPE_VECTOR;
    type->has_accessors = kind_is_opaque(desc->kind);
    size_t covered = 0;
    for (size_t i = 0; i < desc->field_count; i++) {
        const wf_shape part = shape_of_field(type, i);
        take_traits(type, part, !type->in_charge);
        covered += shape_is_packed(part) ? shape_bytes(part) : 0;
    }
    if (kind_has_element(desc->kind)) {
        take_traits(type, shape_of_element(type), desc->kind == WEFT_TYPE_VECTOR);
        type->element_size = shape_of_element(type).size;
    }
    type->managed = type->hooked || type->owns_memory;
    type->destroys = type->destroy_hooks || type->owns_memory;
    type->packed =
        desc->kind == WEFT_TYPE_STRUCT ? !desc->field_count || covered == desc->size : kind_is_enum(desc->kind);
}

COLD weft_status weft_desc_copy(const wf_types *types, const weft_component_desc *desc, wf_type **type,
                                wf_error *error) {
    packer into = {.alignment = _Alignof(wf_type)};
    wf_type measured;
    pack_desc(&into, types, desc, &measured);
    if (into.fault) {
        return ERROR_SET(error, WEFT_ERROR_INVALID_ARGUMENT, "the default of %s has %s", desc->name, into.fault);
    }
    if (into.used > INT32_MAX) {
        return ERROR_SET(error, WEFT_ERROR_LIMIT, "the description of %s takes more than 2 GiB", desc->name);
    }
    wf_type *made = weft_heap_allocate_zeroed(types->heap, 1, (size_t)into.used, into.alignment);
    if (!made) {
        return ERROR_SET(error, WEFT_ERROR_OUT_OF_MEMORY, "out of memory registering %s", desc->name);
    }
    into.block = (char *)made;
    pack_desc(&into, types, desc, made);
    made->handle = weft_desc_handle(desc);
    made->element = weft_types_find(types, desc->element);
    made->table = types;
    made->name_hash = weft_hash_bytes(0, desc->name, strlen(desc->name));
    made->index = types->count;
    made->bytes = (uint32_t)into.used;
    made->block_alignment = (uint16_t)into.alignment;
    derive_traits(made);
    *type = made;
    return WEFT_OK;
}
