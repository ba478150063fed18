#include "support/fixture.h"

WORLD_TEST(spawn, takes_initialisers_defaults_tags_and_existing_values) {
    const Velocity velocity = {3, 4};
    weft_entity entity = WEFT_SPAWN(world, (Position, .y = 2), Health, Frozen, (Enemy), WEFT_FROM(Velocity, &velocity));
    cr_assert(WEFT_GET(world, entity, Position)->x == 0 && WEFT_GET(world, entity, Position)->y == 2);
    cr_assert(WEFT_GET(world, entity, Health)->current == 80 && WEFT_GET(world, entity, Velocity)->y == 4);
    cr_assert(WEFT_HAS(world, entity, Frozen) && WEFT_HAS(world, entity, Enemy));
    cr_assert_eq(weft_list_components(world, entity, NULL, 0), 5);
}

WORLD_TEST(spawn, many_takes_a_value_for_each_or_one_for_all) {
    Position positions[600];
    weft_entity entities[600];
    for (size_t i = 0; i < 600; i++) {
        positions[i] = (Position){(float)i, 0};
    }
    ASSERT_OK(WEFT_SPAWN_MANY(world, 600, entities, WEFT_FROM_ARRAY(Position, positions), (Rare, 7), Health));
    for (size_t i = 0; i < 600; i++) {
        cr_assert_eq(number_of(world, entities[i]), i);
        cr_assert(WEFT_GET(world, entities[i], Rare)->number == 7 && WEFT_GET(world, entities[i], Health)->max == 100);
    }
}

WORLD_TEST(spawn, takes_hundreds_of_components) {
    weft_value values[300] = {0};
    size_t numbers[300];
    for (size_t i = 0; i < 300; i++) {
        numbers[i] = i;
        values[i] = (weft_value){.component = register_numbered(world, i, sizeof(size_t)), .data = &numbers[i]};
    }
    weft_entity cloned = weft_clone(world, weft_spawn(world, values, 300));
    for (size_t i = 0; i < 300; i++) {
        cr_assert_eq(*(const size_t *)weft_get(world, cloned, values[i].component), i);
    }
}

WORLD_TEST(spawn, refuses_a_component_listed_twice) {
    ASSERT_REFUSED(WEFT_SPAWN(world, Position, Owned, Position).id, WEFT_ERROR_INVALID_ARGUMENT);
    assert_message_names("Position");
    cr_assert(weft_entity_count(world) == 0 && fixture.ledger.live == 0);
}

WORLD_TEST(clone, copies_values_and_tags_into_storage_of_its_own) {
    weft_entity original = WEFT_SPAWN(world, (Position, 1, 2), (Rare, 3), Frozen, weft_disabled);
    weft_entity cloned = weft_clone(world, original);
    WEFT_MODIFY(world, original, Position)->y = 9;
    WEFT_MODIFY(world, original, Rare)->number = 9;
    cr_assert(WEFT_GET(world, cloned, Position)->y == 2 && WEFT_GET(world, cloned, Rare)->number == 3);
    cr_assert(WEFT_HAS(world, cloned, Frozen) && WEFT_HAS(world, cloned, weft_disabled));
    cr_assert_not(WEFT_HAS(world, cloned, Enemy));
}

WORLD_TEST(clear, removes_the_components_and_keeps_the_entity) {
    weft_entity entity = WEFT_SPAWN(world, Position, Owned, Frozen);
    ASSERT_OK(weft_clear(world, entity));
    cr_assert(weft_alive(world, entity));
    cr_assert(weft_list_components(world, entity, NULL, 0) == 0 && fixture.ledger.live == 0);
}

WORLD_TEST(destroy, many_takes_duplicates_but_destroys_none_if_one_is_stale) {
    weft_entity e[3];
    ASSERT_OK(WEFT_SPAWN_MANY(world, 3, e, Owned));
    ASSERT_OK(weft_destroy_many(world, (weft_entity[]){e[2], e[2]}, 2));
    ASSERT_FAILS(weft_destroy_many(world, e, 3), WEFT_ERROR_STALE_HANDLE);
    cr_assert(weft_entity_count(world) == 2 && fixture.ledger.live == 2);
}

