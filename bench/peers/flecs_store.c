// flecs as a bench_store: ecs_mini, low component ids and cached queries.
// The setting is the storage of the components that only some entities have: the toggled, the rare and the tags.
#include "peers/flecs_store.h"

#include "harness/case.h"
#include "harness/support.h"

#include <stdlib.h>

static void *open_world(const bench_plan *plan) {
    flecs_world *w = bench_allocate(1, sizeof *w);
    *w = (flecs_world){.ecs = ecs_mini(), .inputs = plan->inputs, .entities = plan->handles};
    for (int component = 0; component < BENCH_COMPONENT_COUNT; component++) {
        if (bench_set_has(plan->components, component)) {
            flecs_storage storage = bench_set_has(BENCH_WIDE, component) ? STORAGE_TABLE : (flecs_storage)plan->setting;
            w->ids[component] = register_component(w->ecs, bench_component_size(component), storage);
        }
    }
    ecs_query_desc_t movers = {
        .terms = {{.id = w->ids[BENCH_POSITION]}, {.id = w->ids[BENCH_VELOCITY], .inout = EcsIn}},
        .cache_kind = EcsQueryCacheAuto,
    };
    w->movers = ecs_query_init(w->ecs, &movers);
    if (plan->visits_toggled) {
        ecs_query_desc_t toggled = {
            .terms = {{.id = w->ids[BENCH_TOGGLED], .inout = EcsIn}},
            .cache_kind = EcsQueryCacheAuto,
        };
        w->toggled = ecs_query_init(w->ecs, &toggled);
    }
    if (!plan->is_lean && !plan->reserves_nothing) {
        ecs_dim(w->ecs, (int32_t)plan->inputs->entities);
    }
    return w;
}

static void close_world(void *world) {
    flecs_world *w = world;
    if (w->toggled) {
        ecs_query_fini(w->toggled);
    }
    ecs_query_fini(w->movers);
    ecs_fini(w->ecs);
    free(w);
}

static ecs_table_t *table_of(const flecs_world *w, bench_set components) {
    ecs_table_t *table = NULL;
    for (int component = 0; component < BENCH_COMPONENT_COUNT; component++) {
        if (bench_set_has(components, component)) {
            table = ecs_table_add_id(w->ecs, table, w->ids[component]);
        }
    }
    return table;
}

// Starting in the final table saves a move for each component.
static inline void spawn_in_table(flecs_world *w, size_t index, ecs_table_t *table, bench_set components) {
    ecs_entity_t entity = ecs_new_w_table(w->ecs, table);
    for (int component = 0; component < BENCH_TOGGLED; component++) {
        if (bench_set_has(components, component)) {
            memcpy(ecs_get_mut_id(w->ecs, entity, w->ids[component]), bench_initial_value(w->inputs, index, component),
                   bench_component_size(component));
        }
    }
    w->entities[index] = entity;
}

static void spawn_one(void *world, size_t index, bench_set components) {
    spawn_in_table(world, index, table_of(world, components), components);
}

static void add_one(void *world, size_t index, int component) {
    flecs_world *w = world;
    const void *value = bench_initial_value(w->inputs, index, component);
    if (value) {
        ecs_set_id(w->ecs, w->entities[index], w->ids[component], bench_component_size(component), value);
    } else {
        ecs_add_id(w->ecs, w->entities[index], w->ids[component]);
    }
}

static const void *find(void *world, size_t index, int component) {
    flecs_world *w = world;
    ecs_entity_t entity = w->entities[index];
    if (!ecs_is_alive(w->ecs, entity) || !ecs_has_id(w->ecs, entity, w->ids[component])) {
        return NULL;
    }
    return bench_component_size(component) > 0 ? ecs_get_id(w->ecs, entity, w->ids[component]) : w;
}

static void shrink(void *world) {
    ecs_shrink(((flecs_world *)world)->ecs);
}

// Faster than ecs_set_id and ecs_ensure_id, which also construct the value or announce the change.
static inline void set_new(ecs_world_t *ecs, ecs_entity_t entity, ecs_entity_t id, size_t size, const void *value) {
    bool is_new;
    memcpy(ecs_emplace_id(ecs, entity, id, size, &is_new), value, size);
}

static void create(void *world, size_t first, size_t end) {
    const flecs_world w = *(flecs_world *)world;
    for (size_t i = first; i < end; i++) {
        ecs_entity_t entity = ecs_new(w.ecs);
        set_new(w.ecs, entity, w.ids[BENCH_POSITION], sizeof(bench_vec3), &w.inputs->positions[i]);
        set_new(w.ecs, entity, w.ids[BENCH_VELOCITY], sizeof(bench_vec3), &w.inputs->velocities[i]);
        w.entities[i] = entity;
    }
}

static void spawn(void *world) {
    flecs_world *w = world;
    ecs_bulk_desc_t bulk = {
        .count = (int32_t)w->inputs->entities,
        .ids = {w->ids[BENCH_POSITION], w->ids[BENCH_VELOCITY]},
        .data = (void *[]){w->inputs->positions, w->inputs->velocities},
    };
    // The array is flecs' own, and changes with the next creation or deletion. All libraries leave the ids with the
    // user.
    memcpy(w->entities, ecs_bulk_init(w->ecs, &bulk), w->inputs->entities * sizeof *w->entities);
}

