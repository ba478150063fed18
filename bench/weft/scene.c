// Weft's cases for the rows of prefabs, hierarchies and relations.
#include "workloads/scene.h"
#include "weft/common.h"

#include <stdlib.h>

typedef bench_vec3 Local;
typedef bench_vec3 Global;
typedef bench_extra Mesh;
typedef struct Follows {
    weft_entity target;
} Follows;
WEFT_REFLECT(Local, x, y, z);
WEFT_REFLECT(Global, x, y, z);
WEFT_REFLECT(Mesh, words);
WEFT_REFLECT(Follows, target, WEFT_RELATION(WEFT_DROP_LINK));

typedef struct scene {
    weft_world *world;
    weft_entity *entities;
    weft_entity prefab;
    weft_system system;
    bench_forest forest;
} scene;

static scene *open_scene(bench_trial *trial) {
    scene *s = trial->state = bench_allocate(1, sizeof *s);
    *s = (scene){.world = create_strict_world(), .entities = trial->handles};
    WEFT_REGISTER(s->world, Position, Velocity, Local, Global, Mesh, Follows);
    return s;
}

static void close_scene(bench_trial *trial) {
    scene *s = trial->state;
    weft_world_destroy(s->world);
    bench_forest_free(&s->forest);
    free(s);
}

static void run_system(bench_trial *trial) {
    const scene *s = trial->state;
    weft_run_system(s->world, s->system, BENCH_DT);
}

static uint64_t hash_vectors(const bench_trial *trial, weft_component component) {
    const scene *s = trial->state;
    uint64_t checksum = 0;
    for (size_t i = 0; i < trial->inputs->entities; i++) {
        checksum += bench_hash(i, 0, weft_get(s->world, s->entities[i], component), sizeof(bench_vec3));
    }
    return checksum;
}

// Instances

static void build_prefab(bench_trial *trial) {
    scene *s = open_scene(trial);
    weft_entity nodes[BENCH_PREFAB_NODES];
    for (int i = 0; i < BENCH_PREFAB_NODES; i++) {
        const Local local = bench_prefab_local(i);
        nodes[i] = WEFT_PREFAB(s->world, NULL, WEFT_FROM(Local, &local), WEFT_FROM(Global, &local),
                               WEFT_FROM(Mesh, &trial->inputs->extra));
        WEFT_SHARE(s->world, nodes[i], Mesh);
    }
    for (int i = 1; i < BENCH_PREFAB_NODES; i++) {
        weft_set_parent(s->world, nodes[i], nodes[bench_prefab_parent(i)]);
    }
    s->prefab = nodes[0];
}

static void instantiate_all(bench_trial *trial) {
    const scene *s = trial->state;
    weft_instantiate_many(s->world, s->prefab, trial->inputs->entities / BENCH_PREFAB_NODES, NULL, 0, s->entities);
}

static void instantiate_each(bench_trial *trial) {
    const scene s = *(scene *)trial->state;
    for (size_t i = 0; i < trial->inputs->entities / BENCH_PREFAB_NODES; i++) {
        s.entities[i] = weft_instantiate(s.world, s.prefab, NULL, 0);
    }
}

static uint64_t hash_instances(bench_trial *trial) {
    const scene *s = trial->state;
    uint64_t checksum = 0;
    for (size_t i = 0; i < trial->inputs->entities / BENCH_PREFAB_NODES; i++) {
        WEFT_EACH_IN_TREE (s->world, s->entities[i], node) {
            const weft_entity parent = weft_get_parent(s->world, node);
            checksum += bench_hash_node(i, WEFT_GET(s->world, node, Local),
                                        WEFT_GET(s->world, parent.id ? parent : node, Local),
                                        WEFT_GET(s->world, node, Global), WEFT_GET(s->world, node, Mesh));
        }
    }
    return checksum;
}

// Trees

static void compose(Global *global, const Local *local, const Global *parent) {
    bench_compose(global, local, parent);
}
WEFT_SYSTEM(compose, WEFT_WRITE(Global), WEFT_READ(Local), WEFT_PARENT(Global));

static void build_forest(bench_trial *trial) {
    scene *s = open_scene(trial);
    const bench_forest forest = s->forest = bench_forest_make(trial->inputs);
    s->system = WEFT_ADD_SYSTEM(s->world, compose);
    for (size_t i = 0; i < trial->inputs->entities; i++) {
        const Local *local = &trial->inputs->positions[i];
        const uint32_t parent = forest.parents[i];
        s->entities[i] = parent == BENCH_NO_PARENT ? WEFT_SPAWN(s->world, WEFT_FROM(Local, local), Global)
                                                   : WEFT_SPAWN(s->world, WEFT_FROM(Local, local), Global,
                                                                (weft_parent, s->entities[parent]));
    }
}

static void build_propagated(bench_trial *trial) {
    build_forest(trial);
    run_system(trial);
}

static void make_moves(const scene *s, size_t first, size_t end) {
    for (const bench_link *move = s->forest.moves + first; move < s->forest.moves + end; move++) {
        weft_set_parent(s->world, s->entities[move->node], s->entities[move->parent]);
    }
}

