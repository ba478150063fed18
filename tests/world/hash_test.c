#include "support/fixture.h"

typedef struct Gappy {
    char letter;
    double number;
    int unlisted;
} Gappy;
WEFT_REFLECT(Gappy, letter, number);

typedef struct Nest {
    char letter;
    Gappy inner[2];
} Nest;
WEFT_REFLECT(Nest, letter, (inner, Gappy));

typedef struct Texture {
    uint64_t handle;
} Texture;
WEFT_REFLECT(Texture, handle, WEFT_OPTIONS(.transient = true));

// The world is in a state that it has not been in before, in this test.
static void assert_new_hash(weft_status status) {
    static uint64_t seen[32];
    static size_t count;
    ASSERT_OK(status);
    seen[count] = weft_world_hash(fixture.world);
    ASSERT_TRUE(seen[count] != 0);
    for (size_t i = 0; i < count; i++) {
        ASSERT_TRUE(seen[i] != seen[count]);
    }
    count++;
}

WORLD_TEST(hash, tells_apart_ids_components_values_singletons_and_times) {
    weft_entity pair[2];
    assert_new_hash(WEFT_OK);
    assert_new_hash(weft_spawn_many(world, 2, NULL, 0, pair));
    assert_new_hash(WEFT_ADD(world, pair[0], Frozen));
    ASSERT_OK(weft_clear(world, pair[0]));
    assert_new_hash(WEFT_ADD(world, pair[1], Frozen));
    ASSERT_OK(weft_clear(world, pair[1]));
    assert_new_hash(WEFT_ADD(world, pair[1], Enemy));
    assert_new_hash(WEFT_SET(world, pair[0], Position, 1, 2));
    assert_new_hash(WEFT_SET(world, pair[0], Position, 2, 1));
    ASSERT_OK(weft_clear(world, pair[0]));
    assert_new_hash(WEFT_SET(world, pair[0], Velocity, 2, 1));
    assert_new_hash(WEFT_SET(world, pair[1], Velocity, 3, 4));
    ASSERT_OK(WEFT_SET(world, pair[0], Velocity, 3, 4));
    assert_new_hash(WEFT_SET(world, pair[1], Velocity, 2, 1));
    assert_new_hash(WEFT_SET(world, pair[0], Target, pair[0]));
    assert_new_hash(WEFT_SET(world, pair[0], Target, pair[1]));
    assert_new_hash(WEFT_ADD(world, pair[0], Big));
    assert_new_hash(WEFT_SET(world, pair[0], Big, .numbers[255] = 1));
    assert_new_hash(WEFT_ADD(world, pair[0], weft_disabled));
    assert_new_hash(WEFT_SET(world, pair[0], Big, .numbers[254] = 1));
    assert_new_hash(WEFT_SINGLETON_ADD(world, Frozen));
    assert_new_hash(WEFT_SINGLETON_SET(world, Rare, 1));
    assert_new_hash(WEFT_SINGLETON_SET(world, Rare, 2));
    assert_new_hash(weft_progress(world, 1));
    weft_entity first = weft_create(world);
    assert_new_hash(WEFT_OK);
    ASSERT_OK(weft_destroy(world, first));
    ASSERT_EQUAL((uint32_t)weft_create(world).id, (uint32_t)first.id);
    assert_new_hash(WEFT_OK);
}

static uint64_t hash_with_filler(weft_entity entity, int filler, double number) {
    Nest *nest = WEFT_MODIFY(fixture.world, entity, Nest);
    memset(nest, filler, sizeof *nest);
    nest->letter = nest->inner[0].letter = nest->inner[1].letter = 'a';
    nest->inner[0].number = 1;
    nest->inner[1].number = number;
    return weft_world_hash(fixture.world);
}

WORLD_TEST(hash, covers_nested_fields_but_neither_padding_nor_unlisted_members) {
    ASSERT_OK(WEFT_REGISTER(world, Nest));
    weft_entity entity = WEFT_SPAWN(world, Nest);
    uint64_t hash = hash_with_filler(entity, 0, 2);
    ASSERT_EQUAL(hash_with_filler(entity, 0x5a, 2), hash);
    ASSERT_TRUE(hash_with_filler(entity, 0, 3) != hash);
}

