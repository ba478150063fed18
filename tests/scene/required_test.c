#include "stage.h"

WEFT_TAG(Hero, WEFT_REQUIRES(Sprite, Frozen));

static weft_entity hero_of(weft_world *world, size_t way) {
    weft_commands *commands = weft_commands_create(world);
    const weft_entity entity = way == 0   ? WEFT_SPAWN(world, Hero)
                               : way == 1 ? WEFT_INSTANTIATE(world, WEFT_PREFAB(world, NULL), Hero)
                               : way == 2 ? WEFT_INSTANTIATE(world, WEFT_PREFAB(world, NULL, Hero))
                               : way == 3 ? WEFT_DEFER_SPAWN(commands, Hero)
                                          : weft_create(world);
    ASSERT_OK(way == 4 ? WEFT_ADD(world, entity, Hero) : way == 5 ? WEFT_DEFER_ADD(commands, entity, Hero) : WEFT_OK);
    ASSERT_OK(weft_defer_set_name(commands, entity, "hero"));
    ASSERT_OK(weft_commands_flush(commands));
    return the("hero");
}

SCENE_TEST(required, every_way_of_gaining_a_component_brings_all_that_it_requires) {
    ASSERT_OK(WEFT_REGISTER(world, Hero));
    for (size_t way = 0; way < 6; way++) {
        const weft_entity hero = hero_of(world, way);
        ASSERT_EQUAL(weft_list_components(world, hero, NULL, 0), 6);
        ASSERT_EQUAL(WEFT_GET(world, hero, Health)->max, 100);
        ASSERT_OK(weft_destroy(world, hero));
    }
}

// This world has no scene.
WORLD_TEST(required, a_value_that_is_there_or_given_stays) {
    ASSERT_OK(WEFT_REGISTER(world, Sprite));
    const weft_entity old = WEFT_SPAWN(world, (Health, 1, 2)), fresh = WEFT_SPAWN(world, Sprite, (Health, 3, 4));
    ASSERT_OK(WEFT_SET(world, old, Sprite, 9));
    ASSERT_TRUE(WEFT_GET(world, old, Health)->max == 2 && WEFT_GET(world, fresh, Health)->max == 4);
    ASSERT_TRUE(WEFT_HAS(world, old, Position) && WEFT_HAS(world, fresh, Position));
}

SCENE_TEST(required, each_can_be_removed_by_itself) {
    const weft_entity a = WEFT_SPAWN(world, Sprite), b = WEFT_SPAWN(world, Sprite);
    ASSERT_OK(WEFT_REMOVE(world, a, Sprite));
    ASSERT_OK(WEFT_REMOVE(world, b, Health));
    ASSERT_OK(WEFT_SET(world, b, Sprite, 2));
    ASSERT_TRUE(WEFT_HAS(world, a, Health) && !WEFT_HAS(world, b, Health));
    ASSERT_TRUE(!WEFT_HAS(world, weft_clone(world, b), Health));
}

static void tell_company(weft_world *world, const weft_notice *notice) {
    tell("%s%zu ", (const char *)notice->context, weft_list_components(world, notice->entity, NULL, 0));
}

SCENE_TEST(required, observers_hear_of_the_required_first_when_all_are_there) {
    ASSERT_MADE(WEFT_OBSERVE(world, WEFT_ON_ADD, tell_company, "sprite", Sprite));
    ASSERT_MADE(WEFT_OBSERVE(world, WEFT_ON_ADD | WEFT_ON_SET, tell_company, "health", Health));
    ASSERT_OK(WEFT_SET(world, weft_create(world), Sprite, 1));
    ASSERT_MADE(WEFT_SPAWN(world, Sprite));
    ASSERT_STORY("health3 sprite3 health3 sprite3 ");
}

SCENE_TEST(required, a_failure_adds_none_of_them) {
    const weft_component required[] = {WEFT_COMPONENT(Position), WEFT_COMPONENT(Owned)};
    const weft_component needy = weft_component_register(
        world, &(weft_component_desc){.name = "Needy", .required = required, .required_count = 2});
    const weft_entity entity = weft_create(world);
    fixture.ledger.fail_in = 1;
    ASSERT_HARMLESS(weft_add(world, entity, needy), WEFT_ERROR_HOOK_FAILED);
}

SCENE_TEST(required, a_shared_value_counts_and_a_lost_one_comes_back) {
    const weft_entity prefab = WEFT_PREFAB(world, NULL, (Health, 1, 2), (Position, 3, 4));
    ASSERT_OK(WEFT_SHARE(world, prefab, Health));
    const weft_entity given = WEFT_INSTANTIATE(world, prefab, Sprite), loser = WEFT_INSTANTIATE(world, prefab);
    ASSERT_TRUE(weft_is_shared(world, given, WEFT_COMPONENT(Health)));
    ASSERT_OK(WEFT_REMOVE(world, loser, Position));
    ASSERT_OK(WEFT_ADD(world, prefab, Sprite));
    ASSERT_EXACTLY(WEFT_GET(world, loser, Position)->x, 3);
}
