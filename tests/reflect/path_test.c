#include <math.h>

#include "reflect/kinds.h"

static weft_entity bag;

#define WRITE(path, T, ...) WEFT_PATH_WRITE(fixture.world, bag, "game.Bag." path, &(T){__VA_ARGS__})
#define WRITE_TEXT(path, text) WRITE(path, weft_string, text, sizeof(text) - 1, 0)

static double number_at(const char *path) {
    double number = 0;
    ASSERT_OK(WEFT_PATH_READ(fixture.world, bag, path, &number));
    return number;
}

static void assert_text_at(const char *path, const char *expected) {
    weft_string text = {0};
    ASSERT_OK(WEFT_PATH_READ(fixture.world, bag, path, &text));
    cr_assert_str_eq(text.text, expected);
    ASSERT_OK(weft_string_free(fixture.world, &text));
}

WORLD_TEST(path, reads_through_vectors_and_by_former_names) {
    bag = spawn_bag(world);
    ASSERT_EXACTLY(number_at("game.Bag.items[2].count"), 30);
    ASSERT_EXACTLY(number_at("game.Bag.grid[0][1]"), 5);
    ASSERT_EXACTLY(number_at("game.Bag.layers"), LAYER_AIR);
    assert_text_at("game.Bag.items[1].name", "lamp");
    assert_text_at("game.Bag.title", "mine");
    assert_text_at("game.Bag.code", "abc");
    assert_text_at("game.Bag.mode", "run");
}

WORLD_TEST(path, writes_each_kind_of_place) {
    bag = spawn_bag(world);
    ASSERT_OK(WRITE("items[2].count", double, 31));
    ASSERT_OK(WRITE("ticket", weft_entity, bag.id));
    ASSERT_OK(WRITE("layers", int, LAYER_GROUND | LAYER_WATER));
    ASSERT_OK(WRITE_TEXT("words[0]", "close"));
    ASSERT_OK(WRITE_TEXT("code", "1234567"));
    ASSERT_OK(WRITE_TEXT("mode", "MODE_FIRST"));
    assert_text_at("game.Bag.mode", "idle");
    ASSERT_OK(WRITE("mode", int, -1));
    assert_text_at("game.Bag.mode", "MODE_BROKEN");
    ASSERT_OK(WRITE_TEXT("mode", "sprint"));
    const Bag *value = WEFT_GET(world, bag, Bag);
    ASSERT_TRUE(value->items.items[2].count == 31 && value->ticket.low == (uint32_t)bag.id && value->layers == 3);
    ASSERT_TRUE(value->mode == MODE_RUN && strcmp(value->code, "1234567") == 0);
    ASSERT_TEXT(value->words.items[0], "close");
}

#define REFUSED(call, status, cause) (ASSERT_FAILS(call, status), assert_message_names(cause))

