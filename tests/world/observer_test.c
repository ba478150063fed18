#include "support/fixture.h"

enum { ANY_CHANGE = WEFT_ON_ADD | WEFT_ON_SET | WEFT_ON_REMOVE, ANY_CROSSING = WEFT_ON_ENTER | WEFT_ON_LEAVE };

static weft_notice last;

// Tells the context, a sign for the change and the value of a Health.
static void tell_notice(weft_world *world, const weft_notice *notice) {
    static const char signs[] = {
        [WEFT_ON_ADD] = '+', [WEFT_ON_SET] = '=', [WEFT_ON_REMOVE] = '-', [WEFT_ON_ENTER] = '(', [WEFT_ON_LEAVE] = ')'};
    last = *notice;
    tell("%s%c", notice->context ? (const char *)notice->context : "", signs[notice->change]);
    if (notice->component.id == WEFT_COMPONENT(Health).id && notice->change < WEFT_ON_ENTER) {
        const void *held = notice->entity.id ? weft_get(world, notice->entity, notice->component)
                                             : weft_singleton_get(world, notice->component);
        ASSERT_TRUE(held == (notice->change == WEFT_ON_REMOVE ? NULL : notice->value));
        tell("%d", ((const Health *)notice->value)->current);
    }
}

static weft_observer observe(uint32_t on, const char *name) {
    weft_observer observer = WEFT_OBSERVE(fixture.world, on, tell_notice, (void *)name, Health);
    ASSERT_MADE(observer);
    return observer;
}

#define OBSERVE_TERMS(name, ...)                                                                                       \
    ASSERT_MADE(WEFT_OBSERVE_QUERY(fixture.world, ANY_CROSSING, tell_notice, name, __VA_ARGS__))
#define ASSERT_TOLD(call, story) (ASSERT_OK(call), ASSERT_STORY(story))

WORLD_TEST(observer, is_told_of_each_add_set_and_remove_with_the_value) {
    weft_entity entity = weft_create(world);
    observe(ANY_CHANGE, NULL);
    ASSERT_TOLD(WEFT_ADD(world, entity, Health), "+80");
    ASSERT_TRUE(last.entity.id == entity.id && last.component.id == WEFT_COMPONENT(Health).id);
    ASSERT_TOLD(WEFT_SET(world, entity, Health, 1, 1), "=1");
    ASSERT_TOLD(weft_set_moved(world, entity, WEFT_COMPONENT(Health), &(Health){2, 2}), "=2");
    ASSERT_TOLD(WEFT_REMOVE(world, entity, Health), "-2");
    ASSERT_TOLD(WEFT_SET(world, entity, Health, 3, 3), "+3=3");
    ASSERT_TOLD(weft_clear(world, entity), "-3");
}

static void hurt(Health *health) {
    health->current--;
}
WEFT_SYSTEM(hurt, WEFT_WRITE(Health));

WORLD_TEST(observer, is_not_told_of_writes_through_pointers_or_of_calls_that_change_nothing) {
    weft_entity entity = WEFT_SPAWN(world, Health);
    observe(ANY_CHANGE, NULL);
    ADD_SYSTEM(hurt);
    WEFT_MODIFY(world, entity, Health)->current = 1;
    ASSERT_OK(WEFT_ADD(world, entity, Health));
    ASSERT_OK(WEFT_ADD(world, entity, Position));
    ASSERT_OK(WEFT_REMOVE(world, weft_create(world), Health));
    ASSERT_OK(weft_compact(world));
    fixture.ledger.fail_in = 3;
    ASSERT_FAILS(WEFT_SPAWN_MANY(world, 5, NULL, Health, Owned), WEFT_ERROR_HOOK_FAILED);
    ASSERT_FRAME(1, "");
}

WORLD_TEST(observer, is_told_alike_of_spawns_clones_destructions_commands_and_the_end_of_the_world) {
    weft_entity pair[2];
    observe(ANY_CHANGE, NULL);
    ASSERT_TOLD(WEFT_SPAWN_MANY(world, 2, pair, Health), "+80+80");
    ASSERT_TOLD(weft_destroy_many(world, pair, 2), "-80-80");
    weft_entity original = WEFT_SPAWN(world, (Health, 1, 1));
    ASSERT_TOLD(weft_destroy(world, weft_clone(world, original)), "+1=1+1=1-1");
    weft_commands *commands = weft_commands_create(world);
    weft_entity provisional = WEFT_DEFER_SPAWN(commands, (Health, 2, 2));
    ASSERT_OK(WEFT_DEFER_REMOVE(commands, provisional, Health));
    ASSERT_OK(WEFT_DEFER_ADD(commands, provisional, Health));
    ASSERT_OK(WEFT_DEFER_SET(commands, provisional, Health, 3, 3));
    ASSERT_TOLD(weft_defer_destroy(commands, provisional), "");
    ASSERT_TOLD(weft_commands_flush(commands), "+2=2-2+80=3-3");
    fixture_close();
    ASSERT_STORY("-1");
}

