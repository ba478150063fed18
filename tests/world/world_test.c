#include "support/fixture.h"

WORLD_TEST(world, shares_nothing_with_another) {
    weft_world *other = weft_world_create(&(weft_world_desc){0});
    size_t allocations = fixture.heap.allocations;
    ASSERT_OK(WEFT_REGISTER(other, Position));
    ASSERT_OK(WEFT_SINGLETON_ADD(other, Position));
    spawn_numbered(other, NULL, 300);
    ASSERT_STATUS(WEFT_SINGLETON_ADD(other, Health), WEFT_ERROR_UNKNOWN_COMPONENT);
    ASSERT_OK(weft_last_error(world));
    cr_assert(weft_entity_count(world) == 0 && !WEFT_SINGLETON_HAS(world, Position));
    ASSERT_OK(weft_world_destroy(other));
    cr_assert_eq(fixture.heap.allocations, allocations);
}

Test(world, needs_both_allocator_functions_or_neither) {
    test_heap heap = {0};
    weft_world_desc desc = {.allocator = heap_allocator(&heap)};
    desc.allocator.allocate = NULL;
    cr_assert_null(weft_world_create(&desc));
    desc.allocator = heap_allocator(&heap);
    desc.allocator.deallocate = NULL;
    cr_assert_null(weft_world_create(&desc));
    cr_assert_eq(heap.allocations, 0);
}

static uint64_t play(weft_world *world) {
    weft_entity entities[900];
    uint64_t digest = 0;
    uint64_t random = 5;
    for (size_t round = 0; round < 4; round++) {
        for (size_t i = 0; i < COUNT_OF(entities); i++) {
            entities[i] = i % 3 ? WEFT_SPAWN(world, Position, Velocity) : WEFT_SPAWN(world, Position, Health, Rare);
        }
        for (size_t i = 0; i < COUNT_OF(entities); i++) {
            size_t choice = random_below(&random, 4);
            ASSERT_OK(choice < 2 ? weft_destroy(world, entities[i]) : WEFT_OK);
            ASSERT_OK(choice == 2 ? WEFT_ADD(world, entities[i], Frozen) : WEFT_OK);
        }
        ASSERT_OK(round % 2 ? weft_compact(world) : weft_trim(world));
        WEFT_EACH_CONST (world, WEFT_QUERY(world, WEFT_READ(Position)), it) {
            digest = digest_add(digest, it.entity.id);
        }
    }
    return digest;
}

WORLD_TEST(world, ids_and_order_depend_on_neither_addresses_nor_the_order_of_registration) {
    weft_world *other = weft_world_create(NULL);
    ASSERT_OK(WEFT_REGISTER(other, Frozen, Stranger, Rare, Health, Velocity, Position));
    uint64_t digest = play(other);
    ASSERT_OK(weft_world_destroy(other));
    cr_assert_eq(play(world), digest);
}

static size_t releases;

static void read_singleton(const Owned *value, weft_world *world, weft_entity entity) {
    releases++;
    if (entity.id) {
        cr_assert(owned_is_live(&fixture.ledger, WEFT_SINGLETON_GET(world, Owned)));
        cr_assert_eq(WEFT_SINGLETON_GET(world, Health)->max, 100);
    } else if (value->payload == OWNED_DEFAULT) {
        cr_assert_eq(weft_entity_count(world), 0);
    } else {
        cr_assert_eq(releases, 1, "pending commands come first");
    }
}

WORLD_TEST(shutdown, releases_commands_then_entities_then_singletons) {
    ASSERT_OK(WEFT_SINGLETON_ADD(world, Owned));
    ASSERT_OK(WEFT_SINGLETON_ADD(world, Health));
    ASSERT_OK(WEFT_SPAWN_MANY(world, 300, NULL, Owned));
    Owned pending;
    owned_init(&fixture.ledger, &pending, 1);
    ASSERT_OK(weft_defer_set_moved(weft_commands_create(world), weft_create(world), WEFT_COMPONENT(Owned), &pending));
    fixture.ledger.on_release = read_singleton;
    fixture_close();
    cr_assert_eq(releases, 302);
}

static weft_entity victims[3];

static void remove_and_try_to_create(const Owned *value, weft_world *world, weft_entity entity) {
    (void)value;
    releases++;
    ASSERT_REFUSED(weft_create(world).id, WEFT_ERROR_BUSY);
    ASSERT_REFUSED(WEFT_SPAWN(world, Owned).id, WEFT_ERROR_BUSY);
    ASSERT_FAILS(WEFT_SINGLETON_ADD(world, Owned), WEFT_ERROR_BUSY);
    ASSERT_FAILS(weft_world_destroy(world), WEFT_ERROR_BUSY);
    if (entity.id == victims[0].id) {
        ASSERT_FAILS(WEFT_ADD(world, victims[1], Health), WEFT_ERROR_BUSY);
        ASSERT_OK(WEFT_REMOVE(world, victims[1], Owned));
        ASSERT_OK(weft_destroy(world, victims[2]));
    }
}

WORLD_TEST(shutdown, hooks_may_remove_but_not_create) {
    ASSERT_OK(WEFT_SPAWN_MANY(world, 3, victims, Owned));
    fixture.ledger.on_release = remove_and_try_to_create;
    fixture_close();
    cr_assert_eq(releases, 3);
}

WORLD_TEST(shutdown, needs_no_memory) {
    ASSERT_OK(WEFT_SPAWN_MANY(world, 600, NULL, Owned, Rare));
    heap_fail(&fixture.heap, 0, SIZE_MAX);
    fixture_close();
    cr_assert_eq(fixture.heap.refusals, 0);
}
