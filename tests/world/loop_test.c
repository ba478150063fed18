#include "support/fixture.h"

enum { COUNT = 1000 };

static weft_entity entities[COUNT];
static size_t visits[COUNT];

static weft_query populate(weft_world *world) {
    spawn_numbered(world, entities, COUNT);
    return WEFT_QUERY(world, WEFT_READ(Position), WEFT_WITHOUT(Frozen), WEFT_READ_OPTIONAL(Rare));
}

static size_t visit(const weft_iter *it) {
    cr_assert(weft_alive(fixture.world, it->entity));
    size_t number = (size_t)WEFT_ITER_GET(*it, Position)->x;
    cr_assert_eq(it->entity.id, entities[number].id);
    cr_assert_eq(++visits[number], 1);
    return number;
}

static size_t total_visits(void) {
    size_t total = 0;
    for (size_t i = 0; i < COUNT; i++) {
        total += visits[i];
    }
    return total;
}

WORLD_TEST(loop, the_first_entity_may_destroy_itself_and_the_next) {
    WEFT_EACH (world, populate(world), it) {
        if (visit(&it) == 0) {
            ASSERT_OK(weft_destroy(world, entities[0]));
            ASSERT_OK(weft_destroy(world, entities[1]));
        }
    }
    cr_assert(visits[1] == 0 && total_visits() == COUNT - 1);
}

WORLD_TEST(loop, visits_each_survivor_once_when_an_inner_loop_destroys_a_random_half) {
    weft_query query = populate(world);
    uint64_t random = 1;
    WEFT_EACH (world, query, outer) {
        if (visit(&outer) != 0) {
            continue;
        }
        WEFT_EACH (world, query, inner) {
            if (inner.entity.id != outer.entity.id && random_below(&random, 2)) {
                ASSERT_OK(weft_destroy(world, inner.entity));
            }
        }
    }
    cr_assert_lt(weft_entity_count(world), COUNT * 2 / 3);
    cr_assert_eq(total_visits(), weft_entity_count(world));
}

WORLD_TEST(loop, skips_an_entity_that_stops_matching_before_its_turn) {
    WEFT_EACH (world, populate(world), it) {
        if (visit(&it) == 0) {
            ASSERT_OK(WEFT_ADD(world, entities[1], Frozen));
            ASSERT_OK(WEFT_REMOVE(world, entities[2], Position));
            ASSERT_OK(WEFT_ADD(world, entities[500], weft_disabled));
            ASSERT_OK(weft_clear(world, entities[COUNT - 1]));
        }
    }
    cr_assert(!visits[1] && !visits[2] && !visits[500] && !visits[COUNT - 1] && total_visits() == COUNT - 4);
}

WORLD_TEST(loop, an_entity_that_is_created_or_starts_matching_waits_for_the_next_pass) {
    weft_query query = populate(world);
    ASSERT_OK(WEFT_ADD(world, entities[1], Frozen));
    ASSERT_OK(WEFT_ADD(world, entities[900], Frozen));
    WEFT_EACH (world, query, it) {
        if (visit(&it) == 0) {
            ASSERT_OK(WEFT_REMOVE(world, entities[1], Frozen));
            ASSERT_OK(WEFT_REMOVE(world, entities[900], Frozen));
            ASSERT_OK(weft_destroy(world, entities[800]));
        }
        cr_assert_neq(WEFT_SPAWN(world, Position).id, 0);
    }
    cr_assert(!visits[1] && !visits[900] && total_visits() == COUNT - 3);
    cr_assert_eq(weft_query_count(world, query), 2 * COUNT - 4);
}

WORLD_TEST(loop, optional_columns_follow_changes_at_once) {
    WEFT_EACH (world, populate(world), it) {
        int number = (int)visit(&it);
        cr_assert_null(WEFT_ITER_GET(it, Rare));
        ASSERT_OK(WEFT_SET(world, it.entity, Rare, number));
        ASSERT_OK(number % 2 ? WEFT_REMOVE(world, entities[number - 1], Rare) : WEFT_OK);
        cr_assert_eq(WEFT_ITER_GET(it, Rare)->number, number);
    }
    cr_assert_eq(total_visits(), COUNT);
}