WORLD_TEST(observer, is_told_of_a_singleton_with_a_null_entity) {
    observe(ANY_CHANGE, NULL);
    OBSERVE_TERMS("q", WEFT_WITH(Health));
    ASSERT_TOLD(WEFT_SINGLETON_ADD(world, Health), "+80");
    ASSERT_TOLD(WEFT_SINGLETON_SET(world, Health, 1, 1), "=1");
    ASSERT_TOLD(WEFT_SINGLETON_REMOVE(world, Health), "-1");
    ASSERT_EQUAL(last.entity.id, 0);
}

static void expect_all_there(weft_world *world, const weft_notice *notice) {
    tell("%zu%d", weft_entity_count(world), WEFT_HAS(world, notice->entity, Health));
}

WORLD_TEST(observer, hears_of_a_bulk_spawn_only_when_all_of_it_is_there) {
    ASSERT_MADE(WEFT_OBSERVE(world, WEFT_ON_ADD, expect_all_there, NULL, Position));
    ASSERT_TOLD(WEFT_SPAWN_MANY(world, 3, NULL, Position, Health), "313131");
}

WORLD_TEST(observer, those_of_the_component_come_first_but_last_on_a_removal) {
    weft_entity entity = weft_create(world);
    OBSERVE_TERMS("p", WEFT_WITH(Health));
    observe(WEFT_ON_ADD | WEFT_ON_REMOVE, "a");
    OBSERVE_TERMS("q", WEFT_WITH(Health));
    observe(WEFT_ON_ADD | WEFT_ON_REMOVE, "b");
    ASSERT_TOLD(WEFT_SET(world, entity, Health, 1, 1), "a+1b+1p(q(");
    ASSERT_TOLD(WEFT_REMOVE(world, entity, Health), "p)q)a-1b-1");
}

WORLD_TEST(observer, a_disabled_one_misses_what_happens_meanwhile) {
    weft_observer observer = observe(WEFT_ON_SET, NULL);
    ASSERT_OK(weft_observer_enable(world, observer, false));
    weft_entity entity = WEFT_SPAWN(world, (Health, 1, 1));
    ASSERT_TOLD(weft_observer_enable(world, observer, true), "");
    ASSERT_TOLD(WEFT_SET(world, entity, Health, 2, 2), "=2");
    ASSERT_OK(weft_observer_remove(world, observer));
    ASSERT_TOLD(WEFT_SET(world, entity, Health, 3, 3), "");
}

WORLD_TEST(observer, catches_up_with_what_is_there_if_asked_and_no_other_is_told_again) {
    ASSERT_MADE(WEFT_SPAWN(world, (Health, 1, 1)));
    ASSERT_MADE(WEFT_SPAWN(world, (Health, 2, 2), Frozen));
    observe(ANY_CHANGE, "old");
    weft_observer_desc desc = {.on = WEFT_ON_ADD, WEFT_COMPONENT(Health), .callback = tell_notice, .catch_up = true};
    ASSERT_MADE(weft_observer_add(world, &desc));
    ASSERT_STORY("+1+2");
    desc.on = WEFT_ON_SET;
    ASSERT_MADE(weft_observer_add(world, &desc));
    ASSERT_STORY("=1=2");
    desc = (weft_observer_desc){
        .on = ANY_CROSSING, .terms = WEFT_TERMS(WEFT_WITH(Health), WEFT_WITHOUT(Frozen)), tell_notice, NULL, true};
    ASSERT_MADE(weft_observer_add(world, &desc));
    ASSERT_STORY("(");
}

WORLD_TEST(query_observer, is_told_when_an_entity_begins_or_ceases_to_match_and_of_the_cause) {
    OBSERVE_TERMS(NULL, WEFT_WITH(Position), WEFT_WITHOUT(Frozen), WEFT_ANY_OF(Velocity, Enemy), WEFT_MAYBE(Rare));
    weft_entity entity = WEFT_SPAWN(world, Position);
    ASSERT_TOLD(WEFT_ADD(world, entity, Velocity), "(");
    ASSERT_TRUE(last.component.id == WEFT_COMPONENT(Velocity).id && last.value == WEFT_GET(world, entity, Velocity));
    ASSERT_TOLD(WEFT_ADD(world, entity, Enemy), "");
    ASSERT_TOLD(WEFT_ADD(world, entity, Rare), "");
    ASSERT_TOLD(WEFT_SET(world, entity, Position, 1, 1), "");
    ASSERT_TOLD(WEFT_REMOVE(world, entity, Velocity), "");
    ASSERT_TOLD(WEFT_ADD(world, entity, Frozen), ")");
    ASSERT_TRUE(last.entity.id == entity.id && last.component.id == WEFT_COMPONENT(Frozen).id && !last.value);
    ASSERT_TOLD(WEFT_REMOVE(world, entity, Frozen), "(");
    ASSERT_TOLD(WEFT_ADD(world, entity, weft_disabled), ")");
    ASSERT_TOLD(WEFT_REMOVE(world, entity, weft_disabled), "(");
    ASSERT_TOLD(WEFT_REMOVE(world, entity, Enemy), ")");
}

