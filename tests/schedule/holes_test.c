// The generated loops choose their way through a page by the shape of its mask.
#include "support/fixture.h"

enum { COUNT = 6 * WEFT_PAGE_ROWS };

static weft_entity entities[COUNT], visited[COUNT];
static size_t visits;

static void count_visit(Position *position, const Velocity *velocity) {
    position->x += velocity->x;
}
WEFT_SYSTEM(count_visit, WEFT_WRITE(Position), WEFT_READ(Velocity));

static void note_visit(weft_entity entity, const Position *position, const Velocity *velocity) {
    (void)position;
    (void)velocity;
    visited[visits++ % COUNT] = entity;
}
WEFT_SYSTEM(note_visit, WEFT_READ(Position), WEFT_READ(Velocity));

// Runs of 1 to `longest` entities, with a hole or two between them.
static void check_runs(size_t longest, bool no_avx2, bool by_death) {
    weft_world *world = weft_world_create(&(weft_world_desc){.no_avx2 = no_avx2});
    ASSERT_OK(WEFT_REGISTER(world, Position, Velocity));
    ASSERT_MADE(WEFT_ADD_SYSTEM(world, count_visit));
    ASSERT_MADE(WEFT_ADD_SYSTEM(world, note_visit));
    ASSERT_OK(WEFT_SPAWN_MANY(world, COUNT, entities, (Position, 0, 0), (Velocity, 1, 0)));
    const Position *positions[COUNT];
    bool matches[COUNT];
    uint64_t random = longest;
    for (size_t i = 0, left = 0; i < COUNT; i++) {
        positions[i] = WEFT_GET(world, entities[i], Position);
        matches[i] = left > 0;
        left = left ? left - 1 : random_below(&random, longest + 1);
        if (!matches[i]) {
            ASSERT_OK(by_death ? weft_destroy(world, entities[i]) : WEFT_REMOVE(world, entities[i], Velocity));
        }
    }
    visits = 0;
    ASSERT_OK(weft_progress(world, 1));
    size_t expected = 0;
    for (size_t i = 0; i < COUNT; i++) {
        ASSERT_EXACTLY(positions[i]->x, matches[i] ? 1 : 0);
        ASSERT_TRUE(!matches[i] || visited[expected++].id == entities[i].id);
    }
    ASSERT_EQUAL(visits, expected);
    ASSERT_OK(weft_world_destroy(world));
}

Test(holes, a_system_visits_each_match_once_and_in_order_whatever_the_runs) {
    for (size_t longest = 2; longest < 300; longest += 1 + longest / 4) {
        for (int way = 0; way < 4; way++) {
            check_runs(longest, way & 1, way & 2);
        }
    }
}

WORLD_TEST(holes, full_pages_of_instances_read_the_value_of_their_own_prefab) {
    const weft_entity prefabs[] = {WEFT_PREFAB(world, NULL, (Position, 0, 0), (Velocity, 2, 0)),
                                   WEFT_PREFAB(world, NULL, (Position, 0, 0), (Velocity, 3, 0))};
    ASSERT_OK(WEFT_SHARE(world, prefabs[0], Velocity));
    ASSERT_OK(WEFT_SHARE(world, prefabs[1], Velocity));
    ASSERT_MADE(WEFT_ADD_SYSTEM(world, count_visit));
    for (size_t i = 0; i < COUNT; i++) {
        entities[i] = weft_instantiate(world, prefabs[i % 2], NULL, 0);
    }
    ASSERT_OK(WEFT_SET(world, entities[COUNT / 2], Velocity, 7, 0));
    ASSERT_OK(weft_progress(world, 1));
    for (size_t i = 0; i < COUNT; i++) {
        ASSERT_EXACTLY(WEFT_GET(world, entities[i], Position)->x, i == COUNT / 2 ? 7 : i % 2 ? 3 : 2);
    }
}
