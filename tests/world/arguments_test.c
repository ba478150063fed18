// Every public call with a null, stale or out-of-range argument. Descriptions of types, fields and freelists are tested
// with their topics, and the scheduler's calls in its own folder.
#include <math.h>

#include "support/fixture.h"

#define INVALID WEFT_ERROR_INVALID_ARGUMENT
#define STALE WEFT_ERROR_STALE_HANDLE
#define UNKNOWN WEFT_ERROR_UNKNOWN_COMPONENT

static const uint64_t forged_ids[] = {0,     UINT64_MAX, UINT32_MAX, UINT64_MAX << 32, (UINT64_C(1) << 32) | 100000,
                                      100000};

static void idle(const weft_step *step) {
    (void)step;
}
WEFT_SYSTEM(idle);

static void assert_visits_nothing(weft_iter it, weft_status status) {
    ASSERT_STATUS(it.status, status);
    cr_assert(!weft_iter_next(&it) && !weft_iter_next_batch(&it));
    weft_iter_end(&it);
}

WORLD_TEST(arguments, a_null_world_is_refused_by_calls_on_entities_and_types) {
    weft_entity e = WEFT_SPAWN(world, Position);
    weft_component c = WEFT_COMPONENT(Position);
    Position value = {0};
    const void *found = NULL;
    weft_field field = {0};
    ASSERT_OK(weft_field_find(world, c, "x", &field));
    const weft_status statuses[] = {weft_last_error(NULL),
                                    WEFT_REGISTER(NULL, Position),
                                    weft_spawn_many(NULL, 1, NULL, 0, NULL),
                                    weft_destroy(NULL, e),
                                    weft_destroy_many(NULL, &e, 1),
                                    weft_clear(NULL, e),
                                    weft_add(NULL, e, c),
                                    weft_set(NULL, e, c, &value),
                                    weft_set_moved(NULL, e, c, &value),
                                    weft_remove(NULL, e, c),
                                    weft_singleton_add(NULL, c),
                                    weft_singleton_set(NULL, c, &value),
                                    weft_singleton_set_moved(NULL, c, &value),
                                    weft_singleton_remove(NULL, c),
                                    weft_value_destroy(NULL, c, &value),
                                    weft_field_find(NULL, c, "x", &(weft_field){0}),
                                    WEFT_FIELD_READ(NULL, &field, &value, &value.y),
                                    WEFT_FIELD_WRITE(NULL, &field, &value, &value.y),
                                    weft_world_get_stats(NULL, &(weft_world_stats){0}),
                                    weft_component_get_stats(NULL, c, &(weft_component_stats){0}),
                                    weft_compact(NULL),
                                    weft_trim(NULL)};
    for (size_t i = 0; i < COUNT_OF(statuses); i++) {
        cr_expect_eq(statuses[i], INVALID, "call %zu", i);
    }
    cr_assert(!weft_create(NULL).id && !weft_spawn(NULL, NULL, 0).id && !weft_clone(NULL, e).id);
    cr_assert(!weft_alive(NULL, e) && !weft_entity_count(NULL) && !weft_list_entities(NULL, &e, 1));
    cr_assert(!weft_list_components(NULL, e, &c, 1) && !weft_get_many(NULL, &e, 1, c, &found));
    cr_assert(!weft_has(NULL, e, c) && !weft_get(NULL, e, c) && !WEFT_MODIFY(NULL, e, Position));
    cr_assert(!weft_singleton_has(NULL, c) && !weft_singleton_get(NULL, c) && !weft_singleton_modify(NULL, c));
    cr_assert(!weft_component_find(NULL, "Position").id && !weft_component_count(NULL));
    cr_assert(!weft_component_at(NULL, 0).id && !weft_component_describe(NULL, c) && !weft_value_create(NULL, c));
    cr_assert_not_null(weft_last_error_message(NULL));
    weft_clear_error(NULL);
    WEFT_LOG(NULL, WEFT_LOG_INFO, "goes nowhere");
    ASSERT_OK(weft_world_destroy(NULL));
}

