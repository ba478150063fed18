// Weft's cases for `parallel`, `seven-systems` and `small-threads`. The setting is the number of threads.
#include "workloads/particles.h"
#include "weft/common.h"

typedef bench_vec4 Place, Speed, Force, Heat, Colour;
WEFT_REFLECT(Place, lanes);
WEFT_REFLECT(Speed, lanes);
WEFT_REFLECT(Force, lanes);
WEFT_REFLECT(Heat, lanes);
WEFT_REFLECT(Colour, lanes);

WEFT_SYSTEM(bench_stir, WEFT_WRITE(Place));

WEFT_SYSTEM(bench_resist, WEFT_WRITE(Force), WEFT_READ(Speed));
WEFT_SYSTEM(bench_attract, WEFT_WRITE(Force), WEFT_READ(Place));
WEFT_SYSTEM(bench_accelerate, WEFT_WRITE(Speed), WEFT_READ(Force));
WEFT_SYSTEM(bench_advance, WEFT_WRITE(Place), WEFT_READ(Speed));
WEFT_SYSTEM(bench_warm, WEFT_WRITE(Heat), WEFT_READ(Speed));
WEFT_SYSTEM(bench_glow, WEFT_WRITE(Colour), WEFT_READ(Heat));
WEFT_SYSTEM(bench_shade, WEFT_WRITE(Colour), WEFT_READ(Place));

static weft_component component_of(int part) {
    const weft_component components[BENCH_PARTICLE_PARTS] = {
        [BENCH_PLACE] = WEFT_COMPONENT(Place),   [BENCH_SPEED] = WEFT_COMPONENT(Speed),
        [BENCH_FORCE] = WEFT_COMPONENT(Force),   [BENCH_HEAT] = WEFT_COMPONENT(Heat),
        [BENCH_COLOUR] = WEFT_COMPONENT(Colour),
    };
    return components[part];
}

static weft_world *build_particles(bench_trial *trial, int parts) {
    weft_world *world = trial->state = create_strict_world();
    WEFT_REGISTER(world, Place, Speed, Force, Heat, Colour);
    weft_threads_set(world, &(weft_threads_desc){.count = (uint32_t)trial->setting});
    bench_vec4 value;
    weft_value values[BENCH_PARTICLE_PARTS];
    for (int part = 0; part < parts; part++) {
        values[part] = (weft_value){.component = component_of(part), .data = &value};
    }
    weft_entity *entities = trial->handles;
    for (size_t i = 0; i < trial->inputs->entities; i++) {
        value = bench_particle_value(trial->inputs, i);
        entities[i] = weft_spawn(world, values, (size_t)parts);
    }
    return world;
}

static void build_heavy(bench_trial *trial) {
    WEFT_ADD_SYSTEM(build_particles(trial, 1), bench_stir);
}

static void build_light(bench_trial *trial) {
    weft_world *world = build_particles(trial, BENCH_PARTICLE_PARTS);
    WEFT_ADD_SYSTEM(world, bench_resist);
    WEFT_ADD_SYSTEM(world, bench_attract);
    WEFT_ADD_SYSTEM(world, bench_accelerate);
    WEFT_ADD_SYSTEM(world, bench_advance);
    WEFT_ADD_SYSTEM(world, bench_warm);
    WEFT_ADD_SYSTEM(world, bench_glow);
    WEFT_ADD_SYSTEM(world, bench_shade);
}

static void run_frame(bench_trial *trial) {
    weft_progress(trial->state, BENCH_DT);
}

static uint64_t checksum(bench_trial *trial) {
    const weft_entity *entities = trial->handles;
    uint64_t sum = 0;
    for (int part = 0; part < BENCH_PARTICLE_PARTS; part++) {
        for (size_t i = 0; i < trial->inputs->entities; i++) {
            const bench_vec4 *value = weft_get(trial->state, entities[i], component_of(part));
            sum += value ? bench_hash(i, part, value, sizeof *value) : 0;
        }
    }
    return sum;
}

static void destroy_world(bench_trial *trial) {
    weft_world_destroy(trial->state);
}

static const bench_steps heavy = {build_heavy, run_frame, checksum, destroy_world};
static const bench_steps light = {build_light, run_frame, checksum, destroy_world};

const bench_case bench_weft_particle_cases[] = {
    {"parallel", BENCH_SUBJECT, .steps = &heavy, .setting = BENCH_THREADS},
    {"parallel", "weft-one-thread", .steps = &heavy, .setting = 1},
    {"seven-systems", BENCH_SUBJECT, .steps = &light, .setting = 1},
    {"small-threads", BENCH_SUBJECT, .steps = &light, .setting = BENCH_THREADS},
    {"small-threads", "weft-one-thread", .steps = &light, .setting = 1},
    {0},
};
