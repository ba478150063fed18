// What makes two descriptions the same type: the handle, and the comparison behind it.
#include "reflect/describe.h"

#include <weft/detail/key.h>

uint64_t weft_name_key(const char *name) {
    char padded[WEFT_MAX_NAME + 1] = {0};
    size_t length = MIN(strlen(name), WEFT_MAX_NAME);
    memcpy(padded, name, length);
    // weft_key_text_ as a loop, which is a tenth of the code.
    uint64_t hash = length;
    for (size_t at = 0; at < length; at += sizeof hash) {
        hash = weft_key_word_(hash, padded, length, at);
    }
    return hash;
}

static weft_field_type type_in_key(weft_field_type type, weft_component nested) {
    return nested.id ? WEFT_TYPE_STRUCT : type;
}

weft_component weft_desc_handle(const weft_component_desc *desc) {
    uint64_t layout = 0;
    if (desc->kind != WEFT_TYPE_STRUCT) {
        layout = weft_key_kind_(desc->kind,
                                kind_has_element(desc->kind) ? type_in_key(desc->element_type, desc->element) : 0,
                                desc->element.id);
    }
    for (size_t i = 0; i < desc->field_count; i++) {
        const weft_field_desc *field = &desc->fields[i];
        layout += weft_key_field_(weft_name_key(field->name), field->offset, type_in_key(field->type, field->nested),
                                  field->count, field->nested.id);
    }
    for (size_t i = 0; i < desc->enumerator_count; i++) {
        const weft_enumerator *enumerator = &desc->enumerators[i];
        layout += weft_key_enumerator_(weft_name_key(enumerator->name), enumerator->value, desc->size);
    }
    return weft_key_finish_(weft_name_key(desc->name), desc->size, desc->alignment, layout);
}

static bool has_field(const weft_component_desc *desc, const weft_field_desc *wanted) {
    for (size_t i = 0; i < desc->field_count; i++) {
        const weft_field_desc *field = &desc->fields[i];
        if (strcmp(field->name, wanted->name) == 0) {
            return field->nested.id == wanted->nested.id && (field->nested.id || field->type == wanted->type) &&
                   field->offset == wanted->offset && field->count == wanted->count;
        }
    }
    return false;
}

static bool has_enumerator(const weft_component_desc *desc, const weft_enumerator *wanted) {
    for (size_t i = 0; i < desc->enumerator_count; i++) {
        const weft_enumerator *enumerator = &desc->enumerators[i];
        if (strcmp(enumerator->name, wanted->name) == 0) {
            return enumerator_bits(enumerator->value, desc->size) == enumerator_bits(wanted->value, desc->size);
        }
    }
    return false;
}

#define OTHER_LAYOUT(error, format, ...)                                                                               \
    ERROR_SET(error, WEFT_ERROR_CONFLICT, "%s is already registered " format " (rename one, or migrate)", __VA_ARGS__)

COLD weft_status weft_desc_check_layout(const wf_type *known, const weft_component_desc *desc, wf_error *error) {
    const weft_component_desc *first = &known->desc;
    const char *name = desc->name;
    if (first->kind != desc->kind) {
        return OTHER_LAYOUT(error, "with the kind %s, not %s", name, weft_field_type_name(first->kind),
                            weft_field_type_name(desc->kind));
    }
    const size_t first_parts = first->field_count + first->enumerator_count;
    const size_t parts = desc->field_count + desc->enumerator_count;
    if (first->size != desc->size || first->alignment != desc->alignment || first_parts != parts) {
        return OTHER_LAYOUT(error, "with size %zu, alignment %zu and %zu %s, not %zu, %zu and %zu", name, first->size,
                            first->alignment, first_parts, kind_is_enum(desc->kind) ? "enumerators" : "fields",
                            desc->size, desc->alignment, parts);
    }
    if (kind_has_element(desc->kind) &&
        (first->element_type != desc->element_type || first->element.id != desc->element.id)) {
        return OTHER_LAYOUT(error, "with another type of element", name);
    }
    for (size_t i = 0; i < desc->field_count; i++) {
        if (!has_field(first, &desc->fields[i])) {
            return OTHER_LAYOUT(error, "with another layout: the field %s differs", name, desc->fields[i].name);
        }
    }
    for (size_t i = 0; i < desc->enumerator_count; i++) {
        if (!has_enumerator(first, &desc->enumerators[i])) {
            return OTHER_LAYOUT(error, "with other values: %s differs", name, desc->enumerators[i].name);
        }
    }
    return WEFT_OK;
}

weft_status weft_desc_check_repeat(const wf_type *known, const weft_component_desc *desc, wf_error *error) {
    const weft_status conflict = WEFT_ERROR_CONFLICT;
    const char *name = desc->name;
    if (strcmp(known->desc.name, name) != 0) {
        return ERROR_SET(error, conflict, "the names %s and %s have the same hash (rename one)", known->desc.name,
                         name);
    }
    if (weft_desc_check_layout(known, desc, error) != WEFT_OK) {
        return error->status;
    }
    if (has_hooks(&desc->hooks) && !known->own_hooks) {
        return ERROR_SET(error, conflict, "%s is already registered without hooks (give them the first time)", name);
    }
    if (desc->relation && !known->desc.relation) {
        return ERROR_SET(error, conflict, "%s is already registered, and not as a relation (say so the first time)",
                         name);
    }
    return WEFT_OK;
}
