#include "reflect/types.h"

#include "base/hash.h"

#include <inttypes.h>
#include <weft/detail/key.h>

static uint64_t hash_name(const char *name) {
    char padded[WEFT_MAX_NAME + 1] = {0};
    size_t length = MIN(strlen(name), WEFT_MAX_NAME);
    memcpy(padded, name, length);
    return weft_key_text_(padded, length);
}

static wf_type *find_by_name_hash(const wf_types *types, uint64_t hash) {
    return types->count ? keymap_find(&types->by_name, hash & WEFT_KEY_NAME_MASK_) : NULL;
}

const wf_type *weft_types_find(const wf_types *types, weft_component handle) {
    const wf_type *type = find_by_name_hash(types, handle.id);
    return type && type->handle.id == handle.id ? type : NULL;
}

const wf_type *weft_types_find_name(const wf_types *types, const char *name) {
    const wf_type *type = find_by_name_hash(types, hash_name(name));
    return type && strcmp(type->desc.name, name) == 0 ? type : NULL;
}

weft_status weft_types_explain_unknown(const wf_types *types, weft_component handle, const char *name,
                                       wf_error *error) {
    const weft_status status = WEFT_ERROR_UNKNOWN_COMPONENT;
    const wf_type *namesake = find_by_name_hash(types, handle.id);
    if (!handle.id) {
        return ERROR_SET(error, status, "the component handle is null (did its registration fail?)");
    }
    if (namesake) {
        return ERROR_SET(error, status, "%s is registered with another layout (rebuild the code that has the old one)",
                         namesake->desc.name);
    }
    if (name) {
        return ERROR_SET(error, status, "%s is not registered in this world (call WEFT_REGISTER first)", name);
    }
    return ERROR_SET(error, status, "component 0x%" PRIx64 " is not registered in this world", handle.id);
}

weft_status weft_check_name(const char *name, const char *what, wf_error *error) {
    if (!name || !name[0]) {
        return ERROR_SET(error, WEFT_ERROR_INVALID_ARGUMENT, "%s needs a name", what);
    }
    if (strlen(name) > WEFT_MAX_NAME) {
        return ERROR_SET(error, WEFT_ERROR_LIMIT, "the name of %s, \"%.40s...\", is longer than %d bytes", what, name,
                         WEFT_MAX_NAME);
    }
    return WEFT_OK;
}

static size_t field_bytes(const wf_types *types, const weft_field_desc *field) {
    const wf_type *nested = field->type == WEFT_TYPE_STRUCT ? weft_types_find(types, field->nested) : NULL;
    return nested ? nested->desc.size : weft_scalar_size(field->type);
}

static weft_status check_field(const wf_types *types, const weft_component_desc *desc, const weft_field_desc *field,
                               wf_error *error) {
    const weft_status invalid = WEFT_ERROR_INVALID_ARGUMENT;
    if (weft_check_name(field->name, "a field", error) != WEFT_OK) {
        weft_text_append(error->message, sizeof error->message, " (in %s)", desc->name);
        return error->status;
    }
    const char *type = desc->name, *name = field->name;
    if (USES_RESERVED(field)) {
        return ERROR_SET(error, invalid, "the description of %s.%s " RESERVED_ADVICE, type, name);
    }
    if (strpbrk(name, ".[]")) {
        return ERROR_SET(error, invalid, "%s: the field name \"%s\" holds '.', '[' or ']', which paths use", type,
                         name);
    }
    if (field->type == WEFT_TYPE_STRUCT) {
        const wf_type *nested = weft_types_find(types, field->nested);
        if (!nested) {
            return ERROR_SET(error, WEFT_ERROR_UNKNOWN_COMPONENT, "%s.%s: register the nested type first", type, name);
        }
        if (nested->depth >= WEFT_MAX_NESTING) {
            return ERROR_SET(error, WEFT_ERROR_LIMIT, "%s.%s nests more than %d structs deep", type, name,
                             WEFT_MAX_NESTING);
        }
        // Hooks are handed pointers to nested values. Plain bytes are only ever copied, so they may be packed.
        if (nested->managed && (field->offset | desc->alignment) % nested->desc.alignment) {
            return ERROR_SET(error, invalid, "%s.%s is not aligned as %s needs", type, name, nested->desc.name);
        }
    } else if (field->nested.id) {
        return ERROR_SET(error, invalid, "%s.%s has a nested type but is not WEFT_TYPE_STRUCT", type, name);
    }
    size_t size = field_bytes(types, field);
    if (!size) {
        return ERROR_SET(error, invalid, "%s.%s has no type, or a tag as its type", type, name);
    }
    if (field->offset > desc->size || field_elements(field) > (desc->size - field->offset) / size) {
        return ERROR_SET(error, invalid, "%s.%s runs past the end of the %zu bytes of its struct", type, name,
                         desc->size);
    }
    size_t end = field->offset + size * field_elements(field);
    for (const weft_field_desc *other = desc->fields; other < field; other++) {
        if (strcmp(other->name, name) == 0) {
            return ERROR_SET(error, invalid, "%s has two fields named %s", type, name);
        }
        if (other->offset < end && field->offset < other->offset + field_bytes(types, other) * field_elements(other)) {
            return ERROR_SET(error, invalid, "%s.%s overlaps %s.%s", type, name, type, other->name);
        }
    }
    return WEFT_OK;
}