WORLD_TEST(path, a_refused_write_names_the_place_and_the_cause) {
    bag = spawn_bag(world);
    const uint64_t digest = world_digest_in_place(world);
    REFUSED(WRITE("serial", int, 1), WEFT_ERROR_READ_ONLY, "game.Bag.serial: it is read-only");
    REFUSED(WRITE("weights[1]", float, 2.6F), WEFT_ERROR_OUT_OF_RANGE, "2.6 is outside the range from 0 to 2.5");
    REFUSED(WRITE("weights[1]", float, NAN), WEFT_ERROR_OUT_OF_RANGE, "NaN");
    REFUSED(WRITE("items[0].count", int, -1), WEFT_ERROR_OUT_OF_RANGE, "items[0].count: -1 is outside");
    REFUSED(WRITE("items[3].count", int, 1), WEFT_ERROR_OUT_OF_RANGE, "only 3 elements");
    REFUSED(WRITE("items[0].cuont", int, 1), WEFT_ERROR_NOT_FOUND, "did you mean \"count\"");
    REFUSED(WRITE("items.count", int, 1), WEFT_ERROR_NOT_FOUND, "give an index");
    REFUSED(WRITE("label[0]", int, 1), WEFT_ERROR_TYPE_MISMATCH, "not an array");
    REFUSED(WRITE("label", int, 1), WEFT_ERROR_TYPE_MISMATCH, "weft_string");
    REFUSED(WRITE("mode", int, 7), WEFT_ERROR_OUT_OF_RANGE, "no value 7");
    REFUSED(WRITE("layers", int, 7), WEFT_ERROR_OUT_OF_RANGE, "0x4");
    REFUSED(WRITE("ticket", int, 7), WEFT_ERROR_TYPE_MISMATCH, "weft_entity");
    REFUSED(WRITE("", int, 7), WEFT_ERROR_INVALID_ARGUMENT, "not a path");
    REFUSED(WRITE("[0]", int, 7), WEFT_ERROR_INVALID_ARGUMENT, "not a path");
    REFUSED(WRITE_TEXT("mode", "wlak"), WEFT_ERROR_NOT_FOUND, "did you mean \"walk\"");
    REFUSED(WRITE_TEXT("code", "12345678"), WEFT_ERROR_OUT_OF_RANGE, "up to 7 bytes");
    REFUSED(WRITE_TEXT("cache", "1"), WEFT_ERROR_TYPE_MISMATCH, "float");
    REFUSED(weft_path_resize(world, bag, "game.Bag.weights", 4), WEFT_ERROR_TYPE_MISMATCH, "fixed array");
    REFUSED(weft_path_resize(world, bag, "game.Bag.items", SIZE_MAX), WEFT_ERROR_LIMIT, "at most");
    REFUSED(weft_path_erase(world, bag, "game.Bag.items", 3), WEFT_ERROR_OUT_OF_RANGE, "past the end");
    REFUSED(weft_path_insert(world, bag, "game.Bag.items", 4), WEFT_ERROR_OUT_OF_RANGE, "past the end");
    REFUSED(weft_path_resize(world, bag, "Position.x", 0), WEFT_ERROR_NOT_FOUND, "has no Position");
    REFUSED(weft_path_resize(world, bag, "Positon.x", 0), WEFT_ERROR_NOT_FOUND, "did you mean \"Position\"");
    REFUSED(weft_path_resize(world, bag, NULL, 0), WEFT_ERROR_INVALID_ARGUMENT, "NULL");
    REFUSED(weft_path_write(world, bag, "game.Bag.cache", WEFT_TYPE_F32, NULL), WEFT_ERROR_INVALID_ARGUMENT, "NULL");
    ASSERT_FAILS(weft_path_resize(world, WEFT_NULL_ENTITY, "game.Bag.items", 0), WEFT_ERROR_STALE_HANDLE);
    ASSERT_STATUS(WEFT_PATH_READ(world, WEFT_NULL_ENTITY, "game.Bag.cache", &(int){0}), WEFT_ERROR_STALE_HANDLE);
    ASSERT_STATUS(WEFT_PATH_READ(NULL, bag, "game.Bag.cache", &(int){0}), WEFT_ERROR_INVALID_ARGUMENT);
    ASSERT_EQUAL(world_digest_in_place(world), digest);
}

typedef struct Dial {
    Position knob, fixed;
} Dial;
WEFT_REFLECT_AS("game", Dial, WEFT_FIELD((knob, Position), WEFT_RANGE(-INFINITY, 0.1)),
                WEFT_FIELD((fixed, Position), WEFT_READ_ONLY));

WORLD_TEST(path, attributes_reach_the_fields_of_a_nested_struct) {
    ASSERT_OK(WEFT_REGISTER(world, Dial));
    bag = spawn_bag(world);
    ASSERT_OK(WEFT_ADD(world, bag, Dial));
    ASSERT_OK(WEFT_PATH_WRITE(world, bag, "game.knob.x", &(double){0.1}));
    ASSERT_FAILS(WEFT_PATH_WRITE(world, bag, "game.knob.y", &(double){0.11}), WEFT_ERROR_OUT_OF_RANGE);
    ASSERT_FAILS(WEFT_PATH_WRITE(world, bag, "game.fixed.y", &(double){0}), WEFT_ERROR_READ_ONLY);
    // The longer of the two names that the path starts with.
    ASSERT_EXACTLY(number_at("game.Bag.serial"), 77);
}

