#include "tool_types.h"

#include <math.h>

static void assert_order(weft_sorted sorted, const char *expected, int line) {
    WEFT_EACH_SORTED (fixture.world, sorted, it) {
        tell("%zu ", number_of(fixture.world, it.entity));
    }
    assert_story(expected, __FILE__, line);
}
#define ASSERT_ORDER(sorted, expected) assert_order(sorted, expected, __LINE__)

static weft_sorted sorted_by(const char *order) {
    return weft_sorted_create(fixture.world, &(weft_sorted_desc){.order = order});
}

// Entity i has a y of depths[i].
static void spawn_at_depths(weft_entity *entities, const float *depths, size_t count) {
    for (size_t i = 0; i < count; i++) {
        entities[i] = WEFT_SPAWN(fixture.world, (Position, (float)i, depths[i]));
    }
}

static void scramble(weft_entity *entities, size_t count, uint64_t *seed) {
    for (size_t i = 0; i < count; i++) {
        WEFT_MODIFY(fixture.world, entities[i], Position)->y = (float)random_below(seed, 100000);
    }
}

static void assert_ascending(weft_sorted sorted, size_t count) {
    float last = -INFINITY;
    WEFT_EACH_SORTED (fixture.world, sorted, it) {
        ASSERT_TRUE(last <= WEFT_SORTED_GET(it, Position)->y);
        last = WEFT_SORTED_GET(it, Position)->y;
        count--;
    }
    ASSERT_EQUAL(count, 0);
}

WORLD_TEST(sorted, orders_reals_with_zeros_equal_and_nan_above_all) {
    weft_entity entities[7];
    spawn_at_depths(entities, (const float[]){NAN, 0.0f, -0.0f, INFINITY, -2, -NAN, -INFINITY}, 7);
    ASSERT_ORDER(sorted_by("Position.y"), "6 4 1 2 3 0 5 ");
    ASSERT_ORDER(sorted_by("Position.y desc"), "0 5 3 1 2 4 6 ");
}

WORLD_TEST(sorted, orders_every_kind_of_field) {
    register_tool_types(world);
    const weft_entity a =
        numbered(world, 0, WEFT_SPAWN(world, (Unit, Charging, Armed, true, -128, 1, INT64_MAX, 0, .code = "b")));
    const weft_entity b =
        numbered(world, 1, WEFT_SPAWN(world, (Unit, Fleeing, Cloaked, false, 127, UINT64_MAX, -1, .mass = 1e300)));
    const weft_entity c =
        numbered(world, 2, WEFT_SPAWN(world, (Unit, Idle, Flying, true, 0, 0, INT64_MIN, -1, .code = "ab")));
    ASSERT_ORDER(sorted_by("Unit.stance"), "1 2 0 ");
    ASSERT_ORDER(sorted_by("Unit.traits"), "2 0 1 ");
    ASSERT_ORDER(sorted_by("Unit.awake desc, Unit.level desc"), "2 0 1 ");
    ASSERT_ORDER(sorted_by("Unit.serial asc"), "2 0 1 ");
    ASSERT_ORDER(sorted_by("Unit.debt"), "2 1 0 ");
    ASSERT_ORDER(sorted_by("Unit.mass"), "2 0 1 ");
    ASSERT_ORDER(sorted_by("Unit.code"), "1 2 0 ");
    WEFT_SET(world, a, Target, c);
    WEFT_SET(world, b, Target, a);
    WEFT_ADD(world, c, Target);
    ASSERT_ORDER(sorted_by("Target"), "2 1 0 ");
    weft_set_name(world, a, "pear");
    weft_set_name(world, c, "apple");
    ASSERT_ORDER(sorted_by("weft.Name"), "2 0 ");
}

WORLD_TEST(sorted, puts_a_missing_key_last_in_either_direction) {
    register_tool_types(world);
    weft_entity entities[3];
    spawn_numbered(world, entities, 3);
    set_route(world, entities[0], (const Position[]){{9, 9}}, 1);
    set_route(world, entities[1], (const Position[]){{0, 0}, {2, 0}}, 2);
    set_route(world, entities[2], (const Position[]){{0, 0}, {1, 0}, {0, 0}}, 3);
    ASSERT_ORDER(sorted_by("Route.points[1].x"), "2 1 0 ");
    ASSERT_ORDER(sorted_by("Route.points[1].x desc"), "1 2 0 ");
    ASSERT_ORDER(sorted_by("Route.points.length desc"), "2 1 0 ");
}

