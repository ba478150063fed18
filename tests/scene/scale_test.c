// Deep trees on a small stack, and memory under churn.
#include <pthread.h>

#include "stage.h"

enum { DEPTH = 100000, STACK_BYTES = 256 * 1024 };
static weft_entity chain[DEPTH];

static void *call_body(void *body) {
    (*(void (**)(weft_world *))body)(fixture.world);
    return NULL;
}

// Anything quadratic would take hours, so the timeout tests the cost.
#define SMALL_STACK_TEST(suite, name)                                                                                  \
    static void suite##_##name##_body(weft_world *world);                                                              \
    Test(suite, name, .timeout = 120) {                                                                                \
        stage_open();                                                                                                  \
        run_on_small_stack(suite##_##name##_body);                                                                     \
        run_on_small_stack(close_world);                                                                               \
    }                                                                                                                  \
    static void suite##_##name##_body(weft_world *world)

static void run_on_small_stack(void (*body)(weft_world *)) {
    pthread_attr_t attributes;
    pthread_t thread;
    ASSERT_TRUE(!pthread_attr_init(&attributes) && !pthread_attr_setstacksize(&attributes, STACK_BYTES));
    ASSERT_TRUE(!pthread_create(&thread, &attributes, call_body, &body) && !pthread_join(thread, NULL));
    pthread_attr_destroy(&attributes);
}

static void close_world(weft_world *world) {
    (void)world;
    fixture_close();
}

// Upwards, each parent is in a later row than its child, so that each node is a level of its own.
static weft_entity make_chain(weft_world *world, bool upwards) {
    ASSERT_OK(WEFT_SPAWN_MANY(world, DEPTH, chain, Health));
    for (size_t i = 1; i < DEPTH; i++) {
        ASSERT_OK(weft_set_parent(world, chain[i - upwards], chain[i - !upwards]));
    }
    return chain[upwards ? DEPTH - 1 : 0];
}

static weft_entity assert_chain(const weft_world *world, weft_entity root) {
    size_t count = 0;
    weft_entity last = {0};
    WEFT_EACH_IN_TREE (world, root, node) {
        count += weft_get_parent(world, node).id == last.id;
        last = node;
    }
    ASSERT_EQUAL(count, DEPTH);
    return last;
}

static void count_depth(const Health *parent, Health *health) {
    health->current = parent ? parent->current + 1 : 1;
}
WEFT_SYSTEM(count_depth, WEFT_PARENT(Health), WEFT_WRITE(Health));

SMALL_STACK_TEST(scale, a_deep_chain_is_walked_passed_switched_and_destroyed) {
    static char path[DEPTH * 10];
    const weft_entity root = make_chain(world, true), leaf = assert_chain(world, root);
    ADD_SYSTEM(count_depth);
    ASSERT_OK(weft_progress(world, 1));
    ASSERT_EQUAL(WEFT_GET(world, leaf, Health)->current, DEPTH);
    ASSERT_TRUE(weft_get_path(world, leaf, path, sizeof path) < sizeof path);
    ASSERT_SAME(weft_find_path(world, WEFT_NULL_ENTITY, path), leaf);
    ASSERT_FAILS(weft_set_parent(world, root, leaf), WEFT_ERROR_CYCLE);
    ASSERT_OK(weft_enable(world, root, false));
    ASSERT_TRUE(WEFT_HAS(world, leaf, weft_disabled));
    ASSERT_OK(weft_destroy(world, root));
    ASSERT_EQUAL(weft_entity_count(world), 0);
}

SMALL_STACK_TEST(scale, a_deep_chain_is_cloned_and_ends_with_the_world) {
    const weft_entity root = make_chain(world, false);
    ASSERT_OK(WEFT_SET(world, root, Target, chain[DEPTH - 1]));
    const weft_entity copy = weft_clone(world, root);
    ASSERT_SAME(WEFT_GET(world, copy, Target)->entity, assert_chain(world, copy));
}

SMALL_STACK_TEST(scale, a_deep_prefab_is_instantiated_and_loses_its_nodes) {
    const weft_entity prefab = make_chain(world, false);
    ASSERT_OK(WEFT_ADD(world, prefab, weft_prefab));
    const weft_entity instance = WEFT_INSTANTIATE(world, prefab);
    ASSERT_SAME(weft_get_prefab(world, assert_chain(world, instance)), chain[DEPTH - 1]);
    ASSERT_OK(weft_destroy(world, chain[1]));
    ASSERT_EQUAL(weft_entity_count(world), 2);
}

SMALL_STACK_TEST(scale, a_long_cascade_of_sources_is_destroyed) {
    ASSERT_OK(WEFT_SPAWN_MANY(world, DEPTH, chain, Health));
    for (size_t i = 1; i < DEPTH; i++) {
        ASSERT_OK(WEFT_LINK(world, chain[i - 1], OwnedBy, chain[i]));
    }
    heap_fail(&fixture.heap, 0, SIZE_MAX);
    ASSERT_OK(weft_destroy(world, chain[DEPTH - 1]));
    ASSERT_EQUAL(weft_entity_count(world), 0);
}

static void churn(weft_world *world, weft_entity prefab, weft_commands *commands) {
    weft_entity ships[300];
    const weft_entity fleet = WEFT_SPAWN(world, Health), draft = WEFT_PREFAB(world, NULL, Health);
    ASSERT_OK(WEFT_INSTANTIATE_MANY(world, prefab, COUNT_OF(ships), ships, (OwnedBy, fleet)));
    for (size_t i = 1; i < COUNT_OF(ships); i++) {
        ASSERT_OK(weft_defer_set_parent(commands, ships[i], ships[i / 2]));
        ASSERT_OK(WEFT_DEFER_LINK(commands, ships[i], DockedAt, ships[i - 1]));
        ASSERT_OK(WEFT_OVERRIDE(world, ships[i], Mesh));
    }
    ASSERT_MADE(WEFT_DEFER_INSTANTIATE(commands, prefab, (weft_parent, fleet)));
    ASSERT_OK(weft_commands_flush(commands));
    ASSERT_OK(WEFT_SET(world, prefab, Health, (int)(fleet.id >> 32), 0));
    ASSERT_OK(weft_progress(world, 1));
    ASSERT_OK(weft_destroy(world, WEFT_INSTANTIATE(world, draft)));
    ASSERT_OK(WEFT_REMOVE(world, draft, weft_prefab));
    ASSERT_OK(weft_destroy_many(world, (weft_entity[]){fleet, draft}, 2));
}

SCENE_TEST(scale, steady_churn_allocates_nothing_and_trim_returns_the_rest) {
    const weft_entity prefab = grow_prefab("ship(turret(gun))");
    weft_commands *commands = weft_commands_create(world);
    ASSERT_OK(WEFT_SET(world, prefab, Mesh, 1));
    ASSERT_OK(WEFT_SHARE(world, prefab, Mesh));
    ADD_SYSTEM(count_depth);
    size_t allocations = 0;
    for (size_t frame = 0; frame < 40; frame++) {
        allocations = frame == 10 ? fixture.heap.allocations : allocations;
        churn(world, prefab, commands);
    }
    ASSERT_EQUAL(fixture.heap.allocations, allocations);
    ASSERT_EQUAL(weft_entity_count(world), 3);
    const size_t warm = fixture.heap.bytes;
    ASSERT_OK(weft_trim(world));
    ASSERT_TRUE(fixture.heap.bytes < warm / 2);
}
