// flecs' cases for the rows of prefabs, hierarchies and relations, with each of its two hierarchy storages.
#include "harness/support.h"
#include "peers/flecs_store.h"
#include "workloads/scene.h"

#include <stdlib.h>

// With PARENT_REF, each child also keeps an ecs_ref_t to its parent's transform, in the place of a look-up.
enum { PARENT, PARENT_REF, CHILD_OF };

// Beyond this, a pair for each parent or target would make the run many times longer.
enum { PAIR_LIMIT = 100000 };

typedef struct scene {
    ecs_world_t *ecs;
    int setting;
    ecs_entity_t *entities;
    ecs_entity_t local, global, mesh, ref, position, velocity, prefab;
    ecs_query_t *query;
    bench_forest forest;
} scene;

static scene *open_scene(bench_trial *trial, size_t entities) {
    scene *s = trial->state = bench_allocate(1, sizeof *s);
    *s = (scene){.ecs = ecs_mini(), .setting = trial->setting, .entities = trial->handles};
    s->local = register_component(s->ecs, sizeof(bench_vec3), STORAGE_TABLE);
    s->global = register_component(s->ecs, sizeof(bench_vec3), STORAGE_TABLE);
    s->position = register_component(s->ecs, sizeof(bench_vec3), STORAGE_TABLE);
    s->velocity = register_component(s->ecs, sizeof(bench_vec3), STORAGE_TABLE);
    s->mesh = register_component(s->ecs, sizeof(bench_extra), STORAGE_TABLE);
    s->ref = ecs_component(s->ecs, {.entity = ecs_new_low_id(s->ecs),
                                    .type = {.size = ECS_SIZEOF(ecs_ref_t), .alignment = ECS_ALIGNOF(ecs_ref_t)}});
    ecs_dim(s->ecs, (int32_t)entities);
    return s;
}

static void close_scene(bench_trial *trial) {
    scene *s = trial->state;
    if (s->query) {
        ecs_query_fini(s->query);
    }
    ecs_fini(s->ecs);
    bench_forest_free(&s->forest);
    free(s);
}

static void set_vector(const scene *s, ecs_entity_t entity, ecs_entity_t component, const bench_vec3 *value) {
    ecs_set_id(s->ecs, entity, component, sizeof *value, value);
}

static void keep_ref(const scene *s, ecs_entity_t child, ecs_entity_t parent) {
    const ecs_ref_t ref = ecs_ref_init_id(s->ecs, parent, s->global);
    ecs_set_id(s->ecs, child, s->ref, sizeof ref, &ref);
}

static inline void set_parent(const scene *s, ecs_entity_t child, ecs_entity_t parent) {
    if (s->setting == CHILD_OF) {
        ecs_add_pair(s->ecs, child, EcsChildOf, parent);
        return;
    }
    ecs_set(s->ecs, child, EcsParent, {parent});
    if (s->setting == PARENT_REF) {
        keep_ref(s, child, parent);
    }
}

static uint64_t hash_vectors(const bench_trial *trial, ecs_entity_t component) {
    const scene *s = trial->state;
    uint64_t checksum = 0;
    for (size_t i = 0; i < trial->inputs->entities; i++) {
        checksum += bench_hash(i, 0, ecs_get_id(s->ecs, s->entities[i], component), sizeof(bench_vec3));
    }
    return checksum;
}

// Instances

static void build_prefab(bench_trial *trial) {
    scene *s = open_scene(trial, trial->inputs->entities);
    ecs_add_pair(s->ecs, s->mesh, EcsOnInstantiate, EcsInherit);
    ecs_entity_t nodes[BENCH_PREFAB_NODES];
    for (int i = 0; i < BENCH_PREFAB_NODES; i++) {
        const bench_vec3 local = bench_prefab_local(i);
        nodes[i] = ecs_new_w_id(s->ecs, EcsPrefab);
        set_vector(s, nodes[i], s->local, &local);
        set_vector(s, nodes[i], s->global, &local);
        ecs_set_id(s->ecs, nodes[i], s->mesh, sizeof(bench_extra), &trial->inputs->extra);
        if (i > 0) {
            set_parent(s, nodes[i], nodes[bench_prefab_parent(i)]);
        }
    }
    s->prefab = nodes[0];
}

