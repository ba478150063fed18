// Refusing a wrong description, with the cause.
#include "reflect/describe.h"

#include <inttypes.h>

#define WRONG(error, ...) ERROR_SET(error, WEFT_ERROR_INVALID_ARGUMENT, __VA_ARGS__)

// What a message is about: the type, or one of its fields or enumerators. Spelled out only when there is an error.
typedef struct subject {
    const char *type, *part;
} subject;
#define SUBJECT "%s%s%s"
#define SUBJECT_OF(who) (who).type, (who).part ? "." : "", (who).part ? (who).part : ""

weft_status weft_check_name(const char *name, const char *what, wf_error *error) {
    if (!name || !name[0]) {
        return WRONG(error, "%s needs a name", what);
    }
    if (strlen(name) > WEFT_MAX_NAME) {
        return ERROR_SET(error, WEFT_ERROR_LIMIT, "the name of %s, \"%.40s...\", is longer than %d bytes", what, name,
                         WEFT_MAX_NAME);
    }
    return WEFT_OK;
}

static weft_status check_part_name(const char *type, const char *name, const char *what, wf_error *error) {
    if (weft_check_name(name, what, error) != WEFT_OK) {
        weft_text_append(error->message, sizeof error->message, " (in %s)", type);
        return error->status;
    }
    return WEFT_OK;
}

static weft_status check_attributes(subject who, const weft_attributes *attributes, wf_error *error) {
    if (!attributes) {
        return WEFT_OK;
    }
    if (USES_RESERVED(attributes)) {
        return WRONG(error, "the weft_attributes of " SUBJECT " " RESERVED_ADVICE, SUBJECT_OF(who));
    }
    if (!has_range(attributes) && (attributes->min != 0 || attributes->max != 0)) {
        return WRONG(error, SUBJECT " has a range whose min is not below its max (give both)", SUBJECT_OF(who));
    }
    for (const char *const *former = attributes->former_names; former && *former; former++) {
        if (!**former || strlen(*former) > WEFT_MAX_NAME) {
            return ERROR_SET(error, **former ? WEFT_ERROR_LIMIT : WEFT_ERROR_INVALID_ARGUMENT,
                             SUBJECT " has a former name that is empty or longer than %d bytes", SUBJECT_OF(who),
                             WEFT_MAX_NAME);
        }
    }
    for (const char *const *pair = attributes->pairs; pair && *pair; pair += 2) {
        if (!pair[1]) {
            return WRONG(error, SUBJECT " has the key \"%s\" with no value after it", SUBJECT_OF(who), *pair);
        }
    }
    return WEFT_OK;
}

// A name, current or former, that two fields or enumerators both answer to, or NULL.
static const char *shared_name(const char *name, const weft_attributes *attributes, const char *other,
                               const weft_attributes *other_attributes) {
    for (const char *const *former = attributes ? attributes->former_names : NULL; former && *former; former++) {
        if (weft_is_named(other, other_attributes, *former, strlen(*former))) {
            return *former;
        }
    }
    const bool same =
        other_attributes ? weft_is_named(other, other_attributes, name, strlen(name)) : strcmp(name, other) == 0;
    return same ? name : NULL;
}

// Of a field or an element. Gives the registered type, if it is one.
static weft_status check_part_type(const wf_types *types, subject who, weft_field_type type, weft_component handle,
                                   const wf_type **nested, wf_error *error) {
    *nested = weft_types_find(types, handle);
    if (weft_scalar_size(type)) {
        return handle.id ? WRONG(error, SUBJECT " is a %s, so it cannot have a nested type", SUBJECT_OF(who),
                                 weft_field_type_name(type))
                         : WEFT_OK;
    }
    if ((unsigned)type > WEFT_TYPE_OPAQUE_PROXY || (!type && !handle.id)) {
        return WRONG(error, SUBJECT " has no type", SUBJECT_OF(who));
    }
    if (!*nested) {
        return ERROR_SET(error, WEFT_ERROR_UNKNOWN_COMPONENT, SUBJECT ": register the nested type first",
                         SUBJECT_OF(who));
    }
    const weft_component_desc *inner = &(*nested)->desc;
    if (type > WEFT_TYPE_STRUCT && type != inner->kind) {
        return WRONG(error, SUBJECT " is described as %s, but the kind of %s is %s", SUBJECT_OF(who),
                     weft_field_type_name(type), inner->name, weft_field_type_name(inner->kind));
    }
    if (!inner->size) {
        return WRONG(error, SUBJECT " has the tag %s as its type", SUBJECT_OF(who), inner->name);
    }
    if ((*nested)->depth >= WEFT_MAX_NESTING) {
        return ERROR_SET(error, WEFT_ERROR_LIMIT, SUBJECT " nests more than %d types deep", SUBJECT_OF(who),
                         WEFT_MAX_NESTING);
    }
    return WEFT_OK;
}

