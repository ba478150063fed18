#include "reflect/types.h"

#include "base/utf8.h"
#include "reflect/describe.h"

#include <inttypes.h>
#include <weft/detail/key.h>

// The entry of the type with that name's hash, or else the empty one where it belongs.
static uint16_t *name_entry(const wf_types *types, uint64_t hash) {
    for (size_t at = (size_t)hash;; at++) {
        uint16_t *entry = &types->by_name[at & (types->by_name_capacity - 1)];
        if (!*entry || !((types->all[*entry - 1]->handle.id ^ hash) & WEFT_KEY_NAME_MASK_)) {
            return entry;
        }
    }
}

static wf_type *find_by_name_hash(const wf_types *types, uint64_t hash) {
    const uint16_t number = types->count ? *name_entry(types, hash) : 0;
    return number ? types->all[number - 1] : NULL;
}

void weft_types_index_names(wf_types *types) {
    memset(types->by_name, 0, types->by_name_capacity * sizeof *types->by_name);
    for (uint32_t i = 0; i < types->count; i++) {
        *name_entry(types, types->all[i]->handle.id) = (uint16_t)(i + 1);
    }
}

static bool reserve_name(wf_types *types) {
    if (2 * (types->count + 1) <= types->by_name_capacity) {
        return true;
    }
    const uint32_t capacity = MAX(2 * types->by_name_capacity, 32);
    uint16_t *entries = HEAP_NEW(types->heap, uint16_t, capacity);
    if (!entries) {
        return false;
    }
    HEAP_DELETE(types->heap, uint16_t, types->by_name, types->by_name_capacity);
    types->by_name = entries;
    types->by_name_capacity = capacity;
    weft_types_index_names(types);
    return true;
}

const wf_type *weft_types_find(const wf_types *types, weft_component handle) {
    const wf_type *type = handle.id ? find_by_name_hash(types, handle.id) : NULL;
    return type && type->handle.id == handle.id ? type : NULL;
}

const wf_type *weft_types_find_namesake(const wf_types *types, const char *name) {
    return find_by_name_hash(types, weft_name_key(name));
}

const wf_type *weft_types_find_nested(const wf_types *types, weft_component handle) {
    const wf_type *type = weft_types_find(types, handle);
    for (uint32_t i = types->retired_count; !type && i-- > 0;) {
        type = types->retired[i]->handle.id == handle.id ? types->retired[i] : NULL;
    }
    return type;
}

const wf_type *weft_types_find_name(const wf_types *types, const char *name) {
    const wf_type *type = find_by_name_hash(types, weft_name_key(name));
    return type && strcmp(type->desc.name, name) == 0 ? type : NULL;
}

bool weft_is_named(const char *current, const weft_attributes *attributes, const char *name, size_t length) {
    for (const char *const *former = attributes ? attributes->former_names : NULL; former && *former; former++) {
        if (span_is((wf_span){name, length}, *former)) {
            return true;
        }
    }
    return span_is((wf_span){name, length}, current);
}

const wf_type *weft_types_find_former(const wf_types *types, const char *name) {
    const wf_type *type = weft_types_find_name(types, name);
    const size_t length = strlen(name);
    for (uint32_t i = 0; !type && i < types->count; i++) {
        const weft_component_desc *desc = &types->all[i]->desc;
        type = desc->attributes && weft_is_named(desc->name, desc->attributes, name, length) ? types->all[i] : NULL;
    }
    return type;
}

size_t weft_type_find_field(const wf_type *type, const char *name, size_t length) {
    for (size_t i = 0; i < type->desc.field_count; i++) {
        if (weft_is_named(type->desc.fields[i].name, type->desc.fields[i].attributes, name, length)) {
            return i;
        }
    }
    return SIZE_MAX;
}

