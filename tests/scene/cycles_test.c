#include "fixture.h"

WORLD_TEST(cycles, a_node_cannot_go_under_its_own_instance) {
    const weft_entity ship = WEFT_PREFAB(world, "Ship"), gun = WEFT_SPAWN(world, (weft_parent, ship));
    const weft_entity copy = weft_first_child(world, WEFT_VARIANT(world, ship, "Tank"));
    ASSERT_FAILS(weft_set_parent(world, gun, copy), WEFT_ERROR_CYCLE);
    ASSERT_FAILS(weft_set_parent(world, gun, WEFT_SPAWN(world, (weft_parent, copy))), WEFT_ERROR_CYCLE);
    ASSERT_EQUAL(weft_get_parent(world, gun).id, ship.id);
}

WORLD_TEST(cycles, a_prefab_cannot_hold_itself_through_a_node_that_the_instance_has_lost) {
    const weft_entity inner = WEFT_PREFAB(world, "Inner"), outer = WEFT_PREFAB(world, "Outer");
    ASSERT_MADE(WEFT_INSTANTIATE(world, inner, (weft_parent, outer)));
    const weft_entity hollow = WEFT_INSTANTIATE(world, outer);
    ASSERT_OK(weft_destroy(world, weft_first_child(world, hollow)));
    ASSERT_FAILS(weft_set_parent(world, hollow, inner), WEFT_ERROR_CYCLE);
    assert_message_names("Inner");
}

WORLD_TEST(cycles, a_refused_move_hides_nothing_from_an_open_loop) {
    const weft_entity ship = WEFT_PREFAB(world, "Ship", (Position, 0, 0));
    const weft_entity one = WEFT_INSTANTIATE(world, ship), off = WEFT_SPAWN(world, (weft_parent, ship));
    const weft_entity other = WEFT_INSTANTIATE(world, ship, (weft_parent, one));
    ASSERT_MADE(WEFT_INSTANTIATE(world, WEFT_PREFAB(world, "Flag"), (weft_parent, other)));
    ASSERT_OK(weft_enable(world, off, false));
    const weft_query query = weft_query_create(world, &(weft_term){.component = WEFT_COMPONENT(Position)}, 1);
    weft_iter it = weft_iter_begin(world, query);
    // The subtree has been disabled by the time that the cycle is found.
    ASSERT_FAILS(weft_set_parent(world, one, off), WEFT_ERROR_CYCLE);
    size_t visited = 0;
    while (weft_iter_next(&it)) {
        visited += weft_same(it.entity, one) || weft_same(it.entity, other);
    }
    ASSERT_EQUAL(visited, 2);
}
