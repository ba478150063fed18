#include "support/fixture.h"

enum { PAGES = 40, COUNT = PAGES * WEFT_PAGE_ROWS };

static weft_entity entities[COUNT];

static size_t count_batches(weft_world *world, weft_query query) {
    size_t batches = 0;
    WEFT_EACH_BATCH (world, query, it) {
        batches++;
    }
    return batches;
}

WORLD_TEST(storage, create_then_set_ends_in_arrays) {
    for (size_t i = 0; i < COUNT; i++) {
        weft_entity entity = weft_create(world);
        ASSERT_OK(WEFT_SET(world, entity, Position, 1, 2));
        ASSERT_OK(WEFT_SET(world, entity, Velocity, 3, 4));
    }
    cr_assert_eq(component_stats(world, WEFT_COMPONENT(Position)).pages, PAGES);
    WEFT_EACH_BATCH (world, WEFT_QUERY(world, WEFT_WRITE(Position), WEFT_READ(Velocity)), it) {
        cr_assert(it.batch->arrays);
        cr_assert_eq(WEFT_ARRAY_GET(it.batch, Velocity)[WEFT_PAGE_ROWS - 1].y, 4);
    }
}

WORLD_TEST(storage, large_rare_values_are_pooled) {
    spawn_numbered(world, entities, COUNT);
    for (size_t i = 0; i < COUNT; i += WEFT_PAGE_ROWS) {
        ASSERT_OK(WEFT_ADD(world, entities[i], Big));
    }
    weft_component_stats stats = component_stats(world, WEFT_COMPONENT(Big));
    cr_assert_geq(stats.pooled_pages, stats.pages - 1);
    cr_assert_lt(stats.bytes, COUNT * sizeof(Big) / 10);
}

WORLD_TEST(storage, large_common_values_end_in_arrays) {
    for (size_t i = 0; i < (size_t)8 * WEFT_PAGE_ROWS; i++) {
        ASSERT_OK(WEFT_ADD(world, weft_create(world), Big));
    }
    cr_assert_leq(component_stats(world, WEFT_COMPONENT(Big)).pooled_pages, 1);
}

WORLD_TEST(storage, a_stated_form_overrides_the_choice) {
    const weft_component_desc desc = {.name = "Array", .size = sizeof(Big), .storage = WEFT_STORAGE_ARRAY};
    weft_component array = weft_component_register(world, &desc);
    ASSERT_OK(WEFT_SPAWN_MANY(world, COUNT, entities, Rare));
    for (size_t i = 0; i < COUNT; i += (size_t)8 * WEFT_PAGE_ROWS) {
        ASSERT_OK(weft_add(world, entities[i], array));
    }
    for (size_t pass = 0; pass < 2; pass++) {
        weft_component_stats pooled = component_stats(world, WEFT_COMPONENT(Rare));
        cr_assert(pooled.pages >= PAGES && pooled.pooled_pages == pooled.pages);
        cr_assert_eq(component_stats(world, array).pooled_pages, 0);
        ASSERT_OK(weft_compact(world));
    }
}

WORLD_TEST(placement, kinds_spawned_in_turn_get_pages_of_their_own) {
    for (size_t i = 0; i < COUNT / 2; i++) {
        entities[i] = WEFT_SPAWN(world, Position, Velocity);
        cr_assert_neq(WEFT_SPAWN(world, Position, Health).id, 0);
    }
    cr_assert_leq(count_batches(world, WEFT_QUERY(world, WEFT_READ(Velocity))), PAGES / 2 + 3);
    cr_assert_leq(world_stats(world).pages, PAGES + 3);
}

WORLD_TEST(placement, clones_and_any_order_of_components_are_the_same_kind) {
    weft_entity mover = WEFT_SPAWN(world, Position, Velocity);
    for (size_t i = 0; i < COUNT / 4; i++) {
        cr_assert_neq(weft_clone(world, mover).id, 0);
        cr_assert_neq(WEFT_SPAWN(world, Position, Health).id, 0);
        cr_assert_neq(WEFT_SPAWN(world, Velocity, Position).id, 0);
        cr_assert_neq(weft_create(world).id, 0);
    }
    cr_assert_leq(component_stats(world, WEFT_COMPONENT(Velocity)).pages, PAGES / 2 + 4);
}