static size_t field_bytes(const wf_types *types, const weft_field_desc *field) {
    const wf_type *nested = weft_types_find(types, field->nested);
    return nested ? nested->desc.size : weft_scalar_size(field->type);
}

// Hooks and accessors are handed pointers to nested values. Plain bytes are only ever copied, so they may be packed.
static size_t needed_alignment(const weft_field_desc *field, const wf_type *nested) {
    if (!nested) {
        return field->type == WEFT_TYPE_STRING ? _Alignof(weft_string) : 1;
    }
    return nested->managed || nested->has_accessors ? nested->desc.alignment : 1;
}

static weft_status check_field_place(const wf_types *types, const weft_component_desc *desc,
                                     const weft_field_desc *field, wf_error *error) {
    const char *type = desc->name, *name = field->name;
    const size_t size = field_bytes(types, field);
    if (field->offset > desc->size || field_elements(field) > (desc->size - field->offset) / MAX(size, 1)) {
        return WRONG(error, "%s.%s runs past the end of the %zu bytes of its struct", type, name, desc->size);
    }
    const size_t end = field->offset + size * field_elements(field);
    for (const weft_field_desc *other = desc->fields; other < field; other++) {
        const char *shared = shared_name(name, field->attributes, other->name, other->attributes);
        if (shared) {
            return WRONG(error, "%s has two fields named %s, now or formerly", type, shared);
        }
        if (other->offset < end && field->offset < other->offset + field_bytes(types, other) * field_elements(other)) {
            return WRONG(error, "%s.%s overlaps %s.%s", type, name, type, other->name);
        }
    }
    return WEFT_OK;
}

static weft_status check_field(const wf_types *types, const weft_component_desc *desc, const weft_field_desc *field,
                               wf_error *error) {
    const char *type = desc->name, *name = field->name;
    const subject who = {type, name};
    const wf_type *nested;
    if (check_part_name(type, name, "a field", error) != WEFT_OK) {
        return error->status;
    }
    if (USES_RESERVED(field)) {
        return WRONG(error, "the description of %s.%s " RESERVED_ADVICE, type, name);
    }
    if (strpbrk(name, ".[]")) {
        return WRONG(error, "%s: the field name \"%s\" holds '.', '[' or ']', which paths use", type, name);
    }
    if (check_part_type(types, who, field->type, field->nested, &nested, error) != WEFT_OK ||
        check_attributes(who, field->attributes, error) != WEFT_OK) {
        return error->status;
    }
    if ((field->offset | desc->alignment) % needed_alignment(field, nested)) {
        return WRONG(error, "%s.%s is not aligned as %s needs", type, name, nested ? nested->desc.name : "weft_string");
    }
    if (desc->hooks.copy && !desc->hooks.destroy && (nested ? nested->owns_memory : field->type == WEFT_TYPE_STRING)) {
        return WRONG(error, "%s has a copy hook, so it needs a destroy hook to free %s (or drop the copy hook)", type,
                     name);
    }
    return check_field_place(types, desc, field, error);
}

static weft_status check_enumerator(const weft_component_desc *desc, const weft_enumerator *enumerator, bool is_signed,
                                    wf_error *error) {
    const char *type = desc->name, *name = enumerator->name;
    if (check_part_name(type, name, "an enumerator", error) != WEFT_OK ||
        check_attributes((subject){type, name}, enumerator->attributes, error) != WEFT_OK) {
        return error->status;
    }
    if (strchr(name, '|')) {
        return WRONG(error, "%s: the enumerator \"%s\" holds '|', which joins flags", type, name);
    }
    // The top bit of flags is often written as a negative int.
    const int64_t half = desc->size < 8 ? INT64_C(1) << (8 * desc->size - 1) : 0;
    if (half && (enumerator->value < -half || enumerator->value >= (is_signed ? half : 2 * half))) {
        return WRONG(error, "%s.%s is %" PRId64 ", which does not fit in %zu %s bytes", type, name, enumerator->value,
                     desc->size, is_signed ? "signed" : "unsigned");
    }
    for (const weft_enumerator *other = desc->enumerators; other < enumerator; other++) {
        const char *shared = shared_name(name, enumerator->attributes, other->name, other->attributes);
        if (shared) {
            return WRONG(error, "%s has two enumerators named %s, now or formerly", type, shared);
        }
    }
    return WEFT_OK;
}

