#include <float.h>
#include <math.h>

#include "reflect/kinds.h"

static void tell_note(const weft_conversion_note *note, void *context) {
    static const char *const kinds[] = {"added", "dropped", "renamed", "retyped", "altered", "lost"};
    (void)context;
    ASSERT_TRUE(strncmp(note->message, note->type, strlen(note->type)) == 0);
    tell("%s:%s ", kinds[note->kind], note->field ? note->field : note->type);
}
static const weft_conversion_desc telling = {.report = tell_note};

// The result lives on an entity, and so goes with the world.
static const void *convert(weft_component to, weft_component from, const void *value) {
    weft_world *world = fixture.world;
    void *result = weft_modify(world, weft_spawn(world, &(weft_value){.component = to}, 1), to);
    weft_converter *converter = weft_converter_create(world, to, world, from, &telling);
    ASSERT_OK(status_of_handle(converter != NULL));
    ASSERT_OK(weft_converter_run(converter, result, value));
    weft_converter_destroy(converter);
    return result;
}
#define CONVERT(To, From, ...)                                                                                         \
    (ASSERT_OK(WEFT_REGISTER(fixture.world, To, From)),                                                                \
     (const To *)convert(WEFT_COMPONENT(To), WEFT_COMPONENT(From), &(From){__VA_ARGS__}))

typedef struct Before {
    int16_t hp;
    float speed, gone;
    weft_entity owner;
    Position at;
    int code;
} Before;
WEFT_REFLECT(Before, hp, speed, gone, owner, (at, Position), code);

typedef struct Point3 {
    double z, y, x;
} Point3;
WEFT_REFLECT(Point3, x, y, z);

typedef struct After {
    Point3 at;
    weft_entity owner;
    int64_t life;
    float speed;
    int armour;
    weft_string code;
} After;
WEFT_REFLECT(After, (at, Point3), owner, WEFT_FIELD(life, WEFT_FORMERLY("health", "hp")), speed, armour, code,
             WEFT_DEFAULT(.at.z = 9, .armour = 5, .code = WEFT_STRING("none")));

WORLD_TEST(convert, matches_fields_by_name_and_reports_the_differences) {
    const After *after = CONVERT(After, Before, -300, 1.5F, 2, {42}, {3, 4}, 8);
    ASSERT_STORY("retyped:x retyped:y added:z retyped:at renamed:life retyped:life added:armour dropped:code "
                 "dropped:gone ");
    ASSERT_TRUE(after->life == -300 && after->speed == 1.5F && after->owner.id == 42 && after->armour == 5);
    ASSERT_TRUE(after->at.x == 3 && after->at.y == 4 && after->at.z == 9);
    ASSERT_TEXT(after->code, "none");
}

WEFT_VECTOR(Reals, double);
WEFT_VECTOR(Floats, float);
WEFT_VECTOR(Bytes, int8_t);
WEFT_VECTOR(Bools, bool);

WORLD_TEST(convert, a_number_that_does_not_fit_becomes_the_nearest) {
    double reals[] = {2.5, -2.4, 1e300, -1e300, NAN, 7};
    const Bytes *bytes = CONVERT(Bytes, Reals, reals, 6, 0);
    ASSERT_TRUE(memcmp(bytes->items, (int8_t[]){3, -2, 127, -128, 0, 7}, 6) == 0);
    ASSERT_STORY("altered:Bytes altered:Bytes altered:Bytes altered:Bytes lost:Bytes ");
    const Numbers *numbers = CONVERT(Numbers, Reals, reals, 6, 0);
    ASSERT_TRUE(numbers->items[1] == 0 && numbers->items[2] == UINT32_MAX);
    ASSERT_TRUE(CONVERT(Floats, Reals, reals, 6, 0)->items[3] == -FLT_MAX);
    ASSERT_TRUE(CONVERT(Bools, Reals, reals, 6, 0)->items[1]);
}

typedef uint8_t OldMode;
WEFT_ENUM(OldMode, (0, "sprint"), (1, "idle"), (2, "swim"), (3, "stroll"), (3, "walk"));
WEFT_VECTOR(OldModes, OldMode);
WEFT_VECTOR(Modes, Mode);

WORLD_TEST(convert, an_enum_goes_by_name) {
    OldMode old[] = {0, 1, 2, 3, 50};
    const Modes *modes = CONVERT(Modes, OldModes, old, 5, 0);
    ASSERT_TRUE(memcmp(modes->items, (Mode[]){MODE_RUN, MODE_IDLE, MODE_WALK, MODE_WALK, 50}, 5 * sizeof(Mode)) == 0);
    ASSERT_STORY("lost:Modes ");
    const Words *words = CONVERT(Words, OldModes, old, 5, 0);
    ASSERT_TEXT(words->items[2], "swim");
    ASSERT_STORY("lost:Words ");
    ASSERT_EQUAL(CONVERT(Modes, Words, words->items, 3, 0)->items[0], MODE_RUN);
    ASSERT_STORY("lost:Modes ");
    ASSERT_EQUAL(CONVERT(Numbers, OldModes, old, 5, 0)->items[4], 50);
}

typedef uint16_t OldLayers;
WEFT_FLAGS(OldLayers, (15, "ALL"), (1, "LAYER_AIR"), (2, "LAYER_GROUND"), (4, "LAYER_LAVA"));
typedef uint8_t NewLayers;
WEFT_FLAGS(NewLayers, (7, "ALL"), (1, "LAYER_GROUND"), (2, "LAYER_AIR"), (4, "LAYER_ICE"));