WORLD_TEST(arguments, a_null_world_or_buffer_is_refused_by_queries_systems_and_commands) {
    weft_entity e = WEFT_SPAWN(world, Position);
    weft_query query = weft_query_create(world, NULL, 0);
    weft_system system = WEFT_ADD_SYSTEM(world, idle);
    const weft_status statuses[] = {weft_query_destroy(NULL, query),
                                    weft_system_remove(NULL, system),
                                    weft_system_restore(NULL, system),
                                    weft_system_enable(NULL, system, true),
                                    weft_system_get_info(NULL, system, &(weft_system_info){0}),
                                    weft_progress(NULL, 1),
                                    weft_run_phase(NULL, WEFT_ON_UPDATE, 1),
                                    weft_run_system(NULL, system, 1),
                                    weft_commands_flush(NULL),
                                    weft_defer_destroy(NULL, e),
                                    WEFT_DEFER_ADD(NULL, e, Position),
                                    WEFT_DEFER_REMOVE(NULL, e, Position),
                                    WEFT_DEFER_SET(NULL, e, Position, 1, 2),
                                    weft_defer_set_moved(NULL, e, WEFT_COMPONENT(Position), &(Position){0})};
    for (size_t i = 0; i < COUNT_OF(statuses); i++) {
        cr_expect_eq(statuses[i], INVALID, "call %zu", i);
    }
    cr_assert(!weft_query_create(NULL, NULL, 0).id && !weft_query_count(NULL, query));
    cr_assert_not(weft_query_matches(NULL, query, e));
    assert_visits_nothing(weft_iter_begin(NULL, query), INVALID);
    assert_visits_nothing(weft_iter_begin_const(NULL, query), INVALID);
    cr_assert(!WEFT_ADD_SYSTEM(NULL, idle).id && !weft_system_find(NULL, "idle").id && !weft_system_count(NULL));
    cr_assert(!weft_system_at(NULL, 0).id && !weft_current_step(NULL));
    cr_assert(!weft_phase_count(NULL) && !weft_phase_at(NULL, 0).id && !weft_phase_name(NULL, WEFT_ON_UPDATE));
    cr_assert(!weft_commands_create(NULL) && !weft_commands_dropped(NULL) && !weft_defer_spawn(NULL, NULL, 0).id);
    ASSERT_OK(weft_commands_destroy(NULL));
}

static void assert_stale_everywhere(weft_world *world, weft_entity e) {
    weft_component c = WEFT_COMPONENT(Position);
    Position value = {9, 9};
    const void *found = &value;
    uint64_t before = world_digest_in_place(world);
    ASSERT_REFUSED(weft_clone(world, e).id, STALE);
    ASSERT_FAILS(weft_destroy(world, e), STALE);
    ASSERT_FAILS(weft_destroy_many(world, &e, 1), STALE);
    ASSERT_FAILS(weft_clear(world, e), STALE);
    ASSERT_FAILS(WEFT_ADD(world, e, Health), STALE);
    ASSERT_FAILS(weft_set(world, e, c, &value), STALE);
    ASSERT_FAILS(weft_set_moved(world, e, c, &value), STALE);
    ASSERT_FAILS(weft_remove(world, e, c), STALE);
    ASSERT_REFUSED(weft_modify(world, e, c), STALE);
    cr_assert(!weft_alive(world, e) && !weft_has(world, e, c) && !weft_get(world, e, c));
    cr_assert(weft_get_many(world, &e, 1, c, &found) == 0 && !found);
    cr_assert_eq(weft_list_components(world, e, NULL, 0), 0);
    cr_assert_not(weft_query_matches(world, weft_query_create(world, NULL, 0), e));

    // An id from the range of provisional ones is only found out by the flush.
    weft_status recorded = e.id >> 63 ? WEFT_OK : STALE;
    weft_commands *commands = weft_commands_create(world);
    uint64_t dropped = weft_commands_dropped(world);
    ASSERT_STATUS(WEFT_DEFER_ADD(commands, e, Health), recorded);
    ASSERT_STATUS(weft_defer_set(commands, e, c, &value), recorded);
    ASSERT_STATUS(weft_defer_set_moved(commands, e, c, &value), recorded);
    ASSERT_STATUS(weft_defer_remove(commands, e, c), recorded);
    ASSERT_STATUS(weft_defer_destroy(commands, e), recorded);
    ASSERT_OK(weft_commands_flush(commands));
    cr_assert_eq(weft_commands_dropped(world), dropped + 5);
    cr_assert_eq(world_digest_in_place(world), before);
}