WORLD_TEST(loop, a_batch_loses_the_rows_that_stop_matching) {
    weft_iter it = weft_iter_begin(world, populate(world));
    cr_assert(weft_iter_next_batch(&it));
    size_t rows = weft_batch_count(it.batch);
    ASSERT_OK(weft_destroy(world, entities[1]));
    ASSERT_OK(WEFT_ADD(world, entities[2], Frozen));
    cr_assert_eq(weft_batch_count(it.batch), rows - 2);
    weft_iter_end(&it);
}

WORLD_TEST(loop, refuses_compact_trim_and_the_end_of_its_query_while_it_is_open) {
    weft_query query = populate(world);
    weft_iter it = weft_iter_begin(world, query);
    ASSERT_FAILS(weft_compact(world), WEFT_ERROR_BUSY);
    ASSERT_FAILS(weft_trim(world), WEFT_ERROR_BUSY);
    ASSERT_FAILS(weft_query_destroy(world, query), WEFT_ERROR_BUSY);
    weft_iter_end(&it);
    weft_iter_end(&it);
    cr_assert_not(weft_iter_next(&it));
    ASSERT_OK(weft_compact(world));
    ASSERT_OK(weft_query_destroy(world, query));
}

WORLD_TEST(loop, may_close_before_one_that_was_opened_after_it) {
    weft_query query = populate(world);
    weft_iter first = weft_iter_begin(world, query);
    weft_iter second = weft_iter_begin(world, query);
    cr_assert(weft_iter_next(&first));
    ASSERT_OK(weft_destroy(world, entities[600]));
    weft_iter_end(&first);
    spawn_numbered(world, NULL, 10);
    ASSERT_FAILS(weft_trim(world), WEFT_ERROR_BUSY);
    while (weft_iter_next(&second)) {
        visit(&second);
    }
    cr_assert_eq(total_visits(), COUNT - 1);
    ASSERT_OK(weft_trim(world));
}

static void leave_by_return(weft_world *world, weft_query query) {
    WEFT_EACH (world, query, it) {
        ASSERT_OK(weft_destroy(world, it.entity));
        return;
    }
}

WORLD_TEST(loop, slots_are_reused_after_it_is_left_early) {
    weft_query query = populate(world);
    WEFT_EACH (world, query, it) {
        ASSERT_OK(weft_destroy(world, it.entity));
        break;
    }
    leave_by_return(world, query);
    ASSERT_OK(weft_destroy_many(world, entities + 2, COUNT - 2));
    size_t bytes = 0;
    for (size_t round = 0; round < 20; round++) {
        spawn_numbered(world, entities, COUNT);
        ASSERT_OK(weft_destroy_many(world, entities, COUNT));
        bytes = round == 2 ? fixture.heap.bytes : bytes;
    }
    cr_assert_eq(fixture.heap.bytes, bytes);
    ASSERT_OK(weft_trim(world));
}

WORLD_TEST(loop, a_read_only_one_needs_no_memory_and_no_closing) {
    weft_query query = populate(world);
    heap_fail(&fixture.heap, 0, SIZE_MAX);
    weft_iter abandoned = weft_iter_begin_const(world, query);
    cr_assert(weft_iter_next(&abandoned));
    WEFT_EACH_CONST (world, query, it) {
        visit(&it);
    }
    cr_assert(total_visits() == COUNT && fixture.heap.refusals == 0);
    ASSERT_OK(weft_trim(world));
}

static void destroy_target(const Owned *value, weft_world *world, weft_entity entity) {
    (void)entity;
    if (value->payload < COUNT) {
        ASSERT_OK(weft_destroy(world, entities[value->payload]));
        cr_assert_neq(WEFT_SPAWN(world, Position).id, 0);
    }
}

WORLD_TEST(loop, follows_the_changes_that_a_destroy_hook_makes) {
    weft_query query = populate(world);
    for (size_t i = 0; i < COUNT / 2; i++) {
        give_owned(world, entities[2 * i], WEFT_COMPONENT(Owned), 2 * i + 1);
    }
    fixture.ledger.on_release = destroy_target;
    WEFT_EACH (world, query, it) {
        cr_assert_eq(visit(&it) % 2, 0);
        ASSERT_OK(weft_destroy(world, it.entity));
    }
    cr_assert(total_visits() == COUNT / 2 && weft_entity_count(world) == COUNT / 2);
}

WORLD_TEST(loop, that_was_never_closed_does_not_leak_at_shutdown) {
    weft_iter it = weft_iter_begin(world, populate(world));
    cr_assert(weft_iter_next(&it));
    ASSERT_OK(weft_destroy(world, entities[1]));
    fixture_close();
}
