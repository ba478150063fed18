#include "support/fixture.h"

typedef struct Hit {
    int number;
    weft_entity entity;
} Hit;
WEFT_REFLECT(Hit, number, entity, WEFT_DEFAULT(.number = 9));

static void listen(const weft_step *step, const Hit *hit) {
    tell("%s%d", (const char *)step->context, hit->number);
}
WEFT_SYSTEM(listen, WEFT_EVENT(Hit));

static int sent;

static void send_next(const weft_step *step) {
    ASSERT_OK(WEFT_DEFER_EMIT(step->commands, Hit, .number = ++sent));
}
WEFT_SYSTEM(send_next);

static weft_system add_listener(const char *name, weft_phase phase) {
    ASSERT_OK(WEFT_REGISTER(fixture.world, Hit));
    ADD_SYSTEM(listen, .name = name, .context = (void *)name, .phase = phase);
    return weft_system_find(fixture.world, name);
}

static void send(int count) {
    while (count-- > 0) {
        ASSERT_OK(WEFT_EMIT(fixture.world, Hit, .number = ++sent));
    }
}

static weft_event_stats stats_of(weft_component component) {
    weft_event_stats stats = {0};
    ASSERT_OK(weft_events_get_stats(fixture.world, component, &stats));
    return stats;
}

static void assert_queue(uint64_t pending, uint64_t dropped) {
    ASSERT_EQUAL(stats_of(WEFT_COMPONENT(Hit)).pending, pending);
    ASSERT_EQUAL(stats_of(WEFT_COMPONENT(Hit)).dropped, dropped);
}

WORLD_TEST(events, each_reader_sees_each_once_in_order_from_its_creation_on) {
    add_listener("a", WEFT_ON_UPDATE);
    send(1);
    add_listener("b", WEFT_ON_UPDATE);
    send(2);
    assert_queue(3, 0);
    ASSERT_FRAME(1, "a1a2a3b2b3");
    ASSERT_FRAME(1, "");
    assert_queue(0, 0);
}

WORLD_TEST(events, are_not_kept_without_a_reader) {
    size_t allocations = fixture.heap.allocations;
    for (size_t i = 0; i < 1000; i++) {
        ASSERT_OK(weft_emit(world, WEFT_COMPONENT(Owned), NULL));
    }
    ASSERT_TRUE(stats_of(WEFT_COMPONENT(Owned)).pending == 0 && fixture.ledger.live == 0);
    ASSERT_TRUE(fixture.heap.allocations - allocations < 5);
}

WORLD_TEST(events, reach_a_later_reader_in_the_same_phase_and_an_earlier_one_in_the_next_frame) {
    add_listener("a", WEFT_ON_UPDATE);
    ADD_SYSTEM(send_next);
    add_listener("b", WEFT_ON_UPDATE);
    ASSERT_FRAME(1, "b1");
    ASSERT_FRAME(1, "a1b2");
}

WORLD_TEST(events, may_be_a_default_value_or_a_tag) {
    add_listener("a", WEFT_ON_UPDATE);
    weft_query alarms = WEFT_QUERY(world, WEFT_EVENT(Enemy));
    weft_commands *commands = weft_commands_create(world);
    ASSERT_OK(weft_emit(world, WEFT_COMPONENT(Hit), NULL));
    ASSERT_OK(weft_emit(world, WEFT_COMPONENT(Enemy), NULL));
    ASSERT_OK(weft_defer_emit(commands, WEFT_COMPONENT(Hit), NULL));
    ASSERT_OK(weft_defer_emit(commands, WEFT_COMPONENT(Enemy), NULL));
    assert_queue(1, 0);
    ASSERT_OK(weft_commands_flush(commands));
    WEFT_EACH (world, alarms, it) {
        tell("!");
    }
    ASSERT_FRAME(1, "!!a9a9");
}

static void tell_events(weft_iter it, size_t most) {
    while (most-- > 0 && weft_iter_next(&it)) {
        tell("%d", WEFT_ITER_GET(it, Hit)->number);
    }
    weft_iter_end(&it);
}