WORLD_TEST(arguments, a_stale_entity_does_not_reach_the_one_in_its_place) {
    weft_entity old = WEFT_SPAWN(world, (Position, 1, 1));
    ASSERT_OK(weft_destroy(world, old));
    assert_stale_everywhere(world, old);
    weft_entity replacement = WEFT_SPAWN(world, (Position, 2, 2));
    cr_assert_eq((uint32_t)replacement.id, (uint32_t)old.id);
    assert_stale_everywhere(world, old);
}

WORLD_TEST(arguments, a_null_or_forged_entity_is_stale) {
    weft_entity entities[600];
    for (size_t pass = 0; pass < 3; pass++) {
        for (size_t i = 0; i < COUNT_OF(forged_ids); i++) {
            assert_stale_everywhere(world, (weft_entity){forged_ids[i]});
        }
        // The first pass has no page, the second has holes, and the third has moved entities.
        ASSERT_OK(pass == 1 ? weft_compact(world) : WEFT_OK);
        spawn_numbered(world, entities, 600);
        ASSERT_OK(weft_destroy_many(world, entities, 300));
    }
}

static void assert_unknown_everywhere(weft_world *world, weft_entity e, weft_component c) {
    Position value = {0};
    const void *found = &value;
    const weft_value item = {.component = c};
    const weft_term term = {.component = c};
    ASSERT_FAILS(weft_add(world, e, c), UNKNOWN);
    ASSERT_FAILS(weft_set(world, e, c, &value), UNKNOWN);
    ASSERT_FAILS(weft_set_moved(world, e, c, &value), UNKNOWN);
    ASSERT_FAILS(weft_remove(world, e, c), UNKNOWN);
    ASSERT_REFUSED(weft_modify(world, e, c), UNKNOWN);
    ASSERT_FAILS(weft_singleton_add(world, c), UNKNOWN);
    ASSERT_FAILS(weft_singleton_set(world, c, &value), UNKNOWN);
    ASSERT_FAILS(weft_singleton_set_moved(world, c, &value), UNKNOWN);
    ASSERT_FAILS(weft_singleton_remove(world, c), UNKNOWN);
    ASSERT_REFUSED(weft_singleton_modify(world, c), UNKNOWN);
    ASSERT_REFUSED(weft_spawn(world, &item, 1).id, UNKNOWN);
    ASSERT_FAILS(weft_spawn_many(world, 2, &item, 1, NULL), UNKNOWN);
    ASSERT_REFUSED(weft_value_create(world, c), UNKNOWN);
    ASSERT_FAILS(weft_value_destroy(world, c, &value), UNKNOWN);
    ASSERT_FAILS(weft_field_find(world, c, "x", &(weft_field){0}), UNKNOWN);
    ASSERT_REFUSED(weft_query_create(world, &term, 1).id, UNKNOWN);
    const weft_system_desc system = {.name = "s", .terms = &term, .term_count = 1, .batch = weft_batch_of_idle};
    ASSERT_REFUSED(weft_system_add(world, &system).id, UNKNOWN);
    ASSERT_STATUS(weft_component_get_stats(world, c, &(weft_component_stats){0}), UNKNOWN);
    cr_assert(!weft_has(world, e, c) && !weft_get(world, e, c) && !weft_component_describe(world, c));
    cr_assert(!weft_singleton_has(world, c) && !weft_singleton_get(world, c));
    cr_assert(weft_get_many(world, &e, 1, c, &found) == 0 && !found);

    weft_commands *commands = weft_commands_create(world);
    cr_assert_eq(weft_defer_spawn(commands, &item, 1).id, 0);
    ASSERT_STATUS(weft_defer_add(commands, e, c), UNKNOWN);
    ASSERT_STATUS(weft_defer_remove(commands, e, c), UNKNOWN);
    ASSERT_STATUS(weft_defer_set(commands, e, c, &value), UNKNOWN);
    ASSERT_STATUS(weft_defer_set_moved(commands, e, c, &value), UNKNOWN);
    ASSERT_FAILS(weft_commands_flush(commands), UNKNOWN);
}