static void tell_count(weft_world *world, const weft_notice *notice) {
    (void)world;
    tell("%u", (unsigned)((const Bag *)notice->value)->items.count);
}

WORLD_TEST(path, resizing_is_whole_or_not_at_all_and_observers_see_it) {
    bag = spawn_bag(world);
    ASSERT_MADE(WEFT_OBSERVE(world, WEFT_ON_SET, tell_count, NULL, Bag));
    const uint64_t digest = world_digest(world);
    ASSERT_SURVIVES_EACH_FAILURE(weft_path_resize(world, bag, "game.Bag.items", 5), world_digest(world) == digest);
    ASSERT_STORY("5");
    ASSERT_OK(weft_path_erase(world, bag, "game.Bag.items", 0));
    ASSERT_STORY("4");
    ASSERT_OK(weft_path_insert(world, bag, "game.Bag.items", 1));
    assert_text_at("game.Bag.items[0].name", "lamp");
    assert_text_at("game.Bag.items[1].name", "stone");
    assert_text_at("game.Bag.items[2].name", "coin");
}

WORLD_TEST(path, a_write_to_a_prefab_reaches_its_instances) {
    ASSERT_OK(WEFT_REGISTER(world, Bag));
    const weft_entity prefab = WEFT_PREFAB(world, "Sack", Bag);
    bag = WEFT_INSTANTIATE(world, prefab);
    ASSERT_OK(weft_path_resize(world, prefab, "game.Bag.items", 1));
    assert_text_at("game.Bag.items[0].name", "stone");
}

WORLD_TEST(path, on_a_loose_value_leaves_what_it_borrows_alone) {
    ASSERT_OK(WEFT_REGISTER(world, Grid));
    const weft_component type = WEFT_COMPONENT(Grid);
    unsigned row[] = {1, 2};
    Grid grid = WEFT_ITEMS((Numbers[]){WEFT_ITEMS(row)});
    int number = 0;
    ASSERT_SURVIVES_EACH_FAILURE(WEFT_VALUE_WRITE(world, type, &grid, "[0][1]", &(int){9}), !grid.capacity);
    ASSERT_OK(weft_value_insert(world, type, &grid, "", 0));
    ASSERT_OK(weft_value_resize(world, type, &grid, "[0]", 3));
    ASSERT_OK(weft_value_erase(world, type, &grid, "[1]", 0));
    ASSERT_OK(WEFT_VALUE_READ(world, type, &grid, "[1][0]", &number));
    ASSERT_TRUE(number == 9 && row[1] == 2 && grid.items[0].count == 3);
    ASSERT_FAILS(weft_value_resize(world, type, NULL, "", 0), WEFT_ERROR_INVALID_ARGUMENT);
    ASSERT_FAILS(weft_value_resize(world, WEFT_COMPONENT(Stranger), &grid, "", 0), WEFT_ERROR_UNKNOWN_COMPONENT);
    ASSERT_OK(WEFT_VECTOR_FREE(world, Grid, &grid));
}

static void forget(void *value, weft_world *world, weft_entity entity, void *context) {
    (void)value, (void)world, (void)entity, (void)context;
}
typedef Health Unique;
WEFT_REFLECT(Unique, current, WEFT_OPTIONS(.hooks.destroy = forget));

WORLD_TEST(path, a_value_that_cannot_be_copied_is_changed_in_place) {
    ASSERT_OK(WEFT_REGISTER(world, Unique));
    bag = WEFT_SPAWN(world, Unique, Frozen);
    ASSERT_OK(WEFT_PATH_WRITE(world, bag, "Unique.current", &(int){4}));
    ASSERT_EXACTLY(number_at("Unique.current"), 4);
    REFUSED(WEFT_PATH_WRITE(world, bag, "Frozen", &(int){4}), WEFT_ERROR_TYPE_MISMATCH, "tag");
}