WORLD_TEST(list, gives_the_entities_in_iteration_order_up_to_the_capacity) {
    weft_entity listed[601] = {0};
    for (size_t i = 0; i < 600; i++) {
        cr_assert_neq((i % 2 ? WEFT_SPAWN(world, Position) : WEFT_SPAWN(world, weft_disabled)).id, 0);
    }
    cr_assert_eq(weft_list_entities(world, listed, 300), 600);
    cr_assert(listed[299].id != 0 && listed[300].id == 0);
    cr_assert_eq(weft_list_entities(world, listed, 601), 600);
    size_t at = 0;
    WEFT_EACH (world, WEFT_QUERY(world, WEFT_MAYBE(weft_disabled)), it) {
        cr_assert_eq(it.entity.id, listed[at++].id);
    }
    cr_assert(at == 600 && listed[600].id == 0);
}

WORLD_TEST(list, gives_the_components_up_to_the_capacity) {
    weft_entity entity = WEFT_SPAWN(world, Position, Frozen, Rare);
    weft_component listed[3] = {0};
    cr_assert_eq(weft_list_components(world, entity, listed, 2), 3);
    cr_assert(weft_has(world, entity, listed[0]) && weft_has(world, entity, listed[1]));
    cr_assert(listed[0].id != listed[1].id && listed[2].id == 0);
}

WORLD_TEST(component, add_gives_the_default_and_keeps_an_existing_value) {
    weft_entity entity = WEFT_SPAWN(world, (Health, 1, 2));
    ASSERT_OK(WEFT_ADD(world, entity, Health));
    cr_assert_eq(WEFT_GET(world, entity, Health)->max, 2);
    ASSERT_OK(WEFT_REMOVE(world, entity, Health));
    ASSERT_OK(WEFT_REMOVE(world, entity, Health));
    cr_assert_null(WEFT_GET(world, entity, Health));
    ASSERT_OK(WEFT_ADD(world, entity, Health));
    cr_assert_eq(WEFT_GET(world, entity, Health)->max, 100);
}

WORLD_TEST(component, a_tag_is_present_without_a_value) {
    weft_entity entity = weft_create(world);
    const void *value = world;
    ASSERT_OK(weft_set(world, entity, WEFT_COMPONENT(Frozen), NULL));
    cr_assert(WEFT_HAS(world, entity, Frozen));
    cr_assert_null(weft_get(world, entity, WEFT_COMPONENT(Frozen)));
    cr_assert_null(weft_modify(world, entity, WEFT_COMPONENT(Frozen)));
    cr_assert(weft_get_many(world, &entity, 1, WEFT_COMPONENT(Frozen), &value) == 0 && !value);
}

WORLD_TEST(component, macros_evaluate_each_argument_once) {
    weft_entity entities[5];
    const Position positions[3] = {{0, 0}};
    spawn_numbered(world, entities, 5);
    const weft_entity *entity = entities;
    const Position *position = positions;
    ASSERT_OK(WEFT_ADD(world, *entity++, Health));
    ASSERT_OK(WEFT_SET_FROM(world, *entity++, Position, position++));
    cr_assert_not_null(WEFT_MODIFY(world, *entity++, Position));
    cr_assert_not_null(WEFT_GET(world, *entity++, Position));
    cr_assert_neq(WEFT_SPAWN(world, WEFT_FROM(Position, position++)).id, 0);
    cr_assert(entity == entities + 4 && position == positions + 2);
}

WORLD_TEST(singleton, is_added_set_modified_and_removed_like_a_component) {
    ASSERT_REFUSED(WEFT_SINGLETON_MODIFY(world, Health), WEFT_ERROR_NOT_FOUND);
    ASSERT_OK(WEFT_SINGLETON_ADD(world, Health));
    const Health *health = WEFT_SINGLETON_GET(world, Health);
    cr_assert_eq(health->max, 100);
    ASSERT_OK(WEFT_SINGLETON_SET(world, Health, 1, 2));
    ASSERT_OK(WEFT_SINGLETON_SET_FROM(world, Health, health));
    WEFT_SINGLETON_MODIFY(world, Health)->current = 5;
    cr_assert(health->current == 5 && health->max == 2);
    ASSERT_OK(WEFT_SINGLETON_REMOVE(world, Health));
    cr_assert(!WEFT_SINGLETON_HAS(world, Health) && !WEFT_SINGLETON_GET(world, Health));
}

WORLD_TEST(singleton, belongs_to_no_entity) {
    ASSERT_OK(WEFT_SINGLETON_ADD(world, Health));
    cr_assert(weft_entity_count(world) == 0 && weft_list_entities(world, NULL, 0) == 0);
    cr_assert_eq(weft_query_count(world, WEFT_QUERY(world, WEFT_READ(Health))), 0);
    cr_assert_null(WEFT_GET(world, WEFT_NULL_ENTITY, Health));
}