WORLD_TEST(arguments, a_null_forged_or_unregistered_component_is_unknown) {
    weft_entity entity = WEFT_SPAWN(world, Position);
    uint64_t before = world_digest_in_place(world);
    assert_unknown_everywhere(world, entity, WEFT_COMPONENT(Stranger));
    assert_unknown_everywhere(world, entity, (weft_component){WEFT_COMPONENT(Position).id ^ UINT64_C(1) << 50});
    for (size_t i = 0; i < COUNT_OF(forged_ids); i++) {
        assert_unknown_everywhere(world, entity, (weft_component){forged_ids[i]});
    }
    cr_assert_eq(world_digest_in_place(world), before);
}

static void assert_stale_query(weft_world *world, weft_query query) {
    ASSERT_FAILS(weft_query_destroy(world, query), STALE);
    cr_assert(!weft_query_matches(world, query, weft_create(world)) && !weft_query_count(world, query));
    assert_visits_nothing(weft_iter_begin(world, query), STALE);
    assert_visits_nothing(weft_iter_begin_const(world, query), STALE);
}

WORLD_TEST(arguments, a_destroyed_null_or_forged_query_is_stale) {
    weft_query old = weft_query_create(world, NULL, 0);
    ASSERT_OK(weft_query_destroy(world, old));
    assert_stale_query(world, old);
    weft_query replacement = weft_query_create(world, NULL, 0);
    assert_stale_query(world, old);
    for (size_t i = 0; i < COUNT_OF(forged_ids); i++) {
        assert_stale_query(world, (weft_query){forged_ids[i]});
    }
    cr_assert_eq(weft_query_count(world, replacement), weft_entity_count(world));
}

WORLD_TEST(arguments, a_null_or_forged_system_or_phase_is_stale) {
    cr_assert_neq(WEFT_ADD_SYSTEM(world, idle).id, 0);
    for (size_t i = 0; i < COUNT_OF(forged_ids); i++) {
        weft_system system = {forged_ids[i]};
        weft_phase phase = {forged_ids[i]};
        ASSERT_FAILS(weft_system_remove(world, system), STALE);
        ASSERT_FAILS(weft_system_restore(world, system), STALE);
        ASSERT_FAILS(weft_system_enable(world, system, false), STALE);
        ASSERT_FAILS(weft_run_system(world, system, 1), STALE);
        ASSERT_STATUS(weft_system_get_info(world, system, &(weft_system_info){0}), STALE);
        ASSERT_FAILS(weft_run_phase(world, phase, 1), STALE);
        cr_assert_null(weft_phase_name(world, phase));
    }
    ASSERT_REFUSED(WEFT_ADD_SYSTEM(world, idle, .name = "s", .phase = {UINT64_MAX}).id, STALE);
    cr_assert(!weft_system_at(world, SIZE_MAX).id && !weft_phase_at(world, SIZE_MAX).id);
}

WORLD_TEST(arguments, a_null_pointer_is_refused_where_something_is_needed) {
    weft_entity e = WEFT_SPAWN(world, Position);
    weft_component c = WEFT_COMPONENT(Position);
    weft_commands *commands = weft_commands_create(world);
    weft_system system = WEFT_ADD_SYSTEM(world, idle);
    const void *found = NULL;
    uint64_t before = world_digest_in_place(world);
    ASSERT_FAILS(weft_set(world, e, c, NULL), INVALID);
    ASSERT_FAILS(weft_set_moved(world, e, c, NULL), INVALID);
    ASSERT_FAILS(weft_singleton_set(world, c, NULL), INVALID);
    ASSERT_FAILS(weft_singleton_set_moved(world, c, NULL), INVALID);
    ASSERT_REFUSED(weft_spawn(world, NULL, 1).id, INVALID);
    ASSERT_FAILS(weft_spawn_many(world, 1, NULL, 1, NULL), INVALID);
    ASSERT_FAILS(weft_destroy_many(world, NULL, 1), INVALID);
    ASSERT_REFUSED(weft_query_create(world, NULL, 1).id, INVALID);
    ASSERT_REFUSED(weft_system_add(world, NULL).id, INVALID);
    ASSERT_STATUS(weft_system_get_info(world, system, NULL), INVALID);
    ASSERT_STATUS(weft_world_get_stats(world, NULL), INVALID);
    ASSERT_STATUS(weft_component_get_stats(world, c, NULL), INVALID);
    ASSERT_STATUS(weft_defer_set(commands, e, c, NULL), INVALID);
    ASSERT_STATUS(weft_defer_set_moved(commands, e, c, NULL), INVALID);
    cr_assert_eq(weft_defer_spawn(commands, NULL, 1).id, 0);
    cr_assert(!weft_get_many(world, NULL, 1, c, &found) && !weft_get_many(world, &e, 1, c, NULL));
    cr_assert(!weft_component_find(world, NULL).id && !weft_system_find(world, NULL).id);
    cr_assert(!weft_iter_next(NULL) && !weft_iter_next_batch(NULL));
    weft_iter_end(NULL);
    cr_assert(!weft_batch_value(NULL, 0, 0) && !weft_batch_has(NULL, c, 0) && !weft_batch_count(NULL));
    cr_assert(!weft_batch_rows(NULL, (uint32_t[WEFT_PAGE_ROWS]){0}) &&
              !weft_batch_rows(&(weft_batch){.mask = {1}}, NULL));
    cr_assert_eq(world_digest_in_place(world), before);
}

