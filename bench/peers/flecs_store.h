// flecs' bench_store and its world, for the cases that add systems or observers to it.
#ifndef BENCH_FLECS_STORE_H
#define BENCH_FLECS_STORE_H

#include "peers/avx2.h"
#include "peers/flecs_components.h"
#include "workloads/store.h"

typedef struct flecs_world {
    ecs_world_t *ecs;
    const bench_inputs *inputs;
    ecs_entity_t *entities;
    ecs_entity_t ids[BENCH_COMPONENT_COUNT];
    ecs_query_t *movers;
    ecs_query_t *toggled;
    /// The systems of `commands`.
    ecs_entity_t record_adds, record_removes;
} flecs_world;

extern const bench_store bench_flecs_store;

static inline void move_table(bench_vec3 *restrict positions, const bench_vec3 *restrict velocities, int32_t count,
                              float dt) {
    for (int32_t i = 0; i < count; i++) {
        bench_move(&positions[i], &velocities[i], dt);
    }
}

#endif