// A move leaves work for the next pass, so that is on the clock too.
static void reparent_all(bench_trial *trial) {
    const scene s = *(scene *)trial->state;
    make_moves(&s, 0, s.forest.move_count);
    run_system(trial);
}

static void play_frames(bench_trial *trial) {
    const scene *s = trial->state;
    for (size_t frame = 0; frame < BENCH_TIMED_FRAMES; frame++) {
        make_moves(s, bench_first_move(&s->forest, frame), bench_first_move(&s->forest, frame + 1));
        run_system(trial);
    }
}

static uint64_t hash_globals(bench_trial *trial) {
    return hash_vectors(trial, WEFT_COMPONENT(Global));
}

// Movers with links, and with a shared velocity

enum { WITH, WITHOUT };

static void move_in_scene(const weft_step *step, Position *position, const Velocity *velocity) {
    bench_move(position, velocity, step->dt);
}
WEFT_SYSTEM(move_in_scene, WEFT_WRITE(Position), WEFT_READ(Velocity));

static void build_followers(bench_trial *trial) {
    scene *s = open_scene(trial);
    const bench_inputs *inputs = trial->inputs;
    weft_entity *targets = trial->spare_handles;
    s->system = WEFT_ADD_SYSTEM(s->world, move_in_scene);
    weft_spawn_many(s->world, inputs->entities, NULL, 0, targets);
    for (size_t i = 0; i < inputs->entities; i++) {
        const Follows link = {targets[inputs->shuffled.items[i]]};
        const weft_value values[] = {{.component = WEFT_COMPONENT(Position), .data = &inputs->positions[i]},
                                     {.component = WEFT_COMPONENT(Velocity), .data = &inputs->velocities[i]},
                                     {.component = WEFT_COMPONENT(Follows), .data = &link}};
        s->entities[i] = weft_spawn(s->world, values, trial->setting == WITH ? 3 : 2);
    }
}

static void build_sharers(bench_trial *trial) {
    scene *s = open_scene(trial);
    const bench_inputs *inputs = trial->inputs;
    s->system = WEFT_ADD_SYSTEM(s->world, move_in_scene);
    weft_entity prefabs[BENCH_PREFAB_COUNT];
    for (size_t i = 0; i < BENCH_PREFAB_COUNT; i++) {
        prefabs[i] = WEFT_PREFAB(s->world, NULL, Position, WEFT_FROM(Velocity, bench_prefab_velocity(inputs, i)));
        weft_prefab_share(s->world, prefabs[i], WEFT_COMPONENT(Velocity), trial->setting == WITH);
    }
    for (size_t i = 0; i < inputs->entities; i++) {
        s->entities[i] =
            WEFT_INSTANTIATE(s->world, prefabs[inputs->traits[i].kind], WEFT_FROM(Position, &inputs->positions[i]));
    }
}

static void build_unlinked(bench_trial *trial) {
    const scene *s = open_scene(trial);
    WEFT_SPAWN_MANY(s->world, trial->inputs->entities, s->entities, Position);
}

static void link_block(bench_trial *trial) {
    const scene *s = trial->state;
    for (size_t i = 0; i < trial->block.count; i++) {
        const uint32_t index = trial->block.items[i];
        WEFT_SET(s->world, s->entities[index], Follows, s->entities[(index + 1) % trial->inputs->entities]);
    }
}

static uint64_t hash_positions(bench_trial *trial) {
    return hash_vectors(trial, WEFT_COMPONENT(Position));
}

static const bench_steps instantiate = {build_prefab, instantiate_all, hash_instances, close_scene};
static const bench_steps instantiate_singly = {build_prefab, instantiate_each, hash_instances, close_scene};
static const bench_steps propagate = {build_forest, run_system, hash_globals, close_scene};
static const bench_steps churn = {build_propagated, play_frames, hash_globals, close_scene};
static const bench_steps reparent = {build_propagated, reparent_all, hash_globals, close_scene};
static const bench_steps targets = {build_followers, run_system, hash_positions, close_scene};
static const bench_steps linking = {build_unlinked, link_block, hash_positions, close_scene};
static const bench_steps shared = {build_sharers, run_system, hash_positions, close_scene};

const bench_case bench_weft_scene_cases[] = {
    {"instantiate", BENCH_SUBJECT, .steps = &instantiate},
    {"instantiate", "weft-one-by-one", .steps = &instantiate_singly},
    {"propagate", BENCH_SUBJECT, .steps = &propagate},
    {"propagate-churn", BENCH_SUBJECT, .steps = &churn},
    {"reparent", BENCH_SUBJECT, .steps = &reparent},
    {"many-targets", BENCH_SUBJECT, .steps = &targets, .setting = WITH},
    {"many-targets", "weft-no-links", .steps = &targets, .setting = WITHOUT},
    {"shared", BENCH_SUBJECT, .steps = &shared, .setting = WITH},
    {"shared", "weft-owned", .steps = &shared, .setting = WITHOUT},
    {"stall-link", BENCH_SUBJECT, .steps = &linking, .max_entities = 1000000},
    {0},
};