static weft_status check_enum(weft_component_desc *desc, wf_error *error) {
    if (desc->size > 8 || !is_power_of_two(desc->size)) {
        return WRONG(error, "%s has %zu bytes; an enum or flags has 1, 2, 4 or 8", desc->name, desc->size);
    }
    bool is_signed = false;
    for (size_t i = 0; i < desc->enumerator_count; i++) {
        is_signed |= desc->kind == WEFT_TYPE_ENUM && desc->enumerators[i].value < 0;
    }
    for (size_t i = 0; i < desc->enumerator_count; i++) {
        if (check_enumerator(desc, &desc->enumerators[i], is_signed, error) != WEFT_OK) {
            return error->status;
        }
    }
    desc->element_type = (weft_field_type)((is_signed ? WEFT_TYPE_I8 : WEFT_TYPE_U8) + weft_lowest_bit_(desc->size));
    return WEFT_OK;
}

static weft_status check_accessors(const weft_component_desc *desc, wf_error *error) {
    const weft_accessors none = {0}, *given = desc->accessors ? desc->accessors : &none;
    const char *missing = NULL;
    if (USES_RESERVED(given)) {
        return WRONG(error, "the weft_accessors of %s " RESERVED_ADVICE, desc->name);
    }
    if (desc->kind == WEFT_TYPE_OPAQUE_TEXT) {
        missing = given->get_text && given->set_text ? NULL : "get_text and set_text";
    } else if (desc->kind == WEFT_TYPE_OPAQUE_SEQUENCE) {
        missing = given->count && given->element && given->resize ? NULL : "count, element and resize";
    } else {
        missing = given->get && given->set ? NULL : "get and set";
    }
    return missing ? WRONG(error, "%s is an %s, so it needs the accessors %s", desc->name,
                           weft_field_type_name(desc->kind), missing)
                   : WEFT_OK;
}

static weft_status check_element(const wf_types *types, weft_component_desc *desc, wf_error *error) {
    const char *name = desc->name;
    const wf_type *element;
    if (check_part_type(types, (subject){name, "element"}, desc->element_type, desc->element, &element, error) !=
        WEFT_OK) {
        return error->status;
    }
    desc->element_type = element ? element->desc.kind : desc->element_type;
    if (desc->kind == WEFT_TYPE_VECTOR) {
        if (desc->size != sizeof(weft_vector) || desc->alignment != _Alignof(weft_vector)) {
            return WRONG(error, "%s is a vector, so it must have the size and alignment of weft_vector", name);
        }
        return has_hooks(&desc->hooks) ? WRONG(error, "%s is a vector, which takes no hooks (its elements may)", name)
                                       : WEFT_OK;
    }
    if (desc->kind == WEFT_TYPE_OPAQUE_SEQUENCE) {
        return (element ? element->owns_memory : desc->element_type == WEFT_TYPE_STRING)
                   ? WRONG(error, "%s cannot copy or free the strings or vectors in its elements (use a vector)", name)
                   : WEFT_OK;
    }
    if (element && (element->desc.size > WEFT_MAX_PROXY_SIZE || element->desc.alignment > 16)) {
        return ERROR_SET(error, WEFT_ERROR_LIMIT, "%s: its proxy %s has over %d bytes, or is aligned to more than 16",
                         name, element->desc.name, WEFT_MAX_PROXY_SIZE);
    }
    if (element && (element->hooked || (element->has_entities && element->managed))) {
        return WRONG(error, "%s: its proxy %s has hooks, or has entities and also strings or vectors", name,
                     element->desc.name);
    }
    return WEFT_OK;
}

// Refuses the members that belong to another kind.
static weft_status check_kind(const weft_component_desc *desc, wf_error *error) {
    const weft_field_type kind = desc->kind;
    const char *stray = NULL;
    if (kind < WEFT_TYPE_STRUCT || kind > WEFT_TYPE_OPAQUE_PROXY) {
        return WRONG(error, "%s: %d is not a kind of type (WEFT_TYPE_STRUCT or one after it)", desc->name, (int)kind);
    }
    if (desc->field_count && kind != WEFT_TYPE_STRUCT) {
        stray = "fields";
    } else if (desc->enumerator_count && !kind_is_enum(kind)) {
        stray = "enumerators";
    } else if (desc->accessors && !kind_is_opaque(kind)) {
        stray = "accessors";
    } else if (!kind_has_element(kind) && (desc->element.id || (desc->element_type && !kind_is_enum(kind)))) {
        stray = "an element";
    } else if (kind_is_enum(kind) && has_hooks(&desc->hooks)) {
        stray = "hooks";
    } else if (!desc->size && kind != WEFT_TYPE_STRUCT) {
        stray = "a size of 0";
    }
    return stray ? WRONG(error, "%s is of the kind %s, which cannot have %s", desc->name, weft_field_type_name(kind),
                         stray)
                 : WEFT_OK;
}

static bool starts_with_entity(const weft_component_desc *desc) {
    for (size_t i = 0; i < desc->field_count; i++) {
        if (desc->fields[i].offset == 0) {
            return desc->fields[i].type == WEFT_TYPE_ENTITY && !desc->fields[i].count;
        }
    }
    return false;
}

