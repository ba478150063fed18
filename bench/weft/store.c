// Weft as a bench_store, through its public API and with its default storage.
#include "weft/store.h"

#include <stdlib.h>

enum { GET_MANY_BATCH = 256 };

static void move_one(const weft_step *step, Position *position, const Velocity *velocity) {
    bench_move(position, velocity, step->dt);
}
WEFT_SYSTEM(move_one, WEFT_WRITE(Position), WEFT_READ(Velocity));

static void sum_one(const Toggled *toggled, Sum *sum) {
    sum->value += toggled->value;
}
WEFT_SYSTEM(sum_one, WEFT_READ(Toggled), WEFT_REDUCE(Sum));

static weft_component register_component(weft_world *world, int component) {
    switch (component) {
    case BENCH_POSITION:
        WEFT_REGISTER(world, Position);
        return WEFT_COMPONENT(Position);
    case BENCH_VELOCITY:
        WEFT_REGISTER(world, Velocity);
        return WEFT_COMPONENT(Velocity);
    case BENCH_TOGGLED:
        WEFT_REGISTER(world, Toggled);
        return WEFT_COMPONENT(Toggled);
    default:
        return register_numbered(world, component, bench_component_size(component));
    }
}

static void *open_world(const bench_plan *plan) {
    subject *s = bench_allocate(1, sizeof *s);
    *s = (subject){.world = create_strict_world(), .inputs = plan->inputs, .entities = plan->handles};
    for (int component = 0; component < BENCH_COMPONENT_COUNT; component++) {
        if (bench_set_has(plan->components, component)) {
            s->ids[component] = register_component(s->world, component);
        }
    }
    s->move = WEFT_ADD_SYSTEM(s->world, move_one);
    if (plan->visits_toggled) {
        WEFT_REGISTER(s->world, Sum);
        s->sum_toggled = WEFT_ADD_SYSTEM(s->world, sum_one);
    }
    return s;
}

static void close_world(void *world) {
    weft_world_destroy(((subject *)world)->world);
    free(world);
}

static inline void spawn_one(void *world, size_t index, bench_set components) {
    const subject *s = world;
    weft_value values[BENCH_TOGGLED];
    size_t count = 0;
    for (int component = 0; component < BENCH_TOGGLED; component++) {
        if (bench_set_has(components, component)) {
            const void *data = bench_initial_value(s->inputs, index, component);
            values[count++] = (weft_value){.component = s->ids[component], .data = data};
        }
    }
    s->entities[index] = weft_spawn(s->world, values, count);
}

static void add_one(void *world, size_t index, int component) {
    const subject *s = world;
    weft_set(s->world, s->entities[index], s->ids[component], bench_initial_value(s->inputs, index, component));
}

static const void *find(void *world, size_t index, int component) {
    const subject *s = world;
    if (bench_component_size(component) == 0) {
        return weft_has(s->world, s->entities[index], s->ids[component]) ? s : NULL;
    }
    return weft_get(s->world, s->entities[index], s->ids[component]);
}

static void compact(void *world) {
    weft_compact(((subject *)world)->world);
}

static void shrink(void *world) {
    weft_trim(((subject *)world)->world);
}

static void create(void *world, size_t first, size_t end) {
    const subject s = *(subject *)world;
    for (size_t i = first; i < end; i++) {
        weft_entity entity = weft_create(s.world);
        weft_set(s.world, entity, s.ids[BENCH_POSITION], &s.inputs->positions[i]);
        weft_set(s.world, entity, s.ids[BENCH_VELOCITY], &s.inputs->velocities[i]);
        s.entities[i] = entity;
    }
}

static void spawn(void *world) {
    const subject *s = world;
    WEFT_SPAWN_MANY(s->world, s->inputs->entities, s->entities, WEFT_FROM_ARRAY(Position, s->inputs->positions),
                    WEFT_FROM_ARRAY(Velocity, s->inputs->velocities));
}

static void destroy(void *world, bench_indices indices) {
    const subject s = *(subject *)world;
    for (size_t i = 0; i < indices.count; i++) {
        weft_destroy(s.world, s.entities[indices.items[i]]);
    }
}

static void spawn_wide(void *world, bench_indices indices) {
    for (size_t i = 0; i < indices.count; i++) {
        spawn_one(world, indices.items[i], BENCH_WIDE);
    }
}

static void add_toggled(void *world, bench_indices indices) {
    const subject s = *(subject *)world;
    for (size_t i = 0; i < indices.count; i++) {
        weft_set(s.world, s.entities[indices.items[i]], s.ids[BENCH_TOGGLED], &indices.items[i]);
    }
}

static void remove_toggled(void *world, bench_indices indices) {
    const subject s = *(subject *)world;
    for (size_t i = 0; i < indices.count; i++) {
        weft_remove(s.world, s.entities[indices.items[i]], s.ids[BENCH_TOGGLED]);
    }
}

static uint64_t sum_toggled(void *world) {
    const subject *s = world;
    return run_and_sum(s->world, s->sum_toggled);
}

static uint64_t get(void *world, const void *handles, size_t count) {
    const subject s = *(subject *)world;
    const weft_entity *entities = handles;
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        const Position *position = weft_get(s.world, entities[i], s.ids[BENCH_POSITION]);
        if (position) {
            sum += bench_read(position);
        }
    }
    return sum;
}

static uint64_t get_many(void *world, const void *handles, size_t count) {
    const subject s = *(subject *)world;
    const weft_entity *entities = handles;
    uint64_t sum = 0;
    for (size_t first = 0; first < count; first += GET_MANY_BATCH) {
        const void *positions[GET_MANY_BATCH];
        size_t length = count - first < GET_MANY_BATCH ? count - first : GET_MANY_BATCH;
        if (weft_get_many(s.world, entities + first, length, s.ids[BENCH_POSITION], positions) != length) {
            bench_fail("weft_get_many missed a Position");
        }
        for (size_t i = 0; i < length; i++) {
            sum += bench_read(positions[i]);
        }
    }
    return sum;
}

static void move(void *world, float dt) {
    const subject *s = world;
    weft_run_system(s->world, s->move, dt);
}

const bench_store bench_weft_store = {
    .handle_size = sizeof(weft_entity),
    .open = open_world,
    .close = close_world,
    .spawn_one = spawn_one,
    .add_one = add_one,
    .find = find,
    .compact = compact,
    .shrink = shrink,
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

const bench_case bench_weft_cases[] = {
    {BENCH_STORE_ROWS, BENCH_SUBJECT, .store = &bench_weft_store},
    {"scale-create scale-destroy scale-toggle scale-memory " BENCH_LARGE_ROWS, BENCH_SUBJECT,
     .store = &bench_weft_store},
    {0},
};
