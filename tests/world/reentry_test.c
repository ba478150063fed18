// Loops and callbacks that change the very thing that they are being shown.
#include "support/fixture.h"

enum { TWO_PAGES = 2 * WEFT_PAGE_ROWS };

static size_t count_visits(weft_world *world, weft_query query) {
    size_t count = 0;
    WEFT_EACH (world, query, it) {
        count++;
    }
    return count;
}

WORLD_TEST(loop, an_optional_term_does_not_show_the_bits_of_an_earlier_page) {
    weft_entity entities[TWO_PAGES];
    spawn_numbered(world, entities, TWO_PAGES);
    // This gives the tag a directory, with no cell in either page.
    ASSERT_OK(WEFT_ADD(world, weft_create(world), Frozen));
    ASSERT_OK(WEFT_ADD(world, entities[0], Enemy));
    weft_query query = WEFT_QUERY(world, WEFT_READ(Position), WEFT_MAYBE(Frozen), WEFT_MAYBE(Enemy));
    WEFT_EACH (world, query, it) {
        size_t number = number_of(world, it.entity);
        ASSERT_TRUE(!WEFT_ITER_HAS(it, Frozen));
        if (number == WEFT_PAGE_ROWS) {
            ASSERT_OK(WEFT_ADD(world, entities[1], Frozen));
        }
    }
}

WORLD_TEST(changes, a_row_that_stops_matching_before_its_turn_keeps_its_change) {
    weft_entity entities[2];
    spawn_numbered(world, entities, 2);
    weft_query changed = WEFT_QUERY(world, WEFT_CHANGED(Position), WEFT_WITHOUT(Frozen));
    WEFT_EACH (world, changed, it) {
        ASSERT_OK(WEFT_ADD(world, entities[0], Frozen));
        ASSERT_OK(WEFT_ADD(world, entities[1], Frozen));
    }
    ASSERT_OK(WEFT_REMOVE(world, entities[0], Frozen));
    ASSERT_OK(WEFT_REMOVE(world, entities[1], Frozen));
    ASSERT_TRUE(!weft_query_matches(world, changed, entities[0]));
    ASSERT_TRUE(weft_query_matches(world, changed, entities[1]));
}

WORLD_TEST(events, a_loop_that_loses_its_singleton_leaves_the_rest_unread) {
    weft_query reader = WEFT_QUERY(world, WEFT_EVENT(Position), WEFT_READ_SINGLETON(Health));
    ASSERT_OK(WEFT_SINGLETON_ADD(world, Health));
    for (int i = 0; i < 10; i++) {
        ASSERT_OK(WEFT_EMIT(world, Position, 0, 0));
    }
    WEFT_EACH (world, reader, it) {
        ASSERT_OK(WEFT_SINGLETON_REMOVE(world, Health));
    }
    ASSERT_OK(WEFT_SINGLETON_ADD(world, Health));
    ASSERT_EQUAL(count_visits(world, reader), 9);
}

static void recruit(const weft_step *step, Target *target) {
    target->entity = WEFT_DEFER_SPAWN(step->commands, Enemy);
}
WEFT_SYSTEM(recruit, WEFT_WRITE(Target), WEFT_CHANGED(Target));

WORLD_TEST(changes, patching_a_provisional_id_does_not_wake_the_system_that_wrote_it) {
    ASSERT_MADE(WEFT_SPAWN(world, Target));
    ADD_SYSTEM(recruit);
    for (int frame = 0; frame < 3; frame++) {
        ASSERT_OK(weft_progress(world, 0));
    }
    ASSERT_EQUAL(weft_entity_count(world), 2);
}

static void recruit_in_world(weft_world *world, Target *target) {
    recruit(weft_current_step(world), target);
}
WEFT_WORLD_SYSTEM(recruit_in_world, WEFT_WRITE(Target));

WORLD_TEST(commands, the_columns_of_a_world_system_get_real_ids_too) {
    weft_entity leader = WEFT_SPAWN(world, Target);
    ADD_SYSTEM(recruit_in_world);
    ASSERT_OK(weft_progress(world, 0));
    ASSERT_TRUE(WEFT_HAS(world, WEFT_GET(world, leader, Target)->entity, Enemy));
}

static void tell_position(weft_world *world, const weft_notice *notice) {
    tell(WEFT_HAS(world, notice->entity, Position) ? "p" : "?");
}

