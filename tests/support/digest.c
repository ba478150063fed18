#include "digest.h"

#include <stdlib.h>

#include "random.h"

static const size_t scalar_sizes[] = {[WEFT_TYPE_BOOL] = 1,   [WEFT_TYPE_CHAR] = 1,
                                      [WEFT_TYPE_I8] = 1,     [WEFT_TYPE_I16] = 2,
                                      [WEFT_TYPE_I32] = 4,    [WEFT_TYPE_I64] = 8,
                                      [WEFT_TYPE_U8] = 1,     [WEFT_TYPE_U16] = 2,
                                      [WEFT_TYPE_U32] = 4,    [WEFT_TYPE_U64] = 8,
                                      [WEFT_TYPE_F32] = 4,    [WEFT_TYPE_F64] = 8,
                                      [WEFT_TYPE_ENTITY] = 8, [WEFT_TYPE_STRING] = sizeof(weft_string)};

static uint64_t add_fields(uint64_t digest, const weft_world *world, weft_component component, const char *value);

static uint64_t add_bytes(uint64_t digest, const char *bytes, size_t size) {
    for (size_t at = 0; at < size; at += 8) {
        uint64_t word = 0;
        memcpy(&word, bytes + at, size - at < 8 ? size - at : 8);
        digest = digest_add(digest, word);
    }
    return digest;
}

static uint64_t add_elements(uint64_t digest, const weft_world *world, weft_field_type type, weft_component nested,
                             const char *first, size_t count) {
    const size_t size = nested.id ? weft_component_describe(world, nested)->size : scalar_sizes[type];
    for (size_t i = 0; i < count; i++) {
        const char *at = first + i * size;
        if (type == WEFT_TYPE_STRING) {
            const weft_string *string = (const void *)at;
            digest = add_bytes(digest_add(digest, string->length), string->text, string->length);
        } else {
            digest = nested.id ? add_fields(digest, world, nested, at) : add_bytes(digest, at, size);
        }
    }
    return digest;
}

// By fields, because padding and the pointers in owning values differ from run to run. Opaque types add nothing.
static uint64_t add_fields(uint64_t digest, const weft_world *world, weft_component component, const char *value) {
    const weft_component_desc *desc = weft_component_describe(world, component);
    if (desc->kind == WEFT_TYPE_ENUM || desc->kind == WEFT_TYPE_FLAGS) {
        return add_bytes(digest, value, desc->size);
    }
    if (desc->kind == WEFT_TYPE_VECTOR) {
        weft_vector vector;
        memcpy(&vector, value, sizeof vector);
        return add_elements(digest_add(digest, vector.count), world, desc->element_type, desc->element, vector.items,
                            vector.count);
    }
    for (size_t i = 0; i < desc->field_count; i++) {
        const weft_field_desc *field = &desc->fields[i];
        digest = add_elements(digest, world, field->type, field->nested, value + field->offset,
                              field->count ? field->count : 1);
    }
    return digest;
}

static uint64_t add_value(uint64_t digest, const weft_world *world, weft_component component, const void *value,
                          bool in_place) {
    digest = digest_add(digest_add(digest, component.id), in_place ? (uintptr_t)value : 0);
    return value ? add_fields(digest, world, component, value) : digest;
}

static uint64_t add_entities(uint64_t digest, const weft_world *world, bool in_place) {
    size_t count = weft_entity_count(world);
    size_t type_count = weft_component_count(world);
    weft_entity *entities = calloc(count + 1, sizeof *entities);
    weft_component *components = calloc(type_count + 1, sizeof *components);
    if (!entities || !components) {
        abort();
    }
    digest = digest_add(digest, weft_list_entities(world, entities, count));
    for (size_t i = 0; i < count; i++) {
        digest = digest_add(digest, entities[i].id);
        size_t held = weft_list_components(world, entities[i], components, type_count);
        // In any order: a failed call may sweep dead rows from the page, and with them a component, which reorders it.
        const uint64_t start = digest;
        for (size_t k = 0; k < held; k++) {
            const void *value = weft_get(world, entities[i], components[k]);
            digest += add_value(in_place ? start : digest, world, components[k], value, in_place);
        }
    }
    free(components);
    free(entities);
    return digest;
}

static uint64_t digest_of(const weft_world *world, bool in_place) {
    uint64_t digest = 1;
    for (size_t i = 0; i < weft_component_count(world); i++) {
        weft_component component = weft_component_at(world, i);
        // The scene registers types of its own when it first needs them, even in a call that then fails.
        if (strncmp(weft_component_describe(world, component)->name, "weft.", 5) == 0) {
            continue;
        }
        digest = digest_add(digest, weft_singleton_has(world, component));
        digest = add_value(digest, world, component, weft_singleton_get(world, component), in_place);
    }
    for (size_t i = 0; i < weft_system_count(world); i++) {
        weft_system_info info = {0};
        digest = digest_add(digest, weft_system_get_info(world, weft_system_at(world, i), &info));
        digest = digest_add(digest_add(digest, info.phase.id), info.term_count);
        digest = digest_add(digest_add(digest, info.enabled), info.removed);
    }
    digest = digest_add(digest_add(digest, weft_phase_count(world)), weft_module_count(world));
    return add_entities(digest, world, in_place);
}

uint64_t world_digest(const weft_world *world) {
    return world ? digest_of(world, false) : 0;
}

uint64_t world_digest_in_place(const weft_world *world) {
    return world ? digest_of(world, true) : 0;
}
