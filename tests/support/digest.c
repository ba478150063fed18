#include "digest.h"

#include <stdlib.h>

#include "random.h"

static const size_t scalar_sizes[] = {
    [WEFT_TYPE_BOOL] = 1, [WEFT_TYPE_CHAR] = 1, [WEFT_TYPE_I8] = 1,     [WEFT_TYPE_I16] = 2,   [WEFT_TYPE_I32] = 4,
    [WEFT_TYPE_I64] = 8,  [WEFT_TYPE_U8] = 1,   [WEFT_TYPE_U16] = 2,    [WEFT_TYPE_U32] = 4,   [WEFT_TYPE_U64] = 8,
    [WEFT_TYPE_F32] = 4,  [WEFT_TYPE_F64] = 8,  [WEFT_TYPE_ENTITY] = 8, [WEFT_TYPE_STRUCT] = 0};

// By fields, because padding and the pointers in owning values differ from run to run.
static uint64_t add_fields(uint64_t digest, const weft_world *world, weft_component component, const char *value) {
    const weft_component_desc *desc = weft_component_describe(world, component);
    for (size_t i = 0; i < desc->field_count; i++) {
        const weft_field_desc *field = &desc->fields[i];
        bool nested = field->type == WEFT_TYPE_STRUCT;
        size_t size = nested ? weft_component_describe(world, field->nested)->size : scalar_sizes[field->type];
        for (size_t element = 0; element < (field->count ? field->count : 1); element++) {
            const char *at = value + field->offset + element * size;
            if (nested) {
                digest = add_fields(digest, world, field->nested, at);
            } else {
                uint64_t word = 0;
                memcpy(&word, at, size);
                digest = digest_add(digest, word);
            }
        }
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
    digest = digest_add(digest, weft_entity_list(world, entities, count));
    for (size_t i = 0; i < count; i++) {
        digest = digest_add(digest, entities[i].id);
        size_t held = weft_entity_components(world, entities[i], components, type_count);
        for (size_t k = 0; k < held; k++) {
            digest = add_value(digest, world, components[k], weft_get(world, entities[i], components[k]), in_place);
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
