// Readers of what was added, changed and removed.
#include <math.h>

#include "support/fixture.h"

enum { COUNT = 700 };

static weft_entity entities[COUNT];

static void tell_number(weft_entity entity) {
    for (size_t i = 0; i < COUNT; i++) {
        if (entities[i].id == entity.id) {
            tell("%zu ", i);
        }
    }
}
WEFT_SYSTEM(tell_number, WEFT_CHANGED(Position));

static void tell_visits(weft_iter it) {
    ASSERT_OK(it.status);
    while (weft_iter_next(&it)) {
        tell_number(it.entity);
    }
}

#define ASSERT_VISITS(query, story) (tell_visits(weft_iter_begin(fixture.world, query)), ASSERT_STORY(story))

static size_t consume(weft_query query) {
    size_t count = 0;
    WEFT_EACH (fixture.world, query, it) {
        count++;
    }
    return count;
}

static weft_query caught_up(weft_query query) {
    ASSERT_MADE(query);
    consume(query);
    return query;
}

static weft_query watch_positions(weft_world *world) {
    spawn_numbered(world, entities, COUNT);
    return caught_up(WEFT_QUERY(world, WEFT_CHANGED(Position)));
}

static void touch(size_t number) {
    WEFT_MODIFY(fixture.world, entities[number], Position)->y++;
}

WORLD_TEST(changes, a_new_reader_sees_everything_once) {
    spawn_numbered(world, entities, COUNT);
    for (size_t i = 0; i < 2; i++) {
        weft_query changed = WEFT_QUERY(world, WEFT_CHANGED(Position));
        weft_query added = WEFT_QUERY(world, WEFT_ADDED(Position));
        ASSERT_TRUE(consume(changed) == COUNT && consume(added) == COUNT);
        ASSERT_TRUE(consume(changed) == 0 && consume(added) == 0);
    }
}

WORLD_TEST(changes, a_set_or_modify_changes_and_a_gain_both_adds_and_changes) {
    weft_query changed = watch_positions(world);
    weft_query added = caught_up(WEFT_QUERY(world, WEFT_ADDED(Position)));
    touch(600);
    touch(600);
    ASSERT_OK(WEFT_SET(world, entities[3], Position, 3, 1));
    ASSERT_OK(WEFT_ADD(world, entities[4], Position));
    ASSERT_OK(WEFT_ADD(world, entities[5], Velocity));
    ASSERT_OK(WEFT_REMOVE(world, entities[300], Position));
    ASSERT_OK(WEFT_ADD(world, entities[300], Position));
    entities[699] = weft_clone(world, entities[0]);
    ASSERT_VISITS(changed, "3 300 600 699 ");
    ASSERT_VISITS(added, "300 699 ");
}

WORLD_TEST(changes, go_with_their_component_and_not_with_its_slot) {
    weft_query changed = watch_positions(world);
    touch(1);
    touch(2);
    ASSERT_OK(WEFT_REMOVE(world, entities[1], Position));
    ASSERT_OK(weft_destroy(world, entities[2]));
    ASSERT_VISITS(changed, "");
    touch(650);
    ASSERT_OK(weft_destroy_many(world, &entities[10], 400));
    ASSERT_OK(weft_compact(world));
    ASSERT_OK(weft_trim(world));
    ASSERT_VISITS(changed, "650 ");
}

WORLD_TEST(changes, one_of_several_terms_is_enough_and_a_tag_can_be_added) {
    ASSERT_OK(WEFT_SPAWN_MANY(world, COUNT, entities, Position, Rare, Enemy));
    weft_query query = caught_up(WEFT_QUERY(world, WEFT_CHANGED(Position), WEFT_CHANGED(Rare), WEFT_ADDED(Enemy)));
    touch(1);
    touch(2);
    ASSERT_OK(WEFT_SET(world, entities[2], Rare, 1));
    ASSERT_OK(WEFT_SET(world, entities[3], Rare, 1));
    ASSERT_OK(WEFT_REMOVE(world, entities[4], Enemy));
    ASSERT_OK(WEFT_ADD(world, entities[4], Enemy));
    ASSERT_VISITS(query, "1 2 3 4 ");
}

WORLD_TEST(changes, wait_for_an_entity_that_does_not_match_yet) {
    spawn_numbered(world, entities, COUNT);
    weft_query query = caught_up(WEFT_QUERY(world, WEFT_CHANGED(Position), WEFT_WITHOUT(Frozen)));
    ASSERT_OK(WEFT_ADD(world, entities[1], Frozen));
    touch(1);
    touch(2);
    ASSERT_VISITS(query, "2 ");
    ASSERT_OK(WEFT_REMOVE(world, entities[1], Frozen));
    ASSERT_VISITS(query, "1 ");
}