WORLD_TEST(arguments, a_null_pointer_is_allowed_where_nothing_is_needed) {
    weft_entity entity = weft_spawn(world, NULL, 0);
    ASSERT_OK(weft_spawn_many(world, 0, NULL, 0, NULL));
    ASSERT_OK(weft_destroy_many(world, NULL, 0));
    ASSERT_OK(weft_value_destroy(world, WEFT_COMPONENT(Owned), NULL));
    ASSERT_OK(WEFT_ADD(world, entity, Position));
    cr_assert_eq(weft_get_many(world, NULL, 0, WEFT_COMPONENT(Position), NULL), 0);
    cr_assert(weft_list_entities(world, NULL, 5) == 1 && weft_list_components(world, entity, NULL, 5) == 1);
}

WORLD_TEST(arguments, more_entities_than_there_are_indices_is_a_limit) {
    ASSERT_FAILS(WEFT_SPAWN_MANY(world, SIZE_MAX, NULL, Position), WEFT_ERROR_LIMIT);
    cr_assert_eq(weft_entity_count(world), 0);
}

WORLD_TEST(arguments, a_term_out_of_range_is_invalid) {
    const weft_component c = WEFT_COMPONENT(Position);
    const weft_term terms[] = {{.component = c, .match = (weft_match)(WEFT_MATCH_PARENT + 1)},
                               {.component = c, .match = (weft_match)-1},
                               {.component = c, .access = (weft_access)(WEFT_ACCESS_WRITE_MARKED + 1)},
                               {.component = c, .reserved[2] = world}};
    for (size_t i = 0; i < COUNT_OF(terms); i++) {
        ASSERT_REFUSED(weft_query_create(world, &terms[i], 1).id, INVALID);
    }
}

WORLD_TEST(arguments, a_term_or_row_outside_a_batch_gives_nothing) {
    static const size_t rows[] = {1, WEFT_PAGE_ROWS - 1, WEFT_PAGE_ROWS, SIZE_MAX};
    cr_assert(WEFT_SPAWN(world, Position).id && WEFT_SPAWN(world, Position, Frozen).id);
    weft_iter it = weft_iter_begin_const(world, WEFT_QUERY(world, WEFT_READ(Position), WEFT_WITHOUT(Frozen)));
    cr_assert(weft_iter_next(&it) && weft_batch_value(it.batch, 0, it.row));
    cr_assert(!weft_batch_value(it.batch, 2, it.row) && !weft_batch_value(it.batch, SIZE_MAX, it.row));
    cr_assert_not(WEFT_ITER_HAS(it, Stranger));
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        cr_assert(!weft_batch_value(it.batch, 0, rows[i]) && !WEFT_ROW_HAS(it.batch, rows[i], Position));
    }
}

WORLD_TEST(arguments, a_negative_or_not_finite_time_is_invalid) {
    const float times[] = {-1, NAN, INFINITY, -INFINITY};
    weft_system system = WEFT_ADD_SYSTEM(world, idle);
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        ASSERT_FAILS(weft_progress(world, times[i]), INVALID);
        ASSERT_FAILS(weft_run_phase(world, WEFT_ON_UPDATE, times[i]), INVALID);
        ASSERT_FAILS(weft_run_system(world, system, times[i]), INVALID);
    }
    ASSERT_OK(weft_progress(world, 0));
}
