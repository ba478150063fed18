#include "support/fixture.h"

#include "world/world.h"

enum { LIVES = 200 };

static uint32_t index_of(weft_entity entity) {
    return (uint32_t)entity.id;
}

WORLD_TEST(ids, no_old_handle_comes_back_to_life) {
    weft_entity history[LIVES];
    for (size_t i = 0; i < LIVES; i++) {
        history[i] = i % 3 ? weft_create(world) : WEFT_SPAWN(world, Position);
        cr_assert(history[i].id != 0 && weft_alive(world, history[i]));
        for (size_t old = 0; old < i; old++) {
            cr_assert_not(weft_alive(world, history[old]));
        }
        ASSERT_OK(weft_destroy(world, history[i]));
        if (i % 11 == 0) {
            ASSERT_OK(i % 2 ? weft_trim(world) : weft_compact(world));
        }
    }
}

WORLD_TEST(ids, an_index_is_reused_until_its_generation_runs_out) {
    weft_entity first = weft_create(world);
    weft_entity entity = first;
    size_t reuses = 0;
    for (size_t i = 0; i < LIVES; i++) {
        ASSERT_OK(weft_destroy(world, entity));
        entity = weft_create(world);
        reuses += index_of(entity) == index_of(first);
    }
#ifdef WEFT_TINY_LIMITS
    cr_assert_eq(reuses, 7 - (first.id >> 32));
#else
    cr_assert_eq(reuses, LIVES);
#endif
}

WORLD_TEST(ids, whole_pages_that_run_out_stay_dead_and_return_their_slots) {
    enum { COUNT = 600, ROUNDS = 20 };
    static weft_entity history[ROUNDS][COUNT];
    for (size_t round = 0; round < ROUNDS; round++) {
        ASSERT_OK(WEFT_SPAWN_MANY(world, COUNT, history[round], Position));
        cr_assert_leq(world_stats(world).pages, 4);
        for (size_t old = 0; old < round; old++) {
            const void *values[COUNT];
            cr_assert_eq(weft_get_many(world, history[old], COUNT, WEFT_COMPONENT(Position), values), 0);
        }
        ASSERT_OK(weft_destroy_many(world, history[round], COUNT));
        ASSERT_OK(round % 3 ? WEFT_OK : weft_trim(world));
        assert_sound(world);
    }
}

WORLD_TEST(ids, a_generation_not_yet_issued_is_not_alive) {
    weft_entity entity = weft_create(world);
    ASSERT_OK(weft_destroy(world, entity));
    for (uint64_t generation = 0; generation < 10; generation++) {
        cr_assert_not(weft_alive(world, (weft_entity){generation << 32 | index_of(entity)}));
        cr_assert_not(weft_alive(world, (weft_entity){~generation << 32 | index_of(entity)}));
    }
}

WORLD_TEST(ids, the_search_for_an_index_passes_over_full_pages_after_compaction) {
    enum { PAGES = 6, COUNT = PAGES * WEFT_PAGE_ROWS };
    static weft_entity entities[COUNT];
    ASSERT_OK(WEFT_SPAWN_MANY(world, COUNT, entities, Position));
    ASSERT_OK(weft_destroy(world, entities[0]));
    ASSERT_OK(weft_destroy(world, entities[COUNT - 1]));
    ASSERT_OK(weft_compact(world));
    for (uint32_t page = 1; page <= PAGES; page++) {
        ASSERT_EQUAL(bitset_has(&world->store.crowded, page), page > 1 && page < PAGES);
    }

    ASSERT_OK(weft_destroy(world, entities[COUNT / 2]));
    ASSERT_EQUAL(index_of(weft_create(world)), index_of(entities[0]));
    ASSERT_EQUAL(index_of(weft_create(world)), index_of(entities[COUNT / 2]));
    ASSERT_EQUAL(index_of(weft_create(world)), index_of(entities[COUNT - 1]));
    ASSERT_EQUAL(index_of(weft_create(world)), index_of(entities[COUNT - 1]) + 1);
}
