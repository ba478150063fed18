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