static void destroy(void *world, bench_indices indices) {
    const flecs_world w = *(flecs_world *)world;
    for (size_t i = 0; i < indices.count; i++) {
        ecs_delete(w.ecs, w.entities[indices.items[i]]);
    }
}

static void spawn_wide(void *world, bench_indices indices) {
    ecs_table_t *table = table_of(world, BENCH_WIDE);
    for (size_t i = 0; i < indices.count; i++) {
        spawn_in_table(world, indices.items[i], table, BENCH_WIDE);
    }
}

static void add_toggled(void *world, bench_indices indices) {
    const flecs_world w = *(flecs_world *)world;
    for (size_t i = 0; i < indices.count; i++) {
        set_new(w.ecs, w.entities[indices.items[i]], w.ids[BENCH_TOGGLED], sizeof(uint32_t), &indices.items[i]);
    }
}

static void remove_toggled(void *world, bench_indices indices) {
    const flecs_world w = *(flecs_world *)world;
    for (size_t i = 0; i < indices.count; i++) {
        ecs_remove_id(w.ecs, w.entities[indices.items[i]], w.ids[BENCH_TOGGLED]);
    }
}

static uint64_t sum_toggled(void *world) {
    const flecs_world *w = world;
    uint64_t sum = 0;
    ecs_iter_t it = ecs_query_iter(w->ecs, w->toggled);
    while (ecs_query_next(&it)) {
        int32_t count = it.count;
        if (it.row_fields) {
            for (int32_t i = 0; i < count; i++) {
                sum += *ecs_field_at(&it, uint32_t, 0, i);
            }
        } else {
            const uint32_t *values = ecs_field(&it, uint32_t, 0);
            for (int32_t i = 0; i < count; i++) {
                sum += values[i];
            }
        }
    }
    return sum;
}

// A release build of ecs_get_id takes the handle on trust.
static uint64_t get(void *world, const void *handles, size_t count) {
    const flecs_world w = *(flecs_world *)world;
    const ecs_entity_t *entities = handles;
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        const bench_vec3 *position =
            ecs_is_alive(w.ecs, entities[i]) ? ecs_get_id(w.ecs, entities[i], w.ids[BENCH_POSITION]) : NULL;
        if (position) {
            sum += bench_read(position);
        }
    }
    return sum;
}

static uint64_t get_many(void *world, const void *handles, size_t count) {
    const flecs_world w = *(flecs_world *)world;
    const ecs_entity_t *entities = handles;
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += bench_read(ecs_get_id(w.ecs, entities[i], w.ids[BENCH_POSITION]));
    }
    return sum;
}

static void move(void *world, float dt) {
    const flecs_world *w = world;
    ecs_iter_t it = ecs_query_iter(w->ecs, w->movers);
    while (ecs_query_next(&it)) {
        move_table(ecs_field(&it, bench_vec3, 0), ecs_field(&it, bench_vec3, 1), it.count, dt);
    }
}

TARGET_AVX2 static void move_avx2(void *world, float dt) {
    move(world, dt);
}

static void move_widest(void *world, float dt) {
    (HAS_AVX2() ? move_avx2 : move)(world, dt);
}

#define STORE_WITH(move_function)                                                                                      \
    {                                                                                                                  \
        .handle_size = sizeof(ecs_entity_t), .open = open_world, .close = close_world, .spawn_one = spawn_one,         \
        .add_one = add_one, .find = find, .shrink = shrink, .create = create, .spawn = spawn, .destroy = destroy,      \
        .spawn_wide = spawn_wide, .add_toggled = add_toggled, .remove_toggled = remove_toggled,                        \
        .sum_toggled = sum_toggled, .get = get, .get_many = get_many, .move = (move_function),                         \
    }

const bench_store bench_flecs_store = STORE_WITH(move);
static const bench_store avx2_store = STORE_WITH(move_widest);

#define FRAME_ROWS "frame-calm frame-busy frame-storm"
#define OCCASIONAL_COMPONENT_ROWS "toggle memory-rare " FRAME_ROWS

const bench_case bench_flecs_cases[] = {
    {BENCH_STORE_ROWS, "flecs", .store = &bench_flecs_store, .setting = STORAGE_TABLE},
    {"dense kinds scattered compacted signatures " FRAME_ROWS, "flecs", "avx2", .store = &avx2_store,
     .setting = STORAGE_TABLE},
    {OCCASIONAL_COMPONENT_ROWS, "flecs", "sparse", .store = &avx2_store, .setting = STORAGE_SPARSE},
    {OCCASIONAL_COMPONENT_ROWS, "flecs", "dont-fragment", .store = &avx2_store, .setting = STORAGE_DONT_FRAGMENT},
    {"signatures", "flecs-dont-fragment", .store = &avx2_store, .setting = STORAGE_DONT_FRAGMENT},
    {BENCH_LARGE_ROWS, "flecs", .store = &avx2_store, .setting = STORAGE_TABLE},
    {"stall-add", "flecs", "dont-fragment", .store = &avx2_store, .setting = STORAGE_DONT_FRAGMENT},
    {0},
};
