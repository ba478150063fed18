#include "support/fixture.h"

static weft_entity subject;
static Health *held;

static void assert_caught(weft_world *world, weft_batch_fn culprit, const char *component) {
    subject = WEFT_SPAWN(world, Position, Velocity, Health, Rare, Frozen);
    held = WEFT_MODIFY(world, WEFT_SPAWN(world, Health), Health);
    ASSERT_OK(WEFT_SINGLETON_ADD(world, Big));
    add_teller("a", (weft_system_desc){.terms = WEFT_TERMS(WEFT_WRITE(Velocity))});
    add_teller("culprit",
               (weft_system_desc){.batch = culprit,
                                  .terms = WEFT_TERMS(WEFT_READ(Position), WEFT_WRITE(Velocity), WEFT_LOOKUP(Rare))});
    add_teller("b", (weft_system_desc){0});
    ASSERT_FRAME(1, "ab");
    ASSERT_OK(weft_checking_enable(world, true));
    ASSERT_FAILS(weft_progress(world, 1), WEFT_ERROR_UNDECLARED);
    assert_message_names("culprit");
    assert_message_names(component);
    ASSERT_STORY("ab");
    ASSERT_OK(weft_checking_enable(world, false));
    ASSERT_FRAME(1, "ab");
}

#define CAUGHT_TEST(name, component, offence)                                                                          \
    static void name(const weft_step *step, const weft_batch *batch) {                                                 \
        (void)step;                                                                                                    \
        (void)batch;                                                                                                   \
        (void)(offence);                                                                                               \
    }                                                                                                                  \
    WORLD_TEST(checking, name) {                                                                                       \
        assert_caught(world, name, component);                                                                         \
    }

CAUGHT_TEST(catches_a_read_by_id, "Health", WEFT_GET(step->world, subject, Health))
CAUGHT_TEST(catches_a_read_by_id_of_a_column, "Position", WEFT_GET(step->world, subject, Position))
CAUGHT_TEST(catches_a_read_of_many, "Health",
            weft_get_many(step->world, &subject, 1, WEFT_COMPONENT(Health), (const void *[1]){NULL}))
CAUGHT_TEST(catches_a_read_of_a_singleton, "Big", WEFT_SINGLETON_GET(step->world, Big))
CAUGHT_TEST(catches_a_write_to_a_read_column, "Position", ((Position *)WEFT_ROW_GET(batch, 0, Position))->x++)
CAUGHT_TEST(catches_a_write_to_what_is_looked_up, "Rare", ((Rare *)WEFT_GET(step->world, subject, Rare))->number++)
CAUGHT_TEST(catches_a_write_through_a_held_pointer, "Health", held->current++)

static Velocity *unmatched;

static void overreach(const weft_step *step, const weft_batch *batch) {
    (void)step;
    (void)batch;
    unmatched->x++;
}

WORLD_TEST(checking, catches_a_write_to_an_entity_that_does_not_match) {
    ASSERT_MADE(WEFT_SPAWN(world, Velocity, Enemy));
    unmatched = WEFT_MODIFY(world, WEFT_SPAWN(world, Velocity), Velocity);
    weft_system system = add_teller(
        "culprit", (weft_system_desc){.batch = overreach, .terms = WEFT_TERMS(WEFT_WRITE(Velocity), WEFT_WITH(Enemy))});
    ASSERT_OK(weft_checking_enable(world, true));
    ASSERT_FAILS(weft_run_system(world, system, 1), WEFT_ERROR_UNDECLARED);
    assert_message_names("Velocity");
}

static void behave(const weft_step *step, weft_entity entity, Position *position, Velocity *wind, Rare *total) {
    position->x += (float)WEFT_GET(step->world, entity, Health)->max;
    wind->x += (float)WEFT_SINGLETON_GET(step->world, Health)->current;
    total->number++;
    ASSERT_OK(WEFT_DEFER_SET(step->commands, entity, Health, 1, 1));
}
WEFT_SYSTEM(behave, WEFT_WRITE(Position), WEFT_WRITE_SINGLETON(Velocity), WEFT_REDUCE(Rare), WEFT_LOOKUP(Health));

static void roam(weft_world *world, weft_entity entity) {
    WEFT_MODIFY(world, entity, Position)->y = WEFT_GET(world, entity, Position)->x;
}
WEFT_WORLD_SYSTEM(roam, WEFT_WITH(Health));

WORLD_TEST(checking, passes_what_is_declared_and_all_that_a_world_system_does) {
    subject = WEFT_SPAWN(world, Position, Health);
    ASSERT_OK(WEFT_SINGLETON_ADD(world, Velocity));
    ASSERT_OK(WEFT_SINGLETON_ADD(world, Health));
    ADD_SYSTEM(behave);
    ADD_SYSTEM(roam);
    ASSERT_OK(weft_checking_enable(world, true));
    ASSERT_OK(weft_progress(world, 1));
    ASSERT_EXACTLY(WEFT_GET(world, subject, Position)->y, 100);
}
