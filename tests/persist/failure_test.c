// A save or load that fails changes nothing.
#include "scenes.h"

#include <stdio.h>
#include <stdlib.h>

static weft_world *sample_world(size_t crowd) {
    weft_world *world = bare_world();
    ASSERT_TRUE(sample_build(world, crowd));
    return world;
}

FORMAT_TEST(failure, every_truncation_is_an_error) {
    const weft_buffer *saved = save(sample_world(2));
    ASSERT_OK(weft_scene_register(world));
    spawn_numbered(world, NULL, 3);
    const uint64_t before = world_digest(world);
    // JSON is whole without the line feed at its end.
    for (size_t size = 0; size < saved->size - (scene_format == WEFT_FORMAT_JSON); size++) {
        char *cut = memcpy(malloc(size + !size), saved->data, size);
        ASSERT_TRUE(load_with(world, &(weft_buffer){.data = cut, .size = size}, (weft_load_desc){0}) != WEFT_OK);
        free(cut);
        ASSERT_EQUAL(weft_entity_count(world), 3);
    }
    ASSERT_EQUAL(world_digest(world), before);
}

static const weft_buffer *level, *prefab_file;
static weft_world *sample;

static bool open_prefab(const char *file, weft_source *source, void *context) {
    (void)file;
    (void)context;
    *source = (weft_source){.bytes = prefab_file->data, .size = prefab_file->size};
    return true;
}

static void ignore_note(const weft_note *note, void *context) {
    (void)note;
    (void)context;
}

static weft_status load_level(weft_world *world) {
    return load_with(world, level, (weft_load_desc){.open = open_prefab, .report = ignore_note});
}

static weft_status copy_level(weft_world *world) {
    return weft_copy_entities(world, sample, &(weft_copy_desc){.singletons = true}, &loaded);
}

static weft_status save_level(weft_world *world) {
    weft_buffer buffer = {0};
    const weft_entity root = entity_at(world, "station");
    weft_status status = weft_save(world, &(weft_save_desc){.to.buffer = &buffer, .format = scene_format});
    if (status == WEFT_OK) {
        ASSERT_SAME_BYTES(&buffer, level);
        status = weft_save(
            world,
            &(weft_save_desc){.to.buffer = &buffer, .format = scene_format, .only = {.roots = &root, .root_count = 1}});
    }
    status = status == WEFT_OK ? weft_save_schema(world, (weft_component){0}, (weft_destination){.buffer = &buffer})
                               : status;
    ASSERT_TRUE(status == WEFT_OK || !buffer.size);
    weft_buffer_free(&buffer);
    return status;
}

static bool leave_bare(weft_world *world) {
    return world;
}

static void do_nothing(const weft_step *step, const weft_batch *batch) {
    (void)step;
    (void)batch;
}

static bool fill(weft_world *world) {
    const weft_system system = weft_system_add(world, &(weft_system_desc){.name = "idle", .batch = do_nothing});
    return system.id && sample_build(world, 2) &&
           weft_prefab_set_file(world, weft_find_prefab(world, "Ship"), "ship") == WEFT_OK;
}

static void make_level(void) {
    ASSERT_TRUE(fill(sample = bare_world()));
    prefab_file = save_tree(sample, weft_find_prefab(sample, "Ship"));
    level = save(sample);
}

FORMAT_TEST(failure, each_allocation_of_a_load_may_fail) {
    make_level();
    fail_each_allocation_of(load_level, leave_bare, sample);
    fail_each_allocation_of(load_level, fill, NULL);
}

FORMAT_TEST(failure, each_allocation_of_a_save_may_fail) {
    make_level();
    fail_each_allocation_of(save_level, fill, NULL);
}

JSON_TEST(failure, each_allocation_of_a_copy_may_fail) {
    make_level();
    fail_each_allocation_of(copy_level, leave_bare, NULL);
}

static void tell_change(weft_world *world, const weft_notice *notice) {
    (void)world;
    (void)notice;
    tell("changed ");
}

JSON_TEST(failure, a_late_error_is_never_observed) {
    ASSERT_OK(weft_scene_register(world));
    ASSERT_OK(WEFT_SINGLETON_SET(world, Health, 1, 2));
    ASSERT_MADE(WEFT_OBSERVE(world, WEFT_ON_ADD | WEFT_ON_SET | WEFT_ON_REMOVE, tell_change, NULL, Health));
    const uint64_t before = world_digest(world);
    ASSERT_FAILS(load_text_with(world,
                                "{entities: [{name: 'a', components: {Health: {}, Owned: {payload: 1}, Weather: 1}}],"
                                "singletons: {Health: {}, Target: {entity: 'nobody'}}}",
                                (weft_load_desc){0}),
                 WEFT_ERROR_NOT_FOUND);
    ASSERT_STORY("");
    ASSERT_TRUE(world_digest(world) == before && !fixture.ledger.live && !weft_component_find(world, "Weather").id);
}