static bool has_hooks(const weft_hooks *hooks) {
    return hooks->construct || hooks->copy || hooks->move || hooks->destroy;
}

static weft_status check_desc(const wf_types *types, const weft_component_desc *desc, wf_error *error) {
    const weft_status invalid = WEFT_ERROR_INVALID_ARGUMENT;
    const char *name = desc->name;
    if (weft_check_name(name, "a component", error) != WEFT_OK) {
        return error->status;
    }
    if (USES_RESERVED(desc)) {
        return ERROR_SET(error, invalid, "the description of %s " RESERVED_ADVICE, name);
    }
    if (!is_power_of_two(desc->alignment)) {
        return ERROR_SET(error, invalid, "%s: the alignment %zu is not a power of two", name, desc->alignment);
    }
    if (desc->size > WEFT_MAX_SIZE || desc->alignment > WEFT_MAX_ALIGNMENT) {
        return ERROR_SET(error, WEFT_ERROR_LIMIT, "%s has %zu bytes aligned to %zu; the limits are %d and %d", name,
                         desc->size, desc->alignment, WEFT_MAX_SIZE, WEFT_MAX_ALIGNMENT);
    }
    if (desc->size % desc->alignment) {
        return ERROR_SET(error, invalid, "%s: the size %zu is not a multiple of the alignment %zu", name, desc->size,
                         desc->alignment);
    }
    if ((unsigned)desc->storage > WEFT_STORAGE_POOLED) {
        return ERROR_SET(error, invalid, "%s: %d is not a weft_storage", name, (int)desc->storage);
    }
    if (!desc->size && has_hooks(&desc->hooks)) {
        return ERROR_SET(error, invalid, "%s is a tag, so it has no value for hooks to work on", name);
    }
    if (desc->field_count && !desc->fields) {
        return ERROR_SET(error, invalid, "%s has a field count but no fields", name);
    }
    for (size_t i = 0; i < desc->field_count; i++) {
        if (check_field(types, desc, &desc->fields[i], error) != WEFT_OK) {
            return error->status;
        }
    }
    return WEFT_OK;
}

static weft_component handle_of(const weft_component_desc *desc) {
    uint64_t layout = 0;
    for (size_t i = 0; i < desc->field_count; i++) {
        const weft_field_desc *field = &desc->fields[i];
        layout += weft_key_field_(hash_name(field->name), field->offset, field->type, field->count, field->nested.id);
    }
    return weft_key_finish_(hash_name(desc->name), desc->size, desc->alignment, layout);
}

static bool has_field(const weft_component_desc *desc, const weft_field_desc *wanted) {
    for (size_t i = 0; i < desc->field_count; i++) {
        const weft_field_desc *field = &desc->fields[i];
        if (strcmp(field->name, wanted->name) == 0) {
            return field->type == wanted->type && field->offset == wanted->offset && field->count == wanted->count &&
                   field->nested.id == wanted->nested.id;
        }
    }
    return false;
}

static weft_status check_repeat(const wf_type *known, const weft_component_desc *desc, wf_error *error) {
    const weft_status conflict = WEFT_ERROR_CONFLICT;
    const weft_component_desc *first = &known->desc;
    if (strcmp(first->name, desc->name) != 0) {
        return ERROR_SET(error, conflict, "the names %s and %s have the same hash (rename one)", first->name,
                         desc->name);
    }
    if (first->size != desc->size || first->alignment != desc->alignment || first->field_count != desc->field_count) {
        return ERROR_SET(error, conflict,
                         "%s is already registered with size %zu, alignment %zu and %zu fields, not %zu, %zu and %zu",
                         desc->name, first->size, first->alignment, first->field_count, desc->size, desc->alignment,
                         desc->field_count);
    }
    for (size_t i = 0; i < desc->field_count; i++) {
        if (!has_field(first, &desc->fields[i])) {
            return ERROR_SET(error, conflict, "%s is already registered with another layout: the field %s differs",
                             desc->name, desc->fields[i].name);
        }
    }
    if (has_hooks(&desc->hooks) && !known->own_hooks) {
        return ERROR_SET(error, conflict, "%s is already registered without hooks (give them the first time)",
                         desc->name);
    }
    return WEFT_OK;
}

static const char *copy_name(char **space, const char *name) {
    size_t size = strlen(name) + 1;
    char *copy = memcpy(*space, name, size);
    *space += size;
    return copy;
}