WORLD_TEST(placement, a_kind_refills_its_own_holes) {
    ASSERT_OK(WEFT_SPAWN_MANY(world, COUNT, entities, Position, Velocity));
    size_t pages = world_stats(world).pages;
    for (size_t i = 0; i < COUNT; i += 2) {
        ASSERT_OK(weft_destroy(world, entities[i]));
    }
    for (size_t i = 0; i < COUNT; i += 2) {
        cr_assert_neq(WEFT_SPAWN(world, Position, Velocity).id, 0);
    }
    cr_assert_eq(world_stats(world).pages, pages);
}

WORLD_TEST(placement, rare_kinds_share_a_page) {
    for (size_t i = 0; i < 200; i++) {
        cr_assert_neq(weft_spawn(world, &(weft_value){.component = register_numbered(world, i, 4)}, 1).id, 0);
    }
    cr_assert_eq(world_stats(world).pages, 1);
}

WORLD_TEST(compact, closes_holes_and_keeps_ids_and_values) {
    spawn_numbered(world, entities, COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        ASSERT_OK(i % 10 ? weft_destroy(world, entities[i]) : WEFT_OK);
    }
    size_t before = fixture.heap.bytes;
    ASSERT_OK(weft_compact(world));
    cr_assert_eq(world_stats(world).pages, PAGES / 10);
    cr_assert_lt(fixture.heap.bytes, before);
    for (size_t i = 0; i < COUNT; i++) {
        cr_assert(i % 10 ? !weft_alive(world, entities[i]) : number_of(world, entities[i]) == i);
    }
}

WORLD_TEST(compact, gathers_a_component_that_was_added_to_a_scattered_few) {
    spawn_numbered(world, entities, COUNT);
    for (size_t i = 0; i < COUNT; i += 10) {
        ASSERT_OK(WEFT_ADD(world, entities[i], Velocity));
    }
    ASSERT_OK(weft_compact(world));
    weft_component_stats stats = component_stats(world, WEFT_COMPONENT(Velocity));
    cr_assert(stats.count == COUNT / 10 && stats.pages <= PAGES / 10 + 1 && stats.pooled_pages == 0);
}

static void assert_aligned(const void *value, size_t alignment) {
    cr_assert(value && (uintptr_t)value % alignment == 0);
}

// The hooks see the values inside a command buffer, which nothing else can.
static bool copy_aligned(void *to, const void *from, void *context) {
    assert_aligned(to, *(const size_t *)context);
    assert_aligned(from, *(const size_t *)context);
    return true;
}

static void use_aligned_type(weft_world *world, weft_component component, size_t alignment) {
    void *value = weft_value_create(world, component);
    weft_commands *commands = weft_commands_create(world);
    assert_aligned(value, alignment);
    for (size_t i = 0; i < 300; i++) {
        entities[i] = weft_create(world);
        ASSERT_OK(WEFT_DEFER_SET(commands, entities[i], Rare, 1));
        ASSERT_OK(weft_defer_set(commands, entities[i], component, value));
        cr_assert_neq(weft_defer_spawn(commands, &(weft_value){.component = component, .data = value}, 1).id, 0);
    }
    ASSERT_OK(weft_commands_flush(commands));
    ASSERT_OK(weft_singleton_set(world, component, value));
    for (size_t pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < 300; i++) {
            assert_aligned(weft_get(world, entities[i], component), alignment);
        }
        assert_aligned(weft_singleton_get(world, component), alignment);
        ASSERT_OK(weft_compact(world));
    }
    ASSERT_OK(weft_value_destroy(world, component, value));
}

WORLD_TEST(alignment, holds_in_pages_pools_commands_and_singletons) {
    static size_t alignments[] = {32, 256};
    static const char *const names[] = {"Array32", "Pooled32", "Array256", "Pooled256"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const weft_component_desc desc = {.name = names[i],
                                          .size = alignments[i / 2],
                                          .alignment = alignments[i / 2],
                                          .hooks = {.copy = copy_aligned, .context = &alignments[i / 2]},
                                          .storage = i % 2 ? WEFT_STORAGE_POOLED : WEFT_STORAGE_ARRAY};
        use_aligned_type(world, weft_component_register(world, &desc), desc.alignment);
    }
}
