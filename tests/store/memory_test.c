#include "support/fixture.h"

enum { MANY = 150000 };

static weft_entity entities[MANY];

WORLD_TEST(memory, trim_returns_the_pages_and_stale_handles_stay_dead) {
    ASSERT_OK(WEFT_SPAWN_MANY(world, MANY, entities, (Position, 1, 2), Velocity, Health, Target));
    const Position *last = WEFT_GET(world, entities[MANY - 1], Position);
    size_t full = fixture.heap.bytes;
    ASSERT_OK(weft_destroy_many(world, entities, MANY - 1));
    ASSERT_OK(weft_trim(world));
    cr_assert_eq(world_stats(world).pages, 1);
    cr_assert_lt(fixture.heap.bytes, full / 3);
    cr_assert_lt(component_stats(world, WEFT_COMPONENT(Position)).bytes, MANY * sizeof(Position) / 4);
    cr_assert(WEFT_GET(world, entities[MANY - 1], Position) == last && last->y == 2);

    ASSERT_OK(WEFT_SPAWN_MANY(world, MANY, NULL, Position));
    size_t alive = 0;
    for (size_t i = 0; i < MANY; i++) {
        alive += weft_alive(world, entities[i]);
    }
    cr_assert_eq(alive, 1);
}

// Returns what the world holds after a trim, when entities with each of `count` sets of the tags have come and gone.
static size_t bytes_after_kinds(weft_world *world, const weft_component tags[8], size_t count) {
    for (size_t set = 1; set <= count; set++) {
        weft_value values[8];
        size_t used = 0;
        for (size_t i = 0; i < COUNT_OF(values); i++) {
            values[used] = (weft_value){.component = tags[i]};
            used += set >> i & 1;
        }
        ASSERT_OK(weft_destroy(world, weft_spawn(world, values, used)));
    }
    ASSERT_OK(weft_trim(world));
    return fixture.heap.bytes;
}

WORLD_TEST(memory, trim_forgets_the_kinds_of_entity_that_have_gone) {
    weft_component tags[8];
    for (size_t i = 0; i < COUNT_OF(tags); i++) {
        tags[i] = register_numbered(world, i, 0);
    }
    const size_t after_some = bytes_after_kinds(world, tags, 128);
    ASSERT_EQUAL(bytes_after_kinds(world, tags, 255), after_some);
}

static void expire(const weft_step *step, weft_entity entity) {
    ASSERT_OK(weft_defer_destroy(step->commands, entity));
    cr_assert_neq(WEFT_DEFER_SPAWN(step->commands, Enemy, (Health, 1, 1), Big).id, 0);
}
WEFT_SYSTEM(expire, WEFT_WITH(Enemy));

static void churn(weft_world *world, weft_query movers) {
    ASSERT_OK(WEFT_SPAWN_MANY(world, 700, entities, Position, Velocity, Owned));
    for (size_t i = 0; i < 700; i += 3) {
        ASSERT_OK(WEFT_ADD(world, entities[i], Rare));
        ASSERT_OK(WEFT_ADD(world, entities[i], Frozen));
    }
    WEFT_EACH (world, movers, it) {
        ASSERT_OK(weft_destroy(world, it.entity));
    }
    ASSERT_OK(weft_progress(world, 1));
}

WORLD_TEST(memory, steady_churn_never_calls_the_allocator) {
    weft_query movers = WEFT_QUERY(world, WEFT_READ(Velocity));
    cr_assert_neq(WEFT_ADD_SYSTEM(world, expire).id, 0);
    ASSERT_OK(WEFT_SPAWN_MANY(world, 100, NULL, Enemy));
    for (size_t frame = 0; frame < 20; frame++) {
        churn(world, movers);
    }
    const test_heap warm = fixture.heap;
    for (size_t frame = 0; frame < 40; frame++) {
        churn(world, movers);
    }
    cr_assert_eq(fixture.heap.allocations, warm.allocations);
    cr_assert_eq(fixture.heap.frees, warm.frees);
}

WORLD_TEST(memory, rarely_used_types_cost_little_in_a_large_world) {
    ASSERT_OK(WEFT_SPAWN_MANY(world, MANY, entities, Position));
    weft_component type = register_numbered(world, 0, 0);
    cr_assert_eq(component_stats(world, type).bytes, 0);
    ASSERT_OK(weft_add(world, entities[MANY - 1], type));
    cr_assert_lt(component_stats(world, type).bytes, MANY / 8, "more than a bit for each entity");
}

WORLD_TEST(statistics, count_entities_values_and_allocations) {
    spawn_numbered(world, entities, 10);
    ASSERT_OK(WEFT_ADD(world, entities[0], Frozen));
    ASSERT_OK(WEFT_SINGLETON_ADD(world, Position));
    weft_world_stats total = world_stats(world);
    cr_assert(total.entities == 10 && total.pages == 1);
    cr_assert(total.bytes == fixture.heap.bytes && total.allocations == fixture.heap.allocations);
    weft_component_stats position = component_stats(world, WEFT_COMPONENT(Position));
    cr_assert(position.count == 11 && position.used_bytes == 11 * sizeof(Position) && position.pages == 1);
    cr_assert(position.bytes >= position.used_bytes && position.bytes < total.bytes);
    weft_component_stats tag = component_stats(world, WEFT_COMPONENT(Frozen));
    cr_assert(tag.count == 1 && tag.used_bytes == 0 && tag.pages == 1 && tag.pooled_pages == 0);
    ASSERT_OK(weft_destroy_many(world, entities, 10));
    cr_assert(world_stats(world).pages == 0 && component_stats(world, WEFT_COMPONENT(Position)).pages == 0);
}