WORLD_TEST(convert, flags_go_by_name_one_by_one) {
    ASSERT_EQUAL(*CONVERT(Layers, OldLayers, 1 | 2 | 16), LAYER_AIR | LAYER_GROUND | 16);
    ASSERT_STORY("");
    ASSERT_EQUAL(*CONVERT(NewLayers, OldLayers, 15), 3);
    ASSERT_STORY("altered:NewLayers ");
    ASSERT_EQUAL(*CONVERT(Layers, OldLayers, 256 | 2), LAYER_GROUND);
    ASSERT_STORY("altered:Layers ");
}

typedef struct Fixed {
    char name[5];
    uint8_t list[3];
    unsigned one;
} Fixed;
WEFT_REFLECT(Fixed, name, list, one, WEFT_DEFAULT("", {9, 9, 9}, 6));

typedef struct Growing {
    weft_string name;
    Numbers list, one;
} Growing;
static unsigned long_default[] = {1, 1, 1, 1, 1};
WEFT_REFLECT(Growing, name, (list, Numbers), (one, Numbers), WEFT_DEFAULT(.list = WEFT_ITEMS(long_default)));

WORLD_TEST(convert, fixed_and_growing_containers_fill_each_other) {
    const Growing *growing = CONVERT(Growing, Fixed, "abcd", {1, 2, 3}, 4);
    ASSERT_TEXT(growing->name, "abcd");
    ASSERT_TRUE(growing->list.count == 3 && growing->list.items[2] == 3);
    ASSERT_TRUE(growing->one.count == 1 && growing->one.items[0] == 4);
    ASSERT_STORY("retyped:name retyped:list retyped:one ");

    const Fixed *fixed = CONVERT(Fixed, Growing, WEFT_STRING("abc\xc3\xa9"), {long_default, 2, 0}, {0});
    ASSERT_TRUE(strcmp(fixed->name, "abc") == 0 && fixed->list[1] == 1 && fixed->list[2] == 9 && fixed->one == 6);
    ASSERT_STORY("retyped:name retyped:list retyped:one altered:name ");
    fixed = CONVERT(Fixed, Growing, {0}, WEFT_ITEMS(long_default), WEFT_ITEMS(long_default));
    ASSERT_TRUE(fixed->list[2] == 1 && fixed->one == 1);
    ASSERT_STORY("retyped:name retyped:list retyped:one altered:list altered:one ");
}

static bool add_up(void *to, const void *from, void *context) {
    (void)context;
    ((Health *)to)->max = ((const int *)from)[0] + ((Health *)to)->current;
    ASSERT_STATUS(weft_create(fixture.world).id ? WEFT_OK : weft_last_error(fixture.world), WEFT_ERROR_BUSY);
    return ((const int *)from)[0] >= 0;
}

WORLD_TEST(convert, takes_an_unregistered_layout_and_a_callback_for_the_rest) {
    const weft_field_desc fields[] = {{.name = "spare", .type = WEFT_TYPE_I32},
                                      {.name = "current", .type = WEFT_TYPE_I32, .offset = 4}};
    const weft_component_desc old = {.name = "Health", .size = 8, .fields = fields, .field_count = 2};
    weft_converter *converter =
        weft_converter_create_described(world, WEFT_COMPONENT(Health), &old, &(weft_conversion_desc){.finish = add_up});
    Health health = {0};
    ASSERT_OK(weft_converter_run(converter, &health, (int[]){5, 20}));
    ASSERT_FAILS(weft_converter_run(converter, &health, (int[]){-1, 1}), WEFT_ERROR_HOOK_FAILED);
    ASSERT_TRUE(health.current == 20 && health.max == 25);
    ASSERT_FAILS(weft_converter_run(converter, NULL, &health), WEFT_ERROR_INVALID_ARGUMENT);
    weft_converter_destroy(converter);
}

WORLD_TEST(convert, refuses_what_it_cannot_plan) {
    const weft_component health = WEFT_COMPONENT(Health), stranger = WEFT_COMPONENT(Stranger);
    ASSERT_OK(WEFT_REGISTER(world, Mode));
    ASSERT_REFUSED(weft_converter_create(world, health, world, WEFT_COMPONENT(Mode), NULL), WEFT_ERROR_TYPE_MISMATCH);
    ASSERT_REFUSED(weft_converter_create(world, health, world, stranger, NULL), WEFT_ERROR_UNKNOWN_COMPONENT);
    ASSERT_REFUSED(weft_converter_create(world, stranger, world, health, NULL), WEFT_ERROR_UNKNOWN_COMPONENT);
    ASSERT_REFUSED(weft_converter_create(world, health, NULL, health, NULL), WEFT_ERROR_INVALID_ARGUMENT);
    ASSERT_REFUSED(weft_converter_create(world, health, world, WEFT_COMPONENT(Frozen), NULL),
                   WEFT_ERROR_INVALID_ARGUMENT);
    ASSERT_REFUSED(weft_converter_create(world, health, world, health, &(weft_conversion_desc){.reserved[0] = world}),
                   WEFT_ERROR_INVALID_ARGUMENT);
    ASSERT_REFUSED(weft_converter_create_described(world, health, &(weft_component_desc){.size = 4}, NULL),
                   WEFT_ERROR_INVALID_ARGUMENT);
    ASSERT_STATUS(weft_converter_run(NULL, world, world), WEFT_ERROR_INVALID_ARGUMENT);
    weft_converter_destroy(NULL);
}
