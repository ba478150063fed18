// The macros add a plain system or type by a call that links less. In each test, the one thing that is not plain is all
// that the world has, so nothing else can have prepared the world for it.
#include "support/fixture.h"
#include "world/world.h"

static int visits;

static void plain(const Position *position, const Velocity *velocity, const Health *health) {
    visits += position && !velocity && health;
}
WEFT_SYSTEM(plain, WEFT_READ(Position), WEFT_READ_OPTIONAL(Velocity), WEFT_READ_SINGLETON(Health), WEFT_WITHOUT(Frozen),
            WEFT_ANY_OF(Position, Enemy), WEFT_LOOKUP(Target));

static void added(void) {
    visits++;
}
WEFT_SYSTEM(added, WEFT_ADDED(Position));

static void changed(void) {
    visits++;
}
WEFT_SYSTEM(changed, WEFT_CHANGED(Position));

static void removed(void) {
    visits++;
}
WEFT_SYSTEM(removed, WEFT_REMOVED(Velocity));

static void heard(const Health *event) {
    visits += event->current == 80;
}
WEFT_SYSTEM(heard, WEFT_EVENT(Health));

static void reduced(Velocity *total) {
    visits += total->x == 0;
}
WEFT_SYSTEM(reduced, WEFT_WITH(Position), WEFT_REDUCE(Velocity));

static void descended(const Position *parent) {
    visits += !parent;
}
WEFT_SYSTEM(descended, WEFT_WITH(Position), WEFT_PARENT(Position));

static void bare(void) {
    visits++;
}
WEFT_SYSTEM(bare, WEFT_WITH(Position));

WEFT_TAG(Mover, WEFT_REQUIRES(Position));

static weft_world *open_plain_world(void) {
    weft_world *world = weft_world_create(NULL);
    cr_assert_eq(WEFT_REGISTER(world, Position, Velocity, Health, Target, Frozen, Enemy), WEFT_OK);
    cr_assert_null(world->extras.ruled_put);
    return world;
}

static void expect_one_visit(weft_world *world, weft_system system) {
    cr_assert(system.id, "%s", weft_last_error_message(world));
    const weft_entity entity = WEFT_SPAWN(world, Position, Velocity);
    cr_assert_eq(WEFT_REMOVE(world, entity, Velocity), WEFT_OK);
    cr_assert_eq(WEFT_SINGLETON_ADD(world, Health), WEFT_OK);
    cr_assert_eq(weft_emit(world, WEFT_COMPONENT(Health), NULL), WEFT_OK);
    cr_assert_eq(weft_progress(world, 1), WEFT_OK);
    cr_assert_eq(visits, 1);
    cr_assert_eq(weft_world_destroy(world), WEFT_OK);
}

Test(plain, plain_terms_run_without_the_extras) {
    weft_world *world = open_plain_world();
    const weft_system system = WEFT_ADD_SYSTEM(world, plain);
    cr_assert_null(world->extras.ruled_put);
    expect_one_visit(world, system);
}

#define TEST_ALONE(system)                                                                                             \
    Test(plain, the_macro_prepares_the_world_for_what_is_##system) {                                                   \
        weft_world *world = open_plain_world();                                                                        \
        expect_one_visit(world, WEFT_ADD_SYSTEM(world, system));                                                       \
    }

TEST_ALONE(added)
TEST_ALONE(changed)
TEST_ALONE(removed)
TEST_ALONE(heard)
TEST_ALONE(reduced)
TEST_ALONE(descended)

Test(plain, terms_in_the_description_count_too) {
    weft_world *world = open_plain_world();
    const weft_term term = {.component = WEFT_COMPONENT(Position), .match = WEFT_MATCH_CHANGED};
    expect_one_visit(world, WEFT_ADD_SYSTEM(world, bare, .terms = &term, .term_count = 1));
}

Test(plain, the_macro_prepares_the_world_for_a_required_component) {
    weft_world *world = open_plain_world();
    cr_assert_eq(WEFT_REGISTER(world, Mover), WEFT_OK);
    cr_assert(WEFT_HAS(world, WEFT_SPAWN(world, Mover), Position));
    cr_assert_eq(weft_world_destroy(world), WEFT_OK);
}