WORLD_TEST(sorted, keeps_its_order_of_ties_through_compaction) {
    static weft_entity entities[2400], before[2400], after[2400];
    spawn_numbered(world, entities, 2400);
    for (size_t i = 0; i < 2400; i += 3) {
        WEFT_ADD(world, entities[i], Enemy);
        WEFT_MODIFY(world, entities[i + i % 2], Position)->y = (float)(i % 7) / -3;
    }
    const weft_sorted sorted = sorted_by("Position.y");
    ASSERT_EQUAL(weft_sorted_list(world, sorted, 0, before, 2400), 2400);
    ASSERT_OK(weft_compact(world));
    ASSERT_OK(weft_sorted_update(world, sorted));
    ASSERT_EQUAL(weft_sorted_list(world, sorted, 0, after, 2400), 2400);
    ASSERT_TRUE(memcmp(before, after, sizeof after) == 0);
    ASSERT_EQUAL(weft_sorted_list(world, sorted, 2390, after, 2400), 10);
    ASSERT_EQUAL(after[0].id, before[2390].id);
    ASSERT_EQUAL(weft_sorted_list(world, sorted, SIZE_MAX, after, 2400), 0);
}

WORLD_TEST(sorted, stays_in_order_while_one_end_empties_and_one_place_fills) {
    static weft_entity entities[3000];
    spawn_numbered(world, entities, 3000);
    uint64_t seed = 1;
    scramble(entities, 3000, &seed);
    const weft_sorted sorted = sorted_by("Position.y");
    for (size_t round = 0; round < 40; round++) {
        weft_entity first[20];
        ASSERT_EQUAL(weft_sorted_list(world, sorted, 0, first, 20), 20);
        for (size_t i = 0; i < 20; i++) {
            WEFT_MODIFY(world, first[i], Position)->y = 70000 + (float)i / 32;
        }
        assert_ascending(sorted, 3000);
    }
    for (size_t left = 3000; left > 0; left -= 30) {
        ASSERT_OK(weft_destroy_many(world, entities + left - 30, 30));
        assert_ascending(sorted, left - 30);
    }
}

static size_t key_calls;

static uint64_t distance_from(const weft_batch *batch, uint32_t row, void *context) {
    key_calls++;
    const float distance = WEFT_ROW_GET(batch, row, Position)->y - *(const float *)context;
    return WEFT_ROW_HAS(batch, row, Enemy) ? 0 : weft_real_key(distance * distance);
}

static weft_sorted sorted_by_distance(float *camera, bool always) {
    const weft_term terms[] = {{.component = WEFT_COMPONENT(Position)},
                               {.component = WEFT_COMPONENT(Enemy), .match = WEFT_MATCH_OPTIONAL}};
    const weft_sort_key key = {.function = distance_from, .context = camera, .always = always};
    return weft_sorted_create(fixture.world,
                              &(weft_sorted_desc){.terms = terms, .term_count = 2, .keys = &key, .key_count = 1});
}

WORLD_TEST(sorted, calls_a_key_function_only_for_what_changed) {
    weft_entity entities[3];
    spawn_at_depths(entities, (const float[]){5, -1, 3}, 3);
    float camera = 0;
    const weft_sorted sorted = sorted_by_distance(&camera, false), always = sorted_by_distance(&camera, true);
    key_calls = 0;
    ASSERT_ORDER(sorted, "1 2 0 ");
    WEFT_SET(world, entities[0], Velocity, 1, 1);
    ASSERT_ORDER(sorted, "1 2 0 ");
    ASSERT_EQUAL(key_calls, 0);
    WEFT_ADD(world, entities[0], Enemy);
    ASSERT_ORDER(sorted, "0 1 2 ");
    WEFT_REMOVE(world, entities[0], Enemy);
    WEFT_MODIFY(world, entities[1], Position)->y = 4;
    ASSERT_ORDER(sorted, "2 1 0 ");
    ASSERT_EQUAL(key_calls, 3);

    camera = 10;
    ASSERT_ORDER(always, "0 1 2 ");
    ASSERT_ORDER(sorted, "2 1 0 ");
    ASSERT_OK(weft_sorted_invalidate(world, sorted));
    ASSERT_ORDER(sorted, "0 1 2 ");
    ASSERT_TRUE(weft_signed_key(INT64_MIN) < weft_signed_key(-1) && weft_signed_key(-1) < weft_signed_key(0));
}