static void derive_traits(wf_type *type) {
    const weft_hooks *hooks = &type->desc.hooks;
    type->own_hooks = type->managed = has_hooks(hooks);
    type->destroys = hooks->destroy != NULL;
    type->copyable = hooks->copy || !hooks->destroy;
    type->name_hash = weft_hash_bytes(0, type->desc.name, strlen(type->desc.name));
    size_t covered = 0;
    for (size_t i = 0; i < type->desc.field_count; i++) {
        const wf_type *nested = type->nested[i];
        covered += field_elements(&type->desc.fields[i]) * (!nested ? weft_scalar_size(type->desc.fields[i].type)
                                                            : nested->packed ? nested->desc.size
                                                                             : 0);
        type->has_entities |= nested ? nested->has_entities : type->desc.fields[i].type == WEFT_TYPE_ENTITY;
        if (nested) {
            type->depth = MAX(type->depth, nested->depth + 1);
        }
        if (nested && !type->own_hooks) {
            type->managed |= nested->managed;
            type->destroys |= nested->destroys;
            type->copyable &= nested->copyable;
        }
    }
    type->packed = !type->desc.field_count || covered == type->desc.size;
}

static void fill_default(const wf_type *type, char *value) {
    for (size_t i = 0; i < type->desc.field_count; i++) {
        const weft_field_desc *field = &type->desc.fields[i];
        const wf_type *nested = type->nested[i];
        for (size_t element = 0; nested && element < field_elements(field); element++) {
            memcpy(value + field->offset + element * nested->desc.size, nested->desc.default_value, nested->desc.size);
        }
    }
}

static size_t allocation_alignment(const weft_component_desc *desc) {
    return MAX(desc->alignment, _Alignof(wf_type));
}

static wf_type *copy_desc(const wf_types *types, wf_heap *heap, const weft_component_desc *desc) {
    size_t nested_at = sizeof(wf_type) + desc->field_count * sizeof(weft_field_desc);
    size_t default_at = align_up(nested_at + desc->field_count * sizeof(void *), desc->alignment);
    size_t bytes = default_at + desc->size + strlen(desc->name) + 1;
    for (size_t i = 0; i < desc->field_count; i++) {
        bytes += strlen(desc->fields[i].name) + 1;
    }
    wf_type *type = weft_heap_allocate_zeroed(heap, 1, bytes, allocation_alignment(desc));
    if (!type) {
        return NULL;
    }
    weft_field_desc *fields = (weft_field_desc *)(void *)(type + 1);
    char *default_value = (char *)type + default_at, *names = default_value + desc->size;
    type->bytes = bytes;
    type->index = types->count;
    type->handle = handle_of(desc);
    type->nested = (const wf_type **)(void *)((char *)type + nested_at);
    type->desc = *desc;
    type->desc.name = copy_name(&names, desc->name);
    type->desc.fields = fields;
    type->desc.default_value = desc->size ? default_value : NULL;
    for (size_t i = 0; i < desc->field_count; i++) {
        fields[i] = desc->fields[i];
        fields[i].name = copy_name(&names, fields[i].name);
        type->nested[i] = weft_types_find(types, fields[i].nested);
    }
    if (desc->default_value) {
        memcpy(default_value, desc->default_value, desc->size);
    } else {
        fill_default(type, default_value);
    }
    derive_traits(type);
    type->desc.fields = desc->field_count ? fields : NULL;
    return type;
}

weft_status weft_types_prepare(wf_types *types, wf_heap *heap, const weft_component_desc *desc, wf_type **type,
                               wf_error *error) {
    weft_component_desc full = *desc;
    if (!full.alignment) {
        full.alignment = full.size ? MIN(full.size & (~full.size + 1), 16) : 1;
    }
    if (check_desc(types, &full, error) != WEFT_OK) {
        return error->status;
    }
    if (!full.size) {
        full.alignment = 1;
    }
    *type = find_by_name_hash(types, hash_name(full.name));
    if (*type) {
        return check_repeat(*type, &full, error);
    }
    if (types->count == WEFT_MAX_COMPONENTS) {
        return ERROR_SET(error, WEFT_ERROR_LIMIT, "cannot register %s: a world holds at most %d types", full.name,
                         WEFT_MAX_COMPONENTS);
    }
    if (ARRAY_RESERVE(heap, types->all, types->capacity, types->count + 1) &&
        weft_keymap_reserve(&types->by_name, heap, types->count + 1)) {
        *type = copy_desc(types, heap, &full);
    }
    return *type ? WEFT_OK : ERROR_SET(error, WEFT_ERROR_OUT_OF_MEMORY, "out of memory registering %s", full.name);
}

void weft_types_insert(wf_types *types, wf_type *type) {
    types->all[types->count++] = type;
    weft_keymap_insert(&types->by_name, type->handle.id & WEFT_KEY_NAME_MASK_, type);
}

void weft_type_free(wf_type *type, wf_heap *heap) {
    weft_heap_free(heap, type, type->bytes, allocation_alignment(&type->desc));
}

void weft_types_free(wf_types *types, wf_heap *heap) {
    for (uint32_t i = 0; i < types->count; i++) {
        weft_type_free(types->all[i], heap);
    }
    ARRAY_FREE(heap, types->all, types->capacity);
    weft_keymap_free(&types->by_name, heap);
}
