// flecs' cases for `json-save` and `json-load`.
#include "workloads/scenes.h"

#include <flecs.h>
#include <stdlib.h>

typedef struct described_world {
    ecs_world_t *ecs;
    ecs_entity_t ids[BENCH_WIDE_COUNT];
} described_world;

typedef struct json_state {
    described_world full, empty;
    char *saved;
} json_state;

static described_world create_described_world(void) {
    described_world world = {.ecs = ecs_init()};
    for (int component = 0; component < BENCH_WIDE_COUNT; component++) {
        const ecs_entity_t real = ecs_id(ecs_f32_t);
        const ecs_struct_desc_t vector = {
            .members = {{.name = "x", .type = real}, {.name = "y", .type = real}, {.name = "z", .type = real}}};
        const ecs_struct_desc_t extra = {.members = {{.name = "words", .type = ecs_id(ecs_u32_t), .count = 4}}};
        ecs_struct_desc_t desc = component < BENCH_FIRST_EXTRA ? vector : extra;
        desc.entity = ecs_entity(world.ecs, {.name = bench_wide_names[component], .use_low_id = true});
        world.ids[component] = ecs_struct_init(world.ecs, &desc);
    }
    return world;
}

static void build_worlds(bench_trial *trial) {
    json_state *state = trial->state = bench_allocate(1, sizeof *state);
    *state = (json_state){.full = create_described_world(), .empty = create_described_world()};
    ecs_dim(state->empty.ecs, (int32_t)trial->inputs->entities);
    const described_world *world = &state->full;
    ecs_table_t *table = NULL;
    for (int component = 0; component < BENCH_WIDE_COUNT; component++) {
        table = ecs_table_add_id(world->ecs, table, world->ids[component]);
    }
    for (size_t i = 0; i < trial->inputs->entities; i++) {
        const ecs_entity_t entity = ecs_new_w_table(world->ecs, table);
        for (int component = 0; component < BENCH_WIDE_COUNT; component++) {
            ecs_set_id(world->ecs, entity, world->ids[component], bench_component_size(component),
                       bench_initial_value(trial->inputs, i, component));
        }
    }
}

static void save(bench_trial *trial) {
    json_state *state = trial->state;
    state->saved = ecs_world_to_json(state->full.ecs, NULL);
}

static void build_and_save(bench_trial *trial) {
    build_worlds(trial);
    save(trial);
}

static void load(bench_trial *trial) {
    const json_state *state = trial->state;
    if (!state->saved || !ecs_world_from_json(state->empty.ecs, state->saved, NULL)) {
        bench_fail("flecs cannot load its own JSON");
    }
}

static uint64_t loaded_checksum(bench_trial *trial) {
    const described_world *world = &((json_state *)trial->state)->empty;
    uint64_t checksum = (uint64_t)ecs_count_id(world->ecs, world->ids[BENCH_POSITION]);
    for (int component = 0; component < BENCH_WIDE_COUNT; component++) {
        for (ecs_iter_t it = ecs_each_id(world->ecs, world->ids[component]); ecs_each_next(&it);) {
            for (int32_t i = 0; i < it.count; i++) {
                checksum += bench_scene_hash(component, ecs_get_id(world->ecs, it.entities[i], world->ids[component]));
            }
        }
    }
    return checksum;
}

static uint64_t saved_checksum(bench_trial *trial) {
    load(trial);
    return loaded_checksum(trial);
}

static void free_worlds(bench_trial *trial) {
    json_state *state = trial->state;
    ecs_os_free(state->saved);
    ecs_fini(state->full.ecs);
    ecs_fini(state->empty.ecs);
    free(state);
}

static const bench_steps json_save = {build_worlds, save, saved_checksum, free_worlds};
static const bench_steps json_load = {build_and_save, load, loaded_checksum, free_worlds};

const bench_case bench_flecs_json_cases[] = {
    {"json-save", "flecs", .steps = &json_save},
    {"json-load", "flecs", .steps = &json_load},
    {0},
};