static uint64_t try_to_destroy(const weft_batch *batch, uint32_t row, void *context) {
    *(weft_status *)context = weft_destroy(fixture.world, batch->entities[row]);
    return 0;
}

WORLD_TEST(sorted, locks_the_world_against_a_key_function) {
    spawn_numbered(world, NULL, 1);
    weft_status status = WEFT_OK;
    const weft_sort_key key = {.function = try_to_destroy, .context = &status};
    ASSERT_ORDER(weft_sorted_create(world, &(weft_sorted_desc){.keys = &key, .key_count = 1}), "0 ");
    ASSERT_STATUS(status, WEFT_ERROR_BUSY);
}

WORLD_TEST(sorted, allocates_nothing_once_warm) {
    static weft_entity entities[5000];
    spawn_numbered(world, entities, 5000);
    uint64_t seed = 2;
    const weft_sorted sorted = sorted_by("Position.y");
    assert_ascending(sorted, 5000);
    const size_t allocations = fixture.heap.allocations;
    for (size_t frame = 0; frame < 9; frame++) {
        scramble(entities, frame % 3 == 0 ? 5000 : frame % 3 * 20, &seed);
        assert_ascending(sorted, 5000);
    }
    ASSERT_EQUAL(fixture.heap.allocations, allocations);
}

WORLD_TEST(sorted, skips_what_stops_matching_and_defers_what_is_new_or_moved) {
    weft_entity entities[6];
    spawn_at_depths(entities, (const float[]){0, 1, 2, 3, 4, 5}, 6);
    const weft_sorted sorted = WEFT_SORTED(world, "Position.y", WEFT_WITHOUT(Frozen), WEFT_READ_OPTIONAL(Health));
    WEFT_ADD(world, entities[0], Health);
    WEFT_EACH_SORTED (world, sorted, it) {
        tell("%g ", WEFT_SORTED_GET(it, Position)->x);
        if (it.entity.id == entities[0].id) {
            WEFT_REMOVE(world, it.entity, Health);
            ASSERT_TRUE(!WEFT_SORTED_GET(it, Health));
            WEFT_MODIFY(world, it.entity, Position)->y = 10;
            weft_destroy(world, entities[1]);
            WEFT_ADD(world, entities[2], Frozen);
            weft_enable(world, entities[4], false);
            WEFT_SPAWN(world, (Position, 6, 3.5f));
            ASSERT_ORDER(sorted, "0 0 3 5 ");
            ASSERT_FAILS(weft_sorted_update(world, sorted), WEFT_ERROR_BUSY);
            ASSERT_FAILS(weft_sorted_destroy(world, sorted), WEFT_ERROR_BUSY);
            ASSERT_FAILS(weft_compact(world), WEFT_ERROR_BUSY);
        }
    }
    ASSERT_STORY("3 5 ");
    ASSERT_ORDER(sorted, "3 6 5 0 ");
}

WORLD_TEST(sorted, skips_what_stops_passing_a_comparison_in_the_loop) {
    weft_entity entities[3];
    spawn_at_depths(entities, (const float[]){0, 1, 2}, 3);
    const weft_query query = weft_query_parse(world, "Position.y < 5", NULL);
    const weft_sorted sorted = weft_sorted_create(world, &(weft_sorted_desc){.query = query, .order = "Position.y"});
    WEFT_EACH_SORTED (world, sorted, it) {
        tell("%zu ", number_of(world, it.entity));
        WEFT_MODIFY(world, entities[1], Position)->y = 7;
    }
    ASSERT_STORY("0 2 ");
}

WORLD_TEST(sorted, steps_over_groups_that_are_left_early_or_emptied) {
    weft_entity entities[400];
    for (size_t i = 0; i < 400; i++) {
        entities[i] = WEFT_SPAWN(world, (Position, (float)i, (float)(i % 4)));
    }
    const weft_sorted sorted = sorted_by("Position.y");
    WEFT_EACH_GROUP (world, sorted, it) {
        tell("%g of %zu, ", WEFT_SORTED_GET(it, Position)->x, it.group_size);
        WEFT_EACH_MEMBER (it) {
            break;
        }
        if (it.entity.id == entities[1].id) {
            for (size_t i = 2; i < 400; i += 4) {
                weft_destroy(world, entities[i]);
            }
            weft_destroy(world, entities[3]);
        }
    }
    ASSERT_STORY("0 of 100, 1 of 100, 7 of 100, ");
}