WORLD_TEST(observer, a_reader_of_removals_does_not_hide_a_component_from_the_observers_of_others) {
    ASSERT_MADE(WEFT_OBSERVE(world, WEFT_ON_REMOVE, tell_position, NULL, Health));
    ASSERT_MADE(WEFT_QUERY(world, WEFT_REMOVED(Position)));
    ASSERT_OK(weft_destroy(world, WEFT_SPAWN(world, Health, Position)));
    ASSERT_OK(weft_destroy(world, WEFT_SPAWN(world, Position, Health)));
    ASSERT_STORY("pp");
}

static void tell_sign(weft_world *world, const weft_notice *notice) {
    (void)world;
    tell(notice->change == WEFT_ON_ADD ? "+" : notice->change == WEFT_ON_SET ? "=" : "-");
}

// Acts on the component that the same spawn is about to announce.
static void meddle(weft_world *world, const weft_notice *notice) {
    float how = ((const Position *)notice->value)->x;
    if (how == 0) {
        ASSERT_OK(WEFT_SET(world, notice->entity, Health, 1, 1));
    } else if (how == 1) {
        ASSERT_OK(weft_destroy(world, notice->entity));
    } else {
        ASSERT_OK(WEFT_REMOVE(world, notice->entity, Health));
        ASSERT_OK(WEFT_ADD(world, notice->entity, Health));
    }
}

WORLD_TEST(observer, adds_and_removals_stay_paired_when_a_callback_changes_the_rest_of_a_spawn) {
    ASSERT_MADE(WEFT_OBSERVE(world, WEFT_ON_ADD, meddle, NULL, Position));
    ASSERT_MADE(WEFT_OBSERVE(world, WEFT_ON_ADD | WEFT_ON_SET | WEFT_ON_REMOVE, tell_sign, NULL, Health));
    ASSERT_MADE(WEFT_SPAWN(world, (Position, 0, 0), Health));
    ASSERT_STORY("+=");
    ASSERT_MADE(WEFT_SPAWN(world, (Position, 1, 0), Health));
    ASSERT_STORY("");
    ASSERT_MADE(WEFT_SPAWN(world, (Position, 2, 0), Health));
    ASSERT_STORY("+");
}

static bool copy_and_flush(void *to, const void *from, void *context) {
    memcpy(to, from, sizeof(int));
    ASSERT_STATUS(weft_commands_flush(*(weft_commands **)context), WEFT_ERROR_BUSY);
    tell("c");
    return true;
}

WORLD_TEST(commands, a_copy_hook_cannot_flush_the_buffer_that_it_is_recorded_in) {
    weft_commands *commands = weft_commands_create(world);
    const weft_component_desc desc = {
        .name = "Copied", .size = sizeof(int), .hooks = {.copy = copy_and_flush, .context = &commands}};
    const weft_value value = {.component = weft_component_register(world, &desc), .data = &(int){1}};
    ASSERT_MADE(weft_defer_spawn(commands, &value, 1));
    ASSERT_OK(weft_commands_flush(commands));
    ASSERT_STORY("c");
    ASSERT_EQUAL(weft_entity_count(world), 1);
}

static void tell_singleton(void *value, weft_world *world, weft_entity entity, void *context) {
    (void)value;
    (void)entity;
    (void)context;
    tell("%d", WEFT_SINGLETON_HAS(world, Health));
}

WORLD_TEST(shutdown, releases_unread_events_before_the_singletons) {
    const weft_component_desc desc = {.name = "Note", .size = sizeof(int), .hooks.destroy = tell_singleton};
    const weft_term term = {.component = weft_component_register(world, &desc), .match = WEFT_MATCH_EVENT};
    ASSERT_MADE(weft_query_create(world, &term, 1));
    ASSERT_OK(WEFT_SINGLETON_ADD(world, Health));
    ASSERT_OK(weft_emit(world, term.component, NULL));
    fixture_close();
    ASSERT_STORY("1");
}

WORLD_TEST(shutdown, is_refused_inside_a_loop_macro) {
    ASSERT_MADE(weft_create(world));
    WEFT_EACH (world, weft_query_create(world, NULL, 0), it) {
        ASSERT_FAILS(weft_world_destroy(world), WEFT_ERROR_BUSY);
        tell("x");
    }
    ASSERT_STORY("x");
}
