#include "scenes.h"

#include <pthread.h>

static void *load_level(void *saved) {
    weft_world *world = weft_world_create(NULL);
    const weft_buffer *bytes = saved;
    sample_register(world);
    weft_load(world, &(weft_load_desc){.from = {.bytes = bytes->data, .size = bytes->size}}, NULL);
    return world;
}

static void count_loaded(weft_world *world, weft_entity entity, weft_entity original, void *count) {
    ASSERT_TRUE(original.id && weft_alive(world, entity) && WEFT_ADD(world, entity, Frozen) == WEFT_OK);
    ++*(size_t *)count;
}

JSON_TEST(copy, a_level_from_another_thread_is_merged) {
    weft_world *source = bare_world();
    ASSERT_TRUE(sample_build(source, 5));
    pthread_t thread;
    void *level = NULL;
    ASSERT_EQUAL(pthread_create(&thread, NULL, load_level, (void *)save(source)), 0);
    spawn_numbered(world, NULL, 600);
    pthread_join(thread, &level);

    size_t count = 0;
    ASSERT_LOADED(world,
                  weft_copy_entities(
                      world, level,
                      &(weft_copy_desc){.move = true, .singletons = true, .loaded = count_loaded, .context = &count},
                      &loaded));
    ASSERT_TRUE(!weft_entity_count(level) && count == weft_entity_count(source) && loaded.entity_count == count);
    ASSERT_OK(weft_world_destroy(level));
    weft_entity owner;
    ASSERT_OK(WEFT_PATH_READ(world, entity_at(world, "station"), "Captain.cargo[0].owner", &owner));
    ASSERT_EQUAL(owner.id, entity_at(world, "station/dock").id);
    ASSERT_SHOWS(world, entity_at(world, "station"), "Captain.cargo[0].label", "ore");
    ASSERT_TRUE(weft_singleton_has(world, weft_component_find(world, "Extremes")));
    ASSERT_EQUAL(weft_list_targets(world, entity_at(world, "station"), weft_component_find(world, "Escorts"), NULL, 0),
                 2);
}

JSON_TEST(copy, whole_values_go_through_their_hooks) {
    weft_world *other = bare_world();
    const weft_component blob = register_numbered(world, 1, 8);
    const weft_entity entity = weft_spawn(world, &(weft_value){.component = blob, .data = "unseen!"}, 1);
    give_owned(world, entity, WEFT_COMPONENT(Owned), 5);
    ASSERT_LOADED(other, weft_copy_entities(
                             other, world, &(weft_copy_desc){.only = {.roots = &entity, .root_count = 1}, .move = true},
                             &loaded));
    cr_assert_str_eq(weft_get(other, loaded.root, blob), "unseen!");
    ASSERT_TRUE(WEFT_GET(other, loaded.root, Owned)->payload == 5 && fixture.ledger.live == 1 &&
                !weft_alive(world, entity));
}

JSON_TEST(copy, another_layout_is_converted) {
    weft_world *other = bare_world();
    const weft_field_desc field = {.name = "y", .type = WEFT_TYPE_F64};
    ASSERT_MADE(weft_component_register(
        other, &(weft_component_desc){.name = "Position", .size = 8, .fields = &field, .field_count = 1}));
    ASSERT_MADE(WEFT_SPAWN(world, (Position, 1, 2)));
    ASSERT_LOADED(other, weft_copy_entities(other, world, &(weft_copy_desc){.report = tell_note}, &loaded));
    ASSERT_SHOWS(other, loaded.root, "Position", "{'y': 2}");
    ASSERT_TOLD("dropped");
}

JSON_TEST(copy, unknown_components_outlive_the_world_that_loaded_them) {
    weft_world *game = bare_world(), *editor = weft_world_create(NULL), *other = bare_world();
    ASSERT_TRUE(sample_build(game, 2));
    const weft_buffer *saved = save_with(game, (weft_save_desc){.no_clock = true});
    LOAD(editor, saved);
    ASSERT_LOADED(other, weft_copy_entities(other, editor, &(weft_copy_desc){.singletons = true}, NULL));
    ASSERT_OK(weft_world_destroy(editor));
    ASSERT_SAME_BYTES(save(other), saved);
}

JSON_TEST(copy, a_prefab_of_a_file_that_is_there_is_not_copied_again) {
    weft_world *other = twin_world();
    const weft_entity prefab = WEFT_PREFAB(world, "Ship", Health), one = WEFT_INSTANTIATE(world, prefab);
    ASSERT_OK(weft_prefab_set_file(world, prefab, "ship"));
    for (size_t made = 2; made >= 1; made--) {
        ASSERT_LOADED(other, weft_copy_entities(other, world,
                                                &(weft_copy_desc){.only = {.roots = &one, .root_count = 1}}, &loaded));
        ASSERT_EQUAL(loaded.entity_count, made);
    }
    ASSERT_EQUAL(weft_list_instances(other, weft_find_prefab(other, "Ship"), NULL, 0), 2);
}

JSON_TEST(copy, a_failure_leaves_both_worlds_as_they_were) {
    weft_world *other = twin_world();
    give_owned(world, WEFT_SPAWN(world, Position), WEFT_COMPONENT(Owned), 5);
    const uint64_t here = world_digest(world), there = world_digest(other);
    fixture.ledger.fail_in = 2;
    ASSERT_STATUS(weft_copy_entities(other, world, &(weft_copy_desc){.move = true}, NULL), WEFT_ERROR_HOOK_FAILED);
    ASSERT_TRUE(world_digest(world) == here && world_digest(other) == there);
    ASSERT_FAILS(weft_copy_entities(world, world, NULL, NULL), WEFT_ERROR_INVALID_ARGUMENT);
}

JSON_TEST(copy, a_reference_to_what_stays_behind_is_null_and_reported) {
    weft_world *other = twin_world();
    const weft_entity entity = WEFT_SPAWN(world, (Target, weft_create(world)));
    ASSERT_LOADED(
        other, weft_copy_entities(other, world,
                                  &(weft_copy_desc){.only = {.roots = &entity, .root_count = 1}, .report = tell_note},
                                  &loaded));
    ASSERT_TRUE(loaded.kept_ids && !WEFT_GET(other, entity, Target)->entity.id);
    ASSERT_TOLD("became null");
}