WORLD_TEST(sorted, closes_its_loop_on_break_and_works_without_macros) {
    spawn_numbered(world, NULL, 3);
    const weft_sorted sorted = sorted_by("Position.x desc");
    WEFT_EACH_SORTED (world, sorted, it) {
        break;
    }
    weft_sorted_iter it = weft_sorted_begin(world, sorted);
    while (weft_sorted_next(&it)) {
        tell("%g ", ((const Position *)weft_sorted_get(&it, WEFT_COMPONENT(Position)))->x);
    }
    ASSERT_STORY("2 1 0 ");
    ASSERT_TRUE(!weft_sorted_next(&it) && !weft_sorted_next_group(&it) && !WEFT_SORTED_GET(it, Position));
    ASSERT_OK(weft_sorted_destroy(world, sorted));
    ASSERT_FAILS(weft_sorted_destroy(world, sorted), WEFT_ERROR_STALE_HANDLE);
    ASSERT_FAILS(weft_sorted_begin(world, sorted).status, WEFT_ERROR_STALE_HANDLE);
    ASSERT_EQUAL(weft_sorted_count(world, sorted), 0);
}

static void sink(Position *position) {
    position->y = -position->y;
}
WEFT_SYSTEM(sink, WEFT_WRITE(Position));

static void draw(const weft_step *step) {
    float last = -INFINITY;
    size_t count = 0;
    WEFT_EACH_SORTED_IN (step, *(const weft_sorted *)step->context, it) {
        count += last < WEFT_SORTED_GET(it, Position)->y;
        last = WEFT_SORTED_GET(it, Position)->y;
    }
    tell("%zu up to %g", count, last);
}
WEFT_SYSTEM(draw, WEFT_LOOKUP(Position));

WORLD_TEST(sorted, serves_a_pinned_system_after_parallel_writers) {
    for (int i = 1; i <= 2000; i++) {
        WEFT_SPAWN(world, (Position, 0, (float)i));
    }
    use_threads(world, 3);
    weft_sorted sorted = sorted_by("Position.y");
    ADD_SYSTEM(sink, .phase = WEFT_ON_RENDER);
    ADD_SYSTEM(draw, .phase = WEFT_ON_RENDER, .context = &sorted, .pinned = true);
    ASSERT_FRAME(0, "2000 up to -1");
    ASSERT_OK(weft_checking_enable(world, true));
    ASSERT_FRAME(0, "2000 up to 2000");
}

static void draw_blindly(const weft_step *step) {
    WEFT_EACH_GROUP_IN (step, *(const weft_sorted *)step->context, it) {
    }
}
WEFT_SYSTEM(draw_blindly);

WORLD_TEST(sorted, is_caught_by_checking_when_a_system_does_not_declare_its_keys) {
    weft_sorted sorted = sorted_by("Position.y");
    ADD_SYSTEM(draw_blindly, .context = &sorted, .pinned = true);
    ASSERT_OK(weft_checking_enable(world, true));
    ASSERT_FAILS(weft_progress(world, 0), WEFT_ERROR_UNDECLARED);
    assert_message_names("Position");
}

#define ASSERT_NO_VIEW(status, message, ...)                                                                           \
    (ASSERT_REFUSED(weft_sorted_create(world, &(weft_sorted_desc){__VA_ARGS__}).id, status),                           \
     assert_message_names(message))