static void instantiate_all(bench_trial *trial) {
    const scene *s = trial->state;
    const size_t count = trial->inputs->entities / BENCH_PREFAB_NODES;
    const ecs_entity_t *roots = ecs_bulk_new_w_id(s->ecs, ecs_isa(s->prefab), (int32_t)count);
    for (size_t i = 0; i < count; i++) {
        s->entities[i] = roots[i];
    }
}

static void instantiate_each(bench_trial *trial) {
    const scene s = *(scene *)trial->state;
    for (size_t i = 0; i < trial->inputs->entities / BENCH_PREFAB_NODES; i++) {
        s.entities[i] = ecs_new_w_pair(s.ecs, EcsIsA, s.prefab);
    }
}

// NOLINTNEXTLINE(misc-no-recursion): the prefab has three levels.
static uint64_t hash_subtree(const scene *s, size_t instance, ecs_entity_t node, ecs_entity_t parent) {
    uint64_t checksum =
        bench_hash_node(instance, ecs_get_id(s->ecs, node, s->local), ecs_get_id(s->ecs, parent, s->local),
                        ecs_get_id(s->ecs, node, s->global), ecs_get_id(s->ecs, node, s->mesh));
    for (ecs_iter_t it = ecs_children(s->ecs, node); ecs_children_next(&it);) {
        for (int32_t i = 0; i < it.count; i++) {
            checksum += hash_subtree(s, instance, it.entities[i], node);
        }
    }
    return checksum;
}

static uint64_t hash_instances(bench_trial *trial) {
    const scene *s = trial->state;
    uint64_t checksum = 0;
    for (size_t i = 0; i < trial->inputs->entities / BENCH_PREFAB_NODES; i++) {
        checksum += hash_subtree(s, i, s->entities[i], s->entities[i]);
    }
    return checksum;
}

// Trees

static void build_forest(bench_trial *trial) {
    scene *s = open_scene(trial, trial->inputs->entities);
    const bench_forest forest = s->forest = bench_forest_make(trial->inputs);
    for (size_t i = 0; i < trial->inputs->entities; i++) {
        s->entities[i] = ecs_new_w_id(s->ecs, s->global);
        set_vector(s, s->entities[i], s->local, &trial->inputs->positions[i]);
        if (forest.parents[i] != BENCH_NO_PARENT) {
            set_parent(s, s->entities[i], s->entities[forest.parents[i]]);
        }
    }
    // Among a million nodes, some refs that were made while the tables grew give wrong values, so all are made again.
    for (size_t i = 0; s->setting == PARENT_REF && i < trial->inputs->entities; i++) {
        if (forest.parents[i] != BENCH_NO_PARENT) {
            keep_ref(s, s->entities[i], s->entities[forest.parents[i]]);
        }
    }
}

static void create_tree_query(scene *s) {
    ecs_query_desc_t desc = {
        .terms = {{.id = s->global, .inout = EcsOut}, {.id = s->local, .inout = EcsIn}},
        .cache_kind = EcsQueryCacheAuto,
    };
    desc.terms[2] = (ecs_term_t){.inout = EcsIn, .oper = EcsOptional};
    if (s->setting == CHILD_OF) {
        desc.terms[2].id = s->global;
        desc.terms[2].src.id = EcsCascade;
    } else {
        desc.terms[2].id = s->setting == PARENT ? ecs_id(EcsParent) : s->ref;
        desc.group_by = EcsParentDepth;
        desc.flags = EcsQueryGroupByOrdered;
    }
    s->query = ecs_query_init(s->ecs, &desc);
}