WORLD_TEST(path, a_resolved_field_serves_texts_and_enums_but_not_elements_of_vectors) {
    const weft_component type = WEFT_COMPONENT(Bag);
    Bag *value = WEFT_MODIFY(world, bag = spawn_bag(world), Bag);
    const weft_string walk = WEFT_STRING("walk");
    weft_field field;
    const char *const paths[] = {"label", "code", "mode"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        ASSERT_OK(weft_field_find(world, type, paths[i], &field));
        ASSERT_OK(WEFT_FIELD_WRITE(world, &field, value, &walk));
    }
    ASSERT_TRUE(value->mode == MODE_WALK && !strcmp(value->code, "walk") && !strcmp(value->label.text, "walk"));
    weft_entity entity;
    ASSERT_OK(weft_field_find(world, type, "ticket", &field));
    ASSERT_OK(WEFT_FIELD_WRITE(world, &field, value, &bag));
    ASSERT_OK(WEFT_FIELD_READ(world, &field, value, &entity));
    ASSERT_EQUAL(entity.id, bag.id);
    REFUSED(weft_field_find(world, type, "items[0].count", &field), WEFT_ERROR_TYPE_MISMATCH, "no fixed offset");
}

static weft_walk_step tell_place(const weft_place *place, void *stop_at) {
    tell("%u:%s%s%s ", (unsigned)place->depth, place->path, place->read_only ? "!" : "", place->saved ? "" : "~");
    if (stop_at && strcmp(place->path, stop_at) == 0) {
        return WEFT_WALK_STOP;
    }
    return place->nested.id == WEFT_COMPONENT(Items).id && place->depth ? WEFT_WALK_OVER : WEFT_WALK_INTO;
}

WORLD_TEST(walk, visits_each_place_with_its_path) {
    bag = spawn_bag(world);
    ASSERT_OK(weft_value_walk(world, WEFT_COMPONENT(Bag), WEFT_GET(world, bag, Bag), "", tell_place, NULL));
    ASSERT_STORY("0: 1:label 1:items 1:grid 2:grid[0] 3:grid[0][0] 3:grid[0][1] 3:grid[0][2] 2:grid[1] 1:words "
                 "2:words[0] 2:words[1] 1:mode 1:layers 1:code 1:weights 2:weights[0] 2:weights[1] 2:weights[2] "
                 "1:cache~ 1:serial! 1:ticket ");
    ASSERT_OK(weft_path_walk(world, bag, "game.Bag.items", tell_place, "game.Bag.items[0].count"));
    ASSERT_STORY("0:game.Bag.items 1:game.Bag.items[0] 2:game.Bag.items[0].name 2:game.Bag.items[0].count ");
    ASSERT_STATUS(weft_path_walk(world, bag, "game.Bag", NULL, NULL), WEFT_ERROR_INVALID_ARGUMENT);
}

WORLD_TEST(walk, inspecting_tells_what_a_place_is) {
    bag = spawn_bag(world);
    weft_place place;
    ASSERT_OK(weft_path_inspect(world, bag, "game.Bag.weights[2]", &place));
    ASSERT_TRUE(place.category == WEFT_CATEGORY_NUMBER && place.type == WEFT_TYPE_F32 && place.max == 2.5);
    ASSERT_TRUE(!place.name && strcmp(place.attributes->unit, "kg") == 0);
    ASSERT_OK(weft_path_inspect(world, bag, "game.Bag.code", &place));
    ASSERT_TRUE(place.category == WEFT_CATEGORY_TEXT && place.count == 3 && place.fixed_count == 8);
    ASSERT_OK(weft_path_inspect(world, bag, "game.Bag.ticket", &place));
    ASSERT_TRUE(place.category == WEFT_CATEGORY_ENTITY && strcmp(place.name, "ticket") == 0);
    ASSERT_OK(weft_value_inspect(world, WEFT_COMPONENT(Bag), WEFT_GET(world, bag, Bag), "items", &place));
    ASSERT_TRUE(place.category == WEFT_CATEGORY_SEQUENCE && place.count == 3 && !place.fixed_count);
    ASSERT_OK(WEFT_ADD(world, bag, Frozen));
    ASSERT_OK(weft_path_inspect(world, bag, "Frozen", &place));
    ASSERT_TRUE(place.category == WEFT_CATEGORY_STRUCT && place.count == 0);
}
