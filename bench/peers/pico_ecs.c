// pico_ecs as a bench_store, with its implementation in this file so that its calls inline.
// It finds entities only through systems, so a world holds them. The bare variant shows what they cost.
#include "harness/case.h"
#include "harness/support.h"
#include "workloads/world.h"

#include <stdlib.h>

// flecs exports a function of this name.
#define ecs_new pico_ecs_new
// Narrower ids and larger blocks than the defaults leave it less to store and fewer cache misses.
#define ECS_ID_TYPE uint32_t
#define PICO_ECS_COMP_BLOCK_SIZE 1024
#define PICO_ECS_IMPLEMENTATION
#include <pico_ecs.h>

enum { WITH_SYSTEMS, BARE, OBSERVED };

typedef struct pico_world {
    ecs_t *ecs;
    const bench_inputs *inputs;
    ecs_entity_t *entities;
    ecs_comp_t ids[BENCH_COMPONENT_COUNT];
    ecs_system_t move;
    ecs_system_t sum_toggled;
    float dt;
    uint64_t sum;
} pico_world;

static ecs_ret_t move_system(ecs_t *ecs, ecs_entity_t *entities, size_t count, void *world) {
    const pico_world w = *(pico_world *)world;
    for (size_t i = 0; i < count; i++) {
        bench_vec3 velocity = *(bench_vec3 *)ecs_get(ecs, entities[i], w.ids[BENCH_VELOCITY]);
        bench_move(ecs_get(ecs, entities[i], w.ids[BENCH_POSITION]), &velocity, w.dt);
    }
    return 0;
}

static ecs_ret_t sum_toggled_system(ecs_t *ecs, ecs_entity_t *entities, size_t count, void *world) {
    pico_world *w = world;
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += *(const uint32_t *)ecs_get(ecs, entities[i], w->ids[BENCH_TOGGLED]);
    }
    w->sum = sum;
    return 0;
}

static void observe_position(ecs_t *ecs, ecs_entity_t entity, ecs_comp_t component, void *world) {
    ((pico_world *)world)->sum += bench_read(ecs_get(ecs, entity, component));
}

// The capacity also sizes a command queue and every component's storage, which then grow only if used. The other
// arrays double, so a small capacity that doubles to just above the count gives the smallest world.
static size_t lean_capacity(size_t entities) {
    size_t capacity = entities;
    while (capacity > 256) {
        capacity = capacity / 2 + 1;
    }
    return capacity;
}

static void *open_world(const bench_plan *plan) {
    size_t entities = plan->inputs->entities;
    pico_world *w = bench_allocate(1, sizeof *w);
    w->ecs = ecs_new(plan->reserves_nothing ? PICO_ECS_COMP_BLOCK_SIZE
                     : plan->is_lean        ? lean_capacity(entities)
                                            : entities,
                     NULL);
    w->inputs = plan->inputs;
    w->entities = plan->handles;
    for (int component = 0; component < BENCH_COMPONENT_COUNT; component++) {
        if (bench_set_has(plan->components, component)) {
            // pico_ecs has no tags, so one byte stands in.
            size_t size = bench_component_size(component);
            bool is_observed = plan->setting == OBSERVED && component == BENCH_POSITION;
            ecs_comp_desc_t observed = {.on_set_cb = observe_position, .udata = w};
            w->ids[component] = ecs_define_component(w->ecs, size > 0 ? size : 1, is_observed ? &observed : NULL);
        }
    }
    if (plan->setting != WITH_SYSTEMS) {
        return w;
    }
    w->move = ecs_define_system(w->ecs, move_system, &(ecs_sys_desc_t){.udata = w});
    ecs_require(w->ecs, w->move, w->ids[BENCH_POSITION]);
    ecs_require(w->ecs, w->move, w->ids[BENCH_VELOCITY]);
    if (plan->visits_toggled) {
        w->sum_toggled = ecs_define_system(w->ecs, sum_toggled_system, &(ecs_sys_desc_t){.udata = w});
        ecs_require(w->ecs, w->sum_toggled, w->ids[BENCH_TOGGLED]);
    }
    return w;
}

static void close_world(void *world) {
    ecs_free(((pico_world *)world)->ecs);
    free(world);
}

// Faster than ecs_set, whose copy has a size that the compiler cannot know.
static inline void set_new(const pico_world *w, ecs_entity_t entity, int component, const void *value) {
    ecs_add(w->ecs, entity, w->ids[component], NULL);
    if (value) {
        memcpy(ecs_get(w->ecs, entity, w->ids[component]), value, bench_component_size(component));
    }
}

static inline void add_one(void *world, size_t index, int component) {
    const pico_world *w = world;
    set_new(w, w->entities[index], component, bench_initial_value(w->inputs, index, component));
}