WORLD_TEST(query_observer, sees_no_half_made_or_half_destroyed_entity) {
    OBSERVE_TERMS(NULL, WEFT_WITH(Velocity), WEFT_WITHOUT(Position), WEFT_WITHOUT(Frozen));
    weft_entity entities[] = {WEFT_SPAWN(world, Velocity, Position), WEFT_SPAWN(world, Velocity, Frozen)};
    for (size_t i = 0; i < COUNT_OF(entities); i++) {
        ASSERT_OK(weft_clear(world, weft_clone(world, entities[i])));
        ASSERT_TOLD(weft_destroy(world, entities[i]), "");
    }
}

WORLD_TEST(query_observer, is_told_once_while_a_destroyed_or_cleared_entity_has_all_its_components) {
    ASSERT_MADE(WEFT_OBSERVE_QUERY(world, WEFT_ON_LEAVE, expect_all_there, NULL, WEFT_WITH(Rare), WEFT_WITH(Position)));
    ASSERT_TOLD(weft_destroy(world, WEFT_SPAWN(world, Health, Position, Rare)), "11");
    ASSERT_TOLD(weft_clear(world, WEFT_SPAWN(world, Health, Position, Rare)), "11");
}

static void take_it_back(weft_world *world, const weft_notice *notice) {
    tell("undo");
    ASSERT_OK(notice->context ? weft_destroy(world, notice->entity) : WEFT_REMOVE(world, notice->entity, Health));
}

WORLD_TEST(observer, later_ones_are_not_told_of_a_change_that_an_earlier_one_undoes) {
    for (size_t destroys = 0; destroys < 2; destroys++) {
        weft_observer undoer = WEFT_OBSERVE(world, WEFT_ON_ADD, take_it_back, destroys ? world : NULL, Health);
        observe(WEFT_ON_ADD | WEFT_ON_SET, NULL);
        ASSERT_MADE(WEFT_OBSERVE_QUERY(world, WEFT_ON_ENTER, tell_notice, NULL, WEFT_WITH(Health)));
        weft_entity entity = weft_create(world);
        ASSERT_TOLD(WEFT_SET(world, entity, Health, 1, 1), "undo");
        ASSERT_TOLD(WEFT_SPAWN_MANY(world, 2, NULL, (Health, 1, 1), Position), "undoundo");
        ASSERT_OK(weft_observer_remove(world, undoer));
        fixture_close();
        world = fixture_open();
    }
}

static weft_observer doomed[2];

static void replace_observers(weft_world *world, const weft_notice *notice) {
    (void)notice;
    tell("x");
    ASSERT_OK(weft_observer_remove(world, doomed[0]));
    ASSERT_OK(weft_observer_remove(world, doomed[1]));
    for (size_t i = 0; i < 40; i++) {
        observe(WEFT_ON_REMOVE, NULL);
    }
}

WORLD_TEST(observer, may_add_and_remove_observers_and_a_removed_one_is_not_called) {
    doomed[0] = WEFT_OBSERVE(world, WEFT_ON_ADD, replace_observers, NULL, Health);
    doomed[1] = observe(WEFT_ON_ADD, "b");
    observe(WEFT_ON_ADD, "c");
    ASSERT_TOLD(WEFT_SPAWN_MANY(world, 2, NULL, Health), "xc+80c+80");
}

static void read_singleton(weft_world *world, const weft_notice *notice) {
    ASSERT_TRUE(owned_is_live(&fixture.ledger, WEFT_SINGLETON_GET(world, Owned)));
    ASSERT_REFUSED(weft_create(world).id, WEFT_ERROR_BUSY);
    tell("%c%d", notice->change == WEFT_ON_LEAVE ? ')' : '-', WEFT_SINGLETON_GET(world, Health)->max);
}

WORLD_TEST(shutdown, a_removal_observer_can_read_the_singletons_but_not_create) {
    ASSERT_OK(WEFT_SINGLETON_ADD(world, Owned));
    ASSERT_OK(WEFT_SINGLETON_ADD(world, Health));
    ASSERT_OK(WEFT_SPAWN_MANY(world, 2, NULL, Rare));
    ASSERT_MADE(WEFT_OBSERVE(world, WEFT_ON_REMOVE, read_singleton, NULL, Rare));
    ASSERT_MADE(WEFT_OBSERVE_QUERY(world, WEFT_ON_LEAVE, read_singleton, NULL, WEFT_WITH(Rare)));
    fixture_close();
    ASSERT_STORY(")100-100)100-100");
}

WORLD_TEST(shutdown, tells_of_the_singletons_after_the_entities) {
    ASSERT_OK(WEFT_SINGLETON_SET(world, Health, 2, 2));
    ASSERT_MADE(WEFT_SPAWN(world, (Health, 1, 1)));
    observe(WEFT_ON_REMOVE, NULL);
    fixture_close();
    ASSERT_STORY("-1-2");
}