WORLD_TEST(events, a_loop_consumes_what_it_visits_and_a_const_loop_nothing) {
    ASSERT_OK(WEFT_REGISTER(world, Hit));
    weft_query query = WEFT_QUERY(world, WEFT_EVENT(Hit));
    send(4);
    tell_events(weft_iter_begin_const(world, query), SIZE_MAX);
    ASSERT_STORY("1234");
    tell_events(weft_iter_begin(world, query), 1);
    ASSERT_STORY("1");
    ASSERT_EQUAL(weft_query_count(world, query), 3);
    tell_events(weft_iter_begin(world, query), SIZE_MAX);
    tell_events(weft_iter_begin(world, query), SIZE_MAX);
    ASSERT_STORY("234");
}

WORLD_TEST(events, those_sent_inside_a_loop_wait_for_the_next_and_move_none) {
    ASSERT_OK(WEFT_REGISTER(world, Hit));
    weft_query query = WEFT_QUERY(world, WEFT_EVENT(Hit));
    send(2);
    WEFT_EACH (world, query, it) {
        const Hit *hit = WEFT_ITER_GET(it, Hit);
        send(1000);
        ASSERT_STATUS(weft_iter_begin(world, query).status, WEFT_ERROR_BUSY);
        tell("%d", hit->number);
    }
    ASSERT_STORY("12");
    int expected = 3;
    WEFT_EACH (world, query, it) {
        ASSERT_EQUAL(WEFT_ITER_GET(it, Hit)->number, expected++);
    }
    ASSERT_EQUAL(expected, 2003);
}

WORLD_TEST(events, wait_for_a_disabled_reader_and_not_for_a_removed_one) {
    weft_system disabled = add_listener("a", WEFT_ON_UPDATE);
    weft_system removed = add_listener("b", WEFT_ON_UPDATE);
    ASSERT_OK(weft_system_enable(world, disabled, false));
    ASSERT_OK(weft_system_remove(world, removed));
    send(2);
    ASSERT_FRAME(1, "");
    ASSERT_OK(weft_system_enable(world, disabled, true));
    ASSERT_OK(weft_system_restore(world, removed));
    send(1);
    ASSERT_FRAME(1, "a1a2a3b3");
}

WORLD_TEST(events, each_value_is_released_once_whether_read_dropped_abandoned_or_pending_at_shutdown) {
    const weft_component owned = WEFT_COMPONENT(Owned);
    weft_query query = WEFT_QUERY(world, WEFT_EVENT(Owned));
    ASSERT_OK(weft_events_set_limit(world, owned, 300));
    for (size_t i = 0; i < 700; i++) {
        ASSERT_OK(weft_emit(world, owned, NULL));
    }
    ASSERT_OK(weft_progress(world, 1));
    ASSERT_EQUAL(fixture.ledger.live, 300);
    WEFT_EACH (world, query, it) {
        ASSERT_TRUE(owned_is_live(&fixture.ledger, WEFT_ITER_GET(it, Owned)));
    }
    ASSERT_OK(weft_progress(world, 1));
    ASSERT_EQUAL(fixture.ledger.live, 0);
    ASSERT_OK(weft_emit(world, owned, NULL));
    ASSERT_OK(weft_query_destroy(world, query));
    ASSERT_OK(weft_progress(world, 1));
    ASSERT_EQUAL(fixture.ledger.live, 0);
    ASSERT_MADE(WEFT_QUERY(world, WEFT_EVENT(Owned)));
    ASSERT_OK(weft_emit(world, owned, NULL));
    fixture.ledger.fail_in = 1;
    ASSERT_FAILS(weft_emit(world, owned, NULL), WEFT_ERROR_HOOK_FAILED);
    ASSERT_EQUAL(stats_of(owned).pending, 1);
}

WORLD_TEST(events, are_aligned_as_their_type_asks) {
    const weft_component_desc desc = {.name = "Aligned", .size = 256, .alignment = 256};
    const weft_term term = {.component = weft_component_register(world, &desc), .match = WEFT_MATCH_EVENT};
    weft_query query = weft_query_create(world, &term, 1);
    ASSERT_OK(weft_emit(world, term.component, NULL));
    WEFT_EACH (world, query, it) {
        const void *value = weft_batch_value(it.batch, 0, it.row);
        tell("%d", value && (uintptr_t)value % 256 == 0);
    }
    ASSERT_STORY("1");
}

static void fire(const weft_step *step, const Position *position) {
    weft_entity shot = WEFT_DEFER_SPAWN(step->commands, (Rare, (int)position->x));
    (void)WEFT_DEFER_EMIT(step->commands, Hit, (int)position->x, shot);
}
WEFT_SYSTEM(fire, WEFT_READ(Position));