static inline void spawn_one(void *world, size_t index, bench_set components) {
    const pico_world *w = world;
    w->entities[index] = ecs_create(w->ecs);
    for (int component = 0; component < BENCH_TOGGLED; component++) {
        if (bench_set_has(components, component)) {
            add_one(world, index, component);
        }
    }
}

static inline const void *find_checked(const pico_world *w, ecs_entity_t entity, int component) {
    return ecs_has(w->ecs, entity, w->ids[component]) ? ecs_get(w->ecs, entity, w->ids[component]) : NULL;
}

static const void *find(void *world, size_t index, int component) {
    const pico_world *w = world;
    return find_checked(w, w->entities[index], component);
}

static void create(void *world, size_t first, size_t end) {
    const pico_world w = *(pico_world *)world;
    for (size_t i = first; i < end; i++) {
        ecs_entity_t entity = ecs_create(w.ecs);
        set_new(&w, entity, BENCH_POSITION, &w.inputs->positions[i]);
        set_new(&w, entity, BENCH_VELOCITY, &w.inputs->velocities[i]);
        w.entities[i] = entity;
    }
}

// pico_ecs has no bulk call.
static void spawn(void *world) {
    create(world, 0, ((const pico_world *)world)->inputs->entities);
}

// Inlining everything measures faster here, and slower in the loops that add.
__attribute__((flatten)) static void destroy(void *world, bench_indices indices) {
    const pico_world w = *(pico_world *)world;
    for (size_t i = 0; i < indices.count; i++) {
        ecs_destroy(w.ecs, w.entities[indices.items[i]]);
    }
}

static void spawn_wide(void *world, bench_indices indices) {
    for (size_t i = 0; i < indices.count; i++) {
        spawn_one(world, indices.items[i], BENCH_WIDE);
    }
}

static void add_toggled(void *world, bench_indices indices) {
    const pico_world w = *(pico_world *)world;
    for (size_t i = 0; i < indices.count; i++) {
        set_new(&w, w.entities[indices.items[i]], BENCH_TOGGLED, &indices.items[i]);
    }
}

static void remove_toggled(void *world, bench_indices indices) {
    const pico_world w = *(pico_world *)world;
    for (size_t i = 0; i < indices.count; i++) {
        ecs_remove(w.ecs, w.entities[indices.items[i]], w.ids[BENCH_TOGGLED]);
    }
}

static uint64_t sum_toggled(void *world) {
    pico_world *w = world;
    ecs_run_system(w->ecs, w->sum_toggled, 0);
    return w->sum;
}

// Handles have no generation, so this notices a missing component but not a reused id.
static uint64_t get(void *world, const void *handles, size_t count) {
    const pico_world w = *(pico_world *)world;
    const ecs_entity_t *entities = handles;
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        const bench_vec3 *position = find_checked(&w, entities[i], BENCH_POSITION);
        if (position) {
            sum += bench_read(position);
        }
    }
    return sum;
}

static uint64_t get_many(void *world, const void *handles, size_t count) {
    const pico_world w = *(pico_world *)world;
    const ecs_entity_t *entities = handles;
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += bench_read(ecs_get(w.ecs, entities[i], w.ids[BENCH_POSITION]));
    }
    return sum;
}

static void move(void *world, float dt) {
    pico_world *w = world;
    w->dt = dt;
    ecs_run_system(w->ecs, w->move, 0);
}

static const bench_store store = {
    .handle_size = sizeof(ecs_entity_t),
    .open = open_world,
    .close = close_world,
    .spawn_one = spawn_one,
    .add_one = add_one,
    .find = find,
    .create = create,
    .spawn = spawn,
    .destroy = destroy,
    .spawn_wide = spawn_wide,
    .add_toggled = add_toggled,
    .remove_toggled = remove_toggled,
    .sum_toggled = sum_toggled,
    .get = get,
    .get_many = get_many,
    .move = move,
};

__attribute__((flatten)) static void set_observed(bench_trial *trial) {
    pico_world *world = bench_world_of(trial);
    const pico_world w = *world;
    for (size_t i = 0; i < w.inputs->entities; i++) {
        ecs_set(w.ecs, w.entities[i], w.ids[BENCH_POSITION], &w.inputs->velocities[i]);
    }
    trial->sum = world->sum;
}

static const bench_steps observers = {bench_world_build_movers, set_observed, bench_world_checksum, bench_world_close};

const bench_case bench_pico_ecs_cases[] = {
    {BENCH_STORE_ROWS, "pico_ecs", .store = &store, .setting = WITH_SYSTEMS},
    {"create spawn destroy toggle memory-dense memory-rare", "pico_ecs-bare", .store = &store, .setting = BARE},
    {"observers", "pico_ecs", .store = &store, .steps = &observers, .setting = OBSERVED},
    {BENCH_LARGE_ROWS, "pico_ecs", .store = &store, .setting = WITH_SYSTEMS},
    {0},
};
