// Singleton and reduce terms, scratch memory and the deferred log.
#include "support/fixture.h"

enum { COUNT = 3000 };

typedef struct Totals {
    float sum;
    int count;
    bool any;
    uint8_t parities[2];
} Totals;
WEFT_REFLECT(Totals, sum, count, any, parities, WEFT_DEFAULT(.count = 1000000));

static void blow(Position *position, const Velocity *wind) {
    position->y += wind->y;
}
WEFT_SYSTEM(blow, WEFT_WRITE(Position), WEFT_READ_SINGLETON(Velocity));

static void gust(Velocity *wind) {
    wind->y += 1;
}
WEFT_SYSTEM(gust, WEFT_WRITE_SINGLETON(Velocity));

WORLD_TEST(singleton_term, matches_nothing_until_the_singleton_exists_then_serves_every_row) {
    static weft_entity entities[COUNT];
    ASSERT_OK(WEFT_SPAWN_MANY(world, COUNT, entities, Position, (Velocity, 0, 100)));
    use_threads(world, 3);
    ADD_SYSTEM(blow);
    ADD_SYSTEM(gust);
    ADD_SYSTEM(blow, .name = "again");
    ASSERT_OK(weft_progress(world, 1));
    ASSERT_OK(WEFT_SINGLETON_SET(world, Velocity, 0, 2));
    ASSERT_OK(weft_progress(world, 1));
    for (size_t i = 0; i < COUNT; i++) {
        ASSERT_EXACTLY(WEFT_GET(world, entities[i], Position)->y, 5);
    }
}

static void take_ticket(Position *position, Health *machine) {
    position->y = (float)machine->current++;
}
WEFT_SYSTEM(take_ticket, WEFT_WRITE(Position), WEFT_WRITE_SINGLETON(Health));

WORLD_TEST(singleton_term, one_that_is_written_sees_the_rows_in_order_on_any_threads) {
    spawn_numbered(world, NULL, COUNT);
    ASSERT_OK(WEFT_SINGLETON_SET(world, Health, 0, 0));
    use_threads(world, 4);
    ADD_SYSTEM(take_ticket);
    ADD_SYSTEM(take_ticket, .name = "again");
    ASSERT_OK(weft_progress(world, 1));
    WEFT_EACH (world, WEFT_QUERY(world, WEFT_READ(Position), WEFT_READ_SINGLETON(Health)), it) {
        ASSERT_EXACTLY(WEFT_ITER_GET(it, Position)->y, COUNT + WEFT_ITER_GET(it, Position)->x);
        ASSERT_EQUAL(WEFT_ITER_GET(it, Health)->current, 2 * COUNT);
    }
    ASSERT_EQUAL(WEFT_SINGLETON_GET(world, Health)->current, 2 * COUNT);
}

static void add_up(const Position *position, Totals *totals) {
    totals->sum += 1 / (position->x + 1);
    totals->count++;
    totals->any = totals->any || position->x == 300 || position->x == 2000;
    totals->parities[(int)position->x % 2] += (int)position->x % 1000 < 2;
}
WEFT_SYSTEM(add_up, WEFT_READ(Position), WEFT_REDUCE(Totals));

static void tell_count(const Totals *totals) {
    tell("%d", totals->count);
}
WEFT_SYSTEM(tell_count, WEFT_READ_SINGLETON(Totals));

WORLD_TEST(reduce, sums_each_number_from_zero_for_the_next_system_to_read) {
    ASSERT_OK(WEFT_REGISTER(world, Totals));
    spawn_numbered(world, NULL, COUNT);
    ADD_SYSTEM(add_up);
    ADD_SYSTEM(tell_count);
    ASSERT_FRAME(1, "3000");
    ASSERT_FRAME(1, "3000");
    const Totals *totals = WEFT_SINGLETON_GET(world, Totals);
    ASSERT_TRUE(memcmp(&totals->any, &(bool){true}, 1) == 0 && totals->parities[0] == 3 && totals->parities[1] == 3);
}

WORLD_TEST(reduce, of_nothing_replaces_the_singleton_with_zeros) {
    ASSERT_OK(WEFT_REGISTER(world, Totals));
    ASSERT_OK(WEFT_SINGLETON_ADD(world, Totals));
    ADD_SYSTEM(add_up);
    ADD_SYSTEM(tell_count);
    ASSERT_FRAME(1, "0");
}

WORLD_TEST(reduce, adds_floats_in_page_order_on_any_number_of_threads) {
    ASSERT_OK(WEFT_REGISTER(world, Totals));
    spawn_numbered(world, NULL, COUNT);
    Totals expected = {0};
    WEFT_EACH_BATCH (world, WEFT_QUERY(world, WEFT_READ(Position)), it) {
        Totals partial = {0};
        WEFT_EACH_ROW (it.batch, row) {
            add_up(WEFT_ROW_GET(it.batch, row, Position), &partial);
        }
        expected.sum += partial.sum;
    }
    ADD_SYSTEM(add_up);
    for (uint32_t threads = 1; threads <= 5; threads++) {
        use_threads(world, threads);
        ASSERT_OK(weft_progress(world, 1));
        ASSERT_EXACTLY(WEFT_SINGLETON_GET(world, Totals)->sum, expected.sum);
    }
}