static void compose_table(const scene *s, const ecs_iter_t *it) {
    bench_vec3 *restrict globals = ecs_field(it, bench_vec3, 0);
    const bench_vec3 *restrict locals = ecs_field(it, bench_vec3, 1);
    if (!ecs_field_is_set(it, 2)) {
        memcpy(globals, locals, (size_t)it->count * sizeof *globals);
    } else if (s->setting == CHILD_OF) {
        const bench_vec3 parent = *ecs_field(it, bench_vec3, 2);
        for (int32_t i = 0; i < it->count; i++) {
            bench_compose(&globals[i], &locals[i], &parent);
        }
    } else if (s->setting == PARENT) {
        const EcsParent *parents = ecs_field(it, EcsParent, 2);
        for (int32_t i = 0; i < it->count; i++) {
            bench_compose(&globals[i], &locals[i], ecs_get_id(s->ecs, parents[i].value, s->global));
        }
    } else {
        ecs_ref_t *refs = ecs_field(it, ecs_ref_t, 2);
        for (int32_t i = 0; i < it->count; i++) {
            bench_compose(&globals[i], &locals[i], ecs_ref_get_id(s->ecs, &refs[i], s->global));
        }
    }
}

static void propagate_all(bench_trial *trial) {
    const scene s = *(scene *)trial->state;
    for (ecs_iter_t it = ecs_query_iter(s.ecs, s.query); ecs_query_next(&it);) {
        compose_table(&s, &it);
    }
}

static void build_propagated(bench_trial *trial) {
    build_forest(trial);
    create_tree_query(trial->state);
    propagate_all(trial);
}

static void make_moves(const scene *s, size_t first, size_t end) {
    for (const bench_link *move = s->forest.moves + first; move < s->forest.moves + end; move++) {
        set_parent(s, s->entities[move->node], s->entities[move->parent]);
    }
}

static void reparent_all(bench_trial *trial) {
    const scene s = *(scene *)trial->state;
    make_moves(&s, 0, s.forest.move_count);
    // The query comes after the moves, so that they do not pay for keeping its cache.
    create_tree_query(trial->state);
    propagate_all(trial);
}

static void play_frames(bench_trial *trial) {
    const scene *s = trial->state;
    for (size_t frame = 0; frame < BENCH_TIMED_FRAMES; frame++) {
        make_moves(s, bench_first_move(&s->forest, frame), bench_first_move(&s->forest, frame + 1));
        propagate_all(trial);
    }
}

static uint64_t hash_globals(bench_trial *trial) {
    return hash_vectors(trial, ((const scene *)trial->state)->global);
}

// Movers with links, and with a shared velocity

static void create_move_query(scene *s) {
    s->query = ecs_query(
        s->ecs, {.terms = {{.id = s->position}, {.id = s->velocity, .inout = EcsIn}}, .cache_kind = EcsQueryCacheAuto});
}

// The setting is the storage of the relation.
static void build_followers(bench_trial *trial) {
    const bench_inputs *inputs = trial->inputs;
    scene *s = open_scene(trial, 2 * inputs->entities);
    const ecs_entity_t follows = register_component(s->ecs, 0, (flecs_storage)trial->setting);
    ecs_add_id(s->ecs, follows, EcsExclusive);
    ecs_entity_t *targets = trial->spare_handles;
    for (size_t i = 0; i < inputs->entities; i++) {
        targets[i] = ecs_new(s->ecs);
    }
    for (size_t i = 0; i < inputs->entities; i++) {
        s->entities[i] = ecs_new(s->ecs);
        set_vector(s, s->entities[i], s->position, &inputs->positions[i]);
        set_vector(s, s->entities[i], s->velocity, &inputs->velocities[i]);
        ecs_add_pair(s->ecs, s->entities[i], follows, targets[inputs->shuffled.items[i]]);
    }
    create_move_query(s);
}

static void build_sharers(bench_trial *trial) {
    const bench_inputs *inputs = trial->inputs;
    scene *s = open_scene(trial, inputs->entities);
    ecs_add_pair(s->ecs, s->velocity, EcsOnInstantiate, EcsInherit);
    ecs_entity_t prefabs[BENCH_PREFAB_COUNT];
    for (size_t i = 0; i < BENCH_PREFAB_COUNT; i++) {
        prefabs[i] = ecs_new_w_id(s->ecs, EcsPrefab);
        set_vector(s, prefabs[i], s->velocity, bench_prefab_velocity(inputs, i));
    }
    for (size_t i = 0; i < inputs->entities; i++) {
        s->entities[i] = ecs_new_w_pair(s->ecs, EcsIsA, prefabs[inputs->traits[i].kind]);
        set_vector(s, s->entities[i], s->position, &inputs->positions[i]);
    }
    create_move_query(s);
}

