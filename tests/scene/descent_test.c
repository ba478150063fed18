// Parent-first iteration.
#include "stage.h"

enum { COUNT = 3000 };
static weft_entity nodes[COUNT];

// Velocity is the local offset, and Position the sum of those from the root down.
static void propagate(const Velocity *local, const Position *parent, Position *position) {
    position->x = local->x + (parent ? parent->x : 0);
}
WEFT_SYSTEM(propagate, WEFT_READ(Velocity), WEFT_PARENT(Position), WEFT_WRITE(Position));

static void propagate_alone(const Velocity *local, const Position *parent, Position *position) {
    propagate(local, parent, position);
}
WEFT_WORLD_SYSTEM(propagate_alone, WEFT_READ(Velocity), WEFT_PARENT(Position), WEFT_WRITE(Position));

static void shuffle_tree(weft_world *world, uint64_t *random, size_t moves) {
    for (size_t i = 0; i < moves; i++) {
        const weft_entity parent = random_below(random, 20) ? nodes[random_below(random, COUNT)] : WEFT_NULL_ENTITY;
        const weft_status status = weft_set_parent(world, nodes[random_below(random, COUNT)], parent);
        ASSERT_TRUE(status == WEFT_OK || status == WEFT_ERROR_CYCLE);
    }
}

static void assert_propagation_follows_moves(weft_world *world) {
    uint64_t random = 1;
    ASSERT_OK(WEFT_SPAWN_MANY(world, COUNT, nodes, (Velocity, 1, 0), Position));
    for (size_t frame = 0; frame < 6; frame++) {
        shuffle_tree(world, &random, frame % 3 ? 20 : COUNT);
        ASSERT_OK(frame == 2 ? weft_compact(world) : frame == 4 ? weft_trim(world) : WEFT_OK);
        for (size_t i = 0; i < COUNT; i++) {
            WEFT_MODIFY(world, nodes[i], Position)->x = -1;
        }
        ASSERT_OK(weft_progress(world, 1));
        for (size_t i = 0; i < COUNT; i++) {
            const Position *above = WEFT_GET(world, weft_get_parent(world, nodes[i]), Position);
            ASSERT_EXACTLY(WEFT_GET(world, nodes[i], Position)->x, above ? above->x + 1 : 1);
        }
        assert_sound(world);
    }
}

SCENE_TEST(descent, a_declared_system_propagates_in_one_pass_however_the_tree_changes) {
    ADD_SYSTEM(propagate);
    ASSERT_OK(weft_checking_enable(world, true));
    assert_propagation_follows_moves(world);
}

SCENE_TEST(descent, so_it_does_on_several_threads) {
    use_threads(world, 4);
    ADD_SYSTEM(propagate);
    assert_propagation_follows_moves(world);
}

SCENE_TEST(descent, so_does_a_world_system) {
    ADD_SYSTEM(propagate_alone);
    assert_propagation_follows_moves(world);
}

WORLD_TEST(descent, a_world_without_a_scene_has_only_roots) {
    const weft_entity entity = WEFT_SPAWN(world, (Velocity, 2, 0), Position);
    ADD_SYSTEM(propagate);
    ASSERT_OK(weft_progress(world, 1));
    ASSERT_EXACTLY(WEFT_GET(world, entity, Position)->x, 2);
}

static weft_entity grow_upwards(weft_world *world) {
    grow("d c b a");
    ASSERT_OK(weft_set_parent(world, the("d"), the("c")));
    ASSERT_OK(weft_set_parent(world, the("c"), the("b")));
    ASSERT_OK(weft_set_parent(world, the("b"), the("a")));
    return the("a");
}

