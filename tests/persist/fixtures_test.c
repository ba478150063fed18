// The files in fixtures/ were written by the first release, and every later one must read them. Never write them anew.
#include "scenes.h"

#include <stdio.h>

// Of the world that they were saved from: sample_build with a crowd of 24, on any platform.
#define SAMPLE_HASH UINT64_C(0x08f1862832a8c962)

static const char *const extensions[] = {[WEFT_FORMAT_JSON] = "json", [WEFT_FORMAT_BINARY] = "weft"};

static const char *path_of(const char *name) {
    static char path[4096];
    (void)snprintf(path, sizeof path, "%s/%s.%s", FIXTURES, name, extensions[scene_format]);
    return path;
}

static bool open_fixture(const char *file, weft_source *source, void *context) {
    (void)context;
    source->path = path_of(file);
    return true;
}

static weft_world *load_fixture(const char *name, bool knows_types) {
    weft_world *world = bare_world();
    ASSERT_TRUE(!knows_types || sample_register(world));
    const weft_load_desc desc = {.from.path = path_of(name), .open = open_fixture, .strict = true};
    ASSERT_LOADED(world, weft_load(world, &desc, &loaded));
    ASSERT_EQUAL(loaded.format, scene_format);
    return world;
}

FORMAT_TEST(fixtures, a_version_1_world_is_read_with_or_without_its_types) {
    ASSERT_EQUAL(weft_world_hash(load_fixture("world-v1", true)), SAMPLE_HASH);
    weft_world *tool = load_fixture("world-v1", false);
    ASSERT_EQUAL(weft_world_hash(tool), SAMPLE_HASH);
    ASSERT_EQUAL(loaded.version, 7);
    ASSERT_SHOWS(tool, entity_at(tool, "station"), "Captain.cargo[0].label", "ore");
    ASSERT_SHOWS(tool, entity_at(tool, "station/bridge"), "Point", "{'x': 2, 'y': 0}");
}

FORMAT_TEST(fixtures, a_version_1_level_finds_its_prefab_in_another_file) {
    ASSERT_EQUAL(weft_world_hash(load_fixture("level-v1", true)), SAMPLE_HASH);
}

FORMAT_TEST(fixtures, a_version_1_value_is_read) {
    weft_world *game = load_fixture("world-v1", true);
    const weft_component captain = weft_component_find(game, "Captain");
    void *value = weft_value_create(game, captain);
    ASSERT_LOADED(game, weft_load_value(game, captain, value, &(weft_load_desc){.from.path = path_of("value-v1")}));
    ASSERT_TRUE(weft_value_equals(game, captain, value, weft_get(game, entity_at(game, "station"), captain)));
    ASSERT_OK(weft_value_destroy(game, captain, value));
}

// While the format is at version 1, this shows that every platform writes the same bytes.
FORMAT_TEST(fixtures, a_version_1_world_is_written_back_byte_for_byte) {
    static char bytes[32768];
    FILE *file = fopen(path_of("world-v1"), "rb");
    ASSERT_TRUE(file);
    const weft_buffer original = {.data = bytes, .size = fread(bytes, 1, sizeof bytes, file)};
    ASSERT_EQUAL(fclose(file), 0);
    ASSERT_SAME_BYTES(save_with(load_fixture("world-v1", true), (weft_save_desc){.version = 7}), &original);
}