static weft_status check_links(const wf_types *types, const weft_component_desc *desc, wf_error *error) {
    for (size_t i = 0; i < desc->required_count; i++) {
        if (!weft_types_find(types, desc->required[i])) {
            return ERROR_SET(error, WEFT_ERROR_UNKNOWN_COMPONENT, "%s: register required[%zu] first", desc->name, i);
        }
    }
    if ((unsigned)desc->relation > WEFT_DESTROY_SOURCE) {
        return WRONG(error, "%s: %d is not a weft_relation_policy", desc->name, (int)desc->relation);
    }
    const wf_type *element = weft_types_find(types, desc->element);
    const bool links = desc->kind != WEFT_TYPE_VECTOR ? starts_with_entity(desc)
                       : element                      ? starts_with_entity(&element->desc)
                                                      : desc->element_type == WEFT_TYPE_ENTITY;
    if (desc->relation && !links) {
        return WRONG(error,
                     "%s is a relation, so it must be a struct whose first member is a described weft_entity, or a "
                     "vector of such structs or of weft_entity",
                     desc->name);
    }
    return WEFT_OK;
}

static weft_status check_layout(const weft_component_desc *desc, wf_error *error) {
    const char *name = desc->name;
    if (USES_RESERVED(desc)) {
        return WRONG(error, "the description of %s " RESERVED_ADVICE, name);
    }
    if (!is_power_of_two(desc->alignment)) {
        return WRONG(error, "%s: the alignment %zu is not a power of two", name, desc->alignment);
    }
    if (desc->size > WEFT_MAX_SIZE || desc->alignment > WEFT_MAX_ALIGNMENT) {
        return ERROR_SET(error, WEFT_ERROR_LIMIT, "%s has %zu bytes aligned to %zu; the limits are %d and %d", name,
                         desc->size, desc->alignment, WEFT_MAX_SIZE, WEFT_MAX_ALIGNMENT);
    }
    if (desc->size % desc->alignment) {
        return WRONG(error, "%s: the size %zu is not a multiple of the alignment %zu", name, desc->size,
                     desc->alignment);
    }
    if ((unsigned)desc->storage > WEFT_STORAGE_POOLED) {
        return WRONG(error, "%s: %d is not a weft_storage", name, (int)desc->storage);
    }
    if (!desc->size && has_hooks(&desc->hooks)) {
        return WRONG(error, "%s is a tag, so it has no value for hooks to work on", name);
    }
    if ((desc->field_count && !desc->fields) || (desc->enumerator_count && !desc->enumerators) ||
        (desc->required_count && !desc->required)) {
        return WRONG(error, "%s has a count of fields, enumerators or required components, but no array", name);
    }
    if (desc->field_count > WEFT_MAX_FIELDS || desc->enumerator_count > WEFT_MAX_FIELDS) {
        return ERROR_SET(error, WEFT_ERROR_LIMIT, "%s has more than %d fields or enumerators", name, WEFT_MAX_FIELDS);
    }
    return WEFT_OK;
}

static void fill_in_defaults(weft_component_desc *desc) {
    desc->kind = desc->kind ? desc->kind : WEFT_TYPE_STRUCT;
    if (desc->kind == WEFT_TYPE_VECTOR) {
        desc->size = desc->size ? desc->size : sizeof(weft_vector);
        desc->alignment = desc->alignment ? desc->alignment : _Alignof(weft_vector);
    }
    if (!desc->alignment) {
        desc->alignment = desc->size ? MIN(desc->size & (~desc->size + 1), 16) : 1;
    }
    desc->transient |= desc->attributes && desc->attributes->not_saved;
}

COLD weft_status weft_desc_check(const wf_types *types, weft_component_desc *desc, wf_error *error) {
    fill_in_defaults(desc);
    if (weft_check_name(desc->name, "a component", error) != WEFT_OK || check_layout(desc, error) != WEFT_OK ||
        check_kind(desc, error) != WEFT_OK ||
        check_attributes((subject){desc->name, NULL}, desc->attributes, error) != WEFT_OK ||
        (kind_is_enum(desc->kind) && check_enum(desc, error) != WEFT_OK) ||
        (kind_is_opaque(desc->kind) && check_accessors(desc, error) != WEFT_OK) ||
        (kind_has_element(desc->kind) && check_element(types, desc, error) != WEFT_OK)) {
        return error->status;
    }
    for (size_t i = 0; i < desc->field_count; i++) {
        if (check_field(types, desc, &desc->fields[i], error) != WEFT_OK) {
            return error->status;
        }
    }
    desc->alignment = desc->size ? desc->alignment : 1;
    return check_links(types, desc, error);
}