WORLD_TEST(hash, counts_a_component_without_fields_by_its_presence_alone) {
    weft_component opaque = register_numbered(world, 0, sizeof(int));
    weft_entity entity = weft_create(world);
    assert_new_hash(WEFT_OK);
    assert_new_hash(weft_set(world, entity, opaque, &(int){1}));
    uint64_t hash = weft_world_hash(world);
    ASSERT_OK(weft_set(world, entity, opaque, &(int){2}));
    ASSERT_EQUAL(weft_world_hash(world), hash);
}

WORLD_TEST(hash, leaves_out_transient_components_and_all_that_is_not_state) {
    weft_entity entity = WEFT_SPAWN(world, Position);
    uint64_t hash = weft_world_hash(world);
    ASSERT_OK(WEFT_REGISTER(world, Texture, Stranger));
    ASSERT_OK(WEFT_SET(world, entity, Texture, 5));
    ASSERT_OK(WEFT_SINGLETON_SET(world, Texture, 6));
    ASSERT_OK(WEFT_ADD(world, entity, Health));
    ASSERT_OK(WEFT_REMOVE(world, entity, Health));
    ASSERT_OK(weft_destroy(world, WEFT_SPAWN(world, Rare)));
    ASSERT_MADE(WEFT_QUERY(world, WEFT_CHANGED(Position)));
    add_teller("s", (weft_system_desc){0});
    use_threads(world, 2);
    ASSERT_EQUAL(weft_world_hash(world), hash);
}

static void populate(weft_world *world) {
    for (int i = 0; i < 900; i++) {
        weft_entity entity = i % 3 ? WEFT_SPAWN(world, (Position, (float)i, 0)) : WEFT_SPAWN(world, (Rare, i), Enemy);
        ASSERT_OK(i % 7 ? WEFT_OK : weft_destroy(world, entity));
    }
    ASSERT_OK(WEFT_SINGLETON_SET(world, Position, 1, 2));
    ASSERT_OK(WEFT_SINGLETON_SET(world, Rare, 3));
}

WORLD_TEST(hash, depends_on_neither_the_order_of_registration_nor_that_of_storage) {
    weft_world *other = weft_world_create(NULL);
    ASSERT_OK(WEFT_REGISTER(other, Enemy, Stranger, Rare, Position));
    populate(other);
    uint64_t hash = weft_world_hash(other);
    ASSERT_OK(weft_world_destroy(other));
    populate(world);
    ASSERT_EQUAL(weft_world_hash(world), hash);
    uint64_t order = world_digest(world);
    ASSERT_OK(weft_compact(world));
    ASSERT_TRUE(world_digest(world) != order);
    ASSERT_EQUAL(weft_world_hash(world), hash);
}

static uint64_t hash_of_number_at(size_t offset, size_t size, weft_storage storage) {
    const weft_field_desc field = {.name = "number", .type = WEFT_TYPE_I32, .offset = offset};
    const weft_component_desc desc = {
        .name = "T", .size = size, .fields = &field, .field_count = 1, .storage = storage};
    const int32_t sevens[] = {7, 7, 7, 7};
    weft_world *world = weft_world_create(NULL);
    ASSERT_OK(weft_set(world, weft_create(world), weft_component_register(world, &desc), sevens));
    uint64_t hash = weft_world_hash(world);
    ASSERT_OK(weft_world_destroy(world));
    return hash;
}

Test(hash, depends_on_neither_the_layout_that_a_platform_gives_a_type_nor_its_form) {
    ASSERT_EQUAL(hash_of_number_at(8, 16, WEFT_STORAGE_POOLED), hash_of_number_at(0, 4, WEFT_STORAGE_ARRAY));
}

WORLD_TEST(hash, needs_no_memory) {
    populate(world);
    uint64_t hash = weft_world_hash(world);
    heap_fail(&fixture.heap, 0, SIZE_MAX);
    ASSERT_EQUAL(weft_world_hash(world), hash);
}