WORLD_TEST(changes, only_a_visit_consumes_them) {
    weft_query query = watch_positions(world);
    touch(1);
    touch(2);
    touch(400);
    tell_visits(weft_iter_begin_const(world, query));
    ASSERT_STORY("1 2 400 ");
    ASSERT_EQUAL(weft_query_count(world, query), 3);
    ASSERT_TRUE(weft_query_matches(world, query, entities[2]) && !weft_query_matches(world, query, entities[3]));
    WEFT_EACH (world, query, it) {
        ASSERT_STATUS(weft_iter_begin(world, query).status, WEFT_ERROR_BUSY);
        break;
    }
    ASSERT_VISITS(query, "2 400 ");
}

WORLD_TEST(changes, one_made_inside_the_loop_waits_for_the_next_pass) {
    weft_query query = watch_positions(world);
    touch(5);
    WEFT_EACH (world, query, it) {
        tell_number(it.entity);
        touch(1);
        touch(6);
        touch(600);
    }
    ASSERT_STORY("5 ");
    ASSERT_VISITS(query, "1 6 600 ");
}

// It stores to every row, and gives a new value only to those that are due.
static void move_few(const weft_step *step, Position *position) {
    position->y += (uint64_t)position->x % 300 == step->frame ? 1 : 0;
}
WEFT_SYSTEM(move_few, WEFT_WRITE(Position));

static void add_reader(weft_system_desc desc) {
    ASSERT_OK(weft_run_system(fixture.world, weft_add_system_of_tell_number(fixture.world, desc), 0));
    fixture.story[0] = '\0';
}

WORLD_TEST(changes, write_access_alone_does_not_flood_a_reader) {
    weft_query query = watch_positions(world);
    ASSERT_OK(WEFT_SET(world, entities[50], Position, 50, NAN));
    consume(query);
    ADD_SYSTEM(move_few);
    ASSERT_OK(weft_progress(world, 1));
    ASSERT_VISITS(query, "0 300 600 ");
    WEFT_EACH (world, WEFT_QUERY(world, WEFT_WRITE(Position)), it) {
        Position *position = WEFT_ITER_MODIFY(it, Position);
        position->y = position->x == 7 || position->x == 699 ? 1 : position->y;
    }
    ASSERT_VISITS(query, "7 699 ");
}

WORLD_TEST(changes, a_reader_after_the_writer_sees_them_in_the_same_frame) {
    spawn_numbered(world, entities, COUNT);
    ADD_SYSTEM(move_few);
    add_reader((weft_system_desc){0});
    ASSERT_FRAME(1, "0 300 600 ");
    ASSERT_FRAME(1, "1 301 601 ");
}

WORLD_TEST(changes, a_reader_before_the_writer_sees_them_in_the_next_frame) {
    spawn_numbered(world, entities, COUNT);
    add_reader((weft_system_desc){0});
    ADD_SYSTEM(move_few);
    ASSERT_FRAME(1, "");
    ASSERT_FRAME(1, "0 300 600 ");
    ASSERT_FRAME(1, "1 301 601 ");
}

WORLD_TEST(changes, a_reader_that_skips_frames_sees_all_since_its_own_last_run) {
    weft_query other = watch_positions(world);
    use_threads(world, 3);
    ADD_SYSTEM(move_few);
    add_reader((weft_system_desc){.every = 3, .pinned = true});
    ASSERT_FRAME(1, "0 300 600 ");
    ASSERT_FRAME(1, "");
    ASSERT_EQUAL(consume(other), 6);
    ASSERT_FRAME(1, "");
    ASSERT_FRAME(1, "1 2 3 301 302 303 601 602 603 ");
}

WORLD_TEST(changes, wait_for_a_disabled_system) {
    spawn_numbered(world, entities, COUNT);
    add_reader((weft_system_desc){.disabled = true});
    touch(9);
    for (size_t i = 0; i < 300; i++) {
        ASSERT_FRAME(1, "");
    }
    ASSERT_OK(weft_system_enable(world, weft_system_find(world, "tell_number"), true));
    ASSERT_FRAME(1, "9 ");
}

WORLD_TEST(changes, a_reader_is_not_woken_by_what_it_writes_through_its_own_terms) {
    weft_query other = watch_positions(world);
    weft_query query = caught_up(WEFT_QUERY(world, WEFT_WRITE(Position), WEFT_CHANGED(Position)));
    touch(1);
    consume(other);
    WEFT_EACH (world, query, it) {
        WEFT_ITER_MODIFY(it, Position)->y++;
    }
    ASSERT_VISITS(query, "");
    ASSERT_VISITS(other, "1 ");
}