JSON_TEST(failure, a_small_file_cannot_take_much_memory) {
    static char text[8000];
    ASSERT_FAILS(load_text_with(world, "{entities: []}", (weft_load_desc){.limits.max_bytes = 5}), WEFT_ERROR_LIMIT);
    ASSERT_FAILS(load_text_with(world, "{entities: [{}]}", (weft_load_desc){.limits.max_depth = 2}), WEFT_ERROR_LIMIT);
    ASSERT_FAILS(load_text_with(world, "{entities: [{id: 2000000000}]}", (weft_load_desc){.ids = WEFT_IDS_KEEP}),
                 WEFT_ERROR_LIMIT);
    LOAD_TEXT(world, "{entities: [{id: 2000000000}]}");
    ASSERT_TRUE(!loaded.kept_ids && fixture.heap.bytes < 1000000);

    const weft_load_desc small = {.limits.max_memory = 2000000};
    ASSERT_FAILS(load_text_with(world,
                                "{types: {A: {fields: {a: 'u8[500000]'}}, B: {vector: 'A'}},"
                                "entities: [{components: {B: [{}, {}, {}, {}, {}, {}, {}, {}]}}]}",
                                small),
                 WEFT_ERROR_LIMIT);
    // Each prefab holds two of the one before.
    char *at = text + sprintf(text, "{entities: [{id: 'p0', prefab: true}");
    for (int i = 1; i < 30; i++) {
        at += sprintf(at, ", {id: 'p%d', prefab: true, children: [{instance_of: 'p%d'}, {instance_of: 'p%d'}]}", i,
                      i - 1, i - 1);
    }
    strcpy(at, "]}");
    ASSERT_FAILS(load_text_with(world, text, small), WEFT_ERROR_LIMIT);
    ASSERT_HOLDS(weft_last_error_message(world), "raise max_memory");
}

static bool write_some(const void *bytes, size_t size, void *left) {
    (void)bytes;
    ASSERT_STATUS(weft_add(fixture.world, WEFT_NULL_ENTITY, WEFT_COMPONENT(Enemy)), WEFT_ERROR_BUSY);
    return (*(ptrdiff_t *)left -= (ptrdiff_t)size) > 0;
}

static bool read_bytewise(void *bytes, size_t capacity, size_t *size, void *context) {
    weft_buffer *rest = context;
    *size = rest->size && capacity;
    memcpy(bytes, rest->data, *size);
    rest->data += *size;
    rest->size -= *size;
    return rest->capacity_--;
}

FORMAT_TEST(failure, streams_may_be_slow_or_break) {
    spawn_numbered(world, NULL, 2000);
    ASSERT_FAILS(
        weft_save(world, &(weft_save_desc){.to.writer = {write_some, &(ptrdiff_t){5000}}, .format = scene_format}),
        WEFT_ERROR_IO);
    const weft_buffer *saved = save(world);
    weft_world *other = twin_world();
    weft_buffer rest = {saved->data, saved->size, 100, {0}};
    ASSERT_STATUS(weft_load(other, &(weft_load_desc){.from.reader = {read_bytewise, &rest}}, NULL), WEFT_ERROR_IO);
    rest = (weft_buffer){saved->data, saved->size, SIZE_MAX, {0}};
    ASSERT_OK(weft_load(other, &(weft_load_desc){.from.reader = {read_bytewise, &rest}}, NULL));
    ASSERT_EQUAL(weft_world_hash(other), weft_world_hash(world));
}

JSON_TEST(failure, wrong_arguments_are_refused) {
    weft_buffer *buffer = new_buffer();
    const weft_entity stale = weft_create(world);
    ASSERT_OK(weft_destroy(world, stale));
    ASSERT_STATUS(weft_save(NULL, NULL), WEFT_ERROR_INVALID_ARGUMENT);
    ASSERT_FAILS(weft_save(world, NULL), WEFT_ERROR_INVALID_ARGUMENT);
    ASSERT_FAILS(weft_save(world, &(weft_save_desc){0}), WEFT_ERROR_INVALID_ARGUMENT);
    ASSERT_FAILS(weft_save(world, &(weft_save_desc){.to = {.path = "", .buffer = buffer}}),
                 WEFT_ERROR_INVALID_ARGUMENT);
    ASSERT_FAILS(weft_save(world, &(weft_save_desc){.to.buffer = buffer, .reserved = {world}}),
                 WEFT_ERROR_INVALID_ARGUMENT);
    ASSERT_FAILS(weft_save(world, &(weft_save_desc){.to.buffer = buffer, .only = {.roots = &stale, .root_count = 1}}),
                 WEFT_ERROR_STALE_HANDLE);
    ASSERT_FAILS(weft_save(world, &(weft_save_desc){.to.buffer = buffer, .only.query = {77}}), WEFT_ERROR_STALE_HANDLE);
    ASSERT_FAILS(weft_save_value(world, WEFT_COMPONENT(Stranger), "", &(weft_save_desc){.to.buffer = buffer}),
                 WEFT_ERROR_UNKNOWN_COMPONENT);
    ASSERT_FAILS(weft_load(world, &(weft_load_desc){0}, NULL), WEFT_ERROR_INVALID_ARGUMENT);
    ASSERT_FAILS(load_text_with(world, "{}", (weft_load_desc){.parent = stale}), WEFT_ERROR_STALE_HANDLE);
    ASSERT_FAILS(weft_load_value(world, WEFT_COMPONENT(Health), NULL, &(weft_load_desc){0}),
                 WEFT_ERROR_INVALID_ARGUMENT);
    ASSERT_FAILS(weft_prefab_set_file(world, weft_create(world), "a"), WEFT_ERROR_INVALID_ARGUMENT);
}