WORLD_TEST(sorted, refuses_wrong_descriptions) {
    register_tool_types(world);
    const weft_status invalid = WEFT_ERROR_INVALID_ARGUMENT;
    ASSERT_NO_VIEW(invalid, "`order` or", .order = NULL);
    ASSERT_NO_VIEW(WEFT_ERROR_NOT_FOUND, "column 18 of", .order = "Position.x, Mesh.ix");
    ASSERT_NO_VIEW(WEFT_ERROR_UNKNOWN_COMPONENT, "did you mean \"Position\"", .order = "Positon.x");
    ASSERT_NO_VIEW(WEFT_ERROR_TYPE_MISMATCH, "Position.x", .order = "Position");
    ASSERT_NO_VIEW(WEFT_ERROR_SYNTAX, "\"down\"", .order = "Position.x down");
    ASSERT_NO_VIEW(WEFT_ERROR_SYNTAX, "[*]", .order = "Route.points[*].x");
    ASSERT_NO_VIEW(WEFT_ERROR_LIMIT, "limit of 8", .order = "Mesh, Mesh, Mesh, Mesh, Mesh, Mesh, Mesh, Mesh, Mesh");
    ASSERT_NO_VIEW(invalid, "group_keys", .order = "Mesh", .group_keys = 2);
    ASSERT_NO_VIEW(invalid, "path or a function", .keys = &(weft_sort_key){0}, .key_count = 1);
    ASSERT_NO_VIEW(WEFT_ERROR_SYNTAX, "end of the path", .keys = &(weft_sort_key){.path = "Mesh desc"}, .key_count = 1);
    ASSERT_NO_VIEW(WEFT_ERROR_STALE_HANDLE, "query", .order = "Mesh", .query = {77});
    ASSERT_REFUSED(WEFT_SORTED(world, "Mesh", WEFT_CHANGED(Mesh)).id, invalid);
    ASSERT_REFUSED(WEFT_SORTED(world, "Mesh", WEFT_WITHOUT(Mesh)).id, invalid);
    ASSERT_REFUSED(WEFT_SORTED(world, "Mesh", WEFT_READ(Stranger)).id, WEFT_ERROR_UNKNOWN_COMPONENT);
    ASSERT_REFUSED(weft_sorted_create(world, NULL).id, invalid);
    ASSERT_FAILS(weft_sorted_update(world, (weft_sorted){WEFT_QUERY(world, WEFT_READ(Mesh)).id}),
                 WEFT_ERROR_STALE_HANDLE);
    ASSERT_STATUS(weft_sorted_begin(NULL, sorted_by("Mesh")).status, invalid);
    ASSERT_STATUS(weft_sorted_begin_in(NULL, sorted_by("Mesh")).status, invalid);
}

// Each stage below is tried with every one of its allocations failing in turn.

static void assert_titles_ascend(weft_sorted sorted, size_t count) {
    const char *last = "";
    WEFT_EACH_SORTED (fixture.world, sorted, it) {
        const char *title = WEFT_SORTED_GET(it, Unit)->title.text;
        ASSERT_TRUE(strcmp(last, title) <= 0);
        last = title;
        count--;
    }
    ASSERT_EQUAL(count, 0);
}

static void spawn_titled(size_t count, const char *start) {
    for (size_t i = 0; i < count; i++) {
        char title[32];
        snprintf(title, sizeof title, "%s%zu", start, i * 7 % 11);
        const weft_entity entity = WEFT_SPAWN(fixture.world, Unit, Health);
        set_title(fixture.world, entity, i % 16 ? "" : title);
    }
}

// Gives whether an allocation was refused.
static bool fail_in_stage(int stage, size_t successes) {
    weft_world *world = fixture_open();
    register_tool_types(world);
    weft_set_name(world, weft_create(world), "base");
    size_t count = 280;
    spawn_titled(count, "first ");
    const weft_sorted_desc desc = {.query = weft_query_parse(world, "Health.max > 0, !Targets(base)", NULL),
                                   .order = "Unit.title, Health.current"};
    weft_sorted sorted = stage ? weft_sorted_create(world, &desc) : (weft_sorted){0};
    const size_t refusals = fixture.heap.refusals;
    // A few at a time split blocks, and many are sorted.
    for (int round = 0; round < (stage == 1 ? 12 : 1) && refusals == fixture.heap.refusals; round++) {
        const size_t added = stage == 1 ? 10 : stage == 2 ? 300 : 0, allocations = fixture.heap.allocations;
        spawn_titled(added, "later ");
        count += added;
        const size_t spawning = fixture.heap.allocations - allocations;
        heap_fail(&fixture.heap, successes, 1);
        sorted = stage ? sorted : weft_sorted_create(world, &desc);
        weft_sorted_iter it = sorted.id ? weft_sorted_begin(world, sorted) : (weft_sorted_iter){.ended_ = true};
        const weft_status status = sorted.id ? it.status : weft_last_error(world);
        weft_sorted_end(&it);
        heap_recover(&fixture.heap);
        ASSERT_STATUS(status, refusals == fixture.heap.refusals ? WEFT_OK : WEFT_ERROR_OUT_OF_MEMORY);
        successes -= fixture.heap.allocations - allocations - spawning;
    }
    const bool refused = refusals != fixture.heap.refusals;
    assert_titles_ascend(sorted.id ? sorted : weft_sorted_create(world, &desc), count);
    fixture_close();
    return refused;
}

Test(sorted, survives_the_failure_of_each_allocation) {
    for (int stage = 0; stage < 3; stage++) {
        size_t successes = 0;
        while (fail_in_stage(stage, successes)) {
            successes++;
        }
        ASSERT_TRUE(successes > 5);
    }
}