static void mark_one(Position *position, weft_mark mark) {
    position->y++;
    if (position->x == 300) {
        weft_mark_changed(mark);
    }
}
WEFT_SYSTEM(mark_one, WEFT_WRITE_MARKED(Position));

WORLD_TEST(changes, of_a_marked_write_are_the_rows_that_were_marked) {
    weft_query query = watch_positions(world);
    ADD_SYSTEM(mark_one);
    ASSERT_OK(weft_progress(world, 1));
    ASSERT_VISITS(query, "300 ");
    WEFT_EACH (world, WEFT_QUERY(world, WEFT_WRITE_MARKED(Position)), it) {
        WEFT_ITER_MODIFY(it, Position)->y++;
        if (it.entity.id == entities[8].id) {
            WEFT_ITER_MARK(it, Position);
            break;
        }
    }
    ASSERT_VISITS(query, "8 ");
}

WORLD_TEST(changes, a_mark_is_harmless_if_nothing_tracks_them) {
    spawn_numbered(world, entities, COUNT);
    ADD_SYSTEM(mark_one);
    ASSERT_OK(weft_progress(world, 1));
    ASSERT_EXACTLY(WEFT_GET(world, entities[300], Position)->y, 1);
}

WORLD_TEST(changes, write_access_changes_every_row_of_a_type_with_hooks_or_of_over_1024_bytes) {
    const weft_component types[] = {WEFT_COMPONENT(Big), WEFT_COMPONENT(Owned), register_numbered(world, 0, 1025)};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        const weft_term reading = {.component = types[i], .match = WEFT_MATCH_CHANGED, .access = WEFT_ACCESS_NONE};
        const weft_term writing = {.component = types[i], .access = WEFT_ACCESS_WRITE};
        ASSERT_OK(weft_spawn_many(world, 5, &(weft_value){.component = types[i]}, 1, NULL));
        weft_query query = caught_up(weft_query_create(world, &reading, 1));
        consume(weft_query_create(world, &writing, 1));
        ASSERT_EQUAL(consume(query), i == 0 ? 0 : 5);
    }
}

WORLD_TEST(removals, each_loss_since_the_readers_creation_is_visited_once_in_order) {
    spawn_numbered(world, entities, COUNT);
    ASSERT_OK(WEFT_REMOVE(world, entities[0], Position));
    weft_query query = WEFT_QUERY(world, WEFT_REMOVED(Position));
    weft_query slow = WEFT_QUERY(world, WEFT_REMOVED(Position));
    ASSERT_OK(weft_destroy(world, entities[600]));
    ASSERT_OK(WEFT_REMOVE(world, entities[5], Position));
    ASSERT_OK(WEFT_REMOVE(world, entities[5], Position));
    ASSERT_OK(WEFT_ADD(world, entities[5], Position));
    ASSERT_OK(weft_clear(world, entities[5]));
    ASSERT_OK(weft_destroy(world, entities[0]));
    ASSERT_VISITS(query, "600 5 5 ");
    ASSERT_OK(weft_progress(world, 1));
    ASSERT_OK(weft_destroy_many(world, &entities[1], 2));
    ASSERT_OK(weft_compact(world));
    ASSERT_VISITS(query, "1 2 ");
    ASSERT_VISITS(slow, "600 5 5 1 2 ");
}

WORLD_TEST(removals, are_all_recorded_though_destroying_needs_no_memory) {
    spawn_numbered(world, entities, COUNT / 2);
    weft_query query = WEFT_QUERY(world, WEFT_REMOVED(Position));
    spawn_numbered(world, &entities[COUNT / 2], COUNT / 2);
    heap_fail(&fixture.heap, 0, SIZE_MAX);
    ASSERT_OK(weft_destroy_many(world, entities, COUNT));
    heap_recover(&fixture.heap);
    ASSERT_EQUAL(consume(query), COUNT);
}

static void execute(const weft_step *step, weft_entity entity) {
    ASSERT_OK(weft_defer_destroy(step->commands, entity));
}
WEFT_SYSTEM(execute, WEFT_WITH(Enemy));

static void mourn(weft_entity entity) {
    tell_number(entity);
}
WEFT_SYSTEM(mourn, WEFT_REMOVED(Position));

WORLD_TEST(removals, by_the_commands_of_an_earlier_system_are_seen_in_the_same_phase) {
    spawn_numbered(world, entities, COUNT);
    ASSERT_OK(WEFT_ADD(world, entities[444], Enemy));
    ADD_SYSTEM(execute);
    ADD_SYSTEM(mourn);
    ASSERT_FRAME(1, "444 ");
    ASSERT_FRAME(1, "");
}