const char *weft_attribute_find(const weft_attributes *attributes, const char *key) {
    for (const char *const *pair = attributes && key ? attributes->pairs : NULL; pair && pair[0] && pair[1];
         pair += 2) {
        if (strcmp(pair[0], key) == 0) {
            return pair[1];
        }
    }
    return NULL;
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

static void add_required(const wf_type **list, uint32_t *count, const wf_type *type) {
    for (uint32_t i = 0; i < *count; i++) {
        if (list[i] == type) {
            return;
        }
    }
    list[(*count)++] = type;
}

COLD bool weft_required_close(const wf_types *types, const wf_type *type, const wf_closure *staged,
                              const wf_type ***required, uint32_t *required_count) {
    if (!type->desc.required_count) {
        return true;
    }
    const wf_type **list = HEAP_NEW(types->heap, const wf_type *, types->count);
    uint32_t count = 0;
    for (size_t i = 0; list && i < type->desc.required_count; i++) {
        const wf_type *direct = find_by_name_hash(types, type->desc.required[i].id);
        const wf_closure below = staged && staged[direct->index].type
                                     ? staged[direct->index]
                                     : (wf_closure){direct, direct->required, direct->required_count};
        for (uint32_t k = 0; k < below.count; k++) {
            add_required(list, &count, below.required[k]);
        }
        add_required(list, &count, below.type);
    }
    *required = list ? HEAP_NEW(types->heap, const wf_type *, count) : NULL;
    if (*required) {
        *required_count = count;
        memcpy(*required, list, count * sizeof *list);
    }
    HEAP_DELETE(types->heap, const wf_type *, list, types->count);
    return *required != NULL;
}

COLD weft_status weft_types_prepare(wf_types *types, wf_heap *heap, const weft_component_desc *desc, wf_type **type,
                                    wf_error *error) {
    weft_component_desc full = *desc;
    types->heap = heap;
    if (weft_desc_check(types, &full, error) != WEFT_OK) {
        return error->status;
    }
    *type = find_by_name_hash(types, weft_name_key(full.name));
    if (*type) {
        return weft_desc_check_repeat(*type, &full, error);
    }
    if (types->count == WEFT_MAX_COMPONENTS) {
        return ERROR_SET(error, WEFT_ERROR_LIMIT, "cannot register %s: a world holds at most %d types", full.name,
                         WEFT_MAX_COMPONENTS);
    }
    if (ARRAY_RESERVE(heap, types->all, types->capacity, types->count + 1) && reserve_name(types)) {
        if (weft_desc_copy(types, &full, type, error) != WEFT_OK) {
            return error->status;
        }
        if (weft_required_close(types, *type, NULL, &(*type)->required, &(*type)->required_count)) {
            return WEFT_OK;
        }
        weft_type_free(*type, heap);
        *type = NULL;
    }
    return ERROR_SET(error, WEFT_ERROR_OUT_OF_MEMORY, "out of memory registering %s", full.name);
}

void weft_types_insert(wf_types *types, wf_type *type) {
    types->all[types->count++] = type;
    *name_entry(types, type->handle.id) = (uint16_t)types->count;
}

void weft_types_remove_last(wf_types *types) {
    wf_type *type = types->all[types->count - 1];
    // It was entered last, so no other name's search passes over it.
    *name_entry(types, type->handle.id) = 0;
    types->count--;
    weft_type_free(type, types->heap);
}

void weft_type_free(wf_type *type, wf_heap *heap) {
    HEAP_DELETE(heap, const wf_type *, type->required, type->required_count);
    weft_heap_free(heap, type, type->bytes, type->block_alignment);
}

COLD void weft_types_free(wf_types *types, wf_heap *heap) {
    for (uint32_t i = 0; i < types->count; i++) {
        weft_type_free(types->all[i], heap);
    }
    for (uint32_t i = 0; i < types->retired_count; i++) {
        weft_type_free(types->retired[i], heap);
    }
    ARRAY_FREE(heap, types->all, types->capacity);
    ARRAY_FREE(heap, types->retired, types->retired_capacity);
    HEAP_DELETE(heap, uint16_t, types->by_name, types->by_name_capacity);
}