SCENE_TEST(descent, a_loop_reads_the_parent_whether_it_owns_shares_or_lacks_the_value) {
    const weft_entity prefab = WEFT_PREFAB(world, "top", (Mesh, 1)), a = grow_upwards(world);
    ASSERT_OK(WEFT_SHARE(world, prefab, Mesh));
    ASSERT_OK(weft_set_parent(world, a, WEFT_INSTANTIATE(world, prefab)));
    ASSERT_OK(WEFT_SET(world, a, Mesh, 2));
    ASSERT_OK(WEFT_SET(world, the("c"), Mesh, 3));
    WEFT_EACH (world, WEFT_QUERY(world, WEFT_PARENT(Mesh), WEFT_READ(weft_name)), it) {
        const Mesh *above = WEFT_ITER_PARENT(it, Mesh);
        ASSERT_TRUE(!WEFT_ITER_GET(it, Mesh));
        tell("%s%d ", WEFT_ITER_GET(it, weft_name)->text.text, above ? above->id : 0);
    }
    ASSERT_STORY("top0 a1 b2 c0 d3 ");
}

SCENE_TEST(descent, the_order_alone_combines_with_change_tracking) {
    grow_upwards(world);
    const weft_query renamed = WEFT_QUERY(world, WEFT_PARENT_FIRST, WEFT_CHANGED(weft_name));
    ASSERT_VISITS(renamed, "a b c d");
    ASSERT_OK(weft_set_name(world, the("d"), "y"));
    ASSERT_OK(weft_set_name(world, the("b"), "x"));
    ASSERT_VISITS(renamed, "x y");
    ASSERT_OK(weft_enable(world, the("c"), false));
    ASSERT_VISITS(WEFT_QUERY(world, WEFT_PARENT_FIRST), "a x");
}

SCENE_TEST(descent, a_loop_that_changes_the_tree_visits_each_survivor_once_in_the_old_order) {
    const weft_entity a = grow_upwards(world);
    const weft_query query = WEFT_QUERY(world, WEFT_PARENT_FIRST);
    WEFT_EACH (world, query, it) {
        tell("%s ", weft_get_name(world, it.entity));
        if (it.entity.id == a.id) {
            ASSERT_OK(weft_set_parent(world, the("d"), WEFT_NULL_ENTITY));
            ASSERT_OK(weft_set_parent(world, a, the("d")));
            ASSERT_OK(weft_destroy(world, the("c")));
            ASSERT_OK(weft_set_parent(world, grow("new"), a));
            tell_visits(query);
            tell("; ");
        }
    }
    ASSERT_STORY("a d a new b; b d ");
}

SCENE_TEST(descent, a_parent_term_neither_writes_nor_serves_const_loops_or_observers) {
    const weft_term writing = {WEFT_COMPONENT(Mesh), WEFT_MATCH_PARENT, WEFT_ACCESS_WRITE, 0, NULL, {0}, {NULL}};
    ASSERT_NOT_MADE(weft_query_create(world, &writing, 1), WEFT_ERROR_INVALID_ARGUMENT);
    ASSERT_NOT_MADE(WEFT_OBSERVE_QUERY(world, WEFT_ON_ENTER, tell_notice, NULL, WEFT_WITH(Mesh), WEFT_PARENT(Mesh)),
                    WEFT_ERROR_INVALID_ARGUMENT);
    ASSERT_STATUS(weft_iter_begin_const(world, WEFT_QUERY(world, WEFT_PARENT(Mesh))).status,
                  WEFT_ERROR_INVALID_ARGUMENT);
}

SCENE_TEST(descent, a_full_page_finds_parents_in_itself_and_in_others) {
    ADD_SYSTEM(propagate);
    uint64_t random = 1;
    nodes[0] = WEFT_SPAWN(world, (Velocity, 0, 0), Position);
    for (size_t i = 1; i < COUNT; i++) {
        const weft_entity parent = nodes[i - 1 - random_below(&random, i < 20 || i % 9 == 0 ? i : 20)];
        nodes[i] = WEFT_SPAWN(world, (Velocity, (float)i, 0), Position);
        ASSERT_OK(weft_set_parent(world, nodes[i], parent));
    }
    ASSERT_OK(weft_progress(world, 1));
    for (size_t i = 1; i < COUNT; i++) {
        const Position *above = WEFT_GET(world, weft_get_parent(world, nodes[i]), Position);
        ASSERT_EXACTLY(WEFT_GET(world, nodes[i], Position)->x, above->x + (float)i);
    }
}