WORLD_TEST(events, sent_in_parallel_arrive_in_the_order_of_iteration_with_real_ids) {
    ASSERT_OK(WEFT_REGISTER(world, Hit));
    weft_query query = WEFT_QUERY(world, WEFT_EVENT(Hit));
    spawn_numbered(world, NULL, 3000);
    use_threads(world, 4);
    ADD_SYSTEM(fire);
    ASSERT_OK(weft_progress(world, 1));
    int expected = 0;
    WEFT_EACH (world, query, it) {
        const Hit *hit = WEFT_ITER_GET(it, Hit);
        const Rare *shot = WEFT_GET(world, hit->entity, Rare);
        ASSERT_EQUAL(hit->number, expected++);
        ASSERT_TRUE(shot && shot->number == hit->number);
    }
    ASSERT_EQUAL(expected, 3000);
}

WORLD_TEST(events, from_each_frame_reach_a_fixed_step_once_with_no_one_or_many_steps) {
    ASSERT_OK(weft_clock_set_fixed(world, 0.25F, 8));
    add_listener("f", WEFT_ON_FIXED_UPDATE);
    ADD_SYSTEM(send_next, .phase = WEFT_PRE_UPDATE);
    ASSERT_FRAME(0.0625F, "");
    ASSERT_FRAME(0.0625F, "");
    ASSERT_FRAME(0.125F, "f1f2f3");
    ASSERT_FRAME(0.25F, "f4");
    ASSERT_FRAME(1, "f5");
    assert_queue(0, 0);
}

WORLD_TEST(events, from_a_pause_wait_for_the_fixed_step_in_bounded_memory) {
    ASSERT_OK(weft_clock_set_fixed(world, 0.25F, 8));
    add_listener("f", WEFT_ON_FIXED_UPDATE);
    ADD_SYSTEM(send_next, .phase = WEFT_ON_RENDER);
    ASSERT_OK(weft_events_set_limit(world, WEFT_COMPONENT(Hit), 2));
    ASSERT_OK(weft_clock_pause(world, true));
    size_t most_bytes = 0;
    while (sent < 3000) {
        ASSERT_FRAME(1, "");
        ASSERT_TRUE(sent < 1000 || fixture.heap.bytes <= most_bytes);
        most_bytes = fixture.heap.bytes > most_bytes ? fixture.heap.bytes : most_bytes;
    }
    assert_queue(2, 2998);
    ASSERT_TRUE(fixture.warnings > 0);
    ASSERT_OK(weft_clock_pause(world, false));
    ASSERT_FRAME(0.5F, "f2999f3000");
}

WORLD_TEST(events, the_limit_takes_nothing_from_a_reader_that_keeps_up) {
    add_listener("a", WEFT_ON_UPDATE);
    weft_system slow = add_listener("b", WEFT_ON_UPDATE);
    ASSERT_OK(weft_system_enable(world, slow, false));
    ASSERT_OK(weft_events_set_limit(world, WEFT_COMPONENT(Hit), 1));
    send(3);
    ASSERT_FRAME(1, "a1a2a3");
    assert_queue(1, 2);
    ASSERT_EQUAL(fixture.warnings, 1);
    ASSERT_OK(weft_run_system(world, slow, 1));
    ASSERT_STORY("b3");
}

WORLD_TEST(events, the_limit_holds_for_removals_too) {
    weft_entity entities[5];
    spawn_numbered(world, entities, 5);
    weft_query query = WEFT_QUERY(world, WEFT_REMOVED(Position));
    ASSERT_OK(weft_events_set_limit(world, WEFT_COMPONENT(Position), 1));
    ASSERT_OK(weft_destroy_many(world, entities, 5));
    ASSERT_OK(weft_run_phase(world, WEFT_ON_UPDATE, 1));
    weft_event_stats stats = stats_of(WEFT_COMPONENT(Position));
    ASSERT_TRUE(stats.pending_removals == 1 && stats.dropped_removals == 4 && stats.pending == 0 && stats.dropped == 0);
    WEFT_EACH (world, query, it) {
        tell("%d", it.entity.id == entities[4].id);
    }
    ASSERT_STORY("1");
}
