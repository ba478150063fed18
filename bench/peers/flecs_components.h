#ifndef BENCH_FLECS_COMPONENTS_H
#define BENCH_FLECS_COMPONENTS_H

#include <flecs.h>

/// The ways in which flecs can store a component. Which is best depends on the row, so cases try each.
typedef enum flecs_storage { STORAGE_TABLE, STORAGE_SPARSE, STORAGE_DONT_FRAGMENT } flecs_storage;

/// Registers a component, or a tag if `size` is zero, with one of the low ids that flecs has fast paths for.
static inline ecs_entity_t register_component(ecs_world_t *ecs, size_t size, flecs_storage storage) {
    ecs_entity_t id = ecs_new_low_id(ecs);
    if (size > 0) {
        ecs_component(ecs, {.entity = id, .type = {.size = (ecs_size_t)size, .alignment = ECS_ALIGNOF(uint32_t)}});
    }
    if (storage != STORAGE_TABLE) {
        ecs_add_id(ecs, id, storage == STORAGE_SPARSE ? EcsSparse : EcsDontFragment);
    }
    return id;
}

#endif