typedef struct Finds {
    int count;
    int numbers[16];
    int origin;
} Finds;
WEFT_REFLECT(Finds, count, numbers, origin, WEFT_DEFAULT(.origin = 7));

static void find(const Position *position, Finds *finds) {
    if ((int)position->x % 200 == 0) {
        finds->numbers[finds->count++] = (int)position->x;
    }
}
WEFT_SYSTEM(find, WEFT_READ(Position), WEFT_REDUCE(Finds));

static void append(weft_component component, void *total, const void *partial, void *context) {
    Finds *all = total;
    const Finds *some = partial;
    ASSERT_TRUE(component.id == WEFT_COMPONENT(Finds).id && context == &fixture);
    ASSERT_TRUE(all->origin == 7 && some->origin == 7);
    for (int i = 0; i < some->count; i++) {
        all->numbers[all->count++] = some->numbers[i];
    }
}

WORLD_TEST(reduce, gathers_in_order_from_default_values_with_the_users_function) {
    ASSERT_OK(WEFT_REGISTER(world, Finds));
    spawn_numbered(world, NULL, COUNT);
    use_threads(world, 4);
    ADD_SYSTEM(find, .combine = append, .context = &fixture);
    ASSERT_OK(weft_progress(world, 1));
    ASSERT_OK(weft_progress(world, 1));
    const Finds *finds = WEFT_SINGLETON_GET(world, Finds);
    ASSERT_EQUAL(finds->count, COUNT / 200);
    for (int i = 0; i < finds->count; i++) {
        ASSERT_EQUAL(finds->numbers[i], 200 * i);
    }
}

static void in_world(weft_world *world, weft_entity entity, void *context) {
    (void)entity;
    (void)context;
    tell_context(weft_current_step(world), NULL);
}

WORLD_TEST(terms, a_reduction_needs_a_declared_system) {
    const weft_system_desc desc = {.name = "s", .each = in_world, .terms = WEFT_TERMS(WEFT_REDUCE(Health))};
    ASSERT_REFUSED(weft_system_add(world, &desc).id, WEFT_ERROR_INVALID_ARGUMENT);
    ASSERT_REFUSED(WEFT_QUERY(world, WEFT_REDUCE(Health)).id, WEFT_ERROR_INVALID_ARGUMENT);
}

WORLD_TEST(terms, an_event_or_removal_cannot_stand_beside_a_condition_on_entities) {
    ASSERT_REFUSED(WEFT_QUERY(world, WEFT_EVENT(Health), WEFT_READ(Position)).id, WEFT_ERROR_INVALID_ARGUMENT);
    ASSERT_REFUSED(WEFT_QUERY(world, WEFT_WITHOUT(Enemy), WEFT_REMOVED(Health)).id, WEFT_ERROR_INVALID_ARGUMENT);
    ASSERT_REFUSED(WEFT_QUERY(world, WEFT_EVENT(Health), WEFT_EVENT(Rare)).id, WEFT_ERROR_INVALID_ARGUMENT);
    ASSERT_MADE(WEFT_QUERY(world, WEFT_EVENT(Health), WEFT_READ_SINGLETON(Rare), WEFT_LOOKUP(Position)));
}

// It leaves in each row whether the blocks were aligned and stayed its own.
static void use_scratch(const weft_step *step, const weft_batch *batch) {
    static const size_t sizes[] = {1, 100, 70000, 3, 5000};
    unsigned char *blocks[COUNT_OF(sizes)];
    unsigned char first_mark = (unsigned char)(batch->entities[0].id / WEFT_PAGE_ROWS * 8);
    bool sound = true;
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        size_t alignment = (size_t)1 << (3 * i);
        blocks[i] = weft_scratch(step, sizes[i], alignment);
        if (!blocks[i] || (uintptr_t)blocks[i] % alignment != 0) {
            return;
        }
        memset(blocks[i], (int)(first_mark + i), sizes[i]);
    }
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        sound = sound && blocks[i][0] == (unsigned char)(first_mark + i) &&
                memcmp(blocks[i], blocks[i] + 1, sizes[i] - 1) == 0;
    }
    WEFT_EACH_ROW (batch, row) {
        WEFT_ROW_MODIFY(batch, row, Position)->y += sound;
    }
}

WORLD_TEST(scratch, blocks_are_aligned_and_last_to_the_end_of_the_batch) {
    spawn_numbered(world, NULL, COUNT);
    add_teller("s", (weft_system_desc){.batch = use_scratch, .terms = WEFT_TERMS(WEFT_WRITE(Position))});
    ASSERT_OK(weft_progress(world, 1));
    ASSERT_TRUE(fixture.heap.bytes < 12 * 70000);
    use_threads(world, 4);
    ASSERT_OK(weft_progress(world, 1));
    WEFT_EACH (world, WEFT_QUERY(world, WEFT_READ(Position)), it) {
        ASSERT_EXACTLY(WEFT_ITER_GET(it, Position)->y, 2);
    }
}

