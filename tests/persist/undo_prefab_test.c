// Where undo meets instances that the history knows nothing of, and values that refer to nodes.
#include "fixture.h"

#define TRANSACT(...)                                                                                                  \
    do {                                                                                                               \
        ASSERT_OK(weft_transaction_begin(world, NULL));                                                                \
        __VA_ARGS__;                                                                                                   \
        ASSERT_OK(weft_transaction_commit(world));                                                                     \
    } while (0)

static void aim_and_share(weft_world *world, weft_entity node, weft_entity target) {
    ASSERT_OK(WEFT_SET(world, node, Target, target));
    ASSERT_OK(WEFT_SHARE(world, node, Target));
}

static bool shares_target(const weft_world *world, weft_entity entity) {
    return weft_is_shared(world, entity, WEFT_COMPONENT(Target));
}

static bool owns_target(const weft_world *world, weft_entity entity, weft_entity target) {
    const Target *value = WEFT_GET(world, entity, Target);
    return value && !shares_target(world, entity) && weft_same(value->entity, target);
}

WORLD_TEST(undo_prefab, a_value_is_no_longer_shared_when_the_node_that_it_refers_to_comes_back) {
    for (int destroyed = 0; destroyed < 2; destroyed++) {
        const weft_entity ship = WEFT_PREFAB(world, NULL), gun = WEFT_SPAWN(world, (weft_parent, ship));
        aim_and_share(world, ship, gun);
        TRANSACT(ASSERT_OK(destroyed ? weft_destroy(world, gun) : weft_set_parent(world, gun, WEFT_NULL_ENTITY)));
        const weft_entity one = WEFT_INSTANTIATE(world, ship), variant = WEFT_VARIANT(world, ship, NULL);
        const weft_entity other = WEFT_INSTANTIATE(world, variant);
        ASSERT_TRUE(shares_target(world, one) && shares_target(world, other));
        const uint64_t before = weft_world_hash(world);
        ASSERT_OK(weft_undo(world));
        // They have no gun.
        ASSERT_TRUE(owns_target(world, one, WEFT_NULL_ENTITY) && owns_target(world, other, WEFT_NULL_ENTITY));
        ASSERT_OK(weft_redo(world));
        ASSERT_EQUAL(weft_world_hash(world), before);
    }
}

WORLD_TEST(undo_prefab, a_reference_to_a_node_that_it_puts_back_points_into_the_instance) {
    const weft_entity ship = WEFT_PREFAB(world, "Ship"), gun = WEFT_SPAWN(world, (weft_parent, ship));
    aim_and_share(world, ship, gun);
    TRANSACT(WEFT_SET(world, ship, Target, WEFT_NULL_ENTITY));
    const weft_entity one = WEFT_INSTANTIATE(world, ship);
    ASSERT_OK(weft_undo(world));
    ASSERT_TRUE(owns_target(world, one, weft_first_child(world, one)));
}

WORLD_TEST(undo_prefab, an_instance_that_comes_back_does_not_share_what_has_come_to_refer_to_a_node) {
    const weft_entity ship = WEFT_PREFAB(world, "Ship"), gun = WEFT_SPAWN(world, (weft_parent, ship));
    aim_and_share(world, ship, WEFT_NULL_ENTITY);
    const weft_entity one = WEFT_INSTANTIATE(world, ship);
    TRANSACT(weft_destroy(world, one));
    ASSERT_OK(WEFT_SET(world, ship, Target, gun));
    ASSERT_OK(weft_undo(world));
    ASSERT_TRUE(owns_target(world, one, weft_first_child(world, one)));
}

WORLD_TEST(undo_prefab, attaching_a_target_under_a_node_that_every_instance_has_lost_ends_the_sharing) {
    const weft_entity ship = WEFT_PREFAB(world, "Ship"), deck = WEFT_SPAWN(world, (weft_parent, ship));
    const weft_entity gun = weft_create(world);
    aim_and_share(world, ship, gun);
    const weft_entity one = WEFT_INSTANTIATE(world, ship);
    ASSERT_OK(weft_destroy(world, weft_first_child(world, one)));
    TRANSACT(ASSERT_OK(weft_set_parent(world, gun, deck)));
    ASSERT_TRUE(owns_target(world, one, WEFT_NULL_ENTITY));
    const uint64_t after = weft_world_hash(world);
    ASSERT_OK(weft_undo(world));
    ASSERT_TRUE(shares_target(world, one));
    ASSERT_OK(weft_redo(world));
    ASSERT_EQUAL(weft_world_hash(world), after);
}

WORLD_TEST(undo_prefab, an_instance_of_a_variant_loses_the_shared_value_that_the_base_loses) {
    // Undo goes by index, and this makes it come to the instance first.
    const weft_entity placeholder = WEFT_SPAWN(world, (Position, 0, 0));
    const weft_entity ship = WEFT_PREFAB(world, "Ship"), tanker = WEFT_VARIANT(world, ship, "Tanker");
    ASSERT_OK(weft_destroy(world, placeholder));
    ASSERT_OK(weft_trim(world));
    const weft_entity one = WEFT_INSTANTIATE(world, tanker);
    ASSERT_TRUE(weft_entity_index(one) < weft_entity_index(ship));
    TRANSACT(WEFT_SET(world, ship, Health, 7, 7); WEFT_REMOVE(world, tanker, Health);
             WEFT_SET(world, one, Position, 1, 2));
    ASSERT_OK(WEFT_SHARE(world, ship, Health));
    ASSERT_OK(WEFT_REVERT(world, tanker, Health));
    ASSERT_OK(weft_undo(world));
    ASSERT_TRUE(!WEFT_HAS(world, tanker, Health) && !WEFT_HAS(world, one, Health));
}

WORLD_TEST(undo_prefab, an_instance_comes_back_as_an_ordinary_entity_when_its_prefab_is_one_no_more) {
    for (int destroyed = 0; destroyed < 2; destroyed++) {
        const weft_entity ship = WEFT_PREFAB(world, NULL, (Health, 1, 1));
        const weft_entity one = WEFT_INSTANTIATE(world, ship, (Health, 7, 1));
        ASSERT_OK(WEFT_SET(world, ship, Health, 7, 1)); // This gives it a pin, which only an instance may have.
        TRANSACT(weft_destroy(world, one));
        ASSERT_OK(destroyed ? weft_destroy(world, ship) : WEFT_REMOVE(world, ship, weft_prefab));
        ASSERT_OK(weft_undo(world));
        ASSERT_TRUE(!weft_get_prefab(world, one).id && WEFT_GET(world, one, Health)->current == 7);
    }
}

WORLD_TEST(undo_prefab, undoing_an_unpack_cannot_make_a_prefab_hold_itself) {
    const weft_entity ship = WEFT_PREFAB(world, "Ship"), gun = WEFT_PREFAB(world, "Gun");
    const weft_entity nested = WEFT_INSTANTIATE(world, gun, (weft_parent, ship));
    TRANSACT(ASSERT_OK(weft_unpack(world, nested)));
    ASSERT_MADE(WEFT_INSTANTIATE(world, ship, (weft_parent, gun)));
    ASSERT_FAILS(weft_undo(world), WEFT_ERROR_CYCLE);
}