static void move_all(bench_trial *trial) {
    const scene *s = trial->state;
    for (ecs_iter_t it = ecs_query_iter(s->ecs, s->query); ecs_query_next(&it);) {
        bench_vec3 *positions = ecs_field(&it, bench_vec3, 0);
        if (ecs_field_is_self(&it, 1)) {
            move_table(positions, ecs_field(&it, bench_vec3, 1), it.count, BENCH_DT);
            continue;
        }
        const bench_vec3 velocity = *ecs_field(&it, bench_vec3, 1);
        for (int32_t i = 0, count = it.count; i < count; i++) {
            bench_move(&positions[i], &velocity, BENCH_DT);
        }
    }
}

TARGET_AVX2 static void move_all_avx2(bench_trial *trial) {
    move_all(trial);
}

static void move_all_widest(bench_trial *trial) {
    (HAS_AVX2() ? move_all_avx2 : move_all)(trial);
}

static uint64_t hash_positions(bench_trial *trial) {
    return hash_vectors(trial, ((const scene *)trial->state)->position);
}

static const bench_steps instantiate = {build_prefab, instantiate_each, hash_instances, close_scene};
static const bench_steps instantiate_bulk = {build_prefab, instantiate_all, hash_instances, close_scene};
static const bench_steps propagate = {build_propagated, propagate_all, hash_globals, close_scene};
static const bench_steps churn = {build_propagated, play_frames, hash_globals, close_scene};
static const bench_steps reparent = {build_forest, reparent_all, hash_globals, close_scene};
static const bench_steps targets = {build_followers, move_all_widest, hash_positions, close_scene};
static const bench_steps shared = {build_sharers, move_all, hash_positions, close_scene};
static const bench_steps shared_avx2 = {build_sharers, move_all_widest, hash_positions, close_scene};

#define LIMITED(storage) .setting = (storage), .max_entities = PAIR_LIMIT

const bench_case bench_flecs_scene_cases[] = {
    {"instantiate", "flecs", "parent", .steps = &instantiate, .setting = PARENT},
    {"instantiate", "flecs", "parent-bulk", .steps = &instantiate_bulk, .setting = PARENT},
    {"instantiate", "flecs", "child-of", .steps = &instantiate, LIMITED(CHILD_OF)},
    {"instantiate", "flecs", "child-of-bulk", .steps = &instantiate_bulk, LIMITED(CHILD_OF)},
    {"propagate", "flecs", "parent", .steps = &propagate, .setting = PARENT},
    {"propagate", "flecs", "parent-ref", .steps = &propagate, .setting = PARENT_REF},
    {"propagate", "flecs", "child-of", .steps = &propagate, LIMITED(CHILD_OF)},
    {"propagate-churn", "flecs", "parent", .steps = &churn, .setting = PARENT},
    {"propagate-churn", "flecs", "parent-ref", .steps = &churn, .setting = PARENT_REF},
    {"propagate-churn", "flecs", "child-of", .steps = &churn, LIMITED(CHILD_OF)},
    {"reparent", "flecs", "parent", .steps = &reparent, .setting = PARENT},
    {"reparent", "flecs", "child-of", .steps = &reparent, LIMITED(CHILD_OF)},
    {"many-targets", "flecs", "dont-fragment", .steps = &targets, LIMITED(STORAGE_DONT_FRAGMENT)},
    {"many-targets", "flecs", "pairs", .steps = &targets, LIMITED(STORAGE_TABLE)},
    {"shared", "flecs", .steps = &shared},
    {"shared", "flecs", "avx2", .steps = &shared_avx2},
    {0},
};