WORLD_TEST(pointers, stay_good_while_a_million_more_are_spawned) {
    weft_entity held = WEFT_SPAWN(world, (Position, 1, 2), (Rare, 3));
    const Position *position = WEFT_GET(world, held, Position);
    const Rare *rare = WEFT_GET(world, held, Rare);
    ASSERT_OK(WEFT_SPAWN_MANY(world, 1000, NULL, WEFT_FROM(Position, position), WEFT_FROM(Rare, rare)));
    ASSERT_OK(WEFT_SPAWN_MANY(world, 1000000, NULL, WEFT_FROM(Position, position)));
    ASSERT_OK(WEFT_ADD(world, held, Health));
    ASSERT_OK(weft_trim(world));
    cr_assert(WEFT_GET(world, held, Position) == position && position->y == 2);
    cr_assert(WEFT_GET(world, held, Rare) == rare && rare->number == 3);
    cr_assert_eq(WEFT_GET(world, WEFT_SPAWN(world, WEFT_FROM(Position, position)), Position)->y, 2);
}

WORLD_TEST(pointers, into_a_component_own_storage_can_be_set_from) {
    weft_entity source = WEFT_SPAWN(world, (Position, 1, 2), (Rare, 3), Owned);
    for (size_t i = 0; i < 1000; i++) {
        weft_entity target = i % 2 ? source : weft_create(world);
        ASSERT_OK(WEFT_SET_FROM(world, target, Position, WEFT_GET(world, source, Position)));
        ASSERT_OK(WEFT_SET_FROM(world, target, Rare, WEFT_GET(world, source, Rare)));
        ASSERT_OK(WEFT_SET_FROM(world, target, Owned, WEFT_GET(world, source, Owned)));
        source = target;
    }
    cr_assert(WEFT_GET(world, source, Position)->y == 2 && WEFT_GET(world, source, Rare)->number == 3);
    cr_assert_eq(WEFT_GET(world, source, Owned)->payload, OWNED_DEFAULT);
    cr_assert_eq(fixture.ledger.live, weft_entity_count(world));
}

enum { UNTOUCHED = 0x5a, GROWTH_STEP = 32 * 1024, MOST_NEW_TABLES = 16 };

// The tables of more than a step that the latest call allocated. Slabs have a greater alignment.
static struct {
    const unsigned char *bytes;
    size_t size;
} new_tables[MOST_NEW_TABLES];
static size_t new_table_count;

static void *allocate_noting_tables(size_t size, size_t alignment, void *context) {
    void *block = heap_allocator(context).allocate(size, alignment, context);
    if (block && size > GROWTH_STEP && alignment <= sizeof(uint64_t)) {
        ASSERT_TRUE(new_table_count < MOST_NEW_TABLES);
        new_tables[new_table_count].bytes = memset(block, UNTOUCHED, size);
        new_tables[new_table_count++].size = size;
    }
    return block;
}

Test(memory, a_large_table_doubles_a_step_at_a_time) {
    enum { PAGES = 4200 };
    static weft_entity firsts[PAGES];
    test_heap heap = {0};
    weft_allocator allocator = heap_allocator(&heap);
    allocator.allocate = allocate_noting_tables;
    weft_world *world = weft_world_create(&(weft_world_desc){.allocator = allocator});
    ASSERT_OK(WEFT_REGISTER(world, Position, Velocity));
    ASSERT_TRUE(WEFT_QUERY(world, WEFT_CHANGED(Velocity)).id != 0);

    size_t tables = 0;
    for (size_t page = 0; page < PAGES; page++) {
        new_table_count = 0;
        ASSERT_OK(WEFT_SPAWN_MANY(world, WEFT_PAGE_ROWS, entities, (Position, (float)page, 0)));
        firsts[page] = entities[0];
        for (size_t i = 0; i < new_table_count; i++, tables++) {
            size_t touched = 0;
            for (size_t at = 0; at < new_tables[i].size; at++) {
                touched += new_tables[i].bytes[at] != UNTOUCHED;
            }
            cr_assert_leq(touched, GROWTH_STEP, "page %zu, a table of %zu bytes", page, new_tables[i].size);
        }
        // This one's entry has been filled in the table that is still to come.
        if (new_table_count) {
            ASSERT_OK(weft_destroy(world, firsts[tables]));
            firsts[tables] = WEFT_SPAWN(world, (Position, (float)tables, 0));
        }
    }
    cr_assert_geq(tables, 6);
    assert_sound(world);
    for (size_t page = 0; page < PAGES; page++) {
        ASSERT_EXACTLY(WEFT_GET(world, firsts[page], Position)->x, (double)page);
    }
    weft_world_destroy(world);
    cr_assert_null(heap_check_empty(&heap));
}