static void remember_in_scratch(weft_world *world, const Position *position) {
    static float *first;
    float *block = weft_scratch(weft_current_step(world), 1000, _Alignof(float));
    *block = position->x + 1;
    first = first ? first : block;
    ASSERT_EXACTLY(*first, 1);
    if (position->x == COUNT - 1) {
        tell("done");
    }
}
WEFT_WORLD_SYSTEM(remember_in_scratch, WEFT_READ(Position));

WORLD_TEST(scratch, lasts_to_the_end_of_a_world_system) {
    spawn_numbered(world, NULL, COUNT);
    ADD_SYSTEM(remember_in_scratch);
    ASSERT_FRAME(1, "done");
}

static void report(const weft_step *step, const Position *position) {
    if ((int)position->x % 700 == 0) {
        char word[16] = {0};
        strncpy(word, step->context, sizeof word - 1);
        (void)WEFT_DEFER_LOG(step->commands, WEFT_LOG_INFO, "%s%g ", word, position->x);
    }
}
WEFT_SYSTEM(report, WEFT_READ(Position));

WORLD_TEST(deferred_log, keeps_the_order_of_system_page_and_row_on_any_threads) {
    spawn_numbered(world, NULL, COUNT);
    ADD_SYSTEM(report, .name = "a", .context = "a");
    ADD_SYSTEM(report, .name = "b", .context = "b");
    for (uint32_t threads = 1; threads <= 4; threads++) {
        use_threads(world, threads);
        ASSERT_FRAME(1, "a0 a700 a1400 a2100 a2800 b0 b700 b1400 b2100 b2800 ");
    }
}

static void tell_added(weft_world *world, const weft_notice *notice) {
    (void)world;
    (void)notice;
    tell("+");
}

WORLD_TEST(deferred_log, speaks_at_its_level_in_its_place_among_the_commands) {
    weft_commands *commands = weft_commands_create(world);
    ASSERT_MADE(WEFT_OBSERVE(world, WEFT_ON_ADD, tell_added, NULL, Enemy));
    ASSERT_OK(WEFT_DEFER_LOG(commands, WEFT_LOG_INFO, "before"));
    ASSERT_MADE(WEFT_DEFER_SPAWN(commands, Enemy));
    ASSERT_OK(WEFT_DEFER_LOG(commands, WEFT_LOG_WARNING, "careful"));
    ASSERT_OK(WEFT_DEFER_LOG(commands, WEFT_LOG_INFO, "after"));
    ASSERT_STORY("");
    ASSERT_OK(weft_commands_flush(commands));
    ASSERT_STORY("before+after");
    ASSERT_EQUAL(fixture.warnings, 1);
}

WORLD_TEST(deferred_log, cuts_a_long_message) {
    weft_commands *commands = weft_commands_create(world);
    ASSERT_OK(WEFT_DEFER_LOG(commands, WEFT_LOG_INFO, "%5000d", 1));
    ASSERT_OK(weft_commands_flush(commands));
    ASSERT_TRUE(strlen(fixture.story) == 1023 && strcmp(fixture.story + 1020, "...") == 0);
}

static void recruit(const weft_step *step) {
    ASSERT_TRUE(WEFT_DEFER_SPAWN(step->commands, Enemy).id != 0);
}
WEFT_SYSTEM(recruit);

WORLD_TEST(system_commands, apply_before_a_system_that_asks_to_see_them) {
    ADD_SYSTEM(recruit);
    add_teller("a", (weft_system_desc){.terms = WEFT_TERMS(WEFT_WITH(Enemy))});
    add_teller("b", (weft_system_desc){.sees_commands = true, .terms = WEFT_TERMS(WEFT_WITH(Enemy))});
    ASSERT_FRAME(1, "b");
}

static void tell_x(const Position *position) {
    tell("%d", (int)position->x);
}
WEFT_SYSTEM(tell_x, WEFT_READ(Position));

WORLD_TEST(terms, a_typed_system_takes_more_filters_when_it_is_added) {
    ASSERT_MADE(WEFT_SPAWN(world, (Position, 1, 0)));
    ASSERT_MADE(WEFT_SPAWN(world, (Position, 2, 0), Enemy));
    const weft_term filter = {.component = WEFT_COMPONENT(Enemy)};
    ADD_SYSTEM(tell_x, .terms = &filter, .term_count = 1);
    ASSERT_FRAME(0, "2");
}

static void tell_event_x(const Position *event) {
    tell_x(event);
}
WEFT_SYSTEM(tell_event_x, WEFT_EVENT(Position));

WORLD_TEST(terms, a_finished_start_system_keeps_no_events_waiting) {
    ADD_SYSTEM(tell_event_x, .phase = WEFT_ON_START);
    ASSERT_OK(WEFT_EMIT(world, Position, 1, 0));
    ASSERT_FRAME(0, "1");
    ASSERT_OK(WEFT_EMIT(world, Position, 2, 0));
    weft_event_stats stats;
    ASSERT_OK(weft_events_get_stats(world, WEFT_COMPONENT(Position), &stats));
    ASSERT_EQUAL(stats.pending, 0);
}
